"""For a failure that a fresh process does not show: finds the earlier calls, or the repeats, that it needs."""

from collections.abc import Sequence
from dataclasses import replace

from scattercheck.engine.classify.classifier import Classifier
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.plan.budget import price
from scattercheck.engine.reproduce.evidence import Evidence
from scattercheck.engine.reproduce.rerun import rerun
from scattercheck.engine.triage.minimise import LARGE, Minimiser

# What the search may spend, and what a fresh process costs, by the runner's cost model.
MILLISECONDS = 5000
PROCESS = 50
# Repeats of a step: as many as fit in so many milliseconds, within bounds.
REPEAT_MILLISECONDS = 150
FEWEST_ROUNDS, MOST_ROUNDS = 10, 200
RECENT = 6
# Up to so many steps are each shrunk too.
FEW_STEPS = 3
# What needs earlier calls is taken for a race unless it shows so many times in a row.
STEADY = 3


def as_race(found: Evidence) -> Evidence:
    last = found.steps[-1]
    each = price(last.structure, last.calls, found.trial.binding.variant.cost)
    return replace(found, rounds=min(max(int(REPEAT_MILLISECONDS / each), FEWEST_ROUNDS), MOST_ROUNDS))


def traced(classifier: Classifier, found: Evidence, history: Sequence[Cases]) -> Evidence:
    """With the earlier calls that it needs. It is a race if they do not bring it about every time."""
    best = _with_history(classifier, found, history)
    if best is None:
        return as_race(found)
    for position in reversed(range(len(best.steps))) if len(best.steps) <= FEW_STEPS and best.rounds == 1 else ():
        best = Minimiser(classifier, best, fresh=True, at=position).simplest()
    # Whether spoilt memory kills a process is always a matter of luck.
    is_steady = len(best.steps) > 1 and best.rounds == 1 and best.failure.kind != "crash"
    wanted = best.symptom.accounts_for
    if is_steady and all(rerun(classifier, best.steps, wanted, fresh=True) for _ in range(STEADY)):
        return best
    return as_race(best) if len(best.steps) <= RECENT + 1 else replace(best, rounds=2)


def _with_history(classifier: Classifier, found: Evidence, history: Sequence[Cases]) -> Evidence | None:
    last, cost, rounds = found.steps[-1], found.trial.binding.variant.cost, as_race(found).rounds
    symptom, left = found.symptom.when_stateful(), float(MILLISECONDS)

    def charged(earlier: Sequence[Cases], repeats: int) -> Evidence | None:
        nonlocal left
        steps = [*earlier, last]
        left -= PROCESS + cost.shape * len(earlier) + repeats * sum(price(s.structure, s.calls, cost) for s in steps)
        return rerun(classifier, steps, lambda seen: seen.when_stateful() == symptom, repeats, fresh=True)

    small = [cases for cases in history if cases.structure.elements < LARGE]
    ways = [(small[-RECENT:], 1), ((), rounds), (small[-RECENT:], rounds), (small, 1), (history, 1)]
    best = next(filter(None, (charged(*way) for way in ways)), None)
    if best is None:
        return None
    # Delta debugging: take out ever shorter runs of the earlier calls.
    width = len(best.steps) - 1
    while width and left > 0:
        start = 0
        while start < len(best.steps) - 1 and left > 0:
            earlier = best.steps[:-1]
            shorter = charged([*earlier[:start], *earlier[start + width :]], best.rounds)
            best, start = (shorter, start) if shorter else (best, start + width)
        width = 0 if width == 1 else (min(width, len(best.steps) - 1) + 1) // 2
    return best
