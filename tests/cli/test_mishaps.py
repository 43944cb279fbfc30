"""Closed pipes, full disks, broken targets and early signals, each over an earlier report that was green."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from scattercheck.reports.store import read_result

RUN = "run --target toy --api toy.scatter_add"
SUITE = "--pyargs scattercheck -p scattercheck.suite.plugin -p no:cacheprovider"
OPTIONS = {"SCATTERCHECK_OPTIONS": RUN.removeprefix("run ")}
RENDERINGS = ("report.html", "junit.xml", "summary.md")
# The unit of `ulimit -f` is 512 bytes: room for the toy's result.json, and none for report.html.
NO_ROOM_FOR_THE_PAGE = "ulimit -f 80;"


def under(before="", after="", module="scattercheck"):
    """The program, with a shell's limits or redirections."""
    return "sh", "-c", f'{before} exec "$@" {after}', "sh", sys.executable, "-m", module


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def green(faulty, tmp_path_factory):
    """It has a reproducer, of a known violation."""
    out = tmp_path_factory.mktemp("green")
    faulty(f"{RUN} --baseline {faulty.baseline} --out {out}", TOY_FAULTS="duplicates")
    for name in ("notes.txt", "repro/mine.py"):
        (out / name).write_text("mine")
    return out


@pytest.fixture
def out(green, tmp_path):
    return shutil.copytree(green, tmp_path / "scattercheck-report")


def assert_failed(out, cause, *, has_result=False):
    for name in RENDERINGS:
        text = (out / name).read_text()
        assert "scattercheck failed" in text and cause in text
    assert 'errors="1"' in (out / "junit.xml").read_text()
    assert (out / "result.json").exists() == has_result
    assert [path.name for path in out.glob("repro/*.py")] == ["mine.py"]
    assert (out / "notes.txt").read_text() == "mine"


def into_closed_pipe(shell, line, module="scattercheck", **environment):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        command, environment = [sys.executable, "-m", module, *line.split()], shell.environment | environment
        return subprocess.run(command, cwd=shell.folder, env=environment, stdout=pipe, stderr=pipe).returncode


@pytest.mark.parametrize(("faults", "code"), [("", 0), ("duplicates", 1)])
def test_a_closed_pipe_does_not_decide_a_run(shell, faults, code):
    assert into_closed_pipe(shell, RUN, TOY_FAULTS=faults) == code
    assert shell.result()["complete"]


@pytest.mark.parametrize("redirection", [">/dev/full 2>&1", ">&- 2>&-"])
def test_lost_output_does_not_decide_a_run(shell, redirection):
    shell(RUN, program=under(after=redirection))
    assert shell.result()["complete"]


def test_lost_output_does_not_decide_pytest(shell):
    assert into_closed_pipe(shell, SUITE, "pytest", **OPTIONS) == 0
    shell(SUITE, program=under(after=">/dev/full 2>&1", module="pytest"), **OPTIONS)
    assert shell.result()["complete"]


@pytest.mark.parametrize(("line", "code"), [("merge {}", 1), ("report {} --out scattercheck-report", 0)])
def test_lost_output_does_not_decide_a_command_that_writes_files(shell, faulty, line, code):
    shell(line.format(faulty.report), code, program=under(after=">/dev/full 2>&1"))
    assert shell.result()["findings"]


@pytest.mark.parametrize("line", ["diff {0} {0}", "replay {0}", "list --target toy", "--version", "run --help"])
def test_a_command_whose_product_is_lost_says_so(shell, faulty, line):
    output = shell(line.format(faulty.report), 2, program=under(after=">/dev/full"))
    assert "Cannot write to stdout: No space left" in output


def test_a_reader_may_leave_early(shell, faulty):
    assert into_closed_pipe(shell, f"diff {faulty.report} {faulty.report}") == 128 + signal.SIGPIPE


def test_an_error_that_cannot_be_shown_still_exits_2(shell):
    shell("report absent", 2, program=under(after="2>/dev/full"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (RUN, "libtoy.so"),
        ("claims --target toy", "libtoy.so"),
        ("run --target toy@unbuilt", "no Python interpreter"),
        (f"{RUN} --baseline absent.json", "Cannot read"),
        ("merge absent", "Cannot read"),
        ("report absent --out scattercheck-report", "Cannot read"),
    ],
)
def test_a_failure_replaces_the_earlier_report(shell, out, line, cause):
    shell(line, 2, TOY_FAULTS="import")
    assert_failed(out, cause)


@pytest.mark.parametrize("workers", ["", "-n 1"])
@pytest.mark.parametrize(("option", "cause"), [("", "libtoy.so"), ("--baseline absent.json", "Cannot read")])
def test_a_failure_replaces_the_earlier_report_under_pytest(shell, out, workers, option, cause):
    shell.pytest(f"{SUITE} {workers}", 2, TOY_FAULTS="import", SCATTERCHECK_OPTIONS=f"--target toy {option}")
    assert_failed(out, cause)


def test_a_misspelt_name_leaves_the_earlier_report(shell, out):
    before = contents(out)
    shell("run --target toy --api toy.gahter", 2)
    shell.pytest(SUITE, 2, SCATTERCHECK_OPTIONS="--target toy --api toy.gahter")
    assert contents(out) == before


def test_a_failure_leaves_a_folder_that_holds_a_users_summary(shell, out):
    (out / "summary.md").write_text("mine")
    before = contents(out)
    shell(RUN, 2)
    assert contents(out) == before


def test_a_failed_write_keeps_the_result_of_the_run(shell, out):
    shell(RUN, 2, program=under(NO_ROOM_FOR_THE_PAGE), TOY_FAULTS="duplicates")
    assert_failed(out, "File too large", has_result=True)
    assert "1 violation" in shell(f"report {out}")
    assert "1 violation" in (out / "summary.md").read_text()


def test_a_result_that_cannot_be_written_leaves_no_earlier_one(shell, out, faulty):
    shell(f"merge {faulty.report}", 2, program=under("ulimit -f 2;"))
    assert_failed(out, "File too large")


def test_with_no_room_for_a_notice_the_earlier_report_goes(shell, out):
    shell(RUN, 2, program=under("ulimit -f 0;"))
    assert {path.name for path in contents(out)} - {".lock"} == {"notes.txt", "mine.py"}


@pytest.mark.parametrize("command", ["report", "merge"])
@pytest.mark.parametrize("limit", ["ulimit -f 0;", "ulimit -f 2;", NO_ROOM_FOR_THE_PAGE])
def test_a_result_that_was_read_is_never_lost(shell, out, command, limit):
    before = read_result(out / "result.json")
    shell(f"{command} {out}", 2, program=under(limit))
    assert read_result(out / "result.json") == before


@pytest.mark.parametrize(("module", "line"), [("scattercheck", "run --target toy"), ("pytest", SUITE)])
def test_a_fault_of_ours_late_in_a_run_is_an_error_in_its_report(shell, out, module, line):
    broken = (
        "import runpy, scattercheck.porting.claims as claims; claims.check_claims = lambda *_: 1 / 0; "
        f"runpy.run_module({module!r}, run_name='__main__')"
    )
    with shell.start(line, program=(sys.executable, "-c", broken), SCATTERCHECK_OPTIONS="--target toy") as process:
        output, _ = process.communicate()
    assert process.returncode == 2, output
    assert {"conforms", "error"} <= {check["verdict"] for check in shell.result()["checks"]}
    assert all("ZeroDivisionError" in (out / name).read_text() for name in RENDERINGS)


def test_make_report_takes_no_notice_for_a_report(shell, out, repository):
    make = ["make", "-f", repository / "Makefile", f"VENV={sys.prefix}", "-o", f"{sys.prefix}/.installed"]
    limited = ["sh", "-c", f'{NO_ROOM_FOR_THE_PAGE} exec "$@"', "sh", *make]
    shell("report ARGS='--api toy.gather'", 2, program=limited, MAKEFLAGS="")
    assert_failed(out, "File too large", has_result=True)


@pytest.mark.parametrize("target", ["toy@slow", "toy"], ids=["while a target starts", "in the first check"])
@pytest.mark.parametrize(
    ("module", "number", "code"),
    [("scattercheck", signal.SIGINT, 130), ("scattercheck", signal.SIGTERM, 143), ("pytest", signal.SIGINT, 2)],
)
def test_a_signal_before_any_check_has_ended_leaves_the_earlier_report(shell, out, target, module, number, code):
    before, hanging, options = contents(out), shell.folder / "hanging", f"--target {target} --api toy.scatter_add"
    (shell.folder / "slow").write_text('#!/bin/sh\ntouch "$TOY_HANGING"\nexec sleep 600\n')
    (shell.folder / "slow").chmod(0o755)
    line = SUITE if module == "pytest" else f"run {options}"
    environment = {"TOY_FAULTS": "hang", "TOY_HANGING": hanging, "SCATTERCHECK_OPTIONS": options}
    with shell.start(line, program=under(module=module), **environment) as process:
        while not hanging.exists():
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.02)
        os.killpg(process.pid, number)
        output, _ = process.communicate(timeout=120)
    assert process.returncode == code, output
    assert contents(out) == before


@pytest.mark.parametrize(
    ("keys", "item", "cause"),
    [
        ('"checks"', b"{},", "missing required field"),
        ('"checks"', b"0,", "Expected `object`, got `int`"),
        ('"checks": [], "later"', b"[],", "missing required field"),
    ],
)
def test_a_huge_malformed_result_is_refused_in_little_memory(shell, keys, item, cause):
    path = shell.folder / "result.json"
    path.write_bytes(b'{"schema": 1, %s: [%s0]}' % (keys.encode(), item * (120_000_000 // len(item))))
    output = shell("report result.json", 2, program=under("ulimit -v 2000000;"))
    path.unlink()
    assert cause in output
