"""Confirms a failure by running its reproducer in a fresh process."""

from contextlib import closing
from typing import NamedTuple

from scattercheck.engine.classify.classifier import Classifier
from scattercheck.engine.execute.hosts import Address, Died, Hung, Worker
from scattercheck.engine.execute.trial import Trial
from scattercheck.engine.reproduce.evidence import Evidence
from scattercheck.engine.reproduce.rerun import rerun
from scattercheck.engine.reproduce.script import reproducer

# For a race, to say how often it shows.
ATTEMPTS = 5
# If a script does not show a failure, and so many fresh workers in a row do, the script is to blame.
RERUNS = 3


class Confirmation(NamedTuple):
    # The reproducer, less its docstring.
    script: str
    reproduced: int
    attempts: int
    script_error: str = ""


def _shows(address: Address, script: str, found: Evidence, timeout: float) -> tuple[bool, str | None]:
    """Also returns an error that the script did not catch, which proves nothing."""
    try:
        with closing(Worker(address)) as worker:
            error, code = worker.ask(timeout, "script", script, may_stall=found.trial.binding.variant.cost.error > 0)
    except Died as death:
        return found.failure.kind == ("hang" if isinstance(death, Hung) else "crash"), None
    return code == 1, error


def confirm(classifier: Classifier, found: Evidence) -> Confirmation:
    """The classifier's workers must have none of the runner's shortcuts, as a reproducer has none."""
    target, timeout = classifier.pool.target, classifier.pool.patience(found.trial.binding.variant)
    # A death in a repeated run may have come in any of its steps.
    *earlier, last = (trial for cases in found.steps if isinstance(trial := classifier.prepare(cases), Trial))
    attempts = ATTEMPTS if found.rounds > 1 else 1
    scripts, error = [], None
    # Some faults of memory show only under the heap checks, which the script then has to turn on.
    for address in dict.fromkeys((target.plain, target.guarded)):
        scripts.append(reproducer(earlier, last, found.failure, found.rounds, heap_checks=address != target.plain))
        shown, errors = zip(*(_shows(address, scripts[-1], found, timeout) for _ in range(attempts)), strict=True)
        if any(shown):
            return Confirmation(scripts[-1], sum(shown), attempts)
        error = error or errors[0]
    wanted = found.symptom.accounts_for
    if (error or found.rounds == 1) and all(
        rerun(classifier, found.steps, wanted, found.rounds, fresh=True) for _ in range(RERUNS)
    ):
        return Confirmation(scripts[0], RERUNS, RERUNS, error or "It exits 0.")
    return Confirmation(scripts[0], 0, attempts)
