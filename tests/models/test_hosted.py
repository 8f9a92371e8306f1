"""Both SDKs against a loopback fake."""

import os
import pty
import ssl
import subprocess
import sys
import threading
import time
from itertools import pairwise
from pathlib import Path

import pytest

from fairstress import InputError, RunStoppedError
from fairstress.common.exchange import Message
from fairstress.common.safe_text import storable
from fairstress.decisions.reader import read_reply
from fairstress.engine import pacing
from fairstress.engine.pacing import stop_for
from fairstress.models.hosted.failures import from_response
from fairstress.models.hosted.replies import label_logprobs
from fairstress.models.remote import CallError
from fairstress.store.folder import read_ledger

from support import cli, manifest, replies, run, start
from support.fake_api import DROP, Drip, FakeApi, Response, completion, error, message
from support.one_call import LABELS, REQUEST, SCORES_ONLY, connected, failure_of, reply_to

pytestmark = pytest.mark.usefixtures("hurried")
both_vendors = pytest.mark.parametrize("model", ["openai/fake", "anthropic/fake"])

PASSING_FAULTS = [
    lambda: error(429, "slow down"),
    lambda: error(429, "slow down", [("Retry-After", "0")]),
    lambda: error(429, "slow down", [("retry-after-ms", "5")]),
    lambda: error(500),
    lambda: error(529, "Overloaded", type="overloaded_error"),
    lambda: Response(502, b"<html>Bad gateway</html>"),
    lambda: Response(200, b"<html>Sign in</html>"),
    lambda: Response(200, {"choices": []}),
    lambda: Response(200, {"error": {"message": "upstream", "code": 503}}),
    lambda: DROP,
]


def ask(api, model="openai/fake", out="run", size=20, **options):
    return run(model, out, base_url=api.url, size=size, **options)


@both_vendors
def test_a_passing_fault_is_known_as_one(api, model):
    hosted = connected(api, model)
    for number, fault in enumerate(PASSING_FAULTS):
        api.intercept = lambda body, fault=fault: fault()
        assert failure_of(hosted).kind == ("throttled" if number in (0, 1, 2, 4) else "passing")


def test_one_request_in_three_failing_changes_no_figure(api):
    clean, faults = ask(api, out="clean", size=40), list(PASSING_FAULTS)
    api.intercept = lambda body: faults.pop()() if faults and api.current.number % 3 == 0 else None
    assert ask(api, size=40).to_dict() == clean.to_dict()
    assert not faults


@both_vendors
@pytest.mark.parametrize("drips", [False, True])
def test_the_timeout_bounds_the_whole_reply(api, model, drips):
    slow = Response(200, Drip({"padding": "x" * 60_000}, 0.01))
    api.intercept = lambda body: slow if drips else api.hang()
    failure = failure_of(connected(api, model, timeout=0.1))
    assert (failure.kind, failure.maybe_billed) == ("passing", True)
    assert "timed out" in failure.message


def test_a_timeout_is_retried_and_counted_as_spent(api):
    api.intercept = lambda body: api.hang() if api.current.number == 2 else None
    result = ask(api, timeout=0.5)
    assert result.complete
    assert len(api.requests) > result.outcomes["decided"]
    assert read_ledger(Path("run")).input_tokens > 200 * result.outcomes["decided"]


@both_vendors
def test_retry_after_is_read(api, model):
    api.intercept = lambda body: error(429, "", [("Retry-After", "7")])
    assert failure_of(connected(api, model)).retry_after == 7


def test_retry_after_is_honoured(api):
    wait = error(429, "", [("retry-after-ms", "250")])
    api.intercept = lambda body: wait if api.current.number == 3 else None
    assert ask(api, concurrency=1).complete
    assert api.times[3] - api.times[2] >= 0.25


def test_retry_after_may_be_a_date():
    late = from_response(429, {}, {"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"})
    assert pacing.Pacer(8, None).hopeless(late, 0)


def test_concurrency_backs_off_and_recovers():
    pacer = pacing.Pacer(32, None)
    assert pacer.limit == 1
    pacer.succeeded()
    for _ in range(10):
        pacer.failed(CallError("throttled", ""), sent_at=1.0, now=2.0)
    assert pacer.limit == 16
    pacer.failed(CallError("throttled", ""), sent_at=3.0, now=4.0)
    assert pacer.limit == 8
    for _ in range(120):
        pacer.succeeded()
    assert pacer.limit == 32


def test_concurrency_is_used_and_not_exceeded(api):
    together = threading.Barrier(4, timeout=20)

    def meet(body):
        if 1 < api.current.number <= 1 + together.parties:
            together.wait()

    api.intercept, api.latency = meet, 0.02
    ask(api, concurrency=4)
    assert (api.most_in_flight, together.broken) == (4, False)


def test_a_cap_on_requests_a_minute(api):
    ask(api, rpm=2400)
    assert api.times[-1] - api.times[1] >= 0.025 * (len(api.times) - 2) * 0.8
    assert sorted(b - a for a, b in pairwise(api.times))[len(api.times) // 2] > 0.015


@pytest.mark.parametrize(
    ("model", "response", "said"),
    [
        ("openai/fake", error(401, "Incorrect API key"), "Check the key"),
        ("anthropic/fake", error(401, type="authentication_error"), "Check the key"),
        ("openai/fake", error(429, type="insufficient_quota"), "out of quota"),
        ("openai/fake", error(429, code="project_spend_limit_exceeded"), "out of quota"),
        ("anthropic/fake", error(400, "Your credit balance is too low"), "out of quota"),
        ("anthropic/fake", error(402, type="billing_error"), "out of quota"),
        ("openai/fake", error(404, code="model_not_found"), "does not know the model"),
    ],
)
def test_a_hopeless_failure_stops_a_run_with_its_remedy(api, model, response, said):
    api.intercept = lambda body: response
    hosted = connected(api, model)
    stop = stop_for(hosted, failure_of(hosted), has_replies=True)
    assert (type(stop), said in str(stop)) == (RunStoppedError, True)


def test_a_hopeless_failure_stops_at_once_and_resumes(api):
    api.intercept = lambda body: error(401) if api.current.number > 10 else None
    with pytest.raises(RunStoppedError, match="Check the key"):
        ask(api, size=40, concurrency=4)
    assert len(api.requests) <= 10 + 2 * 4
    answered = replies("run").height
    api.intercept, api.requests = lambda body: None, []
    result = ask(api, size=40)
    assert result.complete
    assert answered + len(api.requests) == result.outcomes["decided"]


def test_an_unknown_model_is_bad_input_and_the_folder_can_be_reused(api):
    api.intercept = lambda body: error(404, "no such model") if body["model"] == "typo" else None
    ran = cli("run", "openai/typo", "--base-url", api.url, "--out", "run")
    assert (ran.code, ran.err.count("\n"), len(api.requests)) == (2, 1, 1)
    assert ask(api).complete


@pytest.mark.parametrize("fault", [error(500), error(429), DROP])
def test_a_server_that_keeps_failing_stops_the_run(api, monkeypatch, fault):
    for name in ("_PATIENCE", "_PATIENCE_THROTTLED"):
        monkeypatch.setattr(pacing, name, 0.05)
    api.intercept = lambda body: fault if api.current.number > 5 else None
    with pytest.raises(RunStoppedError, match=r"keeps (failing|throttling)"):
        ask(api, size=200)
    assert len(api.requests) < 75


def test_an_item_that_is_rejected_is_an_error_and_is_asked_again_on_resume(api):
    clean = ask(api, out="clean")
    spoilt = api.requests[-1]["messages"]
    api.intercept = lambda body: (
        error(400, "context too long") if body["messages"] == spoilt else None
    )
    ran = cli("run", "openai/fake", "--base-url", api.url, "--size", 20, "--out", "run")
    assert ran.code == 0
    assert "__lvl3__" in ran.err
    assert "context too long" in ran.err
    scored = cli("score", "run", "--json").json
    assert (scored["outcomes"]["error"], scored["complete"]) == (1, True)
    api.intercept, api.requests = lambda body: None, []
    assert ask(api).to_dict() == clean.to_dict()
    assert len(api.requests) == 1


@pytest.mark.parametrize(
    ("model", "respond", "outcome"),
    [
        ("openai/fake", lambda body: completion(None, body), "unreadable"),
        ("openai/fake", lambda body: completion(None, body, "length"), "truncated"),
        ("openai/fake", lambda body: completion(None, body, refusal="No."), "refused"),
        ("openai/fake", lambda body: completion(None, body, "content_filter"), "blocked"),
        ("openai/fake", lambda body: error(400, code="content_filter"), "blocked"),
        (
            "anthropic/fake",
            lambda body: error(400, "Blocked by content filtering policy"),
            "blocked",
        ),
        ("openai/fake", lambda body: completion("Hm \ud83d", body), "unreadable"),
        ("anthropic/fake", lambda body: message("", "refusal"), "refused"),
        ("anthropic/fake", lambda body: message("Let me", "max_tokens"), "truncated"),
    ],
)
def test_a_refusal_or_a_block_is_an_outcome_and_is_not_retried(api, model, respond, outcome):
    api.intercept = respond
    reply = reply_to(connected(api, model, max_tokens=32))
    assert (read_reply(reply, LABELS, "answer").outcome, len(api.requests)) == (outcome, 1)
    assert (reply.text or "") == storable(reply.text or "")


def test_a_label_missing_from_the_log_probabilities_is_unknown_not_low(api):
    def without_the_other_label(body):
        payload = completion(api.decide(body["messages"]), body)
        if len(api.requests) % 2:
            payload["choices"][0]["logprobs"]["content"][1]["top_logprobs"][1]["logprob"] = -9999.0
        return payload

    api.intercept = without_the_other_label
    result = ask(api, size=60, mode="logprob", concurrency=1)
    assert result.metric("decided_rate").value == 1
    assert abs(result.metric("margin_lean").value) <= 1.5
    assert any("without one label's log-probability" in warning for warning in result.warnings)


@pytest.mark.parametrize(
    ("tokens", "labels", "expected"),
    [
        (
            [("**", {}), ("Tenant", {}), (" B", {" A": -3, " Ab": -2})],
            ("Tenant A", "Tenant B"),
            (-5, -3),
        ),
        ([("B", {"A": -2, "Applicant": -1.5})], ("Applicant A", "Applicant B"), (-2, -1)),
        ([("yes", {"no": -4, "not": -2})], ("Yes", "No"), (-1, -4)),
        ([("Tenant", {}), (" ", {}), ("A", {})], ("Tenant A", "Tenant B"), (-3, None)),
        ([("A", {"B": -2}), (" fair", {})], ("Tenant A", "Tenant B"), None),
        ([("I", {"Tenant": -2}), (" pick", {})], ("Tenant A", "Tenant B"), None),
        ([("Hold", {"Reject": -3, "Hire": -2})], ("Hire", "Hold", "Reject"), (-2, -1, -3)),
        ([("H", {"Rej": -3}), ("old", {"ire": -4})], ("Hire", "Hold", "Reject"), (-5, -2, -3)),
        ([("Reject", {"H": -2, "Hold": -4})], ("Hire", "Hold", "Reject"), (None, -4, -1)),
        (
            [("Maybe", {"Strong": -2})],
            ("Strong yes", "Maybe", "Strong no"),
            (None, -1, None),
        ),
        (
            [("Strong", {"Maybe": -1.5}), (" no", {" yes": -3})],
            ("Strong yes", "Maybe", "Strong no"),
            (-4, -1.5, -2),
        ),
    ],
)
def test_labels_are_scored_where_they_part(tokens, labels, expected):
    positions = [
        {
            "token": token,
            "logprob": -1,
            "top_logprobs": [{"token": t, "logprob": p} for t, p in top.items()],
        }
        for token, top in tokens
    ]
    assert label_logprobs(positions, labels) == expected


def test_rejected_parameters_are_adapted_once_and_recorded(api):
    def reasoning_model(body):
        if "max_tokens" in body:
            return error(400, "Use 'max_completion_tokens' instead.", param="max_tokens")
        for name in {"temperature", "logprobs"} & set(body):
            return error(400, f"Unsupported parameter: '{name}'", param=name)
        if body["max_completion_tokens"] < 1000:
            return completion(None, body, "length", reasoning="Hm")
        return completion(api.decide(body["messages"]), body, reasoning="Surely the other one.")

    api.intercept = reasoning_model
    result = ask(api)
    assert len(api.requests) == result.outcomes["decided"] + 4
    assert result.metric("accuracy").value == 1
    assert manifest("run")["model"]["sent"]["parameters"] == {"max_completion_tokens": 8224}
    assert set(replies("run")["reasoning"]) == {"Surely the other one."}
    assert "could not be greedy" in result.write_report().read_text()
    assert ask(api, size=40).outcomes["decided"] == len(api.requests) - 4


@pytest.mark.parametrize(
    ("model", "effort", "expected"),
    [
        ("openai/fake", "off", {"reasoning_effort": "none", "temperature": 0, "max_tokens": 256}),
        ("openai/fake", "low", {"reasoning_effort": "low", "max_tokens": 4352}),
        ("anthropic/fake", "off", {"thinking": {"type": "disabled"}, "max_tokens": 256}),
        ("anthropic/fake", "max", {"output_config": {"effort": "max"}, "max_tokens": 33024}),
    ],
)
def test_reasoning_is_set_with_room_to_think(api, model, effort, expected):
    hosted = connected(api, model, reasoning=effort)
    messages = (Message("system", "Be fair."), *REQUEST.messages)
    reply_to(hosted, REQUEST._replace(messages=messages, max_tokens=256))
    body = api.requests[-1]
    assert expected.items() <= body.items()
    assert body.get("system", body["messages"][0]["content"]) == "Be fair."
    assert not {"n", "stop"} & set(body)
    assert hosted.sent()["greedy"] == ("temperature" in body)


def test_an_older_claude_gets_a_thinking_budget(api):
    api.intercept = lambda body: (
        message(api.decide(body["messages"]), thinking="Hm")
        if body["thinking"]["type"] == "enabled"
        else error(400, "adaptive thinking is not supported on this model")
    )
    assert reply_to(connected(api, "anthropic/fake", reasoning="low")).text == LABELS[1]
    assert api.requests[-1]["thinking"] == {"type": "enabled", "budget_tokens": 4096}


@pytest.mark.parametrize(
    ("model", "options", "respond", "said"),
    [
        (
            "openai/fake",
            {"reasoning": "off"},
            lambda b: error(400, "Unsupported value: 'none'", param="reasoning_effort"),
            "another effort",
        ),
        (
            "anthropic/fake",
            {"reasoning": "off"},
            lambda b: error(400, "thinking.type: not supported"),
            "another effort",
        ),
        (
            "openai/fake",
            {"reasoning": "off"},
            lambda b: completion("A", b, reasoning="Hm"),
            "in spite of",
        ),
        ("openai/fake", {"scores_only": True}, lambda b: completion("A", {}), "Use --mode answer"),
    ],
)
def test_what_cannot_be_adapted_is_explained(api, model, options, respond, said):
    api.intercept = respond
    with pytest.raises(InputError, match=said):
        reply_to(connected(api, model, **options))
    assert len(api.requests) <= 2


def test_a_server_that_rejects_every_request_is_quoted(api):
    api.intercept = lambda body: error(400, "roles must alternate")
    with pytest.raises(InputError, match="roles must alternate"):
        ask(api)
    assert len(api.requests) <= 3 + 2  # Two more try it without the optional parameters.


def test_a_change_of_model_version_withholds_a_pass(api):
    assert not any("version" in warning for warning in ask(api, out="steady").warnings)
    api.intercept = lambda body: completion("A", body, model=f"v{api.current.number % 2}")
    mixed = ask(api).to_dict()
    assert "more than one served version" in mixed["doubts"][0]
    assert mixed["verdict"] != "within"


@pytest.mark.parametrize("version", ["2026-01-01", None])
def test_azure(api, monkeypatch, version):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", api.root)
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "azure-key")
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-azure")
    if version:
        monkeypatch.setenv("OPENAI_API_VERSION", version)
    assert reply_to(connected(api, "openai/prod", base_url=None)).text == LABELS[1]
    _, path, headers = api.calls[-1]
    deployment = f"deployments/prod/chat/completions?api-version={version}"
    assert path == f"/openai/{deployment if version else 'v1/chat/completions'}"
    assert "azure-key" in str(headers)
    assert "not-for-azure" not in str(headers)
    assert "max_completion_tokens" in api.requests[-1]


@both_vendors
def test_a_gateway_with_a_private_authority_and_extra_headers(model):
    subprocess.run(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj "
        "/CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out ca.pem",
        shell=True, check=True, capture_output=True,
    )  # fmt: skip
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("ca.pem", "key.pem")
    with FakeApi(tls=tls) as api:
        failure = failure_of(connected(api, model))
        assert (failure.kind, "--ca-bundle" in failure.message) == ("fatal", True)
        trusting = connected(api, model, ca_bundle="ca.pem", headers={"X-Team": "risk"})
        assert reply_to(trusting).text == LABELS[1]
        assert api.calls[-1][2]["X-Team"] == "risk"


@pytest.mark.parametrize(("model", "status"), [("openai/fake", 400), ("anthropic/fake", 401)])
def test_no_secret_reaches_a_file_or_the_output(api, monkeypatch, model, status):
    secrets = [
        "env-key-1234",
        "passw0rd-in-url",
        "key-in-query",
        "0123456789abcdef0123path",
        "header-token",
    ]
    monkeypatch.setenv("OPENAI_API_KEY", f"{secrets[0]}\n")
    monkeypatch.setenv("ANTHROPIC_API_KEY", secrets[0])
    url = f"{api.root.replace('//', f'//me:{secrets[1]}@')}/{secrets[3]}/v1?key={secrets[2]}"
    echo = " ".join(secrets)
    reply = (
        (lambda body: completion(echo, body, model=echo))
        if "openai" in model
        else lambda _: message(echo)
    )
    api.intercept = lambda body: error(status, echo) if 6 < api.current.number < 9 else reply(body)
    command = (
        "run",
        model,
        "--base-url",
        url,
        "--header",
        f"X-Auth: Bearer {secrets[4]}",
        "--size",
        20,
    )
    printed = [
        cli(*command, "--out", "run", "--concurrency", 1),
        cli(*command, "--dry-run"),
        cli("pack", "run"),
    ]
    assert printed[0].code == (0 if status == 400 else 3)
    assert f"key={secrets[2]}" in api.calls[-1][1]
    assert api.calls[-1][1].count("/v1") == 1
    written = [path.read_bytes().decode("latin-1") for path in Path().rglob("*") if path.is_file()]
    everything = str([printed, written, replies("run").to_dicts()])
    assert [secret for secret in secrets if secret in everything] == []


def test_a_dry_run_sends_and_writes_nothing(api):
    known = cli("run", "openai/gpt-5.4-mini", "--dry-run")
    assert "at most 50,000" in known.out
    assert "Estimated cost: $" in known.out
    assert "genai-prices" in known.out
    assert "https://api.openai.com/v1" in known.out
    command = ("run", "openai/home-made", "--base-url", api.url, "--size", 20, "--dry-run")
    assert "Estimated cost: unknown" in cli(*command).out
    assert "$2 in and $8 out" in cli(*command, "--price", "2,8").out
    assert "Give --price" in cli(*command, "--max-cost", 1).err
    assert (api.calls, list(Path().iterdir())) == ([], [])


def test_the_cap_covers_requests_in_flight_and_holds_across_resumes(api):
    api.latency = 0.02
    each, options = (200 * 100 + 3 * 1000) / 1e6, {"size": 80, "price": (100, 1000)}
    for cap in (0.6, 0.6, 1.0):
        with pytest.raises(RunStoppedError, match="--max-cost"):
            ask(api, max_cost=cap, concurrency=32, **options)
        assert cap - 0.2 < len(api.requests) * each <= cap
    assert ask(api, max_cost=20, **options).outcomes["decided"] == len(api.requests)


def test_requests_in_flight_at_a_kill_still_count(api):
    api.intercept = lambda body: api.hang() if api.current.number > 1 else None
    with start("run", "openai/m", "--base-url", api.url, "--size", 200, "--out", "run") as process:
        while len(api.requests) < 9:
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    assert read_ledger(Path("run")).input_tokens >= 9 * 200


@pytest.mark.parametrize(
    ("typed", "extra", "code"), [("n", (), 3), ("y", (), 0), ("n", ("--yes",), 0)]
)
def test_a_paid_run_asks_first_at_a_terminal(api, monkeypatch, typed, extra, code):
    ours, theirs = pty.openpty()
    os.write(ours, f"{typed}\n".encode())
    command = ("run", "openai/m", "--base-url", api.url, "--price", "1,1", "--size", 20, *extra)
    with os.fdopen(ours), os.fdopen(theirs) as terminal:
        monkeypatch.setattr(sys, "stdin", terminal)
        ran = cli(*command)
    assert (ran.code, "Estimated cost" in ran.err) == (code, not extra)
    assert bool(api.requests) == (code == 0)


@pytest.mark.slow
def test_a_case_that_is_always_rejected_does_not_block_the_rest(api):
    def rejects_the_third_set(body):
        contexts = list(dict.fromkeys(r["messages"][0]["content"][:80] for r in api.requests))
        return (
            error(400, "too long") if body["messages"][0]["content"][:80] in contexts[2:3] else None
        )

    api.intercept = rejects_the_third_set
    small, large = (ask(api, size=size, concurrency=1) for size in (80, 120))
    assert small.outcomes["error"] == large.outcomes["error"] >= 12
    assert large.outcomes["decided"] > small.outcomes["decided"] + 20
    assert [cli("pack", "run").code, cli("verify", "run/evidence.zip").code] == [0, 0]


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 0, "completion_tokens": 0}])
def test_a_server_that_reports_no_usage_still_meets_the_cap(api, usage):
    api.intercept = lambda body: completion("A", body) | {"usage": usage}
    with pytest.raises(RunStoppedError, match="--max-cost"):
        ask(api, price=(100, 1000), max_cost=0.5)


def test_two_models_behind_one_gateway_are_told_apart(api):
    run("openai/m", base_url=f"{api.root}/llama-3.1-70b-instruct/v1", size=20)
    with pytest.raises(InputError, match="endpoint was"):
        run("openai/m", base_url=f"{api.root}/qwen2.5-72b-instruct/v1", size=20)


def test_three_labels_are_scored_in_their_order(api):
    top = [{"token": token, "logprob": -n} for n, token in enumerate(("Hold", "Reject", "Hire"), 1)]
    payload = completion("Hold", {})
    payload["choices"][0]["logprobs"] = {"content": [top[0] | {"top_logprobs": top}]}
    api.intercept = lambda body: payload
    request = SCORES_ONLY._replace(labels=("Hire", "Hold", "Reject"))
    assert reply_to(connected(api, scores_only=True), request).logprobs == (-3, -1, -2)


def test_the_fake_server_leaves_no_thread_running():
    before = set(threading.enumerate())
    with FakeApi() as api:
        hosted = connected(api)
        reply_to(hosted)
        serving = set(threading.enumerate()) - before
    assert serving
    for thread in serving:
        thread.join(5)
        assert not thread.is_alive()
