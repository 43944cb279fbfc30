"""Slice scatter: a copy of x with the updates in start:stop:step of one axis."""

from scattercheck.oracles.arguments import AddressMap, Arguments, cells
from scattercheck.oracles.subscript_read import check_slice
from scattercheck.oracles.updates import scatter


def address(args: Arguments) -> AddressMap:
    x = args.positions("x")
    axis = args.axis(x.ndim - 1) + 1
    part = slice(*(args.constants.get(name) for name in ("start", "stop", "step")))
    check_slice(args, part, x.shape[axis])
    return scatter(args, x, cells(args.fills, x.shape[1:])[(*(slice(None),) * axis, part)])
