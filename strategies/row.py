"""Makes the choices of one row of a covering array, each for the most combinations that are still open."""

from collections.abc import Mapping, Sequence
from math import prod
from random import Random

from scattercheck.strategies.combinations import bits
from scattercheck.strategies.draw import Value
from scattercheck.strategies.factors import SIZE_CLASS
from scattercheck.strategies.labels import topic
from scattercheck.strategies.ledger import Ledger, Level
from scattercheck.strategies.sizes import CLASSES

# A pair with the item that the row is made for, or with its dtype, the widest factor, counts as so many others.
ANCHOR = 6
# And a pair that a later choice may complete, as this share of one.
AHEAD = 0.15
# For each size class of the items that a row must have: the elements that a tensor keeps to, as far as they allow it.
ELEMENTS = dict(zip(CLASSES, (2048, 2048, 2048, 12_000, 80_000), strict=True))
# With the top class on every extent, the one below need not reach far.
FINE_ELEMENTS = ELEMENTS | {CLASSES[-2]: 5000, CLASSES[-1]: 140_000}
# Where several extents are wanted large, a fine row has room for so many times their least sizes.
SLACK = 8
# An axis of size 1 blunts the choices beside it, so it has to close so many pairs.
ONE = 2.5
# Above so many elements, a small size is no larger than it has to be.
FEW_ELEMENTS = 100
# A tensor has the index count or the indexed size, and the other extents beside that.
_COUNT, _INDEXED, _OTHER = range(3)
_SIDES = {"large index count": _COUNT, "count": _COUNT, "large indexed axis": _INDEXED, "indexed size": _INDEXED}


class Row:
    """A Source for the `wanted` items, the `anchor` above all. `hints` are choices that lead to them.

    Unless it is `greedy`, the other choices are left to chance.
    """

    def __init__(
        self,
        ledger: Ledger,
        random: Random,
        *,
        anchor: int,
        wanted: int,
        hints: Mapping[str, Value],
        barred: int,
        greedy: bool = True,
    ) -> None:
        self._ledger = ledger
        self._random = random.random
        self._anchor = anchor
        self._is_greedy = greedy
        self._hints = hints
        self._missing = self._have = wanted
        self._needed = ~ledger.factor[SIZE_CLASS]
        self._sizes = ledger.sizes | ledger.ones
        self._is_exclusive = bool(wanted & ledger.exclusive)
        self._barred = barred | ledger.exclusive | ledger.sparing | (ledger.ones if wanted & ledger.bluntable else 0)
        self._triples = ledger.triples.open if ledger.triples else None
        self._kernel = list(bits(wanted & ledger.kernel))
        sizes = dict(ledger.item[bit] for bit in bits(wanted & ledger.sizes))
        self._room = (FINE_ELEMENTS if ledger.is_fine else ELEMENTS)[max(map(int, (0, *sizes.values())))]
        # The size of each extent that is chosen or wanted, and their product on each side.
        self._held: dict[str, int] = {}
        self._extents = [1, 1, 1]
        for name in sizes.keys() - {SIZE_CLASS}:
            self._hold(name, int(sizes[name]))
        if ledger.is_fine and sum(size > 1 for size in self._held.values()) > 1:
            self._room = max(self._room, min(SLACK * prod(self._held.values()), FINE_ELEMENTS[CLASSES[-1]]))
        if sizes.get(SIZE_CLASS) == 0:
            self._barred |= ledger.factor[SIZE_CLASS]
        # The items that a later choice may still take.
        self._ahead = ~self._barred

    def __call__(self, label: str, options: Sequence[Value], usual: float | None) -> int:
        levels, by_value, every = self._ledger.offer(label, options)
        hint = self._hints.get(label)
        if not every:
            return options.index(hint) if hint in by_value else self._any(len(options))
        is_size = every & self._sizes
        barred = self._barred
        for item in bits(self._missing & self._needed & ~every):
            # What has never been seen with an item that is still to come would likely keep that from being offered.
            barred |= ~self._ledger.pairs.known[item]
        most = self._most(label) if is_size else 0
        if needed := every & self._missing & self._needed:
            levels = [next(level for level in levels if level[0] & needed)]
        elif hint is not None and hint in by_value and not by_value[hint] & self._barred:
            levels = [level for level in levels if level[0] == by_value[hint]]
        elif is_size or every & barred:
            free = [level for level in levels if not level[0] & barred]
            free = free or [level for level in levels if not level[0] & self._barred]
            levels = [level for level in free if not is_size or int(options[level[1][0]]) <= most] or levels[:1]
        self._ahead &= ~every
        items, numbers = levels[0] if len(levels) == 1 else self.best(levels, plain=bool(is_size))
        self.take(items)
        if is_size:
            return self._size(label, options, numbers, most)
        return numbers[0 if len(numbers) == 1 else self._any(len(numbers))]

    def take(self, items: int) -> None:
        if self._triples is not None:
            self._kernel += bits(items & self._ledger.kernel & ~self._have)
        self._have |= items
        self._missing &= ~items

    def best(self, levels: Sequence[Level], *, plain: bool = False) -> Level:
        """Where none closes anything: the first if `plain`, and otherwise any."""
        partners, anchor, have, ahead = self._ledger.pairs.open.get, self._anchor, self._have, self._ahead
        if not self._is_greedy:
            return levels[0 if plain else self._any(len(levels))]
        if self._is_exclusive:
            due = partners(anchor, 0)
            tied = [level for level in levels if level[0] & due]
            return tied[self._any(len(tied))] if tied else levels[0]
        most, tied, dtype = -ONE, [], have & self._ledger.factor["dtype"]
        for level in levels:
            gain = 0.0
            for item in bits(level[0]) if level[0] & (level[0] - 1) else level[:1]:
                due = partners(item, 0)
                gain += (due & have).bit_count() + (ANCHOR if due & anchor else 0) + (ANCHOR if due & dtype else 0)
                gain += -ONE if item & self._ledger.ones else (due & ahead).bit_count() * AHEAD
                if self._triples is not None and item & self._ledger.kernel:
                    gain += self._gain_in_triples(item, self._triples)
            if gain >= most:
                most, tied = gain, [*tied, level] if gain == most else [level]
        return tied[0 if len(tied) == 1 or (plain and not most) else self._any(len(tied))]

    def _gain_in_triples(self, item: int, open_: Mapping[int, int]) -> float:
        gain = 0.0
        for other in self._kernel:
            if due := open_.get(item | other, 0):
                gain += (due & self._have).bit_count() * (ANCHOR if other == self._anchor else 1)
                gain += (due & self._ahead).bit_count() * AHEAD
        return gain

    def _any(self, count: int) -> int:
        return int(self._random() * count)

    def _most(self, label: str) -> int:
        """What the room leaves for one extent."""
        side = _SIDES.get(topic(label), _OTHER)
        count, indexed, other = self._extents
        beside = (max(count, indexed) if side == _OTHER else self._extents[side]) * other // self._held.get(label, 1)
        # A large extent leaves room for a second element beside it.
        return self._room // max(beside, 1 + label.startswith("large"))

    def _size(self, label: str, options: Sequence[Value], numbers: list[int], most: int) -> int:
        if not label.startswith("large") and self._room // max(most, 1) > FEW_ELEMENTS:
            most = 0
        number = numbers[self._any(sum(int(options[number]) <= most for number in numbers))]
        self._hold(label, int(options[number]))
        return number

    def _hold(self, label: str, size: int) -> None:
        side = _SIDES.get(topic(label), _OTHER)
        self._extents[side] = self._extents[side] // self._held.get(label, 1) * (size or 1)
        self._held[label] = size or 1
