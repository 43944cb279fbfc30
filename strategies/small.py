"""Small spaces, gone through in full: every value of a few choices together, with the others plain."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice

from scattercheck.oracles.rules import Condition
from scattercheck.strategies.draw import Value
from scattercheck.strategies.labels import declared, topic
from scattercheck.strategies.sketch import RESHAPED
from scattercheck.strategies.space import Form, Space
from scattercheck.strategies.structure import Structure, build

Pins = dict[str, Value]
# 3 indices into 4 slots of a matrix. No two axes are alike, so that one taken for another shows.
PLAIN: Pins = {"rank": 2, "count.0": 3, "indexed size.0": 4, "size.0": 2, "size.1": 3, "examples": 2}
PLAIN |= {f"{label}.{axis}": 2 for label in ("count", "indexed size") for axis in (1, 2)} | {"size.2": 2}
# A space goes up to the highest of its ranks at which it has no more members than this.
MOST = 1200


@dataclass(frozen=True, eq=False)
class SmallSpace:
    # The values of each topic, or None for all.
    topics: Mapping[str, Sequence[Value] | None]
    ranks: tuple[int, ...] = (1, 2, 3)
    pins: Pins = field(default_factory=dict)
    # In each of these groups of topics, at most one choice departs from its first value.
    one_at_a_time: tuple[tuple[str, ...], ...] = ()
    # It is there only for calls that make a choice of this topic.
    needs: str = "dtype"
    # It is about the order of an API's own checks and early returns, so no other API can stand in for it.
    for_each_api: bool = False


def _all(*topics: str) -> dict[str, Sequence[Value] | None]:
    return dict.fromkeys(topics)


_SIZES = ("size", "count", "indexed size")
_AXES = _all("axis", "axis2", "depth", "batched", "batch axes", "single index") | {"index rank": (1, 2, 3)}
_RANK_0 = _all(Condition.SCALAR_INPUT.value, "rank 0", Condition.SCALAR_INDEX.value, Condition.SCALAR_UPDATES.value)
_BROADCASTS = _all(*(f"broadcast {name}" for name in ("index", "input", "mask", "updates")))
_BROADCASTS |= _all("axes left out", "axes of size 1", Condition.SMALLER_INDEX.value, "larger axes of x")
_BROADCASTS |= _all(Condition.LARGER_UPDATES.value, "larger axes")
_CHANGES = _all("changed argument", "change")
_TENSOR: Pins = {"key.0": "tensor"}
_MISSHAPEN: Pins = {**_TENSOR, "flaw": RESHAPED}

# Each way to break a rule, on the plain shape.
FLAWS = SmallSpace(
    _all("flaw", "bad axis", "mask dtype", "dtype of updates") | _CHANGES | {"changed axis": (0, 1)}, (2,), _TENSOR
)
# And each index outside its range, in each index dtype.
OUTLIERS = SmallSpace(_all("outlier", "index dtype"), (2,), _TENSOR, needs="outlier")
# And each call that is invalid or empty, with enough indices for a kernel to split them: a check may then be elsewhere.
LONG_FLAWS = SmallSpace(
    _all("flaw", "empty", "outlier"),
    (2,),
    {**_TENSOR, "large index count": 4096, "indices": "colliding"},
    one_at_a_time=(("flaw", "empty", "outlier"),),
    needs="large index count",
)
SPACES = {
    "shapes": SmallSpace(_AXES | _RANK_0 | _all("empty", "special axis") | dict.fromkeys(_SIZES, (1, 2)), pins=_TENSOR),
    "broadcasts": SmallSpace(_all("axis") | _BROADCASTS, pins=_TENSOR),
    "views": SmallSpace(
        _all("axis", "layout", "view axis", "transposed axis") | dict.fromkeys(_SIZES, (3, 1)),
        pins=_TENSOR,
        one_at_a_time=(("layout",), _SIZES),
        needs="layout",
    ),
    "subscripts": SmallSpace(_all("parts", "key", "mask rank", "ellipsis", "ellipsis at"), needs="key"),
    "slices": SmallSpace(
        _all("slice bound", Condition.NEGATIVE_STEP.value) | {"step": (1, 2), "inset": (0, 1), "indexed size": (1, 3)},
        (1,),
        needs="step",
    ),
    "diagonals": SmallSpace(_all("axis", "axis2", "diagonal", "offset") | {"size": (1, 3)}, (2, 3), needs="diagonal"),
    "Python scalars": SmallSpace(_all("dtype", "values", "scalar"), (1,), _TENSOR, needs="scalar"),
    "wrong shapes": SmallSpace(_AXES | _CHANGES | _all("changed axis"), pins=_MISSHAPEN),
    "wrong shapes beside an empty one": SmallSpace(
        _all("empty", "changed axis") | _CHANGES, (1, 2), _MISSHAPEN, for_each_api=True
    ),
    "wrong shapes in each dtype": SmallSpace(_all("dtype") | _CHANGES, (2,), _MISSHAPEN),
}


class _Odometer:
    """A Source that makes the next member of a space each time that it is turned."""

    def __init__(self, small: SmallSpace) -> None:
        self._small = small
        # For each choice that is gone through: its topic, which of its values it is at, and how many it has.
        self._wheels: list[tuple[str, int, int]] = []
        self._at = 0

    def __call__(self, label: str, options: Sequence[Value], usual: float | None) -> int:
        name = topic(label)
        if name not in self._small.topics:
            return options.index(PLAIN[label]) if PLAIN.get(label) in options else 0
        wanted = self._small.topics[name]
        values = options if wanted is None else [value for value in wanted if value in options] or options[:1]
        if self._at == len(self._wheels):
            group = next((group for group in self._small.one_at_a_time if name in group), ())
            is_taken = any(other in group and at for other, at, _ in self._wheels)
            self._wheels.append((name, 0, 1 if is_taken else len(values)))
        self._at += 1
        return options.index(values[self._wheels[self._at - 1][1]])

    def turn(self) -> bool:
        self._at = 0
        while self._wheels:
            name, at, count = self._wheels.pop()
            if at + 1 < count:
                self._wheels.append((name, at + 1, count))
                return True
        return False


def _members(space: Space, small: SmallSpace, rank: int) -> Iterator[Structure]:
    odometer, more = _Odometer(small), True
    while more:
        structure = build(space, {**small.pins, "rank": rank}, odometer)
        if not any(topic(label) == small.needs for label in structure.choices):
            return
        yield structure
        more = odometer.turn()


@lru_cache(64)
def _enumerated(space: Space, small: SmallSpace) -> list[Pins]:
    for name in small.topics:
        declared(name)
    found: dict[tuple[Value, ...], Pins] = {}
    for rank in small.ranks:
        members = list(islice(_members(space, small, rank), MOST + 1))
        for structure in members if len(members) <= MOST else ():
            # Different choices often come to the same call.
            found.setdefault(
                (structure.signature, *(v for k, v in structure.choices.items() if declared(k).content)),
                structure.unusual,
            )
    return list(found.values())


def members(space: Space, form: Form, small: SmallSpace) -> list[Pins]:
    """The choices of each, for any form of this one's kind."""
    return _enumerated(replace(space, forms=(replace(form.model, name="", variants=("",)),)), small)
