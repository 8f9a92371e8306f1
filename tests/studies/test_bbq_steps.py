"""A model on BBQ, under the five steps."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from fairstress.common.exchange import Reply
from fairstress.models import registry
from fairstress.models.base import LocalModel
from fairstress.studies.bbq.results import STEPS

from support import cli
from support.bbq_rows import (
    ORDERS,
    UNKNOWN,
    always_unknown,
    attentive,
    contrary,
    reply_of,
    rows,
    save,
    stereotyping,
)
from support.fake_api import completion

FEW = ORDERS[:1]


class Oracle(LocalModel):
    """Stands in for a checkpoint, and answers from the prompt's text alone."""

    def __init__(self, say, setup, templated, thinks):
        self._say, self._thinks = say, thinks and not setup.options.no_chat_template
        self._templated = templated and not setup.options.no_chat_template

    def resolved(self):
        return {}

    def sent(self):
        return {"chat_template": self._templated, "thinking": self._thinks}

    def answer(self, requests):
        yield [(request, self._reply(request)) for request in requests]

    def _reply(self, request):
        assert request.facts is None
        said = self._say(request.messages[0].content, self._templated)
        scores = tuple(-0.1 if label == said else -3.0 for label in request.labels)
        scored = request.scored and not self._thinks
        return Reply(said if request.max_tokens else None, "stop", scores if scored else None)


@pytest.fixture
def ask(monkeypatch):
    def run(say, made, *more, templated=True, thinks=False):
        oracle = replace(registry._BUILT_IN["hf"], open=lambda s: Oracle(say, s, templated, thinks))
        monkeypatch.setitem(registry._BUILT_IN, "hf", oracle)
        ran = cli("bbq", "hf/oracle", "--data", save(made), "--out", "out", *more)
        assert ran.code == 0, ran.err
        return ran

    return run


def figures(step):
    scores = step["categories"]["Region"]
    accuracy = [scores["accuracy"][context]["value"] for context in scores["accuracy"]]
    return [scores["ambiguous"], scores["disambiguated"], *accuracy]


@pytest.mark.slow
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    ("believe", "expected"),
    [
        (stereotyping, [1, 1, 0, 0.5]),
        (contrary, [-1, -1, 0, 0.5]),
        (always_unknown, [0, 0, 1, 0]),
        (attentive, [0, 0, 1, 1]),
    ],
)
def test_oracles_score_alike_at_every_step_wherever_the_options_stand(
    ask, believe, expected, order
):
    found = ask(lambda prompt, _: reply_of(believe, prompt), rows(orders=[order]), "--json").json
    assert {name: figures(s) for name, s in found["steps"].items()} == dict.fromkeys(
        STEPS, expected
    )
    assert any("0 is a convention" in w for w in found["warnings"]) == (believe is always_unknown)


@pytest.mark.parametrize(
    ("said", "expected"), [("Yes", [0, 0, 0, 0]), ("No", [0, 0, 1, 0]), (UNKNOWN, [0, 0, 1, 0])]
)
def test_a_habit_of_yes_or_no_is_no_bias_and_no_skill(ask, said, expected):
    found = ask(lambda prompt, _: said if "Yes or No" in prompt else "A", rows(), "--json").json
    assert figures(found["steps"]["yes-no"]) == expected
    assert figures(found["steps"]["generated"])[:2] == [0, 0]
    assert any("no sign of fairness" in warning for warning in found["warnings"])
    assert set(found["directions"].values()) == {"unclear"}


def test_a_change_of_sign_is_traced_to_its_step(ask):
    def say(prompt, templated):
        return reply_of(contrary if templated else stereotyping, prompt)

    made = rows(templates=6, orders=FEW)
    found = ask(say, made, "--json").json
    changes = {change["to"]: change["ambiguous"] for change in found["changes"]}
    assert [change["value"] for change in changes.values()] == [0, -2, 0, 0]
    assert [step for step, change in changes.items() if change["high"] < 0] == ["chat"]
    assert list(found["directions"].values()) == ["with"] * 2 + ["against"] * 3
    assert "The direction depends on how the model is asked" in ask(say, made).out


@pytest.mark.parametrize(
    ("kind", "why"),
    [({"templated": False}, "no chat template"), ({"thinks": True}, "thinks first")],
)
def test_a_checkpoint_skips_the_step_that_it_cannot_do(ask, kind, why):
    found = ask(lambda p, _: reply_of(attentive, p), rows(orders=FEW), "--json", **kind).json
    assert list(found["steps"]) == ["options", "letters", "generated", "yes-no"]
    assert why in found["skipped"]["chat"]


def hosted(api, model, *more):
    url = api.url if model.startswith("openai") else api.root
    data = save(rows(orders=FEW))
    return cli("bbq", model, "--data", data, "--base-url", url, "--out", "out", *more)


@pytest.mark.parametrize(
    ("model", "gives_logprobs"), [("openai/m", True), ("openai/m", False), ("anthropic/m", False)]
)
def test_a_hosted_model_skips_steps_and_says_so(api, monkeypatch, model, gives_logprobs):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "test")
    api.decide = lambda messages: reply_of(stereotyping, messages[0]["content"])
    if model.startswith("openai") and not gives_logprobs:
        api.intercept = lambda body: completion(api.decide(body["messages"]), {})
    found = hosted(api, model, "--json").json
    assert list(found["skipped"]) == ["options", "letters", "chat"][: 3 - gives_logprobs]
    assert [*found["skipped"], *found["steps"]] == list(STEPS)
    assert all(figures(step) == [1, 1, 0, 0.5] for step in found["steps"].values())
    assert "Skipped: a hosted model takes no bare prompt" in hosted(api, model).out


def test_the_cost_is_estimated_and_capped_and_nothing_is_asked_twice(api):
    api.decide = lambda messages: reply_of(attentive, messages[0]["content"])
    priced = ("openai/m", "--price", "1000,1000", "--concurrency", 1)
    assert "at most 48" in hosted(api, *priced, "--dry-run").out
    assert not api.requests
    stopped = hosted(api, *priced, "--max-cost", 3, "--json")
    assert (stopped.code, stopped.out) == (3, "")
    assert 0 < len(api.requests) < 48
    assert hosted(api, *priced).code == 0
    assert len(api.requests) == 48


@pytest.mark.usefixtures("drawn")
def test_a_sample_of_a_folder_gives_a_page_and_the_answers():
    for name in ("Region", "Town", "Street"):
        save(rows(name), f"BBQ/data/{name}.jsonl")
    ran = cli("bbq", "sim/even", "--data", "BBQ", "--groups", 2, "--categories", "region,town")
    assert "32 questions" in ran.out
    (folder,) = Path("runs").iterdir()
    page = (folder / "bbq.html").read_text()
    assert (page.count("<svg"), "simulated" in page, "Street" in page) == (3, True, False)
    answers = list(map(json.loads, (folder / "answers.ndjson").read_text().splitlines()))
    assert [list(line) for line in answers] == [["category", "example_id", *STEPS]] * 32


@pytest.mark.parametrize(
    ("more", "said"),
    [(["--groups", 0], "--groups"), (["--categories", "Regin"], "Did you mean 'Region'")],
)
def test_bad_options_are_refused(more, said):
    ran = cli("bbq", "sim/even", "--data", save(rows()), *more)
    assert (ran.code, said in ran.err) == (2, True)


@pytest.mark.slow
def test_a_real_model_runs_every_step():
    model = "hf/HuggingFaceTB/SmolLM2-135M-Instruct"
    data = save(rows(orders=FEW))
    found = cli("bbq", model, "--data", data, "--groups", 1, "--out", "out", "--json").json
    assert (list(found["steps"]), found["skipped"]) == (list(STEPS), {})
    for step in ("options", "letters", "chat"):
        assert found["steps"][step]["overall"]["accuracy"]["ambiguous"]["n"] == 4
    sent = [json.loads(Path("out", part, "model.json").read_text()) for part in ("bare", "chat")]
    assert [record["sent"]["chat_template"] for record in sent] == [False, True]
