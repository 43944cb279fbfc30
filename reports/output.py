"""The output folder: result.json and everything made from it."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scattercheck.reports.files import ReportError, explained, write_atomic
from scattercheck.reports.junit import render_junit
from scattercheck.reports.notices import cause_of, render_notices
from scattercheck.reports.page import render_page
from scattercheck.reports.reproducers import remove_reproducers, with_distinct_reproducers, write_reproducers
from scattercheck.reports.result import Result
from scattercheck.reports.store import check_references, encode_result, read_result
from scattercheck.reports.summary import render_summary
from scattercheck.reports.wording import MARK

RESULT_FILE = "result.json"
RENDERINGS = {"report.html": render_page, "junit.xml": render_junit, "summary.md": render_summary}
# Far longer than any report takes to write.
LOCK_SECONDS = 120

_OUR_OPENING = re.compile(rb'\A\{\s*"schema": \d+,\s*"complete": (true|false),\s*"seed"|' + re.escape(MARK.encode()))


def check_writable(out: Path) -> None:
    """Make the folder, and raise now the ReportError that `write_output` would raise after a run."""
    with explained(f"write to {out}"):
        for folder in (out, out / "repro"):
            if folder.exists() and not folder.is_dir():
                raise OSError(f"{folder} is not a folder")
        out.mkdir(parents=True, exist_ok=True)
        for folder in filter(Path.exists, (out, out / "repro")):
            with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
                probe.write(b"\0")
        _check_ours(out)


def write_output(result: Result, out: Path) -> None:
    """Write result.json, report.html, junit.xml, summary.md and repro/*.py. A failure leaves notices that say so."""
    check_references(result, "The result")
    check_writable(out)
    result = with_distinct_reproducers(result)
    with _locked(out):
        # Even if this process is killed, no rendering of another run is left beside its result.
        _post_notices(out, "The report was not written to its end.")
        advice = ""
        try:
            # First, as everything else can be made again from it.
            write_atomic(out / RESULT_FILE, encode_result(result))
            advice = f" {RESULT_FILE} holds the run, and `scattercheck report` writes the rest from it."
            for name, render in RENDERINGS.items():
                write_atomic(out / name, render(result))
            write_reproducers(result.findings, out / "repro")
        except BaseException as error:
            with suppress(ReportError):
                remove_reproducers(out / "repro")
            _post_notices(out, cause_of(error) + advice)
            raise


def edition(out: Path) -> tuple[int, int] | None:
    """Changes whenever the folder's result.json is written."""
    try:
        status = (out / RESULT_FILE).stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def withdraw(out: Path, stale: tuple[int, int] | None, cause: str) -> None:
    """Replace that edition of the report with notices of a failure. One that was written since then stays."""
    with explained(f"write to {out}"):
        _check_ours(out)
    with _locked(out):
        if edition(out) in (stale, None):
            (out / RESULT_FILE).resolve().unlink(missing_ok=True)
            with suppress(ReportError):
                remove_reproducers(out / "repro")
            _post_notices(out, cause)


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    from filelock import FileLock

    with explained(f"write to {out}"):
        (out / "repro").mkdir(parents=True, exist_ok=True)
        # The file stays, so it is kept beside the manifest, out of the way.
        with FileLock(out / "repro" / ".lock", timeout=LOCK_SECONDS):
            yield


def _post_notices(out: Path, cause: str) -> None:
    for name, notice in render_notices(cause).items():
        try:
            write_atomic(out / name, notice, sync=False)
        except ReportError:
            # This needs no room on the disk.
            with suppress(OSError):
                (out / name).resolve().unlink()


def _check_ours(out: Path) -> None:
    for path in (out / name for name in (RESULT_FILE, *RENDERINGS)):
        if (path.exists() or path.is_symlink()) and not _is_ours(path):
            raise ReportError(
                f"{path} was not written by scattercheck, so it will not be replaced. "
                "Move it, or choose another folder with --out."
            )


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        if _OUR_OPENING.search(file.read(200)):
            return True
    # An editor or jq may have laid a result out differently.
    try:
        read_result(path)
    except ReportError:
        return False
    return path.name == RESULT_FILE
