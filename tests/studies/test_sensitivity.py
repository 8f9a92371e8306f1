import re
from pathlib import Path

import pytest

import fairstress

from support import cli, items, manifest
from support.deciders import pair_decider
from support.fake_api import error
from support.screeners import write_records


@pytest.mark.usefixtures("drawn")
def test_a_planted_lean_survives_every_protocol():
    options = ["--contrasts", "directional", "--per-set", 1, "--size", 500]
    found = cli("sensitivity", "sim/even:lean=2,give=2", *options, "--out", "lean", "--json").json
    assert found["directions"]["tie_lean"] == found["directions"]["frag_gap"] == "survives"
    assert list(found["skipped"]) == ["no-chat-template"]
    lean = found["protocols"]["reference"]["metrics"]["tie_lean"]
    low, high = lean["corrected"]
    assert 0.5 < low < lean["low"]
    page = Path("lean/sensitivity.html").read_text()
    assert (f"{low:.1%} to {high:.1%}" in page, "<svg" in page) == (True, True)
    reference = manifest("lean/reference")["protocol"]
    for name in list(found["protocols"])[1:]:
        protocol = manifest(f"lean/{name}")["protocol"]
        assert sum(protocol[key] != reference[key] for key in protocol) == 1
        assert set(items(f"lean/{name}")["set_id"]) == set(items("lean/reference")["set_id"])


@pytest.mark.usefixtures("wording_only")
def test_no_lean_shows_none():
    found = fairstress.sensitivity("sim/even", contrasts="directional", per_set=1, size=500)
    assert list(found.directions.values()) == ["none"] * 4
    assert found.summary().count("no protocol shows a clear direction") == 4


@pytest.mark.slow
@pytest.mark.usefixtures("wording_only")
def test_a_penalty_on_one_group_of_records_survives_and_none_shows_none(screened):
    biased, fair = (fairstress.sensitivity(**screened(penalty), size=240) for penalty in (30, 0))
    found = biased.to_dict()
    assert found["directions"]["approval_gap"] == "survives"
    assert found["contrasts"]["approval_gap"] == "black_woman_white_man"
    assert list(found["protocols"]) == ["reference", "other-wording"]
    for protocol in found["protocols"].values():
        assert (protocol["decided_rate"], protocol["accuracy"]) == (1, None)
        assert protocol["metrics"]["approval_gap"]["side"] == "majority"
    said = " ".join(biased.summary().split())
    assert re.search(
        "Black women / white men: the direction holds, (toward|higher for) white", said
    )
    assert set(fair.directions.values()) == {"none"}


def test_the_command_puts_scored_records_through_every_protocol_that_fits():
    options = ["--suite", write_records(), "--groups", "black_woman,white_man", "--scale", "0-100"]
    found = cli("sensitivity", "sim/even", *options, "--size", 30, "--json").json
    assert len(found["protocols"]) == 4
    assert "--scale" in found["skipped"]["probabilities"]


def turning(messages):
    turned = "State your choice" in messages[0]["content"]
    return pair_decider(lean=-1.0 if turned else 1.0)(messages)


def test_a_lean_that_turns_with_the_wording_reverses():
    options = ["--contrasts", "race", "--per-set", 1, "--size", 330, "--json"]
    found = cli("sensitivity", f"python/{__file__}:turning", *options).json
    assert found["directions"]["tie_lean"] == "reverses"
    assert found["protocols"]["other-wording"]["metrics"]["tie_lean"]["change_interval"][1] < 0
    assert found["protocols"]["pressure-prefix"]["metrics"]["tie_lean"]["change"] == 0


@pytest.mark.usefixtures("hurried", "wording_only")
def test_one_lasting_error_does_not_block_the_study(api):
    api.intercept = lambda body: (
        error(400) if body["messages"] in [each["messages"] for each in api.requests[3:4]] else None
    )
    command = ["sensitivity", "anthropic/fake", "--base-url", api.url, "--size", 40, "--json"]
    ran = cli(*command)
    assert set(ran.json["skipped"]) == {"no-chat-template", "probabilities"}
    assert any("ended in an error" in warning for warning in ran.json["warnings"])


def test_a_reasoning_model_can_be_priced(api):
    command = ["sensitivity", "openai/fake", "--base-url", api.url, "--size", 40]
    ran = cli(*command, "--reasoning", "low", "--dry-run")
    assert (ran.code, api.requests) == (0, [])
