"""The baseline's record of what worked, to and from the compact form in which it is stored."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from scattercheck.reports.dtype_families import abbreviate, expand
from scattercheck.reports.result import Support
from scattercheck.reports.versions import Release, release

# Framework and device, in lower case.
Platform = tuple[str, str]
# Form, variant and dtype: one plain call of a check.
Usage = tuple[str, str, str]
# For each API and mode.
Usages = Mapping[tuple[str, str], frozenset[Usage]]
History = dict[Platform, dict[Release, Usages]]


@dataclass(frozen=True, kw_only=True)
class SupportLine:
    """Each of these forms of an API worked in each of these modes, with each of these dtypes."""

    api: str
    # "mode/variant", or the mode alone for a variant of the same name.
    modes: tuple[str, ...]
    forms: tuple[str, ...]
    # Dtypes, or families of them.
    dtypes: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class SupportBlock:
    """What worked in each of some releases of a framework."""

    framework: str
    device: str
    releases: tuple[str, ...]
    apis: tuple[SupportLine, ...] = ()


def platform_of(framework: str, device: str) -> Platform:
    return framework.casefold(), device.casefold()


def usages_of(supports: Iterable[Support]) -> frozenset[Usage]:
    return frozenset((each.form, each.variant, dtype) for each in supports for dtype in each.dtypes)


def worked_by(history: History, platform: Platform, at: Release) -> Usages:
    """What worked in the latest release on record that is not after `at`."""
    releases = history.get(platform, {})
    earlier = [each for each in releases if each <= at]
    return releases[max(earlier)] if earlier else {}


def unpack(blocks: Iterable[SupportBlock]) -> History:
    history: History = {}
    for block in blocks:
        usages: dict[tuple[str, str], frozenset[Usage]] = defaultdict(frozenset)
        for line in block.apis:
            dtypes = expand(line.dtypes)
            for mode, slash, named in (name.partition("/") for name in line.modes):
                variant = named if slash else mode
                usages[line.api, mode] |= {(form, variant, dtype) for form in line.forms for dtype in dtypes}
        releases = history.setdefault(platform_of(block.framework, block.device), {})
        for each in map(release, block.releases):
            # Merging two branches of a baseline may leave a release in two blocks.
            other = releases.get(each, {})
            releases[each] = {**usages, **{key: usages.get(key, frozenset()) | had for key, had in other.items()}}
    return history


def pack(history: History) -> tuple[SupportBlock, ...]:
    blocks = []
    for (framework, device), releases in sorted(history.items()):
        sharing = defaultdict(list)
        for each in sorted(releases):
            sharing[tuple(_lines(releases[each]))].append(".".join(map(str, each)))
        blocks += [
            SupportBlock(framework=framework, device=device, releases=tuple(names), apis=lines)
            for lines, names in sharing.items()
        ]
    return tuple(blocks)


def _lines(usages: Usages) -> Iterator[SupportLine]:
    dtypes_of = defaultdict(set)
    for (api, mode), calls in usages.items():
        for form, variant, dtype in calls:
            dtypes_of[api, mode if variant == mode else f"{mode}/{variant}", form].add(dtype)
    forms_of = defaultdict(list)
    for (api, mode, form), dtypes in sorted(dtypes_of.items()):
        forms_of[api, mode, abbreviate(dtypes)].append(form)
    modes_of = defaultdict(list)
    for (api, mode, names), forms in forms_of.items():
        modes_of[api, tuple(forms), names].append(mode)
    for (api, shared, names), modes in modes_of.items():
        yield SupportLine(api=api, modes=tuple(modes), forms=shared, dtypes=names)


def support_change(old: Iterable[SupportBlock], new: Iterable[SupportBlock]) -> tuple[int, int]:
    """How many combinations of API, mode, variant, form and dtype the releases gained, and how many they lost."""
    history, added, dropped = unpack(old), 0, 0
    for platform, releases in unpack(new).items():
        for each, after in releases.items():
            before = worked_by(history, platform, each)
            added += sum(len(calls - before.get(key, frozenset())) for key, calls in after.items())
            dropped += sum(len(calls - after.get(key, frozenset())) for key, calls in before.items())
    return added, dropped
