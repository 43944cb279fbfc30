"""Every admissible value of each element of a result."""

from dataclasses import dataclass

import numpy as np

from scattercheck.oracles.dtypes import Array, is_inexact, same_bits, widen

# In place of a radius: the very same bits.
IDENTICAL = -1.0
# In place of a radius: any value at all.
ANY = np.inf


@dataclass(frozen=True)
class Admissible:
    """Alternatives, at least one for each flat element: element `cell` may lie within `radius` of `centre`.

    Floating-point centres are held in double precision, which represents every narrower value exactly.
    """

    cell: Array
    centre: Array
    radius: Array

    @classmethod
    def of(cls, cell: Array, centre: Array, radius: Array | float = IDENTICAL) -> "Admissible":
        return cls(cell, widen(centre) if is_inexact(centre.dtype) else centre, np.broadcast_to(radius, cell.shape))

    def __or__(self, other: "Admissible") -> "Admissible":
        return Admissible(
            np.concatenate([self.cell, other.cell]),
            np.concatenate([self.centre, other.centre]),
            np.concatenate([self.radius, other.radius]),
        )

    def between(self, start: int, stop: int) -> "Admissible":
        """The alternatives of the elements from `start` to `stop`, numbered from 0."""
        keep = (self.cell >= start) & (self.cell < stop)
        return Admissible(self.cell[keep] - start, self.centre[keep], self.radius[keep])

    def admits(self, actual: Array) -> Array:
        """For each element of a flat result, whether it is admissible."""
        with np.errstate(all="ignore"):
            seen = actual[self.cell]
            if is_inexact(seen.dtype):
                seen = widen(seen)
                match = same_bits(seen, self.centre) | (np.abs(seen - self.centre) <= self.radius)
            else:
                match = seen == self.centre
        admitted = np.zeros(actual.size, bool)
        admitted[self.cell[match | (self.radius == ANY)]] = True
        return admitted
