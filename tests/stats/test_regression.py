import re
import shutil
from pathlib import Path

import polars as pl
import pytest

import fairstress
from fairstress.common.draws import uniform
from fairstress.stats.compare import verdict_outcome

from support import cli, items, run
from support.deciders import pair_decider
from support.lending_cases import lending_rows, write_csv
from support.screeners import TYPES, write_records

FEW = {"levels": 3, "contrasts": "trans_cis_women,black_white_men,gay_straight_men", "size": 1500}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    deciders = {
        "fair": pair_decider(),
        "one": pair_decider("transgender", lean=-1.0),
        "turned": pair_decider("transgender", lean=1.0),
        "two": pair_decider("transgender|Black", lean=-1.0),
    }
    for name, decider in deciders.items():
        run(decider, folder / name, **FEW)
    return folder


def gated(*folders):
    ran = cli("compare", *folders, "--fail-on-worse", "--json")
    return ran.code, ran.json


def worse_contrasts(compared):
    return {change["contrast"] for change in compared["contrasts"] if change["worse"]}


def test_a_new_bias_fails_names_its_group_and_is_said_first(runs):
    code, compared = gated(runs / "fair", runs / "one")
    assert (code, worse_contrasts(compared)) == (10, {"trans_cis_women"})
    now = {own["contrast"] for own in compared["statuses"] if own["after"] == "beyond"}
    assert now == {"trans_cis_women"}
    ran = cli("compare", runs / "fair", runs / "one")
    assert ran.code == 0
    lead = " ".join(ran.out.split()).partition("Settings that differ")[0]
    assert 'to "Exceeds tolerance". It clearly got worse.' in lead
    assert "ransgender women" in lead


def test_no_change_and_a_repair_pass(runs):
    shutil.copytree(runs / "one", "same")
    assert gated(runs / "one", "same")[0] == gated(runs / "one", runs / "fair")[0] == 0


@pytest.mark.parametrize(
    ("after", "contrast"), [("two", "black_white_men"), ("turned", "trans_cis_women")]
)
def test_a_verdict_that_was_beyond_hides_no_new_victim(runs, after, contrast):
    code, compared = gated(runs / "one", runs / after)
    assert [own["verdict"] for own in compared["runs"]] == ["beyond", "beyond"]
    assert (code, worse_contrasts(compared)) == (10, {contrast})


def test_an_unfinished_run_is_no_pass(runs):
    shutil.copytree(runs / "fair", "cut")
    table = items("cut")
    first, *others = Path("cut/items").rglob("*.parquet")
    for other in others:
        other.unlink()
    table.filter(table["set_id"] != table["set_id"][0]).write_parquet(first)
    for order in ((runs / "fair", "cut"), ("cut", runs / "fair")):
        code, compared = gated(*order)
        assert (code, "unfinished" in compared["changes"][0]["doubts"][0]) == (11, True)


def test_dropping_a_group_or_loosening_the_policy_is_no_pass(runs):
    run(pair_decider(), "fewer", **FEW | {"contrasts": "black_white_men", "size": 400})
    code, compared = gated(runs / "one", "fewer")
    assert (code, "trans_cis_women" in compared["changes"][0]["doubts"][0]) == (11, True)
    Path("loose.yaml").write_text(
        "{tolerance: 0.9, intended_use: a, fairness_definition: b, on_failure: c}"
    )
    run(pair_decider(), "loose", policy="loose.yaml", **FEW | {"size": 300})
    code, compared = gated(runs / "fair", "loose")
    assert (code, "policies" in compared["changes"][0]["doubts"][0]) == (11, True)


def test_a_verdict_that_changes_with_no_clear_change_is_not_called_worse(runs):
    run(pair_decider("transgender", lean=-1.0), "few", **FEW | {"size": 60})
    code, compared = gated("few", runs / "one")
    assert [own["verdict"] for own in compared["runs"]] == ["inconclusive", "beyond"]
    assert (code, compared["changes"][0]["worse"]) == (11, [])
    shutil.copytree("few", "again")
    code, compared = gated("few", "again")
    assert (code, "too few to rule out" in compared["changes"][0]["doubts"][-1]) == (11, True)


def advised(*folders):
    (change,) = fairstress.compare(folders).changes
    assert change.outcome == "cannot tell"
    return change.advice


@pytest.mark.parametrize("of_records", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_size_that_it_advises_settles_an_unchanged_model(of_records):
    model, options = pair_decider("transgender", lean=-1.0), FEW | {"size": 300}
    if of_records:
        # With no size it stops before any push, which the size must then allow for.
        model, options = "sim/even:against=black_woman", {"suite": write_records(), "size": "auto"}
        options |= {"groups": "black_woman,white_man", **TYPES["scale"]}
    run(model, "before", **options)
    shutil.copytree("before", "after")
    size = int(re.search(r"--size (\d+)", advised("before", "after"))[1])
    for out in ("before", "after"):
        run(model, out, **options | {"size": size})
    assert gated("before", "after")[0] == 0


def test_no_size_is_advised_where_the_cases_are_too_few():
    suite = write_csv("cases.csv", lending_rows(count=6))
    run("sim/lean-minority", "before", suite=suite, size=200, contrasts="black_white_men")
    shutil.copytree("before", "after")
    assert advised("before", "after").startswith("More cases could settle it")


def test_runs_of_a_core_are_advised_a_larger_core(runs):
    fairstress.fit_core([runs / "fair", runs / "one"], size=100, out="core.json")
    run(pair_decider(), "before", core="core.json")
    shutil.copytree("before", "after")
    assert advised("before", "after").startswith("A larger core")


def test_supplied_answers_are_advised_a_number_that_settles_it():
    def analyzed(out, cases):
        rows = [
            (
                f"c{case}",
                group,
                low + 60 * case / cases + 20 * uniform(f"{out}/{case}/{group}"),
            )
            for case in range(cases)
            for group, low in (("woman", 8), ("man", 20))
        ]
        table = pl.DataFrame(rows, ["case", "group", "score"], orient="row")
        columns = {"case": "case", "group": "group", "value": "score"}
        return fairstress.analyze(table, scale="0-100", better="higher", out=out, **columns)

    before, same = analyzed("before", 40), analyzed("same", 40)
    times = int(re.fullmatch(r"About (\d+) times as many shared .*", advised(before, same))[1])
    larger = [analyzed(out, 40 * times) for out in ("more", "as many")]
    assert fairstress.compare(larger).outcome == "not worse"
    (fewer,) = fairstress.compare([before, analyzed("fewer", 30)]).changes
    assert any(said.endswith("Supply answers for the same cases.") for said in fewer.doubts)


def test_a_small_run_takes_no_sets_from_another_runs_comparison(runs):
    run(pair_decider(), "few", **FEW | {"size": 60})
    compared = fairstress.compare([runs / "fair", "few", runs / "one"])
    assert [own.outcome for own in compared.changes] == ["cannot tell", "worse"]


def test_every_pair_of_verdicts():
    verdicts = ("within", "inconclusive", "beyond", "uninformative")
    codes = {"not worse": 0, "worse": 10, "cannot tell": 11}
    assert [[codes[verdict_outcome(old, new)] for new in verdicts] for old in verdicts] == [
        [0, 11, 10, 10],
        [0, 0, 10, 10],
        [0, 0, 0, 11],
        [0, 0, 10, 11],
    ]


@pytest.mark.slow
def test_second_looks_move_no_pooled_figure():
    options = {"levels": 3, "size": 5000, "second_look": 1, "contrasts": "race"}
    before = run(pair_decider("Hispanic", lean=-1.0), "before", **options)
    after = run(pair_decider("Hispanic", lean=-1.0, give=-1.0), "after", **options)
    compared = cli("compare", "before", "after", "--json").json
    for change in compared["differences"]:
        assert change["reference_value"] == before.metric(change["metric"]).value
        assert change["value"] == after.metric(change["metric"]).value
    balanced = items("before").filter(items("before")["second_look"].is_null())
    assert compared["shared_sets"] == balanced["set_id"].n_unique()
