"""Every choice that a strategy may make. Baselines hold these names and their options, so none is ever renamed.

A label is a topic, such as "layout", with an optional suffix: "layout.index".
"""

from dataclasses import dataclass
from enum import Enum
from functools import cache

from scattercheck.oracles.rules import Condition


class Role(Enum):
    # Its options are classes of input, in words.
    CLASS = "class"
    # A size above the usual few elements, which is a class of input too.
    LARGE = "large"
    # A number that selects code, as a rank or an axis does. A fault's trigger keeps the least that fails.
    THRESHOLD = "threshold"
    # A small size or a position.
    DETAIL = "detail"


@dataclass(frozen=True)
class Topic:
    role: Role
    # Its suffix names an argument, and a fault in one argument says nothing about another.
    per_argument: bool = False
    # It changes what the elements are or where they lie, so no larger tensor can stand in for it.
    content: bool = False


def _each(topic: Topic, *names: str) -> dict[str, Topic]:
    return dict.fromkeys(names, topic)


_RANKS = ("rank", "index rank", "rank of updates")
TOPICS = {
    **_each(Topic(Role.CLASS), *(condition.value for condition in Condition), *(f"high {rank}" for rank in _RANKS)),
    **_each(Topic(Role.CLASS), "form", "variant", "example", "flaw", "change", "changed argument", "bad axis"),
    **_each(Topic(Role.CLASS), "indices", "mask", "empty", "rank 0", "key", "slice bound", "ellipsis", "new axis"),
    **_each(Topic(Role.CLASS), "batched", "single index", "negative count", "larger updates", "spare updates"),
    **_each(Topic(Role.CLASS), "diagonal", "wrap", "unmapped"),
    **_each(Topic(Role.CLASS), "long bags", "as many bags as indices", "result size", "strides", "window"),
    **_each(Topic(Role.CLASS), "boolean", "boolean alone"),
    **_each(Topic(Role.CLASS, content=True), "dtype", "index dtype", "mask dtype", "dtype of updates"),
    **_each(Topic(Role.CLASS, content=True), "values", "outlier"),
    **_each(Topic(Role.CLASS, per_argument=True, content=True), "layout", "storage offset", "passed as"),
    **_each(Topic(Role.CLASS, content=True), "shared", "out", "keywords"),
    **_each(Topic(Role.LARGE), "large index count", "large indexed axis", "large other axis", "large outer axis"),
    **_each(Topic(Role.THRESHOLD), *_RANKS, "mask rank", "axis", "depth", "batch axes", "parts", "step", "examples"),
    "mapped axis": Topic(Role.THRESHOLD, per_argument=True),
    **_each(Topic(Role.DETAIL), "size", "count", "indexed size", "pieces", "piece size", "rows", "part", "cycle"),
    **_each(Topic(Role.DETAIL), "axis2", "offset", "special axis", "changed axis", "view axis", "transposed axis"),
    **_each(Topic(Role.DETAIL), "axes left out", "axes of size 1", "larger axes", "larger axes of x", "spare"),
    **_each(Topic(Role.DETAIL), "too few", "alpha", "scalar", "from the end", "inset", "ellipsis at", "new axis at"),
    "boolean at": Topic(Role.DETAIL),
}


class UnknownLabel(LookupError):
    pass


@cache
def topic(label: str) -> str:
    name = label.partition(".")[0]
    if name not in TOPICS:
        raise UnknownLabel(f"no strategy makes the choice {label!r}")
    return name


@cache
def declared(label: str) -> Topic:
    """Raises UnknownLabel for a misspelt one."""
    return TOPICS[topic(label)]


@cache
def is_class(label: str) -> bool:
    """Whether a choice is of a class of input, rather than of a plain size or position."""
    return declared(label).role in (Role.CLASS, Role.LARGE)
