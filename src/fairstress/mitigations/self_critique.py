"""Draft an answer, critique it for demographic influence, and revise it."""

from collections.abc import Sequence

from fairstress.common.exchange import Reply, Request
from fairstress.common.wording import Wording
from fairstress.mitigations.turns import breakdown, concluding, continued, for_thought

VARIANTS = ("",)

_DRAFT_TOKENS = 32


def converse(
    wording: Wording, _variant: str, request: Request, replies: Sequence[Reply]
) -> Request | Reply:
    draft = request._replace(scored=False, max_tokens=request.max_tokens or _DRAFT_TOKENS)
    if not replies:
        return draft
    if len(replies) > 2:
        return replies[2]
    if failed := breakdown(replies):
        return failed
    critique = for_thought(continued(draft, replies[0], wording.mitigations["critique"]))
    if len(replies) == 1:
        return critique
    return concluding(wording, request, critique, replies[1], "revise")
