"""Brings a failure about again with less: a simpler structure, a single call, arrays that have a formula."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from scattercheck.engine.classify.classifier import Classifier
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.reproduce.evidence import Evidence, Symptom
from scattercheck.engine.reproduce.formulas import PERIOD, stored
from scattercheck.engine.reproduce.rerun import Wanted, alike, rerun
from scattercheck.engine.triage.features import Features
from scattercheck.reports.witness import Trigger
from scattercheck.strategies.shrink import Shrinker
from scattercheck.strategies.structure import Structure

# Enough fills that a fault which depends on the values shows in most structures that can have it. Large ones get few.
FILLS, FILLS_IF_LARGE, LARGE = 8, 2, 2000
# The limits are counts, the same in every mode, so that what a failure shrinks to does not depend on what trials cost.
TRIALS = 200
# The id of these does not depend on how far they are shrunk, and each trial needs or may corrupt a process.
FEW_TRIALS = 24
# A simpler case can make a framework hang, or allocate without end.
MOST_SLOW_TRIALS = 3


class Minimiser:
    """Of one step of one failure. A structure whose failure is `foreign`, another fault's, counts as passing."""

    def __init__(
        self,
        classifier: Classifier,
        found: Evidence,
        *,
        fresh: bool,
        foreign: Callable[[Evidence], bool] = lambda _: False,
        at: int = -1,
        slow_trials: int = MOST_SLOW_TRIALS,
    ) -> None:
        self._classifier = classifier
        self._found = found
        self._fresh = fresh
        self._foreign = foreign
        self._at = at % len(found.steps)
        self._most_slow = classifier.pool.slow_trials + slow_trials
        start = found.steps[self._at].structure
        self._failures = {repr(start.unusual): found}
        trials = FEW_TRIALS if found.is_stateful or found.symptom.is_unchecked_rule else TRIALS
        self._shrinker = Shrinker(classifier.spec.space, start, self._fails, trials, classifier.spec.twins)

    def reduced(self) -> Evidence:
        """With nothing that the failure lacks, so that the failure lies inside its trigger."""
        return self._failures[repr(self._shrinker.reduce().unusual)]

    def simplest(self) -> Evidence:
        reduced = self.reduced()
        implied = [] if reduced.is_stateful else Features(reduced.trial, reduced.failure.call).implied
        return self._failures[repr(self._shrinker.simplify(implied).unusual)]

    def trigger(self, found: Evidence) -> Trigger:
        """Tries the other options of each choice that sets a shrunk failure apart from the simplest call."""
        symptom = found.symptom

        def wanted(seen: Symptom) -> bool:
            # An invalid call that overruns a buffer may crash in one form and be accepted in another.
            return seen.accounts_for(symptom) or (seen.is_unchecked_rule and seen.text == symptom.text)

        sweep = Shrinker(self._classifier.spec.space, found.structure, lambda s: bool(self._try(s, wanted)), TRIALS)
        structure = found.structure

        def options(label: str) -> tuple[str, ...]:
            # Twins differ in how they split large work, and each takes a process of its own.
            if label == "variant" and structure.variant in self._classifier.spec.twins and structure.elements < LARGE:
                return structure.form.variants
            return sweep.failing_options(label)

        return Features(found.trial, found.failure.call).trigger(options, symptom.is_unchecked_rule)

    def _try(self, structure: Structure, wanted: Wanted) -> Evidence | None:
        if self._classifier.pool.slow_trials >= self._most_slow:
            return None
        steps = list(self._found.steps)
        steps[self._at] = Cases(
            structure, steps[self._at].seed, FILLS if structure.elements < LARGE else FILLS_IF_LARGE
        )
        with self._classifier.pool.hasty(self._found.failure.kind != "hang"):
            return rerun(self._classifier, steps, wanted, self._found.rounds, fresh=self._fresh)

    def _fails(self, structure: Structure) -> bool:
        found = self._try(structure, alike(self._found.symptom))
        if found is None or self._foreign(found):
            return False
        # Fresh workers mean that state or luck is about, and one of several fills may have met a race.
        if self._fresh and not found.is_stateful and found.execution.death is None:
            single = [found.steps[0]._replace(call=found.failure.call)]
            if not rerun(self._classifier, single, alike(found.symptom), fresh=True):
                return False
        self._failures[repr(structure.unusual)] = found
        return True


def tidied(classifier: Classifier, found: Evidence, *, fresh: bool) -> Evidence:
    """Cut each batch to one call, and give its large arrays a short formula, as far as the failure stays."""

    def with_step(position: int, cases: Cases) -> Evidence | None:
        steps = [*found.steps[:position], cases, *found.steps[position + 1 :]]
        return rerun(classifier, steps, found.symptom.accounts_for, found.rounds, fresh=fresh)

    for position in reversed(range(len(found.steps))):
        cases = found.steps[position]
        if cases.call is None and cases.calls > 1:
            known = found.failure.call if position == len(found.steps) - 1 else 0
            calls = list(dict.fromkeys([known, *range(cases.calls)]))[: 2 if found.is_stateful else FILLS]
            found = next(filter(None, (with_step(position, cases._replace(call=call)) for call in calls)), found)
        for name in cases.structure.slots:
            batch = found.steps[position].batch()
            if stored(array := batch.arrays[name]).packed:
                cycle = np.resize(array.ravel()[:PERIOD], array.shape)
                cycle = cases.structure.layouts[name].constrain(cycle) if name in cases.structure.layouts else cycle
                plainer = replace(batch, arrays={**batch.arrays, name: cycle})
                # Under vmap, the examples of a call share an argument that is not mapped.
                if not cases.structure.mapped or name in cases.structure.mapped:
                    found = with_step(position, Cases.of(cases.structure, plainer)) or found
    return found
