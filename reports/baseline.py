"""The baseline: violations that are known, and so do not fail a run."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from scattercheck.reports.documents import Format, read_document
from scattercheck.reports.files import MIB, ReportError, write_atomic
from scattercheck.reports.result import Finding, Kind, Result, TargetInfo, Verdict
from scattercheck.reports.versions import release, version_order
from scattercheck.reports.witness import Witness

SCHEMA = 1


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
    reason: str = ""
    link: str = ""
    witness: Witness | None = None


@dataclass(frozen=True, kw_only=True)
class Baseline:
    schema: int = SCHEMA
    entries: tuple[Entry, ...] = ()


BASELINE = Format(name="baseline", type=Baseline, schema=SCHEMA, signature="entries", limit=32 * MIB, hand_edited=True)


def read_baseline(path: Path) -> Baseline:
    baseline = read_document(path, BASELINE)
    for entry_id, count in Counter(entry.id for entry in baseline.entries).items():
        if count > 1:
            raise ReportError(f"{path} is not a valid baseline: the id {entry_id} appears {count} times.")
    return baseline


def write_baseline(baseline: Baseline, path: Path) -> None:
    """Write the entries in order, one field to a line."""
    blocks = []
    for entry in sorted(baseline.entries, key=_order):
        lines = (
            f'      "{key}": {json.dumps(value, ensure_ascii=False, sort_keys=True)}'
            for key, value in msgspec.to_builtins(entry).items()
        )
        blocks.append("\n    {\n" + ",\n".join(lines) + "\n    }")
    write_atomic(path, f'{{\n  "schema": {baseline.schema},\n  "entries": [{",".join(blocks)}\n  ]\n}}\n')


def update_baseline(old: Baseline | None, result: Result) -> Baseline:
    """Add the result's violations, and drop what it replayed and found fixed. All else stays."""
    entries = {entry.id: entry for entry in old.entries} if old else {}
    targets = {target.id: target for target in result.targets}
    speaks_for = {target.id: _releases_spoken_for(target, result, list(entries.values())) for target in result.targets}

    shown = defaultdict(list)
    for finding in result.findings:
        if finding.verdict is Verdict.VIOLATION:
            shown[finding.id].append(finding)

    for check in result.checks:
        for entry_id in entries.keys() & check.fixed:
            entry = entries[entry_id]
            versions = tuple(version for version in entry.versions if release(version) not in speaks_for[check.target])
            if versions or entry_id in shown:
                entries[entry_id] = replace(entry, versions=versions)
            else:
                del entries[entry_id]

    for entry_id, findings in shown.items():
        entries[entry_id] = _refreshed(entries.get(entry_id), findings, targets)
    return Baseline(entries=tuple(sorted(entries.values(), key=_order)))


def _releases_spoken_for(target: TargetInfo, result: Result, entries: list[Entry]) -> set[tuple[int, ...]]:
    """The target's own release and, after an upgrade, the one that it has replaced."""
    own = release(target.version)
    listed = {
        release(version)
        for entry in entries
        if (entry.framework, entry.device) == (target.framework, target.device)
        for version in entry.versions
    }
    running = {release(other.version) for other in result.targets if other.framework == target.framework}
    previous = max((other for other in listed if other <= own), default=own)
    return {own} if previous in running else {own, previous}


def _refreshed(old: Entry | None, findings: list[Finding], targets: dict[str, TargetInfo]) -> Entry:
    seen = {targets[finding.target].version for finding in findings}
    versions = tuple(sorted(seen.union(old.versions if old else ()), key=version_order))
    if old and any(finding.witness == old.witness for finding in findings):
        return replace(old, versions=versions)
    best = min(findings, key=lambda finding: (not finding.reproduced, finding.elements, finding.target))
    return Entry(
        id=best.id,
        framework=targets[best.target].framework,
        device=targets[best.target].device,
        api=best.api,
        mode=best.mode,
        kind=best.kind,
        summary=best.summary,
        smallest=best.smallest,
        versions=versions,
        reason=(old or best).reason,
        link=(old or best).link,
        witness=best.witness,
    )


def _order(entry: Entry) -> tuple[str, ...]:
    return entry.framework, entry.api, entry.mode, entry.device, entry.id
