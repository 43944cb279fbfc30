"""Forward-mode derivatives.

A program also takes $tangents, one for each of $wrt. It returns the result and its tangent.
"""

from collections.abc import Mapping
from dataclasses import replace

from scattercheck.modes.derivatives import Derivative, signed
from scattercheck.modes.variant import Variant
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.judge import Demands
from scattercheck.oracles.judge_derivatives import differentiated, judge_tangent
from scattercheck.strategies.space import Form, Space
from scattercheck.strategies.structure import Structure


class Tangent(Derivative):
    def space(self, forms: tuple[Form, ...], layouts: tuple[str, ...]) -> Space:
        """No views, as a tangent must have the layout of its tensor."""
        return Space(forms=forms, smooth=True)

    def placeholders(self, demands: Demands, structure: Structure) -> Mapping[str, str]:
        return {**super().placeholders(demands, structure), "tangents": ", ".join(demands.extras) + ","}

    def demands(self, plain: Demands, batch: Batch, structure: Structure, variant: Variant) -> Demands:
        tangents = {
            f"{name}_tangent": signed(batch, plain.arguments[name].shape[1:], plain.arguments[name].dtype, 2 * number)
            for number, name in enumerate(differentiated(plain))
        }
        return replace(plain, extras=tangents, judge_more=judge_tangent)


MODE = Tangent(name="jvp", rule_keys=("grad",))
