"""Reduces the terms of each element to a value, and bounds what any order of evaluation can give."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scattercheck.oracles.admissible import ANY, Admissible
from scattercheck.oracles.dtypes import Array, DType, is_inexact, precision, widen
from scattercheck.oracles.rules import Reducer

AVERAGES = (Reducer.MEAN, Reducer.SQRT_N)
PRODUCTS = (Reducer.MUL, Reducer.DIV)
EXTREMA = (Reducer.MIN, Reducer.MAX)


def sum_by(cell: Array, values: Array, size: int) -> Array:
    if values.dtype.kind != "c":
        return np.bincount(cell, values, size).astype(np.float64, copy=False)
    return fold(np.add, cell, values, np.zeros(size, values.dtype))


def fold(function: np.ufunc, cell: Array, values: Array, start: Array) -> Array:
    function.at(start, cell, values)
    return start


def growth(roundings: Array, dtype: DType) -> Array:
    """The relative error that so many roundings can add up to: (1 + u)^k - 1."""
    # The oracle itself rounds in double precision.
    return np.asarray(np.expm1(roundings * np.log1p(precision(dtype).unit + 2.0**-53)))


@dataclass(frozen=True)
class Reduction:
    """Term i belongs to element `cell[i]` of `size`. An element without terms gets an arbitrary value."""

    reducer: Reducer
    size: int
    cell: Array
    terms: Array
    # False for an element's old value: what the updates are subtracted from, or what they divide.
    is_update: Array
    # What each update of a sum is multiplied by.
    scale: int = 1
    # In place of that, a factor for each term of a sum without old values.
    weights: Array | None = None
    propagates_nan: bool = False

    @property
    def _is_scaled(self) -> bool:
        return self.scale != 1 or self.weights is not None

    @cached_property
    def count(self) -> Array:
        return np.bincount(self.cell, minlength=self.size)

    @cached_property
    def coefficient(self) -> Array:
        """Of each term in a sum."""
        if self.weights is not None:
            return widen(self.weights) if is_inexact(self.weights.dtype) else self.weights
        return np.where(self.is_update, -self.scale if self.reducer is Reducer.SUB else self.scale, 1)

    @cached_property
    def divisor(self) -> Array:
        """Of each element's sum."""
        if self.reducer not in AVERAGES:
            return np.ones(self.size)
        count = np.maximum(self.count, 1)
        return np.asarray(count if self.reducer is Reducer.MEAN else np.sqrt(count))

    @cached_property
    def operands(self) -> Array:
        """The terms in double precision, as they are added or multiplied."""
        wide = widen(self.terms)
        if self.reducer is Reducer.DIV:
            return np.where(self.is_update, 1 / wide, wide)
        return wide * self.coefficient if self.reducer is Reducer.SUB or self._is_scaled else wide

    def total(self, values: Array) -> Array:
        return sum_by(self.cell, values, self.size)

    @cached_property
    def centre(self) -> Array:
        """One admissible value for each element."""
        dtype = self.terms.dtype
        if self.reducer in EXTREMA:
            values = self.operands if is_inexact(dtype) else self.terms
            start = np.zeros(self.size, values.dtype)
            start[self.cell] = values
            return fold(np.minimum if self.reducer is Reducer.MIN else np.maximum, self.cell, values, start)
        if not is_inexact(dtype):
            return self._integers[0]
        if self.reducer in PRODUCTS:
            return fold(np.multiply, self.cell, self.operands, np.ones(self.size, self.operands.dtype))
        total = self.total(self.operands)
        return np.asarray(total / self.divisor) if self.reducer in AVERAGES else total

    @cached_property
    def radius(self) -> Array:
        """How far from the centre a floating-point result may lie."""
        if self.reducer in EXTREMA:
            # Few pages say what NaN does to a minimum, and none that denormals survive one.
            tiny = precision(self.terms.dtype).tiny
            flushed = (np.abs(self.centre) < tiny) & self._has_denormal
            return np.where(np.isnan(self.centre), 0 if self.propagates_nan else ANY, flushed * 2 * tiny)
        radius = self._product_radius() if self.reducer in PRODUCTS else self._sum_radius()
        if self.terms.dtype.kind == "c":
            # Formulas for complex arithmetic disagree on infinities.
            radius[self.total(~np.isfinite(np.abs(self.operands)) | ~np.isfinite(np.abs(widen(self.terms)))) > 0] = ANY
        # Scaling a term has overflowed double precision itself.
        radius[self.total(np.isfinite(self.terms) & np.isinf(self.operands) & (self.terms != 0)) > 0] = ANY
        if self.weights is not None:
            # A large factor would magnify a denormal one that is flushed.
            radius[self._has_denormal | self._any_denormal(self.weights)] = ANY
        return radius

    def admissible(self) -> Admissible:
        cell = np.arange(self.size)
        if is_inexact(self.terms.dtype):
            return Admissible.of(cell, self.centre, self.radius)
        if self.reducer not in (Reducer.DIV, Reducer.MEAN):
            return Admissible.of(cell, self.centre)
        one, other, free = self._integers
        return Admissible.of(cell, one, np.where(free, ANY, 0)) | Admissible.of(cell, other)

    @cached_property
    def _has_denormal(self) -> Array:
        return self._any_denormal(self.terms)

    def _any_denormal(self, values: Array) -> Array:
        size = np.abs(widen(values))
        return np.asarray(self.total((size > 0) & (size < precision(self.terms.dtype).tiny)) > 0)

    def _sum_radius(self) -> Array:
        dtype = self.terms.dtype
        form = precision(dtype)
        operands = np.where(np.isfinite(self.operands), self.operands, 0)
        parts = (operands.real, operands.imag) if dtype.kind == "c" else (operands,)
        magnitude = sum(self.total(np.abs(part)) for part in parts)
        # Adding zero does not round. Scaling rounds once; an average rounds the count, its reciprocal and a product.
        nonzero = self.total(operands != 0)
        roundings = np.maximum(nonzero - 1, 0) + self._is_scaled + 4 * (self.reducer in AVERAGES)
        radius = growth(roundings, dtype) * magnitude / self.divisor
        quantum = np.full(self.size, np.inf)
        # A scaled double has been rounded already, which may have cleared its lowest bits.
        exact = np.where(operands != 0, widen(self.terms), 0) if self.scale != 1 else operands
        for part in (exact.real, exact.imag) if dtype.kind == "c" else (exact,):
            fold(np.minimum, self.cell, _lowest_bit(part), quantum)
        # The oracle rounds a product of two doubles, so it cannot tell whether a weighted sum is exact.
        if self.reducer not in AVERAGES and self.weights is None:
            # Every partial sum is a multiple of the quantum, and small enough to be represented.
            radius[magnitude < quantum / form.unit] = 0
        # A denormal term or partial sum may be flushed to zero.
        flushable = self._has_denormal | (quantum / self.divisor < form.tiny)
        radius += flushable * 2 * (nonzero + 1) * form.tiny
        may_overflow = (magnitude * (1 + growth(roundings, dtype)) > form.largest) & (roundings > 0)
        return np.where(may_overflow, ANY, np.where(np.isfinite(self.centre), radius, 0))

    def _product_radius(self) -> Array:
        dtype = self.terms.dtype
        form = precision(dtype)
        size = np.abs(self.operands)
        exponent = np.log2(np.where(np.isfinite(size) & (size > 0), size, 1))
        if dtype.kind == "c":
            # A complex product is good to 3 roundings, and a quotient to 8.
            roundings = (self.count - 1) * (8 if self.reducer is Reducer.DIV else 3)
        else:
            # A power of two does not round. A division may be a reciprocal and a product.
            roundings = self.total(np.frexp(size)[0] != 0.5) * 2 if self.reducer is Reducer.DIV else self.count - 1
        radius = growth(roundings, dtype) * np.abs(self.centre)
        if self.reducer is Reducer.MUL and dtype.kind != "c":
            # The odd parts of the factors multiply to a number that the format holds, in every order.
            odd = np.log2(np.where(exponent != 0, size / _lowest_bit(size), 1))
            radius[self.total(odd) < -np.log2(form.unit) - 1e-9] = 0
        high, low = self.total(np.maximum(exponent, 0)), self.total(np.minimum(exponent, 0))
        if self.reducer is Reducer.DIV:
            # The divisors may be multiplied first, and complex division squares them.
            high = np.maximum(high, -low) * (2 if dtype.kind == "c" else 1)
            low = -high
        slack = np.log2(1 + growth(roundings, dtype))
        slack += 1e-9 * (self.count > 1)
        # One part of a complex number may be denormal while its modulus is not.
        least = form.tiny / form.unit if dtype.kind == "c" else form.tiny
        in_range = (high + slack <= np.log2(form.largest)) & (low - slack >= np.log2(least))
        return np.where(in_range & ~self._has_denormal, np.where(np.isfinite(self.centre), radius, 0), ANY)

    @cached_property
    def _integers(self) -> tuple[Array, Array, Array]:
        """The result rounded one way and the other, and where it is open. Sums and products wrap around."""
        dtype = self.terms.dtype
        closed = np.zeros(self.size, bool)
        if self.reducer is Reducer.DIV:
            return self._quotients()
        if self.reducer is Reducer.MUL:
            product = fold(np.multiply, self.cell, self.terms, np.ones(self.size, dtype))
            return product, product, closed
        total = fold(np.add, self.cell, self.terms * self.coefficient.astype(dtype), np.zeros(self.size, dtype))
        if self.reducer is not Reducer.MEAN:
            return total, total, closed
        wide = np.uint64 if dtype.kind == "u" else np.int64
        floor, remainder = np.divmod(total.astype(wide), self.divisor.astype(wide))
        # Whether the sum wraps depends on the width of the accumulator, which no documentation states.
        overflows = self.total(np.abs(self.operands)) * (1 + 1e-9) >= np.iinfo(dtype).max + 1
        return floor.astype(dtype), (floor + (remainder != 0)).astype(dtype), overflows

    def _quotients(self) -> tuple[Array, Array, Array]:
        """Dividing step by step, rounding down or towards zero, ends on one of the two neighbours of the quotient."""
        dtype, update = self.terms.dtype, self.is_update
        size = np.where(self.terms < 0, -self.terms.astype(np.uint64), self.terms.astype(np.uint64))
        dividend = fold(np.add, self.cell[~update], size[~update], np.zeros(self.size, np.uint64))
        divisor = fold(np.multiply, self.cell[update], size[update], np.ones(self.size, np.uint64))
        bits = self.total(np.log2(np.where(update, np.maximum(size, 1), 1).astype(np.float64)))
        several = self.total(update & (size > 1)) > 1
        whole, remainder = np.divmod(dividend, np.maximum(divisor, 1))
        huge = several & (bits > 64 - 1e-9)
        whole[huge], remainder[huge] = 0, dividend[huge]
        negative = self.total(self.terms < 0) % 2 == 1
        toward, away = (np.where(negative, -part, part).astype(dtype) for part in (whole, whole + (remainder != 0)))
        overflows = (dividend > np.iinfo(dtype).max) & (self.total(update & (self.terms == -1)) > 0)
        return toward, away, overflows | (self.total(update & (size == 0)) > 0)


def _lowest_bit(values: Array) -> Array:
    """The largest power of two that divides each value. Infinite for zero."""
    mantissa, exponent = np.frexp(np.where(np.isfinite(values), values, 0))
    digits = (mantissa * 2.0**53).astype(np.int64)
    return np.where(digits == 0, np.inf, np.ldexp((digits & -digits).astype(np.float64), exponent - 53))
