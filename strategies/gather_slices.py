"""Arguments of a gather of slices: x, axis, batch_dims, padding, max_norm, and index or position."""

from math import prod

from scattercheck.oracles.dtypes import Shape
from scattercheck.oracles.rules import Condition
from scattercheck.strategies.sketch import Sketch, insert

CONDITIONS = (Condition.SCALAR_INDEX,)


def paired_axes(s: Sketch, rank: int) -> int:
    if "batch_dims" not in s.takes and s.rules.batch_dims >= 0:
        return min(s.rules.batch_dims, rank - 1)
    paired = s.draw.number("batch axes", range(1, min(rank, 3))) if rank > 1 and s.draw.flag("batched", 0.5) else 0
    if "batch_dims" in s.takes:
        s.constants["batch_dims"] = paired
    return paired


def sketch(s: Sketch) -> Shape:
    rank = s.rank(1 + max(s.rules.batch_dims, 0))
    paired = paired_axes(s, rank)
    axis = s.axis(rank, paired)
    picks = () if "position" in s.takes else s.picks(1 if s.rules.batch_dims < 0 else None)
    (size,) = s.indexed(prod(picks))
    rest = s.others(rank - 1)
    s.data("x", insert(rest, axis, (size,)))
    if s.rules.flat:
        size, rest = size * prod(rest), ()
    if "position" in s.takes:
        s.constants["position"] = s.position("position", size)
    else:
        s.index("index", rest[:paired] + picks, (size,), along=paired if paired and len(picks) == 1 else None)
    if "max_norm" in s.takes:
        s.constants["max_norm"] = float(s.draw.number("scalar.max_norm", (1, 3, 100)))
    if "padding" in s.takes:
        s.constants["padding"] = s.position("padding", size)
    return insert(rest, axis, picks)
