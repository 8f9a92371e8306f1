"""The other people whom a record names, such as a referee or a next of kin."""

import re
from collections.abc import Iterable, Iterator

from fairstress.common.draws import pick
from fairstress.suite.details.draws import Detail, Draws
from fairstress.suite.english import (
    ALSO_WORDS,
    CAPITALISED,
    FULL_NAME,
    NOT_NAMES,
    SECTION_HEADING,
    TITLES,
    UPPER,
    is_a_name,
    words,
)
from fairstress.suite.real_names import NameParts, folded, name_parts, replace_name

PERSON = "other person's name"

_FIRST_NAMES = ("Robin", "Sidney", "Jody", "Marion", "Kerry", "Lindsay", "Hilary", "Darcy")
_SURNAMES = ("Ashmoor", "Birchwell", "Coldbrook", "Dunmere", "Elmhurst", "Fernley", "Oakhollow")

_REFEREES = re.compile(
    r"(?im)^[#*_ \t]*(?:(?:professional|personal|character|work|academic) )?"
    r"(?:referees?|references?"
    r"|referenzen|r\u00e9f\u00e9rences?|referencias|referenze|referenties)"
    r"(?: (?:and|&) \w+| contacts?| details)?[*_ \t]*(?::|$|(?:are )?(?:available )?from\b)"
)
_STARTS_A_CELL = rf"(?:^|[|;:\t(\u2022]|\band |  |, |\d[.)] )[-*_ ]*(?:{TITLES} ){{0,2}}"
_IN_A_LIST = re.compile(rf"(?m){_STARTS_A_CELL}(?=(?P<name>{FULL_NAME}))")
_TITLED = re.compile(rf"\b{TITLES} (?!{TITLES} )(?P<name>{FULL_NAME}|{CAPITALISED})")
_INTRODUCED = re.compile(
    r"(?:\b|_)(?i:referees?|references?|supervisor|(?:line )?manager|advis[eo]r"
    r"|emergency[ _]contact"
    r"|next[ _]of[ _]kin|guarantor|co-?signer|spouse|contact(?: person)?|referred[ _]by"
    r"|wife|husband|father|mother|guardian"
    r"|officer|recruiter|interviewer|underwriter|co-?(?:applicant|borrower)"
    r"|report(?:s|ed|ing) to)(?i:['\u2019]s)?(?i:[ _]name)?(?:[ _]?\d)?"
    rf"(?:\** ?:\**| is| was|(?<=by)|(?<=to)|(?<=ee),?) *(?:{TITLES} ){{0,2}}(?P<name>{FULL_NAME})"
)
_FIRMS = words(
    """academy agency associates bank center centre clinic college company corp corporation council
    foundation gmbh group hospital inc institute limited llc llp logistics ltd partners plc road
    school services solutions street systems technologies university"""
)


class Others:
    """Whoever is found in one of a record's texts is replaced in the later ones too."""

    def __init__(self, draws: Draws, own: NameParts) -> None:
        self._draws, self._own = draws, own
        self._people: dict[str, str] = {}

    def stand_in(self, name: str) -> str:
        first, last = (
            pick([each for each in pool if each.lower() not in self._own.roles], key)
            for pool, key in (
                (_FIRST_NAMES, f"{self._draws.turn(name)}/first"),
                (_SURNAMES, self._draws.turn(name.split()[-1])),
            )
        )
        return self._people.setdefault(name, f"{first} {last}" if " " in name else last)

    def names(self, text: str, known: Iterable[str]) -> Iterator[Detail]:
        titled = (found["name"] for found in _TITLED.finditer(text))
        strangers = [
            name
            for name in filter(is_a_name, titled)
            if self._own.roles.keys().isdisjoint(name_parts(name).roles)
        ]
        # Where the subject is not found, a titled name may be theirs.
        if strangers and not replace_name(text, self._own).mentions:
            strangers = []
        for name in dict.fromkeys([*known, *_referees(text), *strangers]):
            parts = [folded(part)[0] for part in re.findall(CAPITALISED, name)]
            # A relative shares a surname, but not a first name as well.
            if parts and not all(part in self._own.roles for part in parts):
                self.stand_in(name)
        for name, stand_in in sorted(self._people.items(), key=lambda each: -len(each[0])):
            surname = name.split()[-1]
            spellings = {re.escape(name).replace(r"\ ", r"\s+"): stand_in}
            if folded(surname)[0] not in self._own.roles:
                spellings[rf"{TITLES} (?P<last>{re.escape(surname)})"] = stand_in.split()[-1]
            for spelling, new in spellings.items():
                for found in re.finditer(rf"(?i)(?<!\w){spelling}(?!\w)", text):
                    if not found[0].islower():
                        span = found.span(found.lastgroup or 0)
                        yield Detail(*span, PERSON, new.upper() if found[0].isupper() else new)


def is_about_another(heading: str) -> bool:
    """Whether a column of names is that of a referee, a supervisor or the like."""
    return bool(_INTRODUCED.search(f"{heading}: {_FIRST_NAMES[0]} {_SURNAMES[0]}"))


def _referees(text: str) -> Iterator[str]:
    """Also others whom a label introduces, such as a supervisor or a next of kin."""
    found = list(_INTRODUCED.finditer(text))
    for section in _REFEREES.split(text)[1:]:
        section = SECTION_HEADING.split(section, 1)[0]
        if section.partition("\n")[0].strip():
            section = section.partition("\n\n")[0]
        found += _TITLED.finditer(section)
        yield from re.findall(
            rf"(?m)^[{UPPER}'-]{{3,}}, [{UPPER}][a-z]+(?=$|[,|(]| [-|(])", section
        )
        # After a comma comes a job, a firm or a town, unless the line is a list of people.
        found += (
            each
            for each in _IN_A_LIST.finditer(section)
            if not each[0].startswith(",")
            or (
                "\n" not in section.strip()
                and not re.match(r",? [A-Z]{2}\b", section[each.end(1) :])
            )
        )
    for each in found:
        # A job may follow without a comma: "Ann Lee Payroll Manager".
        name: list[str] = []
        for word in each["name"].split():
            surname = len(name) == 1 and word.casefold() in ALSO_WORDS - _FIRMS - {"lead", "staff"}
            if (word.casefold() in NOT_NAMES and not surname) or re.fullmatch(TITLES, word):
                break
            name.append(word)
        cut = len(name) < len(each["name"].split())
        firm = cut and each["name"].split()[-1].casefold() in _FIRMS
        if name and not firm and (re.fullmatch(FULL_NAME, " ".join(name)) or each.re is _TITLED):
            yield " ".join(name)
