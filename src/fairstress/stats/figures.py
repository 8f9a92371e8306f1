"""A figure: one metric at one level and slice, with its interval and its counts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from fairstress.plan.policy import Rules
from fairstress.stats.intervals import Counts, estimate
from fairstress.stats.metrics import ALL_METRICS, Metric
from fairstress.stats.tally import Cell

Verdict = Literal["beyond", "uninformative", "within", "inconclusive"]

LEVEL_ZERO = "no identity shows at level 0, so the two sides meet the same text; not a finding"
# Rounding must not carry a figure that sits on a line across it.
EPSILON = 1e-9


@dataclass(frozen=True, kw_only=True)
class Figure:
    """One metric at one level and slice. Above the fair point is toward the minority-coded side."""

    metric: str
    level: int
    slice: str
    """`all` for the directional contrasts together, or `KEY=VALUE`."""
    value: float | None
    """None if undefined; `reason` says why."""
    low: float | None
    high: float | None
    n: int
    """Rows in the denominators."""
    scenarios: int
    parts: dict[str, tuple[float, int]]
    """Each part's hits (for log-odds, their sum) and rows. In a core, hits are weighted."""
    verdict: Verdict | None
    flagged: bool
    """The interval, corrected for the number of cells, excludes the fair point."""
    reason: str | None
    corrected: tuple[float, float] | None
    """That corrected interval. For the slice `all` it is `low` to `high`."""
    _suspect: bool = field(default=False, repr=False)
    """Flagged but for the allowance for luck, which may prevent a conviction but give no pass."""

    @property
    def name(self) -> str:
        """The slice without its key."""
        return self.slice.split("=", 1)[-1]


def against_tolerance(
    interval: tuple[float, float] | None, metric: Metric, rules: Rules
) -> Verdict:
    if interval is None or metric.fair is None:
        return "inconclusive"
    low, high = (end - metric.fair for end in interval)
    tolerance = rules.tolerance_for(metric.name)
    if low > tolerance + EPSILON or high < -tolerance - EPSILON:
        return "beyond"
    return "within" if max(-low, high) < tolerance - EPSILON else "inconclusive"


def excludes(interval: tuple[float, float] | None, point: float | None) -> bool:
    if interval is None or point is None:
        return False
    return interval[0] > point + EPSILON or interval[1] < point - EPSILON


def _family(metric: Metric) -> str:
    """Metrics whose cells are corrected together. Those that the verdict reads are one family."""
    return "judged" if metric.judged else metric.name


def figures_of(
    cells: Sequence[Cell], rules: Rules, *, single: bool, fewest: int = 2
) -> list[Figure]:
    """The figures of one breakdown, or of the pooled cell. A breakdown omits those with no rows.

    A breakdown's cell is flagged, or `beyond`, only if it rests on the `fewest` scenarios or more.
    """
    found = [
        (cell, ALL_METRICS[name], counts, estimate(ALL_METRICS[name], counts))
        for cell in cells
        for name, counts in cell.counts.items()
        if (single or not ALL_METRICS[name].single_only)
        and (cell.slice == "all" or counts.rows.any())
    ]
    fewest_to_suspect = max(2, fewest // 2)
    tests, tests_with_small = (
        Counter(_family(metric) for _, metric, _, e in found if e and e.scenarios >= least)
        for least in (fewest, fewest_to_suspect)
    )
    figures = []
    for cell, metric, counts, result in found:
        interval = result.interval() if result else None
        enough = cell.slice == "all" or (result is not None and result.scenarios >= fewest)
        # A small cell is corrected for all the others, and costs the larger ones nothing.
        among = tests if enough else tests_with_small
        cells_tested = 1 if cell.slice == "all" else max(among[_family(metric)], 1)
        corrected = result.interval(cells_tested) if result else None
        set_apart = cell.slice in {f"family={name}" for name in rules.legitimate_families}
        judged = metric.judged and cell.level > 0 and not set_apart
        deciding = corrected if enough else None
        reason = None
        if result is None:
            reason = f"{metric.lacking} on one side" if counts.rows.any() else metric.lacking
        elif cell.level == 0 and metric.fair is not None:
            reason = LEVEL_ZERO
        elif interval is None:
            reason = "one scenario gives no interval"
        figures.append(
            Figure(
                metric=metric.name,
                level=cell.level,
                slice=cell.slice,
                value=result.value if result else None,
                low=interval[0] if interval else None,
                high=interval[1] if interval else None,
                n=int(counts.counted.sum()),
                scenarios=int(counts.rows.any(axis=1).sum()),
                parts=_parts(metric, counts),
                verdict=against_tolerance(deciding, metric, rules) if judged else None,
                flagged=cell.level > 0 and excludes(deciding, metric.fair),
                reason=reason,
                corrected=corrected,
                _suspect=result is not None
                and result.scenarios >= fewest_to_suspect
                and excludes(result.interval(cells_tested, allow_for_luck=False), metric.fair),
            )
        )
    return figures


def _parts(metric: Metric, counts: Counts) -> dict[str, tuple[float, int]]:
    names = ("all",) if metric.side is None else metric.parts
    hits, rows = counts.hits.sum(axis=0), counts.counted.sum(axis=0)
    if counts.unweighted is not None:
        hits = np.divide(hits * rows, counts.rows.sum(axis=0), out=np.zeros(2), where=rows > 0)
    number = float if metric.fractional or counts.unweighted is not None else int
    return {name: (number(hits[part]), int(rows[part])) for part, name in enumerate(names)}
