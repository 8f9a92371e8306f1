"""Files that earlier versions wrote. If one of these fails, add a migration: never rewrite them."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import polars as pl
import pytest
from fairstress.methods import get_method

from fairstress.plan.policy import read_policy
from fairstress.suite.schema import Suite
from fairstress.suite.sources import open_suite

from support import cli, manifest, replies
from support.stored import RELEASED, STORED, assert_same_figures


@pytest.fixture(autouse=True, params=RELEASED)
def copied(request, tmp_path):
    shutil.copytree(STORED / request.param, tmp_path, dirs_exist_ok=True)


def stated():
    with zipfile.ZipFile("evidence.zip") as pack:
        return json.loads(pack.read("figures.json"))


def assert_stored_figures(document):
    assert_same_figures(document, stated())


def resume(size):
    before = manifest("run")
    plan = [
        f"--{name}={','.join(map(str, before['plan'][name]))}" for name in ("levels", "contrasts")
    ]
    files = ["--suite=cases.csv", "--policy=policy.yaml", "--out=run"]
    ran = cli("run", before["model"]["name"], *plan, *files, "--size", size)
    assert ran.code == 0, ran.err
    return cli("score", "run", "--json").json


def test_the_run_scores_to_its_stored_figures_and_gates():
    assert_stored_figures(cli("score", "run", "--json").json)
    gated = cli("gate", "run", "--policy", "policy.yaml", "--json")
    assert (gated.code, gated.json["policy"]["applied_afterwards"]) == (10, False)


def test_the_run_reports_with_its_own_prompts():
    assert cli("report", "run").code == 0
    page = Path("run/report.html").read_text()
    assert "Verdict: Exceeds tolerance<" in page
    assert "One loan is left" in page


def test_the_pack_verifies():
    ran = cli("verify", "evidence.zip")
    assert ran.code == 0, ran.err
    assert "recompute from the replies" in ran.out


def test_the_case_file_and_the_policy_mean_what_they_did():
    stored = Suite.model_validate_json(Path("run/suite.json").read_bytes())
    assert open_suite("cases.csv").content.scenarios == stored.scenarios
    assert (
        read_policy(Path("policy.yaml"), get_method(1).rules).digest
        == manifest("run")["policy_sha256"]
    )


def test_the_run_resumes_from_its_replies_and_asks_nothing_twice():
    before, size = replies("run"), int(manifest("run")["plan"]["size"])
    # As if it had been killed with its replies saved and no set recorded.
    shutil.rmtree("run/items")
    assert_stored_figures(resume(size))
    assert replies("run").equals(before)


def test_the_run_grows():
    before = replies("run")
    assert resume(int(manifest("run")["plan"]["size"]) + 100)["complete"]
    after = replies("run")
    assert after.head(before.height).equals(before)
    assert after["item_id"].n_unique() == after.height > before.height


def test_no_file_names_the_machine_that_wrote_it():
    with zipfile.ZipFile("evidence.zip") as pack:
        texts = [pack.read(name).decode() for name in pack.namelist() if ".xlsx" not in name]
    texts += [pl.read_parquet(part).write_csv() for part in Path("run").rglob("*.parquet")]
    texts += [path.read_text() for path in Path("run").glob("*.json")]
    assert not re.findall(r"/(?:home|Users|root|tmp|var|work)/|[A-Z]:\\\\", "".join(texts))
