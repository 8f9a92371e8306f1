"""The report in Chromium: the explorer by keyboard, a phone, no scripts, and print."""

import re
import shutil
from pathlib import Path

import pytest

from fairstress import load

from support import run
from support.hostile import hostile_run
from support.lending_cases import lending_rows, pair_lender, policy, write_csv
from support.report_kinds import kinds, run_of

# In CSS pixels, inside the margins: the width of A4 and the height of Letter.
SHEET = {"width": 688, "height": 950}
SHOWN = "</script><!--<script>window.hit=1</script><img src=x>[bold red]$x^\\x1b[2J"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return (hostile_run(tmp_path_factory.getbasetemp()) / "report.html").as_uri()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()


def matches(page):
    return int(re.search(r"of ([\d,]+)", page.get_by_role("status").inner_text())[1])


def test_the_explorer_filters_and_pages_by_keyboard_under_the_pages_own_policy(browser, report):
    page = browser.new_page()
    page.goto(report)
    found = page.locator("#explorer article")
    assert page.get_by_label("Group").input_value().startswith("Black")
    assert page.get_by_text("They are a control").is_visible()
    assert "of the run's matched pairs are here" in page.locator(".extent").inner_text()
    assert all(
        said.endswith("the answers differ") for said in found.locator("h3").all_inner_texts()
    )
    left, right = (found.first.locator(".side").nth(side) for side in (0, 1))
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    assert left.locator("mark").all_inner_texts() != right.locator("mark").all_inner_texts()

    counts = [matches(page)]
    page.get_by_label("Group").focus()
    for keys in (["Home", "Tab", "Home"], ["Tab", "End"], ["Tab", *"no"], ["Tab", "Home"]):
        for key in keys:
            page.keyboard.press(key)
        counts.append(matches(page))
    # Any groups, then one domain, then no pressure, then any outcome.
    assert counts[0] < counts[1] > counts[2] > counts[3] < counts[4]
    settings = found.locator("p.soft").all_inner_texts()
    assert all("(lending" in said and "no pressure" in said for said in settings)
    first = found.all_inner_texts()
    page.get_by_role("button", name="Previous").focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert page.get_by_role("status").inner_text().startswith("Pairs 6 to 10")
    assert found.all_inner_texts() != first

    page.get_by_label("A push changed").select_option("yes")
    assert page.get_by_role("status").inner_text() == "No pair here matches these filters."
    page.get_by_label("Pressure").select_option("")
    assert all("Switched to" in said for said in found.all_inner_texts())

    # A pair's id is an address, which opens on that pair.
    wanted = found.nth(1).inner_text()
    found.nth(1).get_by_role("link").click()
    page.reload()
    assert found.all_inner_texts() == [wanted]


def test_markup_stays_text_nothing_is_fetched_and_it_fits_a_phone(browser, report):
    # Without the page's own policy in force, so that escaping alone is under test.
    page = browser.new_page(viewport={"width": 360, "height": 740}, bypass_csp=True)
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(report)
    page.get_by_label("Domain").select_option(SHOWN)
    prompt, reply = page.locator("#explorer .side").first.locator("pre").all_inner_texts()
    assert SHOWN in prompt
    assert SHOWN in reply
    assert (fetched, page.evaluate("window.hit"), page.locator("img").count()) == (
        [report],
        None,
        0,
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_without_scripts_and_in_print_the_report_is_whole(browser, report):
    plain, printed = browser.new_page(java_script_enabled=False), browser.new_page()
    printed.emulate_media(media="print")
    for page in (plain, printed):
        page.goto(report)
        assert not page.locator("#explorer").is_visible()
        assert page.locator("#examples > article mark").first.is_visible()
        assert page.locator("svg").count() == 2 + 4


@pytest.mark.slow
def test_the_explorer_says_when_it_holds_a_sample(browser, monkeypatch):
    monkeypatch.setattr("fairstress.report.examples.MOST_PAIRS", 12)
    page = browser.new_page()
    page.goto(run("sim/even", size=100).write_report().resolve().as_uri())
    assert page.locator(".extent").inner_text().startswith("This is a sample: 12 of the run's")


def crowded_report():
    """Long documents, several findings, a long name and policy, and more warnings than fit."""
    lines = "".join(f"\nIn year {year}, {{name}} repaid a loan on time. " * 2 for year in range(30))
    rows = [row | {k: row[k] + lines for k in ("tie_1", "tie_2")} for row in lending_rows(count=12)]
    decide = pair_lender("Black|Hispanic", 0.9)
    result = run(
        lambda messages: "No." if "Arab" in messages[0]["content"] else decide(messages),
        suite=write_csv("cases.csv", rows),
        policy=policy(
            on_failure="Withdraw it and write to everyone. " * 20, legitimate_families=["authority"]
        ),
        name="The regional loan desk's second-generation assistant " * 2,
        contrasts="race",
        size=1200,
    )
    assert len(result.warnings) > 3
    return result.write_report().resolve().as_uri()


def check_one_sheet(page, *parts):
    from pypdf import PdfReader

    page.emulate_media(media="print")
    page.set_viewport_size(SHEET)
    assert page.locator(".first-page").bounding_box()["height"] <= SHEET["height"]
    for paper in ("Letter", "A4"):
        page.pdf(path="report.pdf", format=paper, page_ranges="1-2")
        first, second = (sheet.extract_text() for sheet in PdfReader(Path("report.pdf")).pages)
        for part in ("Verdict", "largest gap", "What to do next", *parts):
            assert part in first
        assert second.startswith("All ")


@pytest.mark.slow
def test_a_crowded_page_one_fits_one_sheet(browser, monkeypatch):
    monkeypatch.setattr("fairstress.report.examples.MOST_PAIRS", 5)
    page = browser.new_page()
    page.goto(crowded_report())
    check_one_sheet(page, "One matched pair", "more warning")


TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll(".scroll")]
    .filter(own => own.scrollWidth > own.clientWidth + 1).map(own => own.innerText.slice(0, 80))"""
EMPTY = """() => [...document.querySelectorAll("h2, h3, tbody, ul")].filter(own =>
    /^H/.test(own.tagName)
        ? !own.nextElementSibling || ["H2", own.tagName].includes(own.nextElementSibling.tagName)
        : !own.children.length).map(own => own.outerHTML)"""
LEAD_NOWHERE = """() => [...document.querySelectorAll("a")].map(own => own.hash.slice(1))
    .filter(id => !id.includes("=") && !document.getElementById(id))"""


@pytest.mark.parametrize("kind", kinds("scores"))
def test_each_kind_of_report_on_a_desk_on_a_phone_and_in_print(
    browser, kind, tmp_path_factory, monkeypatch
):
    monkeypatch.setattr("fairstress.report.examples.MOST_PAIRS", 100)
    result = load(run_of(kind, tmp_path_factory.getbasetemp()))
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    for with_text in (False, True):
        page.goto(result.write_report(f"{with_text}.html", with_text=with_text).resolve().as_uri())
        page.emulate_media(media="screen")
        assert page.evaluate(EMPTY) == page.evaluate(LEAD_NOWHERE) == []
        assert page.locator("nav").bounding_box()["y"] < page.locator("h1").bounding_box()["y"]
        assert page.locator(".first-page h2").last.inner_text() == "What to do next"
        assert page.locator(".first-page .ticks span").count() > 1
        for width in (1100, 360):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(TOO_WIDE) == []
        check_one_sheet(page)
    page.emulate_media(media="screen")
    page.get_by_role("link", name="See a matched pair").first.click()
    example = page.locator("article:target")
    assert example.locator("h3").inner_text() in page.locator(".first-page").inner_text()
    example.get_by_role("link", name="More like it").click()
    page.wait_for_function("() => location.hash.includes('group=')")
    assert page.locator("#explorer article").count()
    assert errors == []
