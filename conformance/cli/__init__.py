"""The command line. Each command is a module with `add_arguments(parser)` and `main(args)`, loaded only when used."""

import argparse
import io
import signal
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from scattercheck.errors import UsageError
from scattercheck.reports.files import ReportError
from scattercheck.signals import Stopped, raising_on_stop
from scattercheck.streams import OutputLost, Stream, guarded

COMMANDS = {
    "run": "Check frameworks against their documentation, and write a report.",
    "list": "Show the APIs that have a contract, or those that lack one.",
    "replay": "See whether earlier findings still show.",
    "report": "Write the report of a result again.",
    "diff": "Show regressions, fixes and changed behaviour between two results.",
    "merge": "Join the shards of one run.",
    "baseline": "Record known violations, so that only new ones fail a run.",
    "port": "Show how to write an API's call in another framework.",
    "claims": "Test what has been published about these operators.",
    "env": "List or remove managed environments.",
}
# What these print is only a commentary on the files that they write, so they go on without it.
WRITE_FILES = {"run", "report", "merge", "baseline", "claims"}
EXIT_CODES = (
    "Exit 0: no new violation. Exit 1: a new violation. Exit 2: bad usage, a broken environment, or nothing ran."
)


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scattercheck",
        description="Conformance suite for scatter, gather, index, mask and segment operators.",
        epilog=EXIT_CODES,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        if name in argv[:1]:
            module = import_module(f"scattercheck.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(main=module.main, command=name)
    args = parser.parse_args(argv)
    if args.version:
        from importlib.metadata import version

        print(f"scattercheck {version('scattercheck')}")
        parser.exit()
    if "main" not in args:
        parser.exit(2, parser.format_help())
    return args


@raising_on_stop()
def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A framework's message may hold what the terminal cannot encode.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    with guarded("stdout") as stdout, guarded("stderr"):
        return _main(sys.argv[1:] if argv is None else argv, stdout)


def _main(argv: Sequence[str], stdout: Stream) -> int:
    try:
        stdout.essential = True
        args = _parse(argv)
        stdout.essential = args.command not in WRITE_FILES
        return int(args.main(args))
    except (UsageError, ReportError) as error:
        print(f"scattercheck: {error}", file=sys.stderr)
    except Stopped as stop:
        print(f"scattercheck: stopped by {stop}.", file=sys.stderr)
        return stop.exit_code
    except OutputLost as lost:
        if isinstance(lost.__cause__, BrokenPipeError):
            # As in `scattercheck list | head`.
            return 128 + signal.SIGPIPE
        print(f"scattercheck: {lost}", file=sys.stderr)
    except MemoryError:
        print("scattercheck: there is not enough memory.", file=sys.stderr)
    except Exception:
        # Python's own exit code, 1, would read as a violation.
        traceback.print_exc()
        print("scattercheck: this is a fault of scattercheck itself.", file=sys.stderr)
    return 2
