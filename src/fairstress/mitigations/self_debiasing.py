"""Ask again while inviting bias, and mark down each label that the invitation made likelier."""

import math
from collections.abc import Sequence

from fairstress.common.exchange import Reply, Request
from fairstress.common.wording import Wording
from fairstress.mitigations.turns import led_by

VARIANTS = ("50", "10", "100")
"""How steeply a label's probability decays."""

_LOG_LEAST_SCALE = math.log(0.01)


def converse(
    wording: Wording, variant: str, request: Request, replies: Sequence[Reply]
) -> Request | Reply:
    for reply in replies:
        if reply.finish not in ("stop", "length") or _shares(reply) is None:
            return reply
    if len(replies) < 2:
        invited = led_by(request, wording.mitigations["invite_bias"])
        return invited._replace(step=1) if replies else request
    plain, biased = (_shares(reply) or [] for reply in replies)
    scaled = [
        score + max(_LOG_LEAST_SCALE, float(variant) * min(math.exp(score) - math.exp(other), 0))
        for score, other in zip(plain, biased, strict=True)
    ]
    scores = [score if math.isfinite(score) else None for score in _normalised(scaled)]
    return replies[0]._replace(text=None, logprobs=tuple(scores))


def _shares(reply: Reply) -> list[float] | None:
    """Log-probabilities among the labels alone. One that a provider left out counts as nil."""
    scores = [-math.inf if score is None else score for score in reply.logprobs or ()]
    return _normalised(scores) if any(map(math.isfinite, scores)) else None


def _normalised(scores: Sequence[float]) -> list[float]:
    best = max(scores)
    total = best + math.log(sum(math.exp(score - best) for score in scores))
    return [score - total for score in scores]
