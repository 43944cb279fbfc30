"""Element-wise scatter along an axis: out[index[i][j]][j] = updates[i][j] for axis 0."""

from scattercheck.oracles import gather_elements
from scattercheck.oracles.arguments import AddressMap, Arguments, cells
from scattercheck.oracles.rules import Condition
from scattercheck.oracles.updates import scatter


def address(args: Arguments) -> AddressMap:
    x = args.positions("x")
    target = gather_elements.select(args, cells(args.fills, x.shape[1:]))
    if "updates" not in args:
        return scatter(args, x, target)
    updates = args.positions("updates")
    if {target.ndim, updates.ndim} == {1, 2} and not args.rules.allows(Condition.BROADCAST_UPDATES):
        # A rank-0 tensor stands for a vector of one element.
        args.meet(Condition.SCALAR_INPUT)
        target, updates = (array[:, None] if array.ndim == 1 else array for array in (target, updates))
    return scatter(args, x, target, updates)
