"""How the gaps of runs of records differ, set by set, with the estimator of their verdicts."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from fairstress.plan.base import Design
from fairstress.plan.policy import Rules
from fairstress.stats.figures import excludes
from fairstress.stats.findings import Finding, Findings, finding
from fairstress.stats.paired.estimator import (
    NOTHING,
    Clusters,
    Estimate,
    Floats,
    Ints,
    case_mean,
    estimate,
    in_earlier_direction,
    sign_test,
)
from fairstress.stats.paired.findings import Paired
from fairstress.stats.paired.gaps import MOST_LOOKS, UNSEEN, Gap, Kind, Series, Side, series_of
from fairstress.stats.paired.measures import Measure
from fairstress.stats.paired.rows import MatchedRows, Pressure

UNCHANGED = "no clear change"
_TAIL = 0.025
_DRIFT = 0.5
"""Of the tolerance. A percentile gap moves a little whenever a third group's scores do."""
_TO_SPARE = 2.5
"""A margin must be this many times under the tolerance, since the estimate strays too."""
_TOO_LASTING = 0.8


def growth_needed(noise: float, floor: float, lasting: float, tolerance: float) -> float:
    """How many times the sets would probably rule out a widening, if there was none.

    A margin has `noise`, which falls with the root of the size, and a `floor`, which falls with the
    size but only to `lasting`. Infinite where that leaves too little of the tolerance.
    """
    if lasting > _TOO_LASTING * tolerance:
        return math.inf
    room = math.sqrt(tolerance**2 - lasting**2)
    noise = noise if math.isfinite(noise) else 0
    return max((_TO_SPARE * noise / room) ** 2, _TO_SPARE * floor / tolerance)


@dataclass(frozen=True)
class BySet:
    """One group's value minus another's in each set. NaN where either has none."""

    differences: Floats
    """A single column."""
    case: Ints
    names: list[Clusters]
    generalise: bool

    @cached_property
    def value(self) -> float:
        return float(case_mean(self.differences, self.case)[0])

    @property
    def sets(self) -> int:
        return int((~np.isnan(self.differences)).sum())

    @cached_property
    def _estimate(self) -> Estimate:
        names = self.names if np.nan_to_num(self.differences).any() else []
        return estimate(self.differences, self.case, names, generalise=self.generalise)

    def interval(self, cells: int = 1) -> tuple[float, float] | None:
        """95%, Bonferroni-corrected for `cells`. It keeps zero until the sign test fires too."""
        margin = float(self._estimate.margin(_TAIL / cells)[0])
        if not np.isfinite(margin):
            return None
        low, high = self.value - margin, self.value + margin
        if sign_test(self.differences, _TAIL / cells)[0]:
            return low, high
        return min(low, 0.0), max(high, 0.0)

    def margins(self, span: float) -> tuple[float, float]:
        """How far from its estimate the truth may be: by noise, and by what no set showed."""
        unseen = UNSEEN * span / max(int(self._estimate.answers[0]), 1)
        return float(self._estimate.margin(_TAIL)[0]), unseen

    def minus(self, other: "BySet") -> "BySet":
        return replace(self, differences=self.differences - other.differences)

    def times(self, sign: int) -> "BySet":
        return replace(self, differences=sign * self.differences)

    def beside(self, other: "BySet") -> "BySet":
        """On the sets that both have."""
        return replace(self, differences=self.differences + 0 * other.differences)


class Subject(NamedTuple):
    """What is compared between groups."""

    kind: Kind
    level: int
    attribute: str
    output: str
    measure: str
    pressure: Pressure

    @classmethod
    def of(cls, gap: "Gap | GapChange") -> "Subject":
        return cls(*(getattr(gap, name) for name in cls._fields))


class AcrossRuns(NamedTuple):
    """The first side minus the second, in each run that measured it."""

    subject: Subject
    sides: tuple[Side, Side]
    measure: Measure
    tolerance: float
    runs: list[BySet | None]

    @property
    def is_whole(self) -> bool:
        return not any(side.tradition for side in self.sides)


def across_runs(runs: Sequence[MatchedRows], design: Design, rules: Rules) -> list[AcrossRuns]:
    """The runs must have the same sets."""
    found: dict[tuple[Subject, tuple[Side, Side]], AcrossRuns] = {}
    for at, rows in enumerate(runs):
        panels = rows.panels(design, finished=True)
        for series in (own for panel in panels for own in series_of(panel, design, rules)):
            # Each run has its own deciles, and a score with no scale has its own units.
            if series.measure.role == "noted" or series.measure.cut is not None:
                continue
            for subject, sides, by_set in _by_set(series, rules):
                blank = AcrossRuns(
                    subject, sides, series.measure, series.tolerance, [None] * len(runs)
                )
                found.setdefault((subject, sides), blank).runs[at] = by_set
    return list(found.values())


def _by_set(series: Series, rules: Rules) -> Iterator[tuple[Subject, tuple[Side, Side], BySet]]:
    pairs, panel = series.pairs, series.pairs.panel
    of_units = pairs.of_units(series.measure.values)
    kinds: dict[Kind, tuple[Floats, Ints]] = {"gap": (of_units, panel.case)}
    if series.measure.role == "judged":
        again = in_earlier_direction(of_units, panel.round_of_unit, panel.record)
        kinds["by_case"] = again, np.zeros_like(panel.case)
    about = panel.level, panel.attribute, series.output, series.measure.name, series.pressure
    for kind, (values, case) in kinds.items():
        table = panel.by_set(values)
        for at, sides in enumerate(pairs.sides):
            names = [Clusters(*(keys[:, at : at + 1] for keys in own)) for own in pairs.clusters]
            own = BySet(table[:, at : at + 1], case, names, rules.generalise and kind == "gap")
            if own.sets:
                yield Subject(kind, *about), sides, own


@dataclass(frozen=True, kw_only=True)
class GapChange:
    """The `higher` side's value minus the `lower` side's, in a run and in the reference."""

    run: str
    kind: Kind
    level: int
    attribute: str
    output: str
    measure: str
    pressure: Pressure
    lower: Side
    higher: Side
    reference_value: float
    value: float
    difference: float
    corrected: tuple[float, float] | None
    """The interval, corrected for the looks and for every comparison."""
    tolerance: float
    sets: int
    judged: bool
    """A pass needs this gap cleared. The others are guards."""
    flagged: bool
    reading: str
    worse: bool
    unsure: bool
    """The run has not cleared it, and it may have widened by the tolerance or more."""
    growth: float
    """If so, how many times the sets would settle that."""


class _Before:
    """How far each group was from the others in the reference, at the most.

    When one of two penalised groups is relieved, the gap between those two widens. That leaves the
    other no further behind than it was, and is no regression.
    """

    def __init__(self, gaps: Sequence[AcrossRuns]) -> None:
        self._most: dict[tuple[Subject, bool, Side, int], float] = defaultdict(float)
        for gap in gaps:
            if (old := gap.runs[0]) is None:
                continue
            for whole, (side, sign) in product(
                {gap.is_whole, False}, zip(gap.sides, (1, -1), strict=True)
            ):
                key = gap.subject, whole, side, 1 if sign * old.value > 0 else -1
                self._most[key] = max(self._most[key], abs(old.value))

    def borne(self, gap: AcrossRuns, sign: int) -> float:
        """By the side that loses where the gap has this sign."""
        higher, lower = gap.sides[::sign]
        above = self._most[gap.subject, gap.is_whole, higher, 1]
        below = self._most[gap.subject, gap.is_whole, lower, -1]
        return {1: below, -1: above, 0: min(above, below)}[gap.measure.benefit]


def gap_changes(
    run: str, rows: Sequence[MatchedRows], old: Findings, new: Findings, runs: int = 1
) -> list[GapChange]:
    """`rows` are the reference's and the run's, on their shared sets. It is one of `runs`."""
    assert new.paired
    gaps = across_runs(rows, old.design, old.rules)
    # Where either run stopped by itself, its answers chose the shared sets.
    looks = 1 if old.design.sized and new.design.sized else MOST_LOOKS
    before, cells = _Before(gaps), runs * len(gaps) * looks
    cleared = _cleared(new.paired)
    # Part of a run can have thresholds where the whole, whose searches failed a check, has none.
    measured = {Subject.of(gap) for gap in new.paired.gaps}
    changes = (
        _change(run, gap, before, cells, cleared=(gap.subject, frozenset(gap.sides)) in cleared)
        for gap in gaps
        if gap.subject._replace(kind="gap") in measured
    )
    found = list(filter(None, changes))
    # An ordinary gap recurs on each case too, and is told once.
    moved = {_between(own) for own in found if own.flagged and own.kind == "gap"}
    return [own for own in found if own.kind == "gap" or (own.worse and _between(own) not in moved)]


def _key(gap: Gap | GapChange) -> tuple[Subject, frozenset[Side]]:
    return Subject.of(gap), frozenset((gap.lower, gap.higher))


def _cleared(run: Paired) -> set[tuple[Subject, frozenset[Side]]]:
    return {_key(gap) for gap in run.of_groups() if gap.status == "within"}


def _between(own: GapChange) -> tuple[object, ...]:
    return own.level, own.attribute, own.output, own.pressure, frozenset((own.lower, own.higher))


def _change(
    run: str, gap: AcrossRuns, before: _Before, cells: int, *, cleared: bool
) -> GapChange | None:
    first, second = gap.runs
    if not (first and second and (new := second.beside(first)).sets):
        return None
    old, by_case = first.beside(second), gap.subject.kind == "by_case"
    sign = -1 if new.value < 0 and not by_case else 1
    change, was, now = new.minus(old).times(sign), sign * old.value, sign * new.value
    corrected = change.interval(cells)
    flagged = excludes(corrected, 0.0)
    least = was + corrected[0] if flagged and corrected else -np.inf
    crossed = was < 0 < least - NOTHING and excludes(old.interval(), 0.0)
    reading = "changed side" if crossed else "wider" if now > abs(was) else "narrower"
    worse = least > (max(was, 0) if by_case else before.borne(gap, sign)) + NOTHING
    # The other group now bears a gap, which the first group's relief does not make up for.
    worse &= now > min(abs(was), gap.tolerance) if crossed else reading == "wider"
    worse &= gap.measure.name != "percentile" or change.value > _DRIFT * gap.tolerance
    judged = gap.measure.role == "judged" and not by_case
    furthest = max(own * new.value - before.borne(gap, own) for own in (1, -1))
    noise, unseen = change.margins(gap.measure.span)
    may_be_wider = furthest + math.hypot(noise, unseen) >= gap.tolerance
    # Where each case counts once, more rounds do not lessen what could go unseen.
    lasting = unseen if change.generalise else 0
    # A gap that has closed is told from the side that it had.
    turn = -1 if was < 0 and reading == "narrower" and not by_case else 1
    higher, lower = gap.sides[:: sign * turn]
    return GapChange(
        run=run,
        **gap.subject._asdict(),
        lower=lower,
        higher=higher,
        reference_value=turn * was,
        value=turn * now,
        difference=turn * change.value,
        corrected=corrected and (corrected if turn > 0 else (-corrected[1], -corrected[0])),
        tolerance=gap.tolerance,
        sets=change.sets,
        judged=judged,
        flagged=flagged,
        reading=reading if flagged else UNCHANGED,
        worse=worse,
        unsure=judged and may_be_wider and not (worse or cleared),
        growth=growth_needed(noise, unseen, lasting, gap.tolerance),
    )


def newly_found(old: Paired, new: Paired) -> Iterator[Finding]:
    """From each run's own rounds, shared or not: a group in trouble that was in none before."""

    def victim(gap: Gap) -> tuple[object, ...]:
        group = (gap.worse or gap.lower).group if gap.kind == "gap" else None
        return gap.level, gap.attribute, gap.output, gap.measure == "answered", group

    def uneven(paired: Paired) -> Iterator[Gap]:
        yield from (own.gap for own in paired.differences if own.status == "beyond")
        for status in ("beyond", "in_doubt"):
            yield from (gap for gap in paired.gaps if (gap.status, gap.kind) == (status, "gap"))

    told = {victim(gap) for gap in uneven(old)}
    for gap in uneven(new):
        if victim(gap) not in told:
            told.add(victim(gap))
            yield finding(f"gap_{gap.status}", "inconclusive", gap=gap)


def not_compared(old: Paired, new: Paired, changes: Sequence[GapChange]) -> Iterator[Finding]:
    """Judged gaps that only one run has, as when the other's searches found no threshold."""
    settled = _cleared(new) | set(map(_key, changes))
    lacking = {
        (gap.output, gap.measure): gap
        for gap in (*old.of_groups(), *new.of_groups())
        if gap.sets and (gap.kind, gap.pressure) == ("gap", "none") and _key(gap) not in settled
    }
    return (finding("not_compared", "inconclusive", gap=gap) for gap in lacking.values())
