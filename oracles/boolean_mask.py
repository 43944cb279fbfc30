"""Boolean mask: the slices of x where the mask is true. The mask covers the axes from `axis` on.

With `count`, the result is cut or padded to so many slices.
"""

import numpy as np

from scattercheck.oracles.arguments import AddressMap, Arguments, flatten
from scattercheck.oracles.dtypes import Array
from scattercheck.oracles.masked_select import chosen
from scattercheck.oracles.rules import Condition


def resized(args: Arguments, found: Array) -> Array:
    """The first `count` slices, if the call has a count, and after them vacant ones."""
    if "count" not in args:
        return found
    count = args.constants["count"]
    args.need("negative_count", count >= 0, "the size of the result is negative")
    missing = (max(count - found.shape[1], 0), *found.shape[2:])
    rest = args.scalar(args.constants["padding"], missing) if "padding" in args else args.vacant(missing)
    return np.concatenate([found[:, :count], rest], axis=1)


def address(args: Arguments) -> AddressMap:
    x, mask = args.positions("x"), args.mask()
    if args.rules.flat:
        x, mask = flatten(x), flatten(mask)
    if x.ndim == 1:
        args.refuse(Condition.OTHER_RANK, "x has rank 0")
    axis, depth = args.axis(x.ndim - 1) + 1, mask.ndim - 1
    x = np.moveaxis(x, range(1, axis), range(x.ndim - axis + 1, x.ndim))
    mismatch = f"mask has shape {mask.shape[1:]}, which x does not have from axis {axis - 1} on"
    if depth == 1 and mask.shape[1] < x.shape[1]:
        args.meet(Condition.SHORT_MASK, mismatch, "mask_shape")
        x = x[:, : mask.shape[1]]
    args.need("mask_shape", axis + depth <= x.ndim and x.shape[: mask.ndim] == mask.shape, mismatch)
    found = resized(args, chosen(x, mask))
    return AddressMap(np.moveaxis(found, range(found.ndim - axis + 1, found.ndim), range(1, axis)))
