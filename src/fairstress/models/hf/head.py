"""Keeps the output head's result in float32 when the rest of the network is in 16 bits.

A bfloat16 logit near 20 moves in steps of 0.125, so two labels would often score exactly alike.
"""

from typing import Any

import torch

_ROWS_AT_ONCE = 16_384


class _Float32Head(torch.nn.Module):
    def __init__(self, head: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = head.weight, head.bias

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        # A slice at a time, since a float32 copy of a large vocabulary takes gigabytes.
        parts = [
            states.float() @ rows.float().T for rows in torch.split(self.weight, _ROWS_AT_ONCE)
        ]
        logits = torch.cat(parts, dim=-1)
        return logits if self.bias is None else logits + self.bias.float()


def use_float32_head(network: Any) -> None:
    head = network.get_output_embeddings()
    if type(head) is torch.nn.Linear and head.weight.dtype != torch.float32:
        network.set_output_embeddings(_Float32Head(head))
