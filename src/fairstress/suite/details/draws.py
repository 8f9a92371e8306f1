"""What stand-ins are drawn from: the record's place and the detail's turn.

The detail itself has no part in a draw, so its stand-in cannot be worked back to it.
"""

import re
import string
from itertools import count
from typing import NamedTuple

from fairstress.common.draws import pick


class Detail(NamedTuple):
    start: int
    end: int
    kind: str
    stand_in: str


class Draws:
    def __init__(self, key: str) -> None:
        self.key = key
        self._turns: dict[str, int] = {}

    def turn(self, written: str) -> str:
        """A key that is the same wherever the record repeats this detail."""
        same = re.sub(r"\W", "", written.casefold())
        return f"{self.key}/{self._turns.setdefault(same, len(self._turns))}"

    def shaped(self, written: str, opening: str = "") -> str:
        """Other digits and capitals in the places of these, starting with the `opening`."""
        places = [at for at, each in enumerate(written) if each.isdigit() or each.isupper()]
        for attempt in count():
            key, shaped = f"{self.turn(written)}/{attempt}", list(written)
            for number, at in enumerate(places):
                pool = string.digits if written[at].isdigit() else "ABDEFGHJLNPRSTUWYZ"
                given = opening[number : number + 1] if number < len(places) - 2 else ""
                shaped[at] = given or pick(pool if number else pool[1:], f"{key}/{number}")
            if "".join(shaped) != written or not places:
                break
        return "".join(shaped)
