"""Slice scatter."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import BASE
from scattercheck.oracles.rules import Condition, Operation

RULES = BASE.optional(Condition.SLICE_PAST_END).not_stated(Condition.NEGATIVE_STEP)

CONTRACTS = [
    Contract(api, Operation.SLICE_SCATTER, call, RULES)
    for api, call in [
        ("mindspore.ops.slice_scatter", "mindspore.ops.slice_scatter(x, updates, axis, start, stop, step)"),
        ("mindspore.Tensor.slice_scatter", "x.slice_scatter(updates, axis, start, stop, step)"),
    ]
]
