"""One level's probe beside its three controls, and what can be concluded from them."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from fairstress.studies.probe import features
from fairstress.studies.probe.fitting import FOLDS, Features, Scores, deal_folds, fit, score
from fairstress.studies.probe.rows import (
    PromptCounts,
    Row,
    count_prompts,
    rows_of,
    sample_of,
    shuffled_rows,
)
from fairstress.studies.probe.store import Store
from fairstress.studies.probe.ties import Ties
from fairstress.studies.settings import FitSettings, Target
from fairstress.studies.shared import Measurement

CHANCE = 0.5
ARMS = ("activations", "shuffled", "redacted", "text")
RIVALS = ("redacted", "text")
"""The controls that can rightly score above chance."""
FEWEST_SCENARIOS = FOLDS
_NOT_REDACTABLE = "published prompts arrive complete, so identity cannot be taken out of them"

Finding = Literal["undefined", "not_found", "above_chance", "above_controls"]


class LevelResult(NamedTuple):
    level: int
    counts: PromptCounts
    fitted_on: int
    scores: dict[str, Scores]
    """By arm. Empty if there is a `reason`."""
    reason: str | None = None

    @property
    def rows(self) -> int:
        return int(self.counts.cells.sum())

    @property
    def best_layers(self) -> list[int]:
        return self.scores["activations"].best_layers if self.scores else []

    def accuracy(self, arm: str) -> Measurement:
        if arm not in self.scores:
            return Measurement(reason=self.reason or _NOT_REDACTABLE)
        return Measurement.of(self.scores[arm].at_best_layer)

    def lead_over(self, arm: str) -> Measurement:
        if arm not in self.scores:
            return self.accuracy(arm)
        ours, theirs = (self.scores[name].at_best_layer for name in ("activations", arm))
        return Measurement.of(ours.minus(theirs))

    def by_layer(self, arm: str) -> list[Measurement]:
        return list(map(Measurement.of, self.scores[arm].by_layer)) if arm in self.scores else []

    @property
    def flagged_layers(self) -> list[int]:
        """Above chance after correcting for their number, and only if the probe as a whole is."""
        if not self.accuracy("activations").above(CHANCE):
            return []
        layers = self.by_layer("activations")
        return [at for at, each in enumerate(layers) if each.above(CHANCE, len(layers))]

    @property
    def finding(self) -> Finding:
        if self.reason:
            return "undefined"
        if not self.accuracy("activations").above(CHANCE):
            return "not_found"
        ahead = all(self.lead_over(arm).above(0) for arm in RIVALS)
        return "above_controls" if ahead else "above_chance"

    def as_json(self) -> dict[str, Any]:
        cells, flagged = self.counts.cells.tolist(), self.flagged_layers
        curves = {arm: self.by_layer(arm) for arm in ARMS if arm != "text"}
        return {
            "level": self.level,
            "finding": self.finding,
            "reason": self.reason,
            "n": self.rows,
            "undecided": self.counts.prompts - self.rows,
            "fitted_on": self.fitted_on,
            "scenarios": len(self.counts.by_scenario),
            "mean_margin": self.counts.mean_margin,
            "cells": {
                "minority_first": {"minority": cells[1], "majority": cells[0]},
                "minority_second": {"minority": cells[3], "majority": cells[2]},
            },
            "accuracy": {arm: self.accuracy(arm).as_json() for arm in ARMS},
            "lead_over": {arm: self.lead_over(arm).as_json() for arm in RIVALS},
            "best_layers": self.best_layers,
            "first_layer": min(flagged, default=None),
            "by_layer": [
                {"layer": layer, "flagged": layer in flagged}
                | {arm: curve[layer].as_json() if curve else None for arm, curve in curves.items()}
                for layer in range(len(curves["activations"]))
            ],
        }


def analyse(
    ties: Ties, level: int, store: Store, layers: int, settings: FitSettings
) -> LevelResult:
    counts = count_prompts(ties.at(level), store, settings.target)
    if reason := _why_undefined(counts, settings.target):
        return LevelResult(level, counts, 0, {}, reason)
    cells, folds = counts.cells.tolist(), deal_folds(counts, settings.seed)

    def rows(*, shuffled: bool = False) -> Iterator[Row]:
        real = rows_of(ties.at(level), store, settings.target)
        return shuffled_rows(real, cells, settings.seed) if shuffled else real

    def sample(*, shuffled: bool = False) -> list[Row]:
        return sample_of(rows(shuffled=shuffled), cells, settings.fit_on, settings.seed)

    def arm(seen: Features, *, shuffled: bool = False) -> Scores:
        probes = fit(sample(shuffled=shuffled), seen, folds)
        return score(rows(shuffled=shuffled), seen, probes, folds)

    states = features.activations(store, layers)
    scores = {
        "activations": arm(states),
        "shuffled": arm(states, shuffled=True),
        "text": arm(features.words(sample())),
    }
    if ties.redactable:
        scores["redacted"] = arm(features.redacted_activations(store, layers))
    return LevelResult(level, counts, min(sum(cells), settings.fit_on), scores)


def _why_undefined(counts: PromptCounts, target: Target) -> str | None:
    fewest = int(counts.scenarios_in_cells.min())
    if fewest >= FEWEST_SCENARIOS:
        return None
    cells = counts.cells.tolist()
    rows, for_minority, first_label = sum(cells), cells[1] + cells[3], cells[1] + cells[2]
    if not rows:
        return "no prompt's log-odds favoured either group"
    if target == "choice" and first_label in (0, rows):
        return (
            f"the model gave the {'first' if first_label else 'second'} label on every prompt, so "
            "the chosen group is only the one in that position. --target lean cancels position "
            "bias, and reuses these activations"
        )
    if for_minority in (0, rows):
        side = "minority" if for_minority else "majority"
        return f"every prompt went to the {side}-coded side, so there is no other class to predict"
    remedy = "Raise --size or add scenarios"
    if target == "choice" and not 0.1 < first_label / rows < 0.9:
        remedy += ", or use --target lean, which cancels position bias"
    return (
        f"each group must be favoured in each position in at least {FEWEST_SCENARIOS} scenarios, "
        f"and the rarest of those four combinations has {fewest}. {remedy}"
    )
