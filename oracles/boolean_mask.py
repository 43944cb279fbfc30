"""Boolean mask: the slices of x where the mask is true. The mask covers the axes from `axis` on."""

import numpy as np

from scattercheck.oracles.arguments import AddressMap, Arguments, flatten
from scattercheck.oracles.masked_select import chosen
from scattercheck.oracles.rules import Condition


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
    found = chosen(x, mask)
    return AddressMap(np.moveaxis(found, range(found.ndim - axis + 1, found.ndim), range(1, axis)))
