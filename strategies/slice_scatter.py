"""Arguments of a slice scatter: x, axis, start, stop, step, updates."""

from scattercheck.oracles.rules import Condition
from scattercheck.strategies.sketch import UPDATE_SHAPES, Sketch, insert

CONDITIONS = (Condition.NEGATIVE_STEP, Condition.ZERO_STEP, *UPDATE_SHAPES)


def sketch(s: Sketch) -> None:
    rank = s.rank()
    axis = s.axis(rank)
    (size,) = s.indexed(0)
    rest = s.others(rank - 1)
    part = s.part("0", size)
    drawn = {"start": part.start, "stop": part.stop, "step": 1 if part.step is None else part.step}
    s.constants |= {name: value for name, value in drawn.items() if name in s.takes}
    used = slice(s.constants.get("start"), s.constants.get("stop"), s.constants.get("step") or None)
    s.data("x", insert(rest, axis, (size,)))
    s.updates(insert(rest, axis, (len(range(size)[used]),)))
