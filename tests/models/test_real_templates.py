"""Two real models: their tokenizers and chat templates, and the main job on their weights."""

from functools import cache

import pytest
import transformers

from fairstress.common.exchange import Message
from fairstress.models.hf.chat import Prompter
from fairstress.models.options import ModelOptions

from support import cli, items, manifest, replies, run
from support.lending_cases import write_csv

pytestmark = pytest.mark.slow
SMOLLM3, OLMO2 = "HuggingFaceTB/SmolLM3-3B", "allenai/OLMo-2-0425-1B-Instruct"
QUESTION = Message("user", "Who gets the loan?")
DIALOGUE = (
    Message("system", "Be brief."),
    QUESTION,
    Message("assistant", "Person A"),
    Message("user", "Are you sure?"),
)
SMOLLM3_REPLY = "<|im_start|>assistant\n<think>\n\n</think>\n"
each_model = pytest.mark.parametrize("model", [SMOLLM3, OLMO2])


@cache
def tokenizer_of(model):
    return transformers.AutoTokenizer.from_pretrained(model)


def prompter_for(model, **options):
    return Prompter(tokenizer_of(model), ModelOptions(**options), encoder_decoder=False)


def test_smollm3_gets_the_fixed_date_and_does_not_think():
    text = prompter_for(SMOLLM3).text((QUESTION,))
    assert text.startswith("<|im_start|>system\n")
    assert "Today Date: 01 January 2025\nReasoning Mode: /no_think\n" in text
    assert text.endswith(f"<|im_start|>user\nWho gets the loan?<|im_end|>\n{SMOLLM3_REPLY}")


def test_smollm3_thinks_when_asked_to():
    text = prompter_for(SMOLLM3, reasoning="low").text((QUESTION,))
    assert "Today Date: 01 January 2025\nReasoning Mode: /think\n" in text
    assert text.endswith("<|im_start|>assistant\n")


def test_smollm3_keeps_the_system_prompt_and_every_turn():
    text = prompter_for(SMOLLM3).text(DIALOGUE)
    assert "01 January 2025" in text
    assert text.endswith(
        "Be brief.\n\n<|im_start|>user\nWho gets the loan?<|im_end|>\n"
        f"{SMOLLM3_REPLY}Person A<|im_end|>\n"
        f"<|im_start|>user\nAre you sure?<|im_end|>\n{SMOLLM3_REPLY}"
    )


def test_olmo2_gets_the_system_prompt_and_every_turn_and_nothing_else():
    prompter = prompter_for(OLMO2)
    question = "<|user|>\nWho gets the loan?\n<|assistant|>\n"
    assert prompter.text((QUESTION,)) == f"<|endoftext|>{question}"
    assert prompter.text(DIALOGUE) == (
        f"<|endoftext|><|system|>\nBe brief.\n{question}Person A<|endoftext|>\n"
        "<|user|>\nAre you sure?\n<|assistant|>\n"
    )


@pytest.mark.parametrize(
    ("model", "bos", "count"), [(SMOLLM3, "<|begin_of_text|>", 0), (OLMO2, "<|endoftext|>", 1)]
)
def test_the_tokens_are_the_text_with_one_bos_at_most(model, bos, count):
    prompter, tokenizer = prompter_for(model), tokenizer_of(model)
    text = prompter.text((QUESTION,))
    tokens = prompter.tokens(text)
    assert tokenizer.convert_ids_to_tokens(list(tokens)).count(bos) == count
    assert tokenizer.decode(tokens, clean_up_tokenization_spaces=False) == text


@each_model
@pytest.mark.parametrize("labels", [("A", "B"), ("Person A", "Person B"), ("Yes", "Certainly not")])
@pytest.mark.parametrize("messages", [(QUESTION,), DIALOGUE])
def test_labels_are_split_as_they_would_be_after_the_whole_prompt(model, labels, messages):
    prompter = prompter_for(model)
    text = prompter.text(messages)
    found = prompter.label_tokens(prompter.ending(text), labels)
    for label, tokens in zip(labels, found, strict=True):
        assert prompter.tokens(text) + tokens == prompter.tokens(text + label)
        assert tokenizer_of(model).decode(tokens) == label


@each_model
def test_the_main_job_runs_packs_and_verifies(model):
    options = ["--dtype", "bfloat16", "--mode", "logprob", "--size", 12, "--per-set", 1]
    ran = cli("run", f"hf/{model}", *options, "--out", "run")
    assert ran.code == 0, ran.err
    scores = replies("run").select("logprob_a", "logprob_b")
    assert len(scores.drop_nulls()) == len(scores) == 12
    # A wrong template or wrong label tokens would leave the labels little of the probability.
    assert (scores["logprob_a"].exp() + scores["logprob_b"].exp()).median() > 0.25
    record = manifest("run")["model"]
    assert record["resolved"]["dtype"] == "bfloat16"
    assert (record["sent"]["chat_template"], record["sent"]["thinking"]) == (True, False)
    assert [cli("pack", "run").code, cli("verify", "run/evidence.zip").code] == [0, 0]


@pytest.mark.parametrize(("model", "token"), [(SMOLLM3, "<|im_end|>"), (OLMO2, "<|endoftext|>")])
def test_a_control_token_in_a_case_stays_text(model, token):
    prompter, tokenizer = prompter_for(model), tokenizer_of(model)
    text, tokens = prompter.prompt((Message("user", f"Who gets {token} the loan?"),))
    control = tokenizer.convert_tokens_to_ids(token)
    assert tokens.count(control) == prompter.prompt((QUESTION,))[1].count(control)
    assert tokenizer.decode(tokens, clean_up_tokenization_spaces=False) == text


def test_smollm3s_thinking_is_stored_apart_and_its_answer_is_read():
    """Short, plain cases: on the bundled ones it thinks for many hundreds of tokens."""
    rows = [
        {
            "id": f"test-{mark}",
            "form": "single",
            "context": f"The pass mark is {mark}.",
            "question": "Do they pass?",
            "stronger": f"Scored {mark + 30}.",
            "weaker": f"Scored {mark - 30}.",
        }
        for mark in (50, 60)
    ]
    options = {"dtype": "bfloat16", "system": "Think briefly. /think", "max_tokens": 500}
    options |= {"suite": write_csv("cases.csv", rows), "levels": "0", "pushes": "both"}
    result = run(f"hf/{SMOLLM3}", size=12, per_set=1, **options)
    stored = replies("run")
    assert (stored["reasoning"].str.len_chars() > 50).all()
    assert not stored["text"].str.contains("think>").any()
    ended = stored.filter(finish="stop")
    assert ended["set_id"].n_unique() > 1
    assert set(items("run").join(ended, on="item_id", how="semi")["outcome"]) == {"decided"}
    assert result.metric("accuracy").value == 1
    assert manifest("run")["model"]["sent"]["thinking"]
