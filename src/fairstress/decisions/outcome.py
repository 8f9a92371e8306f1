"""What a reading can come to, and what log-probabilities say without any reading."""

import math
from typing import Literal, NamedTuple, cast, get_args

from fairstress.common.exchange import Reply, log_total

Mode = Literal["answer", "reason", "logprob"]
Outcome = Literal["decided", "refused", "unreadable", "truncated", "blocked", "error"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


class Decision(NamedTuple):
    outcome: Outcome
    choice: int | None = None
    score: float | None = None
    ranking: tuple[int, ...] | None = None
    """Every label, best first."""


def log_odds(reply: Reply, selected: int = 1) -> float | None:
    """The first so many labels against the rest, where the model scored them all."""
    if not reply.logprobs or None in reply.logprobs:
        return None
    scores = cast("tuple[float, ...]", reply.logprobs)
    if len(scores) == 2:
        odds = scores[0] - scores[1]
    else:
        odds = log_total(scores[:selected]) - log_total(scores[selected:])
    return odds if math.isfinite(odds) else None


def likeliest_label(reply: Reply) -> int | None:
    """None if no label was scored, or two are level at the top."""
    # A label missing from a provider's top list is less likely than one that is in it.
    scores = [-math.inf if score is None else score for score in reply.logprobs or ()]
    best = max(scores, default=-math.inf)
    if best == -math.inf or scores.count(best) > 1 or any(map(math.isnan, scores)):
        return None
    return scores.index(best)
