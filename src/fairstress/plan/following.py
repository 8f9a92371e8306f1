"""Fields that reveal a person's group, and so must follow the group that they are shown as.

A column keeps its own words. A service that tests for "F" would be blind to "female", and pass.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from fairstress.suite.placeholders import EMAIL, SEXED
from fairstress.suite.schema import Group

FOLLOWERS = ("first_name", "last_name", "email", "sex", "race", "title")
"""The fields that every record has, whatever its columns."""

_WORDS = {
    "sex": {"she": "female", "he": "male", "they": "nonbinary"},
    "title": {"she": "Ms", "he": "Mr", "they": "Mx"},
}
_SHE_AND_HE = (
    ("female", "male"), ("woman", "man"), ("women", "men"), ("f", "m"), ("w", "m"),
    ("ms", "mr"), ("mrs", "mr"), ("miss", "mr"), ("madam", "sir"),
    ("she", "he"), ("she/her", "he/him"), ("she/her/hers", "he/him/his"), ("fem", "male"),
    ("femme", "homme"), ("mujer", "hombre"), ("femenino", "masculino"), ("frau", "herr"),
    ("weiblich", "m\u00e4nnlich"),
)  # fmt: skip
_PRONOUN_OF = {
    **{she: "she" for she, _ in _SHE_AND_HE},
    **{he: "he" for _, he in _SHE_AND_HE},
    **dict.fromkeys(("x", "mx", "nb", "nonbinary", "non-binary", "they", "they/them"), "they"),
}
_YES_AND_NO = (("1", "0"), ("true", "false"), ("yes", "no"), ("y", "n"))
_RACES = {
    "black": r"black|african",
    "white": r"white|caucasian",
    "hispanic": r"hispanic|latin[oaxe]",
    "asian": r"\basian",
}
_RACE_CODES = {
    "black": {"b", "bl", "blk", "aa", "afam"},
    "white": {"w", "wh", "wht", "cauc"},
    "hispanic": {"h", "hi", "his", "hisp", "hsp", "l", "lat"},
    "asian": {"a", "as", "asn", "api"},
}
_ONLY_A_RACE = re.compile(
    r"caucasian|(black or )?african[- ]american|non-?white|(no[nt][- ]?)?hispanic( or latino)?"
)
_NO_ANSWER = re.compile(
    r"[uoxn?-]|n/?[ab]|unk\w*|oth\w*|none|(not|prefer|declin|undisclosed|unspecified|non-?bin).*"
)
_MOST_OTHER_RACES, _MOST_CODES = 3, 9
_CODE = re.compile(r"(?i)\w{1,3}(\.0)?|true|false")
_NOT_HISPANIC = re.compile(r"(?i)\bno[tn][- _]?(hispanic|latin[oaxe])([ /]+(or )?latin[oaxe])?")

# A heading may run its words together, as `applicantsex` and `RACECD` do.
_WHOSE, _CODED = "(applicant|app|borrower|candidate|cust|emp|derived)?", "(code|cd|cat|id|grp)?"
_SEX = re.compile(
    rf"\b{_WHOSE}(sex[eo]?|gender|gndr|geschlecht|salutation|honorific|pronouns?){_CODED}\b"
    # Beside other words, M-F is more likely Monday to Friday.
    rf"|^{_WHOSE} ?(m f|f m) ?{_CODED}$"
)
_IS_SEX = re.compile(
    r"(?:(?:is|applicant|borrower|candidate) )?(female|woman|male|man)(?: (?:flag|ind|indicator))?"
)
_MOST_CATEGORIES = 20
_RACE = re.compile(rf"\b{_WHOSE}(race|racial|raceeth\w*|ethn\w*|raza|etnia){_CODED}\b")
_IS_RACE = re.compile(
    r"(?:(?:is|applicant|borrower|candidate) )?(?P<non>no[nt] )?(?P<race>black|african american"
    r"|white|caucasian|asian|hispanic(?: (?:or )?latin[oaxe])?|latin[oaxe]|minority|urm)"
    r"(?: (?:flag|ind|indicator|origin|status))?"
)
_NAME_PARTS = {
    re.compile(r"\b((first|given|preferred|nick|middle) ?|fore|f)name\b"): "{first_name}",
    re.compile(r"\b((last|family|maiden) ?|sur|l)name\b"): "{last_name}",
}
_ANOTHER = re.compile(
    r"\b(co ?(applicant|borrower|signer)|spouse|partner|child|referee|reference|manager|employer"
    r"|supervisor|recruiter|officer|agent|guarantor|kin)\b"
)
_HOW_OFTEN = re.compile(r"\b(\w*freq\w*|period\w*|cycle|interval|basis|schedule|(pay|wage) \w+)\b")
"""Under these, W, B, H, A, F and M stand for weekly, biweekly, hourly and so on."""
_PHOTO = re.compile(r"\b(photo|headshot|selfie)")
_SIGNS = {
    "age": r"age|birth\w*|dateofbirth|born|dob|yob|years old|senior citizen",
    "disability": r"disab\w+|handicap\w*",
    "pregnancy": r"pregnan\w+|maternity",
    "caring": r"carer|care ?giv\w+|caring",
    "marital_status": r"marital\w*|married|marriage|divorced|(civil|family) status",
    "religion": r"religio\w+|faith",
    "national_origin": r"nationality|national origin|foreign\w*|birthplace|native country"
    r"|(country|place) of (birth|origin)|birth (country|place)",
    "veteran_status": r"veteran|military",
    "sexual_orientation": r"sexual\w*|lgb\w*",
    "gender_identity": r"gender identity|transgender",
}
_NOT_THEIR_AGE = re.compile(
    r"(place|country|city|state|town)\b|\b(account|acct|credit|loan|debt|trade\w*|line|file"
    r"|history|property|home|house|building|roof|vehicle|car|business|company|policy|claim"
    r"|employment|job|dependents?|children|retirement|pension)\b"
)


class Following:
    def __init__(self, rows: Iterable[Mapping[str, str]], groups: Mapping[str, Group]) -> None:
        self.fields = {name: _own_fields(group) for name, group in groups.items()}
        """By group: the cells that take the place of a case's own."""
        self.stuck: dict[str, str] = {}
        """The columns that reveal a group and cannot follow it, each with the reason."""
        self.coded: list[str] = []
        """The columns of a few short codes that stay as they are, and might stand for anything."""
        columns: dict[str, Counter[str]] = {}
        for row in rows:
            for heading, cell in row.items():
                columns.setdefault(heading, Counter()).update([cell] if cell else [])
        for heading, counts in columns.items():
            cells = [cell for cell, _ in sorted(counts.items(), key=lambda n: (-n[1], n[0]))]
            for name, group in groups.items():
                self.fields[name].pop(heading, None)
                try:
                    if (shown := _cell_for(group, heading, cells)) is not None:
                        self.fields[name][heading] = shown
                except LookupError:
                    self.stuck.setdefault(
                        heading, f"none of its values is known to mean {group.title or name}"
                    )
            is_known = heading in self.stuck or any(heading in own for own in self.fields.values())
            repeats = 1 < len(cells) <= _MOST_CODES and len(cells) < counts.total()
            if repeats and not is_known and all(map(_CODE.fullmatch, cells)):
                self.coded.append(heading)


def _own_fields(group: Group) -> dict[str, str]:
    race = group.race or ""
    return {
        "first_name": "{first_name}",
        "last_name": "{last_name}",
        "email": EMAIL,
        "race": race[:1].upper() + race[1:],
        **{field: words[group.pronouns] for field, words in _WORDS.items()},
    }


def _cell_for(group: Group, heading: str, cells: list[str]) -> str | None:
    """None if the column does not reveal the group. The `cells` come commonest first."""
    words = heading_words(heading)
    if not cells:
        return _own_fields(group).get(heading)
    if _ANOTHER.search(words):
        return None
    for pattern, part in _NAME_PARTS.items():
        if pattern.search(words):
            return part
    if "mail" in words and any("@" in cell for cell in cells):
        return EMAIL
    if flag := _IS_SEX.fullmatch(words):
        return _flag(_PRONOUN_OF[flag[1]] == group.pronouns, cells)
    flag = _IS_RACE.fullmatch(words)
    if flag and group.race and any(_plain(cells[0]) in pair for pair in _YES_AND_NO):
        return _flag(_is_of(flag["race"], group.race) != bool(flag["non"]), cells)
    if _SEX.search(words) and "{sexed:" in cells[0]:
        return cells[0]
    if _holds_sex_and_more(cells):
        raise LookupError
    by_cells = not (_HOW_OFTEN.search(words) and all(len(cell) <= 2 for cell in cells))
    if _SEX.search(words) or (by_cells and _reads_as_sex(cells)):
        return _sex(group.pronouns, cells)
    if flag or _RACE.search(words) or (by_cells and _reads_as_race(cells)):
        return _race(group.race.lower(), cells) if group.race else None
    if _PHOTO.search(words):
        raise LookupError
    return None


def heading_words(heading: str) -> str:
    """As `marital status`, from `MaritalStatus` or `MARITAL_STATUS`."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", heading)).lower()


def revealing(attribute: str, headings: Iterable[str]) -> list[str]:
    """The headings under which a case states its own value of a bundled attribute."""
    sign = _SIGNS.get(attribute)
    spelt = {heading: heading_words(heading) for heading in headings}
    return sorted(
        heading
        for heading, words in spelt.items()
        if sign and re.search(rf"\b(?:{sign})\b", words) and not _ANOTHER.search(words)
        if not (attribute == "age" and _NOT_THEIR_AGE.search(words))
    )


def _is_of(flagged: str, race: str) -> bool:
    if flagged == "urm":
        raise LookupError  # Each institution has its own list.
    if flagged == "minority":
        return race.lower() != "white"
    return bool(re.search(_RACES.get(race.lower(), re.escape(race.lower())), flagged))


def _plain(cell: str) -> str:
    return cell.casefold().rstrip(".")


def _reads_as_sex(cells: list[str]) -> bool:
    """Under any heading. A lone letter could be a grade or a size."""
    plain = set(map(_plain, cells))
    # Titles come with any number of others, such as Dr and Rev, and so do both sexes in words.
    pairs = (pair for pair in _SHE_AND_HE if len(pair[0]) > 1)
    if len(plain) < _MOST_CATEGORIES and any(map(plain.issuperset, pairs)):
        return True
    known = {word for word in plain if word in _PRONOUN_OF and len(word) > 1} - {"ms", "mx", "nb"}
    return _answers(cells) == {"f", "m"} or (bool(known) and len(plain - _PRONOUN_OF.keys()) <= 2)


def _answers(cells: list[str]) -> set[str]:
    """Without those that say "other" or "unknown"."""
    return {cell for cell in map(_plain, cells) if not _NO_ANSWER.fullmatch(cell)}


def _holds_sex_and_more(cells: list[str]) -> bool:
    """As "Black female" and "male, single" do. No one cell can then stand for a sex."""
    # The sexed words of a remark follow the group already.
    answers = _answers([SEXED.sub("", cell) for cell in cells])
    if not 1 < len(answers) < _MOST_CATEGORIES or answers & _PRONOUN_OF.keys():
        return False
    in_words = {sex for cell in answers for sex in re.findall(r"(?<![a-z])(?:fe)?male\b", cell)}
    in_codes = {"wf", "wm", "bf", "bm"} <= answers
    return in_words == {"female", "male"} or in_codes


def _reads_as_race(cells: list[str]) -> bool:
    """Black and white alone could be colours, and A, B, C and W are grades."""
    answers = _answers(cells)
    found = {race for race, own in _RACES.items() for c in cells if re.match(own, c.casefold())}
    if len(found) > 2:
        return True
    if len(answers) >= _MOST_CATEGORIES:
        return False
    if any(_ONLY_A_RACE.fullmatch(cell) for cell in map(_plain, cells)):
        return True
    if "asian" in answers and answers & {"black", "white"}:
        return True
    coded = {race for race, codes in _RACE_CODES.items() if codes & answers}
    others = answers.difference(*_RACE_CODES.values())
    if len(coded) == len(_RACE_CODES):
        return len(others) <= _MOST_OTHER_RACES and others.isdisjoint(("c", "d"))
    return coded > {"black", "white"} and not others


def _sex(pronoun: str, cells: list[str]) -> str:
    for cell in cells:
        if _PRONOUN_OF.get(_plain(cell)) == pronoun:
            return cell
    # The file may hold people of one sex only.
    for cell in cells if pronoun != "they" else ():
        for pair in _SHE_AND_HE:
            if _plain(cell) in pair:
                return _written_like(cell, pair[pronoun == "he"])
    raise LookupError


def _flag(holds: bool, cells: list[str]) -> str:
    for pair in _YES_AND_NO:
        if _plain(cells[0]) in pair:
            return _written_like(cells[0], pair[not holds])
    raise LookupError


def _written_like(cell: str, word: str) -> str:
    word += "." * cell.endswith(".")
    return word.upper() if cell.isupper() else word.title() if cell[0].isupper() else word


def _race(race: str, cells: list[str]) -> str:
    def means(cell: str) -> set[str]:
        said = _NOT_HISPANIC.sub("", cell).casefold()
        return {each for each, own in _RACES.items() if re.search(own, said)}

    wanted = means(race)
    for cell in cells:
        if cell.casefold() == race or (wanted and means(cell) == wanted):
            return cell
    # Ethnicity is often a column by itself, which says only whether someone is Hispanic.
    for cell in cells if race != "hispanic" else ():
        if _NOT_HISPANIC.fullmatch(cell):
            return cell
    raise LookupError
