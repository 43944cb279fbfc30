"""Arguments of a strided scatter: x, updates, window, strides, position."""

from math import prod

from scattercheck.strategies.sketch import UPDATE_SHAPES, Sketch

CONDITIONS = UPDATE_SHAPES


def sketch(s: Sketch) -> None:
    sizes = s.picks(1) + s.others(s.rank(1, "rank of updates", s.rules.updates_rank) - 1)
    axes = range(len(sizes))
    dense = [prod(sizes[axis + 1 :]) for axis in axes]
    kinds = {
        "row-major": dense,
        "column-major": [prod(sizes[:axis]) for axis in axes],
        "with gaps": [2 * stride for stride in dense],
        "overlapping": [1] * len(sizes),
        "zero": [0, *dense[1:]],
    }
    strides = tuple(kinds[s.draw.pick("strides", tuple(kinds), 0.3)])
    reach = sum((size - 1) * stride for size, stride in zip(sizes, strides, strict=True)) if prod(sizes) else 0
    # How many offsets keep the view inside x.
    (room,) = s.indexed(0)
    rank = s.rank(most=3)
    shape = (-(-(reach + room) // 2 ** (rank - 1)), *(2,) * (rank - 1))
    s.constants |= {"window": sizes, "strides": strides}
    if "position" in s.takes:
        s.constants["position"] = s.position("position", prod(shape) - reach)
    s.data("x", shape)
    s.updates(sizes)
