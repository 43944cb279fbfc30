"""What scattercheck needs to know about a framework. A runner is data: the controller never imports a framework.

Its source templates are executed by the worker and printed by the reproducer, so the two cannot drift apart.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

from packaging.version import Version

from scattercheck.contracts.contract import Contract, Holder

MODES = ("eager", "session", "grad", "graph", "compiled", "compiled-grad", "jvp", "vmap", "sequence")
# A program raises this message if it finds itself run without the compiler.
NOT_COMPILED = "the call was not compiled"


class Style(Enum):
    """What a program takes after the call's tensors, and what it returns."""

    # Returns the result.
    PLAIN = "plain"
    # Takes `weights`. Returns the result, then the gradient of each of $wrt, conjugated as in PyTorch.
    GRAD = "grad"
    # Takes $tangents, one for each of $wrt. Returns the result and its tangent.
    JVP = "jvp"
    # The tensors have the extra axes in $in_axes. Returns the results along a new first axis.
    VMAP = "vmap"
    # Returns the results of two calls, which must have the same bits.
    TWICE = "twice"
    # Makes the call THREADED_CALLS times on one variable, from several threads, and returns the variable.
    THREADS = "threads"


THREADED_CALLS = 32
THREADS_PROGRAM = f"""
from concurrent.futures import ThreadPoolExecutor

def run($params):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: call($params), range({THREADED_CALLS})))
    return x
"""
TWICE_PROGRAM = """
def run($params):
    return call($params), call($params)
"""


@dataclass(frozen=True)
class Cost:
    """Rough milliseconds. Profiles share out work by these rather than by the clock, so that a seed repeats."""

    call: float = 0.05
    # Paid once for each new combination of shapes, dtypes and constants.
    shape: float = 0.0
    # Paid for each call with a bad index, where a kernel's error makes the framework sleep.
    error: float = 0.0
    # Paid in each call for each argument that is a view.
    view: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Variant:
    """One way to run calls in a mode."""

    name: str
    style: Style = Style.PLAIN
    # Defines run($params) in terms of call($params). If it is empty, `call` is run as it is.
    program: str = ""
    # Process-wide settings, made before the first tensor. Variants that differ in these get separate processes.
    setup: str = ""
    cost: Cost = Cost()
    holders: tuple[Holder, ...] = (Holder.TENSOR, Holder.VARIABLE, Holder.VARIABLE_OR_REF)
    # The program works on a copy of each argument, so it makes x a variable itself, and x does not change.
    isolated: bool = False
    # The compiler may turn a write to a tensor into a new value. Then only the result is judged, not the caller's x.
    functional: bool = False
    # The framework reads the program's source file.
    needs_file: bool = False
    # An error leaves the compiled program broken.
    fragile: bool = False
    # Raises, with the reason, where this variant cannot run.
    requires: str = ""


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
    environment: Mapping[str, str] = field(default_factory=dict)
    bfloat16: BFloat16 | None = None
    # Templates for a variable that holds a tensor, and for a copy of one.
    variable: str = "{}"
    copy: str = "{}"
    # Templates for views: "permute" and "expand", with {} and {shape}. Without them, no such view is tried.
    views: Mapping[str, str] = field(default_factory=dict)
    layouts: tuple[str, ...] = ()
    # Matches errors that say "not implemented" rather than "bad arguments".
    no_kernel: str = "NotImplementedError"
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
        if contract.recipe and mode != "eager":
            return ()
        return tuple(variant for variant in self.modes.get(mode, ()) if _fits(variant, contract))


def _fits(variant: Variant, contract: Contract) -> bool:
    if variant.style is Style.THREADS and not contract.locks:
        return False
    if variant.style not in (Style.PLAIN, Style.THREADS) and contract.writes == "out":
        return False
    # An update of a variable is a side effect: it has no derivative, and cannot be made on a copy.
    if variant.style not in (Style.PLAIN, Style.THREADS) and contract.writes and contract.holder is not Holder.TENSOR:
        return False
    return contract.holder in variant.holders


def is_before(version: str, release: str) -> bool:
    """A nightly build counts as the release that it leads to."""
    return Version(Version(version).base_version) < Version(release)
