"""The layout of the source, and the Makefile."""

import ast
import sys
from collections import Counter

import pytest

FRAMEWORKS = {"torch", "tensorflow", "mindspore", "jax"}
STAGES = ("plan", "generate", "execute", "classify", "reproduce", "triage", "describe")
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


def test_each_stage_of_the_engine_imports_only_those_before_it(repository):
    engine = repository / "conformance" / "engine"
    assert {path.parent.name for path in engine.glob("*/__init__.py")} == set(STAGES)
    for number, stage in enumerate(STAGES, 1):
        used = {name[2] for _, name in imports(engine / stage) if name[:2] == ["scattercheck", "engine"]}
        assert used <= set(STAGES[:number]), stage


@pytest.mark.parametrize(("folder", "later"), [("engine", "porting"), ("modes", "engine"), ("modes", "runners")])
def test_the_engine_is_in_no_cycle(repository, folder, later):
    assert not [file for file, name in imports(repository / "conformance" / folder) if name[1:2] == [later]]


def test_no_two_classes_have_one_name(repository):
    files = (path for folder in ("conformance", *MAY_IMPORT) for path in (repository / folder).rglob("*.py"))
    names = Counter(n.name for path in files for n in ast.parse(path.read_text()).body if isinstance(n, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1] == []


def test_make_report_succeeds_only_with_a_new_report(shell, repository):
    # -o keeps make from installing into the environment that runs these tests.
    make = ["make", "-f", repository / "Makefile", f"VENV={sys.prefix}", "-o", f"{sys.prefix}/.installed"]
    shell.environment["MAKEFLAGS"] = ""
    for _ in range(2):
        assert "1 violation" in shell("report ARGS='--api toy.scatter_add'", program=make, TOY_FAULTS="duplicates")
    assert "libtoy.so" in shell("report ARGS='--target toy'", 2, program=make, TOY_FAULTS="import")
