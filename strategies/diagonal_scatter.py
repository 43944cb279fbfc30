"""Arguments of a diagonal scatter: x, offset, axis, axis2, updates. Of fill_diagonal: x, value, wrap."""

from scattercheck.strategies.sketch import UPDATE_SHAPES, Sketch

CONDITIONS = UPDATE_SHAPES


def sketch(s: Sketch) -> None:
    rank = s.rank(2)
    shape = s.others(rank)
    if "axis" not in s.takes:
        shape = shape if rank == 2 else (min(shape[0], 4),) * rank
        if "wrap" in s.takes:
            s.constants["wrap"] = s.draw.flag("wrap", 0.5)
        s.data("x", shape)
        return s.updates((min(shape),))
    first = s.axis(rank)
    second = s.axis(rank, name="axis2", axes=[axis for axis in range(rank) if axis != first])
    offset = 0
    if "offset" in s.takes:
        side = s.draw.pick("diagonal", ("main", "above", "below"), 0.4)
        if side != "main":
            offset = s.draw.number("offset", range(1, 5), 0.5) * (1 if side == "above" else -1)
        s.constants["offset"] = offset
    length = max(min(shape[first] + min(offset, 0), shape[second] - max(offset, 0)), 0)
    s.data("x", shape)
    s.updates((*(size for axis, size in enumerate(shape) if axis not in (first, second)), length))
