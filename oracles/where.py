"""Where and masked fill: the update where the mask is true, and x elsewhere."""

import numpy as np

from scattercheck.oracles.arguments import AddressMap, Arguments
from scattercheck.oracles.masked_select import align
from scattercheck.oracles.rules import Condition
from scattercheck.oracles.updates import fit_updates


def address(args: Arguments) -> AddressMap:
    x, mask = args.positions("x"), args.mask()
    updates = args.positions("updates") if "updates" in args else None
    if mask.ndim == 2 and x.ndim > 2 and args.rules.allows(Condition.ROW_MASK):
        args.meet(Condition.ROW_MASK)
        args.need("mask_shape", mask.shape == x.shape[:2], "the mask does not have one element for each row")
        mask = np.broadcast_to(mask.reshape(*mask.shape, *(1,) * (x.ndim - 2)), x.shape)
    x, mask = align(args, x, mask, () if updates is None else updates.shape[1:])
    return AddressMap(np.where(mask, fit_updates(args, x.shape[1:], updates), x))
