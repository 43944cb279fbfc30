"""What the modes that differentiate have in common."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import prod

import numpy as np

from scattercheck.modes.mode import Mode
from scattercheck.modes.variant import Variant
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.dtypes import Array, DType, Shape
from scattercheck.oracles.judge import Demands
from scattercheck.oracles.judge_derivatives import differentiated
from scattercheck.strategies.structure import Structure

_SIGNED = np.array([1, -2, 3, -1, 2, -4, 5])


def signed(batch: Batch, shape: Shape, dtype: DType, first: int) -> Array:
    """Weights that differ in size and sign, so that a gradient in the wrong place shows."""
    steps = np.arange(batch.fills)[:, None] + np.arange(prod(shape)) + batch.first + first
    values = _SIGNED[steps % 7] + 1j * _SIGNED[(steps + 4) % 7] if dtype.kind == "c" else _SIGNED[steps % 7]
    return np.asarray(values).astype(dtype).reshape(batch.fills, *shape)


@dataclass(frozen=True, kw_only=True)
class Derivative(Mode):
    """$wrt are the arguments to differentiate by."""

    transforms: bool = True

    def placeholders(self, demands: Demands, structure: Structure) -> Mapping[str, str]:
        return {"wrt": ", ".join(differentiated(demands)) + ","}

    def has_more_outputs(self, variant: Variant) -> bool:
        return True
