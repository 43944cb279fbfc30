"""One failure with the cases that showed it, and what tells it from others of its kind."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from scattercheck.engine.execute.latitude import writes_what_it_reads
from scattercheck.engine.execute.pool import Execution
from scattercheck.engine.execute.trial import Trial
from scattercheck.engine.generate.cases import Cases
from scattercheck.oracles.judge import FATAL, Failure
from scattercheck.oracles.rules import Stance
from scattercheck.strategies.sharing import SHARED
from scattercheck.strategies.structure import Structure

_ABOUT_INDICES = ("bad_index", "negative_index")
# What varies in one error from input to input, and from build to build: shapes, names, dtypes, numbers and paths.
_DETAILS = re.compile(
    r"\[[^\]]*\]|\([^)]*\)|\{[^}]*\}|'\w+'|[^\s(]*/\S+|\bname: ?\S*$"
    r"|(?i:b?float|u?int|complex|bool|half|double|long|short|byte|char)|[\d-]"
)


class Symptom(NamedTuple):
    """What stays the same from one input with a cause to the next. None of it is in scattercheck's own wording."""

    kind: str
    # The framework's error, the code of the rule that the call breaks, or the argument that is wrong.
    text: str = ""

    @property
    def is_unchecked_rule(self) -> bool:
        """Whether the cause is that one rule goes unchecked, in whichever way the call came to break it."""
        return self.kind in ("accepts-invalid", *FATAL) and self.text not in ("", *_ABOUT_INDICES)

    def accounts_for(self, other: "Symptom") -> bool:
        """A crash of valid calls accounts for that of an invalid one too."""
        return self == other or (self.kind == other.kind and self.kind in FATAL and not self.text)

    def when_stateful(self) -> "Symptom":
        """State that earlier calls have spoilt shows in whichever call and tensor comes next."""
        return self if self.kind == "rejects-valid" else Symptom(self.kind)


def without_details(error: str) -> str:
    return " ".join(_DETAILS.sub("", error).split())[:120]


def symptom_of(failure: Failure, trial: Trial) -> Symptom:
    kind, where, rule = failure.kind, failure.where, trial.demands.expectation.rule
    if kind == "rejects-valid":
        return Symptom(kind, without_details(failure.detail))
    if kind in FATAL and rule in _ABOUT_INDICES:
        return Symptom(kind, _ABOUT_INDICES[0])
    if kind in ("accepts-invalid", *FATAL):
        return Symptom(kind, rule)
    if kind == "mutates-input" and (shared := trial.structure.handover.shared) and where == SHARED[shared].whole:
        # The tensor is two arguments, and is changed as the second.
        where = SHARED[shared].part
    # Of several wrong outputs, such as gradients, the values decide which is seen first. So they are not told apart.
    name = "" if isinstance(where, int) else re.sub(r"\d", "", where)
    # What an undefined call does is only a difference, so it must not account for the same in any other call.
    stance = trial.demands.expectation.stance
    return Symptom(kind, f"{name}, {stance.name}" if stance is Stance.UNDEFINED else name)


@dataclass(frozen=True)
class Evidence:
    # Any earlier calls that it needs, then the failing one.
    steps: tuple[Cases, ...]
    execution: Execution
    failure: Failure
    # Above 1 for a race: how many times the steps are run to show it.
    rounds: int = 1

    @property
    def is_stateful(self) -> bool:
        """It needs earlier calls, or does not always show."""
        return len(self.steps) > 1 or self.rounds > 1

    @property
    def is_violation(self) -> bool:
        """Only differences: a result that shows an overlap, and all that an undefined call does short of dying."""
        if self.failure.kind == "wrong-value" and writes_what_it_reads(self.trial.binding, self.structure.handover):
            return False
        return self.failure.kind in FATAL or self.trial.demands.expectation.stance is not Stance.UNDEFINED

    @property
    def structure(self) -> Structure:
        return self.steps[-1].structure

    @property
    def trial(self) -> Trial:
        return self.execution.trial

    @property
    def symptom(self) -> Symptom:
        return symptom_of(self.failure, self.trial)
