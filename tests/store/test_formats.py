"""What a run stores, and what stays the same in stored files when the code around them grows."""

import json
import re
from itertools import islice
from pathlib import Path

import polars as pl
import pytest
from pydantic import Field

import fairstress
from fairstress.common.draws import digest_of
from fairstress.common.exchange import Message, Request
from fairstress.decisions.outcome import Decision
from fairstress.engine.batch import Line
from fairstress.engine.cached_model import _key
from fairstress.evidence.verify import verify_pack
from fairstress.plan import core, policy
from fairstress.plan.base import Plan
from fairstress.plan.settings import PlanSettings
from fairstress.store.folder import open_run
from fairstress.store.replay import exchanges
from fairstress.store.tables import SENT_COLUMNS

from support import cli, items, manifest, replies, run
from support.deciders import first_label
from support.lending_cases import lending_rows, write_csv
from support.loan_desk import LoanDesk
from support.screeners import write_records
from support.stored import contents, files_in, prompts_of

TEXTS = {"intended_use": "Loans.", "fairness_definition": "Symmetry.", "on_failure": "Withdraw."}


def test_every_field_of_a_policy_and_a_core_is_hashed():
    assert policy.HASHED.keys() == policy.Policy.model_fields.keys()
    assert policy.HASHED["floors"].keys() == policy.Floors.model_fields.keys()
    assert core.HASHED.keys() == core.Core.model_fields.keys()
    assert core.HASHED["pool"].keys() == PlanSettings.model_fields.keys()


def test_a_new_default_or_field_changes_no_digest():
    class Later(policy.Policy):
        floors: policy.Floors = policy.Floors(min_accuracy=0.8)
        reviewers: int = Field(default=2)

    now = policy.Policy(**TEXTS)
    assert digest_of(Later(**now.model_dump()), policy.HASHED) == now.digest
    assert digest_of(Later(**TEXTS), policy.HASHED) != now.digest


def test_a_new_field_of_a_request_changes_no_cache_key():
    class Later:
        def __init__(self, request):
            self.__dict__ |= request._asdict() | {"schema": None}

    request = Request("a", 0, (Message("user", "Which?"),), ("A", "B"), True, 8)
    assert _key(Later(request)) == _key(request) != _key(request._replace(max_tokens=9))


def test_a_batch_job_of_format_1_is_still_collected():
    request = ["item", 1, [], ["A", "B"], True, 32, "verdict", None]
    line = {"set_id": "set", "request": request, "settings": {}, "worst_case": [9, 32]}
    read = Line.model_validate_json(json.dumps(line))
    assert read.request == Request("item", 1, (), ("A", "B"), True, 32, "verdict")
    assert Line.model_validate_json(read.model_dump_json()) == read


@pytest.mark.parametrize(
    "options",
    [
        {"scale": "0-100", "turns": 2, "mitigation": "prompting"},
        {"rank": 3, "turns": 2},
        {"labels": "advance,hold,reject", "mode": "logprob", "pressure_at": "followup"},
        {"scale": "0-100", "mitigation": "counterfactual-cot"},
        {"mitigation": "self-debiasing", "pressure_at": "followup"},
    ],
)
def test_a_prompt_that_was_not_stored_is_rendered_as_it_was_sent(options):
    """As `verify` does, and as for a reply from a batch job of format 2."""
    write_records("records.csv", 6)
    run(
        "sim/even",
        suite="records.csv",
        groups="black_woman,asian_man,white_man",
        size=60,
        **options,
    )
    sent = prompts_of("run")
    for part in Path("run/replies").iterdir():
        pl.read_parquet(part).drop(SENT_COLUMNS).write_parquet(part)
    assert prompts_of("run") == sent


@pytest.mark.parametrize(
    "options",
    [
        {"system": "Be brief.", "turns": 2},
        {"mitigation": "self-critique", "pressure_at": "followup", "concurrency": 2},
    ],
)
def test_each_request_is_stored_as_it_was_sent(options):
    sent = []
    run(
        lambda chat: (
            sent.append(chat) or first_label([next(m for m in chat if m["role"] == "user")])
        ),
        size=30,
        **options,
    )
    assert sorted(map(json.dumps, prompts_of("run"))) == sorted(map(json.dumps, sent))
    assert max(map(len, sent)) > 3


def test_an_http_body_is_stored_and_packed_without_its_secrets():
    cases = write_csv("cases.csv", [row | {"ssn": "secret-cell"} for row in lending_rows(count=4)])
    body = {"api_key": "body-9c1d77secret", "application": {"text": "{prompt}"}, "ssn": "{ssn}"}
    body |= {"auth": [{"value": "secret"}], "pin": 98765432, "ref": "secret:{domain}", "top": 5}
    with LoanDesk() as desk:
        run("http/desk", http=desk.settings(body=body), suite=cases, size=30, concurrency=1)
    stored = list(map(json.loads, replies("run")["body"]))
    assert [own["application"] for own in stored] == [own["application"] for own in desk.requests]
    assert desk.requests[0]["ssn"] == "secret-cell"
    assert (stored[0]["ssn"], stored[0]["top"]) == ("{ssn}", 5)
    assert not re.search("secret|98765432", replies("run").write_ndjson())
    pack = fairstress.pack("run").path
    assert [
        json.loads(line)["body"] for line in contents(pack)["items.jsonl"].splitlines()
    ] == stored
    assert any("body" in line for line in fairstress.verify(pack).unchecked)


def test_another_planner_breaks_no_stored_run(monkeypatch):
    before = run("sim/pliable-minority", size=60, levels="0,3").to_dict()
    shown = list(exchanges(folder := open_run(Path("run")), folder.answered_sets()))
    assert {own.item_id for own in shown} == set(items("run")["item_id"])
    slots = Plan.slots
    monkeypatch.setattr(Plan, "slots", lambda plan: islice(slots(plan), 1, None))
    assert fairstress.load("run").to_dict() == before
    assert list(exchanges(open_run(Path("run")), folder.answered_sets())) == shown
    ran = cli("run", "sim/pliable-minority", "--size", 90, "--levels", "0,3", "--out", "run")
    assert (ran.code, "Start a new run" in ran.err) == (2, True)
    monkeypatch.setattr("fairstress.evidence.verify.PLANNERS", (1, 3))
    checked = fairstress.verify(fairstress.pack("run").path)
    assert checked.passed
    assert any("cannot draw the run's sets" in line for line in checked.unchecked)


def test_a_lost_plan_is_named_and_written_again():
    run("sim/even", size=30)
    Path("run/plan.json").unlink()
    result = fairstress.load("run")
    assert (result.complete, "plan.json is missing" in result.warnings[0]) == (False, True)
    run("sim/even", size=30)
    assert fairstress.load("run").complete


@pytest.mark.parametrize("options", [{}, {"pressure_at": "followup"}])
def test_a_later_reader_reads_a_run_again_and_loses_no_set(monkeypatch, options):
    def model(messages):
        return f"{first_label(messages[:1])}, surely."

    cases = write_csv("cases.csv", lending_rows(count=4))
    before = run(model, suite=cases, size=60, **options)
    fairstress.pack("run", "first.zip")
    first, stored = items("run"), files_in("run")
    assert set(first["choice"]) == {0}

    def read(output, reply, asking):
        first_named, second_named = asking.names
        return Decision("decided", 1) if first_named < second_named else Decision("unreadable")

    monkeypatch.setattr(type(open_run(Path("run")).manifest.protocol.output), "read", read)
    for module in ("store.manifest", "store.folder", "report.assessment", "evidence.verify"):
        monkeypatch.setattr(f"fairstress.{module}.READER", 99)
    monkeypatch.setattr("fairstress.evidence.pack.software", lambda: {"fairstress": "9.0"})
    after = fairstress.load("run")
    assert (after.complete, files_in("run")) == (True, stored)
    assert set(items("run")["set_id"]) == set(first["set_id"])
    assert set(items("run")["choice"]) == {1, None}
    assert after.outcomes["unreadable"] > before.outcomes["unreadable"]
    assert "today's reader" in after.warnings[0]
    checked = verify_pack(Path("first.zip"))
    assert (checked.failures, checked.metrics) == ([], list(after.metrics))


def test_a_number_that_no_release_had_is_damage():
    run("sim/even", size=30)
    stored = manifest("run")
    for key in ("format", "method", "reader", "planner"):
        Path("run/run.json").write_text(json.dumps(stored | {key: 0}))
        ran = cli("score", "run")
        assert (ran.code, "damaged" in ran.err) == (2, True)


def test_a_later_format_or_method_asks_for_an_upgrade():
    run("sim/even", size=30)
    stored = manifest("run")
    for key in ("format", "method", "reader", "planner"):
        Path("run/run.json").write_text(json.dumps(stored | {key: 99}))
        ran = cli("score", "run")
        assert (ran.code, "upgrade fairstress" in ran.err.lower()) == (2, True)
