"""A framework in one interpreter, on one device."""

from dataclasses import dataclass
from pathlib import Path

from scattercheck.runners.runner import Runner


@dataclass(frozen=True)
class Target:
    # As the user named it: "torch", "torch==2.4.1" or "torch@PATH".
    id: str
    runner: Runner
    python: Path
    device: str = "cpu"
