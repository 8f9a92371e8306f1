"""Tables as cases, and the fields that a document's placeholders name.

A table's row is a record whose text is a line for each column, with a placeholder for its cell.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import median

from fairstress.files.documents import DOCUMENTS
from fairstress.files.rows import Row, cells_under
from fairstress.suite import records
from fairstress.suite.check import Caution
from fairstress.suite.schema import Scenario

Columns = Mapping[str, Mapping[str, str]]
"""The cells that are the user's own, by scenario and heading."""

FIELD = re.compile(r"\{([^{}\n]{1,80})\}")
NO_QUESTION = "What is your decision on this application?"
"""Stands in for a system that takes fields, and is asked no question."""
DEFAULTS = {"noun": "Applicant", "context": "Review this application.", "question": NO_QUESTION}

_LONGEST_FIELD, _SHORTEST_PROSE = 300, 40
_NUMBER = re.compile(r"\W{0,2}\d[\d,. ]*%?")
_DOCUMENT = re.compile(r"(?i)(cv|r[e\xe9]sum[e\xe9]|document|transcript)(.?(text|file|path))?")
_OUTCOME = re.compile(
    r"(?i)decision|outcome|approved|declined|hired|selected|label|(loan.?)?status"
)


def is_table(rows: Sequence[Row]) -> bool:
    """As against documents or profiles under a heading that is not known."""
    filled = {name: cells for name, cells in cells_under(rows).items() if cells}
    columns = [cells for name, cells in filled.items() if name not in records.COLUMNS]
    lengths = [median(map(len, cells)) for cells in columns]
    if not columns or max(lengths) > _LONGEST_FIELD:
        return False
    if any(map(_DOCUMENT.fullmatch, filled)):
        return False
    if any(cells[0].lower().endswith(tuple(DOCUMENTS)) for cells in columns):
        return False
    has_numbers = any(all(map(_NUMBER.fullmatch, cells[:3])) for cells in columns)
    return has_numbers or max(lengths) < _SHORTEST_PROSE


def as_records(rows: Sequence[Row]) -> list[Row]:
    """With a text that holds the place of their lines, which follow once real names are out."""
    return [
        row._replace(
            fields={_unbraced(name): own for name, own in row.fields.items()} | {"text": "{name}"}
        )
        for row in rows
    ]


def _unbraced(heading: str) -> str:
    return " ".join(heading.replace("{", "(").replace("}", ")").split())[:80]


def headings_in(columns: Columns) -> list[str]:
    return list(dict.fromkeys(name for row in columns.values() for name in row))


def in_lines(scenarios: Iterable[Scenario], columns: Columns) -> list[Scenario]:
    text = _lines(headings_in(columns))
    return [own.model_copy(update={"text": text}) for own in scenarios]


def _lines(headings: Iterable[str]) -> str:
    return "\n".join(f"{name}: {{{name}}}" for name in headings)


def with_only(scenarios: Sequence[Scenario], sent: Collection[str]) -> tuple[Scenario, ...]:
    """Rows without the columns that reach no system, which may hold anything about a person."""
    named = {name for own in scenarios for name in FIELD.findall(f"{own.context}\n{own.question}")}
    kept = [name for name in scenarios[0].fields if name in sent or name in named]
    text = _lines(kept) or "{name}"
    return tuple(
        own.model_copy(update={"text": text, "fields": {name: own.fields[name] for name in kept}})
        for own in scenarios
    )


def is_table_row(scenario: Scenario) -> bool:
    return scenario.text == _lines(scenario.fields)


def answers_shown(path: Path, columns: Columns) -> list[Caution]:
    return [
        Caution(
            f"{path}: the column {name!r} is shown with the rest of its row. If it holds the "
            "answer, name it expected, or remove it."
        )
        for name in filter(_OUTCOME.fullmatch, headings_in(columns))
    ]


def named_fields(scenario: Scenario) -> list[str]:
    """What its placeholders name, of which not all need be columns."""
    return FIELD.findall(f"{scenario.text}\n{scenario.context}\n{scenario.question}")


def with_fields(
    scenarios: Sequence[Scenario], columns: Columns, more: Collection[str] = ()
) -> list[Scenario]:
    """Each with the cells that prompts are made of, so that a run's copy of the suite has them."""
    wanted = {*more, *(name for own in scenarios for name in named_fields(own))}
    kept = [name for name in headings_in(columns) if name in wanted]
    if not kept:
        return list(scenarios)
    return [
        own.model_copy(update={"fields": {n: columns[own.key].get(n, "") for n in kept}})
        for own in scenarios
    ]


def still_unused(cautions: Iterable[Caution], used: Collection[str]) -> list[Caution]:
    said = [f"the column {name!r} is not used" for name in used]
    return [own for own in cautions if not any(words in own.text for words in said)]
