"""All that the engine knows about a mode. It never asks for one by name.

`list` loads every mode, so a mode imports NumPy, and whatever needs it, only in the methods that do.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scattercheck.contracts.contract import Contract, Holder
from scattercheck.modes.variant import Variant
from scattercheck.oracles.rules import Rules
from scattercheck.strategies.space import Form, Space

if TYPE_CHECKING:
    from scattercheck.oracles.batch import Batch
    from scattercheck.oracles.dtypes import Array
    from scattercheck.oracles.judge import Demands, Failure
    from scattercheck.strategies.structure import Structure

# Gives the expression that turns a tensor of the case's dtype into a NumPy array.
Read = Callable[[str], str]


@dataclass(frozen=True, kw_only=True)
class Mode:
    """As it stands, a mode whose program takes the call's tensors and returns its result."""

    name: str
    # The mode that its calls must end like. A failure that shows there too is that mode's.
    reference: str | None = "eager"
    # Keys of Contract.overrides that apply, after its own name and before the device.
    rule_keys: tuple[str, ...] = ()
    # It is about faults of memory and state, so its workers have heap checks and no past.
    strict: bool = False
    # It transforms a function: an in-place call works on a copy.
    transforms: bool = False
    # Its share of the work that a profile gives a mode.
    work: float = 1.0

    def rules(self, contract: Contract, device: str) -> Rules:
        keys = (self.name, *self.rule_keys, device)
        return next((contract.overrides[key] for key in keys if key in contract.overrides), contract.rules)

    def fits(self, contract: Contract, variant: Variant) -> bool:
        # A recipe is only held against its meaning.
        if contract.recipe and self.reference is not None:
            return False
        # A write to `out` or to a variable is a side effect: it has no derivative, and cannot be made on a copy.
        if self.transforms and contract.writes and (contract.writes == "out" or contract.holder is not Holder.TENSOR):
            return False
        return contract.holder in variant.holders

    # Inputs

    def space(self, forms: tuple[Form, ...], layouts: tuple[str, ...]) -> Space:
        return Space(forms=forms, layouts=layouts)

    def turns(self, space: Space, structure: Structure, variant: Variant) -> Sequence[Structure]:
        """What to run, one call each, in place of a batch of the structure. Empty to run the batch."""
        return ()

    def repeats(self, structure: Structure, variant: Variant) -> int:
        """How often to run a batch."""
        return 1

    def makes_invalid_calls(self, variant: Variant) -> bool:
        return True

    def invalid(self, batch: Batch, structure: Structure) -> Batch:
        """What to make the arguments of, where each fill of the batch breaks a rule."""
        return batch

    def times(self, variant: Variant) -> int:
        """How often the program makes its call on one tensor."""
        return 1

    def arguments(self, batch: Batch, structure: Structure) -> dict[str, Array]:
        """The tensors of the program, each with a leading axis of calls."""
        return dict(batch.arrays)

    def placeholders(self, demands: Demands, structure: Structure) -> Mapping[str, str]:
        """What a variant's program may use besides $params."""
        return {}

    # Judge

    def works_on_copy(self, variant: Variant) -> bool:
        """Whether an in-place call leaves the caller's tensor alone."""
        return self.transforms or variant.isolated

    def demands(self, plain: Demands, batch: Batch, structure: Structure, variant: Variant) -> Demands:
        """Add the mode's own inputs, and the judge of its own outputs."""
        return plain

    def ends_by_chance(self, variant: Variant) -> bool:
        """Whether one call may work now and raise the next time, so that neither says what is supported."""
        return False

    def is_race(self, failure: Failure, variant: Variant) -> bool:
        """Whether such a failure shows by chance, so that there is nothing to shrink it by."""
        return self.ends_by_chance(variant)

    def rule(self, failure: Failure, variant: Variant) -> str:
        """The rule that a failure breaks, if it is one of the mode's own."""
        return ""

    def circumstances(self, variant: Variant) -> Sequence[str]:
        """What the summary of a finding should say about the variant."""
        return ()

    # Reproducer

    def has_more_outputs(self, variant: Variant) -> bool:
        """Whether the program returns a tuple. A reproducer calls its parts `result` and `others`."""
        return False

    def comparison(self, failure: Failure, read: Read) -> list[str]:
        """For a failure that is not in one tensor: lines that print expected and actual, and set `ok`."""
        return []
