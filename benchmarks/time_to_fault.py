"""Time to the first failure on each planted fault, against plain Hypothesis with the same input classes. One core.

The plain test draws one structure and one fill for each example, and calls the backend in its own process. Faults that
kill the process are left out, since it would not survive them. Neither side's imports or shrinking are counted.
"""

import os
import sys
import time
import warnings
from contextlib import suppress
from math import inf
from pathlib import Path
from statistics import median

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from scattercheck.engine.classify.classifier import Classifier
from scattercheck.engine.execute.pool import WorkerPool, read_outcomes
from scattercheck.engine.execute.trial import Trial, prepare
from scattercheck.engine.plan.budget import Budget
from scattercheck.engine.plan.checks import plan
from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.engine.search import Search
from scattercheck.engine.session import Session
from scattercheck.engine.triage.triage import Triage
from scattercheck.oracles.judge import judge
from scattercheck.settings import Settings
from scattercheck.strategies.search import structures
from scattercheck.strategies.structure import Structure
from scattercheck.worker.calls import Interpreter

# A search that takes longer counts as this many seconds.
LIMIT = 5.0


class Caught(BaseException):
    """Ends a Hypothesis run at once."""


class _FirstFailure(Triage):
    def consider(self, *_: object) -> bool:
        raise Caught


def ours(spec: CheckSpec, pool: WorkerPool) -> float:
    started = time.perf_counter()
    classifier = Classifier(spec, pool)
    triage, budget = _FirstFailure(classifier, classifier, None), Budget(inf, time.monotonic() + LIMIT)
    with suppress(Caught):
        Search(classifier, triage, budget, Settings()).run(())
    elapsed = time.perf_counter() - started
    pool.restart()
    return elapsed


def plain(spec: CheckSpec) -> float:
    worker = Interpreter()
    worker.define(spec.runner.imports, "0")

    @seed(0)
    @settings(
        max_examples=10**6,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(structures(spec.space), st.integers(0, 2**32))
    def test(structure: Structure, fill_seed: int) -> None:
        # The first fill of a batch is a regular one.
        trial = prepare(spec.binding(structure), structure, structure.fill(fill_seed, 2).only(1))
        if isinstance(trial, Trial):
            (_, *request), sent = trial.message()
            replies, _ = worker.calls(*request)  # type: ignore[arg-type]
            failures = judge(trial.demands, read_outcomes(replies, sent))
            if any(not failure.relative for failure in failures):
                raise Caught
        if time.perf_counter() - started > LIMIT:
            raise Caught

    started = time.perf_counter()
    with suppress(Caught):
        test()
    return time.perf_counter() - started


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    warnings.simplefilter("ignore")
    sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "support"))
    from planted_faults import FAULTS
    from planted_runner import contract, target

    faults = {name: fault for name, fault in FAULTS.items() if fault.kind not in ("crash", "hang")}
    planted = target([contract(f"planted_faults.{name}", fault.kernel) for name, fault in faults.items()])
    options = Settings(modes=("eager",))
    with Session([planted], options) as session:
        specs = [session.spec(key) for key in plan([planted], options)]
        times = [(ours(spec, WorkerPool(session.started["planted"], 30)), plain(spec)) for spec in specs]
    for name, column in zip(("scattercheck", "plain"), zip(*times, strict=True), strict=True):
        missed = sum(seconds >= LIMIT for seconds in column)
        print(f"{name:13} median {median(column) * 1e3:6.0f} ms, total {sum(column):5.1f} s, not caught {missed}")
    ratio = median(slow for _, slow in times) / median(fast for fast, _ in times)
    print(f"{len(times)} faults: the median is {ratio:.1f} times sooner")


if __name__ == "__main__":
    main()
