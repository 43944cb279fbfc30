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

    @classmethod
    def of(cls, **arguments: Any) -> Self:
        """A single case."""
        arrays = {name: value[None] for name, value in arguments.items() if isinstance(value, np.ndarray)}
        return cls(1, arrays, {name: value for name, value in arguments.items() if name not in arrays})

    def only(self, fill: int) -> "Batch":
        return Batch(1, {name: array[fill : fill + 1] for name, array in self.arrays.items()}, self.constants)
