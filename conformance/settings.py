"""What to run, and how hard to search."""

from dataclasses import dataclass

from scattercheck.modes import MODES


@dataclass(frozen=True, kw_only=True)
class Profile:
    modes: tuple[str, ...]
    # Managed when no target is given and none is installed.
    frameworks: tuple[str, ...]
    # Milliseconds by the runner's cost model. An eager check runs all its boundary cases, and then random ones.
    random: float
    # Any other check gets so many milliseconds, and the price of so many new shapes.
    other_modes: float
    shapes: float
    # In eager mode, an API's further forms and its aliases each run one in so many of the boundary cases.
    stride: int = 1
    # And names that differ only in their reducer each run one in so many of those about shapes and views.
    sibling_stride: int = 1
    # Eager checks too take the runner's shortcuts.
    eager_shortcuts: bool = False
    # Seconds to search if no budget is given.
    budget: float | None = None
    # The boundary cases too depend on the seed.
    fresh: bool = False


_THREE = ("torch", "tensorflow", "mindspore")
PROFILES = {
    "quick": Profile(
        modes=("eager", "session", "grad"),
        frameworks=_THREE,
        random=12,
        other_modes=60,
        shapes=12,
        stride=8,
        sibling_stride=4,
        eager_shortcuts=True,
    ),
    "ci": Profile(modes=MODES, frameworks=(*_THREE, "jax"), random=100, other_modes=200, shapes=14),
    "deep": Profile(
        modes=MODES, frameworks=(*_THREE, "jax"), random=300, other_modes=200, shapes=14, budget=3600, fresh=True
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

    @property
    def chosen_modes(self) -> tuple[str, ...]:
        return self.modes or PROFILES[self.profile].modes

    @property
    def seconds(self) -> float | None:
        return self.budget or PROFILES[self.profile].budget
