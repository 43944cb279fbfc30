"""Arguments of an N-d scatter: x or shape, index, and updates or value."""

from scattercheck.strategies import gather_nd
from scattercheck.strategies.sketch import UPDATE_SHAPES, Sketch

CONDITIONS = (*gather_nd.CONDITIONS, *UPDATE_SHAPES)


def sketch(s: Sketch) -> None:
    s.updates(gather_nd.sketch(s))
    if "shape" in s.takes:
        s.constants["shape"] = s.slots.pop("x").shape
