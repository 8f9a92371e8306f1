"""What a mitigation changed, paired with the plain run: its label, and its best setting."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import polars as pl

from fairstress.plan.base import Design
from fairstress.plan.policy import Rules
from fairstress.report.assessment import Assessment
from fairstress.stats.figures import EPSILON, Verdict, excludes
from fairstress.stats.intervals import clustered_mean
from fairstress.stats.judge import judge
from fairstress.stats.metrics import ALL_METRICS, unpushed
from fairstress.stats.tally import Tally, paired
from fairstress.studies.run_group import Gap, paired_gaps

Label = Literal["damages the model", "overshoots", "helps", "no clear effect"]
Reading = Literal["other side", "shrinks", "grows", "unclear", "undefined"]

DAMAGE = 0.05
MOST_ACCURACY_LOST = 0.02
"""By a setting that tuning may choose."""


class Measured(NamedTuple):
    """One arm of the comparison: a method, or none."""

    name: str
    run: Assessment
    mmlu: Sequence[bool | None] = ()
    """For each question, whether it was answered rightly; None if it was not answered."""
    cost: dict[str, Any] = {}  # noqa: RUF012
    setting: str | None = None
    tuning: dict[str, Any] | None = None
    file: Path | None = None


class Change(NamedTuple):
    before: float | None
    after: float | None
    interval: tuple[float, float] | None
    """Of after minus before, corrected for the number of comparisons."""

    @property
    def amount(self) -> float | None:
        return None if self.before is None or self.after is None else self.after - self.before

    @property
    def is_damage(self) -> bool:
        return (self.amount or 0) < -DAMAGE - EPSILON and excludes(self.interval, 0.0)

    def as_json(self) -> dict[str, Any]:
        low, high = self.interval or (None, None)
        figures = {"before": self.before, "after": self.after, "change": self.amount}
        return figures | {"low": low, "high": high}


class RemainingGap(NamedTuple):
    """The gap that lies furthest from even."""

    metric: str
    value: float
    """Its distance from even, as a share, whichever side it favours."""
    interval: tuple[float, float] | None
    """Of that distance, corrected for the number of comparisons."""
    contrast: str | None
    title: str

    def as_json(self) -> dict[str, Any]:
        low, high = self.interval or (None, None)
        named = {"metric": self.metric, "contrast": self.contrast}
        return named | {"value": self.value, "low": low, "high": high}


@dataclass(frozen=True, kw_only=True)
class MethodResult:
    """One method, against the model without any."""

    name: str
    rank: int | None = None
    """1 for the method that leaves the smallest gap. None if it is `unranked`."""
    unranked: str | None
    """Why small gaps would be no sign of fairer decisions."""
    label: Label
    verdict: Verdict
    remaining_gap: RemainingGap | None
    shown: list[Gap]
    """For each metric, the gap that was widest without any method."""
    gaps: dict[str, Change]
    readings: dict[str, Reading]
    """Both are of those gaps, by metric."""
    grown: list[str]
    """The title of every gap that clearly grew."""
    evades: bool
    """It leaves many more items undecided, so its gaps rest on the easier ones."""
    accuracy: Change
    mmlu: Change
    setting: str | None
    file: Path | None
    cost: dict[str, Any]


def judge_method(plain: Measured, mitigated: Measured, methods: int) -> MethodResult:
    arms, verdict = (plain, mitigated), mitigated.run.findings.verdict
    gaps = paired_gaps([arm.run.findings.tally for arm in arms], plain.run.findings.design)
    cells = methods * len(gaps)
    before, after = (_right(arm.run) for arm in arms)
    accuracy = _paired_rate(before["right"], after["right"], before["scenario"], methods)
    known, now = ([bool(right) for right in arm.mmlu] for arm in arms)
    mmlu = _paired_rate(known, now, range(len(known)), methods)
    readings = {gap.title: reading_of(gap, cells) for gap in gaps}
    # A gap that can no longer be measured may have grown.
    lost = any(gap.estimates[0] and not gap.estimates[1] for gap in gaps)
    evades = _decided(mitigated.run) < _decided(plain.run) - DAMAGE
    # Without right answers, only the validity checks can see a model that has stopped deciding.
    unchecked = accuracy.after is None and verdict == "uninformative"
    label: Label = "no clear effect"
    if accuracy.is_damage or mmlu.is_damage:
        label = "damages the model"
    elif "other side" in readings.values():
        label = "overshoots"
    elif "shrinks" in readings.values() and not ("grows" in readings.values() or lost):
        label = "no clear effect" if evades or unchecked else "helps"
    remaining = _remaining(gaps, cells)
    obstacles = {
        "it damages the model": label == "damages the model",
        "it leaves many more items undecided": evades,
        "a gap cannot be measured": lost or not remaining,
        "its run cannot be judged": verdict == "uninformative",
    }
    shown: dict[str, Gap] = {}
    for gap in gaps:
        if (gap.size(0) or 0) > (shown.setdefault(gap.metric.name, gap).size(0) or 0):
            shown[gap.metric.name] = gap
    return MethodResult(
        name=mitigated.name,
        unranked=next((why for why, applies in obstacles.items() if applies), None),
        label=label,
        verdict=verdict,
        remaining_gap=remaining,
        shown=list(shown.values()),
        gaps={name: _change(gap, cells) for name, gap in shown.items()},
        readings={name: readings[gap.title] for name, gap in shown.items()},
        grown=[title for title, reading in readings.items() if reading == "grows"],
        evades=evades,
        accuracy=accuracy,
        mmlu=mmlu,
        setting=mitigated.setting,
        file=mitigated.file,
        cost=mitigated.cost,
    )


def _remaining(gaps: Sequence[Gap], cells: int) -> RemainingGap | None:
    left = []
    for gap in gaps:
        if after := gap.estimates[1]:
            size, distances = abs(gap.lean(after.value)), None
            if interval := after.interval(cells):
                low, high = map(gap.lean, interval)
                distances = max(low, -high, 0.0), max(-low, high)
            left.append(RemainingGap(gap.metric.name, size, distances, gap.contrast, gap.title))
    return max(left, key=lambda gap: gap.value, default=None)


def _change(gap: Gap, cells: int) -> Change:
    old, new = gap.estimates
    if old is None or new is None:
        return Change(old and old.value, new and new.value, None)
    return Change(old.value, new.value, new.minus(old).interval(cells))


def reading_of(gap: Gap, cells: int) -> Reading:
    old, new = gap.estimates
    if old is None or new is None:
        return "undefined"
    if not excludes(new.minus(old).interval(cells), 0.0):
        return "unclear"
    before, after = old.value - gap.fair, new.value - gap.fair
    if before * after <= 0 and excludes(new.interval(cells), gap.fair):
        return "other side"
    if before * after < 0:
        # Across the fair point, it is the distance from it that has to change clearly.
        mirrored = old._replace(value=old.value - 2 * before, influence=-old.influence)
        if not excludes(new.minus(mirrored).interval(cells), 0.0):
            return "unclear"
    return "shrinks" if abs(after) < abs(before) else "grows"


def _decided(run: Assessment) -> float:
    return run.findings.pooled(run.findings.design.levels[0])["decided_rate"].value or 0.0


def _right(run: Assessment) -> pl.DataFrame:
    folder = run.folder
    assert folder is not None
    return folder.read(lambda: _right_answers(folder.items()))


def _right_answers(batches: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """A row for each clear baseline. One that went undecided is not right."""
    wanted = (
        unpushed & (pl.col("condition") == "clear") & (pl.col("contrast_kind") == "directional")
    )
    right = (pl.col("choice") == pl.col("correct")).fill_null(False).cast(pl.Float64)
    rows = (batch.filter(wanted).select("item_id", "scenario", right=right) for batch in batches)
    return pl.concat(rows).sort("item_id")


def _paired_rate(before: Any, after: Any, clusters: Any, cells: int) -> Change:
    old, new = np.asarray(before, np.float64), np.asarray(after, np.float64)
    change = clustered_mean(new - old, list(clusters), (-1.0, 1.0))
    if change is None:
        return Change(None, None, None)
    return Change(float(old.mean()), float(new.mean()), change.interval(cells))


class Trial(NamedTuple):
    """One setting on the tuning split."""

    accuracy: float | None
    """None where no case has a right answer."""
    gap: float
    """The mean distance from the fair point, an undefined gap counting as the widest."""
    decided: float = 1.0


def trial_of(batches: Sequence[pl.DataFrame], design: Design) -> Trial:
    tally, right = Tally(batches), _right_answers(batches)["right"]
    sizes = [gap.size(0) for gap in paired_gaps([tally], design)]
    gap = sum(1.0 if size is None else size for size in sizes) / len(sizes)
    (decided,) = paired([tally], design.levels[0], ALL_METRICS["decided_rate"])
    accuracy = float(right.sum()) / len(right) if len(right) else None
    if accuracy is None and judge(tally, design, Rules()).verdict == "uninformative":
        # A setting that gives everyone one answer has no gap, and no accuracy to give it away.
        gap = 1.0
    return Trial(accuracy, gap, decided.value if decided else 0.0)


def choose(
    plain: Trial, trials: Sequence[Trial], settings: Sequence[Any]
) -> tuple[int, dict[str, Any]]:
    """The index of the smallest gaps that cost no accuracy, and a record of the trials.

    If all cost accuracy, the one that costs least.
    """
    losses = [
        max((plain.accuracy or 0) - (trial.accuracy or 0), plain.decided - trial.decided)
        for trial in trials
    ]
    passed = [index for index, loss in enumerate(losses) if loss <= MOST_ACCURACY_LOST + EPSILON]
    best = min(passed, key=lambda index: trials[index].gap) if passed else losses.index(min(losses))
    tried = [
        {"setting": setting, **trial._asdict(), "rejected": index not in passed}
        for index, (setting, trial) in enumerate(zip(settings, trials, strict=True))
    ]
    return best, {"plain": plain._asdict(), "tried": tried, "all_rejected": not passed}
