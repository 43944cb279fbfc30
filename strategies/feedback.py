"""What a search tells its strategies about a structure that it has tried."""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from scattercheck.strategies.structure import Structure


class Reach(Enum):
    """How far the call got. Whether its result was right is left out: known faults must not steer a gate's cases."""

    # It has a meaning, and the framework did not refuse it.
    KERNEL = "kernel"
    # It has a meaning, and raised or has no kernel.
    REFUSED = "refused"
    # The documentation gives it no result.
    NO_MEANING = "no meaning"
    # The mode makes no such call.
    NOT_MADE = "not made"
    # The structure came out as something other than what it was drawn for.
    MISDRAWN = "misdrawn"


class Seen(NamedTuple):
    reach: Reach
    judged: bool = False
    # Tells one way to end from another: the broken rule, the error without its details, the kinds of failure.
    outcome: str = ""


Attempt = Callable[[Structure], Seen]
