"""What the other frameworks do with a finding's input."""

import re
from collections.abc import Sequence
from dataclasses import replace

from scattercheck.contracts.contract import Contract
from scattercheck.engine import grids, program
from scattercheck.engine.causes import Cause
from scattercheck.engine.hosts import HostFailed
from scattercheck.engine.processes import Processes, Seen
from scattercheck.engine.subject import Ready
from scattercheck.engine.trial import judged, prepare
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.dtypes import BY_NAME
from scattercheck.porting.meaning import same_meaning
from scattercheck.reports.result import Comparison, Description, Finding
from scattercheck.strategies.structure import Structure


def run_eagerly(processes: Processes, contract: Contract, structure: Structure, batch: Batch) -> Seen | None:
    """Cases that were drawn for any API, run through this one. Views are left out, as frameworks differ in them."""
    target = processes.target
    variant = next(iter(target.runner.variants(contract, "eager")), None)
    if variant is None:
        return None
    rules = contract.rules_for("eager", target.info.device)
    trial = prepare(
        target, contract, variant, replace(structure, layouts={}), *judged(structure, rules, batch, variant)
    )
    return None if trial is None else processes.run(trial)


def comparison(seen: Seen) -> Comparison:
    trial = seen.trial
    if seen.death is not None:
        outcome = Description(text=f"The process {seen.death}")
    elif seen.error is not None:
        outcome = Description(text=seen.error[:300])
    elif (output := seen.outcomes[0].outputs[0]).dtype in BY_NAME:
        outcome = Description(text=grids.one_line(output.of_call(0)), grid=grids.grid("result", output.of_call(0)))
    else:
        outcome = Description(text=f"A result of dtype {output.dtype}")
    return Comparison(
        target=trial.target.info.id,
        api=trial.contract.api,
        call=program.spell(trial.contract.call, trial.batch.constants),
        outcome=outcome,
        admissible=not any(not failure.relative for failure in seen.failures),
    )


class Comparer:
    """Keeps one worker for each target, since a fresh one for each finding would cost more than the search."""

    def __init__(self, targets: Sequence[Ready], timeout: float) -> None:
        self._processes = [Processes(target, timeout) for target in targets]

    def annotate(self, cause: Cause) -> Finding:
        trial, failure = cause.evidence.seen.trial, cause.evidence.failure
        if failure.fault in ("wrong-gradient", "hang") or trial.structure.mapped:
            return cause.finding
        found = []
        for processes in self._processes:
            if processes.target.info.id == trial.target.info.id:
                continue
            forms = (form for forms in processes.target.runner.contracts.values() for form in forms)
            peers = sorted(
                (form for form in forms if same_meaning(form, trial.contract)),
                key=lambda form: (form.api != trial.contract.api, form.recipe, len(form.api)),
            )
            try:
                seen = self._first_answer(processes, peers[:3], trial.structure, trial.batch.only(failure.call))
            except HostFailed:
                # That target's own checks report it.
                continue
            if seen is not None:
                found.append(comparison(seen))
        return replace(cause.finding, comparisons=tuple(found))

    def _first_answer(
        self, processes: Processes, peers: Sequence[Contract], structure: Structure, batch: Batch
    ) -> Seen | None:
        for peer in peers:
            seen = run_eagerly(processes, peer, structure, batch)
            if seen is not None and any(failure.fault == "wrong-value" for failure in seen.failures):
                # Make sure that an earlier comparison is not to blame.
                processes.restart()
                seen = run_eagerly(processes, peer, structure, batch)
            if seen is not None and not re.search(processes.target.runner.no_kernel, seen.error or ""):
                return seen
        return None
