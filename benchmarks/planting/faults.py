"""Draws faults from a seed, and keeps those that a valid call can meet."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from planting.calls import Call
from planting.conditions import TOPICS, Condition, with_threshold

# Calls that every conjunction is first held against, and further ones that are tried for each witness that they lack.
POOL = 300
STEPS = 400
CANDIDATES = 200


class Fault(NamedTuple):
    api: str
    conditions: tuple[Condition, ...]

    def __str__(self) -> str:
        return f"{self.api}: {'; '.join(map(str, self.conditions))}"

    def is_met(self, call: Call) -> bool:
        return all(condition.holds(call) for condition in self.conditions)

    @property
    def plain(self) -> tuple[str, list[tuple[Any, ...]]]:
        """As it passes between interpreters."""
        return self.api, [tuple(condition) for condition in self.conditions]

    @classmethod
    def of(cls, api: str, conditions: Iterable[Sequence[Any]]) -> "Fault":
        return cls(api, tuple(Condition(*each) for each in conditions))


class Choices:
    """Named numbers in [0, 1). A sampler that gets most of them again makes a call that is like the last."""

    def __init__(self, random: Random, kept: Mapping[str, float] | None = None) -> None:
        self._random = random
        self._kept = kept or {}
        self.made: dict[str, float] = {}

    def number(self, name: str) -> float:
        if name not in self.made:
            self.made[name] = self._kept[name] if name in self._kept else self._random.random()
        return self.made[name]

    def flag(self, name: str, chance: float = 0.5) -> bool:
        return self.number(name) < chance

    def pick(self, name: str, options: Sequence[Any]) -> Any:
        return options[int(self.number(name) * len(options))]

    def varied(self, random: Random) -> "Choices":
        share = random.choice((0.08, 0.2, 0.4))
        return Choices(random, {name: value for name, value in self.made.items() if random.random() > share})


# Gives a valid call with a result that is not empty, or None.
Sampler = Callable[[Choices], Call | None]


class Generator:
    """The faults of one API. Each depends only on its own key."""

    def __init__(self, api: str, sample: Sampler) -> None:
        self._api, self._sample = api, sample
        random = Random(api)
        tried = ((choices, sample(choices)) for choices in (Choices(random) for _ in range(POOL)))
        self._pool = [(choices, call) for choices, call in tried if call is not None]
        self._open: dict[Condition, bool] = {}

    def _is_open(self, condition: Condition) -> bool:
        """Whether it is true of some calls and false of others."""
        if condition not in self._open:
            asked = condition._replace(value=2) if condition.value is None else condition
            answers = (asked.holds(call) for _, call in self._pool)
            self._open[condition] = (not next(answers)) in answers
        return self._open[condition]

    def _condition(self, random: Random) -> Condition:
        while True:
            topic = random.choice(list(TOPICS.values()))
            if found := next(filter(self._is_open, random.sample(topic, len(topic))), None):
                return with_threshold(found, random)

    def has_witness(self, true: Sequence[Condition], false: Sequence[Condition], random: Random) -> bool:
        """Climbs from the nearest call of the pool, so that a conjunction need not be likely in order to be found."""

        def score(call: Call) -> float:
            return sum(each.nearness(call) for each in true) + sum(not each.holds(call) for each in false)

        goal, best, start = len(true) + len(false), -1.0, self._pool[0][0]
        for choices, call in self._pool:
            if (reached := score(call)) == goal:
                return True
            if reached > best:
                best, start = reached, choices
        for step in range(1, STEPS):
            if step % (STEPS // 4) == 0:
                # What is nearest may be a dead end, such as a form that lacks the last condition's argument.
                start, first = random.choice(self._pool)
                best = score(first)
            varied = self._sample(choices := start.varied(random))
            if varied is not None and (reached := score(varied)) >= best:
                best, start = reached, choices
                if best == goal:
                    return True
        return False

    def fault(self, key: str, size: int) -> Fault:
        random = Random(key)
        for _ in range(CANDIDATES):
            drawn = [self._condition(random) for _ in range(size)]
            # Each condition must matter: some call meets the others, and not this one.
            needs = [(drawn, []), *((drawn[:at] + drawn[at + 1 :], [drawn[at]]) for at in range(size))]
            if len(set(drawn)) == size and all(self.has_witness(*need, random) for need in needs):
                return Fault(self._api, tuple(drawn))
        raise RuntimeError(f"No {size} conditions go together in {self._api}.")
