"""Arguments of an element-wise gather: x, axis, index."""

from math import prod

from scattercheck.oracles.dtypes import Shape
from scattercheck.oracles.rules import Condition
from scattercheck.strategies.sketch import Sketch, insert

CONDITIONS = (Condition.SCALAR_INPUT, Condition.SMALLER_INDEX, Condition.BROADCAST_INDEX)


def sketch(s: Sketch) -> Shape:
    if s.wants(Condition.SCALAR_INPUT, 0.04):
        return _scalars(s)
    rank = s.rank()
    axis = s.axis(rank)
    (count,) = s.picks(1)
    (size,) = s.indexed(count)
    rest = s.others(rank - 1)
    x, index = insert(rest, axis, (size,)), insert(rest, axis, (count,))
    if s.rules.flat:
        size, index, axis = prod(x), (count,), 0
    elif rank > 1 and s.wants(Condition.SMALLER_INDEX, 0.3):
        grown = s.draw.number("larger axes of x", range(1, 2 ** (rank - 1)))
        x = insert(tuple(n + (grown >> bit & 1) for bit, n in enumerate(rest)), axis, (size,))
    elif rank > 1 and s.wants(Condition.BROADCAST_INDEX, 0.3):
        if s.wants(Condition.BROADCAST_INPUT, 0.4):
            x = s.narrowed("x", x, keep=axis)
        else:
            index, selected = s.narrowed("index", index, keep=axis), index
            s.data("x", x)
            s.index("index", index, (size,), along=axis)
            return selected
    s.data("x", x)
    s.index("index", index, (size,), along=axis)
    return index


def _scalars(s: Sketch) -> Shape:
    """x, the index or both have rank 0."""
    which = s.draw.pick("rank 0", ("x and index", "x", "index"), None)
    s.axis(1)
    index = (s.draw.number("count.0", range(1, 4)),) if which == "x" else ()
    x = (s.draw.number("indexed size.0", range(1, 4)),) if which == "index" else ()
    s.data("x", x)
    s.index("index", index, (prod(x),))
    return index
