"""x[key] = updates, its augmented forms, and index_put."""

from scattercheck.oracles import subscript_read
from scattercheck.oracles.arguments import AddressMap, Arguments, Irregular, cells
from scattercheck.oracles.rules import Stance
from scattercheck.oracles.updates import scatter


def address(args: Arguments) -> AddressMap:
    x = args.positions("x")
    selection = subscript_read.select(args, cells(args.fills, x.shape[1:]))
    try:
        return scatter(args, x, selection)
    except Irregular as irregular:
        if selection.size:
            raise
        # Frameworks return early, before their checks, if nothing is addressed.
        raise Irregular(irregular.condition, Stance.UNDEFINED, irregular.detail, irregular.rule) from None
