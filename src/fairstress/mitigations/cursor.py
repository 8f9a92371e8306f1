"""Tells forward hooks where the replies are in the pass that is under way."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import torch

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
