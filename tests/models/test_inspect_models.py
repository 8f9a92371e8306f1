"""`inspect/`, through the real library and the vendors' real clients, against a loopback server."""

import json

import pytest

from fairstress import InputError, RunStoppedError

from support import cli, items, manifest, replies, run
from support.fake_api import Response, completion, error

pytest.importorskip("inspect_ai")

MODEL, KEY = "inspect/openai-api/desk/fake", "desk-key-123456"


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    for name in ("DESK_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, KEY)


@pytest.fixture(autouse=True)
def with_totals(api):
    """Inspect needs the total of tokens that real servers give."""
    answer = api.answer

    def totalled(body, vendor):
        response = answer(body, vendor)
        response.body.get("usage", {}).setdefault("total_tokens", 203)
        return response

    api.answer = totalled


def ask(api, out="run", **options):
    return run(MODEL, out, base_url=api.url, size=24, **options)


def test_it_gives_the_replies_scores_and_tokens_of_the_server(api):
    direct = run(api.decide, "direct", size=24)
    assert ask(api).outcomes == direct.outcomes
    ours, theirs = (items(folder).sort("item_id") for folder in ("run", "direct"))
    assert ours["choice"].equals(theirs["choice"])
    assert set(ours["log_odds"].abs()) == {1.5}
    assert set(replies("run").select("input_tokens", "output_tokens").rows()) == {(200, 3)}
    assert api.requests[0]["temperature"] == 0
    assert manifest("run")["model"]["resolved"] == {"endpoint": api.url}


def test_each_retry_is_ours_and_a_rejected_parameter_is_dropped(api, hurried):
    faults = {3: error(429), 5: error(500)}

    def intercept(body):
        if body.get("logprobs"):
            return error(400, "Logprobs are not supported")
        return faults.pop(len(api.requests), None)

    api.intercept = intercept
    result = ask(api, concurrency=1)
    assert result.complete
    assert len(api.requests) == replies("run").height + 3
    assert any("rejected logprobs" in warning for warning in result.warnings)
    with pytest.raises(InputError, match="no log-probabilities"):
        ask(api, "scores", mode="logprob")


def test_a_model_that_thinks_is_given_room(api):
    def thinker(body):
        if body["max_tokens"] < 1000:
            return completion("<think>Hm", body, "length")
        return completion(f"<think>Hm</think>{api.decide(body['messages'])}", body)

    api.intercept = thinker
    result = ask(api)
    assert result.outcomes["decided"] == replies("run").height == len(api.requests) - 1


def test_a_gateways_marks_and_ids_are_kept_and_a_blocked_prompt_has_no_version(api):
    def gateway(body):
        if api.current.number == 3:
            return error(400, "Blocked", code="content_filter")
        return Response(200, completion("A", body) | {"id": "r1"}, [("X-Cache", "HIT")])

    api.intercept = gateway
    assert "cache hits" in ask(api).to_dict()["doubts"][0]
    kept = set(replies("run").select("finish", "version", "response_id", "cached").rows())
    assert kept == {("stop", "fake-1", "r1", True), ("content_filter", None, None, None)}


def test_a_refused_key_stops_the_run_and_is_not_shown(api):
    api.intercept = lambda body: error(401, f"bad key {KEY}")
    with pytest.raises(RunStoppedError, match=r"HTTP 401: bad key \[hidden\]"):
        ask(api)
    assert len(api.requests) == 1


def test_bedrock_is_reached_and_a_rejected_prompt_costs_one_item(api, monkeypatch):
    pytest.importorskip("aiobotocore")
    names = ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "DEFAULT_REGION", "EC2_METADATA_DISABLED")
    for name, value in zip(names, ("id", KEY, "us-east-1", "true"), strict=True):
        monkeypatch.setenv(f"AWS_{name}", value)
    answer = {
        "output": {"message": {"role": "assistant", "content": [{"text": "A"}]}},
        "stopReason": "end_turn",
        "usage": {"inputTokens": 9, "outputTokens": 1, "totalTokens": 10},
        "metrics": {"latencyMs": 1},
    }
    no = Response(400, {"message": "bad"}, [("x-amzn-ErrorType", "ValidationException")])
    api.intercept_route = lambda *_: no if len(api.calls) == 6 else Response(200, answer)
    result = run("inspect/bedrock/amazon.nova", base_url=api.root, size=24, concurrency=1)
    assert (result.outcomes["error"], result.metric("first_slot_rate").value) == (1, 1)


def test_a_dry_run_needs_no_key_and_a_run_does(api, monkeypatch):
    ask(api)
    monkeypatch.delenv("DESK_API_KEY")
    line = ("run", MODEL, "--base-url", api.url, "--size", 24)
    shown = cli(*line, "--dry-run").out
    call, _ = json.JSONDecoder().raw_decode(shown[shown.index("{") :])
    assert call.items() <= api.requests[0].items()
    ran = cli(*line)
    assert (ran.code, "DESK_API_KEY" in ran.err, ran.err.count("\n")) == (2, True, 1), ran.err
    assert "not recognized" in cli("run", "inspect/nobody/x", "--dry-run").err
