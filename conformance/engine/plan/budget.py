"""How much a check may spend, by the runner's cost model or by the clock."""

import time
from dataclasses import dataclass, field
from math import sqrt

from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.modes.variant import Cost
from scattercheck.settings import Profile
from scattercheck.strategies.structure import Structure

# Milliseconds, in the runners' cost model: to draw a structure, to judge it, and for each element of each fill.
DRAW = 0.1
JUDGE = 0.4
ELEMENT = 0.00003
# Of a deadline, the boundary cases leave this share to the random search.
RANDOM_SHARE = 0.25
# What the large collisions at the start of a sequence cost, for each form and variant.
RACE_WORK = 12
# About what all the boundary cases of one form cost in eager mode.
ALL_BOUNDARIES = 300
# A mode that pays this much for a shape finishes the boundary cases of one, whatever it has spent.
COSTLY_SHAPE = 20
# One that pays more than this gets so few shapes that its variants and aliases had better not meet the same ones.
SCARCE_SHAPE = 200


def call_price(structure: Structure, cost: Cost) -> float:
    return cost.call + cost.view * len(structure.layouts)


def price(structure: Structure, calls: int, cost: Cost) -> float:
    """Of a batch whose shape has been seen before."""
    return JUDGE + calls * (call_price(structure, cost) + structure.elements * ELEMENT)


def is_thorough(spec: CheckSpec) -> bool:
    """Whether the check runs all its boundary cases: no other check runs its kernels, and calls are cheap."""
    first = spec.runner.modes[spec.mode.name][0].cost
    return spec.mode.reference is None and first.shape < 1 and first.call < 1


def shape_price(spec: CheckSpec) -> float:
    return min(variant.cost.shape for variant in spec.runner.modes[spec.mode.name])


def planned_work(spec: CheckSpec, profile: Profile) -> tuple[float, float]:
    """What a check may spend on boundary cases and on random ones, in the milliseconds of the cost model."""
    forms = max(len(spec.contracts), 1)
    if is_thorough(spec):
        share = 1 / profile.stride if spec.alias else 1
        return ALL_BOUNDARIES * forms * share, profile.random * sqrt(forms) * share
    shape = shape_price(spec)
    # Other modes run kernels that the eager check has already searched, unless there is no such check.
    alone = all(binding.reference is None for binding in spec.bindings.values())
    # Where a shape costs half a second, even the boundary cases are beyond any profile.
    total = (profile.other_modes + profile.shapes * min(shape, 50 + shape / 4)) * forms**0.35
    total *= 1 if not alone else 2 if shape else 3
    total *= spec.mode.work
    # Siblings have their own derivatives, and share the rest of what a mode adds.
    total /= 3 if spec.alias else 2 if spec.sibling and not (alone or spec.space.smooth) else 1
    races = RACE_WORK * sum(len(form.variants) for form in spec.space.forms) * spec.space.threaded
    return total * (1 - RANDOM_SHARE) + races, total * RANDOM_SHARE * (shape < 100)


@dataclass
class Budget:
    """Either a deadline, or amounts by the cost model, which make the work the same on any machine."""

    boundary: float
    random: float
    deadline: float | None = None
    spent: float = 0.0
    # The deadline came before the work that the profile asks for was done.
    ran_out: bool = False
    _started: float = field(default_factory=time.monotonic)
    _shapes: set[str] = field(default_factory=set)

    def is_over(self, amount: float, share_of_time: float) -> bool:
        if self.deadline is None:
            return self.spent >= amount
        is_late = time.monotonic() >= self._started + (self.deadline - self._started) * share_of_time
        self.ran_out |= is_late and self.spent < amount
        return is_late

    def is_compiled(self, structure: Structure) -> bool:
        return shape_key(structure) in self._shapes

    def charge(self, structure: Structure, calls: int, cost: Cost) -> None:
        self.spent += price(structure, calls, cost)
        if cost.shape and not self.is_compiled(structure):
            self._shapes.add(shape_key(structure))
            self.spent += cost.shape


def shape_key(structure: Structure) -> str:
    """Equal for structures that share a compilation."""
    return structure.form.name + structure.variant + structure.signature
