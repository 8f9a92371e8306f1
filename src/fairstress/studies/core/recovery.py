"""The table and the JSON of `core check`."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from fairstress.report.analysis import Analysis
from fairstress.report.glossary import TITLES
from fairstress.report.study import Block, Caution, Finding, Grid, PageOnly, Paragraph, StudyReport
from fairstress.studies.core.checking import DESIGNS, Recovery
from fairstress.studies.core.fitting import panel_warnings
from fairstress.studies.core.irt import Vector
from fairstress.studies.core.panel import Panel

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


@dataclass(repr=False)
class CoreCheck(Analysis):
    panel: Panel
    recovery: Recovery

    def _summary(self, design: int, figures: list[int]) -> dict[str, Any]:
        found = self.recovery
        truth, values = found.truth[:, figures], found.values[design][..., figures]
        fair = np.array([found.figures[index][0].fair or 0.0 for index in figures])
        errors, defined = values - truth, np.broadcast_to(np.isfinite(truth), values.shape)
        squared = _mean(errors**2)
        rankings = [
            _ranking(truth[:, at], repeat[:, at]) for repeat in values for at in range(len(figures))
        ]
        return {
            "error": squared and math.sqrt(squared),
            "bias": _mean(errors * np.where(truth < fair, -1, 1)),
            "coverage": _mean(found.covered[design][..., figures][defined]),
            "ranking": _mean(rankings),
            "undefined": int((defined & np.isnan(values)).sum()),
        }

    @cached_property
    def designs(self) -> dict[str, dict[str, Any]]:
        figures = self.recovery.figures
        gaps = [index for index, (metric, _) in enumerate(figures) if metric.judged]
        return {
            name: {
                "prompts": self.recovery.prompts // (2 if name == "half core" else 1),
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
            "pool_prompts": self.recovery.pool_prompts,
            "repeats": self.recovery.values.shape[1],
            "designs": self.designs,
            "warnings": self._warnings(),
        }

    def report(self) -> StudyReport:
        designs, found = self.designs, self.recovery
        core, half, balanced, rows = (_cells(designs[name]["gaps"])[0] for name in DESIGNS)
        detail = [
            [f"{TITLES[own['metric']]}, level {own['level']}", name, *_cells(own)]
            for index in range(len(found.figures))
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
            Paragraph(_METHOD.format(repeats=found.values.shape[1], whole=found.pool_prompts)),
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
