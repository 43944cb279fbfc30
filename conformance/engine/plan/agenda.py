"""Which check a job takes next, and how long it may run."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from scattercheck.engine.plan.budget import planned_work
from scattercheck.engine.plan.checks import Key
from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.settings import PROFILES, Settings


class Task(NamedTuple):
    key: Key
    # When it must end, if the run has a budget.
    deadline: float | None
    # The checks of one target, mode and operation. They share cases, compilations and workers.
    family: tuple[str, str, str]


class Agenda:
    """A job stays with its family of checks, then begins another. It joins a family only when none is left to begin."""

    def __init__(self, keys: Sequence[Key], spec: Callable[[Key], CheckSpec], settings: Settings) -> None:
        self._jobs = settings.jobs
        self._end = None if settings.seconds is None else time.monotonic() + settings.seconds
        self._families: dict[tuple[str, str, str], deque[tuple[Key, float]]] = {}
        self._waiting = 0.0
        for key in keys:
            found = spec(key)
            worth = planned_work(found, PROFILES[settings.profile]) if settings.seconds else 1
            family = key.target, key.mode, found.first_contract.operation.value
            self._families.setdefault(family, deque()).append((key, worth))
            self._waiting += worth
        self._untouched = deque(self._families)

    def next(self, previous: Task | None) -> Task | None:
        """None when all are taken, or the budget is spent."""
        now = time.monotonic()
        if not self._families or (self._end is not None and now >= self._end):
            return None
        if previous is not None and previous.family in self._families:
            family = previous.family
        else:
            family = self._untouched.popleft() if self._untouched else next(iter(self._families))
        if family in self._untouched:
            self._untouched.remove(family)
        key, worth = self._families[family].popleft()
        if not self._families[family]:
            del self._families[family]
        # Each check gets its share of what is left, so time that one overruns or saves is spread over the rest.
        share = min(worth * self._jobs / self._waiting, 1)
        self._waiting -= worth
        return Task(key, self._end and now + (self._end - now) * share, family)
