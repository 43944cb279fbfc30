"""Keeps recent batches and what the oracle made of them, since the APIs of one operation meet the same cases."""

from collections import OrderedDict
from dataclasses import dataclass, field

from scattercheck.oracles.batch import Batch
from scattercheck.oracles.operations import Expectation, expect
from scattercheck.oracles.rules import Operation, Rules
from scattercheck.strategies.structure import Structure

# In elements, each of which takes about 50 bytes with its address map. A batch also costs a fixed amount.
ROOM = 9_000_000
OVERHEAD = 200


@dataclass
class _Entry:
    batch: Batch
    size: int = 0
    # Only the latest, as the APIs with the same rules run one after another.
    expectation: tuple[object, Expectation] | None = None


@dataclass
class _Store:
    entries: OrderedDict[object, _Entry] = field(default_factory=OrderedDict)
    by_batch: dict[int, _Entry] = field(default_factory=dict)
    size: int = 0

    def grow(self, entry: _Entry, elements: int) -> None:
        """Count at least so many elements for the entry, and drop the oldest entries until all fit."""
        more = max(elements + OVERHEAD - entry.size, 0)
        entry.size += more
        self.size += more
        while self.size > ROOM:
            _, oldest = self.entries.popitem(last=False)
            del self.by_batch[id(oldest.batch)]
            self.size -= oldest.size


_store = _Store()


def filled(structure: Structure, seed: int, fills: int) -> Batch:
    key = (structure.identity, seed, fills)
    if key in _store.entries:
        _store.entries.move_to_end(key)
        return _store.entries[key].batch
    entry = _Entry(structure.fill(seed, fills))
    _store.entries[key] = _store.by_batch[id(entry.batch)] = entry
    _store.grow(entry, structure.elements * fills)
    return entry.batch


def expected(operation: Operation, rules: Rules, batch: Batch, times: int) -> Expectation:
    entry, question = _store.by_batch.get(id(batch)), (operation, rules, times)
    if entry is None:
        return expect(operation, rules, batch, times)
    if entry.expectation is None or entry.expectation[0] != question:
        entry.expectation = question, expect(operation, rules, batch, times)
        if (result := entry.expectation[1].result) is not None:
            # Small arguments may broadcast to a large result, or write to each element many times.
            _store.grow(entry, max(result.base.size, result.target.size))
    return entry.expectation[1]
