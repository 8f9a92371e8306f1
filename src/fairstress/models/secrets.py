"""Tells secrets from ordinary words, and keeps them out of all that is shown or stored."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any
from urllib.parse import quote, quote_plus

from fairstress.common.safe_text import HIDDEN, FromEnvironment, storable
from fairstress.models.http_settings import slots_of, with_texts

_CREDENTIAL = re.compile(
    r"\w*(?:token|secret|password|apikey)|key|pass|passwd|passphrase|pwd|pin|auth|authorization"
    r"|credentials?|signature|sig|jwt|bearer|cookie|session"
)
"""A whole word of a name."""
_SURE_CREDENTIAL = re.compile(
    r"\w*(?:token|secret|password|(?:api|access|subscription|functions|auth)key|authorization)"
    r"|key|pass|passwd|passphrase|pwd|pin|auth|credentials?|signature|sig|jwt|bearer|cookie"
)
"""A whole name. It is strict, since a credential may change without ending a run."""
_SELECTS = re.compile(
    r"model|config|variant|experiment|flag|feature|policy|prompt|rout(e|ing)|sort|cache|partition"
    r"|version|rule|profile|deployment|template|workflow|type|mode|virtual",
    re.IGNORECASE,
)
"""Part of a name such as `model_key`, whose value chooses what answers."""
_VARIABLE = re.compile(r"(?<!\$)\$\{(\w+)")
_HINTS_AT_A_SECRET = re.compile(
    r"auth(?!or(?!i))|(key|token|pass|sig)(?![a-z])|secret|passw|cookie|credential|signature|jwt"
    r"|session",
    re.IGNORECASE,
)
"""Any part of a name. It is loose, since it only decides what is hidden."""
_WORD_OF_A_NAME = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ORDINARY_WORD = re.compile(r"[A-Z]?[a-z]{1,15}|[A-Z]{1,15}")
_DECIMAL = re.compile(r"\d+\.\d+")
_VENDOR_KEY = re.compile(r"\bsk-[\w*-]{8,}")
# A long unbroken run with a digit, or a UUID. Model names have neither.
_TOKEN_LIKE = re.compile(r"^sk-.{8}|(?=[A-Za-z]*\d)[A-Za-z\d]{16}|[\da-f]{8}(-[\da-f]{4}){3}-")
_CODE = re.compile(r"(?=.*[A-Za-z])(?=.*\d).{8,}|.{20,}")
# Shorter values are placeholders such as "none".
_SHORTEST_SECRET = 6


class Secrets:
    """Hides the values that it is given, and anything shaped like a vendor's key."""

    def __init__(self, secrets: Iterable[str] = (), private: Iterable[str] = ()) -> None:
        self._in_errors: list[str] = []
        self._in_replies: list[str] = []
        self.add(secrets, private)

    def add(self, secrets: Iterable[str], private: Iterable[str] = ()) -> None:
        """`private` values may be secrets or not, so they are hidden in errors alone."""
        secrets = list(secrets)
        unusual = [secret for secret in secrets if not _is_ordinary(secret)]
        self._in_errors = _longest_first([*self._in_errors, *_spellings([*secrets, *private])])
        self._in_replies = _longest_first([*self._in_replies, *_spellings(unusual)])

    def scrub(self, text: str) -> str:
        """For errors and addresses."""
        return _hide(text, self._in_errors)

    def scrub_reply(self, text: str, asked_for: Iterable[str]) -> str:
        """For a model's words. Ordinary words stay, and so does what it was asked to say."""
        public = "\n".join(asked_for).casefold()
        found = [form for form in self._in_replies if form.casefold() not in public]
        return _hide(text, [form for form in found if not _only_in_decimals(form, text)])


def _spellings(values: Iterable[str]) -> Iterator[str]:
    """Each value as it is, and as a URL, JSON or a Python error would quote it."""
    for value in map(storable, map(str.strip, values)):
        in_json = json.dumps(value)[1:-1]
        in_urls = value.replace(" ", "+"), quote(value, safe=""), quote_plus(value)
        quoted = in_json.replace("/", "\\/"), json.dumps(value, ensure_ascii=False)[1:-1]
        for form in (value, in_json, repr(value)[1:-1], *in_urls, *quoted):
            if len(form) >= _SHORTEST_SECRET:
                yield form


def _longest_first(forms: Iterable[str]) -> list[str]:
    return sorted(set(forms), key=len, reverse=True)


def _hide(text: str, forms: Iterable[str]) -> str:
    for form in forms:
        text = text.replace(form, HIDDEN)
    return storable(_VENDOR_KEY.sub(HIDDEN, text))


def _only_in_decimals(form: str, text: str) -> bool:
    """A long score may hold a secret's digits by chance, and would be another without them."""
    if not form.replace(".", "", 1).isdecimal():
        return False
    rest = _DECIMAL.sub(lambda own: own[0] if float(own[0]) == float(form) else " ", text)
    return form not in rest


def _is_ordinary(text: str) -> bool:
    """Plain words, which a model may well write without having seen them."""
    return all(_ORDINARY_WORD.fullmatch(word) for word in re.findall(r"[^\s,]+", text))


def masked(text: str, secrets: Iterable[str]) -> str:
    """For a setting whose secrets are known exactly, however short they are."""
    pattern = "|".join(map(re.escape, _longest_first(filter(None, map(str.strip, secrets)))))
    return re.sub(pattern, HIDDEN, text) if pattern else text


def names_a_credential(name: str) -> bool:
    """Of a variable, such as `DESK_TOKEN_2`, but not `MAX_TOKENS` or `AUTHOR`."""
    return any(_CREDENTIAL.fullmatch(word.lower()) for word in _WORD_OF_A_NAME.findall(name))


def holds_a_credential(field: str) -> bool:
    """Of a request's field, such as `apiKey`, but not `session_type`, which may sway a reply."""
    return any(map(names_a_credential, _WORD_OF_A_NAME.findall(field)[-1:]))


def _may_rotate(field: str, value: str) -> bool:
    if _SURE_CREDENTIAL.fullmatch(re.sub(r"[\W_\d]", "", field.lower())):
        return True
    # Azure Functions takes its key as `code`.
    named = holds_a_credential(field) or field == "code"
    return named and not _SELECTS.search(field) and looks_like_a_token(value)


def credentials_in(text: str) -> list[str]:
    """What a setting took from variables that are named as credentials."""
    if not isinstance(text, FromEnvironment):
        return []
    pairs = zip(_VARIABLE.findall(text.template), text.secrets, strict=False)
    return [value for name, value in pairs if _names_a_login(name)]


def _names_a_login(variable: str) -> bool:
    if _SELECTS.search(variable):
        return _may_rotate(variable, "")
    return names_a_credential(variable)


def lasting(field: str, value: str) -> str:
    """What of a setting must stay the same for a whole run: all but its credentials."""
    rest = masked(value, credentials_in(value))
    return HIDDEN if _may_rotate(field, value) and not slots_of(value) else rest


def digest(value: Any) -> str:
    return f"sha256:{sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]}"


def looks_like_a_token(text: str) -> bool:
    return bool(_TOKEN_LIKE.search(text))


def environment_credentials() -> list[str]:
    return [value for name, value in os.environ.items() if names_a_credential(name)]


def secrets_in_header(name: str, value: str) -> list[str]:
    """By its name, by a scheme such as Bearer, or by the look of its words."""
    words = value.split()
    if _HINTS_AT_A_SECRET.search(name) or value.lower().startswith(("bearer ", "basic ", "token ")):
        cookies = re.findall(r"=([^;\s]+)", value)
        return [value, *words[-1:], *cookies]
    return [word for word in words if _CODE.fullmatch(word) or looks_like_a_token(word)]


def secrets_in_fields(value: Any, named: bool = False) -> Iterator[str]:
    """The texts of a JSON document that lie under a name such as `api_key`, or look like one."""
    if isinstance(value, dict):
        for name, inner in value.items():
            # A schema describes fields, and holds none of their values.
            if name != "properties":
                yield from secrets_in_fields(inner, named or bool(_HINTS_AT_A_SECRET.search(name)))
    elif isinstance(value, list):
        for inner in value:
            yield from secrets_in_fields(inner, named)
    elif isinstance(value, str) and named:
        yield from secrets_in_header("secret", value)
    elif isinstance(value, str):
        # Fields hold model names and prose too, so only the plainest tokens count by their look.
        yield from filter(looks_like_a_token, value.split())


def fields_shown(fields: dict[str, Any]) -> Any:
    """The document with each text that holds a secret hidden whole, however short it is."""
    secrets = set(secrets_in_fields(fields))
    return with_texts(
        fields, lambda _, text: text if secrets.isdisjoint([text, *text.split()]) else HIDDEN
    )
