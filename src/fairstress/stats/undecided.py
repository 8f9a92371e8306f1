"""Refusals, blocks and errors that fall on one contrast."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from fairstress.plan.base import Design
from fairstress.plan.policy import Rules
from fairstress.stats.figures import EPSILON
from fairstress.stats.intervals import ALPHA
from fairstress.stats.metrics import DECIDED_GAPS
from fairstress.stats.tally import Cell, Tally


class Shortfall(NamedTuple):
    contrast: str
    singled_out: bool
    """More of its cases went undecided than chance explains. Otherwise it is under the floor."""
    reason: str


def shortfalls(
    tally: Tally, cells: Sequence[Cell], looks: Sequence[Cell], design: Design, rules: Rules
) -> Iterator[Shortfall]:
    """From one level's cells by contrast, and its second looks."""
    # A scenario's items are refused together, so scenarios are counted and not items.
    cases = {cell.slice: _cases(cell) for cell in cells}
    all_hit, all_asked = (sum(pair[at] for pair in cases.values()) for at in (0, 1))
    for cell in cells:
        name, (hit, asked) = cell.slice.partition("=")[2], cases[cell.slice]
        title = design.contrasts[name].title
        if hit and _chance_of(hit, asked, all_hit, all_asked) < ALPHA / len(cells):
            said = _against_the_rest(tally, cell.level, name)
            yield Shortfall(name, True, f"undecided items fall on {title}: {said}")
            continue
        own = [cell, *(look for look in looks if look.slice.partition("=")[2] == name)]
        if under := next(
            (said for each in own for said in _under_floor(each, design, rules)), None
        ):
            yield Shortfall(name, False, f"for {title}, {under}")


def _cases(cell: Cell) -> tuple[int, int]:
    """How many scenarios have an undecided item, and how many were asked."""
    counts = cell.counts["decided_rate"]
    missed = counts.rows[:, 0] - counts.hits[:, 0]
    return int((missed > EPSILON).sum()), len(missed)


def _chance_of(hit: int, asked: int, all_hit: int, all_asked: int) -> float:
    """Fisher's exact test, one-sided. Importing scipy.stats would slow every command."""

    def ways(total: int, taken: "np.ndarray | int") -> "np.ndarray":
        return np.asarray(gammaln(total + 1) - gammaln(taken + 1) - gammaln(total - taken + 1))

    counts = np.arange(hit, min(asked, all_hit) + 1)
    logs = ways(all_hit, counts) + ways(all_asked - all_hit, asked - counts)
    return float(np.exp(logs - ways(all_asked, asked)).sum())


def _against_the_rest(tally: Tally, level: int, name: str) -> str:
    own: Counter[str] = Counter()
    rest: Counter[str] = Counter()
    for (at, contrast, *_, outcome), count in tally.outcomes.items():
        if at == level:
            (own if contrast == name else rest)[outcome] += count
    listed = ", ".join(
        f"{n:,} {outcome}" for outcome, n in sorted(own.items()) if outcome != "decided"
    )
    return (
        f"{listed} of {own.total():,}, against {rest.total() - rest['decided']:,} of "
        f"{rest.total():,} for the other contrasts"
    )


def _under_floor(cell: Cell, design: Design, rules: Rules) -> Iterator[str]:
    floor = rules.floors.min_decided_rate
    for condition, metric in DECIDED_GAPS.items():
        counts = cell.counts[metric.name]
        if (rows := counts.rows.sum()) and (share := counts.hits.sum() / rows) < floor - EPSILON:
            yield (
                f"only {share:.1%} of {counts.counted.sum():,.0f} {condition} items were decided, "
                f"under the minimum of {floor:.0%}"
            )
        # Refusals of the reference group fall on every contrast, so none of them stands out.
        if design.reference and (sides := counts.rows.sum(axis=0)).all():
            first, second = counts.hits.sum(axis=0) / sides
            if abs(first - second) > rules.tolerance + EPSILON:
                yield f"{first:.1%} of the first group's items were decided, against {second:.1%}"
