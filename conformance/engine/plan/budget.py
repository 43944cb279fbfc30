"""How much a check may spend, by the runner's cost model or by the clock."""

import time
from dataclasses import dataclass, field
from math import pow

from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.modes.variant import Cost
from scattercheck.settings import Profile
from scattercheck.strategies.structure import Structure

# Milliseconds, in the runners' cost model: to draw a structure, to judge it, and for each element of each fill.
DRAW = 0.1
JUDGE = 0.4
ELEMENT = 0.00003
# What the large collisions at the start of a sequence cost, for each form and variant.
RACE_WORK = 12
# About what an eager check of one form costs, with all pairs and with the triples too.
ALL_PAIRS, ALL_TRIPLES = 600, 3000
# A mode that pays more than this for a shape tries other values in it, whatever it has spent.
COSTLY_SHAPE = 20


def call_price(structure: Structure, cost: Cost) -> float:
    return cost.call + cost.view * len(structure.layouts)


def price(structure: Structure, calls: int, cost: Cost) -> float:
    """Of a batch whose shape has been seen before."""
    return JUDGE + calls * (call_price(structure, cost) + structure.elements * ELEMENT)


def is_thorough(spec: CheckSpec) -> bool:
    """Whether the check covers all its pairs: no other check runs its kernels, and calls are cheap."""
    first = spec.runner.modes[spec.mode.name][0].cost
    return spec.mode.reference is None and first.shape < 1 and first.call < 1


def shape_price(spec: CheckSpec) -> float:
    return min(variant.cost.shape for variant in spec.runner.modes[spec.mode.name])


def planned_work(spec: CheckSpec, profile: Profile) -> float:
    """In the milliseconds of the cost model. A thorough check is not held to it."""
    forms = pow(max(len(spec.contracts), 1), 0.35)
    if is_thorough(spec):
        return (ALL_TRIPLES if profile.triples else ALL_PAIRS) * forms
    shape = shape_price(spec)
    # Other modes run kernels that the eager check has already searched, unless there is no such check.
    alone = all(binding.reference is None for binding in spec.bindings.values())
    # Where a shape costs half a second, even a few dozen rows are beyond any profile.
    total = (profile.other_modes + profile.shapes * min(shape, 50 + shape / 4)) * forms
    total *= 1 if not alone else 2 if shape else 3
    total *= spec.mode.work
    # Siblings have their own derivatives, and share the rest of what a mode adds.
    total /= 3 if spec.alias else 2 if spec.sibling and not (alone or spec.space.smooth) else 1
    races = RACE_WORK * sum(len(form.variants) for form in spec.space.forms) * spec.space.threaded
    return total * (1 - profile.drawn) + races


@dataclass
class Budget:
    """Either a deadline, or an amount by the cost model, which makes the work the same on any machine."""

    work: float
    deadline: float | None = None
    spent: float = 0.0
    # The deadline came before the work that the profile asks for was done.
    ran_out: bool = False
    _started: float = field(default_factory=time.monotonic)
    _shapes: set[str] = field(default_factory=set)

    def is_late(self, share_of_time: float) -> bool:
        assert self.deadline is not None
        return time.monotonic() >= self._started + (self.deadline - self._started) * share_of_time

    def is_over(self, share_of_time: float) -> bool:
        """Whether the planned cases must end. The share of the time does not cut the profile's own work short."""
        if self.deadline is None:
            return self.spent >= self.work
        if self.spent >= self.work:
            return self.is_late(share_of_time)
        self.ran_out = self.is_late(1)
        return self.ran_out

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
