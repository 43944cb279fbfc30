"""Window read, or dynamic slice: out[i] = x[index + i] for each coordinate i below `window`.

A window that would overrun x is moved back until it fits.
"""

import numpy as np

from scattercheck.oracles.arguments import AddressMap, Arguments
from scattercheck.oracles.dtypes import Array, Shape


def select(args: Arguments, x: Array, sizes: Shape) -> Array:
    index, shape = args.index(), x.shape[1:]
    args.need("index_shape", index.shape[1:] == (len(shape),), "index does not hold one start for each axis of x")
    fits = len(sizes) == len(shape) and all(size <= room for size, room in zip(sizes, shape, strict=True))
    args.need("window_shape", fits, f"a window of shape {sizes} does not fit x of shape {shape}")
    # In an empty axis, an empty window starts at 0.
    index, _ = args.resolve(index, np.maximum(shape, 1))
    starts = np.minimum(index, np.subtract(shape, sizes))
    fill, *steps = np.indices((args.fills, *sizes), sparse=True)
    return np.asarray(x[(fill, *(starts[fill, axis] + step for axis, step in enumerate(steps)))])


def address(args: Arguments) -> AddressMap:
    return AddressMap(select(args, args.positions("x"), args.constants["window"]))
