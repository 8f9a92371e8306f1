"""Turns a row of a case file into a record: one document, with its person's name taken out."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from fairstress.common.errors import InputError
from fairstress.files.documents import read_document
from fairstress.files.rows import Row, cells_under
from fairstress.files.text import Reading, check_length
from fairstress.suite.check import Caution, listed
from fairstress.suite.details.others import is_about_another
from fairstress.suite.details.stand_ins import StandIns, in_words
from fairstress.suite.english import CAPITALISED, CLOSED, NOT_NAMES, TITLES
from fairstress.suite.name_columns import name_columns, name_in, people_columns, unlisted_name
from fairstress.suite.placeholders import EMAIL, NAME_PART, PLACEHOLDER, TITLE
from fairstress.suite.real_names import NameParts, Replaced, folded, name_parts, replace_name
from fairstress.suite.sexed import follow_group

SOURCES = ("text", "file")
NAMES = ("name", "first_name", "last_name")
COLUMNS = ("id", *SOURCES, "name", "context", "question", "expected",
           "domain", "noun", "form", "exclude", *NAMES[1:])  # fmt: skip
NO_NAME = "-"
NAME_CLASSES = "name_classes"

_SAME_KIND = 20
"""Notes on documents that open with so many of the same characters are of one kind."""
_SHARED = ("context", "question")
_SEXED_WORD = "sexed word"
_FOLLOWS_THE_GROUP = {"{title}": TITLE, "{email}": EMAIL}
_TWO_NAMES = re.compile(
    rf"(?<!\w)(?=(?P<whole>(?P<one>{CAPITALISED})(?:,?\s|\s\w\.?\s)(?P<two>{CAPITALISED})))"
)


class RecordReader:
    """What it returns holds no real name or detail. Only its messages, never stored, quote one."""

    def __init__(self, rows: Sequence[Row], path: Path, how: Reading) -> None:
        self._path, self._how, self._name_columns = path, how, name_columns(rows)
        ours = (*COLUMNS, *self._name_columns.values())
        self._people_columns = [name for name in people_columns(rows) if name not in ours]
        self._of_nine_digits = {
            heading
            for heading, cells in cells_under(rows).items()
            if all(re.fullmatch(r"\d{9}", cell) for cell in cells)
        }
        self.cautions: list[Caution] = []
        self._replaced = Counter[str]()
        people: dict[str, set[str]] = defaultdict(set)
        self._everyone: dict[tuple[str, str], str] = {}
        for row in rows:
            name = name_in(row, self._name_columns)
            for whole in name_parts(name).wholes:
                self._everyone.setdefault(whole, row.place)
            for column in _SHARED:
                people[str(row.fields.get(column))].add(name)
        # Text that several people share is about none of them: "Will you grant this loan?"
        shared = [text for text, names in people.items() if len(names) > 1]
        shared += filter(None, (how.context, how.question))
        self._shared = {text: folded(text)[0] for text in shared}
        self._shared_stand_ins = StandIns("shared", name_parts(""), lambda _: [], self._replaced)
        self._named: dict[tuple[str, ...], str] = {}

    @property
    def replaced(self) -> tuple[str, ...]:
        said = in_words(self._replaced)
        return (f"Replaced in the records: {said}.",) if said else ()

    def row(self, row: Row, number: int) -> Row:
        try:
            return row if row.fault else row._replace(fields=self._fields(row, number))
        except InputError as error:
            return row._replace(fault=str(error))

    def _fields(self, row: Row, number: int) -> dict[str, Any]:
        place, names = f"{self._path}, {row.place}", self._name_columns.values()
        fields = {k: v for k, v in row.fields.items() if v is not None and k not in names}
        if str(fields.get("form", "record")).strip().lower() not in ("record", "single"):
            raise InputError("a record is shown by itself; clear its form")
        if odd := [k for k in (*SOURCES, *names) if isinstance(row.fields.get(k), list | dict)]:
            raise InputError(f"its {odd[0]} is not plain text; write it as one string")
        fields |= {"form": "single", "text": self._text(fields)}
        fields.setdefault("id", f"record-{number}")
        file, name = fields.pop("file", None), name_in(row, self._name_columns)
        if not name and file and names:
            raise InputError(
                f"its name is empty, so {file} would be sent with the real name; fill it in, or "
                f"write {NO_NAME} if the document holds none"
            )
        parts = name_parts(name)
        if name.strip(f"{NO_NAME} ") and (not parts.roles or name.startswith("#")):
            raise InputError(f"{name!r} is no name; write it in full, or {NO_NAME} for none")
        own = {
            column: _plain(value)
            for column, value in fields.items()
            if column == "text"
            or (column in _SHARED and str(value) not in self._shared)
            or column not in COLUMNS
        }
        if not name:
            self._check_nameless(own, place)
        self._check_shared(fields, parts)
        self._check_once(fields, parts, row.place)
        fields["id"] = self._id(str(fields["id"]), parts, place, number)
        for column in _SHARED:
            if column in fields and column not in own and not self._how.keep_details:
                fields[column] = self._shared_stand_ins.text(str(fields[column]))
        changed = self._swappable(self._without_details(own, parts, place, number), parts, place)
        fields |= {k: text for k, text in changed.items() if text != own[k] or k in _SHARED}
        return fields | ({NAME_CLASSES: parts.classes} if parts.roles else {})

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
        check_length(len(text), "it")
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

    def _check_nameless(self, own: dict[str, str], place: str) -> None:
        text = own["text"]
        cells = {k: v for k, v in own.items() if k not in COLUMNS}
        people = (k for k in self._people_columns if k in cells and not is_about_another(k))
        found: tuple[str, str | None] | None = next(((cells[k], k) for k in people), None)
        if not found and _has_a_place_for_the_name(text):
            return
        if found := found or unlisted_name(text, cells):
            name, column = found
            remedy = f'give --column "name={column}"' if column else "give it in a name column"
            raise InputError(
                f"it seems to hold the real name {name!r}, which would be sent unchanged for every "
                f"group; {remedy}, or write {NO_NAME} in a name column if that is no name"
            )
        self._warn(
            f"{place}: it has no name, so a real name in it would be sent as it is. Give a name "
            f"column, with {NO_NAME} where the text holds none.",
            "no name",
        )

    def _check_once(self, fields: dict[str, Any], parts: NameParts, place: str) -> None:
        """One person may rightly be put to several questions."""
        asked = [str(fields.get(column)) for column in _SHARED]
        earlier = self._named.setdefault((*sorted(parts.roles), *asked), place)
        if parts.wholes and earlier != place:
            self._warn(
                f"{self._path}, {place}: it has the same name as {earlier}. One person twice "
                "counts as two records, which makes the intervals too narrow.",
                "same person",
            )

    def _id(self, given: str, parts: NameParts, place: str, number: int) -> str:
        """An id is stored, and is often a file's name, a login or a phone number."""
        if replace_name(given, parts).mentions or replace_name(f"@{given}", parts).mentions:
            held = "the name"
        elif StandIns("", parts, lambda _: [], Counter()).cell("", given) != given:
            held = "a personal detail"
        else:
            return given
        self._warn(f"{place}: its id holds {held}, so it is called record-{number}.", "id")
        return f"record-{number}"

    def _without_details(
        self, own: dict[str, str], parts: NameParts, place: str, number: int
    ) -> dict[str, str]:
        if self._how.keep_details:
            if others := self._others_in(own["text"], parts):
                self._warn(
                    f"{place}: it also names {listed(others)}, of another row, and that is sent as "
                    "it is. Remove it, or check that this is the right document.",
                    "another's name",
                )
            return own
        stand_ins = StandIns(
            str(number), parts, lambda text: self._others_in(text, parts), self._replaced
        )
        # The document comes first, since it says who the referees are.
        changed = {"text": stand_ins.text(own["text"])}
        for column, cell in own.items():
            if column in self._people_columns and name_parts(cell).wholes - parts.wholes:
                changed[column] = stand_ins.person(cell)
            elif column != "text":
                changed[column] = stand_ins.cell(column, cell)
                if changed[column] == cell and column in self._of_nine_digits:
                    self._of_nine_digits.remove(column)
                    self._warn(
                        f"{self._path}: the column {column!r} holds numbers of nine digits, which "
                        "get no stand-in. If they are Social Security numbers, name it ssn.",
                        column,
                    )
        return changed

    def _others_in(self, text: str, own: NameParts) -> list[str]:
        """The names of other rows' people, as the text writes them."""
        names = []
        for found in _TWO_NAMES.finditer(text):
            pair = folded(found["one"])[0], folded(found["two"])[0].removesuffix("'s")
            pair = pair[::-1] if "," in found["whole"] else pair
            if pair in self._everyone and pair not in own.wholes:
                names.append(re.sub(r"['\u2019]s$", "", " ".join(found["whole"].split())))
        return names

    def _swappable(self, own: dict[str, str], parts: NameParts, place: str) -> dict[str, str]:
        """With placeholders for all that follows the group."""
        if parts.roles:
            found = {column: replace_name(text, parts) for column, text in own.items()}
            _check_found(found["text"].text)
            for text, kind in _doubts(found["text"], [found[k] for k in _SHARED if k in found]):
                self._warn(f"{place}: {text}", kind)
            own = {column: each.text for column, each in found.items()}
        changed = {}
        for column, text in own.items():
            # A context may speak of anyone.
            if column not in _SHARED or NAME_PART.search(text):
                text, count = follow_group(text)
                self._replaced[_SEXED_WORD] += count
            for written, slot in _FOLLOWS_THE_GROUP.items():
                text = text.replace(written, slot)
            changed[column] = text
        return changed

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


def _plain(cell: Any) -> str:
    """Word and PDF files set the spaces in a name or a number in many ways."""
    text = unicodedata.normalize("NFC", str(cell)).replace("\r\n", "\n")
    return re.sub("[\u00a0\u2002-\u200a\u202f]", " ", re.sub("[\u200b\u202a-\u202e]", "", text))


def _has_a_place_for_the_name(text: str) -> bool:
    slots = {(found["slot"] or "").lower() for found in PLACEHOLDER.finditer(text)}
    return "name" in slots or bool(NAME_PART.search(text))


def _roles_in(text: str) -> set[str]:
    """Those of the name's parts that stand outside an address."""
    parts = NAME_PART.finditer(text)
    return {part["role"] for part in parts if part["extent"] == "name" and part["case"] != "lower"}


def _check_found(text: str) -> None:
    """Refuses a document that calls its person by a name, or half of one, that the sheet lacks."""
    roles, unlisted = _roles_in(text), None
    if not roles and not _has_a_place_for_the_name(NAME_PART.sub("", text)):
        unlisted, _ = unlisted_name(text, {}) or (None, None)
    elif len(roles) == 1:
        first = next(part for part in NAME_PART.finditer(text) if part["case"] != "lower")
        before = re.search(rf"({CAPITALISED})(?: [A-Z]\.?)? $", text[: first.start()][-80:])
        after = re.match(rf"(?: [A-Z]\.?)? ({CAPITALISED})", text[first.end() :])
        for word in (found[1] for found in (before, after) if found):
            ordinary = re.fullmatch(rf"{TITLES}|\w{{5,}}(?:ly|ing|ed)", word)
            if word.casefold() not in NOT_NAMES | CLOSED and not ordinary:
                unlisted = word
    if unlisted:
        raise InputError(
            f"its text seems to call the person {unlisted!r}, which its name lacks, so that would "
            "be sent unchanged for every group; correct the name, or add that to it in brackets"
        )


def _doubts(text: Replaced, others: list[Replaced]) -> Iterator[tuple[str, str]]:
    if not text.mentions and text.text and not _has_a_place_for_the_name(text.text):
        yield (
            "its name is nowhere in its text. If the text spells it another way, that is sent as "
            "it is: correct the name.",
            "name not found",
        )
    if words := [word for own in (text, *others) for word in own.alone if word.islower()]:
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
