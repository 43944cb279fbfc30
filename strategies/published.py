"""The inputs of published write-ups. Every check that they fit runs them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from scattercheck.oracles.batch import Name
from scattercheck.oracles.rules import KeyPart, Operation
from scattercheck.strategies.space import Form


@dataclass(frozen=True)
class Example:
    operation: Operation
    # Arrays and constants, by the names that contracts use.
    arguments: Mapping[str, Any]
    # Every matrix is passed as a transposed view.
    transposed: bool = False

    def fits(self, form: Form) -> bool:
        named = {name for name in self.arguments if not name[-1].isdigit()}
        same_call = form.operation is self.operation and named == form.takes - {"out"}
        return same_call and KeyPart.TENSOR in form.rules.key_parts


def _floats(values: Any) -> Any:
    return np.array(values, np.float32)


_SOURCE = np.arange(10, dtype=np.int32).reshape(2, 5)
_MASK = np.array([[0, 0, 0, 1, 1], [1, 1, 0, 1, 1]], bool)
_INDEX = np.array([[0, 1, 2, 0, 0, 1, 1, 2], [2, 0, 0, 1, 2, 1, 1, 1]], np.int64)
_ROWS = [
    [0.3304, 0.5643, 0.2362, 0.1929, 0.2400, 0.6672, 0.5217, 0.4471],
    [0.0433, 0.2996, 0.9913, 0.4336, 0.8540, 0.8522, 0.0408, 0.1014],
]
_COLUMNS = [
    [0.3504, 0.1163, 0.5554, 0.0440, 0.2444, 0.4698, 0.1331, 0.0408],
    [0.3369, 0.3850, 0.5531, 0.2904, 0.6650, 0.5640, 0.5830, 0.8508],
]
_FIVE_UPDATES = {"x": np.zeros((1, 2, 3, 4), np.float32), "updates": np.ones(5, np.float32)}
_COORDINATES = tuple(Name(f"index{axis}") for axis in range(4))
_AS_SUBSCRIPT = _FIVE_UPDATES | {name.name: np.zeros(5, np.int64) for name in _COORDINATES}

EXAMPLES = {
    "masked_scatter, equal shapes": Example(
        Operation.MASKED_SCATTER, {"x": np.zeros((2, 5), np.int32), "mask": _MASK, "updates": _SOURCE}
    ),
    "masked_scatter, tensor broadcast": Example(
        Operation.MASKED_SCATTER, {"x": np.zeros(5, np.int32), "mask": _MASK, "updates": _SOURCE}
    ),
    "masked_scatter, mask broadcast": Example(
        Operation.MASKED_SCATTER, {"x": np.zeros((2, 5), np.int32), "mask": _MASK[0], "updates": _SOURCE}
    ),
    "scatter, dim 0": Example(
        Operation.SCATTER_ELEMENTS,
        {"x": np.zeros((3, 8), np.float32), "axis": 0, "index": _INDEX, "updates": _floats(_ROWS)},
    ),
    "scatter, dim 1": Example(
        Operation.SCATTER_ELEMENTS,
        {"x": np.zeros((8, 3), np.float32), "axis": 1, "index": _INDEX.T, "updates": _floats(_COLUMNS).T},
        transposed=True,
    ),
    "tensor_scatter_add": Example(Operation.SCATTER_ND, {**_FIVE_UPDATES, "index": np.zeros((5, 4), np.int64)}),
    "tensor_scatter_add as a subscript": Example(Operation.SUBSCRIPT_WRITE, {**_AS_SUBSCRIPT, "key": _COORDINATES}),
    "tensor_scatter_add as index_put": Example(Operation.SUBSCRIPT_WRITE, {**_AS_SUBSCRIPT, "indices": _COORDINATES}),
    "scatter_mul": Example(
        Operation.SCATTER_SLICES,
        {
            "x": _floats([[1, 2, 3], [1, 2, 3]]),
            "index": np.array([0, 1], np.int32),
            "updates": _floats([[1, 3, 5], [2, 4, 6]]),
        },
    ),
}
