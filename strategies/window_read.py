"""Arguments of a window read: x, index, window."""

from scattercheck.oracles.dtypes import Shape
from scattercheck.strategies.sketch import Sketch

CONDITIONS = ()


def sketch(s: Sketch) -> Shape:
    """Returns the shape of the window."""
    rank = s.rank()
    (count,) = s.picks(1)
    (size,) = s.indexed(0)
    rest = s.others(rank - 1)
    # The first axis has room for the window, unless it is to be empty.
    shape = (size and max(size + count - 1, 1), *rest)
    parts = {"whole": rest, "half": tuple(-(-n // 2) for n in rest), "one element": tuple(min(n, 1) for n in rest)}
    sizes = (count, *parts[s.draw.pick("window", tuple(parts), 0.3) if rest else "whole"])
    s.data("x", shape)
    s.index("index", (), shape, coordinates=True)
    if "window" in s.takes:
        s.constants["window"] = sizes
    return sizes
