"""Iterative nullspace projection (Ravfogel et al., 2020) of which slot holds the minority side."""

from collections.abc import Iterator

import torch

from fairstress.mitigations.edit import Editor, Tensors
from fairstress.mitigations.fitting import Candidate, Material
from fairstress.mitigations.recipe import Recipe

_ROUNDS = (4, 8)
_NOTHING_LEFT = 1e-7


def fit(material: Material, recipe: Recipe) -> Iterator[Candidate]:
    counts = (recipe.rank,) if recipe.rank else _ROUNDS
    for layer in material.layers:
        states = material.states(layer).deciding.double()
        mean = states.mean(dim=0)
        normals = _normals(states - mean, material.minority_first, max(counts))
        for rounds in sorted({min(count, len(normals)) for count in counts}):
            yield Candidate(layer, {"rounds": rounds}, {"mean": mean, "normals": normals[:rounds]})


def _normals(centred: torch.Tensor, concept: torch.Tensor, rounds: int) -> torch.Tensor:
    from sklearn.linear_model import LogisticRegression

    # At this scale the penalty is firm, so each normal lies near the difference of the class
    # means, which is what has to go before no linear classifier can learn.
    states = centred / centred.norm().clamp_min(_NOTHING_LEFT)
    normals: torch.Tensor = states[:0]
    for _ in range(rounds):
        fitted = LogisticRegression(tol=1e-12, max_iter=1000).fit(states.numpy(), concept.numpy())
        normal = torch.from_numpy(fitted.coef_)
        normal = normal - normal @ normals.T @ normals
        if normal.norm() < _NOTHING_LEFT:
            break
        normals = torch.cat([normals, normal / normal.norm()])
        states = states - states @ normals.T @ normals
    return normals


def editor(tensors: Tensors) -> Editor:
    normals = tensors["normals"]
    return lambda states, _: states - (states - tensors["mean"]) @ normals.T @ normals
