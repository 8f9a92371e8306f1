"""Puts stand-ins of the same shape in place of a record's contact and identity details.

A stand-in is drawn by the record's place and the detail's turn, never from the detail, so it
cannot be worked back to it.
"""

import ipaddress
import re
import string
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from fairstress.common.draws import pick
from fairstress.suite.english import (
    ALSO_WORDS,
    CAPITALISED,
    FULL_NAME,
    NOT_NAMES,
    TITLES,
    UPPER,
    either,
    is_a_name,
    words,
)
from fairstress.suite.placeholders import NAME_PART
from fairstress.suite.real_names import NameParts, folded, name_parts, replace_name

PHONE, EMAIL, LINK = "phone number", "e-mail address", "profile link"
STREET, POSTCODE, NATIONAL_ID = "street address", "postcode", "identity number"
ACCOUNT, PERSON, BIRTHDAY = "account number", "other person's name", "birthday"
IP = "IP address"

_FIRST_NAMES = ("Robin", "Sidney", "Jody", "Marion", "Kerry", "Lindsay", "Hilary", "Darcy")
_SURNAMES = ("Ashmoor", "Birchwell", "Coldbrook", "Dunmere", "Elmhurst", "Fernley", "Oakhollow")
_STREET_NAME = "Example"
_LONGEST_HEADING = 400

_DASH = "\u2010-\u2015\u2212-"
_NUMBER_OF = r"(?:[ _.-]?(?:numbers?|num(?:m?ero?)?|n[or\u00ba\u00b0]|id|#)\.?)"
_THEN = r"\**[ \t]*(?:\(\w{1,12}\) ?)?(?:[:|#=-]|is|ending(?: in)?)?\**[ \t]*\n?"
_IS_A_SUM = re.compile(r"(?i)(?:[$\u00a3\u20ac\u00a5]|\b(?:usd|eur|gbp|chf|isbn|doi)\b:?) ?$")
_HAS_A_UNIT = re.compile(
    r"(?i) ?(?:[$\u00a3\u20ac%]|[.,]\d|(?:usd|eur|euros?|gbp|chf|kr|z\u0142|dollars|pounds|units"
    r"|users|records|rows)\b)"
)
_DATES = re.compile(
    rf"(?:(?:\d\d?[ ./{_DASH}]+){{0,2}}(?:19|20)\d\d(?:[ ./{_DASH}]+|$))+"
    rf"|(?:19|20)\d\d[./-]\d\d?[./-]\d\d?|(?:\d\d[./]\d\d(?:[./]\d\d)?(?:[ {_DASH}]+|$))+"
)

_NUMBER = re.compile(
    rf"(?<![\w.+])(?<!\d,)(?<![A-Z\d][/-])(?:\(?\+ ?|\()?"
    rf"\d(?:\d|(?:\) ?[{_DASH}]?| ?\(|[ .]| ?[/{_DASH}] ?)\d)"
    r"{5,40}(?!\w)"
)
_GROUP = re.compile(r"\(?\+? ?\d+")
_AMERICAN_PHONE = re.compile(
    rf"(?:1[ .{_DASH}]?)?(?:\(\d{{3}}\) ?[{_DASH}]?|\d{{3}} ?[ ./{_DASH}] ?)\d{{3}} ?[ .{_DASH}]? ?"
    r"\d{4}"
)
_SOCIAL_SECURITY = re.compile(rf"\d{{3}}([ {_DASH}])\d\d\1\d{{4}}")
_PLAINLY_SOCIAL_SECURITY = re.compile(
    rf"(?<!\d)(?<!\d[{_DASH}])[\dxX*]{{3}}([{_DASH}])[\dxX*]{{2}}\1\d{{4}}(?![{_DASH}]?\d)"
)
"""Nothing else is written so, whatever stands beside it."""
_IP = re.compile(
    r"(?i)(?<!\w)(?<!\d\.)(?:\d{1,3}(?:\.\d{1,3}){3}"
    r"|[\da-f]{4}(?:::?[\da-f]{1,4}){1,7}(?:::)?)(?!\w|\.\d)"
)
_IP_LABEL = re.compile(r"(?i)(?<![a-z])(?:ip(?:v4)?|host|addr(?:ess)?)[\W_]*$|://$")
_VERSION_LABEL = re.compile(r"(?i)(?<![a-z])(?:v|ver|version|build|release|firmware|section)\W*$")
_PRODUCT = re.compile(r"[A-Z][\w+#]*[ /]$")
_SMALLEST_UNLIKE_A_VERSION = 30
_PHONE_LABEL = re.compile(
    r"(?i)(?:(?:\b|_)(?:(?:tele|cell)?phone|tel|t\u00e9l(?:\u00e9phone)?|tel[e\u00e9]fono?|telefoon"
    r"|mob(?:ile?)?|cell(?:ulare)?|fax|handy|m\u00f3vil|portable|whatsapp|ph|contact|call"
    r"(?: me)?(?: on| at)?)"
    rf"\.?{_NUMBER_OF}?{_THEN}|\b[tmp][:.] ?|[\u260e\u2706\U0001f4de\U0001f4f1] ?)$"
)
_WITH_A_TRUNK_ZERO = ("GB", "DE", "FR", "NL", "IE", "BE", "CH", "AT", "SE", "IT", "AU", "IN")
_WITHOUT_ONE = ("US", "ES", "IT", "PT", "PL", "IN")
_NATIONAL_IDS = (
    "gb.nhs", "fr.nir", "de.idnr", "es.dni", "es.nie", "it.codicefiscale", "nl.bsn", "be.nn",
    "pl.pesel", "se.personnummer", "fi.hetu", "no.fodselsnummer", "ie.pps", "ch.ssn", "ca.sin",
)  # fmt: skip
_CODE = re.compile(r"(?<![\w/.-])(?=[A-Z-]{0,7}\d)[A-Z\d][A-Z\d-]{6,16}[A-Z\d](?![\w/-])")
_NATIONAL_INSURANCE = re.compile(r"\b[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]\b")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b")
_VALUE = (
    r"(?P<value>(?-i:(?:[A-Z]{1,6}[ -]?|[*xX]{2,12}[ *xX-]{0,12})?\d[A-Z\d]*"
    r"(?:[./-][A-Z\d]+| (?!(?:19|20)\d\d\b)\d+[A-Z]?\b)*))(?![\w%]|,\d)"
)
_LABELLED = {
    NATIONAL_ID: re.compile(
        r"(?i)(?:\b|_)(?:(?:ssn|ss#|social[ _]security|national[ _](?:insurance|id(?:entity)?)|nino"
        r"|nhs|passport|driv\w+(?:['\u2019]s)?[ _]licen[cs]e|tax[ _]?(?:payer[ _])?id|i?tin|utr|bsn"
        r"|dni|nie|nif|pesel|pps|steuer-?id|personalausweis|s\u00e9curit\u00e9 sociale|mrn|npi"
        rf"|medicare|medicaid|aadhaa?r|personnummer|cpr){_NUMBER_OF}?|(?:ni|id|licen[cs]e|employee"
        rf"|student|patient|hospital|registration|tax|visa|record){_NUMBER_OF}){_THEN}{_VALUE}"
    ),
    ACCOUNT: re.compile(
        r"(?i)(?:\b|_)(?:(?:acc(?:oun)?t\.?|a/c|sort[ _]code|routing|iban|konto|compte|cuenta|blz"
        rf"|card){_NUMBER_OF}?|(?:policy|member(?:ship)?|customer|loan|claim){_NUMBER_OF})"
        rf"{_THEN}{_VALUE}"
    ),
}

_MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
_MONTH, _DAY = r"[^\W\d_]{3,10}\.?", r"[0-3]?\d(?:st|nd|rd|th|er|\.)?"
_BORN = re.compile(
    r"(?i)(?:\b|_)(?:d[./]?o[./]?b\.?|date[ _.-]?of[ _.-]?birth(?: (?:and|&) place)?|born"
    r"|date (?:and|&) place of birth|birth[ _.-]?(?:date|day|dt)|geb(?:urtsdatum|oren|\.)"
    r"|geboortedatum|date de naissance|n\u00e9e?|fecha de nacimiento|data di nascita)"
    r"(?: ?\([^\n()]{1,14}\))?(?:[\s*:|=-]|\b(?:is|on|the|am|le)\b){1,12}"
    r"(?:(?:in )?[^\W\d]{2,20}(?:,? [^\W\d]{2,20}){0,2}?(?:,| on|, on) )??"
    r"(?P<date>(?:19|20)\d\d(?:[./-]\d\d?[./-]\d\d?|\d{4})|[0-3]\d[0-3]\d(?:19|20)\d\d"
    r"|[0-3]?\d[ ./-] ?[0-3]?\d[ ./-] ?(?:\d\d){1,2}"
    rf"|{_DAY}(?: of | de |[ /-])?{_MONTH}(?: de |,? |[/-])?(?:\d\d){{1,2}}"
    rf"|{_MONTH} {_DAY},? \d{{4}})(?!\d)"
)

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

_REFEREES = re.compile(
    r"(?im)^[#*_ \t]*(?:(?:professional|personal|character|work|academic) )?"
    r"(?:referees?|references?"
    r"|referenzen|r\u00e9f\u00e9rences?|referencias|referenze|referenties)"
    r"(?: (?:and|&) \w+| contacts?| details)?[*_ \t]*(?::|$|(?:are )?(?:available )?from\b)"
)
_NEXT_SECTION = re.compile(
    r"(?im)^[#*_ \t]*(?:\w+ )?(?:education|experience|skills|employment|history|interests|hobbies"
    r"|languages|publications|awards|projects|certifications|qualifications|summary|profile|training"
    r"|volunteer\w*|activities|achievements|memberships|affiliations|information)[*_: \t]*$"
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


class _Detail(NamedTuple):
    start: int
    end: int
    kind: str
    stand_in: str


@cache
def _checker(name: str) -> Any:
    from importlib import import_module

    return import_module(f"stdnum.{name}")


def _is_a_national_id(written: str) -> bool:
    return any(_checker(name).is_valid(written) for name in _NATIONAL_IDS)


def _is_a_phone(written: str, *, labelled: bool, apart: bool) -> bool:
    import phonenumbers

    def parsed(*regions: str | None) -> Iterator[phonenumbers.PhoneNumber]:
        for region in regions:
            try:
                yield phonenumbers.parse(written, region)
            except phonenumbers.NumberParseException:
                continue

    digits = re.sub(r"\D", "", written)
    if "+" in written or digits.startswith("00"):
        return len(digits) > 8 and any(map(phonenumbers.is_possible_number, parsed("GB")))
    if labelled or _AMERICAN_PHONE.fullmatch(written):
        return 7 <= len(digits) <= 12
    if digits.startswith("0"):
        possible = map(phonenumbers.is_possible_number, parsed(*_WITH_A_TRUNK_ZERO))
        return 9 <= len(digits) <= 12 and any(possible)
    if re.fullmatch(r"[2-9]\d\d-(?!19|20)\d{3}[1-9]", written):
        return apart
    valid = map(phonenumbers.is_valid_number, parsed(*_WITHOUT_ONE))
    return 9 <= len(digits) <= 11 and apart and any(valid)


def _is_an_ip_address(found: re.Match[str]) -> bool:
    try:
        address = ipaddress.ip_address(found[0])
    except ValueError:
        return False
    before = found.string[max(found.start() - 30, 0) : found.start()]
    if address.version == 6 or _IP_LABEL.search(before):
        return True
    if _VERSION_LABEL.search(before) or _is_a_sum(before, found.string[found.end() :][:9]):
        return False
    # A version's numbers are small, but for one after a product's name: "WebSphere 7.0.0.45".
    large = sum(part >= _SMALLEST_UNLIKE_A_VERSION for part in address.packed)
    return large >= (2 if _PRODUCT.search(before) else 1)


def _is_a_sum(before: str, after: str) -> bool:
    return bool(_IS_A_SUM.search(before) or _HAS_A_UNIT.match(after))


def _kind_of_number(written: str, before: str, after: str) -> str | None:
    if _is_a_sum(before, after) or _DATES.fullmatch(written):
        return None
    digits = re.sub(r"\D", "", written)
    if _SOCIAL_SECURITY.fullmatch(written) or re.fullmatch(r"\d\d[0-3]\d{3}-\d{4}", written):
        return NATIONAL_ID
    # A bare number may be a figure: a round one, one in a sentence, or one with points in it.
    apart = not (
        digits.endswith("000")
        or re.search(r"[a-z][ /-]$(?<! on )(?<! at )", before)
        or re.fullmatch(r"\d{1,3}(\.\d{3})+|\d+\.\d+|\d{5}-\d{4}", written)
    )
    if _is_a_phone(written, labelled=bool(_PHONE_LABEL.search(before)), apart=apart):
        return PHONE
    if re.fullmatch(r"\d{4}([ -]?)\d{4,6}\1\d{4,5}(?:\1\d{4})?", written) and len(digits) > 14:
        return ACCOUNT if _checker("luhn").is_valid(digits) or not written.isdigit() else None
    if len(digits) > 8 and apart and _is_a_national_id(written):
        return NATIONAL_ID
    return None


class StandIns:
    """For one record, in all of whose columns a detail gets the same stand-in."""

    def __init__(
        self, key: str, own: NameParts, others: Callable[[str], list[str]], counts: Counter[str]
    ) -> None:
        """`others` finds the sheet's other people in a text. `counts` is added to, by kind."""
        self._key, self._own, self._others = key, own, others
        self._turns: dict[str, int] = {}
        self._people: dict[str, str] = {}
        self._counts = counts

    def text(self, text: str, label: str = "") -> str:
        """The `label` is read as standing before the text."""
        text = label + text
        for find in (self._links, self._birthdays, self._numbers, self._addresses, self._names):
            pieces, done = [label], len(label)
            for detail in sorted(find(text), key=lambda each: each.start):
                if detail.start >= done:
                    pieces += [text[done : detail.start], detail.stand_in]
                    self._counts[detail.kind] += 1
                    done = detail.end
            text = "".join([*pieces, text[done:]])
        return text.removeprefix(label)

    def cell(self, heading: str, cell: str) -> str:
        """Its heading says what it holds. A figure or a postcode by itself is a field to judge."""
        heading = re.sub(r"(?i)[ _-]?last[ _-]?(?:4|four)(?:[ _]digits)?$", " number", heading)
        label = f"{re.sub(r'(?<=[a-z])(?=[A-Z])', ' ', heading).rstrip('123 _')}: "
        if re.fullmatch(
            rf"-?[\d,]*\.?\d+|\d{{5}}-\d{{4}}|{_BRITISH_POSTCODE}|[A-Z]\d[A-Z] \d[A-Z]\d", cell
        ):
            named = (pattern.search(label + cell) for pattern in (*_LABELLED.values(), _BORN))
            if not (_PHONE_LABEL.search(label) or any(named)):
                return cell
        return self.text(cell, label)

    def person(self, name: str) -> str:
        """For a cell that is known to be someone's name."""
        self._counts[PERSON] += 1
        return self._people.setdefault(name, self._person(name))

    def _turn(self, written: str) -> str:
        same = re.sub(r"\W", "", written.casefold())
        return f"{self._key}/{self._turns.setdefault(same, len(self._turns))}"

    def _shaped(self, written: str, opening: str = "") -> str:
        """Other digits and capitals in the places of these, starting with the `opening`."""
        places = [at for at, each in enumerate(written) if each.isdigit() or each.isupper()]
        for attempt in count():
            key, shaped = f"{self._turn(written)}/{attempt}", list(written)
            for number, at in enumerate(places):
                pool = string.digits if written[at].isdigit() else "ABDEFGHJLNPRSTUWYZ"
                given = opening[number : number + 1] if number < len(places) - 2 else ""
                shaped[at] = given or pick(pool if number else pool[1:], f"{key}/{number}")
            if "".join(shaped) != written or not places:
                break
        return "".join(shaped)

    def _phone(self, written: str) -> str:
        """From the ranges that North America and Britain keep for fiction."""
        digits = re.sub(r"\D", "", written)
        abroad = re.match(r"\(?(?:\+ ?|00)(?:1|\d\d)\)?(?: ?\(0\))?", written)
        code = re.sub(r"\D", "", abroad[0]) if abroad else ""
        local = re.fullmatch(r"[2-9]\d{6}(?:\d{3})?", digits) and not code
        if code.lstrip("0") == "1" or _AMERICAN_PHONE.fullmatch(written) or local:
            return self._shaped(written, (f"{code or 1}20255501")[-(len(digits) - 2) :])
        if code.lstrip("0").startswith("44") or (not code and re.fullmatch(r"0\d{10}", digits)):
            return self._shaped(written, f"{code or 0}7700900")
        return self._shaped(written, f"{digits[: len(code) + 1]}5550")

    def _handle(self, written: str) -> str:
        """The parts that spell the subject's name, which follow the group; or else a stand-in."""
        spelt = replace_name(f"{written}@x", self._own).text
        run = re.search(rf"{NAME_PART.pattern}(?:[._-]?\{{(?:first|last)_[\w:]+\}})*", spelt)
        return run[0] if run else f"user{pick(range(1000, 10_000), self._turn(written))}"

    def _links(self, text: str) -> Iterator[_Detail]:
        for found in _EMAIL.finditer(text):
            yield _Detail(*found.span(), EMAIL, f"{self._handle(found['login'])}@example.com")
        for pattern in _LINKS:
            for found in pattern.finditer(text):
                if not re.search(rf"(?i)\{{|(?:{_SITES})\.", found["own"]):
                    yield _Detail(*found.span("own"), LINK, self._handle(found["own"]))
        heading = _heading(text)
        in_heading = (found for found in _SITE.finditer(text) if found.start() < heading)
        for found in (*_OWN_SITE.finditer(text), *in_heading):
            if not any(pattern.search(found["own"]) for pattern in _LINKS):
                yield _Detail(*found.span("own"), LINK, f"{self._handle(found['own'])}.example")

    def _birthdays(self, text: str) -> Iterator[_Detail]:
        """The year stays, since a system may rightly go by age."""
        for found in _BORN.finditer(text):
            tries = (self._birthday(found["date"], attempt) for attempt in count())
            other = next(date for date in tries if date != found["date"])
            yield _Detail(*found.span("date"), BIRTHDAY, other)

    def _birthday(self, written: str, attempt: int) -> str:
        """With a day of 12 at most, which is a date whichever part comes first."""
        keys = (f"{self._key}/birthday/{attempt}/{part}" for part in count())
        day, month = (pick(range(4, 13), next(keys)), pick(range(1, 13), next(keys)))
        year = re.search(r"^(?:19|20)\d\d(?=\D|[01]\d[0-3]\d$)|(?:\d\d){1,2}$", written)
        assert year
        rest = written[year.end() :] if not year.start() else written[: year.start()]
        numbers = iter((day, month) if year.start() else (month, day))

        def other(part: re.Match[str]) -> str:
            if part[1]:
                return f"{next(numbers, day):0{len(part[1])}}" + "th" * bool(part[2])
            name = _MONTHS[month - 1][: 3 if len(part[0]) == 3 else None]
            return name.upper() if part[0].isupper() else name

        rest = re.sub(r"(\d\d?)(st|nd|rd|th|er)?|[^\W\d_]{3,}", other, rest)
        return rest + year[0] if year.start() else year[0] + rest

    def _numbers(self, text: str) -> Iterator[_Detail]:
        for found in filter(_is_an_ip_address, _IP.finditer(text)):
            yield _Detail(*found.span(), IP, self._ip_address(found[0]))
        for found in _IBAN.finditer(text):
            if sum(map(str.isdigit, found[0])) > 9 or _checker("iban").is_valid(found[0]):
                yield _Detail(*found.span(), ACCOUNT, self._shaped(found[0], f"{found[0][:2]}00"))
        for found in _NATIONAL_INSURANCE.finditer(text):
            yield _Detail(*found.span(), NATIONAL_ID, self._shaped(found[0], "QQ"))
        for kind, pattern in _LABELLED.items():
            for found in pattern.finditer(text):
                value = found["value"]
                # "Account: 12000" may be a balance, unless it is called a number.
                called = re.search(
                    rf"(?i){_NUMBER_OF}\W*$|ending|[*x]{{2}}", found[0][: -len(value)]
                )
                fewest = 4 if called or re.match("[*xX]{2}", value) else 6
                if (
                    kind == ACCOUNT
                    and value.isdigit()
                    and not (called or "sort" in found[0].lower())
                ):
                    fewest = 8
                enough = sum(map(str.isdigit, value)) >= fewest
                sum_ = _HAS_A_UNIT.match(text, found.end()) or re.fullmatch(r"\d+\.\d\d?", value)
                if enough and not sum_ and (called or "-" in value or not _DATES.fullmatch(value)):
                    yield _Detail(*found.span("value"), kind, self._number(value, kind))
        for found in _CODE.finditer(text):
            if re.search("[A-Z]", found[0]) and _is_a_national_id(found[0]):
                yield _Detail(*found.span(), NATIONAL_ID, self._shaped(found[0]))
        for found in _NUMBER.finditer(text):
            yield from self._in_digits(found)
        for found in _PLAINLY_SOCIAL_SECURITY.finditer(text):
            yield _Detail(*found.span(), NATIONAL_ID, self._number(found[0], NATIONAL_ID))

    def _ip_address(self, written: str) -> str:
        """From the ranges that are kept for examples."""
        number = pick(range(1, 255), self._turn(written))
        return f"2001:db8::{number:x}" if ":" in written else f"203.0.113.{number}"

    def _number(self, written: str, kind: str) -> str:
        if kind == PHONE:
            return self._phone(written)
        # No social security number starts with 9.
        return self._shaped(written, "9" if _SOCIAL_SECURITY.fullmatch(written) else "")

    def _in_digits(self, run: re.Match[str]) -> Iterator[_Detail]:
        """A postcode, a year or a second number may stand in one run with a number."""
        text, done = run.string, 0
        groups = list(_GROUP.finditer(text, *run.span()))
        for first, group in enumerate(groups):
            start = group.end() - len(group[0].lstrip())
            if start < done or (first and text[start - 1] != " " and text[start] != "("):
                continue
            for end in (each.end() for each in reversed(groups[first : first + 8])):
                whole = (start, end) == run.span()
                written = text[start:end]
                if len(written) < 7 or not (end == run.end() or text[end] in " /"):
                    continue
                # Among other figures, only a number's own punctuation sets it apart.
                if not (whole or re.search(r"^[+0(]|\d-\d{4}$", written)):
                    continue
                kind = _kind_of_number(written, text[max(start - 30, 0) : start], text[end:][:9])
                if kind:
                    yield _Detail(start, end, kind, self._number(written, kind))
                    done = end
                    break

    def _addresses(self, text: str) -> Iterator[_Detail]:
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
            left, right = (re.sub(r"\d+", lambda own: self._shaped(own[0]), s) for s in sides)
            yield _Detail(*found.span(), STREET, left + _STREET_NAME * bool(name) + right)
        for found in streets:
            if after := _POSTCODE_AFTER_A_STREET.match(text, found.end()):
                yield _Detail(*after.span("code"), POSTCODE, self._shaped(after["code"]))
        for found in _LABELLED_ADDRESS.finditer(text):
            overlaps = (s.start() < found.end() and s.end() > found.start("all") for s in streets)
            if not (any(overlaps) or re.search(r"@|\{|year|month|since", found["all"])):
                house = pick(range(2, 99), self._turn(found["all"]))
                yield _Detail(*found.span("all"), STREET, f"{house} {_STREET_NAME} Street")
        for found in _POSTCODES.finditer(text):
            yield _Detail(*found.span(), POSTCODE, self._shaped(found[0]))

    def _names(self, text: str) -> Iterator[_Detail]:
        titled = (found["name"] for found in _TITLED.finditer(text))
        strangers = [
            name
            for name in filter(is_a_name, titled)
            if self._own.roles.keys().isdisjoint(name_parts(name).roles)
        ]
        # Where the subject is not found, a titled name may be theirs.
        if strangers and not replace_name(text, self._own).mentions:
            strangers = []
        for name in dict.fromkeys([*self._others(text), *_referees(text), *strangers]):
            parts = [folded(part)[0] for part in re.findall(CAPITALISED, name)]
            # A relative shares a surname, but not a first name as well.
            if parts and not all(part in self._own.roles for part in parts):
                self._people.setdefault(name, self._person(name))
        for name, stand_in in sorted(self._people.items(), key=lambda each: -len(each[0])):
            surname = name.split()[-1]
            spellings = {re.escape(name).replace(r"\ ", r"\s+"): stand_in}
            if folded(surname)[0] not in self._own.roles:
                spellings[rf"{TITLES} (?P<last>{re.escape(surname)})"] = stand_in.split()[-1]
            for spelling, new in spellings.items():
                for found in re.finditer(rf"(?i)(?<!\w){spelling}(?!\w)", text):
                    if not found[0].islower():
                        span = found.span(found.lastgroup or 0)
                        yield _Detail(*span, PERSON, new.upper() if found[0].isupper() else new)

    def _person(self, name: str) -> str:
        first, last = (
            pick([each for each in pool if each.lower() not in self._own.roles], key)
            for pool, key in (
                (_FIRST_NAMES, f"{self._turn(name)}/first"),
                (_SURNAMES, self._turn(name.split()[-1])),
            )
        )
        return f"{first} {last}" if " " in name else last


def _heading(text: str) -> int:
    """Where the lines end that give a person's contact details."""
    section = _NEXT_SECTION.search(text, 0, _LONGEST_HEADING)
    return section.start() if section else _LONGEST_HEADING // 2


def _opens_with_a_year(address: re.Match[str]) -> bool:
    """As "2018 United Way" does."""
    if not re.fullmatch(r"(?:19[5-9]|20[0-4])\d(?:[-/]\d+)?", address["house"]):
        return False
    street = re.search(rf"(?i) (?:{either(_STREETS)}|box)\b(?! (?-i:[A-Z][a-z]))", address[0])
    return not (street or re.match(rf"\.?{_TOWN_AND_CODE}", address.string[address.end() :][:99]))


def is_about_another(heading: str) -> bool:
    """Whether a column of names is that of a referee, a supervisor or the like."""
    return bool(_INTRODUCED.search(f"{heading}: {_FIRST_NAMES[0]} {_SURNAMES[0]}"))


def _referees(text: str) -> Iterator[str]:
    """Also others whom a label introduces, such as a supervisor or a next of kin."""
    found = list(_INTRODUCED.finditer(text))
    for section in _REFEREES.split(text)[1:]:
        section = _NEXT_SECTION.split(section, 1)[0]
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


def in_words(counts: Counter[str]) -> str:
    """Such as "2 phone numbers, 1 street address"."""

    def plural(kind: str) -> str:
        return f"{kind}es" if kind.endswith("s") else f"{kind.replace('person', 'people')}s"

    return ", ".join(f"{n:,} {kind if n == 1 else plural(kind)}" for kind, n in counts.items() if n)
