"""The order in which a check tries its cases."""

from collections.abc import Iterator
from itertools import cycle

from scattercheck.engine.allowance import (
    COSTLY_SHAPE,
    DEAR_SHAPE,
    DRAW,
    RANDOM_SHARE,
    Allowance,
    call_price,
    is_thorough,
    shape_price,
)
from scattercheck.engine.processes import Step
from scattercheck.engine.subject import Subject
from scattercheck.runners.runner import Cost, Style
from scattercheck.settings import Profile
from scattercheck.strategies.boundary import boundary_structures
from scattercheck.strategies.search import random_structures
from scattercheck.strategies.sketch import EMPTY_AXIS
from scattercheck.strategies.structure import ARITHMETIC, Structure, build, published_structures

# A batch holds no more elements than this, unless one fill does.
BATCH_ELEMENTS = 20_000
MOST_FILLS = 128
# What the fills of a random structure may cost, at first and at most, and how fast that grows.
FILLS = (0.4, 6)
STRUCTURES_PER_MILLISECOND = 1000
# Threads overlap only in long calls, and on a busy machine not every time.
RACES = 5


def shortcuts(subject: Subject, profile: Profile) -> str:
    """Unless the profile is in a hurry, the checks that run every boundary case have the framework's own settings."""
    return "" if is_thorough(subject) and not profile.hurried else subject.runner.shortcuts.get(subject.mode, "")


def _calls(structure: Structure, cost: Cost, milliseconds: float) -> int:
    """As many fills as cost about `milliseconds`, or a twentieth of what the shape has cost."""
    # Values that go wrong only in some pairs need several fills.
    least = 3 if structure.palette != "distinct" and cost.call < 1 else 1
    wanted = min(max(max(milliseconds, cost.shape / 20) / call_price(structure, cost), least), MOST_FILLS)
    return max(int(min(wanted, BATCH_ELEMENTS / (structure.elements + 1))), 1)


def _is_shared(structure: Structure) -> bool:
    """Whether one sibling may try it for the others. Each one's loop has its own arithmetic and index check."""
    about_indices = "outlier" in structure.topics or structure.choices.get("flaw") == EMPTY_AXIS
    return bool(structure.topics) and not (about_indices or structure.topics & ARITHMETIC)


def _boundaries(subject: Subject, profile: Profile, key: str, is_timed: bool) -> Iterator[Structure]:
    """The check's share of them. With a deadline it goes through them all, for as long as it can."""
    stride, turns = 1, 1
    if not is_timed and is_thorough(subject):
        stride, turns = profile.stride, profile.sibling_stride if subject.sibling and not subject.alias else 1
    elif not is_timed and shape_price(subject) > DEAR_SHAPE:
        stride = 2
    turn = cycle(range(turns))
    for structure in boundary_structures(subject.space, key if profile.fresh else "", stride, subject.alias):
        if turns == 1 or not _is_shared(structure) or next(turn) == subject.sibling % turns:
            yield structure


def steps(subject: Subject, allowance: Allowance, seed: int, profile: Profile) -> Iterator[Step]:
    """Boundary cases, published examples, then random cases. Aliases of an API meet the same ones."""
    space = subject.space
    key = f"{seed} {subject.mode} {space.forms[0].operation}"
    limit = float("inf") if is_thorough(subject) else allowance.boundary
    for number, structure in enumerate(_boundaries(subject, profile, key, allowance.deadline is not None)):
        cost = subject.variants[structure.variant].cost
        free = cost.shape > COSTLY_SHAPE and allowance.is_compiled(structure)
        # However late it is, a check makes its first few calls.
        if (
            number >= (1 if cost.shape > COSTLY_SHAPE else 5)
            and not free
            and allowance.is_over(limit, 1 - RANDOM_SHARE)
        ):
            break
        allowance.spent += DRAW
        yield from _in_mode(subject, Step(structure, seed * profile.fresh, _calls(structure, cost, 0.15)))
    # These cannot be shrunk, so a fault is better met in a boundary case.
    for structure in published_structures(space):
        if subject.variants[structure.variant].cost.shape < 100:
            yield Step(structure, 0, 1)
    allowance.spent = 0
    if allowance.is_over(allowance.random, 1):
        return
    for number, (structure, fill_seed) in enumerate(random_structures(space, key)):
        if allowance.is_over(allowance.random, 1):
            return
        allowance.spent += DRAW
        cost = subject.variants[structure.variant].cost
        # The more structures have been tried, the less another one is worth against rare values in this one.
        fills = min(FILLS[0] + number / STRUCTURES_PER_MILLISECOND, FILLS[1])
        yield from _in_mode(subject, Step(structure, fill_seed, _calls(structure, cost, fills)))


def _in_mode(subject: Subject, step: Step) -> Iterator[Step]:
    """In a sequence, a call that breaks a rule takes turns with its valid twin, and a race is run again."""
    if subject.mode == "sequence":
        choices = step.structure.unusual
        valid = {label: value for label, value in choices.items() if not label.startswith(("flaw", "outlier"))}
        if len(valid) < len(choices):
            twin = Step(build(subject.space, valid), step.seed, 1)
            yield from (twin, step._replace(calls=1)) * 3
            return
    is_race = subject.variants[step.structure.variant].style is Style.THREADS and step.structure.elements > 1000
    yield from [step] * (RACES if is_race else 1)
