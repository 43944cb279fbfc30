"""The causes that a check has found so far, and which failures they account for."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from scattercheck.engine.allowance import COSTLY_SHAPE, DEAR_SHAPE
from scattercheck.engine.evidence import Evidence, is_missing_check, symptom
from scattercheck.engine.processes import FATAL
from scattercheck.engine.shrink import Trigger, matches
from scattercheck.reports.result import Finding
from scattercheck.strategies.draw import topic
from scattercheck.strategies.structure import Structure, is_class

# How often a cause is shrunk again, for failures that have its classes of input but smaller sizes.
REPEATS = 2


@dataclass
class Cause:
    finding: Finding
    evidence: Evidence
    # Each way that was found to bring it about, with the symptom that it then has.
    triggers: list[tuple[str, Trigger]] = field(default_factory=list)
    # Classes of input that were tried without its trigger.
    cleared: set[str] = field(default_factory=set)

    @property
    def fault(self) -> str:
        return self.evidence.failure.fault


def is_slow(found: Evidence) -> bool:
    """Whether each failing trial keeps us waiting for seconds."""
    stalls = bool(found.seen.trial.variant.cost.error) and found.failure.symptom.startswith("RuntimeError")
    return stalls or found.failure.fault == "hang"


def is_dear(found: Evidence) -> bool:
    """Whether a trial takes so long that failures of one kind and symptom are taken for one cause."""
    return is_slow(found) or found.seen.trial.variant.cost.shape > DEAR_SHAPE


def _same_way(trigger: Trigger, structure: Structure) -> bool:
    return matches({label: trigger[label] for label in ("form", "variant") if label in trigger}, structure, sizes=False)


def _options(trigger: Trigger) -> dict[str, set[str]]:
    return {
        topic(label): {"large"} if isinstance(wanted, int) else set(wanted)
        for label, wanted in trigger.items()
        if not isinstance(wanted, int) or is_class(label, wanted)
    }


class Causes(dict[str, Cause]):
    """By the id of their finding."""

    def _triggers(self, *faults: str) -> Iterator[tuple[Cause, str, Trigger]]:
        return ((cause, *known) for cause in self.values() if cause.fault in faults for known in cause.triggers)

    def stateful(self) -> list[Cause]:
        return [cause for cause in self.values() if cause.evidence.stateful]

    def kills(self, structure: Structure) -> bool:
        return any(matches(trigger, structure, sizes=True) for _, _, trigger in self._triggers(*FATAL))

    def unchecked_rules(self, structure: Structure) -> set[str]:
        """The symptoms of the rules that this form is known not to check."""
        return {
            shown
            for cause, shown, trigger in self._triggers("accepts-invalid", *FATAL)
            if is_missing_check(cause.evidence.failure) and _same_way(trigger, structure)
        }

    def explanation(self, found: Evidence) -> tuple[Cause, Trigger] | None:
        """A cause that accounts for a failure. With it comes the trigger, if it is worth looking behind that."""
        structure, failure, shown = found.steps[-1].structure, found.failure, symptom(found.failure)
        if "example" in structure.choices:
            # An example has no classes of input to tell causes apart by.
            return next(((cause, {}) for cause in self.values() if cause.fault == failure.fault), None)
        costly = failure.fault in FATAL or found.seen.trial.variant.cost.shape > COSTLY_SHAPE
        for cause, known, trigger in self._triggers(failure.fault):
            # A crash of valid calls accounts for that of an invalid one too.
            if known != shown and (known or failure.fault not in FATAL):
                continue
            if is_dear(found) or (known == shown and is_missing_check(failure) and _same_way(trigger, structure)):
                return cause, {}
            by_class = costly or failure.fault == "rejects-valid" or len(cause.triggers) > REPEATS
            if matches(trigger, structure, sizes=not by_class):
                return cause, {} if costly else trigger
        return None

    def same_as(self, found: Evidence) -> str | None:
        """The id of a cause whose trigger has the same classes of input as a shrunk failure's, and shares options."""
        if found.stateful or found.spread:
            return None
        mine = _options(found.trigger)
        for cause, known, trigger in self._triggers(found.failure.fault):
            theirs = _options(trigger)
            overlaps = mine.keys() == theirs.keys() and all(mine[name] & theirs[name] for name in mine)
            if overlaps and known == symptom(found.failure):
                return cause.finding.id
        return None
