"""Observes whether a call needs orders of magnitude more memory than its inputs and result take.

The search's worker screens the calls, which is cheap. A script in a fresh process decides.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from math import nan, prod
from typing import NamedTuple

from scattercheck.engine.classify.classifier import OUT_OF_MEMORY, Classifier
from scattercheck.engine.describe import grids
from scattercheck.engine.describe.finding import docstring
from scattercheck.engine.execute.hosts import Died, Worker
from scattercheck.engine.execute.pool import WorkerPool
from scattercheck.engine.execute.trial import Trial
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.reproduce.script import in_steps
from scattercheck.oracles.dtypes import BY_NAME
from scattercheck.reports.differences import EXCESS_MEMORY
from scattercheck.reports.result import Behaviour
from scattercheck.strategies.draw import Value
from scattercheck.strategies.space import Form
from scattercheck.strategies.structure import build

TOPIC = "peak memory"
IN_PROPORTION = "in proportion to the inputs and result"
# Beyond what a small call takes, a call may take this many times the bytes of its inputs and result, or the floor.
FACTOR, FLOOR = 100, 12_000_000
# At the first, a table of one extent against another exceeds the limit even with a byte to a cell. The second is for
# calls that then run out of memory.
SIZES = (4200, 600)
_BESIDE: dict[str, Value] = {"rank": 2, "count.0": 2, "indexed size.0": 2}
# The extents that are large in one call, and the choices to try until it has them. The other pairs of extents are left
# out, since their product is the size of an argument or of the result.
_EXTENTS: Mapping[tuple[str, ...], Sequence[Mapping[str, Value]]] = {
    ("large index count", "large indexed axis"): ({},),
    ("large other axis",): ({}, _BESIDE),
    ("large outer axis",): (_BESIDE | {"axis": 1},),
}

# The peak alone would miss a table in memory that an allocator's pool holds already. The pages in use would miss one
# that has been given back.
METER = '''
def size_of(field, file="status"):
    with open(f"/proc/self/{file}") as lines:
        return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(field))


def clear(command):
    with open("/proc/self/clear_refs", "w") as file:
        file.write(command)


def reset_meter():
    clear("2")  # Marks the pages of data as unused.
    clear("5")  # Forgets the peak.


def memory_used():
    """The bytes of data that were used since the reset, and those that were given back."""
    clear("3")  # The pages of libraries do not count.
    return size_of("Referenced", "smaps_rollup") + size_of("VmHWM") - size_of("VmRSS")
'''


class Sample(NamedTuple):
    large: Trial
    # The simplest call of its form. What that takes is not held against the large one.
    small: Trial


def peak_memory(classifier: Classifier) -> Iterator[Behaviour]:
    """One behaviour for the API. None if memory cannot be measured, or no large call returns."""
    spec, pool = classifier.spec, classifier.pool
    if sys.platform != "linux" or spec.target.device != "cpu":
        return
    smalls = [trial for form in spec.space.forms if (trial := _trial(classifier, form, {}))]
    if not smalls or not _reset(pool, smalls[0]):
        return
    made = (Sample(large, small) for small in smalls for large in _large_calls(classifier, small.structure.form))
    # Where each shape costs a compilation, one call has to do.
    calls = list(islice(made, 1 if smalls[0].binding.variant.cost.shape else None))
    if not calls:
        return
    # One reading serves all the calls, as it takes longer than they do. The first may be of setting up or compiling.
    larges = [call.large for call in calls]
    limit = min(map(_limit, larges))
    if not (_reading(pool, larges[0]) <= limit or _used_by(pool, *larges) <= limit):
        for call in calls:
            if _is_suspect(pool, call) and _shows(pool, call.large, script := _script(call)):
                yield _behaviour(classifier, call.large, script)
                return
    yield _behaviour(classifier, calls[0].large, "")


def _trial(classifier: Classifier, form: Form, pins: Mapping[str, Value], extents: Sequence[str] = ()) -> Trial | None:
    """A valid call that has at least one of the extents, if any are named."""
    structure = build(classifier.spec.space, {**pins, "form": form.name, "key.0": "tensor"})
    if extents and not any(label in structure.unusual for label in extents):
        return None
    trial = classifier.prepare(Cases(structure, 0, 1))
    return trial if isinstance(trial, Trial) and trial.demands.result is not None else None


def _large_calls(classifier: Classifier, form: Form) -> Iterator[Trial]:
    """Makes the calls, and gives those that returned."""
    for extents, choices in _EXTENTS.items():
        for size in SIZES:
            tried = (_trial(classifier, form, {**pins, **dict.fromkeys(extents, size)}, extents) for pins in choices)
            if (trial := next(filter(None, tried), None)) is None:
                break
            execution = classifier.pool.run(trial)
            if execution.returned:
                yield trial
            if not OUT_OF_MEMORY.search(execution.error or ""):
                break


def _bytes(trial: Trial) -> int:
    """Of its inputs and result."""
    result = trial.demands.result
    assert result is not None
    inputs = sum(given.storage.nbytes for given in trial.inputs)
    return inputs + prod(result.shape) * BY_NAME[trial.structure.dtype].itemsize


def _limit(trial: Trial) -> int:
    return max(FACTOR * _bytes(trial), FLOOR)


def _reset(pool: WorkerPool, trial: Trial) -> bool:
    """False if the system has no such meter."""
    return pool.evaluate(trial.binding.variant, f"{METER}\nreset_meter()", "True") is True


def _reading(pool: WorkerPool, trial: Trial) -> float:
    """NaN, which is within no limit, if the worker has been replaced since the reset."""
    used = pool.evaluate(trial.binding.variant, "", "memory_used()")
    return used if isinstance(used, int) else nan


def _used_by(pool: WorkerPool, *trials: Trial) -> float:
    _reset(pool, trials[0])
    for trial in trials:
        pool.run(trial)
    return _reading(pool, trials[0])


def _is_suspect(pool: WorkerPool, call: Sample) -> bool:
    """As the script measures it. The large call has been made once already."""
    if (used := _used_by(pool, call.large)) <= _limit(call.large):
        return False
    pool.run(call.small)
    return not used - _used_by(pool, call.small) <= _limit(call.large)


def _script(call: Sample) -> str:
    trial, small = call
    steps = (
        "# Each call is measured the second time, so that setting up and compiling do not count.",
        *(small, "reset_meter()", small, "small = memory_used()\n"),
        *(trial, "reset_meter()", trial, "needed = max(memory_used() - small, 0)\n"),
        f'print("inputs and result: {_bytes(trial) / 1e6:.3f} MB")',
        'print(f"the call needs {needed / 1e6:.0f} MB more than the small one")',
        f"raise SystemExit(1 if needed > {_limit(trial)} else 0)",
    )
    return in_steps(trial, METER, steps)


def _shows(pool: WorkerPool, trial: Trial, script: str) -> bool:
    try:
        with closing(Worker(pool.target.plain)) as worker:
            _, code = worker.ask(pool.patience(trial.binding.variant), "script", script)
    except Died:
        return False
    return bool(code == 1)


def _behaviour(classifier: Classifier, trial: Trial, script: str) -> Behaviour:
    """With a script, it is an excess. The measured figure is left to that, since it varies a little between runs."""
    spec, observed = classifier.spec, EXCESS_MEMORY if script else IN_PROPORTION
    header = docstring(
        f"{spec.api}, {TOPIC}: {observed}.", "This script exits 1 while that is so, and 0 otherwise. It needs Linux."
    )
    return Behaviour(
        target=spec.target.id,
        api=spec.api,
        mode=spec.mode.name,
        operation=trial.binding.contract.operation.value,
        topic=TOPIC,
        observed=observed,
        documented=False,
        call=trial.call,
        smallest=f"{trial.call} with {grids.inputs_line(trial, 0)}",
        actual=f"{'over' if script else 'at most'} {_limit(trial) / 1e6:.0f} MB for {_bytes(trial) / 1e3:.0f} kB",
        script=script and header + script,
    )
