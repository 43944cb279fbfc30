"""One side of a claim, made ready to run on a target."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scattercheck.contracts.contract import Contract
from scattercheck.engine.classify.kernels import is_absent
from scattercheck.engine.execute.pool import Execution, WorkerPool
from scattercheck.engine.execute.trial import Trial, prepare
from scattercheck.engine.plan.spec import Binding
from scattercheck.modes import mode_named
from scattercheck.oracles.batch import Batch
from scattercheck.porting.observed import is_real
from scattercheck.porting.probes import Side
from scattercheck.runners.runner import is_before
from scattercheck.strategies.space import Form, Space
from scattercheck.strategies.structure import Structure


def framework_of(api: str) -> str:
    prefix = api.partition(".")[0]
    return "tensorflow" if prefix == "tf" else prefix


def lacks_kernel(execution: Execution) -> bool:
    error = execution.error
    binding = execution.trial.binding
    return error is not None and bool(binding.variant.excuse_for(error) or is_absent(error, binding.contract.call))


@dataclass(frozen=True)
class Caller:
    """One form of an API, in the workers of a target."""

    pool: WorkerPool
    contract: Contract
    mode: str = "eager"
    threads: bool = False

    def run(self, structure: Structure, batch: Batch) -> Execution:
        """Held to the contract's own rules, whatever the mode."""
        runner, contract = self.pool.target.runner, replace(self.contract, overrides={})
        # A ref variable exists only in a Session.
        mode = self.mode if runner.variants(contract, self.mode) else "session"
        variant = next(variant for variant in runner.variants(contract, mode) if variant.threads == self.threads)
        trial = prepare(Binding(runner, self.pool.target.info, mode_named(mode), contract, variant), structure, batch)
        assert isinstance(trial, Trial)
        return self.pool.run(trial)

    def space(self, views: bool = False) -> Space:
        contract = self.contract
        form = Form(
            name="claim",
            operation=contract.operation,
            rules=contract.rules,
            takes=contract.takes,
            writes=contract.writes,
        )
        return Space(forms=(form,), layouts=self.pool.target.runner.layouts if views else ())


def callers(side: Side, pool: WorkerPool) -> Sequence[Caller]:
    """The forms that the claim is about and that this version has, the plainest first."""
    target = pool.target
    if side.operation is not None and side.rules is not None:
        return [Caller(pool, Contract(side.api, side.operation, side.call, side.rules))]
    forms = [
        replace(form, rules=mode_named("eager").rules(form, target.info.device))
        for form in target.runner.contracts[side.like or side.api]
        if form.rules.reducer in side.reducers
        and form.writes != "out"
        and is_real(form)
        and not (form.since and is_before(target.info.version, form.since))
    ]
    if side.call:
        forms = [replace(forms[0], api=side.api, call=side.call)]
    return [Caller(pool, form) for form in forms]
