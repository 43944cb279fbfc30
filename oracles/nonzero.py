"""Nonzero: the coordinates of each element that is not zero, one row for each, in row-major order.

With `count`, the result is cut or padded to so many rows. Its dtype is the usual index dtype.
"""

import numpy as np

from scattercheck.oracles.arguments import AddressMap, Arguments, anywhere, flatten, shared
from scattercheck.oracles.boolean_mask import resized
from scattercheck.oracles.dtypes import is_inexact, precision, widen
from scattercheck.oracles.rules import Condition


def address(args: Arguments) -> AddressMap:
    x = args.array("x", args.rules.rank)
    if x.ndim == 1:
        args.meet(Condition.SCALAR_INPUT)
    if is_inexact(x.dtype):
        with np.errstate(invalid="ignore"):
            size = np.maximum(np.abs(widen(x).real), np.abs(widen(x).imag))
        if anywhere((size > 0) & (size < precision(x.dtype).tiny)):
            args.meet(Condition.DENORMAL_TESTED)
    chosen = (flatten(x) if args.rules.flat else x).astype(bool)
    rows = np.argwhere(chosen)[:, 1:].reshape(args.fills, shared(flatten(chosen).sum(axis=1)), chosen.ndim - 1)
    found = args.add_to_pool(rows.astype(args.rules.index_dtypes[0]))
    return AddressMap(resized(args, found[..., 0] if args.rules.flat else found))
