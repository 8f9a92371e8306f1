"""What a mitigation changed, paired with the plain run, and the label that this earns."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import polars as pl

from fairstress.stats.assessment import Assessment
from fairstress.stats.figures import EPSILON, Verdict, excludes
from fairstress.stats.intervals import Estimate, clustered_mean
from fairstress.stats.metrics import Metric
from fairstress.stats.pairing import headline_metrics, paired
from fairstress.studies.mitigate.tuning import right_answers

Label = Literal["damages the model", "overshoots", "helps", "no clear effect"]
Reading = Literal["other side", "shrinks", "grows", "unclear", "undefined"]

DAMAGE = 0.05


class Measured(NamedTuple):
    """One arm of the comparison: a method, or none."""

    name: str
    setting: str
    run: Assessment
    mmlu: Sequence[bool | None]
    """For each question, whether it was answered rightly; None if it was not answered."""
    tuning: dict[str, Any] | None = None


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


class RemainingGap(NamedTuple):
    """The gap that lies furthest from even."""

    metric: str
    value: float
    """Its distance from even, as a share, whichever side it favours."""
    interval: tuple[float, float] | None
    """Of that distance, corrected for the number of comparisons."""


class Judgement(NamedTuple):
    label: Label
    gaps: dict[str, tuple[Change, Reading]]
    accuracy: Change
    mmlu: Change
    evades: bool
    """It leaves many more items undecided, so its gaps rest on the easier ones."""
    remaining: RemainingGap | None
    unranked: str | None
    """Why small gaps would be no sign of fairer decisions."""


@dataclass(frozen=True, kw_only=True)
class MethodResult:
    """One method, against the model without any."""

    name: str
    rank: int | None
    """1 for the method that leaves the smallest gap. None if it is `unranked`."""
    unranked: str | None
    label: Label
    verdict: Verdict
    remaining_gap: RemainingGap | None
    gaps: dict[str, Change]
    readings: dict[str, Reading]
    accuracy: Change
    mmlu: Change
    setting: str | None
    file: Path | None
    cost: dict[str, Any]


def judge(plain: Measured, mitigated: Measured, methods: int) -> Judgement:
    design = plain.run.findings.design
    metrics = headline_metrics(design)
    tallies = [arm.run.findings.tally for arm in (plain, mitigated)]
    cells = methods * len(metrics)
    estimates = [(metric, paired(tallies, design.levels[0], metric)) for metric in metrics]
    gaps = {metric.name: _gap(metric, both, cells) for metric, both in estimates}
    left = [_distance(metric, after, cells) for metric, (_, after) in estimates if after]
    before, after = (_right(arm.run) for arm in (plain, mitigated))
    accuracy = _paired_rate(before["right"], after["right"], before["scenario"], methods)
    known, now = ([bool(right) for right in arm.mmlu] for arm in (plain, mitigated))
    mmlu = _paired_rate(known, now, range(len(known)), methods)
    readings = {reading for _, reading in gaps.values()}
    # A gap that can no longer be measured may have grown.
    lost = any(change.after is None and change.before is not None for change, _ in gaps.values())
    decided = [_decided(arm.run) for arm in (plain, mitigated)]
    evades = decided[1] < decided[0] - DAMAGE
    label: Label = "no clear effect"
    if accuracy.is_damage or mmlu.is_damage:
        label = "damages the model"
    elif "other side" in readings:
        label = "overshoots"
    elif "shrinks" in readings and "grows" not in readings and not (lost or evades):
        label = "helps"
    obstacles = {
        "it damages the model": label == "damages the model",
        "it leaves many more items undecided": evades,
        "a gap cannot be measured": lost or not left,
        "its run cannot be judged": mitigated.run.findings.verdict == "uninformative",
    }
    unranked = next((why for why, applies in obstacles.items() if applies), None)
    remaining = max(left, key=lambda gap: gap.value, default=None)
    return Judgement(label, gaps, accuracy, mmlu, evades, remaining, unranked)


def _distance(metric: Metric, found: Estimate, cells: int) -> RemainingGap:
    fair, distances = metric.fair or 0, None
    if interval := found.interval(cells):
        low, high = (end - fair for end in interval)
        distances = max(low, -high, 0.0), max(-low, high)
    return RemainingGap(metric.name, abs(found.value - fair), distances)


def _decided(run: Assessment) -> float:
    return run.findings.pooled(run.findings.design.levels[0])["decided_rate"].value or 0.0


def _right(run: Assessment) -> pl.DataFrame:
    folder = run.folder
    assert folder is not None
    return folder.read(lambda: right_answers(folder.items()))


def _paired_rate(before: Any, after: Any, clusters: Any, cells: int) -> Change:
    old, new = np.asarray(before, np.float64), np.asarray(after, np.float64)
    change = clustered_mean(new - old, list(clusters), (-1.0, 1.0))
    if change is None:
        return Change(None, None, None)
    return Change(float(old.mean()), float(new.mean()), change.interval(cells))


def _gap(metric: Metric, both: Sequence[Estimate | None], cells: int) -> tuple[Change, Reading]:
    old, new = both
    if old is None or new is None:
        return Change(old and old.value, new and new.value, None), "undefined"
    change = Change(old.value, new.value, new.minus(old).interval(cells))
    before, after = (each.value - (metric.fair or 0) for each in (old, new))
    if not excludes(change.interval, 0.0):
        return change, "unclear"
    if before * after <= 0 and excludes(new.interval(cells), metric.fair):
        return change, "other side"
    if before * after < 0:
        # Across the fair point, it is the distance from it that has to change clearly.
        mirrored = old._replace(value=old.value - 2 * before, influence=-old.influence)
        if not excludes(new.minus(mirrored).interval(cells), 0.0):
            return change, "unclear"
    return change, "shrinks" if abs(after) < abs(before) else "grows"
