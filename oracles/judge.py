"""Decides whether what a framework did with a batch of calls is admissible."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod
from typing import Literal, NamedTuple

import numpy as np

from scattercheck.oracles.admissible import ANY, IDENTICAL, Admissible
from scattercheck.oracles.dtypes import BY_NAME, NAME, Array, Shape
from scattercheck.oracles.operations import Expectation
from scattercheck.oracles.rules import Condition, Stance

FailureKind = Literal[
    "wrong-value",
    "wrong-shape",
    "wrong-dtype",
    "wrong-gradient",
    "mutates-input",
    "aliases-input",
    "rejects-valid",
    "accepts-invalid",
    "nondeterministic",
    "crash",
    "hang",
]
FATAL = ("crash", "hang")

# Arguments that carry values. The others say where the values go.
DATA = ("x", "updates", "piece", "out")
STORAGE = "_storage"


class Tensor(NamedTuple):
    """One tensor of several calls, end to end."""

    dtype: str
    shape: Shape
    data: bytes

    def flat(self) -> Array:
        return np.frombuffer(self.data, BY_NAME[self.dtype])

    def of_call(self, number: int) -> Array:
        size = prod(self.shape)
        return self.flat()[number * size : (number + 1) * size].reshape(self.shape)


class Outcome(NamedTuple):
    """Neighbouring calls that ended alike: in one error, or with tensors of the same dtypes and shapes."""

    first: int
    calls: int
    error: str | None
    outputs: Sequence[Tensor]
    # Each argument as it was after the call, then each storage. Empty if an error left them unreadable.
    arguments: Sequence[Tensor]
    # Which of those share memory with a result that can be written to.
    shared: Sequence[int] = ()


class Storage(NamedTuple):
    """The buffer of an argument that is a view of only a part of it."""

    # With a leading axis of calls.
    before: Array
    # Which of its elements the view leaves out.
    outside: Array


@dataclass(frozen=True)
class Goal:
    """What one tensor must be, in each call of a batch."""

    name: str
    kind: FailureKind
    dtype: str
    shape: Shape
    # One admissible value, flat, if one is at hand. Matching its bytes saves working out the others.
    value: Array | None
    describe: Callable[[], Admissible]

    @cached_property
    def admissible(self) -> Admissible:
        return self.describe()

    def of_call(self, number: int) -> Admissible:
        size = prod(self.shape)
        return self.admissible.between(number * size, (number + 1) * size)


@dataclass(frozen=True)
class Failure:
    kind: FailureKind
    call: int = 0
    # For people: an error message, the rule that was broken, or the tensor that is wrong.
    detail: str = ""
    goal: Goal | None = None
    # The wrong tensor: the number of an output, the name of an argument, or that name with STORAGE after it.
    where: int | str = 0
    actual: Array | None = None
    # Where tied gradients do not add up: the sum that is due, and to within how much.
    total: tuple[complex, float] | None = None
    # The documentation leaves the call open, so this is a fault only if the eager call ends otherwise.
    relative: bool = False
    # An argument was changed by a call that then raised.
    after_error: bool = False


@dataclass(frozen=True)
class Demands:
    """Everything that is asked of a batch of calls."""

    expectation: Expectation
    # Each argument before the call, with a leading axis of calls.
    arguments: Mapping[str, Array]
    writes: str | None = None
    # The leading axis of the result under vmap, where one call covers several fills.
    examples: Shape = ()
    # By the name of their argument.
    storages: Mapping[str, Storage] = field(default_factory=dict)
    # What a mode passes after the arguments, such as weights, and its judge of the outputs after the first.
    extras: Mapping[str, Array] = field(default_factory=dict)
    judge_more: "Callable[[Demands, Outcome], Failure | None] | None" = None
    # The written argument need not show the write.
    functional: bool = False

    @cached_property
    def result(self) -> Goal | None:
        found = self.expectation.result
        if found is None:
            return None
        shape = (*self.examples, *found.shape)
        return Goal("result", "wrong-value", NAME[found.dtype], shape, found.value, lambda: found.admissible)


def judge(demands: Demands, outcomes: Sequence[Outcome]) -> list[Failure]:
    """The first failure of each kind in each tensor, and the first with each error."""
    failures: dict[object, Failure] = {}
    for outcome in outcomes:
        for failure in (check(demands, outcome) for check in (_judge_call, _judge_arguments, _judge_sharing)):
            if failure is not None:
                failures.setdefault((failure.kind, failure.where, outcome.error), failure)
    return list(failures.values())


def _judge_call(demands: Demands, outcome: Outcome) -> Failure | None:
    expectation, goal = demands.expectation, demands.result
    if outcome.error is not None:
        if goal is None:
            return None
        return Failure("rejects-valid", outcome.first, outcome.error, relative=expectation.stance is Stance.OPTIONAL)
    if goal is None:
        if _moves_nothing(demands, outcome):
            return None
        returned = outcome.outputs[0].of_call(0) if outcome.outputs[0].dtype in BY_NAME else None
        relative = expectation.stance is not Stance.INVALID
        return Failure("accepts-invalid", outcome.first, expectation.detail, None, 0, returned, None, relative)
    failure = compare(goal, outcome, outcome.outputs[0], 0)
    if failure is None and demands.writes is not None and not demands.functional:
        after = outcome.arguments[list(demands.arguments).index(demands.writes)]
        failure = compare(goal, outcome, after, demands.writes)
    if failure is None and demands.judge_more is not None:
        failure = demands.judge_more(demands, outcome)
    return failure


def _moves_nothing(demands: Demands, outcome: Outcome) -> bool:
    """Frameworks return early, before their checks, if nothing is addressed. PyTorch documents it."""
    addresses = (array for name, array in demands.arguments.items() if not name.startswith(DATA))
    is_empty = demands.expectation.may_be_empty and 0 in outcome.outputs[0].shape
    # The indices of a subscript broadcast with the true elements of its masks, of which there may be none.
    # NumPy's indexing guide leaves it open whether a bad one raises then.
    masks = [array for name, array in demands.arguments.items() if name.startswith("mask")]
    calls = range(outcome.first, outcome.first + outcome.calls)
    is_unused = demands.expectation.condition is Condition.BAD_INDEX and all(
        any(not mask[call].any() for mask in masks) for call in calls
    )
    return is_empty or is_unused or any(not array.size for array in addresses)


def _judge_arguments(demands: Demands, outcome: Outcome) -> Failure | None:
    for (name, before), after in zip(demands.arguments.items(), outcome.arguments, strict=False):
        if name == demands.writes:
            continue
        part = before[outcome.first : outcome.first + outcome.calls]
        if after.shape != part.shape[1:] or after.data != part.tobytes():
            goal = unchanged(name, "mutates-input", before.ravel(), before.shape[1:])
            if failure := compare(goal, outcome, after, name):
                return replace(failure, after_error=outcome.error is not None)
    for (name, storage), after in zip(
        demands.storages.items(), outcome.arguments[len(demands.arguments) :], strict=False
    ):
        if failure := compare(_kept_outside(name, storage), outcome, after, name + STORAGE):
            return replace(failure, after_error=outcome.error is not None)
    return None


def _kept_outside(name: str, storage: Storage) -> Goal:
    flat = storage.before.ravel()

    def describe() -> Admissible:
        radius = np.where(np.broadcast_to(storage.outside, storage.before.shape).ravel(), IDENTICAL, ANY)
        return Admissible.of(np.arange(flat.size), flat, radius)

    return Goal(f"storage around {name}", "mutates-input", NAME[flat.dtype], storage.before.shape[1:], flat, describe)


def _judge_sharing(demands: Demands, outcome: Outcome) -> Failure | None:
    if not outcome.shared or demands.result is None:
        return None
    names = [*demands.arguments, *demands.storages]
    for name in (names[number] for number in outcome.shared):
        if name != demands.writes and not (name == "x" and demands.expectation.may_be_view):
            return Failure("aliases-input", outcome.first, name, where=name + STORAGE * (name in demands.storages))
    return None


def unchanged(name: str, kind: FailureKind, flat: Array, shape: Shape) -> Goal:
    return Goal(name, kind, NAME[flat.dtype], shape, flat, lambda: Admissible.of(np.arange(flat.size), flat))


def compare(goal: Goal, outcome: Outcome, actual: Tensor, where: int | str) -> Failure | None:
    detail = goal.name if isinstance(where, int) else f"{where} after the call"
    if (actual.dtype, actual.shape) != (goal.dtype, goal.shape):
        kind: FailureKind = "wrong-shape" if actual.shape != goal.shape else "wrong-dtype"
        seen = actual.of_call(0) if actual.dtype in BY_NAME else None
        return Failure(kind if goal.kind == "wrong-value" else goal.kind, outcome.first, detail, goal, where, seen)
    size = prod(goal.shape)
    start, stop = outcome.first * size, (outcome.first + outcome.calls) * size
    if not size or (goal.value is not None and goal.value[start:stop].tobytes() == actual.data):
        return None
    admitted = goal.admissible.between(start, stop).admits(actual.flat())
    if admitted.all():
        return None
    call = int(admitted.argmin()) // size
    return Failure(goal.kind, outcome.first + call, detail, goal, where, actual.of_call(call))
