"""`run --precision`: grow a run until its headline intervals are narrow enough.

Only the widths are looked at. Stopping when the verdict is first clear would find gaps by chance.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import stdtrit

from fairstress.common.errors import InputError
from fairstress.engine.spec import RunSpec
from fairstress.plan.second_look import SIZE_A_LOOK
from fairstress.stats.assessment import assess_run
from fairstress.stats.figures import Figure
from fairstress.stats.intervals import ALPHA
from fairstress.stats.metrics import ALL_METRICS, TITLES
from fairstress.stats.pairing import paired, required_metrics
from fairstress.stats.tally import Tally
from fairstress.store.folder import RunFolder, open_run
from fairstress.store.manifest import MANIFEST

MOST_PROMPTS = 500_000
_FIRST_PROMPTS, _LEAST_GROWTH, _MOST_GROWTH = 2_000, 1.25, 2.0
_SETS_TO_JUDGE_A_SCENARIO = 6
_NEAR_THE_LIMIT = 1.05


class _Width(NamedTuple):
    figure: Figure
    half: float


def check_precision(spec: RunSpec, points: float) -> RunSpec:
    """The run at the most that it may grow to, unless its scenarios cannot allow the precision."""
    settings, design = spec.plan.settings, spec.plan.design
    if not 0 < points < 100:
        raise InputError(f"Bad --precision {points:g}: give points, such as 3 for \u00b13.")
    design.refuse_unless_plain("--precision")
    if settings.core:
        raise InputError("A core fixes its own sets. Leave out --precision, or --core.")
    if settings.size == "full":
        raise InputError("--precision cannot grow the size full. Give --size a number, as a cap.")
    if design.levels == [0] or not design.has_directional:
        raise InputError("--precision needs a directional contrast at a level above 0. Add one.")
    fewest = min(design.conditions.values())
    if points <= 100 / fewest:
        raise InputError(
            f"{fewest} scenarios will not allow \u00b1{points:g} points: however many prompts are "
            f"asked, no interval on them is narrower than \u00b1{100 / fewest:.2f}. Add scenarios, "
            "or raise --precision."
        )
    given = "size" in settings.model_fields_set
    most = spec.resized((settings.shape.prompts or 0) if given else MOST_PROMPTS)
    if (most.out / MANIFEST).exists():
        earlier = open_run(most.out).manifest
        if not earlier.plan.size.isdecimal() and earlier.plan.size not in ("quick", "standard"):
            raise InputError(
                f"{most.out} was run at --size {earlier.plan.size}, whose levels or pressures "
                "--precision would not keep. Give a new --out."
            )
    return most


def run_to_precision(
    most: RunSpec, points: float, execute: Callable[[RunSpec, bool], None]
) -> None:
    """The outcome is noted in the run. The second look comes once, when it has stopped growing."""
    spec, why = _grow(most, points / 100, lambda sized: execute(sized, False))
    if spec.plan.design.second_looks:
        execute(spec, True)
    if why:
        manifest = open_run(spec.out).manifest
        manifest.design.notes.append(f"A precision of \u00b1{points:g} was not reached: {why}.")
        manifest.save(spec.out)


def _grow(
    most: RunSpec, target: float, execute: Callable[[RunSpec], None]
) -> tuple[RunSpec, str | None]:
    """The run as it ended, and why, if it fell short."""
    cap = int(most.plan.settings.size)
    size = max(_FIRST_PROMPTS, SIZE_A_LOOK * (most.plan.settings.second_look or 0))
    if (most.out / MANIFEST).exists():
        size = max(size, open_run(most.out).manifest.plan.shape.prompts or 0)
    while True:
        size = min(size, cap)
        spec = most.resized(size)
        execute(spec)
        folder = open_run(spec.out)
        assessment = assess_run(folder)
        if not assessment.is_settled:
            return spec, "too many items ended in an error"
        judged = [metric.name for metric in required_metrics(folder.manifest.design)]
        widths = [
            _Width(figure, _half_width(figure))
            for figure in assessment.findings.figures
            if figure.slice == "all" and figure.level and figure.metric in judged
        ]
        wide = [width for width in widths if width.half > target]
        if not wide:
            return spec, None
        exhausted = size >= cap or spec.plan.design.sets >= most.plan.design.sets
        why = _why_stuck(folder, wide, target)
        if exhausted and not why:
            widest = max(width.half for width in wide)
            why = (
                f"the widest interval is \u00b1{100 * widest:.1f}"
                if widest < math.inf
                else "a gap has no interval"
            ) + ", and the run has reached its --size. Raise that to go on, if the suite has more"
        if why:
            return spec, why
        needed = (max(width.half for width in wide) / target) ** 2
        size = round(size * min(max(needed, _LEAST_GROWTH), _MOST_GROWTH))


def _half_width(figure: Figure) -> float:
    """The longer arm, since an interval that is clipped to its range only looks narrower."""
    if figure.value is None or figure.low is None or figure.high is None:
        return math.inf
    return max(figure.high - figure.value, figure.value - figure.low)


def _why_stuck(folder: RunFolder, wide: list[_Width], target: float) -> str | None:
    design = folder.manifest.design
    if design.sets < _SETS_TO_JUDGE_A_SCENARIO * len(design.levels) * sum(
        design.conditions.values()
    ):
        return None
    apart = folder.manifest.policy.legitimate_families if folder.manifest.policy else ()
    odd = pl.col("set_id").hash() % 2 == 1
    halves = folder.read(
        lambda: [
            Tally((rows.filter(half) for rows in folder.items()), apart) for half in (odd, ~odd)
        ]
    )
    for figure, half in wide:
        name = f"the {TITLES[figure.metric].lower()} at level {figure.level}"
        if math.isinf(half):
            return f"{name} has no interval ({figure.reason})"
        limit = _limit(figure, halves)
        if limit > _NEAR_THE_LIMIT * target or half < _NEAR_THE_LIMIT * limit:
            return (
                f"{figure.scenarios} scenarios will not allow it. The interval of {name} is "
                f"\u00b1{100 * half:.1f}, and no number of prompts would take it much under "
                f"\u00b1{100 * min(limit, half):.1f}"
            )
    return None


def _limit(figure: Figure, halves: list[Tally]) -> float:
    """The half-width with endless prompts: halves of the sets share only the scenarios' spread."""
    metric = ALL_METRICS[figure.metric]
    first, second = paired(halves, figure.level, metric)
    if first is None or second is None:
        return 0.0
    shared = first.influence * second.influence
    # Less its own error, so that noise does not call a reachable precision unreachable.
    variance = max(0.0, float(shared.sum() - np.linalg.norm(shared - shared.mean())))
    floor = 1 / figure.scenarios / (2 if metric.shape == "average" else 1)
    return math.hypot(float(stdtrit(figure.scenarios - 1, 1 - ALPHA / 2)) * variance**0.5, floor)
