"""Writes the script that shows a finding. It needs only the framework and NumPy."""

from collections.abc import Sequence
from itertools import groupby
from textwrap import indent

import numpy as np

from scattercheck.engine import program
from scattercheck.engine.hosts import HEAP_CHECKS
from scattercheck.engine.literals import array_source, number
from scattercheck.engine.trial import Trial
from scattercheck.oracles.admissible import ANY, IDENTICAL, Admissible
from scattercheck.oracles.dtypes import BY_NAME, NAME, Array
from scattercheck.oracles.judge import Failure, Goal
from scattercheck.runners.runner import Style

# A result with more elements, or with alternatives, is checked where it was wrong.
WHOLE = 64
SHOWN = 4

RESTART = f"""\
# The fault corrupts or misreads memory. These settings make glibc show it every time.
if "GLIBC_TUNABLES" not in os.environ:
    os.environ.update({", ".join(f'{name}="{value}"' for name, value in HEAP_CHECKS.items())})
    os.execv(sys.executable, [sys.executable, *sys.argv])
"""


def _call(trial: Trial, call: int, suffix: str = "") -> tuple[str, list[str], list[str]]:
    """The definitions, the lines that make the inputs, and the lines that set `result`."""
    inputs = [f"{given.name} = {trial.maker(given, array_source(given.storage[call, ...]))}" for given in trial.inputs]
    if not trial.variant.program:
        statements, result = program.body(trial.contract, trial.batch.constants)
        return "", inputs, [*statements, f"result = {result}"]
    source = trial.source
    for name in ("call", "run", "compiled", "traced") if suffix else ():
        source = program.rename(source, name, name + suffix)
    target = "result" if trial.variant.style in (Style.PLAIN, Style.VMAP, Style.THREADS) else "result, *others"
    return source, inputs, [f"{target} = run{suffix}({', '.join(given.name for given in trial.inputs)})"]


def _read(trial: Trial, expression: str, dtype: str) -> str:
    return program.to_numpy(trial.target.runner, trial.target.info.device, expression, dtype)


def _guarded(lines: Sequence[str], handler: Sequence[str], otherwise: Sequence[str] = ()) -> list[str]:
    blocks = [("try:", lines), ("except Exception as error:", handler), *([("else:", otherwise)] if otherwise else [])]
    return [line for head, block in blocks for line in (head, *(f"    {line}" for line in block))]


def _check(trial: Trial, failure: Failure, call: list[str], rounds: int) -> list[str]:
    """Lines that make the call, print expected and actual, and set `ok`."""
    dtype = trial.structure.dtype
    value = f"actual = {_read(trial, 'result', dtype)}"
    raised = 'print("actual:  ", type(error).__name__, error)'
    returned = 'print("actual:  ", actual)'
    if failure.fault in ("crash", "hang"):
        expected = 'print("expected: a result or an exception", flush=True)'
        return [expected, *_guarded([*call, value], [raised], [returned])]
    if failure.fault == "accepts-invalid":
        expected = f"print({'expected: an exception: ' + trial.demands.expectation.detail!r})"
        return [expected, *_guarded([*call, value], [raised, "ok = True"], [returned, "ok = False"])]
    if failure.fault == "rejects-valid":
        assert trial.demands.result is not None
        expected = f'print("expected: a result of shape {trial.demands.result.shape}")'
        rest = [f"others = [{_read(trial, 'other', dtype)} for other in others]"] if "*others" in call[-1] else []
        return [expected, *_guarded([*call, value, *rest], [raised, "ok = False"], [returned, "ok = True"])]
    if trial.variant.style is Style.THREADS and rounds > 1:
        # A framework may refuse calls from several threads. What counts is an update that is lost in silence.
        call = _guarded([*call, _read(trial, "result", dtype)], [raised, "ok = True", "continue"])
    elif trial.demands.result is None or failure.relative or trial.demands.expectation.condition is not None:
        # An exception would be admissible too.
        early = ["pass"] if failure.fault == "mutates-input" else [raised, "raise SystemExit(0)"]
        call = _guarded([*call, _read(trial, "result", dtype)], early)
    return [*call, *_compare(trial, failure)]


def _compare(trial: Trial, failure: Failure) -> list[str]:
    where, goal, dtype = failure.where, failure.goal, trial.structure.dtype
    if failure.total is not None:
        due, slack = failure.total
        return [
            f"actual = sum({_read(trial, 'gradient', dtype)}.astype(type({due!r})).sum() for gradient in others)",
            f'print("expected: gradients that add up to", {due!r}, "however ties are shared")',
            'print("actual:  ", actual, others)',
            f"ok = abs(actual - {due!r}) <= {slack:.3g}",
        ]
    assert goal is not None
    tensor = where if isinstance(where, str) else f"others[{where - 1}]" if where else "result"
    seen = goal.dtype if failure.actual is None else NAME[failure.actual.dtype]
    lines = [f"actual = {_read(trial, tensor, seen)}" + ("" if goal.name == "result" else f"  # {goal.name}")]
    if failure.fault == "nondeterministic":
        lines.append(f"expected = {_read(trial, 'result', dtype)}")
        return [*lines, *_PRINT, "ok = np.array_equal(actual, expected, equal_nan=True)"]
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
    # Where only the sign of a zero is wrong, == would not see it.
    with np.errstate(all="ignore"):
        signs = bool(np.isin(admissible.cell[actual.ravel()[admissible.cell] == admissible.centre], wrong).any())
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
        f"import numpy as np\n{trial.target.runner.imports}",
        trial.variant.setup,
        *definitions,
        body,
    ]
    return "\n\n".join(part.strip() for part in parts if part.strip()) + "\n"


def reproducer(earlier: Sequence[Trial], trial: Trial, failure: Failure, rounds: int, heap_checks: bool) -> str:
    fatal = failure.fault in ("crash", "hang")
    # Calls of the failing batch come first too, if the failure could not be cut to one of them.
    final = trial.calls - 1 if fatal else failure.call
    before = [(other, call) for other in earlier for call in range(other.calls)]
    # Calls of one program share it, as they do in a worker.
    suffixes, definitions, blocks = {trial.source: ""}, [], []
    for other, call in [*before, *((trial, call) for call in range(final))]:
        source, inputs, making = _call(other, call, suffixes.setdefault(other.source, f"_{len(suffixes)}"))
        definitions.append(source)
        blocks.append([*inputs, *_guarded([*making, _read(other, "result", other.structure.dtype)], ["pass"])])
    lines = []
    for block, same in groupby(blocks):
        times = len(list(same))
        lines += ["# An earlier call.", *block] if times == 1 else _repeated(block, times, "Earlier calls.")
        lines.append("")
    source, inputs, making = _call(trial, final)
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
    making.append(f"actual = {_read(trial, 'result', trial.structure.dtype)}")
    same = "False" if actual is None else f"np.array_equal(actual, {array_source(actual)}, equal_nan=True)"
    raised = ['print("actual:", type(error).__name__, error)', f"seen = {actual is None}"]
    lines = [*inputs, *_guarded(making, raised, ['print("actual:", actual)', f"seen = {same}"])]
    return _script(trial, [source], [*lines, "raise SystemExit(1 if seen else 0)"])
