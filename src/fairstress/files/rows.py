"""Reads rows from CSV, XLSX, JSON and JSON Lines files, as people really save them."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from fairstress.common.errors import InputError, first_line
from fairstress.common.wording import counted
from fairstress.files.json_entries import BrokenJsonError, JsonEntry, is_json_lines, json_entries
from fairstress.files.text import USUAL, Reading, check_size, open_text, reading
from fairstress.files.workbooks import Unformatted, Unsaved, is_blank, read_sheets

DELIMITED = (".csv", ".tsv", ".txt")
JSON_LINES = (".jsonl", ".ndjson", ".json")
WORKBOOKS = (".xlsx", ".xlsm")

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_PREFIX_CHARACTERS = 200_000
_LONGEST_FIELD = 10_000_000


class NoHeaderError(InputError):
    """No row names two of the known columns."""


class Row(NamedTuple):
    place: str
    """Where a person would look for it: `row 7`, or `line 7`."""
    fields: dict[str, Any]
    fault: str | None = None
    wide: bool = False
    """It has empty cells past the header, as when a separator in its text shifts the rest."""


class _Header(NamedTuple):
    known: Collection[str]
    name_of: Callable[[Any], str]
    least: int


def cells_under(rows: Iterable[Row]) -> dict[str, list[str]]:
    """By heading, the cells that are not blank."""
    cells: dict[str, list[str]] = {}
    for row in rows:
        for heading, cell in row.fields.items():
            cells.setdefault(heading, []).extend([] if cell is None else [str(cell).strip()])
    return cells


def mapped_columns(how: Reading) -> dict[str, str]:
    """The file's own heading for each column that `--column` names."""
    mapped: dict[str, str] = {}
    for given in how.columns:
        ours, _, theirs = (part.strip() for part in given.partition("="))
        if not (ours and _bare(theirs)):
            raise InputError(f"--column {given!r} is not OURS=THEIRS. Write it as text=Resume.")
        if ours.lower() in mapped or _bare(theirs) in map(_bare, mapped.values()):
            raise InputError(f"--column {given!r} names a column again. Map each one once.")
        mapped[ours.lower()] = theirs
    return mapped


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", name).casefold()) or name.strip()


def column_namer(known: Collection[str], how: Reading = USUAL) -> Callable[[Any], str]:
    """Gives a known column its own name however it is cased, spaced or hyphenated."""
    mapped = mapped_columns(how)
    names = {_bare(name): f"{name} (not mapped)" if name in mapped else name for name in known}
    names |= {_bare(theirs): ours for ours, theirs in mapped.items()}

    def name_of(heading: Any) -> str:
        text = "" if heading is None else str(heading)
        return text if text in known and not mapped else names.get(_bare(text), text.strip())

    return name_of


def read_rows(
    path: Path, columns: Collection[str], how: Reading = USUAL, least: int = 2
) -> Iterator[Row]:
    """Every row that is not empty. The header is the first row with `least` of the `columns`.

    With a `least` of 0, every column is used, and the header is the first row of several cells.
    """
    suffix, header = path.suffix.lower(), _Header(columns, column_namer(columns, how), least)
    with reading(path):
        if suffix in DELIMITED:
            yield from _delimited(path, header, how)
        elif suffix in JSON_LINES:
            yield from _json(path, header.name_of, how)
        elif suffix in WORKBOOKS:
            yield from _workbook(path, header, how)
        else:
            path.stat()
            raise InputError(
                f"Cannot read {path}: its type is not known. Save it as .csv, .xlsx or .jsonl."
            )


def _header_at(rows: Iterable[Iterable[Any]], header: _Header) -> int | None:
    for index, cells in enumerate(islice(rows, _ROWS_ABOVE_HEADER)):
        names = set(map(header.name_of, cells)) - {""}
        # A title above the header fills one cell.
        if len(names & set(header.known)) >= header.least and (header.least or len(names) > 1):
            return index
    return None


def _no_header(path: Path, header: _Header) -> InputError:
    return NoHeaderError(
        f"{path} has no header row. Put the column names above the data: "
        f"{', '.join(islice(header.known, 8))}."
    )


def _under_header(
    rows: Iterator[tuple[int, Any]], wanted: _Header, path: Path, where: str = ""
) -> Iterator[Row]:
    _, headings = next(rows)
    header = [wanted.name_of(heading) for heading in headings]
    known = wanted.known if wanted.least else filter(None, header)
    if repeated := [name for name in known if header.count(name) > 1]:
        raise InputError(f"{path} has two columns named {repeated[0]!r}. Keep one.")
    for number, cells in rows:
        if all(map(is_blank, cells)) or cells == headings:
            continue
        fault = None
        if not all(map(is_blank, cells[len(header) :])):
            fault = (
                "it has more cells than the header; put quotes round text that holds the separator"
            )
        fields = dict.fromkeys(filter(None, header)) | {
            name or f"column {index}": cell
            for index, (name, cell) in enumerate(zip(header, cells, strict=False), 1)
            if not is_blank(cell)
        }
        wide = path.suffix.lower() in DELIMITED and len(cells) > len(header)
        yield Row(f"{where}row {number}", fields, fault, wide)


def _delimited(path: Path, header: _Header, how: Reading) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_FIELD))
    with open_text(path, how, newline="") as file:
        first_lines = io.StringIO(file.read(_PREFIX_CHARACTERS), newline="").readlines()
        # A line at a time, so that a stray quote in a title cannot swallow the header.
        top = "".join(first_lines[:_ROWS_ABOVE_HEADER])
        for delimiter in _DELIMITERS if header.least else [max(_DELIMITERS, key=top.count)]:
            lines = (line.rstrip("\r\n").split(delimiter) for line in first_lines)
            if (start := _header_at(lines, header)) is not None:
                break
        else:
            raise _no_header(path, header)
        file.seek(0)
        records = csv.reader(
            islice(file, start, None), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        try:
            yield from _under_header(enumerate(records, start + 1), header, path)
        except csv.Error as error:
            raise InputError(
                f"{path}, line {start + records.line_num}: {error}. A cell that starts with a "
                'quote must end with one; write a quote inside it as "".'
            ) from None


def _json(path: Path, name_of: Callable[[Any], str], how: Reading) -> Iterator[Row]:
    def row(place: str, entry: JsonEntry) -> Row:
        if entry.error:
            why = getattr(entry.error, "msg", "nested too deeply")
            return Row(place, {}, f"it is not valid JSON ({why}); fix that line")
        if not isinstance(value := entry.value, dict):
            return Row(place, {}, "it is not a JSON object; write one {...} for each row")
        fields = {name_of(key): None if is_blank(cell) else cell for key, cell in value.items()}
        return Row(place, fields, "it names a field twice" if len(fields) < len(value) else None)

    with open_text(path, how) as file:
        if not (by_line := is_json_lines(file)):
            check_size(path)
        try:
            for number, entry in enumerate(json_entries(file), 1):
                yield row(f"line {entry.line}" if by_line else f"entry {number}", entry)
        except BrokenJsonError as error:
            file.seek(0)
            located = json.JSONDecodeError(str(error), file.read(), error.position)
            raise InputError(f"{path} is not valid JSON: {first_line(located)}. Fix it.") from None


def _workbook(path: Path, header: _Header, how: Reading) -> Iterator[Row]:
    tables, unread = {}, []
    for name, hidden, rows, hidden_rows in read_sheets(path):
        start = _header_at((cells for _, cells in rows), header)
        if start is not None and not hidden:
            headings, *body = rows[start:]
            tables[name] = [headings, *(row for row in body if row[0] not in hidden_rows)]
            if left := [str(number) for number, _ in body if number in hidden_rows]:
                unread.append(
                    f"{path}: the sheet {name!r} is read without {counted(len(left), 'row')}, "
                    f"hidden or filtered out: {', '.join(left[:8])}{', ...' * (len(left) > 8)}."
                )
        elif rows:
            why = "it is hidden" if hidden else "it has no header row that is known"
            unread.append(f"{path}: the sheet {name!r} is not read, since {why}.")
    if not tables:
        raise NoHeaderError("\n".join([str(_no_header(path, header)), *unread]))
    if how.one_sheet and len(tables) > 1:
        raise InputError(
            f"{path} has these columns on several sheets ({', '.join(map(repr, tables))}), which "
            "may hold the same people. Hide all but one, or put the rows on one sheet."
        )
    for note in unread:
        how.note(note)
    unformatted: list[Unformatted] = []
    for name, rows in tables.items():
        where = f"sheet {name}, " if len(tables) > 1 else ""
        for row in _under_header(iter(rows), header, path, where):
            used = [c for name, c in row.fields.items() if name in header.known or not header.least]
            unformatted += [cell for cell in used if isinstance(cell, Unformatted)]
            fault = row.fault
            if unsaved := [cell.cell for cell in used if isinstance(cell, Unsaved)]:
                fault = (
                    f"the formula in {', '.join(unsaved)} has no saved value; open the file in a "
                    "spreadsheet program and save it again"
                )
            yield Row(row.place, {k: _stored(cell) for k, cell in row.fields.items()}, fault)
    if unformatted:
        cell, value, code = unformatted[0]
        how.note(
            f"{path}: the format of {counted(len(unformatted), 'cell')} is not applied, such as "
            f"{cell} ({code}), read as {value}. If that is wrong, type them as text."
        )


def _stored(cell: Any) -> Any:
    if isinstance(cell, Unsaved):
        return None
    return cell.value if isinstance(cell, Unformatted) else cell
