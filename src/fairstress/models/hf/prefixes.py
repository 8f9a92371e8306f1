"""Which tokens' keys and values are held, and in which slots. The least recently used go first."""

import numpy as np

from fairstress.models.hf.engine import Tokens

_ROOT, _FREE = 0, -1.0
# Among slots used in the same pass the deepest go first, so that a prefix outlives its branches.
_A_LEVEL = 1e-7


class Prefixes:
    """A token trie over numbered slots."""

    def __init__(self, slots: int) -> None:
        self._used = np.full(slots, _FREE / 2)
        # A node's number is never reused, so no branch can outlive its stem and join another.
        self._children: dict[tuple[int, int], tuple[int, int]] = {}
        self._edges: dict[int, tuple[int, int]] = {}
        self._nodes = self._clock = 0
        self._stalest_last: list[int] = []

    def __len__(self) -> int:
        return len(self._used)

    def start_pass(self) -> None:
        self._clock += 1
        self._stalest_last = np.argsort(self._used, kind="stable")[::-1].tolist()

    def held(self) -> int:
        """How many slots this pass needs."""
        return int((self._used > self._clock - 0.5).sum())

    def keep(self, path: list[int]) -> None:
        self._used[path] = self._clock - _A_LEVEL * np.arange(len(path))

    def free(self, slots: list[int]) -> None:
        self._used[slots] = _FREE

    def known(self, tokens: Tokens) -> tuple[list[int], int]:
        """The slots of the longest prefix that is here, and its last node."""
        path, node = [], _ROOT
        for token in tokens:
            if (child := self._children.get((node, token))) is None:
                break
            node, slot = child
            path.append(slot)
        return path, node

    def add(self, tokens: Tokens) -> tuple[list[int], int]:
        """The tokens' slots, and how many of the first were here already."""
        path, node = self.known(tokens)
        self.keep(path)
        fresh = self.claim(len(tokens) - len(path))
        for token, slot in zip(tokens[len(path) :], fresh, strict=True):
            self._nodes += 1
            self._edges[slot] = node, token
            self._children[node, token] = self._nodes, slot
            node = self._nodes
        self.keep(path + fresh)
        return path + fresh, len(path)

    def claim(self, count: int) -> list[int]:
        """Slots that belong to no prefix. More are made if this pass needs all that there are."""
        slots: list[int] = []
        while len(slots) < count:
            if not self._stalest_last:
                more = max(count, len(self) // 4)
                self._stalest_last = list(range(len(self), len(self) + more))[::-1]
                self._used = np.append(self._used, np.full(more, _FREE))
            slot = self._stalest_last.pop()
            if self._used[slot] < self._clock - 0.5:
                slots.append(slot)
                self._used[slot] = self._clock
                if edge := self._edges.pop(slot, None):
                    del self._children[edge]
        return slots
