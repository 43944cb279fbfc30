"""What a runner says about a mode: how its framework runs a call there, and which errors it is excused."""

import re
from dataclasses import dataclass

from scattercheck.contracts.contract import Holder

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

    def covers(self, error: str) -> bool:
        return re.search(self.pattern, error) is not None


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
    cost: Cost = Cost()
    excuses: tuple[Excuse, ...] = (NOT_IMPLEMENTED,)
    # The dtypes that no tensor can have under its `setup`.
    lacks: tuple[str, ...] = ()
    holders: tuple[Holder, ...] = (Holder.TENSOR, Holder.VARIABLE, Holder.VARIABLE_OR_REF)
    # The program works on a copy of each argument, so it makes x a variable itself, and x does not change.
    isolated: bool = False
    # The compiler may turn a write to a tensor into a new value. Then only the result is judged, not the caller's x.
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

    def excuse_for(self, error: str | None) -> Excuse | None:
        return next((excuse for excuse in self.excuses if error is not None and excuse.covers(error)), None)
