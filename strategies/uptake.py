"""Which items each way to call an API takes, as plain calls show."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from scattercheck.oracles.rules import Condition
from scattercheck.strategies.combinations import bits
from scattercheck.strategies.factors import is_doubtful
from scattercheck.strategies.feedback import Attempt, Reach, Seen
from scattercheck.strategies.ledger import Ledger, Pins
from scattercheck.strategies.small import PLAIN
from scattercheck.strategies.space import Form, Space
from scattercheck.strategies.structure import Structure, build


@dataclass(frozen=True, eq=False)
class Way:
    """A form in one variant."""

    form: Form
    variant: str
    items: int
    # The variant that runs the same kernels at the least cost, which may be this one.
    usual: str


class Uptake:
    """An item that a plain call is refused for is barred from rows. One that leaves it no meaning is exclusive."""

    def __init__(self, space: Space, ledger: Ledger, ask: Attempt, twins: Mapping[str, str]) -> None:
        self._space = space
        self._ledger = ledger
        self._ask = ask
        self.ways = [
            Way(form, variant, sum(ledger.bit.get(item, 0) for item in names), twins.get(variant, variant))
            for form in space.forms
            for variant in form.variants
            for names in [(("form", form.name), ("variant", variant))]
        ]
        self._usual = [way for way in self.ways if way.variant == way.usual]
        self._by_name = {(way.form.name, way.variant): way for way in self.ways}
        self.names = ledger.factor.get("form", 0) | ledger.factor.get("variant", 0)
        self._dtypes = ledger.factor["dtype"]
        self.barred = {way: self._lacking(way) for way in self.ways}
        self._asked = dict(self.barred)
        self._cleared = dict.fromkeys(self.ways, 0)
        # The items that no way takes.
        self.nowhere = 0

    def _lacking(self, way: Way) -> int:
        names = [dtype for variant, dtype in way.form.lacks if variant == way.variant]
        return sum(self._ledger.bit.get((factor, name), 0) for name in names for factor in ("dtype", "index dtype"))

    def _takes(self, way: Way) -> int:
        if not self._dtypes & ~self.barred[way]:
            return 0
        return self._ledger.of_kind[way.form.kind] & ~(self.barred[way] | self.names) | way.items

    def ways_with(self, items: int) -> list[Way]:
        """A twin differs only in how it splits large work, so small rows do without it where they can."""
        found = [way for way in self.ways if not items & ~self._takes(way)]
        return found if items & self._ledger.sparing else [way for way in found if way.variant == way.usual] or found

    def takes(self, structure: Structure) -> bool:
        return not self._ledger.items(structure) & self.barred[self._by_name[structure.form.name, structure.variant]]

    def working(self) -> Iterator[tuple[Form, str, list[str]]]:
        """Each form and usual variant that is not known to refuse everything, with the dtypes that it may have."""
        for way in self._usual:
            if dtypes := [str(self._ledger.item[bit][1]) for bit in bits(self._dtypes & ~self.barred[way])]:
                yield way.form, way.variant, dtypes

    def ask_dtypes(self, *, of_every_way: bool) -> None:
        """Of the first way, and of the others what it refuses and one more. Or of them all."""
        first = self._usual[0]
        for way in self._usual:
            for dtype in bits(self._dtypes):
                is_usual = dtype == next(bits(self._dtypes & ~self.barred[way]), 0)
                if of_every_way or way is first or is_usual or dtype & self.barred[first]:
                    self._refuses(way, dtype, self._twins(way))

    def ask_doubtful(self, ask: Attempt) -> None:
        """Once for each kind of form."""
        for way in self._usual:
            alike = [other for other in self.ways if other.form.kind == way.form.kind]
            doubtful = [bit for bit in bits(self._takes(way)) if is_doubtful(self._ledger.item[bit], way.form)]
            # What is refused must be the item, not every call.
            if set(doubtful) - set(bits(self._asked[way])) and self._reach(ask, way, {}) is Reach.KERNEL:
                for bit in doubtful:
                    self._refuses(way, bit, alike, ask)

    def explain(self, structure: Structure, row: int, seen: Seen) -> bool:
        """Look for an item that keeps a row from covering anything. Returns whether one has come to light."""
        ledger, way = self._ledger, self._by_name[structure.form.name, structure.variant]
        if seen.reach is Reach.MISDRAWN:
            return False
        if self._refuses(way, row & self._dtypes, self._twins(way)):
            return True
        if row & ledger.exclusive:
            return False
        alike = [other for other in self.ways if other.form is way.form]
        return any(
            self._refuses(way, bit, alike) for bit in bits(row & ~(self.names | ledger.sizes | self._cleared[way]))
        )

    def has_taken(self, structure: Structure, row: int) -> None:
        """A call has reached a kernel, so none of its items is in doubt."""
        for way in self._twins(self._by_name[structure.form.name, structure.variant]):
            self._cleared[way] |= row & ~self._dtypes

    def _twins(self, way: Way) -> list[Way]:
        return [other for other in self.ways if other.form is way.form and other.usual == way.usual]

    def never_made(self, structure: Structure, item: int) -> None:
        self._bar(item, [self._by_name[structure.form.name, structure.variant]])

    def _refuses(self, way: Way, item: int, alike: list[Way], ask: Attempt | None = None) -> bool:
        """Asks once, and the answer stands for the ways that are `alike`."""
        recipe = self._ledger.recipes.get((way.form.kind, item))
        if self._asked[way] & item or recipe is None:
            return False
        for other in alike:
            self._asked[other] |= item
        reach = self._reach(ask or self._ask, way, recipe, item)
        if reach is Reach.NO_MEANING and not item & self._dtypes:
            self._ledger.exclusive |= item
        elif reach not in (Reach.KERNEL, Reach.MISDRAWN):
            self._bar(item, alike)
        return reach not in (Reach.KERNEL, Reach.MISDRAWN)

    def _reach(self, ask: Attempt, way: Way, recipe: Pins, item: int = 0) -> Reach:
        usual = self._ledger.item[next(bits(self._dtypes & ~self.barred[way] or self._dtypes))][1]
        plain: Pins = {**PLAIN, "dtype": usual, "form": way.form.name, "variant": way.variant}
        if item & self._dtypes:
            # Values that take all its bits, and that meet, so that the same call also tests its arithmetic.
            plain["values"] = "fractions" if self._space.smooth else "fine"
            plain["indices"] = "colliding" if way.form.rules.allows(Condition.DUPLICATES) else "unique"
        structure = build(self._space, plain | recipe)
        row = self._ledger.items(structure)
        is_plain = item and not item & self._dtypes and structure.choices == build(self._space, plain).choices
        # The plain call has the first option of every choice, and no item can be blamed that it has too.
        if is_plain or item & ~row or row & self._ledger.exclusive:
            return Reach.MISDRAWN
        return ask(structure).reach

    def _bar(self, item: int, ways: list[Way]) -> None:
        for way in ways:
            self.barred[way] |= item
        offered = taken = 0
        for way in self.ways:
            offered, taken = offered | self._ledger.of_kind[way.form.kind], taken | self._takes(way)
        self.nowhere = offered & ~taken
