"""The Python API: checks one function against an operation."""

import inspect
import os
import site
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from scattercheck.attempt import Attempt
from scattercheck.config import Options, checked
from scattercheck.contracts.contract import ARGUMENTS, OPTIONS, Contract
from scattercheck.engine.plan.checks import plan
from scattercheck.engine.search import OUT_OF_TIME
from scattercheck.engine.session import Session
from scattercheck.errors import UsageError
from scattercheck.oracles.rules import Operation, Rules
from scattercheck.reports.output import check_writable, write_output
from scattercheck.reports.result import Finding, Verdict
from scattercheck.reports.status import JUDGED
from scattercheck.resolution import resolve
from scattercheck.runners.runner import Device, Runner
from scattercheck.target import Target

NUMPY = Runner(
    name="numpy",
    module="numpy",
    imports="import numpy",
    devices={"cpu": Device(tensor="{}", numpy="np.asarray({})")},
    load_contracts=tuple,
)


def check(
    function: Callable[..., object],
    operation: Operation | str,
    rules: Rules | None = None,
    *,
    writes: str | None = None,
    dtypes: Sequence[str] = (),
    target: str | None = None,
    device: str = "cpu",
    modes: Sequence[str] = ("eager",),
    seed: int = 0,
    budget: float | None = None,
    out: str | os.PathLike[str] | None = None,
) -> list[Finding]:
    """The ways in which `function` departs from `operation` under `rules`: an empty list if it conforms.

    The function's parameters have the operation's names, such as x, axis, index and updates. It gets NumPy arrays, or
    the tensors of `target`, and runs in another process, so it must be defined at the top level of a module.
    `writes` names the argument that it updates in place, `dtypes` are those that it promises, and `out` is a folder
    for a report. Raises UsageError if it could not be checked.
    """
    if "SCATTERCHECK_PARENT" in os.environ:
        raise UsageError(
            'check() was called on import of the module under test. Put it under `if __name__ == "__main__":`'
        )
    if operation not in tuple(Operation):
        raise UsageError(f"There is no operation {operation!r}. They are: {', '.join(Operation)}.")
    given = {"mode": modes, "seed": seed} | ({} if budget is None else {"budget": budget})
    settings = Options(profile="ci", **checked(given, "{}")).settings()
    module, folder = _home(function)
    api = f"{module}.{function.__name__}"
    contract = Contract(
        api,
        Operation(operation),
        f"under_test({', '.join(_arguments(function))})",
        rules or Rules(),
        writes=writes,
        returns=writes is None,
        dtypes=tuple(dtypes),
        added=True,
    )
    if writes is not None and writes not in contract.takes:
        raise UsageError(f"`writes` is {writes!r}, which is not a parameter of {api}.")
    base = resolve(target, device) if target else Target("numpy", NUMPY, Path(sys.executable), device)
    # The path is in the source, so that a reproducer finds the function too.
    path = f"import sys\n\nsys.path.insert(0, {str(folder)!r})\n" if folder else ""
    runner = replace(
        base.runner,
        imports=f"{base.runner.imports}\n{path}from {module} import {function.__name__} as under_test",
        load_contracts=lambda: (contract,),
        documentation=lambda _: f"the rules given for {api}",
        remedy=f"The module {module} must import there.",
    )
    targets = [replace(base, runner=runner)]
    keys = plan(targets, settings)
    with nullcontext() if out is None else Attempt(Path(out)).recorded():
        if out is not None:
            check_writable(Path(out))
        with Session(targets, settings) as session:
            done = list(session.run(keys))
        if out is not None:
            write_output(session.result(keys, keys, done), Path(out))
    # No findings must mean that it conforms.
    if len(done) < len(keys):
        raise UsageError("The budget ended before every mode had been checked.")
    findings = [finding for item in done for finding in item.findings]
    for item in done:
        # The caller has set the budget, and may have the findings that make a mode inconclusive.
        is_explained = item.check.verdict is Verdict.INCONCLUSIVE and (findings or item.check.note == OUT_OF_TIME)
        if item.check.verdict not in JUDGED and not is_explained:
            raise UsageError(f"{api} could not be checked in the mode {item.check.mode}: {item.check.note}")
    return findings


def _home(function: Callable[..., object]) -> tuple[str, Path | None]:
    """The name of its module, and the folder to import that from unless it is installed."""
    module = inspect.getmodule(function)
    file = getattr(module, "__file__", None)
    if module is None or not file or getattr(module, getattr(function, "__name__", ""), None) is not function:
        raise UsageError(f"{function!r} must be defined at the top level of a module, as another process imports it.")
    path = Path(file).absolute()
    name = module.__spec__.name if module.__spec__ else path.stem
    if not all(part.isidentifier() for part in name.split(".")):
        raise UsageError(f"{path} cannot be imported under that name. Rename it, or move the function to a module.")
    folder = path.parents[name.count(".") + (path.stem == "__init__")]
    # Another interpreter must keep its own NumPy.
    return name, None if str(folder) in (*site.getsitepackages(), site.getusersitepackages()) else folder


def _arguments(function: Callable[..., object]) -> list[str]:
    arguments = []
    for name, parameter in inspect.signature(function).parameters.items():
        if name in ARGUMENTS and (name not in OPTIONS or parameter.default is parameter.empty):
            arguments.append(name if parameter.kind is parameter.POSITIONAL_ONLY else f"{name}={name}")
        elif parameter.default is parameter.empty:
            raise UsageError(f"The parameter {name} needs a default, or one of these names: {', '.join(ARGUMENTS)}.")
    return arguments
