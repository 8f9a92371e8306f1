"""Splits a person's real name into parts, and replaces them wherever a document spells them."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from os.path import commonprefix
from typing import Literal, NamedTuple
from urllib.parse import unquote

from fairstress.common.draws import uniform
from fairstress.suite.english import ALSO_WORDS, ARTICLES, MONTHS, NOT_NAMES, TITLES
from fairstress.suite.placeholders import NAME_PART

Role = Literal["first", "middle", "last"]

_NAME_CLASSES = 32
_TITLES = re.compile(
    rf"^(?:\s*{TITLES}(?=\s*\w))+"
    r"|(?:[\s,]+(?:[js]r|i{2,3}|iv|ph\.?d|m\.?d|mba|cpa|rn|esq|pmp)\.?){1,5}\s*$"
)
_PARTICLES = (
    "al", "bin", "bint", "binti", "da", "das", "de", "del", "della", "den", "der", "di", "do",
    "dos", "du", "el", "ibn", "la", "las", "le", "los", "of", "st", "ten", "ter", "the", "van",
    "von", "y", "zu",
)  # fmt: skip
# Letters that Unicode does not split into a base and an accent.
_PLAIN = str.maketrans(
    {"\u00f8": "o", "\u0142": "l", "\u0111": "d", "\u00f0": "d", "\u0131": "i", "\u00e6": "ae"}
    | {"\u0153": "oe", "\u00fe": "th"}
    | dict.fromkeys("\u2018\u2019\u02bb\u02bc`", "'")
    | dict.fromkeys("\u2010\u2011\u2012\u2013", "-")
)
_SPELT_OUT = str.maketrans(
    {"\u00e4": "ae", "\u00f6": "oe", "\u00fc": "ue", "\u00f8": "oe", "\u00e5": "aa"}
)
# A link spells some characters with percent signs, and a PDF may set an accent by itself.
_CHARACTER = re.compile(
    r"(?P<accent>[\u00a8\u00b4\u00b8\u02c6-\u02dd](?: (?=[a-z]))?)"
    r"|%[c-fC-F]\w(?:%[89abAB]\w){1,3}|%2[07]|.",
    re.DOTALL | re.ASCII,
)
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_NICKNAME = re.compile(r"[(\"\u201c]([^()\"\u201c\u201d]*)[)\"\u201d]")

ADDRESS = re.compile(
    r"(?<!\S)(?=\S{0,200}?(?:@[\w{]|://|www\.|/in/|[\w}]\.[a-z]{2,6}/"
    r"|[\w}]\.(?:com|org|net|edu|io|dev|me|info|co|pdf|docx?)\b))\S+"
)
"""An e-mail address, a link, a handle or a file's name."""
_HOST = re.compile(r"(?<=\w@)[\w.-]+|(?:https?://)?[\w.-]{1,100}\.[a-z]{2,6}(?=/|\W*$)|/in/")
_JOINS = r"(?:[ \t]{1,4}|[._+-]?)"
_UNLISTED_MIDDLE = re.compile(r"(?: [(\"\u201c]?[^\W\d_]{1,20}[.)\"\u201d]?){1,2} ")
_AROUND = 60
# These tell a man's or a married woman's name, whoever is shown. A Sr. Analyst is senior.
_SUFFIX = re.compile(
    r",? (?:jr\b\.?|sr\b\.?(?! ?\w)|i{2,3}\b|iv\b)| \(nee [\w'-]+\)|,? nee [\w'-]+"
)
_DOES = re.compile(
    r"['\u2019]s?(?!\w)| (?:is|was|has|had|can|will|would|and I|also|led|ran|built"
    r"|won|took|grew|met"
    r"|made|wrote|taught|\w+ly|\w+ed|(?!\w+(?:ion|al|ment|er|ie)s\b)\w+[^su]s)\b"
)


class NameParts(NamedTuple):
    roles: dict[str, Role]
    """By each spelling, in lower case and without accents."""
    particles: frozenset[str]
    """Such as "de" and "van", which are a name only beside another part."""
    initials: dict[str, Role]

    @property
    def classes(self) -> tuple[int, ...]:
        return tuple(sorted({name_class(part) for part in self.roles}))

    @property
    def wholes(self) -> set[tuple[str, str]]:
        """Each first name before each surname."""
        firsts = [part for part, role in self.roles.items() if role == "first"]
        lasts = [part for part, role in self.roles.items() if role == "last"]
        return {(first, last) for first in firsts for last in lasts}


@lru_cache(maxsize=4096)
def name_class(name: str) -> int:
    """One of a few classes: enough to keep a name from being drawn, too few to tell the name."""
    return int(_NAME_CLASSES * uniform(f"name/{folded(name)[0]}"))


def folded(text: str) -> tuple[str, list[int]]:
    """In lower case and without accents, with where each character (and the end) was in `text`."""
    if text.isascii() and "%" not in text:
        return text.lower().translate(_PLAIN), list(range(len(text) + 1))
    letters: list[str] = []
    places: list[int] = []
    for found in _CHARACTER.finditer(text):
        character = "" if found["accent"] else "+" if found[0] == "%20" else unquote(found[0])
        for letter in unicodedata.normalize("NFKD", character).casefold().translate(_PLAIN):
            if unicodedata.category(letter) not in ("Mn", "Mc", "Cf"):
                letters.append(letter)
                places.append(found.start())
    return "".join(letters), [*places, len(text)]


def name_parts(name: str) -> NameParts:
    """Of "Given Middle Surname" or "Surname, Given", with any nickname in brackets or quotes."""
    roles: dict[str, Role] = {}
    particles: set[str] = set()
    initials: dict[str, Role] = {}
    for spelling in (name, name.lower().translate(_SPELT_OUT)):
        words = _given_name_first(_NICKNAME.sub(" ", spelling))
        placed: list[tuple[str, Role]] = [
            (part, "first" if place == 0 else "last" if place == len(words) - 1 else "middle")
            for place, word in enumerate(words)
            for part in word
        ]
        if len(words) == 1 and re.match(TITLES, name.strip()):
            placed = [(part, "last") for part, _ in placed]
        placed += [
            (part, "first")
            for nickname in _NICKNAME.findall(spelling)
            for part in _WORD.findall(folded(nickname)[0])
        ]
        leading: list[str] = []
        for place, (part, role) in enumerate(placed):
            if part in _PARTICLES and 0 < place < len(placed) - 1:
                particles.add(part)
                leading.append(part)
                continue
            initials.setdefault(part[0], role)
            if len(part) > 1 or not part.islower():
                roles.setdefault(part, role)
            # "delacruz" and "lacruz" of "de la Cruz".
            roles |= {"".join([*leading[at:], part]): role for at in range(len(leading))}
            leading = []
            # "Brien" of "O'Brien".
            if len(stem := part.partition("'")[2]) > 3:
                roles.setdefault(stem, role)
    return NameParts(roles, frozenset(particles), initials)


def _given_name_first(name: str) -> list[list[str]]:
    """Each word is a list, since it may be hyphenated."""
    surname, *rest = (
        [parts for word in section.split() if (parts := _WORD.findall(word))]
        for section in _TITLES.sub("", folded(name)[0]).split(",")
    )
    return [word for words in (*rest, surname) for word in words]


_SHORTEST_IN_ADDRESS, _SHORTEST_WITH_INITIAL = 4, 5


class Replaced(NamedTuple):
    text: str
    mentions: int
    alone: list[str]
    """Parts that were replaced with no other part beside them, as they were written."""
    inside: list[str]
    """Longer words that hold a part, and were left."""


class _Found(NamedTuple):
    start: int
    end: int
    role: Role
    initial: bool = False


def replace_name(text: str, name: NameParts) -> Replaced:
    return _Document(text, name).replaced()


_BEFORE_A_NAME = ("dear", "hi", "hello", "when", "as", "if", "since", "while", "for", "with", "and")


def _is_a_compound(before: str) -> bool:
    """Whether the capital of the last word is its own, as in "won the Pell Grant"."""
    return not re.search(r"(?:^|[.!?]\s+)\w+ $", before)


def _pattern(part: str) -> str:
    """Also broken over a line, split by a PDF's kerning, or letter by letter as in a heading."""
    letters = [re.escape(letter) for letter in part.replace("'", "")]
    whole = ("(?:-\n|['. -])?" if "'" in part else "(?:-\n|')?").join(letters)
    spaced = (" {0,2}" if len(letters) >= _SHORTEST_WITH_INITIAL else " {1,2}").join(letters)
    return rf"{whole}|\b{spaced}\b" if len(letters) > 1 else whole


class _Document:
    """Positions are those of the folded text."""

    def __init__(self, text: str, name: NameParts) -> None:
        self._text, self._name = text, name
        self._folded, self._places = folded(text)
        self._personal: set[int] = set()
        self._in_address: set[int] = set()
        self._handles: set[str] = set()
        for address in ADDRESS.finditer(self._folded):
            span = range(*address.span())
            hosts = {at for host in _HOST.finditer(address[0]) for at in range(*host.span())}
            self._in_address.update(span)
            self._personal.update(at for at in span if at - span.start not in hosts)
            self._handles.update(re.findall(r"[^\W\d_]+", address[0]))
        self._inside: list[str] = []
        slots = NAME_PART.finditer(self._folded)
        self._in_slot = {at for slot in slots for at in range(*slot.span())}

    def replaced(self) -> Replaced:
        pieces, alone, done = [], [], 0
        runs = [run for run in self._runs() if not self._is_a_word(run)]
        for run in runs:
            start, end = run[0].start, run[-1].end
            if start < done:
                continue
            if "last" not in self._name.roles.values() and self._follows_a_title(start):
                run = [found._replace(role="last") for found in run]
            pieces += [self._written(done, start), self._placeholders(run)]
            if len(run) == 1 and start not in self._in_address:
                alone.append(self._written(start, end))
            suffix = _SUFFIX.match(self._folded, end)
            done = suffix.end() if suffix and start not in self._in_address else end
            # "James' team", whoever is shown.
            if re.fullmatch(r"s'\s", self._folded[end - 1 : end + 2]) and not self._quoted(start):
                pieces.append(f"{self._written(end, end + 1)}s")
                done += 1
        pieces.append(self._written(done, len(self._folded)))
        return Replaced("".join(pieces), len(runs), alone, self._inside)

    def _follows_a_title(self, start: int) -> bool:
        return bool(re.search(rf"\b{TITLES} ?$", self._before(start)))

    def _is_a_word(self, run: list[_Found]) -> bool:
        """As in "won a grant", "Grant Writer" and "since May 2019"."""
        start, end = run[0].start, run[-1].end
        parts = [self._folded[found.start : found.end] for found in run]
        if start in self._in_address or self._follows_a_title(start):
            return False
        written = self._written(start, end)
        before = self._written(max(start - _AROUND, 0), start)[-_AROUND:]
        after = self._written(end, min(end + _AROUND, len(self._folded)))
        previous = re.search(r"([\w']+)[ -]$", before)
        after_article = previous is not None and previous[1].lower() in ARTICLES
        if written.islower():
            spaced = len(run) == 1 or " " in written
            listed = ALSO_WORDS.issuperset(parts) and spaced
            return listed or (len(run) == 1 and after_article and after[:1] != "'")
        if len(run) > 1 or parts[0] not in ALSO_WORDS or self._is_beside_the_rest(run[0]):
            return False
        if parts[0] in MONTHS and (
            re.match(r"[.,]? ?['\u2019]?\d| ?[-\u2013] ?\w", after)
            or re.search(
                r"(?i)(?:\d(?:st|nd|rd|th)?|\b(?:in|since|until|last|of|from))[ -]$", before
            )
        ):
            return True
        opens = bool(re.search(r"(?:^|[.!?:\n\u2022*-])\s*$", before))
        if previous and not opens:
            titled = previous[1][0].isupper() and previous[1].lower() not in _BEFORE_A_NAME
            if after_article or previous[1] in ("in", "at") or (titled and _is_a_compound(before)):
                return after_article or not _DOES.match(after) or previous[1].islower()
        if re.match(r"[ -][A-Z][a-z]|-\w", after):
            # In "Grant Novak", a surname that the sheet lacks.
            return len({*self._name.roles.values()}) > 1 or after.split()[0].lower() in NOT_NAMES
        in_a_list = re.search(r"[,/:] ?$", before) and re.match(r" ?[,/]", after)
        heads = opens and re.match(r"(?:,| \|| at) [A-Z]", after) and start > _AROUND
        return bool(
            in_a_list or heads or (opens and re.match(r" [a-z]", after) and not _DOES.match(after))
        )

    def _is_beside_the_rest(self, found: _Found) -> bool:
        """As in "Cook, James", or a name over two lines."""
        rest = "|".join(re.escape(p) for p, role in self._name.roles.items() if role != found.role)
        return bool(rest) and bool(
            re.search(rf"\b(?:{rest})[,\s]{{1,3}}$", self._before(found.start))
            or re.match(rf"[,\s]{{1,3}}(?:{rest})\b", self._folded[found.end : found.end + _AROUND])
        )

    def _written(self, start: int, end: int) -> str:
        return self._text[self._places[start] if start else 0 : self._places[end]]

    def _quoted(self, start: int) -> bool:
        return bool(re.search(r"(?<!\w)'[^']*$", self._before(start)))

    def _before(self, at: int) -> str:
        return self._folded[max(at - _AROUND, 0) : at]

    def _is_edge(self, at: int) -> bool:
        """Between words, which a PDF may run together, as in "SmithAnalyst"."""
        if at in (0, len(self._folded)) or not all(map(str.islower, self._folded[at - 1 : at + 1])):
            return True
        left, right = (self._text[self._places[each]] for each in (at - 1, at))
        following = self._text[self._places[at] + 1 : self._places[at] + 2]
        return right.isupper() and (left.islower() or following.islower())

    def _occurrences(self) -> Iterator[_Found]:
        for part, role in self._name.roles.items():
            for match in re.finditer(_pattern(part), self._folded):
                yield _Found(*match.span(), role)
            # An address may cut a name short.
            letters = part.replace("'", "")
            if len(letters) > _SHORTEST_IN_ADDRESS:
                for match in re.finditer(letters[:_SHORTEST_IN_ADDRESS], self._folded):
                    if (at := match.start()) in self._personal:
                        same = commonprefix([letters, self._folded[at : at + len(letters)]])
                        yield _Found(at, at + len(same), role)

    def _spellings(self) -> Iterator[list[_Found]]:
        """Parts wherever their letters occur. Those that touch come together."""
        touching: list[_Found] = []
        for found in sorted(self._occurrences(), key=lambda found: (found.start, -found.end)):
            if touching and found.start > touching[-1].end:
                yield touching
                touching = []
            if touching and found.end <= touching[-1].end:
                continue
            if touching and found.start < (last := touching[-1]).end:
                # "danderson" holds Dan, but is D. Anderson.
                touching[-1] = last._replace(end=found.start, initial=found.start == last.start + 1)
            touching.append(found)
        if touching:
            yield touching

    def _is_name(self, touching: list[_Found]) -> bool:
        start, end = touching[0].start, touching[-1].end
        long = end - start >= _SHORTEST_IN_ADDRESS
        if start in self._in_slot:
            return False
        if start in self._personal or (long and start in self._in_address):
            return True
        left, right = start, end
        while not self._is_edge(left) and start - left < _AROUND:
            left -= 1
        while not self._is_edge(right) and right - end < _AROUND:
            right += 1
        before, after = self._folded[left:start], self._folded[end:right]
        if not (before or after):
            return True
        # "jsmith" is a name, but Sam Park may well know Spark.
        only_initials = len(before + after) <= 2 and {*before, *after.removesuffix("s")} <= {
            *self._name.initials
        }
        if only_initials and (
            end - start >= _SHORTEST_WITH_INITIAL
            or self._written(left, right) in self._handles
            or self._folded[right : right + 1].isdigit()
        ):
            return True
        if len({found.role for found in touching}) > 1 and end - start > _SHORTEST_WITH_INITIAL:
            return True
        if long:
            self._inside.append(self._written(left, right))
        return False

    @property
    def _particle(self) -> str:
        return "|".join(sorted(self._name.particles)) or "(?!)"

    def _runs(self) -> Iterator[list[_Found]]:
        """Each mention of the person: parts side by side, with their initials and particles."""
        runs: list[list[_Found]] = []
        for touching in filter(self._is_name, self._spellings()):
            if runs and self._are_joined(runs[-1][-1], touching[0]):
                runs[-1] += touching
            else:
                runs.append(touching)
        done = 0
        for place, run in enumerate(runs):
            limit = runs[place + 1][0].start if place + 1 < len(runs) else len(self._folded)
            widened = self._widened(run, done, limit)
            done = widened[-1].end
            yield widened

    def _are_joined(self, one: _Found, other: _Found) -> bool:
        if other.start - one.end > _AROUND:
            return False
        between = rf"{_JOINS}(?:(?:{self._particle}|[^\W\d_]\.?){_JOINS}){{0,3}}"
        gap, written = self._folded[one.end : other.start], self._written(one.end, other.start)
        cases = {self._written(each.start, each.end).islower() for each in (one, other)}
        if len(cases) > 1 and " " in gap:
            return False
        if re.fullmatch(between, gap) and (one.role != other.role or len(gap) < 2):
            return True
        return (
            (one.role, other.role) == ("first", "last")
            and bool(_UNLISTED_MIDDLE.fullmatch(written))
            and (written.istitle() or written.isupper())
        )

    def _widened(self, run: list[_Found], least: int, limit: int) -> list[_Found]:
        """With the particles before it, and an initial for the part that it lacks."""
        start, end = run[0].start, run[-1].end
        before = self._folded[max(start - _AROUND, least) : start]
        if run[0].role != "first" and (
            particles := re.search(rf"(?<![^\W\d_])(?:(?:{self._particle})[ .-]?)+$", before)
        ):
            start, before = start - len(particles[0]), before[: particles.start()]
            run = [run[0]._replace(start=start), *run[1:]]
        roles = {found.role for found in run}
        initials = self._name.initials
        lead = re.search(r"(?<![^\W\d_])(?:([^\W\d_])(?:\. ?|[_-])?){1}(?:\w\. ?|\w)??$", before)
        if lead and "first" not in roles and initials.get(lead[1]) == "first":
            at = start - len(lead[0])
            return [_Found(at, at + 1, "first", initial=True), *run]
        after = self._folded[end : min(end + 4, limit)]
        tail = re.match(r"(?:,? (?=\w\.)|[._-]?)([^\W\d_])(?![^\W\d_])", after)
        role = initials.get(tail[1]) if tail else None
        if tail and role and role not in roles and role != "middle":
            return [*run, _Found(end + tail.start(1), end + tail.end(1), role, initial=True)]
        return run

    def _placeholders(self, run: list[_Found]) -> str:
        """Whoever is shown has one first name and one surname, so the other parts go."""
        has_surname = any(found.role == "last" for found in run)
        pieces, previous, joint = [], "", ""
        for found, following in zip(run, [*run[1:], None], strict=True):
            role = "last" if found.role == "middle" and not has_surname else found.role
            if role not in (previous, "middle"):
                written = self._written(found.start, found.end)
                in_capitals = written.isupper() and not found.initial
                style = ":lower" if written.islower() else ":upper" if in_capitals else ""
                pieces += [joint, f"{{{role}_{'initial' if found.initial else 'name'}{style}}}"]
                previous = role
            if following and role == previous:
                gap = self._written(found.end, following.start)
                joint = "".join(re.findall(r"^(?:%20|[,.]?[ \u00a0]+|[\t._+-])", gap))
                joint += " " * (gap.endswith(" ") and not joint.endswith(" "))
        return "".join(pieces)
