"""scattercheck report"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from scattercheck.attempt import Attempt
from scattercheck.cli.options import result_file
from scattercheck.errors import UsageError
from scattercheck.reports.closing import render_closing
from scattercheck.reports.output import RESULT_FILE, write_output
from scattercheck.reports.store import read_result
from scattercheck.signals import ignore_stop


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("result", type=result_file, metavar="RESULT", help="a result.json, or its folder")
    parser.add_argument("--out", type=Path, metavar="DIR", help="where the report goes; beside RESULT by default")


def main(args: Namespace) -> int:
    out = args.out or args.result.parent
    if not args.out and args.result.name != RESULT_FILE:
        # A file that cannot be read is the first thing to say.
        read_result(args.result)
        raise UsageError(f"Give --out, since a report beside {args.result} could replace that of another run.")
    with Attempt(out, sources=[args.result]).recorded():
        result = read_result(args.result)
        ignore_stop()
        write_output(result, out)
    print(render_closing(result, out))
    return 0
