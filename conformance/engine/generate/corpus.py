"""The structures that a search with feedback leaves for the next run: a file for each check."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import msgspec

from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.reports.files import MIB, ReportError, read_limited, write_atomic
from scattercheck.strategies.draw import Value
from scattercheck.strategies.labels import TOPICS

Choices = Mapping[str, Value]


def _path(folder: Path, spec: CheckSpec) -> Path:
    """Versions of a framework share a corpus."""
    return folder / (quote(f"{spec.runner.name}-{spec.api}-{spec.mode.name}", safe="")[-200:] + ".json")


def load(folder: Path, spec: CheckSpec) -> list[Choices]:
    """It only gives a search a start, so one that is missing or damaged is an empty one."""
    with suppress(ReportError, ValueError):
        found = msgspec.json.decode(read_limited(_path(folder, spec), MIB), type=list[dict[str, str | int]])
        return [{k: v for k, v in choices.items() if k.partition(".")[0] in TOPICS} for choices in found]
    return []


def save(folder: Path, spec: CheckSpec, corpus: Sequence[Choices]) -> None:
    write_atomic(_path(folder, spec), msgspec.json.encode(corpus), sync=False)
