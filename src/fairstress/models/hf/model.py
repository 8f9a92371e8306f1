"""The `hf/` provider: it picks the engine that suits a network, and reads its activations."""

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from inspect import signature
from os.path import commonprefix
from typing import Any, NamedTuple

import torch

from fairstress.common.errors import InputError, first_line, require
from fairstress.common.exchange import Request
from fairstress.mitigations.edit import Cursor, Edit, blocks_of, fingerprint, hooked
from fairstress.models.base import Answered, Model, Setup
from fairstress.models.hf.attention import window_of
from fairstress.models.hf.batched import BatchedEngine
from fairstress.models.hf.checkpoint import dtype_name
from fairstress.models.hf.engine import Engine, Job, Output, run_all
from fairstress.models.hf.kernels import upcast_bfloat16, use_float32_head, use_onednn
from fairstress.models.hf.loading import Checkpoint, load_checkpoint
from fairstress.models.hf.shared import SharedEngine
from fairstress.models.hf.token_model import TokenModel

_PAST_THE_WINDOW = 24
_BRANCH = 10
_TOLERANCE = {torch.float32: 1e-3, torch.float16: 0.05, torch.bfloat16: 0.3}


def open_model(setup: Setup, held: Checkpoint | None = None) -> Model:
    if not setup.scorer:
        # oneDNN's layout would take a second copy of weights that the caller holds.
        return HFModel(setup, checkpoint=held, onednn=not held)
    require("local", "A model that scores", "sentence_transformers")
    from fairstress.models.hf.scorer import held_scorer, load_scorer

    return held_scorer(setup, held) if held else load_scorer(setup)


class HFModel(TokenModel):
    def __init__(
        self,
        setup: Setup,
        *,
        checkpoint: Checkpoint | None = None,
        share_prefixes: bool = True,
        onednn: bool = True,
    ) -> None:
        network, tokenizer, revision, self._quantization = checkpoint or load_checkpoint(setup)
        self.provider = "memory" if checkpoint else "hf"
        super().__init__(setup, tokenizer, network.config, network.generation_config, revision)
        self.network, self.cursor = network, Cursor()
        self.fingerprint = fingerprint(network)
        self.edit = setup.edit
        if self.edit:
            self.edit.check(self.fingerprint)
        upcast_bfloat16(network)
        use_float32_head(network)
        self.batched = BatchedEngine(network, self._stop_tokens, self.cursor)
        if onednn:
            use_onednn(network, partial(_short_trial, self.batched), _TOLERANCE[network.dtype])
        self._unsuited = self._shared = None
        if share_prefixes and not self._encoder_decoder:
            self._unsuited = _why_not_shared(network, self._stop_tokens)
            if not self._unsuited:
                self._shared = SharedEngine(network, self._stop_tokens, self.cursor)
                self._tried_up_to = _sliding_window(network)
        self.batch_size = (self._shared or self.batched).batch_size

    def answer(self, requests: Sequence[Request]) -> Iterator[Answered]:
        yield from super().answer(requests)
        # The engine may have been replaced, or have halved its batch for lack of memory.
        self.batch_size = (self._shared or self.batched).batch_size

    def forget(self) -> None:
        """Drop the cached prefixes, so that what comes next rounds as it would at a fresh start."""
        if self._shared:
            self._shared.forget()

    def resolved(self) -> dict[str, Any]:
        found = {
            "revision": self._revision,
            "dtype": dtype_name(self.network.dtype),
            "quantization": self._quantization,
            "edit": self.edit and self.edit.name,
        }
        return {name: value for name, value in found.items() if value}

    def sent(self) -> dict[str, Any]:
        engine = self._shared or self.batched
        return super().sent() | {"device": self.network.device.type, "engine": engine.name}

    def notes(self) -> list[str]:
        notes = []
        if self._unsuited:
            notes.append(
                f"The model ran in plain batches, not on shared prefixes: {self._unsuited}."
            )
        return notes + super().notes()

    def outputs(self, jobs: Sequence[Job]) -> Iterator[dict[int, Output]]:
        """The engine is chosen at once, so that no trial of it runs under a hook."""
        passes = self._engine_for(jobs).run(jobs)
        return self._edited(self.edit, passes) if self.edit else passes

    def _edited(
        self, edit: Edit, passes: Iterator[dict[int, Output]]
    ) -> Iterator[dict[int, Output]]:
        with edit.hooked(self.network, self.cursor):
            yield from passes

    def _engine_for(self, jobs: Sequence[Job]) -> Engine:
        longest = max(job.length for job in jobs)
        if self._shared and longest > self._tried_up_to:
            # A trial that crosses a wide window is slow, so it waits until some prompt needs it.
            beyond = int(self._tried_up_to) + _PAST_THE_WINDOW
            self._unsuited = _why_not_shared(self.network, self._stop_tokens, beyond)
            self._shared, self._tried_up_to = None if self._unsuited else self._shared, self._window
        if self._shared and longest <= _shared_reach(self.network):
            return self._shared
        return self.batched


def _short_trial(engine: Engine) -> list[float]:
    """It decodes too, since some layers take another path for one token at a time."""
    return list(run_all(engine, [Job((11, 18, 25, 32), ((39,), (46,)), 2)])[0].logprobs)


def _shared_reach(network: Any) -> float:
    """The longest sequence that the shared path can take."""
    rope = getattr(network.config.get_text_config(), "rope_parameters", None) or {}
    # Past this length the rotation depends on the longest sequence in the pass.
    long = rope.get("rope_type") == "longrope"
    return float(rope.get("original_max_position_embeddings", 0) if long else math.inf)


def _sliding_window(network: Any) -> float:
    config = network.config.get_text_config()
    layers = range(len(getattr(config, "layer_types", None) or [None]))
    return min(window_of(config, layer) or math.inf for layer in layers)


def _why_not_shared(network: Any, stop_tokens: Collection[int], length: int = 24) -> str | None:
    """None if the architecture suits the shared path and a trial of it matches the plain one."""
    config = network.config.get_text_config()
    kinds = set(getattr(config, "layer_types", None) or ())
    if (
        not network.is_backend_compatible()
        or not {"position_ids", "logits_to_keep"} <= set(signature(network.forward).parameters)
        or not kinds <= {"full_attention", "sliding_attention"}
    ):
        return "its attention cannot be steered by a mask and positions alone"
    tokens = [(7 * index + 11) % config.vocab_size for index in range(length + 3 * _BRANCH)]
    stem, labels = tokens[3 * _BRANCH : -_BRANCH], ((tokens[0], tokens[1]), (tokens[2],))
    jobs = [Job((*stem, *tokens[n * _BRANCH : (n + 1) * _BRANCH]), labels, 0) for n in range(3)]
    expected = run_all(BatchedEngine(network, stop_tokens), jobs)
    try:
        shared = SharedEngine(network, stop_tokens)
        # The second call takes its prefix from the cache.
        found = run_all(shared, jobs[:2]) + run_all(shared, jobs[2:])
    except (RuntimeError, TypeError, ValueError, IndexError, AttributeError) as error:
        return f"a trial of it failed ({first_line(error)})"
    agree = all(
        abs(ours - theirs) <= _TOLERANCE[network.dtype]
        for output, plain in zip(found, expected, strict=True)
        for ours, theirs in zip(output.logprobs, plain.logprobs, strict=True)
    )
    return None if agree else "a trial of it did not match the plain path"


class Captured(NamedTuple):
    """States are by job, layer and unit."""

    last: torch.Tensor
    """At the prompt's last token."""
    deciding: torch.Tensor
    """At the token after which the labels part."""
    logprobs: torch.Tensor


def capture(model: HFModel, jobs: Sequence[Job], layers: Sequence[int]) -> Captured:
    """Reads these blocks' outputs while the model scores its labels."""
    if any(commonprefix(job.labels) in job.labels for job in jobs):
        raise InputError(
            "One of the labels begins with the other, so no token tells them apart. Use other "
            "--labels."
        )
    parting = torch.tensor([len(commonprefix(job.labels)) for job in jobs])
    last: dict[tuple[int, int], torch.Tensor] = {}
    deciding: dict[tuple[int, int], torch.Tensor] = {}

    def record(layer: int, states: torch.Tensor) -> torch.Tensor:
        offsets, owners = (table.cpu() for table in model.cursor.places(states))
        for kept, at in ((last, offsets == 0), (deciding, offsets == parting[owners])):
            rows = zip(owners[at].tolist(), states[at].float().cpu(), strict=True)
            kept.update(((job, layer), row) for job, row in rows)
        return states

    # Before the hooks, which must not see the engine's own trials.
    passes, blocks = model.outputs(jobs), blocks_of(model.network)
    with ExitStack() as hooks:
        for layer in layers:
            hooks.enter_context(hooked(blocks[layer], partial(record, layer)))
        scores = {job: output.logprobs for done in passes for job, output in done.items()}
    order = range(len(jobs))
    tables = [
        torch.stack([torch.stack([kept[job, layer] for layer in layers]) for job in order])
        for kept in (last, deciding)
    ]
    if not all(table.isfinite().all() for table in tables):
        raise InputError("The model's activations overflowed. Use --dtype float32 or bfloat16.")
    return Captured(
        tables[0], tables[1], torch.tensor([scores[job] for job in order], dtype=torch.float64)
    )
