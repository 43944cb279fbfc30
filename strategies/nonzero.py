"""Arguments of nonzero: x, count, padding."""

import numpy as np

from scattercheck.oracles.dtypes import Array
from scattercheck.oracles.rules import Condition
from scattercheck.strategies.boolean_mask import draw_count
from scattercheck.strategies.sketch import Sketch, Slot
from scattercheck.strategies.values import specials

CONDITIONS = ()


def sketch(s: Sketch) -> None:
    shape = () if 0 in s.rules.rank and s.draw.flag(Condition.SCALAR_INPUT.value, 0.05) else s.others(s.rank())
    # A mask says which elements are not zero, so that the fills have results of one shape.
    draw_count(s, s.mask("x", shape))
    mask, dtype = s.slots["x"].filler, s.dtype
    plain = np.array([1, 2j, 0] if dtype.kind == "c" else [1, 2, 0]).astype(dtype)
    values = np.concatenate([specials(s.palette, dtype), plain])
    others, zeros = values[values.astype(bool)], values[~values.astype(bool)]

    def fill(fills: int, rng: np.random.Generator) -> Array:
        assert mask is not None
        chosen = mask(fills, rng)
        steps = np.arange(chosen.size).reshape(chosen.shape) // 2
        return np.asarray(np.where(chosen, others[steps % others.size], zeros[steps % zeros.size]))

    s.slots["x"] = Slot(shape, dtype, fill)
    if "padding" in s.takes:
        s.constants["padding"] = s.draw.number("scalar.padding", (-1, 0, 77))
