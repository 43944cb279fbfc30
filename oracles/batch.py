"""Cases that share a structure, held side by side."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from scattercheck.oracles.dtypes import Array


@dataclass(frozen=True)
class Name:
    """Stands for an array inside a constant, such as a tensor in a subscript."""

    name: str

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Batch:
    """Each array has a leading axis with one entry for each fill. The fills share the constants."""

    fills: int
    arrays: Mapping[str, Array]
    constants: Mapping[str, Any]
    # The number of the first fill, if these were cut from a larger batch.
    first: int = 0

    @classmethod
    def of(cls, **arguments: Any) -> Self:
        """A single case."""
        arrays = {name: value[None] for name, value in arguments.items() if isinstance(value, np.ndarray)}
        return cls(1, arrays, {name: value for name, value in arguments.items() if name not in arrays})

    def only(self, fill: int, fills: int = 1) -> "Batch":
        arrays = {name: array[fill : fill + fills] for name, array in self.arrays.items()}
        return Batch(fills, arrays, self.constants, self.first + fill)
