"""Diagonal scatter: a copy of x with the updates on the diagonal that np.diagonal reads."""

from typing import Any

import numpy as np

from scattercheck.oracles.arguments import AddressMap, Arguments, cells
from scattercheck.oracles.rules import Condition
from scattercheck.oracles.updates import scatter


def address(args: Arguments) -> AddressMap:
    x = args.positions("x")
    shape = x.shape[1:]
    args.need("data_rank", len(shape) >= 2, "x has no diagonal")
    out = cells(args.fills, shape)
    if "axis" in args:
        first, second = args.axis(len(shape)), args.axis(len(shape), "axis2")
        if first == second:
            args.refuse(Condition.BAD_AXIS, "the two axes are the same", "same_axis")
        return scatter(args, x, out.diagonal(args.constants.get("offset", 0), first + 1, second + 1))
    # Without axes it is fill_diagonal: x[i, i, ..., i].
    args.need("unequal_axes", len(shape) == 2 or len(set(shape)) == 1, "above rank 2, all axes must have one size")
    if args.constants.get("wrap") and len(shape) == 2:
        # A tall matrix starts a new diagonal after skipping one row.
        return scatter(args, x, out.reshape(args.fills, x[0].size)[:, :: shape[1] + 1])
    key: tuple[Any, ...] = (slice(None), *(np.arange(min(shape)),) * len(shape))
    return scatter(args, x, out[key])
