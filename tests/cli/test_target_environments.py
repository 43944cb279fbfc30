"""Targets, managed environments, and environments that are broken."""

import os
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from filelock import FileLock
from uv import find_uv_bin

from scattercheck import resolution
from scattercheck.environments import RECORD
from scattercheck.resolution import locate, locate_all

PROVIDE = (sys.executable, "-c", "import sys, scattercheck.resolution as r; print(r.resolve(sys.argv[1]).python)")


@pytest.fixture
def cache(shell, tmp_path):
    """An empty cache, and the wheel that tiny==1.0 needs."""
    with zipfile.ZipFile(tmp_path / "tiny-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny.py", '__version__ = "1.0"')
        wheel.writestr("tiny-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n")
        wheel.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("tiny-1.0.dist-info/RECORD", "tiny.py,,\n")
    shell.environment |= {"SCATTERCHECK_CACHE": str(tmp_path / "cache"), "TINY_WHEELS": str(tmp_path)}
    return tmp_path / "cache" / "envs"


def test_a_name_means_the_framework_beside_scattercheck_or_else_the_tested_version(monkeypatch, tmp_path):
    monkeypatch.setenv("SCATTERCHECK_CACHE", str(tmp_path))
    monkeypatch.setattr(resolution, "_is_beside", lambda runner: False)
    managed = locate("jax")
    assert managed.python == tmp_path / "envs" / f"jax-{managed.runner.tested}" / "bin" / "python"
    assert [target.id for target in locate_all([])] == ["torch", "tensorflow", "mindspore"]
    assert [target.id for target in locate_all([], profile="ci")] == ["torch", "tensorflow", "mindspore", "jax"]

    monkeypatch.setattr(resolution, "_is_beside", lambda runner: runner.name == "jax")
    assert [(target.id, target.python) for target in locate_all([])] == [("jax", Path(sys.executable))]
    assert locate("jax==0.9.0").python == tmp_path / "envs" / "jax-0.9.0" / "bin" / "python"
    assert not any(tmp_path.iterdir())


def test_a_path_keeps_its_link(target):
    python = target("jax==0.10.2").python
    assert python.is_symlink()
    assert locate(f"jax@{python}").python == locate(f"jax@{python.parents[1]}").python == python


def test_two_runs_at_once_build_one_environment(shell, cache):
    runs = [shell.start("tiny", program=PROVIDE) for _ in range(2)]
    outputs = [run.communicate()[0] for run in runs]
    python = cache / "tiny-1.0" / "bin" / "python"
    assert all(output.endswith(f"{python}\n") for output in outputs), outputs
    assert sum("Installing tiny==1.0" in output for output in outputs) == 1
    assert list(cache.glob("tiny-1.0/lib/*/site-packages/__pycache__/tiny.*.pyc"))
    subprocess.run([python, "-I", "-c", "import tiny"], check=True)

    assert str(python) in shell("env list")
    assert "Removed tiny==1.0" in shell("env remove tiny")
    assert "no managed environments" in shell("env list")
    assert not list(cache.rglob("tiny.py"))


def test_an_install_that_was_killed_is_done_again(shell, cache):
    with shell.start("tiny", program=PROVIDE) as run:
        assert "Installing" in run.stdout.readline()
        while run.poll() is None and not list(cache.rglob("pyvenv.cfg")):
            pass
        os.killpg(run.pid, signal.SIGKILL)
    shell("tiny", program=PROVIDE)
    subprocess.run([cache / "tiny-1.0" / "bin" / "python", "-I", "-c", "import tiny"], check=True)
    assert len(list(cache.rglob("pyvenv.cfg"))) == 1


def test_remove_takes_what_a_killed_install_left_and_nothing_foreign(shell, cache):
    for folder in (cache / ".unfinished" / "tiny-1.0" / "draft", cache / "mine-1.0"):
        folder.mkdir(parents=True)
    assert shell("env remove --all") == "Removed tiny==1.0\n"
    assert not (cache / ".unfinished" / "tiny-1.0").exists()
    assert (cache / "mine-1.0").exists()


def test_an_environment_that_is_damaged_or_outdated_is_built_again(shell, cache):
    shell("tiny", program=PROVIDE)
    (cache / "tiny-1.0" / "bin" / "python").unlink()
    assert "Installing" in shell("tiny", program=PROVIDE)
    (cache / "tiny-1.0" / RECORD).write_text("tiny==1.0\nnumpy<1\n")
    assert "Installing" in shell("tiny", program=PROVIDE)


def test_a_run_that_is_stopped_before_its_targets_start_writes_no_result(shell, cache):
    with FileLock(cache / ".unfinished" / "tiny-1.0.lock"), shell.start("run --target tiny") as run:
        assert "Waiting for another run" in run.stdout.readline()
        run.terminate()
        assert "stopped by SIGTERM" in run.communicate()[0]
    assert run.returncode == 143
    assert not (shell.folder / "scattercheck-report" / "result.json").exists()


def test_a_failed_install_is_one_error_and_leaves_nothing(shell, cache):
    assert "Could not install tiny==2.0" in shell("run --target tiny==2.0", 2)
    assert not list(cache.rglob("pyvenv.cfg"))


def test_a_cache_that_cannot_be_written_is_one_error(shell, cache):
    cache.parent.write_text("")
    assert "Set SCATTERCHECK_CACHE" in shell("run --target tiny", 2)


@pytest.mark.parametrize("program", [sys.executable, shutil.which("true")])
def test_an_interpreter_without_the_framework_is_one_error(shell, program):
    assert "tiny does not work in" in shell(f"run --target tiny@{program}", 2)


@pytest.mark.parametrize(
    ("spec", "numpy", "remedy"),
    [("tensorflow==2.22.1", "numpy==1.26.4", "NumPy that fits"), ("mindspore==2.10.0", "numpy>=2", "numpy<2")],
)
def test_a_framework_on_the_wrong_numpy_is_one_error(plain_shell, target, tmp_path, spec, numpy, remedy):
    sound, broken = target(spec), tmp_path / "broken"
    subprocess.run([find_uv_bin(), "venv", "--quiet", "--python", sound.python, broken], check=True)
    subprocess.run([find_uv_bin(), "pip", "install", "--quiet", "--python", broken, numpy], check=True)
    # Everything but NumPy comes from the sound environment, which spares a second install of the framework.
    [packages], [own] = (folder.glob("lib/*/site-packages") for folder in (sound.python.parents[1], broken))
    (own / "framework.pth").write_text(str(packages))
    output = plain_shell(f"run --target {sound.runner.name}@{broken}/bin/python", 2)
    assert len(output.splitlines()) == 1
    assert "does not work in" in output
    assert remedy in output
    assert not (tmp_path / "scattercheck-report" / "result.json").exists()
