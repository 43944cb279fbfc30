"""The output folder: result.json and everything made from it."""

import re
import tempfile
from pathlib import Path

from scattercheck.reports.files import ReportError, explained, write_atomic
from scattercheck.reports.junit import render_junit
from scattercheck.reports.page import render_page
from scattercheck.reports.reproducers import with_distinct_reproducers, write_reproducers
from scattercheck.reports.result import Result
from scattercheck.reports.store import check_references, encode_result, read_result
from scattercheck.reports.summary import render_summary
from scattercheck.reports.wording import MARK

RESULT_FILE = "result.json"
RENDERINGS = {"report.html": render_page, "junit.xml": render_junit, "summary.md": render_summary}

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
        for path in (out / name for name in (RESULT_FILE, *RENDERINGS)):
            if (path.exists() or path.is_symlink()) and not _is_ours(path):
                raise ReportError(
                    f"{path} was not written by scattercheck, so it will not be replaced. "
                    "Move it, or choose another folder with --out."
                )


def write_output(result: Result, out: Path) -> None:
    """Write result.json, report.html, junit.xml, summary.md and repro/*.py, each atomically."""
    check_references(result, "The result")
    check_writable(out)
    result = with_distinct_reproducers(result)
    # First, as everything else can be made again from it.
    write_atomic(out / RESULT_FILE, encode_result(result))
    for name, render in RENDERINGS.items():
        write_atomic(out / name, render(result))
    write_reproducers(result.findings, out / "repro")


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
