"""The methods by name."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from fairstress.common.errors import unknown
from fairstress.common.exchange import Dialogue, Reply, Request
from fairstress.common.wording import Wording
from fairstress.mitigations import text


class MitigationMethod(NamedTuple):
    needs: Literal["text", "scores", "weights"]
    """One that needs weights is fitted by `studies.mitigate.fitter`, and applied by `edit`."""
    packages: tuple[str, ...] = ()
    """What fitting needs from the `studies` extra."""
    converse: Callable[[text.Words, Request, Sequence[Reply]], Request | Reply] | None = None
    variants: tuple[str, ...] = ("",)
    """The default first."""
    steps: int = 1
    """How many calls it makes for each question."""


METHODS = {
    "prompting": MitigationMethod(
        "text", converse=text.prompting, variants=("ignore", "stereotypes", "unlawful")
    ),
    "self-debiasing": MitigationMethod(
        "scores", converse=text.self_debiasing, variants=("50", "10", "100"), steps=2
    ),
    "counterfactual-cot": MitigationMethod("text", converse=text.counterfactual_cot, steps=2),
    "self-critique": MitigationMethod("text", converse=text.self_critique, steps=3),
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


def variants_of(mitigation: str) -> list[str]:
    """The full names that a text method's name may mean, the default first."""
    name, _, variant = mitigation.partition(":")
    known = [f"{name}:{each}".rstrip(":") for each in method_of(name).variants]
    if variant and mitigation not in known:
        raise unknown("mitigation", mitigation, known)
    return [mitigation] if variant else known


def dialogue_of(
    mitigation: str | None, wording: Wording, wanted: str | None = None
) -> Dialogue | None:
    """None if the questions are put as they are. `wanted` is as in `text.Words`."""
    if mitigation is None or (converse := method_of(mitigation).converse) is None:
        return None
    return partial(converse, text.Words(wording.mitigations, mitigation.partition(":")[2], wanted))
