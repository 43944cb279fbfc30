"""N-d index scatter: out[tuple(index[j...])] = updates[j...], into x or into zeros of a given shape."""

from scattercheck.oracles import gather_nd
from scattercheck.oracles.arguments import AddressMap, Arguments, cells
from scattercheck.oracles.rules import Condition
from scattercheck.oracles.updates import scatter


def address(args: Arguments) -> AddressMap:
    if "x" in args:
        base, updates = args.positions("x"), None
    else:
        updates = args.positions("updates")
        if 0 in args.constants["shape"]:
            args.meet(Condition.EMPTY, "the result is empty")
        base = args.scalar(0, args.constants["shape"])
    return scatter(args, base, gather_nd.select(args, cells(args.fills, base.shape[1:])), updates)
