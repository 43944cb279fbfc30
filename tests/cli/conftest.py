"""Runs the real commands, as processes, in a folder of the test's own."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]


class Shell:
    def __init__(self, folder, path):
        self.folder = folder
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        self.environment = inherited | {"PYTHONPATH": os.pathsep.join(map(str, path)), "SCATTERCHECK_OPTIONS": ""}

    def start(self, line, program=(sys.executable, "-m", "scattercheck"), cwd=None, **environment):
        return subprocess.Popen(
            [*program, *shlex.split(line)],
            cwd=cwd or self.folder,
            env=self.environment | {name: str(value) for name, value in environment.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def __call__(self, line, exits=0, **keywords):
        """The output of a command that must exit with this code, and with no traceback."""
        with self.start(line, **keywords) as process:
            output, _ = process.communicate()
        assert process.returncode == exits, output
        assert "Traceback" not in output, output
        return output

    def pytest(self, line, exits=0, **keywords):
        return self(f"{line} -p no:cacheprovider", exits, program=(sys.executable, "-m", "pytest"), **keywords)

    def result(self, out="scattercheck-report"):
        return json.loads((self.folder / out / "result.json").read_text())

    def substance(self, out="scattercheck-report"):
        """What must not depend on how the work was divided."""
        result = self.result(out)
        checks = [{**check, "seconds": 0} for check in result["checks"]]
        return {**result, "checks": checks, "started": "", "seconds": 0}


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY


@pytest.fixture(scope="session")
def toy_path(tmp_path_factory):
    """With these on PYTHONPATH, the toy framework is installed beside scattercheck."""
    site = tmp_path_factory.mktemp("site")
    (record := site / "toy-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: toy\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(
        "[scattercheck.runners]\ntoy = toy_checks:RUNNER\ntiny = toy_checks:TINY\n"
    )
    return [site, Path(__file__).parent / "toy", REPOSITORY / "examples" / "vendor"]


@pytest.fixture
def shell(tmp_path, toy_path):
    return Shell(tmp_path, toy_path)


@pytest.fixture
def plain_shell(tmp_path):
    """Without the toy framework."""
    return Shell(tmp_path, [])


@pytest.fixture(scope="session")
def faulty(tmp_path_factory, toy_path):
    """A folder with a whole run of the toy framework, which has one fault, and the baseline of that run."""
    shell = Shell(tmp_path_factory.mktemp("faulty"), toy_path)
    shell.output = shell("run --target toy --jobs 1", 1, TOY_FAULTS="duplicates")
    shell("baseline update scattercheck-report --baseline known.json")
    shell.report, shell.baseline = shell.folder / "scattercheck-report", shell.folder / "known.json"
    return shell


@pytest.fixture
def call(tmp_path, monkeypatch, capfd):
    """A command in this process, which is quicker, for those that start nothing."""
    from scattercheck.cli import main

    monkeypatch.chdir(tmp_path)

    def run(line, exits=0):
        try:
            code = main(shlex.split(line))
        except SystemExit as stop:
            code = stop.code
        output = "".join(capfd.readouterr())
        assert code == exits, output
        assert "Traceback" not in output, output
        return output

    return run
