"""pytest conformance, and pytest --pyargs scattercheck"""

import sys

import pytest

SUITE = "--pyargs scattercheck"
XDIST = f"{SUITE} -p scattercheck.suite.plugin"


@pytest.fixture(autouse=True)
def configuration(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.scattercheck]\ntarget = ["toy"]')


def test_pytest_gives_the_result_of_the_command_line(shell, faulty):
    output = shell.pytest(f"{SUITE} -v", 1, TOY_FAULTS="duplicates")
    assert "[toy-toy.gather-eager] PASSED" in output
    assert "[toy-toy.take-eager] SKIPPED" in output
    assert "[toy-toy.scatter_add-eager] FAILED" in output
    assert "1 failed, 2 passed, 1 skipped in" in output
    assert shell.substance() == faulty.substance()


def test_in_a_clone_k_selects_and_known_findings_are_xfails(shell, faulty, repository):
    options = f"--target toy --target tiny --no-install --baseline {faulty.baseline}"
    line = f"{repository / 'conformance'} -k 'toy-toy.scatter_add and eager'"
    assert "1 xfailed" in shell.pytest(line, SCATTERCHECK_OPTIONS=options, TOY_FAULTS="duplicates")
    assert [check["api"] for check in shell.result()["checks"]] == ["toy.scatter_add"]
    assert shell.result()["complete"]


def test_xdist_writes_one_report_with_the_same_result(shell, faulty):
    shell.pytest(f"{XDIST} -n 2", 1, TOY_FAULTS="duplicates")
    assert shell.substance() == faulty.substance()


def test_remote_workers_need_none_of_the_controllers_files(shell, faulty, tmp_path):
    (here := tmp_path / "here").mkdir()
    (here / "known.json").write_bytes(faulty.baseline.read_bytes())
    workers = " ".join(f"--tx popen//python={sys.executable}//chdir={tmp_path / name}" for name in ("one", "two"))
    options = "--target toy --baseline known.json --profile deep --budget 0.5 --api toy.scatter_add --api toy.gather"
    output = shell.pytest(f"{XDIST} -d {workers}", cwd=here, SCATTERCHECK_OPTIONS=options, TOY_FAULTS="duplicates")
    assert "1 xfailed" in output
    assert [check["cases"] > 0 for check in shell.result("here/scattercheck-report")["checks"]] == [True, True]
    assert list(tmp_path.rglob("result.json")) == [here / "scattercheck-report" / "result.json"]


def test_workers_with_different_versions_are_an_error(shell):
    workers = " ".join(f"--tx popen//env:TOY_VERSION={version}" for version in ("1.0", "2.0"))
    assert "do not have the same frameworks" in shell.pytest(f"{XDIST} -d {workers}", 2)


def test_xdist_without_the_plugin_in_its_controller_says_so(shell):
    assert "also give -p scattercheck.suite.plugin" in shell.pytest(f"{SUITE} -n 1", 1)


@pytest.mark.parametrize("line", [SUITE, f"{XDIST} -n 1"])
def test_a_broken_environment_is_one_error(shell, line):
    output = shell.pytest(line, 2, TOY_FAULTS="import")
    assert "libtoy.so is missing" in output
    assert not (shell.folder / "scattercheck-report" / "result.json").exists()


def test_a_bad_option_is_one_error(shell):
    assert "SCATTERCHECK_OPTIONS takes the options of" in shell.pytest(SUITE, 2, SCATTERCHECK_OPTIONS="--sede 1")


def test_an_unrelated_run_does_not_load_scattercheck(plain_shell, tmp_path):
    (tmp_path / "test_mine.py").write_text("import sys\ndef test_it():\n    assert 'scattercheck' not in sys.modules")
    assert "1 passed" in plain_shell.pytest("")
    assert not (tmp_path / "scattercheck-report").exists()
