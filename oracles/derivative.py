"""The derivative of a combination, written once for every operation.

Each element of the result depends on a few positions of the pool. Where several of them tie for a minimum, a maximum
or an overwrite, each may take any share from 0 to 1, and the shares add up to 1.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scattercheck.oracles.admissible import ANY, Admissible
from scattercheck.oracles.arguments import NOWHERE
from scattercheck.oracles.combination import Combination
from scattercheck.oracles.dtypes import Array, precision, widen
from scattercheck.oracles.operators import Operator
from scattercheck.oracles.reduction import EXTREMA, PRODUCTS, Reduction, fold, growth, sum_by
from scattercheck.oracles.rules import Reducer


@dataclass(frozen=True)
class Jacobian:
    """Sparse: d result[cell] / d pool[source] = slope."""

    combination: Combination
    cell: Array
    source: Array
    slope: Array
    # Entries that share their element's derivative with others.
    tied: Array
    # Entries about which nothing can be said.
    free: Array
    # How many roundings went into each slope.
    roundings: Array

    @classmethod
    def of(cls, combination: Combination, forward: Array) -> "Jacobian":
        """`forward` is the flat result that was seen, which shows who won each overwrite."""
        c = combination
        with np.errstate(all="ignore"):
            cell, source = (c.target, c.source) if not c.reduces else c.term_sources[:2]
            if c.reduces and c.rules.buffered:
                cell = c.target[cell]
            slope, tied, free = np.ones(cell.size), np.zeros(cell.size, bool), np.zeros(cell.size, bool)
            roundings: Array = np.zeros(cell.size)
            if not c.reduces or c.rules.reducer in EXTREMA:
                chosen = c.pool[source] == forward[cell]
                slope = chosen.astype(np.float64)
                # A rule may weigh every update that lands here, winner or not, and divide by the sum of the weights.
                sharers = np.bincount(cell, chosen, forward.size)[cell]
                tied, free, roundings = chosen & (sharers > 1), sharers == 0, 3.0 + c.landings[cell] * c.reduces
            elif isinstance(c.reduction, Operator):
                slope, free, roundings = c.reduction.slopes()
            elif c.rules.reducer in PRODUCTS:
                slope, free = _product_slopes(c.reduction)
                roundings = 8.0 * c.reduction.count[c.reduction.cell]
            else:
                slope = c.reduction.coefficient / c.reduction.divisor[c.reduction.cell]
                roundings = 4.0 * (np.abs(slope) != 1)
            if c.weight is not None:
                # Each of two factors is the slope of the other.
                slope, source = np.concatenate([slope, widen(c.pool[source])]), np.concatenate([source, c.weight])
                cell, tied, free = (np.tile(part, 2) for part in (cell, tied, free))
                roundings = np.full(cell.size, 4.0)
            if c.reduces and c.rules.buffered:
                free = free | (c.landings[cell] > 1)
        alone = np.flatnonzero((c.landings == 0) & (c.base != NOWHERE))
        moved = (alone, c.base[alone], np.ones(alone.size), *np.zeros((2, alone.size), bool), np.zeros(alone.size))
        entries = zip(moved, (cell, source, slope, tied, free, roundings), strict=True)
        return cls(c, *(np.concatenate(pair) for pair in entries))

    @cached_property
    def _damping(self) -> Array | None:
        """Of each entry."""
        c = self.combination
        if c.damping is None:
            return None
        ratios = np.ones(c.pool.size)
        ratios[c.spans["x"]] = c.damping.ravel()
        return np.asarray(ratios[self.source])

    def _accumulate(self, into: Array, size: int, parts: Array, spread: Array) -> Admissible:
        """Sum `parts`, each known to within `spread`, with the rounding that the sum and the slopes bring."""
        dtype = self.combination.dtype
        form = precision(dtype)
        magnitude = np.abs(parts) + spread
        roundings = fold(np.maximum, into, self.roundings, np.zeros(size)) + sum_by(into, magnitude > 0, size)
        total = sum_by(into, magnitude, size) * (1 + growth(roundings + 1, dtype))
        radius = sum_by(into, spread, size) + total * growth(roundings + 1, dtype) + (total > 0) * roundings * form.tiny
        open_ = (sum_by(into, self.free, size) > 0) | ~(total <= form.largest)
        return Admissible.of(np.arange(size), sum_by(into, parts, size), np.where(open_, ANY, radius))

    def _residue(self, values: Array) -> Array:
        """A slope of zero may be computed as a difference, which rounds."""
        return np.asarray(np.abs(widen(values)) * (self.slope == 0) * growth(self.roundings, self.combination.dtype))

    def pull_back(self, weights: Array) -> Admissible:
        """The gradient of sum(weights * result) over the pool, conjugated as PyTorch and TensorFlow do."""
        with np.errstate(all="ignore"):
            parts = widen(weights)[self.cell] * np.conj(self.slope) * np.where(self.tied, 0.5, 1)
            spread = np.abs(parts) * self.tied + self._residue(weights[self.cell])
            if self._damping is not None:
                parts, spread = parts * self._damping, spread * self._damping
                # A count, its reciprocal and a product may each round.
                spread = spread + np.abs(parts) * growth(3.0 * (self._damping != 1), self.combination.dtype)
            return self._accumulate(self.source, self.combination.pool.size, parts, spread)

    def push_forward(self, tangents: Array) -> Admissible:
        """The tangent of the result, given one for each position of the pool."""
        size = self.combination.base.size
        with np.errstate(all="ignore"):
            parts = widen(tangents)[self.source] * self.slope
            # Tied entries give a weighted mean of their tangents: it lies in the box that holds them all.
            cell, spread = self.cell[self.tied], self._residue(tangents[self.source])
            sharers = np.bincount(cell, minlength=size)[cell]
            middle = np.zeros(cell.size, parts.dtype)
            for unit, component in ((1, parts.real), (1j, parts.imag))[: 1 + (parts.dtype.kind == "c")]:
                low = fold(np.minimum, cell, component[self.tied], np.full(size, np.inf))[cell]
                high = fold(np.maximum, cell, component[self.tied], np.full(size, -np.inf))[cell]
                middle += unit * (low + high) / 2 / sharers
                spread[self.tied] += (high - low) / 2 / sharers
            parts[self.tied] = middle
            found = self._accumulate(self.cell, size, parts, spread)
        vacant = (self.combination.base == NOWHERE) & (self.combination.landings == 0)
        if self._damping is not None:
            # What is documented of a gradient says nothing about a tangent.
            vacant[self.cell[self._damping != 1]] = True
        return Admissible(found.cell, found.centre, np.where(vacant, ANY, found.radius))

    def conserved(self, weights: Array) -> tuple[Array, Array] | None:
        """If there are ties: what each fill's gradients must add up to, and to within how much."""
        c = self.combination
        from_tensor = np.zeros(c.pool.size, bool)
        for span in c.spans.values():
            from_tensor[span] = True
        if not self.tied.any() or self.free.any() or not from_tensor[self.source[self.tied]].all():
            return None
        if self._damping is not None and (self._damping != 1).any():
            return None
        carries = np.bincount(self.cell, self.slope * from_tensor[self.source], c.base.size) > 0
        passed = (widen(weights) * carries).reshape(c.fills, -1)
        roundings = np.bincount(self.source).max() + np.bincount(self.cell).max() + 3
        with np.errstate(all="ignore"):
            return passed.sum(axis=1), np.abs(passed).sum(axis=1) * growth(np.asarray(roundings), c.dtype)


def _product_slopes(reduction: Reduction) -> tuple[Array, Array]:
    """The product of the other factors, and where a backward formula may leave the range of the format."""
    operands, cell = reduction.operands, reduction.cell
    zero = operands == 0
    factors = np.where(zero, 1, operands)
    others = fold(np.multiply, cell, factors, np.ones(reduction.size, operands.dtype))[cell] / factors
    slope = np.where(reduction.total(zero)[cell] > zero, 0, others)
    if reduction.reducer is Reducer.DIV:
        slope = np.where(reduction.is_update, -slope * operands**2, slope)
    # Backward formulas multiply by a weight and square a factor before they divide.
    spread = reduction.total(np.abs(np.log2(np.abs(factors))))
    headroom = -np.log2(precision(reduction.terms.dtype).tiny) - 3
    squares = reduction.reducer is Reducer.DIV or operands.dtype.kind == "c"
    return slope, ~(spread * (1 + squares) <= headroom)[cell]
