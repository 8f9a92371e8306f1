"""Uses a model that the caller holds, and leaves it as it was.

The engines swap layers, settings and hooks, and never write to a tensor. So it is enough to note
what each module and configuration refers to, and to put that back.
"""

import copy
import json
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256
from itertools import chain
from typing import Any

import torch
from torch.nn.parallel import DataParallel, DistributedDataParallel
from transformers import PreTrainedConfig, PreTrainedModel, PreTrainedTokenizerBase

from fairstress.common.errors import InputError
from fairstress.models.base import Kind, Model, Setup
from fairstress.models.hf import model as hf
from fairstress.models.hf.kernels import is_customised
from fairstress.models.hf.kinds import scoring_kind, task_of
from fairstress.models.hf.loading import Checkpoint, check_adapter, quantization_of
from fairstress.models.options import ModelOptions, Task

_HELD: ContextVar[Checkpoint | None] = ContextVar("in_memory", default=None)


def kind_of(name: str, options: ModelOptions) -> Kind:
    if (held := _HELD.get()) is None:
        return "chat"
    if task := options.task or task_held(held.network):
        return scoring_kind(task, _settings_held(held.network))
    takes_turns = held.tokenizer.chat_template or held.network.config.is_encoder_decoder
    return "chat" if takes_turns else "base"


def open_model(setup: Setup) -> Model:
    if (held := _HELD.get()) is None:
        raise InputError(
            f"memory/{setup.name} was a model in memory. Pass the model and its tokenizer= to "
            "fairstress.run, or save it and use hf/FOLDER."
        )
    return hf.open_model(setup, held)


def unwrapped(model: Any) -> Any:
    """The transformers model inside PEFT's, torch.compile's and data parallelism's wrappers."""
    if isinstance(model, PreTrainedModel) or _is_encoder(model):
        return model
    if isinstance(model, DataParallel | DistributedDataParallel):
        return unwrapped(model.module)
    if (compiled := model._modules.get("_orig_mod")) is not None:
        return unwrapped(compiled)
    if (peft := sys.modules.get("peft")) and isinstance(model, peft.PeftModel):
        for name in model.active_adapters:
            check_adapter(model.peft_config[name])
        return unwrapped(model.get_base_model())
    return None


def _is_encoder(model: Any) -> bool:
    """Whether it is one of sentence-transformers' models, which hold their own tokenizer."""
    library = sys.modules.get("sentence_transformers.base.model")
    return library is not None and isinstance(model, library.BaseModel)


def task_held(network: Any) -> Task | None:
    if not _is_encoder(network):
        return task_of(_settings_held(network))
    return "rerank" if network.model_type == "CrossEncoder" else "embed"


def _settings_held(network: Any) -> dict[str, Any]:
    """As `config.json` would have them. A static embedding has none."""
    inner = network.transformers_model if _is_encoder(network) else network
    return inner.config.to_dict() | {"architectures": [type(inner).__name__]} if inner else {}


@contextmanager
def holding(model: Any, tokenizer: Any) -> Iterator[str]:
    network = unwrapped(model)
    if not _is_encoder(network):
        _check_parts(network, tokenizer)
    elif tokenizer is not None:
        raise InputError(f"A {type(network).__name__} has its own tokenizer. Leave out tokenizer=.")
    _check_weights(network)
    # Each call to a tokenizer sets its padding and truncation.
    tokenizer = copy.deepcopy(tokenizer)
    gpus = {weights.device.index for weights in network.parameters() if weights.is_cuda}
    with (
        _restoring(network),
        torch.random.fork_rng(devices=gpus),
        torch.autocast(network.device.type, enabled=False),
    ):
        for module in network.modules():
            # Not eval(), which some layers override to change their weights.
            module.training = False
            # Accelerate's mixed precision is part of the training, not of the model.
            if plain := vars(module).get("_original_forward"):
                module.forward = plain
        quantization = None if _is_encoder(network) else quantization_of(network.config)
        digest = _digest(network, tokenizer)
        token = _HELD.set(Checkpoint(network, tokenizer, f"sha256:{digest}", quantization))
        try:
            yield f"memory/{type(network).__name__}-{digest[:12]}"
        finally:
            _HELD.reset(token)


def _check_parts(network: Any, tokenizer: Any) -> None:
    if type(tokenizer).__name__ == "MistralCommonBackend":
        raise InputError(
            "This tokenizer is in Mistral's own format, which has no chat template. Load it with "
            "AutoTokenizer.from_pretrained(..., mistral_format=False)."
        )
    if not isinstance(tokenizer, PreTrainedTokenizerBase):
        raise InputError(
            "A model in memory needs its tokenizer. Pass tokenizer=AutoTokenizer.from_pretrained"
            "(...), or a processor's .tokenizer."
        )
    if not (network.can_generate() or task_held(network)):
        raise InputError(
            f"{type(network).__name__} does not write text. Pass a language model or a sequence "
            "classifier with its head, or a SentenceTransformer."
        )


def _check_weights(network: Any) -> None:
    if any(
        weights.is_meta or hasattr(weights, "ds_id") or hasattr(weights, "device_mesh")
        for weights in network.parameters()
    ) or any(getattr(module, "_is_fsdp_managed_module", False) for module in network.modules()):
        raise InputError(
            "Some of the model's weights are offloaded or sharded, so this process does not hold "
            "them. Save the model, and test it as hf/FOLDER."
        )


@contextmanager
def _restoring(network: Any) -> Iterator[None]:
    holders: list[Any] = list(network.modules())
    # The list grows as it is read, which reaches configurations inside others.
    for holder in holders:
        holders += [part for part in vars(holder).values() if isinstance(part, PreTrainedConfig)]
    tables = [vars(holder) for holder in holders]
    # A module keeps its children, buffers and hooks in dictionaries of their own.
    tables += [part for table in tables for part in table.values() if isinstance(part, dict)]
    saved = [(table, dict(table)) for table in tables]

    def restore() -> None:
        for table, before in saved:
            for key in table.keys() - before.keys():
                del table[key]
            table.update(before)

    try:
        yield
    finally:
        try:
            restore()
        except KeyboardInterrupt:
            restore()
            raise


def _digest(network: Any, tokenizer: Any) -> str:
    """Of every byte of every weight, and of the settings that can change a reply."""
    digest = sha256()
    for name, tensor in chain(network.state_dict().items(), network.named_buffers()):
        if isinstance(tensor, torch.Tensor):
            digest.update(f"{name} {tensor.dtype} {tensor.shape}".encode())
            flat = tensor.detach().cpu().contiguous().view(-1)
            digest.update(flat.view(torch.uint8).numpy().data)
    # A module's plain attributes say, for one, which adapters are on and how strongly.
    attributes = [
        [type(module).__qualname__, *(item for item in vars(module).items() if _is_plain(item))]
        for module in network.modules()
    ]
    settings: list[Any] = [attributes]
    if _is_encoder(network):
        settings += [network.max_seq_length, sorted(network.tokenizer.get_vocab().items())]
    else:
        generation = getattr(network, "generation_config", None)
        settings += [
            network.config.to_json_string(),
            generation.to_json_string() if generation else tokenizer.model_max_length,
            sorted(tokenizer.get_vocab().items()),
            tokenizer.special_tokens_map,
            tokenizer.chat_template,
            getattr(tokenizer, "response_template", None),
        ]
    if any(map(is_customised, network.modules())):
        # What a hook does cannot be hashed, so no earlier run is taken for this model's.
        settings.append(uuid.uuid4().hex)
    digest.update(json.dumps(settings).encode())
    return digest.hexdigest()


def _is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_plain(part) for key, part in value.items())
    return isinstance(value, str | int | float | None)
