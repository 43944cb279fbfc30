"""Gather of whole slices, as np.take: out[i, j..., k] = x[i, index[j...], k] for axis 1."""

from math import prod

import numpy as np

from scattercheck.oracles.arguments import NOWHERE, AddressMap, Arguments, check_size, flatten, with_nowhere
from scattercheck.oracles.dtypes import Array
from scattercheck.oracles.embeddings import clipped, damping
from scattercheck.oracles.rules import Condition


def paired_axes(args: Arguments, x: Array, index: Array) -> int:
    """`batch_dims`: how many leading axes x and index share."""
    paired: int = args.constants.get("batch_dims", args.rules.batch_dims)
    paired = paired + index.ndim - 1 if paired < 0 else paired
    args.need("batch_rank", 0 <= paired < min(x.ndim, index.ndim), f"there are no {paired} batch axes")
    args.need("batch_shape", x.shape[: paired + 1] == index.shape[: paired + 1], "the batch axes of x and index differ")
    return paired


def select(args: Arguments, x: Array) -> Array:
    index = args.index()
    if args.rules.flat:
        x = flatten(x)
    if x.ndim == 1:
        # Frameworks that take a rank-0 input disagree on the rank of the result.
        args.refuse(Condition.OTHER_RANK, "x has rank 0")
    paired = paired_axes(args, x, index)
    axis = args.axis(x.ndim - 1) if "axis" in args else paired
    args.need("axis_after_batch", paired <= axis < x.ndim - 1, f"axis {axis} is not an axis of x after the batch axes")
    before, size, after = x.shape[: axis + 1], x.shape[axis + 1], x.shape[axis + 2 :]
    picks = index.shape[paired + 1 :]
    groups, outer = prod(before[: paired + 1]), prod(before[paired + 1 :])
    index, dropped = args.resolve(index, size)
    check_size(*before, *picks, *after)
    rows = np.arange(groups * outer).reshape(groups, outer, 1)
    table = with_nowhere(x.reshape(groups * outer, size, prod(after)), 1)
    found: Array = table[rows, index.reshape(groups, 1, prod(picks))]
    if dropped is not None:
        found = np.where(dropped.reshape(groups, 1, prod(picks), 1), NOWHERE, found)
    return found.reshape(*before, *picks, *after)


def address(args: Arguments) -> AddressMap:
    x = args.positions("x")
    found = args.read(select(args, x)).base
    return clipped(args, x, found) if "max_norm" in args else AddressMap(found, damping=damping(args, x))
