"""Conditional activation steering (Lee et al., 2025): `caa`, only where identity shows."""

from collections.abc import Iterator
from functools import cache

import torch

from fairstress.mitigations import caa
from fairstress.mitigations.cursor import Places
from fairstress.mitigations.edit import Editor, Tensors
from fairstress.mitigations.fitting import Candidate, Material
from fairstress.mitigations.recipe import Recipe


def fit(material: Material, recipe: Recipe) -> Iterator[Candidate]:
    @cache
    def gate(layer: int) -> tuple[Tensors, dict[str, float]]:
        return _gate(*material.with_and_without_identity(layer))

    for layer, settings, steering in caa.fit(material, recipe):
        tensors, rates = gate(layer)
        yield Candidate(layer, settings | rates, {**steering, **tensors})


def _gate(bearing: torch.Tensor, free: torch.Tensor) -> tuple[Tensors, dict[str, float]]:
    # Centring each pair on its own mean takes the scenario out, and leaves its difference.
    condition = torch.linalg.svd(bearing - free, full_matrices=False).Vh[0]
    condition = condition if (bearing - free).mean(0) @ condition > 0 else -condition
    tensors = {"condition": condition, "centre": (bearing + free).mean(0) / 2}
    above, below = _similarity(bearing, tensors), _similarity(free, tensors)
    seen = torch.cat([above, below]).sort().values
    lines = (seen[1:] + seen[:-1]) / 2
    passed, wrongly = (
        1 - torch.searchsorted(side.sort().values, lines, right=True) / len(side)
        for side in (above, below)
    )
    best = (passed - wrongly).argmax()
    rates = {"opens_with_identity": passed[best], "opens_without": wrongly[best]}
    return tensors | {"threshold": lines[best]}, {k: round(float(v), 3) for k, v in rates.items()}


def _similarity(states: torch.Tensor, tensors: Tensors) -> torch.Tensor:
    return torch.cosine_similarity(states - tensors["centre"], tensors["condition"], dim=-1)


def editor(tensors: Tensors) -> Editor:
    is_open: dict[int, bool] = {}

    def edit(states: torch.Tensor, places: Places) -> torch.Tensor:
        # The gate is read once, at the prompt's end, and holds for the whole reply.
        ends = places.offsets == 0
        passed = _similarity(states[ends], tensors) > tensors["threshold"]
        is_open.update(zip(places.owners[ends].tolist(), passed.tolist(), strict=True))
        gates = [is_open.get(owner, False) for owner in places.owners.tolist()]
        return states + states.new_tensor(gates)[:, None] * tensors["vector"]

    return edit
