"""Baseline entries that no run could ever replay."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from scattercheck.reports.baseline import Entry
from scattercheck.runners.registry import runners
from scattercheck.target import Target


def strays(entries: Sequence[Entry], targets: Sequence[Target]) -> Iterator[str]:
    """A sentence for each, with the cause. An entry that this run merely does not select is none of them."""
    if not entries:
        return
    known = {runner.name.lower(): runner for runner in (*runners().values(), *(target.runner for target in targets))}
    for entry in entries:
        runner = known.get(entry.framework.lower())
        if runner is None:
            cause = _unknown("framework", entry.framework, list(known))
        elif entry.device.lower() not in map(str.lower, runner.devices):
            cause = _unknown(f"device of {runner.name}", entry.device, list(runner.devices))
        elif entry.api not in runner.contracts:
            cause = _unknown(f"API of {runner.name} with a contract", entry.api, list(runner.contracts))
        elif not any(runner.variants(form, entry.mode) for form in runner.contracts[entry.api]):
            cause = _unknown(f"mode of {entry.api}", entry.mode, [mode for mode in runner.modes if mode != entry.mode])
        else:
            continue
        yield f"The baseline entry {entry.id} has no effect: {cause}"


def _unknown(what: str, name: str, names: Sequence[str]) -> str:
    return f"{name!r} is no {what}." + "".join(
        f" The nearest is {near!r}." for near in get_close_matches(name, names, 1)
    )
