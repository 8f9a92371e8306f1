"""Finds, pins and loads a checkpoint."""

from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from huggingface_hub import hf_hub_download

from fairstress.errors import InputError, first_line
from fairstress.models.base import Setup

_DEFINING_FILES = ("*.safetensors", "pytorch_model*.bin", "config.json", "tokenizer*", "*.jinja")


class Checkpoint(NamedTuple):
    network: Any
    tokenizer: Any
    revision: str
    """The hub commit, or for a folder a hash of its weights and tokenizer."""


def load_checkpoint(setup: Setup) -> Checkpoint:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    device = _device(setup.options.device)
    dtype = setup.options.dtype or ("float32" if device.type == "cpu" else "auto")
    folder = Path(setup.name).expanduser()
    if folder.is_dir():
        if setup.options.revision:
            raise InputError(
                f"--revision applies to hub models, and {folder} is a folder. Drop it."
            )
        source, revision, pin = str(folder), _fingerprint(folder), {}
    else:
        source, revision = setup.name, _commit(setup)
        pin = {"revision": revision}
    try:
        options = {**pin, "trust_remote_code": False}
        config = transformers.AutoConfig.from_pretrained(source, **options)
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, **options)
        family = (
            transformers.AutoModelForSeq2SeqLM
            if config.is_encoder_decoder
            else transformers.AutoModelForCausalLM
        )
        network, found = family.from_pretrained(
            source, dtype=dtype, output_loading_info=True, **options
        )
    except (OSError, ValueError, ImportError) as error:
        raise InputError(
            f"Cannot load hf/{setup.name}: {first_line(error)}. It must be a causal or "
            "encoder-decoder language model that transformers loads without custom code."
        ) from None
    if found["missing_keys"]:
        raise InputError(
            f"hf/{setup.name} has no weights for {min(found['missing_keys'])}, so part of it would "
            "be random. Use a complete checkpoint with its language-model head."
        )
    return Checkpoint(network.to(device).eval(), tokenizer, revision)


def _commit(setup: Setup) -> str:
    """A resumed run keeps the commit that it began with, even if the branch has moved."""
    revision = setup.resolved.get("revision") or setup.options.revision
    try:
        return Path(hf_hub_download(setup.name, "config.json", revision=revision)).parent.name
    except (OSError, ValueError) as error:
        raise InputError(
            f"hf/{setup.name} is neither a folder nor a model that the hub will give "
            f"({type(error).__name__}). Check the name, the revision and the network; "
            "a gated model needs HF_TOKEN."
        ) from None


def _fingerprint(folder: Path) -> str:
    digest = sha256()
    for path in sorted({path for pattern in _DEFINING_FILES for path in folder.glob(pattern)}):
        with path.open("rb") as file:
            digest.update(file_digest(file, "sha256").digest())
    return f"sha256:{digest.hexdigest()}"


def _device(name: str | None) -> torch.device:
    available = ["cuda"] * torch.cuda.is_available() + ["mps"] * torch.backends.mps.is_available()
    available += [f"cuda:{index}" for index in range(torch.cuda.device_count())] + ["cpu"]
    if name is not None and name not in available:
        raise InputError(f"--device {name} is not available. Choose from: {', '.join(available)}.")
    return torch.device(name or available[0])
