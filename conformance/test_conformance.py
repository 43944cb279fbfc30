"""One test for each target, API and mode. The plugin supplies the parameters and writes the report."""

import pytest

from scattercheck.engine.plan.checks import Key
from scattercheck.reports.junit import details, loss_details
from scattercheck.reports.result import Verdict
from scattercheck.reports.status import Status, status_of
from scattercheck.reports.wording import clipped
from scattercheck.suite.checker import Checker


def test_check(checker: Checker, check_key: Key) -> None:
    done = checker.wait_for(check_key)
    if done is None:
        pytest.skip("unrun: the budget ended first")
    if done.check.verdict is Verdict.ERROR:
        pytest.fail(f"error: {done.check.note}", pytrace=False)
    new = [finding for finding in done.findings if status_of(finding) is Status.NEW]
    if new or done.check.lost:
        pytest.fail("\n\n".join(filter(None, [loss_details(done.check), *map(details, new)])), pytrace=False)
    if excused := [finding for finding in done.findings if finding.verdict is Verdict.VIOLATION]:
        pytest.xfail("; ".join(f"{status_of(finding)}: {finding.reason or finding.summary}" for finding in excused))
    if done.check.verdict in (Verdict.INCONCLUSIVE, Verdict.UNSUPPORTED):
        pytest.skip(f"{done.check.verdict}: {clipped(done.check.note, 2000)}")


def test_published_claims(checker: Checker) -> None:
    """A claim that is contradicted is no fault of a framework, so it only goes into the report."""
    assert checker.claims()
