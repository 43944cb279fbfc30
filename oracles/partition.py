"""Dynamic partition: output number `part` of `count` holds the slices of x whose index is `part`, in order."""

from scattercheck.oracles.arguments import AddressMap, Arguments
from scattercheck.oracles.masked_select import chosen


def address(args: Arguments) -> AddressMap:
    x, index = args.positions("x"), args.index()
    args.need(
        "index_shape",
        x.shape[: index.ndim] == index.shape,
        f"index has shape {index.shape[1:]}, for x of shape {x.shape[1:]}",
    )
    args.resolve(index, args.constants["count"])
    return AddressMap(chosen(x, index == args.constants["part"]))
