"""scattercheck report"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from scattercheck.cli.options import result_file
from scattercheck.errors import UsageError
from scattercheck.reports.closing import render_closing
from scattercheck.reports.output import RESULT_FILE, write_output
from scattercheck.reports.store import read_result


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("result", type=result_file, metavar="RESULT", help="a result.json, or its folder")
    parser.add_argument("--out", type=Path, metavar="DIR", help="where the report goes; beside RESULT by default")


def main(args: Namespace) -> int:
    result, out = read_result(args.result), args.out or args.result.parent
    if not args.out and args.result.name != RESULT_FILE:
        raise UsageError(f"Give --out, since a report beside {args.result} could replace that of another run.")
    write_output(result, out)
    print(render_closing(result, out))
    return 0
