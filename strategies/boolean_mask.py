"""Arguments of a boolean mask: x, mask, axis, count."""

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
    draw_count(s, s.mask("mask", mask))


def draw_count(s: Sketch, selected: int) -> None:
    """The size that the call asks of its result, if it does."""
    if "count" in s.takes:
        counts = {"exact": selected, "padded": selected + 1, "cut": selected // 2, "zero": 0, "negative": -1}
        s.constants["count"] = counts[s.draw.pick("result size", tuple(counts), 0.3)]
