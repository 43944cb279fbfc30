"""The repro/ folder, which may also hold a user's own files."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path

from scattercheck.reports.files import explained, to_bytes, write_atomic
from scattercheck.reports.result import Finding, Result

# The digest and name of each script that scattercheck wrote. A file that does not match is the user's.
MANIFEST = ".written"


def with_distinct_reproducers(result: Result) -> Result:
    """Number any path that two different scripts claim, as one finding's may in two versions of a framework."""
    scripts: dict[str, str] = {}
    findings = []
    for finding in result.findings:
        path, numbers = finding.reproducer, count(2)
        # Some file systems ignore case.
        while path and finding.script and scripts.setdefault(path.lower(), finding.script) != finding.script:
            path = f"{finding.reproducer.removesuffix('.py')}-{next(numbers)}.py"
        findings.append(finding if path == finding.reproducer else replace(finding, reproducer=path))
    return replace(result, findings=tuple(findings))


def write_reproducers(findings: Iterable[Finding], folder: Path) -> None:
    """Write each finding's script, and remove those of earlier runs."""
    scripts = {Path(f.reproducer).name: to_bytes(f.script) for f in findings if f.reproducer and f.script}
    wanted = {_record(name, script) for name, script in scripts.items()}
    manifest = folder / MANIFEST
    with explained(f"write to {folder}"):
        ours = _ours(folder, wanted)
        # Old and new are both listed until the end, so that an interruption leaves no orphan.
        _write_manifest(manifest, wanted.union(ours.values()))
        for name, script in scripts.items():
            if name not in ours:
                _move_aside(folder / name)
            if ours.get(name) not in wanted:
                # A wait for the disk after each of a thousand scripts would add seconds.
                write_atomic(folder / name, script, sync=False)
        for name in ours.keys() - scripts.keys():
            (folder / name).unlink(missing_ok=True)
        _write_manifest(manifest, wanted)


def remove_reproducers(folder: Path) -> None:
    """Remove those that scattercheck wrote. It writes nothing, so it works on a full disk."""
    with explained(f"write to {folder}"):
        for name in _ours(folder, set()):
            (folder / name).unlink(missing_ok=True)
        (folder / MANIFEST).unlink(missing_ok=True)


def _ours(folder: Path, wanted: set[str]) -> dict[str, str]:
    """The record of each script that is in the manifest, or that is just as it is about to be written."""
    manifest = folder / MANIFEST
    known = wanted.union(manifest.read_text("utf-8", "replace").split("\n") if manifest.exists() else ())
    return {
        path.name: record
        for path in folder.glob("*.py")
        if path.is_file() and not path.is_symlink() and (record := _record(path.name, path.read_bytes())) in known
    }


def _record(name: str, script: bytes) -> str:
    return f"{hashlib.sha256(script).hexdigest()}  {name}"


def _write_manifest(path: Path, records: set[str]) -> None:
    write_atomic(path, "".join(f"{record}\n" for record in sorted(records)))


def _move_aside(path: Path) -> None:
    """Keep a reproducer that the user has edited. Refusing would throw away a finished run."""
    if path.exists() or path.is_symlink():
        names = (path.with_suffix(f".edited-{number}.py") for number in count(1))
        path.rename(next(name for name in names if not name.exists()))
