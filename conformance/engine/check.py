"""Runs one check from its first case to its verdict."""

import time
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from scattercheck.engine import behaviours, search
from scattercheck.engine.allowance import Allowance, allowances
from scattercheck.engine.bench import Bench, NotCompiled
from scattercheck.engine.causes import Cause
from scattercheck.engine.hosts import STARTUP_SECONDS, HostFailed
from scattercheck.engine.processes import Step
from scattercheck.engine.subject import Subject
from scattercheck.engine.support import Support
from scattercheck.engine.triage import Triage
from scattercheck.engine.trial import FOUND_BY_KERNELS
from scattercheck.oracles.rules import Condition
from scattercheck.reports.baseline import Entry
from scattercheck.reports.result import Behaviour, Check, Finding, Verdict
from scattercheck.settings import PROFILES, Settings
from scattercheck.strategies.structure import build

# After this many deaths a check stops: each costs a process, and the verdict is long clear.
MOST_DEATHS = 60
MOST_HANGS = 2


@dataclass(frozen=True)
class Done:
    """All that came of one check."""

    check: Check
    findings: tuple[Finding, ...] = ()
    behaviours: tuple[Behaviour, ...] = ()


def blank(subject: Subject, verdict: Verdict, note: str) -> Check:
    contract = subject.runner.contracts[subject.api][0]
    return Check(
        target=subject.target.info.id,
        api=subject.api,
        mode=subject.mode,
        verdict=verdict,
        operation=contract.operation.value,
        note=note,
        recipe=contract.recipe,
    )


class _Run:
    def __init__(self, subject: Subject, settings: Settings, entries: Sequence[Entry]) -> None:
        self.subject = subject
        self.settings = settings
        self.bench = Bench(subject, settings.timeout)
        self.support = Support(self.bench)
        self.triage = Triage(self.support, entries)
        self.cases = 0
        self.valid = 0
        self.structures: set[int] = set()
        self.classes: set[str] = set()
        self.deaths: Counter[str] = Counter()
        self.absent: list[str] = []
        self.behaviours: tuple[Behaviour, ...] = ()

    def unmet_requirement(self) -> str | None:
        if not self.subject.contracts:
            return "This version does not have it."
        for variant in self.subject.variants.values():
            if variant.requires:
                error, _ = self.bench.processes.worker(variant.setup).ask(
                    STARTUP_SECONDS, "define", variant.requires, "0"
                )
                if error is not None:
                    return str(error).removeprefix("AssertionError: ")
        return None

    def explore(self, deadline: float | None) -> None:
        subject, settings, profile = self.subject, self.settings, PROFILES[self.settings.profile]
        self.absent = self.triage.replay_baseline()
        self.bench.processes.shortcuts = search.shortcuts(subject, profile)
        allowance = Allowance(*allowances(subject, profile), deadline)
        if settings.replay_only:
            # One plain call tells a fault that is gone from an API that is.
            return self._try(Step(build(subject.space, {}), 0, 1), allowance, triage=False)
        for step in search.steps(subject, allowance, settings.seed, profile):
            self._try(step, allowance)
            if self.deaths["crash"] >= MOST_DEATHS or self.deaths["hang"] >= MOST_HANGS:
                break
        self.triage.finish()
        if subject.mode == "eager" and self.valid and not subject.runner.contracts[subject.api][0].recipe:
            if self.triage.causes.stateful():
                self.bench.processes.restart()
            self.behaviours = tuple(behaviours.observe(self.bench))

    def _try(self, step: Step, allowance: Allowance, triage: bool = True) -> None:
        structure = step.structure
        if (
            self.support.known_missing(structure)
            or allowance.is_refused(structure)
            or self.triage.is_known_to_harm(step)
        ):
            return
        variant = self.subject.variants[structure.variant]
        if variant.cost.error and (condition := self._found_by_kernel(step)):
            if not allowance.may_stall(structure, condition, variant.cost):
                return
            step = step._replace(calls=1)
        history = self.bench.processes.history(variant.setup)
        earlier, runs = len(history), self.bench.processes.runs
        seen = self.support.run(step)
        if self.bench.processes.runs > runs:
            refused = seen is None or any(failure.fault == "rejects-valid" for failure in seen.failures)
            allowance.charge(step._replace(calls=seen.trial.calls if seen else 1), variant.cost, refused)
        if seen is None:
            return
        self.cases += seen.trial.calls if seen.death is None else 1
        self.valid += seen.trial.demands.result is not None and seen.returned
        self.structures.add(hash(tuple(structure.unusual.items())))
        self.classes.update(structure.classes())
        if seen.death is not None:
            self.deaths[seen.failures[0].fault if seen.failures else "crash"] += 1
        if seen.failures and triage:
            self.triage.consider(step, seen, history[:earlier])

    def _found_by_kernel(self, step: Step) -> Condition | None:
        trial = self.bench.trial(step.structure, step.batch())
        condition = trial and trial.demands.expectation.condition
        return condition if condition in FOUND_BY_KERNELS else None

    def verdict(self, findings: Sequence[Finding]) -> tuple[Verdict, str]:
        verdicts = {finding.verdict for finding in findings}
        for verdict in (Verdict.VIOLATION, Verdict.DIFFERENCE):
            if verdict in verdicts:
                return verdict, ""
        if not self.valid:
            return Verdict.UNSUPPORTED, self.support.reason[:400] or "No valid call could be made."
        return Verdict.CONFORMS, ""


def run_check(
    subject: Subject,
    settings: Settings,
    entries: Sequence[Entry],
    deadline: float | None,
    annotate: Callable[[Cause], Finding],
) -> Done:
    started = time.monotonic()
    run = _Run(subject, settings, entries)
    problem = None
    try:
        if unmet := run.unmet_requirement():
            return Done(blank(subject, Verdict.UNSUPPORTED, unmet))
        run.explore(deadline)
    except (HostFailed, NotCompiled) as error:
        problem = str(error)
    except Exception:
        problem = f"A fault of scattercheck itself:\n{traceback.format_exc(-6)}"
    finally:
        if problem or run.triage.causes:
            run.bench.processes.restart()
        run.bench.processes.hand_on()
    findings = tuple(annotate(cause) for cause in run.triage.causes.values())
    verdict, note = (Verdict.ERROR, problem) if problem else run.verdict(findings)
    checked = verdict is not Verdict.UNSUPPORTED
    check = replace(
        blank(subject, verdict, note),
        cases=run.cases * checked,
        structures=len(run.structures) * checked,
        seconds=round(time.monotonic() - started, 3),
        classes=tuple(sorted(run.classes)) if checked else (),
        dtypes=dict(sorted(run.support.dtypes.items())),
        fixed=tuple(i for i in run.absent if i not in run.triage.causes and checked and not problem),
    )
    return Done(check, findings, run.behaviours)
