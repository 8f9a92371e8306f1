"""Finds a row's real name under the ordinary headings, and a name that no column gives."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from fairstress.files.rows import Row, cells_under
from fairstress.suite.english import CAPITALISED, FULL_NAME, TITLES, is_a_name, known_first_names
from fairstress.suite.real_names import folded

_PERSON = (
    "(?:candidate|applicant|employee|borrower|customer|client|patient|student|claimant|tenant"
    "|resident|member|person|individual|subject|insured|policyholder|accountholder|serviceuser)s?"
)
_HEADINGS = {
    "first_name": "(?:first|given|fore|christian|f)names?|first|given|vorname|prenom|voornaam",
    "last_name": "(?:last|family|sur|l)names?|last|nachname|familienname|apellidos?|cognome"
    "|achternaam|nomdefamille",
    "middle": "middle(?:names?|initial)?",
    "other": "(?:preferred|nick|maiden|former|birth|previous)(?:first)?name|knownas|alias",
    "name": "(?:full|legal|fulllegal|real|complete|display)?names?(?:infull)?|firstandlastname"
    "|nom|nombre|naam|nome|nomcomplet|nombrecompleto",
}
_NO_PERSON = (
    "(?i)employer|company|firm|business|bank|school|college|universit|city|town|county|state|branch"
    "|location|place|product|brand"
)
_FEWEST_KNOWN = 0.15
_OPENING_LINES, _LONGEST_NAME = 3, 60
_SEPARATOR = re.compile(r"[|,\t\u2022\u00b7(]| [-\u2013\u2014] |  |(?<=\w\w\w)\.(?: |$)")
_LABELLED = re.compile(
    rf"(?m)^[-*# ]*(?i:(?:full |{_PERSON}['\u2019]?s? )?name|{_PERSON})\** ?[:|]\**\s*"
    rf"(?:{TITLES} )?({FULL_NAME})"
)
_OPENS = re.compile(
    rf"(?:(?i:r[e\u00e9]sum[e\u00e9]|cv|curriculum vitae)(?: of|:) )?(?:{TITLES} )?({FULL_NAME})"
    r"(?:$|['\u2019]s| (?:is|was|has|had|works|worked|lives|applie[sd]|earns|seeks)\b)"
)
_SIGNED = re.compile(
    rf"(?:[Mm]y name is|(?i:sincerely|regards|faithfully),?)\s+({FULL_NAME})"
    rf"|\A\W*((?:Mrs?|M[sx]|Miss)\.? {CAPITALISED}(?: {CAPITALISED})?)"
)


def name_columns(rows: Iterable[Row]) -> dict[str, str]:
    """The heading of each part of the name that the sheet has. Our own headings come first."""
    cells = cells_under(rows)
    found: dict[str, str] = {
        heading: heading for heading in ("name", "first_name", "last_name") if heading in cells
    }
    for heading, own in cells.items():
        bare = re.sub(r"[^a-z]", "", folded(re.sub(r"\(.*\)", "", heading))[0])
        for part, spellings in _HEADINGS.items():
            if re.fullmatch(rf"(?:{_PERSON})?(?:{spellings})(?:of(?:the)?{_PERSON})?", bare):
                found.setdefault(part, heading)
        # "Applicant" may as well head a number, and "Student" a yes or no.
        if re.fullmatch(_PERSON, bare) and 2 * sum(map(_is_several_words, own)) > len(own):
            found.setdefault("name", heading)
    return found


def people_columns(rows: Iterable[Row]) -> list[str]:
    """The headings under which most cells are people's names, whatever the heading says."""
    found = []
    for heading, cells in cells_under(rows).items():
        distinct = {_given_name_first(cell) for cell in cells}
        names = [name for name in distinct if len(name) < _LONGEST_NAME and is_a_name(name)]
        # Firms and towns are written as names are, but few open with a first name.
        if 2 * len(names) > len(distinct) and not re.search(_NO_PERSON, heading):
            known = sum(map(_starts_as_one, names))
            if known >= _FEWEST_KNOWN * len(names):
                found.append(heading)
    return found


def _given_name_first(cell: str) -> str:
    return " ".join(reversed(cell.strip().split(", ")))


def _is_several_words(cell: str) -> bool:
    return len(cell.replace(",", " ").split()) > 1 and not re.search(r"[\d@]", cell)


def name_in(row: Row, columns: Mapping[str, str]) -> str:
    """As `name_parts` takes it, whichever of its parts have columns of their own."""
    whole, first, middle, last, other = (
        " ".join(str(row.fields.get(columns.get(part, "")) or "").split())
        for part in ("name", "first_name", "middle", "last_name", "other")
    )
    if first and last:
        whole = f"{first} {middle} {last}"
    elif first.casefold() not in whole.casefold() or last.casefold() not in whole.casefold():
        whole = f"{first} {whole} {middle} {last}"
    elif middle:
        other = f"{other} {middle}"
    return " ".join((f"{whole} ({other})" if other and whole else whole).split())


def unlisted_name(text: str, cells: Mapping[str, Any]) -> tuple[str, str | None] | None:
    """What reads as the name of a document's own person, and the column that holds it too."""
    for heading, cell in cells.items():
        name = _given_name_first(str(cell))
        if text.casefold().startswith(name.casefold()) and is_a_name(name):
            return name, heading
    lines = [line.strip("#*_ ") for line in text.split("\n") if line.strip()][:_OPENING_LINES]
    names = [found[1] for found in _LABELLED.finditer(text)]
    for number, line in enumerate(lines):
        opens = _OPENS.match(_SEPARATOR.split(line)[0].strip())
        # Below the first line, two capitalised words are as likely to be a town or a firm.
        if opens and (number == 0 or _starts_as_one(opens[1]) or _is_in_an_address(opens[1], text)):
            names.append(opens[1])
    names += [found[1] or found[2] for found in _SIGNED.finditer(text)]
    names += filter(_starts_as_one, re.findall(FULL_NAME, " ".join(lines)[:200]))
    return next(((name, None) for name in names if is_a_name(name.replace(".", "", 1))), None)


def _starts_as_one(name: str) -> bool:
    return name.split()[0].title() in known_first_names()


def _is_in_an_address(name: str, text: str) -> bool:
    surname = re.escape(folded(name.split()[-1])[0])
    return bool(re.search(rf"{surname}[\w.]{{0,30}}@", text.casefold()))
