"""The order in which a check tries its cases, and how much it may spend."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import cycle
from math import sqrt

from scattercheck.engine.processes import Step
from scattercheck.engine.subject import Subject
from scattercheck.oracles.rules import Condition
from scattercheck.runners.runner import Cost, Style
from scattercheck.settings import Profile
from scattercheck.strategies.boundary import boundary_structures
from scattercheck.strategies.indices import HIGH_OUTLIERS
from scattercheck.strategies.search import random_structures
from scattercheck.strategies.sketch import EMPTY_AXIS
from scattercheck.strategies.structure import ARITHMETIC, Structure, build, published_structures

# Milliseconds, in the runners' cost model: to draw a structure, to judge it, and for each element of each fill.
DRAW = 0.1
JUDGE = 0.4
ELEMENT = 0.00003
# A batch holds no more elements than this, unless one fill does.
BATCH_ELEMENTS = 20_000
MOST_FILLS = 128
# What the fills of a random structure may cost, at first and at most, and how fast that grows.
FILLS = (0.4, 6)
STRUCTURES_PER_MILLISECOND = 1000
# Of a deadline, the boundary cases leave this share to the random search.
RANDOM_SHARE = 0.25
# Threads overlap only in long calls, and on a busy machine not every time.
RACES = 5
# What the large collisions at the start of a sequence cost, for each form and variant.
RACE_ALLOWANCE = 12
# About what all the boundary cases of one form cost in eager mode.
ALL_BOUNDARIES = 300
# A mode that pays this much for a shape finishes the boundary cases of one, whatever it has spent.
COSTLY_SHAPE = 20
# One that pays more than this gets so few shapes that its variants and aliases had better not meet the same ones.
DEAR_SHAPE = 200


def _each(structure: Structure, cost: Cost) -> float:
    return cost.call + cost.view * len(structure.layouts)


def price(step: Step, cost: Cost) -> float:
    """Of a step whose shape has been seen before."""
    return JUDGE + step.calls * (_each(step.structure, cost) + step.structure.elements * ELEMENT)


def _is_thorough(subject: Subject) -> bool:
    """Whether the check runs all its boundary cases: no other check runs its kernels, and calls are cheap."""
    first = subject.runner.modes[subject.mode][0].cost
    return subject.mode == "eager" and first.shape < 1 and first.call < 1


def shortcuts(subject: Subject, profile: Profile) -> str:
    """A check that runs every boundary case does so under the framework's own settings."""
    shares = (subject.alias and profile.stride > 1) or (subject.sibling and profile.sibling_stride > 1)
    return "" if _is_thorough(subject) and not shares else subject.runner.shortcuts.get(subject.mode, "")


def _shape_cost(subject: Subject) -> float:
    return min(variant.cost.shape for variant in subject.variants.values())


def allowances(subject: Subject, profile: Profile) -> tuple[float, float]:
    """What a check may spend on boundary cases and on random ones, in the milliseconds of the cost model."""
    forms = max(len(subject.contracts), 1)
    if _is_thorough(subject):
        share = 1 / profile.stride if subject.alias else 1
        return ALL_BOUNDARIES * forms * share, profile.random * sqrt(forms) * share
    shape = _shape_cost(subject)
    # Other modes run kernels that the eager check has already searched, unless there is no such check.
    alone = all(subject.eager(contract) is None for contract in subject.contracts.values())
    # Where a shape costs half a second, even the boundary cases are beyond any profile.
    total = (profile.other_modes + profile.shapes * min(shape, 50 + shape / 4)) * forms**0.35
    total *= 1 if not alone else 2 if shape else 3
    # Siblings have their own derivatives, and share the rest of what a mode adds.
    total /= 3 if subject.alias else 2 if subject.sibling and not (alone or subject.space.smooth) else 1
    races = RACE_ALLOWANCE * sum(len(form.variants) for form in subject.space.forms) * subject.space.threaded
    return total * (1 - RANDOM_SHARE) + races, total * RANDOM_SHARE * (shape < 100)


@dataclass
class Allowance:
    """Either a deadline, or amounts by the cost model, which make the work the same on any machine."""

    boundary: float
    random: float
    deadline: float | None = None
    spent: float = 0.0
    _started: float = field(default_factory=time.monotonic)
    _shapes: set[str] = field(default_factory=set)
    _refused: set[str] = field(default_factory=set)
    _stalled: set[tuple[Condition, bool]] = field(default_factory=set)

    def is_over(self, amount: float, share_of_time: float) -> bool:
        if self.deadline is None:
            return self.spent >= amount
        return time.monotonic() >= self._started + (self.deadline - self._started) * share_of_time

    def may_stall(self, structure: Structure, condition: Condition, cost: Cost) -> bool:
        """Whether to make a call whose error stalls the framework: one of each kind, or as time allows."""
        kind = condition, any(value in HIGH_OUTLIERS for value in structure.unusual.values())
        is_first = kind not in self._stalled
        self._stalled.add(kind)
        return is_first if self.deadline is None else self.deadline - time.monotonic() > cost.error / 1000

    def is_compiled(self, structure: Structure) -> bool:
        return _shape_of(structure) in self._shapes

    def is_refused(self, structure: Structure) -> bool:
        """Whether a compiler has refused the first valid call of this shape. Each other one would cost as much again."""
        return bool(self._refused) and _shape_of(structure) in self._refused

    def charge(self, step: Step, cost: Cost, refused: bool) -> None:
        structure = step.structure
        self.spent += price(step, cost)
        if cost.shape and not self.is_compiled(structure):
            self._shapes.add(_shape_of(structure))
            self.spent += cost.shape
            if refused and cost.shape > COSTLY_SHAPE:
                self._refused.add(_shape_of(structure))


def _shape_of(structure: Structure) -> str:
    return structure.form.name + structure.variant + structure.signature


def _calls(structure: Structure, cost: Cost, milliseconds: float) -> int:
    """As many fills as cost about `milliseconds`, or a twentieth of what the shape has cost."""
    # Values that go wrong only in some pairs need several fills.
    least = 3 if structure.palette != "distinct" and cost.call < 1 else 1
    wanted = min(max(max(milliseconds, cost.shape / 20) / _each(structure, cost), least), MOST_FILLS)
    return max(int(min(wanted, BATCH_ELEMENTS / (structure.elements + 1))), 1)


def _is_shared(structure: Structure) -> bool:
    """Whether one sibling may try it for the others. Each one's loop has its own arithmetic and index check."""
    about_indices = "outlier" in structure.topics or structure.choices.get("flaw") == EMPTY_AXIS
    return bool(structure.topics) and not (about_indices or structure.topics & ARITHMETIC)


def steps(subject: Subject, allowance: Allowance, seed: int, profile: Profile) -> Iterator[Step]:
    """Boundary cases, published examples, then random cases. Aliases of an API meet the same ones."""
    space = subject.space
    key = f"{seed} {subject.mode} {space.forms[0].operation}"
    limit, stride = float("inf"), profile.stride
    if not _is_thorough(subject):
        limit, stride = allowance.boundary, 2 if _shape_cost(subject) > DEAR_SHAPE else 1
    fresh = profile.fresh
    boundaries = boundary_structures(space, key if fresh else "", 1 if allowance.deadline else stride, subject.alias)
    if _is_thorough(subject) and subject.sibling and not subject.alias and allowance.deadline is None:
        turns = cycle(range(profile.sibling_stride))
        mine = subject.sibling % profile.sibling_stride
        boundaries = (s for s in boundaries if not _is_shared(s) or next(turns) == mine)
    for number, structure in enumerate(boundaries):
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
        yield from _in_mode(subject, Step(structure, seed * fresh, _calls(structure, cost, 0.15)))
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
