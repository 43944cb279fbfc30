"""Operations that MindSpore has no API for on CPU, or only a narrower one, built from those that it has."""

from functools import partial

from scattercheck.oracles.rules import Condition, Operation, Reducer, Vacant
from scattercheck.porting.recipe import FROM_RANK_1, UNCHECKED, VECTOR, recipe

_recipe = partial(recipe, "mindspore")

BUILT_IN = {Reducer.ASSIGN: "update", Reducer.ADD: "add", Reducer.MUL: "mul", Reducer.MIN: "min", Reducer.MAX: "max"}


def _scatter(reducer: Reducer, x: str = "x") -> str:
    """An N-d scatter of `used` to `at`."""
    if reducer in BUILT_IN:
        return f"mindspore.ops.tensor_scatter_{BUILT_IN[reducer]}({x}, at, used)"
    return (
        f"terms = mindspore.ops.scatter_nd(at, mindspore.ops.ones(used.shape), {x}.shape) + 1\n"
        f"total = mindspore.ops.tensor_scatter_add({x}, at, used)\n"
        f"mindspore.ops.where(terms > 1, (total / terms).astype(x.dtype), {x})"
    )


# Many of the operators that these are made of refuse empty tensors.
BASE = UNCHECKED.but(rank=FROM_RANK_1, index_dtypes=("int32", "int64")).optional(Condition.EMPTY)
ELEMENTS = BASE.valid(Condition.SMALLER_INDEX, Condition.LARGER_UPDATES)
SEGMENTS = BASE.but(include_self=False, index_rank=VECTOR, vacant=Vacant.ZERO)

COORDINATES = """\
coordinates = [mindspore.Tensor(each, index.dtype) for each in np.indices(index.shape)]
coordinates[axis] = index
at, used = mindspore.ops.stack(coordinates, -1), updates[tuple(map(slice, index.shape))]
"""
AXIS_FIRST = "moved, used, at = x.swapaxes(0, axis), updates.swapaxes(0, axis), index[:, None]\n"
MASKED_SCATTER = "x.broadcast_to(np.broadcast_shapes(x.shape, mask.shape)).masked_scatter(mask, updates)"
BOOLEAN_MASK = """\
first = axis % x.ndim
merged = x.reshape(*x.shape[:first], mask.size, *x.shape[first + mask.ndim :])
mindspore.ops.gather(merged, mindspore.ops.nonzero(mask.flatten()).reshape(-1), first)"""
SEGMENT = """\
sizes = mindspore.ops.unsorted_segment_sum(mindspore.ops.ones(index.shape, mindspore.float64), index, count)
sizes = sizes.clamp(min=1).reshape(-1, *[1] * (x.ndim - 1))
(mindspore.ops.unsorted_segment_sum(x, index, count) / sizes{}).astype(x.dtype)"""
PARTITION = """\
slices, ids = x.reshape(index.size, *x.shape[index.ndim :]), index.reshape(-1)
[mindspore.ops.gather(slices, mindspore.ops.nonzero(ids == n).reshape(-1), 0) for n in range(count)][part]"""
STITCH = """\
at, tail = mindspore.ops.cat([each.reshape(-1, 1) for each in indices]), pieces[0].shape[indices[0].ndim :]
used = mindspore.ops.cat([piece.reshape(each.size, *tail) for each, piece in zip(indices, pieces)])
mindspore.ops.tensor_scatter_update(mindspore.ops.zeros((int(at.max()) + 1, *tail), used.dtype), at, used)"""

CONTRACTS = [
    *(
        _recipe(Operation.SCATTER_ELEMENTS, COORDINATES + _scatter(reducer), ELEMENTS, reducer)
        for reducer in (*BUILT_IN, Reducer.MEAN)
    ),
    _recipe(
        Operation.SCATTER_SLICES,
        f"{AXIS_FIRST}{_scatter(Reducer.MEAN, 'moved')}.swapaxes(0, axis)",
        BASE.but(index_rank=VECTOR),
        Reducer.MEAN,
    ),
    _recipe(Operation.MASKED_SCATTER, MASKED_SCATTER, BASE.but(rank=UNCHECKED.rank).valid(Condition.BROADCAST_INPUT)),
    _recipe(Operation.BOOLEAN_MASK, BOOLEAN_MASK, BASE.but(index_rank=FROM_RANK_1)),
    _recipe(Operation.SEGMENT, SEGMENT.format(""), SEGMENTS, Reducer.MEAN),
    _recipe(Operation.SEGMENT, SEGMENT.format(".sqrt()"), SEGMENTS, Reducer.SQRT_N),
    _recipe(Operation.PARTITION, PARTITION, BASE.but(rank=UNCHECKED.rank)),
    _recipe(Operation.STITCH, STITCH, BASE.but(vacant=Vacant.ZERO)),
]
