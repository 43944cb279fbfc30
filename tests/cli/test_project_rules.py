"""The layout of the source, and the Makefile."""

import ast
import sys

import pytest

FRAMEWORKS = {"torch", "tensorflow", "mindspore", "jax"}
MAY_IMPORT = {"oracles": {"oracles"}, "strategies": {"oracles", "strategies"}, "reports": {"reports"}}


def imports(folder):
    """Each dotted name that is imported, wherever in a file the statement stands."""
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from ((path.name, [*node.module.split("."), alias.name]) for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_point_one_way(repository, folder):
    ours = [(file, name) for file, name in imports(repository / folder) if name[0] == "scattercheck"]
    assert ours
    assert [(file, name) for file, name in ours if not MAY_IMPORT[folder] & set(name[1:2])] == []


@pytest.mark.parametrize(
    ("folder", "packages"), [("oracles", {"scattercheck", "numpy", "ml_dtypes"}), ("conformance/worker", {"numpy"})]
)
def test_oracles_and_workers_need_little(repository, folder, packages):
    assert {name[0] for _, name in imports(repository / folder)} - sys.stdlib_module_names <= packages


@pytest.mark.parametrize("folder", ["conformance", *MAY_IMPORT])
def test_the_controller_imports_no_framework(repository, folder):
    assert not FRAMEWORKS & {name[0] for _, name in imports(repository / folder)}


def test_make_report_succeeds_only_with_a_new_report(shell, repository):
    # -o keeps make from installing into the environment that runs these tests.
    make = ["make", "-f", repository / "Makefile", f"VENV={sys.prefix}", "-o", f"{sys.prefix}/.installed"]
    shell.environment["MAKEFLAGS"] = ""
    for _ in range(2):
        assert "1 violation" in shell("report ARGS='--api toy.scatter_add'", program=make, TOY_FAULTS="duplicates")
    assert "libtoy.so" in shell("report ARGS='--target toy'", 2, program=make, TOY_FAULTS="import")
