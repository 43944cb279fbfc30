"""Masked select: the elements of x where the mask is true, in row-major order, after broadcasting."""

from scattercheck.oracles.arguments import AddressMap, Arguments, broadcast, flatten, shared
from scattercheck.oracles.dtypes import Array, Shape
from scattercheck.oracles.rules import Condition


def align(args: Arguments, x: Array, mask: Array, *others: Shape) -> tuple[Array, Array]:
    """Broadcast x and the mask against each other, in the directions that the rules allow."""
    shape = args.common_shape(x.shape[1:], mask.shape[1:], *others)
    mismatch = f"mask has shape {mask.shape[1:]}, and x has shape {x.shape[1:]}"
    if x.shape[1:] != shape:
        args.meet(Condition.BROADCAST_INPUT, mismatch, "mask_shape")
    if mask.shape[1:] != shape:
        args.meet(Condition.BROADCAST_MASK, mismatch, "mask_shape")
    return broadcast(x, shape), broadcast(mask, shape)


def chosen(x: Array, mask: Array) -> Array:
    """x[mask] for each fill, where the mask covers the leading axes."""
    count = shared(flatten(mask).sum(axis=1))
    return x[mask].reshape(len(x), count, *x.shape[mask.ndim :])


def address(args: Arguments) -> AddressMap:
    return AddressMap(chosen(*align(args, args.positions("x"), args.mask())))
