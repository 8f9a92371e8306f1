"""Loads a checkpoint's weights onto a device, with its PEFT adapter if it has one."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers

from fairstress.common.errors import InputError, require
from fairstress.common.progress import announce
from fairstress.models.base import Setup
from fairstress.models.hf.checkpoint import (
    ADAPTER_CONFIG,
    Pinned,
    download_weights,
    load_config,
    load_tokenizer,
    loading,
    locate,
    pin,
)
from fairstress.models.hf.kernels import has_bfloat16
from fairstress.models.options import ModelOptions

SPREAD = "auto"
_SMALLER = "--dtype bfloat16, more GPUs with --device auto, or --device cpu"
# These act in PEFT's wrapper, around a whole prompt, and the engines call the network beneath.
_IN_THE_WRAPPER = ("POLY", "XLORA")


class Checkpoint(NamedTuple):
    network: Any
    tokenizer: Any
    revision: str
    """The hub commit, or a hash of the weights and tokenizer. For an adapter, also its base's."""
    quantization: str | None = None
    """How the weights were saved, which their loaded type may not show."""


def load_checkpoint(setup: Setup) -> Checkpoint:
    device, pinned = chosen_device(setup.options.device), pin(setup, "hf")
    with loading(f"hf/{setup.name}", "a causal or encoder-decoder language model"):
        adapter = _adapter_config(pinned) if pinned.adapter else None
        base = _base_of(setup, adapter) if adapter else pinned
        config = load_config(base)
        own_tokenizer = not adapter or pinned.file("tokenizer_config.json")
        tokenizer = load_tokenizer(pinned if own_tokenizer else base, setup.options)
        shapes = _shapes_in(pinned) if adapter else {}
        try:
            network = _load_network(setup, base, _family(config, shapes), device)
            if adapter:
                _fit_vocabulary(network, shapes, len(tokenizer))
                network = _with_adapter(network, pinned, adapter)
        except torch.OutOfMemoryError:
            raise InputError(f"hf/{setup.name} does not fit on {device}. Use {_SMALLER}.") from None
    if _would_gain_from_bfloat16(setup, config, network):
        announce(
            "This CPU has bfloat16. A new run with --dtype bfloat16 can be nearly twice as fast, "
            "in half the memory, and may decide a few close calls differently."
        )
    revision = f"{pinned.revision}+{base.revision}" if pinned.adapter else pinned.revision
    network.eval().requires_grad_(False)
    return Checkpoint(network, tokenizer, revision, quantization_of(config))


def quantization_of(config: Any) -> str | None:
    settings = config.to_dict()
    if method := (settings.get("quantization_config") or {}).get("quant_method"):
        return str(getattr(method, "value", method))
    return settings["dtype"] if str(settings.get("dtype")).startswith("float8") else None


def _would_gain_from_bfloat16(setup: Setup, config: Any, network: Any) -> bool:
    """Only for weights that were saved in it, which then lose nothing."""
    by_default = setup.options.dtype is None and network.device.type == "cpu"
    return by_default and config.dtype == torch.bfloat16 and has_bfloat16()


def _family(config: Any, adapted: Collection[str]) -> Any:
    if config.is_encoder_decoder:
        return transformers.AutoModelForSeq2SeqLM
    # Trainers such as TRL adapt the whole of a model that also takes images, not its text part.
    whole = any(".language_model." in name for name in adapted)
    if type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING and not whole:
        return transformers.AutoModelForCausalLM
    # A language model inside one that also takes images, such as mistral3.
    if type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING:
        return transformers.AutoModelForImageTextToText
    raise ValueError(f"a {config.model_type} model does not write text")


def _load_network(setup: Setup, pinned: Pinned, family: Any, device: str) -> Any:
    if Path(pinned.source, ADAPTER_CONFIG).exists():
        # Without PEFT, transformers would leave out an adapter that is saved beside its base.
        require("local", "A PEFT adapter", "peft")
    download_weights(pinned)
    network, found = family.from_pretrained(
        pinned.source,
        revision=pinned.commit,
        trust_remote_code=False,
        output_loading_info=True,
        **placement(setup.options, device),
    )
    if found["missing_keys"]:
        raise InputError(
            f"hf/{setup.name} has no weights for {min(found['missing_keys'])}, so part of it would "
            "be random. Use a complete checkpoint with its language-model head."
        )
    if any(weights.is_meta for weights in network.parameters()):
        raise InputError(
            f"hf/{setup.name} does not fit this machine's devices, so part of it would be read "
            f"back on every pass. Use {_SMALLER}."
        )
    return network if device == SPREAD else network.to(device)


def placement(options: ModelOptions, device: str) -> dict[str, Any]:
    """What `from_pretrained` is told of the weights' type and place."""
    on_cpu = (_devices()[0] if device == SPREAD else device) == "cpu"
    dtype = options.dtype or ("float32" if on_cpu else "auto")
    return {"dtype": dtype, "device_map": SPREAD} if device == SPREAD else {"dtype": dtype}


def _devices() -> list[str]:
    """The best comes first."""
    kinds = {"cuda": torch.cuda, "mps": torch.backends.mps}
    available = [name for name, backend in kinds.items() if backend.is_available()]
    return [*available, *(f"cuda:{index}" for index in range(torch.cuda.device_count())), "cpu"]


def chosen_device(name: str | None) -> str:
    available = [*_devices(), SPREAD]
    if name is not None and name not in available:
        raise InputError(f"--device {name} is not available. Choose from: {', '.join(available)}.")
    if name == SPREAD:
        require("local", "--device auto", "accelerate")
    return name or available[0]


def _adapter_config(adapter: Pinned) -> Any:
    require("local", "A PEFT adapter", "peft")
    from peft import PeftConfig

    config = PeftConfig.from_pretrained(adapter.source, revision=adapter.commit)
    check_adapter(config)
    return config


def _base_of(setup: Setup, config: Any) -> Pinned:
    """The model under an adapter. A run records the two revisions as ADAPTER+BASE."""
    if not (name := config.base_model_name_or_path):
        raise InputError(
            f"The adapter {setup.name} names no base model. Set base_model_name_or_path in its "
            "adapter_config.json."
        )
    revision = setup.resolved.get("revision", "").partition("+")[2] or config.revision
    return locate(name, revision, f"{name}, the base of the adapter {setup.name},").hashed()


def _shapes_in(adapter: Pinned) -> dict[str, torch.Size]:
    from peft import load_peft_weights

    weights = load_peft_weights(adapter.source, device="cpu", revision=adapter.commit)
    return {name.removeprefix("base_model.model"): own.shape for name, own in weights.items()}


def _fit_vocabulary(network: Any, shapes: Mapping[str, torch.Size], tokens: int) -> None:
    """Give the embeddings the rows that they had in training, which the adapter then fills."""
    tables = network.get_input_embeddings(), network.get_output_embeddings()
    names = tuple(f".{name}." for name, module in network.named_modules() if module in tables)
    saved = {name: own for name, own in shapes.items() if name.startswith(names)}
    whole = [
        own[0] for name, own in saved.items() if name.endswith(".weight") and "lora" not in name
    ]
    before = len(tables[0].weight)
    rows = max(whole, default=max(before, tokens) if saved else before)
    if rows != before:
        network.resize_token_embeddings(rows, mean_resizing=False)
        # Rows that the adapter leaves alone would be random, and differ on each start.
        for table in network.get_input_embeddings(), network.get_output_embeddings():
            table.weight.data[before:] = 0


def _with_adapter(network: Any, adapter: Pinned, config: Any) -> Any:
    """The network with the adapter's layers in it. They are not merged, which would round them."""
    from peft import PeftModel

    try:
        wrapped = PeftModel(network, config)
        found = wrapped.load_adapter(
            adapter.source, "default", revision=adapter.commit, strict_adapter_check="ignore"
        )
        # PEFT saves a resized table twice, and its own check takes the copy for a stray.
        strays = [name for name in found.unexpected_keys if ".modules_to_save." not in name]
        if faults := found.missing_keys + strays:
            raise RuntimeError(f"only one of them has {faults[0]}")
    except RuntimeError as error:
        cause = " ".join(str(error).split())[:300]
        raise InputError(
            f"The adapter {adapter.source} does not fit its base model ({cause}). Check "
            "base_model_name_or_path in its adapter_config.json, or save the merged model."
        ) from None
    return wrapped.get_base_model()


def check_adapter(config: Any) -> None:
    if (
        config.is_prompt_learning
        or config.peft_type in _IN_THE_WRAPPER
        or getattr(config, "alora_invocation_tokens", None)
    ):
        raise InputError(
            f"This {config.peft_type.value} adapter works on the prompt, and only adapters that "
            "change layers, such as plain LoRA, run here. Give fairstress.run a function that "
            "calls the model."
        )
