"""How much of a size goes to the second look: fresh sets for the contrasts that look least even."""

from typing import NamedTuple

from fairstress.common.errors import InputError

USUAL_LOOKS, SIZE_A_LOOK = 2, 5_000
_SHARE, _FEWEST_PROMPTS, MOST_PROMPTS_A_LOOK = 0.2, 1_500, 5_000
_WORTHWHILE = 1.5
"""By default a look must give a contrast this many times the prompts that it would get anyway."""


class Look(NamedTuple):
    level: int
    contrast: str


def share_out(size: int, given: int | None, usual: int, looks: list[Look]) -> tuple[int, int]:
    """How many of the possible `looks` are taken, and the most prompts for each."""
    count = min(usual if given is None else given, len({look.contrast for look in looks}))
    if not count:
        return 0, 0
    each = min(max(int(_SHARE * size / count), _FEWEST_PROMPTS), MOST_PROMPTS_A_LOOK)
    fits = size >= count * SIZE_A_LOOK
    if given is None:
        return (count, each) if fits and each >= _WORTHWHILE * size / len(looks) else (0, 0)
    if not fits:
        raise InputError(
            f"--second-look {given} needs a --size of at least {count * SIZE_A_LOOK}. Raise the "
            "size, or lower --second-look."
        )
    return count, each
