"""What a result amounts to: its causes, its counts and its exit code."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from scattercheck.reports.result import Behaviour, Check, Finding, Kind, Result, Standing, Verdict
from scattercheck.reports.wording import plural

# The verdicts of checks whose cases were executed and judged.
JUDGED = frozenset({Verdict.CONFORMS, Verdict.VIOLATION, Verdict.DIFFERENCE})

# Target, API and mode.
CheckKey = tuple[str, str, str]


class Status(StrEnum):
    """How a finding bears on a run, worst first. Only NEW fails it."""

    NEW = "new"
    KNOWN = "known"
    UNCONFIRMED = "unconfirmed"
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
    return Status.NEW if finding.reproduced else Status.UNCONFIRMED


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

    @property
    def judged(self) -> int:
        return sum(self.checks[verdict] for verdict in JUDGED)


def count(result: Result) -> Counts:
    causes = group_by_cause(result.findings)
    faults = [cause.lead for cause in causes if cause.status in (Status.NEW, Status.KNOWN) and not cause.lead.recipe]
    return Counts(
        apis=len({check.api for check in result.checks if check.verdict in JUDGED and not check.recipe}),
        cases=sum(check.cases for check in result.checks),
        structures=sum(check.structures for check in result.checks),
        checks=Counter(check.verdict for check in result.checks),
        causes=Counter(cause.status for cause in causes),
        harms=Counter(harm_of(finding.kind) for finding in faults),
        new_harms=Counter(harm_of(finding.kind) for finding in faults if not finding.known),
        fixed=len({entry for check in result.checks for entry in check.fixed}),
    )


def exit_code(result: Result) -> int:
    """2 if a check is in error or nothing ran, else 1 if there is a new, confirmed violation, else 0."""
    verdicts = {check.verdict for check in result.checks}
    if Verdict.ERROR in verdicts or not verdicts & JUDGED:
        return 2
    return int(any(status_of(finding) is Status.NEW for finding in result.findings))


def headline(result: Result, counts: Counts) -> str:
    """Such as "3 new violations, 12 known, 1 fixed, 40 differences"."""
    if result.claims and not result.checks:
        contradicted = sum(claim.standing is Standing.CONTRADICTED for claim in result.claims)
        return f"{contradicted:,} of {plural(len(result.claims), 'published claim')} contradicted"
    if not counts.judged and not counts.causes:
        return "Nothing ran"
    noun = "new violation" if result.baseline else "violation"
    new = counts.causes[Status.NEW]
    parts = [plural(new, noun) if new else f"No {noun}s"]
    others = {status.value: counts.causes[status] for status in (Status.KNOWN, Status.UNCONFIRMED)}
    parts += [f"{number:,} {word}" for word, number in (others | {"fixed": counts.fixed}).items() if number]
    if differences := counts.causes[Status.DIFFERENCE]:
        parts.append(plural(differences, "difference"))
    return ", ".join(parts)


def extent(result: Result, counts: Counts) -> str:
    """Such as "1,200 cases in 30 checks of 12 APIs on 2 targets"."""
    return (
        f"{plural(counts.cases, 'case')} in {plural(counts.judged, 'check')} "
        f"of {plural(counts.apis, 'API')} on {plural(len(result.targets), 'target')}"
    )


def caveats(result: Result, counts: Counts) -> list[str]:
    """The reasons why a lack of findings may not be a pass."""
    notes = []
    if not result.complete:
        unrun = counts.checks[Verdict.UNRUN]
        notes.append("This run is incomplete" + (f": {plural(unrun, 'check')} did not run." if unrun else "."))
    if errors := counts.checks[Verdict.ERROR]:
        notes.append(f"{plural(errors, 'check')} ended in an error of scattercheck or its environment.")
    if result.shard and result.shard.count > 1:
        notes.append(f"This is only shard {result.shard.index} of {result.shard.count}.")
    return notes
