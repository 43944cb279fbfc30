"""The last step of every operation: combine the updates with the elements that they land on."""

from functools import cached_property

import numpy as np

from scattercheck.oracles.admissible import ANY, IDENTICAL, Admissible
from scattercheck.oracles.arguments import NOWHERE, AddressMap, Arguments, anywhere
from scattercheck.oracles.dtypes import NAME, Array, is_inexact, precision, widen
from scattercheck.oracles.operators import KINDS
from scattercheck.oracles.reduction import EXTREMA, Reduction
from scattercheck.oracles.rules import OPERATORS, Condition, Reducer, Stance, Winner

_NONE = np.zeros(0, np.int64)


class Combination:
    """The admissible results of a batch, flat and end to end.

    `value` is one of them. Most outcomes have just those bits, so the others are worked out only on demand.
    """

    def __init__(self, args: Arguments, addresses: AddressMap) -> None:
        self.rules = rules = args.rules
        self.fills = args.fills
        self.shape = addresses.base.shape[1:]
        self.dtype = args.dtype
        self.spans = args.spans
        self.pool = args.pool()
        self.base = addresses.base.ravel()
        self.target, self.source = _NONE, _NONE
        self.weight: Array | None = None
        self.damping = addresses.damping
        self._radius = addresses.radius
        if addresses.target is not None and addresses.source is not None:
            lands = addresses.target != NOWHERE
            self.target, self.source = addresses.target[lands], addresses.source[lands]
            self.weight = None if addresses.weight is None else addresses.weight[lands]
        self.scale: int = args.constants.get("alpha", 1)
        self.reduces = rules.reducer is not Reducer.ASSIGN
        self._check(args)

    def _check(self, args: Arguments) -> None:
        reducer, kind = self.rules.reducer, self.dtype.kind
        divides = reducer in (Reducer.DIV, Reducer.MEAN, Reducer.SQRT_N)
        if (
            (kind == "b" and (divides or reducer is Reducer.SUB or self.scale != 1))
            or (kind == "c" and reducer in EXTREMA)
            or (kind in "bc" and reducer in OPERATORS)
            or (kind in "iu" and reducer is Reducer.SQRT_N)
        ):
            args.refuse(Condition.NO_ARITHMETIC, f"{reducer.value} of {NAME[self.dtype]}")
        if kind == "c":
            args.meet(Condition.COMPLEX)
        if divides and not is_inexact(self.dtype):
            args.meet(Condition.INTEGER_DIVISION)
        # A denormal divisor may be flushed to zero.
        least = precision(self.dtype).tiny if is_inexact(self.dtype) else 1
        has_divisor = reducer in (Reducer.DIV, Reducer.MOD, Reducer.FLOOR_DIV)
        # A framework may check the updates before it looks where they land.
        divisors = self.pool[self.spans["updates"]] if "updates" in self.spans else self.pool[self.source]
        if has_divisor and (np.abs(widen(divisors)) < least).any():
            args.meet(Condition.DIVISION_BY_ZERO)
        if reducer is Reducer.POW and kind == "i" and (self.pool[self.source] < 0).any():
            args.meet(Condition.NEGATIVE_POWER)
        if self.rules.stance(Condition.DUPLICATES) is not Stance.VALID and anywhere(
            (self.landings > 1).reshape(self.fills, *self.shape)
        ):
            args.meet(Condition.DUPLICATES)

    @cached_property
    def landings(self) -> Array:
        """How many updates land on each element."""
        return np.bincount(self.target, minlength=self.base.size)

    @cached_property
    def term_sources(self) -> tuple[Array, Array, Array]:
        """For each term of the reduction: its element, its position in the pool, and whether it is an update."""
        # In a buffered operation each update meets the old value on its own, and the outcomes compete.
        cell = np.arange(self.target.size) if self.rules.buffered else self.target
        if not self.rules.include_self:
            return cell, self.source, np.ones(cell.size, bool)
        touched = self.target if self.rules.buffered else np.flatnonzero(self.landings)
        own = cell if self.rules.buffered else touched
        is_update = np.arange(own.size + cell.size) >= own.size
        return np.concatenate([own, cell]), np.concatenate([self.base[touched], self.source]), is_update

    @cached_property
    def reduction(self) -> Reduction:
        cell, source, is_update = self.term_sources
        size = self.target.size if self.rules.buffered else self.base.size
        weights = None if self.weight is None else self.pool[self.weight]
        terms, rules = self.pool[source], self.rules
        kind = KINDS.get(rules.reducer, Reduction)
        return kind(rules.reducer, size, cell, terms, is_update, self.scale, weights, rules.propagates_nan)

    @cached_property
    def _old(self) -> Array:
        return self.pool[self.base] if self.pool.size else np.zeros(self.base.size, self.dtype)

    @cached_property
    def contenders(self) -> Array:
        """Which updates may be the one that stays."""
        order = np.arange(self.target.size)
        if self.rules.winner is Winner.ANY:
            return order
        last = self.rules.winner is Winner.LAST
        best = np.full(self.base.size, -1 if last else order.size)
        (np.maximum if last else np.minimum).at(best, self.target, order)
        return np.asarray(best[self.landings > 0])

    @cached_property
    def value(self) -> Array:
        if not self.target.size:
            return self._old
        value = self._old.copy()
        with np.errstate(all="ignore"):
            if not self.reduces:
                value[self.target[self.contenders]] = self.pool[self.source[self.contenders]]
            else:
                centre = self.reduction.centre.astype(self.dtype)
                value[self.target] = centre if self.rules.buffered else centre[self.target]
        return value

    @cached_property
    def admissible(self) -> Admissible:
        alone = np.flatnonzero(self.landings == 0)
        with np.errstate(all="ignore"):
            radius = IDENTICAL if self._radius is None else self._radius.ravel()[alone]
            left = Admissible.of(alone, self._old[alone], np.where(self.base[alone] == NOWHERE, ANY, radius))
            if not self.reduces:
                return left | Admissible.of(self.target[self.contenders], self.pool[self.source[self.contenders]])
            reduced = self.reduction.admissible()
        if self.rules.buffered:
            return left | Admissible(self.target[reduced.cell], reduced.centre, reduced.radius)
        touched = self.landings[reduced.cell] > 0
        return left | Admissible(reduced.cell[touched], reduced.centre[touched], reduced.radius[touched])
