"""Small random checkpoints, with a tokenizer that splits every label across tokens."""

import atexit
import copy
import shutil
import tempfile
from functools import cache
from itertools import islice
from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from fairstress.models.base import Setup
from fairstress.models.options import Delivery, ModelOptions
from fairstress.models.registry import open_model
from fairstress.plan.settings import PlanSettings
from fairstress.plan.written import WrittenPlan
from fairstress.protocol.settings import Protocol
from fairstress.protocol.steps import next_step
from fairstress.suite.bundled import bundled_suite

TEMPLATE = (
    "{{ bos_token }}{% for m in messages %}<{{ m.role }}>{{ m.content }}{{ eos_token }}{% endfor %}"
    "{% if add_generation_prompt %}<assistant>\n{% endif %}"
)
_DECODER = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "initializer_range": 0.2,
}
ARCHITECTURES = {
    "llama": ("llama", _DECODER),
    "qwen3": ("qwen3", _DECODER | {"head_dim": 8}),
    "olmo2": ("olmo2", _DECODER),
    "gemma": ("gemma3_text", _DECODER | {"head_dim": 8, "sliding_window": 2000}),
    "gemma-narrow": ("gemma3_text", _DECODER | {"head_dim": 8, "sliding_window": 64}),
    "gemma2-capped": (
        "gemma2",
        _DECODER | {"head_dim": 8, "sliding_window": 64, "attn_logit_softcapping": 2.0},
    ),
    "experts": (
        "qwen3_moe",
        _DECODER
        | {"head_dim": 8, "num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 16},
    ),
    # Wide enough for the oneDNN kernels.
    "llama-wide": ("llama", _DECODER | {"hidden_size": 256, "initializer_range": 0.05}),
    "gpt2": (
        "gpt2",
        {"n_embd": 32, "n_layer": 2, "n_head": 4, "n_positions": 2048, "initializer_range": 0.2},
    ),
    "short": ("llama", _DECODER | {"max_position_embeddings": 128}),
    "bloom": ("bloom", {"hidden_size": 32, "n_layer": 2, "n_head": 4, "initializer_range": 0.2}),
    "t5": (
        "t5",
        {
            "d_model": 32,
            "d_kv": 8,
            "d_ff": 48,
            "num_layers": 2,
            "num_heads": 4,
            "decoder_start_token_id": 2,
        },
    ),
}


@cache
def _some_requests():
    """Labels of unequal length, and then labels that part at their last token."""
    sets = islice(WrittenPlan(bundled_suite(), PlanSettings(per_set=1)).sets(), 2)
    protocols = Protocol(labels=("Yes", "Certainly not")), Protocol(system="Be brief.")
    return [
        request
        for item_set, protocol in zip(sets, protocols, strict=True)
        for request in next_step(item_set, {}, protocol, both_ways=True).requests[:7]
    ]


def some_requests():
    return list(_some_requests())


def make_tokenizer():
    return copy.deepcopy(_trained_tokenizer())


@cache
def _trained_tokenizer():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=900,
        special_tokens=["<s>", "</s>", "<pad>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(
        [s.context + s.stronger for s in bundled_suite().scenarios], trainer
    )
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token="<s>", eos_token="</s>", pad_token="<pad>"
    )


def save_checkpoint(name, folder, tokenizer, seed=0, template=TEMPLATE):
    kind, sizes = ARCHITECTURES[name]
    tokens = {"bos_token_id": 0, "eos_token_id": 1, "pad_token_id": 2}
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(tokenizer), **tokens, **sizes)
    torch.manual_seed(seed)
    family = (
        transformers.AutoModelForSeq2SeqLM if kind == "t5" else transformers.AutoModelForCausalLM
    )
    network = family.from_config(config)
    # Defaults that a careless engine would inherit.
    network.generation_config.update(do_sample=True, repetition_penalty=1.5)
    network.save_pretrained(folder)
    tokenizer.chat_template = None if kind in ("t5", "gpt2") else template
    tokenizer.save_pretrained(folder)
    return folder


@cache
def checkpoint(name):
    """The folder of one of the `ARCHITECTURES`. Tests share it, so none may change it."""
    folder = Path(tempfile.mkdtemp(prefix=f"fairstress-{name}-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return save_checkpoint(name, folder, make_tokenizer())


def save_scripted(folder, tokenizer, script, special=(), template=TEMPLATE, kind="llama"):
    """A checkpoint that answers every prompt with the script: a token a piece, and none twice."""
    tokenizer = copy.deepcopy(tokenizer)
    tokenizer.add_tokens(list(special), special_tokens=True)
    tokenizer.add_tokens([piece for piece in script if piece not in special])
    save_checkpoint(kind, folder, tokenizer, template=template)
    network = transformers.AutoModelForCausalLM.from_pretrained(folder, tie_word_embeddings=False)
    tokens = tokenizer.convert_tokens_to_ids(list(script))
    # With the blocks silenced, each token alone decides the next.
    for name, weights in network.requires_grad_(False).named_parameters():
        weights.fill_(name.endswith(("norm.weight", "ln_f.weight")))
    embeddings, head = network.get_input_embeddings().weight, network.lm_head.weight
    embeddings[:, 0] = 1
    embeddings[tokens] = torch.eye(embeddings.shape[1])[1 : len(tokens) + 1]
    head[[*tokens, tokenizer.eos_token_id], range(len(tokens) + 1)] = 5
    network.save_pretrained(folder)
    return folder


def open_checkpoint(name, **options):
    return open_model(Setup(name, ModelOptions(**options), Delivery()))


def answers(model, requests):
    """The replies, in the order of the requests."""
    found = dict(pair for burst in model.answer(requests) for pair in burst)
    return [found[request] for request in requests]
