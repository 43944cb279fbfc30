"""N-d index gather: out[j...] = x[tuple(index[j...])]. The last axis of the index holds coordinates."""

from math import prod

import numpy as np

from scattercheck.oracles.arguments import NOWHERE, AddressMap, Arguments, check_size, with_nowhere
from scattercheck.oracles.dtypes import Array
from scattercheck.oracles.gather_slices import paired_axes
from scattercheck.oracles.rules import Condition


def select(args: Arguments, x: Array) -> Array:
    index = args.index()
    paired = paired_axes(args, x, index) + 1
    args.need("index_rank", index.ndim > paired, "index has no axis of coordinates")
    depth, picks = index.shape[-1], index.shape[paired:-1]
    args.need("index_depth", paired + depth <= x.ndim, f"index has {depth} coordinates, and x has rank {x.ndim - 1}")
    if x.ndim == 1:
        args.meet(Condition.SCALAR_INPUT)
    if not depth:
        args.meet(Condition.ZERO_DEPTH)
    sizes, after = x.shape[paired : paired + depth], x.shape[paired + depth :]
    index, dropped = args.resolve(index, np.array(sizes, np.int64))
    check_size(*index.shape[:-1], *after)
    strides = np.array([prod(sizes[axis + 1 :]) for axis in range(depth)], np.int64)
    groups = prod(x.shape[:paired])
    # With an empty axis among them, every pick is dropped, whatever its other coordinates.
    rows = (index @ strides).reshape(groups, prod(picks)) * all(sizes)
    found: Array = with_nowhere(x.reshape(groups, prod(sizes), prod(after)), 1)[np.arange(groups)[:, None], rows]
    if dropped is not None:
        found = np.where(dropped.any(axis=-1).reshape(*rows.shape, 1), NOWHERE, found)
    return found.reshape(*index.shape[:-1], *after)


def address(args: Arguments) -> AddressMap:
    return args.read(select(args, args.positions("x")))
