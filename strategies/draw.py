"""Named choices. A structure is what a strategy makes of them.

Names let one strategy serve Hypothesis, the covering arrays, the shrinker and the baseline. The first option of each
choice is the simplest. labels.py declares the names.
"""

from collections.abc import Callable, Mapping, Sequence
from random import Random

from scattercheck.strategies.labels import declared

Value = str | int
# Given a label, its options and the chance of the first (None for even odds), picks an option's number.
Source = Callable[[str, Sequence[Value], float | None], int]

FLAG = ("no", "yes")


def simplest(label: str, options: Sequence[Value], usual: float | None) -> int:
    return 0


def at_random(random: Random) -> Source:
    uniform = random.random

    def choose(label: str, options: Sequence[Value], usual: float | None) -> int:
        if usual is None:
            return int(uniform() * len(options))
        return 0 if uniform() < usual else 1 + int(uniform() * (len(options) - 1))

    return choose


class Draw:
    """Makes each choice once: from `pins` if it is there, or else from the source."""

    def __init__(self, pins: Mapping[str, Value], source: Source = simplest) -> None:
        for label in pins:
            declared(label)
        self._pins = pins
        self._source = source
        self.values: dict[str, Value] = {}
        self.options: dict[str, Sequence[Value]] = {}

    def pick(self, label: str, options: Sequence[str], usual: float | None = 0.7) -> str:
        """Choose a class of input."""
        declared(label)
        options = tuple(options)
        value = self.values.get(label) or self._pins.get(label)
        if value is None and len(options) > 1:
            value = options[self._source(label, options, usual)]
        elif value not in options:
            value = options[0]
        assert isinstance(value, str)
        self.values[label], self.options[label] = value, options
        return value

    def flag(self, label: str, chance: float = 0.2) -> bool:
        return self.pick(label, FLAG, 1 - chance) == "yes"

    def number(self, label: str, options: Sequence[int], usual: float | None = None) -> int:
        """Choose a size, a rank or a position, from options in rising order."""
        declared(label)
        options = options if isinstance(options, range) else tuple(options)
        value = self._pins.get(label)
        if not isinstance(value, int):
            value = options[self._source(label, options, usual) if len(options) > 1 else 0]
        elif value not in options:
            value = max((option for option in options if option < value), default=options[0])
        self.values[label], self.options[label] = value, options
        return value
