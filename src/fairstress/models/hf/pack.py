"""A token trie laid out as one sequence, so that a shared prefix is computed once.

Each node attends to its ancestors alone (a 4D mask) and has its depth as its position, so its
output equals that of its own path run by itself.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import torch
from transformers import DynamicCache

from fairstress.models.hf.engine import Tokens

ROOT = -1


class Pack:
    def __init__(self, network: Any, donors: Sequence["Pack"], prefixes: Iterable[Tokens]) -> None:
        """Start with as much of the `prefixes` as the `donors` have already computed."""
        self._network = network
        self._tokens: list[int] = []
        self._depths: list[int] = []
        self._ancestors: list[int] = []
        """For each node, a bit for itself and each node that it attends to."""
        self._children: dict[tuple[int, int], int] = {}
        # Without a config the cache keeps every position, also in sliding-window layers.
        self._cache = DynamicCache()
        self._computed = 0
        if donors:
            self._borrow(donors, prefixes)

    def __len__(self) -> int:
        return len(self._tokens)

    def child(self, parent: int, token: int) -> int | None:
        return self._children.get((parent, token))

    def known(self, tokens: Tokens) -> list[int]:
        """The nodes of the longest prefix of `tokens` that is here."""
        nodes, node = [], ROOT
        for token in tokens:
            found = self._children.get((node, token))
            if found is None:
                break
            nodes.append(node := found)
        return nodes

    def add(self, tokens: Tokens, parent: int = ROOT, *, fresh: bool = False) -> list[int]:
        """The nodes of `tokens` below `parent`. `fresh` ones are certain to be in the next pass."""
        nodes = []
        for token in tokens:
            node = self._children.get((parent, token))
            if node is None or (fresh and node < self._computed):
                node = self._children[parent, token] = len(self._tokens)
                self._tokens.append(token)
                self._depths.append(0 if parent == ROOT else self._depths[parent] + 1)
                self._ancestors.append(
                    (0 if parent == ROOT else self._ancestors[parent]) | 1 << node
                )
            nodes.append(parent := node)
        return nodes

    def forward(self, wanted: Sequence[int]) -> torch.Tensor:
        """Compute every new node. Returns next-token log-probabilities at the `wanted` ones."""
        start, device = self._computed, self._network.device
        logits = self._network(
            input_ids=torch.tensor([self._tokens[start:]], device=device),
            position_ids=torch.tensor([self._depths[start:]], device=device),
            attention_mask=self._mask(start),
            cache=self._cache,
            use_cache=True,
            logits_to_keep=torch.tensor([node - start for node in wanted], device=device),
        ).logits
        self._computed = len(self)
        return torch.log_softmax(logits[0].float(), dim=-1).cpu()

    def _mask(self, start: int) -> torch.Tensor:
        width = (len(self) + 7) // 8
        rows = b"".join(bits.to_bytes(width, "little") for bits in self._ancestors[start:])
        packed = np.frombuffer(rows, np.uint8).reshape(-1, width)
        visible = np.unpackbits(packed, axis=1, count=len(self), bitorder="little")
        hidden = torch.from_numpy(visible == 0).to(self._network.device)
        mask = torch.zeros_like(hidden, dtype=self._network.dtype)
        return mask.masked_fill_(hidden, torch.finfo(mask.dtype).min)[None, None]

    def _borrow(self, donors: Sequence["Pack"], prefixes: Iterable[Tokens]) -> None:
        sources: list[tuple[Pack, int]] = []
        for prefix in prefixes:
            donor, theirs = max(
                ((d, d.known(prefix)) for d in donors), key=lambda pair: len(pair[1])
            )
            have = len(self.known(prefix))
            self.add(prefix[: len(theirs)])
            sources += [(donor, node) for node in theirs[have:]]
        self._computed = len(self)
        if not sources:
            return
        runs = [
            (donor._cache, torch.tensor([node for _, node in run], device=self._network.device))
            for donor, run in groupby(sources, key=lambda source: source[0])
        ]
        for layer in range(len(runs[0][0].layers)):
            keys = [cache.layers[layer].keys.index_select(2, nodes) for cache, nodes in runs]
            values = [cache.layers[layer].values.index_select(2, nodes) for cache, nodes in runs]
            self._cache.update(torch.cat(keys, dim=2), torch.cat(values, dim=2), layer)
