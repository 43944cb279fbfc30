"""Makes a failing structure as simple as it gets, and finds out which options of its choices fail too.

It works on named choices, and under a limit on trials: one may cost a process or a compilation.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, product
from math import prod
from random import Random

from scattercheck.oracles.rules import Condition
from scattercheck.strategies.draw import Value, at_random
from scattercheck.strategies.labels import Role, declared, is_class
from scattercheck.strategies.sizes import EDGES, LARGE
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import Structure, build

Pins = dict[str, Value]
# Always kept, since their first option is no simpler than the others.
WAYS_TO_CALL = ("form", "variant")
# Two broken rules are two causes.
_NEVER_SWAPPED = ("flaw", "example")
# With these a structure still has several elements on each axis when a class of input is taken out.
_ROOMY: Pins = {f"{label}.{axis}": 3 for label in ("size", "count", "indexed size") for axis in range(3)}
# And with this, some elements that no index points to.
_SPARSE: Pins = {"indexed size.0": 3}
# The sizes that a large one is lowered to. A fault may need an exact multiple, or one element more.
_ROUND = {0, *EDGES, *(edge + 1 for edge in EDGES[1:] if edge not in (512, 1024, 4096)), 600}
# The plainest first.
_EXTENTS = ("large indexed axis", "large index count", "large other axis", "large outer axis")
_OTHER_RANKS = (2, 3) * 4
_INDIRECT = ("flaw", "example", Condition.SCALAR_INPUT.value, Condition.ZERO_DEPTH.value)


class _Spent(Exception):
    pass


def _plainer(label: str, value: Value) -> list[Pins]:
    """Some classes of input bring others about, and may only have been a roundabout way to one of these."""
    if label == "mask":
        return [{"empty": "other axis"}]
    if label.startswith("values."):
        return [{"values": "extremes"}]
    if label.startswith("high "):
        return [{label.removeprefix("high "): 3}]
    if declared(label).role is Role.LARGE:
        return [{"values": "extremes"}, {"indices": "colliding"}]
    if label not in _INDIRECT:
        return []
    ways: list[Pins] = [{"indices": "colliding"}, {"values": "tied"}]
    ways += [{"outlier.index": outlier, "outlier.index0": outlier} for outlier in ("just past the end", "negative")]
    return ways + [{"empty": axis} for axis in ("index", "indexed axis", "other axis") if label == "flaw"]


class Shrinker:
    def __init__(
        self,
        space: Space,
        start: Structure,
        fails: Callable[[Structure], bool],
        trials: int,
        twins: Mapping[str, str] | None = None,
    ) -> None:
        """Of the variants in `twins`, the simplest is the one that it gives."""
        self._twins = twins or {}
        self.space = space
        self.best = start
        self._fails = fails
        self._trials = trials
        self._known = {repr(start.unusual): True}

    def reduce(self) -> Structure:
        """Only takes choices away and lowers numbers, so the result has nothing that the start lacks."""
        return self._until_stable(self._drop_classes, self._lower_numbers, self._lower_large)

    def simplify(self, implied: Sequence[Pins] = ()) -> Structure:
        """Also trades a choice for a plainer one, so that failures with one cause end in one structure.

        `implied` are classes of input that the failing call belongs to without having been drawn for them.
        """
        self.reduce()
        with suppress(_Spent):
            plain = {**self._split()[0], "rank": 2, **_ROOMY}
            drawable = (pins for pins in implied if self._is_drawn(plain | pins, pins))
            any(self._adopt(plain | pins) for pins in drawable)
            for pins, label in product(implied, self._split()[1]):
                traded = self._without(label) | pins
                if label in self.best.unusual and label not in pins and self._is_drawn(traded, pins):
                    any(self._adopt(way) for way in chain([traded], self._other_details(traded)))
        steps = (self._drop_classes, self._unfold, self._trade_classes, self._lower_numbers, self._swap_classes)
        return self._until_stable(*steps)

    def _is_drawn(self, pins: Pins, wanted: Pins) -> bool:
        return wanted.items() <= build(self.space, pins).unusual.items()

    def failing_options(self, label: str) -> tuple[str, ...]:
        """Of one choice, with the others as they are. Any that there are no trials left for are left out."""
        value, options = self.best.choices[label], self.best.options[label]
        if label in _NEVER_SWAPPED:
            return (str(value),)
        others = options if label in WAYS_TO_CALL else options[1:]
        return tuple(str(option) for option in others if option == value or self._also_fails(label, option))

    def _also_fails(self, label: str, option: Value) -> bool:
        try:
            return self._failing({**self.best.unusual, label: option}) is not None
        except _Spent:
            return False

    def _until_stable(self, *steps: Callable[[], None]) -> Structure:
        with suppress(_Spent):
            fixed, classes, _ = self._split()
            self._adopt(fixed | classes)
            for _ in range(4):
                before = self.best.unusual
                for step in steps:
                    step()
                if self.best.unusual == before:
                    break
        return self.best

    def _failing(self, pins: Mapping[str, Value]) -> Structure | None:
        structure = build(self.space, pins)
        key = repr(structure.unusual)
        if key not in self._known:
            if self._trials <= 0:
                raise _Spent
            self._trials -= 1
            self._known[key] = self._fails(structure)
        return structure if self._known[key] else None

    def _adopt(self, pins: Mapping[str, Value]) -> bool:
        found = self._failing(pins)
        self.best = found or self.best
        return found is not None

    def _split(self) -> tuple[Pins, Pins, Pins]:
        """The form and variant, the other classes, and the plain numbers."""
        fixed = {label: self.best.choices[label] for label in WAYS_TO_CALL}
        rest = {label: value for label, value in self.best.unusual.items() if label not in fixed}
        classes = {label: value for label, value in rest.items() if is_class(label)}
        return fixed, classes, {label: value for label, value in rest.items() if label not in classes}

    def _without(self, label: str) -> Pins:
        return {name: value for name, value in self.best.unusual.items() if name != label}

    def _drop_classes(self) -> None:
        fixed, classes, numbers = self._split()
        # Most causes need one class or none. Trials that pass are the cheap ones, so those are tried first.
        if len(classes) > 2:
            few = [{}, *({label: value} for label, value in classes.items())]
            any(self._adopt(fixed | numbers | kept) for kept in few)
        for label in sorted(self._split()[1], key=lambda label: label not in self._large()):
            if label in self.best.unusual:
                self._adopt(self._without(label))

    def _trade_classes(self) -> None:
        for label, value in self._split()[1].items():
            if label in self.best.unusual and (label.startswith("values.") or not declared(label).content):
                rest = self._without(label)
                roomy = {"rank": 2} | rest | _ROOMY
                bases = (roomy,) if label in _INDIRECT[1:] or label == "mask" else (rest, roomy)
                plainer = [way | pins for way in _plainer(label, value) for pins in bases]
                ways = chain((rest | _SPARSE, rest | _ROOMY, roomy, *plainer), self._other_details(rest))
                any(self._adopt(pins) for pins in ways)

    def _other_details(self, pins: Pins) -> Iterator[Pins]:
        """Without a class, sizes and positions may mean something else. These keep only the other classes."""
        chance, classes = at_random(Random(0)), {label: value for label, value in pins.items() if is_class(label)}

        def source(label: str, options: Sequence[Value], usual: float | None) -> int:
            return 0 if is_class(label) else chance(label, options, usual)

        return (build(self.space, classes | {"rank": rank}, source).unusual for rank in _OTHER_RANKS)

    def _lower(self, label: str) -> None:
        if label == "variant" and self.best.variant in self._twins:
            self._adopt({**self.best.unusual, label: self._twins[self.best.variant]})
        elif label in self.best.unusual and label not in _NEVER_SWAPPED:
            options = self.best.options[label]
            lower = options[: options.index(self.best.choices[label])]
            if declared(label).role is Role.LARGE:
                lower = [size for size in lower if size in _ROUND]
            any(self._adopt({**self.best.unusual, label: option}) for option in lower[:24])

    def _lower_numbers(self) -> None:
        fixed, classes, numbers = self._split()
        if not self._adopt(fixed | classes):
            for label in numbers:
                self._lower(label)

    def _large(self) -> list[str]:
        return [label for label in self.best.unusual if declared(label).role is Role.LARGE]

    def _lower_large(self) -> None:
        for label in self._large():
            self._lower(label)

    def _swap_classes(self) -> None:
        for label in filter(is_class, {"variant": "", **self.best.unusual}):
            self._lower(label)

    def _unfold(self) -> None:
        """Many axes, or several long ones, may only have been a roundabout way to one long one."""
        fixed, classes, _ = self._split()
        large = self._large()
        if self.best.elements <= 32:
            return
        flat = {label: value for label, value in (fixed | classes).items() if label not in (*large, "high rank")}
        longest = max(prod(slot.shape) for slot in self.best.slots.values())
        size = next((edge + 1 for edge in EDGES[5:] if edge >= longest), LARGE[-1])
        is_alone = len(large) == 1 and "high rank" not in classes
        for extent in _EXTENTS[: _EXTENTS.index(large[0]) if is_alone else -1]:
            ways = (flat | {extent: size}, flat | {extent: size, "rank": 2, "size.0": 2, "indexed size.0": 2})
            if any(self._is_drawn(pins, {extent: size}) and self._adopt(pins) for pins in ways):
                return
