"""Element-wise scatter along an axis."""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Condition, Index, Operation, Rules

RULES = Rules(negative=Index.UNDEFINED, out_of_range=Index.UNDEFINED, rank=range(1, 64)).optional(
    Condition.SMALLER_INDEX
)

CONTRACTS = [
    Contract(
        "mindspore.ops.scatter", Operation.SCATTER_ELEMENTS, "mindspore.ops.scatter(x, axis, index, updates)", RULES
    ),
]
