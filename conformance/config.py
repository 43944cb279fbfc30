"""The options of a run, from [tool.scattercheck] in pyproject.toml and from flags."""

import os
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from scattercheck.errors import UsageError
from scattercheck.modes import MODES
from scattercheck.reports.files import MIB, read_limited
from scattercheck.settings import PROFILES, Settings

LIMIT = 1 * MIB
# Timers overflow on far larger numbers, and a compiled mode multiplies the timeout.
MOST_BUDGET = 10_000_000
MOST_TIMEOUT = 10_000
MOST_JOBS = 1024


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each is named as its flag and its key are. Only plain data, so that it can be sent to another machine."""

    target: tuple[str, ...] = ()
    device: str = "cpu"
    no_install: bool = False
    api: tuple[str, ...] = ()
    mode: tuple[str, ...] = ()
    profile: str = "quick"
    budget: float | None = None
    seed: int | None = None
    jobs: int | None = None
    timeout: float = Settings.timeout
    shard: str | None = None
    # False sets aside a baseline that the configuration names.
    baseline: str | bool = False
    out: str = "scattercheck-report"

    def settings(self) -> Settings:
        """Without a seed, `deep` gets a new one at each call."""
        fresh = int.from_bytes(os.urandom(4)) if self.profile == "deep" else Settings.seed
        return Settings(
            apis=self.api,
            modes=self.mode,
            profile=self.profile,
            budget=self.budget,
            seed=fresh if self.seed is None else self.seed,
            jobs=self.jobs or usable_cores(),
            shard=_shard(self.shard) if self.shard else None,
            timeout=self.timeout,
            corpus=Path(self.out).absolute() / "corpus" if PROFILES[self.profile].fresh else None,
        )


def usable_cores() -> int:
    """Those that this process may run on, up to its container's CPU quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = Path("/sys/fs/cgroup/cpu.max")
    if os.access(quota, os.R_OK) and (match := re.fullmatch(r"(\d+) (\d+)\s*", quota.read_text())):
        return max(min(cores, round(int(match[1]) / int(match[2]))), 1)
    return cores


def _shard(text: str) -> tuple[int, int] | None:
    match = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text)
    return (int(match[1]), int(match[2])) if match and 1 <= int(match[1]) <= int(match[2]) else None


def _text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip()) and "\0" not in value


def _texts(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(map(_text, value))


Rule = tuple[str, Callable[[Any], object]]


def _seconds(most: int) -> Rule:
    return f"a number of seconds above 0, up to {most:,}", lambda v: type(v) in (int, float) and 0 < v <= most


_RULES: Mapping[str, Rule] = {
    "target": ('a list of targets, such as ["torch"]', _texts),
    "device": ("the name of a device, such as cpu or cuda", _text),
    "no_install": ("true or false", lambda v: isinstance(v, bool)),
    "api": ('a list of names or globs, such as ["torch.scatter*"]', _texts),
    "mode": (f"a list of modes among {', '.join(MODES)}", lambda v: _texts(v) and set(v) <= set(MODES)),
    "profile": (f"one of {', '.join(PROFILES)}", lambda v: _text(v) and v in PROFILES),
    "budget": _seconds(MOST_BUDGET),
    "seed": ("a whole number from 0 to 2**53", lambda v: type(v) is int and 0 <= v <= 2**53),
    "jobs": (f"a whole number from 1 to {MOST_JOBS}", lambda v: type(v) is int and 1 <= v <= MOST_JOBS),
    "timeout": _seconds(MOST_TIMEOUT),
    "shard": ("I/N with I from 1 to N, such as 1/4", lambda v: _text(v) and _shard(v)),
    "baseline": ("the path of a file", lambda v: v is False or _text(v)),
    "out": ("the path of a folder", _text),
}
NAMES = tuple(field.name for field in fields(Options))


def checked(values: Mapping[str, object], where: str) -> dict[str, Any]:
    """Raises UsageError for a value of the wrong type or range. `where` has {} for the option's name."""
    for name, value in values.items():
        wanted, fits = _RULES[name]
        if not fits(value):
            raise UsageError(f"{where.replace('{}', name.replace('_', '-'), 1)} must be {wanted}, not {value!r:.80}.")
    return {name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}


def load(flags: Mapping[str, object], folder: Path, *, pytest: bool = False) -> Options:
    """Flags win over the nearest pyproject.toml at or above `folder`."""
    path = next(filter(os.path.isfile, (place / "pyproject.toml" for place in (folder, *folder.parents))), None)
    return Options(**(_configured(path, pytest) if path else {}) | checked(flags, "--{}"))


def _configured(path: Path, pytest: bool) -> dict[str, Any]:
    try:
        document = tomllib.loads(read_limited(path, LIMIT).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text, as TOML must be ({error.reason}). Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is truncated or is not TOML: {error}.") from error
    table = _table(_table(document, "tool", path), "tool.scattercheck", path)
    overrides = _values(_table(table, "tool.scattercheck.pytest", path), "tool.scattercheck.pytest", path)
    table.pop("pytest", None)
    return _values(table, "tool.scattercheck", path) | (overrides if pytest else {})


def _table(parent: Mapping[str, object], title: str, path: Path) -> dict[str, object]:
    table = parent.get(title.rpartition(".")[2], {})
    if not isinstance(table, dict):
        raise UsageError(f"{title} in {path} must be a table.")
    return table


def _values(table: Mapping[str, object], title: str, path: Path) -> dict[str, Any]:
    names = {name.replace("_", "-"): name for name in NAMES}
    for key in table:
        if key not in names:
            nearest = get_close_matches(key, names, 1)
            hint = f"The nearest is {nearest[0]!r}." if nearest else f"The keys are {', '.join(names)}."
            raise UsageError(f"Unknown key {key!r:.80} in [{title}] of {path}. {hint}")
    values = checked({names[key]: value for key, value in table.items()}, f"{{}} in [{title}] of {path}")
    # Paths mean the same from whichever subfolder a command is run.
    for name in ("baseline", "out"):
        if values.get(name):
            values[name] = str(path.parent / os.path.expanduser(values[name]))
    if "target" in values:
        values["target"] = tuple(_anchored(spec, path.parent) for spec in values["target"])
    return values


def _anchored(spec: str, folder: Path) -> str:
    name, _, interpreter = spec.partition("@")
    # From the project's own folder it stays as written, so that shards on several machines agree on the id.
    return f"{name}@{folder / os.path.expanduser(interpreter)}" if interpreter and folder != Path.cwd() else spec
