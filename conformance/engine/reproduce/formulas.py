"""Arrays as a few numbers and a rule, for witnesses and reproducers."""

import base64
import zlib
from collections.abc import Iterator
from dataclasses import replace
from math import prod

import numpy as np

from scattercheck.oracles.arguments import MOST_CELLS
from scattercheck.oracles.dtypes import BY_NAME, NAME, Array, DType, is_inexact, same_bits
from scattercheck.reports.witness import StoredArray

# Up to this many elements are always written out, and up to that many if they have no formula.
FEW, LISTED = 8, 64
# The longest cycle, the most runs, and the most elements that depart from a formula.
PERIOD, RUNS, PATCHES = 16, 16, 4


def _words(values: Array) -> str:
    """For each, the shortest text that gives it back in its dtype."""
    if values.dtype.kind == "V":
        values = values.astype(np.float32)
    return " ".join(str(int(value) if values.dtype.kind == "b" else value) for value in values)


def numbers(text: str, dtype: DType) -> Array:
    parse = complex if dtype.kind == "c" else float if is_inexact(dtype) else int
    return np.array([parse(word) for word in text.split()], dtype)


def _formulas(blank: StoredArray, flat: Array) -> Iterator[StoredArray]:
    """Each is guessed from two places, as one of them may hold an outlier."""
    size = flat.size
    yield from (replace(blank, values=_words(flat[at : at + 1])) for at in (0, size - 1))
    with np.errstate(all="ignore"):
        whole = flat.real.astype(float)
    if (whole_at := np.flatnonzero(np.abs(whole) < 2**52)).size:
        first, last, exact = int(whole_at[0]), int(whole_at[-1]), whole[whole_at]
        yield from (replace(blank, ramp=(0, int(whole[at]) - at, size)) for at in (first, last))
        low, period = int(exact.min()), int(exact.max() - exact.min()) + 1
        yield replace(blank, ramp=((int(whole[first]) - low - first) % period, low, period))
    for period in range(2, min(size // 2, PERIOD + 1)):
        yield from (replace(blank, values=_words(flat[at : at + period])) for at in (0, period))
    starts = np.flatnonzero(np.concatenate([[True], ~same_bits(flat[1:], flat[:-1])]))
    if starts.size <= min(size // 3, RUNS):
        yield replace(blank, values=_words(flat[starts]), runs=tuple(np.diff([*starts, size]).tolist()))


def stored(array: Array) -> StoredArray:
    flat, blank = np.ascontiguousarray(array).ravel(), StoredArray(dtype=NAME[array.dtype], shape=array.shape)
    patched = None
    for formula in _formulas(blank, flat) if flat.size > FEW else ():
        wrong = np.flatnonzero(~same_bits(restored(formula).ravel(), flat))
        if not wrong.size:
            return formula
        if wrong.size <= PATCHES and patched is None:
            patched = replace(formula, patches={str(at): _words(flat[at : at + 1]) for at in wrong})
    if flat.size <= LISTED:
        return replace(blank, values=_words(flat))
    return patched or replace(blank, packed=base64.b64encode(zlib.compress(flat.tobytes())).decode())


def restored(formula: StoredArray) -> Array:
    """It comes from a file, so anything that is wrong with it is an exception."""
    dtype, size = BY_NAME[formula.dtype], prod(formula.shape)
    if not 0 <= size <= MOST_CELLS or sum(map(abs, formula.runs)) not in (0, size):
        raise ValueError(f"an array cannot have the shape {formula.shape}")
    if formula.ramp is not None:
        start, lowest, period = formula.ramp
        with np.errstate(all="ignore"):
            flat = ((np.arange(size) + start) % period + lowest).astype(dtype)
    elif formula.packed:
        data = zlib.decompressobj().decompress(base64.b64decode(formula.packed), max(size, 1) * dtype.itemsize)
        flat = np.frombuffer(data, dtype).copy()
    elif size and not formula.values.strip():
        raise ValueError("an array has no values")
    else:
        values = numbers(formula.values, dtype)
        flat = values.repeat(formula.runs) if formula.runs else np.tile(values, -(-size // max(values.size, 1)))[:size]
    for at, value in formula.patches.items():
        flat[int(at)] = numbers(value, dtype)[0]
    return flat.reshape(formula.shape)
