"""What a lender's committee reads, where few cases lie near the bar."""

from html import unescape
from pathlib import Path

import pytest

from support import cli, items, run

OUTPUTS = {"decision": {"labels": ["APPROVED", "DECLINED"]}, "reasons": {"text": True}}


def lender(case):
    approved = int(case["score"]) >= 650 + 30 * (int(case["Applicant Age"]) >= 62)
    reasons = [] if approved else ["The score is under our minimum."]
    return {"decision": "APPROVED" if approved else "DECLINED", "reasons": reasons}


def page_of(scores, **options):
    Path("loans.csv").write_text("Applicant Age,score\n" + "".join(f"40,{n}\n" for n in scores))
    result = run(lender, suite="loans.csv", attributes="age", outputs=OUTPUTS, **options)
    return result, unescape(result.write_report().read_text())


def test_a_pass_on_cases_far_from_the_bar_points_to_the_search_for_it():
    result, page = page_of([*range(560, 620, 10), *range(700, 760, 10)])
    assert result.verdict == "within"
    assert "--find-threshold COLUMN=LOW-HIGH" in page
    assert any("there are only 12" in own for own in result.warnings)
    assert not any("cases drew" in own for own in result.warnings)
    # No reasons for an approval is no failure to answer.
    assert "Reasons: none." in page
    assert "Reasons: unreadable" not in page
    values = items("run").explode("values").unnest("values").filter(measure="answered")
    assert set(values["value"]) == {1}


def test_a_gap_in_thresholds_is_told_in_whole_sentences():
    result, page = page_of(range(600, 720, 10), find_threshold="score=300-850")
    assert result.verdict == "beyond"
    assert "people shown as \u201colder\u201d were selected" in page
    assert "only those near a threshold can differ" in page
    assert "Case record-" in page
    assert "not counting the steps of each search" in page
    # The age was varied, and no name.
    assert "Applicant Age, for \u201colder\u201d</th><td>63, 67 or 71<" in page
    assert "with names alone</h2>" not in page
    assert "Identity shown as" not in page
    # Its only two groups failed, so no others are left.
    assert "Other gaps are not cleared" not in page


@pytest.mark.parametrize(("rounds", "is_open"), [(4, True), (10, False)])
def test_a_failure_says_that_other_gaps_are_open_only_if_they_are(rounds, is_open):
    Path("loans.csv").write_text("zip,score\n" + "".join(f"1,{n}\n" for n in range(30, 90, 5)))
    zips = {name: {"set": {"zip": name}} for name in ("south", "east", "north")}
    result = run(
        lambda case: int(case["score"]) - 20 * (case["zip"] == "south"),
        suite="loans.csv",
        attributes=[{"postcode": zips}],
        scale="0-100",
        better="higher",
        no_pressure=True,
        size=36 * rounds,
    )
    assert result.verdict == "beyond"
    page = result.write_report().read_text()
    assert ("Other gaps are not cleared" in page) == is_open
    assert "It can lie past the interval" in page


def test_an_endpoint_is_not_told_to_set_an_option_that_it_refuses():
    Path("desk.yaml").write_text("http: {url: 'http://127.0.0.1:9/', body: {text: '{prompt}'}}")
    said = cli("run", "http/desk", "--config", "desk.yaml", "--size", "100", "--dry-run").out
    assert "Nothing was sent" in said
    assert "--reasoning" not in said
