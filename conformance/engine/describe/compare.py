"""What the other frameworks do with a finding's input."""

from collections.abc import Sequence
from dataclasses import replace

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.meaning import same_meaning
from scattercheck.engine.describe import grids
from scattercheck.engine.execute.health import StartedTarget
from scattercheck.engine.execute.hosts import HostFailed
from scattercheck.engine.execute.pool import Execution, WorkerPool
from scattercheck.engine.execute.trial import Trial, prepare
from scattercheck.engine.plan.spec import Binding
from scattercheck.engine.reproduce.evidence import Evidence
from scattercheck.modes import mode_named
from scattercheck.oracles.dtypes import BY_NAME
from scattercheck.reports.result import Comparison, Description

PEERS = 3


def comparison(execution: Execution) -> Comparison:
    trial = execution.trial
    if execution.death is not None:
        outcome = Description(text=f"The process {execution.death}")
    elif execution.error is not None:
        outcome = Description(text=execution.error[:300])
    elif (output := execution.outcomes[0].outputs[0]).dtype in BY_NAME:
        outcome = Description(text=grids.one_line(output.of_call(0)), grid=grids.grid("result", output.of_call(0)))
    else:
        outcome = Description(text=f"A result of dtype {output.dtype}")
    return Comparison(
        target=trial.binding.target.id,
        api=trial.binding.contract.api,
        call=trial.call,
        outcome=outcome,
        admissible=all(failure.relative for failure in execution.failures),
    )


class Comparer:
    """Keeps one worker for each target, since a fresh one for each finding would cost more than the search."""

    def __init__(self, targets: Sequence[StartedTarget], timeout: float) -> None:
        self._pools = [WorkerPool(target, timeout) for target in targets]

    def elsewhere(self, found: Evidence) -> tuple[Comparison, ...]:
        if found.failure.kind in ("wrong-gradient", "hang") or found.structure.mapped:
            return ()
        others = (pool for pool in self._pools if pool.target.info != found.trial.binding.target)
        return tuple(comparison(answer) for pool in others if (answer := _first_answer(pool, found)))


def _first_answer(pool: WorkerPool, found: Evidence) -> Execution | None:
    contract = found.trial.binding.contract
    forms = (form for forms in pool.target.runner.contracts.values() for form in forms if same_meaning(form, contract))
    for peer in sorted(forms, key=lambda form: (form.api != contract.api, form.recipe, len(form.api)))[:PEERS]:
        try:
            execution = _run_eagerly(pool, peer, found)
            if execution is not None and any(failure.kind == "wrong-value" for failure in execution.failures):
                # Make sure that an earlier comparison is not to blame.
                pool.restart()
                execution = _run_eagerly(pool, peer, found)
        except HostFailed:
            # That target's own checks report it.
            return None
        if execution is not None and not execution.trial.binding.variant.excuse_for(execution.error):
            return execution
    return None


def _run_eagerly(pool: WorkerPool, contract: Contract, found: Evidence) -> Execution | None:
    """Views and styles are left out, as frameworks differ in them."""
    runner = pool.target.runner
    for variant in runner.variants(contract, "eager")[:1]:
        binding = Binding(runner, pool.target.info, mode_named("eager"), contract, variant)
        structure = replace(found.structure.plainly(), layouts={})
        trial = prepare(binding, structure, found.trial.batch.only(found.failure.call))
        if isinstance(trial, Trial):
            return pool.run(trial)
    return None
