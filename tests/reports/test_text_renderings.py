from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
import xmlschema
from markdown_it import MarkdownIt
from synthetic_results import MARKUP, check, finding, gated, result, showcase, support

from scattercheck import test_conformance as suite
from scattercheck.reports.closing import render_closing
from scattercheck.reports.faults_page import render_faults_page
from scattercheck.reports.files import MIB
from scattercheck.reports.junit import render_junit
from scattercheck.reports.result import Verdict
from scattercheck.reports.summary import render_summary
from scattercheck.reports.wording import clipped


def junit(run):
    root = ElementTree.fromstring(render_junit(run).encode())
    xmlschema.validate(root, Path(__file__).with_name("junit.xsd"))
    return root


def outcomes(root):
    return {case.get("name"): "".join(child.tag for child in case) for case in root.iter("testcase")}


def test_junit_fails_only_on_new_violations():
    root = junit(showcase())
    assert outcomes(root) == {
        "torch.scatter [eager]": "failure",
        "torch.scatter [compiled]": "failure",
        "torch.take [eager]": "skipped",
        "torch.put [eager]": "skipped",
        "torch.gather [eager]": "",
        "torch.gather [compiled]": "skipped",
        "row_mul (scattercheck's recipe) [eager]": "failure",
        "mindspore.ops.gather [eager]": "failure",
        "jax.put [eager]": "skipped",
        "run [quick]": "skipped",
    }
    assert [root[0].get(key) for key in ("tests", "failures", "errors", "skipped")] == ["7", "3", "0", "3"]


def test_junit_spells_out_control_characters():
    root = junit(result(checks=(check(), check("broken", Verdict.ERROR, note=MARKUP))))
    assert r"<!-- \x00\x1b[31m \udc80 é" in root.find(".//error").text


def test_junit_of_an_empty_run_is_not_a_pass():
    assert outcomes(junit(result(checks=()))) == {"run [quick]": "error"}


@pytest.mark.parametrize("render", [render_summary, render_faults_page])
def test_markup_stays_text_in_markdown(render):
    page = render(result(finding(summary=MARKUP, api=MARKUP, link="javascript:alert(1)")))
    spans = [span for token in MarkdownIt().enable("table").parse(page) for span in token.children or ()]
    shown = [span.type for span in spans if span.content == clipped(MARKUP, 300)]
    assert shown == ["code_inline", "text"]
    assert not {span.type for span in spans} & {"html_inline", "link_open", "strong_open"}


def test_the_summary_lists_every_standing():
    page = render_summary(showcase())
    titles = [
        "incomplete",
        "New violations (3)",
        "Fixed since",
        "Unconfirmed (1)",
        "Known violations (1)",
        "Differences",
    ]
    assert [page.index(title) for title in titles] == sorted(page.index(title) for title in titles)
    assert "`row_mul` (scattercheck's recipe)" in page


def test_the_summary_fits_a_step_summary_and_says_what_it_left_out():
    known = [finding(f"known{n}", summary="语" * 400, known=True) for n in range(1500)]
    page = render_summary(result(*known, finding("fresh")))
    assert len(page.encode()) < MIB
    assert "summary of fresh" in page
    assert f"{1500 - page.count('repro/known')} more are in report.html" in page


def test_the_faults_page_has_a_row_for_each_confirmed_cause_of_a_framework():
    page = render_faults_page(showcase())
    rows = [line.split(" | ")[1:3] for line in page.splitlines() if line.startswith(("| wrong", "| crash", "| rej"))]
    assert rows == [
        ["`mindspore.ops.gather`", "eager"],
        ["`torch.scatter`", "eager, compiled"],
        ["`torch.take`", "eager"],
    ]
    assert "[docs](https://example.org/scatter)" in page


def test_a_later_run_replaces_only_its_own_checks_on_the_faults_page():
    whole = showcase()
    again = replace(whole, checks=tuple(check for check in whole.checks if check.api == "torch.take"), findings=())
    page = render_faults_page(whole, again)
    assert "Generated from 2 runs" in page
    assert "`torch.scatter`" in page
    assert "`torch.take`" not in page


def test_junit_fails_on_lost_support_and_skips_what_is_rare_or_inconclusive():
    root = junit(gated())
    assert outcomes(root) == {
        "torch.put [eager]": "failure",
        "torch.take [eager]": "skipped",
        "torch.scatter [eager]": "skipped",
        "torch.gather [eager]": "",
        "run [quick]": "skipped",
    }
    assert root.find(".//failure").text.startswith("lost support: floats, int8 (forms tensor, scalar): no kernel")
    messages = [each.get("message") for each in root[0].iter("skipped")]
    assert messages == ["inconclusive: Out of time.", "rare: summary of seldom"]


def test_the_only_api_being_gone_is_a_failure_and_no_error():
    gone = check(verdict=Verdict.UNSUPPORTED, cases=0, lost=(support("int8", error="AttributeError"),))
    run = result(checks=(gone,))
    assert outcomes(junit(run)) == {"torch.scatter [eager]": "failure"}
    assert "    int8 (form default): AttributeError\n\n1 check lost support.\n" in render_closing(run, Path("out"))


def test_the_terminal_of_a_gated_run():
    text = render_closing(gated(), Path("out"), why_incomplete="The budget ended first.")
    assert text.startswith("lost support: torch.put [eager] on torch\n    floats, int8 (forms tensor, scalar): no")
    for part in (
        "; 1 check inconclusive.\n1,230 cases skipped, 2 excused.\n1 known race did not show in this run.\n",
        "1 check was cut short. The budget ended first.",
        "1 baseline entry could not be replayed.\n    stuck: Timed out",
        "`scattercheck baseline update`",
    ):
        assert part in text
    assert not any(part in text for part in ("racy", "Note 4", "\x1b", "\udc80"))
    assert "baseline update" not in render_closing(result(), Path("out"))


def test_a_check_that_lost_much_still_takes_two_lines():
    lost = tuple(support(f"int{n}", form=f"f{n}", variant="static", error=f"error {n}") for n in range(12))
    text = render_closing(result(checks=(check(lost=lost),)), Path("out"))
    what = "    int0 (form f0; variant static); int1 (form f1; variant static); and 10 more: error 0"
    assert text.splitlines()[1:3] == [what, ""]


def test_the_summary_of_a_gated_run():
    page = render_summary(gated())
    for part in (
        "Lost support (1)",
        "Rare (1)",
        "`stuck`",
        "| skipped | no kernel | 1,230 |",
        "Note 5.",
        "Out of time",
    ):
        assert part in page
    for text in (page, render_faults_page(gated())):
        spans = [span for token in MarkdownIt().enable("table").parse(text) for span in token.children or ()]
        assert not {span.type for span in spans} & {"html_inline", "link_open"}


@pytest.mark.parametrize(
    ("api", "outcome", "message"),
    [
        ("torch.put", pytest.fail.Exception, "^lost support: floats, int8"),
        ("torch.take", pytest.skip.Exception, "^inconclusive: Out of time"),
        ("torch.scatter", pytest.xfail.Exception, "^rare: summary of seldom"),
    ],
)
def test_the_outcome_under_pytest(api, outcome, message):
    run = gated()
    [own] = (each for each in run.checks if each.api == api)
    done = SimpleNamespace(check=own, findings=[each for each in run.findings if each.api == api])
    with pytest.raises(BaseException, match=message) as raised:
        suite.test_check(SimpleNamespace(wait_for=lambda key: done), None)
    assert raised.type is outcome
