"""The order in which a check tries its cases, and how much it may spend."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import sqrt

from scattercheck.engine.bench import Step
from scattercheck.engine.subject import Subject
from scattercheck.runners.runner import Cost
from scattercheck.settings import Profile
from scattercheck.strategies.boundary import boundary_structures
from scattercheck.strategies.search import random_structures
from scattercheck.strategies.structure import Structure, build, published_structures

# Milliseconds, in the runners' cost model: to draw a structure, to judge it, and for each element of each fill.
DRAW = 0.1
JUDGE = 0.4
ELEMENT = 0.00003
# The boundary cases leave at least this share to the random search.
RANDOM_SHARE = 0.25
# A batch holds no more elements than this, unless one fill does.
BATCH_ELEMENTS = 20_000
# Other modes run the kernels that the eager check has already searched.
MODE_SHARES = {"eager": 1.0, "grad": 0.4, "session": 0.3}
OTHER_SHARE = 0.3


def worth(subject: Subject, profile: Profile) -> float:
    """What a check may spend, in the milliseconds of the cost model."""
    shape = min(variant.cost.shape for variant in subject.variants.values())
    share = MODE_SHARES.get(subject.mode, OTHER_SHARE)
    # Where a shape costs a second, even the boundary cases are beyond any profile.
    shapes = profile.shapes * min(shape, 60 + shape / 5) * (1 if subject.mode == "eager" else 0.6)
    return (profile.milliseconds * share + shapes) * sqrt(max(len(subject.contracts), 1))


@dataclass
class Allowance:
    """Either a deadline, or an amount by the cost model, which makes the work the same on any machine."""

    milliseconds: float
    deadline: float | None = None
    spent: float = 0.0
    _started: float = field(default_factory=time.monotonic)
    _shapes: set[str] = field(default_factory=set)

    def used(self) -> float:
        if self.deadline is None:
            return self.spent / self.milliseconds
        return (time.monotonic() - self._started) / max(self.deadline - self._started, 1e-9)

    def is_compiled(self, structure: Structure, cost: Cost) -> bool:
        return bool(cost.shape) and _signature(structure) in self._shapes

    def charge(self, step: Step, cost: Cost) -> None:
        structure = step.structure
        self.spent += JUDGE + step.calls * (cost.call + structure.elements * ELEMENT)
        if cost.shape and not self.is_compiled(structure, cost):
            self._shapes.add(_signature(structure))
            self.spent += cost.shape


def _signature(structure: Structure) -> str:
    slots = [(slot.shape, slot.dtype) for slot in structure.slots.values()]
    return repr(
        (structure.form.name, structure.variant, slots, structure.constants, structure.layouts, structure.mapped)
    )


def _calls(structure: Structure, cost: Cost, milliseconds: float) -> int:
    """As many fills as cost about `milliseconds`, or a tenth of what the shape has cost."""
    wanted = min(max(milliseconds, cost.shape / 10) / cost.call, 64)
    return max(int(min(wanted, BATCH_ELEMENTS / (structure.elements + 1))), 1)


def steps(subject: Subject, allowance: Allowance, seed: int, fresh_boundaries: bool) -> Iterator[Step]:
    """Boundary cases, published examples, then random ones. Aliases of an API meet the same cases."""
    space = subject.space
    key = f"{seed} {subject.mode} {space.forms[0].operation}"
    for number, structure in enumerate(boundary_structures(space, key if fresh_boundaries else "")):
        cost = subject.variants[structure.variant].cost
        if allowance.used() >= 1 - RANDOM_SHARE and number:
            break
        allowance.spent += DRAW
        yield from _in_mode(subject, Step(structure, seed * fresh_boundaries, _calls(structure, cost, 0.2)))
    # These cannot be shrunk, so a fault is better met in a boundary case.
    yield from (Step(structure, 0, 1) for structure in published_structures(space))
    for structure, fill_seed in random_structures(space, key):
        if allowance.used() >= 1:
            return
        allowance.spent += DRAW
        cost = subject.variants[structure.variant].cost
        # With time to spare, rare values are worth more fills.
        yield from _in_mode(
            subject, Step(structure, fill_seed, _calls(structure, cost, 0.5 if allowance.deadline is None else 1.5))
        )


def _in_mode(subject: Subject, step: Step) -> Iterator[Step]:
    """In a sequence, a call that breaks a rule takes turns with its valid twin."""
    valid = {label: v for label, v in step.structure.unusual.items() if not label.startswith(("flaw", "outlier"))}
    if subject.mode == "sequence" and len(valid) < len(step.structure.unusual):
        twin = Step(build(subject.space, valid), step.seed, 1)
        for _ in range(3):
            yield from (twin, step._replace(calls=1))
    else:
        yield step
