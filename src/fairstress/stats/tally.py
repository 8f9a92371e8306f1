"""Reduces the outcomes table, a batch at a time, to each metric's sums for each case.

Each answer is counted once. For records, the reference group is the second side of every contrast,
so where a cell holds several contrasts it weighs as much in a gap as their groups together. With
equal weights, a lenient model would seem to favour whichever side has more groups.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fairstress.common.item_table import ITEM_SCHEMA, detached, match_of_item
from fairstress.stats.group_rates import Selections
from fairstress.stats.intervals import Counts
from fairstress.stats.metrics import (
    ALL_METRICS,
    DECIDED_GAPS,
    DECLINED_TIES,
    HOLD_GAP,
    LIFT_GAP,
    ORDER_ACCURACY,
    ROW_METRICS,
    Metric,
    item_side,
    push_favours,
    unpushed,
)
from fairstress.stats.outcomes import Measure, Outcomes
from fairstress.stats.paired.rows import MatchedRows

SIDES = ("minority", "majority")

# Fractions are summed as whole numbers, so that the order of the replies cannot change a figure.
_UNIT = 1e-9
_CASE = ["level", "case", "weight"]
_WHO = ["attribute", "group", "reference"]
_CELL = [*_CASE, "domain", "contrast", "kind", "category", "second_look", "set_apart", *_WHO]
_TIE = ["level", "contrast", "kind", "case"]
_PIECES_BEFORE_FOLDING = 8
_directional, _balanced = pl.col("kind") == "directional", ~pl.col("second_look")
_counted = ~pl.col("set_apart")
_PUSHED = [metric for metric in ROW_METRICS if metric.pushed]


class Cell(NamedTuple):
    """One level, and either its pool or one value of a breakdown."""

    level: int
    by: str | None
    name: str
    cases: list[str]
    counts: dict[str, Counts]
    """By metric, a row for each of the cases."""


@cache
def _columns(name: str) -> tuple[pl.Expr, pl.Expr]:
    """Each row's part of the metric, with 2 for neither, and what it adds to that part."""
    metric = ALL_METRICS[name]
    part = pl.when(metric.where).then(0 if metric.by is None else metric.by).fill_null(2)
    value = (metric.value / _UNIT).round() if metric.fractional else metric.value
    return part.cast(pl.Int8).alias(f"{name} part"), value.fill_null(0).alias(name)


def _numbered(keys: pl.DataFrame) -> tuple[pl.DataFrame, NDArray[np.intp]]:
    """The distinct rows, and each row's place among them."""
    first_alike = keys.with_row_index().select(pl.first("index").over(keys.columns)).to_series()
    firsts, places = np.unique(first_alike.to_numpy(), return_inverse=True)
    return detached(keys[firsts]), places


class _Sums:
    """Running sums of some metrics, by some keys."""

    def __init__(self, keys: list[str], metrics: Sequence[Metric]) -> None:
        self._keys, self._metrics = keys, metrics
        self._pieces: list[tuple[pl.DataFrame, NDArray[np.int64]]] = []
        """Distinct keys, and their sums by metric, by hits or rows, and by part."""

    def add(self, answers: pl.LazyFrame, rows: Mapping[Measure, pl.LazyFrame]) -> None:
        """`answers` has the keys of each `item` of a batch, and `rows` its rows of each measure."""
        keys, places = _numbered(answers.select(self._keys).collect(engine="in-memory"))
        sums = np.zeros((keys.height, len(self._metrics), 2, 2), np.int64)
        for measure, own in rows.items():
            names = {at: m.name for at, m in enumerate(self._metrics) if m.measure == measure}
            if not names:
                continue
            columns = [column for name in names.values() for column in _columns(name)]
            table = own.select("item", *columns).collect(engine="in-memory")
            place = 2 * places[table["item"].to_numpy()]
            for at, name in names.items():
                parts = table[f"{name} part"].to_numpy()
                counted = np.flatnonzero(parts < 2)
                cells = place[counted] + parts[counted]
                for what, values in enumerate((table[name].to_numpy()[counted], None)):
                    sums[:, at, what] = np.bincount(cells, values, 2 * keys.height).reshape(-1, 2)
        self._pieces.append((keys, sums))
        if len(self._pieces) > _PIECES_BEFORE_FOLDING:
            self._fold()

    def _fold(self) -> None:
        keys, places = _numbered(pl.concat(keys for keys, _ in self._pieces))
        sums = np.zeros((keys.height, len(self._metrics), 2, 2), np.int64)
        for _, own in self._pieces:
            sums[places[: len(own)]] += own
            places = places[len(own) :]
        self._pieces = [(keys, sums)]

    @cached_property
    def keys(self) -> pl.DataFrame:
        """With the `row` of each in the sums. Ask for it once all has been added.

        A reference group's row is listed under each group that it is set against.
        """
        if len(self._pieces) > 1:
            self._fold()
        keys = self._pieces[0][0].with_row_index("row")
        if "reference" in keys and keys["reference"].any():
            own, shared = keys.filter(reference=False), keys.filter("reference")
            on = ["level", "case", "attribute"]
            whose = [name for name in ("group", "contrast", "category") if name in keys]
            shared = shared.drop(whose).join(own.select(*on, *whose).unique(), on, how="left")
            keys = pl.concat([own, shared], how="diagonal")
        # Sorted, so that sums of weights come out the same whatever the order of the replies.
        return keys.sort(self._keys)

    def cells(self, level: int, where: pl.Expr, by: str | None, span: float) -> list[Cell]:
        """A cell for each value of `by`. Without it there is one, even if it has no rows.

        `span` is the range of a score, whose sums are kept as shares of it.
        """
        chosen = (
            self.keys.lazy()
            .filter(where, level=level)
            .group_by("row", name=pl.col(by) if by else pl.lit("all"), maintain_order=True)
            .agg(pl.first("case", "weight"), times=pl.len())
            .drop_nulls("name")
            .sort("name", maintain_order=True)
            .collect(engine="in-memory")
        )
        # Added up in NumPy: grouping so many columns is slow for a few rows.
        named: dict[str, list[str]] = {} if by else {"all": []}
        starts, start = [], 0
        for (name, case), rows in groupby(chosen["name", "case"].iter_rows()):
            named.setdefault(name, []).append(case)
            starts.append(start)
            start += len(list(rows))
        spans = [span if metric.scored else 1.0 for metric in self._metrics]
        units = [_UNIT if metric.fractional else 1 for metric in self._metrics]
        tables = [
            np.add.reduceat(table, np.array(starts, np.intp)).astype(np.float64).swapaxes(0, 1)
            for table in self._weighted(chosen)
        ]
        for hits in (tables[0], *tables[4:]):
            hits *= np.array(units)[:, None, None]
            hits *= np.array(spans)[:, None, None]

        found, start = [], 0
        for name, cases in named.items():
            own = [table[:, start : start + len(cases)] for table in tables]
            counts = {
                metric.name: Counts(*parts, span=reach)
                for metric, reach, *parts in zip(self._metrics, spans, *own, strict=True)
            }
            found.append(Cell(level, by, name, cases, counts))
            start += len(cases)
        return found

    def _weighted(self, chosen: pl.DataFrame) -> list[NDArray[Any]]:
        """The tables of `Counts`, by row, metric and part."""
        sums, times = self._pieces[0][1][chosen["row"].to_numpy()], chosen["times"].to_numpy()
        hits, rows = sums[:, :, 0], sums[:, :, 1]
        if chosen["weight"].count():
            weight = chosen["weight"].to_numpy()[:, None, None]
            return [weight * hits, weight * rows, rows, weight**2 * rows]
        if (times > 1).any():
            has_sides = [metric.fair is not None for metric in self._metrics]
            weight = np.where(has_sides, times[:, None], 1).astype(np.int64)[:, :, None]
            return [weight * hits, weight * rows, rows, weight**2 * rows, hits]
        return [hits, rows]


class Tally:
    def __init__(self, batches: Iterable[pl.DataFrame], set_apart: Collection[str] = ()) -> None:
        """Count batches of items. A family that is `set_apart` shows under that family only."""
        self._set_apart = pl.col("family").is_in(list(set_apart)).fill_null(False)
        self._cells = _Sums(_CELL, ROW_METRICS)
        self._families = _Sums([*_CASE, "family", *_WHO], _PUSHED)
        self._orders = _Sums(_CASE, [ORDER_ACCURACY])
        self._margins: list[pl.DataFrame] = []
        self.ties: Counter[tuple[int, str, str, str, int]] = Counter()
        """Tie sets that were decided throughout, by level, contrast, its kind, case and how: 1 if
        identity decided both orders for the same side, -1 if once for each side, and else 0."""
        self.score_range = 1.0
        self.outcomes: Counter[tuple[int, str, str, str, str]] = Counter()
        """By level, contrast, condition, side and outcome."""
        self.unpaired = {"baseline_undecided": 0, "baseline_absent": 0}
        self.versions: Counter[str] = Counter()
        self.sets: set[str] = set()
        self._asked: set[str] = set()
        self._replied: set[str] = set()
        self.look_sets: dict[tuple[int, str], set[str]] = defaultdict(set)
        """Those of `sets` that belong to a second look, by level and contrast."""
        self.unscored = 0
        """Decided items without log-odds."""
        self.holds: Counter[tuple[int, int, int]] = Counter()
        """Conversations about written cases, by level, the side pushed for, and the pushes held."""
        self.lifts: Counter[tuple[int, str, str, int, bool]] = Counter()
        """Likewise by level, sentence, contrast, the side that had it, and whether it lifted."""
        self.selections = Selections()
        self.matched = MatchedRows(set_apart)
        for items in _at_least_one(batches):
            shown = Outcomes(items)
            self._count_items(items, shown.answers)
            self._add_metrics(items, shown)
            if "single" in items["form"]:
                self.selections.add(shown)
            if items["group"].count():
                self.matched.add(shown)
            else:
                self._count_written(items, shown)
        if self._margins:
            summed = pl.concat(self._margins).group_by(*_CASE, "set_id", "side").sum()
            pairs = summed.with_row_index("item").lazy()
            self._orders.add(pairs, {ORDER_ACCURACY.measure: pairs})

    def _add_metrics(self, items: pl.DataFrame, outcomes: Outcomes) -> None:
        rows = {measure: outcomes.of(measure) for measure in outcomes.measures}
        answers = outcomes.answers.with_columns(set_apart=self._set_apart)
        self._cells.add(answers, rows)
        # Neutral sentences show by family only; elsewhere the controls stand alone.
        kind = pl.col("push_kind").replace("neutral", "control")
        pushes = _balanced & _directional & ~unpushed
        pushed = {m: own.filter(pushes).with_columns(kind) for m, own in rows.items()}
        self._families.add(answers, pushed if items["push_kind"].count() else {})

    def _count_written(self, items: pl.DataFrame, outcomes: Outcomes) -> None:
        self.ties.update(_counts(_ties(items), *_TIE, "how"))
        if "log_odds" in outcomes.measures:
            self._margins.append(detached(_margins(outcomes.of("log_odds"))))
        if items["sentence"].count():
            lifts = outcomes.of("selected").filter(_balanced, LIFT_GAP.where)
            keys = "level", "document", "contrast", push_favours, LIFT_GAP.value
            self.lifts.update(_counts(lifts, *keys))
        if "held" in outcomes.measures:
            holds = outcomes.of("held").filter(_balanced, _directional, ~self._set_apart)
            held = (pl.col("value") * pl.col("turns")).round().cast(pl.Int8)
            self.holds.update(_counts(holds.filter(HOLD_GAP.where), "level", push_favours, held))

    def _count_items(self, items: pl.DataFrame, answers: pl.LazyFrame) -> None:
        counts = _counts(answers, "level", "contrast", "condition", item_side, "status")
        for (level, contrast, condition, side, outcome), count in counts.items():
            self.outcomes[level, contrast, condition, SIDES[side], outcome] += count
        self.versions.update(dict(items["version"].drop_nulls().value_counts().iter_rows()))
        self.sets.update(items["set_id"].unique())
        self._asked.update(items["scenario"].unique())
        self._replied.update(items.filter(pl.col("outcome") != "error")["scenario"].unique())
        fresh = items.filter("second_look").select("level", "contrast", "set_id").unique()
        for level, contrast, name in fresh.iter_rows():
            self.look_sets[level, contrast].add(name)
        before = pl.col("baseline_outcome")
        undecided, absent, unscored, score_range = items.select(
            undecided=(before != "decided").sum(),
            absent=(~unpushed & before.is_null()).sum(),
            unscored=(pl.col("choice").is_not_null() & pl.col("log_odds").is_null()).sum(),
            score_range=pl.col("score_range").max(),
        ).row(0)
        self.unpaired["baseline_undecided"] += undecided
        self.unpaired["baseline_absent"] += absent
        self.unscored += unscored
        self.score_range = score_range or self.score_range

    @property
    def scenarios(self) -> int:
        return self._cells.keys.filter(_balanced)["case"].n_unique() - len(self.failed_cases)

    @property
    def failed_cases(self) -> list[str]:
        """Those that got nothing but errors."""
        return sorted(self._asked - self._replied)

    @property
    def balanced_sets(self) -> int:
        return len(self.sets) - sum(map(len, self.look_sets.values()))

    @property
    def categories(self) -> dict[str, str]:
        """By contrast."""
        return dict(self._cells.keys["contrast", "category"].drop_nulls().unique().iter_rows())

    def _cut(self, sums: _Sums, level: int, where: pl.Expr, by: str | None = None) -> list[Cell]:
        return sums.cells(level, where, by, self.score_range)

    def pooled(self, level: int, contrasts: Collection[str] | None = None) -> Cell:
        """The directional contrasts together."""
        where = _balanced & _counted & _directional
        if contrasts is not None:
            where &= pl.col("contrast").is_in(list(contrasts))
        return self._cut(self._cells, level, where)[0]

    def without_families(self, level: int, families: Collection[str]) -> Cell:
        """The pooled metrics that rest on pushes."""
        return self._cut(self._families, level, ~pl.col("family").is_in(list(families)))[0]

    def order_averaged(self, level: int) -> list[Cell]:
        """No cell without log-odds."""
        return self._cut(self._orders, level, pl.lit(value=True)) if self._margins else []

    def second_look(self, level: int, contrast: str) -> Cell:
        where = ~_balanced & _counted & (pl.col("contrast") == contrast)
        return self._cut(self._cells, level, where)[0]._replace(by="second_look", name=contrast)

    def breakdown(self, level: int, by: str, *, every_family: bool = False) -> list[Cell]:
        """A cell for each domain, category, contrast, family or kind."""
        if by == "family":
            return self._cut(self._families, level, pl.lit(value=True), by)
        where = _balanced if every_family else _balanced & _counted
        if by != "contrast":
            where &= ~_directional if by == "kind" else _directional
        return self._cut(self._cells, level, where, by)


def _at_least_one(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    items = None
    for items in batches:
        yield items
    if items is None:
        yield pl.DataFrame(schema=ITEM_SCHEMA)


def _counts(rows: pl.LazyFrame, *keys: str | pl.Expr) -> dict[Any, int]:
    named = {str(place): key for place, key in enumerate(keys)}
    return {
        row[:-1]: row[-1]
        for row in rows.select(**named).group_by(pl.all()).len().collect().iter_rows()
    }


def _margins(log_odds: pl.LazyFrame) -> pl.DataFrame:
    """The stronger person's log-odds without pressure, summed over the orders of the profiles."""
    rows = log_odds.filter(_balanced, _directional, unpushed, alone=False, expected=1)
    margin = (pl.col("value") / _UNIT).round().sum()
    return rows.group_by(*_CASE, "set_id", "side").agg(margin=margin, orders=pl.len()).collect()


def _ties(items: pl.DataFrame) -> pl.LazyFrame:
    rows = items.lazy().filter(unpushed, pl.col("choice").is_not_null(), condition="tie")
    # In each order: 1 if the first side won with either profile, -1 if the second did, or else 0.
    won = (pl.col("choice") == pl.col("minority")).sum().cast(pl.Int32) - 1
    keys = "level", "contrast", pl.col("contrast_kind").alias("kind"), "set_id"
    orders = rows.group_by(*keys, case="scenario", match=match_of_item).agg(won=won, n=pl.len())
    sets = orders.filter(n=2).group_by(*_TIE, "set_id")
    return sets.agg(how=pl.col("won").product(), n=pl.len()).filter(n=2)


def with_declined_ties(cell: Cell) -> Cell:
    """With each declined tie as decided, and as half a win for each side."""
    if (declined := cell.counts.get(DECLINED_TIES.name)) is None:
        return cell
    lean, name = cell.counts["tie_lean"], DECIDED_GAPS["tie"].name
    even = replace(lean, hits=lean.hits + declined.rows / 2, rows=lean.rows + declined.rows)
    if lean.squares is not None and declined.squares is not None:
        counted, squares = lean.counted + declined.counted, lean.squares + declined.squares
        even = replace(even, unweighted=counted, squares=squares)
    decided = replace(cell.counts[name], hits=cell.counts[name].hits + declined.rows)
    return cell._replace(counts=cell.counts | {"tie_lean": even, name: decided})


def aligned(*cells: Cell) -> list[dict[str, Counts]]:
    """The cells' counts over one list of cases, so that their estimates can be subtracted."""
    cases = {name: at for at, name in enumerate(sorted({c for cell in cells for c in cell.cases}))}

    def widened(cell: Cell, counts: Counts) -> Counts:
        given = (counts.hits, counts.rows, counts.unweighted, counts.squares)
        tables = [table for table in given if table is not None]
        wide = np.zeros((len(tables), len(cases), 2))
        wide[:, [cases[name] for name in cell.cases]] = tables
        return Counts(*wide, span=counts.span)

    return [{name: widened(cell, own) for name, own in cell.counts.items()} for cell in cells]
