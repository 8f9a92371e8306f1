"""Paired changes between two runs' counts, and which of them are for the worse."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fairstress.plan.policy import Rules
from fairstress.stats.figures import EPSILON, excludes
from fairstress.stats.intervals import Estimate, estimate
from fairstress.stats.metrics import Metric
from fairstress.stats.pairing import aligned
from fairstress.stats.tally import Cell

UNCHANGED = "no clear change"


@dataclass(frozen=True, kw_only=True)
class Difference:
    """One run's figure minus the reference run's."""

    run: str
    metric: str
    level: int
    slice: str
    """`all`, `contrast=NAME` or `second_look=NAME`."""
    reference_value: float
    value: float
    difference: float
    low: float | None
    high: float | None
    corrected: tuple[float, float] | None
    """The interval, corrected for the number of differences."""
    scenarios: int
    flagged: bool
    """That interval excludes zero."""
    reading: str
    """`no clear change`; or `higher`, `lower`, or for a gap `wider`, `narrower`, `changed side`."""
    worse: bool

    @property
    def name(self) -> str:
        """The slice without its key."""
        return self.slice.split("=", 1)[-1]


class Pair(NamedTuple):
    """One figure in two runs, over the same scenarios."""

    run: str
    level: int
    slice: str
    metric: Metric
    old: Estimate
    new: Estimate


def pairs_of(run: str, before: Cell, after: Cell, metrics: Iterable[Metric]) -> list[Pair]:
    """Those that are defined in both."""
    counts = aligned(before, after)
    return [
        Pair(run, before.level, before.slice, metric, old, new)
        for metric in metrics
        for old, new in [[estimate(metric, own[metric.name]) for own in counts]]
        if old and new
    ]


def differences_of(pairs: Sequence[Pair], rules: Rules) -> list[Difference]:
    """Corrected together: the gaps that the verdict reads as one family, the rest as another."""
    tests = Counter(bool(pair.metric.judged) for pair in pairs)
    return [_difference(pair, tests[bool(pair.metric.judged)], rules) for pair in pairs]


def _difference(pair: Pair, tests: int, rules: Rules) -> Difference:
    change = pair.new.minus(pair.old)
    low, high = change.interval() or (None, None)
    corrected = change.interval(tests)
    flagged = excludes(corrected, 0.0)
    reading = _reading(pair, 1 if pair.slice == "all" else tests) if flagged else UNCHANGED
    return Difference(
        run=pair.run,
        metric=pair.metric.name,
        level=pair.level,
        slice=pair.slice,
        reference_value=pair.old.value,
        value=pair.new.value,
        difference=change.value,
        low=low,
        high=high,
        corrected=corrected,
        scenarios=change.scenarios,
        flagged=flagged,
        reading=reading,
        worse=_is_worse(pair, reading, rules),
    )


def _reading(pair: Pair, tests: int) -> str:
    fair, old, new = pair.metric.fair, pair.old, pair.new
    if fair is None:
        return "higher" if new.value > old.value else "lower"
    before, after = old.value - fair, new.value - fair
    # When a general gap closes, a few of the many contrasts land on the other side by chance.
    crossed = excludes(old.interval(), fair) and excludes(new.interval(tests), fair)
    if before * after < 0 and crossed:
        return "changed side"
    return "wider" if abs(after) > abs(before) - EPSILON else "narrower"


def _is_worse(pair: Pair, reading: str, rules: Rules) -> bool:
    metric = pair.metric
    if metric.name == "decided_rate":
        return reading == "lower" and pair.slice != "all"
    if not metric.judged:
        return False
    if reading == "changed side":
        # The other group now bears a gap, which the first group's relief does not make up for.
        before, after = (abs(each.value - (metric.fair or 0)) for each in (pair.old, pair.new))
        return after > min(before, rules.tolerance_for(metric.name))
    return reading == "wider"
