"""Writes the script that shows a finding. It needs only the framework and NumPy."""

import re
from collections.abc import Sequence
from itertools import groupby
from textwrap import indent

import numpy as np

from scattercheck.engine.execute import program
from scattercheck.engine.execute.hosts import HEAP_CHECKS
from scattercheck.engine.execute.trial import Input, Trial
from scattercheck.engine.reproduce.literals import array_source, number
from scattercheck.oracles.admissible import ANY, IDENTICAL, Admissible
from scattercheck.oracles.dtypes import BY_NAME, NAME, Array
from scattercheck.oracles.judge import FATAL, STORAGE, Failure, Goal
from scattercheck.oracles.rules import Stance

# A result with more elements, or with alternatives, is checked where it was wrong.
WHOLE = 64
SHOWN = 4
# What a program defines at its top level.
_DEFINED = re.compile(r"^(?:def )?(\w+)(?=\(| = )", re.MULTILINE)

RESTART = f"""\
# The fault corrupts or misreads memory. These settings make glibc show it every time.
if "GLIBC_TUNABLES" not in os.environ:
    os.environ.update({", ".join(f'{name}="{value}"' for name, value in HEAP_CHECKS.items())})
    os.execv(sys.executable, [sys.executable, *sys.argv])
"""


def _input(trial: Trial, given: Input, call: int, shown: int | str) -> list[str]:
    """A storage gets a name of its own only if it is the tensor that will be `shown`."""
    storage = trial.storage_source(given, array_source(given.storage[call, ...]))
    if shown != given.name + STORAGE:
        return [f"{given.name} = {trial.view_source(given, storage)}"]
    return [f"{shown} = {storage}", f"{given.name} = {trial.view_source(given, shown)}"]


def _call(trial: Trial, call: int, suffix: str = "", shown: int | str = 0) -> tuple[str, list[str], list[str]]:
    """The definitions, the lines that make the inputs, and the lines that set `result`."""
    binding = trial.binding
    # An argument that is passed in another style leaves its tensor unused.
    words = {*re.findall(r"\w+", trial.call), shown}
    used = (given for given in trial.inputs if binding.variant.program or given.name in words)
    inputs = [line for given in used for line in _input(trial, given, call, shown)]
    if not binding.variant.program:
        statements, result = program.body(trial.text)
        return "\n\n".join(trial.text.helpers), [*inputs, *trial.text.objects], [*statements, f"result = {result}"]
    source = trial.source
    for name in _DEFINED.findall(source) if suffix else ():
        source = program.rename(source, name, name + suffix)
    target = "result, *others" if binding.mode.has_more_outputs(binding.variant) else "result"
    return source, inputs, [f"{target} = run{suffix}({', '.join(given.name for given in trial.inputs)})"]


def _guarded(lines: Sequence[str], handler: Sequence[str], otherwise: Sequence[str] = ()) -> list[str]:
    blocks = [("try:", lines), ("except Exception as error:", handler), *([("else:", otherwise)] if otherwise else [])]
    return [line for head, block in blocks for line in (head, *(f"    {line}" for line in block))]


def _check(trial: Trial, failure: Failure, call: list[str], rounds: int) -> list[str]:
    """Lines that make the call, print expected and actual, and set `ok`."""
    binding = trial.binding
    value = f"actual = {trial.numpy_source('result')}"
    raised = 'print("actual:  ", type(error).__name__, error)'
    returned = 'print("actual:  ", actual)'
    if failure.kind in FATAL:
        expected = 'print("expected: a result or an exception", flush=True)'
        return [expected, *_guarded([*call, value], [raised], [returned])]
    if failure.kind == "accepts-invalid":
        expected = f"print({'expected: an exception: ' + trial.demands.expectation.detail!r})"
        return [expected, *_guarded([*call, value], [raised, "ok = True"], [returned, "ok = False"])]
    if failure.kind == "rejects-valid":
        assert trial.demands.result is not None
        expected = f'print("expected: a result of shape {trial.demands.result.shape}")'
        rest = [f"others = [{trial.numpy_source('other')} for other in others]"]
        rest *= binding.mode.has_more_outputs(binding.variant)
        return [expected, *_guarded([*call, value, *rest], [raised, "ok = False"], [returned, "ok = True"])]
    if rounds > 1:
        # A framework may refuse some of many calls, as from several threads. What counts is a wrong result.
        call = _guarded([*call, trial.numpy_source("result")], [raised, "ok = True", "continue"])
    elif failure.relative or failure.after_error or trial.demands.expectation.stance is not Stance.VALID:
        # An exception would be admissible too, or is not what the script is about.
        early = ["pass"] if failure.kind == "mutates-input" else [raised, "raise SystemExit(0)"]
        call = _guarded([*call, trial.numpy_source("result")], early)
    return [*call, *_compare(trial, failure)]


def _compare(trial: Trial, failure: Failure) -> list[str]:
    where, goal = failure.where, failure.goal
    if own := trial.binding.mode.comparison(failure, trial.numpy_source):
        return own
    if failure.kind == "aliases-input":
        return [
            f"ok = not np.shares_memory({trial.numpy_source('result')}, {trial.numpy_source(str(where), '')})",
            f'print("expected: a new tensor, which shares no memory with {failure.detail}")',
            f'print("actual:  ", "a new tensor" if ok else "a tensor in the memory of {failure.detail}")',
        ]
    assert goal is not None
    tensor = where if isinstance(where, str) else f"others[{where - 1}]" if where else "result"
    seen = goal.dtype if failure.actual is None else NAME[failure.actual.dtype]
    lines = [f"actual = {trial.numpy_source(tensor, seen)}" + ("" if goal.name == "result" else f"  # {goal.name}")]
    if failure.actual is None or failure.actual.shape != goal.shape:
        shown = f'print("expected: shape {goal.shape}")', 'print("actual:   shape", actual.shape)'
        return [*lines, *shown, f"ok = actual.shape == {goal.shape}"]
    if seen != goal.dtype:
        shown = f'print("expected: {goal.dtype}")', f'print("actual:  ", {tensor}.dtype)'
        named = f'"{goal.dtype}" in str({tensor}.dtype).lower()' if "bfloat16" in (seen, goal.dtype) else None
        return [*lines, *shown, f"""ok = {named or f'actual.dtype == "{goal.dtype}"'}"""]
    return [*lines, *_values(goal, goal.of_call(failure.call), failure.actual)]


_PRINT = ('print("expected:", expected)', 'print("actual:  ", actual)')


def _values(goal: Goal, admissible: Admissible, actual: Array) -> list[str]:
    dtype = BY_NAME[goal.dtype]
    wrong = np.flatnonzero(~admissible.admits(actual.ravel()))
    single = admissible.cell.size == actual.size <= WHOLE and not (admissible.radius == ANY).any()
    # Where only the sign of a zero is wrong, or one part of a complex NaN, array_equal would not see it.
    with np.errstate(all="ignore"):
        seen = actual.ravel()[admissible.cell]
        equal = (seen == admissible.centre) | ((seen != seen) & (admissible.centre != admissible.centre))
        signs = bool(np.isin(admissible.cell[equal], wrong).any())
    if single and not signs:
        order = np.argsort(admissible.cell)
        centre, radius = admissible.centre[order].reshape(goal.shape), np.maximum(admissible.radius[order], 0)
        if not radius.any():
            lines = [f"expected = {array_source(centre.astype(dtype))}", *_PRINT]
            return [*lines, f"ok = np.array_equal(actual, expected{', equal_nan=True' * (dtype.kind in 'fcV')})"]
        bound = _rounded_up(float(radius.max()))
        if not np.allclose(actual.astype(centre.dtype), centre, rtol=0, atol=bound, equal_nan=True):
            check = f"ok = np.allclose(actual, expected, rtol=0, atol={bound!r}, equal_nan=True)  # the rounding bound"
            return [f"expected = {array_source(centre)}", *_PRINT, check]
    lines = ["ok = True"]
    for cell in wrong[:SHOWN]:
        at = f"actual[{', '.join(map(str, np.unravel_index(cell, goal.shape))) or '()'}]"
        options = admissible.between(cell, cell + 1)
        texts, tests = zip(*_alternatives(at, options, dtype), strict=True)
        lines += [
            f"print({f'{at}: expected ' + ' or '.join(texts) + ', actual'!r}, {at})",
            f"ok &= {' or '.join(tests)}",
        ]
    return lines


def _rounded_up(bound: float) -> float:
    return float(f"{bound * 1.006:.3g}")


def _alternatives(at: str, options: Admissible, dtype: np.dtype[np.generic]) -> list[tuple[str, str]]:
    """For each, its text and a test for it."""
    found = {}
    for centre, radius in zip(options.centre, options.radius, strict=True):
        text = number(centre)
        if radius > 0:
            bound = _rounded_up(radius)
            found[f"{text} to within {bound!r}"] = f"abs({at}.item() - {text}) <= {bound!r}"
        elif dtype.kind in "fcV" and (radius == IDENTICAL or np.isnan(centre)):
            found[text] = f"repr({at}.item()) == repr({text})"
        else:
            found[text] = f"{at}.item() == {text}"
    return list(found.items())


def _script(trial: Trial, definitions: Sequence[str], lines: Sequence[str], heap_checks: bool = False) -> str:
    body = "\n".join(lines)
    modules = ["base64", "zlib"] * ("zlib." in body) + ["os", "sys"] * heap_checks
    parts = [
        "\n".join(f"import {module}" for module in sorted(modules)),
        RESTART * heap_checks,
        f"import numpy as np\n{trial.binding.runner.imports}",
        trial.binding.variant.setup,
        *definitions,
        body,
    ]
    return "\n\n".join(part.strip() for part in parts if part.strip()) + "\n"


def reproducer(earlier: Sequence[Trial], trial: Trial, failure: Failure, rounds: int, heap_checks: bool) -> str:
    fatal = failure.kind in FATAL
    # Calls of the failing batch come first too, if the failure could not be cut to one of them.
    final = trial.calls - 1 if fatal else failure.call
    before = [(other, call) for other in earlier for call in range(other.calls)]
    # Calls of one program share it, as they do in a worker.
    suffixes, definitions, blocks = {trial.source: ""}, [], []
    for other, call in [*before, *((trial, call) for call in range(final))]:
        source, inputs, making = _call(other, call, suffixes.setdefault(other.source, f"_{len(suffixes)}"))
        definitions.append(source)
        # As in a worker, where a later call may be given the same memory.
        freed = "del result" + ", others" * other.binding.mode.has_more_outputs(other.binding.variant)
        blocks.append([*inputs, *_guarded([*making, other.numpy_source("result"), freed], ["pass"])])
    lines = []
    for block, same in groupby(blocks):
        times = len(list(same))
        lines += ["# An earlier call.", *block] if times == 1 else _repeated(block, times, "Earlier calls.")
        lines.append("")
    source, inputs, making = _call(trial, final, shown=failure.where)
    lines += [*inputs, *_check(trial, failure, making, rounds)]
    if rounds > 1:
        lines = _repeated([*lines, *["if not ok:", "    break"] * (not fatal)], rounds, "It does not show every time.")
    lines += ["raise SystemExit(0 if ok else 1)"] * (not fatal)
    return _script(trial, list(dict.fromkeys([*definitions, source])), lines, heap_checks)


def _repeated(lines: Sequence[str], times: int, why: str) -> list[str]:
    return [f"for _ in range({times}):  # {why}", indent("\n".join(lines), "    ")]


def observation(trial: Trial, actual: Array | None) -> str:
    """A script that exits 1 while the first call gives `actual`, or raises if that is None."""
    source, inputs, making = _call(trial, 0)
    making.append(f"actual = {trial.numpy_source('result')}")
    same = "False" if actual is None else f"np.array_equal(actual, {array_source(actual)}, equal_nan=True)"
    raised = ['print("actual:", type(error).__name__, error)', f"seen = {actual is None}"]
    lines = [*inputs, *_guarded(making, raised, ['print("actual:", actual)', f"seen = {same}"])]
    return _script(trial, [source], [*lines, "raise SystemExit(1 if seen else 0)"])


def in_steps(trial: Trial, definitions: str, steps: Sequence[str | Trial]) -> str:
    """A script for the target of `trial`. A step is source, or a trial whose first call is made and waited for."""
    lines = []
    for step in steps:
        if isinstance(step, str):
            lines.append(step)
        else:
            source, inputs, making = _call(step, 0)
            lines += filter(None, [source, *inputs, *making, step.numpy_source("result")])
    return _script(trial, [definitions], lines)
