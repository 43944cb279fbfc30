"""Runs earlier findings again, to see whether they still show."""

import os
import resource
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from scattercheck.engine.check import CheckResult
from scattercheck.engine.plan.checks import Key
from scattercheck.engine.session import Session
from scattercheck.reports.baseline import Baseline, Entry
from scattercheck.reports.result import Finding, Result
from scattercheck.reports.wording import outcome_text, target_name
from scattercheck.settings import Settings
from scattercheck.target import Target

# A script has to import its framework, and perhaps to compile, before it makes its call.
SCRIPT_PATIENCE = 4


class Showing(StrEnum):
    PRESENT = "present"
    ABSENT = "absent"
    UNKNOWN = "not replayed"


@dataclass(frozen=True)
class Replay:
    name: str
    target: str
    showing: Showing
    details: tuple[str, ...] = ()


def replay_findings(
    result: Result, findings: Sequence[Finding], targets: Sequence[Target], settings: Settings
) -> Iterator[Replay]:
    """Each on every target of its framework. Inputs come from witnesses: no stored script is run."""
    frameworks = {target.id: target.framework for target in result.targets}
    entries = {
        finding.id: Entry(
            id=finding.id,
            framework=frameworks[finding.target],
            device=targets[0].device,
            api=finding.api,
            mode=finding.mode,
            kind=finding.kind,
            witness=finding.witness,
        )
        for finding in findings
    }
    wanted: dict[Key, list[str]] = {}
    for entry in entries.values():
        for target in (target for target in targets if target.runner.name == entry.framework):
            forms = target.runner.contracts.get(entry.api, ())
            if entry.witness is None:
                yield Replay(entry.id, target.id, Showing.UNKNOWN, ("It has no stored input. Replay its reproducer.",))
            elif not any(target.runner.variants(form, entry.mode) for form in forms):
                yield Replay(entry.id, target.id, Showing.UNKNOWN, (f"No contract has {entry.api} in {entry.mode}.",))
            else:
                wanted.setdefault(Key(target.id, entry.api, entry.mode), []).append(entry.id)
    modes = tuple({key.mode for key in wanted})
    settings = replace(settings, modes=modes, profile="quick", budget=None, replay_only=True)
    with Session(targets, settings, Baseline(entries=tuple(entries.values()))) as session:
        for done in session.run(sorted(wanted)):
            key = Key(done.check.target, done.check.api, done.check.mode)
            for identity in wanted[key]:
                yield Replay(identity, target_name(session.started[key.target].info), *_showing(identity, done))


def _showing(identity: str, done: CheckResult) -> tuple[Showing, tuple[str, ...]]:
    for finding in done.findings:
        if finding.id == identity:
            outcomes = f"expected: {outcome_text(finding.expected)}", f"actual: {outcome_text(finding.actual)}"
            return Showing.PRESENT, (finding.summary, finding.smallest, *outcomes)
    if identity in done.check.fixed:
        return Showing.ABSENT, ()
    return Showing.UNKNOWN, (done.check.unreplayed.get(identity) or done.check.note,)


def replay_script(path: Path, targets: Sequence[Target], settings: Settings) -> Iterator[Replay]:
    """The script prints to the terminal itself."""
    # In a broken environment any script fails, which would read as the fault being present.
    with Session(targets, replace(settings, modes=("eager",))) as session:
        names = [target_name(started.info) for started in session.started.values()]
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for target, name in zip(targets, names, strict=True):
        yield Replay(path.name, name, *_run_script(path, target, settings.timeout * SCRIPT_PATIENCE))


def _run_script(path: Path, target: Target, timeout: float) -> tuple[Showing, tuple[str, ...]]:
    runner = target.runner
    environment = {**runner.environment, **runner.devices[target.device].environment, **os.environ}
    with tempfile.TemporaryDirectory(prefix="sc-") as scratch:
        try:
            command = [target.python, path.absolute()]
            code = subprocess.run(command, cwd=scratch, env=environment, timeout=timeout).returncode
        except subprocess.TimeoutExpired:
            return Showing.PRESENT, (f"It did not end within {timeout:g} s.",)
    if code < 0:
        return Showing.PRESENT, (f"It was killed by signal {-code}.",)
    return Showing.PRESENT if code else Showing.ABSENT, ()
