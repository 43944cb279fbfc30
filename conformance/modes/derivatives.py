"""What the modes that differentiate have in common."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scattercheck.contracts.contract import Contract
from scattercheck.modes.mode import Mode
from scattercheck.modes.variant import Variant

if TYPE_CHECKING:
    from scattercheck.oracles.judge import Demands
    from scattercheck.strategies.structure import Structure


@dataclass(frozen=True, kw_only=True)
class Derivative(Mode):
    """$wrt are the arguments to differentiate by."""

    transforms: bool = True

    def fits(self, contract: Contract, variant: Variant) -> bool:
        return contract.operation.has_derivative and super().fits(contract, variant)

    def placeholders(self, demands: Demands, structure: Structure) -> Mapping[str, str]:
        from scattercheck.oracles.judge_derivatives import differentiated

        return {"wrt": ", ".join(differentiated(demands)) + ","}

    def has_more_outputs(self, variant: Variant) -> bool:
        return True
