"""A batch of cases, as what generates it."""

from typing import NamedTuple

from scattercheck.engine.generate import cache
from scattercheck.oracles.batch import Batch
from scattercheck.strategies.structure import Structure


class Cases(NamedTuple):
    structure: Structure
    seed: int
    calls: int
    # The one call to make, or all of them.
    call: int | None = None
    # The arrays themselves, in place of what the structure would make of the seed.
    given: Batch | None = None

    def batch(self) -> Batch:
        each = self.structure.examples
        batch = self.given or cache.filled(self.structure, self.seed, self.calls * each)
        return batch if self.call is None else batch.only(self.call * each, each)

    @classmethod
    def of(cls, structure: Structure, batch: Batch) -> "Cases":
        return cls(structure, 0, batch.fills // structure.examples, given=batch)
