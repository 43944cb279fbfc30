"""Decides whether what a framework did with a batch of calls is admissible."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Literal, NamedTuple

import numpy as np

from scattercheck.oracles.admissible import Admissible
from scattercheck.oracles.combination import Combination
from scattercheck.oracles.derivative import Jacobian
from scattercheck.oracles.dtypes import BY_NAME, NAME, Array, Shape, widen
from scattercheck.oracles.operations import Expectation
from scattercheck.oracles.rules import Stance

Fault = Literal[
    "wrong-value",
    "wrong-shape",
    "wrong-dtype",
    "wrong-gradient",
    "mutates-input",
    "rejects-valid",
    "accepts-invalid",
    "nondeterministic",
    "crash",
    "hang",
]

# Arguments that carry values. The others say where the values go.
DATA = ("x", "updates", "piece", "out")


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
    # Each argument as it was after the call. Empty if an error left them unreadable.
    arguments: Sequence[Tensor]


@dataclass(frozen=True)
class Goal:
    """What one tensor must be, in each call of a batch."""

    name: str
    fault: Fault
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
    fault: Fault
    call: int = 0
    # Tells causes apart: an error message, the rule that was broken, or the tensor that is wrong.
    symptom: str = ""
    goal: Goal | None = None
    # The wrong tensor: the number of an output, or the name of an argument.
    where: int | str = 0
    actual: Array | None = None
    # Where tied gradients do not add up: the sum that is due, and to within how much.
    total: tuple[complex, float] | None = None
    # The documentation leaves the call open, so this is a fault only if the eager call ends otherwise.
    relative: bool = False


@dataclass(frozen=True)
class Demands:
    """Everything that is asked of a batch of calls."""

    expectation: Expectation
    # Each argument before the call, with a leading axis of calls.
    arguments: Mapping[str, Array]
    writes: str | None = None
    # The leading axis of the result under vmap, where one call covers several fills.
    examples: Shape = ()
    # With these, the outputs after the first are the gradients of the arguments in `differentiated`.
    weights: Array | None = None
    # With these, one for each argument in `differentiated`, the second output is the tangent of the result.
    tangents: Sequence[Array] = ()
    differentiated: Sequence[str] = ()
    # The second output is the first one computed again, and must have the same bits.
    repeats: bool = False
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
    """The first failure of each kind."""
    failures: dict[Fault, Failure] = {}
    for outcome in outcomes:
        for failure in (_judge_call(demands, outcome), _judge_arguments(demands, outcome)):
            if failure is not None:
                failures.setdefault(failure.fault, failure)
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
    failure = _compare(goal, outcome, outcome.outputs[0], 0)
    if failure is None and demands.writes is not None and not demands.functional:
        after = outcome.arguments[list(demands.arguments).index(demands.writes)]
        failure = _compare(goal, outcome, after, demands.writes)
    if failure is None and demands.repeats:
        first = outcome.outputs[0]
        again = _unchanged("result of the same call again", "nondeterministic", first.flat(), first.shape)
        failure = _compare(again, outcome._replace(first=0), outcome.outputs[1], 1)
    if failure is None and demands.differentiated:
        assert expectation.result is not None
        failure = _judge_derivatives(demands, expectation.result, outcome)
    return failure


def _moves_nothing(demands: Demands, outcome: Outcome) -> bool:
    """Frameworks return early, before their checks, if nothing is addressed. PyTorch documents it."""
    addresses = (array for name, array in demands.arguments.items() if not name.startswith(DATA))
    return 0 in outcome.outputs[0].shape or any(not array.size for array in addresses)


def _judge_arguments(demands: Demands, outcome: Outcome) -> Failure | None:
    for (name, before), after in zip(demands.arguments.items(), outcome.arguments, strict=False):
        if name == demands.writes:
            continue
        part = before[outcome.first : outcome.first + outcome.calls]
        if after.shape != part.shape[1:] or after.data != part.tobytes():
            goal = _unchanged(name, "mutates-input", before.ravel(), before.shape[1:])
            if failure := _compare(goal, outcome, after, name):
                return failure
    return None


def _unchanged(name: str, fault: Fault, flat: Array, shape: Shape) -> Goal:
    return Goal(name, fault, NAME[flat.dtype], shape, flat, lambda: Admissible.of(np.arange(flat.size), flat))


def _compare(goal: Goal, outcome: Outcome, actual: Tensor, where: int | str) -> Failure | None:
    symptom = goal.name if isinstance(where, int) else f"{where} after the call"
    if (actual.dtype, actual.shape) != (goal.dtype, goal.shape):
        fault: Fault = "wrong-shape" if actual.shape != goal.shape else "wrong-dtype"
        seen = actual.of_call(0) if actual.dtype in BY_NAME else None
        return Failure(fault if goal.fault == "wrong-value" else goal.fault, outcome.first, symptom, goal, where, seen)
    size = prod(goal.shape)
    start, stop = outcome.first * size, (outcome.first + outcome.calls) * size
    if not size or (goal.value is not None and goal.value[start:stop].tobytes() == actual.data):
        return None
    admitted = goal.admissible.between(start, stop).admits(actual.flat())
    if admitted.all():
        return None
    call = int(admitted.argmin()) // size
    return Failure(goal.fault, outcome.first + call, symptom, goal, where, actual.of_call(call))


def _judge_derivatives(demands: Demands, result: Combination, outcome: Outcome) -> Failure | None:
    forward, size = result.value.copy(), prod(result.shape)
    forward[outcome.first * size : (outcome.first + outcome.calls) * size] = outcome.outputs[0].flat()
    jacobian, dtype = Jacobian.of(result, forward), NAME[result.dtype]
    if demands.weights is None:
        tangents = np.zeros(result.pool.size, result.dtype)
        for name, tangent in zip(demands.differentiated, demands.tangents, strict=True):
            tangents[result.spans[name]] = tangent.ravel()
        goal = Goal("tangent", "wrong-gradient", dtype, result.shape, None, lambda: jacobian.push_forward(tangents))
        return _compare(goal, outcome, outcome.outputs[1], 1)
    gradient = jacobian.pull_back(demands.weights.ravel())
    for number, name in enumerate(demands.differentiated, 1):
        span, shape = result.spans[name], demands.arguments[name].shape[1:]
        part = gradient.between(span.start, span.stop)
        goal = Goal(f"gradient of {name}", "wrong-gradient", dtype, shape, None, lambda part=part: part)  # type: ignore[misc]
        if failure := _compare(goal, outcome, outcome.outputs[number], number):
            return failure
    if len(demands.differentiated) == len(result.spans) and (conserved := jacobian.conserved(demands.weights.ravel())):
        for call in range(outcome.calls):
            due, slack = (part[outcome.first + call].item() for part in conserved)
            total = np.asarray(sum(widen(tensor.of_call(call)).sum() for tensor in outcome.outputs[1:]))
            if abs(total - due) > slack:
                return Failure(
                    "wrong-gradient", outcome.first + call, "sum of the gradients", None, 1, total, (due, slack)
                )
    return None
