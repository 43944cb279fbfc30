"""What scattercheck needs to know about a framework. A runner is data: the controller never imports a framework.

Its source templates are executed by the worker and printed by the reproducer, so the two cannot drift apart.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from packaging.version import Version

from scattercheck.contracts.contract import Contract
from scattercheck.modes import mode_named
from scattercheck.modes.variant import Variant
from scattercheck.runners.passing import Passing


@dataclass(frozen=True, kw_only=True)
class Device:
    """Templates, in which {} stands for a NumPy array or a tensor."""

    tensor: str
    numpy: str
    # Raises if the device is not there.
    health: str = ""
    environment: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class BFloat16:
    """NumPy lacks bfloat16, so it passes through float32, which holds each of its values."""

    dtype: str
    # From a float32 array, {array}, or the float32 tensor of it, {tensor}.
    tensor: str
    # To a float32 array.
    numpy: str


@dataclass(frozen=True, kw_only=True)
class Runner:
    # As in --target.
    name: str
    # The module to import. It has a __version__.
    module: str
    imports: str
    devices: Mapping[str, Device]
    load_contracts: Callable[[], Sequence[Contract]]
    modes: Mapping[str, tuple[Variant, ...]] = field(default_factory=lambda: {"eager": (Variant(name="eager"),)})
    # Imports that are worth making once, before workers are forked, if a mode is in use.
    preload: Mapping[str, str] = field(default_factory=dict)
    # For each mode, settings that only save time. The search has them. Reproducers and baseline entries do not.
    shortcuts: Mapping[str, str] = field(default_factory=dict)
    # The modes in which its idle threads would keep a core busy. Their workers are stopped between calls.
    spins: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    bfloat16: BFloat16 | None = None
    # Template for an empty tensor as the framework's own operators make one: with a null pointer, unlike NumPy's.
    empty: str = "{}"
    # Templates for a variable that holds a tensor, and for a copy of one.
    variable: str = "{}"
    copy: str = "{}"
    # Templates for views: "permute" and "expand", with {} and {shape}. Without them, no such view is tried.
    views: Mapping[str, str] = field(default_factory=dict)
    layouts: tuple[str, ...] = ()
    passing: Passing = field(default_factory=Passing)
    # Matches errors after which every later call in the process fails.
    poisons: str = "$^"
    # Whether glibc's heap checks are worth their cost. They are not where tensors live in a pool of the framework's.
    heap_checks: bool = True
    # Raises if the environment is broken, and what to tell the user then.
    health: str = ""
    remedy: str = ""
    # The link to an API's documentation.
    documentation: Callable[[str], str] = lambda api: f"the docstring of {api}"
    # For managed environments: the tested version, what to install for a version, and the Pythons that it runs on.
    tested: str = ""
    requirements: Callable[[str], Sequence[str]] | None = None
    python: str = ">=3.10"
    # Namespaces whose public names `list --uncovered` looks through: how users spell each, as an expression.
    namespaces: tuple[str, ...] = ()

    @cached_property
    def contracts(self) -> Mapping[str, tuple[Contract, ...]]:
        """The forms of each API."""
        found: dict[str, tuple[Contract, ...]] = {}
        for contract in self.load_contracts():
            found[contract.api] = (*found.get(contract.api, ()), contract)
        return found

    def variants(self, contract: Contract, mode: str) -> tuple[Variant, ...]:
        return tuple(variant for variant in self.modes.get(mode, ()) if mode_named(mode).fits(contract, variant))


def is_before(version: str, release: str) -> bool:
    """A nightly build counts as the release that it leads to."""
    return Version(Version(version).base_version) < Version(release)
