"""Makes a failing structure as simple as it gets, and finds out which of its choices matter.

It works on named choices, and under a limit on trials: one may cost a process or a compilation.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress

from scattercheck.oracles.rules import Condition
from scattercheck.strategies.draw import Value, topic
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import Structure, build, is_class

# For each choice that matters: the options that fail, or the least number that does.
Trigger = Mapping[str, tuple[str, ...] | int]
# Always part of a trigger, since their first option is no simpler than the others.
_ALWAYS = ("form", "variant")
# Two broken rules are two causes.
_NEVER_SWAPPED = ("flaw", "example")
# With these a structure still has several elements on each axis when a class of input is taken out.
_ROOMY = {f"{label}.{axis}": 3 for label in ("size", "count", "indexed size") for axis in range(3)}
# And with this, some elements that no index points to.
_SPARSE = {"indexed size.0": 3}


class _Spent(Exception):
    pass


def _plainer(label: str, value: Value) -> list[dict[str, Value]]:
    """Some classes of input bring others about, and may only have been a roundabout way to one of these."""
    if label == "mask":
        return [{"empty": "other axis"}]
    if label == "large other axis":
        return [{"large index count": value}]
    if label not in (
        "flaw",
        "example",
        Condition.SCALAR_INPUT.value,
        Condition.ZERO_DEPTH.value,
    ) and "expanded" not in str(value):
        return []
    ways: list[dict[str, Value]] = [{"indices": "colliding"}, {"values": "tied"}]
    ways += [{"outlier.index": outlier, "outlier.index0": outlier} for outlier in ("just past the end", "negative")]
    return ways + [{"empty": axis} for axis in ("index", "indexed axis", "other axis") if label == "flaw"]


def matches(trigger: Trigger, structure: Structure, sizes: bool) -> bool:
    """Whether a structure has the classes of input in a trigger, and with `sizes` its plain numbers too."""
    for label, wanted in trigger.items():
        if isinstance(wanted, int):
            value = structure.choices.get(label, -1)
            if (sizes or is_class(label, wanted)) and not (isinstance(value, int) and value >= wanted):
                return False
        elif not any(value in wanted for name, value in structure.choices.items() if topic(name) == topic(label)):
            return False
    return True


class Shrinker:
    def __init__(self, space: Space, start: Structure, fails: Callable[[Structure], bool], trials: int) -> None:
        self.space = space
        self.best = start
        self._fails = fails
        self._trials = trials
        self._known = {repr(start.unusual): True}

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

    def _split(self) -> tuple[dict[str, Value], dict[str, Value], dict[str, Value]]:
        """The form and variant, the other classes, and the plain numbers."""
        fixed = {label: self.best.choices[label] for label in _ALWAYS}
        rest = {label: value for label, value in self.best.unusual.items() if label not in fixed}
        classes = {label: value for label, value in rest.items() if is_class(label, value)}
        return fixed, classes, {label: value for label, value in rest.items() if label not in classes}

    def _drop_classes(self) -> None:
        fixed, classes, numbers = self._split()
        # Most causes need one class or none. Trials that pass are the cheap ones, so those are tried first.
        if len(classes) > 2:
            few = [{}, *({label: value} for label, value in classes.items())]
            any(self._adopt(fixed | numbers | kept) for kept in few)
        for label, value in self._split()[1].items():
            if label in self.best.unusual:
                rest = {name: value for name, value in self.best.unusual.items() if name != label}
                roomy = {"rank": 2} | rest | _ROOMY
                plainer = [way | pins for way in _plainer(label, value) for pins in (rest, roomy)[label != "flaw" :]]
                any(self._adopt(pins) for pins in (rest, rest | _SPARSE, rest | _ROOMY, roomy, *plainer))

    def _lower(self, label: str) -> None:
        if label in self.best.unusual and label not in _NEVER_SWAPPED:
            options = self.best.options[label]
            lower = options[: options.index(self.best.choices[label])]
            any(self._adopt({**self.best.unusual, label: option}) for option in lower[:20])

    def _lower_numbers(self) -> None:
        fixed, classes, numbers = self._split()
        if not self._adopt(fixed | classes):
            for label in numbers:
                self._lower(label)

    def _unfold(self) -> None:
        """Many small axes may only have been a roundabout way to one long one."""
        fixed, classes, _ = self._split()
        if self.best.elements > 32 and not any(label.startswith("large ") for label in classes):
            flat = {label: value for label, value in (fixed | classes).items() if label != "high rank"}
            any(self._adopt(flat | {f"large {axis}": 600}) for axis in ("index count", "other axis"))

    def simplify(self, swap: bool = True) -> Structure:
        """With `swap`, a class of input may also give way to an earlier one of its topic."""
        with suppress(_Spent):
            fixed, classes, _ = self._split()
            self._adopt(fixed | classes)
            for _ in range(4):
                before = self.best.unusual
                self._drop_classes()
                self._lower_numbers()
                self._unfold()
                for label, value in list(self.best.unusual.items()):
                    if is_class(label, value) and (swap or isinstance(value, int)):
                        self._lower(label)
                if self.best.unusual == before:
                    break
        return self.best

    def trigger(
        self, fails: Callable[[Structure], bool], trials: int, only_forms: bool = False
    ) -> dict[str, tuple[str, ...] | int]:
        """Try the other options of each choice that matters. Those that there is no time for are left out."""
        self._fails, self._trials, self._known = fails, trials, {repr(self.best.unusual): True}
        fixed, classes, numbers = self._split()
        found: dict[str, tuple[str, ...] | int] = {}
        for label, value in (fixed | classes | numbers).items():
            if isinstance(value, int):
                found[label] = value
            elif label in _NEVER_SWAPPED or value == "yes" or (only_forms and label not in fixed):
                found[label] = (value,)
            elif len(options := self.best.options[label]) > 1:
                found[label] = tuple(str(o) for o in options[label not in fixed :] if self._also_fails(label, o))
        return found

    def _also_fails(self, label: str, option: Value) -> bool:
        try:
            return self._failing({**self.best.unusual, label: option}) is not None
        except _Spent:
            return False
