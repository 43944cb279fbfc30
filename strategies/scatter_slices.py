"""Arguments of a scatter of slices: x, axis, index or position, and updates or value."""

from scattercheck.strategies import gather_slices
from scattercheck.strategies.sketch import UPDATE_SHAPES, Sketch

CONDITIONS = (*gather_slices.CONDITIONS, *UPDATE_SHAPES)


def sketch(s: Sketch) -> None:
    s.updates(gather_slices.sketch(s))
