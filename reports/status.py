"""What a result amounts to: its causes, its counts and its exit code."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from scattercheck.reports.baseline_model import RACE_NOT_SHOWN
from scattercheck.reports.coverage import percent
from scattercheck.reports.result import Behaviour, Check, Finding, Kind, Result, Standing, Verdict
from scattercheck.reports.wording import clipped, plural

# The verdicts of checks whose cases were executed and judged.
JUDGED = frozenset({Verdict.CONFORMS, Verdict.VIOLATION, Verdict.DIFFERENCE})

# How many notes are among the caveats. summary.md and report.html list the rest.
MOST_NOTES = 3

# Target, API and mode.
CheckKey = tuple[str, str, str]


class Status(StrEnum):
    """How a finding bears on a run, worst first. Only NEW fails it."""

    NEW = "new"
    KNOWN = "known"
    UNCONFIRMED = "unconfirmed"
    RARE = "rare"
    DIFFERENCE = "difference"


class Harm(StrEnum):
    """What a kind of violation does to a user, worst first."""

    SILENT = "silent wrong answers"
    CRASH = "crashes and hangs"
    ACCEPTS = "invalid input accepted"
    REJECTS = "valid input rejected"


_HARM = {
    Kind.CRASH: Harm.CRASH,
    Kind.HANG: Harm.CRASH,
    Kind.ACCEPTS_INVALID: Harm.ACCEPTS,
    Kind.REJECTS_VALID: Harm.REJECTS,
}
_STATUS_RANK = {status: rank for rank, status in enumerate(Status)}
KIND_RANK = {kind: rank for rank, kind in enumerate(Kind)}


def harm_of(kind: Kind) -> Harm:
    return _HARM.get(kind, Harm.SILENT)


def status_of(finding: Finding) -> Status:
    if finding.verdict is not Verdict.VIOLATION:
        return Status.DIFFERENCE
    if finding.known:
        return Status.KNOWN
    if finding.tolerated:
        return Status.RARE
    return Status.NEW if finding.reproduced else Status.UNCONFIRMED


def has_run(check: Check) -> bool:
    """Whether any of its cases was executed and judged."""
    return check.verdict in JUDGED or (check.verdict is Verdict.INCONCLUSIVE and check.cases > 0)


def unreplayed(check: Check) -> dict[str, str]:
    """The reason for each baseline entry that could not be replayed. A race that did not show is no such mishap."""
    return {entry: reason for entry, reason in check.unreplayed.items() if reason != RACE_NOT_SHOWN}


def subject(finding: Finding | Check) -> str:
    """The API, marked if the fault would be a porting recipe's and not the framework's."""
    return f"{finding.api} (scattercheck's recipe)" if finding.recipe else finding.api


def check_key(record: Check | Finding | Behaviour) -> CheckKey:
    """The check that a record belongs to."""
    return record.target, record.api, record.mode


def violations_by_check(result: Result) -> dict[CheckKey, list[Finding]]:
    """The violations of each check that has any, worst first."""
    found = defaultdict(list)
    for finding in sorted(result.findings, key=_severity):
        if finding.verdict is Verdict.VIOLATION:
            found[check_key(finding)].append(finding)
    return dict(found)


@dataclass(frozen=True)
class Cause:
    """The findings of one target that are one fault, seen through several modes or aliases. Worst first."""

    findings: tuple[Finding, ...]

    @property
    def lead(self) -> Finding:
        return self.findings[0]

    @property
    def status(self) -> Status:
        return status_of(self.lead)

    @property
    def apis(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(subject(finding) for finding in self.findings))

    @property
    def modes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(finding.mode for finding in self.findings))


def group_by_cause(findings: Iterable[Finding]) -> list[Cause]:
    """One entry for each cause: new before known, and within those, silent wrong answers first."""
    groups: dict[object, list[Finding]] = defaultdict(list)
    for position, finding in enumerate(sorted(findings, key=_best_example_first)):
        groups[(finding.target, finding.cause) if finding.cause else position].append(finding)
    causes = (Cause(tuple(group)) for group in groups.values())
    return sorted(causes, key=lambda cause: (*_severity(cause.lead), cause.lead.api, cause.lead.target, cause.lead.id))


def _severity(finding: Finding) -> tuple[int, bool, int]:
    return _STATUS_RANK[status_of(finding)], finding.recipe, KIND_RANK[finding.kind]


def _best_example_first(finding: Finding) -> tuple[object, ...]:
    return *_severity(finding), finding.mode != "eager", finding.elements, len(finding.api), finding.api, finding.id


@dataclass(frozen=True, kw_only=True)
class Counts:
    """The totals of a result. Findings are counted by cause."""

    apis: int
    cases: int
    structures: int
    checks: Counter[Verdict]
    causes: Counter[Status]
    # New and known violations of the frameworks. A recipe's are left out.
    harms: Counter[Harm]
    new_harms: Counter[Harm]
    # Baseline entries that were replayed and no longer show.
    fixed: int
    # Entries that could not be replayed, and known races that did not show.
    unreplayed: int
    quiet_races: int
    # Checks that ran, that were cut short, and that lost support.
    judged: int
    cut_short: int
    lost: int
    # Cases, by reason.
    skipped: Counter[str]
    excused: Counter[str]
    # For each mode that has one, the share of the pairs of choices that its checks covered.
    pairs: dict[str, str]


def count(result: Result) -> Counts:
    causes = group_by_cause(result.findings)
    faults = [cause.lead for cause in causes if cause.status in (Status.NEW, Status.KNOWN) and not cause.lead.recipe]
    skipped: Counter[str] = Counter()
    excused: Counter[str] = Counter()
    for check in result.checks:
        skipped.update(check.skipped)
        excused.update(check.excused)
    return Counts(
        apis=len({check.api for check in result.checks if has_run(check) and not check.recipe}),
        cases=sum(check.cases for check in result.checks),
        structures=sum(check.structures for check in result.checks),
        checks=Counter(check.verdict for check in result.checks),
        causes=Counter(cause.status for cause in causes),
        harms=Counter(harm_of(finding.kind) for finding in faults),
        new_harms=Counter(harm_of(finding.kind) for finding in faults if not finding.known),
        fixed=len({entry for check in result.checks for entry in check.fixed}),
        unreplayed=len({entry for check in result.checks for entry in unreplayed(check)}),
        quiet_races=len({entry for c in result.checks for entry, why in c.unreplayed.items() if why == RACE_NOT_SHOWN}),
        judged=sum(map(has_run, result.checks)),
        cut_short=sum(bool(check.cut_short) for check in result.checks),
        lost=sum(bool(check.lost) for check in result.checks),
        skipped=skipped,
        excused=excused,
        pairs={
            mode: share
            for mode in sorted({check.mode for check in result.checks}, key=lambda mode: (mode != "eager", mode))
            if (share := percent(check.pairs for check in result.checks if check.mode == mode))
        },
    )


def exit_code(result: Result) -> int:
    """2 for a check in error, else 1 for lost support, else 2 if nothing ran, else 1 for a new violation, else 0."""
    if any(check.verdict is Verdict.ERROR for check in result.checks):
        return 2
    if any(check.lost for check in result.checks):
        return 1
    if not any(map(has_run, result.checks)):
        return 2
    return int(any(status_of(finding) is Status.NEW for finding in result.findings))


def headline(result: Result, counts: Counts) -> str:
    """Such as "3 new violations, 12 known, 1 fixed, 40 differences"."""
    if result.claims and not result.checks:
        contradicted = sum(claim.standing is Standing.CONTRADICTED for claim in result.claims)
        return f"{contradicted:,} of {plural(len(result.claims), 'published claim')} contradicted"
    lost = f"{plural(counts.lost, 'check')} lost support"
    if not counts.judged and not counts.causes:
        return lost if counts.lost else "Nothing ran"
    noun = "new violation" if result.baseline else "violation"
    new = counts.causes[Status.NEW]
    parts = [plural(new, noun) if new else f"No {noun}s"]
    if counts.lost:
        # A run that fails does not open with "No".
        parts = [*parts, lost] if new else [lost, f"no {noun}s"]
    others = {status.value: counts.causes[status] for status in (Status.KNOWN, Status.UNCONFIRMED, Status.RARE)}
    parts += [f"{number:,} {word}" for word, number in (others | {"fixed": counts.fixed}).items() if number]
    if differences := counts.causes[Status.DIFFERENCE]:
        parts.append(plural(differences, "difference"))
    return ", ".join(parts)


def extent(result: Result, counts: Counts) -> str:
    """Such as "1,200 cases in 30 checks of 12 APIs on 2 targets"."""
    targets = {check.target for check in result.checks}
    return (
        f"{plural(counts.cases, 'case')} in {plural(counts.judged, 'check')} "
        f"of {plural(counts.apis, 'API')} on {plural(len(targets), 'target')}"
    )


def asides(counts: Counts) -> list[str]:
    """What a run left out in the ordinary way. None of it is cause for alarm."""
    notes = []
    if counts.pairs:
        shares = ", ".join(f"{share} in {mode}" for mode, share in counts.pairs.items())
        notes.append(clipped(f"Pairs of choices covered: {shares}.", 300))
    if counts.skipped or counts.excused:
        notes.append(f"{plural(counts.skipped.total(), 'case')} skipped, {counts.excused.total():,} excused.")
    if counts.quiet_races:
        notes.append(f"{plural(counts.quiet_races, 'known race')} did not show in this run.")
    return notes


def caveats(result: Result, counts: Counts) -> list[str]:
    """The reasons why a lack of findings may not be a pass. For an incomplete run, the first says so."""
    notes = []
    cut_short = f"{plural(counts.cut_short, 'check was', 'checks were')} cut short" if counts.cut_short else ""
    if not result.complete:
        unrun = counts.checks[Verdict.UNRUN]
        gaps = " and ".join(filter(None, [f"{plural(unrun, 'check')} did not run" if unrun else "", cut_short]))
        notes.append(f"This run is incomplete: {gaps}." if gaps else "This run is incomplete.")
    elif cut_short:
        notes.append(f"{cut_short}.")
    if errors := counts.checks[Verdict.ERROR]:
        notes.append(f"{plural(errors, 'check')} ended in an error of scattercheck or its environment.")
    if result.shard and result.shard.count > 1:
        notes.append(f"This is only shard {result.shard.index} of {result.shard.count}.")
    if broken := sum(bool(finding.script_error) for finding in result.findings):
        reproducers = plural(broken, "reproducer does not show its fault", "reproducers do not show their faults")
        notes.append(f"{reproducers}, though a replay does. That is a bug in scattercheck.")
    notes += [clipped(note, 300) for note in result.notes[:MOST_NOTES]]
    if len(result.notes) > MOST_NOTES:
        notes.append(f"The report has {plural(len(result.notes) - MOST_NOTES, 'more note')}.")
    if counts.unreplayed:
        notes.append(f"{plural(counts.unreplayed, 'baseline entry', 'baseline entries')} could not be replayed.")
    return notes
