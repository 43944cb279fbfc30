"""Calls that may affect each other: valid and invalid ones in turn, one call twice, and calls from several threads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from scattercheck.contracts.contract import Contract, Holder
from scattercheck.modes.mode import Mode, Read
from scattercheck.modes.variant import THREADED_CALLS, Variant
from scattercheck.strategies.labels import topic
from scattercheck.strategies.space import Form, Space

if TYPE_CHECKING:
    from scattercheck.oracles.batch import Batch
    from scattercheck.oracles.judge import Demands, Failure, Outcome
    from scattercheck.strategies.structure import Structure

# Threads overlap only in long calls, and on a busy machine not every time.
LONG_CALL = 1000
RACES = 5


def _judge_second_call(demands: Demands, outcome: Outcome) -> Failure | None:
    from scattercheck.oracles.judge import compare, unchanged

    first = outcome.outputs[0]
    again = unchanged("result of the same call again", "nondeterministic", first.flat(), first.shape)
    # A race that spoils the first call is a wrong result, and so is one that spoils the second.
    wrong = demands.result and compare(demands.result, outcome, outcome.outputs[1], 1)
    return wrong or compare(again, outcome._replace(first=0), outcome.outputs[1], 1)


class CallSequence(Mode):
    def fits(self, contract: Contract, variant: Variant) -> bool:
        side_effect = contract.writes == "out" or bool(contract.writes and contract.holder is not Holder.TENSOR)
        if (variant.threads and not contract.locks) or (variant.twice and side_effect):
            return False
        return super().fits(contract, variant)

    def space(self, forms: tuple[Form, ...], layouts: tuple[str, ...]) -> Space:
        return Space(forms=forms, layouts=layouts, threaded=True)

    def turns(self, space: Space, structure: Structure, variant: Variant) -> Sequence[Structure]:
        """A call that breaks a rule takes turns with its valid twin."""
        from scattercheck.strategies.structure import build

        valid = {label: value for label, value in structure.unusual.items() if topic(label) not in ("flaw", "outlier")}
        return (build(space, valid), structure) * 3 if len(valid) < len(structure.unusual) else ()

    def repeats(self, structure: Structure, variant: Variant) -> int:
        return RACES if variant.threads and structure.elements > LONG_CALL else 1

    def times(self, variant: Variant) -> int:
        return THREADED_CALLS if variant.threads else 1

    def makes_invalid_calls(self, variant: Variant) -> bool:
        return not (variant.threads or variant.twice)

    def works_on_copy(self, variant: Variant) -> bool:
        return variant.twice

    def demands(self, plain: Demands, batch: Batch, structure: Structure, variant: Variant) -> Demands:
        return replace(plain, judge_more=_judge_second_call) if variant.twice else plain

    def ends_by_chance(self, variant: Variant) -> bool:
        return variant.threads

    def is_race(self, failure: Failure, variant: Variant) -> bool:
        return self.ends_by_chance(variant) or (variant.twice and failure.where == 1)

    def rule(self, failure: Failure, variant: Variant) -> str:
        lost = variant.threads and failure.kind == "wrong-value"
        return "An update that is documented to take a lock is not lost when several threads make it." * lost

    def circumstances(self, variant: Variant) -> Sequence[str]:
        return ["called from several threads, with a lock"] * variant.threads

    def has_more_outputs(self, variant: Variant) -> bool:
        return variant.twice

    def comparison(self, failure: Failure, read: Read) -> list[str]:
        if failure.kind != "nondeterministic":
            return []
        return [
            f"expected, actual = {read('result')}, {read('others[0]')}  # the same call, twice",
            'print("expected:", expected)',
            'print("actual:  ", actual)',
            "ok = np.array_equal(actual, expected, equal_nan=True)",
        ]


MODE = CallSequence(name="sequence", strict=True)
