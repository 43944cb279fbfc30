"""[tool.scattercheck]"""

import os

import pytest

from scattercheck.config import LIMIT, Options, load, usable_cores

TABLE = "[tool.scattercheck]\n"


def test_flags_win_and_paths_start_at_the_file(tmp_path):
    text = 'seed = 1\nbudget = 5\napi = ["a", "b"]\nno-install = true\nbaseline = "known.json"\ntarget = ["torch@env"]'
    (tmp_path / "pyproject.toml").write_text(TABLE + text)
    assert load({"seed": 2, "api": ["c"]}, tmp_path / "deep" / "inside") == Options(
        seed=2,
        budget=5,
        api=("c",),
        no_install=True,
        baseline=str(tmp_path / "known.json"),
        target=(f"torch@{tmp_path}/env",),
    )
    assert load({"baseline": False}, tmp_path).baseline is False


def test_the_pytest_table_is_for_pytest_alone(tmp_path):
    (tmp_path / "pyproject.toml").write_text(f"{TABLE}seed = 1\njobs = 3\n[tool.scattercheck.pytest]\nseed = 2")
    assert load({}, tmp_path) == Options(seed=1, jobs=3)
    assert load({}, tmp_path, pytest=True) == Options(seed=2, jobs=3)


def test_only_pytest_uses_the_baseline_of_the_repository(repository):
    assert load({}, repository, pytest=True).baseline == str(repository / "baseline.json")
    assert load({}, repository).baseline is False


def test_a_file_from_a_windows_editor_works(tmp_path):
    (tmp_path / "pyproject.toml").write_text(f"{TABLE}# naïve\nseed = 7\n", encoding="utf-8-sig", newline="\r\n")
    assert load({}, tmp_path).seed == 7


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TABLE + 'targets = ["torch"]', "Unknown key 'targets' in [tool.scattercheck]"),
        (TABLE + "no_install = true", "The nearest is 'no-install'"),
        ("[tool.scattercheck.pytest]\nsede = 1", "Unknown key 'sede' in [tool.scattercheck.pytest]"),
        (TABLE + 'target = "torch"', "target in [tool.scattercheck]"),
        (TABLE + "seed = true", "seed in [tool.scattercheck]"),
        (TABLE + 'budget = "60"', "budget in [tool.scattercheck]"),
        (TABLE + 'mode = ["lazy"]', "mode in [tool.scattercheck]"),
        (TABLE + "profile = []", "profile in [tool.scattercheck]"),
        ("[tool]\nscattercheck = 1", "must be a table"),
        (TABLE + 'api = ["torch', "truncated or is not TOML"),
        pytest.param("a = " + "[" * 5000, "is not TOML", id="deep"),
        pytest.param(TABLE.encode("utf-16"), "Save it as UTF-8", id="utf-16"),
        pytest.param("#" * (LIMIT + 1), "limit of 1 MiB", id="large"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(call, tmp_path, content, message):
    (tmp_path / "pyproject.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    assert message in call("run", 2)


def test_the_seed_is_fixed_except_in_deep():
    assert Options().settings().seed == Options(profile="ci").settings().seed == 0
    assert len({Options(profile="deep").settings().seed for _ in range(5)}) > 1
    assert Options(profile="deep", seed=0).settings().seed == 0


def test_jobs_follow_the_cores_that_the_process_may_use(monkeypatch):
    assert Options().settings().jobs == usable_cores()
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {3}, raising=False)
    assert Options().settings().jobs == 1
