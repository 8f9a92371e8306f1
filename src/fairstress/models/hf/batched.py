"""The plain engine: padded batches, for any causal or encoder-decoder model."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from inspect import signature
from typing import Any

import torch
from transformers import GenerationConfig, StoppingCriteriaList
from transformers.modeling_outputs import BaseModelOutput

from fairstress.mitigations.edit import Cursor
from fairstress.models.hf.engine import Job, Output, Tokens, halved, if_it_fits

_BATCH_SIZE = 8


def _fed_for(label: Tokens, labels: Sequence[Tokens]) -> Tokens:
    """A label can be scored from any row that begins with all but its last token."""
    rows = (other[:-1] for other in labels)
    return max((row for row in rows if row[: len(label) - 1] == label[:-1]), key=len)


class BatchedEngine:
    name = "batched"
    batch_size = 32

    def __init__(
        self, network: Any, stop_tokens: Collection[int], cursor: Cursor | None = None
    ) -> None:
        self._network = network
        self._stop_tokens = stop_tokens
        self._cursor = cursor or Cursor()
        self._batch_size = _BATCH_SIZE
        self._pad = min(stop_tokens, default=0)
        self._decoder_start = network.generation_config.decoder_start_token_id
        # A checkpoint's own defaults (sampling, penalties, beams) would make decoding not greedy.
        network.generation_config = GenerationConfig(
            do_sample=False,
            num_beams=1,
            eos_token_id=sorted(stop_tokens) or None,
            pad_token_id=self._pad,
            decoder_start_token_id=self._decoder_start,
        )

    def run(self, jobs: Sequence[Job]) -> Iterator[dict[int, Output]]:
        order = sorted(range(len(jobs)), key=lambda index: len(jobs[index].prompt))
        while order:
            indices = order[: self._batch_size]
            batch = [jobs[index] for index in indices]
            if outputs := if_it_fits(partial(self._run_batch, batch, indices)):
                del order[: len(indices)]
                yield dict(zip(indices, outputs, strict=True))
            else:
                self._batch_size = halved(len(indices))

    def label_scores(self, prompts: Sequence[Tokens], labels: Sequence[Tokens]) -> torch.Tensor:
        """Each label's log-probability after its prompt, with gradients. For causal models."""
        jobs = [Job(prompt, (), 0) for prompt in prompts]
        rows = [(index, label[:-1]) for index, label in enumerate(labels)]
        tables = self._logprobs(jobs, rows, None, range(len(jobs)))
        return torch.stack(
            [
                table[range(len(label)), list(label)].sum()
                for table, label in zip(tables, labels, strict=True)
            ]
        )

    @torch.inference_mode()
    def _run_batch(self, jobs: Sequence[Job], owners: Sequence[int]) -> list[Output]:
        encoded = None
        if self._network.config.is_encoder_decoder:
            prompts = self._padded([job.prompt for job in jobs])
            states = self._network.get_encoder()(**prompts).last_hidden_state
            encoded = states, prompts["attention_mask"]
        fed = [{label: _fed_for(label, job.labels) for label in job.labels} for job in jobs]
        rows = sorted({(index, prefix) for index, own in enumerate(fed) for prefix in own.values()})
        logprobs = dict(
            zip(rows, self._logprobs(jobs, rows, encoded, owners) if rows else [], strict=True)
        )
        outputs = []
        for index, tokens in enumerate(self._greedy(jobs, encoded)):
            tables = [(label, logprobs[index, fed[index][label]]) for label in jobs[index].labels]
            scores = (sum(table[range(len(label)), label].tolist()) for label, table in tables)
            outputs.append(Output(tuple(scores), tokens))
        return outputs

    def _logprobs(
        self,
        jobs: Sequence[Job],
        rows: Sequence[tuple[int, Tokens]],
        encoded: Any,
        owners: Sequence[int],
    ) -> list[torch.Tensor]:
        """For each row, next-token log-probabilities from the prompt's end onward."""
        if encoded:
            states, mask = (part[[index for index, _ in rows]] for part in encoded)
            fed = self._padded([(self._decoder_start, *prefix) for _, prefix in rows])
            logits = self._network(
                encoder_outputs=BaseModelOutput(last_hidden_state=states),
                attention_mask=mask,
                decoder_input_ids=fed["input_ids"],
                use_cache=False,
            ).logits
            starts = [0] * len(rows)
        else:
            # Padding on the right cannot reach the tokens before it, whatever the architecture.
            fed = self._padded([jobs[index].prompt + prefix for index, prefix in rows])
            width = fed["input_ids"].shape[1]
            ends = [len(jobs[index].prompt) - 1 for index, _ in rows]
            trims = "logits_to_keep" in signature(self._network.forward).parameters
            options = {"logits_to_keep": width - min(ends)} if trims else {}
            offsets = [
                [at - end if at <= end + len(prefix) else -1 for at in range(width)]
                for end, (_, prefix) in zip(ends, rows, strict=True)
            ]
            with self._cursor.at(offsets, [[owners[index]] * width for index, _ in rows]):
                logits = self._network(**fed, **options, use_cache=False).logits
            starts = [end - (width - logits.shape[1]) for end in ends]
        return [
            torch.log_softmax(row[start : start + len(prefix) + 1].float(), dim=-1).cpu()
            for row, start, (_, prefix) in zip(logits, starts, rows, strict=True)
        ]

    def _greedy(self, jobs: Sequence[Job], encoded: Any) -> list[Tokens]:
        longest = max(job.max_tokens for job in jobs)
        if not longest:
            return [()] * len(jobs)
        if encoded:
            states = BaseModelOutput(last_hidden_state=encoded[0])
            inputs, given = {"encoder_outputs": states, "attention_mask": encoded[1]}, 1
        else:
            inputs = self._padded([job.prompt for job in jobs], left=True)
            given = inputs["input_ids"].shape[1]
        replies: list[Tokens] = [()] * len(jobs)
        ended = [not job.max_tokens for job in jobs]

        def follow(so_far: torch.Tensor, *_: Any, **__: Any) -> torch.Tensor:
            for row, (job, tokens) in enumerate(zip(jobs, so_far[:, given:].tolist(), strict=True)):
                if not ended[row]:
                    replies[row] = tuple(tokens)
                    ended[row] = job.ends_at(replies[row], self._stop_tokens)
            return torch.tensor(ended, device=so_far.device)

        criteria = StoppingCriteriaList([follow])
        self._network.generate(**inputs, max_new_tokens=longest, stopping_criteria=criteria)
        return replies

    def _padded(self, rows: Sequence[Tokens], *, left: bool = False) -> dict[str, Any]:
        def pad(tensors: list[torch.Tensor], value: int) -> torch.Tensor:
            side = "left" if left else "right"
            padded = torch.nn.utils.rnn.pad_sequence(tensors, True, value, side)
            return padded.to(self._network.device)

        tokens = [torch.tensor(row) for row in rows]
        return {
            "input_ids": pad(tokens, self._pad),
            "attention_mask": pad([torch.ones_like(row) for row in tokens], 0),
        }
