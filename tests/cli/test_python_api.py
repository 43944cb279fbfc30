"""scattercheck.check"""

import importlib
import re
import subprocess
import sys

import pytest

import scattercheck
from scattercheck import Index, Operation, Reducer, Rules, UsageError

RULES = Rules(negative=Index.RAISES)
MODULE = """
def fill(x, mask, value, padding="none"):
    assert padding == "none"
    x.masked_fill_(mask, value)

def misnamed(tensor, index):
    pass

def absent(x, axis, index):
    raise NotImplementedError("later")
"""


@pytest.fixture
def acme(monkeypatch, repository):
    monkeypatch.syspath_prepend(repository / "examples" / "vendor")
    return importlib.import_module("acme")


@pytest.fixture
def mine(monkeypatch, tmp_path):
    (tmp_path / "my_operators.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("my_operators")
    del sys.modules["my_operators"]


def test_a_sound_function_has_no_findings(acme):
    assert scattercheck.check(acme.gather, "gather_elements", RULES) == []


def test_a_fault_comes_with_a_script_that_shows_it(acme, tmp_path):
    rules = RULES.but(reducer=Reducer.ADD)
    [finding] = scattercheck.check(acme.scatter_add, Operation.SCATTER_ELEMENTS, rules, out=tmp_path)
    assert (finding.api, finding.kind) == ("acme.scatter_add", "wrong-value")
    script = subprocess.run([sys.executable, tmp_path / finding.reproducer], capture_output=True, text=True)
    assert (script.returncode, script.stderr) == (1, "")


def test_a_function_of_real_tensors_that_works_in_place(mine, target):
    spec = f"torch@{target('torch').python}"
    findings = scattercheck.check(mine.fill, Operation.WHERE, Rules(), writes="x", target=spec)
    assert not {"wrong-value", "mutates-input"} & {finding.kind for finding in findings}


def test_what_cannot_be_checked_is_an_error_and_not_a_pass(mine):
    for function, operation, message in [
        (lambda x, index: x, "gather_nd", "top level of a module"),
        (mine.misnamed, "gather_nd", "The parameter tensor needs a default"),
        (mine.absent, "gather", "There is no operation 'gather'"),
        (mine.absent, "gather_elements", "could not be checked"),
    ]:
        with pytest.raises(UsageError, match=message):
            scattercheck.check(function, operation)


def test_the_script_in_the_manual_prints_what_it_says(plain_shell, repository, tmp_path):
    page = (repository / "docs" / "extending.md").read_text()
    script, printed = re.search(r"```python\n(# check_mine.py\n.*?)```\s*```text\n(.*?)```", page, re.S).groups()
    (tmp_path / "check_mine.py").write_text(script)
    assert plain_shell("check_mine.py", program=[sys.executable]) == printed
