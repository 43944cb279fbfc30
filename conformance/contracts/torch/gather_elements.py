"""Element-wise gather along an axis."""

from dataclasses import replace

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.torch.spellings import into_out, with_method
from scattercheck.oracles.rules import Condition, Index, Operation, Rules

OPERATION = Operation.GATHER_ELEMENTS
LONG_INDEX = Rules(index_dtypes=("int64",))
# The page of Tensor.scatter_ requires 0..n-1 "as for gather".
ELEMENTS = LONG_INDEX.but(negative=Index.RAISES).valid(Condition.SMALLER_INDEX)

GATHER = Contract(
    "torch.gather",
    OPERATION,
    "torch.gather(x, axis, index)",
    ELEMENTS,
    says="The index has the rank of the input and is no larger on any other axis. The result has the index's shape.",
)
ALONG = Contract(
    "torch.take_along_dim",
    OPERATION,
    "torch.take_along_dim(x, index, axis)",
    # Only "similar to" NumPy's take_along_axis, which broadcasts and counts negative indices from the end.
    LONG_INDEX.optional(Condition.BROADCAST_INDEX, Condition.BROADCAST_INPUT),
    says="It selects the values at the given indices along one axis, like NumPy's take_along_axis.",
)
FLAT = replace(
    ALONG,
    call="torch.take_along_dim(x, index)",
    rules=LONG_INDEX.but(flat=True, index_rank=range(1, 2)),
    form="flat",
    says="Without an axis, the input is treated as flattened.",
)

CONTRACTS = [
    *with_method(GATHER),
    into_out(GATHER),
    *with_method(replace(GATHER, call="torch.gather(x, axis, index, sparse_grad=True)", form="sparse_grad")),
    *with_method(ALONG),
    *with_method(FLAT),
    into_out(ALONG),
]
