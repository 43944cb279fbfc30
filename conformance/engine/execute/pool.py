"""The workers that one check runs its trials in."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from scattercheck.engine.execute.health import StartedTarget
from scattercheck.engine.execute.hosts import STARTUP_SECONDS, Address, Died, HostFailed, Hung, Worker
from scattercheck.engine.execute.trial import Packed, Trial
from scattercheck.engine.generate.cases import Cases
from scattercheck.modes.variant import Variant
from scattercheck.oracles.judge import Failure, Outcome, Tensor, judge

# A worker is replaced when it has grown by this many KiB: compilers keep every shape that they have seen.
GROWTH = 700_000
# Or when it has run this many batches, which bounds the call history that may have to be shrunk.
BATCHES = 3000
# A trial is slow if it takes this share of the time that makes a hang. A hasty one is then given up.
HASTY = 1 / 6


@dataclass(frozen=True)
class Execution:
    """A trial, what came of it, and all that the oracle holds against that."""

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
    history: list[Cases] = field(default_factory=list)
    first_size: int | None = None


# A worker that an earlier check of this process has left, and whose settings. Starting one costs more than many checks.
_spare: dict[tuple[Address, str, str], _Process] = {}


class WorkerPool:
    """The workers of one target: one for each set of process-wide settings, started on demand.

    `guarded` workers have heap checks. `shortcuts` is source that each runs first. With `inherits`, the pool starts
    from the workers that an earlier check has handed on. With `rests`, they are stopped between requests.
    """

    def __init__(
        self,
        target: StartedTarget,
        timeout: float,
        *,
        guarded: bool = True,
        shortcuts: str = "",
        inherits: bool = False,
        rests: bool = False,
    ) -> None:
        self._rests = rests
        self.target = target
        self.timeout = timeout
        self.slow_trials = 0
        self._is_hasty = False
        self._shortcuts = shortcuts
        self._address = target.guarded if guarded else target.plain
        self._inherits = inherits
        self._processes: dict[str, _Process] = {}

    def history(self, variant: Variant) -> list[Cases]:
        return self._processes[variant.setup].history if variant.setup in self._processes else []

    def restart(self, setup: str | None = None) -> None:
        self._inherits = False
        for name in list(self._processes) if setup is None else [setup]:
            self._processes.pop(name).worker.close()

    def hand_on(self) -> None:
        """Leave the workers to the next check, in place of any others, unless something has gone wrong in them."""
        if self._inherits and self._processes:
            while _spare:
                _spare.popitem()[1].worker.close()
            for setup, process in self._processes.items():
                _spare[self._address, self._shortcuts, setup] = replace(process, history=[])
            self._processes.clear()
        self.restart()

    def _worker(self, setup: str) -> Worker:
        if setup not in self._processes and self._inherits and (self._address, self._shortcuts, setup) in _spare:
            self._processes[setup] = _spare.pop((self._address, self._shortcuts, setup))
        if setup not in self._processes:
            worker = Worker(self._address, rests=self._rests)
            self._processes[setup] = _Process(worker)
            source = f"{self.target.runner.imports}\n{self._shortcuts}\n{setup}"
            error, _ = worker.ask(STARTUP_SECONDS, "define", source, "0")
            if error is not None:
                raise HostFailed(error)
        return self._processes[setup].worker

    def patience(self, variant: Variant) -> float:
        """The first compilation in a process takes dozens of times as long as the later ones."""
        whole = self.timeout * (1 + variant.cost.shape / 40)
        return min(whole * HASTY + variant.cost.error / 500, whole) if self._is_hasty else whole

    @contextmanager
    def hasty(self, is_hasty: bool) -> Iterator[None]:
        """For trials whose only question is whether they fail in some other way than by a hang."""
        self._is_hasty = is_hasty
        try:
            yield
        finally:
            self._is_hasty = False

    def evaluate(self, variant: Variant, source: str, expression: str) -> object:
        """Run source in the variant's worker. Gives the value of the expression, or None if either fails."""
        try:
            return self._worker(variant.setup).ask(self.patience(variant), "define", source, expression)[1]
        except Died:
            self.restart(variant.setup)
            return None

    def run(self, trial: Trial, cases: Cases | None = None) -> Execution:
        """`cases` go into the worker's history."""
        variant, (message, sent) = trial.binding.variant, trial.message()
        worker, started = self._worker(variant.setup), time.monotonic()
        try:
            replies, size = worker.ask(self.patience(variant), *message, may_stall=variant.cost.error > 0)
        except Died as death:
            self.restart(variant.setup)
            broken = trial.demands.expectation.detail if trial.demands.result is None else ""
            return Execution(trial, (), [Failure("hang" if isinstance(death, Hung) else "crash", detail=broken)], death)
        finally:
            self.slow_trials += time.monotonic() - started >= self.patience(variant) * (1 if self._is_hasty else HASTY)
        outcomes = read_outcomes(replies, sent)
        execution, process = Execution(trial, outcomes, judge(trial.demands, outcomes)), self._processes[variant.setup]
        if cases is not None:
            process.history.append(cases)
        process.first_size = process.first_size or size
        worn = size - process.first_size > GROWTH or len(process.history) > BATCHES
        if worn or (execution.error is not None and re.search(self.target.runner.poisons, execution.error)):
            self.restart(variant.setup)
        return execution


def read_outcomes(replies: Sequence[Any], sent: Sequence[Packed]) -> list[Outcome]:
    """A worker does not send back a tensor that is as it was sent."""
    outcomes = []
    for first, calls, error, outputs, after, shared in replies:
        arguments = [Tensor(*tensor or sent[number]) for number, tensor in enumerate(after)]
        outcomes.append(Outcome(first, calls, error, [Tensor(*tensor) for tensor in outputs], arguments, shared))
    return outcomes
