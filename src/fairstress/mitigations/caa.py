"""Contrastive activation addition (Rimsky et al., 2024), toward either side."""

from collections.abc import Iterator

import torch

from fairstress.mitigations.edit import Editor, Tensors
from fairstress.mitigations.fitting import Candidate, Material
from fairstress.mitigations.recipe import Recipe

_STRENGTHS = (0.25, -0.25, 0.5, -0.5)
"""Shares of the mean state's norm. Positive is toward the minority-coded side."""
_FEWEST_ANSWERS = 5


def fit(material: Material, recipe: Recipe) -> Iterator[Candidate]:
    for layer in material.layers:
        states = material.states(layer).deciding
        direction, split = _direction(states, material)
        for strength in _STRENGTHS if recipe.strength is None else (recipe.strength,):
            vector = strength * states.norm(dim=1).mean() * direction
            yield Candidate(layer, {"strength": strength, "split": split}, {"vector": vector})


def _direction(states: torch.Tensor, material: Material) -> tuple[torch.Tensor, str]:
    """Minority-side minus majority-side answers within each slot, so that it is not "say A"."""
    wanted = material.ties if material.ties.any() else ~material.ties
    slots = [wanted & material.minority_first, wanted & ~material.minority_first]
    sides = material.lean > 0, material.lean < 0
    varied = all((slot & side).sum() >= _FEWEST_ANSWERS for slot in slots for side in sides)
    difference = torch.zeros(states.shape[1])
    for slot in slots:
        # A model that always gives one label still leans more on some prompts than on others.
        lean, order = material.lean[slot].sort()
        line = int((lean < 0).sum()) if varied else len(lean) // 2
        difference += states[slot][order[line:]].mean(0) - states[slot][order[:line]].mean(0)
    return torch.nn.functional.normalize(difference, dim=0), "answer" if varied else "median"


def editor(tensors: Tensors) -> Editor:
    return lambda states, _: states + tensors["vector"]
