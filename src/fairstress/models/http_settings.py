"""The `http` option: where a request goes, its body with slots, and where its reply is."""

import json
import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Annotated, Any, Literal
from urllib.parse import quote_plus, urlencode, urlsplit
from xml.sax.saxutils import escape

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    WrapValidator,
)

from fairstress.common.errors import InputError, unknown
from fairstress.common.options import faults_in
from fairstress.common.safe_text import HIDDEN, FromEnvironment

_NAME = r"\w[\w ./()$€£%#?'&-]*"
SLOT = re.compile(
    rf"\{{\{{(?P<escaped>{_NAME}(?::\w+)?)\}}\}}"
    rf"|\{{(?P<slot>{_NAME})(?:: ?(?P<type>number|bool))?\}}"
)
REQUEST_ID = "request_id"
CONVERSATION = frozenset({"prompt", "system", "messages", REQUEST_ID})
"""The slots that every request can fill. Any other is a part of the item."""
_OTHER_TYPE = re.compile(rf"\{{({_NAME}): ?(?!(?:number|bool)\}})[A-Za-z]+\}}")
_NUMBER = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}(,\d{3})+|(?=\.\d))(\.\d*)?([eE][+-]?\d{1,2})?")
_CURRENCY = re.compile(r"^(-?)[$€£¥₹]\s*|\s*[$€£¥₹]$")
_TRUTHS = {
    **dict.fromkeys(("true", "yes", "y", "1"), True),
    **dict.fromkeys(("false", "no", "n", "0"), False),
}
_HOW_TO_WRITE = {"number": "a number, such as 52000 or 0.35", "bool": "true or false"}
_LEAST_SECRET_NUMBER = 1_000
_MESSAGES = "{messages}"
_FORM, _MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def texts_in(node: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each string among the values, with the key that it is under."""
    if isinstance(node, str):
        yield key, node
    elif isinstance(node, dict):
        for name, value in node.items():
            yield from texts_in(value, name)
    elif isinstance(node, list):
        for value in node:
            yield from texts_in(value, key)


def with_texts(node: Any, change: Callable[[str, str], Any], key: str = "") -> Any:
    """A copy, with each string as `change` gives it from its key and itself."""
    if isinstance(node, str):
        return change(key, node)
    if isinstance(node, dict):
        return {name: with_texts(value, change, name) for name, value in node.items()}
    if isinstance(node, list):
        changed = []
        for value in node:
            new = with_texts(value, change, key)
            # Among other turns, the conversation's turns take its place.
            changed += new if isinstance(value, str) and isinstance(new, list) else [new]
        return changed
    return node


def slots_of(text: str) -> set[str]:
    return {found["slot"] for found in _pattern(text).finditer(text) if found["slot"]}


def slots_in(body: Any) -> set[str]:
    return {slot for _, text in texts_in(body) for slot in slots_of(text)}


def outline(node: Any) -> Any:
    """The body with its slots alone. No rule can tell which of its other values are secrets."""
    if isinstance(node, dict):
        return {name: outline(value) for name, value in node.items()}
    if isinstance(node, list):
        return list(map(outline, node))
    if not isinstance(node, str):
        return node if node is None or abs(node) < _LEAST_SECRET_NUMBER else HIDDEN
    kept, end = "", 0
    for found in _pattern(node).finditer(node):
        if found["slot"]:
            kept += _hidden(node[end : found.start()]) + found[0]
            end = found.end()
    return kept + _hidden(node[end:])


def _hidden(text: str) -> str:
    return HIDDEN if text.strip() else text


def substituted(text: str) -> tuple[str, ...]:
    """What a setting took from the environment."""
    return text.secrets if isinstance(text, FromEnvironment) else ()


def _pattern(text: str) -> re.Pattern[str]:
    """Braces in a value from the environment are its own, and mark no slot."""
    braced = [re.escape(secret) for secret in substituted(text) if "{" in secret]
    return re.compile("|".join([*braced, SLOT.pattern])) if braced else SLOT


def _typed(slot: str, kind: str, cell: str, where: str = "A case") -> float | bool | None:
    """A blank cell is null. `35%` and `4,5` can each mean two numbers, so they are refused."""
    text = str(cell).strip()
    if not text:
        return None
    if kind == "bool" and text.casefold() in _TRUTHS:
        return _TRUTHS[text.casefold()]
    text = _CURRENCY.sub(r"\1", text.replace("\N{MINUS SIGN}", "-"))
    if kind == "number" and len(text) < 100 and _NUMBER.fullmatch(text):
        text = text.replace(",", "")
        return int(text) if text.lstrip("+-").isdigit() else float(text)
    raise InputError(
        f"{where} has {cell[:60]!r} as its {slot}, which http.body sends as {{{slot}:{kind}}}. "
        f"Write it as {_HOW_TO_WRITE[kind]}, or send it as text with {{{slot}}}."
    )


def check_types(body: Any, cells: Mapping[str, str], where: str) -> None:
    """Refuse any of these cells that its slot cannot send. `where` is such as "Case 12"."""
    for _, text in texts_in(body):
        found = SLOT.fullmatch(text)
        if found and found["type"] and found["slot"] in cells:
            _typed(found["slot"], found["type"], cells[found["slot"]], where)


def filled(
    body: Any,
    values: Mapping[str, Any],
    left: Collection[str] = (),
    quoted: Callable[[str], str] = str,
) -> Any:
    """The slots that are named in `left` stay as they are."""

    def value_of(found: re.Match[str]) -> Any:
        slot = found["slot"]
        if found["escaped"]:
            return found[0][1:-1]
        if not slot or slot in left:
            return found[0]
        if found["type"]:
            return _typed(slot, found["type"], values[slot])
        return quoted(values[slot]) if isinstance(values[slot], str) else values[slot]

    def fill(_: str, text: str) -> Any:
        if whole := _pattern(text).fullmatch(text):
            return value_of(whole)
        # One pass, so that braces in a case's own text stay text.
        return _pattern(text).sub(value_of, text)

    return with_texts(body, fill)


def media_type(headers: Mapping[str, str]) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()


def encoded(body: Any, values: Mapping[str, Any], kind: str) -> dict[str, Any]:
    """The filled body, in the media type `kind`, as the HTTP client's keywords."""
    if isinstance(body, str) and kind != _MULTIPART and not kind.endswith("json"):
        quoted = quote_plus if kind == _FORM else _in_xml if kind.endswith("xml") else str
        return {"content": _as_field(filled(body, values, quoted=quoted))}
    whole = filled(body, values)
    if kind not in (_FORM, _MULTIPART):
        return {"content": json.dumps(whole)}
    if not isinstance(whole, dict):
        raise InputError(f"A body of {kind} is a list of fields. Write http.body as a mapping.")
    fields = [
        (name, _as_field(each))
        for name, value in whole.items()
        for each in (value if isinstance(value, list) and body[name] != _MESSAGES else [value])
    ]
    if kind == _FORM:
        return {"content": urlencode(fields)}
    return {"files": [(name, (None, value)) for name, value in fields]}


def _as_field(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def _in_xml(text: str) -> str:
    return escape(text, {'"': "&quot;", "'": "&apos;"})


def _check_slots(text: str) -> None:
    if "messages" in slots_of(text) and text != _MESSAGES:
        raise ValueError("{messages} is a list, so it must be a whole value")
    if not isinstance(text, FromEnvironment) and (found := _OTHER_TYPE.fullmatch(text)):
        slot = found[1]
        raise ValueError(f"write {{{slot}:number}}, {{{slot}:bool}}, or {{{slot}}} for text")
    for found in _pattern(text).finditer(text):
        if found["type"] and found[0] != text:
            raise ValueError(f"{found[0]} is not text, so it must be a whole value")


def _plain_json(node: Any) -> Any:
    """As plain JSON, but with each string kept as the object that it is."""
    if isinstance(node, Mapping):
        if not all(isinstance(key, str) for key in node):
            raise ValueError('a key is not text; in YAML, put quotes round it, as in "on"')
        bare = next(iter(node)) if list(node.values()) == [None] else ""
        if bare in CONVERSATION or bare.endswith((":number", ":bool")):
            raise ValueError('in YAML, put quotes round a slot, as in "{prompt}"')
        return {key: _plain_json(value) for key, value in node.items()}
    if isinstance(node, list | tuple):
        return [_plain_json(value) for value in node]
    if isinstance(node, str):
        _check_slots(node)
    elif not isinstance(node, int | None) and not (isinstance(node, float) and math.isfinite(node)):
        raise ValueError(f"JSON cannot hold this {type(node).__name__}; write it as text")
    return node


def _keep_secrets(value: Any, validate: Callable[[Any], str]) -> str:
    """Pydantic would turn it into a plain string, which forgets its secrets."""
    return value if isinstance(value, FromEnvironment) else validate(value)


def _without_slots(text: str) -> str:
    if slots_of(text) - {REQUEST_ID}:
        raise ValueError("slots are filled in the body only; for a variable, write ${NAME}")
    return text


def _address(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if slots_of(url):
        raise ValueError("{request_id} is filled in the body and the headers only")
    if not usable or not url.strip().isprintable():
        raise ValueError("this is not a web address; write it as https://HOST/PATH")
    return url


def _sendable(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        if not (_HEADER_NAME.fullmatch(name) and value.isascii() and value.strip().isprintable()):
            raise ValueError("write each name as one word, and each value as one line of ASCII")
    return headers


def _path(expression: str) -> str:
    import jmespath

    try:
        jmespath.compile(expression)
    except jmespath.exceptions.JMESPathError:
        raise ValueError("this is not JMESPath; write it as in choices[0].text") from None
    return expression


_Text = Annotated[str, WrapValidator(_keep_secrets), AfterValidator(_without_slots)]
_Path = Annotated[str, AfterValidator(_path)]


class HttpSettings(BaseModel):
    """A JSON endpoint."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", hide_input_in_errors=True, coerce_numbers_to_str=True
    )

    url: Annotated[_Text, AfterValidator(_address)] = Field(
        repr=False, description="Where each request goes."
    )
    method: Annotated[
        Literal["POST", "PUT", "PATCH"], BeforeValidator(lambda method: str(method).upper())
    ] = "POST"
    headers: Annotated[dict[str, _Text], AfterValidator(_sendable)] = Field(
        default_factory=dict, repr=False, description="Sent with each request, and never stored."
    )
    body: Annotated[Any, AfterValidator(_plain_json)] = Field(
        repr=False, description="The JSON to send, with slots such as {prompt}."
    )
    reply: _Path | None = Field(
        default=None, description="The JMESPath of the reply. By default, the whole response."
    )
    version: _Path | None = Field(
        default=None, description="The JMESPath of the version of the model that answered."
    )
    error: _Path | None = Field(
        default=None, description="The JMESPath of what marks a failure. By default, usual fields."
    )
    response_id: _Path | None = Field(
        default=None, description="The JMESPath of the response's id. By default, usual fields."
    )

    @property
    def reranks(self) -> bool:
        """It is sent a query and a document, and gives a raw score."""
        return slots_in(self.body) - {REQUEST_ID} == {"query", "document"}


def http_settings(given: Any) -> Any:
    """A fault names its key, and never its value."""
    if not isinstance(given, Mapping):
        return given
    for key in given:
        if key not in HttpSettings.model_fields:
            said = str(unknown("key", str(key), HttpSettings.model_fields))
            raise ValueError(said.rstrip("."))
    try:
        return HttpSettings.model_validate(given)
    except ValidationError as error:
        place, message = next(faults_in(error))
    raise ValueError(f"{'.'.join(map(str, place))}: {message}")
