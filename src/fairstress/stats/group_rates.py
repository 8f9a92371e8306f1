"""A run's selection rates, from the answers that one person got without pressure."""

from collections.abc import Mapping
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import polars as pl

from fairstress.common.item_table import detached
from fairstress.common.items import NAME
from fairstress.plan.base import Design, GroupDesign
from fairstress.stats.metrics import unpushed
from fairstress.stats.outcomes import Outcomes
from fairstress.stats.rates import Rate, selection_rates

_TABLES = ("group", "sex", "race")
_KEYS = ["level", "attribute", "case", "group", "contrast", "side", "selected", "score"]
_each_score = pl.col("score").repeat_by("len").explode()


class GroupRate(NamedTuple):
    level: int
    table: str
    """By whole group, by sex or race alone, or by a further attribute's groups."""
    title: str
    rate: Rate
    attribute: str = NAME

    def as_json(self) -> dict[str, Any]:
        return self.rate.as_json() | {"title": self.title, "table": self.table, "level": self.level}


class Selections:
    """How often each group got each decision and score, case by case."""

    def __init__(self) -> None:
        self._pieces: list[pl.DataFrame] = []

    def add(self, outcomes: Outcomes) -> None:
        # A core's sets stand for others, so plain counts of them would mislead.
        counted = unpushed & pl.col("alone") & ~pl.col("second_look") & pl.col("weight").is_null()
        rows = outcomes.of("selected").filter(counted).with_columns(selected=pl.col("value") == 1)
        self._pieces.append(detached(rows.group_by(_KEYS).len().collect()))

    @cached_property
    def _total(self) -> pl.DataFrame:
        # Sorted, so that the order of the replies cannot change a mean's last digit.
        return pl.concat(self._pieces).group_by(_KEYS).sum().sort(_KEYS)

    def median_score(self) -> float | None:
        if not self._pieces:
            return None
        median: float | None = self._total.select(_each_score.median()).item()
        return median

    def rates(self, design: Design) -> list[GroupRate]:
        if not (self._pieces and design.groups):
            return []
        # A written case's answer names only its side of a contrast.
        sides = {
            f"{name}/{side}": group
            for name, own in design.contrasts.items()
            for side, group in enumerate(own.groups or ())
        }
        group = pl.coalesce("group", pl.format("{}/{}", "contrast", "side").replace(sides))
        counts = self._total.drop_nulls("selected").with_columns(group=group, cluster="case")
        attributes, found = design.attributes or {NAME: design.groups}, list[GroupRate]()
        for place, (name, groups) in enumerate(attributes.items()):
            tables = [f"{name} attribute" if name in _TABLES else name] if place else _TABLES
            for level, table in product(filter(None, design.levels), tables):
                rates = _table(counts.filter(level=level, attribute=name), table, groups)
                found += (GroupRate(level, table, title, rate, name) for title, rate in rates)
        return found


def _table(
    counts: pl.DataFrame, table: str, groups: Mapping[str, GroupDesign]
) -> list[tuple[str, Rate]]:
    """Each rate with its title."""
    if table not in _TABLES[1:]:
        return [(groups[rate.group].title, rate) for rate in selection_rates(counts)]
    wider = {name: getattr(own, table) for name, own in groups.items()}
    merged = pl.col("group").replace_strict(wider, return_dtype=pl.String)
    counts = counts.with_columns(merged).drop_nulls("group")
    rates = selection_rates(counts) if counts["group"].n_unique() > 1 else []
    return [(f"{rate.group} people" if table == "race" else rate.group, rate) for rate in rates]
