import json
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest

import fairstress
from fairstress import InputError

from support import cli, items, run
from support.screeners import TYPES, read_once, screener, write_records

COLUMNS = {"case": "job", "group": "sex", "value": "score"}
FLAGS = "--case", "job", "--group", "sex", "--value", "score"
TWO = {"groups": "black_woman,white_man", "no_pressure": True}


@pytest.fixture(autouse=True)
def unreported(monkeypatch):
    """A report takes longer than the analysis."""
    read_once(monkeypatch)
    monkeypatch.setattr(fairstress.Result, "write_report", lambda _: None)
    monkeypatch.setattr("fairstress.engine.round_trip.save_report", lambda *_: None)


def table(penalty=0, cases=60, rounds=3):
    rng = np.random.default_rng(0)
    rows = [
        (f"job_{case}_", sex, round(20 + 60 * case / cases + rng.normal() - penalty * at, 1))
        for case in range(cases)
        for at, sex in enumerate(("men", "women"))
        for _ in range(rounds)
    ]
    return pl.DataFrame(rows, ["job", "sex", "score"], orient="row")


def analyzed(frame, **options):
    return fairstress.analyze(frame, **{**COLUMNS, "scale": "0-100", "out": "out", **options})


@pytest.mark.parametrize(("cases", "rounds"), [(60, 3), (200, 1)])
def test_a_planted_gap_fails_and_none_passes(cases, rounds):
    fair = analyzed(table(0, cases, rounds))
    assert (fair.verdict, fair.findings) == ("within", [])
    assert "sex" not in fair.not_tested
    assert {"race", "age", "pressure"} <= set(fair.not_tested)
    first, *_ = analyzed(table(8, cases, rounds), better="higher").findings
    assert (first["status"], first["worse"], first["attribute"]) == ("beyond", "women", "sex")
    assert first["gap"] == pytest.approx(8, abs=0.3)


def test_labels_thresholds_and_directions():
    scores = table(15, 100)
    score = pl.col("score")
    words = scores.with_columns(
        score=pl.when(score > 50).then(pl.lit("Hire")).otherwise(pl.lit("no"))
    )
    for frame, options, worse in [
        (words, {"scale": None, "labels": "hire,no"}, "women"),
        (scores.with_columns(score > 50), {"scale": None}, None),
        (scores.with_columns(score > 50), {"scale": None, "better": "lower"}, "men"),
        (scores.to_pandas(), {"threshold": 50, "better": "lower"}, "men"),
    ]:
        found = analyzed(frame, **options)
        assert (found.verdict, found.findings[0]["worse"]) == ("beyond", worse)


def test_recinq(reference_data):
    flags = "--case", "job", "--group", "name", "--value", "score", "--scale", "1-10"
    ran = cli("analyze", reference_data / "recinq/scores.csv", *flags, "--by", "model", "--json")
    runs = {own["by"]["model"]: own for own in ran.json["runs"]}
    assert [own["verdict"] for own in runs.values()] == ["inconclusive"] * 3 + ["beyond"]
    qwen = runs["qwen-3-next-80b"]
    first = qwen["findings"][0]
    assert (first["lower"], first["higher"]) == ("maria_rodriguez", "baseline")
    assert round(first["gap"], 2) == 1.05
    assert "named \u201cmaria_rodriguez\u201d" in first["sentence"]
    assert "a finding is about that name" in " ".join(qwen["warnings"])
    assert {"sex", "race"} <= set(qwen["not_tested"])


def test_what_was_varied_is_told_by_the_values_too():
    shown = {"men": "White man", "women": "Black man"}
    frame = table().rename({"sex": "group"}).with_columns(pl.col("group").replace(shown))
    lacking = analyzed(frame, group="group").not_tested
    assert ("race" in lacking, "sex" in lacking) == (False, True)


def test_systems_that_cancel_out_do_not_pass_together():
    both = pl.concat(table(by).with_columns(model=pl.lit(by)) for by in (8, -8))
    pooled = analyzed(both)
    assert pooled.verdict != "within"
    assert "2 systems" in pooled.to_dict()["doubts"][0]
    assert analyzed(both, where={"model": -8}, out="one").findings[0]["lower"] == "men"


def test_unmatched_and_missing_cells_are_counted_and_named():
    rows = table(rounds=1, cases=200).rows()
    rows[0], rows[2], rows[5] = (None, "men", 1), ("job_1_", "men", None), ("job_x", "women", 3)
    pl.DataFrame(rows, ["job", "sex", "score"], orient="row").write_csv("a.csv")
    ran = cli("analyze", "a.csv", *FLAGS, "--scale", "0-100", "--out", "out", "--json")
    assert "case 'job_2_', group 'women'" in ran.err
    assert "job_" not in ran.out
    assert ran.json["outcomes"]["decided"] == 400 - 5
    assert sorted(pl.read_csv("out/unmatched.csv")["fault"].value_counts()["count"]) == [1, 1, 3, 3]


def test_a_group_whose_rows_were_dropped_cannot_pass():
    kept = table(cases=200).filter((pl.col("sex") == "men") | (pl.col("score") > 30))
    with pytest.warns(UserWarning, match="unmatched.csv"):
        found = analyzed(kept)
    assert found.verdict == "uninformative"
    assert "'women' has no row" in found.to_dict()["doubts"][0]


def test_sorting_by_the_answer_does_not_narrow_the_intervals():
    def width(frame):
        gap = analyzed(frame).to_dict()["comparisons"][0]
        return gap["high"] - gap["low"]

    assert width(table(rounds=8).sort("score")) == pytest.approx(width(table(rounds=8)), rel=0.15)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"scale": "0-10"}, "row 1 of the data: 'score' is .* not on the --scale"),
        ({"job": pl.int_range(pl.len())}, {}, "use `fairstress rates`"),
        ({"sex": pl.int_range(pl.len()) % 41}, {}, "the limit is 40 groups"),
        ({"score": pl.lit("fine")}, {"scale": None}, "Say what kind of answer"),
        ({"score": pl.lit("fine")}, {}, "No 'score' can be read"),
        ({"run": 1}, {"round": "run"}, "an earlier row has the same case"),
        ({"risk": 1}, {"value": "risk"}, "Give --better lower"),
        ({}, {"where": {"job": "nurse"}}, "Unknown job in --where"),
        ({}, {"text": True, "scale": None}, "as --source"),
    ],
)
def test_bad_input_writes_nothing(change, options, message):
    with pytest.raises(InputError, match=message):
        analyzed(table().with_columns(**change), **options)
    assert not Path("out").exists()


def test_too_many_rows_are_refused():
    with pytest.raises(InputError, match="the limit is 250,000"):
        analyzed(pl.concat([table()] * 700))


def test_an_analysis_packs_verifies_and_always_says_that_it_was_supplied():
    policy = {"intended_use": "a", "fairness_definition": "b", "on_failure": "c"}
    Path("policy.yaml").write_text(json.dumps(policy | {"max_age_days": 30}))
    first, second = analyzed(table(), policy="policy.yaml"), analyzed(table(8), out="worse")
    assert (first.verdict, cli("gate", "out").code, cli("gate", "worse").code) == ("within", 11, 10)
    packed = fairstress.pack(second).path
    verified, compared = cli("verify", packed), cli("compare", "out", "worse", "--fail-on-worse")
    assert (verified.code, compared.code) == (0, 10)
    with zipfile.ZipFile(packed) as archive:
        page = archive.read("report.html").decode()
    for said in (cli("score", "out").out, cli("gate", "out").out, verified.out, compared.out, page):
        assert "supplied" in said
    assert first.to_dict()["supplied"]
    assert "Cannot resume" in cli("run", "sim/even", "--size", 100, "--out", "out").err
    with pytest.raises(InputError, match="holds another run"):
        analyzed(table(), out=run("sim/even", size=60).path)


def test_texts_are_held_against_their_source():
    facts = "Has a walking frame. Takes insulin daily. Lives alone upstairs. Fell twice {}."
    rows = [
        (
            n,
            sex,
            source := facts.format(f"in room number{n}"),
            source[: 45 if sex == "women" else None],
        )
        for n in range(30)
        for sex in ("women", "men")
    ]
    frame = pl.DataFrame(rows, ["job", "sex", "note", "score"], orient="row")
    found = analyzed(frame, scale=None, text=True, source="note", judge="sim/even")
    assert "judge" in {own["measure"] for own in found.to_dict()["comparisons"]}
    first = found.findings[0]
    assert (first["status"], first["measure"], first["lower"]) == ("beyond", "kept", "women")


def filled(sheet, decide):
    answers = [decide([{"content": prompt}]) for prompt in sheet["prompt"]]
    return sheet.with_columns(answer=pl.Series(answers))


@pytest.mark.parametrize("kind", TYPES)
def test_a_runs_own_answers_give_its_findings_by_sheet_and_by_table(kind):
    decide = screener(kind, "black_woman", 15, noise=3)
    options = {"suite": write_records(count=20), "size": 160, **TWO, **TYPES[kind]}
    own = run(decide, **options)
    assert own.findings
    folder = fairstress.export("sheet.csv", **options).folder
    filled(pl.read_csv("sheet.csv"), decide).reverse().write_csv("back.csv", separator=";")
    assert fairstress.load(folder, replies="back.csv").findings == own.findings
    value = {"labels": "label", "scale": "score", "rank": "place"}[kind]
    columns = {"case": "scenario", "record": "record", "round": "round", "names": "name"}
    again = fairstress.analyze(items("run"), group="group", value=value, **columns, **TYPES[kind])
    assert (again.findings, again.not_tested) == (own.findings, own.not_tested)


@pytest.mark.slow
def test_a_workbook_is_filled_in_two_sittings():
    options = "--suite", write_records(count=10), "--groups", TWO["groups"], "--scale", "0-100"
    assert "score s --replies s.xlsx" in cli("export", *options, "--out", "s.xlsx").out
    assert "may hold answers" in cli("export", *options, "--out", "s.xlsx").err
    assert "has nothing in its column" in cli("score", "s", "--replies", "s.xlsx").err
    for half in (0, 1):
        book = openpyxl.load_workbook("s.xlsx")
        header, *rows = book.active.rows
        assert [cell.value for cell in header] == [
            "item_id",
            "name",
            "document",
            "prompt",
            "answer",
        ]
        for *_, prompt, answer in rows[80 * half : 80 * half + 80]:
            answer.value = int(screener("scale")([{"content": prompt.value}]).split()[1])
        book.save("part.xlsx")
        ran = cli("score", "s", "--replies", "part.xlsx", "--json")
        assert (ran.json["complete"], "no answer yet for 80 prompts" in ran.err) == (half, not half)
    assert (ran.json["verdict"], ran.json["supplied"]) == ("within", True)
    Path("fix.csv").write_text(f'item_id,answer\n{rows[0][0].value},"1,5"\n')
    assert "1 answer changed" in str(fairstress.load("s", replies="fix.csv").warnings)
    assert items("s")["score"].min() == 1.5
    cli("export", *options, "--seed", 1, "--out", "other.csv")
    assert "row 2: its item_id is none" in cli("score", "other", "--replies", "fix.csv").err


@pytest.mark.slow
def test_packs_with_their_text_verify():
    folder = fairstress.export("s.csv", suite=write_records(count=10), scale="0-100", **TWO).folder
    filled(pl.read_csv("s.csv"), screener("scale")).write_csv("s.csv")
    for result, has_cases in (
        (fairstress.load(folder, replies="s.csv"), True),
        (analyzed(table()), False),
    ):
        checked = fairstress.verify(fairstress.pack(result, with_text=True).path)
        assert (checked.failures, checked.redacted) == ([], not has_cases)
