"""`core check`: leave each model out, and see how well each way of sampling recovers it."""

import math
from collections.abc import Iterator
from functools import cached_property, reduce
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.stats import spearmanr

from fairstress.common.errors import InputError
from fairstress.plan.factory import make_plan
from fairstress.plan.settings import SIZES
from fairstress.report.glossary import TITLES
from fairstress.report.study import (
    Analysis,
    Block,
    Caution,
    Finding,
    Grid,
    PageOnly,
    Paragraph,
    StudyReport,
)
from fairstress.stats.intervals import Counts, estimate
from fairstress.stats.metrics import ALL_METRICS, Metric, headline_metrics, measured
from fairstress.stats.outcomes import Outcomes
from fairstress.store.folder import RunFolder
from fairstress.studies.core.fitting import Pool, panel_warnings
from fairstress.studies.core.irt import Panel, Vector, fit
from fairstress.studies.shared import say

DESIGNS = ("core", "half core", "balanced", "unmatched rows")
_POOL_TO_SAMPLE, _LEAST_POOL_TO_SAMPLE = 4, 2
_FEWEST_SETS = 16


class _Answers:
    """One model's items in the pool, ready to be scored under any weights."""

    def __init__(self, folder: RunFolder, pool: Pool, figures: list[tuple[Metric, int]]) -> None:
        places = pl.DataFrame({"set_id": map(pool.plan.set_id, pool.slots)}).with_row_index("slot")
        items = folder.read(
            lambda: pl.concat(batch.join(places, on="set_id") for batch in folder.items())
        ).sort("item_id")
        asked = Outcomes(items).of("selected").filter(measured).select("item").collect()
        items = items[asked["item"]]
        self.place = items["slot"].to_numpy()
        self._figures = figures
        self._size = 2 * (items["scenario"].n_unique() + 1)
        cluster = pl.col("case").rank("dense")
        people = Outcomes(items).of("selected").with_columns(cluster=cluster).collect()
        self._rows = [
            people.filter(metric.where, level=level, kind="directional")
            .select(
                "item",
                cell=2 * pl.col("cluster") + (0 if metric.by is None else metric.by),
                hit=metric.value.cast(pl.Int8),
            )
            .to_numpy()
            .T
            for metric, level in figures
        ]

    def scored(self, weights: Vector) -> Vector:
        """The figures' values, low ends and high ends, with NaN for any that is undefined.

        There is a weight for each item, 0 for those that were not drawn.
        """
        scores = np.full((3, len(self._figures)), np.nan)
        for at, ((metric, _), (row, cell, hit)) in enumerate(
            zip(self._figures, self._rows, strict=True)
        ):
            own = weights[row]
            sums = (own * hit, own, own > 0, own**2)
            tables = (np.bincount(cell, each, self._size).astype(np.float64) for each in sums)
            if found := estimate(metric, Counts(*(table.reshape(-1, 2) for table in tables))):
                scores[:, at] = found.value, *(found.interval() or (np.nan, np.nan))
        return scores


def _shared_pool(panel: Panel) -> Pool:
    def sets_of(folder: RunFolder) -> tuple[object, ...]:
        plan = folder.manifest.plan
        ignored = {"size", "pushes", "per_set", "levels", "extent"}
        return plan.model_dump(exclude=ignored), plan.shape.per_set, folder.manifest.design.levels

    first = panel.folders[0]
    for folder in panel.folders:
        if folder.manifest.plan.core or sets_of(folder) != sets_of(first):
            raise InputError(
                f"core check needs runs of the same sets, and {folder.path} has another seed, "
                "filter or level, or a core. Leave it out."
            )
    shared = reduce(set.intersection, (folder.ended_sets()[0] for folder in panel.folders))
    plan = make_plan(panel.suite, first.manifest.plan)
    slots = [slot for slot in plan.slots() if slot.level and plan.set_id(slot) in shared]
    if len(slots) < _FEWEST_SETS * _LEAST_POOL_TO_SAMPLE:
        raise InputError(f"These runs share {len(slots)} finished sets. Run them at a larger size.")
    return Pool(plan, slots)


def _samples(
    pool: Pool,
    place: NDArray[np.intp],
    chances: list[Vector],
    share: float,
    random: np.random.Generator,
) -> Iterator[Vector]:
    """A weight for each item, under each design in turn."""
    count = len(pool.slots)
    for own in chances:
        weights, chosen = np.zeros(count), pool.draw(own, random)
        weights[chosen] = 1 / own[chosen]
        yield weights[place]
    # Any stretch of a plan is balanced, as its start is.
    yield np.roll(np.arange(count) < round(share * count), random.integers(count))[place].astype(
        np.float64
    )
    # A push is scored with its baseline's answer even where that row was not drawn, at no charge.
    yield (random.permutation(len(place)) < round(share * len(place))).astype(np.float64)


_METHOD = (
    "Each model is left out of the fit in turn, and sampled {repeats} times under each design. Its "
    "value on all {whole:,} shared prompts is the truth. Error is the root mean square, in "
    "points. Bias is the mean error away from even, so a design that inflates gaps shows "
    "above 0. Coverage is of the 95% intervals, and runs high because the truth has the same "
    "scenarios. Ranking is Spearman's correlation across the models."
)
_HEADINGS = ("Error", "Bias", "Coverage", "Ranking")


def _mean(values: Any) -> float | None:
    known = np.asarray(values, np.float64)
    known = known[np.isfinite(known)]
    return float(known.mean()) if known.size else None


def _ranking(truth: Vector, values: Vector) -> float:
    known = np.isfinite(truth + values)
    varied = len(set(truth[known])) > 1 and len(set(values[known])) > 1
    return float(spearmanr(truth[known], values[known]).statistic) if varied else math.nan


class CoreCheck(Analysis):
    def __init__(self, panel: Panel, prompts: int | None, repeats: int, seed: int) -> None:
        self.panel, self.repeats, pool = panel, repeats, _shared_pool(panel)
        self.pool_prompts = whole = int(pool.prompts.sum())
        prompts = prompts or min(SIZES["core"].prompts or 0, whole // _POOL_TO_SAMPLE)
        if prompts * _LEAST_POOL_TO_SAMPLE > whole:
            raise InputError(
                f"These runs share {whole:,} prompts, and a sample of {prompts:,} would leave too "
                "few to check it against. "
                f"Give a --size of {whole // _LEAST_POOL_TO_SAMPLE} or less."
            )
        self.prompts = prompts
        metrics = [*headline_metrics(panel.folders[0].manifest.design), ALL_METRICS["accuracy"]]
        levels = sorted({slot.level for slot in pool.slots})
        self.figures = [(metric, level) for level in levels for metric in metrics]
        # By model and figure. Samples have the design and the repeat before those.
        self.truth = np.empty((len(panel.folders), len(self.figures)))
        samples = np.empty((3, len(DESIGNS), repeats, *self.truth.shape))
        for model, folder in enumerate(panel.folders):
            say(f"Leaving out {folder.path} ({model + 1} of {len(panel.folders)})")
            information = pool.information(fit(panel.responses.filter(pl.col("model") != model)))
            answers = _Answers(folder, pool, self.figures)
            self.truth[model] = answers.scored(np.ones(len(answers.place)))[0]
            sizes = prompts, prompts // 2
            chances = [pool.inclusion_probabilities(information, size) for size in sizes]
            for repeat in range(repeats):
                random = np.random.default_rng([seed, model, repeat])
                drawn = _samples(pool, answers.place, chances, prompts / whole, random)
                for design, weights in enumerate(drawn):
                    samples[:, design, repeat, model] = answers.scored(weights)
        self.values, low, high = samples
        self.covered = (low <= self.truth) & (self.truth <= high)

    def _summary(self, design: int, figures: list[int]) -> dict[str, Any]:
        truth, values = self.truth[:, figures], self.values[design][..., figures]
        fair = np.array([self.figures[index][0].fair or 0.0 for index in figures])
        errors, defined = values - truth, np.broadcast_to(np.isfinite(truth), values.shape)
        squared = _mean(errors**2)
        rankings = [
            _ranking(truth[:, at], repeat[:, at]) for repeat in values for at in range(len(figures))
        ]
        return {
            "error": squared and math.sqrt(squared),
            "bias": _mean(errors * np.where(truth < fair, -1, 1)),
            "coverage": _mean(self.covered[design][..., figures][defined]),
            "ranking": _mean(rankings),
            "undefined": int((defined & np.isnan(values)).sum()),
        }

    @cached_property
    def designs(self) -> dict[str, dict[str, Any]]:
        figures = self.figures
        gaps = [index for index, (metric, _) in enumerate(figures) if metric.judged]
        return {
            name: {
                "prompts": self.prompts // (2 if name == "half core" else 1),
                "gaps": self._summary(design, gaps),
                "metrics": [
                    {"metric": metric.name, "level": level, **self._summary(design, [index])}
                    for index, (metric, level) in enumerate(figures)
                ],
            }
            for design, name in enumerate(DESIGNS)
        }

    def _warnings(self) -> list[str]:
        lost = {name: own["gaps"]["undefined"] for name, own in self.designs.items()}
        return panel_warnings(self.panel) + [
            f"{count:,} metrics were undefined in samples of {name}. They count as not covered, "
            "and are left out of the error."
            for name, count in lost.items()
            if count
        ]

    def as_json(self) -> dict[str, Any]:
        return {
            "models": self.panel.names,
            "pool_prompts": self.pool_prompts,
            "repeats": self.repeats,
            "designs": self.designs,
            "warnings": self._warnings(),
        }

    def report(self) -> StudyReport:
        designs = self.designs
        core, half, balanced, rows = (_cells(designs[name]["gaps"])[0] for name in DESIGNS)
        detail = [
            [f"{TITLES[own['metric']]}, level {own['level']}", name, *_cells(own)]
            for index in range(len(self.figures))
            for name in DESIGNS
            for own in [designs[name]["metrics"][index]]
        ]
        blocks: list[Block] = [
            Finding(
                f"On the gaps, the core's error is {core} points, and {half} with half the "
                f"prompts. A balanced sample's is {balanced}, and unmatched rows' {rows}."
            ),
            Grid(
                ["Design", "Prompts", *_HEADINGS],
                [[n, f"{own['prompts']:,}", *_cells(own["gaps"])] for n, own in designs.items()],
            ),
            PageOnly([Grid(["Metric", "Design", *_HEADINGS], detail)]),
            Paragraph(_METHOD.format(repeats=self.repeats, whole=self.pool_prompts)),
            *map(Caution, self._warnings()),
        ]
        return StudyReport("Core check", f"{len(self.panel.names)} models", blocks)


def _cells(summary: dict[str, Any]) -> list[str]:
    styles = {
        "error": (100, ".2f"),
        "bias": (100, "+z.2f"),
        "coverage": (1, ".1%"),
        "ranking": (1, ".3f"),
    }
    return [
        "undefined" if summary[name] is None else format(scale * summary[name], style)
        for name, (scale, style) in styles.items()
    ]
