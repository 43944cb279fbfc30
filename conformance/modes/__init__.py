"""The ways to run a call. Each file in builtin/ is one mode, and defines it as MODE."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from scattercheck.modes import builtin

if TYPE_CHECKING:
    from scattercheck.modes.mode import Mode

_FOUND = (file.name.replace("_", "-") for file in iter_modules(builtin.__path__))
MODES = tuple(sorted(_FOUND, key=lambda name: (name != "eager", name)))


@cache
def mode_named(name: str) -> "Mode":
    mode: Mode = import_module(f"{builtin.__name__}.{name.replace('-', '_')}").MODE
    return mode
