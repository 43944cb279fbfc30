"""The few lines that end a run in a terminal."""

from pathlib import Path

from scattercheck.reports.losses import loss_summary
from scattercheck.reports.result import Check, Result, Verdict
from scattercheck.reports.status import (
    Cause,
    Status,
    asides,
    caveats,
    count,
    extent,
    group_by_cause,
    headline,
    subject,
    unreplayed,
)
from scattercheck.reports.wording import clipped, listing, plural, settings

MOST_CAUSES = 10
MOST_LOSSES = 5
MOST_ERRORS = 3
MOST_ENTRIES = 3


def render_closing(result: Result, out: Path, *, why_incomplete: str = "") -> str:
    counts = count(result)
    new = [cause for cause in group_by_cause(result.findings) if cause.status is Status.NEW]
    lost = [check for check in result.checks if check.lost]
    lines = [line for cause in new[:MOST_CAUSES] for line in _cause_lines(cause)] + _more(len(new) - MOST_CAUSES)
    lines += [line for check in lost[:MOST_LOSSES] for line in _loss_lines(check)] + _more(len(lost) - MOST_LOSSES)
    # With nothing judged, the reasons why are all that there is to go on.
    telling = (Verdict.ERROR,) if counts.judged or lost else (Verdict.ERROR, Verdict.UNSUPPORTED, Verdict.INCONCLUSIVE)
    for check in [check for check in result.checks if check.verdict in telling][:MOST_ERRORS]:
        cause = check.note.strip().rpartition("\n")[2]
        lines.append(clipped(f"{check.verdict}: {check.api} [{check.mode}] on {check.target}: {cause}", 300))
    return "\n".join([*lines, *([""] if lines else []), render_totals(result, out, why_incomplete=why_incomplete)])


def render_totals(result: Result, out: Path, *, why_incomplete: str = "") -> str:
    counts = count(result)
    idle = (verdict for verdict in (Verdict.UNSUPPORTED, Verdict.INCONCLUSIVE) if counts.checks[verdict])
    aside = "".join(f"; {plural(counts.checks[verdict], 'check')} {verdict}" for verdict in idle)
    notes = caveats(result, counts)
    if not result.complete:
        notes[0] = f"{notes[0]} {why_incomplete}".strip()
    entries = list({entry: why for check in result.checks for entry, why in unreplayed(check).items()}.items())
    # These follow the last caveat, which counts them.
    notes += [f"    {clipped(f'{entry}: {why}', 300)}" for entry, why in entries[:MOST_ENTRIES]]
    notes += [f"    {line}" for line in _more(len(entries) - MOST_ENTRIES)]
    if counts.fixed:
        notes.append("Run `scattercheck baseline update` on this result, so that a fixed fault's return fails a run.")
    lines = (
        f"{headline(result, counts)}.",
        f"{extent(result, counts)}, in {result.seconds:,.0f} s{aside}.",
        *asides(counts),
        *notes,
        clipped(settings(result), 200),
        f"Report: {out / 'report.html'}",
    )
    return "\n".join(lines)


def _more(left_out: int) -> list[str]:
    return [f"... and {left_out:,} more in the report"] if left_out > 0 else []


def _loss_lines(check: Check) -> tuple[str, str]:
    title = f"lost support: {subject(check)} [{check.mode}] on {check.target}"
    return clipped(title, 200), f"    {clipped(loss_summary(check), 400)}"


def _cause_lines(cause: Cause) -> tuple[str, str]:
    lead = cause.lead
    title = f"{lead.kind}: {listing(cause.apis, 2)} [{', '.join(cause.modes)}] on {lead.target}"
    return clipped(title, 200), f"    {clipped(lead.summary, 200)}"
