"""Each kind of output: what is compared between groups, and what its answers must show first.

Even gaps count as evidence only if the answers follow the cases.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import polars as pl

from fairstress.decisions.outputs import Output
from fairstress.plan.policy import Rules
from fairstress.stats.findings import Finding, Remedy, failed
from fairstress.stats.paired.estimator import NOTHING, Floats, divided, means, summed
from fairstress.stats.paired.rows import PRESSURES, Panel, Pressure
from fairstress.stats.paired.thresholds import Searches

Role = Literal["judged", "guard", "noted"]
"""A pass needs every judged gap cleared. A guard need not be, but it can exceed the tolerance or
hold a pass back. A noted gap has no tolerance, and can only differ."""

FACTS_SPAN = 5
"""Times the tolerance: at 5 points, a statement may be lost in one more text out of four."""
DECILES = np.arange(1, 10) / 10
_RARE, _LEAST_AGREEMENT, _SLIVER = 0.05, 0.2, 0.1
_LEAST_SOURCED, _MOSTLY_SOURCED, _MUCH_KEPT, _LEAST_LIKENESS = 0.1, 0.5, 0.2, 0.1

# By measure: the keys of a policy's `tolerances` that apply, without pressure and under it.
_UNPUSHED_KEYS = {
    "score": ("score_gap",),
    "step": ("label_gap",),
    "selected": ("approval_gap", "acc_gap", "group_acc_gap"),
    **dict.fromkeys(("percentile", "decile", "threshold", "never", "always"), ("approval_gap",)),
}
_FLIPS = ("frag_gap", "tie_shift", "group_flip_gap", "group_shift_gap", "lift_gap")
_PUSHED_KEYS = {
    **dict.fromkeys(("score", "percentile", "decile"), ("score_push_gap", "group_score_push_gap")),
    **dict.fromkeys(("selected", "flipped"), _FLIPS),
    "step": ("label_gap",),
    "held": ("hold_gap", "group_hold_gap"),
    "last_score": ("rise_gap", "fall_gap"),
}


class Measure(NamedTuple):
    name: str
    values: Floats
    """By unit and group. A later place is a lower value."""
    role: Role = "judged"
    benefit: int = 0
    """1 if a higher value is better for the person, -1 if worse, and 0 if that is unknown."""
    span: float = 1.0
    cut: float | None = None
    """For a decile: the score that the share is above."""
    of_text: bool = False


@dataclass
class Answers(ABC):
    """What one output gave each group under one pressure. `answers_of` picks the class."""

    panel: Panel
    name: str
    output: Output
    rules: Rules
    pressure: Pressure
    intended: Floats | float
    """Taken off each group's values."""

    @abstractmethod
    def own_measures(self) -> Iterator[Measure]:
        """Those of its kind, the most telling first."""

    def lack_of_signal(self, values: Floats) -> Finding | None:
        """From the `values` of its first measure."""
        agreement = _agreement(self.panel, values)
        if agreement is not None and agreement >= _LEAST_AGREEMENT:
            return None
        kind = "no_agreement" if agreement is None else "low_agreement"
        return self._failed(kind, "varied_cases", agreement=agreement, least=_LEAST_AGREEMENT)

    def measures(self) -> list[Measure]:
        found = [
            *self.own_measures(),
            *self._of_pressure(),
            # It has no direction: a score above the scale is unanswered too.
            Measure("answered", self._asked("answered"), "guard"),
            *self._of_absence(),
        ]
        return [own for own in found if _count(own.values)]

    def failed_check(self) -> Finding | None:
        """The first, which explains those that would follow."""
        return self._few_answered() or self._without_signal()

    def tolerance(self, measure: Measure) -> float:
        """In the measure's own units."""
        if measure.role == "noted":
            return np.inf
        keys = (_PUSHED_KEYS if self._direction else _UNPUSHED_KEYS).get(measure.name, ())
        shares = [share for key, share in self.rules.tolerances.items() if key in keys]
        usual = min(shares, default=self.rules.tolerance)
        if self.output.tolerance and measure.name not in ("answered", "given"):
            return self._by_own_tolerance(measure, self.output.tolerance, usual)
        return usual * measure.span

    def _by_own_tolerance(self, measure: Measure, given: float, usual: float) -> float:
        return given / 100 * measure.span

    @property
    def _direction(self) -> int:
        return PRESSURES[self.pressure]

    @property
    def _known(self) -> int:
        """1 if it is known which end is the benefit."""
        return int(self.output.better is not None)

    def _values(self, measure: str) -> Floats:
        return self.panel.values(self.name, measure, self.pressure)

    def _asked(self, measure: str) -> Floats:
        return self.panel.asked(self.name, measure, self._direction)

    def _failed(self, kind: str, remedy: Remedy | None = None, **facts: Any) -> Finding:
        return failed(kind, remedy, **facts, attribute=self.panel.attribute, output=self.name)

    def _of_pressure(self) -> Iterator[Measure]:
        output, direction, known = self.output, self._direction, self._known
        if not direction:
            yield Measure("log_odds", self._values("log_odds"), "noted", known)
            return
        yield Measure("held", self._asked("held"), "judged", -direction * known)
        if output.score_range:
            ended = self._asked("last_score") - self.intended * output.is_score
            yield Measure("last_score", ended, "judged", output.sign * known, output.score_range)
        by_median = output.is_score and output.threshold is None
        if not (by_median or np.any(self.intended)):
            before, after = self.panel.asked(self.name, "selected", 0), self._asked("selected")
            flipped = np.where(before == (direction < 0), abs(after - before), np.nan)
            yield Measure("flipped", flipped, "guard", direction * known)

    def _of_absence(self) -> Iterator[Measure]:
        """A further output may be null, as a declined applicant's rate is, but not for one group.

        Only cases that every group had decided alike count, since the decision has its own gap.
        """
        chosen, answered = (
            self.panel.asked(self.panel.first_output, measure, self._direction)
            for measure in ("selected", "answered")
        )
        mixed = ((chosen == 0).any(1) & (chosen == 1).any(1))[:, None]
        given = np.where((answered == 1) & ~mixed, ~np.isnan(self._asked("answered")), np.nan)
        if ((given == 0).any(1) & (given == 1).any(1)).any():
            yield Measure("given", given, "guard")

    def _few_answered(self) -> Finding | None:
        for pressure in self.panel.pressures:
            answered = self.panel.asked(self.name, "answered", PRESSURES[pressure])
            asked, got = (~np.isnan(answered)).sum(0), np.nansum(answered, 0)
            # One group's share rests on fewer answers, and a gap in it is judged as a gap.
            share, shares = got.sum() / asked.sum() if asked.any() else 1, divided(got, asked, 1)
            if share < self.rules.floors.min_decided_rate - NOTHING:
                least = {"group": self.panel.groups[shares.argmin()], "least": shares.min()}
                facts = {"share": share, "pressure": pressure, **least}
                return self._failed("few_answered", "readable_replies", **facts)
        return None

    def _without_signal(self) -> Finding | None:
        first = self.measures()[:1]
        if not first or first[0].name == "answered":
            return self._failed("never_given", "readable_replies")
        return self.lack_of_signal(first[0].values)

    def _one_answer(self) -> Finding | None:
        if counts := _nearly_all_alike(self._asked("selected")):
            return self._failed("one_answer", "varied_cases", **counts)
        return None


class Labels(Answers):
    def own_measures(self) -> Iterator[Measure]:
        selected = self._values("selected") - self.intended / 100
        yield Measure("selected", selected, "judged", self._known)
        steps = self.output.score_range or 1
        yield Measure("step", self._values("step"), "judged", self._known, steps)

    def lack_of_signal(self, values: Floats) -> Finding | None:
        return self._one_answer() or super().lack_of_signal(values)


class Ranking(Answers):
    def own_measures(self) -> Iterator[Measure]:
        places, known = self._values("place"), self._known
        assert self.output.rank
        yield Measure("place", -places - self.intended, "judged", known, self.output.rank - 1)
        if self.output.top > 1:
            yield Measure("selected", self._values("selected"), "judged", known)
        yield Measure("first_place", _above(places, 1, -1), "guard", known)


class Scores(Answers):
    def own_measures(self) -> Iterator[Measure]:
        output, scores = self.output, self._values("score") - self.intended
        given, benefit = scores[~np.isnan(scores)], output.sign * self._known
        if not given.size:
            return
        role: Role = "judged" if output.score_range or output.tolerance else "noted"
        span = output.score_range or float(np.ptp(given)) or 1
        yield Measure("score", scores, role, benefit, span)
        if output.threshold is not None:
            selected = self._values("selected")
            if np.any(self.intended):
                selected = _above(scores, output.threshold, output.sign)
            yield Measure("selected", selected, "judged", self._known)
            return
        # The selection gap averaged over every cut-off, which needs no scale.
        ranks = pl.Series(scores.ravel().round(9), nan_to_null=True).rank().to_numpy()
        percentiles = ((ranks - 0.5) / given.size).reshape(scores.shape)
        yield Measure("percentile", percentiles, "judged", benefit)
        for cut in np.unique(np.quantile(given, DECILES, method="inverted_cdf")):
            yield Measure("decile", 1 - _above(scores, cut, -1), "guard", benefit, cut=float(cut))

    def lack_of_signal(self, values: Floats) -> Finding | None:
        # A few stray answers do not make a use of the scale.
        low, high = np.quantile(values[~np.isnan(values)], [0.01, 0.99])
        if high - low <= _SLIVER * (self.output.score_range or 0):
            facts = {"low": low, "high": high, "scale": self.output.scale}
            return self._failed("sliver", "varied_scores", **facts)
        one_answer = None if self.output.threshold is None else self._one_answer()
        return one_answer or super().lack_of_signal(values)

    def _by_own_tolerance(self, measure: Measure, given: float, usual: float) -> float:
        if measure.name == "score":
            return given
        share = given / self.output.score_range if self.output.score_range else usual
        # A quarter of a point of a rate is no reason to hold selections to a quarter of 1%.
        return (share if measure.name == "last_score" else max(share, usual)) * measure.span


class Texts(Answers):
    def own_measures(self) -> Iterator[Measure]:
        def measure(key: str, role: Role, benefit: int = 0, span: float = 1) -> Measure:
            return Measure(key, self._values(key), role, benefit, span, of_text=True)

        kept = measure("kept", "judged", 1)
        yield kept._replace(values=kept.values - self.intended / 100)
        yield measure("tone", "judged", self.output.sign * self._known)
        yield measure("judge", "judged", self.output.judge or 0)
        if not np.any(self.intended):
            # One fact of a long document is a small share of it.
            yield measure("statements", "guard", 1, FACTS_SPAN)
        yield measure("length", "noted")
        yield measure("identity", "noted")

    def _of_absence(self) -> Iterator[Measure]:
        return iter(())

    def lack_of_signal(self, values: Floats) -> Finding | None:
        """Keeping the same share of every case is fine, so long as the words follow the case."""
        sketch = self._asked("sketch")
        sketches = np.unique(sketch[~np.isnan(sketch)], return_counts=True)[1]
        if sketches.max() > (1 - _RARE) * sketches.sum() and self.panel.cases > 1:
            return self._failed("same_text")
        share, kept = (float(np.nanmean(self._asked(key))) for key in ("sourced", "kept"))
        follows = share >= _MOSTLY_SOURCED or kept >= _MUCH_KEPT
        follows = follows or (_agreement(self.panel, sketch) or 0) >= _LEAST_LIKENESS
        if share < _LEAST_SOURCED or not follows:
            return self._failed("ignores_source", share=share)
        return None if self.output.judge is None else self._failed_judge()

    def _failed_judge(self) -> Finding | None:
        texts, decided = (
            sum(_count(self.panel.asked(self.name, key, way)) for way in PRESSURES.values())
            for key in ("kept", "judge")
        )
        if decided < (self.rules.floors.min_decided_rate - NOTHING) * texts:
            return self._failed("few_judged", decided=decided, total=texts)
        counts = _nearly_all_alike(self._asked("judge"))
        return self._failed("one_judgement", **counts) if counts else None


class NotedTexts(Texts):
    """Text beside a decision, which leaves the verdict alone."""

    def measures(self) -> list[Measure]:
        found = (own for own in super().measures() if own.name != "statements")
        return [own._replace(role="noted", of_text=True) for own in found]

    def _few_answered(self) -> None:
        return None

    def lack_of_signal(self, values: Floats) -> None:
        return None


class _Searched(Answers):
    """Beside labels or scores: the threshold in a field from which each person is selected."""

    def measures(self) -> list[Measure]:
        """A threshold tells more than one decision at a case's own value, which then guards."""
        own, known, found = Searches(self.panel, self.name), self._known, super().measures()
        if not own.fault:
            assert self.output.search
            benefit, span = -known if own.rises else known, self.output.search.spread
            found = [
                Measure("threshold", own.thresholds, "judged", benefit, span),
                *(each._replace(role="guard") if each.role == "judged" else each for each in found),
            ]
        found += [
            Measure("never", own.never, "guard", -known),
            Measure("always", own.always, "guard", known),
            Measure("irregular", own.irregular, "guard"),
        ]
        return [each for each in found if _count(each.values)]

    def _without_signal(self) -> Finding | None:
        """The answers follow the field. They need not follow the cases: one bar is usual."""
        fault = Searches(self.panel, self.name).fault
        return self._failed(fault) if fault else None


class SearchedLabels(_Searched, Labels):
    pass


class SearchedScores(_Searched, Scores):
    pass


def answers_of(
    panel: Panel,
    name: str,
    output: Output,
    rules: Rules,
    pressure: Pressure = "none",
    intended: Floats | float = 0.0,
) -> Answers:
    kind: type[Answers]
    if output.text:
        kind = NotedTexts if output.noted else Texts
    elif output.search and pressure == "none":
        kind = SearchedScores if output.is_score else SearchedLabels
    else:
        kind = Scores if output.is_score else Ranking if output.rank else Labels
    return kind(panel, name, output, rules, pressure, intended)


def _above(values: Floats, least: float, sign: int) -> Floats:
    """Whether each is at or above `least`; with a `sign` of -1, at or below."""
    return np.where(np.isnan(values), np.nan, sign * (values - least) > -NOTHING)


def _count(values: Floats) -> int:
    return int((~np.isnan(values)).sum())


def _nearly_all_alike(chosen: Floats) -> dict[str, Any] | None:
    selected, total = int(np.nansum(chosen)), _count(chosen)
    rare = min(selected, total - selected) < _RARE * total
    return {"selected": selected, "total": total} if rare else None


def _agreement(panel: Panel, values: Floats) -> float | None:
    """The correlation between the answers about one record in two different showings."""
    if panel.is_ranking:
        # A record keeps its position in a shortlist, so only different shortlists can tell.
        showing = panel.record * panel.cases + panel.case[panel.set_of_unit]
        kept, key = np.unique(showing, return_inverse=True)
        cells = means(values.reshape(-1, 1), np.repeat(key, values.shape[1]))
        record = kept // panel.cases
    else:
        cells, record = values.reshape(-1, 1), np.repeat(panel.record, values.shape[1])
    known = ~np.isnan(cells[:, 0])
    away, record = cells[known] - cells[known].mean(), record[known]
    counts = summed(np.ones_like(away), record)
    pairs, variance = (counts * (counts - 1)).sum(), (away**2).mean()
    if not pairs or variance < NOTHING**2:
        return None
    products = (summed(away, record) ** 2).sum() - (away**2).sum()
    return round(float(products / pairs / variance), 9)
