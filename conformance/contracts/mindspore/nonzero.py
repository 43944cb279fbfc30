"""The coordinates of the elements that are not zero."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import BASE, FROM_RANK_1
from scattercheck.oracles.rules import Operation

# Rank 0 and as_tuple are documented for Ascend only.
RULES = BASE.but(rank=FROM_RANK_1, index_dtypes=("int64",))

CONTRACTS = [
    Contract(api, Operation.NONZERO, call, RULES)
    for api, call in (
        ("mindspore.ops.nonzero", "mindspore.ops.nonzero(x)"),
        ("mindspore.Tensor.nonzero", "x.nonzero()"),
        ("mindspore.ops.argwhere", "mindspore.ops.argwhere(x)"),
    )
]
