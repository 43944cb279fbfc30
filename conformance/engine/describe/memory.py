"""Observes whether a call needs orders of magnitude more memory than its inputs and result take.

The search's worker screens the calls, which is cheap. A script in a fresh process decides.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from math import nan, prod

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


def peak_memory(classifier: Classifier) -> Iterator[Behaviour]:
    """From the first form that makes large calls. Nothing, where memory cannot be measured."""
    spec, pool = classifier.spec, classifier.pool
    if sys.platform != "linux" or spec.target.device != "cpu":
        return
    for form in spec.space.forms:
        small = _trial(classifier, form, {})
        if small is None or not _reset(pool, small) or not (trials := list(_large_calls(classifier, form))):
            continue
        suspects = trials if _is_suspect(pool, small, trials) else []
        scripts = ((trial, _script(small, trial)) for trial in suspects)
        trial, script = next((each for each in scripts if _shows(pool, *each)), (trials[0], ""))
        yield _behaviour(classifier, trial, script)
        return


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
                if trial.binding.variant.cost.shape:
                    # Each further shape would cost a compilation.
                    return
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


def _is_suspect(pool: WorkerPool, small: Trial, trials: Sequence[Trial]) -> bool:
    """The calls have been made once since a reset. One reading serves them all, as it takes longer than they do."""

    def reading() -> float:
        # A worker that was replaced has none.
        used = pool.evaluate(small.binding.variant, "", "memory_used()")
        return used if isinstance(used, int) else nan

    def again(*calls: Trial) -> float:
        _reset(pool, small)
        for trial in calls:
            pool.run(trial)
        return reading()

    limit = min(map(_limit, trials))
    # The first reading may be of a compiler, and the second of what the framework does for any call.
    if reading() <= limit or (used := again(*trials)) <= limit:
        return False
    pool.run(small)
    return not used - again(small) <= limit


def _script(small: Trial, trial: Trial) -> str:
    steps = (
        "# Each call is measured the second time, so that setting up and compiling do not count.",
        *(small, "reset_meter()", small, "small = memory_used()\n"),
        *(trial, "reset_meter()", trial, "needed = memory_used() - small\n"),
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
