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

from scattercheck.engine.agenda import Agenda, Task
from scattercheck.engine.check import Done, blank, run_check
from scattercheck.engine.compare import Comparer
from scattercheck.engine.finding import digest
from scattercheck.engine.health import examine
from scattercheck.engine.hosts import Host, has_heap_checks
from scattercheck.engine.jobs import Jobs
from scattercheck.engine.plan import Key
from scattercheck.engine.processes import STRICT_MODES
from scattercheck.engine.subject import Ready, Subject
from scattercheck.errors import UsageError
from scattercheck.reports.baseline import Entry
from scattercheck.reports.differences import with_differences
from scattercheck.reports.result import SCHEMA, Result, Shard, Verdict
from scattercheck.settings import Settings
from scattercheck.target import Target


class Session:
    """Use it in a `with` block: entering starts the targets and checks their health, and leaving stops everything."""

    def __init__(self, targets: Sequence[Target], settings: Settings, baseline: Sequence[Entry] | None = None) -> None:
        self.settings = settings
        self.ready: dict[str, Ready] = {}
        self._targets = targets
        self._baseline = baseline
        self._started = datetime.now(UTC)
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
                    modes = [mode for mode in self.settings.chosen_modes if mode in STRICT_MODES or not checked]
                    hosts.append(Host(target, modes, self._folder, f"{number}{'h' * checked}", checked))
                addresses.append((hosts[-len(kinds)].address, hosts[-1].address))
            infos = list(pool.map(examine, self._targets, [guarded for guarded, _ in addresses]))
            pool.shutdown()
            for target, info, (guarded, plain) in zip(self._targets, infos, addresses, strict=True):
                self.ready[target.id] = Ready(target.runner, info, guarded, plain)
            self._comparer = Comparer(list(self.ready.values()), self.settings.timeout)
            self._jobs = Jobs(self.settings.jobs, self._work, self._lost)
            stack.callback(self._jobs.close)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def subject(self, key: Key) -> Subject:
        return Subject(self.ready[key.target], key.api, key.mode)

    def _work(self, task: Task) -> Done:
        key, deadline, _ = task
        # Hypothesis would leave a folder in the user's working directory.
        set_hypothesis_home_dir(self._folder / "hypothesis")
        info = self.ready[key.target].info
        wanted = (info.framework, info.device, key.api, key.mode)
        entries = [e for e in self._baseline or () if (e.framework, e.device, e.api, e.mode) == wanted]
        return run_check(self.subject(key), self.settings, entries, deadline, self._comparer.annotate)

    def _lost(self, task: Task) -> Done:
        return Done(blank(self.subject(task.key), Verdict.ERROR, "The process that ran this check was killed."))

    def run(self, keys: Sequence[Key]) -> Iterator[Done]:
        """Each check as it ends. Those that the budget leaves no time for do not appear."""
        return self._jobs.map(Agenda(keys, self.subject, self.settings).next)

    def result(self, selection: Sequence[Key], keys: Sequence[Key], done: Iterable[Done]) -> Result:
        """`keys` are this shard's part of the `selection`. Any that are not done are recorded as unrun."""
        settings = self.settings
        by_key = {Key(item.check.target, item.check.api, item.check.mode): item for item in done}
        unrun = "The run ended before this check did."
        items = [by_key.get(key) or Done(blank(self.subject(key), Verdict.UNRUN, unrun)) for key in sorted(keys)]
        return with_differences(
            Result(
                schema=SCHEMA,
                complete=all(key in by_key for key in keys),
                seed=settings.seed,
                targets=tuple(ready.info for ready in self.ready.values()),
                checks=tuple(item.check for item in items),
                findings=tuple(finding for item in items for finding in item.findings),
                behaviours=tuple(behaviour for item in items for behaviour in item.behaviours),
                profile=settings.profile,
                version=version("scattercheck"),
                started=self._started.isoformat(timespec="seconds"),
                seconds=round((datetime.now(UTC) - self._started).total_seconds(), 1),
                baseline=self._baseline is not None,
                shard=settings.shard and Shard(index=settings.shard[0], count=settings.shard[1]),
                selection=digest(sorted(selection)),
            )
        )


def _stop(hosts: Sequence[Host]) -> None:
    for host in hosts:
        host.stop()
    for host in hosts:
        host.wait()
