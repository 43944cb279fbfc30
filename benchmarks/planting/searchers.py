"""Runs scattercheck's eager check of one API, and plain Hypothesis, on a real PyTorch with faults planted in it."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from planting.faults import Fault
from planting.switches import ARMED, MET, OFF, UNREAD, WATCHED, switches
from scattercheck.engine import check
from scattercheck.engine.classify.classifier import Classifier
from scattercheck.engine.classify.ruling import Excused, Judged
from scattercheck.engine.execute.health import StartedTarget
from scattercheck.engine.execute.pool import WorkerPool
from scattercheck.engine.execute.trial import Trial
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.engine.reproduce.evidence import Evidence
from scattercheck.engine.search import Search
from scattercheck.engine.triage.triage import Triage
from scattercheck.oracles.judge import FATAL
from scattercheck.reports.result import Verdict
from scattercheck.settings import Settings
from scattercheck.strategies.search import structures
from scattercheck.strategies.structure import Structure

FIND_PARTS = f"import sys; sys.path.append({str(Path(__file__).absolute().parent.parent)!r})"


class Over(BaseException):
    """Ends a search at once."""


def _wrong_values(ruling: Excused | Judged) -> set[int]:
    """The calls of a batch whose result the engine holds to be wrong."""
    failures = ruling.failures if isinstance(ruling, Judged) else ()
    return {failure.call for failure in failures if failure.kind == "wrong-value"}


class Hunt:
    """One search of one API, with its faults.

    A search runs the same until its first failure that is due to a fault, whether or not that is planted. So one search
    of the sound API serves all its faults: when a batch meets one, the batch is run again with that fault alone armed,
    and it is caught if the engine then finds a wrong result that it did not find before. With `armed`, the search
    itself gets the wrong results of the one fault, which shows that the two ways agree.
    """

    def __init__(self, target: StartedTarget, faults: Sequence[Fault], path: str, armed: bool) -> None:
        plant = f"from planting.plant import plant; plant({faults[0].api!r}, {[f.plain for f in faults]!r}, {path!r})"
        imports = "\n".join([target.runner.imports, FIND_PARTS, plant])
        self.sound = target
        self._target = replace(target, runner=replace(target.runner, imports=imports))
        # For each fault, the seconds to its catch.
        self.caught: list[float | None] = [None] * len(faults)
        # The numbers of those that a call has met. It may have been one whose result is not judged.
        self.met: set[int] = set()
        self.states = switches(path)
        self.states[: len(faults)] = bytes([ARMED if armed else WATCHED] * len(faults))
        self._armed = armed
        self._second = WorkerPool(self._target, Settings().timeout)
        self._started = time.perf_counter()

    @property
    def seconds(self) -> float:
        """Less the time spent on running batches again."""
        return time.perf_counter() - self._started

    def _again(self, spec: CheckSpec, trial: Trial, armed: int | None) -> set[int]:
        before, started = self.states[:UNREAD], time.perf_counter()
        self.states[:UNREAD] = bytes(ARMED if number == armed else OFF for number in range(len(before)))
        wrong = _wrong_values(Classifier(spec, self._second).execute(trial))
        self.states[:UNREAD] = before
        self._started += time.perf_counter() - started
        return wrong

    def _look_at(self, spec: CheckSpec, trial: Trial, ruling: Excused | Judged) -> None:
        wrong = _wrong_values(ruling)
        if self._armed and wrong and wrong - self._again(spec, trial, None):
            self.caught[0] = self.seconds
            raise Over
        while (number := self.states.find(bytes([MET]), 0)) >= 0:
            self.states[number] = WATCHED
            self.met.add(number)
            if self._again(spec, trial, number) - wrong:
                self.caught[number], self.states[number] = self.seconds, OFF

    def watch(self, classifier: Classifier) -> Classifier:
        """Gives a classifier that has run nothing yet the planted API, and looks at each of its rulings."""
        execute = classifier.execute

        def watched(trial: Trial, *args: Any, **kwargs: Any) -> Excused | Judged:
            ruling = execute(trial, *args, **kwargs)
            self._look_at(classifier.spec, trial, ruling)
            return ruling

        classifier.pool.target, classifier.execute = self._target, watched
        return classifier

    def close(self) -> None:
        self._second.restart()
        self.states.close()


@contextmanager
def hunt(target: StartedTarget, faults: Sequence[Fault], *, armed: bool = False) -> Iterator[Hunt]:
    with tempfile.NamedTemporaryFile() as file:
        file.write(bytes(len(faults) + 1))
        file.flush()
        started = Hunt(target, faults, file.name, armed)
        try:
            yield started
        finally:
            started.close()


class _OnlyHarm(Triage):
    """Passes over PyTorch's own faults, but for those that the search must learn to avoid in order to go on."""

    def consider(self, found: Evidence, *args: Any, **kwargs: Any) -> bool:
        is_harmful = found.symptom.kind in FATAL or found.symptom.is_unchecked_rule
        return super().consider(found, *args, **kwargs) if is_harmful else True


def ours(spec: CheckSpec, found: Hunt, options: Settings) -> None:
    """The check as a run makes it, less most triage and the notes on behaviour. Only its search meets the faults."""
    stand_ins = {
        "Search": lambda classifier, *args, **kwargs: Search(found.watch(classifier), *args, **kwargs),
        "Triage": _OnlyHarm,
        "observe": lambda *_: (),
        "peak_memory": lambda *_: (),
    }
    with patch.multiple(check, **stand_ins), suppress(Over):
        done = check.run_check(spec, found.sound, options, expected=None, deadline=None, compare=lambda _: ()).check
        if done.verdict is Verdict.ERROR:
            raise RuntimeError(f"The check of {spec.api} failed: {done.note}")


def plain(spec: CheckSpec, found: Hunt, options: Settings, seconds: float) -> None:
    """Hypothesis draws one structure and one fill for each example, from scattercheck's own classes of input."""
    classifier = found.watch(Classifier(spec, WorkerPool(found.sound, options.timeout)))

    @seed(options.seed)
    @settings(
        max_examples=10**6,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(structures(spec.space), st.integers(0, 2**32))
    def test(structure: Structure, fill_seed: int) -> None:
        if found.seconds > seconds or None not in found.caught:
            raise Over
        # The first fill of a batch is a regular one.
        classifier.run(Cases(structure, fill_seed, 2, call=1))

    with suppress(Over):
        test()
    classifier.pool.restart()
