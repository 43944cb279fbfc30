"""scattercheck baseline"""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from scattercheck.cli.options import add_options, options_from, result_file
from scattercheck.errors import UsageError
from scattercheck.reports.baseline import Baseline, read_baseline, update_baseline, write_baseline
from scattercheck.reports.baseline_support import support_change
from scattercheck.reports.store import read_result
from scattercheck.reports.wording import plural


def add_arguments(parser: ArgumentParser) -> None:
    purpose = "record a result's violations, its fixes and what worked in the baseline"
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    update = actions.add_parser("update", help=purpose, description=purpose, allow_abbrev=False)
    update.add_argument("result", type=result_file, metavar="RESULT", help="a result.json, or its folder")
    add_options(update, "baseline")


def main(args: Namespace) -> int:
    name = options_from(args).baseline
    if not isinstance(name, str):
        raise UsageError("Name the file to update with --baseline FILE, or with `baseline` in [tool.scattercheck].")
    path, result = Path(name), read_result(args.result)
    old = read_baseline(path) if os.path.exists(path) else Baseline()
    new = update_baseline(old, result)
    write_baseline(new, path)
    before, after = ({entry.id for entry in each.entries} for each in (old, new))
    print(f"{path}: {len(after - before):,} added, {len(before - after):,} removed, {len(after):,} in all.")
    if marked := _newly_absent(old, new):
        print(f"{marked:,} marked as fixed in this version, and kept for other versions.")
    added, dropped = support_change(old.works, new.works)
    print(f"Support: {plural(added, 'combination')} of API, mode, form and dtype added, {dropped:,} dropped.")
    return 0


def _newly_absent(old: Baseline, new: Baseline) -> int:
    before = {entry.id: entry.absent for entry in old.entries}
    return sum(not set(entry.absent).issubset(before.get(entry.id, ())) for entry in new.entries)
