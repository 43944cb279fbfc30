"""Ways to call each operation, between them using every argument, reducer, index policy and optional shape."""

from scattercheck.oracles.rules import OPERATORS, Index, KeyPart, Operation, Reducer, Rules, Vacant, Winner
from scattercheck.oracles.rules import Condition as C
from scattercheck.strategies.space import Form

STRICT = Rules()
WRAP = Rules(negative=Index.WRAPS).valid(C.NEGATIVE_AXIS)
MODULO = WRAP.but(out_of_range=Index.WRAPS)
WRAP_THEN_CLAMP = WRAP.but(out_of_range=Index.CLAMPS)
WRAP_THEN_DROP = WRAP.but(out_of_range=Index.DROPS, vacant=Vacant.NAN)
CLAMP = Rules(negative=Index.CLAMPS, out_of_range=Index.CLAMPS)
DROP = Rules(negative=Index.DROPS, out_of_range=Index.DROPS, vacant=Vacant.ZERO)
UNCHECKED = Rules(negative=Index.RAISES, out_of_range=Index.UNDEFINED)

_CORNER = (C.SMALLER_INDEX, C.LARGER_UPDATES, C.SCALAR_INPUT)
_NUMPY = (C.BROADCAST_INDEX, C.BROADCAST_INPUT, C.SCALAR_UPDATES, C.BROADCAST_UPDATES, C.PADDED_UPDATES)
_SORTED = WRAP_THEN_DROP.but(key_parts=(KeyPart.TENSOR,)).valid(*_NUMPY).undefined(C.UNSORTED_INDICES)


def _segments(reducer, vacant, rules=STRICT):
    return rules.but(reducer=reducer, include_self=False, vacant=vacant)


_TABLE = {
    Operation.SCATTER_ELEMENTS: {
        "corner": ("x axis index updates", STRICT.valid(*_CORNER)),
        "broadcast": ("x axis index updates", WRAP_THEN_DROP.but(reducer=Reducer.ADD).valid(*_NUMPY)),
        "scalar": ("x axis index value", WRAP.but(reducer=Reducer.MUL).undefined(C.DUPLICATES)),
    },
    Operation.SCATTER_ND: {
        "into x": ("x index updates", DROP.but(reducer=Reducer.MAX)),
        "into zeros": ("shape index updates", STRICT.but(reducer=Reducer.ADD)),
    },
    Operation.SCATTER_SLICES: {
        "rows": ("x index updates", UNCHECKED.but(reducer=Reducer.DIV).valid(C.SCALAR_UPDATES)),
        "scaled": ("x axis index updates alpha", CLAMP.but(reducer=Reducer.SUB)),
        "put": ("x index updates", MODULO.but(flat=True, winner=Winner.LAST).valid(C.CYCLED_UPDATES)),
        "select": ("x axis position updates", WRAP.optional(C.RESHAPED_UPDATES)),
    },
    Operation.MASKED_SCATTER: {
        "one way": ("x mask updates", STRICT),
        "two ways": ("x mask updates", STRICT.valid(C.BROADCAST_INPUT, C.CYCLED_UPDATES)),
    },
    Operation.SLICE_SCATTER: {"any step": ("x axis start stop step updates", WRAP)},
    Operation.DIAGONAL_SCATTER: {
        "offset": ("x axis axis2 offset updates", WRAP),
        "fill": ("x value wrap", STRICT),
    },
    Operation.SUBSCRIPT_WRITE: {
        "assign": ("x key updates", WRAP_THEN_DROP.but(winner=Winner.FIRST).valid(*_NUMPY)),
        "augmented": ("x key updates", WRAP.but(reducer=Reducer.ADD, buffered=True).valid(*_NUMPY)),
        "sorted": ("x key updates", _SORTED.but(reducer=Reducer.MAX, propagates_nan=True)),
        "index_put": ("x indices updates", WRAP.but(reducer=Reducer.MIN, key_parts=(KeyPart.TENSOR, KeyPart.MASK))),
    },
    Operation.GATHER_ELEMENTS: {
        "corner": ("x axis index", STRICT.valid(*_CORNER)),
        "broadcast": ("x axis index", WRAP_THEN_DROP.valid(*_NUMPY)),
        "flat": ("x index", WRAP_THEN_CLAMP.but(flat=True)),
    },
    Operation.GATHER_ND: {
        "batched": ("x index batch_dims", DROP),
        "wrapped": ("x index", WRAP_THEN_CLAMP),
    },
    Operation.GATHER_SLICES: {
        "batched": ("x axis index batch_dims", STRICT),
        "filled": ("x axis index fill", WRAP_THEN_DROP),
        "last axis": ("x index", MODULO.but(batch_dims=-1)),
    },
    Operation.MASKED_SELECT: {"two ways": ("x mask", STRICT.valid(C.BROADCAST_INPUT))},
    Operation.BOOLEAN_MASK: {
        "exact": ("x mask axis", WRAP),
        "sized": ("x mask axis count fill", WRAP),
        "short": ("x mask", STRICT.but(flat=True).valid(C.SHORT_MASK)),
    },
    Operation.SUBSCRIPT_READ: {
        "numpy": ("x key", WRAP.valid(*_NUMPY)),
        "forward": ("x key", WRAP_THEN_CLAMP.invalid(C.NEGATIVE_STEP)),
    },
    Operation.WHERE: {
        "broadcast": ("x mask updates", STRICT.valid(*_NUMPY)),
        "rows": ("x mask updates", STRICT.valid(C.ROW_MASK).invalid(C.BROADCAST_MASK)),
        "fill": ("x mask value", STRICT),
    },
    Operation.SEGMENT: {
        "unsorted": ("x index count", _segments(Reducer.MAX, Vacant.LOWEST, DROP)),
        "sorted": ("x index", _segments(Reducer.MUL, Vacant.ONE).invalid(C.UNSORTED)),
        "sparse": ("x index rows count", _segments(Reducer.SQRT_N, Vacant.ZERO)),
        "lengths": ("x axis lengths", _segments(Reducer.MEAN, Vacant.NOT_STATED)),
        "initial": ("x axis lengths initial", STRICT.but(reducer=Reducer.ADD)),
        "offsets": ("x axis offsets", _segments(Reducer.MIN, Vacant.INFINITY)),
    },
    Operation.PARTITION: {"part": ("x index count part", STRICT)},
    Operation.STITCH: {"last wins": ("indices pieces", STRICT.but(winner=Winner.LAST))},
    Operation.EMBEDDING_BAG: {
        "starts": ("x index starts", _segments(Reducer.MEAN, Vacant.ZERO)),
        "offsets": ("x index offsets", _segments(Reducer.MAX, Vacant.ZERO, WRAP)),
        "matrix": ("x index", _segments(Reducer.ADD, Vacant.ZERO)),
    },
    Operation.NONZERO: {
        "all": ("x", STRICT),
        "sized": ("x count padding", STRICT.but(index_dtypes=("int32",))),
    },
    Operation.STRIDED_SCATTER: {"offset": ("x updates window strides position", STRICT)},
    Operation.WINDOW_READ: {"clamped": ("x index window", WRAP_THEN_CLAMP)},
    Operation.WINDOW_WRITE: {"clamped": ("x index updates", CLAMP)},
}

FORMS = {
    f"{operation}, {name}": Form(name=name, operation=operation, rules=rules, takes=frozenset(takes.split()))
    for operation, forms in _TABLE.items()
    for name, (takes, rules) in forms.items()
}


def _reducing(takes="x index updates", **changes):
    rules = STRICT.but(**changes)
    return Form(name="rows", operation=Operation.SCATTER_SLICES, rules=rules, takes=frozenset(takes.split()))


_WITHOUT_SELF = (Reducer.ADD, Reducer.MUL, Reducer.MIN, Reducer.MAX, Reducer.MEAN, Reducer.SQRT_N)
REDUCING = {
    **{reducer.value: _reducing(reducer=reducer) for reducer in Reducer if reducer not in OPERATORS},
    **{f"{reducer.value} without self": _reducing(reducer=reducer, include_self=False) for reducer in _WITHOUT_SELF},
    **{f"buffered {r.value}": _reducing(reducer=r, buffered=True) for r in (Reducer.SUB, Reducer.MUL, Reducer.DIV)},
    "scaled add": _reducing("x index updates alpha", reducer=Reducer.ADD),
    "last wins": _reducing(winner=Winner.LAST),
    "first wins": _reducing(winner=Winner.FIRST),
}


def case(batch, fill):
    """The arguments of one call."""
    return {**{name: array[fill, ...] for name, array in batch.arrays.items()}, **batch.constants}
