"""Arguments of a window write: x, index, updates."""

from scattercheck.strategies import window_read
from scattercheck.strategies.sketch import Sketch

CONDITIONS = ()


def sketch(s: Sketch) -> None:
    s.data("updates", window_read.sketch(s))
