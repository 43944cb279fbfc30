"""The order in which a check tries its cases."""

from collections.abc import Iterator
from itertools import cycle

from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.plan.budget import (
    COSTLY_SHAPE,
    DRAW,
    RANDOM_SHARE,
    SCARCE_SHAPE,
    Budget,
    call_price,
    is_thorough,
    shape_price,
)
from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.modes.variant import Cost
from scattercheck.settings import Profile
from scattercheck.strategies.boundary import boundary_structures
from scattercheck.strategies.search import random_structures
from scattercheck.strategies.sketch import EMPTY_AXIS
from scattercheck.strategies.structure import ARITHMETIC, Structure, published_structures

# A batch holds no more elements than this, unless one fill does.
BATCH_ELEMENTS = 20_000
MOST_FILLS = 128
# What the fills of a random structure may cost, at first and at most, and how fast that grows.
FILLS = (0.4, 6)
STRUCTURES_PER_MILLISECOND = 1000


def _calls(structure: Structure, cost: Cost, milliseconds: float) -> int:
    """As many fills as cost about `milliseconds`, or a twentieth of what the shape has cost."""
    # Values that go wrong only in some pairs need several fills.
    least = 3 if structure.palette != "distinct" and cost.call < 1 else 1
    wanted = min(max(max(milliseconds, cost.shape / 20) / call_price(structure, cost), least), MOST_FILLS)
    return max(int(min(wanted, BATCH_ELEMENTS / (structure.elements + 1))), 1)


def _is_shared(structure: Structure) -> bool:
    """Whether one sibling may try it for the others. Each one's loop has its own arithmetic and index check."""
    about_indices = "outlier" in structure.topics or structure.chosen("flaw") == EMPTY_AXIS
    return bool(structure.topics) and not (about_indices or structure.topics & ARITHMETIC)


def _boundaries(spec: CheckSpec, profile: Profile, key: str, is_timed: bool) -> Iterator[Structure]:
    """The check's share of them. With a deadline it goes through them all, for as long as it can."""
    stride, turns = 1, 1
    if not is_timed and is_thorough(spec):
        stride, turns = profile.stride, profile.sibling_stride if spec.sibling and not spec.alias else 1
    elif not is_timed and shape_price(spec) > SCARCE_SHAPE:
        stride = 2
    turn = cycle(range(turns))
    for structure in boundary_structures(spec.space, key if profile.fresh else "", stride, spec.alias):
        if turns == 1 or not _is_shared(structure) or next(turn) == spec.sibling % turns:
            yield structure


def search_order(spec: CheckSpec, budget: Budget, seed: int, profile: Profile) -> Iterator[Cases]:
    """Boundary cases, published examples, then random cases. Aliases of an API meet the same ones."""
    space = spec.space
    key = f"{seed} {spec.mode.name} {space.forms[0].operation}"
    limit = float("inf") if is_thorough(spec) else budget.boundary
    for number, structure in enumerate(_boundaries(spec, profile, key, budget.deadline is not None)):
        cost = spec.binding(structure).variant.cost
        free = cost.shape > COSTLY_SHAPE and budget.is_compiled(structure)
        # However late it is, a check makes its first few calls.
        if number >= (1 if cost.shape > COSTLY_SHAPE else 5) and not free and budget.is_over(limit, 1 - RANDOM_SHARE):
            break
        budget.spent += DRAW
        yield from _in_mode(spec, Cases(structure, seed * profile.fresh, _calls(structure, cost, 0.15)))
    # These cannot be shrunk, so a fault is better met in a boundary case.
    for structure in published_structures(space):
        if spec.binding(structure).variant.cost.shape < 100:
            yield Cases(structure, 0, 1)
    budget.spent = 0
    if budget.is_over(budget.random, 1):
        return
    for number, (structure, fill_seed) in enumerate(random_structures(space, key)):
        if budget.is_over(budget.random, 1):
            return
        budget.spent += DRAW
        cost = spec.binding(structure).variant.cost
        # The more structures have been tried, the less another one is worth against rare values in this one.
        fills = min(FILLS[0] + number / STRUCTURES_PER_MILLISECOND, FILLS[1])
        yield from _in_mode(spec, Cases(structure, fill_seed, _calls(structure, cost, fills)))


def _in_mode(spec: CheckSpec, cases: Cases) -> list[Cases]:
    variant = spec.binding(cases.structure).variant
    turns = spec.mode.turns(spec.space, cases.structure, variant)
    return [Cases(turn, cases.seed, 1) for turn in turns] or [cases] * spec.mode.repeats(cases.structure, variant)
