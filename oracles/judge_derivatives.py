"""Decides whether gradients and tangents are the derivative of the forward pass that was seen."""

from collections.abc import Sequence
from math import prod

import numpy as np

from scattercheck.oracles.batch import Batch
from scattercheck.oracles.combination import Combination
from scattercheck.oracles.derivative import Jacobian
from scattercheck.oracles.dtypes import NAME, Array, DType, Shape, is_inexact, widen
from scattercheck.oracles.judge import DATA, Demands, Failure, Goal, Outcome, compare

_SIGNED = np.array([1, -2, 3, -1, 2, -4, 5])


def signed(batch: Batch, shape: Shape, dtype: DType, first: int) -> Array:
    """Weights that differ in size and sign, so that a gradient in the wrong place shows."""
    steps = np.arange(batch.fills)[:, None] + np.arange(prod(shape)) + batch.first + first
    values = _SIGNED[steps % 7] + 1j * _SIGNED[(steps + 4) % 7] if dtype.kind == "c" else _SIGNED[steps % 7]
    return np.asarray(values).astype(dtype).reshape(batch.fills, *shape)


def differentiated(demands: Demands) -> Sequence[str]:
    """A call with mixed dtypes may have integer data. To ask for its gradient would raise before the call is made."""
    return [name for name, array in demands.arguments.items() if name.startswith(DATA) and is_inexact(array.dtype)]


def _linearised(demands: Demands, outcome: Outcome) -> tuple[Combination, Jacobian]:
    result = demands.expectation.result
    assert result is not None
    forward, size = result.value.copy(), prod(result.shape)
    forward[outcome.first * size : (outcome.first + outcome.calls) * size] = outcome.outputs[0].flat()
    return result, Jacobian.of(result, forward)


def judge_tangent(demands: Demands, outcome: Outcome) -> Failure | None:
    """The extras are a tangent for each differentiated argument. The second output is the tangent of the result."""
    result, jacobian = _linearised(demands, outcome)
    tangents = np.zeros(result.pool.size, result.dtype)
    for name, tangent in zip(differentiated(demands), demands.extras.values(), strict=True):
        tangents[result.spans[name]] = tangent.ravel()
    dtype = NAME[result.dtype]
    goal = Goal("tangent", "wrong-gradient", dtype, result.shape, None, lambda: jacobian.push_forward(tangents))
    return compare(goal, outcome, outcome.outputs[1], 1)


def judge_gradients(demands: Demands, outcome: Outcome) -> Failure | None:
    """The one extra is the weights. The outputs after the first are the gradients of the differentiated arguments."""
    result, jacobian = _linearised(demands, outcome)
    weights, names, dtype = demands.extras["weights"].ravel(), differentiated(demands), NAME[result.dtype]
    gradient = jacobian.pull_back(weights)
    for number, name in enumerate(names, 1):
        span, shape = result.spans[name], demands.arguments[name].shape[1:]
        part = gradient.between(span.start, span.stop)
        goal = Goal(f"gradient of {name}", "wrong-gradient", dtype, shape, None, lambda part=part: part)  # type: ignore[misc]
        if failure := compare(goal, outcome, outcome.outputs[number], number):
            return failure
    if len(names) == len(result.spans) and (conserved := jacobian.conserved(weights)):
        for call in range(outcome.calls):
            due, slack = (part[outcome.first + call].item() for part in conserved)
            total = np.asarray(sum(widen(tensor.of_call(call)).sum() for tensor in outcome.outputs[1:]))
            if abs(total - due) > slack:
                return Failure(
                    "wrong-gradient", outcome.first + call, "sum of the gradients", None, 1, total, (due, slack)
                )
    return None
