import pytest
from synthetic_results import check, finding, gated, result, showcase, support, target

from scattercheck.reports.result import Kind, Verdict
from scattercheck.reports.status import Harm, caveats, count, exit_code, extent, group_by_cause, headline


@pytest.mark.parametrize(
    ("run", "code"),
    [
        (result(), 0),
        (result(finding()), 1),
        (result(finding(recipe=True)), 1),
        (result(finding(known=True)), 0),
        (result(finding("a", known=True, cause="one"), finding("b", cause="one")), 1),
        (result(finding(reproduced=0)), 0),
        (result(finding(verdict=Verdict.DIFFERENCE)), 0),
        (result(finding(), checks=(check(), check("other", Verdict.ERROR))), 2),
        (result(checks=()), 2),
        (result(finding(rare=True)), 1),
        (result(finding(rare=True, tolerated=True)), 0),
        (result(checks=(check(lost=(support("int8"),)),)), 1),
        (result(checks=(check(verdict=Verdict.UNSUPPORTED, cases=0, lost=(support("int8"),)),)), 1),
        (result(checks=(check(lost=(support("int8"),)), check("other", Verdict.ERROR))), 2),
        (result(checks=(check(verdict=Verdict.INCONCLUSIVE),)), 0),
        (result(checks=(check(verdict=Verdict.INCONCLUSIVE, cases=0),)), 2),
        (result(checks=(check("a", Verdict.UNSUPPORTED), check("b", Verdict.UNRUN))), 2),
    ],
)
def test_exit_code(run, code):
    assert exit_code(run) == code


def test_causes_are_grouped_within_a_target_worst_first():
    findings = [
        finding("difference", verdict=Verdict.DIFFERENCE),
        finding("unconfirmed", reproduced=0),
        finding("known", known=True),
        finding("crash", kind=Kind.CRASH),
        finding("compiled", cause="one", mode="compiled"),
        finding("eager", cause="one"),
        finding("elsewhere", cause="one", target="torch-old"),
    ]
    groups = [[each.id for each in cause.findings] for cause in group_by_cause(findings)]
    assert groups == [["eager", "compiled"], ["elsewhere"], ["crash"], ["known"], ["unconfirmed"], ["difference"]]


def test_counts_and_their_wording():
    run = showcase()
    counts = count(run)
    assert headline(run, counts) == "3 new violations, 1 known, 1 unconfirmed, 1 fixed, 1 difference"
    assert extent(run, counts) == "700 cases in 7 checks of 5 APIs on 3 targets"
    assert caveats(run, counts) == ["This run is incomplete: 1 check did not run."]
    assert counts.harms == {Harm.SILENT: 2, Harm.CRASH: 1}
    assert counts.new_harms == {Harm.SILENT: 1, Harm.CRASH: 1}


def test_the_wording_of_a_gated_run():
    run = gated()
    counts = count(run)
    assert headline(run, counts) == "1 check lost support, no new violations, 1 rare, 1 fixed"
    incomplete, script, note, *_, more, entries = caveats(run, counts)
    assert incomplete == "This run is incomplete: 1 check was cut short."
    assert script.startswith("1 reproducer does not show its fault")
    assert note.startswith("No check fits")
    assert (more, entries) == ("The report has 2 more notes.", "1 baseline entry could not be replayed.")


@pytest.mark.parametrize(
    ("others", "complete", "caveat"),
    [
        (
            (check("c", Verdict.UNRUN),),
            False,
            "This run is incomplete: 1 check did not run and 2 checks were cut short.",
        ),
        ((), True, "2 checks were cut short."),
    ],
)
def test_checks_that_were_cut_short_are_counted(others, complete, caveat):
    run = result(checks=(check("a", cut_short="x"), check("b", cut_short="x"), *others), complete=complete)
    assert caveats(run, count(run)) == [caveat]


def test_a_target_without_checks_is_not_counted():
    run = result(targets=(target(), target("jax")))
    assert extent(run, count(run)).endswith("on 1 target")


def test_an_aliased_input_is_a_silent_wrong_answer():
    assert count(result(finding(kind=Kind.ALIASES_INPUT))).harms == {Harm.SILENT: 1}
