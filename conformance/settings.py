"""What to run, and how hard to search."""

from dataclasses import dataclass
from pathlib import Path

from scattercheck.modes import MODES


@dataclass(frozen=True, kw_only=True)
class Profile:
    modes: tuple[str, ...]
    # Managed when no target is given and none is installed.
    frameworks: tuple[str, ...]
    # An eager check covers all pairs. Any other gets so many milliseconds by the runner's cost model, and the price of
    # so many new shapes.
    other_modes: float
    shapes: float
    # An eager check also covers the triples that select a kernel, and the small spaces.
    triples: bool = False
    # And it measures the peak memory of large calls.
    memory: bool = False
    # Without a budget: the share of a check's structures that Hypothesis draws.
    drawn: float = 0.05
    # With one: the share of a check's time after which Hypothesis takes over, if it has not yet.
    planned_time: float = 0.75
    # Seconds to search if no budget is given.
    budget: float | None = None
    # The covering arrays too depend on the seed, and each run leaves a corpus for the next.
    fresh: bool = False


_THREE = ("torch", "tensorflow", "mindspore")
_FOUR = (*_THREE, "jax")
PROFILES = {
    "quick": Profile(
        modes=("eager", "session", "grad"),
        frameworks=_THREE,
        other_modes=60,
        shapes=12,
        drawn=0.03,
    ),
    "ci": Profile(modes=MODES, frameworks=_FOUR, other_modes=200, shapes=14, triples=True, memory=True),
    "deep": Profile(
        modes=MODES,
        frameworks=_FOUR,
        other_modes=200,
        shapes=14,
        triples=True,
        memory=True,
        planned_time=0.4,
        budget=3600,
        fresh=True,
    ),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    # Globs. None of them means every API.
    apis: tuple[str, ...] = ()
    # None of them means those of the profile.
    modes: tuple[str, ...] = ()
    profile: str = "quick"
    # Seconds to search in all. Without a budget, the profile fixes the amount of work.
    budget: float | None = None
    seed: int = 0
    jobs: int = 1
    # Part I of N.
    shard: tuple[int, int] | None = None
    # Seconds after which a call counts as hung. Modes that compile get more.
    timeout: float = 30.0
    # Run the smallest inputs of the given baseline entries, and search no further.
    replay_only: bool = False
    # The folder in which a search with feedback keeps its corpus.
    corpus: Path | None = None

    @property
    def chosen_modes(self) -> tuple[str, ...]:
        return self.modes or PROFILES[self.profile].modes

    @property
    def seconds(self) -> float | None:
        return self.budget or PROFILES[self.profile].budget
