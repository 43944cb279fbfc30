"""Element-wise gather along an axis: out[i][j] = x[index[i][j]][j] for axis 0."""

import numpy as np

from scattercheck.oracles.arguments import NOWHERE, AddressMap, Arguments, broadcast, flatten, with_nowhere
from scattercheck.oracles.dtypes import Array
from scattercheck.oracles.rules import Condition


def select(args: Arguments, x: Array) -> Array:
    index = args.index()
    if args.rules.flat:
        x, index = flatten(x), flatten(index)
    if x.ndim == 1:
        # A rank-0 tensor stands for a vector of one element.
        args.meet(Condition.SCALAR_INPUT)
        x = x[:, None]
    if index.ndim == 1 and x.ndim == 2:
        args.meet(Condition.SCALAR_INPUT)
        return _along(args, x, index[:, None])[:, 0]
    return _along(args, x, index)


def _along(args: Arguments, x: Array, index: Array) -> Array:
    axis = args.axis(x.ndim - 1) + 1
    args.need("index_rank", index.ndim == x.ndim, f"index has rank {index.ndim - 1}, and x has rank {x.ndim - 1}")
    x_rest, index_rest = (array.shape[1:axis] + array.shape[axis + 1 :] for array in (x, index))
    if x_rest != index_rest:
        mismatch = f"index has shape {index.shape[1:]}, and x has shape {x.shape[1:]}"
        if args.rules.allows(Condition.BROADCAST_INDEX):
            rest = args.common_shape(x_rest, index_rest)
            args.meet(Condition.BROADCAST_INDEX if rest == x_rest else Condition.BROADCAST_INPUT, mismatch)
            x, index = (broadcast(a, (*rest[: axis - 1], a.shape[axis], *rest[axis - 1 :])) for a in (x, index))
        else:
            args.need("index_shape", all(a <= b for a, b in zip(index_rest, x_rest, strict=True)), mismatch)
            args.meet(Condition.SMALLER_INDEX, mismatch, "index_shape")
    index, dropped = args.resolve(index, x.shape[axis])
    coordinates: list[Array] = list(np.indices(index.shape, sparse=True))
    coordinates[axis] = index
    found: Array = with_nowhere(x, axis)[tuple(coordinates)]
    return found if dropped is None else np.where(dropped, NOWHERE, found)


def address(args: Arguments) -> AddressMap:
    return args.read(select(args, args.positions("x")))
