"""Gives every failure to a fault: one that has its symptom and whose trigger it lies inside, or else a new one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from scattercheck.engine.classify.classifier import Classifier
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.generate.skips import Skip
from scattercheck.engine.reproduce.confirm import confirm
from scattercheck.engine.reproduce.evidence import Evidence, Symptom
from scattercheck.engine.reproduce.rerun import alike, failures_in, rerun, rulings
from scattercheck.engine.triage.entries import fault_of, replay
from scattercheck.engine.triage.faults import Fault, Faults
from scattercheck.engine.triage.features import Features
from scattercheck.engine.triage.history import as_race, traced
from scattercheck.engine.triage.identity import digest, identify
from scattercheck.engine.triage.minimise import MOST_SLOW_TRIALS, Minimiser, tidied
from scattercheck.oracles.judge import FATAL
from scattercheck.reports.baseline import Expected

# A failure belongs to its input alone if so many fresh processes in a row show it. Otherwise it needs luck or earlier
# calls. Luck is likely for a crash, beside a stateful fault, and for what the run of a baseline did not meet.
STEADY, STEADY_IF_DOUBTFUL, STEADY_IF_GATED = 1, 3, 8


class Triage:
    """It has workers of its own, so that what a search meets does not depend on what has been shrunk.

    Those of `shrinking` may have the runner's shortcuts. Those of `exact` are as a reproducer has them.
    """

    def __init__(self, shrinking: Classifier, exact: Classifier, expected: Expected | None) -> None:
        self._shrinking = shrinking
        self._exact = exact
        self._expected = expected
        self.faults = Faults()
        # Of all the failures with each symptom.
        self._slow_trials: Counter[Symptom] = Counter()
        # For each entry that has not shown on replay: what kept it from being fixed, if anything did.
        self._not_shown: dict[Fault, str] = {}

    def replay_baseline(self) -> list[Evidence]:
        """Returns the failures of witnesses that are not those of a known entry."""
        expected, others = self._expected, []
        for entry in expected.entries if expected else ():
            replayed = replay(self._exact, entry)
            self.faults.append(fault := replayed.fault)
            others += replayed.others
            if fault.evidence is None:
                self._not_shown[fault] = replayed.obstacle
            else:
                fault.confirmation = confirm(self._exact, fault.evidence)
        for entry in expected.races if expected else ():
            # A race is the API's, whichever mode it was first seen in. It has no id here until it shows.
            self.faults.append(replace(fault_of(entry), id=""))
        for entry in expected.gone if expected else ():
            replayed = replay(self._exact, entry)
            others += filter(None, [replayed.fault.evidence, *replayed.others])
        self._exact.pool.restart()
        return others

    @property
    def fixed(self) -> tuple[str, ...]:
        return tuple(fault.id for fault, obstacle in self._not_shown.items() if not (obstacle or fault.evidence))

    @property
    def unreplayed(self) -> dict[str, str]:
        return {fault.id: obstacle for fault, obstacle in self._not_shown.items() if obstacle and not fault.evidence}

    def consider(self, found: Evidence, history: Sequence[Cases] = ()) -> bool:
        """Returns whether the failure belongs to its input, rather than to the state of the process that it was in."""
        binding = found.trial.binding
        if binding.mode.is_race(found.failure, binding.variant):
            self._add_stateful(found, None)
            return False
        if found.is_stateful:
            self._add_stateful(found, found.steps[:-1])
            return False
        fault = self.faults.explaining(found)
        if fault is not None and fault.evidence is not None:
            return True
        again = None
        for again, fresh in self._shown_again(found):
            if self._add(again, fresh=fresh):
                return True
        # A race can lead the shrinking astray, and must not get the blame for a failure that shows on its own.
        if again is not None and self._add(again, fresh=True, shrink=False):
            return True
        # An invalid call that overruns a buffer may crash one time and be accepted the next.
        if not (found.symptom.is_unchecked_rule and self.faults.harm(found.trial) is Skip.UNCHECKED_RULE):
            self._add_stateful(found, history)
        return False

    def _shown_again(self, found: Evidence) -> Iterator[tuple[Evidence, bool]]:
        """The failure in other workers, the cheapest first, and whether shrinking it takes a fresh one for each trial.

        Sharing a worker is safe, since the reproducer tells if one trial has spoilt another.
        """
        wanted, steps = alike(found.symptom), _failing_call(found)
        may_share = not any(fault.is_stateful for fault in self.faults)
        if may_share and self._expected is None and found.failure.kind not in FATAL:
            if again := rerun(self._shrinking, steps, wanted):
                yield again, False
            may_share = False
        seen = [each for ruling in rulings(self._shrinking, steps, fresh=True) for each in failures_in(ruling, steps)]
        alone = next((each for each in seen if wanted(each.symptom)), None)
        if alone is None:
            for other in seen:
                fault = self.faults.explaining(other)
                if (fault is None or fault.evidence is None) and self._is_steady(other):
                    self._add(other, fresh=True)
        elif self._is_steady(alone):
            yield from ((alone, fresh) for fresh in (False, True) if fresh or may_share)

    def _is_steady(self, found: Evidence) -> bool:
        if found.failure.kind == "hang":
            return True
        is_gated = self._expected is not None and found.is_violation
        is_doubtful = found.failure.kind == "crash" or any(fault.is_stateful for fault in self.faults)
        times = STEADY_IF_GATED if is_gated else STEADY_IF_DOUBTFUL if is_doubtful else STEADY
        return self._recurs(found, times - 1)

    def _recurs(self, found: Evidence, times: int) -> bool:
        """One slow trial stands for all: it may take a minute to fill the memory."""
        pool, before = self._shrinking.pool, self._shrinking.pool.slow_trials
        repeats = takewhile(lambda _: pool.slow_trials == before, range(times))
        return all(rerun(self._shrinking, found.steps, alike(found.symptom), fresh=True) for _ in repeats)

    def _add(self, found: Evidence, *, fresh: bool, shrink: bool = True) -> bool:
        """Make the failure lie inside a trigger of a fault that has shown. False if it does not show when shrunk."""
        owner = self.faults.explaining(found)
        if owner is not None and owner.evidence is not None:
            return True

        def is_foreign(other: Evidence) -> bool:
            """Shrinking must not slip from a new fault into a known one, nor out of the entry that it lies in."""
            fault = self.faults.explaining(other)
            return fault is not owner if owner else fault is not None and fault.entry is not None

        symptom, pool = found.symptom, self._shrinking.pool
        before, left = pool.slow_trials, MOST_SLOW_TRIALS - self._slow_trials[symptom]
        minimiser = Minimiser(self._shrinking, found, fresh=fresh, foreign=is_foreign, slow_trials=left)
        try:
            return self._shrunk_into(owner, found, minimiser, fresh=fresh, shrink=shrink)
        finally:
            self._slow_trials[symptom] += pool.slow_trials - before

    def _shrunk_into(
        self, owner: Fault | None, found: Evidence, minimiser: Minimiser, *, fresh: bool, shrink: bool
    ) -> bool:
        if shrink and owner is None and (same := self.faults.with_error(found.symptom)):
            self._extend(same, found, minimiser, minimiser.reduced())
            return True
        reduced, simplest = (minimiser.reduced(), minimiser.simplest()) if shrink else (found, found)
        fault = owner or self.faults.explaining(simplest)
        trigger = None if fault else minimiser.trigger(simplest)
        if trigger is not None:
            fault = self.faults.namesake(simplest.symptom, trigger)
        if fault is None or fault.evidence is None:
            evidence = tidied(self._shrinking, simplest, fresh=fresh)
            confirmation = confirm(self._exact, evidence)
            # What shows every time in the search's workers, and never without their shortcuts, is left unconfirmed.
            if not (confirmation.reproduced or (fresh and self._recurs(evidence, STEADY_IF_GATED))):
                return False
            fault = fault or self._new(evidence)
            fault.evidence, fault.confirmation = evidence, confirmation
        if trigger is not None:
            fault.triggers.append(trigger)
        self._extend(fault, found, minimiser, reduced)
        return True

    def _extend(self, fault: Fault, found: Evidence, minimiser: Minimiser, reduced: Evidence) -> None:
        """Give the fault a trigger that holds the failure, unless some fault has one."""
        if self.faults.explaining(found) is None:
            fault.triggers.append(minimiser.trigger(reduced))
        if self.faults.explaining(found) is None:
            # Taking one choice away can change another, and then not even the reduced failure's trigger holds it.
            features, choices = Features(found.trial, found.failure.call), found.structure.choices
            fault.triggers.append(features.trigger(lambda label: (str(choices[label]),), False))

    def _new(self, found: Evidence) -> Fault:
        symptom = found.symptom.when_stateful() if found.is_stateful else found.symptom
        self.faults.append(fault := Fault(self._free_id(found), symptom))
        return fault

    def _free_id(self, found: Evidence) -> str:
        """An id leaves out sizes and errors, and so may be taken: by the entry that a fault has spread from."""
        name = identify(self._shrinking.spec, found)
        while any(fault.id == name for fault in self.faults):
            name = f"{name.rpartition('-')[0]}-{digest(name, found.symptom, sorted(found.structure.unusual.items()))}"
        return name

    def _add_stateful(self, found: Evidence, history: Sequence[Cases] | None) -> None:
        """Without a history it is a race by its nature."""
        fault = self.faults.stateful(found.symptom)
        if fault is not None and fault.evidence is not None:
            return
        found = replace(found, steps=found.steps[-1:], rounds=1)
        evidence = as_race(found) if history is None else traced(self._shrinking, found, history)
        evidence = tidied(self._shrinking, evidence, fresh=True)
        fault = fault or self._new(evidence)
        fault.id = fault.id or self._free_id(evidence)
        fault.evidence, fault.confirmation = evidence, confirm(self._exact, evidence)


def _failing_call(found: Evidence) -> list[Cases]:
    """Among many calls, one would meet a race every time. Which of them ended a process is not known."""
    (cases,) = found.steps
    is_known = cases.call is None and found.failure.kind not in FATAL
    return [cases._replace(call=found.failure.call) if is_known else cases]
