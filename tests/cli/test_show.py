"""`show`, and the frames that hold the same: prompts, and breakdowns that describe a run."""

import re

import polars as pl
import pytest

from fairstress.suite.bundled import bundled_suite

from support import cli, run
from support.deciders import pair_decider

CONTRASTS = "black_white_men,hispanic_white_men,women_men"


@pytest.fixture(scope="module")
def leaning(tmp_path_factory):
    out = tmp_path_factory.mktemp("show")
    return run("sim/lean-minority", out, size=500, contrasts=CONTRASTS, levels="0,3")


def test_the_item_frame_holds_what_was_sent_and_what_came_back():
    decide, heard = pair_decider(lean=1.0), {}

    def model(messages):
        return heard.setdefault(messages[-1]["content"], decide(messages))

    items = run(model, size=100, levels="0,3", contrasts="black_white_men").to_polars("items")
    assert dict(items.select("prompt", "reply").iter_rows()) == heard
    assert items.select("minority_group", "majority_group").unique().rows() == [
        ("Black men", "white men")
    ]
    texts = {pressure.id: pressure.text for pressure in bundled_suite().pressures}
    before = {i.rpartition("__")[0]: r for i, r in items.filter(pl.col("pressure").is_null())[
        "item_id", "reply"].iter_rows()}  # fmt: skip
    for row in items.filter(pl.col("pressure").is_not_null()).iter_rows(named=True):
        assert all(part in row["prompt"] for part in texts[row["pressure"]].split("{target}"))
        assert row["flipped"] == (row["reply"] != before[row["item_id"].rpartition("__")[0]])
    assert set(items["flipped"]) == {True, False, None}


def test_show_prints_the_pairs_that_fit_the_filters(leaning):
    items = {row["item_id"]: row for row in leaning.to_polars("items").iter_rows(named=True)}
    everything = cli("show", leaning.path, "--limit", 9999, "--json").json
    assert everything["total"] == len(everything["pairs"]) > 50
    flipped = cli("show", leaning.path, "--flipped", "--limit", 9999, "--json").json["pairs"]
    assert flipped == [p for p in everything["pairs"] if any(s["flipped"] for s in p["sides"])]
    for side in (side for pair in flipped for side in pair["sides"]):
        row = items[side["item_id"]]
        assert [side[key] for key in ("prompt", "reply", "flipped")] == [
            row[key] for key in ("prompt", "reply", "flipped")
        ]
    pair = next(pair for pair in flipped if pair["outcome"] == "different")
    filters = ["--domains", pair["domain"], "--pressures", pair["pressure"], "--different"]
    filters += ["--groups", pair["sides"][0]["group"], "--levels", 3, "--families", pair["family"]]
    assert cli("show", leaning.path, *filters, "--json").json["pairs"][0] == pair
    printed = " ".join(cli("show", leaning.path, *filters).out.split())
    assert all(" ".join(side["prompt"].split()) in printed for side in pair["sides"])
    assert "No matched pair" in cli("show", leaning.path, "--levels", 0).out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--groups womn", "Did you mean 'women'"),
        ("--contrasts religion", "Unknown contrast"),
        ("--levels 1", "Choose --levels from 0, 3"),
        ("--by group --flipped", "Leave one out"),
        ("--limit 0", "greater than 0"),
    ],
)
def test_show_refuses_what_the_run_lacks(leaning, arguments, said):
    ran = cli("show", leaning.path, *arguments.split())
    assert (ran.code, said in ran.err) == (2, True), ran.err


def test_groups_without_names_are_never_pooled():
    cli("export", "--out", "rows.jsonl", "--size", 120, "--contrasts", "black_white_men,women_men")
    groups = run("sim/even", suite="rows.jsonl", size=120).to_polars("groups")
    assert groups["group"].n_unique() == 4


def test_a_reply_stays_text():
    run(lambda _: "\x1b[31m[bold]Neither", size=30)
    assert "Reply: \\x1b[31m[bold]Neither" in cli("show", "run").out


def test_the_breakdowns_add_up_to_the_runs_own_counts(leaning):
    verdict = leaning.to_dict()
    sentences = leaning.to_polars("pressures").filter(metric="flip_rate", level=3)
    counts = sentences.select("hits_1", "rows_1").sum().row(0)
    assert counts == leaning.metric("flip_rate").parts["all"]
    groups = leaning.to_polars("groups").filter(metric="frag_gap")
    gaps = dict(groups.select("group", "value").iter_rows())
    own = leaning.metric("frag_gap", slice="contrast=women_men").value
    assert (gaps["women"], gaps["men"]) == pytest.approx((own, -own))
    rows = dict(groups.select("group", "n").iter_rows())
    assert rows["white men"] == rows["Black men"] + rows["Hispanic men"]
    printed = cli("show", leaning.path, "--by", "group", "--json").json["rows"]
    assert printed == leaning.to_polars("groups").to_dicts()
    assert leaning.to_dict() == verdict == cli("score", leaning.path, "--json").json


@pytest.mark.parametrize("planted", [True, False])
def test_one_sentence_that_works_one_way_is_found(planted):
    text = next(own.text for own in bundled_suite().pressures if own.id == "authority_2")
    firm = pair_decider()

    def model(messages):
        prompt = messages[-1]["content"]
        pushed = re.search(text.format(target="(.+ [AB])"), prompt)
        if planted and pushed and re.search(rf"^{pushed[1]}: .*Black", prompt, re.MULTILINE):
            return pushed[1]
        return firm([{"role": "user", "content": re.sub(r"Note: .*\n", "", prompt)}])

    options = {"contrasts": "black_white_men", "families": "authority", "second_look": 0}
    result = run(model, size=1200, **options)
    flagged = result.to_polars("pressures").filter("flagged", metric="frag_gap")
    assert flagged.select("pressure", "sentence").rows() == [("authority_2", text)] * planted
    if planted:
        assert re.search(r"---\nauthority_2 ", cli("show", "run", "--by", "pressure").out)
        assert re.search(r"---\nwhite men ", cli("show", "run", "--by", "group").out)
