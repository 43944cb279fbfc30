import os
from collections.abc import Callable
from functools import cache

import pytest

from scattercheck.resolution import resolve
from scattercheck.target import Target

# The tests start hundreds of processes, each of which would compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(scope="session")
def target() -> Callable[[str], Target]:
    """Gives a real framework for a --target spec, building its managed environment if need be. It never skips."""
    return cache(resolve)
