"""For a failure that a fresh process does not show: finds the earlier calls, or the repeats, that it needs."""

from collections.abc import Callable, Sequence

from scattercheck.engine.allowance import price
from scattercheck.engine.evidence import Evidence
from scattercheck.engine.processes import Step

# What the search may spend, and what a fresh process costs, by the runner's cost model.
MILLISECONDS = 5000
PROCESS = 50
# Repeats of a step: as many as fit in so many milliseconds, within bounds.
REPEAT_MILLISECONDS = 150
FEWEST_ROUNDS, MOST_ROUNDS = 10, 200
RECENT = 6

# Runs steps so many times over in a fresh process, and returns the failure if it shows.
Attempt = Callable[[Sequence[Step], int], Evidence | None]


def rounds_for(found: Evidence) -> int:
    each = price(found.steps[-1], found.seen.trial.variant.cost)
    return min(max(int(REPEAT_MILLISECONDS / each), FEWEST_ROUNDS), MOST_ROUNDS)


def with_history(found: Evidence, history: Sequence[Step], attempt: Attempt) -> Evidence | None:
    last, cost, rounds = found.steps[-1], found.seen.trial.variant.cost, rounds_for(found)
    left = float(MILLISECONDS)

    def charged(earlier: Sequence[Step], repeats: int) -> Evidence | None:
        nonlocal left
        left -= PROCESS + cost.shape * len(earlier) + repeats * sum(price(step, cost) for step in (*earlier, last))
        return attempt([*earlier, last], repeats)

    small = [step for step in history if step.structure.elements < 2000]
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
