"""NumPy arrays as short source text."""

import base64
import zlib

import numpy as np

from scattercheck.engine.program import literal
from scattercheck.oracles.dtypes import NAME, Array, same_bits

# Up to this many elements are written out.
LISTED = 64


def number(value: np.generic) -> str:
    """The shortest text that gives the value back in its dtype."""
    if value.dtype.kind == "f" and np.isfinite(value):
        return repr(float(str(value)))
    return literal(value.item())


def _nested(array: Array) -> str:
    return number(array.flat[0]) if not array.ndim else f"[{', '.join(_nested(np.asarray(row)) for row in array)}]"


def array_source(array: Array) -> str:
    """bfloat16 comes out as float32, which holds each of its values."""
    if NAME[array.dtype] == "bfloat16":
        array = array.astype(np.float32)
    dtype = f'"{NAME[array.dtype]}"'
    if not array.size:
        return f"np.zeros({array.shape}, {dtype})"
    if array.size <= 8:
        return f"np.array({_nested(array)}, {dtype})"
    flat = np.ascontiguousarray(array).ravel()
    if same_bits(flat, flat[:1]).all():
        return f"np.full({array.shape}, {number(flat[0])}, {dtype})"
    found = _formula(flat, dtype) or _listed(flat, dtype)
    return found if array.ndim == 1 else f"{found}.reshape{array.shape}"


def _formula(flat: Array, dtype: str) -> str | None:
    size = flat.size
    with np.errstate(all="ignore"):
        if flat.dtype.kind in "iuf" and np.isfinite(flat).all() and np.abs(flat.astype(float)).max() < 2**52:
            low, first, steps = int(flat.min()), int(flat[0]), np.arange(size)
            period = int(flat.max()) - low + 1
            if same_bits((steps + first).astype(flat.dtype), flat).all():
                return f"np.arange({first}, {first + size}).astype({dtype})"
            if same_bits(((steps + first - low) % period + low).astype(flat.dtype), flat).all():
                return f"((np.arange({size}) + {first - low}) % {period} + {low}).astype({dtype})"
    for period in range(2, min(size // 2, 17)):
        if same_bits(flat[period:], flat[:-period]).all():
            return f"np.resize(np.array({_nested(flat[:period])}, {dtype}), {size})"
    starts = np.flatnonzero(np.concatenate([[True], ~same_bits(flat[1:], flat[:-1])]))
    if starts.size <= min(size // 3, 16):
        return f"np.repeat(np.array({_nested(flat[starts])}, {dtype}), {np.diff([*starts, size]).tolist()})"
    return None


def _listed(flat: Array, dtype: str) -> str:
    if flat.size <= LISTED:
        return f"np.array({_nested(flat)}, {dtype})"
    packed = base64.b64encode(zlib.compress(flat.tobytes())).decode()
    return f'np.frombuffer(zlib.decompress(base64.b64decode("{packed}")), {dtype}).copy()'
