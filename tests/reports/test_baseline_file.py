from dataclasses import replace

import pytest
from synthetic_results import MARKUP, check, finding, result, target, witness

from scattercheck.reports.baseline import Baseline, read_baseline, update_baseline, write_baseline
from scattercheck.reports.files import ReportError
from scattercheck.reports.result import Verdict


def run(version, shows="", fixed=""):
    """A run of one version, in which each letter is a finding's id."""
    return result(*map(finding, shows), checks=(check(fixed=tuple(fixed)),), targets=(target(version=version),))


def versions_after(*results):
    baseline = None
    for each in results:
        baseline = update_baseline(baseline, each)
    return {entry.id: entry.versions for entry in baseline.entries}


def test_only_violations_go_in_sorted():
    baseline = update_baseline(None, result(finding("b"), finding("c", verdict=Verdict.DIFFERENCE), finding("a")))
    assert [entry.id for entry in baseline.entries] == ["a", "b"]


def test_reason_and_link_survive_a_new_witness():
    [entry] = update_baseline(None, result(finding())).entries
    old = Baseline(entries=(replace(entry, reason="why", link="where"),))
    assert update_baseline(old, result(finding(summary="reworded"))) == old
    [entry] = update_baseline(old, result(finding(witness=witness(7)))).entries
    assert (entry.reason, entry.link, entry.witness) == ("why", "where", witness(7))


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        pytest.param([run("2.9", "a"), run("2.9")], {"a": ("2.9",)}, id="absent but not replayed"),
        pytest.param([run("2.9", "ab"), run("2.9", fixed="a")], {"b": ("2.9",)}, id="fixed"),
        pytest.param([run("2.10", "a"), run("2.9", "a")], {"a": ("2.9", "2.10")}, id="two versions"),
        pytest.param([run("2.9", "a"), run("2.10", "a"), run("2.10", fixed="a")], {"a": ("2.9",)}, id="fixed in one"),
        pytest.param([run("2.9", "a"), run("2.10", fixed="a")], {}, id="fixed by an upgrade"),
        pytest.param([run("2.9", "a"), run("2.8", fixed="a")], {"a": ("2.9",)}, id="absent from an older version"),
        pytest.param(
            [run("2.9", "a"), run("2.10", "b"), run("2.10", "b", fixed="a"), run("2.11", fixed="ab")],
            {"a": ("2.9",)},
            id="belongs to a version that did not run",
        ),
        pytest.param([run("2.9.dev1", "a"), run("2.9.dev2", "a"), run("2.9.dev3", fixed="a")], {}, id="nightlies"),
    ],
)
def test_what_an_update_erases(runs, expected):
    assert versions_after(*runs) == expected


def test_an_entry_stays_while_any_target_shows_it():
    both = result(
        finding(target="torch-old"),
        checks=(check(fixed=("a",)), check(target="torch-old")),
        targets=(target(version="2.10"), target("torch-old", "2.9")),
    )
    assert versions_after(run("2.10", "a"), both) == {"a": ("2.9",)}


@pytest.fixture
def path(tmp_path):
    write_baseline(update_baseline(None, result(finding("a", summary=MARKUP), finding("b"))), tmp_path / "known.json")
    return tmp_path / "known.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_round_trip(path, encoding):
    written = path.read_text("utf-8")
    path.write_text(written, encoding, newline="\r\n")
    baseline = read_baseline(path)
    assert (baseline.entries[0].summary, baseline.entries[0].witness) == (MARKUP, witness())
    write_baseline(baseline, path)
    assert path.read_text("utf-8") == written
    assert all('"steps"' in line and '"trigger"' in line for line in written.splitlines() if '"witness"' in line)


def test_an_empty_baseline_round_trips(path):
    write_baseline(Baseline(), path)
    assert read_baseline(path) == Baseline()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"reason"', '"raeson"', r'"raeson" at `\$.entries\[0\]`; the nearest is "reason"'),
        ('"fills"', '"fils"', '"fils"'),
        ('"schema": 1', '"schema": 1, "note": ""', '"note"'),
        ('"reason": ""', '"reason": "mine", "reason": ""', '"reason" appears twice in entry a'),
        ('"id": "b"', '"id": "a"', "id a appears 2 times"),
        ('"link": "",', '"link": ""', r"line \d+"),
        ('"schema": 1', '"schema": 2', "newer"),
        ('"entries"', '"checks"', "not a scattercheck baseline"),
    ],
)
def test_a_bad_edit_is_named(path, old, new, cause):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(ReportError, match=cause):
        read_baseline(path)
