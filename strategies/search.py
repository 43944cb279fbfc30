"""The structures that Hypothesis draws: a fixed number of them, or a search that is steered by what comes of each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import combinations, count
from random import Random

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings, target
from hypothesis import strategies as st

from scattercheck.strategies.draw import Source, Value, at_random
from scattercheck.strategies.factors import items_of
from scattercheck.strategies.feedback import Attempt, Reach
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import Structure, build

Choices = Mapping[str, Value]
# Examples in one run of Hypothesis: in the first, and at most.
FIRST_ROUND, ROUND = 16, 100
# A draw through Hypothesis costs ten times a plain one, so each is followed by so many plain variations of it.
VARIATIONS = 3
# How much of a structure a variation keeps.
KEPT = 0.7
# An unseen outcome is worth so many unseen triples of choices.
OUTCOME = 200
# The corpus keeps so many structures for their outcome, and as many for their triples.
CORPUS = 128
# Beyond so many, the triples that were seen are forgotten.
MOST_TRIPLES = 1_000_000


@cache
def _option(options: int, usual: float | None) -> st.SearchStrategy[int]:
    # Under 100 entries: Hypothesis mixes larger constants of the loaded modules in, so a seed would not repeat.
    table = range(options) if usual is None else [0] * min(round((options - 1) * usual / (1 - usual)), 99 - options)
    return st.sampled_from(list(table) if usual is None else [0, *table, *range(1, options)])


def _source(draw: st.DrawFn) -> Source:
    def choose(label: str, options: Sequence[Value], usual: float | None) -> int:
        if usual is not None and usual > 0.85 and len(options) > 9:
            return draw(_option(2, usual)) and 1 + draw(_option(len(options) - 1, None))
        return draw(_option(len(options), usual))

    return choose


@st.composite
def structures(draw: st.DrawFn, space: Space) -> Structure:
    """A Hypothesis strategy for the structures of a space. `Structure.fill` makes cases of one."""
    return build(space, {}, _source(draw))


@st.composite
def _mutations(draw: st.DrawFn, space: Space, corpus: Sequence[Choices]) -> Structure:
    """A structure of the corpus, with a few of its choices made anew."""
    parent = build(space, draw(st.sampled_from(corpus)))
    changed = draw(st.lists(st.sampled_from(list(parent.choices)), min_size=1, max_size=6))
    pins = {**parent.choices, **{label: draw(st.sampled_from(parent.options[label])) for label in changed}}
    return build(space, pins, _source(draw))


def _run(
    strategy: st.SearchStrategy[Structure], test: Callable[[Structure], None], number: int, amount: int, *phases: Phase
) -> None:
    quietly = settings(
        max_examples=amount,
        phases=[Phase.generate, *phases],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )

    @seed(number)
    @quietly
    @given(strategy)
    def each(structure: Structure) -> None:
        test(structure)

    each()


@lru_cache(64)
def _drawn(space: Space, number: int, amount: int) -> list[Choices]:
    found: list[Choices] = []
    _run(structures(space), lambda structure: found.append(structure.choices), number, amount)
    # The first is the simplest call.
    return found[1:] or found


def random_structures(space: Space, key: str) -> Iterator[tuple[Structure, int]]:
    """Structures without end, each with a seed for its fills. The same key gives the same ones."""
    random = Random(key)
    for turn in count():
        for choices in _drawn(space.model, random.getrandbits(64), min(FIRST_ROUND * (turn + 1), ROUND)):
            yield build(space, choices), random.getrandbits(32)


def varied(space: Space, structure: Structure, random: Random) -> Structure:
    kept = {label: value for label, value in structure.choices.items() if random.random() < KEPT}
    return build(space, kept, at_random(random))


class _Escape(BaseException):
    """Carries an exception past Hypothesis, which would take it for a failing example and run that again."""


class Guide:
    """Steers Hypothesis to unseen outcomes and unseen triples of choices: by its `target`, and by what it mutates."""

    def __init__(self, space: Space, key: str, attempt: Attempt) -> None:
        self._space = space
        self._random = Random(key)
        self._attempt = attempt
        self._triples: set[int] = set()
        self._by_outcome: dict[tuple[str, str], Choices] = {}
        self._by_triples: list[tuple[float, Choices]] = []
        # An example keeps its score for a round, as Hypothesis climbs from one to the next.
        self._scores: dict[str, float] = {}

    @property
    def corpus(self) -> list[Choices]:
        return [*list(self._by_outcome.values())[-CORPUS:], *(choices for _, choices in self._by_triples)]

    def search(self, corpus: Sequence[Choices]) -> None:
        """Begins with an earlier corpus, and ends only when `attempt` raises."""
        for choices in corpus:
            self.score(build(self._space, choices))
        with suppress(_Escape):
            while True:
                fresh = structures(self._space)
                strategy = fresh | _mutations(self._space, self.corpus) if self.corpus else fresh
                _run(strategy, self._example, self._random.getrandbits(64), ROUND, Phase.target)
                self._scores.clear()
                # What was new a while ago has to make room.
                best = sorted(self._by_triples, key=lambda entry: -entry[0])[:CORPUS]
                self._by_triples = [(score / 2, choices) for score, choices in best]
        raise self._error

    def _example(self, structure: Structure) -> None:
        key = repr(structure.unusual)
        if key not in self._scores:
            try:
                self._scores[key] = self.score(structure)
                for _ in range(VARIATIONS):
                    self.score(varied(self._space, structure, self._random))
            except Exception as error:
                self._error = error
                raise _Escape from None
        target(self._scores[key])

    def score(self, structure: Structure) -> float:
        """Tries it. Only a call that reaches a kernel meets its triples, and a large one has to earn its cost."""
        seen, before = self._attempt(structure), len(self._triples)
        if seen.reach is Reach.KERNEL:
            items = sorted({hash(item) for choice in structure.unusual.items() for item in items_of(*choice)})
            self._triples.update(map(hash, combinations(items, 3)))
        score = (len(self._triples) - before) / (1 + structure.elements / 5000)
        if len(self._triples) > MOST_TRIPLES:
            self._triples.clear()
        if (outcome := (structure.form.name, seen.outcome)) not in self._by_outcome:
            self._by_outcome[outcome] = structure.unusual
            return score + OUTCOME
        if score:
            self._by_triples.append((score, structure.unusual))
        return score
