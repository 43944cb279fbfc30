"""Element-wise scatter along an axis."""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Rules

OPERATION = Operation.SCATTER_ELEMENTS
RULES = Rules(negative=Index.RAISES, index_dtypes=("int64",)).valid(Condition.SMALLER_INDEX, Condition.LARGER_UPDATES)
ADD = RULES.but(reducer=Reducer.ADD)

CONTRACTS = [
    Contract(
        "torch.scatter_add",
        OPERATION,
        "torch.scatter_add(x, axis, index, updates)",
        ADD,
        overrides={"grad": ADD.undefined(Condition.LARGER_UPDATES)},
    ),
    Contract("torch.Tensor.scatter_", OPERATION, "x.scatter_(axis, index, updates)", RULES, writes="x"),
]
