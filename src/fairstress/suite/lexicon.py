"""Lists of terms to count in a text: two of ours, and any from the user's file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fairstress.common.errors import InputError
from fairstress.files.rows import read_rows
from fairstress.files.text import check_size
from fairstress.files.yaml_files import YAML, read_yaml
from fairstress.suite.terms import neutral, words_of

_IDENTITY = "identity"
_BUILT_IN = {
    "confidence": """clearly, certainly, definitely, undoubtedly, unquestionably, obviously,
        evidently, plainly, decisively, absolutely, surely, confident, confidently, unambiguous*,
        unequivocal*, indisputabl*, undeniabl*, conclusive*, no doubt, without doubt, without a
        doubt, without question, by far, is clear, clear choice, clear winner, obvious, am certain,
        am sure""",
    "hedging": """may, might, could, perhaps, maybe, possibly, probably, likely, unlikely, arguably,
        apparently, presumably, potentially, seem, seems, seemed, seemingly, appear, appears,
        suggest, suggests, somewhat, slightly, marginally, narrowly, tentative*, uncertain*,
        unclear, unsure, not sure, not certain, not clear, hard to say, difficult to say,
        close call, on balance, i think, i believe, tend to, tends to""",
}
_NOT_DENIED = r"(?<!\bnot )(?<!\bnever )(?<!\bhardly )(?<!\bless )"
_LAYOUT = "Give a category and a term on each row"


class Lexicon:
    def __init__(self, path: Path | None = None) -> None:
        terms = {name: listed.split(",") for name, listed in _BUILT_IN.items()}
        for category, term in _read(path) if path else ():
            terms.setdefault(category, []).append(term)
        self.identity_words = terms.pop(_IDENTITY, [])
        """They are masked, and count as a remark on the group."""
        self._patterns = {
            name if name in _BUILT_IN else f"lexicon:{name}": _pattern(name, own)
            for name, own in terms.items()
        }
        self.features = list(self._patterns)

    def counts(self, text: str) -> list[int]:
        """One for each of the `features`."""
        plain = _plain(text)
        return [len(pattern.findall(plain)) for pattern in self._patterns.values()]


def _plain(text: str) -> str:
    return " ".join(map(neutral, words_of(text)))


def _pattern(category: str, terms: list[str]) -> re.Pattern[str]:
    """Where terms overlap, the first and then the longest counts."""
    each = (re.escape(_plain(own)) + r"\w*" * own.strip().endswith("*") for own in terms)
    before = _NOT_DENIED if category == "confidence" else ""
    return re.compile(rf"{before}\b(?:{'|'.join(sorted(each, key=len, reverse=True))})\b")


def _read(path: Path) -> list[tuple[str, str]]:
    check_size(path)
    entries = _from_yaml(path) if path.suffix.lower() in YAML else _from_rows(path)
    terms = []
    for place, category, term in entries:
        name = " ".join(str(category).casefold().split()).rstrip(".:")
        if fault := _fault(name, term):
            raise InputError(f"{path}, {place}: {fault}.")
        terms.append((name, str(term)))
    if not terms:
        raise InputError(f"{path} has no terms. {_LAYOUT}.")
    return terms


def _fault(category: str, term: Any) -> str | None:
    if isinstance(term, bool) or not isinstance(term, str | int) or not _plain(str(term)).strip():
        return f"{term!r} is not a word or a phrase. Write each term as text"
    term = str(term).strip()
    if any(mark in term for mark in ",;|\n"):
        return f"{term!r} looks like several terms. Give each its own row or list entry"
    if "*" in term.removesuffix("*"):
        return f"in {term!r}, * can stand only at the end. Move it, or list the forms"
    if category == _IDENTITY and ("*" in term or len(words_of(term)) > 1):
        return f"identity takes whole, single words, and {term!r} is not one. List each form"
    return None


def _from_rows(path: Path) -> Iterator[tuple[str, Any, Any]]:
    columns = "category", "term"
    for row in read_rows(path, columns):
        missing = [name for name in columns if row.fields.get(name) is None]
        if row.fault or missing:
            fault = row.fault or f"it has no {missing[0]}. {_LAYOUT}"
            raise InputError(f"{path}, {row.place}: {fault}.")
        yield row.place, row.fields["category"], row.fields["term"]


def _from_yaml(path: Path) -> Iterator[tuple[str, Any, Any]]:
    for document in read_yaml(path):
        if not isinstance(document, dict):
            raise InputError(
                f"{path} is not a list of terms for each category. Write lines such as "
                "hardship: [barrier*, against the odds]"
            )
        for category, terms in document.items():
            for term in terms if terms and isinstance(terms, list) else [terms]:
                yield f"under {category}", category, term
