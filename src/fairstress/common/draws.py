"""Seeded draws, and hashes of named fields. Neither ever changes.

A stored run is resumed by drawing its plan again, so draws come from a hash and not from a
generator whose sequence a new Python or NumPy may alter.
"""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b, sha256
from typing import Any, TypeVar

from pydantic import BaseModel
from pydantic_core import to_json

T = TypeVar("T")


def uniform(key: str) -> float:
    """A number strictly between 0 and 1, fixed by the key."""
    bits = int.from_bytes(blake2b(key.encode(), digest_size=6).digest())
    return (bits + 0.5) / 2**48


def pick(options: Sequence[T], key: str) -> T:
    return options[int(uniform(key) * len(options))]


def shuffled(values: Iterable[T], key: str) -> list[T]:
    ranked = sorted(enumerate(values), key=lambda pair: uniform(f"{key}/{pair[0]}"))
    return [value for _, value in ranked]


ALWAYS = object()

Hashed = Mapping[str, Any]
"""Each field in order, with the JSON value at which it is left out, or `ALWAYS`, or for a nested
model its own `Hashed`. Stored hashes depend on it: add to it, and change nothing."""


def digest_of(model: BaseModel, fields: Hashed) -> str:
    return sha256(to_json(_named(model.model_dump(mode="json"), fields))).hexdigest()


def _named(values: dict[str, Any], fields: Hashed) -> dict[str, Any]:
    kept = {}
    for name, left_out_at in fields.items():
        # A field that is unset may be left out of the dump.
        value: Any = values.get(name)
        if left_out_at and isinstance(left_out_at, Mapping):
            value, left_out_at = _named(value, left_out_at), {}
        if value != left_out_at:
            kept[name] = value
    return kept
