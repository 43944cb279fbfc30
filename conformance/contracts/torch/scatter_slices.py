"""Scatter of whole slices: the index_* operators, put and select_scatter."""

from dataclasses import replace

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.torch.gather_slices import FLAT, ONE_SLICE, VECTOR_INDEX
from scattercheck.contracts.torch.scatter_elements import EXCLUDES, REDUCERS
from scattercheck.contracts.torch.spellings import into_out, page, with_method, with_methods
from scattercheck.contracts.torch.where import rank_0_tensor
from scattercheck.oracles.dtype_names import FLOATS
from scattercheck.oracles.rules import Condition, Operation, Reducer

OPERATION = Operation.SCATTER_SLICES
# PyTorch lets a rank-0 tensor stand for a vector of one element, and the rule for the source's shape leaves it out.
SLICES = VECTOR_INDEX.not_stated(Condition.SCALAR_UPDATES)
LONG_VECTOR = SLICES.but(index_dtypes=("int64",))
# "Only supports floating point tensors", so nothing says how a mean of integers rounds.
REDUCING = SLICES.not_stated(Condition.INTEGER_DIVISION)
PUT = FLAT.valid(Condition.RESHAPED_UPDATES)
FITS = "The source must have one slice for each index and match on every other axis, or an error is raised."

ADD = Contract(
    "torch.index_add",
    OPERATION,
    "torch.index_add(x, axis, index, updates)",
    SLICES.but(reducer=Reducer.ADD),
    source=page("torch.Tensor.index_add_"),
    says=FITS,
)
COPY = Contract(
    "torch.index_copy",
    OPERATION,
    "torch.index_copy(x, axis, index, updates)",
    LONG_VECTOR,
    source=page("torch.Tensor.index_copy_"),
    says=f"{FITS} Where indices repeat, any one of the competing values stays.",
    # The result is then declared nondeterministic, so it has no derivative.
    overrides={"grad": LONG_VECTOR.undefined(Condition.DUPLICATES)},
)
REDUCE = [
    Contract(
        "torch.index_reduce",
        OPERATION,
        f'torch.index_reduce(x, axis, index, updates, "{name}"{"" if include_self else ", include_self=False"})',
        REDUCING.but(reducer=reducer, include_self=include_self),
        name if include_self else f"{name} without self",
        dtypes=FLOATS,
        source=page("torch.Tensor.index_reduce_"),
        says=FITS if include_self else EXCLUDES,
    )
    for include_self in (True, False)
    for name, reducer in REDUCERS.items()
    if name != "sum"
]
FUNCTIONS = [
    ADD,
    replace(ADD, call="torch.index_add(x, axis, index, updates, alpha=alpha)", form="alpha"),
    COPY,
    *REDUCE,
    Contract("torch.index_fill", OPERATION, "torch.index_fill(x, axis, index, value)", LONG_VECTOR),
    Contract(
        "torch.index_fill", OPERATION, "torch.index_fill(x, axis, index, updates)", rank_0_tensor(LONG_VECTOR), "tensor"
    ),
    Contract("torch.put", OPERATION, "torch.put(x, index, updates)", PUT.undefined(Condition.DUPLICATES)),
    Contract(
        "torch.put",
        OPERATION,
        "torch.put(x, index, updates, accumulate=True)",
        PUT.but(reducer=Reducer.ADD),
        "accumulate",
    ),
]

CONTRACTS = [
    *(contract for function in FUNCTIONS for contract in with_methods(function)),
    *map(into_out, (ADD, COPY, REDUCE[0])),
    *with_method(
        Contract(
            "torch.select_scatter",
            OPERATION,
            "torch.select_scatter(x, updates, axis, position)",
            ONE_SLICE,
            says="The source must have the shape of torch.select(input, dim, index).",
        )
    ),
]
