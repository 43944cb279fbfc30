"""scattercheck diff"""

from argparse import ArgumentParser, Namespace

from scattercheck.cli.options import result_file
from scattercheck.reports.diff import diff, render_diff
from scattercheck.reports.store import read_result


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("old", type=result_file, metavar="OLD", help="a result.json, or its folder")
    parser.add_argument("new", type=result_file, metavar="NEW", help="likewise")
    parser.epilog = (
        "Exit 0: no regression. Exit 1: a new violation or lost support. Exit 2: the results have no check in common."
    )


def main(args: Namespace) -> int:
    changes = diff(read_result(args.old), read_result(args.new))
    print(render_diff(changes))
    return int(bool(changes.regressions or changes.lost)) if changes.compared else 2
