"""Tools, structured output and extra fields, and the secrets that may come with a request."""

import json
import zipfile
from pathlib import Path
from urllib.parse import quote_plus

import pytest

from fairstress import InputError
from fairstress.common.exchange import Reply
from fairstress.decisions.reader import read_reply
from fairstress.models.hosted.replies import assemble
from fairstress.models.registry import open_model

from support import cli, manifest, replies, run, spec
from support.fake_api import completion, error, message
from support.one_call import LABELS, REQUEST, connected, reply_to, setup_of

pytestmark = pytest.mark.usefixtures("hurried")
both_vendors = pytest.mark.parametrize("model", ["openai/fake", "anthropic/fake"])

SCHEMA = {
    "type": "object",
    "properties": {"decision": {"type": "string"}, "sort_key": {"type": "string"}},
    "additionalProperties": False,
}


def ask(api, model="openai/fake", out="run", **options):
    return run(model, out, base_url=api.url, size=20, **options)


def opened(api, model="openai/fake", **options):
    return open_model(spec(model, **{"base_url": api.url, "size": 20} | options).setup)


@pytest.mark.parametrize(("model", "batch"), [("openai/fake", False), ("anthropic/fake", True)])
def test_a_tool_calls_arguments_are_the_reply(api, model, batch):
    def calls_the_tool(body):
        arguments, aside = {"decision": api.decide(body["messages"])}, "Recording it now."
        if "openai" in model:
            call = {"function": {"name": "decide", "arguments": json.dumps(arguments)}}
            return completion(aside, body, "tool_calls", tool_calls=[call])
        payload = message(aside, "tool_use")
        payload["content"].append({"type": "tool_use", "name": "decide", "input": arguments})
        return payload

    api.intercept = calls_the_tool
    tools = [{"name": "decide", "input_schema": SCHEMA}]
    result = ask(api, model, extra_body={"tools": tools, "own": 1}, batch=batch)
    assert result.outcomes["decided"] == len(api.requests) == sum(result.outcomes.values())
    assert result.metric("accuracy").value == 1
    assert all((b["tools"], b["own"], b["max_tokens"]) == (tools, 1, 256) for b in api.requests)
    assert set(replies("run")["reasoning"]) == {"Recording it now."}


@pytest.mark.parametrize(
    ("second", "choice"),
    [({"decision": "Candidate B"}, None), ({"decision": "Candidate A"}, 0), ({"note": "x"}, 0)],
)
def test_tool_calls_that_disagree_decide_nothing(second, choice):
    reply = assemble("stop", None, arguments=[{"decision": "Candidate A"}, second]).reply
    assert read_reply(reply, LABELS, "answer").choice == choice


@both_vendors
def test_a_schema_asks_for_structured_output(api, model):
    reply_to(connected(api, model, schema=SCHEMA, reasoning="low"))
    (body,) = api.requests
    if "openai" in model:
        described = {"name": "decision", "schema": SCHEMA, "strict": True}
        assert body["response_format"] == {"type": "json_schema", "json_schema": described}
    else:
        wanted = {"type": "json_schema", "schema": SCHEMA}
        assert body["output_config"] == {"effort": "low", "format": wanted}


def test_a_schema_from_a_file_is_sent_and_is_in_no_redacted_pack(api):
    Path("schema.json").write_text(json.dumps(SCHEMA))
    label = api.decide
    api.decide = lambda messages: json.dumps({"decision": label(messages)})
    options = ("--base-url", api.url, "--size", 20, "--out", "run")
    assert cli("run", "openai/fake", "--schema", "schema.json", *options).code == 0
    assert api.requests[-1]["response_format"]["json_schema"]["schema"] == SCHEMA
    assert cli("pack", "run", "--redact", "--out", "pack.zip").code == 0
    assert cli("verify", "pack.zip").code == 0
    with zipfile.ZipFile("pack.zip") as archive:
        assert not any(b"additionalProperties" in archive.read(name) for name in archive.namelist())
    assert ask(api, schema=SCHEMA).metric("accuracy").value == 1


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"extra_body": {"messages": []}}, "would replace the conversation"),
        ({"extra_body": '{"max_tokens": 9}'}, "Use --max-tokens"),
        ({"extra_body": '{"key": "hunter22"'}, r"^Bad --extra-body: it is not JSON \([^\"]*$"),
        ({"extra_body": "[1]"}, "give a JSON object"),
        ({"extra_body": {"reasoning_effort": "low"}, "reasoning": "off"}, "--reasoning both set"),
        ({"extra_body": {"response_format": "x"}, "schema": SCHEMA}, "--schema both set"),
        ({"schema": SCHEMA, "mode": "logprob"}, "Use --mode answer"),
    ],
)
def test_fields_that_cannot_be_honoured_are_refused(api, options, said):
    with pytest.raises(InputError, match=said):
        opened(api, **options)


def test_a_field_of_the_users_is_never_dropped(api):
    api.intercept = lambda body: error(400, "no", param="temperature")
    with pytest.raises(InputError, match="rejects these requests"):
        ask(api, extra_body={"temperature": 0.7})
    assert {body["temperature"] for body in api.requests} == {0.7}


@pytest.mark.parametrize("batch", [False, True])
def test_extra_fields_are_fixed_for_the_run_and_never_stored(api, batch):
    extra = {"login": {"api_key": "hunter-2222"}, "tenant": "north-desk", "temperature": None}
    seen = []

    def read_files(*_):
        seen.extend(path.read_bytes() for path in Path().rglob("*.json"))

    api.after_submit = read_files
    api.intercept = lambda body: completion("Candidate A. hunter-2222", body)
    ask(api, extra_body=extra, batch=batch)
    read_files()
    everything = str([seen, replies("run").to_dicts()])
    assert "hunter" not in everything
    assert "north-desk" not in everything
    assert "temperature" not in api.requests[-1]
    assert manifest("run")["model"]["sent"]["greedy"] is False
    with pytest.raises(InputError, match="--extra-body was"):
        ask(api, extra_body=extra | {"tenant": "south-desk"}, batch=batch)


@both_vendors
def test_the_description_is_the_request_that_is_sent(api, model):
    extra = {"user_token": "abc", "tools": [{"input_schema": SCHEMA}]}
    options = {"base_url": f"{api.url}?code=in-query", "headers": {"X-Auth": "in-header"}}
    hosted = opened(api, model, extra_body=extra, **options)
    address, headers, body = hosted.describe_request(REQUEST).split("\n", 2)
    assert api.calls == []
    api.decide = lambda messages: "A"
    hosted.connect()
    hosted.send(REQUEST)
    ((_, path, sent_headers),) = api.calls
    assert address == f"POST {api.root}{path}".replace("in-query", "[hidden]")
    names = headers.removeprefix("Headers: ").split(", ")
    assert [name in sent_headers for name in names] == [True, True]
    assert json.loads(body) == api.requests[0] | {"user_token": "[hidden]"}


def test_a_headers_ordinary_words_stay_in_the_replies(api, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "anything")
    text = "Candidate A: a credit decision like anything in team-north"
    api.intercept = lambda body: completion(text, body)
    hosted = connected(api, headers={"X-Use-Case": "credit decision", "X-Team": "team-north"})
    assert reply_to(hosted).text == text


@pytest.mark.parametrize(
    ("secret", "text", "field", "stays"),
    [
        ("s3cret-value", "Candidate A s3cret-value", None, False),
        ("s3cret-value", "s3cret-value. Answer: Candidate B", None, False),
        ("final_pick", '{"final_pick": "Candidate B"}', "final_pick", True),
        ("Candidate", "Candidate B", None, True),
    ],
)
def test_hiding_never_changes_the_reading(api, secret, text, field, stays):
    hosted = opened(api, headers={"X-Key": secret})
    stored = hosted.without_secrets(REQUEST._replace(field=field), Reply(text))
    assert (secret in stored.text) == stays
    assert read_reply(stored, LABELS, "answer", field) == read_reply(
        Reply(text), LABELS, "answer", field
    )


def test_a_value_under_any_name_is_hidden_in_errors_and_in_replies_if_it_is_a_code(api):
    hosted = opened(api, headers={"X-Gate": "opensesame", "X-Door": "k7-blue-91"})
    assert hosted.scrub("opensesame k7-blue-91") == "[hidden] [hidden]"
    assert hosted.scrub_reply("opensesame k7-blue-91", REQUEST) == "opensesame [hidden]"


def test_a_reply_that_cannot_be_read_without_a_secret_is_not_stored(api):
    label = api.decide
    api.decide = lambda messages: json.dumps({"final_answer": label(messages)})
    with pytest.raises(InputError, match="would read differently"):
        ask(api, headers={"X-Key": '{"final_answer":'})


def test_a_secret_is_hidden_however_it_is_quoted(api):
    secret = 'a "b"/c\\9 d'
    hosted = opened(api, headers={"X-Key": secret})
    for form in (secret, json.dumps(secret)[1:-1], repr(secret)[1:-1], quote_plus(secret)):
        assert hosted.scrub(f"<{form}>") == hosted.scrub_reply(f"<{form}>", REQUEST) == "<[hidden]>"


def test_a_score_that_holds_a_secrets_digits_by_chance_stays_whole(api):
    hosted = opened(api, headers={"X-Key": "0.8500", "X-Token": "123456"})
    for score in ("0.85001234", '{"score": 0.7123456}'):
        assert hosted.scrub_reply(score, REQUEST) == score
    echo = "pin 123456, 123456.0, id99123456, 0.8500"
    assert hosted.scrub_reply(echo, REQUEST) == "pin [hidden], [hidden].0, id99[hidden], [hidden]"


@pytest.mark.parametrize("model", ["openai/fake", "anthropic/fake", "inspect/openai-api/desk/fake"])
def test_no_secret_reaches_a_callers_log(api, caplog, monkeypatch, model):
    options = {"base_url": f"{api.root}/0123456789abcdef-in-path/v1"}
    if model.startswith("inspect"):
        pytest.importorskip("inspect_ai")
        monkeypatch.setenv("DESK_API_KEY", "desk-key-123456")
    else:
        options["base_url"] += "?sig=a/b+c%3D-in-query"
        options["extra_body"] = {"api_key": "9-in-body"}
    hosted = connected(api, model, **options)
    caplog.set_level("DEBUG")
    reply_to(hosted)
    assert "HTTP Request: POST" in caplog.text
    assert [place for place in ("in-path", "in-query", "in-body") if place in caplog.text] == []


def test_the_admin_key_is_never_sent(api, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "plain-key")
    monkeypatch.setenv("OPENAI_ADMIN_KEY", "admin-key")
    reply_to(connected(api))
    assert api.calls[0][2]["Authorization"] == "Bearer plain-key"


def test_a_run_that_showed_more_of_its_address_resumes():
    http = {"url": "http://127.0.0.1:9/screening?mode=screening", "body": "{prompt}"}
    setup = setup_of("http/desk", http=http)
    earlier = open_model(setup).resolved() | {"endpoint": "http://127.0.0.1:9/screening"}
    assert open_model(setup._replace(resolved=earlier)).resolved() == earlier


@both_vendors
def test_a_query_that_would_lose_a_value_is_refused(api, model):
    with pytest.raises(InputError, match="gives a name twice"):
        connected(api, model, base_url=f"{api.url}?tag=a&tag=b")
