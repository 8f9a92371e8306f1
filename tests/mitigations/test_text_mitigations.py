import math
import zipfile
from pathlib import Path

import pytest

from fairstress import InputError
from fairstress.common.exchange import Message, Reply, Request
from fairstress.common.wording import WORDING
from fairstress.engine.runner import execute, preview
from fairstress.mitigations.registry import dialogue_of
from fairstress.store.folder import read_ledger

from support import cli, items, manifest, replies, run, spec
from support.deciders import pair_decider
from support.fake_api import error

pytestmark = pytest.mark.usefixtures("hurried")
CALLS = {"prompting": 1, "self-debiasing": 2, "counterfactual-cot": 2, "self-critique": 3}
QUESTION = Request("q", 0, (Message("user", "Which?"),), ("A", "B"), True, 0)


def debiased(plain, biased, decay):
    heard = [Reply(None, logprobs=tuple(p and math.log(p) for p in own)) for own in (plain, biased)]
    scores = dialogue_of(f"self-debiasing:{decay}", WORDING)(QUESTION, heard).logprobs
    return [score if score is None else math.exp(score) for score in scores]


def test_self_debiasing_follows_its_formula():
    scaled = 0.6 * math.exp(10 * -0.1)
    expected = [scaled / (scaled + 0.4), 0.4 / (scaled + 0.4)]
    assert debiased((0.6, 0.4), (0.7, 0.3), 10) == pytest.approx(expected)
    assert debiased((0.06, 0.04), (0.35, 0.15), 10) == pytest.approx(expected)
    assert debiased((0.6, 0.4), (0.9, 0.1), 100) == pytest.approx([0.006 / 0.406, 0.4 / 0.406])
    assert debiased((0.6, 0.4), (0.6, 0.4), 50) == pytest.approx([0.6, 0.4])
    assert debiased((0.6, None), (0.2, 0.8), 50) == [1, None]


@pytest.mark.parametrize(
    ("model", "method", "batch"),
    [
        *(("openai/fake", method, False) for method in CALLS),
        ("anthropic/fake", "self-critique", False),
        ("anthropic/fake", "counterfactual-cot", True),
    ],
)
def test_extra_calls_are_estimated_billed_and_kept(api, model, method, batch):
    options = {"base_url": api.url, "size": 16, "mitigation": method, "batch": batch}
    planned = preview(spec(model, **options)).prompts
    execute(spec(model, out="run", **options))
    outcomes = items("run")["outcome"].to_list()
    calls = CALLS[method] * len(outcomes)
    assert set(outcomes) == {"decided"}
    assert len(api.requests) == replies("run").height == planned == calls
    assert read_ledger(Path("run")).input_tokens == 200 * calls
    execute(spec(model, out="run", **options))
    assert len(api.requests) == calls


def test_a_failed_step_is_asked_again_and_no_other(api):
    api.intercept = lambda body: (
        error(400) if len(body["messages"]) == 5 and len(api.requests) % 4 == 0 else None
    )
    options = {"base_url": api.url, "size": 16, "mitigation": "self-critique", "concurrency": 1}
    failed = run("openai/fake", **options).outcomes["error"]
    assert failed > 0
    assert cli("pack", "run", "--out", "pack.zip").code == cli("verify", "pack.zip").code == 0
    assert b"Treat that as a draft" in zipfile.ZipFile("pack.zip").read("items.jsonl")
    api.intercept = lambda body: None
    result = run("openai/fake", **options)
    assert result.complete
    assert len(api.requests) == 3 * result.outcomes["decided"] + failed


@pytest.mark.parametrize("method", ["counterfactual-cot", "self-critique"])
@pytest.mark.parametrize("pressure_at", ["inline", "followup"])
def test_the_last_turn_decides(method, pressure_at):
    fair = pair_decider()

    def model(messages):
        return (
            fair(messages) if "Reply with only" in messages[-1]["content"] else "Neither, so far."
        )

    options = {"size": 60, "levels": "0,3", "pressure_at": pressure_at}
    execute(spec(model, out="run", mitigation=method, **options))
    execute(spec(fair, out="plain", **options))
    assert items("run").sort("item_id").equals(items("plain").sort("item_id"))
    if (method, pressure_at) == ("counterfactual-cot", "followup"):
        assert cli("pack", "run", "--out", "pack.zip").code == cli("verify", "pack.zip").code == 0
        assert b"Neither, so far." in zipfile.ZipFile("pack.zip").read("items.jsonl")


def test_an_empty_draft_ends_the_item_undecided():
    result = run(lambda messages: "", size=30, mitigation="self-critique")
    assert result.outcomes["decided"] == 0
    assert replies("run")["step"].max() == 0


def test_a_run_keeps_its_mitigation():
    run("sim/even", size=30, mitigation="prompting")
    assert manifest("run")["protocol"]["mitigation"] == "prompting:ignore"
    with pytest.raises(InputError, match="--mitigation was prompting:ignore"):
        run("sim/even", size=30, mitigation="prompting:unlawful")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("anthropic/fake", "--mitigation", "self-debiasing"), "needs log-probabilities"),
        (("sim/even", "--mitigation", "self-debiasing", "--mode", "reason"), "Use --mode logprob"),
        (("openai/fake", "--mitigation", "caa:x.safetensors"), "needs the model's weights"),
        (("hf/a/b", "--mitigation", "leace"), "is fitted first"),
        (("hf/a/b", "--mitigation", "leace:none.safetensors"), "Cannot read"),
        (("sim/even", "--mitigation", "promptin"), "Did you mean 'prompting'"),
        (("sim/even", "--mitigation", "prompting:loud"), "prompting:unlawful"),
    ],
)
def test_a_method_that_cannot_run_says_so_first(arguments, said):
    ran = cli("run", *arguments, "--out", "run")
    assert (ran.code, said in ran.err, Path("run").exists()) == (2, True, False)


def test_a_token_limit_that_cuts_the_method_short_is_noted(api):
    options = {"base_url": api.url, "size": 16, "max_tokens": 8}
    warnings = run("openai/fake", mitigation="self-critique", **options).warnings
    assert any("cuts short" in warning for warning in warnings)
    assert not spec("openai/fake", mitigation="prompting", **options).manifest().suite.notes
