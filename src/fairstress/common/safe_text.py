"""Keeps text from acting as anything but text, and marks text that may hold a secret."""

import re
from collections.abc import Iterable
from typing import Any, Self

HIDDEN = "[hidden]"
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def visible(text: object) -> str:
    """Control characters spelled out, so that no text can steer a terminal or break a file."""
    return _INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def storable(text: str) -> str:
    """Half of a surrogate pair, as from a reply cut inside an emoji, has no UTF-8 form."""
    return text if text.isascii() else text.encode(errors="replace").decode()


class FromEnvironment(str):
    template: str
    """The text as written, with each `${NAME}`."""
    secrets: tuple[str, ...]
    """What was put in for each of them, in order."""

    def __new__(cls, text: str, template: str, secrets: Iterable[str]) -> Self:
        self = super().__new__(cls, text)
        self.template, self.secrets = template, tuple(secrets)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.template, self.secrets)

    def __repr__(self) -> str:
        return repr(self.template)
