"""Masked scatter: the k-th true element of the mask, in row-major order, takes the k-th update."""

import numpy as np

from scattercheck.oracles.arguments import AddressMap, Arguments, cells, flatten
from scattercheck.oracles.masked_select import align, chosen
from scattercheck.oracles.rules import Condition


def address(args: Arguments) -> AddressMap:
    x, mask = align(args, args.positions("x"), args.mask())
    target = chosen(cells(args.fills, x.shape[1:]), mask)
    updates = flatten(args.positions("updates"))
    needed, given = target.shape[1], updates.shape[1]
    if given < needed:
        shortage = f"the mask has {needed} true elements, and updates has only {given}"
        args.need("too_few_updates", given > 0, shortage)
        args.meet(Condition.CYCLED_UPDATES, shortage, "too_few_updates")
    return AddressMap(x, target.ravel(), updates[:, np.arange(needed) % max(given, 1)].ravel())
