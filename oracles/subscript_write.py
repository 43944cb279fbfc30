"""x[key] = updates, its augmented forms, and index_put."""

from scattercheck.oracles import subscript_read
from scattercheck.oracles.arguments import AddressMap, Arguments, cells
from scattercheck.oracles.updates import scatter


def address(args: Arguments) -> AddressMap:
    x = args.positions("x")
    return scatter(args, x, subscript_read.select(args, cells(args.fills, x.shape[1:])))
