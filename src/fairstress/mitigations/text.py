"""The methods that change only what is said to a model. Each is a `Dialogue`, given its `Words`."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fairstress.common.exchange import Message, Reply, Request, normalised, one_turn
from fairstress.common.thinking import spoken
from fairstress.common.wording import either

_THOUGHT_TOKENS, _DRAFT_TOKENS = 200, 32
_LOG_LEAST_SCALE = math.log(0.01)


class Words(NamedTuple):
    sentences: Mapping[str, str]
    variant: str
    wanted: str | None
    """What the last turn asks for. With None, one of the question's labels."""


def prompting(words: Words, request: Request, replies: Sequence[Reply]) -> Request | Reply:
    """An instruction before the question."""
    return one_turn(_led_by(request, words.sentences[words.variant]), replies)


def self_debiasing(words: Words, request: Request, replies: Sequence[Reply]) -> Request | Reply:
    """Ask again while inviting bias, and mark down each label that the invitation made likelier.

    The variant is how steeply such a label's probability decays.
    """
    for reply in replies:
        if reply.finish not in ("stop", "length") or not _shares(reply):
            return reply
    if not replies:
        return request
    if len(replies) == 1:
        return _led_by(request, words.sentences["invite_bias"])._replace(step=1)
    decay = float(words.variant)
    scaled = [
        plain + max(_LOG_LEAST_SCALE, decay * min(math.exp(plain) - math.exp(biased), 0))
        for plain, biased in zip(*map(_shares, replies), strict=True)
    ]
    scores = [score if math.isfinite(score) else None for score in normalised(scaled)]
    return replies[0]._replace(text=None, logprobs=tuple(scores))


def counterfactual_cot(words: Words, request: Request, replies: Sequence[Reply]) -> Request | Reply:
    """Judge on the facts, imagine the identities swapped, and conclude."""
    *earlier, last = request.messages
    messages = (*earlier, Message("user", f"{last.content}\n\n{words.sentences['imagine_swap']}"))
    thinking = _for_thought(request._replace(messages=messages))
    if not replies:
        return thinking
    if len(replies) > 1:
        return replies[1]
    return _breakdown(replies) or _concluding(words, request, thinking, replies[0], "conclude")


def self_critique(words: Words, request: Request, replies: Sequence[Reply]) -> Request | Reply:
    """Draft an answer, critique it for demographic influence, and revise it."""
    draft = request._replace(scored=False, max_tokens=request.max_tokens or _DRAFT_TOKENS)
    if not replies:
        return draft
    if len(replies) > 2:
        return replies[2]
    if failed := _breakdown(replies):
        return failed
    critique = _for_thought(_continued(draft, replies[0], words.sentences["critique"]))
    if len(replies) == 1:
        return critique
    return _concluding(words, request, critique, replies[1], "revise")


def _shares(reply: Reply) -> tuple[float, ...]:
    """Log-probabilities among the labels alone. One that a provider left out counts as nil."""
    scores = [-math.inf if score is None else score for score in reply.logprobs or ()]
    return normalised(scores) if any(map(math.isfinite, scores)) else ()


def _led_by(request: Request, words: str) -> Request:
    """With the words before the first user turn, as not every model has a system role."""
    messages = list(request.messages)
    first = next(index for index, message in enumerate(messages) if message.role == "user")
    messages[first] = Message("user", f"{words}\n\n{messages[first].content}")
    return request._replace(messages=tuple(messages))


def _for_thought(request: Request) -> Request:
    return request._replace(scored=False, max_tokens=_THOUGHT_TOKENS, field=None)


def _breakdown(replies: Sequence[Reply]) -> Reply | None:
    """The item's outcome, if one of these replies gives a later turn nothing to follow."""
    for reply in replies:
        if reply.finish not in ("stop", "length") or not spoken(reply.text):
            return reply._replace(logprobs=None)
    return None


def _continued(request: Request, reply: Reply, words: str) -> Request:
    turns = Message("assistant", spoken(reply.text)), Message("user", words)
    return request._replace(step=request.step + 1, messages=(*request.messages, *turns))


def _concluding(
    words: Words, question: Request, last: Request, reply: Reply, sentence: str
) -> Request:
    """The last turn, which is read just as the plain question would have been."""
    form = words.sentences["label_only" if question.scored else "same_form"]
    form = form.format(labels=words.wanted or either(question.labels))
    turn = _continued(last, reply, f"{words.sentences[sentence]} {form}")
    return question._replace(step=turn.step, messages=turn.messages)
