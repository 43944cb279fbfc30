"""Tests what has been published about these operators."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from packaging.version import Version

from scattercheck.engine.describe.compare import comparison
from scattercheck.engine.describe.grids import input_grids
from scattercheck.engine.execute.health import StartedTarget
from scattercheck.engine.execute.hosts import HostFailed
from scattercheck.engine.execute.pool import Execution, WorkerPool
from scattercheck.engine.session import Session
from scattercheck.porting.experiments import Laboratory, Observations, sides_of
from scattercheck.porting.mapping_pages import PAGES, ROWS
from scattercheck.porting.probes import Statement
from scattercheck.porting.sides import framework_of
from scattercheck.porting.write_ups import WRITE_UPS
from scattercheck.reports.result import Claim, Standing

STATEMENTS = (*WRITE_UPS, *PAGES, *ROWS)
FRAMEWORKS = ("torch", "tensorflow", "mindspore")
_FAULTS = {
    "mutates-input": "changes its argument {}",
    "rejects-valid": "refuses the call",
    "accepts-invalid": "accepts a call that it is said to refuse",
    "crash": "kills the process",
    "hang": "hangs",
}


def check_claims(session: Session, seed: int, statements: Sequence[Statement] = STATEMENTS) -> tuple[Claim, ...]:
    """On the newest version of each framework among the session's targets."""
    workers = {
        started.info.framework: WorkerPool(started, session.settings.timeout) for started in _oldest_first(session)
    }
    laboratory = Laboratory(workers, seed)
    try:
        return tuple(_claim(statement, laboratory, workers) for statement in statements)
    finally:
        for pool in workers.values():
            pool.restart()


def _oldest_first(session: Session) -> Iterable[StartedTarget]:
    known = (started for started in session.started.values() if started.info.framework in FRAMEWORKS)
    return sorted(known, key=lambda started: Version(started.info.version))


def _how(seen: Execution) -> str:
    """What is wrong with a counterexample, which the two results alone may not show."""
    failure = next(iter(seen.failures), None)
    if failure is None or (failure.kind == "accepts-invalid" and failure.relative):
        return ""
    return (
        f"{seen.trial.binding.contract.api} {_FAULTS.get(failure.kind, 'gives another result').format(failure.where)}."
    )


def _claim(statement: Statement, laboratory: Laboratory, workers: dict[str, WorkerPool]) -> Claim:
    try:
        found = [laboratory.evidence(probe) for probe in statement.probes]
    except HostFailed as error:
        found = [Observations(untestable=f"A worker failed to start: {error}")]
    counterexample = next((evidence.counterexample for evidence in found if evidence.counterexample), ())
    # A claim holds only if every part of it was put to the test.
    reasons = [evidence.untestable or "No case ran on both sides." for evidence in found if not evidence.cases]
    standing = Standing.CONTRADICTED if counterexample else Standing.UNTESTABLE if reasons else Standing.HOLDS
    notes = [
        *map(_how, counterexample[-1:]),
        *reasons,
        statement.note,
        *(note for evidence in found for note in evidence.notes),
    ]
    if standing is not Standing.UNTESTABLE:
        names = dict.fromkeys(framework_of(side.api) for probe in statement.probes for side in sides_of(probe))
        versions = (f"{name} {workers[name].target.info.version}" for name in names if name in workers)
        notes.append(f"Tested on {', '.join(versions)}.")
    sides = [comparison(seen) for seen in counterexample]
    return Claim(
        id=statement.id,
        statement=statement.text,
        source=statement.source,
        about=statement.about,
        standing=standing,
        cases=sum(evidence.cases for evidence in found),
        note=" ".join(filter(None, dict.fromkeys(notes))),
        inputs=input_grids(counterexample[0].trial, 0) if counterexample else (),
        # The last side is the one that lets the claim down, even where its own documentation lets it.
        sides=(*sides[:-1], *(replace(side, admissible=False) for side in sides[-1:])),
    )
