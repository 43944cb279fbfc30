"""Masked scatter."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import BASE
from scattercheck.oracles.rules import Condition, Operation

OPERATION = Operation.MASKED_SCATTER

RULES = BASE.invalid(Condition.NUMERIC_MASK, Condition.MIXED_DTYPES)
SAYS = "The mask is broadcast to the tensor, never the tensor to the mask."

CONTRACTS = [
    Contract("mindspore.Tensor.masked_scatter", OPERATION, "x.masked_scatter(mask, updates)", RULES, says=SAYS),
    Contract(
        "mindspore.Tensor.masked_scatter_", OPERATION, "x.masked_scatter_(mask, updates)", RULES, writes="x", says=SAYS
    ),
]
