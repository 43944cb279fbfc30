"""A run: starts its targets, has its checks run, and assembles the result. The CLI and pytest both drive this."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Self

from hypothesis.configuration import set_hypothesis_home_dir

from scattercheck import environments
from scattercheck.engine.check import CheckResult, blank, is_complete, run_check
from scattercheck.engine.describe.compare import Comparer
from scattercheck.engine.execute.health import StartedTarget, examine
from scattercheck.engine.execute.hosts import Address, Host, has_heap_checks
from scattercheck.engine.execute.jobs import Jobs
from scattercheck.engine.plan.agenda import Agenda, Task
from scattercheck.engine.plan.checks import Key, unmatched
from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.engine.plan.strays import strays
from scattercheck.engine.triage.identity import digest
from scattercheck.errors import UsageError
from scattercheck.modes import mode_named
from scattercheck.reports.baseline import Baseline
from scattercheck.reports.differences import with_differences
from scattercheck.reports.result import SCHEMA, Result, Shard, TargetInfo, Verdict
from scattercheck.settings import Settings
from scattercheck.target import Target


class Session:
    """Use it in a `with` block: entering starts the targets and checks their health, and leaving stops everything."""

    def __init__(self, targets: Sequence[Target], settings: Settings, baseline: Baseline | None = None) -> None:
        self.settings = settings
        self.started: dict[str, StartedTarget] = {}
        self._targets = targets
        self._baseline = baseline
        self._began = datetime.now(UTC)
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        if not hasattr(os, "fork"):
            raise UsageError("Checks need a system that can fork processes, such as Linux. On Windows, use WSL.")
        with ExitStack() as stack:
            self._folder = Path(
                stack.enter_context(tempfile.TemporaryDirectory(prefix="sc-", ignore_cleanup_errors=True))
            )
            pool = stack.enter_context(ThreadPoolExecutor())
            hosts: list[Host] = []
            stack.callback(_stop, hosts)
            addresses = []
            for number, target in enumerate(self._targets):
                if target.device not in target.runner.devices:
                    known = ", ".join(target.runner.devices)
                    raise UsageError(f"{target.runner.name} has no device {target.device!r}. It has: {known}.")
                kinds = (True, False) if target.runner.heap_checks and has_heap_checks() else (False,)
                for checked in kinds:
                    modes = [mode for mode in self.settings.chosen_modes if mode_named(mode).strict or not checked]
                    hosts.append(Host(target, modes, self._folder, f"{number}{'h' * checked}", checked))
                addresses.append((hosts[-len(kinds)].address, hosts[-1].address))
            infos = list(pool.map(self._examine, self._targets, [guarded for guarded, _ in addresses]))
            pool.shutdown()
            for target, info, (guarded, plain) in zip(self._targets, infos, addresses, strict=True):
                self.started[target.id] = StartedTarget(target.runner, info, guarded, plain)
            self._comparer = Comparer(list(self.started.values()), self.settings.timeout)
            self._jobs = Jobs(self.settings.jobs, self._work, self._lost)
            stack.callback(self._jobs.close)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _examine(self, target: Target, address: Address) -> TargetInfo:
        return examine(target, address, self.settings.chosen_modes)

    def spec(self, key: Key) -> CheckSpec:
        target = self.started[key.target]
        return CheckSpec(target.runner, target.info, key.api, mode_named(key.mode))

    def _work(self, task: Task) -> CheckResult:
        key, deadline, _ = task
        # Hypothesis would leave a folder in the user's working directory. In a clone, its cache saves half a second.
        set_hypothesis_home_dir(environments.home().with_name("hypothesis"))
        target = self.started[key.target]
        expected = self._baseline.for_check(target.info, key.api, key.mode) if self._baseline else None
        compare = self._comparer.elsewhere
        return run_check(self.spec(key), target, self.settings, expected=expected, deadline=deadline, compare=compare)

    def _lost(self, task: Task) -> CheckResult:
        return CheckResult(blank(self.spec(task.key), Verdict.ERROR, "The process that ran this check was killed."))

    def run(self, keys: Sequence[Key]) -> Iterator[CheckResult]:
        """Each check as it ends. Those that the budget leaves no time for do not appear."""
        return self._jobs.map(Agenda(keys, self.spec, self.settings).next)

    def result(self, selection: Sequence[Key], keys: Sequence[Key], done: Iterable[CheckResult]) -> Result:
        """`keys` are this shard's part of the `selection`. Any that are not done are recorded as unrun."""
        settings = self.settings
        by_key = {Key(item.check.target, item.check.api, item.check.mode): item for item in done}
        unrun = "The run ended before this check did."
        items = [by_key.get(key) or CheckResult(blank(self.spec(key), Verdict.UNRUN, unrun)) for key in sorted(keys)]
        return with_differences(
            Result(
                schema=SCHEMA,
                complete=is_complete(item.check for item in items),
                seed=settings.seed,
                targets=tuple(target.info for target in self.started.values()),
                checks=tuple(item.check for item in items),
                findings=tuple(finding for item in items for finding in item.findings),
                behaviours=tuple(behaviour for item in items for behaviour in item.behaviours),
                profile=settings.profile,
                version=version("scattercheck"),
                started=self._began.isoformat(timespec="seconds"),
                seconds=round((datetime.now(UTC) - self._began).total_seconds(), 1),
                baseline=self._baseline is not None,
                shard=settings.shard and Shard(index=settings.shard[0], count=settings.shard[1]),
                selection=digest(sorted(selection)),
                notes=self._notes(selection),
            )
        )

    def _notes(self, selection: Sequence[Key]) -> tuple[str, ...]:
        """`claims` selects no check on purpose."""
        ids = [target.id for target in self._targets]
        idle = unmatched(ids, self.settings.modes, selection) if selection else ()
        return *idle, *strays(self._baseline.entries if self._baseline else (), self._targets)


def _stop(hosts: Sequence[Host]) -> None:
    for host in hosts:
        host.stop()
    for host in hosts:
        host.wait()
