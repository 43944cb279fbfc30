import pytest
from synthetic_results import behaviour, check, finding, result, target

from scattercheck.reports.diff import diff, render_diff
from scattercheck.reports.result import Verdict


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
        *(result(checks=(check(verdict=v),)) for v in (Verdict.UNRUN, Verdict.ERROR, Verdict.UNSUPPORTED)),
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

    changes = diff(run(True, "raises"), run(False, "wraps"))
    assert [(c.api, c.topic, c.old, c.new) for c in changes.changes] == [
        ("a", "dtype int8", "supported", "unsupported"),
        ("b", "support", "supported", "unsupported"),
        ("a", "negative index", "raises", "wraps"),
    ]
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
