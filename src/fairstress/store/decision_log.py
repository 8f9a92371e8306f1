"""Reads decisions that were logged elsewhere: a row for each decision about a person."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from fairstress.common.errors import InputError
from fairstress.common.wording import counted
from fairstress.files.columns import Columns, two_spellings
from fairstress.files.text import USUAL, Reading
from fairstress.store.supplied.answers import YES_OR_NO

_MOST_GROUPS, _MOST_COLUMNS, _MOST_TABLES = 200, 3, 1_000
_PERSON = ("person id", "applicant id", "candidate id", "employee id", "id", "email")
_UNKNOWN = re.compile(
    r"(.* )?(unknown|undisclosed|unspecified|undeclared|unreported|missing)( .*)?|unk|null|nan|n a"
    r"|(blank|empty|refused|withheld|no answer|no response|opt(ed)? out)?|declined?( to .*)?"
    r"|not (known|given|stated|available|applicable|\w+(ded|fied|osed|orted|ered|ared|ected))( .*)?"
    r"|(i )?(prefer|choose|chose|would rather|do|did|don t) ?(not|wish|want) .*"
    r"|information not provided.*"
)


class LogColumns(NamedTuple):
    groups: Sequence[str]
    outcome: str
    is_score: bool = False
    by: Sequence[str] = ()
    cluster: str | None = None
    unknown: Sequence[str] = ()
    """Further values that mean that a group is not known."""


class Log(NamedTuple):
    parts: dict[tuple[str, ...], pl.DataFrame]
    """For each combination of the `by` columns: `selected` or `score`, perhaps `cluster`, and each
    group's column under its place, from `"0"`. An unknown group is null."""
    unknown_values: list[str]


def read_decisions(path: Path, named: LogColumns, how: Reading = USUAL) -> Log:
    if not 0 < len(named.groups) <= _MOST_COLUMNS:
        raise InputError(f"Give --group from one to {_MOST_COLUMNS} columns, such as sex,race.")
    first, *others = named.groups
    names = [first, named.outcome, *others, *named.by, *filter(None, [named.cluster])]
    columns = Columns(path, names, _PERSON, how)
    keys = {f"by{at}": columns.filled(name) for at, name in enumerate(named.by)}
    cells, unknown_values = dict(keys), set[str]()
    for at, name in enumerate(named.groups):
        groups = columns.tidy(name)
        unknown = _unknown_among(groups, named.unknown, how)
        cells[str(at)] = groups.set(groups.is_in(unknown).fill_null(value=False), None)
        unknown_values.update(unknown)
    for own in cells.values():
        for said in two_spellings(own):
            how.note(said)
    cells["score" if named.is_score else "selected"] = _outcomes(columns, named)
    if named.cluster:
        cells["cluster"] = columns.filled(named.cluster)
    else:
        _note_repeats(columns, named.by, how)
    decisions = pl.DataFrame(cells)
    if (
        count := decisions.drop_nulls().n_unique([*map(str, range(len(named.groups)))])
    ) > _MOST_GROUPS:
        raise InputError(
            f"{', '.join(named.groups)!r} has {count:,} different values, and the limit is "
            f"{_MOST_GROUPS} groups. Give --group the column that holds each person's group."
        )
    if not keys:
        return Log({(): decisions}, sorted(unknown_values))
    if (count := decisions.n_unique(list(keys))) > _MOST_TABLES:
        raise InputError(
            f"--by would make {count:,} tables, and the limit is {_MOST_TABLES:,}. Give it a "
            "broader column."
        )
    parts = decisions.partition_by(list(keys), as_dict=True, include_key=False)
    return Log(dict(sorted(parts.items())), sorted(unknown_values))


def _unknown_among(groups: pl.Series, further: Sequence[str], how: Reading) -> list[str]:
    values = groups.drop_nulls().unique().sort()
    if len(values) > 2 * _MOST_GROUPS:
        raise InputError(
            f"{groups.name!r} has {len(values):,} different values, and the limit is "
            f"{_MOST_GROUPS} groups. Give --group the column that holds each person's group."
        )
    given = {own.casefold() for own in further}
    if "NA" in values and "na" not in given:
        how.note(
            f"{groups.name!r} holds 'NA', which is counted as a group, such as Native American. If "
            "it means not available, give --unknown NA."
        )
    return [
        own
        for own in values
        if own.casefold() in given
        or _UNKNOWN.fullmatch(re.sub(r"[\W_]+", " ", own.casefold()).strip())
    ]


def _outcomes(columns: Columns, named: LogColumns) -> pl.Series:
    cells = columns.filled(named.outcome)
    if named.is_score:
        what, remedy = "number", "Write a plain number, or give decisions to --selected."
        found = columns.numbers(named.outcome)
    else:
        what = "known decision"
        remedy = "Write 1 or 0, yes or no, or true or false; or give scores to --score."
        words = cells.str.to_lowercase().str.replace(r"^([01])[.,]0+$", "$1")
        found = words.replace_strict(YES_OR_NO, default=None) == "Yes"
    if (faulty := found.is_null()).any():
        cell = cells.filter(faulty)[0][:60]
        columns.refuse(faulty, f"{named.outcome!r} is {cell!r}, which is not a {what}", remedy)
    return found


def _note_repeats(columns: Columns, by: Sequence[str], how: Reading) -> None:
    for name in [name for name in _PERSON if name in columns and name not in by][:1]:
        people = pl.DataFrame([columns.tidy(each) for each in (name, *by)]).drop_nulls()
        if repeats := people.height - people.n_unique():
            how.note(
                f"An earlier {name!r} recurs in {counted(repeats, 'row')}, and each row counts as "
                f'a further person. Remove any copies, or give --cluster "{name}".'
            )
