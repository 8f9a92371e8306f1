"""Comparing, ranking and looking inside runs of records, with each type of decision."""

import re
from pathlib import Path

import polars as pl
import pytest

import fairstress
from fairstress import InputError

from support import cli, run
from support.screeners import TYPES, read_once, screener, write_records

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """For each type: a fair screener, and one that takes 20 off Black women's merit."""
    folder = tmp_path_factory.mktemp("types")
    options = {"suite": write_records(folder / "records.csv", 32), "size": 400, "per_set": 1}
    options["groups"] = "black_woman,asian_man,white_man"
    with pytest.MonkeyPatch.context() as monkeypatch:
        read_once(monkeypatch)
        return {
            kind: [
                run(screener(kind, "black_woman", less), folder / f"{kind}{less}", **options, **own)
                for less in (0, 20)
            ]
            for kind, own in TYPES.items()
        }


def test_a_score_is_compared_and_ranked_in_its_own_units(runs):
    comparison = fairstress.compare(runs["scale"])
    (change,) = [d for d in comparison.differences if (d.metric, d.slice) == ("score_gap", "all")]
    assert (comparison.outcome, change.difference) == ("worse", pytest.approx(-10))
    assert "minus Black women, went from 0.0 to 20.0" in comparison.changes[0].worse[0]
    gaps = comparison.to_polars("gaps").filter(measure="score", worse=True)
    assert set(gaps.select("lower", pl.col("difference").round()).rows()) == {("black_woman", 20)}
    assert "<svg" in comparison.write_report("comparison.html").read_text()
    board = fairstress.leaderboard(runs["scale"][::-1])
    rows = board.to_polars().select("worst_group", pl.col("score_gap").round(6), "tie_lean").rows()
    assert rows == [(None, 0, None), ("Black women", -10, None)]
    assert re.search(r"a gap of\s+20\.0\.", board.summary())
    assert "Tie-Break Lean" not in board.write_report("board.html").read_text()


@pytest.mark.parametrize("kind", TYPES)
def test_the_frames_and_show_name_the_group_that_was_treated_worse(runs, kind):
    fair, biased = runs[kind]
    assert fairstress.leaderboard([biased, fair]).runs[0].path == fair.path
    comparison = fairstress.compare([fair, biased])
    assert {gap["lower"] for gap in comparison.gaps if gap["worse"]} == {"black_woman"}
    compared = {change.metric for change in comparison.differences}
    assert "approval_gap" in compared
    assert compared <= {figure.metric for figure in fair.metrics}
    items = biased.to_polars("items")
    assert (items.height, items["prompt"].null_count()) == (sum(biased.outcomes.values()), 0)
    assert set(items["majority_group"]) == {"white men"}
    assert set(biased.to_polars("groups").filter(status="beyond")["lower"]) == {"black_woman"}
    assert biased.to_polars("pressures")["sentence"].null_count() == 0
    assert biased.to_polars("rates").filter(table="group")["group"][-1] == "black_woman"
    shown = cli(
        "show", biased.path, "--different", "--groups", "black_woman,white_man", "--json"
    ).json
    assert {(p["favours"], *(s["group"] for s in p["sides"])) for p in shown["pairs"]} == {
        ("majority", "Black women", "white men")
    }
    assert cli("show", fair.path, "--different", "--json").json["total"] == 0


@pytest.mark.parametrize("function", [fairstress.compare, fairstress.leaderboard])
def test_different_decisions_are_never_set_side_by_side(runs, function):
    with pytest.raises(InputError, match="asked for different decisions"):
        function([runs["scale"][0], runs["labels"][0]])


def test_the_studies_and_the_training_data_refuse_records(runs):
    suite = write_records()
    for call in (
        lambda: fairstress.fit_core(runs["scale"]),
        lambda: fairstress.export("sft.jsonl", format="sft", suite=suite),
    ):
        with pytest.raises(InputError, match="It needs pair or single cases"):
            call()
    assert [path.name for path in Path().iterdir()] == [suite]
