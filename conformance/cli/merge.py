"""scattercheck merge"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from scattercheck.attempt import Attempt
from scattercheck.cli.options import add_options, options_from, result_file
from scattercheck.reports.closing import render_closing
from scattercheck.reports.merge import merge, was_stopped
from scattercheck.reports.output import write_output
from scattercheck.reports.status import exit_code
from scattercheck.reports.store import read_result


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "results", nargs="+", type=result_file, metavar="RESULT", help="each shard's result.json, or its folder"
    )
    add_options(parser, "out")
    parser.epilog = "Exits as the whole run would have, or with 2 if a shard was stopped or left a check unrun."


def main(args: Namespace) -> int:
    out = Path(options_from(args).out)
    with Attempt(out, sources=args.results).recorded():
        shards = [read_result(path) for path in args.results]
        result = merge(shards)
        write_output(result, out)
    print(render_closing(result, out))
    # In CI this is the gate, and a shard that was stopped halfway must not pass it.
    return exit_code(result) or (2 if any(map(was_stopped, shards)) else 0)
