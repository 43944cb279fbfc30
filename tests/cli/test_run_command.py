"""scattercheck run, and the commands that work on its result."""

import json
import os
import pty
import shutil
import subprocess
import sys

import pytest


def test_a_run_says_what_it_found_and_writes_every_output(faulty):
    assert "wrong-value: toy.scatter_add [eager] on toy" in faulty.output
    assert "1 violation" in faulty.output
    assert "1 check unsupported" in faulty.output
    assert "seed 0" in faulty.output
    assert "\x1b" not in faulty.output and "\r" not in faulty.output
    result = faulty.result()
    assert result["complete"]
    assert {claim["standing"] for claim in result["claims"]} == {"untestable"}
    verdicts = {check["api"]: check["verdict"] for check in result["checks"]}
    assert verdicts == {"toy.gather": "conforms", "toy.scatter_add": "violation", "toy.take": "unsupported"}
    for name in ("report.html", "junit.xml", "summary.md", result["findings"][0]["reproducer"]):
        assert (faulty.report / name).is_file()
    assert sorted(path.name for path in faulty.folder.iterdir()) == ["known.json", "scattercheck-report"]


def test_a_terminal_gets_a_bar(shell):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "scattercheck", "run", "--api", "toy.gather"]
    environment = shell.environment | {"TERM": "xterm"}
    subprocess.run(command, cwd=shell.folder, env=environment, stderr=theirs, stdout=subprocess.PIPE, check=True)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours), os.close(theirs)
    assert "0/1 checks" in shown
    assert "\x1b[?25h" in shown, "the cursor is shown again"


def test_merged_shards_equal_the_whole_run(shell, faulty, call):
    shards = [shell.start(f"run --target toy --shard {n}/2 --out s{n} --jobs 2", TOY_FAULTS="duplicates") for n in "12"]
    for shard in shards:
        assert "only shard" in shard.communicate()[0]
    assert "missing: 2" in call("merge s1", 2)
    call("merge s2 s1/result.json", 1)
    assert shell.substance() == faulty.substance()


def test_a_baseline_passes_what_is_known_and_fails_a_regression_in_the_same_api(shell, faulty, call):
    run = f"run --api toy.scatter_add --baseline {faulty.baseline}"
    assert "No new violations, 1 known" in shell(f"{run} --seed 5", TOY_FAULTS="duplicates")
    assert "1 new violation, 1 known" in shell(f"{run} --out worse", 1, TOY_FAULTS="duplicates int32")
    assert "Regressions (1)" in call(f"diff {faulty.report} worse", 1)
    assert "Fixed (1)" in call(f"diff worse {faulty.report}")


def test_two_versions_of_one_framework_in_one_run(shell):
    older = shell.folder / "older"
    older.write_text(f'#!/bin/sh\nTOY_VERSION=0.9 TOY_FAULTS=duplicates exec "{sys.executable}" "$@"\n')
    older.chmod(0o755)
    shell("run --target toy --target toy@older --api toy.scatter_add", 1)
    result = shell.result()
    assert {each["id"]: each["version"] for each in result["targets"]} == {"toy": "1.0", "toy@older": "0.9"}
    assert [each["target"] for each in result["findings"] if each["verdict"] == "violation"] == ["toy@older"]


def test_a_fixed_entry_is_reported_and_dropped(shell, faulty, call):
    shutil.copy(faulty.baseline, shell.folder)
    (shell.folder / "pyproject.toml").write_text('[tool.scattercheck]\nbaseline = "known.json"\napi = ["toy.scatter*"]')
    assert "1 fixed" in shell("run")
    assert "0 added, 1 removed, 0 in all" in call("baseline update scattercheck-report")


def test_checks_that_a_budget_leaves_unrun_are_said(shell):
    output = shell("run --target toy --jobs 1 --budget 1e-9", 2)
    assert "3 checks did not run. The budget ended first." in output
    assert shell.result()["complete"] is False


def test_a_run_in_which_nothing_is_supported_fails(shell):
    assert "take has no kernel" in shell("run --api toy.take", 2)


def test_report_writes_the_same_files_again(faulty, call, tmp_path):
    assert "1 violation" in call(f"report {faulty.report} --out again")
    for path in faulty.report.rglob("*.*"):
        assert (tmp_path / "again" / path.relative_to(faulty.report)).read_bytes() == path.read_bytes()


def test_a_merge_with_an_incomplete_shard_does_not_pass(faulty, call, tmp_path):
    result = faulty.result() | {"complete": False, "findings": [], "shard": {"index": 1, "count": 1}}
    (tmp_path / "shard.json").write_text(json.dumps(result))
    assert "incomplete" in call("merge shard.json", 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "usage"),
        ("run --target pytorch", "Unknown target 'pytorch'. Use one of torch, tensorflow"),
        ("run --target torch>=2", "Unknown target"),
        ("run --target torch==latest", "'latest' is not a version"),
        ("run --target torch@nowhere/python", "There is no Python interpreter at"),
        ("run --target torch@", "There is no Python interpreter at"),
        ("run --target torch --device tpu", "torch has no device 'tpu'"),
        ("run --target torch==1.0 --no-install", "--no-install forbids"),
        ("run --target torch --api torch.scater_add", "The nearest are torch.scatter_add"),
        ("run --target torch --mode session", "None of the selected APIs has the mode session"),
        ("run --mode lazy", "invalid choice"),
        ("run --budget 0", "--budget must be"),
        ("run --budget nan", "--budget must be"),
        ("run --timeout inf", "--timeout must be"),
        ("run --seed -1", "--seed must be"),
        ("run --jobs 0", "--jobs must be"),
        ("run --shard 3/2", "--shard must be"),
        ("run --shard 0/2", "--shard must be"),
        ("run --out ''", "--out must be"),
        ("run --baseline absent.json", "Cannot read absent.json"),
        ("run --baseline file", "file is truncated"),
        ("run --target torch==1.0 --no-install --out file/report", "Cannot write to file/report"),
        ("report file", "file is truncated"),
        ("diff absent file", "Cannot read absent"),
        ("baseline update file", "--baseline FILE"),
        ("env remove", "--all"),
        ("env remove torch==1.0", "There is no environment for"),
        ("list --api nothing", "No API"),
    ],
)
def test_bad_usage_is_one_clear_error(call, tmp_path, monkeypatch, line, message):
    monkeypatch.setenv("SCATTERCHECK_CACHE", str(tmp_path / "cache"))
    (tmp_path / "file").write_text("{")
    assert message in call(line, 2)
    assert not (tmp_path / "cache").exists()
