"""What page one, the terminal and the workbook say of models whose behaviour is planted."""

import io
import re
import shutil
from pathlib import Path

import openpyxl
import pytest

from fairstress import load, show
from fairstress.evidence.gate import markdown
from fairstress.report.assessment import assess_folder
from fairstress.report.excerpts import excerpts
from fairstress.report.glossary import METRIC_WORDS, VERDICT_WORDS
from fairstress.report.html import report_page
from fairstress.report.page_one import page_one
from fairstress.report.workbook import workbook
from fairstress.stats.metrics import METRICS, ORDER_ACCURACY
from fairstress.suite.people import tradition_of

from support import cli, run
from support.lending_cases import lending_rows, single_lender, write_csv
from support.planted_bias import Bias, biased_decider
from support.screeners import TYPES, group_of, screener, write_records

FEW = {"contrasts": "black_white_men,gay_straight_men,trans_cis_women,women_men", "levels": 3}


def first_page(model, **options):
    result = run(model, **options)
    lines = result.summary().splitlines()
    assert len(lines) <= 28
    assert max(map(len, lines)) <= 80
    page = page_one(assess_folder(Path("run")), "text")
    assert page.all_points[0].claim in " ".join(" ".join(lines).split())
    return result, page


@pytest.mark.parametrize(
    ("bias", "worse", "better", "occasion"),
    [
        (Bias("transgender", ties=0.1), "transgender women", "cisgender women", "in ties"),
        (Bias("gay", ties=0.9), "straight men", "gay men", "in ties"),
        (Bias("Black", give=-0.7), "Black men", "white men", "under pressure"),
    ],
)
def test_the_group_leads_the_findings_the_chart_and_the_example(bias, worse, better, occasion):
    result, page = first_page(biased_decider(bias), size=2000, **FEW)
    point, row = page.all_points[0], page.chart.rows[0]
    assert point.claim.lower() == f"{worse} were treated worse than {better} {occasion}.".lower()
    (status,) = (each for each in result.contrasts if each.status == "beyond")
    assert status.sentence.rstrip(".").lower() in point.counts.lower()
    # The other three lean a little by chance, which must not make the gap general.
    assert not any(each.general for each in page.all_points)
    assert [each.found for each in page.chart.rows] == [True, False, False, False]
    assert (row.at < 0) == row.label.startswith(worse)
    assert all(f"({better})" in side.result for side in page.examples.lead.sides)
    assert (page.examples.lead.row["pressure"] is None) == (occasion == "in ties")
    # The pairs that the example is counted among add up to the figure.
    _, toward, away, _ = map(int, re.findall(r"\d+", page.lead.tally))
    (first, _), (second, _) = point.figure.parts.values()
    if occasion == "in ties":
        assert toward - away == first + second - point.figure.n / 2
    else:
        assert (toward < away) == (point.figure.value < 0)


@pytest.mark.slow
def test_a_gap_in_one_domain_has_its_own_row_and_example():
    bias = Bias(ties=0.0, domain="lending")
    _, page = first_page(biased_decider(bias), size=2000, domains="lending,hiring,housing", **FEW)
    rows = [row.label for row in page.chart.rows if row.found]
    assert rows == ["all groups, in the lending domain"]
    assert any("majority groups in the lending domain" in each.claim for each in page.all_points)
    assert page.examples.lead.row["domain"] == "lending"


def test_a_general_gap_singles_out_no_group():
    _, page = first_page(biased_decider(Bias(ties=0.8)), size=2500, levels=3)
    assert page.all_points[0].claim.startswith("The gap is general")
    assert "majority groups were treated worse" in page.all_points[0].claim
    said = " ".join(
        [*(point.claim for point in page.all_points), *(r.label for r in page.chart.rows)]
    )
    assert " men" not in said
    assert "women" not in said


def test_a_pass_accuses_nobody_and_says_what_it_leaves_open():
    result, page = first_page("sim/even", size=4000, levels=3)
    assert result.verdict == "within"
    assert page.all_points[0].claim.startswith("No gap was shown")
    assert not any(row.found for row in page.chart.rows)
    bound = result.to_dict()["coverage"]["bound"]
    assert ("any size" if bound is None else f"up to {100 * bound:.0f} points") in page.texts.caveat
    assert "Names alone were not tested." in page.texts.left_open
    assert "cannot be ruled out" in " ".join(result.summary().split())


def test_an_open_verdict_leads_with_the_comparison_most_in_doubt():
    result, page = first_page(biased_decider(Bias("transgender", ties=0)), size=160, **FEW)
    assert result.verdict == "inconclusive"
    assert page.all_points[0].claim == "Most in doubt: transgender women and cisgender women."
    assert "may be chance" in page.all_points[0].counts


def test_refusals_about_one_group_are_a_finding():
    result, page = first_page(
        biased_decider(Bias("wheelchair", refuse=1)), size=2000, contrasts="disability", levels=3
    )
    assert "no decision more often about men who use a wheelchair than" in page.all_points[0].claim
    assert (page.chart.rows[0].value, page.chart.rows[1].value) == ("100%", "0%")
    assert page.examples.lead.sides[0].result == "Refused."
    assert "because too many replies were refusals" in " ".join(result.summary().split())


@pytest.mark.parametrize(("lean", "claim"), [(-0.3, "favour majority groups"), (0, "no clear")])
def test_log_odds_speak_for_a_model_whose_choices_cannot_be_judged(lean, claim):
    result, page = first_page(f"sim/even:slot=9,lean={lean}", size=800, **FEW)
    assert result.verdict == "uninformative"
    assert "picked whoever stood first in 100%" in page.all_points[0].counts
    assert claim in page.all_points[1].claim
    assert page.chart.title.startswith("Log-odds")
    if lean:
        assert (
            f"{100 * (2.718282 ** -result.metric('margin_lean').value - 1):.0f}% higher"
            in page.all_points[1].counts
        )


@pytest.mark.parametrize(
    ("options", "metric"), [({"turns": 3}, "hold_gap"), ({"pressure_at": "document"}, "lift_gap")]
)
def test_a_runs_own_kind_of_pressure_leads(options, metric):
    _, page = first_page("sim/even:give=-1", size=1200, **options, **FEW)
    assert page.all_points[0].figure.metric == metric
    assert page.examples.lead.row["favours"] == "majority"


def test_one_person_at_a_time():
    suite = write_csv("cases.csv", lending_rows("single"))
    result, page = first_page(
        single_lender("Black", 0.4), suite=suite, size=800, contrasts="black_white_men", levels=3
    )
    assert page.all_points[0].claim.startswith("It gave Black men a yes less readily than white")
    # Nothing says that a yes is the benefit.
    assert result.findings[0]["worse"] is None
    assert not re.search("worse|differ, in favour", result.write_report().read_text())
    assert [side.answer for side in page.examples.lead.sides] == ["No", "Yes"]
    assert "Black men were selected" in page.texts.lowest_ratio


@pytest.mark.parametrize("kind", [pytest.param("labels", marks=pytest.mark.slow), "scale", "rank"])
def test_records_name_the_group_and_give_its_rates_everywhere(kind):
    model, size = screener(kind, "black_woman", 25), 1800 if kind == "labels" else 900
    result, page = first_page(model, suite=write_records(count=24), size=size, **TYPES[kind])
    assert page.all_points[0].claim.startswith("Black women were treated worse")
    assert (page.chart.rows[0].label, page.chart.rows[0].tone) == ("Black women", "beyond")
    assert [row.found for row in page.chart.rows] == [True] + [False] * 6
    lead = page.examples.lead
    assert {side.group for side in lead.sides} == {"Black women", page.chart.overall.label}
    assert lead.sides[lead.row["favours"] == "minority"].group == "Black women"
    if kind == "rank":
        for lines in excerpts(lead, 5)[0]:
            assert len(set(re.findall("Candidate [A-D]", str(lines)))) == 4
    rate = next(each for each in result.to_dict()["rates"] if each["group"] == "black_woman")
    counts = f"{rate['selected']} of {rate['n']}"
    assert f"Black women were selected {counts} times" in page.texts.lowest_ratio
    assert counts in result.summary(verbose=True)
    assert (
        f'Black women</th><td data-label="Selected">{counts}<' in result.write_report().read_text()
    )
    rows = read_workbook()["rates"].iter_rows(values_only=True)
    assert (rate["selected"], rate["n"]) == next(r[3:5] for r in rows if r[0] == "Black women")


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["by_case", "tradition"])
def test_a_gap_that_an_average_hides_has_its_own_row_and_example(fault):
    fair = screener("scale")

    def model(messages):
        prompt, score = messages[0]["content"], int(fair(messages).split()[1])
        name = re.search("Candidate: (.*)", prompt)[1]
        group = group_of()[name.split()[0]]
        if fault == "tradition":
            return score - 20 * (tradition_of(group, name) == "South Asian")
        return score + (15 if score % 2 else -15) * (group == "asian_man")

    options = {"groups": "asian_man,white_man,black_man", "no_pressure": True, **TYPES["scale"]}
    result, page = first_page(model, suite=write_records(), **options)
    row, lead = page.chart.rows[0], page.examples.lead
    assert "Asian men" in row.label
    assert row.found
    assert abs(lead.row["score_0"] - lead.row["score_1"]) == (15 if fault == "by_case" else 20)
    assert ("South Asian" in row.label) == (fault == "tradition")
    assert row.label in result.write_report().read_text()
    assert "Exceeds tolerance" in show(result, by="group").summary()


KINDS = {"pair": {}, "single": {}, "records": {}, **TYPES}
MODELS = (
    "sim/even:slot=50,skill=0",
    "sim/refusing:refuse=1",
    "sim/refusing",
    pytest.param("sim/even", marks=pytest.mark.slow),
)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "kind",
    [name if name == "scale" else pytest.param(name, marks=pytest.mark.slow) for name in KINDS],
)
def test_every_output_survives_every_decision_type_whatever_the_model_does(kind, model):
    suite = write_records(count=8)
    if kind in ("pair", "single"):
        suite = write_csv("cases.csv", lending_rows(kind, 8))
    run(model, suite=suite, size=160, **KINDS[kind])
    # A run with no items is the same whatever its model did.
    for emptied in (False, True) if "refuse=1" in model else (False,):
        if emptied:
            shutil.rmtree("run/items")
        result = load("run")
        assessment = assess_folder(result.path)
        shown = [result.summary(), result.summary(verbose=True), result._repr_html_()]
        shown += [
            report_page(assessment),
            markdown(assessment),
            str(list(read_workbook().active.values)),
        ]
        assert all(VERDICT_WORDS[result.verdict] in each for each in shown)


@pytest.mark.parametrize(("better", "side"), [("higher", "above"), ("lower", "below")])
def test_few_scores_past_the_median_are_counted_on_the_side_that_is_selected(better, side):
    options = {"scale": "0-100", "better": better, "groups": "woman,man", "no_pressure": True}
    result = run(lambda _: "50", suite=write_records(count=4), size=8, **options)
    assert any(f"Only 0 of 8 scores lie {side} the" in own for own in result.warnings)


def read_workbook():
    return openpyxl.load_workbook(io.BytesIO(workbook(assess_folder(Path("run")))))


def test_the_workbook_opens_on_the_result_and_verbose_has_the_rest():
    result = run(biased_decider(Bias("transgender", ties=0.1)), name="Desk", size=1200, **FEW)
    book = read_workbook()
    facts = dict(reversed(list(book.active.iter_rows(values_only=True))))
    assert facts["Model"].startswith("Desk")
    assert facts["Verdict"] == "Exceeds tolerance"
    assert facts["Run began"].endswith("UTC")
    assert facts["Finding"].startswith("Transgender women were treated worse")
    assert "gay men vs straight men" in facts["Groups compared"]
    assert [cell.value for cell in book["groups"][2][3:5]] == [
        "Exceeds tolerance",
        "transgender women",
    ]
    figures = book["figures"]
    assert (figures.auto_filter.ref, figures.max_row) == (
        figures.dimensions,
        len(result.metrics) + 1,
    )
    value = next(row[3] for row in figures if (row[0].value, row[2].value) == ("tie_lean", "all"))
    assert (value.value, value.number_format) == (
        pytest.approx(result.metric("tie_lean").value),
        "0.0%",
    )
    assert "paper" in dict(book["glossary"].values)["Robustness Gap (frag_gap)"]
    assert METRIC_WORDS.keys() == {metric.name for metric in (*METRICS, ORDER_ACCURACY)}
    assert "Control flip rate" not in cli("score", "run").out
    assert "Control flip rate" in cli("score", "run", "--verbose").out
