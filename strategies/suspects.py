"""Which item to blame for a row that covers nothing, though a plain call with each of its items is taken.

A dtype may have kernels for some ranks only, and a sparse tensor for some dtypes. Such an item must not take the other
pairs of its rows down with it.
"""

from collections import Counter

from scattercheck.strategies.combinations import bits

# An item is suspect once so many rows with it were lost, if those are most of its rows.
EVIDENCE = 4
# After so many lost rows, one that is lost counts as made: for each suspect, and for all the rows that have none.
ROWS_OF_A_SUSPECT, OTHER_ROWS = 12, 60


class Suspects:
    def __init__(self) -> None:
        # For each item, the rows with it that covered their pairs, and those that were lost.
        self._good: Counter[int] = Counter()
        self._lost: Counter[int] = Counter()
        self._blamed: Counter[int] = Counter()

    def clear(self, row: int) -> None:
        self._good.update(bits(row))

    def blame(self, row: int) -> tuple[int, bool]:
        """The suspect of a lost row, or 0, and whether it has cost all the rows that it may."""
        self._lost.update(bits(row))
        likely = [item for item in bits(row) if self._lost[item] >= max(EVIDENCE, self._good[item] + 1)]
        suspect = max(likely, key=lambda item: self._lost[item] / (self._good[item] + 1), default=0)
        self._blamed[suspect] += 1
        return suspect, self._blamed[suspect] > (ROWS_OF_A_SUSPECT if suspect else OTHER_ROWS)
