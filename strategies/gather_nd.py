"""Arguments of an N-d gather: x, index, batch_dims."""

from math import prod

from scattercheck.oracles.dtypes import Shape
from scattercheck.oracles.rules import Condition
from scattercheck.strategies.gather_slices import paired_axes
from scattercheck.strategies.sketch import Sketch

CONDITIONS = (Condition.ZERO_DEPTH,)
# Kernels are often written out for each depth up to 7.
DEEPEST = 8


def sketch(s: Sketch) -> Shape:
    rank = s.rank(most=DEEPEST)
    paired = paired_axes(s, rank)
    depth = 0 if s.wants(Condition.ZERO_DEPTH, 0.03) else s.draw.number("depth", range(1, rank - paired + 1))
    # The index has one axis more than the list of picks: that of the coordinates.
    if 1 + paired in s.rules.index_rank and s.draw.flag("single index", 0.12):
        picks: Shape = ()
    else:
        picks = s.picks(s.rank(2, "index rank", s.rules.index_rank, 4) - 1)
    sizes = s.indexed(prod(picks), depth)
    rest = s.others(rank - depth)
    s.data("x", rest[:paired] + sizes + rest[paired:])
    s.index("index", rest[:paired] + picks, sizes, coordinates=True)
    return rest[:paired] + picks + rest[paired:]
