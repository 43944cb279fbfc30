"""Scatter of whole rows or slices."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import (
    BASE,
    EITHER_INDEX,
    FROM_RANK_1,
    REDUCERS,
    VECTOR,
    in_place,
    outside,
)
from scattercheck.oracles.rules import Condition, Index, KeyPart, Operation, Reducer

OPERATION = Operation.SCATTER_SLICES

ROWS = {name: EITHER_INDEX.but(reducer=reducer, rank=FROM_RANK_1) for name, reducer in REDUCERS.items()}
ROWS["update"] = ROWS["update"].but(index_dtypes=BASE.index_dtypes)

SLICES = BASE.but(rank=FROM_RANK_1, index_rank=VECTOR)
ADD = SLICES.but(reducer=Reducer.ADD)
INDEX_ADD = outside(ADD, Index.RAISES).valid(Condition.NEGATIVE_AXIS).invalid(Condition.OTHER_RANK)
UNCHECKED = outside(INDEX_ADD, Index.UNDEFINED)
FILL = SLICES.but(index_rank=range(2), updates_rank=range(1)).valid(Condition.BROADCAST_UPDATES)
FILL_IN_PLACE = FILL.but(index_dtypes=EITHER_INDEX.index_dtypes).valid(Condition.NEGATIVE_AXIS)
# A tuple must be a constant in every mode, so it is drawn as a subscript: a list, which is the whole key at rank 1.
LISTED = BASE.but(rank=VECTOR, key_parts=(KeyPart.LIST,))
PUT = BASE.but(flat=True, index_dtypes=("int64",)).valid(Condition.RESHAPED_UPDATES).invalid(Condition.MIXED_DTYPES)

CONTRACTS = [
    *(
        form
        for name, rules in ROWS.items()
        if name != "sub"
        for form in in_place(
            Contract(
                f"mindspore.ops.scatter_{name}", OPERATION, f"mindspore.ops.scatter_{name}(x, index, updates)", rules
            )
        )
    ),
    *(
        form
        for name, rules in ROWS.items()
        for primitive in [f"mindspore.ops.Scatter{name.title()}"]
        for form in in_place(
            Contract(primitive, OPERATION, f"{primitive}(use_locking=False)(x, index, updates)", rules),
            f"{primitive}(use_locking=True)(x, index, updates)",
        )
    ),
    *(
        Contract(
            f"mindspore.Tensor.scatter_{name}",
            OPERATION,
            f"x.scatter_{name}(index, updates)",
            ROWS[name].but(index_rank=VECTOR),
            "rows",
            writes="x",
            says=f"The page refers to mindspore.ops.scatter_{name}, which takes a list of rows.",
        )
        for name in ("mul", "div", "max", "min")
    ),
    *(
        form
        for api, call in [
            ("mindspore.ops.index_add", "mindspore.ops.index_add(x, index, updates, axis{})"),
            ("mindspore.Tensor.index_add", "x.index_add(index, updates, axis{})"),
        ]
        for form in [
            *in_place(Contract(api, OPERATION, call.format(", use_lock=False"), INDEX_ADD), call.format("")),
            Contract(api, OPERATION, call.format(", check_index_bound=False"), UNCHECKED, "unchecked", writes="x"),
        ]
    ),
    *(
        Contract(api, OPERATION, call.format(option), INDEX_ADD, form, writes="x")
        for api, call in [
            ("mindspore.Tensor.index_add", "x.index_add(axis, index, updates{})"),
            ("mindspore.Tensor.index_add_", "x.index_add_(axis, index, updates{})"),
            ("mindspore.mint.index_add", "mindspore.mint.index_add(x, axis, index, updates{})"),
        ]
        for form, option in [("dim", ""), ("alpha", ", alpha=alpha")]
    ),
    *in_place(
        Contract(
            "mindspore.ops.inplace_index_add",
            OPERATION,
            "mindspore.ops.inplace_index_add(x, index, updates, axis)",
            ADD,
        )
    ),
    # Despite their names these return a new tensor. One integer stands for a list of one row.
    *(
        Contract(
            f"mindspore.ops.inplace_{name}",
            OPERATION,
            f"mindspore.ops.inplace_{name}(x, updates.expand_dims(0), position)",
            SLICES.but(reducer=REDUCERS[name]),
            "integer",
        )
        for name in ("add", "sub", "update")
    ),
    *(
        Contract(
            f"mindspore.ops.inplace_{name}",
            Operation.SUBSCRIPT_WRITE,
            f"mindspore.ops.inplace_{name}(x, updates, tuple(key))",
            LISTED.but(reducer=REDUCERS[name]),
            "tuple",
        )
        for name in ("add", "update")
    ),
    Contract(
        "mindspore.ops.inplace_update", OPERATION, "mindspore.ops.inplace_update(x, updates, index)", SLICES, "tensor"
    ),
    Contract("mindspore.Tensor.inplace_update", OPERATION, "x.inplace_update(updates, index)", SLICES),
    *(
        Contract(api, OPERATION, call.format(source), rules, form, writes)
        for api, call, rules, writes in [
            ("mindspore.ops.index_fill", "mindspore.ops.index_fill(x, axis, index, {})", FILL, None),
            ("mindspore.Tensor.index_fill", "x.index_fill(axis, index, {})", FILL, None),
            ("mindspore.Tensor.index_fill_", "x.index_fill_(axis, index, {})", FILL_IN_PLACE, "x"),
        ]
        for form, source in [("tensor", "updates"), ("scalar", "value")]
    ),
    Contract(
        "mindspore.Tensor.index_copy_",
        OPERATION,
        "x.index_copy_(axis, index, updates)",
        outside(SLICES, Index.UNDEFINED),
        writes="x",
    ),
    Contract("mindspore.Tensor.put_", OPERATION, "x.put_(index, updates)", PUT, "assign", writes="x"),
    Contract(
        "mindspore.Tensor.put_",
        OPERATION,
        "x.put_(index, updates, accumulate=True)",
        PUT.but(reducer=Reducer.ADD),
        "accumulate",
        writes="x",
    ),
    Contract(
        "mindspore.ops.select_scatter", OPERATION, "mindspore.ops.select_scatter(x, updates, axis, position)", SLICES
    ),
    Contract("mindspore.Tensor.select_scatter", OPERATION, "x.select_scatter(updates, axis, position)", SLICES),
]
