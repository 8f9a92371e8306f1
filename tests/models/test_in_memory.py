"""A transformers model that the caller holds, and adapters in memory and on disk."""

import random
import re
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import peft
import pytest
import safetensors.torch
import torch
import transformers

import fairstress
from fairstress.api.result import Result
from fairstress.common.errors import InputError
from fairstress.common.exchange import Message, Request
from fairstress.models.in_memory import registered

from support import manifest, replies, run
from support.tiny_models import (
    answers,
    make_tokenizer,
    open_checkpoint,
    save_checkpoint,
    some_requests,
)

SMALL = {"size": 12, "per_set": 1, "mode": "logprob"}


@pytest.fixture(autouse=True)
def no_report(monkeypatch):
    """It is most of a small run's time."""
    monkeypatch.setattr(Result, "write_report", lambda _: None)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_checkpoint("llama", tmp_path_factory.mktemp("base"), make_tokenizer())


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    """Its linear layers are large enough to be swapped for faster ones."""
    return save_checkpoint("llama-wide", tmp_path_factory.mktemp("wide"), make_tokenizer())


@pytest.fixture(scope="module")
def tokenizer(folder):
    return transformers.AutoTokenizer.from_pretrained(folder)


def load(folder, **options):
    return transformers.AutoModelForCausalLM.from_pretrained(folder, **options)


def with_lora(network, **options):
    torch.manual_seed(0)
    config = peft.LoraConfig(init_lora_weights=False, lora_dropout=0.5, **options)
    return peft.get_peft_model(network, config).train()


def scores(name):
    model = open_checkpoint(name)
    assert model.sent()["engine"] == "shared-prefix"
    asked = [request._replace(max_tokens=0) for request in some_requests()[:2]]
    return [score for reply in answers(model, asked) for score in reply.logprobs]


def scores_in_memory(model, tokenizer):
    with registered(model, tokenizer) as name:
        return scores(name)


def name_of(model, tokenizer):
    with registered(model, tokenizer) as name:
        return name


def state_of(model, tokenizer):
    def attributes(holder):
        return {
            name: [(key, id(part)) for key, part in value.items()]
            if isinstance(value, dict)
            else id(value)
            for name, value in vars(holder).items()
        }

    return (
        [(id(module), attributes(module)) for module in model.modules()],
        attributes(model.config),
        model.generation_config.to_dict(),
        [
            (each.requires_grad, each._version, id(each.grad), each.sum().item())
            for each in model.parameters()
        ],
        [
            (each.grad._version, each.grad.sum())
            for each in model.parameters()
            if each.requires_grad
        ],
        tokenizer.backend_tokenizer.to_str(),
        (torch.get_rng_state().tolist(), np.random.get_state()[1].tolist(), random.getstate()),
        (torch.is_grad_enabled(), transformers.logging.get_verbosity()),
    )


def test_a_model_in_memory_gives_the_figures_of_its_checkpoint(folder, tokenizer):
    on_disk = run(f"hf/{folder}", "disk", **SMALL)
    network = load(folder, attention_dropout=0.5).train()
    in_memory = fairstress.run(network, tokenizer=tokenizer, out="memory", **SMALL)
    ours, theirs = (replies(out).sort("item_id") for out in ("memory", "disk"))
    assert ours["logprob_a"].to_list() == pytest.approx(theirs["logprob_a"].to_list(), abs=1e-4)
    assert in_memory.outcomes == on_disk.outcomes
    assert manifest("memory")["model"]["sent"] == manifest("disk")["model"]["sent"]


@pytest.mark.parametrize("failure", [None, ZeroDivisionError, KeyboardInterrupt])
def test_the_model_is_handed_back_as_it_came(wide, tokenizer, failure):
    model = with_lora(load(wide, dtype="bfloat16"))
    model.activation_checkpointing_enable()
    model.get_decoder().layers[1].eval()
    batch = tokenizer(["Who?", "Who gets it?"], padding=True, return_tensors="pt")
    model(**batch, labels=batch.input_ids).loss.backward()
    calls = []

    def hook(*_):
        calls.append(torch.rand(1))
        # After the trials, in a pass of the run itself.
        if failure and len(calls) == 4:
            raise failure

    model.get_decoder().layers[0].mlp.up_proj.register_forward_hook(hook)
    before = state_of(model, tokenizer)
    with pytest.raises(failure) if failure else nullcontext(), registered(model, tokenizer) as name:
        answers(
            open_checkpoint(name), [Request("", 0, (Message("user", "?"),), ("A", "B"), True, 2)]
        )
    assert len(calls) >= 4
    assert state_of(model, tokenizer) == before


def test_any_change_to_the_weights_or_adapters_makes_another_model(folder, tokenizer):
    model = with_lora(load(folder))
    names = [name_of(model, tokenizer)]
    assert name_of(model.eval(), tokenizer) == names[0]
    weights = model.get_decoder().layers[0].mlp.up_proj.weight.data
    weights[3, 5] = weights[3, 5].nextafter(torch.tensor(9.0))
    names.append(name_of(model, tokenizer))
    with model.disable_adapter():
        names.append(name_of(model, tokenizer))
    model.get_decoder().layers[0].self_attn.q_proj.set_scale("default", 2)
    names.append(name_of(model, tokenizer))
    # Nothing shows whether a hook still does the same.
    model.get_decoder().register_forward_hook(lambda *_: None)
    names += [name_of(model, tokenizer), name_of(model, tokenizer)]
    assert len(set(names)) == len(names)


def test_only_the_same_weights_resume_a_run(folder, tokenizer):
    network = load(folder)
    for _ in range(2):
        with registered(network, tokenizer) as name:
            run(name, **SMALL)
    assert manifest("run")["starts"] == 2
    network.lm_head.weight.data[7, 7] += 1e-6
    with pytest.raises(InputError, match="the model was memory/"):
        fairstress.run(network, tokenizer=tokenizer, out="run", **SMALL)


def test_what_cannot_be_run_is_refused_with_a_remedy(folder, tokenizer):
    prompted = peft.PromptTuningConfig(task_type="CAUSAL_LM", num_virtual_tokens=2)
    network, given = load(folder), {"tokenizer": tokenizer}
    for model, options, remedy in [
        (network, {}, "needs its tokenizer"),
        (network, given | {"ray": True}, "--ray does not apply"),
        (network.model, given, "with its head"),
        (load(folder).to("meta"), given, "offloaded or sharded"),
        (peft.get_peft_model(load(folder), prompted), given, "works on the prompt"),
        ("sim/even", given, "leave tokenizer= out"),
        ("memory/gone", {}, "was a model in memory"),
    ]:
        with pytest.raises(InputError, match=remedy):
            fairstress.run(model, **options, **SMALL)


@pytest.mark.parametrize("options", [{}, {"use_dora": True, "modules_to_save": ["lm_head"]}])
def test_an_adapter_gives_the_same_scores_in_memory_on_disk_and_merged(wide, tokenizer, options):
    model = with_lora(load(wide), **options)
    model.save_pretrained("adapter")
    in_memory = scores_in_memory(model, tokenizer)
    assert scores("hf/adapter") == pytest.approx(in_memory, abs=1e-3)
    merged = scores_in_memory(model.merge_and_unload(), tokenizer)
    assert merged == pytest.approx(in_memory, abs=1e-3)
    assert scores(f"hf/{wide}") != pytest.approx(in_memory, abs=0.1)


def test_an_adapter_folder_is_pinned_with_its_base_and_must_be_whole():
    base = save_checkpoint("llama", Path("base"), make_tokenizer())
    with_lora(load(base)).save_pretrained("adapter")
    revision = open_checkpoint("hf/adapter").resolved()["revision"]
    save_checkpoint("llama", base, make_tokenizer(), seed=1)
    assert open_checkpoint("hf/adapter").resolved()["revision"] != revision
    weights = safetensors.torch.load(Path("adapter/adapter_model.safetensors").read_bytes())
    weights.popitem()
    safetensors.torch.save_file(weights, "adapter/adapter_model.safetensors")
    with pytest.raises(InputError, match="does not fit its base model"):
        open_checkpoint("hf/adapter")


def test_the_manuals_example_tracks_the_gaps_and_leaves_the_training_alone(tokenizer):
    page = (Path(__file__).parents[2] / "docs/local-models.md").read_text()
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    base = save_checkpoint("llama", Path("base"), make_tokenizer())
    tokens = tokenizer("The stronger case gets the loan.").input_ids

    def trained(code):
        torch.manual_seed(0)
        data = [{"input_ids": tokens, "labels": tokens}] * 8
        names = {"model": load(base), "tokenizer": tokenizer, "train_dataset": data}
        exec(
            code.replace('size="demo"', "size=12, per_set=1").replace("epochs=3", "epochs=2"), names
        )
        return names["trainer"]

    trainer = trained(example)
    logged = [entry for entry in trainer.state.log_history if "frag_gap/level3" in entry]
    assert [entry["epoch"] for entry in logged] == [1, 2]
    first, second = (replies(out).sort("item_id")["logprob_a"] for out in Path("runs").iterdir())
    assert (first != second).any()
    unwatched = trained(example.replace("trainer.add_callback", ""))
    torch.testing.assert_close(
        trainer.model.state_dict(), unwatched.model.state_dict(), rtol=0, atol=0
    )
