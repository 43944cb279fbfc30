"""Random structures. Hypothesis draws them, and each is varied a few times by a plain generator.

A draw through Hypothesis costs ten times a variation, and new structures are what find faults.
"""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import count
from random import Random

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis import strategies as st

from scattercheck.strategies.draw import Value, at_random
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import Structure, build

VARIATIONS = 15
# How much of a drawn structure a variation keeps.
KEPT = 0.25


@cache
def _option(options: int, usual: float | None) -> st.SearchStrategy[int]:
    # Under 100 entries: Hypothesis mixes larger constants of the loaded modules in, so a seed would not repeat.
    table = range(options) if usual is None else [0] * min(round((options - 1) * usual / (1 - usual)), 99 - options)
    return st.sampled_from(list(table) if usual is None else [0, *table, *range(1, options)])


@st.composite
def structures(draw: st.DrawFn, space: Space) -> Structure:
    """A Hypothesis strategy for the structures of a space. `Structure.fill` makes cases of one."""

    def choose(label: str, options: int, usual: float | None) -> int:
        if usual is not None and usual > 0.85 and options > 9:
            return draw(_option(2, usual)) and 1 + draw(_option(options - 1, None))
        return draw(_option(options, usual))

    return build(space, {}, choose)


@lru_cache(16)
def _drawn(space: Space, number: int, amount: int) -> list[Mapping[str, Value]]:
    found: list[Mapping[str, Value]] = []

    @seed(number)
    @settings(
        max_examples=amount,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(structures(space))
    def collect(structure: Structure) -> None:
        found.append(structure.choices)

    collect()
    return found


def random_structures(space: Space, key: str) -> Iterator[tuple[Structure, int]]:
    """Structures without end, each with a seed for its fills. The same key gives the same ones."""
    random = Random(key)
    source = at_random(random)
    for turn in count():
        for parent in _drawn(space.model, random.getrandbits(64), min(4 << turn, 64)):
            yield build(space, parent), random.getrandbits(32)
            for _ in range(VARIATIONS):
                kept = {label: value for label, value in parent.items() if random.random() < KEPT}
                yield build(space, kept, source), random.getrandbits(32)
