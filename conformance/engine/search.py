"""Takes each case of a check through the stages: generate, execute, classify, triage."""

import time
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from itertools import product

from scattercheck.engine.classify.classifier import Classifier, table_size
from scattercheck.engine.classify.kernels import has_documented_index
from scattercheck.engine.classify.ruling import Excused, Judged, Reason, Ruling, Skipped, Tally
from scattercheck.engine.classify.support import PLAIN_SHAPES, Capability, SupportTable, capability
from scattercheck.engine.execute.trial import FOUND_BY_KERNELS, Trial, prepare
from scattercheck.engine.feedback import seen_in
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.generate.order import Order
from scattercheck.engine.generate.skips import Skip
from scattercheck.engine.plan.budget import COSTLY_SHAPE, Budget, shape_key
from scattercheck.engine.reproduce.rerun import failures_in
from scattercheck.engine.triage.faults import Fault
from scattercheck.engine.triage.masking import Masked
from scattercheck.engine.triage.triage import Triage
from scattercheck.settings import Settings
from scattercheck.strategies.feedback import Seen
from scattercheck.strategies.indices import HIGH_OUTLIERS
from scattercheck.strategies.structure import Structure, build

# After so many a check stops: each costs a process, and the verdict is long clear.
MOST_DEATHS = {"crash": 60, "hang": 2}
OUT_OF_TIME = "The budget ended before it had done the work of its profile."
# A race is rare unless so many repeats of the search all meet it. They go over so many of its batches.
REPEATS = 10
REPEATED_BATCHES = 5000
# Where an API runs out of memory on tables of indices against positions, one of these bytes takes it too long to fill.
LARGE_TABLE = 32 << 20


class _TooManyDeaths(Exception):
    pass


class Search:
    """Which cases it draws does not depend on what fails or is known, so a gate meets what its baseline's run met."""

    def __init__(self, classifier: Classifier, triage: Triage, budget: Budget, settings: Settings) -> None:
        self.tally = Tally()
        self.support = SupportTable()
        self._classifier = classifier
        self._triage = triage
        self._budget = budget
        self._masked = Masked(classifier.spec.space, triage.faults)
        self._executed: list[Cases] = []
        self._deaths: Counter[str] = Counter()
        self._refused_shapes: set[str] = set()
        self._makes_tables = False
        self._stalled: set[object] = set()
        self._order = Order(classifier.spec, budget, settings, self._attempt, self._ask_reference)
        self.shares = self._order.cover.shares

    @property
    def cut_short(self) -> str:
        for kind, most in MOST_DEATHS.items():
            if self._deaths[kind] >= most:
                return f"It stopped after {most} calls had ended in a {kind}."
        return OUT_OF_TIME if self._budget.ran_out else ""

    def run(self, worked: Collection[Capability]) -> None:
        """`worked` is what the baseline says. What the search leaves open of that is asked directly."""
        with suppress(_TooManyDeaths):
            self._order.run()
            for cases in self._masked:
                self._attempt(cases)
        spec = self._classifier.spec
        if unsettled := sorted(item for item in set(worked) - self.support.works if item[:2] in spec.bindings):
            # Nothing that the search has left behind may pass for a loss.
            self._classifier.pool.restart()
            self._refused_shapes.clear()
        for (form, variant, dtype), shape in product(unsettled, PLAIN_SHAPES):
            if (form, variant, dtype) not in self.support.works:
                structure = build(spec.space, {"form": form, "variant": variant, "dtype": dtype, **shape})
                self._try(Cases(structure, 0, 1), insist=True)
        for fault in self._triage.faults.shown():
            if fault.entry is None and fault.evidence is not None and fault.evidence.rounds > 1:
                fault.rare = not all(self._meets_again(fault) for _ in range(REPEATS))

    def _attempt(self, cases: Cases) -> Seen:
        if any(self._deaths[kind] >= most for kind, most in MOST_DEATHS.items()):
            raise _TooManyDeaths
        return seen_in(self._try(cases))

    def _ask_reference(self, structure: Structure) -> Seen:
        """What goes wrong there is for that mode's own check to report."""
        binding = self._classifier.spec.binding(structure)
        while binding.reference is not None:
            binding = binding.reference
        trial = prepare(binding, structure, Cases(structure, 0, 1).batch().only(0))
        return seen_in(Skipped(trial, 1) if isinstance(trial, Skip) else Judged(self._classifier.pool.run(trial)))

    def _try(self, cases: Cases, *, insist: bool = False) -> Ruling:
        structure, pool = cases.structure, self._classifier.pool
        binding = self._classifier.spec.binding(structure)
        history = pool.history(binding.variant)
        earlier = len(history)
        cases, ruling = self._ruling(cases, insist)
        self.tally.add(ruling)
        self.support.add(structure, ruling)
        if has_documented_index(structure) and (error := self._classifier.kernels.known_missing(binding, structure)):
            self.support.refuse(capability(structure), error)
        if not isinstance(ruling, Skipped) and ruling.execution.death is not None:
            self._deaths[ruling.execution.failures[0].kind] += 1
        for found in failures_in(ruling, [cases]):
            is_its_own = self._triage.consider(found, history[:earlier])
            if is_its_own:
                self._masked.add(found)
            is_race = binding.mode.is_race(found.failure, binding.variant)
            if found.symptom.is_unchecked_rule or not (is_its_own or is_race):
                # The worker is corrupt, or may be.
                pool.restart()
        return ruling

    def _ruling(self, cases: Cases, insist: bool) -> tuple[Cases, Ruling]:
        """Also returns the cases as they were run. With `insist` they are run even if their kernel seems missing."""
        classifier, structure = self._classifier, cases.structure
        binding = classifier.spec.binding(structure)
        cost, kernels = binding.variant.cost, classifier.kernels
        # Where an error stalls the framework, it is far quicker to ask the reference mode beforehand.
        if not insist and (kernels.missing if cost.error else kernels.known_missing)(binding, structure):
            return cases, Skipped(Skip.NO_KERNEL, cases.calls)
        if self._refused_shapes and shape_key(structure) in self._refused_shapes:
            return cases, Skipped(Skip.SHAPE_REFUSED, cases.calls)
        trial = classifier.prepare(cases)
        if isinstance(trial, Trial) and cost.error and trial.demands.expectation.condition in FOUND_BY_KERNELS:
            cases = cases._replace(calls=1)
            trial = classifier.prepare(cases) if self._may_stall(trial) else Skip.STALLS
        if isinstance(trial, Skip):
            return cases, Skipped(trial, cases.calls)
        if self._makes_tables and table_size(trial) > LARGE_TABLE:
            return cases, Skipped(Skip.MEMORY, trial.calls)
        harm = self._triage.faults.harm(trial)
        ruling = Skipped(harm, trial.calls) if harm else classifier.execute(trial, cases)
        self._makes_tables |= isinstance(ruling, Excused) and ruling.reason == Reason.MEMORY
        refused = not isinstance(ruling, Skipped) and _is_refusal(ruling)
        if refused and cost.shape > COSTLY_SHAPE and not self._budget.is_compiled(structure):
            # Each other case of the shape would cost as much again.
            self._refused_shapes.add(shape_key(structure))
        self._budget.charge(structure, 1 if refused else trial.calls, cost)
        if not harm and len(self._executed) < REPEATED_BATCHES:
            self._executed.append(cases)
        return cases, ruling

    def _may_stall(self, trial: Trial) -> bool:
        """Whether to make a call whose error stalls the framework: one of each kind, or as time allows."""
        if (deadline := self._budget.deadline) is not None:
            return deadline - time.monotonic() > trial.binding.variant.cost.error / 1000
        is_high = any(value in HIGH_OUTLIERS for value in trial.structure.unusual.values())
        is_first = (kind := (trial.demands.expectation.condition, is_high)) not in self._stalled
        self._stalled.add(kind)
        return is_first

    def _meets_again(self, race: Fault) -> bool:
        """Whether the same search, in fresh workers, runs into a race once more."""
        classifier, faults = self._classifier, self._triage.faults
        classifier.pool.restart()
        for cases in self._executed:
            trial = classifier.prepare(cases)
            if isinstance(trial, Trial) and not faults.harm(trial):
                for found in failures_in(classifier.execute(trial), [cases]):
                    if faults.stateful(found.symptom) is race and faults.explaining(found) is None:
                        return True
        return False


def _is_refusal(ruling: Excused | Judged) -> bool:
    """Whether a call that has a meaning raised."""
    execution = ruling.execution
    return execution.error is not None and not execution.returned and execution.trial.demands.result is not None
