"""The options of a look-up in a table of embeddings."""

from math import prod

import numpy as np

from scattercheck.oracles.admissible import ANY
from scattercheck.oracles.arguments import AddressMap, Arguments, flatten
from scattercheck.oracles.dtypes import NAME, Array, is_inexact, precision, widen
from scattercheck.oracles.reduction import growth
from scattercheck.oracles.rules import Condition

# What may be added to a norm before dividing by it, as PyTorch does.
_GUARD = 1e-7


def padding_row(args: Arguments, rows: int) -> int | None:
    if "padding" not in args:
        return None
    padding: int = args.constants["padding"]
    if not -rows <= padding < rows:
        args.refuse(Condition.BAD_PADDING, f"there is no row {padding} to pad with")
    if padding < 0:
        args.meet(Condition.NEGATIVE_PADDING)
    return padding % rows


def damping(args: Arguments, x: Array) -> Array | None:
    """The padding row gets no gradient, and that of any other may be divided by how often the index names it."""
    if "padding" not in args and not args.rules.by_frequency:
        return None
    ratios = np.ones(x.shape[:2])
    if args.rules.by_frequency:
        rows, _ = args.resolve(flatten(args.index()), x.shape[1])
        counts = np.zeros(ratios.shape)
        np.add.at(counts, (np.arange(args.fills)[:, None], rows), 1)
        ratios /= np.maximum(counts, 1)
    if (padding := padding_row(args, x.shape[1])) is not None:
        ratios[:, padding] = 0
    return np.broadcast_to(ratios.reshape(*ratios.shape, *(1,) * (x.ndim - 2)), x.shape)


def clipped(args: Arguments, x: Array, found: Array) -> AddressMap:
    """Each row that was found, scaled down to a 2-norm of `max_norm` if it is longer. It has no derivative here."""
    dtype, limit, width = args.dtype, args.constants["max_norm"], prod(x.shape[2:])
    args.meet(Condition.NORM_LIMIT)
    if not is_inexact(dtype) or dtype.kind == "c":
        args.refuse(Condition.NO_ARITHMETIC, f"norm of {NAME[dtype]}")
    form = precision(dtype)
    rows = widen(args.pool()[found]).reshape(found.size // max(width, 1), width)
    with np.errstate(all="ignore"):
        norm = np.sqrt((rows**2).sum(axis=1, keepdims=True))
        values = rows * (limit / np.maximum(norm, limit))
        error = growth(np.asarray(width + 6), dtype) + _GUARD / limit
        # The squares, or a product with the limit, may overflow.
        in_range = np.maximum(norm, limit) ** 2 * (1 + error) < form.largest
        radius = np.where(in_range, np.abs(values) * error + 2 * form.tiny, ANY)
        return AddressMap(args.add_to_pool(values.astype(dtype).reshape(found.shape)), radius=radius)
