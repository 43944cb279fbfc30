"""report.html, driven in headless Chromium."""

import os
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright
from synthetic_results import MARKUP, check, detailed, finding, gated, result, showcase

from scattercheck.reports.files import write_atomic
from scattercheck.reports.page import render_page
from scattercheck.reports.result import Coverage

VIEWS = ["overview", "findings", "matrix", "checks", "behaviours", "dtypes", "inputs", "porting", "claims"]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        stop = pytest.fail if os.environ.get("SCATTERCHECK_REQUIRE_BROWSER") == "1" else pytest.skip
        stop("the tests of report.html need chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report. The test fails on any console error, and on any request but for the file itself."""
    report = tmp_path / "report.html"
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], offline=True)
    page = context.new_page()
    problems = []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda request: request.url.startswith(report.as_uri()) or problems.append(request.url))

    def open_report(address="", run=None):
        write_atomic(report, render_page(run or showcase()))
        page.goto(f"{report.as_uri()}#{address}")
        return page

    yield open_report
    context.close()
    assert not problems


def listed(page):
    return page.locator(".finding .api")


def go(page, view):
    page.locator(f"nav a[href='#{view}']").click()
    expect(page.locator("nav [aria-current]")).to_have_attribute("href", f"#{view}")


def test_the_first_screen(visit):
    page = visit()
    expect(page.locator("h1")).to_contain_text("3 new violations, 1 known")
    expect(page.get_by_role("alert")).to_contain_text("incomplete")
    expect(listed(page)).to_have_text(["torch.scatter", "mindspore.ops.gather", "row_mul", "torch.take", "torch.put"])
    expect(listed(page).first).to_be_in_viewport()
    page.get_by_role("link", name="2 (1 new) silent wrong answers").click()
    expect(listed(page)).to_have_text(["torch.scatter", "torch.take"])


@pytest.mark.parametrize(
    ("field", "value", "apis"),
    [
        ("framework", "mindspore", ["mindspore.ops.gather"]),
        ("verdict", "difference", ["jax.put"]),
        ("kind", "rejects-valid", ["row_mul"]),
        ("mode", "compiled", ["torch.scatter"]),
        ("operation", "take", ["torch.take"]),
    ],
)
def test_filters_survive_a_reload(visit, field, value, apis):
    page = visit("findings")
    page.locator(f"select[name={field}]").select_option(value)
    expect(listed(page)).to_have_text(apis)
    page.reload()
    expect(listed(page)).to_have_text(apis)
    page.get_by_role("link", name="Clear").click()
    expect(listed(page)).to_have_count(6)


def test_new_only(visit):
    page = visit("findings")
    page.get_by_label("New only").check()
    expect(listed(page)).to_have_text(["torch.scatter", "mindspore.ops.gather", "row_mul"])


def test_search_and_open_by_keyboard(visit):
    page = visit()
    page.keyboard.press("/")
    page.keyboard.type("FLAKY torch")
    expect(listed(page)).to_have_text(["torch.put"])
    for _ in range(page.locator("#filters :is(input, select, a)").count()):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".detail")).to_contain_text("Unconfirmed: it did not show again in 5 attempts")


def test_the_matrix_tells_states_apart_without_colour_and_leads_to_findings(visit):
    page = visit("matrix")
    signs = {"1 conforms": "✓1/1", "1 unsupported": "∅", "1 not run": "…", "1 known violation": "●0/1"}
    for label, sign in signs.items():
        expect(page.get_by_role("link", name=label)).to_have_text(sign)
    page.get_by_role("link", name="take, torch 2.16.0 (cpu), eager").click()
    page.get_by_role("link", name="summary of old").click()
    expect(page.locator(".detail")).to_contain_text("Reported.")
    page.go_back()
    expect(page.locator("#view tbody tr")).to_have_count(1)


def test_lost_support_and_what_was_left_out(visit):
    page = visit(run=gated())
    expect(page.locator("h1")).to_have_text("1 check lost support, no new violations, 1 rare, 1 fixed")
    expect(page.locator("header")).to_contain_text("1,230 cases skipped, 2 excused. 1 known race did not show")
    expect(page.locator("header li")).to_have_text(["Note 4.", "Note 5."])
    expect(page.locator(".targets td.number")).to_have_text(["4", "400", "1,230", "2"])
    expect(page.get_by_role("group", name="Lost support")).to_contain_text("floats, int8 (forms tensor, scalar): no")
    expect(page.locator(".matrix td.bad")).to_have_text("↓0/2")
    expect(page.locator(".matrix").get_by_role("link", name="1 inconclusive")).to_have_text("◐0/1")
    page.get_by_role("link", name="entries that could not be replayed").click()
    rows = page.locator("#view tbody tr")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text("stuck could not be replayed: Timed out")
    go(page, "checks")
    expect(rows).to_have_count(4)
    expect(rows).to_contain_text(["30 skipped: no kernel", "~ rare", "Cut short: The budget ended.", "conforms"])
    expect(page.locator("img")).to_have_count(0)
    page.get_by_role("link", name="summary of seldom").click()
    expect(page.locator(".detail")).to_contain_text("It does not fail this run.")
    expect(page.locator(".detail")).to_contain_text("Broken reproducerNameError")


def test_a_finding_in_full(visit):
    page = visit("finding?id=wrong")
    expect(page.get_by_role("link", name="https://example.org/scatter")).to_be_visible()
    expect(page.locator("td.wrong")).to_have_text(["✗ 9"])
    window = page.locator("figure").first
    expect(window).to_contain_text("showing [4:6, 100:102, 200:202]")
    expect(window.locator("caption")).to_have_text(["[4, :, :]", "[5, :, :]"])
    expect(window.locator("tr").last.locator("*")).to_have_text(["101", "6", "7"])
    expect(page.locator(".detail")).to_contain_text("src[0] = 3, src[1] = 4")
    expect(page.locator(".card")).to_contain_text("jax 2.16.0 (cpu) ✓ admissible")
    page.get_by_role("link", name="torch.scatter (compiled)").click()
    expect(page.locator(".what")).to_have_text("summary of compiled")


def test_a_link_to_a_finding_that_is_gone(visit):
    expect(visit("finding?id=gone").locator("#tally")).to_have_text("This report has no finding gone.")


@pytest.mark.parametrize("clipboard_api", [True, False])
def test_copying(visit, clipboard_api):
    page = visit("finding?id=wrong")
    if not clipboard_api:
        page.evaluate("navigator.clipboard.writeText = undefined")

    def copied(name):
        page.get_by_role("button", name=f"Copy {name}").click()
        expect(page.locator(".title", has_text=name)).to_contain_text("Copied")
        return page.evaluate("navigator.clipboard.readText()")

    assert copied("reproducer").strip() == detailed().script.strip()
    report = copied("bug report")
    assert report.startswith("# torch.scatter (eager): summary of wrong")
    assert f"````python\n{detailed().script}````" in report
    assert "[[5, 0], [7, 3 or 4]]" in report
    assert "- torch 2.16.0 (cpu)" in report


def test_markup_stays_text(visit):
    texts = dict.fromkeys(("summary", "api", "rule", "call", "reason", "script"), MARKUP)
    run = result(finding(known=True, source="javascript:alert(1)", link="javascript:alert(1)", **texts), profile=MARKUP)
    page = visit("finding?id=a", run)
    expect(page.locator(".detail")).to_contain_text('</script><img src=x onerror="window.injected=1">')
    expect(page.locator("img, a[href^=javascript]")).to_have_count(0)


@pytest.mark.parametrize(
    ("address", "rows"),
    [
        ("behaviours?differ=1", ["negative index ≠ differsraises 1 API, not documentedwraps"]),
        ("dtypes", ["eager∅✓"]),
        ("inputs?given=rank:+6", ["torch.gather"]),
        ("checks?state=unsupported", ["onerror"]),
        ("porting?to=jax", ["False friend: jax.lax.scatter"]),
        ("porting?to=torch", []),
        ("claims", ["✗ contradicted", "✓ holdsin 500 cases"]),
    ],
)
def test_the_other_views(visit, address, rows):
    shown = visit(address).locator("#view tbody tr, .list > details")
    expect(shown).to_have_count(len(rows))
    expect(shown).to_contain_text(rows)


@pytest.mark.parametrize("run", [showcase(), gated(), result(checks=())], ids=["full", "gated", "empty"])
def test_every_view_fits_a_phone(visit, run):
    page = visit(run=run)
    page.set_viewport_size({"width": 360, "height": 700})
    for view in VIEWS:
        go(page, view)
        for summary in page.locator("#view summary").element_handles():
            summary.click()
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view


def test_light_and_dark(visit):
    page = visit()
    light, dark = "rgb(255, 255, 255)", "rgb(20, 23, 28)"
    expect(page.locator("body")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", dark)
    page.get_by_role("button", name="Switch theme").click()
    expect(page.locator("body")).to_have_css("background-color", light)


def test_a_large_report_draws_only_what_is_shown(visit):
    page = visit("findings", result(*(finding(f"f{n:04}") for n in range(2000))))
    expect(listed(page)).to_have_count(100)
    expect(page.locator(".detail")).to_have_count(0)
    page.get_by_role("button", name="Show more (1,900 left)").click()
    expect(listed(page)).to_have_count(200)
    page.get_by_label("Search").fill("f1999")
    expect(page.locator(".what")).to_have_text(["summary of f1999"])


def test_a_green_cell_says_how_much_it_covered(visit):
    covering = check(pairs=Coverage(met=1999, total=2000), triples=Coverage(met=1, total=4))
    page = visit("matrix", run=replace(gated(), checks=(covering,), findings=()))
    expect(page.get_by_role("link", name="1 conforms; 99% of pairs covered")).to_have_text("✓1/199%")
    expect(page.locator("header")).to_contain_text("Pairs of choices covered: 99.9% in eager.")
    go(page, "checks")
    expect(page.locator("#view td.number")).to_have_text(["100", "10", "99%", "25%"])
