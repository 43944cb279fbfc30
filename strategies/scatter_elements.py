"""Arguments of an element-wise scatter: x, axis, index, and updates or value."""

from scattercheck.strategies import gather_elements
from scattercheck.strategies.sketch import UPDATE_SHAPES, Sketch

CONDITIONS = (*gather_elements.CONDITIONS, *UPDATE_SHAPES)


def sketch(s: Sketch) -> None:
    s.updates(gather_elements.sketch(s))
