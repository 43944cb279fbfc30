"""Gather of whole slices."""

from dataclasses import replace

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.torch.spellings import into_out, with_method
from scattercheck.oracles.dtype_names import FLOATS
from scattercheck.oracles.rules import Index, Operation, Rules

OPERATION = Operation.GATHER_SLICES
VECTOR_INDEX = Rules(index_rank=range(1, 2))
FLAT = Rules(flat=True, index_dtypes=("int64",))
# select is documented as equal to subscripting with an integer.
ONE_SLICE = Rules(negative=Index.WRAPS)

INDEX_SELECT = Contract(
    "torch.index_select",
    OPERATION,
    "torch.index_select(x, axis, index)",
    VECTOR_INDEX,
    says="The result holds one slice of the input for each entry of a vector of indices.",
)
EMBEDDING = Contract(
    "torch.nn.functional.embedding",
    OPERATION,
    "torch.nn.functional.embedding(index, x)",
    Rules(rank=range(2, 3), index_dtypes=("int64",)),
    dtypes=FLOATS,
    says="The weight is a matrix, and the result holds one of its rows for each index.",
)

CONTRACTS = [
    *with_method(INDEX_SELECT),
    into_out(INDEX_SELECT),
    *with_method(Contract("torch.take", OPERATION, "torch.take(x, index)", FLAT)),
    *with_method(Contract("torch.select", OPERATION, "torch.select(x, axis, position)", ONE_SLICE.but(view=True))),
    Contract("torch.select_copy", OPERATION, "torch.select_copy(x, axis, position)", ONE_SLICE),
    EMBEDDING,
    replace(EMBEDDING, call="torch.nn.functional.embedding(index, x, sparse=True)", form="sparse"),
]
