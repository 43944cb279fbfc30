"""Arguments of a segment reduction: x, index, count, rows. Or x, axis, initial, and lengths or offsets."""

from math import prod

import numpy as np

from scattercheck.oracles.dtypes import Array, Shape
from scattercheck.oracles.rules import Condition
from scattercheck.strategies.sketch import Sketch, insert, reaching

CONDITIONS = (Condition.UNSORTED,)


def sketch(s: Sketch) -> None:
    if "index" not in s.takes:
        return _by_bounds(s)
    picks = s.picks()
    (count,) = s.indexed(prod(picks))
    rest = s.others(s.rank() - 1)
    in_order = not s.rules.allows(Condition.UNSORTED) and s.flaw != Condition.UNSORTED.value

    def finish(ids: Array) -> Array:
        ids = np.sort(ids) if in_order and picks else ids
        return ids if "count" in s.takes else reaching(count)(ids)

    # Without a count, a huge id is a valid request for a huge result.
    s.index("index", picks, (count,), finish=finish, high="count" in s.takes)
    if "count" in s.takes:
        s.constants["count"] = -1 if s.draw.flag("negative count", 0.02) else count
    if "rows" in s.takes:
        rows = s.draw.number("rows", range(1, 6))
        s.index("rows", picks, (rows,))
        picks = (rows,)
    s.data("x", picks + rest)


def _by_bounds(s: Sketch) -> None:
    rank = s.rank()
    axis = s.axis(rank)
    (size,) = s.picks(1)
    (count,) = s.indexed(size)
    rest = s.others(rank - 1)
    draw_bounds(s, "lengths" if "lengths" in s.takes else "offsets", (*rest[:axis], size), count)
    s.data("x", insert(rest, axis, (size,)))
    if "initial" in s.takes:
        s.scalar("initial")


def draw_bounds(s: Sketch, name: str, shape: Shape, count: int) -> None:
    """Cut the last axis of `shape` into `count` segments, given as "lengths", "starts", or "offsets" with the end."""

    def bounds(ids: Array) -> Array:
        lanes = prod(ids.shape[:-1])
        keys = ids.reshape(lanes, shape[-1]) + np.arange(lanes)[:, None] * count
        lengths = np.bincount(keys.ravel(), minlength=lanes * count)[: lanes * count].reshape(*ids.shape[:-1], count)
        offsets = np.insert(lengths.cumsum(axis=-1), 0, 0, axis=-1)
        return {"lengths": lengths, "starts": offsets[..., :-1], "offsets": offsets}[name]

    s.index(name, shape, (count,), along=len(shape) - 1, finish=bounds)
    s.slots[name].shape = (*shape[:-1], count + (name == "offsets"))
