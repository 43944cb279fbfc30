"""Gather of whole slices."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import BASE, EITHER_INDEX, FROM_RANK_1, VECTOR, outside
from scattercheck.oracles.rules import Condition, Index, Operation, Vacant

OPERATION = Operation.GATHER_SLICES

GATHER = outside(EITHER_INDEX, Index.RAISES)
GATHER_SAYS = "On CPU and GPU, an index outside 0..n-1 raises an error."
INDEX_SELECT = outside(EITHER_INDEX, Index.UNDEFINED).but(index_rank=VECTOR).valid(Condition.NEGATIVE_AXIS)
TAKE = {"clip": outside(BASE, Index.CLAMPS), "wrap": outside(BASE, Index.WRAPS), "raise": BASE}
TAKE_SAYS = {"clip": "Clipping moves an index into the range, so a negative one does not count from the end."}
FLAT_TAKE = BASE.but(flat=True, index_dtypes=("int64",))
LOOKUP = EITHER_INDEX.but(
    rank=range(2, 3), index_rank=FROM_RANK_1, negative=Index.UNDEFINED, out_of_range=Index.DROPS, vacant=Vacant.ZERO
)

CONTRACTS = [
    *(
        Contract(api, OPERATION, call, GATHER, form, says=GATHER_SAYS)
        for api, form, call in [
            ("mindspore.ops.gather", "axis", "mindspore.ops.gather(x, index, axis)"),
            ("mindspore.ops.gather", "batch_dims", "mindspore.ops.gather(x, index, axis, batch_dims)"),
            ("mindspore.ops.gather", "tensor axis", "mindspore.ops.gather(x, index, mindspore.Tensor(axis))"),
            ("mindspore.ops.Gather", "axis", "mindspore.ops.Gather()(x, index, axis)"),
            ("mindspore.ops.Gather", "batch_dims", "mindspore.ops.Gather(batch_dims)(x, index, axis)"),
            ("mindspore.Tensor.gather", "slices", "x.gather(index, axis)"),
            ("mindspore.Tensor.gather", "batch_dims", "x.gather(index, axis, batch_dims)"),
        ]
    ),
    Contract("mindspore.ops.index_select", OPERATION, "mindspore.ops.index_select(x, axis, index)", INDEX_SELECT),
    Contract("mindspore.mint.index_select", OPERATION, "mindspore.mint.index_select(x, axis, index)", INDEX_SELECT),
    Contract("mindspore.Tensor.index_select", OPERATION, "x.index_select(axis, index)", INDEX_SELECT),
    *(
        Contract(
            api,
            OPERATION,
            call.format(f'{axis}mode="{mode}"'),
            TAKE[mode].but(flat=not axis),
            mode if axis else f"flat {mode}",
            says=TAKE_SAYS.get(mode, ""),
        )
        for api, call, modes in [
            ("mindspore.Tensor.take", "x.take(index, {})", ("clip", "wrap", "raise")),
            ("mindspore.numpy.take", "mindspore.numpy.take(x, index, {})", ("clip", "wrap")),
        ]
        for mode in modes
        for axis in ("axis, ", "")
    ),
    # Both pages are silent about an index out of range. Only the keyword tells the method from the one that clips.
    Contract("mindspore.mint.take", OPERATION, "mindspore.mint.take(x, index)", outside(FLAT_TAKE, Index.NOT_STATED)),
    Contract("mindspore.Tensor.take", OPERATION, "x.take(index=index)", outside(FLAT_TAKE, Index.NOT_STATED), "index"),
    Contract("mindspore.ops.EmbeddingLookup", OPERATION, "mindspore.ops.EmbeddingLookup()(x, index, 0)", LOOKUP),
    # Adding the offset may overflow an index that is out of range, and the page leaves a negative one open.
    Contract(
        "mindspore.ops.EmbeddingLookup",
        OPERATION,
        "mindspore.ops.EmbeddingLookup()(x, index + 3, 3)",
        outside(LOOKUP, Index.UNDEFINED),
        "offset",
    ),
    # The pages say only that these slice the tensor, which may give a view, as x[i] does.
    Contract("mindspore.mint.select", OPERATION, "mindspore.mint.select(x, axis, position)", BASE.but(view=True)),
    Contract("mindspore.Tensor.select", OPERATION, "x.select(axis, position)", BASE.but(view=True), "slice"),
]
