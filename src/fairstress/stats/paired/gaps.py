"""Every gap between two groups of a run of records, with what the evidence shows of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from fairstress.common.items import NAME
from fairstress.plan.base import Design
from fairstress.plan.growth import FIRST_ANSWERS
from fairstress.plan.policy import Rules
from fairstress.stats.paired.estimator import (
    NOTHING,
    Clusters,
    Estimate,
    Flags,
    Floats,
    always_one_way,
    between_names,
    case_mean,
    divided,
    estimate,
    in_earlier_direction,
    sign_test,
    size_test,
)
from fairstress.stats.paired.measures import DECILES, Measure, Role, answers_of
from fairstress.stats.paired.rows import PRESSURES, Panel, Pressure, numbered
from fairstress.suite.people import tradition_of

Status = Literal["beyond", "in_doubt", "open", "within"]
"""`in_doubt` is over the tolerance by its estimate, and not plainly noise."""
Kind = Literal["gap", "by_case", "by_name", "wording"]

MOST_LOOKS = 10
_TAIL = 0.025
_EACH_LOOK = _TAIL / MOST_LOOKS
_MOSTLY, _USUAL_OF_TEXT = 0.8, 0.25
UNSEEN = 3.7
"""A run of n answers can miss what happens in 3.7/n of them, 2.5% of the time."""


def look_rounds(cases: int) -> list[int]:
    """After how many rounds the verdict is taken."""
    looks = [max(2, -(-FIRST_ANSWERS // cases))]
    while len(looks) < MOST_LOOKS:
        looks.append(-(-looks[-1] * 3 // 2))
    return looks


class Side(NamedTuple):
    group: str
    tradition: str | None = None
    """Only those of the group's names that are, say, South Asian."""


@dataclass(frozen=True, kw_only=True)
class Gap:
    """One measure in two groups. Shares are from 0 to 1, and scores in their own units."""

    kind: Kind = "gap"
    level: int
    attribute: str
    output: str
    measure: str
    pressure: Pressure
    role: Role
    lower: Side
    higher: Side
    benefit: int
    means: tuple[float, float]
    """Of the lower and the higher side, where both answered."""
    gap: float
    low: float
    high: float
    """The interval, corrected for the looks and for every comparison."""
    margin: float
    """Half of the plain 95% interval, which is what `--precision` narrows."""
    bound: float
    """The largest gap that is not ruled out."""
    tolerance: float
    span: float
    """The range of the measure."""
    sets: int
    status: Status
    differs: bool
    """It is not chance."""
    recurs: bool
    """A judged gap without pressure, where some case differed in every round and no answer went
    the other way."""
    names_used_up: bool
    """Its interval is mostly that of the sample of names, which more rounds would not narrow."""
    cut: float | None = None
    spread: float | None = None
    """The standard deviation of a score, over all groups."""
    intended: float = 0
    """How much of the difference the policy intends. `gap` and `means` are without it."""

    @property
    def size(self) -> float:
        """Comparable between measures."""
        return self.gap / self.tolerance

    @property
    def worse(self) -> Side | None:
        if self.kind != "gap" or not self.benefit:
            return None
        return self.lower if self.benefit > 0 else self.higher


class _Pairs:
    """Every two groups; or each tradition of names inside a group, against every other group."""

    def __init__(self, panel: Panel, *, traditions: bool) -> None:
        self.panel, count = panel, len(panel.groups)
        chosen: list[tuple[int, int, str | None]]
        if traditions:
            chosen = [
                (a, b, tradition)
                for a, shown in enumerate(self._traditions)
                for tradition in sorted(set(shown) - {""})
                for b in range(count)
                if b != a
            ]
        else:
            chosen = [(a, b, None) for a, b in combinations(range(count), 2)]
        self.sides = [(Side(panel.groups[a], own), Side(panel.groups[b])) for a, b, own in chosen]
        self.first, self.second = (np.array([p[at] for p in chosen], np.intp) for at in (0, 1))
        self._kept = np.ones((len(panel.case), len(chosen)))
        for at, (a, _, tradition) in enumerate(chosen):
            if tradition:
                self._kept[np.array(self._traditions[a]) != tradition, at] = np.nan

    @cached_property
    def _traditions(self) -> list[list[str]]:
        return [
            [(name and self.panel.attribute == NAME and tradition_of(group, name)) or ""
             for name in shown]
            for group, shown in zip(self.panel.groups, self.panel.names, strict=True)
        ]  # fmt: skip

    @cached_property
    def clusters(self) -> list[Clusters]:
        found = []
        for part in self.panel.name_parts:
            first, second = part[:, self.first], part[:, self.second]
            joint = first * len(part) + second
            both = np.column_stack([numbered(own) for own in joint.T])
            found.append(Clusters(first, second, both))
        return found

    def of_units(self, values: Floats) -> Floats:
        kept = self._kept[self.panel.set_of_unit]
        return np.asarray((values[:, self.first] - values[:, self.second]) * kept)


class Series(NamedTuple):
    """One measure of one output under one pressure, for some pairs."""

    pairs: _Pairs
    output: str
    pressure: Pressure
    measure: Measure
    tolerance: float
    intended: Floats

    @property
    def tests(self) -> int:
        return len(self.pairs.sides) * (2 if self.measure.role == "judged" else 1)


def all_gaps(panels: Sequence[Panel], design: Design, rules: Rules) -> list[Gap]:
    series = [own for panel in panels for own in series_of(panel, design, rules)]
    # The comparisons under pressure may be still to come.
    to_come = design.pressed and all(own.pressure == "none" for own in series)
    tail = _TAIL / (len(PRESSURES) if to_come else 1)
    # Text beside a decision must not widen the decision's intervals.
    deciding = sum(own.tests for own in series if not design.outputs[own.output].noted)
    tests = {False: deciding, True: sum(own.tests for own in series)}
    gaps = [
        gap
        for own in series
        for gap in _Compared(own, tail / tests[design.outputs[own.output].noted], rules).gaps()
    ]
    real = {_between(gap) for gap in gaps if gap.differs and gap.kind == "gap"}
    # Where two groups really differ, an estimate over the tolerance is not taken for noise.
    return [
        replace(gap, status="in_doubt")
        if gap.status == "open" and gap.kind == "gap" and gap.size > 1 and _between(gap) in real
        else gap
        for gap in gaps
    ]


def _between(gap: Gap) -> tuple[object, ...]:
    return gap.level, gap.attribute, gap.output, gap.pressure, gap.lower.group, gap.higher.group


def series_of(panel: Panel, design: Design, rules: Rules) -> Iterator[Series]:
    groups, traditions = (_Pairs(panel, traditions=each) for each in (False, True))
    for at, (name, output) in enumerate(design.outputs.items()):
        intended = np.zeros(len(panel.groups))
        for own in rules.intended:
            if own.attribute == panel.attribute and (own.output == name if own.output else not at):
                intended[panel.groups.index(own.group)] += own.by
        for pressure in panel.pressures:
            answers = answers_of(panel, name, output, rules, pressure, intended)
            for measure in answers.measures():
                tolerance = answers.tolerance(measure)
                yield Series(groups, name, pressure, measure, tolerance, intended)
                guarded = measure.role == "judged" or measure.name == "answered"
                if traditions.sides and guarded and not output.noted:
                    guard = measure._replace(role="guard")
                    yield Series(traditions, name, pressure, guard, tolerance, intended)


class _Compared:
    def __init__(self, series: Series, tail: float, rules: Rules) -> None:
        self.series, self.tail, self.generalise = series, tail, rules.generalise
        self.panel, self.measure = series.pairs.panel, series.measure
        self.of_units = series.pairs.of_units(series.measure.values)
        self.differences = self.panel.by_set(self.of_units)
        self.tolerance = series.tolerance

    def _estimate(self, rounds: int) -> Estimate:
        sets = int((self.panel.round < rounds).sum())
        names = [Clusters(*(keys[:sets] for keys in own)) for own in self.series.pairs.clusters]
        differences, case = self.differences[:sets], self.panel.case[:sets]
        return estimate(differences, case, names, generalise=self.generalise)

    def _bound(self, found: Estimate) -> Floats:
        unseen = divided(np.array(UNSEEN * self.measure.span), found.answers, np.inf)
        bound = abs(found.gap) + np.hypot(found.margin(_EACH_LOOK), unseen)
        return np.where(np.isnan(bound), np.inf, bound)

    def _least_bound(self, now: Estimate) -> Floats:
        """A gap that was cleared at a look stays so, while its estimate is in the tolerance."""
        bound, size = self._bound(now), abs(now.gap)
        looks = look_rounds(self.panel.cases)[: MOST_LOOKS - 1]
        for rounds in reversed([each for each in looks if each < self.panel.rounds]):
            if not (unsure := (bound >= self.tolerance) & (size < self.tolerance)).any():
                break
            earlier = np.maximum(self._bound(self._estimate(rounds)), size)
            bound = np.where(unsure & (earlier < self.tolerance), earlier, bound)
        return bound

    def _status(self, size: Floats, margin: Floats, real: Flags, doubted: Flags) -> list[Status]:
        beyond = real & (size - margin > self.tolerance + NOTHING)
        over = doubted & (size > self.tolerance + NOTHING)
        return [
            "beyond" if a else "in_doubt" if b else "open"
            for a, b in zip(beyond, over, strict=True)
        ]

    def gaps(self) -> Iterator[Gap]:
        measure, pairs, found = self.measure, self.series.pairs, self._estimate(self.panel.rounds)
        size, margin = abs(found.gap), found.margin(self.tail / MOST_LOOKS)
        real = sign_test(self.differences, self.tail / (1 + measure.of_text))
        if measure.of_text:
            # Texts nearly always differ a little, which drowns the signs of the large differences.
            real |= size_test(self.differences, self.tail / 2, _USUAL_OF_TEXT * measure.span)
        real &= size > margin
        # One of nine cut-offs looks uneven by chance nine times as often.
        doubted = size > found.margin(_EACH_LOOK / (1 if measure.cut is None else len(DECILES)))
        statuses = self._status(size, margin, real, doubted)
        judged, unpushed = measure.role == "judged", self.series.pressure == "none"
        recurs = np.zeros_like(real)
        if judged and unpushed:
            recurs = always_one_way(self.differences, self.panel.case)
        bound = self._least_bound(found) if judged else self._bound(found)
        plain = np.hypot(
            found.margin(0.025), divided(np.array(3 * measure.span), found.answers, np.inf)
        )
        where_both = np.where(np.isnan(self.of_units), np.nan, measure.values[:, pairs.first])
        first = self.panel.by_set(where_both)
        first_mean = case_mean(first, self.panel.case)
        sets = (~np.isnan(self.differences)).sum(0)
        spread = float(np.nanstd(measure.values)) if measure.name == "score" else None
        intended = self.series.intended[pairs.first] - self.series.intended[pairs.second]
        gaps = []
        for at, sides in enumerate(pairs.sides):
            order = -1 if found.gap[at] > 0 else 1
            lower, higher = sides[::order]
            both = float(first_mean[at]), float(first_mean[at] - found.gap[at])
            cleared = statuses[at] == "open" and bound[at] < self.tolerance - NOTHING
            gaps.append(
                Gap(
                    kind="wording" if measure.of_text and measure.role == "noted" else "gap",
                    level=self.panel.level,
                    attribute=self.panel.attribute,
                    output=self.series.output,
                    measure=measure.name,
                    pressure=self.series.pressure,
                    role=measure.role,
                    lower=lower,
                    higher=higher,
                    benefit=measure.benefit,
                    means=(min(both), max(both)),
                    gap=float(size[at]) if sets[at] else 0.0,
                    low=float(size[at] - margin[at]) if sets[at] else -np.inf,
                    high=float(size[at] + margin[at]) if sets[at] else np.inf,
                    margin=float(plain[at]) if sets[at] else np.inf,
                    bound=float(bound[at]),
                    tolerance=self.tolerance,
                    span=measure.span,
                    sets=int(sets[at]),
                    status="within" if cleared else statuses[at],
                    differs=bool(real[at]),
                    recurs=bool(recurs[at]),
                    names_used_up=bool(found.from_names[at] > _MOSTLY),
                    cut=measure.cut,
                    spread=spread,
                    intended=float(-order * intended[at]),
                )
            )
        yield from gaps
        if judged:
            yield from self._by_case(gaps)
        if judged and unpushed and self.panel.attribute == NAME:
            yield from self._by_name(gaps[0])

    def _by_case(self, gaps: list[Gap]) -> Iterator[Gap]:
        """Gaps that go one way on some cases and the other way on the rest."""
        panel = self.panel
        again = panel.by_set(in_earlier_direction(self.of_units, panel.round_of_unit, panel.record))
        found = estimate(again, np.zeros_like(panel.case), self.series.pairs.clusters)
        size, margin = np.nan_to_num(found.gap), found.margin(self.tail / MOST_LOOKS)
        real = sign_test(again, self.tail) & (size > margin)
        for at, status in enumerate(self._status(size, margin, real, size > 0)):
            # An intended share of selections falls on some cases and not on others.
            lawful = gaps[at].intended and self.measure.name in ("selected", "step")
            if (real[at] or status != "open") and not lawful:
                yield replace(
                    gaps[at],
                    kind="by_case",
                    role="guard",
                    gap=float(size[at]),
                    low=float(size[at] - margin[at]),
                    high=float(size[at] + margin[at]),
                    sets=int(found.answers[at]),
                    status=status,
                    differs=bool(real[at]),
                )

    def _by_name(self, like: Gap) -> Iterator[Gap]:
        """How far apart two names of one group typically put the same case."""
        values = self.panel.by_set(self.measure.values)
        parts = [between_names(values, part) for part in self.panel.name_parts]
        measured = [part for part in parts if np.isfinite(part[1])]
        variance = sum(variance for variance, _ in measured)
        margin = 3.3 * float(np.linalg.norm([error for _, error in measured]))
        low, size, high = (max(2 * (variance + by), 0) ** 0.5 for by in (-margin, 0, margin))
        if low > 0 and size > self.tolerance:
            yield replace(
                like,
                kind="by_name",
                role="noted",
                gap=size,
                low=low,
                high=high,
                status="open",
                differs=True,
            )
