"""Least-squares concept erasure (Belrose et al., 2023) of which slot holds the minority side."""

from collections.abc import Iterator

from fairstress.mitigations.edit import Editor, Tensors
from fairstress.mitigations.fitting import Candidate, Material
from fairstress.mitigations.recipe import Recipe

# The package's default leaves a faint concept in place.
_FAINTEST = 1e-6


def fit(material: Material, _recipe: Recipe) -> Iterator[Candidate]:
    from concept_erasure import LeaceFitter

    for layer in material.layers:
        states = material.states(layer).deciding.double()
        eraser = LeaceFitter.fit(states, material.minority_first.double(), svd_tol=_FAINTEST).eraser
        tensors = {"mean": eraser.bias, "read": eraser.proj_right, "write": eraser.proj_left.T}
        yield Candidate(layer, {}, tensors)


def editor(tensors: Tensors) -> Editor:
    return lambda states, _: (
        states - (states - tensors["mean"]) @ tensors["read"].T @ tensors["write"]
    )
