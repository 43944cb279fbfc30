"""summary.md, for a CI job's summary page."""

from collections import Counter

from scattercheck.reports import markdown as md
from scattercheck.reports.files import MIB, to_bytes
from scattercheck.reports.losses import loss_summary
from scattercheck.reports.result import Check, Finding, Result, Verdict
from scattercheck.reports.status import (
    MOST_NOTES,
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
from scattercheck.reports.wording import MARK, settings, target_name

# GitHub drops a step summary past 1 MiB. The rest is left for whatever else the step appends.
LIMIT = MIB * 9 // 10


def render_summary(result: Result) -> str:
    counts = count(result)
    causes = group_by_cause(result.findings)
    lines = [f"<!-- {MARK} -->", "", f"## scattercheck: {headline(result, counts)}", ""]
    for caveat in caveats(result, counts):
        lines += [f"> **{md.text(caveat)}**", ""]
    totals = " ".join([f"{extent(result, counts)}; {md.text(settings(result))}.", *map(md.text, asides(counts))])
    lines += [totals, "", *_targets(result)]

    where = ("Target", "API", "Mode")
    lost = [_about(check, loss_summary(check)) for check in result.checks if check.lost]
    errors = [_about(check, check.note) for check in result.checks if check.verdict is Verdict.ERROR]
    unfinished = [
        _about(check, check.note if check.verdict is Verdict.INCONCLUSIVE and check.note else check.cut_short)
        for check in result.checks
        if check.verdict is Verdict.INCONCLUSIVE or check.cut_short
    ]
    scripts = [_about(finding, finding.script_error) for finding in result.findings if finding.script_error]
    entries = [
        md.row([md.code(check.target), md.code(entry), md.text(reason)])
        for check in result.checks
        for entry, reason in unreplayed(check).items()
    ]
    left_out = [
        md.row([outcome, md.text(reason), f"{cases:,}"])
        for outcome, reasons in (("skipped", counts.skipped), ("excused", counts.excused))
        for reason, cases in reasons.most_common()
    ]
    fixed = [md.row([md.code(check.target), md.code(entry)]) for check in result.checks for entry in check.fixed]
    columns = ("Kind", "Target", "API", "Mode", "What happens", "Reproducer")
    rows = {status: [_cause(cause) for cause in causes if cause.status is status] for status in Status}
    sections = (
        ("New violations" if result.baseline else "Violations", columns, rows[Status.NEW], True),
        ("Lost support", (*where, "What no longer works"), lost, True),
        ("Errors", (*where, "Cause"), errors, True),
        ("Entries that could not be replayed", ("Target", "Entry", "Reason"), entries, True),
        ("Fixed since the baseline", ("Target", "Entry"), fixed, True),
        ("More notes", ("Note",), [md.row([md.text(note)]) for note in result.notes[MOST_NOTES:]], False),
        ("Broken reproducers", (*where, "Cause"), scripts, False),
        ("Unconfirmed", columns, rows[Status.UNCONFIRMED], False),
        ("Rare", columns, rows[Status.RARE], False),
        ("Inconclusive or cut short", (*where, "Reason"), unfinished, False),
        ("Reasons for skipped and excused cases", ("Outcome", "Reason", "Cases"), left_out, False),
        ("Known violations", columns, rows[Status.KNOWN], False),
        ("Differences", columns, rows[Status.DIFFERENCE], False),
    )
    room = LIMIT - len(to_bytes("\n".join(lines)))
    for title, heads, body, unfolded in sections:
        if body:
            lines += ["", f"<details{' open' * unfolded}><summary><b>{title} ({len(body):,})</b></summary>", ""]
            lines += md.table_head(*heads)
            for shown, line in enumerate(body):
                room -= len(to_bytes(line)) + 1
                if room < 0:
                    lines += ["", f"{len(body) - shown:,} more are in report.html."]
                    break
                lines.append(line)
            lines += ["", "</details>"]
    return "\n".join(lines) + "\n"


def _targets(result: Result) -> list[str]:
    checks = Counter((check.target, check.verdict) for check in result.checks)
    return md.table_head("Checks", *Verdict) + [
        md.row([md.text(target_name(target)), *(f"{checks[target.id, verdict]:,}" for verdict in Verdict)])
        for target in result.targets
    ]


def _about(record: Check | Finding, text: str) -> str:
    return md.row([md.code(record.target), md.code(subject(record)), md.text(record.mode), md.text(text, 400)])


def _cause(cause: Cause) -> str:
    lead = cause.lead
    what = " ".join(filter(None, [md.text(lead.summary), md.link("tracked", lead.link)]))
    modes = md.text(", ".join(cause.modes))
    return md.row([lead.kind, md.code(lead.target), md.apis(cause), modes, what, md.code(lead.reproducer)])
