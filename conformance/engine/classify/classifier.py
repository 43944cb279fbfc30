"""The one place where a failure can be set aside. Whatever it sets aside has a reason, and is counted."""

import re
from collections.abc import Callable
from functools import cache
from math import prod

from scattercheck.engine.classify.kernels import Kernels, has_documented_index
from scattercheck.engine.classify.ruling import Excused, Judged, Reason, Ruling, Skipped
from scattercheck.engine.execute.pool import Execution, WorkerPool
from scattercheck.engine.execute.trial import Trial, prepare
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.generate.skips import Skip
from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.modes.variant import NOT_COMPILED
from scattercheck.oracles.judge import DATA, FATAL, Failure
from scattercheck.oracles.rules import Condition

OUT_OF_MEMORY = re.compile(r"(?i)MemoryError|out of memory|\bOOM\b|Resource_?Exhausted|bad_alloc|allocate memory")
# Bytes that a worker may allocate at least. worker/host.py sets the limit.
LEAST_MEMORY = 5 << 29
_ABOUT_VALUES = (Condition.DUPLICATES, Condition.INFINITY, Condition.DENORMAL_SCALAR)
_WRONG_RESULT = {"wrong-value", "wrong-shape", "wrong-dtype", "wrong-gradient"}
# A failure of one of these kinds is the reference mode's only if that has the very same kind.
_APART_FROM_THE_RESULT = ("mutates-input", "aliases-input", *FATAL)

# In place of a reason: the failure counts; or the documentation allows it, so there is nothing to excuse.
_STANDS, _ADMISSIBLE = "stands", "admissible"

# Runs the same cases in the reference mode. None if there is none, or it makes no such call.
Reference = Callable[[], Excused | Judged | None]


class NotCompiled(Exception):
    """A compiled mode fell back to eager execution, so its results would prove nothing."""


class Classifier:
    def __init__(self, spec: CheckSpec, pool: WorkerPool) -> None:
        self.spec = spec
        self.pool = pool
        self.kernels = Kernels(spec, pool)
        self._working: set[tuple[str | None, ...]] = set()

    def prepare(self, cases: Cases) -> Trial | Skip:
        return prepare(self.spec.binding(cases.structure), cases.structure, cases.batch())

    def run(self, cases: Cases) -> Ruling:
        trial = self.prepare(cases)
        return Skipped(trial, cases.calls) if isinstance(trial, Skip) else self.execute(trial, cases)

    def execute(self, trial: Trial, cases: Cases | None = None) -> Excused | Judged:
        execution = self.pool.run(trial, cases)
        if (execution.error or "").startswith(f"AssertionError: {NOT_COMPILED}"):
            raise NotCompiled(NOT_COMPILED)
        if execution.death and OUT_OF_MEMORY.search(execution.death.output) and table_size(trial) > LEAST_MEMORY:
            return Excused(Reason.MEMORY, execution)
        lacks_kernel = self._lacks_kernel(execution)
        if not execution.failures:
            # Such an error of an invalid call is no proof of a check.
            limit = Reason.NO_KERNEL if lacks_kernel else _limit_met(execution)
            return Excused(limit, execution) if limit else Judged(execution)
        reference = cache(lambda: self._in_reference_mode(trial))
        reasons = [
            Reason.NO_KERNEL
            if lacks_kernel and failure.kind == "rejects-valid"
            else self._reason(trial, failure, reference)
            for failure in execution.failures
        ]
        if _STANDS in reasons:
            return Judged(
                execution, tuple(f for f, why in zip(execution.failures, reasons, strict=True) if why == _STANDS)
            )
        excuse = next((reason for reason in reasons if reason != _ADMISSIBLE), None)
        return Judged(execution) if excuse is None else Excused(excuse, execution)

    def _lacks_kernel(self, execution: Execution) -> bool:
        trial = execution.trial
        structure, is_valid = trial.structure, trial.demands.result is not None
        other_index = None if has_documented_index(structure) else structure.index_dtype
        kernel = (trial.binding.mode.name, structure.form.name, structure.dtype, other_index)
        if execution.returned and is_valid:
            self._working.add(kernel)
        # The error of an invalid call is no failure either way, so any valid call that has worked will do.
        if execution.error is None or execution.returned or (not is_valid and kernel in self._working):
            return False
        return self.kernels.missing(trial.binding, structure) is not None

    def _in_reference_mode(self, trial: Trial) -> Excused | Judged | None:
        binding = trial.binding.reference
        same = binding and prepare(binding, trial.structure, trial.batch)
        return self.execute(same) if isinstance(same, Trial) else None

    def _reason(self, trial: Trial, failure: Failure, reference: Reference) -> str:
        if failure.kind == "rejects-valid" and (limit := self._stated_limit(trial, failure.detail)):
            return limit
        if (ruling := reference()) is None:
            return self._beside_plain(trial, failure) if failure.relative else _STANDS
        if ruling.execution.death is not None:
            return Reason.REFERENCE_FAILS
        if failure.kind == "accepts-invalid":
            return _accepted(trial, failure, self._first_to_accept(ruling))
        return _failed(failure, ruling)

    def _first_to_accept(self, ruling: Excused | Judged) -> Excused | Judged:
        """The ruling of a reference mode's own reference, if only that accepts the call.

        A backward pass may stumble over a call that the eager one takes, and its error binds no other mode.
        """
        further = None if ruling.execution.returned else self._in_reference_mode(ruling.execution.trial)
        return further if further is not None and further.execution.returned else ruling

    def _beside_plain(self, trial: Trial, failure: Failure) -> str:
        """What is refused with plain arguments must be refused however the same values are passed."""
        if failure.kind != "accepts-invalid" or trial.structure.plainly().handover == trial.structure.handover:
            return _ADMISSIBLE
        plain = prepare(trial.binding, trial.structure.plainly(), trial.batch.only(failure.call))
        ruling = self.execute(plain) if isinstance(plain, Trial) else None
        return _ADMISSIBLE if ruling is None or ruling.execution.death else _accepted(trial, failure, ruling)

    def _stated_limit(self, trial: Trial, error: str) -> str | None:
        """Why the error of a valid call says nothing about this check."""
        if not has_documented_index(trial.structure):
            return Reason.INDEX_DTYPE
        if OUT_OF_MEMORY.search(error) and table_size(trial) > LEAST_MEMORY:
            return Reason.MEMORY
        excuse = self.kernels.stated_limit(trial.binding, trial.structure, error)
        return excuse.reason if excuse and not self.kernels.is_promised(trial.binding, trial.structure) else None


def _limit_met(execution: Execution) -> str | None:
    """The stated limit, such as a missing derivative, that kept every call of a transformed function from returning."""
    binding = execution.trial.binding
    excuse = binding.variant.excuse_for(execution.error) if binding.mode.transforms and not execution.returned else None
    return excuse.reason if excuse else None


def _fails(reference: Excused | Judged) -> bool:
    return bool(reference.failures) if isinstance(reference, Judged) else reference.reason == Reason.REFERENCE_FAILS


def _accepted(trial: Trial, failure: Failure, reference: Excused | Judged) -> str:
    """A mode must refuse what the documentation forbids, and what its reference mode refuses."""
    if reference.execution.trial.demands.result is not None and failure.relative:
        # Only this mode's rules leave the call open, as they may for the sake of its backward pass.
        return _ADMISSIBLE
    if reference.execution.returned:
        return _ADMISSIBLE if failure.relative else Reason.REFERENCE_FAILS if _fails(reference) else _STANDS
    # The reference's error may be about something else than the rule.
    if not has_documented_index(trial.structure):
        return Reason.INDEX_DTYPE
    if isinstance(reference, Excused):
        return reference.reason
    if excuse := reference.execution.trial.binding.variant.excuse_for(reference.execution.error):
        return excuse.reason
    return _ADMISSIBLE if failure.relative and trial.demands.expectation.condition in _ABOUT_VALUES else _STANDS


def _failed(failure: Failure, reference: Excused | Judged) -> str:
    """What the reference mode gets wrong too is left to its own check, so that one cause is one finding."""
    execution = reference.execution
    if execution.error is not None and failure.kind not in FATAL:
        # Where the reference mode has no kernel or a stated limit, the results of this one are still judged.
        is_limited = isinstance(reference, Excused) or execution.trial.binding.variant.excuse_for(execution.error)
        if failure.kind == "rejects-valid" or not is_limited:
            return Reason.REFERENCE_FAILS if _fails(reference) else Reason.REFERENCE_REFUSES
    kinds = {other.kind for other in execution.failures if not other.relative}
    shared = kinds & ({failure.kind} if failure.kind in _APART_FROM_THE_RESULT else _WRONG_RESULT)
    return Reason.REFERENCE_FAILS if shared else _STANDS


def table_size(trial: Trial) -> int:
    """In bytes. No page bounds memory, and some calls make a table of indices, or of an axis, against positions."""
    sizes = {name: prod(array.shape[1:]) for name, array in trial.demands.arguments.items()}
    addresses = sum(size for name, size in sizes.items() if not name.startswith(DATA))
    result = trial.demands.result
    positions = sizes.get("x", prod(result.shape) if result else 0)
    longest = max(trial.demands.arguments["x"].shape[1:], default=0) if "x" in sizes else 0
    return 8 * max(addresses, longest) * int(max(positions, trial.batch.constants.get("count", 0)))
