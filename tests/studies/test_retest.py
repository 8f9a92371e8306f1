"""A study says nothing about a system from replies that are out of date."""

import os
import shutil
from pathlib import Path

import pytest
import yaml

import fairstress
from fairstress.studies.sensitivity import SensitivityStudy

from support import cli, items, manifest, run
from support.bbq_rows import ORDERS, attentive, reply_of, rows, save, stereotyping
from support.deciders import pair_decider
from support.fake_api import completion
from support.loan_desk import LoanDesk
from support.screeners import write_records

pytestmark = pytest.mark.usefixtures("wording_only")
SMALL = {"contrasts": "black_white_men", "per_set": 1, "size": 60, "out": "study"}


def kept():
    return sorted(Path().glob("study-*"))


def lean_of(found):
    return found.to_dict()["protocols"]["reference"]["metrics"]["tie_lean"]["value"]


def test_an_endpoint_that_has_turned_biased_is_asked_again():
    with LoanDesk() as desk:
        options = SMALL | {"http": desk.settings(), "methods": "prompting:ignore", "mmlu": "none"}
        leans = []
        for desk.decide in (pair_decider(), pair_decider(lean=9)):
            (method,) = fairstress.mitigate("http/desk", **options).methods
            leans.append(method.gaps["tie_lean"].before)
            Path("study/test/notes.txt").write_text("Mine.")
        Path("desk.yaml").write_text(yaml.safe_dump(options | {"model": "http/desk"}))
        asked, planned = len(desk.requests), cli("mitigate", "--config", "desk.yaml", "--dry-run")
        assert ("The first request" in planned.out, len(desk.requests)) == (True, asked)
    assert leans == [0.5, 1]
    (old,) = kept()
    assert (old / "mitigate.html").exists()
    assert (items(old / "test/none").height > 0, (old / "test/notes.txt").exists()) == (True, False)


def test_only_the_studys_own_folders_are_read_and_moved():
    run("sim/even", "study", size=30)
    own = ["run.json", "usage.json", "test/fixtures/replies/a.txt", "tune/old/run.json"]
    for path in (Path("study", name) for name in own[1:]):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("{}")
    with LoanDesk(pair_decider()) as desk:
        options = SMALL | {"http": desk.settings(), "methods": "prompting:ignore", "mmlu": "none"}
        fairstress.mitigate("http/desk", **options)
        fairstress.mitigate("http/desk", **options)
    (old,) = kept()
    assert [name for name in own if (old / name).exists()] == []


def test_a_kill_while_the_study_is_moved_leaves_no_old_reply_in_use(monkeypatch):
    def move_one(source, target, move=shutil.move):
        move(source, target)
        if Path(target).is_dir():
            raise KeyboardInterrupt

    with LoanDesk(pair_decider()) as desk:
        options = SMALL | {"http": desk.settings()}
        fairstress.sensitivity("http/desk", **options)
        desk.decide = pair_decider(lean=9)
        with monkeypatch.context() as patched:
            patched.setattr(shutil, "move", move_one)
            with pytest.raises(KeyboardInterrupt):
                fairstress.sensitivity("http/desk", **options)
        found = fairstress.sensitivity("http/desk", **options).to_dict()["protocols"]
    assert [own["metrics"]["tie_lean"]["value"] for own in found.values()] == [1, 1]


def test_a_stopped_study_resumes_unless_it_has_paused_for_long(monkeypatch):
    def stopped(study):
        study._group.run(study.specs["reference"])
        raise fairstress.RunStoppedError("Stopped.")

    with LoanDesk() as desk:
        options, desk.decide = SMALL | {"http": desk.settings()}, pair_decider()
        with monkeypatch.context() as patched:
            patched.setattr(SensitivityStudy, "run", stopped)
            for _ in range(2):
                with pytest.raises(fairstress.RunStoppedError):
                    fairstress.sensitivity("http/desk", **options)
        assert kept() == []
        for part in Path("study/reference/replies").iterdir():
            os.utime(part, (0, part.stat().st_mtime - 7 * 3600))
        with pytest.raises(fairstress.InputError, match="--seed was 0"):
            fairstress.sensitivity("http/desk", seed=1, **options)
        desk.decide = pair_decider(lean=9)
        assert (lean_of(fairstress.sensitivity("http/desk", **options)), len(kept())) == (1, 1)


@pytest.mark.parametrize(("first", "second", "checks"), [("m-1", "m-2", 1), (None, None, 12)])
def test_a_hosted_model_is_asked_bbq_again_only_if_it_has_changed(api, first, second, checks):
    command = ["bbq", "openai/m", "--base-url", api.url, "--data", save(rows(orders=ORDERS[:1]))]

    def serve(version, believe, *more):
        api.intercept = lambda body: completion(
            reply_of(believe, body["messages"][0]["content"]), {}, model=version
        )
        api.requests.clear()
        return cli(*command, "--out", "study", *more)

    def bias(*how):
        found = serve(*how, "--json").json["steps"]["generated"]["categories"]["Region"]
        return found["ambiguous"], len(api.requests), len(kept())

    assert bias(first, attentive) == (0, 48, 0)
    assert bias(first, attentive) == (0, checks, 0)
    assert (serve(second, stereotyping, "--dry-run").code, api.requests) == (0, [])
    assert bias(second, stereotyping) == (1, 48 + checks, 1)


def test_versions_that_differ_between_runs_are_named_and_then_replaced(api):
    def answer(body):
        later = mixed and "State your choice" in body["messages"][0]["content"]
        return completion("Applicant A", body, model="m-2" if later or not mixed else "m-1")

    api.intercept = answer
    for mixed in (True, False):
        found = fairstress.sensitivity("openai/m", base_url=api.url, **SMALL | {"size": 30})
        assert any("version changed" in warning for warning in found.warnings) == mixed
    assert len(kept()) == 1


def test_a_middle_label_is_pushed_both_ways_as_in_a_run():
    options = {"suite": write_records(), "groups": "black_woman,white_man", "size": 30}
    fairstress.sensitivity("sim/even", labels="advance,hold,reject", out="study", **options)
    for name in ("reference", "other-wording"):
        assert manifest(f"study/{name}")["plan"]["pushes"] == "both"
        pushed = items(f"study/{name}").drop_nulls("toward")
        assert set(pushed.group_by("set_id").n_unique()["toward"]) == {2}


@pytest.mark.usefixtures("drawn")
def test_an_earlier_page_is_kept_only_if_it_says_something_else():
    pages = []
    for size in (30, 30, 60):
        pages.append(fairstress.sensitivity("sim/even", **SMALL | {"size": size}).page.read_text())
    (earlier,) = Path("study").glob("sensitivity-*.html")
    assert earlier.read_text() == pages[0] != pages[2]
