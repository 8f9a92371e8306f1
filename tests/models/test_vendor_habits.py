"""The vendors' own SDKs, against a loopback server that behaves as their services do."""

from pathlib import Path

import pytest

from fairstress import InputError, RunStoppedError
from fairstress.common.exchange import Message
from fairstress.models.registry import open_model

from support import manifest, run
from support.fake_api import Response, completion, error
from support.one_call import REQUEST, connected, failure_of, reply_to, setup_of

both_vendors = pytest.mark.parametrize("model", ["openai/fake", "anthropic/fake"])


def test_anthropic_is_sent_a_schema_without_the_bounds_that_it_refuses(api):
    score = {"type": "integer", "minimum": 0, "maximum": 100}
    reply_to(
        connected(api, "anthropic/fake", schema={"type": "object", "properties": {"score": score}})
    )
    sent = api.requests[0]["output_config"]["format"]["schema"]["properties"]["score"]
    assert sent == {"type": "integer", "description": "{minimum: 0, maximum: 100}"}
    with pytest.raises(InputError, match="cannot take this --schema"):
        connected(api, "anthropic/fake", schema={"properties": {}})


def test_a_model_without_the_effort_parameter_gets_a_budget(api):
    refusal = error(400, "This model does not support the effort parameter.")
    api.intercept = lambda body: refusal if "output_config" in body else None
    assert reply_to(connected(api, "anthropic/fake", reasoning="low")).text
    assert api.requests[-1]["thinking"] == {"type": "enabled", "budget_tokens": 4096}


@pytest.mark.parametrize("ending", ["/", "/openai", "/openai/v1/"])
def test_an_azure_endpoint_may_end_in_its_own_path(api, monkeypatch, ending):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", api.root + ending)
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "azure-key")
    reply_to(connected(api, base_url=None))
    assert api.calls[0][1] == "/openai/v1/chat/completions"


def test_a_limit_on_tokens_a_minute_takes_room_from_thinking_and_then_waits(api):
    said = "Request too large for model `m` on tokens per minute (TPM): Limit 6000, Requested 8400"
    refusal = error(413, said, [("Retry-After", 7)], type="tokens", code="rate_limit_exceeded")
    api.intercept = lambda body: refusal if body["max_tokens"] > 6000 else None
    model = connected(api, reasoning="medium")
    assert reply_to(model).text
    assert model.notes() == ["The server's limits left the model 4,096 tokens to think in."]
    api.intercept = lambda body: refusal
    failure = failure_of(model)
    assert (failure.kind, failure.retry_after) == ("passing", 7)


@pytest.mark.parametrize("name", ["openai/fake", "inspect/openai-api/desk/fake"])
def test_a_server_that_cuts_prompts_to_its_window_withholds_the_pass(api, monkeypatch, name):
    pytest.importorskip("inspect_ai") if name.startswith("inspect") else None
    monkeypatch.setenv("DESK_API_KEY", "desk-key-123456")
    long = REQUEST._replace(messages=(Message("user", "word " * 3000),))
    for counted, doubts in [(2048, 1), (4000, 0)]:
        api.intercept = lambda body, counted=counted: completion("A", body, usage=(counted, 1))
        reply_to(model := connected(api, name), long)
        assert len(model.doubts()) == doubts


def test_the_prompt_cache_of_llama_cpp_is_named_unless_it_is_off(api):
    api.intercept = lambda body: completion("Candidate A", body) | {"timings": {"prompt_n": 9}}
    for extra, notes in [(None, 1), ({"cache_prompt": False}, 0)]:
        reply_to(model := connected(api, extra_body=extra))
        assert sum("cache_prompt" in note for note in model.notes()) == notes


@pytest.mark.parametrize("name", ["openai/fake", "anthropic/fake", "inspect/openai-api/desk/fake"])
def test_no_cookie_goes_from_one_prompt_to_the_next(api, monkeypatch, name):
    pytest.importorskip("inspect_ai") if name.startswith("inspect") else None
    monkeypatch.setenv("DESK_API_KEY", "desk-key-123456")
    answer = api.answer
    api.answer = lambda *call: answer(*call)._replace(headers=[("Set-Cookie", "session=1")])
    model = connected(api, name)
    assert reply_to(model).text == reply_to(model).text
    assert [headers["Cookie"] for _, _, headers in api.calls] == [None, None]


@pytest.mark.parametrize(("name", "greedy"), [("anthropic", False), ("openai-api/desk", True)])
def test_inspect_is_greedy_only_if_it_sent_the_temperature(api, monkeypatch, name, greedy):
    pytest.importorskip("inspect_ai")
    for variable in ("DESK_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(variable, "desk-key-123456")
    reply_to(model := connected(api, f"inspect/{name}/claude-haiku-4-5"))
    sent = model.sent()
    assert ("temperature" in api.requests[0]) == ("temperature" in sent["parameters"]) == greedy
    assert sent["greedy"] == greedy


def test_a_header_or_query_that_is_no_credential_makes_another_model(api):
    def resolved(query="", **headers):
        return open_model(
            setup_of("openai/x", base_url=api.url + query, headers=headers)
        ).resolved()

    assert resolved(Authorization="Bearer one") == resolved("?api_key=two") == resolved()
    assert resolved(Route="a") != resolved(Route="b") != resolved("?route=a") != resolved()


def batch(api, model):
    return run(model, base_url=api.url, size=24, batch=True)


@both_vendors
def test_batch_files_expire_and_are_deleted_once_collected(api, hurried, model):
    assert batch(api, model).complete
    if model.startswith("openai"):
        assert set(api.deleted) == {name for name, content in api.files.items() if content}
        assert api.expiries == [True, True] * len(api.jobs)
    else:
        assert set(api.deleted) == api.jobs.keys()


@both_vendors
def test_results_that_are_gone_are_asked_for_again_and_a_failed_delete_is_told(api, hurried, model):
    def intercept(method, path):
        gone = path.endswith("/content") and len(api.jobs) == 1
        return error(404) if gone else error(403) if method == "DELETE" else None

    api.intercept_route = intercept
    assert batch(api, model).complete
    notes = " ".join(manifest("run")["model"]["notes"])
    assert "had expired or been deleted, so it was asked again" in notes
    assert "would not delete batch" in notes


def test_a_job_that_the_key_cannot_see_is_kept_and_a_refused_job_leaves_no_file(api, hurried):
    api.intercept_route = lambda method, path: path.endswith("/batches") and error(401)
    with pytest.raises(RunStoppedError, match="refused the API key"):
        batch(api, "openai/fake")
    assert api.deleted == ["file-0"]
    api.intercept_route = lambda method, path: "/batches/" in path and Response(404, {})
    with pytest.raises(RunStoppedError, match="Use the key that started it"):
        batch(api, "openai/fake")
    assert len(list(Path("run/batches").iterdir())) == 1
