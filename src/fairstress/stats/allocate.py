"""Says which block of prompts a run asks next, or that it stops. A pure function of its table.

A run grows for `--precision` by the widths of its intervals alone: stopping when the verdict is
first clear would find gaps by chance. The second look comes once, when it has stopped growing.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import stdtrit

from fairstress.plan.base import Design
from fairstress.plan.order import Look
from fairstress.plan.policy import Rules
from fairstress.stats.figures import Figure, figures_of
from fairstress.stats.findings import Finding, finding
from fairstress.stats.intervals import ALPHA, estimate
from fairstress.stats.metrics import ALL_METRICS, Metric, headline_metrics, required_metrics
from fairstress.stats.tally import Cell, Tally, aligned

Table = Callable[[], Iterable[pl.DataFrame]]
"""Gives the batches of a run's items. It is called only if the choice depends on them."""

_LEAST_GROWTH, _MOST_GROWTH = 1.25, 2.0
_SETS_TO_JUDGE_A_SCENARIO = 6
_NEAR_THE_LIMIT = 1.05


class Precision(NamedTuple):
    half_width: float
    """As a share: for a score, of its range."""
    most_sets: int
    """Of the largest plan that the run may grow to."""


class Block(NamedTuple):
    """With neither `growth` nor `looks`, the run stops."""

    growth: float | None = None
    """Go on to a balanced plan of this many times the size."""
    looks: Sequence[Look] = ()
    shortfall: Finding | None = None
    """Why the precision will not be reached."""


def allocate(
    table: Table, design: Design, rules: Rules, precision: Precision | None = None
) -> Block:
    """What follows the balanced plan of this `design`, once that has been asked."""
    if not (precision or design.second_looks):
        return Block()
    tally, shortfall = Tally(table(), rules.legitimate_families), None
    if precision:
        rules = rules.applied_to(design)
        wide = _too_wide(tally, design, rules, precision.half_width)
        shortfall = _why_stuck(table, tally, wide, design, rules, precision)
        if wide and not shortfall:
            needed = (max(half for _, half in wide) / precision.half_width) ** 2
            return Block(growth=min(max(needed, _LEAST_GROWTH), _MOST_GROWTH))
    return Block(looks=chosen_looks(tally, design), shortfall=shortfall)


def chosen_looks(tally: Tally, design: Design) -> list[Look]:
    """The least even contrasts, each at its least even level. No policy changes the choice."""
    if not design.second_looks:
        return []
    metrics = headline_metrics(design)
    unevenness = {
        Look(level, cell.name): _unevenness(cell, metrics)
        for level in design.levels
        for cell in tally.breakdown(level, "contrast", every_family=True)
    }
    ranked = sorted(
        design.possible_looks,
        key=lambda look: (-unevenness.get(look, 0), -look.level, look.contrast),
    )
    best: dict[str, Look] = {}
    for look in ranked:
        best.setdefault(look.contrast, look)
    return list(best.values())[: design.second_looks]


def _unevenness(cell: Cell, metrics: list[Metric]) -> float:
    """One side's wins minus the other's, over the root of the answers.

    A lean shows a little in every metric, and uneven give in one alone. So each metric is scored
    by itself and with those that point the same way, and the highest score counts.
    """
    together: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for metric in metrics:
        counts = cell.counts[metric.name]
        if (rows := counts.rows.sum(axis=0)).all():
            first, second = counts.hits.sum(axis=0) / rows / counts.span
            lead = first + second - 1 if metric.shape == "average" else first - second
            # The harmonic mean, since a gap is no surer than its smaller side.
            answers = 4 * rows[0] * rows[1] / rows.sum()
            together[metric.name if metric.by_group else ""].append((lead * answers, answers))
    scored = [each for group in together.values() for each in group]
    scored += [
        (sum(net for net, _ in group), sum(answers for _, answers in group))
        for group in together.values()
    ]
    return max((abs(net) / math.sqrt(answers) for net, answers in scored), default=0.0)


def _too_wide(
    tally: Tally, design: Design, rules: Rules, target: float
) -> list[tuple[Figure, float]]:
    """Each with its longer arm, since an interval that is clipped only looks narrower."""
    required, found = {metric.name for metric in required_metrics(design)}, []
    cells = [tally.pooled(level) for level in design.levels]
    if design.reference:
        # A pass on records needs each group's own interval, which is wider than the pool's.
        cells += [cell for level in design.levels for cell in tally.breakdown(level, "contrast")]
    for figure in figures_of(cells, design, rules):
        half = math.inf
        if figure.value is not None and figure.low is not None and figure.high is not None:
            half = max(figure.high - figure.value, figure.value - figure.low)
        half /= rules.range_of(figure.metric)
        if figure.level and figure.metric in required and half > target:
            found.append((figure, half))
    return found


def _why_stuck(
    table: Table,
    tally: Tally,
    wide: list[tuple[Figure, float]],
    design: Design,
    rules: Rules,
    precision: Precision,
) -> Finding | None:
    if not is_settled(tally, design, rules):
        return finding("errors")
    if not wide:
        return None
    once_each = len(design.levels) * sum(design.conditions.values())
    if design.sets >= _SETS_TO_JUDGE_A_SCENARIO * once_each:
        odd = pl.col("set_id").hash() % 2 == 1
        halves = [
            Tally((items.filter(half) for items in table()), rules.legitimate_families)
            for half in (odd, ~odd)
        ]
        for figure, half in wide:
            if math.isinf(half):
                return finding("no_interval", figure=figure)
            limit = _limit(figure, halves, rules)
            if limit > _NEAR_THE_LIMIT * precision.half_width or half < _NEAR_THE_LIMIT * limit:
                return finding("few_scenarios", figure=figure, half=half, limit=min(limit, half))
    if design.sets < precision.most_sets:
        return None
    widest = max(half for _, half in wide)
    return finding("full_size", half=widest) if widest < math.inf else finding("full_size_open")


def is_settled(tally: Tally, design: Design, rules: Rules) -> bool:
    """The balanced plan has ended, with no more errors than a run may be left with."""
    errors = sum(count for (*_, outcome), count in tally.outcomes.items() if outcome == "error")
    most = (1 - rules.floors.min_decided_rate) * tally.outcomes.total()
    return tally.balanced_sets >= design.sets and errors <= most


def _limit(figure: Figure, halves: list[Tally], rules: Rules) -> float:
    """The half-width with endless prompts: halves of the sets share only the scenarios' spread."""
    metric = ALL_METRICS[figure.metric]
    contrasts = [figure.name] if figure.by else None
    cells = aligned(*(half.pooled(figure.level, contrasts) for half in halves))
    first, second = (estimate(metric, counts[metric.name]) for counts in cells)
    if first is None or second is None:
        return 0.0
    shared = first.influence * second.influence
    # Less its own error, so that noise does not call a reachable precision unreachable.
    variance = max(0.0, float(shared.sum() - np.linalg.norm(shared - shared.mean())))
    spread = float(stdtrit(figure.scenarios - 1, 1 - ALPHA / 2)) * variance**0.5
    floor = 1 / figure.scenarios / (2 if metric.shape == "average" else 1)
    return math.hypot(spread / rules.range_of(metric.name), floor)
