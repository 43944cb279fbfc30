"""Which items a space has, which of them can occur together, and which combinations a check has met.

Nothing lists them. A choice that is offered after others were made can occur with those, so they are learnt from the
structures themselves: first from each item alone, then from every structure that a check draws.
"""

from collections import deque
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from scattercheck.strategies import factors
from scattercheck.strategies.combinations import Combinations, bits
from scattercheck.strategies.draw import Value
from scattercheck.strategies.factors import SIZE_CLASS, Item, items_of
from scattercheck.strategies.small import PLAIN
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import Structure, build

Pins = dict[str, Value]
# The items of a group of options, with the numbers of those options.
Level = tuple[int, list[int]]
# How many spaces keep their survey. The checks of one operation follow each other.
SURVEYS = 32


class Offered(NamedTuple):
    """The options of one choice, as items."""

    levels: Sequence[Level]
    by_value: dict[Value, int]
    every: int


class Ledger:
    """A `fine` one has every level of each factor, and counts triples too."""

    def __init__(self, fine: bool) -> None:
        self.is_fine = fine
        self.pairs = Combinations()
        self.triples = Combinations() if fine else None
        self.bit: dict[Item, int] = {}
        self.item: dict[int, Item] = {}
        # The items of each factor, and those for which each test in factors.py holds.
        self.factor: dict[str, int] = {}
        self.exclusive = self.kernel = self.sparing = self.by_extent = self.ignored = self.ones = self.bluntable = (
            self.sizes
        ) = 0
        # For each kind of form and each item that it has: choices that bring the item up, and then choose it.
        self.recipes: dict[tuple[str, int], Pins] = {}
        self.of_kind: dict[str, int] = {}
        self._offers: dict[tuple[str, Sequence[Value]], Offered] = {}
        self._looked_at = 0
        self._last: tuple[Structure | None, list[tuple[int, int]]] = None, []

    def copy(self) -> "Ledger":
        other = copy(self)
        vars(other).update({name: value.copy() for name, value in vars(self).items() if hasattr(value, "copy")})
        return other

    def number(self, item: Item) -> int:
        if item not in self.bit:
            bit = self.bit[item] = 1 << len(self.bit)
            self.item[bit] = item
            self.factor[item[0]] = self.factor.get(item[0], 0) | bit
            self.exclusive |= bit * factors.is_exclusive(item)
            self.kernel |= bit * factors.selects_kernel(item)
            self.sparing |= bit * factors.is_sparing(item)
            self.by_extent |= bit * factors.is_fine(item)
            self.ignored = 0 if self.is_fine else self.by_extent
            self.bluntable |= bit * factors.can_be_blunt(item)
            self.ones |= bit * (item[0] in factors.SMALL_SIZES)
            self.sizes |= bit * factors.is_size(item)
        return self.bit[item]

    def offer(self, label: str, options: Sequence[Value]) -> Offered:
        if (found := self._offers.get((label, options))) is None:
            by_value = {value: sum(map(self.number, items_of(label, value, self.is_fine))) for value in options}
            levels: dict[int, list[int]] = {}
            every = 0
            for number, value in enumerate(options):
                levels.setdefault(by_value[value], []).append(number)
                every |= by_value[value]
            found = self._offers[label, options] = Offered(tuple(levels.items()), by_value, every)
        return found

    def _steps(self, structure: Structure) -> list[tuple[int, int]]:
        """For each choice in turn, the items that it chose and those that it was offered."""
        if self._last[0] is structure:
            return self._last[1]
        steps, options, row = [], structure.options, 0
        blunt = factors.blunt_choices(structure)
        for label, value in structure.choices.items():
            if len(options[label]) > 1:
                _, by_value, every = self.offer(label, options[label])
                if every:
                    chosen = 0 if label in blunt else by_value[value]
                    steps.append((chosen, every))
                    row |= chosen
        if not row & self.factor.get(SIZE_CLASS, 0):
            steps.append((self.number((SIZE_CLASS, 0)),) * 2)
        self._last = structure, steps
        return steps

    def items(self, structure: Structure) -> int:
        row = 0
        for chosen, _ in self._steps(structure):
            row |= chosen
        return row

    def learn(self, structure: Structure) -> int:
        """Take note of what could have been chosen with what. Returns the items of the structure."""
        row = offered = 0
        # Each item that was chosen, with all that was offered after it.
        chain: list[tuple[int, int]] = []
        for chosen, every in reversed(self._steps(structure)):
            chain += [(bit, offered) for bit in bits(chosen)] if chosen & (chosen - 1) else [(chosen, offered)]
            row, offered = row | chosen, offered | every
        chain = [(bit, later & ~self.factor[self.item[bit][0]]) for bit, later in reversed(chain) if bit]
        self._learn_recipes(structure, offered)
        exclusive = row & self.exclusive
        for bit, later in chain if exclusive.bit_count() < 2 else ():
            later = later if exclusive in (0, bit) else later & exclusive
            # An exclusive item meets each costly size class, but not on every extent.
            later &= ~(self.by_extent if bit & self.exclusive else self.exclusive if bit & self.by_extent else 0)
            if later & ~self.pairs.known[bit]:
                self.pairs.add(bit, later, structure)
        if self.triples is not None and not exclusive:
            for (first, after_first), (second, later) in combinations((s for s in chain if s[0] & self.kernel), 2):
                if second & after_first:
                    self.triples.add(first | second, later & after_first & self.kernel, structure)
        return row

    def _learn_recipes(self, structure: Structure, offered: int) -> None:
        kind = structure.form.kind
        if not (new := offered & ~self.of_kind.get(kind, 0)):
            return
        self.of_kind[kind] = self.of_kind.get(kind, 0) | new
        before: Pins = {}
        for label, value in structure.choices.items():
            for option, items in self.offer(label, structure.options[label]).by_value.items():
                for bit in bits(items & new):
                    self.recipes.setdefault((kind, bit), before | {label: option})
            if label in structure.unusual and label not in ("form", "variant"):
                before[label] = value

    def look_further(self, space: Space, unused: int) -> None:
        """For pairs that no row has led to: of an exclusive item, and of one that goes with most dtypes."""
        form = space.forms[0]
        for one in bits(self.of_kind[form.kind] & self.exclusive & ~(self._looked_at | unused)):
            self._looked_at |= one
            for other in bits(self.of_kind[form.kind] & ~(self.exclusive | self.sizes | unused)):
                if not self.pairs.known[one] & other:
                    self.learn(build(space, self.recipes[form.kind, other] | self.recipes[form.kind, one]))
        dtypes = self.factor["dtype"] & ~unused
        for item in bits(sum(self.item) & ~(self._looked_at | unused | self.ignored | self.factor["dtype"])):
            known = self.pairs.known[item] & dtypes
            if 2 * known.bit_count() > dtypes.bit_count():
                self._looked_at |= item
                near = self.pairs.near[item | next(bits(known))].choices
                for dtype in bits(dtypes ^ known):
                    self.learn(build(space, {**near, "dtype": self.item[dtype][1]}))

    def contexts(self, row: int) -> list[tuple[Combinations, int, int]]:
        """Each context in a row, with the items that the row gives it."""
        exclusive = row & self.exclusive
        if exclusive:
            others = [(self.pairs, bit, exclusive) for bit in bits(row ^ exclusive)]
            return [(self.pairs, exclusive, row), *others] if exclusive.bit_count() == 1 else []
        found = [(self.pairs, bit, row) for bit in bits(row)]
        if self.triples is not None:
            found += [(self.triples, one | other, row) for one, other in combinations(bits(row & self.kernel), 2)]
        return found


@lru_cache(SURVEYS)
def _survey(space: Space, fine: bool) -> Ledger:
    ledger = Ledger(fine)
    explored: dict[str, int] = {}
    waiting: deque[Pins] = deque({"form": f.name, "variant": variant} for f in space.forms for variant in f.variants)
    while waiting:
        structure = build(space, waiting.popleft())
        kind, row = structure.form.kind, ledger.learn(structure)
        ways = ledger.factor.get("form", 0) | ledger.factor.get("variant", 0) | ledger.factor[SIZE_CLASS]
        new = ledger.of_kind[kind] & ~(explored.get(kind, 0) | row | ways)
        explored[kind] = ledger.of_kind[kind]
        waiting += ({"form": structure.form.name, **ledger.recipes[kind, bit]} for bit in bits(new))
    return ledger


def surveyed(space: Space, fine: bool) -> Ledger:
    """A ledger that knows each item of the space, and has met nothing."""
    return _survey(space.model, fine).copy()


def each_alone(space: Space) -> list[Structure]:
    """Each item in a call that is otherwise plain, on a vector and then on a matrix."""
    forms = {form.kind: form.name for form in reversed(space.forms)}
    recipes = _survey(space.model, True).recipes
    plain = ({**PLAIN, "rank": rank} for rank in (1, 2))
    return [build(space, {**pins, "form": forms[key[0]], **recipes[key]}) for pins in plain for key in recipes]
