"""Arguments of an embedding bag: x, index, starts or offsets, x_weights, padding."""

from math import prod

from scattercheck.strategies.segment import draw_bounds
from scattercheck.strategies.sizes import SMALL
from scattercheck.strategies.sketch import Sketch

CONDITIONS = ()


def sketch(s: Sketch) -> None:
    bounds = next((name for name in ("starts", "offsets") if name in s.takes), None)
    picks = s.picks(1 if bounds else 2)
    if not bounds and s.draw.flag("long bags", 0.4):
        picks = picks[::-1]
    (rows,) = s.indexed(prod(picks))
    s.data("x", (rows, *s.others(1)))
    s.index("index", picks, (rows,))
    if bounds:
        bags = picks[0] if s.draw.flag("as many bags as indices", 0.3) else s.draw.number("count.bags", SMALL)
        draw_bounds(s, bounds, picks, bags)
    if "x_weights" in s.takes:
        s.data("x_weights", picks)
    if "padding" in s.takes:
        s.constants["padding"] = s.position("padding", rows)
