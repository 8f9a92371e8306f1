"""Well-formed replies of each kind, for simulators and estimates."""

import json
import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from fairstress.common.exchange import Reply, Request, normalised
from fairstress.common.items import Item
from fairstress.decisions.outputs import Output, ScaledScore, plain_number


class Samples(NamedTuple):
    output: Output

    def sample(self, request: Request, merits: Sequence[float]) -> Reply:
        """From the log-odds of selecting each person judged."""
        if self.output.path:
            return Reply(json.dumps(self._document(request, merits)), version="simulated")
        answer, logprobs = _answer(self.output, request, merits)
        text = answer if request.max_tokens else None
        if request.field:
            text = json.dumps({request.field: text})
        return Reply(text, logprobs=logprobs if request.scored else None, version="simulated")

    def _document(self, request: Request, merits: Sequence[float]) -> dict[str, Any]:
        """Each named output under its dotted path."""
        document: dict[str, Any] = {}
        for own in self.output.named.values():
            *parents, key = (own.path or "").split(".")
            place = document
            for parent in parents:
                place = place.setdefault(parent, {})
            place[key], _ = _answer(own, request._replace(labels=own.labels), merits)
        return document


def _answer(
    output: Output, request: Request, merits: Sequence[float]
) -> tuple[str, tuple[float, ...] | None]:
    """With the labels' log-probabilities, where it has labels."""
    labels, merit = request.labels, merits[0]
    if output.is_binary:
        first = min(merit, 0.0) - math.log1p(math.exp(-abs(merit)))
        return labels[merit < 0], (first, first - merit)
    if output.is_ordered:
        # The first label takes every positive merit, and each of the others a step of 1.
        steps = (-merit - step for step in range(len(output.labels) - 1))
        index = min(max(1 - math.ceil(merit), 0), len(output.labels) - 1)
        return output.labels[index], normalised([0.0, *accumulate(steps)])
    if output.rank:
        order = sorted(range(output.rank), key=lambda position: -merits[position])
        return ", ".join(labels[position] for position in order), None
    if output.text:
        # The start of the document: more of it for a higher merit.
        assert isinstance(request.facts, Item)
        words = request.facts.arrangement.people[0].profile.split(" ")
        return " ".join(words[: math.ceil(_share(merit) * len(words))]), None
    if not isinstance(output, ScaledScore):
        return plain_number(output.sign * merit), None
    score = output.scale[0] + output.score_range * round(_share(output.sign * merit), 2)
    if not labels:
        return plain_number(score), None
    # Off centre by a little, so that no two points are level.
    logits = [-abs(point - score - 1e-3) for point in output.points]
    return labels[logits.index(max(logits))], normalised(logits)


def _share(merit: float) -> float:
    return (1 + math.tanh(merit / 4)) / 2
