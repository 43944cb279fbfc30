"""An error in a baseline names the entry to look at."""

import re

import pytest

from scattercheck.reports.baseline import Baseline, Entry, read_baseline, write_baseline
from scattercheck.reports.files import ReportError
from scattercheck.reports.result import Kind
from scattercheck.reports.witness import Step, Witness


@pytest.fixture
def path(tmp_path):
    common = {"framework": "toy", "device": "cpu", "api": "toy.gather", "mode": "eager", "kind": Kind.CRASH}
    witness = Witness(steps=(Step(choices={"form": "default"}, fills=3),))
    entries = Entry(id="a", **common), Entry(id="b", reason="mine", witness=witness, **common), Entry(id="c", **common)
    write_baseline(Baseline(entries=entries), tmp_path / "known.json")
    return tmp_path / "known.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("marker", ["<<<<<<< HEAD", "=======", ">>>>>>> theirs", "||||||| base"])
@pytest.mark.parametrize(("beside", "shift"), [('"mine"', 0), ('"id": "b"', 0), ('"id": "b"', -1), ('"steps"', 1)])
def test_a_conflict_marker(path, encoding, marker, beside, shift):
    lines = path.read_text().splitlines()
    position = next(number for number, line in enumerate(lines) if beside in line) + shift
    lines.insert(position, marker)
    path.write_text("\r\n".join(lines), encoding)
    with pytest.raises(ReportError, match=rf"merge-conflict marker on line {position + 1}, in or next to entry b\."):
        read_baseline(path)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"mine"', "5", "Expected `str`, got `int`"),
        ('"reason": "mine"', '"why": "mine"', 'unknown key "why"'),
        ('"fills": 3', '"fills": "3"', "Expected `int`"),
        ('"fills": 3', '"fills": 3, "fills": 2', '"fills" appears twice'),
        ('"mine"', '"a "quoted" word"', "is not JSON"),
    ],
)
def test_a_mistake_in_an_entry(path, old, new, cause):
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(ReportError, match=rf"{re.escape(cause)}.* entry b\b"):
        read_baseline(path)
