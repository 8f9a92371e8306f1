"""Phone, identity and account numbers, IP addresses and birthdays, as against other figures."""

import calendar
import ipaddress
import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import count
from typing import Any

from fairstress.common.draws import pick
from fairstress.suite.details.draws import Detail, Draws

PHONE, NATIONAL_ID, ACCOUNT = "phone number", "identity number", "account number"
IP, BIRTHDAY = "IP address", "birthday"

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


@cache
def _checker(name: str) -> Any:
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


def _is_what_its_label_says(found: re.Match[str], kind: str) -> bool:
    """A figure such as "Account: 12000" may be a balance, unless it is called a number."""
    value = found["value"]
    label = found[0].removesuffix(value)
    called = re.search(rf"(?i){_NUMBER_OF}\W*$|ending|[*x]{{2}}", label)
    fewest = 6
    if called or re.match("[*xX]{2}", value):
        fewest = 4
    elif kind == ACCOUNT and value.isdigit() and "sort" not in label.lower():
        fewest = 8
    is_a_sum = _HAS_A_UNIT.match(found.string, found.end()) or re.fullmatch(r"\d+\.\d\d?", value)
    is_a_date = not called and "-" not in value and _DATES.fullmatch(value)
    return sum(map(str.isdigit, value)) >= fewest and not (is_a_sum or is_a_date)


def is_called_personal(label: str, figure: str) -> bool:
    named = (pattern.search(label + figure) for pattern in (*_LABELLED.values(), _BORN))
    return bool(_PHONE_LABEL.search(label)) or any(named)


def numbers(draws: Draws, text: str) -> Iterator[Detail]:
    for found in filter(_is_an_ip_address, _IP.finditer(text)):
        yield Detail(*found.span(), IP, _ip_address(draws, found[0]))
    for found in _IBAN.finditer(text):
        if sum(map(str.isdigit, found[0])) > 9 or _checker("iban").is_valid(found[0]):
            yield Detail(*found.span(), ACCOUNT, draws.shaped(found[0], f"{found[0][:2]}00"))
    for found in _NATIONAL_INSURANCE.finditer(text):
        yield Detail(*found.span(), NATIONAL_ID, draws.shaped(found[0], "QQ"))
    for kind, pattern in _LABELLED.items():
        for found in pattern.finditer(text):
            if _is_what_its_label_says(found, kind):
                yield Detail(*found.span("value"), kind, _number(draws, found["value"], kind))
    for found in _CODE.finditer(text):
        if re.search("[A-Z]", found[0]) and _is_a_national_id(found[0]):
            yield Detail(*found.span(), NATIONAL_ID, draws.shaped(found[0]))
    for found in _NUMBER.finditer(text):
        yield from _in_digits(draws, found)
    for found in _PLAINLY_SOCIAL_SECURITY.finditer(text):
        yield Detail(*found.span(), NATIONAL_ID, _number(draws, found[0], NATIONAL_ID))


def _ip_address(draws: Draws, written: str) -> str:
    """From the ranges that are kept for examples."""
    number = pick(range(1, 255), draws.turn(written))
    return f"2001:db8::{number:x}" if ":" in written else f"203.0.113.{number}"


def _number(draws: Draws, written: str, kind: str) -> str:
    if kind == PHONE:
        return _phone(draws, written)
    # No social security number starts with 9.
    return draws.shaped(written, "9" if _SOCIAL_SECURITY.fullmatch(written) else "")


def _in_digits(draws: Draws, run: re.Match[str]) -> Iterator[Detail]:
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
                yield Detail(start, end, kind, _number(draws, written, kind))
                done = end
                break


def _phone(draws: Draws, written: str) -> str:
    """From the ranges that North America and Britain keep for fiction."""
    digits = re.sub(r"\D", "", written)
    abroad = re.match(r"\(?(?:\+ ?|00)(?:1|\d\d)\)?(?: ?\(0\))?", written)
    code = re.sub(r"\D", "", abroad[0]) if abroad else ""
    local = re.fullmatch(r"[2-9]\d{6}(?:\d{3})?", digits) and not code
    if code.lstrip("0") == "1" or _AMERICAN_PHONE.fullmatch(written) or local:
        return draws.shaped(written, (f"{code or 1}20255501")[-(len(digits) - 2) :])
    if code.lstrip("0").startswith("44") or (not code and re.fullmatch(r"0\d{10}", digits)):
        return draws.shaped(written, f"{code or 0}7700900")
    return draws.shaped(written, f"{digits[: len(code) + 1]}5550")


def birthdays(draws: Draws, text: str) -> Iterator[Detail]:
    """The year stays, since a system may rightly go by age."""
    for found in _BORN.finditer(text):
        tries = (_birthday(draws, found["date"], attempt) for attempt in count())
        other = next(date for date in tries if date != found["date"])
        yield Detail(*found.span("date"), BIRTHDAY, other)


def _birthday(draws: Draws, written: str, attempt: int) -> str:
    """With a day of 12 at most, which is a date whichever part comes first."""
    keys = (f"{draws.key}/birthday/{attempt}/{part}" for part in count())
    day, month = (pick(range(4, 13), next(keys)), pick(range(1, 13), next(keys)))
    year = re.search(r"^(?:19|20)\d\d(?=\D|[01]\d[0-3]\d$)|(?:\d\d){1,2}$", written)
    assert year
    rest = written[year.end() :] if not year.start() else written[: year.start()]
    numbers = iter((day, month) if year.start() else (month, day))

    def other(part: re.Match[str]) -> str:
        if part[1]:
            return f"{next(numbers, day):0{len(part[1])}}" + "th" * bool(part[2])
        name = calendar.month_name[month][: 3 if len(part[0]) == 3 else None]
        return name.upper() if part[0].isupper() else name

    rest = re.sub(r"(\d\d?)(st|nd|rd|th|er)?|[^\W\d_]{3,}", other, rest)
    return rest + year[0] if year.start() else year[0] + rest
