"""Fitting the updates of a scatter to the elements that they go to."""

from math import prod

import numpy as np

from scattercheck.oracles.arguments import AddressMap, Arguments, broadcast, broadcasts_to, flatten
from scattercheck.oracles.dtypes import Array, Shape
from scattercheck.oracles.rules import Condition, Stance


def fit_updates(args: Arguments, wanted: Shape, given: Array | None = None) -> Array:
    """The position of the update for each element of a selection of shape `wanted`."""
    if "value" in args.constants:
        return args.scalar(args.constants["value"], wanted)
    updates = args.positions("updates") if given is None else given
    shape = updates.shape[1:]
    if shape == wanted:
        return updates

    def fits(condition: Condition, holds: bool) -> bool:
        if holds and args.rules.stance(condition) is not Stance.INVALID:
            args.meet(condition)
            return True
        return False

    if fits(Condition.SCALAR_UPDATES, not shape) or fits(Condition.BROADCAST_UPDATES, broadcasts_to(shape, wanted)):
        return broadcast(updates, wanted)
    extra = len(shape) - len(wanted)
    if fits(Condition.PADDED_UPDATES, extra > 0 and prod(shape[:extra]) == 1 and broadcasts_to(shape[extra:], wanted)):
        return broadcast(updates.reshape(args.fills, *shape[extra:]), wanted)
    if fits(Condition.LARGER_UPDATES, not extra and all(a >= b for a, b in zip(shape, wanted, strict=True))):
        return updates[(slice(None), *map(slice, wanted))]
    if fits(Condition.RESHAPED_UPDATES, prod(shape) == prod(wanted)):
        return updates.reshape(args.fills, *wanted)
    if fits(Condition.CYCLED_UPDATES, prod(shape) > 0):
        return flatten(updates)[:, np.arange(prod(wanted)) % prod(shape)].reshape(args.fills, *wanted)
    args.refuse(Condition.BAD_SHAPE, f"updates has shape {shape}, where {wanted} is needed", "updates_shape")


def scatter(args: Arguments, base: Array, target: Array, given: Array | None = None) -> AddressMap:
    """A scatter writes to the very elements that the matching gather reads."""
    return AddressMap(base, target.ravel(), fit_updates(args, target.shape[1:], given).ravel())
