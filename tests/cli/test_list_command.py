"""scattercheck list"""

import sys

import pytest

from scattercheck.cli import COMMANDS
from scattercheck.uncovered import is_of_family


def test_list_shows_the_selected_apis(call):
    header, row = call("list --target torch==2.4.1 --api torch.scatter_add").splitlines()
    assert header.split() == ["API", "Operation", "Modes"]
    assert row.split()[:4] == ["torch.scatter_add", "scatter_elements", "eager", "grad"]


def test_the_page_of_apis_is_current(call, repository):
    page = (repository / "docs" / "apis.md").read_text()
    is_current = page == call("list --markdown")
    assert is_current, "Run: scattercheck list --markdown > docs/apis.md"


def test_uncovered_leaves_out_contracts_and_their_aliases(shell):
    lines = shell("list --uncovered --target toy").splitlines()
    assert lines == ["# toy 1.0 (cpu): 1 name with no contract", "toy.masked_fill"]


def test_uncovered_looks_into_a_real_framework(plain_shell, target):
    names = plain_shell(f"list --uncovered --target torch@{target('torch').python}").splitlines()
    assert "torch.batch_norm_gather_stats" in names
    assert not {"torch.scatter_add", "torch.add"} & set(names)


def test_names_are_matched_by_whole_words():
    assert all(map(is_of_family, ["ResourceScatterNdAdd", "index_put_", "__getitem__", "GatherV2", "put"]))
    assert not any(map(is_of_family, ["input", "compute", "CollectiveGather", "SparseSegmentSumGrad", "gather_p"]))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(call, command):
    assert command in call("--help")
    assert f"usage: scattercheck {command}" in call(f"{command} --help")


@pytest.mark.parametrize("line", ["--help", "run --help", "list", "port torch.scatter_add --to tensorflow"])
def test_quick_commands_import_nothing_slow(plain_shell, line):
    output = plain_shell(line, program=(sys.executable, "-X", "importtime", "-m", "scattercheck"))
    imported = {row.rpartition("|")[2].strip() for row in output.splitlines() if row.startswith("import time:")}
    assert "argparse" in imported
    assert not imported & {"numpy", "hypothesis", "rich", "jinja2", "pytest"}
