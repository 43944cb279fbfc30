"""What a batch of cases comes to, and the count of that for a check."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from scattercheck.engine.execute.pool import Execution
from scattercheck.engine.generate.skips import Skip
from scattercheck.oracles.judge import Failure


class Reason(StrEnum):
    """The excuses that hold in every mode. A runner adds those of each of its variants."""

    NO_KERNEL = "the simplest call with these dtypes raises"
    INDEX_DTYPE = "the index dtype is not documented"
    MEMORY = "out of memory, where a table of indices against positions would exceed the worker's limit"
    REFERENCE_REFUSES = "the reference mode refuses the call too, and may"
    REFERENCE_FAILS = "the call fails in the reference mode too"
    NOTHING_WORKS = "no valid call works"


@dataclass(frozen=True)
class Skipped:
    reason: Skip
    calls: int


@dataclass(frozen=True)
class Excused:
    """It was executed, and what went wrong does not count against this check."""

    reason: str
    execution: Execution


@dataclass(frozen=True)
class Judged:
    """Without failures, its outcome was admissible."""

    execution: Execution
    failures: tuple[Failure, ...] = ()


Ruling = Skipped | Excused | Judged


@dataclass
class Tally:
    """Each call that a check draws is counted here once."""

    judged: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    excused: Counter[str] = field(default_factory=Counter)
    # Of the judged ones: whether a valid call has returned, and which structures and classes of input they had.
    has_valid: bool = False
    structures: set[int] = field(default_factory=set)
    classes: set[str] = field(default_factory=set)

    def add(self, ruling: Ruling) -> None:
        if isinstance(ruling, Skipped):
            self.skipped[ruling.reason.value] += ruling.calls
            return
        execution, trial = ruling.execution, ruling.execution.trial
        calls = sum(outcome.calls for outcome in execution.outcomes) or 1
        if calls < trial.calls:
            self.skipped[Skip.BATCH_ENDED.value] += trial.calls - calls
        if isinstance(ruling, Excused):
            self.excused[str(ruling.reason)] += calls
            return
        self.judged += calls
        self.has_valid |= trial.demands.result is not None and execution.returned
        self.structures.add(hash(tuple(trial.structure.unusual.items())))
        self.classes.update(trial.structure.classes())

    def excuse_all(self) -> None:
        """Where no valid call works, a refusal of an invalid one shows nothing."""
        self.excused += Counter({Reason.NOTHING_WORKS.value: self.judged})
        self.judged = 0
        self.structures.clear()
        self.classes.clear()
