"""Diagonal scatter and fill_diagonal."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import BASE
from scattercheck.oracles.rules import Condition, Operation

OPERATION = Operation.DIAGONAL_SCATTER

# The page says that infinities are not supported.
SCATTER = BASE.undefined(Condition.INFINITY)

CONTRACTS = [
    Contract(
        "mindspore.ops.diagonal_scatter",
        OPERATION,
        "mindspore.ops.diagonal_scatter(x, updates, offset, axis, axis2)",
        SCATTER,
    ),
    Contract(
        "mindspore.Tensor.diagonal_scatter", OPERATION, "x.diagonal_scatter(updates, offset, axis, axis2)", SCATTER
    ),
    # The page lists int32 and int64 too, but asks for a float as the value, and ours has the tensor's own type.
    Contract(
        "mindspore.Tensor.fill_diagonal",
        OPERATION,
        "x.fill_diagonal(value, wrap)",
        BASE,
        dtypes=("float32",),
    ),
    Contract("mindspore.Tensor.fill_diagonal_", OPERATION, "x.fill_diagonal_(value, wrap)", BASE, writes="x"),
]
