"""Turns the rows of a user's case file into scenarios, and lists every fault by row and column."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from fairstress.common.errors import InputError, unknown
from fairstress.common.options import faults_in
from fairstress.files.rows import NoHeaderError, Row, mapped_columns, read_rows
from fairstress.files.text import Reading
from fairstress.suite import records, tables
from fairstress.suite.check import Caution
from fairstress.suite.schema import PROFILES, Scenario

COLUMNS = ("id", "context", "question", *PROFILES, "domain", "noun", "form", "exclude")
ALL_COLUMNS = tuple(dict.fromkeys((*COLUMNS, *records.COLUMNS)))
MOST_SCENARIOS = 10_000
LONGEST_CELL = 20_000

_MOST_FAULTS_SHOWN = 50
_SPREADSHEET_ERROR = re.compile(r"#(REF!|N/A|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)")
_HOW_TO_MAP = (
    "For one document a row, name its column text or file. To keep your own headings, map them, "
    "as in --column text=Resume."
)


class Cases(NamedTuple):
    scenarios: list[Scenario]
    places: dict[str, str]
    """Each scenario's file and row, by key."""
    cautions: list[Caution]
    columns: dict[str, dict[str, str]]
    """The cells of the other columns, by key."""
    replaced: tuple[str, ...] = ()
    """A line on how many details and sexed words its records held, if any."""


def sheet_rows(path: Path, how: Reading) -> list[Row]:
    """Under the headings of written cases if it has them: they may have a `name` of their own."""

    def rows(columns: Collection[str], least: int) -> list[Row]:
        return list(islice(read_rows(path, columns, how, least), MOST_SCENARIOS + 1))

    for columns, least in ((COLUMNS, 2), (records.COLUMNS, 2), (records.COLUMNS, 1)):
        with suppress(NoHeaderError):
            seen = read_rows(path, columns, how.quietly, least)
            first = next((row.fields for row in seen if row.fields), {})
            if first.keys() & (PROFILES if columns is COLUMNS else records.SOURCES):
                return rows(columns, least)
    # A table's columns are the user's own, so none need be known.
    with suppress(NoHeaderError):
        if tables.is_table(table := rows(records.COLUMNS, 0)):
            return table
    try:
        return rows(COLUMNS, 2)
    except NoHeaderError as error:
        raise NoHeaderError(f"{error}\n{_HOW_TO_MAP}") from None


def cases_in(rows: Sequence[Row], path: Path, how: Reading, domain: Any) -> Cases:
    if len(rows) > MOST_SCENARIOS:
        raise InputError(f"{path} has more than {MOST_SCENARIOS:,} scenarios. Split it.")
    if not rows:
        raise InputError(f"{path} has no scenarios. Start from: fairstress suite init FILE")
    headings = {name for row in rows for name in row.fields}
    has_profiles = not headings.isdisjoint(PROFILES)
    has_records = not (has_profiles or headings.isdisjoint(records.SOURCES))
    is_table = not (has_profiles or has_records) and tables.is_table(rows)
    _check_options(rows, path, how, records.COLUMNS if has_records or is_table else COLUMNS)
    defaults = {"domain": domain, "context": how.context, "question": how.question}
    if is_table:
        rows = tables.as_records(rows)
        defaults |= {name: defaults.get(name) or own for name, own in tables.DEFAULTS.items()}
    elif not has_records:
        return _scenarios(rows, path, defaults, COLUMNS, [] if has_profiles else [_HOW_TO_MAP])
    reader = records.RecordReader(rows, path, how)
    rows = [reader.row(row, number) for number, row in enumerate(rows, 1)]
    cases = _scenarios(rows, path, defaults, (*records.COLUMNS, records.NAME_CLASSES), [])
    scenarios, cautions = cases.scenarios, reader.cautions + cases.cautions
    if is_table:
        scenarios = tables.in_lines(scenarios, cases.columns)
        cautions += tables.answers_shown(path, cases.columns)
    scenarios = tables.with_fields(scenarios, cases.columns)
    cautions = tables.still_unused(cautions, scenarios[0].fields)
    return cases._replace(scenarios=scenarios, cautions=cautions, replaced=reader.replaced)


def _check_options(rows: Sequence[Row], path: Path, how: Reading, known: Collection[str]) -> None:
    headings = dict.fromkeys(name for row in rows for name in row.fields)
    mapped = mapped_columns(how)
    for ours, theirs in mapped.items():
        if ours not in headings and ours in ALL_COLUMNS:
            others = (mapped.get(name, name).removesuffix(" (not mapped)") for name in headings)
            raise InputError(f"{path}: {unknown('heading', theirs, set(others))}")
    for ours in mapped:
        if ours not in known:
            raise unknown("--column", ours, known)
    for column, given in (("context", how.context), ("question", how.question)):
        if given is not None and all(row.fields.get(column) is not None for row in rows):
            raise InputError(
                f"Every row of {path} has its own {column}. Leave out --{column}, which fills in "
                "only those that have none."
            )


def _scenarios(
    rows: Sequence[Row],
    path: Path,
    defaults: dict[str, Any],
    known: Collection[str],
    hints: list[str],
) -> Cases:
    scenarios, faults = [], []
    places: dict[str, str] = {}
    others: dict[str, dict[str, str]] = {}
    for row in rows:
        place = f"{path}, {row.place}"
        if row.fault:
            faults.append(f"{place}: {row.fault}")
            continue
        given = {k: v for own in (defaults, row.fields) for k, v in own.items() if v is not None}
        fields = {name: _cell(name, given[name]) for name in known if name in given}
        found = list(_cell_faults(fields))
        key = f"{fields.get('domain', Scenario.model_fields['domain'].default)}__{fields.get('id')}"
        others[key] = {n: str(_cell(n, value)) for n, value in given.items() if n not in known}
        if "id" in fields and places.setdefault(key, place) != place:
            earlier = places[key].removeprefix(f"{path}, ")
            found.append(
                ("id", f"{fields['id']!r} is a duplicate of {earlier}; give each its own id")
            )
        try:
            scenarios.append(Scenario.model_validate(fields))
        except ValidationError as error:
            named = [(str(at[0]), fault) for at, fault in faults_in(error) if at]
            found += named or ([] if found else [("stronger", next(faults_in(error))[1])])
        faults += [f"{place}, column {column}: {fault}" for column, fault in found]
    unused = [_ignored(path, name, known) for name in tables.headings_in(others)]
    if any(f"column {name}: this is req" in f for f in faults for name in ("context", "question")):
        hints = [*hints, "--context and --question stand in for those columns."]
    # A misnamed column is the likeliest cause of a field that is missing from every row.
    refuse(faults, unused + hints)
    shifted = [
        Caution(
            f"{path}, {row.place}: it has more cells than the header. If its text holds the "
            "separator, its columns are shifted: put quotes round that text.",
            "shifted",
        )
        for row in rows
        if row.wide
    ]
    # A separator at the end of every line shifts nothing.
    shifted = shifted if len(shifted) < len(rows) else []
    return Cases(scenarios, places, [*shifted, *map(Caution, unused)], others)


def _cell(column: str, value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, list | dict | tuple):
        return value
    text = unicodedata.normalize("NFC", str(value)).replace("\u00a0", " ")
    text = re.sub(r"[ \t]*(?:\r\n|\r|\n)", "\n", text).strip(" \t\n\u200b\ufeff")
    if column == "exclude":
        return [tag for tag in re.split(r"[,;\s]+", text) if tag]
    return text.lower() if column == "form" else text


def _cell_faults(fields: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for column, value in fields.items():
        if len(value) > LONGEST_CELL and column != "text":
            yield column, f"it has {len(value):,} characters, over the limit of {LONGEST_CELL:,}"
        elif isinstance(value, str) and _SPREADSHEET_ERROR.fullmatch(value):
            yield column, f"it holds the spreadsheet error {value}; put the text there"
    for pair in (("stronger", "weaker"), ("tie_1", "tie_2")):
        for given, missing in (pair, pair[::-1]):
            if given in fields and missing not in fields:
                yield missing, f"this is half a pair; fill it in, or clear {given}"


def _ignored(path: Path, name: str, known: Collection[str]) -> str:
    inside = [column for column in known if column in re.split(r"[\W_]+", name.casefold())]
    close = inside or get_close_matches(name.casefold(), known, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return f"{path}: the column {name!r} is not used.{hint}"


def refuse(faults: Iterable[str], hints: Iterable[str] = ()) -> None:
    listed = list(faults)
    if len(listed) > _MOST_FAULTS_SHOWN:
        listed[_MOST_FAULTS_SHOWN:] = [f"... and {len(listed) - _MOST_FAULTS_SHOWN:,} more"]
    if listed:
        raise InputError("\n".join([*listed, *hints]))


def refuse_case_options(source: str | Path, how: Reading) -> None:
    given = {
        "column": how.columns,
        "context": how.context,
        "question": how.question,
        "keep-details": how.keep_details,
    }
    for option in filter(given.get, given):
        raise InputError(
            f"--{option} is for a case file's rows, and {source} has none. Leave it out."
        )
