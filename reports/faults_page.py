"""A Markdown page of the faults that runs confirmed: python -m scattercheck.reports.faults_page RESULT.json..."""

import sys
from dataclasses import replace
from functools import reduce
from pathlib import Path

from scattercheck.reports import markdown as md
from scattercheck.reports.result import Result, Verdict
from scattercheck.reports.status import KIND_RANK, Cause, caveats, check_key, count, extent, group_by_cause
from scattercheck.reports.store import read_result
from scattercheck.reports.versions import version_order
from scattercheck.reports.wording import plural, settings, target_name


def render_faults_page(*runs: Result) -> str:
    """One row for each cause, by framework, silent wrong answers first. A recipe's faults are not a framework's."""
    result = reduce(_updated, runs)
    confirmed = (f for f in result.findings if f.verdict is Verdict.VIOLATION and f.reproduced and not f.recipe)
    causes = sorted(group_by_cause(confirmed), key=lambda cause: (KIND_RANK[cause.lead.kind], cause.lead.api))
    counts = count(result)
    lines = [
        "# Faults found",
        "",
        f"Generated from {plural(len(runs), 'run')}: {extent(result, counts)}; "
        f"{md.text('; '.join(dict.fromkeys(map(settings, runs))))}.",
        "Each row is one cause, confirmed in a fresh process. Silent wrong answers come first, then crashes.",
        *map(md.text, caveats(result, counts)),
    ]
    for target in sorted(result.targets, key=lambda target: (target.framework, version_order(target.version))):
        rows = [_row(cause) for cause in causes if cause.lead.target == target.id]
        lines += ["", f"## {md.text(target_name(target))}", "", f"{plural(len(rows), 'confirmed violation')}."]
        if rows:
            lines += ["", *md.table_head("Kind", "API", "Mode", "What happens", "Smallest input"), *rows]
    return "\n".join(lines) + "\n"


def _updated(earlier: Result, later: Result) -> Result:
    """A check that both have is taken from the later one."""
    again = set(map(check_key, later.checks))
    return replace(
        earlier,
        complete=earlier.complete and later.complete,
        targets=tuple({target.id: target for target in (*earlier.targets, *later.targets)}.values()),
        checks=(*(check for check in earlier.checks if check_key(check) not in again), *later.checks),
        findings=(*(finding for finding in earlier.findings if check_key(finding) not in again), *later.findings),
    )


def _row(cause: Cause) -> str:
    lead = cause.lead
    what = " ".join(filter(None, [md.text(lead.summary), md.link("docs", lead.source), md.link("tracked", lead.link)]))
    return md.row([lead.kind, md.apis(cause), md.text(", ".join(cause.modes)), what, md.code(lead.smallest)])


if __name__ == "__main__":
    sys.stdout.write(render_faults_page(*(read_result(Path(name)) for name in sys.argv[1:])))
