"""Forward-mode derivatives.

A program also takes $tangents, one for each of $wrt. It returns the result and its tangent.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from scattercheck.modes.derivatives import Derivative
from scattercheck.modes.variant import Variant
from scattercheck.strategies.space import Form, Space

if TYPE_CHECKING:
    from scattercheck.oracles.batch import Batch
    from scattercheck.oracles.judge import Demands
    from scattercheck.strategies.structure import Structure


class Tangent(Derivative):
    def space(self, forms: tuple[Form, ...], layouts: tuple[str, ...]) -> Space:
        """No views, as a tangent must have the layout of its tensor."""
        return Space(forms=forms, smooth=True)

    def placeholders(self, demands: Demands, structure: Structure) -> Mapping[str, str]:
        return {**super().placeholders(demands, structure), "tangents": ", ".join(demands.extras) + ","}

    def demands(self, plain: Demands, batch: Batch, structure: Structure, variant: Variant) -> Demands:
        from scattercheck.oracles.judge_derivatives import differentiated, judge_tangent, signed

        tangents = {
            f"{name}_tangent": signed(batch, plain.arguments[name].shape[1:], plain.arguments[name].dtype, 2 * number)
            for number, name in enumerate(differentiated(plain))
        }
        return replace(plain, extras=tangents, judge_more=judge_tangent)


MODE = Tangent(name="jvp", rule_keys=("grad",))
