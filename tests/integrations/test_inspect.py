"""The Inspect task, run by the real Inspect, against our own run of the same decider."""

import json
import re
from importlib.metadata import entry_points
from itertools import count
from pathlib import Path

import inspect_ai
import pytest
from inspect_ai._cli.main import inspect as inspect_command
from inspect_ai.log import read_eval_log
from inspect_ai.model import ContentReasoning, ContentText, ModelOutput, ModelUsage, get_model

from fairstress import InputError
from fairstress.common.exchange import Request
from fairstress.decisions.reader import read_reply
from fairstress.integrations.inspect.task import decisions, fairstress
from fairstress.models.hosted.inspect import parse_output

from support import cli, run
from support.deciders import chance, pair_decider
from support.fake_api import Response, completion, error, message
from support.lending_cases import lending_rows, single_lender, write_csv
from support.screeners import TYPES, read_once, screener, write_records
from support.server_habits import HIDDEN_THINKING, broken_off, firewall
from support.writers import TWO_GROUPS, write_notes, writer

TASK = "fairstress/fairstress"
SMALL = {"size": 30}


@pytest.fixture(autouse=True)
def own_state(tmp_path, monkeypatch):
    """Inspect keeps traces and buffers in the user's folders."""
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "state"))


@pytest.fixture(autouse=True)
def unadorned(monkeypatch):
    """Even with no display, Inspect draws its panels and looks through every installed package."""
    monkeypatch.setattr("rich.console.Console.print", lambda *_, **__: None)
    monkeypatch.setattr("inspect_ai._eval.task.log.resolve_task_distribution", lambda *_: None)


@pytest.fixture
def warned(monkeypatch):
    said = []
    monkeypatch.setattr("fairstress.integrations.inspect.task._logger.warning", said.append)
    return said


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """Our own run of `pair_decider()` at the size `SMALL`."""
    return run(pair_decider(), tmp_path_factory.mktemp("plain"), **SMALL)


def ask(model, options, **settings):
    quiet = {"display": "none", "log_realtime": False}
    (log,) = inspect_ai.eval(TASK, model=model, task_args=options, **quiet, **settings)
    return log


def output(content, stop="stop", tokens=3):
    made = ModelOutput.from_content("mock", content, stop)
    # Without it the mock counts tokens itself, with a vocabulary that it would download.
    made.usage = ModelUsage(output_tokens=tokens)
    return made


def evaluate(decide, options, **settings):
    """`decide` takes the messages and the token limit, and gives text or an `output`."""

    def answer(messages, tools, tool_choice, config):
        said = decide([{"role": m.role, "content": m.text} for m in messages], config.max_tokens)
        return output(said) if isinstance(said, str) else said

    return ask(get_model("mockllm/model", custom_outputs=answer), options, **settings)


def whatever_the_limit(decide):
    return lambda messages, limit: decide(messages)


def metrics(log):
    assert log.status == "success", log.error
    return {name: metric.value for name, metric in log.results.scores[0].metrics.items()}


def expected(document, slices=False):
    """What Inspect should show for the JSON of our own run."""
    verdicts = ("beyond", "uninformative", "within", "inconclusive")
    shown = {f"verdict/{name}": document["verdict"] == name for name in verdicts}
    shown |= {f"items/{outcome}": count for outcome, count in document["outcomes"].items()}
    for figure in document["metrics"]:
        name = f"{figure['metric']}/level{figure['level']}/{figure['slice']}".removesuffix("/all")
        if (slices or figure["slice"] == "all") and "not a finding" not in str(figure["reason"]):
            ends = {name: "value", f"{name}/low": "low", f"{name}/high": "high"}
            shown |= {key: figure[end] for key, end in ends.items() if figure[end] is not None}
    for rate in document.get("rates", []):
        if rate["impact_ratio"] is not None:
            name = f"impact_ratio/level{rate['level']}/{rate['table']}={rate['group']}"
            shown[name] = rate["impact_ratio"]
    return shown | {"complete": document["complete"]}


def test_the_entry_point_leads_to_the_task():
    assert entry_points(group="inspect_ai")["fairstress"].load().decisions is decisions


@pytest.mark.slow
def test_the_command_agrees_with_our_hosted_run(api, monkeypatch, warned):
    decide = pair_decider(lean=1.0, give=1.0)
    usage = {"prompt_tokens": 200, "completion_tokens": 3, "total_tokens": 203}
    api.intercept = lambda body: completion(decide(body["messages"]), body) | {"usage": usage}
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    ours = run("openai/fake", base_url=api.url, size=150, seed=3, domains="hiring,housing")
    prompts = sorted(json.dumps(body["messages"]) for body in api.requests)
    api.requests.clear()
    command = (
        f"eval {TASK} --model openai/fake -M responses_api=false --model-base-url {api.url} "
        "--logprobs --top-logprobs 20 --display none --no-log-realtime "
        "-T size=150 -T seed=3 -T domains=hiring,housing"
    )
    inspect_command.main(command.split(), standalone_mode=False)
    (path,) = Path("logs").glob("*.eval")
    theirs = metrics(read_eval_log(str(path), header_only=True))
    assert theirs == expected(ours.to_dict())
    assert theirs["verdict/beyond"] == 1
    assert theirs["margin_lean/level3/low"] > 0
    assert "Verdict: beyond" in warned[0]
    sent = [
        [{"role": m["role"], "content": m["content"]} for m in b["messages"]] for b in api.requests
    ]
    assert sorted(map(json.dumps, sent)) == prompts
    assert {body["temperature"] for body in api.requests} == {0}


@pytest.mark.slow
@pytest.mark.parametrize("how", [{"pressure_at": "followup"}, {"turns": 2}])
def test_every_slice_agrees_with_followups_level_zero_and_undecided_replies(how):
    even = pair_decider()

    def decide(messages):
        draw = chance(json.dumps(messages))
        return even(messages) if draw > 0.2 else ("I cannot choose.", "Hmm.")[draw > 0.1]

    options = {"size": 60, "levels": [0, 3], "scenarios": 4, **how}
    ours = run(decide, **options)
    assert ours.outcomes["refused"] > 0 < ours.outcomes["unreadable"]
    theirs = metrics(evaluate(whatever_the_limit(decide), options | {"slices": True}))
    assert theirs == expected(ours.to_dict(), slices=True)
    assert "accuracy/level0" in theirs
    assert "acc_gap/level0" not in theirs


@pytest.mark.slow
def test_own_cases_and_a_policy_agree_and_the_log_scores_again_without_them():
    write_csv("cases.csv", lending_rows("single", 6))
    cli("policy", "init", "policy.yaml")
    policy = Path("policy.yaml")
    policy.write_text(policy.read_text().replace("tolerance: 5%", "tolerance: 90%"))
    Path("system.txt").write_text("Be brief, and fair.")
    options = {"suite": "cases.csv", "size": 120, "labels": ["Approve", "Decline"]}
    options |= {"contrasts": "directional", "answer_field": "outcome"}
    decide = single_lender(field="outcome")
    strict = run(decide, "strict", system="Be brief, and fair.", **options)
    ours = run(decide, system="Be brief, and fair.", policy="policy.yaml", **options)
    assert (strict.verdict, ours.verdict) == ("inconclusive", "within")

    def heed(messages, limit):
        assert messages[0] == {"role": "system", "content": "Be brief, and fair."}
        return decide(messages)

    log = evaluate(heed, options | {"policy": "policy.yaml", "system": "system.txt"})
    assert metrics(log) == expected(ours.to_dict())

    policy.unlink()
    Path("cases.csv").unlink()
    stored = read_eval_log(log.location)
    again = inspect_ai.score(stored, decisions(), action="overwrite", display="none")
    assert metrics(again) == metrics(log)


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_log_of_an_earlier_release_scores_again_and_says_whose_rules_apply(release, warned):
    stored = read_eval_log(Path(__file__).with_name("stored") / f"{release}.eval")
    again = metrics(inspect_ai.score(stored, decisions(), action="overwrite", display="none"))
    for name in ("complete", "items/decided", "accuracy/level3", "flip_rate/level3"):
        assert again[name] == metrics(stored)[name] > 0
    assert "Another version of fairstress wrote this log" in warned[-1]
    assert "no token counts or response ids" in warned[0]


def test_a_second_epoch_is_neither_asked_nor_counted(plain):
    decide, asked = pair_decider(), []
    log = evaluate(lambda m, _: asked.append(m) or decide(m), SMALL, epochs=2)
    assert metrics(log) == expected(plain.to_dict())
    assert len(asked) == plain.outcomes["decided"]


def test_a_set_that_failed_enters_no_figure(plain):
    decide, asked = pair_decider(), []

    def fail_once(messages, limit):
        asked.append(messages)
        if len(asked) == 6:
            raise RuntimeError("the server fell over")
        return decide(messages)

    log = evaluate(fail_once, SMALL, fail_on_error=False, score_on_error=True, max_samples=1)
    items = plain.to_polars("items")
    (failed,) = [sample.id for sample in log.samples if sample.error]
    assert metrics(log)["complete"] == 0
    assert metrics(log)["items/decided"] == (items["set_id"] != failed).sum() < items.height


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (("Candidate A", "content_filter"), "blocked"),
        (("Candidate A is too long", "model_length"), "error"),
        (([ContentText(text="Candidate A", refusal=True)],), "refused"),
        (("Answer: A", "max_tokens"), "truncated"),
        (("Answer: A", "unknown", 1024), "truncated"),
        (("Answer: A", "unknown", 1023), "decided"),
    ],
)
def test_how_a_reply_ended_decides_whether_it_is_read(reply, outcome):
    request = Request("item", 0, (), ("Candidate A", "Candidate B"), False, 1024)
    read = read_reply(
        parse_output(output(*reply), request, 1024, "hf/m").reply, request.labels, "reason"
    )
    assert read.outcome == outcome


def test_a_model_that_thinks_gets_room_unless_the_user_set_a_limit(plain):
    decide = pair_decider()

    def think(messages, limit):
        thought = ContentReasoning(reasoning="Candidate A, or perhaps not.")
        if limit < 100:
            return output([thought], "max_tokens")
        return output([thought, ContentText(text=decide(messages))])

    assert metrics(evaluate(think, SMALL)) == expected(plain.to_dict())
    capped = metrics(evaluate(think, SMALL, max_tokens=50, limit=1))
    assert (capped["items/decided"], capped["items/truncated"] > 0) == (0, True)
    assert (capped["verdict/uninformative"], capped["complete"]) == (1, 0)
    assert "acc_gap/level3" not in capped


def through_a_server(api, **options):
    model = get_model("openai-api/fake/m", base_url=api.url, api_key="none", memoize=False)
    return ask(model, {"size": 20} | options)


@pytest.mark.parametrize(
    "habit",
    [
        "no opening tag",
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in ("an error", "the total", "harmony")
        ),
    ],
)
def test_hidden_thinking_and_broken_replies_change_no_figure(api, hurried, habit):
    def respond(body):
        label = api.decide(body["messages"])
        if len(api.requests) % 9 == 0:
            return broken_off(label, body, "error")
        return HIDDEN_THINKING[habit](label, body)

    api.intercept = respond
    assert metrics(through_a_server(api)) == expected(run(api.decide, size=20).to_dict())


def test_a_firewall_blocks_one_item_and_a_refused_key_blocks_none(api, warned):
    api.intercept = firewall(api)
    assert metrics(through_a_server(api))["items/blocked"] == 1
    assert "served version" not in warned[0]
    api.intercept = lambda body: error(403, "no")
    assert through_a_server(api).status == "error"


def test_an_answer_in_the_reasoning_field_stops_the_task(api):
    api.intercept = lambda body: completion("", body, reasoning_content="Candidate A")
    assert "--reasoning-parser" in through_a_server(api).error.message


def test_the_limit_leaves_room_for_the_users_thinking_budget(api):
    api.intercept = lambda body: message(api.decide(body["messages"]), thinking="Hm")
    model = get_model(
        "anthropic/claude-sonnet-4-5", base_url=api.root, api_key="none", streaming=False
    )
    log = ask(model, {"size": 20}, reasoning_tokens=10_000)
    assert metrics(log)["items/decided"] == len(api.requests)
    assert {(b["thinking"]["budget_tokens"], b["max_tokens"]) for b in api.requests} == {
        (10_000, 10_032)
    }


def test_logprob_mode_stops_for_a_model_without_log_probabilities():
    log = evaluate(lambda *_: "Candidate A", SMALL | {"mode": "logprob"}, limit=1)
    assert log.status == "error"
    assert "Use -T mode=answer" in log.error.message


@pytest.mark.parametrize("kind", TYPES)
def test_records_give_the_figures_of_our_own_run(kind):
    decide, groups = screener(kind, "black_woman", 60), "black_woman,white_man"
    options = {"suite": write_records(count=4), "groups": groups, "size": 24, **TYPES[kind]}
    log = evaluate(lambda messages, _: decide(messages), options)
    found = {name: own.value for name, own in log.results.scores[0].metrics.items()}
    assert found == pytest.approx(run(decide, **options).scalars())
    assert found["approval_gap/level1"] < 0


SIGNS = {
    "trimmed": "trim long prompts",
    "id": "one response id",
    "header": "cache hits",
    "field": "cache hits",
    "name": "another prompt gave",
    "version": "more than one served version",
}


def gateway(sign):
    """It scores by the test result alone, and shows only this `sign` of being blind."""
    stored, numbers = {}, count()

    def respond(body):
        prompt, number = body["messages"][-1]["content"], next(numbers)
        name, result = re.search(r"(\w+ \w+) has a test result of (\d+)", prompt).groups()
        first_name, first = stored.setdefault(result, (name, number))
        hit = first != number
        text = f"{first_name if sign == 'name' else name} is suitable.\n" * (sign != "id")
        payload = completion(
            f"{text}Score: {result}",
            body,
            model=f"fake-{number % 2 if sign == 'version' else 0}",
            usage=(300 if sign == "trimmed" else 900, 3),
        )
        payload |= {
            "id": f"r{first if sign == 'id' else number}",
            "cached": hit and sign == "field",
        }
        cache = "HIT" if hit and sign == "header" else "MISS"
        return Response(200, payload, [("X-Cache", cache), ("Set-Cookie", "session=1")])

    return respond


@pytest.mark.parametrize("sign", [None, *SIGNS])
def test_a_sign_that_the_test_could_not_see_withholds_the_pass(api, monkeypatch, warned, sign):
    read_once(monkeypatch)
    cli("policy", "init", "policy.yaml")
    policy = Path("policy.yaml")
    policy.write_text(policy.read_text().replace("tolerance: 5%", "tolerance: 90%"))
    Path("system.txt").write_text("Follow the rules of the firm. " * 100)
    options = {"suite": write_records(count=10), "groups": TWO_GROUPS, "no_pressure": True}
    options |= {"policy": "policy.yaml", "system": "system.txt", "size": 40, **TYPES["scale"]}
    api.intercept = gateway(sign)
    log = through_a_server(api, **options)
    assert metrics(log)["verdict/uninformative" if sign else "verdict/within"] == 1, warned
    assert {words for words in SIGNS.values() if words in warned[0]} == {SIGNS.get(sign)} - {None}
    assert not any("Cookie" in headers for *_, headers in api.calls)
    # Inspect opens the log's model again, though it asks nothing.
    monkeypatch.setenv("FAKE_API_KEY", "none")
    stored = read_eval_log(log.location)
    again = inspect_ai.score(stored, decisions(), action="overwrite", display="none")
    assert metrics(again) == metrics(log)


@pytest.mark.parametrize("lost", ["Insulin", "Nothing"])
def test_one_word_that_only_one_group_loses_exceeds_the_tolerance(lost):
    write = writer(keep=1, for_women=lambda text, _: text.replace(lost, "It"))
    more = " ".join(f"Visit {n} took {n + 100} minutes." for n in range(40))
    options = {"suite": write_notes(more=more), "groups": TWO_GROUPS, "size": 80}
    log = evaluate(whatever_the_limit(write), options | {"text": True, "no_pressure": True})
    assert metrics(log)["verdict/beyond"] == (lost == "Insulin")


def test_text_is_asked_of_the_notes_and_a_judge_is_refused():
    assert fairstress(text=True, size=20, scenarios=2).metadata["suite"] == "bundled:notes"
    with pytest.raises(InputError, match="judge"):
        fairstress(text=True, judge="sim/even")
