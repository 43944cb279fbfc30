"""Makes the trials of one check, and says which failures are the mode's own."""

import re
from dataclasses import replace

from scattercheck.engine.processes import FATAL, STRICT_MODES, Processes, Seen, Step
from scattercheck.engine.subject import Subject
from scattercheck.engine.trial import Trial, judged, prepare
from scattercheck.oracles.arguments import Oversized
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.judge import Failure
from scattercheck.oracles.rules import Condition
from scattercheck.runners.runner import NOT_COMPILED
from scattercheck.strategies.structure import Structure

_ABOUT_VALUES = (Condition.DUPLICATES, Condition.INFINITY, Condition.DENORMAL_SCALAR)


class NotCompiled(Exception):
    """A compiled mode fell back to eager execution, so its results would prove nothing."""


class Bench:
    def __init__(self, subject: Subject, timeout: float) -> None:
        self.subject = subject
        self.processes = Processes(subject.target, timeout, strict=subject.mode in STRICT_MODES)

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
