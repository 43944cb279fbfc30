"""Arguments of a masked scatter: x, mask, updates."""

from scattercheck.oracles.rules import Condition
from scattercheck.strategies import masked_select
from scattercheck.strategies.sketch import Sketch

CONDITIONS = (*masked_select.CONDITIONS, Condition.CYCLED_UPDATES)


def sketch(s: Sketch) -> None:
    _, count = masked_select.sketch(s)
    if s.wants(Condition.CYCLED_UPDATES):
        count = max(count - s.draw.number("too few", range(1, 4)), 0)
    elif s.draw.flag("spare updates", 0.4):
        count += s.draw.number("spare", range(1, 4))
    rank = s.rank(1, "rank of updates", s.rules.updates_rank, 3)
    rows = next(rows for rows in (3, 2, 1) if count % rows == 0)
    s.data("updates", (count,) if rank == 1 else (rows, *(1,) * (rank - 2), count // rows))
