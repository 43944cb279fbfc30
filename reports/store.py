"""result.json, to and from bytes."""

import json
import re
from pathlib import Path

import msgspec

from scattercheck.reports.documents import Format, read_document
from scattercheck.reports.files import MIB, ReportError
from scattercheck.reports.result import SCHEMA, Result

RESULT = Format(name="result", type=Result, schema=SCHEMA, signature="checks", limit=512 * MIB)

# One plain file name inside repro/, on every platform.
REPRODUCER = re.compile(r'repro/[^\x00-\x1f\ud800-\udfff/\\:*?"<>|]{1,200}\.py')


def read_result(path: Path) -> Result:
    """Read a result.json. Fields that this version does not know are ignored."""
    result = read_document(path, RESULT)
    check_references(result, str(path))
    return result


def check_references(result: Result, name: str) -> None:
    """Refuse a result that names a target it does not list, or a reproducer outside repro/."""
    used = {record.target for records in (result.checks, result.findings, result.behaviours) for record in records}
    if unlisted := used - {target.id for target in result.targets}:
        raise ReportError(f"{name} is not valid: the target {min(unlisted)!r} is used but not listed.")
    for finding in result.findings:
        if finding.reproducer and not REPRODUCER.fullmatch(finding.reproducer):
            raise ReportError(
                f"{name} is not valid: the reproducer {finding.reproducer!r} is not of the form repro/NAME.py."
            )


def encode_result(result: Result) -> bytes:
    """JSON with one record to a line, so that grep and diff work on it."""
    lines = []
    for key, value in msgspec.to_builtins(result).items():
        if value and isinstance(value, list | tuple):
            records = ",\n  ".join(map(json.dumps, value))
            lines.append(f' "{key}": [\n  {records}\n ]')
        else:
            lines.append(f' "{key}": {json.dumps(value)}')
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()
