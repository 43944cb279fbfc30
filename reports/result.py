"""The result document. Every rendering is made from it alone."""

from dataclasses import dataclass, field
from enum import StrEnum

from scattercheck.reports.witness import Witness

SCHEMA = 2


class Verdict(StrEnum):
    CONFORMS = "conforms"
    VIOLATION = "violation"
    DIFFERENCE = "difference"
    # No finding, but the check was cut short, or some calls fail just as they do in the reference mode.
    INCONCLUSIVE = "inconclusive"
    UNSUPPORTED = "unsupported"
    ERROR = "error"
    UNRUN = "unrun"


class Kind(StrEnum):
    """Kinds of finding, worst first: silent wrong answers, then crashes, then the rest."""

    WRONG_VALUE = "wrong-value"
    WRONG_GRADIENT = "wrong-gradient"
    MUTATES_INPUT = "mutates-input"
    ALIASES_INPUT = "aliases-input"
    WRONG_SHAPE = "wrong-shape"
    WRONG_DTYPE = "wrong-dtype"
    NONDETERMINISTIC = "nondeterministic"
    CRASH = "crash"
    HANG = "hang"
    ACCEPTS_INVALID = "accepts-invalid"
    REJECTS_VALID = "rejects-valid"


@dataclass(frozen=True, kw_only=True)
class TargetInfo:
    """A framework in one interpreter, on one device."""

    id: str
    framework: str
    version: str
    device: str
    python: str = ""
    numpy: str = ""
    platform: str = ""


@dataclass(frozen=True, kw_only=True)
class Support:
    """Dtypes of one form of an API, in one variant of a mode."""

    form: str
    variant: str
    dtypes: tuple[str, ...]
    # Where they do not work: how the first of them failed.
    error: str = ""


@dataclass(frozen=True, kw_only=True)
class Coverage:
    """Of the combinations of choices that can occur together, how many a judged call had. 0 of 0 if not counted."""

    met: int = 0
    total: int = 0


@dataclass(frozen=True, kw_only=True)
class Check:
    """One API in one mode on one target."""

    target: str
    api: str
    mode: str
    verdict: Verdict
    # The calls that were executed and judged.
    cases: int = 0
    structures: int = 0
    # Of all choices, and of those that select a kernel.
    pairs: Coverage = Coverage()
    triples: Coverage = Coverage()
    seconds: float = 0.0
    operation: str = ""
    # Why the check is inconclusive, unsupported, unrun or in error.
    note: str = ""
    # The input classes that it was given, such as "dtype: float16".
    classes: tuple[str, ...] = ()
    # For each dtype tried, whether the API has a kernel for it.
    dtypes: dict[str, bool] = field(default_factory=dict)
    # By reason: the calls that were not made, and those that were made and whose failure does not count.
    skipped: dict[str, int] = field(default_factory=dict)
    excused: dict[str, int] = field(default_factory=dict)
    # Why it ended before it had done the work of its profile. Empty if it did not.
    cut_short: str = ""
    # Where a plain call gives a result that is judged, and where it is excused. What was not tried is in neither.
    works: tuple[Support, ...] = ()
    refuses: tuple[Support, ...] = ()
    # The part of `refuses` that worked according to the baseline. It fails the run.
    lost: tuple[Support, ...] = ()
    # Ids of the baseline entries whose witness ran here with an admissible result, and that the search did not meet.
    fixed: tuple[str, ...] = ()
    # Baseline entries that neither showed nor are known to be fixed: the reason for each id.
    unreplayed: dict[str, str] = field(default_factory=dict)
    # A porting recipe of scattercheck's, not an API of the framework.
    recipe: bool = False


@dataclass(frozen=True, kw_only=True)
class Grid:
    """A tensor as text. A large one is cut to the window that starts at `origin`."""

    name: str
    dtype: str
    shape: tuple[int, ...]
    origin: tuple[int, ...]
    window: tuple[int, ...]
    # The window in row-major order. An expected cell may read "3 or 4", "1.5 ± 0.01" or "any".
    cells: tuple[str, ...]
    # Positions in `cells` that are not admissible.
    wrong: tuple[int, ...] = ()
    # Such as "transposed view".
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Description:
    """What a call did or should do: a sentence, and the tensor if there is one."""

    text: str
    grid: Grid | None = None


@dataclass(frozen=True, kw_only=True)
class Landing:
    """Where one update of a small scatter goes, such as "updates[1]" to "[0, 2]"."""

    update: str
    value: str
    position: str


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """What another framework does with a finding's input."""

    target: str
    api: str
    call: str
    outcome: Description
    admissible: bool


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One cause of divergence in one check."""

    id: str
    target: str
    api: str
    mode: str
    verdict: Verdict
    kind: Kind
    summary: str
    # Where `script` is written, relative to the output folder.
    reproducer: str
    script: str = ""
    operation: str = ""
    # Findings of one target that share this key are one cause, seen through several modes or aliases.
    cause: str = ""
    # The rule that was broken, and where it is documented (a URL or plain text).
    rule: str = ""
    source: str = ""
    call: str = ""
    # The smallest input on one line, and the number of elements in it.
    smallest: str = ""
    elements: int = 0
    inputs: tuple[Grid, ...] = ()
    expected: Description | None = None
    actual: Description | None = None
    landings: tuple[Landing, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    witness: Witness | None = None
    # The reproducer showed the fault in `reproduced` of `attempts` fresh processes. 0 is unconfirmed.
    reproduced: int = 1
    attempts: int = 1
    # Why `script` does not show a fault that scattercheck's own replay does. That is a bug in scattercheck.
    script_error: str = ""
    # It shows by chance, and so seldom that a run may miss it.
    rare: bool = False
    # It is rare and a baseline is in use, whose run may have missed it too. It does not fail the run.
    tolerated: bool = False
    # In the baseline, with the entry's reason and link.
    known: bool = False
    reason: str = ""
    link: str = ""
    recipe: bool = False


@dataclass(frozen=True, kw_only=True)
class Behaviour:
    """What an API was seen to do on one topic, such as "raises" for "negative index"."""

    target: str
    api: str
    mode: str
    operation: str
    topic: str
    observed: str
    # Whether this is what the documentation says, rather than something that it leaves open or rules out.
    documented: bool
    call: str = ""
    smallest: str = ""
    actual: str = ""
    # Exits 1 while the API behaves as observed.
    script: str = ""


@dataclass(frozen=True, kw_only=True)
class Port:
    """How to write one API's call in another framework."""

    operation: str
    api: str
    framework: str
    call: str
    to_api: str
    to_framework: str
    to_call: str
    recipe: bool = False
    differences: tuple[str, ...] = ()
    false_friends: tuple[str, ...] = ()


class Standing(StrEnum):
    HOLDS = "holds"
    CONTRADICTED = "contradicted"
    UNTESTABLE = "untestable"


@dataclass(frozen=True, kw_only=True)
class Claim:
    """A published statement about these operators, and how it stood up."""

    id: str
    statement: str
    source: str
    # The versions that the statement was about.
    about: str
    standing: Standing
    cases: int = 0
    # Why it is untestable, or what a reader should know besides.
    note: str = ""
    # The smallest counterexample, and what each side did with it.
    inputs: tuple[Grid, ...] = ()
    sides: tuple[Comparison, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Shard:
    """Part `index` (from 1) of `count`."""

    index: int
    count: int


@dataclass(frozen=True, kw_only=True)
class Result:
    """One run, or the merged shards of one."""

    schema: int
    # False if the run was interrupted, or its budget left a check unrun or cut short.
    complete: bool
    seed: int
    targets: tuple[TargetInfo, ...]
    checks: tuple[Check, ...]
    findings: tuple[Finding, ...]
    behaviours: tuple[Behaviour, ...] = ()
    ports: tuple[Port, ...] = ()
    claims: tuple[Claim, ...] = ()
    profile: str = "quick"
    # The version of scattercheck.
    version: str = ""
    # ISO 8601, in UTC.
    started: str = ""
    seconds: float = 0.0
    # Whether findings were compared with a baseline.
    baseline: bool = False
    shard: Shard | None = None
    # A digest of all checks selected before sharding. The shards of one run share it.
    selection: str = ""
    # What was asked for and had no effect: a target or mode with no check, or a baseline entry that fits none.
    notes: tuple[str, ...] = ()
