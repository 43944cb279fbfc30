"""Arguments of a masked select: x, mask."""

from math import prod

from scattercheck.oracles.dtypes import Shape
from scattercheck.oracles.rules import Condition
from scattercheck.strategies.sketch import Sketch

CONDITIONS = (Condition.BROADCAST_MASK, Condition.BROADCAST_INPUT)


def sketch(s: Sketch) -> tuple[Shape, int]:
    """Returns the shape after broadcasting, and how many elements of it are selected."""
    shape = () if 0 in s.rules.rank and s.draw.flag(Condition.SCALAR_INPUT.value, 0.05) else s.others(s.rank())
    s.data("x", s.narrowed("x", shape) if s.wants(Condition.BROADCAST_INPUT, 0.25) else shape)
    mask = s.narrowed("mask", shape) if s.wants(Condition.BROADCAST_MASK, 0.35) else shape
    count = s.mask("mask", mask)
    x = s.slots["x"].shape
    rank = max(len(x), len(mask))
    both = zip((1,) * (rank - len(x)) + x, (1,) * (rank - len(mask)) + mask, strict=True)
    shape = tuple(a if b == 1 else b for a, b in both)
    return shape, count * prod(shape) // max(prod(mask), 1)
