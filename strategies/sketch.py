"""The building blocks of every operation's strategy. Each class of input is written here, once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import prod
from typing import Any

import numpy as np

from scattercheck.oracles.dtype_names import ALL, COMPLEX, FLOATS, INTEGERS
from scattercheck.oracles.dtypes import BY_NAME, Array, DType, Shape
from scattercheck.oracles.rules import Condition
from scattercheck.strategies import indices, values
from scattercheck.strategies.draw import Draw
from scattercheck.strategies.sizes import ROOM, SMALL, within
from scattercheck.strategies.space import Form

MAX_RANK = 6

NO_FLAW = "none"
RESHAPED = "one shape changed"
EMPTY_AXIS = "index into an empty axis"
BAD_AXES: dict[str, Callable[[int, int], int]] = {
    "just past the end": lambda axis, rank: rank,
    "just below -rank": lambda axis, rank: -rank - 1,
    "beyond 32 bits": lambda axis, rank: 2**32 + axis,
    "lowest of 32 bits": lambda axis, rank: -(2**31),
    "lowest of 64 bits": lambda axis, rank: -(2**63),
    "highest of 64 bits": lambda axis, rank: 2**63 - 1,
}

Filler = Callable[[int, np.random.Generator], Array]


@dataclass
class Slot:
    """A tensor that is yet to be filled. Without a filler it holds data, from the value palette."""

    shape: Shape
    dtype: DType
    filler: Filler | None = None


class Sketch:
    """The arguments of one call, as a strategy draws them. At most one rule is broken."""

    def __init__(self, draw: Draw, form: Form, variant: str, conditions: Sequence[Condition], smooth: bool) -> None:
        self.draw = draw
        self.rules = form.rules
        self.takes = form.takes
        self.slots: dict[str, Slot] = {}
        self.constants: dict[str, Any] = {}
        self._lacking = frozenset(dtype for name, dtype in form.lacks if name == variant)
        self.dtype = BY_NAME[draw.pick("dtype", self.available(FLOATS + COMPLEX if smooth else ALL), 0.4)]
        self.palette = draw.pick("values", values.palettes(self.dtype, smooth), 0.45)
        self.flaw = draw.pick("flaw", self._flaws(conditions), 0.82)
        self.index_dtype: DType | None = None
        self._room = ROOM
        self._largest = 1
        self._has_outlier = False

    def available(self, dtypes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in dtypes if name not in self._lacking) if self._lacking else dtypes

    def _flaws(self, conditions: Sequence[Condition]) -> tuple[str, ...]:
        flaws = [NO_FLAW, RESHAPED]
        flaws += [condition.value for condition in conditions if not self.rules.allows(condition)]
        if "axis" in self.takes:
            flaws.append(Condition.BAD_AXIS.value)
        if "index" in self.takes:
            flaws += [EMPTY_AXIS, Condition.FLOAT_INDEX.value]
        elif self.takes & {"key", "indices", "position"}:
            flaws.append(EMPTY_AXIS)
        if "mask" in self.takes:
            flaws.append(Condition.NUMERIC_MASK.value)
        if {"x", "updates"} <= self.takes:
            flaws.append(Condition.MIXED_DTYPES.value)
        return tuple(flaws)

    def wants(self, condition: Condition, chance: float = 0.2) -> bool:
        """Whether to bring a condition about: now and then if it is allowed, or else as the one broken rule."""
        return self.draw.flag(condition.value, chance) if self.rules.allows(condition) else self.flaw == condition.value

    def rank(self, least: int = 1, label: str = "rank", documented: range | None = None, most: int = MAX_RANK) -> int:
        ranks = [rank for rank in range(least, most + 1) if rank in (documented or self.rules.rank)] or [least]
        if len(ranks) > 3 and not self.draw.flag(f"high {label}", 0.12):
            return self.draw.number(label, ranks[:3])
        return self.draw.number(label, ranks[3:] or ranks)

    def axis(self, rank: int, least: int = 0, name: str = "axis", axes: Sequence[int] | None = None) -> int:
        """The axis to work along. The call may spell it from the end, or get a bad one."""
        if name not in self.takes:
            return least
        rank = max(rank, 1)
        axis = self.constants[name] = self.draw.number(name, axes or range(least, rank))
        if name == "axis" and self.flaw == Condition.BAD_AXIS.value:
            self.constants[name] = BAD_AXES[self.draw.pick("bad axis", tuple(BAD_AXES), None)](axis, rank)
        elif self.draw.flag(f"negative axis.{name}"):
            self.constants[name] = axis - rank
        return axis

    def _empty(self) -> str:
        return self.draw.pick("empty", ("no", "index", "indexed axis", "other axis"), 0.9)

    def _large(self, label: str, room: int) -> int:
        # Large sizes are costly, so few structures have any.
        return self.draw.number(f"large {label}", within(room), 0.955)

    def _addressing(self, size: int) -> int:
        """Count a size along the indexed axis. A tensor has either the indexed size or the index count, not both."""
        self._largest = max(self._largest, size)
        return size

    def picks(self, rank: int | None = None) -> Shape:
        """The shape of a list of indices."""
        if rank is None:
            rank = self.rank(1, "index rank", self.rules.index_rank, 3)
            ranks = self.rules.index_rank
            if 0 in ranks and (1 not in ranks or self.wants(Condition.SCALAR_INDEX, 0.1)):
                rank = 0
        if not rank:
            return ()
        rest = tuple(self.draw.number(f"count.{axis}", SMALL[:3]) for axis in range(1, rank))
        first = self._large("index count", self._room // prod(rest)) or self.draw.number("count.0", SMALL)
        if self._empty() in ("index", "indexed axis") and self.flaw != EMPTY_AXIS:
            first = 0
        self._addressing(first * prod(rest))
        return (first, *rest)

    def indexed(self, count: int, depth: int = 1) -> Shape:
        """The sizes of the axes that `count` indices point into. There is room for unique ones, if they are wanted."""
        if not depth:
            return ()
        rest = tuple(self.draw.number(f"indexed size.{axis}", SMALL[:3]) for axis in range(1, depth))
        first = self._large("indexed axis", self._room // prod(rest)) or self.draw.number("indexed size.0", SMALL)
        if count > 1 and self.pattern() in indices.WITHOUT_DUPLICATES:
            first = max(first, -(-count // prod(rest)))
        if self._empty() == "indexed axis" or self.flaw == EMPTY_AXIS:
            first = 0
        self._addressing(first * prod(rest))
        return (first, *rest)

    def others(self, rank: int) -> Shape:
        """The sizes of the axes that are not indexed."""
        if rank <= 0:
            return ()
        room = self._room // self._largest
        large, empty = self._large("other axis", room), self._empty() == "other axis"
        special = rank - 1 - self.draw.number("special axis", range(rank), 0.6) if large or empty else -1
        room //= large or 1
        # With the indexed axis between them, these two are the inner and the outer extent.
        outer = self._large("outer axis", room) if rank > 1 else 0
        room //= outer or 1
        shape = []
        for axis in range(rank):
            if axis == special:
                shape.append(0 if empty else large)
            elif outer and axis == (rank - 1 if special == 0 else 0):
                shape.append(outer)
            else:
                shape.append(min(self.draw.number(f"size.{axis}", SMALL if rank < 4 else SMALL[:3]), max(room, 1)))
                room //= shape[-1]
        return tuple(shape)

    def narrowed(self, name: str, shape: Shape, keep: int | None = None) -> Shape:
        """A shape that broadcasts to `shape`: some leading axes are gone and others have size 1.

        With `keep`, that axis stays as it is, and so does the rank.
        """
        gone = 0 if keep is not None else self.draw.number(f"axes left out.{name}", range(len(shape) + 1), 0.5)
        axes = [axis for axis in range(gone, len(shape)) if axis != keep]
        # The lowest number that changes anything comes first.
        ones = self.draw.number(f"axes of size 1.{name}", range(0 if gone or not axes else 1, 2 ** len(axes)))
        single = {axis for bit, axis in enumerate(axes) if ones >> bit & 1}
        return tuple(1 if axis in single else shape[axis] for axis in range(gone, len(shape)))

    def data(self, name: str, shape: Shape) -> None:
        self.slots[name] = Slot(shape, self.dtype)

    def scalar(self, name: str) -> None:
        """A Python scalar that the dtype holds exactly."""
        special = values.specials(self.palette, self.dtype)
        if not special.size:
            special = np.array([9 + 2j if self.dtype.kind == "c" else 9, 0, 77]).astype(self.dtype)
        self.constants[name] = special[self.draw.number(f"scalar.{name}", range(special.size))].item()

    def updates(self, shape: Shape) -> None:
        """The updates for a selection of `shape`, in any form that the rules know."""
        if "value" in self.takes:
            return self.scalar("value")
        if self.rules.allows(Condition.BROADCAST_UPDATES):
            shape = shape[max(len(shape) - self.rules.updates_rank[-1], 0) :]
        if self.wants(Condition.SCALAR_UPDATES, 0.12):
            shape = ()
        elif self.wants(Condition.BROADCAST_UPDATES, 0.3):
            shape = self.narrowed("updates", shape)
        elif self.wants(Condition.PADDED_UPDATES, 0.05):
            shape = (1, *shape)
        elif self.wants(Condition.LARGER_UPDATES, 0.25) and shape:
            grown = self.draw.number("larger axes", range(1, 2 ** len(shape)))
            shape = tuple(size + (grown >> axis & 1) for axis, size in enumerate(shape))
        elif self.wants(Condition.RESHAPED_UPDATES):
            shape = (prod(shape),) if len(shape) != 1 else (*shape, 1)
        elif self.wants(Condition.CYCLED_UPDATES):
            shape = (self.draw.number("cycle", SMALL),)
        self.data("updates", (1,) * (self.rules.updates_rank[0] - len(shape)) + shape)

    def pattern(self) -> str:
        return self.draw.pick("indices", indices.PATTERNS, 0.35)

    def _index_dtype(self) -> DType:
        options = self.available(_index_dtypes(self.rules.index_dtypes))
        self.index_dtype = BY_NAME[self.draw.pick("index dtype", options, 0.55)]
        return self.index_dtype

    def outlier(self, name: str, dtype: DType, high: bool = True) -> str | None:
        options = (indices.LOW_OUTLIERS if dtype.kind == "i" else ()) + (indices.HIGH_OUTLIERS if high else ())
        if self.flaw != NO_FLAW or self._has_outlier:
            return None
        outlier = self.draw.pick(f"outlier.{name}", ("none", *options), 0.8)
        self._has_outlier = outlier != "none"
        return outlier if self._has_outlier else None

    def position(self, name: str, size: int) -> int:
        """An index as a Python integer."""
        position = max(size - 1 - self.draw.number(f"from the end.{name}", range(min(max(size, 1), 5))), 0)
        outlier = self.outlier(name, BY_NAME["int64"])
        return position if outlier is None else indices.outlier_value(outlier, position, size, BY_NAME["int64"])

    def index(
        self,
        name: str,
        picks: Shape,
        sizes: Shape,
        *,
        coordinates: bool = False,
        along: int | None = None,
        finish: Callable[[Array], Array] | None = None,
        high: bool = True,
    ) -> None:
        """An index tensor into axes of `sizes`.

        With `coordinates` it has a last axis with one entry for each of them. The pattern runs along one axis, or
        through the whole tensor. `finish` reworks the valid indices, and may change their shape. Without `high`,
        no outlier is too large.
        """
        dtype, pattern = self._index_dtype(), self.pattern()
        shape = (*picks, len(sizes)) if coordinates else picks
        outlier = self.outlier(name, dtype, high) if prod(shape) else None

        def fill(fills: int, rng: np.random.Generator) -> Array:
            reach = tuple(min(max(size, 1), int(np.iinfo(dtype).max) + 1) for size in sizes)
            rest = () if along is None else picks[:along] + picks[along + 1 :]
            count = prod(picks) if along is None else picks[along]
            found = indices.fill_pattern(pattern, prod(reach), prod(rest), count, fills, rng)
            if along is not None:
                found = np.moveaxis(found.reshape(fills, *rest, count), -1, along + 1)
            if coordinates:
                found = np.stack(np.unravel_index(found.ravel(), reach), axis=-1) if reach else found[..., :0]
            found = found.reshape(fills, *shape)
            found = (found if finish is None else finish(found)).astype(dtype, order="C")
            if outlier is not None and found.size:
                indices.plant_outliers(found, outlier, sizes, rng)
            return found

        self.slots[name] = Slot(shape, dtype, fill)

    def mask(self, name: str, shape: Shape) -> int:
        """Returns how many of its elements are true."""
        pattern = self.draw.pick("mask", indices.MASKS, 0.6)
        self.slots[name] = Slot(
            shape, BY_NAME["bool"], lambda fills, rng: indices.fill_mask(pattern, shape, fills, rng)
        )
        return indices.true_count(pattern, prod(shape))

    def part(self, name: str, size: int) -> slice:
        """Any start, stop and step. Each bound counts from the front or the back, is left out, or lies outside."""
        step: int | None = self.draw.number(f"step.{name}", range(1, 4), 0.5)
        if self.flaw == Condition.ZERO_STEP.value:
            step = 0
        elif self.wants(Condition.NEGATIVE_STEP, 0.3) and step:
            step = -step
        bounds: list[int | None] = []
        for end, bound in enumerate(("start", "stop")):
            kind = self.draw.pick(f"slice bound.{name}.{bound}", ("none", "inside", "negative", "outside"), 0.4)
            if kind == "none":
                bounds.append(None)
                continue
            inset = self.draw.number(f"inset.{name}.{bound}", range(min(size, 3) + 1), 0.4)
            at_back = bool(end) != (step is not None and step < 0)
            inside = size - inset if at_back else inset
            outside = size + 1 + inset if at_back else -size - 1 - inset
            bounds.append({"inside": inside, "negative": min(inside - size, -1), "outside": outside}[kind])
        return slice(bounds[0], bounds[1], None if step == 1 else step)


@cache
def _index_dtypes(documented: tuple[str, ...]) -> tuple[str, ...]:
    return (*documented, *(name for name in INTEGERS if name not in documented))


def insert(shape: Shape, axis: int, sizes: Shape) -> Shape:
    return shape[:axis] + sizes + shape[axis:]


def reaching(size: int) -> Callable[[Array], Array]:
    """Shift each fill so that its largest index is size - 1: the shape of the result depends on it."""

    def finish(found: Array) -> Array:
        return np.asarray(found + (size - 1 - found.max(axis=tuple(range(1, found.ndim)), keepdims=True, initial=0)))

    return finish


# The conditions that Sketch.updates can bring about.
UPDATE_SHAPES = (Condition.SCALAR_UPDATES, Condition.BROADCAST_UPDATES, Condition.LARGER_UPDATES)
