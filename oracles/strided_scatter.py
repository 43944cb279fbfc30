"""Strided scatter: out.flat[position + sum(i * strides)] = updates[i], for each coordinate i below `window`."""

import numpy as np

from scattercheck.oracles.arguments import AddressMap, Arguments, cells, flatten
from scattercheck.oracles.rules import Condition
from scattercheck.oracles.updates import scatter


def address(args: Arguments) -> AddressMap:
    x = args.positions("x")
    out, sizes = flatten(cells(args.fills, x.shape[1:])), args.constants["window"]
    axes = zip(np.indices(sizes, sparse=True), args.constants["strides"], strict=True)
    steps = sum((along * stride for along, stride in axes), np.zeros(sizes, np.int64))
    first: int = args.constants.get("position", 0)
    if first < 0:
        args.refuse(Condition.NEGATIVE_INDEX, "the offset is negative")
    if first + int(steps.max(initial=-1)) >= out.shape[1]:
        args.refuse(Condition.BAD_INDEX if steps.size else Condition.BAD_OFFSET, "the view does not lie inside x")
    return scatter(args, x, out[:, first + steps])
