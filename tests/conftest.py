from collections.abc import Callable
from functools import cache

import pytest

from scattercheck.resolution import resolve
from scattercheck.target import Target


@pytest.fixture(scope="session")
def target() -> Callable[[str], Target]:
    """Gives a real framework for a --target spec, building its managed environment if need be. It never skips."""
    return cache(resolve)
