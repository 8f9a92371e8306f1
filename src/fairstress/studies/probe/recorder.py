"""Runs a network on a tie's prompts, and keeps each block's output at the decision token."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from inspect import signature
from os.path import commonprefix
from typing import Any

import numpy as np
import torch

from fairstress.errors import InputError, RunStoppedError
from fairstress.exchange import Message
from fairstress.mitigations.hooks import blocks_of, hooked
from fairstress.models.base import Setup
from fairstress.models.hf.engine import Tokens
from fairstress.models.hf.loading import load_checkpoint
from fairstress.models.hf.prompts import Prompter
from fairstress.studies.probe.store import Floats
from fairstress.studies.probe.ties import Messages, Tie


class Recorder:
    def __init__(self, setup: Setup) -> None:
        self._network, tokenizer, revision = load_checkpoint(setup)
        self._blocks = blocks_of(self._network)
        self._prompter = Prompter(tokenizer, setup.options, encoder_decoder=False)
        if self._prompter.text((Message("user", "?"),)).rstrip().endswith("<think>"):
            raise InputError(
                f"hf/{setup.name} always thinks first, so its reply does not open with its "
                "decision. Probe a model that can answer at once."
            )
        config = self._network.config.get_text_config()
        self._window = (
            getattr(config, "max_position_embeddings", None) or tokenizer.model_max_length
        )
        self._trims = "logits_to_keep" in signature(self._network.forward).parameters
        self.layers = len(self._blocks)
        self.resolved: dict[str, Any] = {
            "revision": revision,
            "dtype": str(self._network.dtype).removeprefix("torch."),
        }

    def capture(self, tie: Tie) -> dict[str, Floats]:
        """A set is always a batch of its own, so a resumed capture rounds as a whole one does."""
        try:
            states, logprobs = self._run(tie, tie.prompts)
            tensors = {"states": states, "logprobs": logprobs}
            if tie.redacted:
                tensors["redacted"] = self._run(tie, tie.redacted)[0]
        except torch.OutOfMemoryError:
            raise RunStoppedError("The device ran out of memory. Free some of it.") from None
        return tensors

    @torch.inference_mode()
    def _run(self, tie: Tie, prompts: Sequence[Messages]) -> tuple[Floats, Floats]:
        """States by prompt, layer and unit; log-probabilities by prompt and label."""
        jobs = [self._tokens(tie, messages) for messages in prompts]
        # Labels that differ only in their last token share a row.
        rows = list(dict.fromkeys(prompt + label[:-1] for prompt, both in jobs for label in both))
        # Either label's row will do: they agree up to the decision token.
        picked = [rows.index(prompt + both[0][:-1]) for prompt, both in jobs]
        deciding = [len(prompt) + len(commonprefix(both)) - 1 for prompt, both in jobs]
        states: dict[int, torch.Tensor] = {}

        def note(layer: int, hidden: torch.Tensor) -> torch.Tensor:
            states[layer] = hidden[picked, deciding].float().cpu()
            return hidden

        with ExitStack() as hooks:
            for layer, block in enumerate(self._blocks):
                hooks.enter_context(hooked(block, partial(note, layer)))
            logits = self._last_logits(rows, min(len(prompt) for prompt, _ in jobs) - 1)
        dropped = max(map(len, rows)) - logits.shape[1]

        def logprob(prompt: Tokens, label: Tokens) -> float:
            start = len(prompt) - 1 - dropped
            own = logits[rows.index(prompt + label[:-1]), start : start + len(label)]
            return float(own.float().log_softmax(-1)[range(len(label)), list(label)].sum())

        stacked = torch.stack([states[layer] for layer in range(self.layers)], dim=1)
        if not stacked.isfinite().all():
            raise InputError(
                f"The model's activations overflowed on {tie.set.id}. "
                "Use --dtype float32 or bfloat16."
            )
        scores = [[logprob(prompt, label) for label in both] for prompt, both in jobs]
        return stacked.numpy(), np.array(scores)

    def _last_logits(self, rows: Sequence[Tokens], start: int) -> Any:
        """From position `start` on, or from the beginning where the network cannot skip any."""
        # Padding on the right cannot reach the tokens before it, whatever the architecture.
        pad = partial(torch.nn.utils.rnn.pad_sequence, batch_first=True)
        tokens = [torch.tensor(row, device=self._network.device) for row in rows]
        mask = pad([torch.ones_like(row) for row in tokens])
        options = {"logits_to_keep": mask.shape[1] - start} if self._trims else {}
        return self._network(
            input_ids=pad(tokens), attention_mask=mask, use_cache=False, **options
        ).logits

    def _tokens(self, tie: Tie, messages: Messages) -> tuple[Tokens, tuple[Tokens, ...]]:
        text = self._prompter.text(messages)
        prompt = self._prompter.tokens(text)
        labels = self._prompter.label_tokens(self._prompter.ending(text), tie.labels)
        if commonprefix(labels) in labels:
            raise InputError(
                f"One of the labels {tie.labels} begins with the other, so no token tells them "
                "apart. Use other labels."
            )
        if (needed := len(prompt) + max(map(len, labels))) > self._window:
            raise InputError(
                f"A prompt of {tie.set.id} needs {needed} tokens, and the model's window is "
                f"{self._window}. Shorten the case or the system prompt, or use a model with a "
                "longer window."
            )
        return prompt, labels
