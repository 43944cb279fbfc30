"""The baseline file: laid out for people to edit, and to review in a diff."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import MISSING, fields, is_dataclass, replace
from pathlib import Path

from scattercheck.reports.baseline_model import SCHEMA, Baseline, Entry, entry_order
from scattercheck.reports.baseline_support import Platform, SupportBlock, platform_of
from scattercheck.reports.documents import Format, read_document
from scattercheck.reports.files import MIB, ReportError, write_atomic
from scattercheck.reports.versions import release, version_order

BASELINE = Format(name="baseline", type=Baseline, schema=SCHEMA, signature="entries", limit=32 * MIB, hand_edited=True)


def read_baseline(path: Path) -> Baseline:
    """Read a baseline of any format, as one of the current format."""
    baseline = read_document(path, BASELINE)
    for entry_id, count in Counter(entry.id for entry in baseline.entries).items():
        if count > 1:
            raise ReportError(f"{path} is not a valid baseline: the id {entry_id} appears {count} times.")
    if baseline.schema == 1:
        return replace(baseline, schema=SCHEMA, entries=tuple(_with_absences(baseline.entries)))
    return baseline


def _with_absences(entries: tuple[Entry, ...]) -> Iterator[Entry]:
    """Format 1 has no `absent`. But a later release that another entry of the check lists was run, and lacks this."""

    def check_of(entry: Entry) -> tuple[Platform, str, str]:
        return platform_of(entry.framework, entry.device), entry.api, entry.mode

    ran: dict[tuple[Platform, str, str], set[str]] = defaultdict(set)
    for entry in entries:
        ran[check_of(entry)].update(entry.versions)
    for entry in entries:
        own = set(map(release, entry.versions))
        if entry.is_race or not own:
            yield entry
        else:
            later = {each for each in ran[check_of(entry)] if release(each) > min(own) and release(each) not in own}
            yield replace(entry, absent=tuple(sorted(later.union(entry.absent), key=version_order)))


def write_baseline(baseline: Baseline, path: Path) -> None:
    """Write the entries in order, one field to a line, then what worked."""
    entries = _array(map(_entry, sorted(baseline.entries, key=entry_order)), 1)
    works = _array(map(_block, baseline.works), 1)
    write_atomic(path, _record({"schema": str(SCHEMA), "entries": entries, "works": works}, 0) + "\n")


def _entry(entry: Entry) -> str:
    # An empty reason and link are written, for people to fill in.
    names = (field.name for field in fields(entry) if field.name != "absent" or entry.absent)
    return _record({name: _line(getattr(entry, name)) for name in names}, 2)


def _block(block: SupportBlock) -> str:
    head = {name: _line(getattr(block, name)) for name in ("framework", "device", "releases")}
    return _record(head | {"apis": _array(map(_line, block.apis), 3)}, 2)


def _record(members: dict[str, str], depth: int) -> str:
    return "{" + _indented((f'"{name}": {text}' for name, text in members.items()), depth) + "}"


def _array(items: Iterable[str], depth: int) -> str:
    return f"[{_indented(items, depth)}]"


def _indented(items: Iterable[str], depth: int) -> str:
    margin = "\n" + "  " * depth
    return ",".join(f"{margin}  {item}" for item in items) + margin


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=_without_defaults)


def _without_defaults(record: object) -> dict[str, object]:
    assert is_dataclass(record)
    return {
        field.name: getattr(record, field.name)
        for field in fields(record)
        if getattr(record, field.name)
        != (field.default if field.default_factory is MISSING else field.default_factory())
    }
