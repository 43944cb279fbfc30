import json
from argparse import ArgumentParser
from dataclasses import replace

import pytest
from synthetic_results import MARKUP, check, finding, result, stored, support, target, witness

from scattercheck.cli import baseline as command
from scattercheck.oracles import dtype_names
from scattercheck.reports.baseline import Baseline, read_baseline, update_baseline, write_baseline
from scattercheck.reports.dtype_families import FAMILIES
from scattercheck.reports.files import ReportError
from scattercheck.reports.result import Verdict
from scattercheck.reports.store import encode_result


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
    [entry] = update_baseline(old, result(finding(witness=witness(7), known=True))).entries
    assert (entry.reason, entry.link, entry.witness) == ("why", "where", witness(7))


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        pytest.param([run("2.9", "a"), run("2.9")], {"a": ("2.9",)}, id="absent but not replayed"),
        pytest.param([run("2.9", "ab"), run("2.9", fixed="a")], {"b": ("2.9",)}, id="fixed"),
        pytest.param([run("2.10", "a"), run("2.9", "a")], {"a": ("2.9", "2.10")}, id="two versions"),
        pytest.param([run("2.9", "a"), run("2.10", "a"), run("2.10", fixed="a")], {"a": ("2.9",)}, id="fixed in one"),
        pytest.param([run("2.9", "a"), run("2.10", fixed="a")], {"a": ("2.9",)}, id="fixed by an upgrade"),
        pytest.param([run("2.9", "a"), run("2.8", fixed="a")], {"a": ("2.9",)}, id="absent from an older version"),
        pytest.param(
            [run("2.9", "a"), run("2.10", "b"), run("2.10", "b", fixed="a"), run("2.11", fixed="ab")],
            {"a": ("2.9",), "b": ("2.10",)},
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
        ('"trigger"', '"triger"', '"triger"'),
        ('"schema": 2', '"schema": 2, "note": ""', '"note"'),
        ('"reason": ""', '"reason": "mine", "reason": ""', '"reason" appears twice in entry a'),
        ('"id": "b"', '"id": "a"', "id a appears 2 times"),
        ('"link": "",', '"link": ""', r"line \d+"),
        ('"schema": 2', '"schema": 3', "newer"),
        ('"entries"', '"checks"', "not a scattercheck baseline"),
    ],
)
def test_a_bad_edit_is_named(path, old, new, cause):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(ReportError, match=cause):
        read_baseline(path)


def test_a_witness_is_written_without_its_defaults(path):
    baseline = update_baseline(None, result(finding(witness=stored("int8"))))
    write_baseline(baseline, path)
    assert read_baseline(path) == baseline
    assert not any(f'"{name}"' in path.read_text() for name in ("rounds", "fills", "patches", "other_triggers"))


def test_format_1_implies_where_an_entry_was_absent(path):
    def entry(name, *versions, **fields):
        shared = {"framework": "torch", "device": "cpu", "api": "f", "mode": "eager", "kind": "crash"}
        return shared | {"id": name, "versions": versions} | fields

    entries = [
        entry("old", "2.9"),
        entry("new", "2.10+cpu", framework="Torch"),
        entry("race", "2.9", witness={"steps": [], "rounds": 9}),
        entry("elsewhere", "2.9", mode="grad"),
    ]
    for schema, absent in {1: ("2.10+cpu",), 2: ()}.items():
        path.write_text(json.dumps({"schema": schema, "entries": entries}))
        assert [each.absent for each in read_baseline(path).entries] == [absent, (), (), ()]


def test_what_worked_takes_a_line_for_each_group(path):
    def works(dtypes, variant):
        return tuple(support(*dtypes, form=form, variant=variant) for form in "ab")

    checks = (
        check(works=works(dtype_names.ALL, "eager")),
        check(mode="compiled", works=works(dtype_names.ALL, "static")),
        check(mode="grad", works=works((*dtype_names.FLOATS, "complex64"), "grad")),
    )
    baseline = None
    for version in ("2.10+cpu", "2.9"):
        baseline = update_baseline(baseline, result(checks=checks, targets=(target(version=version),)))
    write_baseline(baseline, path)
    assert read_baseline(path) == baseline
    assert [line.strip() for line in path.read_text().splitlines() if '"api"' in line or '"releases"' in line] == [
        '"releases": ["2.9", "2.10"],',
        '{"api": "torch.scatter", "modes": ["compiled/static", "eager"], "forms": ["a", "b"], "dtypes": ["all"]},',
        '{"api": "torch.scatter", "modes": ["grad"], "forms": ["a", "b"], "dtypes": ["floats", "complex64"]}',
    ]


def test_the_families_are_those_of_the_oracles():
    assert {name: getattr(dtype_names, name.upper()) for name in FAMILIES} == FAMILIES


def test_the_command_says_what_changed(tmp_path, monkeypatch, capsys):
    def update(version, *findings, **fields):
        made = result(*findings, checks=(check(**fields),), targets=(target(version=version),))
        (tmp_path / "result.json").write_bytes(encode_result(made))
        assert command.main(parser.parse_args(["update", "result.json", "--baseline", "known.json"])) == 0
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    command.add_arguments(parser := ArgumentParser())
    said = update("2.9", finding(), works=(support("int8", "bool"),))
    assert all(part in said for part in ("1 added, 0 removed, 1 in all", "2 combinations", "0 dropped"))
    said = update("2.10", fixed=("a",), refuses=(support("bool"),))
    assert all(part in said for part in ("0 removed", "1 marked as fixed", "0 combinations", "1 dropped"))
