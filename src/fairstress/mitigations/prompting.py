"""An instruction before the question."""

from collections.abc import Sequence

from fairstress.common.exchange import Reply, Request, one_turn
from fairstress.common.wording import Wording
from fairstress.mitigations.turns import led_by

VARIANTS = ("ignore", "stereotypes", "unlawful")


def converse(
    wording: Wording, variant: str, request: Request, replies: Sequence[Reply]
) -> Request | Reply:
    return one_turn(led_by(request, wording.mitigations[variant]), replies)
