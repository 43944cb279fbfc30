"""The built-in runners, and those that other packages add through entry points."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points

from scattercheck.contracts.contract import Contract
from scattercheck.errors import UsageError
from scattercheck.runners.runner import Runner

BUILT_IN = ("torch", "tensorflow", "mindspore", "jax")


def _load(entry: EntryPoint) -> object:
    try:
        return entry.load()
    except Exception as error:
        raise UsageError(
            f"The entry point {entry.name} = {entry.value} in {entry.group} failed to load: {error}"
        ) from error


@cache
def runners() -> Mapping[str, Runner]:
    """An entry in scattercheck.runners is a Runner. One in scattercheck.contracts adds to the runner of its name."""
    found: dict[str, Runner] = {name: import_module(f"scattercheck.runners.{name}").RUNNER for name in BUILT_IN}
    installed = entry_points()
    for entry in installed.select(group="scattercheck.runners"):
        runner = _load(entry)
        if not isinstance(runner, Runner) or runner.name in found:
            raise UsageError(f"The entry point {entry.value} must be a Runner with a name of its own.")
        found[runner.name] = runner
    for entry in installed.select(group="scattercheck.contracts"):
        extra = _load(entry)
        if entry.name not in found or not isinstance(extra, list | tuple):
            raise UsageError(f"The entry point {entry.value} must be a list of contracts, named after a framework.")
        found[entry.name] = with_contracts(found[entry.name], extra)
    return found


def with_contracts(runner: Runner, extra: list[Contract] | tuple[Contract, ...]) -> Runner:
    """Another package's operator has no page in the framework's documentation."""
    added = [replace(each, source=each.source or f"the docstring of {each.api}", added=True) for each in extra]
    return replace(runner, load_contracts=lambda: (*runner.load_contracts(), *added))
