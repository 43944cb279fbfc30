"""What passes between the process that writes the report and those that run tests, which may be on other machines."""

import json
from dataclasses import dataclass
from typing import TypeVar

import msgspec

from scattercheck.config import Options
from scattercheck.engine.check import CheckResult
from scattercheck.reports.baseline import Baseline
from scattercheck.reports.result import Claim, Result

T = TypeVar("T")


@dataclass(frozen=True)
class Orders:
    # With the seed decided.
    options: Options
    baseline: Baseline | None


@dataclass(frozen=True, kw_only=True)
class News:
    """Travels in a test's report."""

    # The run's result with every check unrun, once its targets have started.
    blank: Result | None = None
    done: CheckResult | None = None
    claims: tuple[Claim, ...] = ()


def encode(message: Orders | News) -> str:
    return json.dumps(msgspec.to_builtins(message))


def decode(text: str, kind: type[T]) -> T:
    return msgspec.convert(json.loads(text), kind)
