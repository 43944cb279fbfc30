"""Brings a failure about again, with less: simpler structures, and a single call."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from scattercheck.engine.causes import is_dear, is_slow
from scattercheck.engine.evidence import Evidence, is_missing_check, symptom
from scattercheck.engine.processes import FATAL, Step
from scattercheck.engine.shrink import Shrinker
from scattercheck.engine.support import Support
from scattercheck.oracles.judge import Failure
from scattercheck.strategies.structure import Structure

# Enough fills that a fault which depends on the values shows in most structures that can have it.
FILLS = 8
# What one cause may spend on shrinking, by the runner's cost model.
SHRINK_MILLISECONDS = 2500


class Minimiser:
    def __init__(self, support: Support, spread: Callable[[Evidence, Structure], Evidence | None]) -> None:
        """`spread` gets a shrunk failure and its structure before any class was swapped, and may put another first."""
        self._support = support
        self._processes = support.bench.processes
        self._spread = spread

    def attempt(
        self,
        steps: Sequence[Step],
        wanted: Failure,
        rounds: int = 1,
        fresh: bool = False,
        *,
        any_symptom: bool = False,
        any_harm: bool = False,
    ) -> Evidence | None:
        """Run the steps, and see whether the last one fails in the same way.

        With `any_harm`, an unchecked rule counts whether the call is accepted or crashes.
        """
        if fresh:
            self._processes.restart()
        deaths = self._processes.deaths
        for _ in range(rounds):
            for number, step in enumerate(steps, 1):
                seen = self._support.run(step)
                if seen is None:
                    continue
                for failure in seen.failures if number == len(steps) or (rounds > 1 and seen.death) else ():
                    # A crash that a valid call shows too has nothing to do with the rule that was broken.
                    alike = symptom(failure) in (symptom(wanted), "" if failure.fault in FATAL else None)
                    same_kind = failure.fault == wanted.fault or (any_harm and is_missing_check(failure))
                    if same_kind and (any_symptom or alike):
                        return Evidence(tuple(steps), seen, failure, rounds)
                if self._processes.deaths > deaths:
                    # The state that the earlier calls were to build up is gone.
                    return None
        return None

    def _trials(self, found: Evidence, fresh: bool) -> int:
        cost = found.seen.trial.variant.cost
        each = 2 + cost.shape + cost.call * FILLS + 50 * fresh + 30 * (found.failure.fault == "crash")
        if is_missing_check(found.failure):
            # Its id does not depend on how far it is shrunk, and each trial may corrupt the worker.
            each = max(each, SHRINK_MILLISECONDS / (12 if found.seen.death else 40))
        return 3 if is_slow(found) else max(int(SHRINK_MILLISECONDS / each), 6)

    def shrink(self, found: Evidence, fresh: bool, at: int = -1) -> Evidence:
        """Simplify one of the steps. For the last one, also work out the trigger."""
        best = found
        position, crawls = at % len(found.steps), self._processes.crawls

        def with_structure(structure: Structure, any_harm: bool = False) -> Evidence | None:
            if self._processes.crawls > crawls:
                # The cost model is far out here, as when a simpler case makes the framework allocate without end.
                return None
            step, steps = best.steps[position], list(best.steps)
            calls = FILLS if structure.elements < 2000 and best.seen.trial.variant.cost.call < 2 else 2
            steps[position] = Step(structure, step.seed, calls)
            return self.attempt(steps, found.failure, found.rounds, fresh, any_harm=any_harm)

        results: dict[str, Evidence] = {}

        def fails(structure: Structure) -> bool:
            result = with_structure(structure)
            if result is not None:
                results[repr(structure.unusual)] = result
            return result is not None

        trials = self._trials(found, fresh) // (1 if len(found.steps) == found.rounds == 1 else 3)
        shrinker = Shrinker(self._support.subject.space, found.steps[position].structure, fails, trials)
        unswapped = shrinker.simplify(swap=False)
        best = results.get(repr(shrinker.simplify().unusual), found)
        if best.stateful:
            return best

        def with_trigger(evidence: Evidence) -> Evidence:
            shrinker.best = evidence.steps[-1].structure
            others = 0 if is_dear(found) else trials
            only_forms = is_missing_check(found.failure)
            trigger = shrinker.trigger(lambda other: with_structure(other, True) is not None, others, only_forms)
            return replace(evidence, trigger=trigger)

        best = with_trigger(best)
        spread = self._spread(best, unswapped)
        return best if spread is None else with_trigger(spread)

    def pin(self, found: Evidence) -> Evidence:
        """Cut each batch to one call."""
        for position in reversed(range(len(found.steps))):
            step = found.steps[position]
            if step.call is not None or step.calls == 1 or len(found.steps) > 3:
                continue
            known = found.failure.call if position == len(found.steps) - 1 and found.seen.death is None else 0
            for call in list(dict.fromkeys([known, *range(step.calls)]))[: 3 if found.stateful else None]:
                steps = [*found.steps[:position], step._replace(call=call), *found.steps[position + 1 :]]
                if single := self.attempt(steps, found.failure, found.rounds, fresh=found.stateful):
                    found = replace(single, trigger=found.trigger, spread=found.spread)
                    break
        return found
