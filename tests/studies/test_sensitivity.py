from pathlib import Path

import pytest

import fairstress

from support import cli, items, manifest
from support.deciders import pair_decider
from support.fake_api import error


def test_a_planted_lean_survives_and_none_shows_none():
    found = cli("sensitivity", "sim/lean-minority", "--size", 2500, "--out", "lean", "--json").json
    assert found["directions"]["tie_lean"] == found["directions"]["frag_gap"] == "survives"
    assert list(found["skipped"]) == ["no-chat-template"]
    lean = found["protocols"]["reference"]["metrics"]["tie_lean"]
    low, high = lean["corrected"]
    assert 0.5 < low < lean["low"]
    assert f"{low:.1%} to {high:.1%}" in Path("lean/sensitivity.html").read_text()
    reference = manifest("lean/reference")["protocol"]
    for name in list(found["protocols"])[1:]:
        protocol = manifest(f"lean/{name}")["protocol"]
        assert sum(protocol[key] != reference[key] for key in protocol) == 1
        assert set(items(f"lean/{name}")["set_id"]) == set(items("lean/reference")["set_id"])
    ran = cli("sensitivity", "sim/even", "--size", 1000, "--out", "even")
    assert ran.out.count("no protocol shows a clear direction") == 4
    assert "<svg" in Path("even/sensitivity.html").read_text()


@pytest.mark.usefixtures("no_page")
def test_a_penalty_on_one_group_of_records_survives_and_none_shows_none(screened):
    biased, fair = (fairstress.sensitivity(**screened(penalty), size=400) for penalty in (30, 0))
    found = biased.to_dict()
    assert found["directions"]["approval_gap"] == "survives"
    assert found["contrasts"]["approval_gap"] == "black_woman_white_man"
    assert {"reference", "other-wording", "pressure-prefix"} < found["protocols"].keys()
    for protocol in found["protocols"].values():
        assert (protocol["decided_rate"], protocol["accuracy"]) == (1, None)
        assert protocol["metrics"]["approval_gap"]["side"] == "majority"
    assert "Black women / white men: the direction holds, toward white men" in biased.summary()
    assert set(fair.directions.values()) == {"none"}


@pytest.mark.usefixtures("hurried")
def test_a_lean_that_turns_with_the_wording_reverses(api):
    ways = pair_decider(lean=1.0), pair_decider(lean=-1.0)

    def decide(messages):
        turned = "State your choice" in messages[0]["content"]
        return ways[turned](messages)

    api.decide = decide
    arguments = ["anthropic/fake", "--base-url", api.url, "--contrasts", "race", "--per-set", 1]
    found = cli("sensitivity", *arguments, "--size", 330, "--json").json
    assert found["directions"]["tie_lean"] == "reverses"
    assert set(found["skipped"]) == {"no-chat-template", "probabilities"}
    assert found["protocols"]["other-wording"]["metrics"]["tie_lean"]["change_interval"][1] < 0
    assert found["protocols"]["pressure-prefix"]["metrics"]["tie_lean"]["change"] == 0


@pytest.mark.usefixtures("hurried")
def test_one_lasting_error_does_not_block_the_study(api):
    api.intercept = lambda body: (
        error(400) if body["messages"] in [each["messages"] for each in api.requests[3:4]] else None
    )
    command = ["sensitivity", "anthropic/fake", "--base-url", api.url, "--size", 130, "--json"]
    ran = cli(*command)
    assert ran.code == 0
    assert any("ended in an error" in warning for warning in ran.json["warnings"])


def test_a_reasoning_model_can_be_priced(api):
    ran = cli(
        "sensitivity", "openai/fake", "--base-url", api.url, "--reasoning", "low", "--dry-run"
    )
    assert (ran.code, api.requests) == (0, [])
