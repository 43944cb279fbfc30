"""Embedding bag: out[b] combines the rows x[index[i]] for each i in bag b, but for the padding row.

A bag is a row of a matrix of indices, or the part of a vector from one of `starts` to the next. `offsets` are the
starts and then the end. With `x_weights`, each row is multiplied by the weight of its index.
"""

import numpy as np

from scattercheck.oracles.arguments import NOWHERE, AddressMap, Arguments, anywhere, flatten
from scattercheck.oracles.dtypes import Array
from scattercheck.oracles.embeddings import damping, padding_row
from scattercheck.oracles.rules import Condition


def address(args: Arguments) -> AddressMap:
    x, index = args.positions("x"), args.index()
    args.need("data_rank", x.ndim == 3, "x is not a matrix")
    lengths, width = _lengths(args, index), x.shape[2]
    weight = None
    if "x_weights" in args:
        weight = args.positions("x_weights")
        args.need("weights_shape", weight.shape == index.shape, "the weights do not have the shape of the index")
        weight = weight.ravel().repeat(width)
    rows, _ = args.resolve(flatten(index), x.shape[1])
    target = np.arange(lengths.size * width).reshape(lengths.size, width).repeat(lengths.ravel(), axis=0)
    if (padding := padding_row(args, x.shape[1])) is not None:
        target[rows.ravel() == padding] = NOWHERE
    source = x[np.arange(args.fills)[:, None], rows]
    return AddressMap(args.vacant((lengths.shape[1], width)), target.ravel(), source.ravel(), weight, damping(args, x))


def _lengths(args: Arguments, index: Array) -> Array:
    """Of each bag."""
    if "starts" not in args and "offsets" not in args:
        args.need("index_rank", index.ndim == 3, "without offsets, the index must be a matrix")
        return np.full(index.shape[:2], index.shape[2])
    bounds = args.index("starts" if "starts" in args else "offsets")
    args.need("index_rank", index.ndim == bounds.ndim == 2, "the index and its offsets must be vectors")
    size = index.shape[1]
    if "starts" in args:
        bounds = np.insert(bounds, bounds.shape[1], size, axis=1)
    args.need("no_offsets", bounds.shape[1] > 0, "there are no offsets")
    if anywhere((bounds[:, 0] != 0) | (bounds[:, -1] != size) | (bounds[:, 1:] < bounds[:, :-1]).any(axis=1)):
        args.refuse(Condition.BAD_LENGTHS, "the bags do not cover the index exactly")
    return np.diff(bounds)
