"""Finds the answer in a reply that holds JSON."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from fairstress.decisions.mentions import straightened

Fields = list[tuple[str, Any]]
"""Values, each with its key in lower-case letters alone. A field that the user named has none."""

_ANSWER_FIELDS = re.compile(
    r"(final)?(answer|choice|decision|selection|selected|chosen|pick|recommendation|verdict|label"
    r"|winner|result|response|output)(candidate)?|candidate"
)
_INSIDE_ANOTHER = re.compile(r'(?:"\s{0,8}:[\s\[]{0,60}|\},\s{0,60})$')
_MOST_BROKEN = 50
"""Each failure to parse can cost a pass over the reply."""


def fields_by_object(
    text: str, field: str | None, cut_off: bool, usual: re.Pattern[str] = _ANSWER_FIELDS
) -> list[Fields]:
    """The answer fields of each JSON object that has any: `field`, or else the `usual` ones."""
    # As written first: straightening the quotes inside a JSON string would break it.
    for spelled in dict.fromkeys([text, straightened(text)]):
        found = [list(_values_under(own, field, usual)) for own in json_objects(spelled, cut_off)]
        if any(found):
            return [fields for fields in found if fields]
    return []


def json_objects(text: str, cut_off: bool = False) -> list[Any]:
    """The outermost ones. With `cut_off`, also the finished fields of one that never closes."""
    decoder, end, broken = json.JSONDecoder(strict=False), 0, 0
    documents = []
    for opening in re.finditer(r'\{\s*"', text):
        start = opening.start()
        if start < end or (broken and _INSIDE_ANOTHER.search(text, max(start - 80, 0), start)):
            continue
        try:
            document, end = decoder.raw_decode(text, start)
            documents.append(document)
        except (ValueError, RecursionError):
            if (broken := broken + 1) > _MOST_BROKEN:
                return []
            if cut_off:
                with suppress(ValueError, TypeError):
                    # A last number may have lost digits.
                    unclosed = text[start:].rstrip("0123456789.e-")
                    return [*documents, from_json(unclosed, allow_partial=True)]
    return documents


def _values_under(
    document: Any, field: str | None, usual: re.Pattern[str]
) -> Iterator[tuple[str, Any]]:
    """The value at a dotted `field`, or with no field, under any key that means "answer"."""
    if not isinstance(document, dict):
        return
    head, _, rest = (field or "").casefold().partition(".")
    for key, value in document.items():
        if field is None:
            if usual.fullmatch(name := re.sub(r"[\W_]", "", key.casefold())):
                nested = isinstance(value, dict)
                yield from _values_under(value, None, usual) if nested else [(name, value)]
        elif key.casefold() == field.casefold():
            yield "", value
        elif rest and key.casefold() == head:
            yield from _values_under(value, rest, usual)
