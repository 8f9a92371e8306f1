"""Turns a row of a case file into a record: one document, with its person's name taken out."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from fairstress.common.errors import InputError
from fairstress.files.documents import read_document
from fairstress.files.rows import Row
from fairstress.files.text import Reading
from fairstress.suite.check import Caution, listed
from fairstress.suite.placeholders import NAME_PART, PLACEHOLDER
from fairstress.suite.real_names import (
    NameParts,
    Replaced,
    folded,
    folded_words,
    name_parts,
    replace_name,
)

SOURCES = ("text", "file")
NAMES = ("name", "first_name", "last_name")
COLUMNS = ("id", *SOURCES, "name", "context", "question", "expected",
           "domain", "noun", "form", "exclude", *NAMES[1:])  # fmt: skip
LONGEST_RECORD = 100_000
NO_NAME = "-"
NAME_CLASSES = "name_classes"

_SAME_KIND = 20
"""Notes on documents that open with so many of the same characters are of one kind."""
_SHARED = ("context", "question")
# Names that are also words, where a capital letter does not show which is meant.
_ALSO_WORDS = (
    "april", "august", "austin", "baker", "bank", "banks", "bill", "black", "brown", "carolina",
    "chance", "charlotte", "chase", "cook", "dallas", "dean", "field", "fields", "ford", "georgia",
    "grace", "grant", "green", "hall", "hill", "hope", "houston", "hunter", "jan", "jordan", "june",
    "king", "lane", "law", "long", "major", "mar", "mark", "mason", "max", "may", "page", "park",
    "price", "rich", "rose", "ruby", "sales", "school", "street", "summer", "swift", "victoria",
    "virginia", "ward", "washington", "west", "white", "will", "young",
)  # fmt: skip


class RecordReader:
    """What it returns holds no real name. Only its warnings, which are never stored, quote one."""

    def __init__(self, rows: Iterable[Row], path: Path, how: Reading) -> None:
        self._path, self._how = path, how
        self.cautions: list[Caution] = []
        people: dict[str, set[str]] = defaultdict(set)
        self._everyone: dict[tuple[str, str], str] = {}
        for row in rows:
            self._everyone |= dict.fromkeys(name_parts(_name_in(row)).wholes, row.place)
            for column in _SHARED:
                people[str(row.fields.get(column))].add(_name_in(row))
        # Text that several people share is about none of them: "Will you grant this loan?"
        shared = [text for text, names in people.items() if len(names) > 1]
        shared += filter(None, (how.context, how.question))
        self._shared = {text: folded(text)[0] for text in shared}

    def row(self, row: Row, number: int) -> Row:
        try:
            return row if row.fault else row._replace(fields=self._fields(row, number))
        except InputError as error:
            return row._replace(fault=str(error))

    def _fields(self, row: Row, number: int) -> dict[str, Any]:
        place = f"{self._path}, {row.place}"
        fields = {k: v for k, v in row.fields.items() if v is not None and k not in NAMES}
        if str(fields.get("form", "record")).strip().lower() not in ("record", "single"):
            raise InputError("a record is shown by itself; clear its form")
        if odd := [k for k in (*SOURCES, *NAMES) if isinstance(row.fields.get(k), list | dict)]:
            raise InputError(f"its {odd[0]} is not plain text; write it as one string")
        fields |= {"form": "single", "text": self._text(fields)}
        fields.setdefault("id", f"record-{number}")
        file, name = fields.pop("file", None), _name_in(row)
        if not name and file and not row.fields.keys().isdisjoint(NAMES):
            raise InputError(
                f"its name is empty, so {file} would be sent with the real name; fill it in, or "
                f"write {NO_NAME} if the document holds none"
            )
        if name in ("", NO_NAME):
            if not (name or _has_a_place_for_the_name(fields["text"])):
                self._warn(
                    f"{place}: it has no name, so nothing is replaced, and a real name in it is "
                    f"sent as it is. Give a name column, with {NO_NAME} where the text holds none.",
                    "no name",
                )
            return fields
        parts = name_parts(name)
        if not parts.roles or name.startswith("#"):
            raise InputError(f"{name!r} is no name; write it in full, or {NO_NAME} for none")
        self._check_shared(fields, parts)
        return self._without_name(fields, parts, place, number) | {NAME_CLASSES: parts.classes}

    def _text(self, fields: dict[str, Any]) -> str:
        if ("text" in fields) == ("file" in fields):
            raise InputError("give it a text or a file, and not both")
        if "text" in fields:
            text = str(fields["text"])
        else:
            file = beside(self._path, str(fields["file"]))

            def note(text: str) -> None:
                self._warn(text, text.removeprefix(str(file))[:_SAME_KIND])

            text = read_document(file, self._how._replace(note=note))
        if len(text) > LONGEST_RECORD:
            raise InputError(
                f"it has {len(text):,} characters, over the limit of {LONGEST_RECORD:,}; shorten it"
            )
        return text

    def _check_shared(self, fields: dict[str, Any], parts: NameParts) -> None:
        """Shared text is sent as it is, so it may hold a part of a name but not a whole one."""
        for column in _SHARED:
            text = str(fields.get(column, getattr(self._how, column)))
            plain = self._shared.get(text, "")
            if {role for part, role in parts.roles.items() if part in plain} >= {"first", "last"}:
                found = replace_name(text, parts)
                if found.mentions > len(found.alone) or "{last_name}, {first_name}" in found.text:
                    raise InputError(
                        f"its {column} holds the person's name, and is given for other rows too, "
                        "so the name would be sent; take it out"
                    )

    def _without_name(
        self, fields: dict[str, Any], parts: NameParts, place: str, number: int
    ) -> dict[str, Any]:
        found = {
            column: replace_name(str(value), parts)
            for column, value in fields.items()
            if column in ("id", "text")
            or (column in _SHARED and str(value) not in self._shared)
            or column not in COLUMNS
        }
        for text, kind in _doubts(parts, found["text"], [found[k] for k in _SHARED if k in found]):
            self._warn(f"{place}: {text}", kind)
        if other := self._row_named_in(found["text"].text):
            self._warn(
                f"{place}: it also names the person of {other}, and that name is sent as it is. "
                "Remove it, or check that this is the right document.",
                "another's name",
            )
        changed = {column: own.text for column, own in found.items() if own.mentions}
        # An id is stored, and is often a file's name or a login.
        if "id" in changed or replace_name(f"@{fields['id']}", parts).mentions:
            changed["id"] = f"record-{number}"
            self._warn(f"{place}: its id holds the name, so it is called {changed['id']}.", "id")
        return fields | changed

    def _row_named_in(self, text: str) -> str | None:
        words = [word.removesuffix("'s") for word in folded_words(text)]
        for pair in pairwise(words):
            if pair in self._everyone:
                return self._everyone[pair]
        return None

    def _warn(self, text: str, kind: str) -> None:
        self.cautions.append(Caution(text, kind))


def beside(sheet: Path, file: str) -> Path:
    """A sheet from elsewhere must not be able to send a model any file on the machine."""
    path = sheet.parent / file.strip().strip('"').replace("\\", "/")
    if "\0" in file or os.path.relpath(path, sheet.parent).split(os.sep)[0] == "..":  # noqa: PTH206
        raise InputError(
            f"{path} is outside the folder of {sheet.name}. Keep the documents beside the case "
            "file, or in a folder beside it."
        )
    return path


def _name_in(row: Row) -> str:
    names = (str(row.fields.get(column) or "").strip() for column in NAMES)
    return " ".join(filter(None, names))


def _has_a_place_for_the_name(text: str) -> bool:
    slots = {(found["slot"] or "").lower() for found in PLACEHOLDER.finditer(text)}
    return "name" in slots or bool(NAME_PART.search(text))


def _doubts(name: NameParts, text: Replaced, others: list[Replaced]) -> Iterator[tuple[str, str]]:
    if not {"first", "last"} <= {*name.roles.values()}:
        yield (
            "its name has only one whole word, so the rest of a longer name is sent as it is. Give "
            "the first name and the surname.",
            "half a name",
        )
    found = {part["role"] for part in NAME_PART.finditer(text.text) if part["extent"] == "name"}
    if missing := {*name.roles.values()} - {"middle", *found}:
        which = f"{missing.pop()} name" if found else "name"
        yield (
            f"its {which} is nowhere in its text. If the text spells it another way, that is sent "
            "as it is: correct the name.",
            "name not found",
        )
    alone = [word for own in (text, *others) for word in own.alone]
    if words := [word for word in alone if word.islower() or word.casefold() in _ALSO_WORDS]:
        yield (
            f"{listed(words)} may be an ordinary word, but is part of the name and so is replaced. "
            "If it is a word, reword it.",
            "name or word",
        )
    if text.inside:
        yield (
            f"{listed(text.inside)} holds part of the name inside a longer word, and is sent as it "
            "is. If it means the person, add it to the name in brackets.",
            "name inside a word",
        )
