from pathlib import Path
from xml.etree import ElementTree

import pytest
import xmlschema
from markdown_it import MarkdownIt
from synthetic_results import MARKUP, check, finding, result, showcase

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
