"""scattercheck baseline"""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from scattercheck.cli.options import add_options, options_from, result_file
from scattercheck.errors import UsageError
from scattercheck.reports.baseline import read_baseline, update_baseline, write_baseline
from scattercheck.reports.store import read_result


def add_arguments(parser: ArgumentParser) -> None:
    purpose = "add a result's violations to the baseline, and drop those that it found fixed"
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    update = actions.add_parser("update", help=purpose, description=purpose, allow_abbrev=False)
    update.add_argument("result", type=result_file, metavar="RESULT", help="a result.json, or its folder")
    add_options(update, "baseline")


def main(args: Namespace) -> int:
    name = options_from(args).baseline
    if not isinstance(name, str):
        raise UsageError("Name the file to update with --baseline FILE, or with `baseline` in [tool.scattercheck].")
    path, result = Path(name), read_result(args.result)
    old = read_baseline(path) if os.path.exists(path) else None
    new = update_baseline(old, result)
    write_baseline(new, path)
    before, after = ({entry.id for entry in each.entries} if each else set() for each in (old, new))
    print(f"{path}: {len(after - before):,} added, {len(before - after):,} removed, {len(after):,} in all.")
    return 0
