"""Warnings about a suite, which are shown one to a kind unless all are asked for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_MOST_QUOTED = 8


class Caution(NamedTuple):
    text: str
    kind: str | None = None
    """None for one that is always shown."""


def listed(words: Iterable[str]) -> str:
    distinct = [repr(word) for word in dict.fromkeys(words)]
    more = f" and {len(distinct) - _MOST_QUOTED} more" if len(distinct) > _MOST_QUOTED else ""
    return ", ".join(distinct[:_MOST_QUOTED]) + more


def grouped(cautions: Iterable[Caution]) -> list[str]:
    kinds: dict[str, list[str]] = {}
    for text, kind in cautions:
        kinds.setdefault(kind or text, []).append(text)
    return [
        f"{first} ({len(rest):,} more like this; fairstress suite check lists them.)"
        if rest
        else first
        for first, *rest in kinds.values()
    ]


def domains_alike(domains: Iterable[str]) -> Iterator[str]:
    """A warning for each set that differs only in case, spacing or punctuation."""
    alike = defaultdict(list)
    for domain in sorted(set(domains)):
        alike[re.sub(r"[\W_]", "", domain.casefold()) or domain].append(repr(domain))
    for *others, last in alike.values():
        if others:
            yield (
                f"The domains {', '.join(others)} and {last} are counted apart. Spell them alike "
                "if they are one."
            )
