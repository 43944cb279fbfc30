"""Scatter of whole rows or slices: out[i, index[j...], k] = updates[i, j..., k] for axis 1."""

from scattercheck.oracles import gather_slices
from scattercheck.oracles.arguments import AddressMap, Arguments, cells
from scattercheck.oracles.updates import scatter


def address(args: Arguments) -> AddressMap:
    x = args.positions("x")
    return scatter(args, x, gather_slices.select(args, cells(args.fills, x.shape[1:])))
