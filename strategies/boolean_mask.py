"""Arguments of a boolean mask: x, mask, axis."""

from scattercheck.oracles.rules import Condition
from scattercheck.strategies.sketch import Sketch

CONDITIONS = (Condition.SHORT_MASK,)


def sketch(s: Sketch) -> None:
    rank = s.rank()
    axis = s.axis(rank)
    shape = s.others(rank)
    depth = rank if s.rules.flat else s.rank(1, "index rank", s.rules.index_rank, rank - axis)
    mask = shape[axis : axis + depth]
    if s.wants(Condition.SHORT_MASK):
        shape = (*shape[:axis], shape[axis] + 1, *shape[axis + 1 :])
    s.data("x", shape)
    s.mask("mask", mask)
