"""Turns a valid call into an invalid one by changing one argument. The oracle says whether it did."""

from collections.abc import Callable
from math import prod

import numpy as np

from scattercheck.oracles.dtypes import BY_NAME, NAME, Array, Shape
from scattercheck.oracles.rules import Condition
from scattercheck.strategies.sketch import RESHAPED, Sketch, Slot

_CHANGES: dict[str, Callable[[Shape, int], Shape]] = {
    "one longer": lambda shape, axis: (*shape[:axis], shape[axis] + 1, *shape[axis + 1 :]),
    "one shorter": lambda shape, axis: (*shape[:axis], max(shape[axis] - 1, 1), *shape[axis + 1 :]),
    "axis of size 1": lambda shape, axis: (*shape[:axis], 1, *shape[axis + 1 :]),
    "axis emptied": lambda shape, axis: (*shape[:axis], 0, *shape[axis + 1 :]),
    "axis removed": lambda shape, axis: shape[:axis] + shape[axis + 1 :],
    "axis added": lambda shape, axis: (*shape[:axis], 2, *shape[axis:]),
    "axes reversed": lambda shape, axis: shape[::-1],
    "rank 0": lambda shape, axis: (),
}


def spoil(s: Sketch) -> None:
    if s.flaw == RESHAPED:
        name = s.draw.pick("changed argument", list(s.slots), None)
        shape = s.slots[name].shape
        change = s.draw.pick("change", tuple(_CHANGES), None)
        axis = s.draw.number("changed axis", range(max(len(shape), 1)))
        _replace(s, name, _CHANGES[change](shape, axis) if shape else (2,), NAME[s.slots[name].dtype])
    elif s.flaw == Condition.FLOAT_INDEX.value:
        _replace(s, "index", s.slots["index"].shape, "float32")
    elif s.flaw == Condition.NUMERIC_MASK.value:
        others = s.available(("int64", "uint8", "float32"))
        _replace(s, "mask", s.slots["mask"].shape, s.draw.pick("mask dtype", others, None))
    elif s.flaw == Condition.MIXED_DTYPES.value:
        others = s.available(tuple(n for n in ("float64", "int32", "float16", "float32") if n != NAME[s.dtype]))
        _replace(s, "updates", s.slots["updates"].shape, s.draw.pick("dtype of updates", others, None))


def _replace(s: Sketch, name: str, shape: Shape, dtype: str) -> None:
    filler = s.slots[name].filler

    def fill(fills: int, rng: np.random.Generator) -> Array:
        assert filler is not None
        first = np.resize(filler(1, rng), prod(shape)).astype(dtype)
        return np.tile(first, (fills, 1)).reshape(fills, *shape)

    s.slots[name] = Slot(shape, BY_NAME[dtype], None if filler is None else fill)
