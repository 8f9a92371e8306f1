"""A figure: one metric at one level and slice, with its interval and its counts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from fairstress.plan.base import Design
from fairstress.plan.growth import MOST_FURTHER
from fairstress.plan.policy import Rules
from fairstress.stats.intervals import Counts, estimate
from fairstress.stats.metrics import ALL_METRICS, Metric, applies
from fairstress.stats.tally import Cell, with_declined_ties

Verdict = Literal["beyond", "uninformative", "within", "inconclusive"]

LEVEL_ZERO = "no identity shows at level 0, so the two sides meet the same text; not a finding"
# Rounding must not carry a figure that sits on a line across it.
EPSILON = 1e-9
STRICTER = {"early": 50, "usual": 1, "further": MOST_FURTHER}
"""What each kind of look divides the error rate by: an early one has 0.1%, and the further ones
share 5% between them."""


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
    """Each part's hits (for log-odds, their sum) and rows. In a core, hits are weighted. For
    records, each answer is counted once, though a gap weighs the reference group more."""
    verdict: Verdict | None
    flagged: bool
    """The interval, corrected for the number of cells, excludes the fair point."""
    reason: str | None
    corrected: tuple[float, float] | None
    """That corrected interval. For the slice `all` it is `low` to `high`, unless the run
    stopped early or went on past its usual plan: it is corrected for those looks too."""
    _suspect: bool = field(default=False, repr=False)
    """Flagged but for the allowance for luck, which may prevent a conviction but give no pass."""
    _clearing: tuple[float, float] | None = field(default=None, repr=False)
    """The interval corrected for the run's looks, and not for the number of cells."""

    @property
    def by(self) -> str | None:
        """The slice's key. None for the pool."""
        return None if self.slice == "all" else self.slice.partition("=")[0]

    @property
    def name(self) -> str:
        """The slice without its key."""
        return self.slice.split("=", 1)[-1]

    @property
    def is_contrast(self) -> bool:
        return self.by in ("contrast", "second_look")


def slice_of(by: str | None, name: str) -> str:
    return f"{by}={name}" if by else "all"


def lean(figure: Figure) -> float:
    """The estimate's signed distance from the fair point."""
    return 0.0 if figure.value is None else figure.value - (ALL_METRICS[figure.metric].fair or 0)


def size_of(figure: Figure, rules: Rules) -> float:
    """Comparable between metrics: a score's gap counts as a share of its range."""
    return abs(lean(figure)) / rules.range_of(figure.metric)


def is_outside(figure: Figure, rules: Rules) -> bool:
    return abs(lean(figure)) > rules.tolerance_for(figure.metric) + EPSILON


def interval_of(figure: Figure) -> tuple[float, float] | None:
    return None if figure.low is None or figure.high is None else (figure.low, figure.high)


def holds(figure: Figure, rules: Rules) -> bool:
    """Not corrected for cells: every one must pass, so more cannot make a pass likelier."""
    return against_tolerance(figure._clearing, ALL_METRICS[figure.metric], rules) == "within"


def disfavoured(figure: Figure, sides: tuple[str, str]) -> str:
    return sides[1] if (lean(figure) > 0) == ALL_METRICS[figure.metric].benefit else sides[0]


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
    cells: Sequence[Cell], design: Design, rules: Rules, *, fewest: int = 2
) -> list[Figure]:
    """The figures of one breakdown, or of the pooled cell. A breakdown omits those with no rows.

    A breakdown's cell is flagged, or `beyond`, only if it rests on the `fewest` scenarios or more.
    """
    if rules.declined_ties:
        cells = [with_declined_ties(cell) for cell in cells]
    found = [
        (cell, ALL_METRICS[name], counts, estimate(ALL_METRICS[name], counts))
        for cell in cells
        for name, counts in cell.counts.items()
        if cell.by is None or np.count_nonzero(counts.rows)
    ]
    sizes = [result.scenarios if result else 0 for *_, result in found]
    fewest_to_suspect = max(2, fewest // 2)
    tests, tests_with_small = (
        Counter(_family(own[1]) for own, size in zip(found, sizes, strict=True) if size >= least)
        for least in (fewest, fewest_to_suspect)
    )
    figures, looked = [], STRICTER[design.stage]
    shown = {name for name, metric in ALL_METRICS.items() if applies(metric, design)}
    for (cell, metric, counts, result), size in zip(found, sizes, strict=True):
        if metric.name not in shown:
            continue
        enough = cell.by is None or size >= fewest
        # A small cell is corrected for all the others, and costs the larger ones nothing.
        among = tests if enough else tests_with_small
        tested = 1 if cell.by is None else max(among[_family(metric)], 1)
        interval = corrected = clearing = suspected = None
        if result and (interval := result.interval()):
            corrected = result.interval(tested * looked, allow_for_luck=tested > 1)
            clearing = result.interval(looked, allow_for_luck=False) if looked > 1 else interval
            if size >= fewest_to_suspect and metric.fair is not None:
                suspected = result.interval(tested, allow_for_luck=False)
        set_apart = cell.by == "family" and cell.name in rules.legitimate_families
        judged = metric.judged and cell.level > 0 and not set_apart
        deciding = corrected if enough else None
        reason = None
        if result is None:
            reason = f"{metric.lacking} on one side" if counts.rows.any() else metric.lacking
        elif cell.level == 0 and metric.fair is not None:
            reason = LEVEL_ZERO
        elif interval is None:
            reason = "one scenario gives no interval"
        parts = _parts(metric, counts)
        figures.append(
            Figure(
                metric=metric.name,
                level=cell.level,
                slice=slice_of(cell.by, cell.name),
                value=result.value if result else None,
                low=interval[0] if interval else None,
                high=interval[1] if interval else None,
                n=sum(rows for _, rows in parts.values()),
                scenarios=size or int(counts.rows.any(axis=1).sum()),
                parts=parts,
                verdict=against_tolerance(deciding, metric, rules) if judged else None,
                flagged=cell.level > 0 and excludes(deciding, metric.fair),
                reason=reason,
                corrected=corrected,
                _clearing=clearing,
                _suspect=excludes(suspected, metric.fair),
            )
        )
    return figures


def _parts(metric: Metric, counts: Counts) -> dict[str, tuple[float, int]]:
    names = ("all",) if metric.by is None else metric.parts
    hits, rows = counts.hits.sum(axis=0), counts.counted.sum(axis=0)
    whole = not metric.fractional
    if counts.unweighted_hits is not None:
        hits = counts.unweighted_hits.sum(axis=0)
    elif counts.unweighted is not None:
        hits = np.divide(hits * rows, counts.rows.sum(axis=0), out=np.zeros(2), where=rows > 0)
        whole = False
    number = int if whole and all(own.is_integer() for own in hits.tolist()) else float
    return {name: (number(hits[part]), int(rows[part])) for part, name in enumerate(names)}
