"""Segment reduction: out[k] combines the slices of x whose segment id is k.

The ids are `index`, or follow from `lengths` or `offsets`. With `rows`, the slices are x[rows].
With `initial`, that is the old value of each segment.
"""

from math import prod

import numpy as np

from scattercheck.oracles.arguments import (
    NOWHERE,
    AddressMap,
    Arguments,
    anywhere,
    cells,
    flatten,
    shared,
    with_nowhere,
)
from scattercheck.oracles.dtypes import Array
from scattercheck.oracles.rules import Condition, Stance

_UNCOVERED = "the segments do not cover the axis exactly"


def address(args: Arguments) -> AddressMap:
    x = args.positions("x")
    if "index" not in args:
        return _by_bounds(args, x)
    ids = args.index()
    fill = np.arange(args.fills)
    if "rows" in args:
        args.need("data_rank", x.ndim > 1, "x has no rows")
        rows, _ = args.resolve(args.index("rows"), x.shape[1])
        args.need("no_rows", x.shape[1] > 0 or not rows.size, "x has no rows")
        x = x[fill.reshape(-1, *(1,) * (rows.ndim - 1)), rows]
    args.need(
        "index_shape",
        x.shape[: ids.ndim] == ids.shape,
        f"the ids have shape {ids.shape[1:]}, for data of shape {x.shape[1:]}",
    )
    after, ids = x.shape[ids.ndim :], flatten(ids)
    if args.rules.stance(Condition.UNSORTED) is not Stance.VALID and anywhere(ids[:, 1:] < ids[:, :-1]):
        args.meet(Condition.UNSORTED)
    count = args.constants["count"] if "count" in args else shared(ids.max(axis=1, initial=-1)) + 1
    args.need("negative_count", count >= 0, "the number of segments is negative")
    ids, dropped = args.resolve(ids, count)
    target = with_nowhere(cells(args.fills, (count, prod(after))), 1)[fill[:, None], ids]
    if dropped is not None:
        target[dropped] = NOWHERE
    return AddressMap(args.vacant((count, *after)), target.ravel(), x.ravel())


def _by_bounds(args: Arguments, x: Array) -> AddressMap:
    axis = args.axis(x.ndim - 1) + 1
    bounds = args.index("lengths" if "lengths" in args else "offsets")
    args.need(
        "bounds_shape", bounds.shape[:-1] == x.shape[:axis], "the bounds do not match the axes of x before `axis`"
    )
    if "lengths" in args:
        lengths = bounds
    else:
        args.need("no_offsets", bounds.shape[-1] > 0, "there are no offsets")
        lengths = np.diff(bounds)
        if anywhere(bounds[..., 0] != 0):
            args.refuse(Condition.BAD_LENGTHS, _UNCOVERED)
    size = x.shape[axis]
    if anywhere(((lengths < 0) | (lengths > size)).any(axis=-1) | (lengths.sum(axis=-1) != size)):
        args.refuse(Condition.BAD_LENGTHS, _UNCOVERED)
    after = x.shape[axis + 1 :]
    target = np.arange(lengths.size * prod(after)).reshape(lengths.size, prod(after)).repeat(lengths.ravel(), axis=0)
    shape = (*lengths.shape[1:], *after)
    base = args.scalar(args.constants["initial"], shape) if "initial" in args else args.vacant(shape)
    return AddressMap(base, target.ravel(), x.ravel())
