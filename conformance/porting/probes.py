"""The experiments that a published claim comes down to. They are data: experiments.py carries them out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from scattercheck.oracles.batch import Batch
from scattercheck.oracles.rules import Condition, Operation, Reducer, Rules


@dataclass(frozen=True)
class Side:
    """The forms of an API that a claim is about."""

    api: str
    reducers: tuple[Reducer, ...] = tuple(Reducer)
    # The call as published, in place of that of the contract.
    call: str = ""
    # For a call that has no contract: the API whose first form has its rules, or else an operation and rules.
    like: str = ""
    operation: Operation | None = None
    rules: Rules | None = None


@dataclass(frozen=True)
class Agrees:
    """The port gives an admissible result for each call that is documented as valid for the origin."""

    origin: Side
    port: Side
    # The claim itself says that the port refuses such calls.
    refuses: Condition | None = None
    # The claim says nothing of calls with these.
    excepts: tuple[Condition, ...] = ()
    # Picks out calls that the claim's wording leaves in doubt.
    doubtful: Callable[[Batch], bool] | None = None


@dataclass(frozen=True)
class Obeys:
    """The API follows its rules in valid calls, and raises where they make an index too large."""

    side: Side
    # Indices past the end are part of the claim.
    past_the_end: bool = False


@dataclass(frozen=True)
class Prints:
    """A published example gives what was printed."""

    side: Side
    # A key of strategies.published.EXAMPLES, and any arguments that the publication has otherwise.
    example: str
    # The result, or None for an exception.
    printed: Any
    changes: Mapping[str, Any] = field(default_factory=dict, hash=False)
    mode: str = "eager"


@dataclass(frozen=True)
class Locks:
    """No update is lost when several threads make the call on one variable."""

    side: Side


Probe = Agrees | Obeys | Prints | Locks


@dataclass(frozen=True)
class Statement:
    """A claim as published."""

    id: str
    text: str
    source: str
    # The versions that it was about.
    about: str
    probes: tuple[Probe, ...]
    note: str = ""
