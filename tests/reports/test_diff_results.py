from argparse import Namespace
from dataclasses import replace

import pytest
from synthetic_results import behaviour, check, finding, result, stored, support, target, witness

from scattercheck.cli import diff as command
from scattercheck.reports.diff import diff, render_diff
from scattercheck.reports.result import Kind, Verdict
from scattercheck.reports.store import encode_result


def ids(findings):
    return [each.id for each in findings]


def test_regressions_and_fixes_across_versions():
    old = result(finding("stays"), finding("fixed"), finding("flaky", reproduced=0))
    found = [finding("stays"), finding("new"), finding("rare", reproduced=0), finding("d", verdict=Verdict.DIFFERENCE)]
    changes = diff(old, result(*found, targets=(target(version="2.17.0"),)))
    assert (ids(changes.regressions), ids(changes.fixes), ids(changes.unconfirmed)) == (["new"], ["fixed"], ["rare"])
    text = render_diff(changes)
    assert "torch 2.16.0 (cpu) -> torch 2.17.0 (cpu)" in text
    assert "Regressions (1)\n  torch: torch.scatter [eager] wrong-value: summary of new" in text
    assert text.endswith("1 regression in 1 check that both runs made.")


@pytest.mark.parametrize(
    "other",
    [
        *(result(checks=(check(verdict=v),)) for v in (Verdict.UNRUN, Verdict.ERROR)),
        result(checks=(check(mode="grad"),)),
        result(checks=(check(target="jax"),)),
        result(targets=(target(device="cuda"),)),
    ],
)
def test_a_check_that_one_side_did_not_make_proves_nothing(other):
    forward, backward = diff(result(finding()), other), diff(other, result(finding()))
    assert (ids(forward.fixes), ids(forward.not_checked)) == ([], ["a"])
    assert (ids(backward.regressions), ids(backward.newly_checked)) == ([], ["a"])
    assert "nothing was compared" in render_diff(forward)


def test_changed_behaviour():
    def run(supported, observed):
        checks = (
            check("a", dtypes={"int8": supported, "bool": True}),
            check("b", Verdict.CONFORMS if supported else Verdict.UNSUPPORTED),
        )
        return result(checks=checks, behaviours=(behaviour("torch", "a", observed),))

    changes = diff(run(False, "raises"), run(True, "wraps"))
    assert [(c.api, c.topic, c.old, c.new) for c in changes.changes] == [
        ("a", "dtype int8", "unsupported", "supported"),
        ("b", "support", "unsupported", "supported"),
        ("a", "negative index", "raises", "wraps"),
    ]
    assert not changes.lost
    assert "torch: a [eager] negative index: raises -> wraps" in render_diff(changes)


@pytest.mark.parametrize(
    ("old", "new", "pairs"),
    [
        ("2.4 2.16", "2.16 2.4", [("2.16", "2.16"), ("2.4", "2.4")]),
        ("2.4 2.16", "2.5 2.17", [("2.4", "2.5"), ("2.16", "2.17")]),
        ("2.4 2.16", "2.17", [("2.16", "2.17"), ("2.4", None)]),
        ("2.16", "2.4 2.16", [("2.16", "2.4"), ("2.16", "2.16")]),
    ],
)
def test_several_versions_are_paired(old, new, pairs):
    def run(versions):
        return result(checks=(), targets=tuple(target(f"torch-{version}", version) for version in versions.split()))

    assert [(a and a.version, b and b.version) for a, b in diff(run(old), run(new)).pairs] == pairs


def test_unlike_runs_are_flagged_and_escape_codes_are_shown_as_text():
    text = render_diff(diff(result(), result(finding(summary="\x1b[2J"), seed=1, complete=False)))
    assert all(part in text for part in ("differ in seed", "new run is incomplete", r"\x1b[2J"))


def fault(name, *dtypes, **fields):
    return finding(name, witness=stored(*dtypes, **fields))


def run_with(*findings, **fields):
    checks = (check(), check(mode="sequence"))
    return result(*findings, **{"checks": checks} | fields)


RACE = fault("race", rounds=50)
OLD_STYLE = finding("old", witness=replace(witness(), trigger={"form": ("a",), "outlier.index": ("x",), "rank": 2}))


@pytest.mark.parametrize(
    ("old", "new", "regressions", "fixes"),
    [
        pytest.param([fault("a", "int8")], [fault("b", "int8")], [], [], id="another id"),
        pytest.param([fault("a", "int8")], [fault("a", "int8", "bool")], ["a"], [], id="wider"),
        pytest.param([fault("a", "int8", "bool")], [fault("b", "int8")], [], [], id="narrower"),
        pytest.param([fault("a", "int8")], [fault("a", "bool")], ["a"], ["a"], id="moved"),
        pytest.param([fault("a", "int8")], [fault("a", "int8", symptom="assert")], ["a"], ["a"], id="another symptom"),
        pytest.param([fault("a")], [replace(fault("a"), kind=Kind.CRASH)], ["a"], ["a"], id="another kind"),
        pytest.param([fault("a")], [replace(fault("a"), mode="sequence")], ["a"], ["a"], id="another mode"),
        pytest.param([RACE], [RACE, fault("b", "int16")], ["b"], [], id="a race takes no blame"),
        pytest.param([RACE], [replace(RACE, id="b", mode="sequence")], [], [], id="a race in another mode"),
        pytest.param([RACE], [], [], [], id="a race that did not show"),
        pytest.param([replace(fault("a"), rare=True)], [], [], [], id="a rare fault that did not show"),
        pytest.param(
            [fault("a", "int8"), fault("b", "bool")],
            [fault("c", "int8", other_triggers=({"dtype": ("bool",)},))],
            [],
            [],
            id="covered between them",
        ),
        pytest.param([finding("a", witness=None)], [fault("a"), fault("b")], ["b"], [], id="no witness"),
        pytest.param([OLD_STYLE], [fault("a", trigger={"outlier.0": ("y",)})], [], [], id="across formats"),
        pytest.param([OLD_STYLE], [fault("a", "int8")], ["a"], ["old"], id="other topics across formats"),
    ],
)
def test_faults_are_matched_by_trigger_and_symptom(old, new, regressions, fixes):
    changes = diff(run_with(*old), run_with(*new))
    assert (ids(changes.regressions), ids(changes.fixes)) == (regressions, fixes)


def test_a_rare_finding_is_no_regression():
    changes = diff(result(), result(replace(RACE, rare=True)))
    assert (ids(changes.regressions), ids(changes.unconfirmed)) == ([], ["race"])


def test_a_check_that_was_cut_short_shows_only_what_it_found():
    full, short = result(fault("a", "int8")), (check(verdict=Verdict.INCONCLUSIVE, cut_short="budget"),)
    forward, backward = diff(full, result(checks=short)), diff(result(checks=short), full)
    assert (ids(forward.fixes), ids(forward.not_checked)) == ([], ["a"])
    assert (ids(backward.regressions), ids(backward.newly_checked)) == ([], ["a"])
    assert ids(diff(full, result(fault("b", "bool"), checks=short)).regressions) == ["b"]
    finished = result(checks=(check(verdict=Verdict.INCONCLUSIVE),))
    assert ids(diff(finished, full).regressions) == ids(diff(full, finished).fixes) == ["a"]


WORKS = check(works=(support("int8", "bool"),), dtypes={"int8": True, "bool": True})
REFUSES = check(refuses=(support("int8", "int16", error="no kernel"),), dtypes={"int8": False, "int16": False})


@pytest.mark.parametrize(
    ("schema", "new", "row"),
    [
        (2, REFUSES, "int8 (form default): no kernel"),
        (1, REFUSES, "int8\n"),
        (2, check(verdict=Verdict.UNSUPPORTED, cases=0, note="It is gone."), "bool, int8: It is gone."),
        (2, check(refuses=(support("int8", form="other"),)), None),
        (2, check(cut_short="budget"), None),
        (2, WORKS, None),
    ],
)
def test_lost_support_is_a_regression(schema, new, row, tmp_path, capsys):
    (tmp_path / "old").write_bytes(encode_result(result(checks=(WORKS,), schema=schema)))
    (tmp_path / "new").write_bytes(encode_result(result(checks=(new,))))
    assert command.main(Namespace(old=tmp_path / "old", new=tmp_path / "new")) == (1 if row else 0)
    expected = f"Regressions (1)\n  torch: torch.scatter [eager] lost support: {row}" if row else "0 regressions"
    assert expected in capsys.readouterr().out


def test_an_unsupported_check_neither_fixes_nor_dates_a_fault():
    other = result(checks=(check(verdict=Verdict.UNSUPPORTED),))
    forward, backward = diff(result(finding()), other), diff(other, result(finding()))
    assert (ids(forward.fixes), ids(forward.not_checked)) == ([], ["a"])
    assert (ids(backward.regressions), ids(backward.newly_checked)) == ([], ["a"])


def test_a_form_that_gains_support_is_a_change():
    changes = diff(result(checks=(check(refuses=(support("int8"),)),)), result(checks=(WORKS,)))
    assert [(each.topic, each.new) for each in changes.changes] == [("form default with int8", "supported")]
