"""What tells one fault from another in a stored file: its smallest input, its symptom and its triggers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# The inputs that bring a fault about. For each feature of a call that matters: its values that fail, or the least.
Trigger = Mapping[str, tuple[str, ...] | int]


@dataclass(frozen=True, kw_only=True)
class StoredArray:
    """An array's elements in row-major order, by one of `values`, `ramp` and `packed`."""

    dtype: str
    # With a leading axis of fills.
    shape: tuple[int, ...]
    # Numbers with spaces between them, repeated until the array is full. With `runs`, each stands so many times.
    values: str = ""
    runs: tuple[int, ...] = ()
    # Start, lowest and period: element i is (start + i) % period + lowest.
    ramp: tuple[int, int, int] | None = None
    # For an array that has no formula: its bytes, in zlib and base64.
    packed: str = ""
    # Elements that depart from the formula, by flat position.
    patches: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class StoredView:
    """An argument as a view of other storage."""

    name: str
    order: tuple[int, ...] | None = None
    axis: int = 0
    shifted: bool = False


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """The arguments of a call, whatever strategy drew them."""

    arrays: dict[str, StoredArray]
    # Each as a Python literal, which is parsed and never executed.
    constants: dict[str, str] = field(default_factory=dict)
    views: dict[str, StoredView] = field(default_factory=dict)
    # Under vmap: the mapped axis of each mapped argument, and how many fills one call covers.
    mapped: dict[str, int] = field(default_factory=dict)
    examples: int = 1
    # Where the cycle of weights or tangents starts.
    phase: int = 0
    # The style of each argument that is not passed plainly, which arguments share memory, and the kind of `out`.
    styles: dict[str, str] = field(default_factory=dict)
    keywords: bool = False
    shared: str = ""
    out: str = ""


@dataclass(frozen=True, kw_only=True)
class Step:
    """One batch of calls. Format 1 has no `inputs`, only the choices and the seed that generate them."""

    # At least the form and, unless it is the first, the variant.
    choices: dict[str, str | int]
    seed: int = 0
    fills: int = 1
    # The one fill to run, or all of them.
    fill: int | None = None
    inputs: Inputs | None = None


@dataclass(frozen=True, kw_only=True)
class Witness:
    """A finding's smallest input, and the inputs that share its cause."""

    # Earlier calls, if it needs any, then the failing one.
    steps: tuple[Step, ...]
    # Above 1 for a race: how many times the steps are run to show it.
    rounds: int = 1
    # Around the smallest input, and around each other input that was found to lead to the same fault.
    trigger: dict[str, tuple[str, ...] | int] = field(default_factory=dict)
    other_triggers: tuple[dict[str, tuple[str, ...] | int], ...] = ()
    # What tells failures of one kind apart: the framework's error, the broken rule's code, or the wrong argument.
    symptom: str = ""

    @property
    def triggers(self) -> tuple[Trigger, ...]:
        return self.trigger, *self.other_triggers

    @property
    def is_race(self) -> bool:
        return self.rounds > 1

    @property
    def is_stateful(self) -> bool:
        """It needs earlier calls or luck, and so its trigger is just that: it does not show in a call of its own."""
        return len(self.steps) > 1 or self.is_race

    @property
    def is_format_1(self) -> bool:
        """Its symptom is then in the words of that release, and its trigger in the strategies' choices."""
        return any(step.inputs is None for step in self.steps)

    def covers(self, other: "Witness") -> bool:
        """Whether every input that brings the other about is known to bring this one about, with that symptom."""
        if (self.symptom, self.is_stateful) != (other.symptom, other.is_stateful):
            return False
        return all(any(_within(theirs, mine) for mine in self.triggers) for theirs in other.triggers)


def _within(inner: Trigger, outer: Trigger) -> bool:
    for feature, wanted in outer.items():
        given = inner.get(feature)
        if isinstance(wanted, int):
            if not (isinstance(given, int) and given >= wanted):
                return False
        elif not (isinstance(given, tuple) and set(given) <= set(wanted)):
            return False
    return True
