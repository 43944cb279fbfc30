"""The workers that one check runs its trials in."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from scattercheck.engine import shared_cases
from scattercheck.engine.hosts import STARTUP_SECONDS, Address, Died, HostFailed, Hung, Worker
from scattercheck.engine.subject import Ready
from scattercheck.engine.trial import Trial
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.dtypes import Shape
from scattercheck.oracles.judge import Failure, Outcome, Tensor, judge
from scattercheck.runners.runner import Variant
from scattercheck.strategies.structure import Structure

# A worker is replaced when it has grown by this many KiB: compilers keep every shape that they have seen.
GROWTH = 700_000
# Or when it has run this many batches, which bounds the call history that may have to be shrunk.
BATCHES = 3000
CRAWL = 1 / 6
FATAL = ("crash", "hang")
STRICT_MODES = ("eager", "sequence")


class Step(NamedTuple):
    """A batch, as what generates it."""

    structure: Structure
    seed: int
    calls: int
    # The one call to make, or all of them.
    call: int | None = None

    def batch(self) -> Batch:
        each = self.structure.examples
        batch = shared_cases.filled(self.structure, self.seed, self.calls * each)
        return batch if self.call is None else batch.only(self.call * each, each)


@dataclass(frozen=True)
class Seen:
    """A trial, and what came of it."""

    trial: Trial
    outcomes: Sequence[Outcome]
    failures: Sequence[Failure]
    death: Died | None = None

    @property
    def error(self) -> str | None:
        return next((outcome.error for outcome in self.outcomes if outcome.error is not None), None)

    @property
    def returned(self) -> bool:
        return any(outcome.error is None for outcome in self.outcomes)


@dataclass
class _Process:
    worker: Worker
    # What it has run for this check.
    history: list[Step] = field(default_factory=list)
    first_size: int | None = None


# A worker that an earlier check of this process has left, and whose settings. Starting one costs more than many checks.
_spare: dict[tuple[Address, str, str], _Process] = {}


class Processes:
    """The workers of one target: one for each set of process-wide settings, started on demand.

    A `strict` check searches for faults of memory and state, so its workers have heap checks and no past.
    """

    def __init__(self, target: Ready, timeout: float, strict: bool = True) -> None:
        self.target = target
        self.timeout = timeout
        self.runs = 0
        self.deaths = 0
        # How many trials have taken a good part of the time that makes a hang.
        self.crawls = 0
        # Source for the workers that are started from now on.
        self.shortcuts = ""
        self._address = target.guarded if strict else target.plain
        self._may_inherit = not strict
        self._processes: dict[str, _Process] = {}

    def history(self, setup: str) -> list[Step]:
        return self._processes[setup].history if setup in self._processes else []

    def restart(self, setup: str | None = None) -> None:
        self._may_inherit = False
        for name in list(self._processes) if setup is None else [setup]:
            self._processes.pop(name).worker.close()

    def hand_on(self) -> None:
        """Leave the workers to the next check, in place of any others, unless something has gone wrong in them."""
        if self._may_inherit and self._processes:
            while _spare:
                _spare.popitem()[1].worker.close()
            for setup, process in self._processes.items():
                _spare[self._address, self.shortcuts, setup] = replace(process, history=[])
            self._processes.clear()
        self.restart()

    def worker(self, setup: str) -> Worker:
        if setup not in self._processes and self._may_inherit and (self._address, self.shortcuts, setup) in _spare:
            self._processes[setup] = _spare.pop((self._address, self.shortcuts, setup))
        if setup not in self._processes:
            worker = Worker(self._address)
            self._processes[setup] = _Process(worker)
            source = f"{self.target.runner.imports}\n{self.shortcuts}\n{setup}"
            error, _ = worker.ask(STARTUP_SECONDS, "define", source, "0")
            if error is not None:
                raise HostFailed(error)
        return self._processes[setup].worker

    def patience(self, variant: Variant) -> float:
        """The first compilation in a process takes dozens of times as long as the later ones."""
        return self.timeout * (1 + variant.cost.shape / 40)

    def run(self, trial: Trial, step: Step | None = None) -> Seen:
        variant, setup, (message, sent) = trial.variant, trial.variant.setup, trial.message()
        self.runs += 1
        worker, started = self.worker(setup), time.monotonic()
        try:
            replies, size = worker.ask(self.patience(variant), *message, may_stall=variant.cost.error > 0)
        except Died as death:
            self.deaths += 1
            self.restart(setup)
            broken = trial.demands.expectation.detail if trial.demands.result is None else ""
            return Seen(trial, (), [Failure("hang" if isinstance(death, Hung) else "crash", symptom=broken)], death)
        self.crawls += time.monotonic() - started > self.patience(variant) * CRAWL
        outcomes = read_outcomes(replies, sent)
        seen, process = Seen(trial, outcomes, judge(trial.demands, outcomes)), self._processes[setup]
        if step is not None:
            process.history.append(step)
        process.first_size = process.first_size or size
        worn = size - process.first_size > GROWTH or len(process.history) > BATCHES
        if worn or (seen.error is not None and re.search(self.target.runner.poisons, seen.error)):
            self.restart(setup)
        return seen


def read_outcomes(replies: Sequence[Any], sent: Sequence[tuple[str, Shape, bytes]]) -> list[Outcome]:
    """A worker does not send back an argument that is as it was sent."""
    outcomes = []
    for first, calls, error, outputs, after in replies:
        arguments = [Tensor(*tensor or sent[number]) for number, tensor in enumerate(after)]
        outcomes.append(Outcome(first, calls, error, [Tensor(*tensor) for tensor in outputs], arguments))
    return outcomes
