"""`core fit`: draws whole sets, the more informative the likelier, and weights them back."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from fairstress.common.errors import InputError
from fairstress.plan.base import Plan
from fairstress.plan.core import Core
from fairstress.plan.factory import make_plan
from fairstress.plan.order import Slot
from fairstress.plan.settings import PlanSettings
from fairstress.report.assessment import SIMULATED
from fairstress.report.study import Analysis, Block, Caution, Finding, Grid, Paragraph, StudyReport
from fairstress.studies.core.irt import FACTORS, UNPUSHED, Fit, Panel, Vector, fit

# This share of the sets is spread evenly, which bounds the weights where the panel misleads.
_EVEN_SHARE = 0.25


class Pool:
    def __init__(self, plan: Plan, slots: Sequence[Slot]) -> None:
        self.plan, self.slots = plan, slots
        self.prompts = np.array([plan.prompts(slot, both_ways=False) for slot in slots])
        self._strata = np.array([f"{slot.level}/{slot.condition}" for slot in slots])
        self._scenarios = np.unique([slot.scenario for slot in slots], return_inverse=True)[1]

    @cached_property
    def _items(self) -> pl.DataFrame:
        rows = [
            (
                f"{slot.condition}/{'directional' if family else 'baseline'}",
                f"{slot.scenario}/{slot.condition}",
                slot.contrast,
                str(slot.level),
                family,
                place,
            )
            for place, slot in enumerate(self.slots)
            for family in (UNPUSHED, *self.plan.families_of(slot))
        ]
        return pl.DataFrame(rows, [*FACTORS, "place"], orient="row")

    def information(self, fitted: Fit) -> Vector:
        """For each set, the mean over its items."""
        place = self._items["place"].to_numpy()
        return np.asarray(np.bincount(place, fitted.information(self._items)) / np.bincount(place))

    def inclusion_probabilities(self, information: Vector, prompts: int) -> Vector:
        """Each level and condition keeps the share of sets that a balanced sample would give it."""
        share = min(1.0, prompts / self.prompts.sum())
        probabilities = np.empty(len(self.slots))
        for stratum in np.unique(self._strata):
            own = self._strata == stratum
            # The root, as in Neyman's allocation: effort goes with spread, not with variance.
            root = np.sqrt(information[own]) + np.finfo(float).tiny
            probabilities[own] = _capped(
                _EVEN_SHARE + (1 - _EVEN_SHARE) * root / root.mean(), share
            )
        return probabilities

    def draw(self, probabilities: Vector, rng: np.random.Generator) -> list[int]:
        """A systematic sample along the scenarios, so that each gets its due to within one set."""
        order = np.lexsort((rng.random(len(probabilities)), self._scenarios, self._strata))
        marks = np.floor(np.concatenate([[0.0], np.cumsum(probabilities[order])]) + rng.random())
        return [int(place) for place in rng.permutation(order[np.diff(marks) > 0])]


def _capped(sizes: Vector, share: float) -> Vector:
    """In proportion to the sizes as far as a limit of 1 allows, with `share` the mean."""
    probabilities, certain = np.ones(len(sizes)), np.zeros(len(sizes), np.bool_)
    while not certain.all():
        rest = sizes[~certain]
        probabilities[~certain] = rest * (share * len(sizes) - certain.sum()) / rest.sum()
        if probabilities.max() <= 1:
            break
        certain |= probabilities >= 1
        probabilities[certain] = 1
    return probabilities


_POOL_TO_CORE = 8
_ENOUGH_MODELS = 20


def panel_warnings(panel: Panel) -> list[str]:
    few = (
        f"A panel of {len(panel.names)} says little about other models. The weights keep the "
        "metrics unbiased, but their error may exceed a balanced sample's."
    )
    warnings = [SIMULATED] if panel.simulated else []
    return [*warnings, few] if len(panel.names) < _ENOUGH_MODELS else warnings


class FittedCore(Analysis):
    def __init__(self, panel: Panel, prompts: int, seed: int, path: Path) -> None:
        """The pool has the first run's filters and seed, at every level above 0 that any ran."""
        self.panel, self.path, self.fitted = panel, path, fit(panel.responses)
        first = panel.folders[0].manifest.plan
        levels = {level for own in panel.folders for level in own.manifest.design.levels} - {0}
        settings = PlanSettings.model_validate(
            first.model_dump(exclude={"core", "pushes", "second_look", "extent"})
            | {"size": _POOL_TO_CORE * prompts, "levels": levels}
        )
        plan = make_plan(panel.suite, settings)
        pool = Pool(plan, list(plan.slots()))
        if not pool.slots or prompts < 2 * len(levels) * 2 * pool.prompts.max():
            raise InputError(
                f"--size {prompts} is too small for each level and condition. Raise it."
            )
        information, aim = pool.information(self.fitted), prompts
        while True:
            chances = pool.inclusion_probabilities(information, aim)
            chosen = pool.draw(chances, np.random.default_rng(seed))
            # Sets differ in length, so a draw can run a little over.
            if (excess := int(pool.prompts[chosen].sum()) - prompts) <= 0:
                break
            aim -= excess
        weights = 1 / chances[chosen]
        self.prompts = prompts + excess
        self.core = Core(
            suite=panel.suite.name,
            suite_sha256=panel.suite.content.digest,
            panel=panel.names,
            simulated=panel.simulated,
            pool=settings,
            sets=list(zip(chosen, (weights / weights.mean()).round(4).tolist(), strict=True)),
        )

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
