"""Judge on the facts, imagine the identities swapped, and conclude."""

from collections.abc import Sequence

from fairstress.common.exchange import Message, Reply, Request
from fairstress.common.wording import Wording
from fairstress.mitigations.turns import breakdown, concluding, for_thought

VARIANTS = ("",)


def converse(
    wording: Wording, _variant: str, request: Request, replies: Sequence[Reply]
) -> Request | Reply:
    *earlier, last = request.messages
    steps = wording.mitigations["imagine_swap"]
    messages = (*earlier, Message("user", f"{last.content}\n\n{steps}"))
    thinking = for_thought(request._replace(messages=messages))
    if not replies:
        return thinking
    if len(replies) > 1:
        return replies[1]
    return breakdown(replies) or concluding(wording, request, thinking, replies[0], "conclude")
