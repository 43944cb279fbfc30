"""A fault may hide another in the same cases. These are the cases to try again, without the triggers they lie in."""

from collections import defaultdict
from collections.abc import Iterator

from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.reproduce.evidence import Evidence, Symptom
from scattercheck.engine.triage.faults import Faults
from scattercheck.engine.triage.features import outside
from scattercheck.oracles.judge import FATAL
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import build


class Masked:
    """For each symptom, the first failure with each class of input."""

    def __init__(self, space: Space, faults: Faults) -> None:
        self._space = space
        self._faults = faults
        self._failures: list[Evidence] = []
        self._classes: dict[Symptom, set[str]] = defaultdict(set)

    def add(self, found: Evidence) -> None:
        symptom, classes = found.symptom, set(found.structure.classes())
        # A run with a baseline skips these from the start, and must not try anything that the baseline's run did not.
        if symptom.kind not in FATAL and not symptom.is_unchecked_rule and not classes <= self._classes[symptom]:
            self._classes[symptom] |= classes
            self._failures.append(found)

    def __iter__(self) -> Iterator[Cases]:
        """Until no case is left. The last round goes by the triggers that a baseline would hold, as a gate's does."""
        tried: set[str] = set()
        while pending := {key: cases for key, cases in self._unmasked().items() if key not in tried}:
            tried.update(pending)
            yield from pending.values()

    def _unmasked(self) -> dict[str, Cases]:
        found: dict[str, Cases] = {}
        for failure in self._failures:
            cases, triggers = failure.steps[-1], [trigger for _, trigger in self._faults.matches(failure)]
            other = build(self._space, outside(cases.structure, triggers))
            if triggers and other.unusual != cases.structure.unusual:
                found.setdefault(repr(other.unusual), Cases(other, cases.seed, cases.calls))
        return found
