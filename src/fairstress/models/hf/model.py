"""The `hf/` provider."""

from collections.abc import Sequence
from typing import Any

from fairstress.models.base import Setup
from fairstress.models.hf.batched import BatchedEngine
from fairstress.models.hf.choice import shared_reach, why_not_shared
from fairstress.models.hf.engine import Engine, Job
from fairstress.models.hf.loading import load_checkpoint
from fairstress.models.hf.shared import SharedEngine
from fairstress.models.hf.token_model import TokenModel, length


class HFModel(TokenModel):
    provider = "hf"

    def __init__(self, setup: Setup, *, share_prefixes: bool = True) -> None:
        network, tokenizer, revision = load_checkpoint(setup)
        super().__init__(setup, tokenizer, network.config, network.generation_config, revision)
        self._network = network
        self._batched = BatchedEngine(self._network, self._stop_tokens)
        self._unsuited = None
        self._shared = None
        if share_prefixes and not self._encoder_decoder:
            self._unsuited = why_not_shared(self._network, self._stop_tokens)
            self._shared = (
                None if self._unsuited else SharedEngine(self._network, self._stop_tokens)
            )

    def resolved(self) -> dict[str, Any]:
        return {
            "revision": self._revision,
            "dtype": str(self._network.dtype).removeprefix("torch."),
        }

    def sent(self) -> dict[str, Any]:
        engine = self._shared or self._batched
        return super().sent() | {"device": self._network.device.type, "engine": engine.name}

    def notes(self) -> list[str]:
        notes = []
        if self._unsuited:
            notes.append(
                f"The model ran in plain batches, not on shared prefixes: {self._unsuited}."
            )
        return notes + super().notes()

    def _engine_for(self, jobs: Sequence[Job]) -> Engine:
        if self._shared and max(map(length, jobs)) <= shared_reach(self._network):
            return self._shared
        return self._batched


def open_model(setup: Setup) -> HFModel:
    return HFModel(setup)
