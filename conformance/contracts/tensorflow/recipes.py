"""Operations that TensorFlow has no API for, built from those that it has."""

from functools import partial

from scattercheck.oracles.rules import Condition, Index, Operation, Reducer
from scattercheck.porting.recipe import FROM_RANK_1, UNCHECKED, VECTOR, recipe

_recipe = partial(recipe, "tf")

BUILT_IN = {Reducer.ASSIGN: "update", Reducer.ADD: "add", Reducer.MIN: "min", Reducer.MAX: "max"}
OPERATORS = {Reducer.ADD: "+", Reducer.SUB: "-", Reducer.MUL: "*", Reducer.DIV: "/"}
OPERATORS |= {Reducer.MOD: "%", Reducer.POW: "**", Reducer.FLOOR_DIV: "//"}


def _scatter(reducer: Reducer, x: str = "x", at: str = "at", updates: str = "used", then: str = "{}") -> str:
    """An N-d scatter with any reducer, whose result takes the place of {} in `then`."""
    if reducer in BUILT_IN:
        return then.format(f"tf.tensor_scatter_nd_{BUILT_IN[reducer]}({x}, {at}, {updates})")
    if reducer is Reducer.MEAN:
        steps = [
            f"total = tf.gather_nd(tf.tensor_scatter_nd_add({x}, {at}, {updates}), {at})",
            f"terms = tf.gather_nd(tf.scatter_nd({at}, tf.ones({updates}.shape, tf.int32), {x}.shape), {at}) + 1",
        ]
        combined = "total / tf.cast(terms, total.dtype)"
    else:
        steps = [
            f"cells = tf.gather_nd(tf.reshape(tf.range(tf.size({x})), {x}.shape), {at})",
            f"product = tf.gather(tf.math.unsorted_segment_prod({updates}, cells, tf.size({x})), cells)",
        ]
        combined = f"tf.gather_nd({x}, {at}) {OPERATORS[reducer]} product"
    return "\n".join([*steps, then.format(f"tf.tensor_scatter_nd_update({x}, {at}, {combined})")])


def _through_numpy(selection: str, reducer: Reducer = Reducer.ASSIGN, operator: str = "") -> str:
    """A write to whatever NumPy selects from an array of positions."""
    old = f"tf.gather_nd(flat, at) {operator} " if operator else ""
    return (
        f"cells = {POSITIONS}{selection}\n"
        "flat, at = tf.reshape(x, [-1]), np.reshape(cells, (-1, 1))\n"
        f"used = {old}tf.reshape(tf.broadcast_to(updates, np.shape(cells)), [-1])\n"
        + _scatter(reducer, "flat", then="tf.reshape({}, x.shape)")
    )


POSITIONS = "np.arange(x.shape.num_elements()).reshape(x.shape)"
# NumPy would take an empty mask that is a tensor for a list of integers.
NUMPY_KEY = "[tuple(p.numpy() if tf.is_tensor(p) else p for p in np.s_[key,])]"
EAGER_ONLY = "NumPy works out the positions, so tensors in the subscript need eager execution."

# TensorFlow's N-d ops refuse an empty tensor unless the index is empty too.
BASE = UNCHECKED.but(rank=FROM_RANK_1, index_dtypes=("int32", "int64")).optional(Condition.EMPTY)
ELEMENTS = BASE.valid(Condition.SMALLER_INDEX, Condition.LARGER_UPDATES)
BROADCASTING = UNCHECKED.valid(Condition.BROADCAST_INPUT, Condition.SCALAR_INPUT)
SUBSCRIPT = UNCHECKED.but(negative=Index.WRAPS).valid(
    Condition.BROADCAST_INDEX, Condition.SCALAR_UPDATES, Condition.BROADCAST_UPDATES
)

COORDINATES = """\
every = tf.where(tf.ones_like(index, tf.bool))
coordinates, used = tf.unstack(every, index.shape.rank, 1), tf.gather_nd(updates, every)
coordinates[axis] = tf.cast(tf.reshape(index, [-1]), tf.int64)
at = tf.stack(coordinates, 1)
"""
AXIS_FIRST = """\
move = tf.experimental.numpy.moveaxis
moved, used, at = move(x, axis, 0), move(updates, axis, 0), tf.cast(index, tf.int32)[:, None]
"""
FLATTENED = """\
both = tf.broadcast_static_shape(x.shape, mask.shape)
flat, at = tf.reshape(tf.broadcast_to(x, both), [-1]), tf.where(tf.reshape(tf.broadcast_to(mask, both), [-1]))
"""
MASKED_SCATTER = "tf.reshape(tf.tensor_scatter_nd_update(flat, at, tf.reshape(updates, [-1])[: len(at)]), both)"

CONTRACTS = [
    *(
        _recipe(Operation.SCATTER_ELEMENTS, COORDINATES + _scatter(reducer), ELEMENTS, reducer)
        for reducer in (*BUILT_IN, Reducer.MUL, Reducer.MEAN)
    ),
    *(
        _recipe(
            Operation.SCATTER_ND,
            _scatter(reducer, at="index", updates="updates"),
            # TensorFlow's N-d kernels end at a depth of 7.
            BASE.but(rank=range(1, 8), index_rank=range(2, 64)),
            reducer,
        )
        for reducer in (Reducer.MUL, Reducer.DIV)
    ),
    *(
        _recipe(
            Operation.SCATTER_SLICES,
            AXIS_FIRST + _scatter(reducer, "moved", then="move({}, 0, axis)"),
            BASE.but(index_rank=VECTOR),
            reducer,
        )
        for reducer in (Reducer.ASSIGN, Reducer.ADD, Reducer.MEAN)
    ),
    _recipe(Operation.MASKED_SCATTER, FLATTENED + MASKED_SCATTER, BROADCASTING),
    _recipe(Operation.MASKED_SELECT, FLATTENED + "tf.gather_nd(flat, at)", BROADCASTING),
    _recipe(
        Operation.SLICE_SCATTER, _through_numpy("[(slice(None),) * (axis % x.ndim) + (slice(start, stop, step),)]")
    ),
    _recipe(Operation.DIAGONAL_SCATTER, _through_numpy(".diagonal(offset, axis, axis2)")),
    _recipe(
        Operation.SUBSCRIPT_READ, f"tf.gather(tf.reshape(x, [-1]), {POSITIONS}{NUMPY_KEY})", SUBSCRIPT, says=EAGER_ONLY
    ),
    *(
        _recipe(Operation.SUBSCRIPT_WRITE, _through_numpy(NUMPY_KEY, reducer), SUBSCRIPT, reducer, EAGER_ONLY)
        for reducer in (Reducer.ASSIGN, Reducer.ADD)
    ),
    *(
        _recipe(
            Operation.SUBSCRIPT_WRITE,
            _through_numpy(NUMPY_KEY, operator=operator),
            SUBSCRIPT.but(buffered=True),
            reducer,
            EAGER_ONLY,
        )
        for reducer, operator in OPERATORS.items()
    ),
]
