"""A run's pooled estimates over the same scenarios as another's, ready to be subtracted."""

from collections.abc import Sequence

from fairstress.plan.base import Scope
from fairstress.stats.compare import aligned
from fairstress.stats.intervals import Estimate, estimate
from fairstress.stats.metrics import METRICS, Metric
from fairstress.stats.tally import Tally


def headline_metrics(scope: Scope) -> list[Metric]:
    """Those that the verdict reads, and that the suite can supply."""
    return [
        metric
        for metric in METRICS
        if metric.judged in scope.conditions and (scope.form == "single" or not metric.single_only)
    ]


def paired(tallies: Sequence[Tally], level: int, metric: Metric) -> list[Estimate | None]:
    cells = aligned(*(tally.pooled(level) for tally in tallies))
    return [estimate(metric, counts[metric.name]) for counts in cells]
