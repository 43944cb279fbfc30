"""A run that is stopped while a worker hangs."""

import os
import signal
import sys
import time

import psutil
import pytest

from scattercheck.reports.store import read_result


def stopped(shell, send, line, **keywords):
    """Returns the exit code and the output, once every process of the run has gone."""
    hanging = shell.folder / "hanging"
    with shell.start(line, TOY_FAULTS="hang", TOY_HANGING=hanging, **keywords) as process:
        while not hanging.exists():
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.02)
        family = psutil.Process(process.pid).children(recursive=True)
        assert len(family) >= 3, "a job, a host and a worker"
        send(process.pid)
        output, _ = process.communicate(timeout=120)
    for _ in range(1200):
        if not any(map(lives, family)):
            return process.returncode, output
        time.sleep(0.05)
    pytest.fail(f"Left behind: {list(filter(lives, family))}")


def lives(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_partial(shell):
    result = read_result(shell.folder / "scattercheck-report" / "result.json")
    assert not result.complete
    verdicts = {check.api: check.verdict for check in result.checks}
    assert (verdicts["toy.gather"], verdicts["toy.scatter_add"]) == ("conforms", "unrun")
    assert "incomplete" in (shell.folder / "scattercheck-report" / "summary.md").read_text()


# A terminal sends Ctrl-C to the whole group, and a CI server may signal only the process that it started.
@pytest.mark.parametrize(("number", "kill"), [(signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill)])
def test_a_signal_leaves_a_partial_report(shell, number, kill):
    code, output = stopped(shell, lambda pid: kill(pid, number), "run --target toy --jobs 1")
    assert code == 128 + number
    assert f"stopped by {number.name}" in output
    assert "Traceback" not in output
    assert_partial(shell)


def test_sigterm_leaves_a_partial_report_under_pytest(shell):
    options = {"program": (sys.executable, "-m", "pytest"), "SCATTERCHECK_OPTIONS": "--target toy --jobs 1"}
    code, _ = stopped(shell, lambda pid: os.kill(pid, signal.SIGTERM), "--pyargs scattercheck", **options)
    assert code == 2
    assert_partial(shell)


def test_no_worker_outlives_sigkill(shell):
    code, _ = stopped(shell, lambda pid: os.kill(pid, signal.SIGKILL), "run --target toy --jobs 2")
    assert code == -signal.SIGKILL
