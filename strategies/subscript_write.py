"""Arguments of a subscript write: x, key or indices, and updates or value."""

from scattercheck.strategies import subscript_read
from scattercheck.strategies.sketch import UPDATE_SHAPES, Sketch

CONDITIONS = (*subscript_read.CONDITIONS, *UPDATE_SHAPES)


def sketch(s: Sketch) -> None:
    s.updates(subscript_read.sketch(s))
