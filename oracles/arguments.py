"""What every address map works with: argument checks, index resolution and the pool of values.

All arrays here keep the batch's leading fill axis. Shapes and axes are those of one case.
"""

from dataclasses import dataclass
from math import prod
from typing import Any, NoReturn

import numpy as np

from scattercheck.oracles.batch import Batch
from scattercheck.oracles.dtypes import NAME, Array, DType, Shape, is_inexact, is_integer, precision
from scattercheck.oracles.rules import Condition, Index, Rules, Stance, Vacant

# In place of a position: a write that goes nowhere, or a value that the documentation leaves open.
NOWHERE = -1
MOST_CELLS = 2**24

_REFUSALS = {Index.RAISES: Stance.INVALID, Index.NOT_STATED: Stance.NOT_STATED, Index.UNDEFINED: Stance.UNDEFINED}


class Irregular(Exception):
    """The call has no documented result. `rule` names the broken rule in baselines, so it never changes."""

    def __init__(self, condition: Condition, stance: Stance, detail: str, rule: str = "") -> None:
        super().__init__(detail)
        self.condition = condition
        self.stance = stance
        self.detail = detail
        self.rule = rule or condition.name.lower()


class Uneven(Exception):
    """The fills differ in validity or in the shape of their result, so they cannot be judged as one batch."""


class Oversized(Exception):
    """The result is too large to be worth working out."""


@dataclass(frozen=True)
class AddressMap:
    """Where each element of the result comes from, as positions in the pool."""

    # For each element of the result, what it holds if no update lands on it.
    base: Array
    # For each update, the flat element of the result that it lands on, and its own position.
    target: Array | None = None
    source: Array | None = None
    # For each update of a sum, the position of what it is multiplied by.
    weight: Array | None = None
    # For each element of x, where an API documents a gradient other than the derivative: the ratio of the two.
    damping: Array | None = None
    # For each element of the result, how far it may lie from its base, if that was computed and not only moved.
    radius: Array | None = None


def check_size(*sizes: int) -> None:
    """Call it before making an array that may be far larger than the arguments."""
    if prod(sizes) > MOST_CELLS:
        raise Oversized


def cells(fills: int, shape: Shape) -> Array:
    """The flat position of each element of a batch of results."""
    check_size(fills, *shape)
    return np.arange(fills * prod(shape)).reshape(fills, *shape)


def broadcast(array: Array, shape: Shape) -> Array:
    """NumPy's broadcasting, for each fill."""
    if array.shape[1:] == shape:
        return array
    check_size(len(array), *shape)
    padded = array.reshape(len(array), *(1,) * (len(shape) + 1 - array.ndim), *array.shape[1:])
    return np.broadcast_to(padded, (len(array), *shape))


def broadcasts_to(shape: Shape, wanted: Shape) -> bool:
    return len(shape) <= len(wanted) and all(a in (1, b) for a, b in zip(shape[::-1], wanted[::-1], strict=False))


def flatten(array: Array) -> Array:
    return array.reshape(len(array), prod(array.shape[1:]))


def with_nowhere(positions: Array, axis: int) -> Array:
    """Give an empty axis one slice that leads nowhere, for dropped indices to point at."""
    return positions if positions.shape[axis] else np.insert(positions, 0, NOWHERE, axis=axis)


def shared(values: Array) -> Any:
    """The one value that all fills have."""
    if len(values) > 1 and (values != values[0]).any():
        raise Uneven
    return values[0].item()


def anywhere(found: Array) -> bool:
    """Whether something is found in each fill, or in none."""
    return bool(found.any()) and bool(shared(np.asarray(flatten(found).any(axis=1))))


class Arguments:
    """A batch as an address map reads it. The pool is every value that may reach the result, end to end."""

    def __init__(self, batch: Batch, rules: Rules) -> None:
        self.batch = batch
        self.rules = rules
        self.fills = batch.fills
        self.constants = batch.constants
        # The conditions met so far, and those of them for which the call may raise.
        self.met: list[Condition] = []
        self.optional: list[Condition] = []
        self.spans: dict[str, slice] = {}
        self._pool: list[Array] = []
        self._size = 0

    def __contains__(self, name: str) -> bool:
        return name in self.batch.arrays or name in self.constants

    @property
    def dtype(self) -> DType:
        return self._pool[0].dtype

    def pool(self) -> Array:
        return self._pool[0] if len(self._pool) == 1 else np.concatenate(self._pool)

    def refuse(self, condition: Condition, detail: str, rule: str = "") -> NoReturn:
        raise Irregular(condition, self.rules.stance(condition), detail, rule)

    def need(self, rule: str, holds: bool, detail: str) -> None:
        if not holds:
            self.refuse(Condition.BAD_SHAPE, detail, rule)

    def meet(self, condition: Condition, detail: str = "", rule: str = "") -> None:
        """Go on if the rules give this condition its natural meaning."""
        self.met.append(condition)
        stance = self.rules.stance(condition)
        if stance is Stance.OPTIONAL:
            self.optional.append(condition)
        elif stance is not Stance.VALID:
            self.refuse(condition, detail or condition.value, rule)

    def common_shape(self, *shapes: Shape) -> Shape:
        try:
            return np.broadcast_shapes(*shapes)
        except ValueError:
            self.refuse(Condition.BAD_SHAPE, f"shapes {' and '.join(map(str, shapes))} do not broadcast", "broadcast")

    def array(self, name: str, ranks: range) -> Array:
        array = self.batch.arrays[name]
        if array.ndim - 1 not in ranks:
            self.refuse(Condition.OTHER_RANK, f"{name} has rank {array.ndim - 1}")
        if not array.size:
            self.meet(Condition.EMPTY, f"{name} is empty")
        return array

    def add_to_pool(self, values: Array) -> Array:
        self._pool.append(values.ravel())
        self._size += values.size
        return np.arange(self._size - values.size, self._size).reshape(values.shape)

    def positions(self, name: str) -> Array:
        """Put a tensor of data in the pool, and return the position of each of its elements."""
        array = self.array(name, self.rules.rank if name == "x" else self.rules.updates_rank)
        if self._pool and array.dtype != self.dtype:
            self.refuse(Condition.MIXED_DTYPES, f"{name} is {NAME[array.dtype]}, not {NAME[self.dtype]}")
        if self.rules.stance(Condition.INFINITY) is not Stance.VALID and anywhere(np.isinf(array)):
            self.meet(Condition.INFINITY)
        self.spans[name] = slice(self._size, self._size + array.size)
        return self.add_to_pool(array)

    def scalar(self, value: complex, shape: Shape) -> Array:
        if is_inexact(self.dtype) and 0 < max(abs(value.real), abs(value.imag)) < precision(self.dtype).tiny:
            self.meet(Condition.DENORMAL_SCALAR)
        return np.broadcast_to(self.add_to_pool(np.array(value, self.dtype)), (self.fills, *shape))

    def vacant(self, shape: Shape) -> Array:
        """Positions for elements that get no value from the arguments."""
        if "fill" in self.constants:
            return self.scalar(self.constants["fill"], shape)
        if self.rules.vacant is Vacant.NOT_STATED:
            return np.full((self.fills, *shape), NOWHERE)
        return self.scalar(_vacant_value(self.rules.vacant, self.dtype), shape)

    def read(self, found: Array) -> AddressMap:
        """The result of a gather, with the vacant value for each dropped read."""
        if Index.DROPS in (self.rules.negative, self.rules.out_of_range):
            found = np.where(found == NOWHERE, self.vacant(found.shape[1:]), found)
        return AddressMap(found)

    def axis(self, rank: int, name: str = "axis") -> int:
        axis: int = self.constants.get(name, 0)
        if not -rank <= axis < rank:
            condition = Condition.BAD_AXIS if name in self else Condition.BAD_SHAPE
            self.refuse(condition, f"rank {rank} has no axis {axis}", "bad_axis")
        if axis < 0:
            self.meet(Condition.NEGATIVE_AXIS)
        return axis % rank

    def mask(self, name: str = "mask") -> Array:
        mask = self.array(name, self.rules.index_rank)
        if mask.dtype.kind != "b":
            self.refuse(Condition.NUMERIC_MASK, f"{name} is {NAME[mask.dtype]}")
        return mask

    def index(self, name: str = "index") -> Array:
        """An index as int64. Where the call has a Python integer, `position`, that is the index."""
        if name == "index" and "position" in self.constants:
            return np.full(self.fills, self.constants["position"])
        index = self.array(name, self.rules.index_rank)
        if not is_integer(index.dtype):
            self.refuse(Condition.FLOAT_INDEX, f"{name} is {NAME[index.dtype]}")
        if NAME[index.dtype] not in self.rules.index_dtypes:
            self.meet(Condition.OTHER_INDEX_DTYPE)
        if index.ndim == 1:
            self.meet(Condition.SCALAR_INDEX)
        if index.dtype == np.uint64 and anywhere(index >= 2**63):
            # Every framework here converts an index to int64, and none says what becomes of these.
            raise Irregular(Condition.BAD_INDEX, Stance.UNDEFINED, f"{name} does not fit int64", "index_beyond_int64")
        return index.astype(np.int64, copy=False)

    def resolve(self, index: Array, size: int | Array) -> tuple[Array, Array | None]:
        """Bring an index into 0..size-1 as the rules say. Also returns which entries are dropped, if any are."""
        negative, beyond = index < 0, index >= size
        if not (negative.any() or beyond.any()):
            return index, None
        if self.rules.negative is Index.WRAPS:
            index = np.where(negative, index + size, index)
            groups = [(beyond | (index < 0), self.rules.out_of_range, Condition.BAD_INDEX)]
        else:
            groups = [
                (negative, self.rules.negative, Condition.NEGATIVE_INDEX),
                (beyond, self.rules.out_of_range, Condition.BAD_INDEX),
            ]
        dropped = None
        for outside, policy, condition in groups:
            if policy in _REFUSALS:
                if anywhere(outside):
                    raise Irregular(condition, _REFUSALS[policy], condition.value)
            elif outside.any():
                if policy is not Index.DROPS and not np.all(size):
                    raise Irregular(condition, Stance.UNDEFINED, "index into an empty axis")
                moved = index % size if policy is Index.WRAPS else np.clip(index, 0, np.maximum(size - 1, 0))
                index = np.where(outside, moved, index)
                if policy is Index.DROPS:
                    dropped = outside if dropped is None else dropped | outside
        return index, dropped


def _vacant_value(vacant: Vacant, dtype: DType) -> complex:
    if vacant in (Vacant.ZERO, Vacant.ONE):
        return int(vacant is Vacant.ONE)
    low = vacant in (Vacant.LOWEST, Vacant.MINUS_INFINITY) or (vacant is Vacant.NAN and dtype.kind == "i")
    if not is_inexact(dtype):
        return not low if dtype.kind == "b" else int(np.iinfo(dtype).min if low else np.iinfo(dtype).max)
    if vacant is Vacant.NAN:
        return np.nan
    size = precision(dtype).largest if vacant in (Vacant.LOWEST, Vacant.HIGHEST) else np.inf
    return -size if low else size
