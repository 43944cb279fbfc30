"""From what --target says to an interpreter that holds the framework."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from packaging.version import InvalidVersion, Version

from scattercheck.environments import Environment
from scattercheck.errors import MissingTarget, UsageError
from scattercheck.runners.registry import runners
from scattercheck.runners.runner import Runner
from scattercheck.settings import PROFILES
from scattercheck.target import Target


@dataclass(frozen=True)
class Managed(Target):
    """A target whose environment is scattercheck's to build, and may not exist yet."""

    version: str = ""


def resolve(spec: str, device: str = "cpu", *, install: bool = True) -> Target:
    """A target that is ready to start."""
    return provide([locate(spec, device)], install=install)[0]


def locate_all(specs: Sequence[str], device: str = "cpu", profile: str = "quick") -> list[Target]:
    """With no specs: the frameworks installed beside scattercheck, or else those of the profile."""
    if not specs:
        found = [name for name, runner in runners().items() if _is_beside(runner)] or PROFILES[profile].frameworks
        specs = [name for name in found if device in runners()[name].devices] or found
    return [locate(spec, device) for spec in dict.fromkeys(specs)]


def locate(spec: str, device: str = "cpu") -> Target:
    """Installs nothing, so that a mistake in another option costs no download."""
    name, separator, rest = split(spec)
    runner = runner_named(name)
    if device not in runner.devices:
        raise UsageError(f"{name} has no device {device!r}. It has: {', '.join(runner.devices)}.")
    if separator == "@":
        return Target(spec, runner, _interpreter(rest, name), device)
    if not separator and _is_beside(runner):
        return Target(spec, runner, Path(sys.executable), device)
    if runner.requirements is None or not (separator or runner.tested):
        raise MissingTarget(
            f"scattercheck cannot install {spec}. Install it beside scattercheck and use --target {name}, "
            f"or name its interpreter with --target {name}@PATH."
        )
    try:
        version = str(Version(rest if separator else runner.tested))
    except InvalidVersion:
        raise UsageError(f"{rest!r} is not a version. Write one exactly, as in {name}=={runner.tested}.") from None
    return Managed(spec, runner, Environment(name, version).python, device, version)


def provide(targets: Iterable[Target], *, install: bool = True) -> list[Target]:
    """Build the managed environments that are missing."""
    targets = list(targets)
    for target in targets:
        if isinstance(target, Managed):
            Environment(target.runner.name, target.version).provide(target.runner, install=install)
    return targets


def split(spec: str) -> tuple[str, str, str]:
    """The framework, then "==" and a version, "@" and a path, or nothing."""
    name, separator, rest, *_ = (*re.split(r"(==|@)", spec, maxsplit=1), "", "")
    return name.strip(), separator, rest.strip()


def runner_named(name: str) -> Runner:
    if name not in runners():
        raise UsageError(
            f"Unknown target {name!r}. Use one of {', '.join(runners())}: alone, as NAME==VERSION or as NAME@PATH."
        )
    return runners()[name]


def _is_beside(runner: Runner) -> bool:
    found = find_spec(runner.module.partition(".")[0])
    # A stray folder of that name counts as a namespace package, which has no origin.
    return found is not None and found.origin is not None


def _interpreter(text: str, name: str) -> Path:
    # Not resolved: a virtual environment's python is a link, and the file that it points to lacks the packages.
    path = Path(os.path.expanduser(text)).absolute()
    if text and os.path.isdir(path):
        path = path / "bin" / "python"
    if not os.path.isfile(path) or not os.access(path, os.X_OK):
        raise MissingTarget(
            f"There is no Python interpreter at {path}. Name one, or its environment, as in {name}@.venv/bin/python."
        )
    return path
