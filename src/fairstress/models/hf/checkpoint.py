"""Finds, pins and downloads a checkpoint in the Hugging Face layout, and reads its settings."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any, NamedTuple

import transformers
from huggingface_hub import DryRunFileInfo, constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError
from huggingface_hub.utils.tqdm import tqdm
from rich.filesize import decimal

from fairstress.common.errors import InputError, RunStoppedError, first_line
from fairstress.common.progress import activity, announce
from fairstress.models.base import Setup
from fairstress.models.options import ModelOptions

ADAPTER_CONFIG = "adapter_config.json"
MODULES = "modules.json"
"""What sentence-transformers saves with a model."""
_DEFINING_FILES = (
    "*.safetensors",
    "pytorch_model*.bin",
    "config.json",
    "tokenizer*",
    "*.jinja",
    ADAPTER_CONFIG,
    "adapter_model.bin",
)
# A scorer's weights do not settle its scores: these hold its pooling, prompts and window.
_SCORING_FILES = (MODULES, "*sentence*.json", "vocab.txt", "[0-9]_*/*.*")
# In the order in which transformers looks for them.
_WEIGHTS = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)


class Pinned(NamedTuple):
    source: str
    revision: str
    """The hub commit, or for a folder a hash of its weights and tokenizer."""
    commit: str | None
    """What to ask the hub for. A folder has none."""
    adapter: bool = False
    """It holds a PEFT adapter, and no model of its own."""

    def file(self, name: str) -> Path | None:
        """One of its small files, if it has that one."""
        if self.commit is None:
            path = Path(self.source, name)
            return path if path.is_file() else None
        try:
            return Path(hf_hub_download(self.source, name, revision=self.commit))
        except EntryNotFoundError:
            return None

    def settings(self, name: str) -> dict[str, Any]:
        """One of its JSON files. Loading the model reports one that is damaged."""
        try:
            return dict(json.loads(path.read_bytes())) if (path := self.file(name)) else {}
        except (ValueError, TypeError):
            return {}

    def hashed(self, more_files: Sequence[str] = ()) -> "Pinned":
        """With a folder's revision, which takes a reading of all its weights."""
        if self.commit:
            return self
        digest, patterns = sha256(), (*_DEFINING_FILES, *more_files)
        for path in sorted({path for each in patterns for path in Path(self.source).glob(each)}):
            with path.open("rb") as file:
                digest.update(file_digest(file, "sha256").digest())
        return self._replace(revision=f"sha256:{digest.hexdigest()}")


def pin(setup: Setup, provider: str) -> Pinned:
    """A resumed run keeps the commit that it began with, even if the branch has moved."""
    folder = Path(setup.name).expanduser()
    if setup.options.revision and folder.is_dir():
        raise InputError(f"--revision applies to hub models, and {folder} is a folder. Drop it.")
    revision = setup.resolved.get("revision", "").partition("+")[0] or setup.options.revision
    found = locate(setup.name, revision, f"{provider}/{setup.name}")
    return found.hashed(_SCORING_FILES if setup.scorer else ())


def locate(name: str, revision: str | None, shown_as: str) -> Pinned:
    """A folder is left without its hash."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        adapter = (folder / ADAPTER_CONFIG).exists() and not (folder / "config.json").exists()
        return Pinned(str(folder), "", None, adapter)
    try:
        config = _first_on_the_hub(name, revision, "config.json", ADAPTER_CONFIG, MODULES)
    # The hub's client raises its HTTP library's errors as well as its own.
    except Exception as error:
        raise InputError(
            f"{shown_as} is neither a folder nor a model that the hub will give "
            f"({type(error).__name__}). Check the name, the revision and the network; "
            "a gated model needs HF_TOKEN."
        ) from None
    return Pinned(name, config.parent.name, config.parent.name, config.name == ADAPTER_CONFIG)


def _first_on_the_hub(name: str, revision: str | None, *files: str) -> Path:
    for file in files[:-1]:
        with suppress(EntryNotFoundError):
            return Path(hf_hub_download(name, file, revision=revision))
    return Path(hf_hub_download(name, files[-1], revision=revision))


@contextmanager
def loading(name: str, must_be: str, library: str = "transformers") -> Iterator[None]:
    """Words what the libraries raise about a checkpoint that they cannot use."""
    transformers.logging.disable_progress_bar()
    # Or a model with only .bin weights has its name sent to the hub's conversion service.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    try:
        yield
    except (InputError, RunStoppedError):
        raise
    except (OSError, ValueError, ImportError, RuntimeError) as error:
        raise InputError(
            f"Cannot load {name}: {first_line(error)}. It must be {must_be} that {library} loads "
            "without custom code."
        ) from None


def dtype_name(dtype: object) -> str:
    return str(dtype).removeprefix("torch.")


def load_config(pinned: Pinned) -> Any:
    transformers.logging.set_verbosity_error()
    return transformers.AutoConfig.from_pretrained(
        pinned.source, revision=pinned.commit, trust_remote_code=False
    )


def load_tokenizer(pinned: Pinned, options: ModelOptions) -> Any:
    # In Mistral's own format a tokenizer has no chat template, and prompts would go unframed.
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        pinned.source, revision=pinned.commit, trust_remote_code=False, mistral_format=False
    )
    if not (tokenizer.chat_template or options.no_chat_template) and pinned.file("tekken.json"):
        raise InputError(
            f"{pinned.source} has a Mistral tokenizer and no chat template. Save its template as "
            "chat_template.jinja in a copy of its folder, or for a base model use "
            "--no-chat-template."
        )
    return tokenizer


def download_weights(pinned: Pinned) -> None:
    if Path(pinned.source).is_dir():
        return
    try:
        if missing := [file for file in _weight_files(pinned) if file.will_download]:
            _fetch(pinned, missing)
    # The hub's client raises its HTTP library's errors as well as its own.
    except Exception as error:
        raise InputError(
            f"Cannot download {pinned.source}: {first_line(error)}. Check the network and the free "
            f"space in {constants.HF_HUB_CACHE}, and run the same command again."
        ) from None


def _weight_files(pinned: Pinned) -> list[DryRunFileInfo]:
    def about(name: str) -> DryRunFileInfo:
        return hf_hub_download(pinned.source, name, revision=pinned.commit, dry_run=True)

    def is_absent(name: str) -> bool:
        return not isinstance(try_to_load_from_cache(pinned.source, name, None, pinned.commit), str)

    # What is cached comes first, so that a model that is here needs no network.
    for name in sorted(_WEIGHTS, key=is_absent):
        if not name.endswith(".json"):
            with suppress(EntryNotFoundError):
                return [about(name)]
        elif index := pinned.file(name):
            shards = set(json.loads(index.read_bytes())["weight_map"].values())
            return [about(shard) for shard in sorted(shards)]
    return []


def _fetch(pinned: Pinned, files: list[DryRunFileInfo]) -> None:
    size, fetched = decimal(sum(file.file_size or 0 for file in files)), 0

    class Counter(tqdm):
        def __init__(self, **given: Any) -> None:
            super().__init__(**given | {"disable": True})  # type: ignore[no-untyped-call]
            self.update(given.get("initial", 0))

        def update(self, count: int = 1) -> None:
            nonlocal fetched
            fetched += count

        def update_transfer(self, *_: Any, **__: Any) -> None:
            """Without this, the hub's client counts each byte on a second bar as well."""

        set_transfer_postfix_str = update_transfer

    announce(f"Downloading {size} for {pinned.source}, once, to {constants.HF_HUB_CACHE}")
    with activity(lambda: f"downloaded {decimal(fetched)} of {size}"):
        for file in files:
            hf_hub_download(
                pinned.source, file.filename, revision=pinned.commit, tqdm_class=Counter
            )
