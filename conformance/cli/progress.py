"""Shows how far a run is, on stderr: a bar on a terminal, and now and then a line in a log."""

import sys
import time
from typing import Self

from rich import progress
from rich.console import Console

from scattercheck.engine.check import CheckResult
from scattercheck.engine.session import Session
from scattercheck.reports.status import Status, status_of
from scattercheck.reports.wording import plural, target_name

LOG_SECONDS = 15
BAR_SECONDS = 0.1


class Progress:
    def __init__(self, session: Session, total: int) -> None:
        self._session = session
        self._total = total
        self._checks = self._cases = 0
        self._causes: set[tuple[str, str]] = set()
        self._started = self._shown = time.monotonic()
        # CI servers set FORCE_COLOR, yet their logs cannot redraw a line.
        console = Console(stderr=True, force_terminal=sys.stderr.isatty())
        self._live = console.is_interactive
        # No refresh thread: jobs are forked, and would inherit any lock that it held.
        self._bar = progress.Progress(
            progress.BarColumn(bar_width=20),
            progress.TextColumn("{task.description}", markup=False),
            console=console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._bar.add_task(self._line(), total=total)

    def __enter__(self) -> Self:
        settings = self._session.settings
        targets = ", ".join(target_name(started.info) for started in self._session.started.values())
        budget = f", budget {settings.seconds:g} s" if settings.seconds else ""
        self.say(f"Checking {targets}")
        self.say(
            f"{plural(self._total, 'check')}, profile {settings.profile}, seed {settings.seed}, "
            f"{plural(settings.jobs, 'job')}{budget}"
        )
        if self._live:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._bar.stop()

    def say(self, line: str) -> None:
        self._bar.console.out(line, highlight=False)

    def advance(self, done: CheckResult) -> None:
        self._checks += 1
        self._cases += done.check.cases
        self._causes.update((f.target, f.cause or f.id) for f in done.findings if status_of(f) is Status.NEW)
        if time.monotonic() - self._shown < (BAR_SECONDS if self._live else LOG_SECONDS):
            return
        self._shown = time.monotonic()
        if self._live:
            self._bar.update(self._task, completed=self._checks, description=self._line(), refresh=True)
        else:
            self.say(self._line())

    def _line(self) -> str:
        minutes, seconds = divmod(int(time.monotonic() - self._started), 60)
        return (
            f"{minutes}:{seconds:02}  {self._checks:,}/{self._total:,} checks, {plural(self._cases, 'case')}, "
            f"{plural(len(self._causes), 'new violation')}"
        )
