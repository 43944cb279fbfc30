"""Value palettes: what the tensors of data are filled with."""

from functools import cache

import numpy as np

from scattercheck.oracles.dtypes import Array, DType, is_inexact, precision

_FINITE = ("distinct", "tied", "zeros", "exact sums", "fractions")
_FLOAT = (*_FINITE, "fine", "NaN", "infinities", "denormals", "extremes")
_INTEGER = ("distinct", "tied", "zeros", "exact sums", "fine", "extremes")


def palettes(dtype: DType, smooth: bool) -> tuple[str, ...]:
    if dtype.kind == "b":
        return ("distinct",)
    return _INTEGER if not is_inexact(dtype) else _FINITE if smooth else _FLOAT


@cache
def specials(palette: str, dtype: DType) -> Array:
    """The values that a palette is about. It has none if it is made by a formula."""
    found: dict[str, list[float]]
    if is_inexact(dtype):
        form = precision(dtype)
        found = {
            "tied": [1, 2, -1],
            "zeros": [-0.0, 0.0],
            # Numbers that a narrower type would round, or could not hold.
            "fine": [0.1, 1 + 2 * form.unit, 1 / form.unit - 1, -1 / 3, form.largest**0.75],
            "NaN": [np.nan],
            "infinities": [np.inf, -np.inf],
            "denormals": [form.tiny / 2, -form.tiny * 2 * form.unit, form.tiny],
            "extremes": [form.largest, -form.largest, form.tiny],
        }
    elif dtype.kind == "b":
        found = {}
    else:
        low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
        found = {
            "tied": [1, 2, -1 if low else 1],
            "zeros": [0],
            "fine": [high // 8 + 2, high // 4 + 2, low // 8 - 1 if low else high // 2 + 2],
            "extremes": [low, -1, high, low + 1] if low else [high, high - 1, high // 2 + 1],
        }
    return np.array(found.get(palette, []), dtype)


@cache
def edges(dtype: DType) -> dict[str, complex]:
    """Python scalars at the ends of what the dtype holds, by name."""
    if dtype.kind == "b":
        return {}
    if is_inexact(dtype):
        form = precision(dtype)
        found = {"highest": form.largest, "lowest": -form.largest, "least normal": form.tiny}
        return {f"{name} scalar": np.array(value).astype(dtype).item() for name, value in found.items()}
    limits = np.iinfo(dtype)
    return {"highest scalar": int(limits.max), "lowest scalar": int(limits.min)}


def _cycle(first: int, size: int, period: int) -> Array:
    """np.arange(first, first + size) % period, without a division for each element."""
    turn = np.arange(first, first + min(size, period), dtype=np.int32)
    turn = turn % period if first + turn.size > period else turn
    return turn if size <= period else np.tile(turn, -(-size // period))[:size]


def _distinct(dtype: DType, first: int, size: int, total: int, salts: Array) -> Array:
    """Numbers first..first+size of a sequence that repeats only when the dtype runs out of small integers."""
    room = 1 / precision(dtype).unit if is_inexact(dtype) else np.iinfo(dtype).max
    prime = 127
    for larger in (251, 2039, 1_000_003):
        if prime < total and larger <= room:
            prime = larger
    # The first fill counts 1, 2, 3..., which keeps a reproducer short. The others are shuffled by a modular product.
    if len(salts) == 1 and not salts[0, 0]:
        return _cycle(first, size, prime)[None] + 1
    return np.asarray((np.arange(first, first + size) * (salts % (prime - 1) + 1) + salts // 1024) % prime + 1)


def fill_values(
    palette: str, dtype: DType, first: int, size: int, total: int, salts: Array, rng: np.random.Generator
) -> Array:
    """`size` values for each fill. `salts` is a column with one number for each fill, 0 for the first."""
    shape = (len(salts), size)
    if dtype.kind == "b":
        flips = rng.random(shape) < 0.5
        flips[0] = np.arange(first, first + size) % 2
        return flips
    values = _distinct(dtype, first, size, total, salts)
    if dtype.kind != "u" and salts[-1, 0]:
        values = np.where(values * salts % 3 == 1, -values, values)
    if palette == "exact sums":
        # Few values are not zero, so even a half-precision sum of thousands of them does not round.
        kept = np.zeros(shape, bool)
        if size:
            kept[np.arange(len(salts))[:, None], (salts + np.arange(2) * (salts % 7)) % size] = True
        values = np.where(kept, values % 7 + 1, 0) * (64 if is_inexact(dtype) else 1)
    elif palette == "fractions":
        values = rng.standard_normal(shape)
    if dtype.kind == "c":
        values = values + 1j * np.roll(values, 1, axis=1) * (palette != "tied")
    values = values.astype(dtype)
    special = specials(palette, dtype)
    if special.size:
        share = 1 if palette == "tied" else 2
        picks = rng.integers(0, special.size * share, shape)
        picks[0] = _cycle(first, size, special.size + share - 1)
        np.copyto(values, special.take(picks, mode="clip"), where=picks < special.size)
    return values
