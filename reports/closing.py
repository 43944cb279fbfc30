"""The few lines that end a run in a terminal."""

from pathlib import Path

from scattercheck.reports.result import Result, Verdict
from scattercheck.reports.status import Cause, Status, caveats, count, extent, group_by_cause, headline
from scattercheck.reports.wording import clipped, listing, plural, settings

MOST_CAUSES = 10
MOST_ERRORS = 3


def render_closing(result: Result, out: Path, *, why_incomplete: str = "") -> str:
    counts = count(result)
    new = [cause for cause in group_by_cause(result.findings) if cause.status is Status.NEW]
    lines = [line for cause in new[:MOST_CAUSES] for line in _cause_lines(cause)]
    if len(new) > MOST_CAUSES:
        lines.append(f"... and {len(new) - MOST_CAUSES:,} more in the report")
    # With nothing judged, the reasons why checks were unsupported are all that there is to go on.
    telling = (Verdict.ERROR,) if counts.judged else (Verdict.ERROR, Verdict.UNSUPPORTED)
    for check in [check for check in result.checks if check.verdict in telling][:MOST_ERRORS]:
        cause = check.note.strip().rpartition("\n")[2]
        lines.append(clipped(f"{check.verdict}: {check.api} [{check.mode}] on {check.target}: {cause}", 300))
    return "\n".join([*lines, *([""] if lines else []), render_totals(result, out, why_incomplete=why_incomplete)])


def render_totals(result: Result, out: Path, *, why_incomplete: str = "") -> str:
    counts = count(result)
    unsupported = counts.checks[Verdict.UNSUPPORTED]
    aside = f"; {plural(unsupported, 'check')} unsupported" if unsupported else ""
    notes = caveats(result, counts)
    if not result.complete:
        notes[0] = f"{notes[0]} {why_incomplete}".strip()
    lines = (
        f"{headline(result, counts)}.",
        f"{extent(result, counts)}, in {result.seconds:,.0f} s{aside}.",
        *notes,
        clipped(settings(result), 200),
        f"Report: {out / 'report.html'}",
    )
    return "\n".join(lines)


def _cause_lines(cause: Cause) -> tuple[str, str]:
    lead = cause.lead
    title = f"{lead.kind}: {listing(cause.apis, 2)} [{', '.join(cause.modes)}] on {lead.target}"
    return clipped(title, 200), f"    {clipped(lead.summary, 200)}"
