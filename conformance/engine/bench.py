"""Runs the trials of one check in workers, and says which failures are the mode's own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from scattercheck.engine import shared_cases
from scattercheck.engine.hosts import STARTUP_SECONDS, Died, HostFailed, Hung, Worker
from scattercheck.engine.subject import Ready, Subject
from scattercheck.engine.trial import Trial, judged, prepare
from scattercheck.oracles.arguments import Oversized
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.judge import Failure, Outcome, Tensor, judge
from scattercheck.oracles.rules import Condition
from scattercheck.runners.runner import NOT_COMPILED, Variant
from scattercheck.strategies.structure import Structure

# A worker is replaced when it has grown by this many KiB: compilers keep every shape that they have seen.
GROWTH = 700_000
# Or when it has run this many batches, which bounds the call history that may have to be shrunk.
BATCHES = 3000
FATAL = ("crash", "hang")
_ABOUT_VALUES = (Condition.DUPLICATES, Condition.INFINITY, Condition.DENORMAL_SCALAR)


class NotCompiled(Exception):
    """A compiled mode fell back to eager execution, so its results would prove nothing."""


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


class Processes:
    """The workers of one target: one for each set of process-wide settings, started on demand."""

    def __init__(self, target: Ready, timeout: float) -> None:
        self.target = target
        self.timeout = timeout
        self.runs = 0
        self._workers: dict[str, Worker] = {}
        self._first_size: dict[str, int] = {}
        # What each worker has run so far.
        self.history: dict[str, list[Step]] = {}

    def restart(self, setup: str | None = None) -> None:
        for name in list(self._workers) if setup is None else [setup]:
            self._workers.pop(name).close()
            self._first_size.pop(name, None)
            del self.history[name]

    def worker(self, setup: str) -> Worker:
        if setup not in self._workers:
            self._workers[setup], self.history[setup] = Worker(self.target.guarded), []
            error, _ = self._workers[setup].ask(
                STARTUP_SECONDS, "define", f"{self.target.runner.imports}\n{setup}", "0"
            )
            if error is not None:
                raise HostFailed(error)
        return self._workers[setup]

    def patience(self, variant: Variant) -> float:
        """The first compilation in a process takes dozens of times as long as the later ones."""
        return self.timeout * (1 + variant.cost.shape / 40)

    def run(self, trial: Trial, step: Step | None = None) -> Seen:
        setup, (message, sent) = trial.variant.setup, trial.message()
        self.runs += 1
        try:
            replies, size = self.worker(setup).ask(self.patience(trial.variant), *message)
        except Died as death:
            self.restart(setup)
            broken = trial.demands.expectation.detail if trial.demands.result is None else ""
            return Seen(trial, (), [Failure("hang" if isinstance(death, Hung) else "crash", symptom=broken)], death)
        outcomes = [
            Outcome(
                first, calls, error, [Tensor(*t) for t in outputs], [Tensor(*t or sent[n]) for n, t in enumerate(after)]
            )
            for first, calls, error, outputs, after in replies
        ]
        seen = Seen(trial, outcomes, judge(trial.demands, outcomes))
        if step is not None:
            self.history[setup].append(step)
        worn = size - self._first_size.setdefault(setup, size) > GROWTH or len(self.history[setup]) > BATCHES
        if worn or (seen.error is not None and re.search(self.target.runner.poisons, seen.error)):
            self.restart(setup)
        return seen


class Bench:
    def __init__(self, subject: Subject, timeout: float) -> None:
        self.subject = subject
        self.processes = Processes(subject.target, timeout)

    def trial(self, structure: Structure, batch: Batch) -> Trial | None:
        subject = self.subject
        contract, variant = subject.contracts[structure.form.name], subject.variants[structure.variant]
        if structure.dtype == "bfloat16" and subject.runner.bfloat16 is None:
            return None
        try:
            return prepare(
                subject.target, contract, variant, structure, *judged(structure, structure.form.rules, batch, variant)
            )
        except Oversized:
            return None

    def run(self, step: Step) -> Seen | None:
        """None if there is nothing to ask of these cases."""
        trial = self.trial(step.structure, step.batch())
        if trial is None:
            return None
        seen = self.processes.run(trial, step)
        if seen.error is not None and seen.error.startswith(f"AssertionError: {NOT_COMPILED}"):
            raise NotCompiled(NOT_COMPILED)
        return replace(seen, failures=self._own(seen)) if seen.failures else seen

    def eagerly(self, trial: Trial) -> Seen | None:
        """The same cases in eager mode, if this is another mode."""
        target, variant = self.subject.target, self.subject.eager(trial.contract)
        if variant is None:
            return None
        rules = trial.contract.rules_for(self.subject.eager_mode, target.info.device)
        same = prepare(
            target, trial.contract, variant, trial.structure, *judged(trial.structure, rules, trial.batch, variant)
        )
        return None if same is None else self.processes.run(same)

    def _own(self, seen: Seen) -> list[Failure]:
        """What the eager call gets wrong too is left to the eager check, so that one cause is one finding."""
        eager = self.eagerly(seen.trial)
        if eager is None:
            return [failure for failure in seen.failures if not failure.relative]
        if eager.death is not None:
            return []
        eager_faults = {failure.fault for failure in eager.failures if not failure.relative}

        def stands(failure: Failure) -> bool:
            if failure.fault == "accepts-invalid":
                # Where the eager call refuses the index dtype, or the values decide, its error is about something else.
                index_dtype, condition = seen.trial.structure.index_dtype, seen.trial.demands.expectation.condition
                if index_dtype not in (None, *seen.trial.contract.rules.index_dtypes) or condition in _ABOUT_VALUES:
                    return False
                return not eager.returned and not self.lacks_kernel(eager.error)
            # Nothing is asked of a call that the eager mode refuses, unless only this mode has a kernel.
            refused = failure.fault == "rejects-valid" or not self.lacks_kernel(eager.error)
            if eager.error is not None and refused and failure.fault not in FATAL:
                return False
            if failure.fault in ("mutates-input", *FATAL):
                return failure.fault not in eager_faults
            return not eager_faults & {"wrong-value", "wrong-shape", "wrong-dtype", "wrong-gradient"}

        return [failure for failure in seen.failures if stands(failure)]

    def lacks_kernel(self, error: str | None) -> bool:
        return error is not None and re.search(self.subject.runner.no_kernel, error) is not None
