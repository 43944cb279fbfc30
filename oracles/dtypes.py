"""The element types, and what the oracle needs to know about each."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from scattercheck.oracles.dtype_names import ALL

Array = NDArray[Any]
DType = np.dtype[Any]
Shape = tuple[int, ...]

BY_NAME: dict[str, DType] = {name: np.dtype(ml_dtypes.bfloat16 if name == "bfloat16" else name) for name in ALL}
# dtype.name is computed anew on each access, which shows in profiles.
NAME: dict[DType, str] = {dtype: name for name, dtype in BY_NAME.items()}


@dataclass(frozen=True)
class Precision:
    """A floating-point format, or that of each part of a complex one."""

    unit: float  # The largest relative error of one rounding.
    tiny: float  # The smallest normal number.
    largest: float


@cache
def precision(dtype: DType) -> Precision:
    info = ml_dtypes.finfo(dtype)  # type: ignore[no-untyped-call]
    return Precision(float(info.eps) / 2, float(info.tiny), float(info.max))


def is_inexact(dtype: DType) -> bool:
    # bfloat16 has the kind "V".
    return dtype.kind in "fcV"


def is_integer(dtype: DType) -> bool:
    return dtype.kind in "iu"


def widen(values: Array) -> Array:
    return values.astype(np.complex128 if values.dtype.kind == "c" else np.float64, copy=False)


def same_bits(left: Array, right: Array) -> Array:
    """Element-wise identity: the sign of zero counts, and any NaN stands for any other."""
    if left.dtype.kind == "c":
        return np.asarray(same_bits(left.real, right.real) & same_bits(left.imag, right.imag))
    if not is_inexact(left.dtype):
        return np.asarray(left == right)
    bits = f"u{left.itemsize}"
    return np.asarray((left.view(bits) == right.view(bits)) | (np.isnan(left) & np.isnan(right)))
