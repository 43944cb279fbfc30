"""Which checks a run consists of."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase

from scattercheck.errors import UsageError
from scattercheck.runners.runner import Runner
from scattercheck.settings import Settings
from scattercheck.target import Target


@dataclass(frozen=True, order=True)
class Key:
    """Names a check."""

    target: str
    api: str
    mode: str


def select_apis(runners: Sequence[Runner], globs: Sequence[str]) -> set[str]:
    """Raises UsageError, with the nearest names, for a glob that matches nothing."""
    known = {api for runner in runners for api in runner.contracts}
    chosen: set[str] = set()
    for glob in globs or ("*",):
        matched = {api for api in known if fnmatchcase(api, glob)}
        if not matched:
            by_ending = sorted(api for api in known if api.endswith(f".{glob}"))
            nearest = by_ending[:5] or get_close_matches(glob, known, 5, 0.4)
            frameworks = " or ".join(dict.fromkeys(runner.name for runner in runners))
            hint = f"The nearest are {', '.join(nearest)}." if nearest else "`scattercheck list` shows them."
            raise UsageError(f"No API of {frameworks} matches {glob!r}. {hint}")
        chosen |= matched
    return chosen


def plan(targets: Sequence[Target], settings: Settings) -> list[Key]:
    """Every selected check, before sharding. Eager checks come first, then those that sleep while others can run."""
    apis = select_apis([target.runner for target in targets], settings.apis)
    found = [
        (mode != "eager", not _stalls(target.runner, mode), mode, forms[0].operation, Key(target.id, api, mode))
        for target in targets
        for api, forms in target.runner.contracts.items()
        for mode in dict.fromkeys(settings.chosen_modes)
        if api in apis and any(target.runner.variants(contract, mode) for contract in forms)
    ]
    if not found:
        raise UsageError(f"None of the selected APIs has the mode {' or '.join(settings.chosen_modes)}.")
    return [key for *_, key in sorted(found)]


def _stalls(runner: Runner, mode: str) -> bool:
    return any(variant.cost.error for variant in runner.modes[mode])


def unmatched(targets: Sequence[str], modes: Sequence[str], keys: Sequence[Key]) -> list[str]:
    """A sentence for each target and mode that was asked for by name, and in which no check is selected."""
    notes = [f"No selected check is on {target}." for target in targets if all(key.target != target for key in keys)]
    return notes + [f"No selected check has the mode {mode}." for mode in modes if all(k.mode != mode for k in keys)]


def shard(keys: Sequence[Key], settings: Settings) -> list[Key]:
    index, count = settings.shard or (1, 1)
    return list(keys[index - 1 :: count])
