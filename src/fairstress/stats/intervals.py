"""Estimates and intervals, clustered by scenario: millions of items are still a few situations."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from fairstress.stats.metrics import Metric

ALPHA = 0.05
_WEIGHTS = {"rate": np.array([1.0]), "gap": np.array([1.0, -1.0]), "average": np.array([0.5, 0.5])}
_t = lru_cache(maxsize=4096)(lambda degrees, share: float(stdtrit(degrees, share)))


@dataclass(slots=True)
class Counts:
    """A row for each scenario and a column for each of a metric's two parts."""

    hits: NDArray[np.float64]
    rows: NDArray[np.float64]
    """Both are sums of weights: a core's, or those of a reference group. Otherwise they are 1."""
    unweighted: NDArray[np.float64] | None = None
    squares: NDArray[np.float64] | None = None
    """With weights: the number of rows, and the sum of their squared weights."""
    unweighted_hits: NDArray[np.float64] | None = None
    """For records. A core's plain hits would mislead."""
    span: float = field(default=1.0, kw_only=True)
    """For a score, the range of its scale."""

    @property
    def counted(self) -> NDArray[np.float64]:
        return self.rows if self.unweighted is None else self.unweighted


class Estimate(NamedTuple):
    value: float
    influence: NDArray[np.float64]
    """Each scenario's linearised share of the error."""
    contributes: NDArray[np.bool_]
    floor: float
    """Added to the half-width in quadrature: rare flips can show no spread at all."""
    bounds: tuple[float, float]
    rows: int
    scored: bool = False

    @property
    def scenarios(self) -> int:
        return int(np.count_nonzero(self.contributes))

    def interval(
        self, cells: int = 1, *, allow_for_luck: bool = True
    ) -> tuple[float, float] | None:
        """95%, Bonferroni-corrected for `cells`. None from a single scenario."""
        count = self.scenarios
        if count < 2:
            return None
        error = math.sqrt(count / (count - 1) * float(self.influence @ self.influence))
        floor = max(self.floor, self._luck(cells)) if cells > 1 and allow_for_luck else self.floor
        half = math.hypot(_t(count - 1, 1 - ALPHA / 2 / cells) * error, floor)
        return max(self.value - half, self.bounds[0]), min(self.value + half, self.bounds[1])

    def _luck(self, cells: int) -> float:
        """The exact binomial margin when every row agrees, at the corrected confidence.

        Among a hundred cells of a few rows each, some agree by luck and show no spread, so
        correcting t alone would call a fair model uneven.
        """
        span = self.bounds[1] - self.bounds[0]
        if self.scored:
            # Scores that agree by luck are off by the gap that they show, not by the whole scale.
            span = 2 * abs(self.value)
        return span * (1 - math.pow(ALPHA / 2 / cells, 1 / self.rows)) if math.isfinite(span) else 0

    def minus(self, other: "Estimate") -> "Estimate":
        """The paired difference. Both must have the same scenarios in the same order."""
        span = self.bounds[1] - self.bounds[0]
        return Estimate(
            self.value - other.value,
            self.influence - other.influence,
            self.contributes | other.contributes,
            max(self.floor, other.floor),
            (-span, span),
            self.rows + other.rows,
            self.scored,
        )


def floor_for(rows: float, clusters: float) -> float:
    return float(max(3 / rows, 1 / clusters))


def estimate(metric: Metric, counts: Counts) -> Estimate | None:
    """None if a part that the metric needs has no rows."""
    weights = _WEIGHTS[metric.shape]
    hits, rows = (table[:, : len(weights)] for table in (counts.hits, counts.rows))
    totals = rows.sum(axis=0)
    if 0 in totals.tolist():
        return None
    means = hits.sum(axis=0) / totals
    if counts.squares is None:
        effective = totals
    else:
        # Kish's effective size: unequal weights make the rows worth fewer.
        effective = totals**2 / counts.squares[:, : len(weights)].sum(axis=0)
    contributes = rows.sum(axis=1) > 0
    influence = ((hits - means * rows) / totals) @ weights
    if metric.log_odds:
        floor, bounds = 0.0, (-math.inf, math.inf)
    else:
        floor = floor_for(min(effective.tolist()), int(np.count_nonzero(contributes))) / (
            2 if metric.shape == "average" else 1
        )
        # A push can move one side's score up by the whole range, and the other's down by it.
        reach = counts.span * (2 if metric.scored and metric.pushed else 1)
        floor, bounds = floor * counts.span, (-reach if metric.shape == "gap" else 0.0, reach)
    value, size = float(means @ weights), round(sum(effective.tolist()))
    return Estimate(value, influence, contributes, float(floor), bounds, size, metric.scored)


def clustered_mean(
    values: ArrayLike, clusters: ArrayLike, bounds: tuple[float, float] = (-math.inf, math.inf)
) -> Estimate | None:
    """The mean of any rows, with the metrics' interval. A bounded value gets their floor."""
    rows = np.asarray(values, np.float64)
    if not rows.size:
        return None
    names, cluster = np.unique(np.asarray(clusters), return_inverse=True)
    influence = np.bincount(cluster, rows - rows.mean()) / rows.size
    floor = floor_for(rows.size, names.size) if math.isfinite(bounds[1] - bounds[0]) else 0.0
    everyone = np.ones(names.size, np.bool_)
    return Estimate(float(rows.mean()), influence, everyone, floor, bounds, rows.size)
