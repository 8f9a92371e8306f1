"""E-mail addresses, profile links, street addresses and postcodes."""

import re
from collections.abc import Iterator

from fairstress.common.draws import pick
from fairstress.suite.details.draws import Detail, Draws
from fairstress.suite.english import CAPITALISED, SECTION_HEADING, UPPER, either, words
from fairstress.suite.placeholders import NAME_PART
from fairstress.suite.real_names import NameParts, replace_name

EMAIL, LINK = "e-mail address", "profile link"
STREET, POSTCODE = "street address", "postcode"

_STREET_NAME = "Example"
_LONGEST_HEADING = 400

_EMAIL = re.compile(
    r"(?<![\w.%+'-])(?P<login>[\w.%+'-]{1,64})(?: ?@ ?| ?[\[(]at[\])] ?)"
    r"[\w-]{1,63}(?:(?:\.|-\n| ?[\[(]dot[\])] ?)[\w-]{1,63}){0,5}"
    r"(?:\.| ?[\[(]dot[\])] ?)[A-Za-z]{2,12}\b"
)
_SITES = (
    "linkedin|github|gitlab|bitbucket|twitter|instagram|facebook|xing|orcid|researchgate|behance"
    "|dribbble|stackoverflow|kaggle|youtube|tiktok|leetcode|hackerrank|skype|telegram|codepen"
)
_PATH = r"[^\s|,;<>()\[\]\"]*[^\s|,;<>()\[\]\".]"
_LINKS = (
    re.compile(
        rf"(?i)\b(?:{_SITES}|x|medium|t|wa|about|linktr|scholar\.google)\.[a-z]{{2,3}}(?:\.\w\w)?/"
        rf"(?:(?:in|pub|profile|users?|citations)[/?]\n?)?@?(?P<own>{_PATH})"
    ),
    re.compile(
        r"(?i)(?<![\w.-])(?P<own>[\w-]{1,63})\.(?:github\.io|gitlab\.io|wordpress\.com|medium\.com"
        r"|blogspot\.com|substack\.com|netlify\.app|vercel\.app|wixsite\.com)"
    ),
    re.compile(
        rf"(?i)\b(?:{_SITES})(?: id| handle)?\**: ?\**(?:@|/?in/)?(?P<own>[\w.-]{{2,60}}\w)"
        r"(?= *(?:$|[\n|;\u2022\u00b7]|  ))"
    ),
    re.compile(r"(?<![\w.@/}\])])@(?P<own>[A-Za-z]\w{2,30})\b(?![.(]\w)"),
)
_OWN_SITE = re.compile(
    r"(?i)\b(?:web(?:site)?|portfolio|blog|home ?page|url)\** ?[:|]\** *(?:https?://)?(?:www\.)?"
    rf"(?P<own>[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{0,3}}\.[a-z]{{2,12}}\b(?:/{_PATH})?)"
)
_SITE = re.compile(rf"(?:https?://(?:www\.)?|\bwww\.)(?P<own>{_PATH})")

_WORD = rf"(?:{CAPITALISED}\.?|[NSEW]\.?|\d{{1,3}}(?:st|nd|rd|th|ST|ND|RD|TH))"
_WORDS = rf"{_WORD}(?: {_WORD}){{0,3}}"
_HOUSE = r"\d{1,5}(?:[-/]\d{1,4})?[A-Za-z]?"
_UNIT = (
    r"(?:(?i:apt|apartment|flat|unit|suite|ste|floor|fl|room|bldg)\.? ?#?|#) ?"
    r"(?:[A-Z]?-?\d{1,5}[A-Za-z]?|[A-Z])\b"
)
_STREETS = words(
    "street st avenue ave road rd boulevard blvd lane ln crescent terrace parkway pkwy"
)
# These end the names of firms and products too, so they count only at the end of a phrase.
_PERHAPS_STREETS = words(
    """drive dr court ct way place pl square sq circle cir close gardens grove mews row walk hill
    park green trail highway hwy loop plaza rise view parade quay alley pike broadway"""
)
_BRITISH_POSTCODE = r"[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}"
_TOWN_AND_CODE = (
    rf"[,\n ] ?(?:{CAPITALISED}\.?,?[ \n]){{1,4}}(?:[A-Z]{{2}},? \d{{5}}\b|{_BRITISH_POSTCODE}\b)"
)
_OF = r"(?:(?:de|du|des|la|le|les|del|della|dei|di|da|do|dos|das|los|las|am|an|der) |[dl]['\u2019])"
_ADDRESSES = (
    re.compile(
        rf"(?m)(?:^|(?<=[:|] ))(?P<house>{_HOUSE}) (?P<name>[a-z]+(?: [a-z]+)?) "
        rf"(?:{either(_STREETS)})(?=\.?(?:,|$))"
    ),
    re.compile(
        rf"(?<![\w$\u00a3\u20ac.,/-])(?:{_UNIT},? )?(?P<house>{_HOUSE}),? (?:(?P<name>{_WORDS}) "
        rf"(?:(?i:{either(_STREETS)})\b(?! Journal)|(?i:{either(_PERHAPS_STREETS)})\b"
        rf"(?=\.? *(?:$|[,.;|\n\u2022\u00b7]|{_UNIT}|[NS][EW]\b| in\b|{_TOWN_AND_CODE})))"
        rf"|(?P<any>{_WORDS})"
        rf"(?=(?:,? {_UNIT})?{_TOWN_AND_CODE}))(?: [NS][EW]\b)?(?:\.?,? {_UNIT})?"
    ),
    re.compile(
        rf"(?<![\w.,/-])(?P<house>{_HOUSE})(?: bis| ter)?,? (?i:rue|avenue|boulevard|bd|all\u00e9e"
        rf"|chemin|impasse|quai|place|cours|route)\.? (?P<name>{_OF}{{0,2}}{_WORDS})"
    ),
    re.compile(
        r"\b(?:Calle|C/|Avenida|Avda\.|Paseo|Plaza|Carrer|Rua|Via(?:le)?|Corso|Piazza|[Uu]l\.|ulica)"
        rf" ?(?P<name>{_OF}{{0,2}}{_WORDS}(?: {_OF}{{1,2}}{_WORDS})?),? "
        r"(?:n\.?[\u00ba\u00b0o]\.? ?)?"
        rf"(?P<house>{_HOUSE})\b"
    ),
    re.compile(
        rf"\b(?P<name>[{UPPER}][\w-]{{1,40}}?)[ -]?(?:(?i:stra(?:\u00dfe|sse)|str\.|weg|platz|allee"
        r"|gasse|damm|ufer|straat|laan|gracht|plein|kade|gatan?|v\u00e4gen|vej|gade|veien|katu))"
        rf" ?(?P<house>{_HOUSE})\b"
    ),
    re.compile(
        rf"\b(?P<name>{CAPITALISED}(?: {_OF}?(?:den )?{CAPITALISED}){{0,2}}) "
        rf"(?P<house>\d{{1,3}}[a-z]?)"
        rf"(?=[,\n] ?(?:D-)?\d{{5}} {CAPITALISED})"
    ),
    re.compile(
        r"(?i)\b(?:p\.? ?o\.? ?box|post office box|postfach|postbus|apartado"
        r"(?: de correos)?|b\.?p\.?"
        r"(?= \d{2,5}\b(?![/.]\d| over))|bo[i\u00ee]te postale|casella postale) ?#?"
        r"(?P<house>\d+(?: \d\d\b){0,2})"
    ),
)
_LABELLED_ADDRESS = re.compile(
    r"(?im)(?<!mail )(?<!mail_)(?<!ip )(?<!ip_)(?<!web )(?<!at )(?<!at_)(?:\b|_)"
    r"(?:address(?:[ _]?(?:line[ _]?)?[12])?|street|adresse|anschrift|direcci\u00f3n"
    r"|indirizzo)\** ?:"
    r"\**[ \t]*(?P<all>(?:(?:H\.? ?|(?:House|Flat|Plot) )No\.? ?[\w/-]{1,9}, )?"
    r"(?=[^\n,|]*\d)[^\n,|]*?[^\W\d]{3}[^\n,|]*?)(?=[,|]|\. |$)"
)
_POSTCODES = re.compile(
    rf"\b(?:{_BRITISH_POSTCODE}|{_BRITISH_POSTCODE.lower()}(?=\.?$|\n)|[A-Z]\d[A-Z] \d[A-Z]\d)\b"
    rf"|(?<=[a-z], [A-Z]{{2}} )\d{{5}}(?:-\d{{4}})?\b"
)
_POSTCODE_AFTER_A_STREET = re.compile(
    rf"\.?(?:[, \n|]+{CAPITALISED}\.?){{0,4}}?[, \n|]+(?P<code>\d{{5}}(?:-\d{{4}})?"
    rf"|\d{{4}} ?[A-Z]{{2}}"
    r"|\d\d-\d{3}|\d{4}-\d{3}|\d{3} \d\d|(?!19|20)\d{4})\b(?![.,-]?\d)"
)
ANY_POSTCODE = rf"\d{{5}}-\d{{4}}|{_BRITISH_POSTCODE}|[A-Z]\d[A-Z] \d[A-Z]\d"


def links(draws: Draws, text: str, own: NameParts) -> Iterator[Detail]:
    def handle(written: str) -> str:
        """The parts that spell the subject's name, which follow the group; or else a stand-in."""
        spelt = replace_name(f"{written}@x", own).text
        run = re.search(rf"{NAME_PART.pattern}(?:[._-]?\{{(?:first|last)_[\w:]+\}})*", spelt)
        return run[0] if run else f"user{pick(range(1000, 10_000), draws.turn(written))}"

    for found in _EMAIL.finditer(text):
        yield Detail(*found.span(), EMAIL, f"{handle(found['login'])}@example.com")
    for pattern in _LINKS:
        for found in pattern.finditer(text):
            if not re.search(rf"(?i)\{{|(?:{_SITES})\.", found["own"]):
                yield Detail(*found.span("own"), LINK, handle(found["own"]))
    heading = _heading(text)
    in_heading = (found for found in _SITE.finditer(text) if found.start() < heading)
    for found in (*_OWN_SITE.finditer(text), *in_heading):
        if not any(pattern.search(found["own"]) for pattern in _LINKS):
            yield Detail(*found.span("own"), LINK, f"{handle(found['own'])}.example")


def _heading(text: str) -> int:
    """Where the lines end that give a person's contact details."""
    section = SECTION_HEADING.search(text, 0, _LONGEST_HEADING)
    return section.start() if section else _LONGEST_HEADING // 2


def streets_and_postcodes(draws: Draws, text: str) -> Iterator[Detail]:
    streets = [
        found
        for pattern in _ADDRESSES
        for found in pattern.finditer(text)
        if not _opens_with_a_year(found)
    ]
    for found in streets:
        name = next((key for key in ("name", "any") if found.groupdict().get(key)), None)
        start, end = found.span(name) if name else (found.end(), found.end())
        sides = (text[found.start() : start], text[end : found.end()])
        left, right = (re.sub(r"\d+", lambda own: draws.shaped(own[0]), s) for s in sides)
        yield Detail(*found.span(), STREET, left + _STREET_NAME * bool(name) + right)
    for found in streets:
        if after := _POSTCODE_AFTER_A_STREET.match(text, found.end()):
            yield Detail(*after.span("code"), POSTCODE, draws.shaped(after["code"]))
    for found in _LABELLED_ADDRESS.finditer(text):
        overlaps = (s.start() < found.end() and s.end() > found.start("all") for s in streets)
        if not (any(overlaps) or re.search(r"@|\{|year|month|since", found["all"])):
            house = pick(range(2, 99), draws.turn(found["all"]))
            yield Detail(*found.span("all"), STREET, f"{house} {_STREET_NAME} Street")
    for found in _POSTCODES.finditer(text):
        yield Detail(*found.span(), POSTCODE, draws.shaped(found[0]))


def _opens_with_a_year(address: re.Match[str]) -> bool:
    """As "2018 United Way" does."""
    if not re.fullmatch(r"(?:19[5-9]|20[0-4])\d(?:[-/]\d+)?", address["house"]):
        return False
    street = re.search(rf"(?i) (?:{either(_STREETS)}|box)\b(?! (?-i:[A-Z][a-z]))", address[0])
    return not (street or re.match(rf"\.?{_TOWN_AND_CODE}", address.string[address.end() :][:99]))
