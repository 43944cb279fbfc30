"""What a runner says about a mode: how its framework runs a call there, and which errors it is excused."""

import ast
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache

from scattercheck.contracts.contract import Contract, Holder

# A program raises this message if it finds itself run without the compiler.
NOT_COMPILED = "the call was not compiled"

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
class Excuse:
    """A stated limit of a mode, and the error that reports it. Each case that it excuses is counted under `reason`."""

    reason: str
    pattern: str
    # For an error that may mean other things too: it counts only if an argument whose name begins so is mapped.
    mapped: str = ""

    def covers(self, error: str, mapped: Collection[str] = ()) -> bool:
        applies = not self.mapped or any(name.startswith(self.mapped) for name in mapped)
        return applies and re.search(self.pattern, error) is not None


NOT_IMPLEMENTED = Excuse("the framework says that it is not implemented", "^NotImplementedError")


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
    # Defines run($params) in terms of call($params), as the mode's file describes. If empty, `call` is run as it is.
    program: str = ""
    # Process-wide settings, made before the first tensor. Variants that differ in these get separate processes.
    setup: str = ""
    # Where a mode runs under several setups, a few words for this one, such as "one thread".
    setting: str = ""
    cost: Cost = Cost()
    excuses: tuple[Excuse, ...] = (NOT_IMPLEMENTED,)
    # The dtypes that no tensor can have under its `setup`.
    lacks: tuple[str, ...] = ()
    holders: tuple[Holder, ...] = (Holder.TENSOR, Holder.VARIABLE, Holder.VARIABLE_OR_REF)
    # The program works on a copy of each argument, so it makes x a variable itself, and x does not change.
    isolated: bool = False
    # The compiler turns `x[key] = ...` into a new value of the name. Then the caller's x is not judged.
    functional: bool = False
    # The framework reads the program's source file.
    needs_file: bool = False
    # An error leaves the compiled program broken.
    fragile: bool = False
    # Raises, with the remedy, if the environment lacks something that this variant needs.
    requires: str = ""
    # In `sequence`: the program is THREADS_PROGRAM, or TWICE_PROGRAM.
    threads: bool = False
    twice: bool = False

    @property
    def label(self) -> str:
        """For people."""
        return self.name if self.setting in self.name else f"{self.name}, {self.setting}"

    def under(self, setting: str, setup: str) -> "Variant":
        """The same program in a process with other settings."""
        return replace(self, name=f"{self.name}, {setting}", setting=setting, setup=setup)

    def counterpart(self, others: Sequence["Variant"]) -> "Variant":
        """Of the variants of another mode, the one to hold it against, so that only the mode differs."""
        return next((other for other in others if other.setting == self.setting), others[0])

    def rebinds(self, contract: Contract) -> bool:
        """Whether the caller's x need not show the write. A function or method that writes in place must show it."""
        return self.functional and contract.holder is Holder.TENSOR and _is_assignment(contract.call)

    def excuse_for(self, error: str | None) -> Excuse | None:
        return next((excuse for excuse in self.excuses if error is not None and excuse.covers(error)), None)


@cache
def _is_assignment(call: str) -> bool:
    return isinstance(ast.parse(call).body[-1], ast.Assign | ast.AugAssign)
