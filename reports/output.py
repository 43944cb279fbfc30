"""The output folder."""

import tempfile
from pathlib import Path

from scattercheck.reports.files import explained, write_atomic
from scattercheck.reports.reproducers import write_reproducers
from scattercheck.reports.result import Result
from scattercheck.reports.store import check_references, encode_result


def check_writable(out: Path) -> None:
    """Raise a ReportError now if `write_output` would refuse this folder."""
    with explained(f"write to {out}"):
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()


def write_output(result: Result, out: Path) -> None:
    check_references(result, "The result")
    check_writable(out)
    write_atomic(out / "result.json", encode_result(result))
    write_reproducers(result.findings, out / "repro")
