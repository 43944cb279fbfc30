"""What is known about one failure, and how a result or a baseline stores it."""

import re
from dataclasses import dataclass, field

from scattercheck.engine.processes import FATAL, Seen, Step
from scattercheck.engine.shrink import Trigger
from scattercheck.oracles.judge import Failure
from scattercheck.oracles.rules import Condition
from scattercheck.reports import witness as result
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import build

# Bounds on what a stored witness may ask for, since it comes from a file.
MOST_CALLS = 256
MOST_ROUNDS = 1000


_ABOUT_INDICES = (Condition.BAD_INDEX.value, Condition.NEGATIVE_INDEX.value)
_DETAILS = re.compile(
    r"\[[^\]]*\]|\([^)]*\)|\{[^}]*\}|'\w+'|(?i:b?float|u?int|complex|bool|half|double|long|short|byte|char)|[\d-]"
)


def symptom(failure: Failure) -> str:
    """What stays the same from one input with this cause to the next."""
    if failure.fault in FATAL and failure.symptom in _ABOUT_INDICES:
        return Condition.BAD_INDEX.value
    if failure.fault in ("rejects-valid", "accepts-invalid", *FATAL):
        return _DETAILS.sub("", failure.symptom)[:120]
    return failure.symptom.rstrip("0123456789") if failure.fault == "mutates-input" else ""


def is_missing_check(failure: Failure) -> bool:
    """Whether the cause is that one rule about shapes goes unchecked, in whichever way the call came to break it."""
    return failure.fault in ("accepts-invalid", *FATAL) and failure.symptom not in ("", *_ABOUT_INDICES)


@dataclass(frozen=True)
class Evidence:
    # Any earlier calls that it needs, then the failing one.
    steps: tuple[Step, ...]
    seen: Seen
    failure: Failure
    rounds: int = 1
    trigger: Trigger = field(default_factory=dict)
    # The class of input that a fault in the baseline has spread to, which makes this one new.
    spread: str = ""

    @property
    def stateful(self) -> bool:
        """It needs earlier calls, or does not always show."""
        return len(self.steps) > 1 or self.rounds > 1


def to_witness(found: Evidence) -> result.Witness:
    steps = tuple(
        result.Step(
            choices={"form": s.structure.form.name, **s.structure.unusual}, seed=s.seed, fills=s.calls, fill=s.call
        )
        for s in found.steps
    )
    return result.Witness(steps=steps, rounds=found.rounds, trigger=dict(found.trigger), symptom=symptom(found.failure))


def from_witness(space: Space, witness: result.Witness) -> list[Step]:
    """No steps if this version of scattercheck, or of the framework, cannot make them."""
    steps = []
    for stored in witness.steps:
        structure = build(space, stored.choices)
        sound = (
            stored.seed >= 0 and 0 <= (stored.fill or 0) < stored.fills <= MOST_CALLS and witness.rounds <= MOST_ROUNDS
        )
        if not sound or any(structure.choices.get(label) != value for label, value in stored.choices.items()):
            return []
        steps.append(Step(structure, stored.seed, stored.fills, stored.fill))
    return steps
