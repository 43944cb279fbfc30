"""Runs the checks of one pytest process."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scattercheck.engine.check import CheckResult
from scattercheck.engine.plan.checks import Key
from scattercheck.engine.session import Session
from scattercheck.porting.claims import check_claims
from scattercheck.reports.result import Claim
from scattercheck.selection import Selection
from scattercheck.suite.messages import News, Orders


class Checker:
    """`workers` is how many xdist workers share the tests, or 0 if this process has them all."""

    def __init__(self, selection: Selection, orders: Orders, keys: Sequence[Key], workers: int) -> None:
        settings = selection.settings
        if workers:
            # A worker cannot know which tests will be its own, so it runs each when asked, on its share of the budget.
            share = settings.seconds and settings.seconds * min(workers / max(len(keys), 1), 1)
            settings = replace(settings, jobs=1, budget=share)
        self.session = Session(selection.targets, settings, orders.baseline)
        # What is yet to be attached to a test's report.
        self.news: list[News] = []
        self._whole = selection.whole
        self._keys = keys
        self._workers = workers
        self._running: Iterator[CheckResult] = iter(())
        self._done: dict[Key, CheckResult] = {}

    def start(self) -> None:
        """Once the session has been entered."""
        self.news.append(News(blank=self.session.result(self._whole, self._keys, [])))
        if not self._workers:
            self._running = self.session.run(self._keys)

    def wait_for(self, key: Key) -> CheckResult | None:
        """None if the budget left no time for it."""
        running = self.session.run([key]) if self._workers else self._running
        while key not in self._done and (done := next(running, None)):
            self._keep(done)
        return self._done.get(key)

    def claims(self) -> tuple[Claim, ...]:
        for done in self._running:
            self._keep(done)
        claims = check_claims(self.session, self.session.settings.seed)
        self.news.append(News(claims=claims))
        return claims

    def _keep(self, done: CheckResult) -> None:
        self._done[Key(done.check.target, done.check.api, done.check.mode)] = done
        self.news.append(News(done=done))
