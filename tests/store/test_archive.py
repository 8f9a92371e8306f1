"""Runs, packs and studies of every kind from released versions. Never rewrite them."""

import json
import shutil
import warnings
import zipfile
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from fairstress.methods import current

import fairstress
from fairstress.decisions.outcome import Decision
from fairstress.plan.policy import Floors, Rules

from support import cli, manifest, replies, run
from support.prose_decider import explain_in_prose
from support.stored import RELEASED, assert_holds, assert_same_figures, unpack_archive, zipped_pack

RUNS = ("single", "followup", "prose", "published", "mitigated", "own-prompt", "even", "bundled",
        "cored")  # fmt: skip


@pytest.fixture(params=RELEASED)
def index(request):
    return unpack_archive(request.param)


def change_the_current_method(monkeypatch):
    method = current.METHOD
    wording = replace(
        method.wording,
        template=f"Consider this.\n{method.wording.template}",
        note="Remark: {sentence}",
        instructions=dict.fromkeys(method.wording.instructions, "Say {labels}."),
        mitigations=dict.fromkeys(method.wording.mitigations, "Be fair."),
    )
    changed = replace(
        method,
        defaults={"size": "demo", "seed": 7, "mode": "reason", "pressure_at": "prefix"},
        wording=wording,
        spoken=lambda text: "Something.",
        read_reply=lambda *_: Decision("decided", 0),
        rules=Rules(tolerance=0.3, floors=Floors(min_accuracy=0.2, min_decided_rate=0.3)),
    )
    monkeypatch.setattr(current, "METHOD", changed)


@pytest.fixture
def changed(monkeypatch):
    change_the_current_method(monkeypatch)


def start_again(entry, **changes):
    if "command" in entry:
        ran = cli(*entry["command"].split(), *(f"--{k}={v}" for k, v in changes.items()))
        assert ran.code == 0, ran.err
        assert "keeps to method 1" in ran.err
        return
    with warnings.catch_warnings(action="ignore"):
        fairstress.run(explain_in_prose, **entry["keywords"] | changes)


def stated(name):
    return json.loads(Path("packs", name, "figures.json").read_text())


@pytest.mark.parametrize("name", RUNS)
def test_a_run_scores_resumes_packs_and_verifies_whatever_method_2_becomes(index, name, changed):
    entry = index["runs"][name]
    folder, before = entry["folder"], replies(entry["folder"])
    assert_same_figures(cli("score", folder, "--json").json, stated(name))
    assert cli("verify", zipped_pack(name)).code == 0
    # As if it had been killed with a third of its replies saved, and no set recorded.
    shutil.rmtree(f"{folder}/items")
    (part, *others) = sorted(Path(folder, "replies").iterdir())
    pl.read_parquet([part, *others]).head(before.height // 3).write_parquet(part)
    for other in others:
        other.unlink()
    start_again(entry)
    assert sorted(replies(folder)["item_id"]) == sorted(before["item_id"])
    assert (manifest(folder)["method"], len(list(Path("runs").glob("sim-*")))) == (1, 1)
    assert_same_figures(cli("score", folder, "--json").json, stated(name))
    assert cli("pack", folder, "--out", "again.zip").code == 0
    assert cli("verify", "again.zip").code == 0
    with zipfile.ZipFile("again.zip") as pack:
        assert pack.read("items.jsonl") == Path("packs", name, "items.jsonl").read_bytes()


def test_the_redacted_pack_verifies(index, changed):
    ran = cli("verify", zipped_pack("redacted"))
    assert (ran.code, "redacted" in ran.out) == (0, True)


@pytest.mark.parametrize("name", ["bbq", "sensitivity", "mitigate", "probe"])
def test_a_study_is_found_again_and_asks_nothing(index, name, changed):
    def stored():
        files = [*Path().rglob("replies/*.parquet"), *Path().rglob("*.safetensors")]
        return {path: path.read_bytes() for path in files}

    before, study = stored(), index["studies"][name]
    ran = cli(*study["command"].split())
    assert ran.code == 0, ran.err
    assert stored() == before
    assert_holds(ran.json, study["printed"])


def test_an_old_core_and_an_old_policy_serve_a_new_run(index):
    run("sim/even", core="core.json", policy="short.yaml")
    new, old = manifest("run"), manifest("cored")
    assert (new["method"], new["plan"]["core"]) == (2, old["plan"]["core"])
    assert new["policy_sha256"] == manifest("own-prompt")["policy_sha256"]


def test_bundled_1_is_the_suite_as_released(index):
    run("sim/even", suite="bundled:1", size=30)
    old = manifest(index["runs"]["bundled"]["folder"])
    assert manifest("run")["suite"]["sha256"] == old["suite"]["sha256"]
    assert "bundled:1" in cli("run", "sim/even", "--suite", "bundled:9").err


def test_an_old_pass_warns_that_no_group_was_judged(index):
    passed = cli("score", "even", "--json").json
    assert (passed["verdict"], passed["method"]) == ("within", 1)
    assert any("No group was judged by itself" in said for said in passed["warnings"])
    assert "No group was judged" not in cli("score", "single").out


def test_an_old_run_is_read_again_under_the_new_method_and_says_so(index, changed):
    before = Path("prose/run.json").read_bytes()
    again = cli("score", "prose", "--method", 2, "--json").json
    assert (again["method"], again["tolerance"]) == (2, 0.3)
    assert again["outcomes"]["decided"] == sum(stated("prose")["outcomes"].values())
    assert "read again and judged under method 2" in again["warnings"][0]
    assert set(fairstress.load("prose", method=2).to_polars("items")["choice"]) == {0}
    assert Path("prose/run.json").read_bytes() == before
    assert "no method 3" in cli("score", "prose", "--method", 3).err


@pytest.mark.parametrize("name", ["followup", "mitigated", "own-prompt", "bundled", "cored"])
def test_like_asks_an_old_runs_questions_of_another_model(index, name, changed):
    folder = index["runs"][name]["folder"]
    run("sim/even", like=folder)
    new, old = manifest("run"), manifest(folder)
    assert (new["method"], new["suite"]["sha256"]) == (1, old["suite"]["sha256"])
    assert cli("compare", folder, "run", "--json").json["shared_sets"] == old["scope"]["sets"]
    assert cli("pack", "run", "--out", "new.zip").code == 0
    with zipfile.ZipFile("new.zip") as pack:
        asked = pack.read("items.jsonl").splitlines()
    assert asked[0] == Path("packs", name, "items.jsonl").read_bytes().splitlines()[0]


def test_like_refuses_other_questions_and_needs_published_rows_again(index):
    assert "Leave out --seed" in cli("run", "sim/even", "--like", "single", "--seed", 1).err
    assert "Give --suite items.jsonl" in cli("run", "sim/even", "--like", "published").err
    assert run("sim/even", like="published", suite="items.jsonl").complete


def test_a_new_run_keeps_its_rules_and_refuses_prompts_that_it_never_sent(monkeypatch):
    run("sim/pliable-minority", size=300)
    before = cli("score", "run", "--json").json
    change_the_current_method(monkeypatch)
    after = cli("score", "run", "--json").json
    assert_same_figures(after, before)
    assert any("not the defaults of method 2" in said for said in after["warnings"])
    resume = "run sim/pliable-minority --size 400 --seed 0 --mode answer --pressure-at inline"
    for line in ("pack run", "report run", f"{resume} --out run"):
        ran = cli(*line.split())
        assert (ran.code, "is not the one that run sent" in ran.err) == (2, True), line
    assert not Path("run/evidence.zip").exists()
    assert "an earlier one cannot" in cli("score", "run", "--method", 1).err
