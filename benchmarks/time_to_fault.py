"""Time to the first failure on each planted fault, against plain Hypothesis with the same input classes. One core.

The plain test draws one structure and one fill for each example, and calls the backend in its own process. Faults that
kill the process are left out, since it would not survive them. Neither side's imports or shrinking are counted.
"""

import os
import sys
import time
import warnings
from contextlib import suppress
from pathlib import Path
from statistics import median

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from scattercheck.engine import search
from scattercheck.engine.allowance import Allowance
from scattercheck.engine.bench import Bench
from scattercheck.engine.plan import plan
from scattercheck.engine.processes import read_outcomes
from scattercheck.engine.session import Session
from scattercheck.engine.subject import Subject
from scattercheck.engine.support import Support
from scattercheck.oracles.judge import judge
from scattercheck.settings import PROFILES, Settings
from scattercheck.strategies.search import structures
from scattercheck.strategies.structure import Structure
from scattercheck.worker.calls import Worker

# A search that takes longer counts as this many seconds.
LIMIT = 5.0


class Caught(BaseException):
    """Ends a Hypothesis run at once."""


def ours(subject: Subject) -> float:
    started = time.perf_counter()
    support = Support(Bench(subject, 30))
    for step in search.steps(subject, Allowance(0, 0, time.monotonic() + LIMIT), 0, PROFILES["quick"]):
        if (seen := support.run(step)) and seen.failures:
            break
    elapsed = time.perf_counter() - started
    support.bench.processes.restart()
    return elapsed


def plain(subject: Subject) -> float:
    bench, worker = Bench(subject, 30), Worker()
    worker.define(subject.runner.imports, "0")

    @seed(0)
    @settings(
        max_examples=10**6,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(structures(subject.space), st.integers(0, 2**32))
    def test(structure: Structure, fill_seed: int) -> None:
        # The first fill of a batch is a regular one.
        trial = bench.trial(structure, structure.fill(fill_seed, 2).only(1))
        if trial is not None:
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
        subjects = [session.subject(key) for key in plan([planted], options)]
        times = [(ours(subject), plain(subject)) for subject in subjects]
    for name, column in zip(("scattercheck", "plain"), zip(*times, strict=True), strict=True):
        missed = sum(seconds >= LIMIT for seconds in column)
        print(f"{name:13} median {median(column) * 1e3:6.0f} ms, total {sum(column):5.1f} s, not caught {missed}")
    ratio = median(slow for _, slow in times) / median(fast for fast, _ in times)
    print(f"{len(times)} faults: the median is {ratio:.1f} times sooner")


if __name__ == "__main__":
    main()
