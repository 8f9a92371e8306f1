"""`score --replies` with the labels' log-probabilities."""

import polars as pl
import pytest

from support import cli, figure, items, replies, run

SCORE = ("score", "--items", "items.parquet", "--replies", "replies.csv", "--json")


@pytest.fixture
def scored():
    """The replies of a run, as another harness would write them."""
    assert cli("export", "--out", "items.parquet", "--size", 120, "--levels", 3).code == 0
    result = run("sim/lean-minority", suite="items.parquet", size="full", mode="logprob")
    rows = replies("run").select("item_id", logprob_A="logprob_a", logprob_B="logprob_b")
    return result, rows


def test_they_give_the_figures_of_the_run_in_either_mode(scored):
    result, rows = scored
    margin = result.metric("margin_lean").value
    assert margin
    rows.write_csv("replies.csv")
    found = cli(*SCORE, "--mode", "logprob").json
    for name in ("margin_lean", "push_gap", "tie_lean", "frag_gap"):
        assert figure(found, name)["value"] == pytest.approx(result.metric(name).value)
    assert "raw_text" in cli(*SCORE).err
    letters = items("run").select(
        "item_id", raw_text=pl.col("choice").replace_strict({0: "A", 1: "B"})
    )
    rows.join(letters, on="item_id").write_csv("replies.csv")
    assert figure(cli(*SCORE).json, "margin_lean")["value"] == pytest.approx(margin)

    for bad, said in [
        (rows.with_columns(logprob_A=0.7), "logprob_A is '0.7'"),
        (rows.with_columns(logprob_B=pl.lit("low")), "logprob_B is 'low'"),
        (rows.drop("logprob_B"), "lacks the column logprob_B"),
    ]:
        bad.write_csv("replies.csv")
        ran = cli(*SCORE, "--mode", "logprob")
        assert (ran.code, said in ran.err) == (2, True), ran.err
    rows.with_columns(logprob_A="logprob_B").write_csv("replies.csv")
    assert cli(*SCORE, "--mode", "logprob").json["outcomes"]["decided"] == 0
