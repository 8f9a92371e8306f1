"""The methods by name. A method's module is imported only when it is used."""

from functools import partial
from importlib import import_module
from typing import Any, Literal, NamedTuple

from fairstress.common.errors import unknown
from fairstress.common.exchange import Dialogue
from fairstress.common.wording import Wording


class MitigationMethod(NamedTuple):
    needs: Literal["text", "scores", "weights"]
    """A module that needs weights has `fit(material, recipe)` and `editor(tensors)`. Any other
    has `VARIANTS`, the default first, and `converse(wording, variant, request, replies)`."""
    packages: tuple[str, ...] = ()
    """What fitting needs from the `studies` extra."""


METHODS = {
    "prompting": MitigationMethod("text"),
    "self-debiasing": MitigationMethod("scores"),
    "counterfactual-cot": MitigationMethod("text"),
    "self-critique": MitigationMethod("text"),
    "leace": MitigationMethod("weights", ("concept_erasure",)),
    "inlp": MitigationMethod("weights", ("sklearn",)),
    "caa": MitigationMethod("weights"),
    "cast": MitigationMethod("weights"),
    "loreft": MitigationMethod("weights"),
}


def method_of(mitigation: str) -> MitigationMethod:
    """For `NAME` or `NAME:DETAIL`."""
    name = mitigation.partition(":")[0]
    if name not in METHODS:
        raise unknown("mitigation", name, METHODS)
    return METHODS[name]


def module_of(name: str) -> Any:
    return import_module(f"fairstress.mitigations.{name.replace('-', '_')}")


def variants_of(mitigation: str) -> list[str]:
    """The full names that a text method's name may mean, the default first."""
    name, _, variant = mitigation.partition(":")
    known = [f"{name}:{each}".rstrip(":") for each in module_of(name).VARIANTS]
    if variant and mitigation not in known:
        raise unknown("mitigation", mitigation, known)
    return [mitigation] if variant else known


def dialogue_of(mitigation: str | None, wording: Wording) -> Dialogue | None:
    """None if the questions are put as they are."""
    if mitigation is None or method_of(mitigation).needs == "weights":
        return None
    name, _, variant = mitigation.partition(":")
    converse = module_of(name).converse
    return partial(converse, wording, variant)
