"""What changed between two results."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from scattercheck.reports.result import Check, Finding, Result, TargetInfo, Verdict
from scattercheck.reports.status import JUDGED, group_by_cause
from scattercheck.reports.versions import version_order
from scattercheck.reports.wording import clipped, listing, plural, target_name


@dataclass(frozen=True, kw_only=True)
class Change:
    """A change of behaviour that is not a violation. `target` is the new result's."""

    target: str
    api: str
    mode: str
    topic: str
    old: str
    new: str


@dataclass(frozen=True, kw_only=True)
class Diff:
    # Which old target was compared with which new one. None where there is no counterpart.
    pairs: tuple[tuple[TargetInfo | None, TargetInfo | None], ...]
    # Confirmed violations that the old run checked for and did not find.
    regressions: tuple[Finding, ...]
    # The same, but not reproduced in a fresh process.
    unconfirmed: tuple[Finding, ...]
    # Violations in checks that the old run did not make, so of unknown age.
    newly_checked: tuple[Finding, ...]
    # Old confirmed violations that the new run checked for and did not find.
    fixes: tuple[Finding, ...]
    # Old violations in checks that the new run did not make.
    not_checked: tuple[Finding, ...]
    changes: tuple[Change, ...]
    # How many checks both runs made.
    compared: int
    notes: tuple[str, ...]


@dataclass
class _Side:
    """What one result holds for one target, by API and mode."""

    checks: dict[tuple[str, str], Check] = field(default_factory=dict)
    violations: dict[str, Finding] = field(default_factory=dict)
    observed: dict[tuple[str, str, str], set[str]] = field(default_factory=lambda: defaultdict(set))

    def judged(self, record: Check | Finding) -> bool:
        check = self.checks.get((record.api, record.mode))
        return check is not None and check.verdict in JUDGED

    def missing_from(self, other: "_Side") -> list[Finding]:
        return [finding for finding in self.violations.values() if finding.id not in other.violations]


def diff(old: Result, new: Result) -> Diff:
    pairs = _pair_targets(old.targets, new.targets)
    olds, news = _sides(old), _sides(new)
    sides = [(olds[before.id] if before else _Side(), news[after.id] if after else _Side()) for before, after in pairs]
    appeared = [(finding, before.judged(finding)) for before, after in sides for finding in after.missing_from(before)]
    gone = [(finding, after.judged(finding)) for before, after in sides for finding in before.missing_from(after)]
    return Diff(
        pairs=pairs,
        regressions=tuple(finding for finding, checked in appeared if checked and finding.reproduced),
        unconfirmed=tuple(finding for finding, checked in appeared if checked and not finding.reproduced),
        newly_checked=tuple(finding for finding, checked in appeared if not checked),
        fixes=_once([finding for finding, checked in gone if checked and finding.reproduced]),
        not_checked=_once([finding for finding, checked in gone if not checked]),
        changes=tuple(change for before, after in sides for change in _changes(before, after)),
        compared=sum(before.judged(c) and after.judged(c) for before, after in sides for c in after.checks.values()),
        notes=tuple(_notes(old, new)),
    )


def _pair_targets(
    olds: Sequence[TargetInfo], news: Sequence[TargetInfo]
) -> tuple[tuple[TargetInfo | None, TargetInfo | None], ...]:
    """Each new target meets the same version, or else the latest earlier one, or else the earliest later one."""
    pairs: list[tuple[TargetInfo | None, TargetInfo | None]] = []
    for new in news:
        alike = [old for old in olds if (old.framework, old.device) == (new.framework, new.device)]
        alike.sort(key=lambda old: (version_order(old.version), old.id == new.id))
        earlier = [old for old in alike if version_order(old.version) <= version_order(new.version)]
        pairs.append((earlier[-1] if earlier else next(iter(alike), None), new))
    paired = {old for old, _ in pairs}
    return (*pairs, *((old, None) for old in olds if old not in paired))


def _sides(result: Result) -> dict[str, _Side]:
    sides = {target.id: _Side() for target in result.targets}
    for check in result.checks:
        sides[check.target].checks[check.api, check.mode] = check
    for finding in result.findings:
        if finding.verdict is Verdict.VIOLATION:
            sides[finding.target].violations[finding.id] = finding
    for behaviour in result.behaviours:
        sides[behaviour.target].observed[behaviour.api, behaviour.mode, behaviour.topic].add(behaviour.observed)
    return sides


def _once(findings: list[Finding]) -> tuple[Finding, ...]:
    """An old target may be compared with several new ones."""
    return tuple({(finding.target, finding.id): finding for finding in findings}.values())


def _changes(before: _Side, after: _Side) -> Iterator[Change]:
    def change(check: Check, topic: str, old: str, new: str) -> Change:
        return Change(target=check.target, api=check.api, mode=check.mode, topic=topic, old=old, new=new)

    support = {True: "supported", False: "unsupported"}
    for key in sorted(before.checks.keys() & after.checks.keys()):
        old, new = before.checks[key], after.checks[key]
        if before.judged(old) and after.judged(new):
            for dtype, supported in new.dtypes.items():
                if old.dtypes.get(dtype, supported) != supported:
                    yield change(new, f"dtype {dtype}", support[not supported], support[supported])
        elif Verdict.UNSUPPORTED in (old.verdict, new.verdict) and (before.judged(old) or after.judged(new)):
            yield change(new, "support", support[before.judged(old)], support[after.judged(new)])
    for api, mode, topic in sorted(before.observed.keys() & after.observed.keys()):
        was, now = (" or ".join(sorted(side.observed[api, mode, topic])) for side in (before, after))
        if was != now and (api, mode) in after.checks:
            yield change(after.checks[api, mode], topic, was, now)


def _notes(old: Result, new: Result) -> Iterator[str]:
    for name, result in (("old", old), ("new", new)):
        if not result.complete:
            yield f"The {name} run is incomplete."
    unlike = [name for name in ("seed", "profile", "version") if getattr(old, name) != getattr(new, name)]
    if unlike:
        what = " and ".join(unlike).replace("version", "scattercheck version")
        yield f"The runs differ in {what}, so a rare fault may have been reached by only one of them."


def render_diff(diff: Diff) -> str:
    """Plain text, one line for each cause."""
    lines = [" -> ".join(target_name(target) if target else "not run" for target in pair) for pair in diff.pairs]
    lines += diff.notes
    for title, rows in (
        ("Regressions", _cause_rows(diff.regressions)),
        ("New but unconfirmed", _cause_rows(diff.unconfirmed)),
        ("Fixed", _cause_rows(diff.fixes)),
        ("Changed behaviour", _change_rows(diff.changes)),
        ("Found in checks that the old run did not make", _cause_rows(diff.newly_checked)),
        ("Not checked by the new run, so not known to be fixed", _cause_rows(diff.not_checked)),
    ):
        if rows:
            lines += ["", f"{title} ({len(rows):,})", *(f"  {clipped(row, 400)}" for row in rows)]
    if diff.compared:
        regressions = plural(len(group_by_cause(diff.regressions)), "regression")
        lines += ["", f"{regressions} in {plural(diff.compared, 'check')} that both runs made."]
    else:
        lines += ["", "The runs have no check in common, so nothing was compared."]
    return "\n".join(lines)


def _cause_rows(findings: Sequence[Finding]) -> list[str]:
    return [
        f"{c.lead.target}: {listing(c.apis)} [{', '.join(c.modes)}] {c.lead.kind}: {c.lead.summary}"
        for c in group_by_cause(findings)
    ]


def _change_rows(changes: Sequence[Change]) -> list[str]:
    modes = defaultdict(list)
    for change in changes:
        modes[change.target, change.api, f"{change.topic}: {change.old} -> {change.new}"].append(change.mode)
    return [f"{target}: {api} [{', '.join(names)}] {what}" for (target, api, what), names in modes.items()]
