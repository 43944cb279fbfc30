import pytest

from scattercheck.engine.session import Session
from scattercheck.porting.claims import FRAMEWORKS
from scattercheck.settings import Settings


@pytest.fixture(scope="package")
def session(target):
    with Session([target(name) for name in FRAMEWORKS], Settings(modes=("eager",))) as entered:
        yield entered
