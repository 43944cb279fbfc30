"""NumPy arrays as short source text."""

import numpy as np

from scattercheck.engine.execute.program import literal
from scattercheck.engine.reproduce.formulas import FEW, numbers, stored
from scattercheck.oracles.dtypes import NAME, Array, DType
from scattercheck.reports.witness import StoredArray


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
    if array.size <= FEW:
        return f"np.array({_nested(array)}, {dtype})"
    formula = stored(array)
    if not (formula.patches or formula.ramp or formula.packed) and " " not in formula.values:
        return f"np.full({array.shape}, {number(array.flat[0])}, {dtype})"
    found = _flat_source(formula, array.dtype, array.size)
    for at, value in formula.patches.items():
        patch = number(numbers(value, array.dtype)[0])
        found = f"np.where(np.arange({array.size}) == {at}, np.array({patch}, {dtype}), {found})"
    return found if array.ndim == 1 else f"{found}.reshape{array.shape}"


def _flat_source(formula: StoredArray, dtype: DType, size: int) -> str:
    name = f'"{formula.dtype}"'
    if formula.packed:
        return f'np.frombuffer(zlib.decompress(base64.b64decode("{formula.packed}")), {name}).copy()'
    if formula.ramp is not None:
        start, lowest, period = formula.ramp
        if start + size <= period:
            return f"np.arange({start + lowest}, {start + lowest + size}).astype({name})"
        return f"((np.arange({size}) + {start}) % {period} + {lowest}).astype({name})"
    values = numbers(formula.values, dtype)
    listed = f"np.array({_nested(values)}, {name})"
    if formula.runs:
        return f"np.repeat({listed}, {list(formula.runs)})"
    return listed if values.size == size else f"np.resize({listed}, {size})"
