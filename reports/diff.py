"""What changed between two results."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from scattercheck.reports.baseline_support import usages_of
from scattercheck.reports.dtype_families import abbreviate
from scattercheck.reports.losses import loss_summary
from scattercheck.reports.result import Check, Finding, Result, Support, TargetInfo, Verdict
from scattercheck.reports.sameness import is_covered, is_race, overlaps
from scattercheck.reports.status import group_by_cause, has_run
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
    # The same, but rare or not reproduced in a fresh process.
    unconfirmed: tuple[Finding, ...]
    # The new run's checks that refuse what worked in the old run, with that as `lost`. These are regressions too.
    lost: tuple[Check, ...]
    # Violations in checks that the old run did not make or finish, so of unknown age.
    newly_checked: tuple[Finding, ...]
    # Old confirmed violations that the new run checked for and did not find.
    fixes: tuple[Finding, ...]
    # Old violations in checks that the new run did not make or finish.
    not_checked: tuple[Finding, ...]
    changes: tuple[Change, ...]
    # How many checks both runs made.
    compared: int
    notes: tuple[str, ...]


@dataclass
class _Side:
    """What one result holds for one target, by API and mode."""

    # Format 1 says which dtypes have a kernel, but not in which forms.
    has_forms: bool = True
    checks: dict[tuple[str, str], Check] = field(default_factory=dict)
    # By API alone, as a race is matched across modes.
    violations: dict[str, list[Finding]] = field(default_factory=lambda: defaultdict(list))
    observed: dict[tuple[str, str, str], set[str]] = field(default_factory=lambda: defaultdict(set))

    def finished(self, finding: Finding) -> bool:
        """Whether this side did all the work of the finding's check, so that its silence means something."""
        check = self.checks.get((finding.api, finding.mode))
        return check is not None and _was_made(check) and not check.cut_short

    def beyond(self, other: "_Side") -> Iterator[Finding]:
        """The violations that show for some input for which the other side has none."""
        for api, findings in self.violations.items():
            yield from (finding for finding in findings if not is_covered(finding, other.violations.get(api, ())))

    def apart_from(self, other: "_Side") -> Iterator[Finding]:
        """The violations of which the other side has no trace."""
        for api, findings in self.violations.items():
            theirs = other.violations.get(api, ())
            yield from (finding for finding in findings if not any(overlaps(finding, each) for each in theirs))


def _was_made(check: Check) -> bool:
    return has_run(check) or (check.verdict is Verdict.INCONCLUSIVE and not check.cut_short)


def _is_sure(finding: Finding) -> bool:
    """Whether another run of the same build would show it too."""
    return finding.reproduced > 0 and not (finding.rare or finding.tolerated)


def diff(old: Result, new: Result) -> Diff:
    pairs = _pair_targets(old.targets, new.targets)
    olds, news = _sides(old), _sides(new)
    sides = [(olds[before.id] if before else _Side(), news[after.id] if after else _Side()) for before, after in pairs]
    appeared = [(finding, before.finished(finding)) for before, after in sides for finding in after.beyond(before)]
    gone = [(finding, after.finished(finding)) for before, after in sides for finding in before.apart_from(after)]
    both = [
        (was, replace(now, lost=_lost(was, now, by_form=before.has_forms and after.has_forms)))
        for before, after in sides
        for key, now in sorted(after.checks.items())
        if (was := before.checks.get(key))
    ]
    return Diff(
        pairs=pairs,
        regressions=tuple(finding for finding, checked in appeared if checked and _is_sure(finding)),
        unconfirmed=tuple(finding for finding, checked in appeared if checked and not _is_sure(finding)),
        lost=tuple(now for _, now in both if now.lost),
        newly_checked=tuple(finding for finding, checked in appeared if not checked),
        fixes=_once([finding for finding, checked in gone if checked and _is_sure(finding) and not is_race(finding)]),
        not_checked=_once([finding for finding, checked in gone if not checked]),
        changes=(
            *(change for was, now in both for change in _support_changes(was, now)),
            *(change for before, after in sides for change in _behaviour_changes(before, after)),
        ),
        compared=sum(bool(now.lost) or (_was_made(was) and _was_made(now)) for was, now in both),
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
    sides = {target.id: _Side(has_forms=result.schema > 1) for target in result.targets}
    for check in result.checks:
        sides[check.target].checks[check.api, check.mode] = check
    for finding in result.findings:
        if finding.verdict is Verdict.VIOLATION:
            sides[finding.target].violations[finding.api].append(finding)
    for behaviour in result.behaviours:
        sides[behaviour.target].observed[behaviour.api, behaviour.mode, behaviour.topic].add(behaviour.observed)
    return sides


def _once(findings: list[Finding]) -> tuple[Finding, ...]:
    """An old target may be compared with several new ones."""
    return tuple({(finding.target, finding.id): finding for finding in findings}.values())


def _lost(old: Check, new: Check, *, by_form: bool) -> tuple[Support, ...]:
    if by_form:
        worked = usages_of(old.works)
        lost = tuple(
            replace(each, dtypes=dtypes)
            for each in new.refuses
            if (dtypes := tuple(dtype for dtype in each.dtypes if (each.form, each.variant, dtype) in worked))
        )
        if lost:
            return lost
    supported = tuple(dtype for dtype, works in old.dtypes.items() if works)
    if has_run(old) and new.verdict is Verdict.UNSUPPORTED and not new.cut_short:
        return (Support(form="", variant="", dtypes=supported, error=new.note),)
    dropped = tuple(dtype for dtype in supported if not new.dtypes.get(dtype, True))
    if dropped and not by_form and _was_made(old) and _was_made(new):
        return (Support(form="", variant="", dtypes=dropped),)
    return ()


def _change(check: Check, topic: str, old: str, new: str) -> Change:
    return Change(target=check.target, api=check.api, mode=check.mode, topic=topic, old=old, new=new)


def _support_changes(old: Check, new: Check) -> Iterator[Change]:
    """All but what is in `new.lost`."""
    support = {True: "supported", False: "unsupported"}
    if old.verdict is Verdict.UNSUPPORTED and has_run(new):
        yield _change(new, "support", support[False], support[True])
    elif _was_made(old) and _was_made(new):
        lost = {dtype for each in new.lost for dtype in each.dtypes}
        changed = [dtype for dtype, works in new.dtypes.items() if old.dtypes.get(dtype, works) != works]
        for dtype in changed:
            if dtype not in lost:
                yield _change(new, f"dtype {dtype}", support[old.dtypes[dtype]], support[new.dtypes[dtype]])
        gained = defaultdict(set)
        for form, _, dtype in usages_of(old.refuses) & usages_of(new.works):
            if dtype not in changed:
                gained[form].add(dtype)
        for form, dtypes in sorted(gained.items()):
            yield _change(new, f"form {form} with {', '.join(abbreviate(dtypes))}", support[False], support[True])


def _behaviour_changes(before: _Side, after: _Side) -> Iterator[Change]:
    for api, mode, topic in sorted(before.observed.keys() & after.observed.keys()):
        was, now = (" or ".join(sorted(side.observed[api, mode, topic])) for side in (before, after))
        # A check that was cut short may have seen only one of an API's behaviours.
        partial = any(check.cut_short for side in (before, after) if (check := side.checks.get((api, mode))))
        if was != now and not partial and (api, mode) in after.checks:
            yield _change(after.checks[api, mode], topic, was, now)


def _notes(old: Result, new: Result) -> Iterator[str]:
    for name, result in (("old", old), ("new", new)):
        if not result.complete:
            yield f"The {name} run is incomplete."
        if cut_short := sum(bool(check.cut_short) for check in result.checks):
            yield f"The {name} run cut {plural(cut_short, 'check')} short."
    unlike = [name for name in ("seed", "profile", "version") if getattr(old, name) != getattr(new, name)]
    if unlike:
        what = " and ".join(unlike).replace("version", "scattercheck version")
        yield f"The runs differ in {what}, so a rare fault may have been reached by only one of them."


def render_diff(diff: Diff) -> str:
    """Plain text, one line for each cause."""
    lines = [" -> ".join(target_name(target) if target else "not run" for target in pair) for pair in diff.pairs]
    lines += diff.notes
    regressions = _cause_rows(diff.regressions) + _loss_rows(diff.lost)
    for title, rows in (
        ("Regressions", regressions),
        ("New but unconfirmed", _cause_rows(diff.unconfirmed)),
        ("Fixed", _cause_rows(diff.fixes)),
        ("Changed behaviour", _change_rows(diff.changes)),
        ("Found in checks that the old run did not make or finish", _cause_rows(diff.newly_checked)),
        ("Not checked by the new run, so not known to be fixed", _cause_rows(diff.not_checked)),
    ):
        if rows:
            lines += ["", f"{title} ({len(rows):,})", *(f"  {clipped(row, 400)}" for row in rows)]
    if diff.compared:
        lines += [
            "",
            f"{plural(len(regressions), 'regression')} in {plural(diff.compared, 'check')} that both runs made.",
        ]
    else:
        lines += ["", "The runs have no check in common, so nothing was compared."]
    return "\n".join(lines)


def _cause_rows(findings: Sequence[Finding]) -> list[str]:
    return [
        f"{c.lead.target}: {listing(c.apis)} [{', '.join(c.modes)}] {c.lead.kind}: {c.lead.summary}"
        for c in group_by_cause(findings)
    ]


def _loss_rows(checks: Sequence[Check]) -> list[str]:
    modes = defaultdict(list)
    for check in checks:
        modes[check.target, check.api, loss_summary(check)].append(check.mode)
    return [
        f"{target}: {api} [{', '.join(names)}] lost support: {what}" for (target, api, what), names in modes.items()
    ]


def _change_rows(changes: Sequence[Change]) -> list[str]:
    modes = defaultdict(list)
    for change in changes:
        modes[change.target, change.api, f"{change.topic}: {change.old} -> {change.new}"].append(change.mode)
    return [f"{target}: {api} [{', '.join(names)}] {what}" for (target, api, what), names in modes.items()]
