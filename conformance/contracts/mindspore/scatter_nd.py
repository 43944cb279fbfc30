"""N-d index scatter."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import (
    BASE,
    EITHER_INDEX,
    FROM_RANK_1,
    FROM_RANK_2,
    REDUCERS,
    in_place,
)
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Rules

OPERATION = Operation.SCATTER_ND

ND = EITHER_INDEX.but(rank=FROM_RANK_1, index_rank=FROM_RANK_2)
NEW_TENSOR = {name: ND.but(reducer=reducer).undefined(Condition.DIVISION_BY_ZERO) for name, reducer in REDUCERS.items()}
# This function's page alone says, for every device, that a bad index is skipped.
FUNCTIONS = NEW_TENSOR | {"mul": NEW_TENSOR["mul"].but(out_of_range=Index.DROPS)}
IN_PLACE = {name: ND.but(reducer=reducer) for name, reducer in REDUCERS.items()}
# The pages of their primitives name int32 only.
IN_PLACE |= {name: IN_PLACE[name].but(index_dtypes=BASE.index_dtypes) for name in ("add", "sub")}


def skipping_on_gpu(name: str) -> dict[str, Rules]:
    return {} if name == "update" else {"cuda": NEW_TENSOR[name].but(out_of_range=Index.DROPS)}


CONTRACTS = [
    *(
        Contract(
            f"mindspore.ops.tensor_scatter_{name}",
            OPERATION,
            f"mindspore.ops.tensor_scatter_{name}(x, index, updates)",
            rules,
            says="An update whose index is out of range is skipped, and no error is raised." if name == "mul" else "",
            overrides=skipping_on_gpu(name),
        )
        for name, rules in FUNCTIONS.items()
    ),
    # The pages of mul, div, max and min refer to the row scatters instead: scatter_slices.py holds them to that.
    *(
        Contract(
            f"mindspore.Tensor.scatter_{name}",
            OPERATION,
            f"x.scatter_{name}(index, updates)",
            NEW_TENSOR[name],
            "n-d",
            source="" if name == "add" else f"the docstring of mindspore.ops.tensor_scatter_{name}",
            overrides=skipping_on_gpu(name),
        )
        for name in ("add", "sub", "mul", "div", "max", "min")
    ),
    Contract(
        "mindspore.ops.scatter_nd",
        OPERATION,
        "mindspore.ops.scatter_nd(index, updates, shape)",
        ND.but(reducer=Reducer.ADD),
    ),
    *(
        form
        for name, rules in IN_PLACE.items()
        if name != "update"
        for form in in_place(
            Contract(
                f"mindspore.ops.scatter_nd_{name}",
                OPERATION,
                f"mindspore.ops.scatter_nd_{name}(x, index, updates)",
                rules,
            ),
            f"mindspore.ops.scatter_nd_{name}(x, index, updates, use_locking=True)",
        )
    ),
    *in_place(
        Contract(
            "mindspore.ops.scatter_nd_update",
            OPERATION,
            "mindspore.ops.scatter_nd_update(x, index, updates)",
            IN_PLACE["update"],
        )
    ),
    *in_place(
        Contract(
            "mindspore.ops.ScatterNdAdd", OPERATION, "mindspore.ops.ScatterNdAdd()(x, index, updates)", IN_PLACE["add"]
        ),
        "mindspore.ops.ScatterNdAdd(use_locking=True)(x, index, updates)",
    ),
]
