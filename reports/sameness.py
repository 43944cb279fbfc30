"""Whether violations in two results are the same fault. An id names a smallest input, so it seldom decides."""

from collections.abc import Iterable
from dataclasses import replace

from scattercheck.reports.result import Finding
from scattercheck.reports.witness import Trigger, Witness


def is_race(finding: Finding) -> bool:
    return finding.witness is not None and finding.witness.is_race


def is_covered(finding: Finding, others: Iterable[Finding]) -> bool:
    """Whether the others, between them, account for every input that brings the finding about."""
    witnesses = []
    for other in others:
        if _comparable(finding, other):
            if _same_without_inputs(finding, other):
                return True
            if witness := _current(other):
                witnesses.append(witness)
    own = _current(finding)
    return own is not None and all(
        any(witness.covers(replace(own, trigger=dict(trigger), other_triggers=())) for witness in witnesses)
        for trigger in own.triggers
    )


def overlaps(finding: Finding, other: Finding) -> bool:
    """Whether one may be the other with a wider or a narrower trigger."""
    if not _comparable(finding, other):
        return False
    own, theirs = _current(finding), _current(other)
    if own is None or theirs is None:
        return _same_without_inputs(finding, other)
    if (own.symptom, own.is_stateful) != (theirs.symptom, theirs.is_stateful):
        return False
    return any(_meet(one, two) for one in own.triggers for two in theirs.triggers)


def _comparable(one: Finding, two: Finding) -> bool:
    """A race belongs to the API, whichever mode was lucky enough to show it."""
    return (one.api, one.kind) == (two.api, two.kind) and (one.mode == two.mode or is_race(one) or is_race(two))


def _current(finding: Finding) -> Witness | None:
    return None if finding.witness is None or finding.witness.is_format_1 else finding.witness


def _same_without_inputs(one: Finding, two: Finding) -> bool:
    """The best that can be said when a witness is missing or of format 1."""
    if one.witness is None or two.witness is None or (one.witness.is_format_1 and two.witness.is_format_1):
        return one.id == two.id
    # The formats differ in ids and symptoms, but name the same features.
    return one.witness.is_format_1 != two.witness.is_format_1 and bool(_topics(one.witness) & _topics(two.witness))


def _topics(witness: Witness) -> set[frozenset[str]]:
    return {
        frozenset(label.partition(".")[0] for label, values in trigger.items() if not isinstance(values, int))
        - {"form", "variant"}
        for trigger in witness.triggers
    }


def _meet(one: Trigger, two: Trigger) -> bool:
    """Sizes are lower bounds, so only classes of input keep two triggers apart: other ones, or other options."""
    first, second = ({label for label, wanted in each.items() if not isinstance(wanted, int)} for each in (one, two))
    if not (first <= second or second <= first):
        return False
    shared = ((one[label], two[label]) for label in one.keys() & two.keys())
    return all(isinstance(a, int) or isinstance(b, int) or not set(a).isdisjoint(b) for a, b in shared)
