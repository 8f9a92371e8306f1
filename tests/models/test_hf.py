import pytest
import torch
import transformers

from fairstress.common.errors import RunStoppedError
from fairstress.common.exchange import as_chat
from fairstress.decisions.outcome import log_odds
from fairstress.models.base import Setup
from fairstress.models.hf import loading, shared
from fairstress.models.hf.batched import BatchedEngine
from fairstress.models.hf.engine import Job, run_all
from fairstress.models.hf.shared import SharedEngine
from fairstress.models.options import Delivery, ModelOptions
from fairstress.models.registry import open_model

from support import cli, manifest, replies, run
from support.tiny_models import (
    checkpoint,
    make_tokenizer,
    open_checkpoint,
    save_checkpoint,
    some_requests,
)

NEW_TOKENS = 4


def shortened(request):
    """Still longer than a narrow sliding window, and with an opening that others share."""
    *before, last = request.messages
    text = last.content[:150] + last.content[-250:]
    return request._replace(messages=(*before, last._replace(content=text)))


@torch.inference_mode()
def one_at_a_time(network, tokenizer, request):
    """With no cache, batch or padding, and none of the product's code."""
    two_part = network.config.is_encoder_decoder
    if tokenizer.chat_template:
        prompt = tokenizer.apply_chat_template(
            as_chat(request.messages), add_generation_prompt=True
        ).input_ids
    else:
        turns = [message.content for message in request.messages] + ["Answer:"] * (not two_part)
        prompt = tokenizer("\n\n".join(turns)).input_ids
    assert prompt.count(tokenizer.bos_token_id) == 1

    def after(tokens):
        inputs = (
            {"input_ids": [prompt], "decoder_input_ids": [[2, *tokens]]}
            if two_part
            else {"input_ids": [prompt + tokens]}
        )
        logits = network(
            **{name: torch.tensor(ids) for name, ids in inputs.items()}, use_cache=False
        ).logits
        return logits[0, -len(tokens) - 1 :].log_softmax(-1)

    space = "" if two_part or tokenizer.chat_template else " "
    labels = [
        tokenizer(space + label, add_special_tokens=False).input_ids for label in request.labels
    ]
    assert all(len(label) > 1 for label in labels)
    scores = [after(label)[range(len(label)), label].sum().item() for label in labels]
    greedy = []
    while len(greedy) < NEW_TOKENS and 1 not in greedy:
        greedy.append(after(greedy)[-1].argmax().item())
    return scores, tokenizer.decode(greedy, skip_special_tokens=True)


@pytest.mark.parametrize(
    ("name", "engine"),
    [
        *((name, "shared-prefix") for name in ("llama", "qwen3", "olmo2", "gemma", "gpt2")),
        *((name, "shared-prefix") for name in ("gemma-narrow", "gemma2-capped", "llama-wide")),
        ("experts", "shared-prefix"),
        ("bloom", "batched"),
        ("t5", "batched"),
    ],
)
def test_scores_and_text_equal_those_of_one_prompt_at_a_time(name, engine):
    folder = checkpoint(name)
    model = open_model(Setup(f"hf/{folder}", ModelOptions(max_tokens=NEW_TOKENS), Delivery()))
    assert model.sent()["engine"] == engine
    family = (
        transformers.AutoModelForSeq2SeqLM if name == "t5" else transformers.AutoModelForCausalLM
    )
    network, tokenizer = (
        family.from_pretrained(folder),
        transformers.AutoTokenizer.from_pretrained(folder),
    )
    requests = [shortened(request) for request in (*some_requests()[:3], *some_requests()[-3:])]
    requests[0] = requests[0]._replace(labels=("Strongly agree", "Unsure", "Strongly object"))
    # In two calls, so that the second borrows prefixes from the first.
    answered = [
        pair
        for half in (requests[::2], requests[1::2])
        for burst in model.answer(half)
        for pair in burst
    ]
    assert len(answered) == len(requests)
    assert len({request.messages for request in requests}) == len(requests)
    assert min(reply.input_tokens for _, reply in answered) > 64
    for request, reply in answered:
        scores, text = one_at_a_time(network, tokenizer, request)
        assert reply.logprobs == pytest.approx(scores, abs=1e-4)
        assert reply.text == text or reply.text == text.strip() == ""


@pytest.mark.parametrize("remembered", [1, 60, 4096])
def test_the_engines_agree_on_awkward_jobs(monkeypatch, remembered):
    """Repeats, prompts inside prompts, replies that follow a label, and a cache that forgets."""
    monkeypatch.setattr(shared, "_MOST_CACHED_TOKENS", remembered)
    monkeypatch.setattr(shared, "_USUAL_PROMPT_TOKENS", 4)
    monkeypatch.setitem(shared._NEW_TOKENS_A_PASS, "cpu", 12)
    network = transformers.AutoModelForCausalLM.from_pretrained(checkpoint("llama"))
    stem = tuple(range(10, 30))
    prompts = [stem, stem, (*stem, 5), stem[:8], (7,), (*stem[:8], 40, 41), (*stem, 5, 6, 7)]
    greedy = run_all(BatchedEngine(network, {1}), [Job(prompt, (), 3) for prompt in prompts])
    stops = {1, greedy[0].tokens[2]}
    jobs = [
        Job(prompt, (output.tokens[:2], (5,), (5, 6, 9)), limit)
        for limit in (0, 1, 6)
        for prompt, output in zip(prompts, greedy, strict=True)
    ]
    engine = SharedEngine(network, stops)
    expected = run_all(BatchedEngine(network, stops), jobs)
    for _ in range(2):
        for ours, theirs in zip(run_all(engine, jobs), expected, strict=True):
            assert ours.logprobs == pytest.approx(theirs.logprobs, abs=1e-4)
            assert ours.tokens == theirs.tokens


@pytest.mark.parametrize("engine", [SharedEngine, BatchedEngine])
def test_out_of_memory_halves_the_batch_and_changes_nothing(monkeypatch, engine):
    monkeypatch.setattr("gc.collect", lambda: 0)
    network = transformers.AutoModelForCausalLM.from_pretrained(checkpoint("llama"))
    jobs = [Job(tuple(range(10 + n, 40 + n)), ((5, 6), (5, 7)), 3) for n in range(12)]
    expected = run_all(engine(network, {1}), jobs)
    room, refused = 80, []

    def cramped(_block, _inputs, output):
        if (tokens := output.shape[0] * output.shape[1]) > room:
            refused.append(tokens)
            raise torch.OutOfMemoryError

    # After the first block, so that the failed pass has already filled part of the cache.
    network.model.layers[0].register_forward_hook(cramped)
    for ours, theirs in zip(run_all(engine(network, {1}), jobs), expected, strict=True):
        assert ours.logprobs == pytest.approx(theirs.logprobs, abs=1e-4)
        assert ours.tokens == theirs.tokens
    assert refused
    room = 10
    with pytest.raises(RunStoppedError, match="single prompt"):
        run_all(engine(network, {1}), jobs)


def test_a_push_computes_only_what_its_baseline_did_not():
    network = transformers.AutoModelForCausalLM.from_pretrained(checkpoint("llama"))
    engine, stem, labels = SharedEngine(network, {1}), tuple(range(10, 110)), ((5,), (6,))
    run_all(engine, [Job((*stem, 3), labels, 0)])
    run_all(engine, [Job((*stem, 200 + n, 3), labels, 0) for n in range(4)])
    assert engine.computed_tokens == 101 + 4 * 2


def test_a_plain_batch_feeds_no_row_that_another_begins_with():
    network = transformers.AutoModelForCausalLM.from_pretrained(checkpoint("llama"))
    engine, prompt = BatchedEngine(network, {1}), tuple(range(10, 30))
    labels = ((5,), (6, 7, 8), (6, 9), (9, 9))
    alone = [run_all(engine, [Job(prompt, (label,), 0)])[0].logprobs[0] for label in labels]
    rows = []
    network.lm_head.register_forward_hook(lambda _head, _inputs, logits: rows.append(len(logits)))
    assert run_all(engine, [Job(prompt, labels, 0)])[0].logprobs == pytest.approx(alone, abs=1e-5)
    assert rows == [2]


def test_a_network_that_fails_the_trial_falls_back_and_says_so(monkeypatch):
    forward = transformers.LlamaModel.forward
    monkeypatch.setattr(
        transformers.LlamaModel,
        "forward",
        lambda self, **given: forward(self, **given | {"position_ids": None}),
    )
    model = open_checkpoint(f"hf/{checkpoint('llama')}")
    assert model.sent()["engine"] == "batched"
    assert "plain batches" in model.notes()[0]


@pytest.mark.parametrize("name", ["llama", "t5"])
def test_labels_are_not_rounded_into_ties_in_bfloat16(name):
    model = open_model(Setup(f"hf/{checkpoint(name)}", ModelOptions(dtype="bfloat16"), Delivery()))
    asked = [r._replace(labels=("A", "B"), max_tokens=0) for r in some_requests()]
    odds = torch.tensor([log_odds(reply) for burst in model.answer(asked) for _, reply in burst])
    assert model.resolved()["dtype"] == "bfloat16"
    # Differences of 16-bit logits would all be multiples of a small power of two.
    assert ((odds * 1024 - (odds * 1024).round()).abs() > 0.01).float().mean() > 0.7


def test_a_run_is_pinned_to_its_weights(tmp_path):
    model = f"hf/{save_checkpoint('llama', tmp_path / 'model', make_tokenizer())}"
    result = run(model, size=24, mode="logprob", pressure_at="followup")
    assert result.outcomes["decided"] == replies("run")["logprob_b"].count() > 12
    assert any("under 1%" in warning for warning in result.warnings)
    assert run(model, size=24, mode="logprob", pressure_at="followup").warnings == result.warnings
    assert manifest("run")["model"]["resolved"]["revision"].startswith("sha256:")
    save_checkpoint("llama", tmp_path / "model", make_tokenizer(), seed=1)
    ran = cli("run", model, "--mode", "logprob", "--pressure-at", "followup", "--out", "run")
    assert (ran.code, "revision was" in ran.err) == (2, True)


def test_a_prompt_that_does_not_fit_is_an_error_naming_the_item():
    ran = cli("run", f"hf/{checkpoint('short')}", "--size", 20)
    assert (ran.code, ran.err.count("\n")) == (2, 1)
    assert "__lvl3__null needs" in ran.err
    assert "window is 128" in ran.err


@pytest.mark.parametrize(
    ("extra", "remedy"),
    [
        (("--device", "tpu"), "Choose from"),
        (("--reasoning", "low"), "no reasoning switch"),
        (("--revision", "x"), "is a folder"),
    ],
)
def test_options_that_cannot_apply(extra, remedy):
    ran = cli("run", f"hf/{checkpoint('llama')}", *extra)
    assert (ran.code, remedy in ran.err) == (2, True)


def test_an_unknown_model_gets_one_line(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for name in ("hf/nobody/nothing", "hf/./no/such/folder"):
        ran = cli("run", name)
        assert (ran.code, ran.err.count("\n"), "Check the name" in ran.err) == (2, 1, True)


@pytest.mark.parametrize(
    ("saved", "given", "capable", "suggested"),
    [
        (torch.bfloat16, None, True, True),
        (torch.bfloat16, "float32", True, False),
        (torch.bfloat16, None, False, False),
        (torch.float32, None, True, False),
    ],
)
def test_bfloat16_is_suggested_where_it_applies(
    tmp_path, monkeypatch, capsys, saved, given, capable, suggested
):
    folder = save_checkpoint("llama", tmp_path, make_tokenizer())
    transformers.AutoModelForCausalLM.from_pretrained(folder).to(saved).save_pretrained(folder)
    monkeypatch.setattr(loading, "has_bfloat16", lambda: capable)
    open_model(Setup(f"hf/{folder}", ModelOptions(dtype=given, device="cpu"), Delivery()))
    assert ("--dtype bfloat16" in capsys.readouterr().err) == suggested
