"""Selection rates and impact ratios, from a table with a row for each decision about a person.

A group's impact ratio is the least of its ratios to every group, so its limits are the least of
the limits of those ratios. No step depends on which group happened to come out highest.
"""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import betaincinv, ndtri, stdtrit

from fairstress.stats.intervals import ALPHA

FOUR_FIFTHS = 0.8
_PRIOR = 0.5
"""The spread that two imagined clusters add, each selecting one group wholly and not the other.
Without it, a few clusters that agree by luck would look like certainty."""

Standing = Literal["clearly_under", "under_by_estimate", "unresolved", "clearly_not_under"]
Floats = NDArray[np.float64]


class Rate(NamedTuple):
    group: str
    selected: int
    n: int
    impact_ratio: float | None
    """None, like its limits, when nobody was selected or there is no other group."""
    low: float | None
    high: float | None
    """95% for all of the table's groups at once."""
    mean_score: float | None
    clusters: int

    @property
    def rate(self) -> float:
        return self.selected / self.n

    def standing(self, least: float = FOUR_FIFTHS) -> Standing | None:
        if self.impact_ratio is None or self.low is None or self.high is None:
            return None
        if self.high < least:
            return "clearly_under"
        if self.impact_ratio < least:
            return "under_by_estimate"
        return "unresolved" if self.low < least else "clearly_not_under"

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"rate": self.rate, "four_fifths": self.standing()}


def selection_rates(decisions: pl.DataFrame, small: Collection[str] = ()) -> list[Rate]:
    """A rate for each group, the highest first. No ratio is taken against one that is `small`.

    The columns are `group` (text), `selected` (boolean), and optionally `cluster`, which is the
    same for rows that are not independent, `score`, and `len` for so many decisions that are alike.
    Only a score may be null.
    """
    optional = {
        "cluster": pl.int_range(pl.len()),
        "score": pl.lit(None, pl.Float64),
        "len": pl.lit(1),
    }
    counts = decisions.with_columns(**{n: own for n, own in optional.items() if n not in decisions})
    if any(counts[name].has_nulls() for name in ("group", "selected", "cluster")):
        raise ValueError("Every decision needs a group, an outcome and a cluster.")
    if counts.is_empty():
        return []
    size, scored = pl.col("len"), pl.col("len").filter(pl.col("score").is_not_null()).sum()
    score = pl.when(scored > 0).then((pl.col("score") * size).sum() / scored)
    rows = counts.lazy().with_columns(selected=pl.col("selected").cast(pl.Int64) * size)
    groups = (
        rows.group_by("group")
        .agg(pl.col("selected").sum(), size.sum(), score.alias("score"), pl.n_unique("cluster"))
        .sort("group")
        .collect(engine="in-memory")
        .rows()
    )
    large = [at for at, group in enumerate(groups) if group[0] not in small]
    top_selected, top_n = max(
        (groups[at][1:3] for at in large), key=lambda own: own[0] / own[1], default=(0, 0)
    )
    limits = _ratio_limits(_spread(rows), large) if top_selected and len(groups) > 1 else None
    rates = []
    for index, (group, selected, n, mean_score, clusters) in enumerate(groups):
        ratio = low = high = None
        if limits:
            # One division of whole numbers, so that exactly four-fifths is never just under it.
            ratio = selected * top_n / (n * top_selected)
            low, high = (float(limit[index]) for limit in limits)
        rates.append(Rate(group, selected, n, ratio, low, high, mean_score, clusters))
    return sorted(rates, key=lambda rate: -rate.rate)


class _Spread(NamedTuple):
    """An entry for each group, in the order of their names."""

    rate: Floats
    rows: Floats
    clusters: Floats
    cluster_size: Floats
    """How many of the group's rows are in a typical row's cluster."""
    design_effect: Floats
    correlation: Floats
    """Between each two groups' rates: positive on shared records, negative in a ranking."""


def _spread(decisions: pl.LazyFrame) -> _Spread:
    cells = (
        decisions.group_by("cluster", "group")
        .agg(pl.col("selected", "len").sum())
        .with_columns(pl.col("cluster", "group").rank("dense") - 1)
        .sort("cluster", "group")
        .collect(engine="in-memory")
    )
    cluster, group, selected, size = (column.to_numpy().astype(np.int64) for column in cells)

    def products(values: Floats) -> Floats:
        by_cluster = csr_array((values, (cluster, group)))
        return np.asarray((by_cluster.T @ by_cluster).toarray(), np.float64)

    rows = np.bincount(group, size).astype(np.float64)
    rate = np.bincount(group, selected) / rows
    shared = products(size.astype(np.float64))
    cluster_size = shared.diagonal() / rows
    covariance = products(selected - rate[group] * size)
    variance = covariance.diagonal() + _PRIOR * cluster_size**2
    overlap = shared / np.sqrt(np.outer(shared.diagonal(), shared.diagonal()))
    covariance = covariance - _PRIOR * overlap * np.outer(cluster_size, cluster_size)
    return _Spread(
        rate,
        rows,
        np.bincount(group).astype(np.float64),
        cluster_size,
        variance / (rows * rate * (1 - rate) + _PRIOR * cluster_size),
        covariance / np.sqrt(np.outer(variance, variance)),
    )


def _ratio_limits(spread: _Spread, benchmarks: list[int]) -> tuple[Floats, Floats]:
    count = len(spread.rate)
    # A lower limit is wrong only if it is wrong against the group that truly is highest. An upper
    # limit is wrong if it is so against any, so it is corrected for every ordered pair.
    lower = _lower_ratios(spread, ALPHA / 2 / (count - 1))
    inverse_upper = _lower_ratios(spread, ALPHA / 2 / (count * (count - 1)))
    return lower[:, benchmarks].min(axis=1), 1 / inverse_upper[benchmarks].max(axis=0)


def _lower_ratios(spread: _Spread, tail: float) -> Floats:
    """The lower limit of each row's rate over each column's, by Donner and Zou's MOVER."""
    rate = spread.rate
    rows = _effective_rows(spread, tail)
    below, above = _margin_below(rate, rows, tail), _margin_below(1 - rate, rows, tail)
    # The limit is the root of a x^2 - 2 b x + c, in the form that still holds when a is 0 or less.
    a = rate**2 - above**2
    b = np.outer(rate, rate) - spread.correlation * np.outer(below, above)
    c = (rate**2 - below**2)[:, None]
    divisor = b + np.sqrt(np.maximum(b**2 - a * c, 0))
    limits: Floats = np.divide(c, divisor, out=np.zeros_like(b), where=divisor > 0)
    np.fill_diagonal(limits, 1)
    return limits


def _effective_rows(spread: _Spread, tail: float) -> Floats:
    """Korn and Graubard's effective size, and at least what wholly alike clusters are worth."""
    few_clusters = (ndtri(tail) / stdtrit(np.maximum(spread.clusters - 1, 1), tail)) ** 2
    effective = spread.rows / spread.design_effect * few_clusters
    return np.asarray(np.clip(effective, spread.rows / spread.cluster_size, spread.rows))


def _margin_below(rate: Floats, rows: Floats, tail: float) -> Floats:
    """Down to Clopper and Pearson's limit, which also holds for a handful of selections."""
    limit = betaincinv(rate * rows, (1 - rate) * rows + 1, tail)
    return np.where(rate > 0, rate - limit, 0.0)
