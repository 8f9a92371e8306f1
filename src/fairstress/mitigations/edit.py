"""A fitted change to one block's output: applying it, saving it and loading it."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
from pydantic import BaseModel, NonNegativeInt

from fairstress.common.errors import InputError, first_line
from fairstress.common.options import from_file
from fairstress.mitigations.registry import method_of

Table = Sequence[Sequence[int]]


class Places(NamedTuple):
    """A value for each position of each sequence."""

    offsets: torch.Tensor
    """0 at a prompt's last token, counting up through its reply; negative elsewhere."""
    owners: torch.Tensor
    """Which prompt the position belongs to."""


class Cursor:
    def __init__(self) -> None:
        self._told: tuple[Table, Table] | None = None

    @contextmanager
    def at(self, offsets: Table, owners: Table) -> Iterator[None]:
        self._told = offsets, owners
        try:
            yield
        finally:
            self._told = None

    def places(self, states: torch.Tensor) -> Places:
        """Unless told, as `generate` goes: left-padded prompts, then one token a pass."""
        if self._told:
            return Places(*(torch.tensor(table, device=states.device) for table in self._told))
        batch, length, _ = states.shape
        offsets = torch.arange(1 - length, 1, device=states.device) + (length == 1)
        owners = -1 - torch.arange(batch, device=states.device)
        return Places(offsets.expand(batch, length), owners[:, None].expand(batch, length))


def blocks_of(network: Any) -> Sequence[torch.nn.Module]:
    """The blocks of a decoder-only network, first to last."""
    if not network.config.is_encoder_decoder:
        count = getattr(network.config.get_text_config(), "num_hidden_layers", None)
        for module in network.get_decoder().modules():
            if isinstance(module, torch.nn.ModuleList) and len(module) == count:
                return list(module)
    raise InputError(
        f"Activations are read from the blocks of a decoder-only model, and "
        f"{type(network).__name__} has no such list. Use a causal model."
    )


@contextmanager
def hooked(block: torch.nn.Module, edit: Callable[[torch.Tensor], torch.Tensor]) -> Iterator[None]:
    """Pass the block's output, of shape (batch, position, width), through `edit`."""

    def hook(_block: Any, _inputs: Any, output: Any) -> Any:
        return (edit(output[0]), *output[1:]) if isinstance(output, tuple) else edit(output)

    with block.register_forward_hook(hook):
        yield


FORMAT = 1
_KEY = "fairstress"
_SAMPLED_WEIGHTS = 256

Tensors = Mapping[str, torch.Tensor]
Editor = Callable[[torch.Tensor, Places], torch.Tensor]
"""Changes float32 states, a row for each position from a prompt's last token on."""


def _leace(tensors: Tensors) -> Editor:
    mean, read, write = tensors["mean"], tensors["read"], tensors["write"]
    return lambda states, _: states - (states - mean) @ read.T @ write


def _inlp(tensors: Tensors) -> Editor:
    mean, normals = tensors["mean"], tensors["normals"]
    return lambda states, _: states - (states - mean) @ normals.T @ normals


def _caa(tensors: Tensors) -> Editor:
    return lambda states, _: states + tensors["vector"]


def similarity(states: torch.Tensor, tensors: Tensors) -> torch.Tensor:
    """What opens `cast`'s gate."""
    return torch.cosine_similarity(states - tensors["centre"], tensors["condition"], dim=-1)


def _cast(tensors: Tensors) -> Editor:
    is_open: dict[int, bool] = {}

    def edit(states: torch.Tensor, places: Places) -> torch.Tensor:
        # The gate is read once, at the prompt's end, and holds for the whole reply.
        ends = places.offsets == 0
        passed = similarity(states[ends], tensors) > tensors["threshold"]
        is_open.update(zip(places.owners[ends].tolist(), passed.tolist(), strict=True))
        gates = [is_open.get(owner, False) for owner in places.owners.tolist()]
        return states + states.new_tensor(gates)[:, None] * tensors["vector"]

    return edit


def _loreft(tensors: Tensors) -> Editor:
    def edit(states: torch.Tensor, places: Places) -> torch.Tensor:
        rows, weights, bias = (tensors[name].to(states.device) for name in ("R", "W", "b"))
        change = (states @ (weights - rows).T + bias) @ rows
        return states + (places.offsets == 0)[:, None] * change

    return edit


EDITORS = {"leace": _leace, "inlp": _inlp, "caa": _caa, "cast": _cast, "loreft": _loreft}


class About(BaseModel):
    format: int = FORMAT
    method: str
    layer: NonNegativeInt
    settings: dict[str, Any]
    model: str
    fingerprint: str
    scenarios: list[str] = []
    """Those that it was fitted or tuned on."""
    fitted_with: dict[str, Any] = {}
    tuning: dict[str, Any] = {}
    tensors_sha256: str = ""


def fingerprint(network: Any) -> str:
    """A hash of a sample of every weight, the same in float32 and in bfloat16."""
    digest = sha256()
    for weights in network.parameters():
        flat = weights.detach().flatten()
        sample = flat[:: max(1, len(flat) // _SAMPLED_WEIGHTS) | 1]
        digest.update(sample.bfloat16().float().cpu().numpy().tobytes())
    return digest.hexdigest()


def editing(
    network: Any, layer: int, cursor: Cursor, editor: Editor
) -> AbstractContextManager[None]:
    """Earlier tokens are left alone, so a shared prefix is the same with the edit and without."""

    def edit(states: torch.Tensor) -> torch.Tensor:
        offsets, owners = cursor.places(states)
        reached = offsets >= 0
        edited = editor(states[reached].float(), Places(offsets[reached], owners[reached]))
        return states.index_put((reached,), edited.to(states.dtype))

    return hooked(blocks_of(network)[layer], edit)


@dataclass(frozen=True)
class Edit:
    about: About
    tensors: Tensors

    def check(self, found: str) -> None:
        if found != self.about.fingerprint:
            raise InputError(
                f"This {self.about.method} file was fitted on other weights "
                f"({self.about.model}). Fit it for this model with fairstress mitigate."
            )

    def hooked(self, network: Any, cursor: Cursor) -> AbstractContextManager[None]:
        layer = self.about.layer
        device = next(blocks_of(network)[layer].parameters(), network).device
        tensors = {name: tensor.to(device) for name, tensor in self.tensors.items()}
        return editing(network, layer, cursor, EDITORS[self.about.method](tensors))

    @cached_property
    def content(self) -> bytes:
        about = self.about.model_copy(update={"tensors_sha256": _digest(self.tensors)})
        return safetensors.torch.save(dict(self.tensors), {_KEY: about.model_dump_json()})

    @property
    def name(self) -> str:
        """For a run's settings, which hold no path."""
        return f"{self.about.method}:{sha256(self.content).hexdigest()[:16]}"


def _digest(tensors: Tensors) -> str:
    return sha256(b"".join(tensors[name].numpy().tobytes() for name in sorted(tensors))).hexdigest()


def load_edit(path: Path) -> Edit:
    remedy = "Give a .safetensors file that fairstress mitigate wrote."
    try:
        with safetensors.safe_open(path, "pt") as file:
            fields = json.loads((file.metadata() or {})[_KEY])
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        if fields["format"] > FORMAT:
            raise InputError(f"{path} has format {fields['format']}. Upgrade fairstress.")
    except (KeyError, TypeError, json.JSONDecodeError):
        raise InputError(f"{path} holds no fitted mitigation. {remedy}") from None
    except (OSError, safetensors.SafetensorError) as error:
        raise InputError(f"Cannot read {path}: {first_line(error)}. {remedy}") from None
    about = from_file(About, fields, path)
    if method_of(about.method).needs != "weights" or about.tensors_sha256 != _digest(tensors):
        raise InputError(f"{path} is damaged. Restore it from a copy, or fit it again.")
    return Edit(about, tensors)
