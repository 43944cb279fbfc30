"""Arguments of where and masked fill: x, mask, and updates or value."""

from scattercheck.oracles.rules import Condition
from scattercheck.strategies import masked_select
from scattercheck.strategies.sketch import Sketch

CONDITIONS = (*masked_select.CONDITIONS, Condition.SCALAR_UPDATES, Condition.BROADCAST_UPDATES, Condition.ROW_MASK)


def sketch(s: Sketch) -> None:
    shape, _ = masked_select.sketch(s)
    if len(shape) > 1 and s.wants(Condition.ROW_MASK, 0.3):
        s.mask("mask", shape[:1])
    if "updates" in s.takes and s.rules.allows(Condition.BROADCAST_INPUT) and s.draw.flag("larger updates", 0.1):
        shape = (2, *shape)
    s.updates(shape)
