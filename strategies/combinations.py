"""Keeps count of the pairs, or the triples, of items that can occur together. A set of items is a mask of bits."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Self

from scattercheck.strategies.structure import Structure


def bits(mask: int) -> Iterator[int]:
    while mask:
        yield (lowest := mask & -mask)
        mask ^= lowest


class Combinations:
    """Each table maps a context, which is a combination less one item, to the items that complete it."""

    def __init__(self) -> None:
        self.known: defaultdict[int, int] = defaultdict(int)
        # Those that no row has been made for yet, and those that a judged call had.
        self.open: defaultdict[int, int] = defaultdict(int)
        self.met: defaultdict[int, int] = defaultdict(int)
        # For each combination, a structure that was one choice away from it.
        self.near: dict[int, Structure] = {}

    def copy(self) -> Self:
        other = type(self)()
        other.known, other.open, other.near = self.known.copy(), self.open.copy(), self.near.copy()
        return other

    def add(self, context: int, items: int, near: Structure) -> None:
        for new in bits(items & ~self.known[context]):
            whole = context | new
            self.near[whole] = near
            for item in bits(whole):
                self.known[whole ^ item] |= item
                self.open[whole ^ item] |= item

    def close(self, whole: int) -> None:
        for item in bits(whole):
            self.open[whole ^ item] &= ~item

    def count(self, counted: int, exclusive: int, without: set[int]) -> tuple[int, int]:
        """How many were met, and how many there are: of `counted` items, at most one exclusive, but for `without`."""
        met = total = size = 0
        for context, items in self.known.items():
            if not context & ~counted:
                items &= counted & ~(exclusive if context & exclusive else 0)
                met += (items & self.met.get(context, 0)).bit_count()
                total += items.bit_count()
                size = context.bit_count() + 1
        size = max(size, 1)
        gone = (w for w in without if w.bit_count() == size and not w & ~counted and (w & exclusive).bit_count() < 2)
        unmet = sum(not self.met.get(whole & (whole - 1), 0) & whole & -whole for whole in gone)
        return met // size, total // size - unmet
