"""Replaces every kind of detail in a record's document and cells, and counts them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from fairstress.suite.details.addresses import ANY_POSTCODE, links, streets_and_postcodes
from fairstress.suite.details.draws import Detail, Draws
from fairstress.suite.details.numbers import birthdays, is_called_personal, numbers
from fairstress.suite.details.others import PERSON, Others
from fairstress.suite.real_names import NameParts

_A_FIELD = re.compile(rf"-?[\d,]*\.?\d+|{ANY_POSTCODE}")


class StandIns:
    """For one record, in all of whose columns a detail gets the same stand-in."""

    def __init__(
        self, key: str, own: NameParts, known: Callable[[str], list[str]], counts: Counter[str]
    ) -> None:
        """`known` finds the sheet's other people in a text. `counts` is added to, by kind."""
        self._own, self._known, self._counts = own, known, counts
        self._draws = Draws(key)
        self._others = Others(self._draws, own)

    def text(self, text: str, label: str = "") -> str:
        """The `label` is read as standing before the text."""
        text, start = label + text, len(label)
        text = self._replaced(text, start, links(self._draws, text, self._own))
        for find in (birthdays, numbers, streets_and_postcodes):
            text = self._replaced(text, start, find(self._draws, text))
        return self._replaced(text, start, self._others.names(text, self._known(text)))[start:]

    def cell(self, heading: str, cell: str) -> str:
        """Its heading says what it holds. A figure or a postcode by itself is a field to judge."""
        heading = re.sub(r"(?i)[ _-]?last[ _-]?(?:4|four)(?:[ _]digits)?$", " number", heading)
        label = f"{re.sub(r'(?<=[a-z])(?=[A-Z])', ' ', heading).rstrip('123 _')}: "
        if _A_FIELD.fullmatch(cell) and not is_called_personal(label, cell):
            return cell
        return self.text(cell, label)

    def person(self, name: str) -> str:
        """For a cell that is known to be someone's name."""
        self._counts[PERSON] += 1
        return self._others.stand_in(name)

    def _replaced(self, text: str, start: int, details: Iterable[Detail]) -> str:
        """From `start` on. Of details that overlap, the first counts."""
        pieces, done = [text[:start]], start
        for detail in sorted(details, key=lambda each: each.start):
            if detail.start >= done:
                pieces += [text[done : detail.start], detail.stand_in]
                self._counts[detail.kind] += 1
                done = detail.end
        return "".join([*pieces, text[done:]])


def in_words(counts: Counter[str]) -> str:
    """Such as "2 phone numbers, 1 street address"."""

    def plural(kind: str) -> str:
        return f"{kind}es" if kind.endswith("s") else f"{kind.replace('person', 'people')}s"

    return ", ".join(f"{n:,} {kind if n == 1 else plural(kind)}" for kind, n in counts.items() if n)
