"""Powers, remainders and floor quotients: an old value on the left of an operator, and its updates on the right."""

from functools import cached_property

import numpy as np

from scattercheck.oracles.admissible import ANY, Admissible
from scattercheck.oracles.dtypes import Array, is_inexact, precision, widen
from scattercheck.oracles.reduction import Reduction, fold, growth
from scattercheck.oracles.rules import Reducer


class Operator(Reduction):
    """Where the radius is ANY, so is the slope."""

    @cached_property
    def _values(self) -> Array:
        return widen(self.terms) if is_inexact(self.terms.dtype) else self.terms

    @cached_property
    def _left(self) -> Array:
        left = np.ones(self.size, self._values.dtype)
        left[self.cell[~self.is_update]] = self._values[~self.is_update]
        return left

    @cached_property
    def _right(self) -> Array:
        """The product of the updates, as (a ** b) ** c is a ** (b * c)."""
        update = self.is_update
        return fold(np.multiply, self.cell[update], self._values[update], np.ones(self.size, self._values.dtype))

    def admissible(self) -> Admissible:
        return Admissible.of(np.arange(self.size), self.centre, self.radius)

    def slopes(self) -> tuple[Array, Array, Array]:
        """For each term: the slope, whether it is open, and how many roundings went into it."""
        raise NotImplementedError


class Power(Operator):
    @cached_property
    def centre(self) -> Array:
        right = self._right if is_inexact(self.terms.dtype) else np.maximum(self._right, 0)
        return np.asarray(np.power(self._left, right))

    @cached_property
    def _reach(self) -> Array:
        """The largest exponent that any order of the updates meets."""
        sizes = np.where(self.is_update, np.maximum(np.abs(widen(self.terms)), 1), 1)
        return fold(np.multiply, self.cell, sizes, np.ones(self.size))

    @cached_property
    def _bits(self) -> Array:
        """How far from 1 a step may get, as a power of two."""
        return np.asarray(self._reach * np.abs(np.log2(np.abs(self._left))))

    @cached_property
    def _roundings(self) -> Array:
        """No page bounds the error. exp(b * log(a)) magnifies that of its argument, and a later power all before it."""
        return np.asarray(4 * self.count * (1 + self._bits + self._reach * (self.count > 2)))

    @cached_property
    def radius(self) -> Array:
        dtype = self.terms.dtype
        if not is_inexact(dtype):
            # A power may be taken in floating point, so one that overflows need not wrap around.
            bits = self._reach * np.log2(np.maximum(np.abs(widen(self._left)), 1))
            limit = min(np.log2(np.iinfo(dtype).max), 53)
            is_open = (
                (self.total(self.is_update & (self.terms < 0)) > 0) | (bits > limit) | (self._reach > 2**limit - 1)
            )
            return np.where(is_open, ANY, 0)
        form = precision(dtype)
        fractions = self.total(self.is_update & (self._values != np.floor(self._values))) > 0
        radius = growth(self._roundings, dtype) * np.abs(self.centre)
        in_range = (self._bits < -np.log2(form.tiny) - 1) & (self._reach < 1 / form.unit) & ~self._has_denormal
        return np.where(in_range & ~(fractions & (self._left < 0)), radius, ANY)

    def slopes(self) -> tuple[Array, Array, Array]:
        left, right, power = self._left[self.cell], self._right[self.cell], self.centre[self.cell]
        slope = np.where(self.is_update, power * np.log(left) * right / self._values, power * right / left)
        # A formula may take the base to one power less, and multiply by a weight.
        in_range = 2 * self._bits + np.log2(self._reach) < -np.log2(precision(self.terms.dtype).tiny) - 4
        is_open = ((self.radius == ANY) | ~in_range)[self.cell] | ~np.isfinite(slope)
        return np.where(is_open, 0, slope), is_open, np.where(is_open, 0, 2 * self._roundings[self.cell] + 8)


class Floor(Operator):
    """A remainder or a floor quotient, of one update."""

    @cached_property
    def centre(self) -> Array:
        function = np.remainder if self.reducer is Reducer.MOD else np.floor_divide
        return np.asarray(function(self._left, self._right))

    @cached_property
    def _near_a_step(self) -> Array:
        """Whether rounding may take the quotient across an integer."""
        quotient, form = self._left / self._right, precision(self.terms.dtype)
        return np.asarray(~(np.abs(quotient - np.rint(quotient)) > 8 * form.unit * np.abs(quotient) + form.tiny))

    @cached_property
    def radius(self) -> Array:
        left, right, dtype = self._left, self._right, self.terms.dtype
        if not is_inexact(dtype):
            return np.where((right == 0) | ((left == np.iinfo(dtype).min) & (right == -1)), ANY, 0)
        form, size = precision(dtype), np.abs(left) + np.abs(right)
        whole = (left == np.floor(left)) & (right == np.floor(right)) & (right != 0) & (size < 0.5 / form.unit)
        # A remainder may be taken as a - floor(a / b) * b.
        radius = (self.reducer is Reducer.MOD) * (4 * form.unit * size + form.tiny)
        is_open = self._near_a_step | self._has_denormal | ~(size < form.largest / 2)
        return np.where(whole, 0, np.where(is_open, ANY, radius))

    def slopes(self) -> tuple[Array, Array, Array]:
        is_open = (self._near_a_step | (self.radius == ANY))[self.cell]
        slope = np.where(self.is_update, -np.floor_divide(self._left, self._right)[self.cell], 1)
        return np.where(is_open | (self.reducer is Reducer.FLOOR_DIV), 0, slope), is_open, np.full(self.cell.size, 4.0)


KINDS: dict[Reducer, type[Reduction]] = {Reducer.POW: Power, Reducer.MOD: Floor, Reducer.FLOOR_DIV: Floor}
