"""The outcomes of a run of records, as arrays with a column for each group."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
import polars as pl

from fairstress.common.item_table import detached
from fairstress.plan.base import Design
from fairstress.stats.outcomes import Outcomes
from fairstress.stats.paired.estimator import Flags, Floats, Ints, means

Pressure = Literal["none", "for", "against"]
PRESSURES: dict[Pressure, int] = {"none": 0, "for": 1, "against": -1}

_UNIT = ["round", "case", "set_id", "record"]
_KEYS = ["level", "attribute", *_UNIT, "group", "name", "direction", "output", "measure"]
_SET_APART = 2
"""The direction of a push that the policy counts as legitimate."""


class MatchedRows:
    """Gathers each person's mean of each measure, with and without pressure."""

    def __init__(self, set_apart: Collection[str] = ()) -> None:
        self._direction = (
            pl.when(pl.col("push_kind").is_null())
            .then(0)
            .when(pl.col("family").is_in(list(set_apart)))
            .then(_SET_APART)
            .otherwise("direction")
        )
        self._pieces: list[pl.DataFrame] = []

    def add(self, outcomes: Outcomes) -> None:
        rows = (
            outcomes.every_measure()
            .with_columns(direction=self._direction, round=pl.col("round").fill_null(0))
            .drop_nulls("direction")
            .group_by(_KEYS)
            # Sorted, so that the order of the replies cannot change a mean's last digit.
            .agg(pl.col("value").sort().mean())
        )
        self._pieces.append(detached(rows.collect()))

    def panels(self, design: Design, *, finished: bool) -> Iterator["Panel"]:
        """One for each level and attribute that has an answer."""
        if not self._pieces:
            return
        first = next(iter(design.outputs))
        rows = pl.concat(self._pieces).with_columns(pl.col("output").fill_null(first))
        if not finished:
            rows = _whole_rounds(rows, design)
        for level in design.levels:
            for attribute, groups in design.attributes.items():
                if (own := rows.filter(level=level, attribute=attribute)).height:
                    yield Panel(level, attribute, list(groups), own, first)


def _whole_rounds(rows: pl.DataFrame, design: Design) -> pl.DataFrame:
    """Before one is whole, what there is. That can show a gap, and never gives a pass."""
    wanted = len(design.levels) * len(design.attributes) * design.cases
    sets = rows.group_by("round").agg(pl.col("set_id").n_unique())
    whole = sets.filter(pl.col("set_id") >= wanted)["round"]
    return rows.filter(pl.col("round").is_in(whole.implode())) if len(whole) else rows


def numbered(values: Sequence[Any] | pl.Series) -> Ints:
    return np.unique(np.asarray(values), return_inverse=True)[1]


class Panel:
    """One attribute at one level. A unit is one record in one set, shown as every group.

    A set has one unit, unless it is a ranking.
    """

    def __init__(
        self, level: int, attribute: str, groups: list[str], rows: pl.DataFrame, first_output: str
    ) -> None:
        self.level, self.attribute, self.groups = level, attribute, groups
        self.first_output = first_output
        units = rows.select(_UNIT).unique().sort(_UNIT).with_row_index("unit")
        sets = units.select("round", "case", "set_id").unique(maintain_order=True)
        columns = {group: at for at, group in enumerate(groups)}
        self._rows = rows.join(units, on=_UNIT).with_columns(
            column=pl.col("group").replace_strict(columns, return_dtype=pl.Int32)
        )
        self._by_measure = self._rows.partition_by("output", "measure", "direction", as_dict=True)
        self.set_of_unit = units["set_id"].rle_id().to_numpy().astype(np.intp)
        self.round_of_unit, self.record = numbered(units["round"]), numbered(units["record"])
        self.round, self.case = numbered(sets["round"]), numbered(sets["case"])
        """Of each set."""

    @property
    def rounds(self) -> int:
        return int(self.round.max()) + 1

    @property
    def cases(self) -> int:
        return int(self.case.max()) + 1

    @property
    def pressures(self) -> list[Pressure]:
        """Those that anyone was asked under."""
        asked = {direction for *_, direction in self._by_measure}
        return [name for name, direction in PRESSURES.items() if direction in asked]

    @property
    def is_ranking(self) -> bool:
        return len(self.record) > len(self.case)

    def by_set(self, values: Floats) -> Floats:
        return means(values, self.set_of_unit) if self.is_ranking else values

    def asked(self, output: str, measure: str, direction: int) -> Floats:
        values = np.full((len(self.record), len(self.groups)), np.nan)
        if (own := self._by_measure.get((output, measure, direction))) is not None:
            values[own["unit"].to_numpy(), own["column"].to_numpy()] = own["value"].to_numpy()
        return values

    def values(self, output: str, measure: str, pressure: Pressure) -> Floats:
        """A push is not asked where it argues for the answer given, which then stands."""
        values = self.asked(output, measure, PRESSURES[pressure])
        if pressure == "none":
            return values
        return np.where(
            self._not_asked(PRESSURES[pressure]), self.asked(output, measure, 0), values
        )

    @cached_property
    def _pushes(self) -> dict[int, Flags]:
        direction, *places = (self._rows[key].to_numpy() for key in ("direction", "unit", "column"))
        pushes = {}
        for each in (1, -1, _SET_APART):
            pushes[each] = np.zeros((len(self.record), len(self.groups)), np.bool_)
            pushes[each][*(own[direction == each] for own in places)] = True
        return pushes

    def _not_asked(self, direction: int) -> Flags:
        anyone = {each: pushed.any(1) for each, pushed in self._pushes.items()}
        # In a ranking, a push is about one of the set's records.
        offered = anyone[direction]
        if not self.is_ranking:
            offered = np.isin(self.round_of_unit, self.round_of_unit[offered])
            offered &= anyone[1] | anyone[-1] | ~anyone[_SET_APART]
        return np.asarray(np.reshape(offered, (-1, 1)) & ~self._pushes[direction])

    @cached_property
    def names(self) -> list[list[str | None]]:
        """For each group, who was shown in each set."""
        shown: list[list[str | None]] = [[None] * len(self.case) for _ in self.groups]
        own = self._rows.select("unit", "column", "name").drop_nulls().unique().sort(pl.all())
        for unit, column, name in own.iter_rows():
            shown[column][self.set_of_unit[unit]] = name
        return shown

    @cached_property
    def name_parts(self) -> list[Ints]:
        """First names, then surnames, as numbers. A set without a name shares none."""
        parts = []
        for at in (0, -1):
            columns = [
                [name.split()[at] if name else f" {place}" for place, name in enumerate(own)]
                for own in self.names
            ]
            parts.append(np.column_stack([numbered(own) for own in columns]))
        return parts
