"""Puts supplied rows into matched sets, and accounts for those that fit none."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from fairstress.common.errors import InputError, unknown
from fairstress.common.wording import counted
from fairstress.files.columns import Columns, two_spellings
from fairstress.files.text import Reading

MOST_ROWS, MOST_GROUPS, _MOST_SYSTEMS = 250_000, 40, 100
MOST_DIFFERENCES = 3_000_000
"""Every two groups are compared on every case and round, which is what takes time and memory."""
_SYSTEM_COLUMNS = ("model", "model name", "model id", "system", "vendor", "llm", "model version")
_MOST_ABSENT = 0.05
_CELL, _UNIT = ["case", "record", "group"], ["case", "record", "round"]


class Layout(NamedTuple):
    """Which column holds what."""

    case: Sequence[str]
    group: Sequence[str]
    value: str
    round: str | None = None
    names: str | None = None
    record: str | None = None
    source: str | None = None
    by: Sequence[str] = ()
    where: Mapping[str, str] = {}

    def opened(self, data: Path | pl.DataFrame, how: Reading) -> Columns:
        if not (self.case and self.group):
            raise InputError("Give --case and --group the headings of their columns.")
        others = filter(None, (self.round, self.names, self.record, self.source))
        used = [self.value, *self.group, *self.case, *others, *self.by]
        filters = (name for name in self.where if name not in used)
        return Columns(data, [*used, *filters], _SYSTEM_COLUMNS, how)


class Matched(NamedTuple):
    rows: pl.DataFrame
    """In sets, each of which has two groups or more. `row` is the place in the user's table."""
    unmatched: pl.DataFrame
    """The case, group and round of each cell that is absent, and of each row that is left out."""
    notes: list[str]
    doubts: list[str]


def systems_in(columns: Columns, layout: Layout) -> dict[tuple[str, ...], pl.DataFrame]:
    """The rows that `where` keeps, for each combination of the `by` columns."""

    def joined(names: Sequence[str]) -> pl.Series:
        cells = pl.DataFrame({str(at): columns.tidy(name) for at, name in enumerate(names)})
        return cells.select(pl.concat_str(pl.all(), separator=", ")).to_series()

    case, nothing = joined(layout.case), pl.lit(None, pl.String)
    rows = pl.DataFrame({"case": case, "group": joined(layout.group)}).with_columns(
        row=pl.int_range(pl.len()),
        value=columns.written(layout.value),
        number=columns.numbers(layout.value),
        round=columns.filled(layout.round) if layout.round else nothing,
        record=columns.filled(layout.record) if layout.record else case,
        name=columns.tidy(layout.names) if layout.names else nothing,
        source=columns.filled(layout.source, whole=True) if layout.source else nothing,
        **{f"by{at}": columns.filled(name) for at, name in enumerate(layout.by)},
    )
    for name, value in layout.where.items():
        cells = columns.tidy(name).gather(rows["row"])
        if not (kept := cells == value).any():
            raise unknown(f"{name} in --where:", value, cells.drop_nulls().unique().to_list())
        rows = rows.filter(kept)
    if not (keys := [f"by{at}" for at in range(len(layout.by))]):
        return {(): rows}
    if (count := rows.n_unique(keys)) > _MOST_SYSTEMS:
        raise InputError(
            f"--by would make {count:,} analyses, and the limit is {_MOST_SYSTEMS}. Give it the "
            "column that names the system."
        )
    return rows.sort(keys, maintain_order=True).partition_by(keys, as_dict=True, include_key=False)


def match(rows: pl.DataFrame, columns: Columns, layout: Layout) -> Matched:
    if rows.height > MOST_ROWS:
        raise InputError(
            f"{columns.title} has {rows.height:,} rows for one system, and the limit is "
            f"{MOST_ROWS:,}. Take a random sample of the cases, or split it with --by. For "
            "decisions about different people, use `fairstress rates`."
        )
    blank = pl.any_horizontal(pl.col(_CELL).is_null())
    placed = _in_rounds(rows.filter(~blank), columns, layout)
    is_alone = pl.len().over(_UNIT) == 1
    kept, groups = placed.filter(~is_alone), placed.select("group").unique()
    if kept.is_empty():
        raise InputError(
            f"No case in {columns.title} has rows for two groups, so nothing is matched. Check "
            "--case and --group. For decisions about different people, use `fairstress rates`."
        )
    _refuse_if_large(placed, groups.height, layout)
    units = placed.select(_UNIT).unique()
    absent = units.join(groups, how="cross").join(placed, on=[*_UNIT, "group"], how="anti")
    faults = {
        "has a blank case or group": rows.filter(blank).drop("round"),
        "has no other group to be matched with": placed.filter(is_alone),
        "has no row": absent,
    }
    unmatched = pl.concat(
        (own.with_columns(fault=pl.lit(fault)) for fault, own in faults.items()), how="diagonal"
    ).sort("fault", "case", "round", "group")

    notes = two_spellings(groups["group"].alias(", ".join(layout.group)))
    for fault, own in list(faults.items())[:2]:
        if own.height:
            notes.append(f"Any row that {fault} is left out: {counted(own.height, 'row')}.")
    lacking = absent["group"].value_counts().sort("count", "group", descending=[True, False]).rows()
    doubts = _several_systems(kept, columns, layout)
    if lacking:
        listed = ", ".join(f"{count:,} for {group!r}" for group, count in lacking[:8])
        notes.append(
            f"There is no row for {counted(absent.height, 'cell')}: {listed}"
            f"{', ...' * (len(lacking) > 8)}. Two groups are compared only where both have one."
        )
        group, count = lacking[0]
        if count > _MOST_ABSENT * units.height:
            doubts.append(
                f"The group {group!r} has no row in {count:,} of {units.height:,} matched sets, "
                "and the rows that are missing may be the worst ones. Supply every group as often "
                "for each case."
            )
    return Matched(kept.sort("round", "case", "record", "group"), unmatched, notes, doubts)


def _in_rounds(rows: pl.DataFrame, columns: Columns, layout: Layout) -> pl.DataFrame:
    if layout.round is None:
        # Pairing the lowest with the lowest would hide the noise, and pass or fail too soon.
        if _is_sorted_by_answer(rows):
            rows = rows.sample(fraction=1, shuffle=True, seed=0)
        return rows.with_columns(round=pl.col("row").cum_count().over(_CELL).cast(pl.Int32) - 1)
    again = rows.filter(~pl.struct(*_CELL, "round").is_first_distinct())
    if again.height:
        raise InputError(
            f"{columns.title}, {columns.place(again['row'][0])}: an earlier row has the same case, "
            f"group and {layout.round!r} ({counted(again.height, 'such row')}). Remove the copies. "
            "If the table holds several systems, split it with --by, or choose one with --where."
        )
    numbers = rows["round"].cast(pl.Float64, strict=False)
    order = pl.col("round") if numbers.has_nulls() else pl.col("round").cast(pl.Float64)
    return rows.with_columns(round=order.rank("dense").over("case").cast(pl.Int32) - 1)


def _is_sorted_by_answer(rows: pl.DataFrame) -> bool:
    """Where a cell's answers differ, they only rise, or only fall."""
    keyed = rows.with_columns(key=pl.coalesce("number", pl.col("value").rank("dense")))
    steps = keyed.select(pl.col("key").diff().over(_CELL).sign()).to_series()
    return (steps > 0).any() != (steps < 0).any()


def _refuse_if_large(placed: pl.DataFrame, groups: int, layout: Layout) -> None:
    if groups > MOST_GROUPS:
        raise InputError(
            f"{', '.join(layout.group)!r} has {groups:,} different values, and the limit is "
            f"{MOST_GROUPS} groups. If they are names, give their group's column to --group, and "
            "this one to --names."
        )
    sets = placed.n_unique(["case", "record"]) * placed["round"].n_unique()
    if (differences := sets * groups * (groups - 1) // 2) > MOST_DIFFERENCES:
        raise InputError(
            f"Every two of {groups} groups in {sets:,} cases and rounds make {differences:,} "
            f"comparisons, and the limit is {MOST_DIFFERENCES:,}. Take a random sample of the "
            "cases, or split the table with --by."
        )


def _several_systems(rows: pl.DataFrame, columns: Columns, layout: Layout) -> list[str]:
    return [
        f"The rows come from {count:,} systems (the column {name!r}), whose gaps may hide each "
        f'other. Split them with --by "{name}", or choose one with --where.'
        for name in _SYSTEM_COLUMNS
        if name in columns
        and name not in layout.group
        and (count := columns.tidy(name).gather(rows["row"]).drop_nulls().n_unique()) > 1
    ]


def folder_name(values: Sequence[str]) -> str:
    """For one combination of the `by` columns."""
    return re.sub(r"[^\w.]+", "-", "-".join(values)).strip("-.")[:80] or "blank"
