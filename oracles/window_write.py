"""Window write, or dynamic update slice: a copy of x with the updates in the window that starts at `index`."""

from scattercheck.oracles import window_read
from scattercheck.oracles.arguments import AddressMap, Arguments, cells
from scattercheck.oracles.updates import scatter


def address(args: Arguments) -> AddressMap:
    x, updates = args.positions("x"), args.positions("updates")
    return scatter(args, x, window_read.select(args, cells(args.fills, x.shape[1:]), updates.shape[1:]), updates)
