"""The options of a look-up in a table of embeddings."""

import numpy as np

from scattercheck.oracles.arguments import Arguments, flatten
from scattercheck.oracles.dtypes import Array
from scattercheck.oracles.rules import Condition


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
