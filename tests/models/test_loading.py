"""Checkpoints that need more than the plainest way of loading."""

import os
import threading
from contextlib import nullcontext
from pathlib import Path

import accelerate
import peft
import pytest
import torch
import transformers
from rich.filesize import decimal

from fairstress.common.errors import InputError
from fairstress.models.base import Setup
from fairstress.models.hf import checkpoint
from fairstress.models.in_memory import registered
from fairstress.models.options import Delivery, ModelOptions
from fairstress.models.registry import open_model

from support import fake_vllm
from support.fake_hub import COMMIT, fake_hub
from support.tiny_models import (
    ARCHITECTURES,
    TEMPLATE,
    answers,
    make_tokenizer,
    open_checkpoint,
    save_checkpoint,
    some_requests,
)


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    os.environ.pop("DISABLE_SAFETENSORS_CONVERSION", None)


@pytest.fixture
def folder(tmp_path):
    return save_checkpoint("llama", tmp_path / "model", make_tokenizer())


def load(folder):
    return transformers.AutoModelForCausalLM.from_pretrained(folder)


def scores(name, **options):
    model = open_checkpoint(name, **options)
    assert model.sent()["engine"] == "shared-prefix"
    return answers(model, [some_requests()[0]._replace(max_tokens=0)])[0].logprobs


@pytest.mark.parametrize("layout", ["whole", "sharded", "bin"])
def test_a_download_is_announced_first_and_counted(folder, monkeypatch, layout):
    expected, network = scores(f"hf/{folder}"), load(folder)
    if layout != "whole":
        (folder / "model.safetensors").unlink()
    if layout == "sharded":
        network.save_pretrained(folder, max_shard_size="150KB")
    if layout == "bin":
        torch.save(network.state_dict(), folder / "pytorch_model.bin")
    weights = [*folder.glob("*.safetensors"), *folder.glob("*.bin")]
    size = decimal(sum(path.stat().st_size for path in weights))
    events, activities, conversions = [], [], []
    monkeypatch.setattr(checkpoint, "announce", events.append)
    monkeypatch.setattr(checkpoint, "activity", lambda says: nullcontext(activities.append(says)))
    monkeypatch.setattr(
        "transformers.modeling_utils.auto_conversion", lambda *given, **_: conversions.append(given)
    )
    with fake_hub(monkeypatch, "cache", {"org/tiny": folder}, events.append):
        assert scores("hf/org/tiny") == pytest.approx(expected)
    for thread in threading.enumerate():
        assert "conversion" not in thread.name
    assert not conversions
    (notice,) = (event for event in events if event.startswith("Downloading"))
    assert notice.startswith(f"Downloading {size} for org/tiny")
    assert sorted(events[events.index(notice) + 1 :][: len(weights)]) == sorted(
        path.name for path in weights
    )
    assert [says() for says in activities] == [f"downloaded {size} of {size}"]
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert scores("hf/org/tiny") == pytest.approx(expected)
    assert len(activities) == 1


def test_an_adapter_on_the_hub_pins_its_base_and_is_refused_by_vllm(folder, monkeypatch):
    model = peft.get_peft_model(load(folder), peft.LoraConfig(init_lora_weights=False))
    model.save_pretrained("adapter")
    expected = scores("hf/adapter")
    model.peft_config["default"].base_model_name_or_path = "org/base"
    model.peft_config["default"].save_pretrained("adapter")
    fake_vllm.install(monkeypatch)
    with fake_hub(monkeypatch, "cache", {"org/base": folder, "org/tuned": Path("adapter")}):
        assert open_checkpoint("hf/org/tuned").resolved()["revision"] == f"{COMMIT}+{COMMIT}"
        assert scores("hf/org/tuned") == pytest.approx(expected)
        with pytest.raises(InputError, match="does not load adapters"):
            open_checkpoint("vllm/org/tuned")


def test_a_mistral_tokenizer_keeps_its_chat_template_or_is_refused(folder, monkeypatch):
    expected = scores(f"hf/{folder}")
    config = folder / "config.json"
    config.write_text(config.read_text().replace('"llama"', '"mistral"'))
    (folder / "tekken.json").write_text("{}")
    # As beside vLLM, where transformers would by default turn to Mistral's own format.
    for module in ("integrations.mistral.tokenizer", "models.auto.tokenization_auto"):
        monkeypatch.setattr(f"transformers.{module}.is_mistral_common_available", lambda: True)
    assert scores(f"hf/{folder}") == pytest.approx(expected, abs=1e-4)
    with pytest.raises(InputError, match="has changed since the run began"):
        open_model(Setup(f"hf/{folder}", ModelOptions(), Delivery(), sent={"chat_template": False}))
    (folder / "chat_template.jinja").unlink()
    with pytest.raises(InputError, match="Mistral tokenizer and no chat template"):
        open_checkpoint(f"hf/{folder}")
    assert not open_checkpoint(f"hf/{folder}", no_chat_template=True).sent()["chat_template"]


def test_a_language_model_inside_an_image_model_runs():
    tokenizer, sizes = make_tokenizer(), ARCHITECTURES["llama"][1]
    text = {"model_type": "mistral", "vocab_size": len(tokenizer), "head_dim": 8, **sizes}
    vision = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1}
    config = transformers.Mistral3Config(
        text_config=text, vision_config=vision | {"num_attention_heads": 2}, image_token_index=2
    )
    network = transformers.AutoModelForImageTextToText.from_config(config).eval()
    tokenizer.chat_template = TEMPLATE
    for part in (network, tokenizer):
        part.save_pretrained("model")
    model = open_checkpoint("hf/model")
    prompt, (label, _), *_ = model.job(some_requests()[0])
    logits = network(input_ids=torch.tensor([prompt + label])).logits[0, len(prompt) - 1 : -1]
    expected = logits.log_softmax(-1)[range(len(label)), label].sum().item()
    assert scores("hf/model")[0] == pytest.approx(expected, abs=1e-4)


def test_a_model_that_accelerate_has_placed_gives_the_same_scores(folder):
    """On the CPU alone, with the hooks that would move states between GPUs."""
    expected = scores(f"hf/{folder}")
    assert scores(f"hf/{folder}", device="auto") == pytest.approx(expected, abs=1e-3)
    places = {"model": "cpu", "lm_head": "cpu"}
    network = accelerate.dispatch_model(load(folder), places, force_hooks=True)
    with registered(network, transformers.AutoTokenizer.from_pretrained(folder)) as name:
        assert scores(name) == pytest.approx(expected, abs=1e-4)
