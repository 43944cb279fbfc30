"""Reverse-mode derivatives.

A program takes $params$and_weights, and pulls $weights back. It returns the result, then the gradient of each of $wrt,
conjugated as in PyTorch.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from scattercheck.modes.derivatives import Derivative
from scattercheck.modes.mode import Read
from scattercheck.modes.variant import Variant
from scattercheck.strategies.space import Form, Space

if TYPE_CHECKING:
    from scattercheck.oracles.batch import Batch
    from scattercheck.oracles.judge import Demands, Failure
    from scattercheck.strategies.structure import Structure


class Gradient(Derivative):
    def space(self, forms: tuple[Form, ...], layouts: tuple[str, ...]) -> Space:
        return Space(forms=forms, layouts=layouts, smooth=True)

    def placeholders(self, demands: Demands, structure: Structure) -> Mapping[str, str]:
        """Nobody knows the shape and dtype of what an invalid call returns, so it serves as its own weights."""
        parameter, weights = (", weights", "weights") if demands.extras else ("", "result")
        return {**super().placeholders(demands, structure), "and_weights": parameter, "weights": weights}

    def demands(self, plain: Demands, batch: Batch, structure: Structure, variant: Variant) -> Demands:
        from scattercheck.oracles.judge_derivatives import judge_gradients, signed

        result = plain.expectation.result
        if result is None:
            return plain
        weights = signed(batch, result.shape, result.dtype, 0)
        return replace(plain, extras={"weights": weights}, judge_more=judge_gradients)

    def comparison(self, failure: Failure, read: Read) -> list[str]:
        if failure.total is None:
            return []
        due, slack = failure.total
        return [
            f"actual = sum({read('gradient')}.astype(type({due!r})).sum() for gradient in others)",
            f'print("expected: gradients that add up to", {due!r}, "however ties are shared")',
            'print("actual:  ", actual, others)',
            f"ok = abs(actual - {due!r}) <= {slack:.3g}",
        ]


MODE = Gradient(name="grad")
