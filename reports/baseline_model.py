"""What a baseline holds, and what it expects of one check in one version."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from scattercheck.reports.baseline_support import History, Platform, SupportBlock, Usage, platform_of, unpack, worked_by
from scattercheck.reports.result import Kind, TargetInfo
from scattercheck.reports.versions import release
from scattercheck.reports.witness import Witness

SCHEMA = 2

# The reason in `Check.unreplayed` for a known race. It is the usual case, so reports only count it.
RACE_NOT_SHOWN = "A race, which did not show in this run."


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One known violation. People edit `reason` and `link`; updates keep them."""

    id: str
    framework: str
    device: str
    api: str
    mode: str
    kind: Kind
    summary: str = ""
    smallest: str = ""
    # The versions of the framework in which it was seen.
    versions: tuple[str, ...] = ()
    # The versions in which its witness ran with an admissible result.
    absent: tuple[str, ...] = ()
    reason: str = ""
    link: str = ""
    witness: Witness | None = None

    @property
    def is_race(self) -> bool:
        return self.witness is not None and self.witness.is_race

    def applies_to(self, version: str) -> bool:
        """The nearest observation at or before that release decides, or else the nearest later one."""
        shown = dict.fromkeys(map(release, self.absent), False) | dict.fromkeys(map(release, self.versions), True)
        if not shown:
            return True
        own = release(version)
        return shown[max((each for each in shown if each <= own), default=min(shown))]


@dataclass(frozen=True, kw_only=True)
class Expected:
    """What a baseline says about one check."""

    # The check's entries that apply to the target's version.
    entries: tuple[Entry, ...] = ()
    # Its other entries, which were seen fixed. Such a fault is new if it shows.
    gone: tuple[Entry, ...] = ()
    # The API's races in other modes.
    races: tuple[Entry, ...] = ()
    # Form, variant and dtype.
    works: frozenset[Usage] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Baseline:
    schema: int = SCHEMA
    entries: tuple[Entry, ...] = ()
    works: tuple[SupportBlock, ...] = ()

    def for_check(self, target: TargetInfo, api: str, mode: str) -> Expected:
        platform = platform_of(target.framework, target.device)
        of_api = self._entries_by_api.get((platform, api), [])
        own = [entry for entry in of_api if entry.mode == mode]
        return Expected(
            entries=tuple(entry for entry in own if entry.applies_to(target.version)),
            gone=tuple(entry for entry in own if not entry.applies_to(target.version)),
            races=tuple(entry for entry in of_api if entry.mode != mode and entry.is_race),
            works=worked_by(self._history, platform, release(target.version)).get((api, mode), frozenset()),
        )

    @cached_property
    def _entries_by_api(self) -> dict[tuple[Platform, str], list[Entry]]:
        index = defaultdict(list)
        for entry in self.entries:
            index[platform_of(entry.framework, entry.device), entry.api].append(entry)
        return dict(index)

    @cached_property
    def _history(self) -> History:
        return unpack(self.works)


def entry_order(entry: Entry) -> tuple[str, ...]:
    return entry.framework, entry.api, entry.mode, entry.device, entry.id
