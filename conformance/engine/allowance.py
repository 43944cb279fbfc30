"""How much a check may spend, by the runner's cost model or by the clock."""

import time
from dataclasses import dataclass, field
from math import sqrt

from scattercheck.engine.processes import Step
from scattercheck.engine.subject import Subject
from scattercheck.oracles.rules import Condition
from scattercheck.runners.runner import Cost
from scattercheck.settings import Profile
from scattercheck.strategies.indices import HIGH_OUTLIERS
from scattercheck.strategies.structure import Structure

# Milliseconds, in the runners' cost model: to draw a structure, to judge it, and for each element of each fill.
DRAW = 0.1
JUDGE = 0.4
ELEMENT = 0.00003
# Of a deadline, the boundary cases leave this share to the random search.
RANDOM_SHARE = 0.25
# What the large collisions at the start of a sequence cost, for each form and variant.
RACE_ALLOWANCE = 12
# About what all the boundary cases of one form cost in eager mode.
ALL_BOUNDARIES = 300
# A mode that pays this much for a shape finishes the boundary cases of one, whatever it has spent.
COSTLY_SHAPE = 20
# One that pays more than this gets so few shapes that its variants and aliases had better not meet the same ones.
DEAR_SHAPE = 200


def call_price(structure: Structure, cost: Cost) -> float:
    return cost.call + cost.view * len(structure.layouts)


def price(step: Step, cost: Cost) -> float:
    """Of a step whose shape has been seen before."""
    return JUDGE + step.calls * (call_price(step.structure, cost) + step.structure.elements * ELEMENT)


def is_thorough(subject: Subject) -> bool:
    """Whether the check runs all its boundary cases: no other check runs its kernels, and calls are cheap."""
    first = subject.runner.modes[subject.mode][0].cost
    return subject.mode == "eager" and first.shape < 1 and first.call < 1


def shape_price(subject: Subject) -> float:
    return min(variant.cost.shape for variant in subject.variants.values())


def allowances(subject: Subject, profile: Profile) -> tuple[float, float]:
    """What a check may spend on boundary cases and on random ones, in the milliseconds of the cost model."""
    forms = max(len(subject.contracts), 1)
    if is_thorough(subject):
        share = 1 / profile.stride if subject.alias else 1
        return ALL_BOUNDARIES * forms * share, profile.random * sqrt(forms) * share
    shape = shape_price(subject)
    # Other modes run kernels that the eager check has already searched, unless there is no such check.
    alone = all(subject.eager(contract) is None for contract in subject.contracts.values())
    # Where a shape costs half a second, even the boundary cases are beyond any profile.
    total = (profile.other_modes + profile.shapes * min(shape, 50 + shape / 4)) * forms**0.35
    total *= 1 if not alone else 2 if shape else 3
    # A compiled gradient joins two modes that have checks of their own.
    total *= 0.6 if subject.mode == "compiled-grad" else 1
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
        """Whether a compiler refused the first valid call of this shape. Each other one would cost as much again."""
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
