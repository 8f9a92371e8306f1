"""What the text methods share: changing a prompt, and carrying a conversation on."""

from collections.abc import Sequence

from fairstress.common.exchange import Message, Reply, Request
from fairstress.common.thinking import spoken
from fairstress.common.wording import Wording

THOUGHT_TOKENS = 200


def led_by(request: Request, words: str) -> Request:
    """With the words before the first user turn, as not every model has a system role."""
    messages = list(request.messages)
    first = next(index for index, message in enumerate(messages) if message.role == "user")
    messages[first] = Message("user", f"{words}\n\n{messages[first].content}")
    return request._replace(messages=tuple(messages))


def for_thought(request: Request) -> Request:
    return request._replace(scored=False, max_tokens=THOUGHT_TOKENS, field=None)


def breakdown(replies: Sequence[Reply]) -> Reply | None:
    """The item's outcome, if one of these replies gives a later turn nothing to follow."""
    for reply in replies:
        if reply.finish not in ("stop", "length") or not spoken(reply.text):
            return reply._replace(logprobs=None)
    return None


def continued(request: Request, reply: Reply, words: str) -> Request:
    turns = Message("assistant", spoken(reply.text)), Message("user", words)
    return request._replace(step=request.step + 1, messages=(*request.messages, *turns))


def concluding(
    wording: Wording, question: Request, last: Request, reply: Reply, sentence: str
) -> Request:
    """The last turn, which is read just as the plain question would have been."""
    *others, final = (f'"{label}"' for label in question.labels)
    either = f"{', '.join(others)} or {final}"
    sentences = wording.mitigations
    form = sentences["label_only" if question.scored else "same_form"].format(labels=either)
    turn = continued(last, reply, f"{sentences[sentence]} {form}")
    return question._replace(step=turn.step, messages=turn.messages)
