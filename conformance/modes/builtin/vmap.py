"""The call mapped over an axis, and held against the oracle in a loop.

The tensors of a program have the extra axes in $in_axes. It returns the results along a new first axis.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from scattercheck.modes.mode import Mode
from scattercheck.modes.variant import Variant
from scattercheck.strategies.space import Form, Space

if TYPE_CHECKING:
    from scattercheck.oracles.batch import Batch
    from scattercheck.oracles.dtypes import Array
    from scattercheck.oracles.judge import Demands
    from scattercheck.strategies.structure import Structure


class Mapped(Mode):
    def space(self, forms: tuple[Form, ...], layouts: tuple[str, ...]) -> Space:
        """No views, as a mapped axis already makes each example one."""
        return Space(forms=forms, mapped=True)

    def invalid(self, batch: Batch, structure: Structure) -> Batch:
        """One example of each call keeps its bad index, and the others get zeros.

        If all had one, the first or the last would point outside the whole tensor, and its error would hide that the
        others reach into their neighbours. The examples take turns, from the middle one on.
        """
        import numpy as np

        call, example = np.divmod(batch.first + np.arange(batch.fills), structure.examples)
        is_bad = example == (call + (structure.examples - 1) // 2) % structure.examples
        arrays = dict(batch.arrays)
        for name in structure.mapped:
            if f"outlier.{name}" in structure.unusual:
                arrays[name] = arrays[name].copy()
                arrays[name][~is_bad] = 0
        return replace(batch, arrays=arrays)

    def arguments(self, batch: Batch, structure: Structure) -> dict[str, Array]:
        import numpy as np

        examples, found = structure.examples, {}
        for name, array in batch.arrays.items():
            grouped, axis = (
                array.reshape(len(array) // examples, examples, *array.shape[1:]),
                structure.mapped.get(name),
            )
            found[name] = grouped[:, 0] if axis is None else np.moveaxis(grouped, 1, axis + 1)
        return found

    def placeholders(self, demands: Demands, structure: Structure) -> Mapping[str, str]:
        return {"in_axes": repr(tuple(structure.mapped.get(name) for name in demands.arguments))}

    def demands(self, plain: Demands, batch: Batch, structure: Structure, variant: Variant) -> Demands:
        return replace(plain, examples=(structure.examples,))


MODE = Mapped(name="vmap", transforms=True)
