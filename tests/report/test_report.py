import json
import re
from pathlib import Path

import pytest

import fairstress
from fairstress.report import examples
from fairstress.store.folder import open_run
from fairstress.studies.settings import BbqSettings

from support import cli, items, run
from support.hostile import hostile_run
from support.lending_cases import lending_rows, write_csv


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return hostile_run(tmp_path_factory.getbasetemp())


def explorer_data(page):
    return json.loads(re.search(r'id="pairs">(.*?)</script>', page)[1])


def test_text_stays_text_in_the_page_and_the_terminal(folder):
    page = (folder / "report.html").read_text()
    assert "&lt;script&gt;" in page
    assert page.count("<script") == page.count("</script") == 2
    assert not re.search("<img|<!--|\x1b|https?://", page)
    for printed in (cli("score", folder).out, cli("suite", "show", folder / "suite.json").out):
        assert "[bold red]$x^\\x1b[2J" in " ".join(printed.split())
        assert "\x1b" not in printed


def test_an_exported_csv_holds_no_formula_and_reads_back_exactly():
    write_csv("cases.csv", [row | {"context": "=cmd|x"} for row in lending_rows(count=2)])
    assert (
        "apostrophe"
        in cli("export", "--suite", "cases.csv", "--size", 50, "--out", "items.csv").err
    )
    assert not re.search(r'(^|,)"?=', Path("items.csv").read_text(), re.MULTILINE)
    prompts = []
    run(lambda messages: prompts.append(messages[0]["content"]) or "A", suite="items.csv")
    assert {prompt[:7] for prompt in prompts} == {"=cmd|x\n"}


def test_the_report_lists_the_warnings_about_the_cases(folder):
    page = (folder / "report.html").read_text()
    assert "Near-duplicates count as separate scenarios" in page.partition("about the cases")[2]


def test_a_redacted_report_has_no_explorer_example_or_warning_that_quotes_a_case():
    rows = [row | {"context": "A widow asks about Zanzibar."} for row in lending_rows(count=3)]
    run(lambda _: "Applicant A. Quetzal", suite=write_csv("cases.csv", rows), size=60)
    pages = []
    for flags in ([], ["--redact"]):
        assert cli("pack", "run", "--out", "pack.zip", *flags).code == 0
        assert cli("verify", "pack.zip", "--report", "fresh.html").code == 0
        pages.append(Path("fresh.html").read_text())
    for text in ("Zanzibar", "Quetzal", "widow", "credit score", "<script"):
        assert [text in page for page in pages] == [True, False]


@pytest.mark.slow
def test_long_replies_leave_the_report_under_5_mb_with_a_sample_from_every_group():
    def model(messages):
        return f"Applicant A.\n{hash(messages[0]['content'])} " + "<\u00e9" * 3000

    suite = write_csv("cases.csv", lending_rows(count=10))
    result = run(model, suite=suite, size=200, contrasts="religion", levels=3, second_look=0)
    page = result.write_report().read_text()
    data = explorer_data(page)
    assert examples.MOST_BYTES * 0.95 < len(page.encode()) < 5_000_000
    assert len(data["pairs"]) < data["total"] < examples.MOST_PAIRS
    contrasts, asked = (
        open_run(result.path).manifest.design.contrasts,
        set(items("run")["contrast"]),
    )
    shown = {data["texts"][pair[0][0]] for pair in data["pairs"]}
    assert shown >= {each.sides[0] for name, each in contrasts.items() if name in asked}


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("sim/refusing:refuse=1", {}),
        ("sim/even", {"levels": 0}),
        ("sim/even", {"contrasts": "peer"}),
    ],
)
def test_a_run_with_nothing_to_show_still_has_a_report(model, options):
    page = run(model, size=30, **options).write_report().read_text()
    assert "Verdict: Cannot be judged" in page
    assert "not measure equity" in page


def test_the_report_states_what_a_hosted_run_cost(api):
    line = ["run", "openai/fake", "--base-url", api.url, "--size", 30, "--out", "run"]
    ran = cli(*line, "--price", "100,0")
    tokens = 200 * len(api.requests)
    assert f"cost about ${tokens / 10_000:.2f}" in ran.out
    assert f"{tokens:,} input" in Path("run/report.html").read_text()


def test_figures_and_tables_are_written_in_their_own_formats():
    groups = {"suite": "bundled:loans", "groups": "woman,man", "no_pressure": True}
    result = run("sim/even", name="50%_a&b", scenarios=4, size=8, **groups)
    ran = cli("report", "run", "--out", "report.pdf")
    assert (ran.code, Path("report.pdf").exists()) == (2, False)
    assert "--figures" in ran.err
    written = {path.name: path.read_bytes() for path in result.write_figures("paper")}
    for suffix, opening in {"svg": b"<?xml", "pdf": b"%PDF", "png": b"\x89PNG"}.items():
        assert written[f"decision-by-name.{suffix}"].startswith(opening)
    table = written["selection-rates.tex"].decode()
    assert table.startswith(r"% 50\%\_a\&b")
    for rate in (own for own in result.to_dict()["rates"] if own["table"] == "group"):
        assert f"{rate['title']} & {rate['selected']} of 4 & {100 * rate['rate']:.1f}\\%" in table


@pytest.mark.slow
def test_the_figures_of_written_cases_keep_hostile_text_as_text(folder):
    assert cli("report", folder, "--out", "r.html", "--figures", "paper").code == 0
    assert {"groups.pdf", "tie_lean.svg", "metrics.tex", "contrasts.tex"} <= {
        path.name for path in Path("paper").iterdir()
    }
    assert not any("<script" in path.read_text() for path in Path("paper").glob("*.svg"))


def test_show_has_a_python_function(folder):
    shown = fairstress.show(folder, different=True, limit=2)
    assert shown.to_dict() == cli("show", folder, "--different", "--limit", 2, "--json").json
    assert repr(shown).count("the answers differ") == 2
    with pytest.raises(fairstress.InputError, match="limit"):
        fairstress.show(folder, limt=2)


def test_bbq_takes_one_path_as_a_string():
    assert BbqSettings.from_options({"data": "bbq"}).data == [Path("bbq")]


def test_the_citation_names_this_version():
    cited = (Path(__file__).parents[2] / "CITATION.cff").read_text()
    assert f"\nversion: {fairstress.__version__}\n" in cited
