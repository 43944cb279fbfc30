"""scattercheck and the vendor example, really installed outside the checkout."""

import shutil
import subprocess
import sys
import zipfile

import pytest
from uv import find_uv_bin


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture
def source(repository, tmp_path):
    """A copy of the working tree, without what git ignores."""
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=repository).split("\0"):
        if (repository / name).is_file():
            (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(repository / name, tmp_path / "source" / name)
    return tmp_path / "source"


def install(folder, *requirements):
    run(find_uv_bin(), "venv", "--quiet", "--python", sys.executable, folder / "env", cwd=folder)
    run(find_uv_bin(), "pip", "install", "--quiet", "--python", folder / "env", *requirements, cwd=folder)
    return folder / "env" / "bin"


def test_a_wheel_runs_the_vendor_example(plain_shell, source, tmp_path, target):
    run(find_uv_bin(), "build", "--quiet", "--python", sys.executable, cwd=source)
    [wheel] = source.glob("dist/*.whl")
    places = {"conformance": "", "oracles": "oracles/", "reports": "reports/", "strategies": "strategies/"}
    files = {
        f"scattercheck/{place}{path.relative_to(source / folder)}"
        for folder, place in places.items()
        for path in (source / folder).rglob("*.*")
    }
    with zipfile.ZipFile(wheel) as archive:
        assert files == {name for name in archive.namelist() if name.startswith("scattercheck/")}

    example = source / "examples" / "vendor"
    assert sum(len(path.read_text().splitlines()) for path in example.iterdir()) < 100
    programs = install(tmp_path, wheel, example)
    shutil.rmtree(source)
    assert "1 violation." in plain_shell("run", 1, program=[programs / "scattercheck"])
    verdicts = {check["api"]: check["verdict"] for check in plain_shell.result()["checks"]}
    assert verdicts == {"acme.gather": "conforms", "acme.scatter_add": "violation"}

    options = f"--target torch@{target('torch').python} --api torch.ops.aten.gather --mode eager"
    output = plain_shell("--pyargs scattercheck", program=[programs / "pytest"], SCATTERCHECK_OPTIONS=options)
    assert "1 passed" in output


def test_an_install_from_a_git_url_runs(plain_shell, source, tmp_path, target):
    run("git", "init", "--quiet", cwd=source)
    run("git", "add", ".", cwd=source)
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    run("git", *settings, "commit", "--quiet", "--message", "Copy", cwd=source)
    programs = install(tmp_path, f"git+{source.as_uri()}")
    spec = f"torch=={target('torch').runner.tested}"
    target(spec)
    plain_shell("run --no-install --api torch.gather --mode eager", program=[programs / "scattercheck"])
    result = plain_shell.result()
    assert [each["id"] for each in result["targets"]] == ["torch"]
    assert result["checks"][0]["cases"] > 100
    assert {port["api"] for port in result["ports"]} == {"torch.gather"}
    assert result["claims"] == []
