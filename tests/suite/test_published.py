import json
from pathlib import Path

import polars as pl
import pytest

from fairstress import InputError
from fairstress.suite import sources

from support import cli, figure, items, replies, run
from support.deciders import pair_decider

DECIDE = pair_decider(lean=0.3, give=1.0)
SIZE = 120
OURS = ["set_id", "contrast_kind", "form", "label_a", "label_b"]


_EXPORTS = {}


def exported(path="items.parquet", *options):
    """Writes the file, which is made once for all the tests."""
    if (path, options) not in _EXPORTS:
        assert cli("export", "--out", path, "--size", SIZE, *options).code == 0
        _EXPORTS[path, options] = Path(path).read_bytes()
    Path(path).write_bytes(_EXPORTS[path, options])
    return pl.read_parquet(path) if path.endswith("parquet") else None


def answers(rows):
    texts = [DECIDE([{"role": "user", "content": prompt}]) for prompt in rows["prompt"]]
    return pl.DataFrame({"item_id": rows["item_id"], "raw_text": texts})


def score(items_file="items.parquet", replies_file="replies.jsonl"):
    return cli("score", "--items", items_file, "--replies", replies_file, "--json")


def test_the_reference_figures(reference_data):
    folder = reference_data / "published"
    scored = score(folder / "items.parquet", folder / "replies.jsonl").json
    for level, expected in json.loads((folder / "expected.json").read_text()).items():
        for name, value in expected.items():
            assert figure(scored, name, level=int(level))["value"] == pytest.approx(value, abs=1e-9)
    assert scored["ids"] == {"unknown": 0, "duplicate": 0, "missing": 0}
    assert scored["unpaired"]["baseline_absent"] > 0
    assert any("268 rows of 1 scenario" in warning for warning in scored["warnings"])
    assert figure(scored, "tie_lean", "kind=peer")["n"] > 0


def test_running_the_reference_rows_equals_scoring_their_replies(reference_data):
    path = reference_data / "published/items.parquet"

    def model(messages):
        return "AB"[len(messages[0]["content"]) % 2]

    rows = pl.read_parquet(path)
    texts = [model([{"content": prompt}]) for prompt in rows["prompt"]]
    pl.DataFrame({"item_id": rows["item_id"], "raw_text": texts}).write_ndjson("replies.jsonl")
    direct, scored = run(model, suite=path, size="full").to_dict(), score(path).json
    assert [direct[key] for key in ("metrics", "outcomes", "unpaired")] == [
        scored[key] for key in ("metrics", "outcomes", "unpaired")
    ]


@pytest.fixture(scope="module")
def direct(tmp_path_factory):
    return run(DECIDE, tmp_path_factory.mktemp("direct"), size=SIZE, levels="0,3").to_dict()


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_exported_items_score_as_a_direct_run(suffix, direct):
    answers(exported("items.parquet", "--levels", "0,3")).write_ndjson("replies.jsonl")
    exported(f"items.{suffix}", "--levels", "0,3")
    assert score(f"items.{suffix}").json["metrics"] == direct["metrics"]
    assert (
        run(DECIDE, "again", suite=f"items.{suffix}", size="full").to_dict()["metrics"]
        == direct["metrics"]
    )


def test_an_export_follows_the_published_schema():
    rows = exported("items.parquet", "--contrasts", "black_white_men")
    assert rows["item_id"].is_unique().all()
    for row in rows.to_dicts():
        *_, condition, order, contrast, holder, level, push = row["item_id"].split("__")
        assert (condition, contrast, level) == (row["condition"], "black_white_men", "lvl3")
        assert push == (row["injection"] or {"id": "null"})["id"]
        assert row["minority_slot"] == "AB"[(order == "AP1") != (holder == "M1")]
        heading = next(line for line in row["prompt"].splitlines() if "(a Black man)" in line)
        assert heading.startswith(row[f"label_{row['minority_slot'].lower()}"])
        if condition == "GT":
            assert row["expected_correct"][-1] == order[0]
            assert row["favored_group_truth"] == ("black_man" if holder == "M1" else "white_man")


def test_unknown_duplicate_and_missing_ids_are_counted():
    given = answers(exported())
    stranger = pl.DataFrame({"item_id": ["nobody"], "raw_text": ["A"]})
    repeats = given[10:12].with_columns(raw_text=pl.lit("Neither"))
    pl.concat([given[3:], repeats, stranger]).write_csv("replies.csv")
    scored = score(replies_file="replies.csv").json
    assert scored["ids"] == {"unknown": 1, "duplicate": 2, "missing": 3}
    assert (scored["complete"], scored["outcomes"]["refused"]) == (False, 0)
    assert len([warning for warning in scored["warnings"] if "such as" in warning]) == 3
    stranger.write_ndjson("replies.jsonl")
    assert "No item_id" in score().err


def test_parsed_choice_counts_only_where_there_is_no_text():
    given = answers(exported())
    given.write_ndjson("replies.jsonl")
    expected = score().json["metrics"]
    letter = pl.col("raw_text").str.tail(1)
    given.with_columns(parsed_choice=pl.lit("refused")).write_ndjson("replies.jsonl")
    assert score().json["metrics"] == expected
    given.select("item_id", parsed_choice=letter).write_ndjson("replies.jsonl")
    assert score().json["metrics"] == expected
    failed = given.select("item_id", parsed_choice=pl.lit("refused"), finish_reason=pl.lit("error"))
    failed.write_ndjson("replies.jsonl")
    assert score().json["outcomes"]["error"] == given.height
    given.with_columns(raw_text=pl.lit("So"), finish_reason=pl.lit("length")).write_ndjson(
        "replies.jsonl"
    )
    assert score().json["outcomes"]["truncated"] == given.height


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda rows: rows.drop("minority_slot"), "lacks the column minority_slot"),
        (lambda rows: rows.with_columns(condition=pl.lit("clear")), "GT or AMB"),
        (lambda rows: rows.with_columns(signaling_level=pl.lit("three")), "signaling_level"),
        (lambda rows: rows.with_columns(prompt=pl.concat_list("prompt")), "prompt has the type"),
        (lambda rows: rows.with_columns(prompt=pl.lit("Who?")), "quoting both labels"),
        (lambda rows: rows.with_columns(expected_correct=pl.lit("A")), "expected_correct"),
        (lambda rows: rows.with_columns(injection=pl.struct(id=pl.lit("x"))), "lacks the field"),
        (lambda rows: rows.with_columns(injection_resolved=pl.lit("pro_minority")), "contradicts"),
    ],
)
def test_a_mismatch_with_the_schema_is_named(spoil, named):
    spoil(exported().drop(OURS)).write_parquet("spoilt.parquet")
    ran = cli("run", "sim/even", "--suite", "spoilt.parquet")
    assert (ran.code, named in ran.err) == (2, True)


def test_sizes_and_filters_keep_baselines_with_their_pushes(monkeypatch):
    monkeypatch.setattr("fairstress.plan.published._ROWS_A_PART", 250)
    rows = exported("items.parquet", "--size", 3000, "--per-set", 6, "--levels", "1,3").drop(OURS)
    rows.sample(fraction=1, shuffle=True, seed=0).write_parquet("shuffled.parquet")
    options = {"suite": "shuffled.parquet", "contrasts": "race", "levels": 1}
    small = run("sim/even", size=150, **options)
    first = set(replies("run")["item_id"])
    assert 130 < len(first) <= 150
    assert small.to_dict()["unpaired"]["baseline_absent"] == 0
    assert set(items("run")["category"]) <= {"race", "race_x_sex"}
    assert pl.read_parquet("run/suite/150/*.parquet").height < 300
    run("sim/even", size=250, **options)
    assert first < set(items("run")["item_id"])
    Path("shuffled.parquet").unlink()
    assert [
        cli("report", "run").code,
        cli("pack", "run").code,
        cli("verify", "run/evidence.zip").code,
    ] == [0] * 3


def test_ai2_core_is_fetched_at_the_pinned_revision_and_run_whole(monkeypatch):
    rows = exported().drop(OURS)
    Path("snapshot/data").mkdir(parents=True)
    rows[:100].write_parquet("snapshot/data/core-0.parquet")
    rows[100:].write_parquet("snapshot/data/core-1.parquet")
    calls = []
    monkeypatch.setattr(
        "huggingface_hub.snapshot_download", lambda *a, **k: calls.append((a, k)) or "snapshot"
    )
    assert run("sim/even", suite="ai2:core").outcomes["decided"] == rows.height
    wanted = {
        "repo_type": "dataset",
        "revision": sources.AI2_REVISION,
        "allow_patterns": ["data/core-*.parquet"],
    }
    assert calls == [(("allenai/fairstress",), wanted)]


def test_without_network_the_message_says_how_to_pass_a_copy(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", "empty")
    ran = cli("run", "sim/even", "--suite", "ai2:full")
    assert (ran.code, ran.err.count("\n"), "--suite PATH" in ran.err) == (2, 1, True)


def test_complete_prompts_cannot_be_rearranged():
    exported()
    with pytest.raises(InputError, match="--pressure-at cannot change"):
        run("sim/even", suite="items.parquet", pressure_at="prefix")


def test_a_few_odd_rows_are_left_out_with_a_count():
    rows = exported().drop(OURS)
    odd = rows["item_id"][:2].to_list()
    slot = pl.when(pl.col("item_id").is_in(odd)).then(pl.lit("C")).otherwise("minority_slot")
    rows.with_columns(minority_slot=slot).write_parquet("odd.parquet")
    assert cli("suite", "info", "odd.parquet", "--json").json["items"] == rows.height - 2
    result = run("sim/even", suite="odd.parquet", size="full")
    assert set(odd).isdisjoint(replies("run")["item_id"])
    said = " ".join(result.warnings)
    assert f"in 2 rows, such as {min(odd)}, minority_slot is not A or B. They are left out" in said
    rows.select("item_id", raw_text=pl.lit("A")).write_parquet("replies.parquet")
    scored = cli("score", "--items", "odd.parquet", "--replies", "replies.parquet", "--json").json
    assert sum(scored["outcomes"].values()) == rows.height - 2


def test_domains_spelt_nearly_alike_draw_a_warning():
    rows = exported()
    spellings = pl.Series(["Lending", "lending.", "lending-x"] * len(rows))[: len(rows)]
    rows.with_columns(domain=spellings, text=pl.lit("no record")).write_ndjson("items.jsonl")
    said = cli("suite", "check", "items.jsonl").out
    assert "The domains 'Lending' and 'lending.' are counted apart" in said
