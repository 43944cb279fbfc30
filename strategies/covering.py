"""Covering arrays: rows for every pair of items that can occur together, then for the triples that select a kernel.

They are made a row at a time, since only a call shows what a framework takes. A row that it refuses covers nothing, so
the cause is looked for among plain calls, and later rows do without it.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from enum import IntEnum
from heapq import heapify, heappop, heappushpop
from random import Random
from typing import NamedTuple

from scattercheck.strategies.combinations import Combinations, bits
from scattercheck.strategies.factors import SIZE_CLASS
from scattercheck.strategies.feedback import Attempt, Reach, Seen
from scattercheck.strategies.labels import topic
from scattercheck.strategies.ledger import surveyed
from scattercheck.strategies.row import Row
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import Structure, build
from scattercheck.strategies.suspects import Suspects
from scattercheck.strategies.uptake import Uptake, Way

# So many rows are made for one combination.
TRIES = 3
# A row is made for one combination, and for the open pairs of up to so many more items.
RIDERS = 4
# Choices that change what is in the tensors, and so need no new compilation.
_CONTENT = ("outlier", "indices", "mask", "values")


class _Effort(IntEnum):
    """The ways to make a row, from the one that closes most to the surest."""

    PACKED = 0
    # With the choices that first led to each item.
    HINTED = 1
    # And with no other aim.
    LOOSE = 2
    # From a structure that was one choice away.
    NEAR = 3


class Share(NamedTuple):
    met: int
    total: int


class Cover:
    """`run` tries a structure as a case of the check. `ask` finds out what becomes of one, as cheaply as it can."""

    def __init__(
        self,
        space: Space,
        key: str,
        *,
        run: Attempt,
        ask: Attempt,
        fine: bool = False,
        twins: Mapping[str, str] | None = None,
    ) -> None:
        """`twins` has each variant that is only a dearer setting of another, with that other."""
        self.space = space
        self._random = Random(key)
        self._run = run
        self._ledger = surveyed(space, fine)
        self.uptake = Uptake(space, self._ledger, ask, twins or {})
        self._tries: Counter[int] = Counter()
        self._suspects = Suspects()
        # Combinations that only a refused way to call could have, or in which an axis of size 1 undoes the other item.
        self._impossible: set[int] = set()

    def record(self, structure: Structure, seen: Seen) -> int:
        """Count what a call has met. Returns the items of its structure."""
        row = self._ledger.learn(structure)
        if seen.reach is Reach.NOT_MADE and (row & self._ledger.exclusive).bit_count() == 1:
            self.uptake.never_made(structure, row & self._ledger.exclusive)
        if seen.reach is Reach.KERNEL:
            self.uptake.has_taken(structure, row)
        is_telling = seen.reach is Reach.KERNEL or (row & self._ledger.exclusive and seen.reach is not Reach.MISDRAWN)
        # Whether a call was judged must not steer the rows: a gate skips those that a known fault would kill.
        if is_telling and (seen.judged or seen.reach is not Reach.REFUSED):
            self._suspects.clear(row)
            for table, context, items in self._ledger.contexts(row):
                table.open[context] &= ~items
                table.met[context] |= items * seen.judged
        return row

    def try_(self, structure: Structure) -> Seen:
        seen = self._run(structure)
        self.record(structure, seen)
        return seen

    def shares(self) -> tuple[Share, Share]:
        """Of the pairs, and of the triples."""
        ledger, counted = self._ledger, ~(self.uptake.nowhere | self._ledger.ignored)
        pairs = Share(*ledger.pairs.count(counted, ledger.exclusive, self._impossible))
        if ledger.triples is None:
            return pairs, Share(0, 0)
        return pairs, Share(*ledger.triples.count(counted & ~ledger.exclusive, 0, self._impossible))

    def pairs(self) -> Iterator[Structure]:
        """Runs each row, and yields those that were judged. Every third has an exclusive item, while any is due."""
        table, more = self._ledger.pairs, True
        while more:
            ordinary, exclusive = (self._targets(table, exclusive=flag) for flag in (False, True))
            more = False
            while targets := [found for source in (ordinary, ordinary, exclusive) if (found := next(source, None))]:
                more = True
                yield from filter(None, (self._make(table, *target) for target in targets))
            self._ledger.look_further(self.space, self.uptake.nowhere)

    def triples(self) -> Iterator[Structure]:
        """Then any pairs that they have brought to light."""
        table, more = self._ledger.triples, True
        assert table is not None
        while more:
            more = False
            for target in self._targets(table, exclusive=False):
                more = True
                yield from filter(None, [self._make(table, *target)])
        yield from self.pairs()

    def same_shapes(self, structure: Structure) -> Iterator[Structure]:
        """Structures that share its compilation and would close pairs. Each choice has a turn before any has two."""
        ledger, found = self._ledger, []
        row = ledger.learn(structure)
        for label in (label for label in structure.choices if topic(label) in _CONTENT and not row & ledger.exclusive):
            by_value = ledger.offer(label, structure.options[label]).by_value
            firsts = {item: value for value, item in reversed(by_value.items())}
            gains = {value: (ledger.pairs.open[item] & row).bit_count() for item, value in reversed(firsts.items())}
            ranked = sorted((value for value in gains if gains[value]), key=gains.__getitem__, reverse=True)
            found += [(turn, label, value) for turn, value in enumerate(ranked)]
        for _, label, value in sorted(found, key=lambda change: change[0]):
            other = build(self.space, {**structure.choices, label: value})
            if other.signature == structure.signature:
                yield other

    def _due(self, table: Combinations, context: int, exclusive: bool) -> int:
        gone = self.uptake.nowhere | self._ledger.ignored
        if context & gone or bool(context & self._ledger.exclusive) != exclusive:
            return 0
        return table.open[context] & ~(gone | self._ledger.exclusive)

    def _targets(self, table: Combinations, *, exclusive: bool) -> Iterator[tuple[int, int]]:
        """The context with the most open combinations, and an item for it. Counts are brought up to date lazily."""
        # Sorted, so that the order does not depend on which contexts have merely been looked up.
        counts = ((self._due(table, context, exclusive).bit_count(), context) for context in sorted(table.open))
        heap = [(-count, self._random.random(), context) for count, context in counts if count]
        heapify(heap)
        while heap:
            entry = heappop(heap)
            while due := self._due(table, entry[2], exclusive):
                fresh = (-due.bit_count(), *entry[1:])
                if (entry := heappushpop(heap, fresh)) is fresh:
                    yield entry[2], self._partner(due)

    def _partner(self, due: int) -> int:
        """One from the factor that has the most left, since a row can have only one of each. Sparing ones go first."""
        due = due & self._ledger.sparing or due
        largest = max((items & due for items in self._ledger.factor.values()), key=int.bit_count)
        return self._random.choice(list(bits(largest)))

    def _make(self, table: Combinations, context: int, item: int) -> Structure | None:
        ledger, whole = self._ledger, context | item
        if not table.open[context] & item:
            return None
        ways = self.uptake.ways_with(whole)
        structure = self._row(table, context, whole, ways) if ways else None
        if structure is None:
            table.close(whole)
            is_blunted = whole & ledger.ones and whole & ledger.bluntable
            if is_blunted or not any(way.form.kind == table.near[whole].form.kind for way in ways):
                self._impossible.add(whole)
            return None
        seen = self._run(structure)
        row = self.record(structure, seen)
        if table.open[context] & item and not self.uptake.explain(structure, row, seen):
            self._tries[whole] += 1
            suspect, is_spent = self._suspects.blame(row)
            # It no longer rides in rows that are made for others.
            ledger.sparing |= suspect & ~ledger.exclusive
            for each, other, items in ledger.contexts(row) if is_spent else ():
                each.open[other] &= ~(items & suspect if suspect & ~other else items)
            if self._tries[whole] >= TRIES or (is_spent and not suspect & ~whole):
                table.close(whole)
        return structure if seen.judged and seen.reach is Reach.KERNEL else None

    def _row(self, table: Combinations, context: int, whole: int, ways: list[Way]) -> Structure | None:
        """With as few choices fixed as will bring the items about."""
        ledger, near = self._ledger, table.near[whole]
        anchor = whole & ledger.exclusive or next(bits(whole & ledger.sparing or context))
        # Whether a view shows depends on details, which are left to chance.
        for effort in (
            _Effort.PACKED,
            _Effort.HINTED,
            *[_Effort.LOOSE] * (12 if whole & ledger.bluntable else 2),
            _Effort.NEAR,
        ):
            is_near = effort is _Effort.NEAR
            usable = [way for way in ways if way.form.kind == near.form.kind] if is_near else ways
            if not usable:
                break
            way = self._way(usable, anchor, whole)
            wanted = whole | self._extent(whole, way, near if is_near else None)
            wanted |= self._riders(wanted, way) if effort < _Effort.LOOSE else 0
            hints = dict(near.choices) if is_near else {}
            for bit in bits(whole) if effort in (_Effort.HINTED, _Effort.LOOSE) else ():
                hints |= ledger.recipes.get((way.form.kind, bit), {})
            barred, greedy = self.uptake.barred[way], effort is not _Effort.LOOSE
            source = Row(ledger, self._random, anchor=anchor, wanted=wanted, hints=hints, barred=barred, greedy=greedy)
            source.take(way.items)
            structure = build(self.space, {"form": way.form.name, "variant": way.variant}, source)
            row = ledger.items(structure)
            if row & whole == whole and row & ledger.exclusive == whole & ledger.exclusive:
                return structure
        return None

    def _riders(self, wanted: int, way: Way) -> int:
        """More items that have open pairs with these. Chosen now, they get the earlier choices that they need."""
        ledger, pairs, riders = self._ledger, self._ledger.pairs, 0
        fitting = ledger.of_kind[way.form.kind] & ~(self.uptake.barred[way] | ledger.exclusive | ledger.sparing)
        fitting &= ~(ledger.factor[SIZE_CLASS] | ledger.ones | self.uptake.names)
        due, new = 0, wanted

        def urgency(item: int) -> tuple[int, int]:
            """The more it closes and the less it goes with, the sooner."""
            closed = pairs.open[item] & (wanted | riders)
            return closed.bit_count() + bool(closed & ledger.factor["dtype"]), -pairs.known[item].bit_count()

        for _ in range(RIDERS):
            for bit in bits(new):
                fitting &= pairs.known[bit]
                due |= pairs.open[bit] if bit & ledger.exclusive or not wanted & ledger.exclusive else 0
            if not due & fitting:
                break
            riders |= (new := max(bits(due & fitting), key=urgency))
        return riders

    def _way(self, ways: list[Way], anchor: int, whole: int) -> Way:
        if len(ways) == 1:
            return ways[0]
        row = Row(self._ledger, self._random, anchor=anchor, wanted=whole, hints={}, barred=0)
        _, (number,) = row.best([(way.items, [number]) for number, way in enumerate(ways)])
        return ways[number]

    def _extent(self, whole: int, way: Way, near: Structure | None) -> int:
        """If a size class is wanted, an extent to have it on."""
        ledger = self._ledger
        size = whole & ledger.factor[SIZE_CLASS]
        level = ledger.item[next(bits(size))][1] if size else 0
        offered = ledger.of_kind[way.form.kind] & ledger.sizes & ~ledger.factor[SIZE_CLASS]
        extents = [bit for bit in bits(offered) if level and ledger.item[bit][1] == level]
        if sum(extents) & whole:
            return 0
        taken = {ledger.item[bit][0] for bit in bits(whole)}
        extents = [bit for bit in extents if ledger.item[bit][0] not in taken]
        extents = [bit for bit in extents if near is None or ledger.item[bit][0] in near.choices]
        fitting = [bit for bit in extents if not whole & ~(ledger.pairs.known[bit] | size)] or extents
        due = [bit for bit in fitting if ledger.pairs.open[bit] & whole] or fitting
        return self._random.choice(due) if due else 0


def covering_array(space: Space, key: str = "") -> list[Structure]:
    """The rows for an API that takes everything."""
    rows: list[Structure] = []

    def run(structure: Structure) -> Seen:
        rows.append(structure)
        return Seen(Reach.KERNEL, judged=True)

    for _ in Cover(space, key, run=run, ask=run, fine=True).pairs():
        pass
    return rows
