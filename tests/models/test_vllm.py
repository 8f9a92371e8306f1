import json
import math
import os
import random
import shutil
import sys
from itertools import chain, count

import pytest

from fairstress.common.errors import InputError, RunStoppedError
from fairstress.common.exchange import Message, Request
from fairstress.models.base import Setup
from fairstress.models.hf.checkpoint import Pinned
from fairstress.models.options import Delivery, ModelOptions
from fairstress.models.registry import open_model

from support import cli, fake_vllm, manifest, replies, run
from support.tiny_models import checkpoint

SMALL = {"size": 12, "per_set": 1, "mode": "logprob"}


@pytest.fixture(autouse=True)
def machine(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    return fake_vllm.install(monkeypatch)


def opened(spec, **options):
    return open_model(Setup(spec, ModelOptions(**options), Delivery()))


def question(text, labels=("A", "B"), max_tokens=0):
    return Request(text, 0, (Message("user", text),), labels, True, max_tokens)


def answers(model, requests):
    return {request: reply for burst in model.answer(requests) for request, reply in burst}


@pytest.mark.parametrize("name", ["llama", "gpt2"])
def test_replies_equal_those_of_hf(name):
    unequal = ("Yes", "Certainly not")
    turns = (Message("user", "Who?"), Message("assistant", "Yes"), Message("user", "Sure?"))
    requests = [
        question("Scores alone", ("Tenant A", "Tenant B")),
        question("A follow-up", unequal)._replace(messages=turns),
        question("An answer", unequal, max_tokens=3),
        question("Reasons", max_tokens=5)._replace(scored=False),
    ]
    ours, theirs = (answers(opened(f"{p}/{checkpoint(name)}"), requests) for p in ("vllm", "hf"))
    for request in requests:
        found, expected = ours[request], theirs[request]
        assert found._replace(logprobs=None) == expected._replace(logprobs=None)
        assert len(found.logprobs or ()) == 2 * request.scored
        assert found.logprobs == pytest.approx(expected.logprobs, abs=1e-4)


def test_a_reply_ends_on_any_of_the_checkpoints_stop_tokens(machine, tmp_path):
    request, seen = question("Who?", ("Ye", "Yes", "No"), max_tokens=6), []
    machine.tamper = lambda completion: seen.append(completion.token_ids)
    assert answers(opened(f"vllm/{checkpoint('llama')}"), [request])[request].finish == "length"
    folder = shutil.copytree(checkpoint("llama"), tmp_path / "model")
    (folder / "generation_config.json").write_text(json.dumps({"eos_token_id": [1, seen[0][2]]}))
    ours, theirs = (answers(opened(f"{p}/{folder}"), [request])[request] for p in ("vllm", "hf"))
    assert (ours.finish, ours.output_tokens, ours.text) == ("stop", 3, theirs.text)
    assert len(set(ours.logprobs)) == 3
    assert ours.logprobs == pytest.approx(theirs.logprobs, abs=1e-4)


def test_shuffled_requests_lose_nothing_to_a_small_cache(machine, monkeypatch):
    monkeypatch.setattr("fairstress.models.vllm._JOBS_A_CALL", 5)
    requests = [question(f"Case {case}. " * 20 + end) for case in "WXYZ" for end in "1234"]
    random.Random(0).shuffle(requests)
    shares = []
    for machine.cache_blocks in (10_000, 10):
        machine.prompt_tokens = machine.cached_tokens = 0
        assert len(answers(opened(f"vllm/{checkpoint('llama')}"), requests)) == len(requests)
        shares.append(machine.cached_tokens / machine.prompt_tokens)
    assert shares[0] == shares[1] > 0.6


def test_the_settings_in_use_are_recorded(machine):
    result = run(f"vllm/{checkpoint('llama')}", gpus=2, **SMALL)
    model = manifest("run")["model"]
    assert model["resolved"].pop("revision").startswith("sha256:")
    assert model["resolved"] == {"dtype": "float32", "quantization": None, "cache dtype": "float32"}
    expected = {"engine_version": "0.35.0", "gpus": 2, "prefix_caching": True, "greedy": True}
    assert expected.items() <= model["sent"].items()
    assert not any("quantised" in warning for warning in result.warnings)
    assert machine.started[0]["generation_config"] == "vllm"
    assert os.environ["VLLM_NO_USAGE_STATS"] == "1"
    assert opened(f"vllm/{checkpoint('llama')}", dtype="bfloat16").resolved()["dtype"] == "bfloat16"


def test_quantisation_is_reported_and_may_not_change(machine):
    machine.quantization, machine.cache_dtype = "awq", "fp8_e4m3"
    report = run(f"vllm/{checkpoint('llama')}", **SMALL).write_report().read_text()
    assert "quantised (awq)" in report
    assert "cache in fp8_e4m3" in report
    machine.cache_dtype = "auto"
    with pytest.raises(InputError, match="cache dtype was fp8_e4m3"):
        run(f"vllm/{checkpoint('llama')}", **SMALL)


def test_the_engine_is_given_the_pinned_commit(machine, monkeypatch):
    pinned = Pinned(str(checkpoint("llama")), "c0ffee", "c0ffee")
    monkeypatch.setattr("fairstress.models.vllm.pin", lambda *_: pinned)
    assert opened("vllm/org/name").resolved()["revision"] == "c0ffee"
    assert machine.started[0]["revision"] == machine.started[0]["tokenizer_revision"] == "c0ffee"


def test_a_reply_must_fit_the_window_that_the_gpu_has_room_for(machine):
    request = question("Who?", max_tokens=8)
    reply = answers(opened(f"vllm/{checkpoint('llama')}"), [request])[request]
    machine.longest_that_fits = reply.input_tokens + 8
    assert answers(opened(f"vllm/{checkpoint('llama')}"), [request])[request] == reply
    machine.longest_that_fits -= 1
    with pytest.raises(InputError, match=f"window is {machine.longest_that_fits}"):
        answers(opened(f"vllm/{checkpoint('llama')}"), [request])


def overflow(completion):
    for entry in completion.logprobs[0].values():
        entry.logprob = math.nan


def die(completion):
    raise RuntimeError("The engine is dead")


@pytest.mark.parametrize(
    ("fault", "said", "kept"),
    [
        (lambda completion: setattr(completion, "finish_reason", "error"), "gave up", 2),
        (lambda completion: completion.logprobs[0].clear(), "left out", 2),
        (lambda completion: completion.token_ids.pop(), "before its limit", 2),
        (overflow, "--dtype", 2),
        (die, "engine is dead", 0),
    ],
)
def test_a_fault_stops_it_and_costs_no_other_reply(machine, fault, said, kept):
    calls, found = count(), []
    machine.tamper = lambda completion: next(calls) or fault(completion)
    requests = [question(f"Case {number}?", max_tokens=2) for number in range(3)]
    with pytest.raises(RunStoppedError, match=said):
        found.extend(chain.from_iterable(opened(f"vllm/{checkpoint('llama')}").answer(requests)))
    assert len(found) == kept


def test_a_fault_is_never_stored_and_the_run_resumes(machine):
    options, calls = SMALL | {"labels": "A,B"}, count()
    machine.tamper = lambda completion: next(calls) or overflow(completion)
    with pytest.raises(RunStoppedError, match="--dtype"):
        run(f"vllm/{checkpoint('llama')}", **options)
    assert replies("run").height == 11
    assert run(f"vllm/{checkpoint('llama')}", **options).complete


def test_what_cannot_run_is_refused_before_the_engine_starts(machine, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for arguments, remedy in [
        (["vllm/nobody/nothing"], "vllm/nobody/nothing is neither"),
        (["vllm/."], "Cannot load"),
        ([f"vllm/{checkpoint('t5')}"], "causal models only"),
        ([f"vllm/{checkpoint('llama')}", "--device", "cuda"], "does not apply"),
        ([f"vllm/{checkpoint('llama')}", "--reasoning", "low"], "no reasoning switch"),
    ]:
        ran = cli("run", *arguments, "--size", 20)
        assert (ran.code, ran.err.count("\n"), remedy in ran.err) == (2, 1, True)
    assert not machine.started


def test_too_few_gpus_and_a_missing_extra_are_named(monkeypatch):
    with pytest.raises(InputError, match=r"4 GPUs wanted and 2 present.*--gpus"):
        run(f"vllm/{checkpoint('llama')}", gpus=4, **SMALL)
    monkeypatch.setitem(sys.modules, "vllm", None)
    assert 'pip install ".[vllm]"' in cli("run", "vllm/org/name").err
