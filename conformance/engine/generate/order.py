"""The order in which a check tries its cases."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import cycle, islice
from random import Random

from scattercheck.engine.generate import corpus
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.plan.budget import COSTLY_SHAPE, DRAW, Budget, call_price, is_thorough, shape_price
from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.modes.variant import Cost
from scattercheck.settings import PROFILES, Settings
from scattercheck.strategies import limits, small
from scattercheck.strategies.covering import Cover
from scattercheck.strategies.feedback import Attempt, Reach, Seen
from scattercheck.strategies.search import Guide, random_structures
from scattercheck.strategies.structure import Structure, build, published_structures

# A batch holds no more elements than this, unless one fill does.
BATCH_ELEMENTS = 20_000
MOST_FILLS = 128
# What the fills of a structure may cost, in milliseconds: in a covering array, and at first and at most in a search.
ROW_FILLS, FILLS = 0.1, (0.4, 6)
STRUCTURES_PER_MILLISECOND = 1000
# However late it is, a check makes so many calls.
FIRST_CALLS = 5
# Of the plain call, in a mode with cheap shapes: three outliers, and as many patterns and palettes.
FIRST_VARIATIONS = 9
# An alias or a sibling gets one in so many members of most small spaces.
STRIDE = 8
# The limits of dtypes up to this one are cheap to reach.
NEAR_LIMIT = 256


class _Over(Exception):
    """The budget for this part of the order is spent."""


def _calls(structure: Structure, cost: Cost, milliseconds: float) -> int:
    """As many fills as cost about `milliseconds`, or a twentieth of what the shape has cost."""
    # Values that go wrong only in some pairs need several fills.
    least = 3 if structure.palette != "distinct" and cost.call < 1 else 1
    wanted = min(max(max(milliseconds, cost.shape / 20) / call_price(structure, cost), least), MOST_FILLS)
    return max(int(min(wanted, BATCH_ELEMENTS / (structure.elements + 1))), 1)


class Order:
    """`attempt` tries cases of the check. `ask_reference` makes a call in the reference mode, which costs less."""

    def __init__(
        self,
        spec: CheckSpec,
        budget: Budget,
        settings: Settings,
        attempt: Callable[[Cases], Seen],
        ask_reference: Attempt,
    ) -> None:
        self._spec = spec
        self._budget = budget
        self._settings = settings
        self._profile = profile = PROFILES[settings.profile]
        self._attempt = attempt
        self._is_thorough = is_thorough(spec)
        self._shape = shape_price(spec)
        self._tried = 0
        # Aliases meet the same cases, and so share the oracle's work. Where cases are few, they share those out.
        alias = spec.alias * (self._shape > COSTLY_SHAPE)
        self._key = f"{spec.mode.name} {spec.space.forms[0].operation} {alias}"
        self._seed = settings.seed * profile.fresh
        has_reference = all(binding.reference for binding in spec.bindings.values())
        ask = ask_reference if has_reference and self._shape > COSTLY_SHAPE else self._question
        self._ask_reference = ask_reference if has_reference else self._question
        fine = profile.triples and self._is_thorough
        self.cover = Cover(
            spec.space, f"{self._seed} {self._key}", run=self._planned, ask=ask, fine=fine, twins=spec.twins
        )

    def run(self) -> None:
        """What the profile plans, the published examples, and then what Hypothesis draws."""
        with suppress(_Over):
            self._plan()
        planned = self._tried
        for structure in published_structures(self._spec.space) if self._shape < 100 else ():
            self._attempt(Cases(structure, 0, 1))
        key, share = f"{self._settings.seed} {self._key}", self._profile.drawn
        if self._budget.deadline is not None:
            return self._guided(key)
        for structure, seed in islice(random_structures(self._spec.space, key), int(planned * share / (1 - share))):
            self.cover.record(structure, self._try(structure, seed, FILLS[0]))
        return None

    def _plan(self) -> None:
        cover, uptake, space = self.cover, self.cover.uptake, self._spec.space
        for form, variant, _ in uptake.working() if space.threaded else ():
            self._each({**pins, "form": form.name, "variant": variant} for pins in limits.CONTENDED)
        is_costly = self._shape > COSTLY_SHAPE
        # Where the pairs will not all be met, the plain call with each outlier comes first.
        plain = build(space, {**small.PLAIN, "key.0": "tensor"})
        if not self._is_thorough and cover.try_(plain).reach is Reach.KERNEL:
            self._in_same_shapes(plain, None if is_costly else FIRST_VARIATIONS)
        if is_costly:
            # Whether a compiler keeps double precision.
            self._each([{**small.PLAIN, "key.0": "tensor", "dtype": "float64", "values": "fractions"}])
        else:
            uptake.ask_dtypes(of_every_way=False)
        uptake.ask_doubtful(self._ask_reference)
        is_first_check = all(binding.reference is None for binding in self._spec.bindings.values())
        if is_first_check:
            self._each(self._at_limits(0, NEAR_LIMIT))
        for structure in cover.pairs():
            if is_costly:
                self._in_same_shapes(structure, int(self._shape / 3))
        for each in (small.FLAWS, small.OUTLIERS, small.LONG_FLAWS):
            self._each(self._small(each, 1))
        if self._profile.budget is not None:
            # A profile that runs by the clock has done its own work, and goes on for its share of the time.
            self._budget.work = 0
        if self._profile.triples and self._is_thorough:
            uptake.ask_dtypes(of_every_way=True)
            self._each(self._at_limits(NEAR_LIMIT, 2**16))
            for _ in cover.triples():
                pass
            is_first = not (self._spec.alias or self._spec.sibling)
            for each in small.SPACES.values():
                self._each(self._small(each, 1 if is_first or each.for_each_api else STRIDE))

    def _each(self, members: Iterable[small.Pins]) -> None:
        for pins in members:
            structure = build(self._spec.space, pins)
            if self.cover.uptake.takes(structure):
                self.cover.try_(structure)

    def _in_same_shapes(self, structure: Structure, most: int | None) -> None:
        """Other values and indices cost no compilation."""
        for other in islice(self.cover.same_shapes(structure), most):
            self.cover.try_(other)

    def _at_limits(self, above: int, most: int) -> Iterator[small.Pins]:
        """Each reducer counts for itself, while the forms of a call share their indexing."""
        reducers = set()
        for number, (form, variant, dtypes) in enumerate(self.cover.uptake.working()):
            is_new = (form.rules.reducer, form.rules.include_self) not in reducers
            reducers.add((form.rules.reducer, form.rules.include_self))
            members = [*limits.of_indices(above, most)] * (not number) + [*limits.of_counts(above, most)] * is_new
            for pins in members:
                pins = {"dtype": dtypes[0], **pins, "form": form.name, "variant": variant}
                if limits.applies(build(self._spec.space, pins), pins):
                    yield pins

    def _small(self, each: small.SmallSpace, stride: int) -> Iterator[small.Pins]:
        """The forms of a kind take turns."""
        spec, ways = self._spec, list(self.cover.uptake.working())
        turn = spec.alias + spec.sibling
        for kind in dict.fromkeys(form.kind for form, _, _ in ways):
            alike = [way for way in ways if way[0].kind == kind]
            found = small.members(spec.space, alike[0][0], each)[turn % stride :: stride]
            for pins, (form, variant, dtypes) in zip(found, cycle(alike)):
                yield {"dtype": dtypes[0], **pins, "form": form.name, "variant": variant}

    def _planned(self, structure: Structure) -> Seen:
        budget, cost = self._budget, self._spec.binding(structure).variant.cost
        is_free = cost.shape > COSTLY_SHAPE and budget.is_compiled(structure)
        is_early = self._tried < (1 if cost.shape > COSTLY_SHAPE else FIRST_CALLS)
        if not (is_free or is_early) and budget.is_over(self._profile.planned_time):
            raise _Over
        return self._try(structure, self._seed, ROW_FILLS)

    def _question(self, structure: Structure) -> Seen:
        seen = self._planned(structure)
        self.cover.record(structure, seen)
        return seen

    def _guided(self, key: str) -> None:
        random, folder, first = Random(key), self._settings.corpus, self._tried

        def attempt(structure: Structure) -> Seen:
            if self._budget.is_late(1):
                raise _Over
            # The more structures have been tried, the less another one is worth against rare values in this one.
            fills = min(FILLS[0] + (self._tried - first) / STRUCTURES_PER_MILLISECOND, FILLS[1])
            seen = self._try(structure, random.getrandbits(32), fills)
            self.cover.record(structure, seen)
            return seen

        guide, earlier = Guide(self._spec.space, key, attempt), corpus.load(folder, self._spec) if folder else []
        with suppress(_Over):
            guide.search(earlier)
        if folder:
            # What there was no time to try again is kept.
            corpus.save(folder, self._spec, [*guide.corpus, *earlier[self._tried - first :]])

    def _try(self, structure: Structure, seed: int, milliseconds: float) -> Seen:
        spec, variant = self._spec, self._spec.binding(structure).variant
        self._tried += 1
        self._budget.spent += DRAW
        cases = Cases(structure, seed, _calls(structure, variant.cost, milliseconds))
        turns = [Cases(turn, seed, 1) for turn in spec.mode.turns(spec.space, structure, variant)]
        return [self._attempt(each) for each in turns or [cases] * spec.mode.repeats(structure, variant)][-1]
