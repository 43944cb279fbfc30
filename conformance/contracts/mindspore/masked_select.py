"""Masked select."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import BASE
from scattercheck.oracles.rules import Condition, Operation

RULES = BASE.valid(Condition.BROADCAST_INPUT)

CONTRACTS = [
    Contract(api, Operation.MASKED_SELECT, call, RULES)
    for api, call in [
        ("mindspore.ops.masked_select", "mindspore.ops.masked_select(x, mask)"),
        ("mindspore.mint.masked_select", "mindspore.mint.masked_select(x, mask)"),
        ("mindspore.Tensor.masked_select", "x.masked_select(mask)"),
    ]
]
