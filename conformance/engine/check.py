"""Runs one check, from its baseline entries to its verdict."""

import time
import traceback
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf

from scattercheck.engine.classify.classifier import Classifier, NotCompiled
from scattercheck.engine.classify.ruling import Reason
from scattercheck.engine.classify.support import Capability
from scattercheck.engine.describe.behaviours import observe
from scattercheck.engine.describe.finding import describe
from scattercheck.engine.describe.memory import peak_memory
from scattercheck.engine.execute.health import StartedTarget
from scattercheck.engine.execute.hosts import HostFailed
from scattercheck.engine.execute.pool import WorkerPool
from scattercheck.engine.plan.budget import Budget, is_thorough, planned_work
from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.engine.reproduce.evidence import Evidence
from scattercheck.engine.search import OUT_OF_TIME, Search
from scattercheck.engine.triage.triage import Triage
from scattercheck.reports.baseline import Expected
from scattercheck.reports.result import Behaviour, Check, Comparison, Coverage, Finding, Verdict
from scattercheck.reports.wording import plural
from scattercheck.settings import PROFILES, Settings


@dataclass(frozen=True)
class CheckResult:
    """All that came of one check."""

    check: Check
    findings: tuple[Finding, ...] = ()
    behaviours: tuple[Behaviour, ...] = ()


def blank(spec: CheckSpec, verdict: Verdict, note: str) -> Check:
    contract = spec.first_contract
    return Check(
        target=spec.target.id,
        api=spec.api,
        mode=spec.mode.name,
        verdict=verdict,
        operation=contract.operation.value,
        note=note,
        recipe=contract.recipe,
    )


def is_complete(checks: Iterable[Check]) -> bool:
    return not any(check.verdict is Verdict.UNRUN or check.cut_short == OUT_OF_TIME for check in checks)


def run_check(
    spec: CheckSpec,
    target: StartedTarget,
    settings: Settings,
    *,
    expected: Expected | None,
    deadline: float | None,
    compare: Callable[[Evidence], tuple[Comparison, ...]],
) -> CheckResult:
    if not spec.contracts:
        note = "This version does not have it."
        entries = expected.entries if expected else ()
        return CheckResult(replace(blank(spec, Verdict.UNSUPPORTED, note), unreplayed={e.id: note for e in entries}))
    started, profile, strict = time.monotonic(), PROFILES[settings.profile], spec.mode.strict
    shortcuts = spec.runner.shortcuts.get(spec.mode.name, "")
    pool = partial(WorkerPool, target, settings.timeout, guarded=strict, rests=spec.mode.name in spec.runner.spins)
    searching, shrinking, exact = (
        Classifier(spec, pool(shortcuts=source, inherits=inherits))
        for source, inherits in ((shortcuts, not strict), (shortcuts, False), ("", False))
    )
    triage = Triage(shrinking, exact, expected)
    budget = Budget(inf if is_thorough(spec) else planned_work(spec, profile), deadline)
    search, worked = Search(searching, triage, budget, settings), expected.works if expected else frozenset()
    behaviours: tuple[Behaviour, ...] = ()
    problem = ""
    try:
        others = triage.replay_baseline()
        if not settings.replay_only:
            for found in others:
                triage.consider(found)
            search.run(worked)
            if spec.mode.reference is None and search.tally.has_valid and not spec.first_contract.recipe:
                if any(fault.is_stateful for fault in triage.faults):
                    searching.pool.restart()
                behaviours = (*observe(searching), *(peak_memory(searching) if profile.memory else ()))
    except (HostFailed, NotCompiled) as error:
        problem = str(error)
    except Exception:
        problem = f"A fault of scattercheck itself:\n{traceback.format_exc(-6)}"
    finally:
        if problem or triage.faults.shown():
            searching.pool.restart()
        for classifier in (searching, shrinking, exact):
            classifier.pool.hand_on()
    findings = tuple(describe(exact, fault, compare, gated=expected is not None) for fault in triage.faults.shown())
    check = _account(spec, search, findings, worked)
    # A search that broke off has not asked again about what seems lost.
    broken = replace(check, verdict=Verdict.ERROR, note=problem, lost=())
    check = broken if problem else replace(check, fixed=triage.fixed)
    check = replace(check, unreplayed=triage.unreplayed, seconds=round(time.monotonic() - started, 3))
    return CheckResult(check, findings, behaviours)


def _account(spec: CheckSpec, search: Search, findings: Sequence[Finding], worked: Collection[Capability]) -> Check:
    tally, support = search.tally, search.support
    if not (tally.has_valid or findings):
        tally.excuse_all()
    pairs, triples = (Coverage(met=met, total=total) if tally.judged else Coverage() for met, total in search.shares())
    return replace(
        blank(spec, *_verdict(spec, search, findings)),
        cases=tally.judged,
        structures=len(tally.structures),
        pairs=pairs,
        triples=triples,
        classes=tuple(sorted(tally.classes)),
        skipped=dict(sorted(tally.skipped.items())),
        excused=dict(sorted(tally.excused.items())),
        cut_short=search.cut_short,
        dtypes=support.dtypes,
        works=support.records(support.works),
        refuses=support.records(support.refused),
        lost=support.records(support.refused.keys() & worked),
    )


def _verdict(spec: CheckSpec, search: Search, findings: Sequence[Finding]) -> tuple[Verdict, str]:
    verdicts = {finding.verdict for finding in findings}
    if Verdict.VIOLATION in verdicts:
        return Verdict.VIOLATION, ""
    if shared := search.tally.excused[Reason.REFERENCE_FAILS]:
        return Verdict.INCONCLUSIVE, f"{plural(shared, 'call')} failed, and also in the mode {spec.mode.reference}."
    if not (search.tally.has_valid or findings) and (search.support.refused or not search.cut_short):
        return Verdict.UNSUPPORTED, next(iter(search.support.refused.values()), "No valid call could be made.")
    if search.cut_short:
        return Verdict.INCONCLUSIVE, search.cut_short
    return Verdict.DIFFERENCE if findings else Verdict.CONFORMS, ""
