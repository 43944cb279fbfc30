"""Diagonal scatter and fill_diagonal."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import BASE
from scattercheck.oracles.rules import Operation

OPERATION = Operation.DIAGONAL_SCATTER

CONTRACTS = [
    Contract(
        "mindspore.ops.diagonal_scatter",
        OPERATION,
        "mindspore.ops.diagonal_scatter(x, updates, offset, axis, axis2)",
        BASE,
    ),
    Contract("mindspore.Tensor.diagonal_scatter", OPERATION, "x.diagonal_scatter(updates, offset, axis, axis2)", BASE),
    Contract(
        "mindspore.Tensor.fill_diagonal",
        OPERATION,
        "x.fill_diagonal(value, wrap)",
        BASE,
        dtypes=("float32", "int32", "int64"),
    ),
    Contract("mindspore.Tensor.fill_diagonal_", OPERATION, "x.fill_diagonal_(value, wrap)", BASE, writes="x"),
]
