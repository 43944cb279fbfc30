"""Diagonal scatter."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.torch.spellings import with_method
from scattercheck.oracles.rules import Condition, Operation, Rules

OPERATION = Operation.DIAGONAL_SCATTER

CONTRACTS = [
    *with_method(
        Contract(
            "torch.diagonal_scatter",
            OPERATION,
            "torch.diagonal_scatter(x, updates, offset, axis, axis2)",
            # The page of torch.diagonal has negative axes.
            Rules().valid(Condition.NEGATIVE_AXIS),
            says="The source must have the shape of torch.diagonal(input, offset, dim1, dim2).",
        )
    ),
    Contract(
        "torch.Tensor.fill_diagonal_",
        OPERATION,
        "x.fill_diagonal_(value, wrap=wrap)",
        Rules(),
        writes="x",
        says="It fills the main diagonal. With wrap, that of a tall matrix starts again after the last column.",
    ),
]
