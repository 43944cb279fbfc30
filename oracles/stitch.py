"""Dynamic stitch: out[indices[m][j...]] = pieces[m][j...], with as many rows as the largest index needs."""

from math import prod

import numpy as np

from scattercheck.oracles.arguments import AddressMap, Arguments, cells, flatten, shared, with_nowhere


def address(args: Arguments) -> AddressMap:
    indices = [args.index(index.name) for index in args.constants["indices"]]
    pieces = [args.positions(piece.name) for piece in args.constants["pieces"]]
    after = pieces[0].shape[indices[0].ndim :]
    for index, piece in zip(indices, pieces, strict=True):
        args.need(
            "piece_shape", piece.shape == index.shape + after, "a piece does not hold one slice for each of its indices"
        )
    rows = np.concatenate([flatten(index) for index in indices], axis=1)
    count = shared(rows.max(axis=1, initial=-1)) + 1
    rows, _ = args.resolve(rows, count)
    target = with_nowhere(cells(args.fills, (count, prod(after))), 1)[np.arange(args.fills)[:, None], rows]
    source = np.concatenate([flatten(piece) for piece in pieces], axis=1)
    return AddressMap(args.vacant((count, *after)), target.ravel(), source.ravel())
