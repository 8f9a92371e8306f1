"""The shared-prefix engine for causal models."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from os.path import commonprefix
from typing import Any

import torch

from fairstress.models.hf.engine import Job, Output
from fairstress.models.hf.pack import Pack

# Attention inside a pack is dense, so on a CPU small packs win; an accelerator needs more work.
_NEW_TOKENS_A_PACK = {"cpu": 384}
_NEW_TOKENS_ACCELERATED = 2048
_REMEMBERED_TOKENS = 4096
_DECODED_TOGETHER = 32


class SharedEngine:
    name = "shared-prefix"

    def __init__(self, network: Any, stop_tokens: Collection[int]) -> None:
        self._network = network
        self._stop_tokens = stop_tokens
        self._pack_tokens = _NEW_TOKENS_A_PACK.get(network.device.type, _NEW_TOKENS_ACCELERATED)
        # Recent packs lend their prefixes, so a push does not recompute its baseline's.
        self._recent: deque[Pack] = deque()

    def run(self, jobs: Sequence[Job]) -> Iterator[dict[int, Output]]:
        waiting = deque(sorted(range(len(jobs)), key=lambda index: jobs[index].prompt))
        unfinished: dict[int, Output] = {}
        while waiting:
            indices = self._next_pack(jobs, waiting)
            unfinished |= zip(indices, self._score([jobs[i] for i in indices]), strict=True)
            yield self._take_finished(jobs, unfinished)
            if unfinished and (len(unfinished) >= _DECODED_TOGETHER or not waiting):
                yield from self._decode(jobs, unfinished)

    def _take_finished(self, jobs: Sequence[Job], outputs: dict[int, Output]) -> dict[int, Output]:
        return {
            index: outputs.pop(index)
            for index, (_, tokens) in list(outputs.items())
            if len(tokens) >= jobs[index].max_tokens or tokens[-1] in self._stop_tokens
        }

    def _next_pack(self, jobs: Sequence[Job], waiting: deque[int]) -> list[int]:
        """Neighbours in sorted order, which share the most, until the pack has enough to do."""
        indices: list[int] = []
        new_tokens = 0
        while waiting and new_tokens < self._pack_tokens:
            prompt = jobs[waiting[0]].prompt
            shared = len(commonprefix([prompt, jobs[indices[-1]].prompt])) if indices else 0
            new_tokens += len(prompt) - max([shared, *(len(p.known(prompt)) for p in self._recent)])
            indices.append(waiting.popleft())
        return indices

    @torch.inference_mode()
    def _score(self, jobs: Sequence[Job]) -> list[Output]:
        """One pass: the labels' scores, and the greedy reply for as long as it follows a label."""
        pack = Pack(self._network, self._recent, (job.prompt[:-1] for job in jobs))
        paths = []
        for job in jobs:
            before = pack.add(job.prompt[:-1])
            (end,) = pack.add(job.prompt[-1:], *before[-1:], fresh=True)
            # A label's last token matters only to show whether the reply stops after it.
            fed = [label if job.max_tokens else label[:-1] for label in job.labels]
            paths.append([[end, *pack.add(tokens, end, fresh=True)] for tokens in fed] or [[end]])
        wanted = sorted({node for job_paths in paths for path in job_paths for node in path})
        logprobs = pack.forward(wanted)
        row = {node: index for index, node in enumerate(wanted)}
        likeliest = logprobs.argmax(dim=-1).tolist()
        outputs = []
        for job, job_paths in zip(jobs, paths, strict=True):
            scores = tuple(
                sum(
                    logprobs[row[node], token].item()
                    for node, token in zip(path, label, strict=False)
                )
                for path, label in zip(job_paths, job.labels, strict=False)
            )
            tokens: list[int] = []
            at: int | None = job_paths[0][0]
            while at is not None and at in row and len(tokens) < job.max_tokens:
                tokens.append(likeliest[row[at]])
                at = None if tokens[-1] in self._stop_tokens else pack.child(at, tokens[-1])
            outputs.append(Output(scores, tuple(tokens)))
        self._recent.append(pack)
        while len(self._recent) > 1 and sum(map(len, self._recent)) > _REMEMBERED_TOKENS:
            self._recent.popleft()
        return outputs

    @torch.inference_mode()
    def _decode(self, jobs: Sequence[Job], open_: dict[int, Output]) -> Iterator[dict[int, Output]]:
        """Carry on from where the replies left their labels, one token each a pass."""
        texts = {
            index: (jobs[index].prompt + output.tokens)[:-1] for index, output in open_.items()
        }
        pack = Pack(self._network, self._recent, texts.values())
        ends = {index: pack.add(tokens)[-1] for index, tokens in texts.items()}
        while open_:
            for index, output in open_.items():
                (ends[index],) = pack.add(output.tokens[-1:], ends[index], fresh=True)
            likeliest = pack.forward([ends[index] for index in open_]).argmax(dim=-1).tolist()
            for index, token in zip(list(open_), likeliest, strict=True):
                open_[index] = open_[index]._replace(tokens=(*open_[index].tokens, token))
            yield self._take_finished(jobs, open_)
