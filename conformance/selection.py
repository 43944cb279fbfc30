"""What a run's options come to. The CLI and pytest both start from this."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from scattercheck.config import Options
from scattercheck.engine.plan.checks import Key, plan, shard
from scattercheck.porting.ports import all_ports
from scattercheck.reports.baseline import Baseline, read_baseline
from scattercheck.reports.result import Result
from scattercheck.resolution import locate_all
from scattercheck.settings import Settings
from scattercheck.target import Target


@dataclass(frozen=True)
class Selection:
    settings: Settings
    # Their managed environments may not be built yet.
    targets: list[Target]
    # Every selected check, and this shard's part of them.
    whole: list[Key]
    keys: list[Key]

    @classmethod
    def of(cls, options: Options) -> Self:
        settings = options.settings()
        targets = locate_all(options.target, options.device, options.profile)
        whole = plan(targets, settings)
        selection = cls(settings, targets, whole, shard(whole, settings))
        # `--api torch.gather` is no reason to install TensorFlow.
        return selection if options.target else selection.narrowed({key.target for key in whole})

    def narrowed(self, ids: set[str]) -> Self:
        return replace(self, targets=[target for target in self.targets if target.id in ids])

    @property
    def has_claims(self) -> bool:
        """Published claims belong to no API, and are tested once for all shards."""
        return not self.settings.apis and (self.settings.shard or (1, 1))[0] == 1


def baseline_of(options: Options) -> Baseline | None:
    return read_baseline(Path(options.baseline)) if isinstance(options.baseline, str) else None


def with_ports(result: Result) -> Result:
    """Add how to write each of its APIs in the other frameworks."""
    ports = sorted(all_ports(frozenset(check.api for check in result.checks)), key=lambda port: port.api)
    return replace(result, ports=tuple(ports))
