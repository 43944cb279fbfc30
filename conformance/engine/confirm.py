"""Confirms a finding by running its reproducer in a fresh process."""

from contextlib import closing
from typing import NamedTuple

from scattercheck.engine.bench import Bench
from scattercheck.engine.evidence import Evidence
from scattercheck.engine.hosts import Address, Died, Hung, Worker
from scattercheck.engine.reproducer import reproducer
from scattercheck.engine.subject import Subject

# For a fault that needs earlier calls or repeats, to say how often it shows.
ATTEMPTS = 5


class Confirmation(NamedTuple):
    # The reproducer, less its docstring.
    script: str
    reproduced: int
    attempts: int


def shows(address: Address, script: str, fault: str, timeout: float, may_stall: bool = False) -> bool:
    try:
        with closing(Worker(address)) as worker:
            _, code = worker.ask(timeout, "script", script, may_stall=may_stall)
    except Died as death:
        return fault == ("hang" if isinstance(death, Hung) else "crash")
    # An uncaught error would be a flaw of the script, and proves nothing.
    return bool(code == 1)


def confirm(subject: Subject, found: Evidence, timeout: float) -> Confirmation:
    bench, target, fault = Bench(subject, timeout), subject.target, found.failure.fault
    earlier = [trial for step in found.steps[:-1] if (trial := bench.trial(step.structure, step.batch()))]
    last = found.steps[-1]
    # A death in a repeated run may have come in any of its steps.
    trial = found.seen.trial if found.seen.death is None else bench.trial(last.structure, last.batch())
    assert trial is not None
    attempts = ATTEMPTS if found.rounds > 1 else 1
    tried = []
    # Some faults of memory show only under the heap checks, which the script then has to turn on.
    for address in dict.fromkeys((target.plain, target.guarded)):
        script = reproducer(earlier, trial, found.failure, found.rounds, heap_checks=address != target.plain)
        shown = sum(shows(address, script, fault, timeout, trial.variant.cost.error > 0) for _ in range(attempts))
        tried.append(Confirmation(script, shown, attempts))
        if tried[-1].reproduced:
            return tried[-1]
    return tried[0]
