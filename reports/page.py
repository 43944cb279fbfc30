"""report.html: one file that works offline. The scripts in templates/ draw it from the data embedded here."""

import hashlib
import json
from base64 import b64encode
from pathlib import Path
from typing import Any

import msgspec

from scattercheck.reports.losses import loss_lines
from scattercheck.reports.result import Check, Finding, Kind, Result, Verdict
from scattercheck.reports.status import (
    MOST_NOTES,
    Cause,
    Harm,
    Status,
    asides,
    caveats,
    check_key,
    count,
    extent,
    group_by_cause,
    harm_of,
    has_run,
    headline,
    status_of,
    unreplayed,
    violations_by_check,
)
from scattercheck.reports.wording import MARK, clipped, settings, target_name

TEMPLATES = Path(__file__).with_name("templates")
SCRIPTS = ("common.js", "finding.js", "findings.js", "coverage.js", "guides.js", "app.js")


def render_page(result: Result) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    script = "\n".join((TEMPLATES / name).read_text("utf-8") for name in SCRIPTS)
    counts = count(result)
    causes = group_by_cause(result.findings)
    return environment.get_template("report.html").render(
        mark=MARK,
        result=result,
        counts=counts,
        harms=Harm,
        differences=counts.causes[Status.DIFFERENCE],
        headline=headline(result, counts),
        extent=extent(result, counts),
        settings=settings(result),
        caveats=caveats(result, counts),
        asides=asides(counts),
        more_notes=result.notes[MOST_NOTES:],
        # The page parses a block only when it needs it, and a finding's line only when it is opened.
        blocks={name: _embedded(data) for name, data in _blocks(result, causes).items()},
        details="\n".join(_embedded(_detail(finding)) for cause in causes for finding in cause.findings),
        style=(TEMPLATES / "report.css").read_text("utf-8"),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _embedded(data: object) -> str:
    """JSON that cannot end the script element that holds it."""
    return json.dumps(msgspec.to_builtins(data), separators=(",", ":")).replace("<", r"\u003c")


def _detail(finding: Finding) -> dict[str, Any]:
    return {key: value for key, value in msgspec.to_builtins(finding).items() if key != "witness"}


def _blocks(result: Result, causes: list[Cause]) -> dict[str, object]:
    classes = {name: n for n, name in enumerate(dict.fromkeys(name for c in result.checks for name in c.classes))}
    modes = {check.mode for check in result.checks}
    return {
        "run": {
            "settings": settings(result),
            "baseline": result.baseline,
            "targets": [msgspec.to_builtins(target) | {"name": target_name(target)} for target in result.targets],
            "modes": sorted(modes, key=lambda mode: (mode != "eager", mode)),
            "harms": {kind.value: harm_of(kind) for kind in Kind},
        },
        "causes": [[_row(finding) for finding in cause.findings] for cause in causes],
        "checks": _checks(result),
        # These two follow the order of the checks.
        "dtypes": [check.dtypes for check in result.checks],
        "classes": {"names": list(classes), "given": [[classes[name] for name in c.classes] for c in result.checks]},
        "behaviours": [msgspec.to_builtins(behaviour) | {"script": ""} for behaviour in result.behaviours],
        "ports": result.ports,
        "claims": result.claims,
    }


def _row(finding: Finding) -> dict[str, object]:
    """What it takes to list, filter and search a finding."""
    keys = ("id", "target", "api", "mode", "operation", "verdict", "kind", "recipe")
    row: dict[str, object] = {key: getattr(finding, key) for key in keys}
    return row | {"status": status_of(finding), "summary": clipped(finding.summary, 400)}


def _checks(result: Result) -> list[dict[str, object]]:
    violations = violations_by_check(result)
    rows = []
    for check in result.checks:
        keys = ("target", "api", "mode", "operation", "cases", "structures", "note", "fixed", "recipe")
        row: dict[str, object] = {key: getattr(check, key) for key in keys}
        row |= {"state": _state(check, violations.get(check_key(check), [])), "ran": has_run(check)}
        # Many checks lack these, and the page is the smaller without them.
        seldom = {
            "pairs": check.pairs.total and check.pairs,
            "triples": check.triples.total and check.triples,
            "skipped": check.skipped,
            "excused": check.excused,
            "cutShort": check.cut_short,
            "lost": loss_lines(check),
            "unreplayed": unreplayed(check),
        }
        rows.append(row | {key: value for key, value in seldom.items() if value})
    return rows


def _state(check: Check, violations: list[Finding]) -> str:
    """The worst that can be said of a check: a key of STATES in common.js."""
    if check.verdict is Verdict.ERROR:
        return check.verdict
    state = status_of(violations[0]) if violations else check.verdict
    if state in (Status.NEW, Verdict.VIOLATION):
        return Status.NEW
    return "lost" if check.lost else state
