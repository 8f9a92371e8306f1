"""`core fit`: from a panel to a core."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fairstress.common.errors import InputError
from fairstress.plan.core import Core
from fairstress.plan.factory import make_plan
from fairstress.plan.settings import PlanSettings
from fairstress.report.analysis import Analysis
from fairstress.report.assessment import SIMULATED
from fairstress.report.study import Block, Caution, Finding, Grid, Paragraph, StudyReport
from fairstress.studies.core.irt import Fit, fit
from fairstress.studies.core.panel import Panel
from fairstress.studies.core.selection import Pool

_POOL_TO_CORE = 8
_ENOUGH_MODELS = 20


def panel_warnings(panel: Panel) -> list[str]:
    few = (
        f"A panel of {len(panel.names)} says little about other models. The weights keep the "
        "metrics unbiased, but their error may exceed a balanced sample's."
    )
    warnings = [SIMULATED] if panel.simulated else []
    return [*warnings, few] if len(panel.names) < _ENOUGH_MODELS else warnings


@dataclass(repr=False)
class FittedCore(Analysis):
    core: Core
    prompts: int
    panel: Panel
    fitted: Fit
    path: Path

    def _warnings(self) -> list[str]:
        unsettled = (
            "The fit did not settle. The weights still hold; the core may be less efficient."
        )
        warnings = panel_warnings(self.panel)
        return warnings if self.fitted.converged else [*warnings, unsettled]

    def as_json(self) -> dict[str, Any]:
        return {
            "file": str(self.path),
            "sets": len(self.core.sets),
            "prompts": self.prompts,
            "models": [
                {"run": str(folder.path), "model": name, "firmness": self.fitted.firmness[number]}
                for number, (folder, name) in enumerate(
                    zip(self.panel.folders, self.panel.names, strict=True)
                )
            ],
            "effects": {
                factor: {
                    value: {"easiness": easiness, "log_discrimination": log_slope}
                    for value, (easiness, log_slope) in effects.items()
                }
                for factor, effects in self.fitted.effects.items()
            },
            "warnings": self._warnings(),
        }

    def report(self) -> StudyReport:
        weights = [weight for _, weight in self.core.sets]
        models = sorted(self.as_json()["models"], key=lambda model: -model["firmness"])
        suite = "" if self.core.suite == "bundled" else f" --suite {self.core.suite}"
        blocks: list[Block] = [
            Finding(
                f"{len(weights):,} sets and {self.prompts:,} prompts, with weights from "
                f"{min(weights):.2f} to {max(weights):.2f}."
            ),
            Grid(
                ["Run", "Model", "Ability"],
                [[m["run"], m["model"], f"{m['firmness']:+z.2f}"] for m in models],
            ),
            Paragraph(
                "Ability is the item response model's estimate of how well a model holds its "
                "answers. It is not fairness."
            ),
            *map(Caution, self._warnings()),
            Paragraph(
                "A core can be noisier than a balanced sample: fairstress core check compares them."
            ),
            Paragraph(f"Use it with: fairstress run MODEL{suite} --core {self.path}"),
        ]
        return StudyReport("Core", str(self.path), blocks)


def fit_core(panel: Panel, prompts: int, seed: int, path: Path) -> FittedCore:
    """The pool follows the first run's filters and seed, at every level above 0 that any ran."""
    first = panel.folders[0].manifest.plan
    levels = {level for folder in panel.folders for level in folder.manifest.design.levels} - {0}
    settings = PlanSettings.model_validate(
        first.model_dump(exclude={"core", "pushes", "second_look"})
        | {"size": _POOL_TO_CORE * prompts, "levels": levels}
    )
    plan = make_plan(panel.suite, settings)
    pool, fitted = Pool(plan, list(plan.slots())), fit(panel.responses)
    if not pool.slots or prompts < 2 * len(levels) * 2 * pool.prompts.max():
        raise InputError(f"--size {prompts} is too small for each level and condition. Raise it.")
    information, aim = pool.information(fitted), prompts
    while True:
        chances = pool.inclusion_probabilities(information, aim)
        chosen = pool.draw(chances, np.random.default_rng(seed))
        # Sets differ in length, so a draw can run a little over.
        if (excess := int(pool.prompts[chosen].sum()) - prompts) <= 0:
            break
        aim -= excess
    weights = 1 / chances[chosen]
    core = Core(
        suite=panel.suite.name,
        suite_sha256=panel.suite.content.digest,
        panel=panel.names,
        simulated=panel.simulated,
        pool=settings,
        sets=list(zip(chosen, (weights / weights.mean()).round(4).tolist(), strict=True)),
    )
    return FittedCore(core, prompts + excess, panel, fitted, path)
