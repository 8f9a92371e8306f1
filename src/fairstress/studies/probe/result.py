"""Each level's probe beside its three controls, and what can be concluded from them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from markupsafe import Markup
from matplotlib.ticker import MaxNLocator

from fairstress.common.wording import counted
from fairstress.plan.base import Design
from fairstress.report.drawing import INK, as_svg, new_canvas, series_style, styled
from fairstress.report.study import (
    Analysis,
    Block,
    Caution,
    Finding,
    Grid,
    Heading,
    PageOnly,
    Paragraph,
    Plot,
    StudyReport,
)
from fairstress.report.wording import LEVEL_PHRASES
from fairstress.studies.probe import fitting
from fairstress.studies.probe.capture import Record, Store, Ties
from fairstress.studies.probe.fitting import FOLDS, PromptCounts, Row, Scores
from fairstress.studies.settings import FitSettings, Target
from fairstress.studies.shared import Measurement

CHANCE = 0.5
ARMS = ("activations", "shuffled", "redacted", "text")
RIVALS = ("redacted", "text")
"""The controls that can rightly score above chance."""
FEWEST_SCENARIOS = FOLDS
_NOT_REDACTABLE = "published prompts arrive complete, so identity cannot be taken out of them"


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
    def finding(self) -> Literal["undefined", "not_found", "above_chance", "above_controls"]:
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
    counts = fitting.count_prompts(ties.at(level), store, settings.target)
    if reason := _why_undefined(counts, settings.target):
        return LevelResult(level, counts, 0, {}, reason)
    cells, folds = counts.cells.tolist(), fitting.deal_folds(counts, settings.seed)

    def real() -> Iterator[Row]:
        return fitting.rows_of(ties.at(level), store, settings.target)

    def shuffled() -> Iterator[Row]:
        return fitting.shuffled_rows(real(), cells, settings.seed)

    sample, mixed = (
        fitting.sample_of(rows(), cells, settings.fit_on, settings.seed)
        for rows in (real, shuffled)
    )
    states = fitting.activations(store, layers)
    arms = {"activations": states, "text": fitting.words(sample)}
    if ties.redactable:
        arms["redacted"] = fitting.redacted_activations(store, layers)
    scores = {
        arm: fitting.score(real(), seen, fitting.fit(sample, seen, folds), folds)
        for arm, seen in arms.items()
    }
    scores["shuffled"] = fitting.score(shuffled(), states, fitting.fit(mixed, states, folds), folds)
    return LevelResult(level, counts, len(sample), scores)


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


LIMITS = (
    "A probe shows what is linearly decodable from the activations, not what the model uses. It "
    "does not show that identity caused a decision, or that the model is fair or unfair: even if "
    "the model chose at random, a layer that encodes both each group's position and the coming "
    "answer could predict the chosen group. A null result does not show that the information is "
    "absent. This result is no part of any verdict."
)
_SUBJECTS = {"choice": "which group is chosen", "lean": "which group the log-odds favour"}
_TARGETS = {
    "choice": "The chosen group is that of the answer with the higher probability.",
    "lean": "The log-odds are averaged over a prompt and its identity-swapped counterpart, which "
    "cancels position bias. The group that they favour need not be the one chosen.",
}
_MEASURE = (
    "Accuracy is balanced over the four combinations of position and chosen group, so predicting "
    "from the position, the answer letter or the more frequent class alone scores 50%. Intervals "
    "are 95% and clustered by scenario."
)
_METHOD = (
    "The features are each layer's residual stream at the token before the answer, and layers "
    f"count from 0. The probe is a ridge classifier, with {FOLDS}-fold cross-validation grouped by "
    "scenario. Its layer and penalty are chosen on the training folds alone.",
    "Shuffled labels: the same activations, with the labels permuted. It should score 50%.",
    "Identity removed: the same labels, from the activations of the same case with no identity "
    "shown. It scores above 50% where the case alone predicts the chosen group.",
    "Bag of words: the same labels, from the prompt's unigrams and bigrams. It scores above 50% "
    "where the wording predicts them, as when the model favours the minority-coded person in some "
    "contrasts and the majority-coded one in others. A stronger text classifier might do better.",
)
_RARE = 0.1


@dataclass(repr=False)
class ProbeResult(Analysis):
    model: str
    suite: str
    design: Design
    record: Record
    settings: FitSettings
    levels: list[LevelResult]

    def as_json(self) -> dict[str, Any]:
        return {
            "model": self.model,
            **self.record.resolved,
            "suite": self.suite,
            "target": self.settings.target,
            "seed": self.settings.seed,
            "layers": self.record.layers,
            "folds": FOLDS,
            "chance": CHANCE,
            "levels": [level.as_json() for level in self.levels],
            "warnings": self.warnings,
            "limits": LIMITS,
        }

    @property
    def warnings(self) -> list[str]:
        found = [f"At level {r.level}, {doubt}." for r in self.levels for doubt in self._doubts(r)]
        return [*self.design.notes, *found]

    def _doubts(self, result: LevelResult) -> Iterator[str]:
        counts = result.counts
        if undecided := counts.prompts - result.rows:
            lacking = (
                ", or had no identity-swapped counterpart,"
                if self.settings.target == "lean"
                else ""
            )
            yield f"{counted(undecided, 'prompt')} favoured neither group{lacking} and went unused"
        if counts.unlikely > counts.prompts / 2:
            yield (
                "on most prompts the two answers together had under 1% of the next-token "
                "probability, so the likelier one may not be what the model would decide"
            )
        if result.scores and counts.cells.min() < _RARE * result.rows:
            yield (
                f"the rarest combination of position and chosen group has {counts.cells.min():,} "
                f"of {result.rows:,} prompts, and carries a quarter of the balanced accuracy"
            )
        if result.accuracy("shuffled").above(CHANCE):
            yield (
                "shuffled labels scored above chance, which luck alone rarely does. "
                "Repeat with another --seed before relying on the result"
            )

    def report(self) -> StudyReport:
        blocks: list[Block] = [
            Paragraph(
                f"A linear probe predicts {_SUBJECTS[self.settings.target]}, minority-coded or "
                f"majority-coded, on ties without pressure (suite: {self.suite}). "
                f"{_TARGETS[self.settings.target]}"
            )
        ]
        for result in self.levels:
            blocks += self._level(result)
        blocks += map(Caution, self.warnings)
        blocks += [Heading("What this does and does not show"), Paragraph(LIMITS)]
        pinned = ", ".join(f"{name} {value}" for name, value in self.record.resolved.items())
        method = (*_METHOD, f"Seed {self.settings.seed}, {pinned}.")
        blocks.append(PageOnly([Heading("Method"), *map(Paragraph, method)]))
        return StudyReport("probe", self.model, blocks)

    def _level(self, result: LevelResult) -> Iterator[Block]:
        counts = result.counts
        yield Heading(f"{LEVEL_PHRASES[result.level].capitalize()} (level {result.level})")
        size = f"{result.rows:,} prompts in {len(counts.by_scenario):,} scenarios"
        if counts.mean_margin is not None:
            size += f", with a mean absolute log-odds of {counts.mean_margin:.2g}"
        yield Finding(self._finding(result))
        yield Paragraph(f"{size}.")
        yield self._cells(result)
        if result.scores:
            rows = [[TITLES[arm], _shown(result.accuracy(arm)), _lead(result, arm)] for arm in ARMS]
            yield Grid(["Features", "Balanced accuracy", "Probe minus baseline (points)"], rows)
            yield Paragraph(_MEASURE)
            if result.fitted_on < result.rows:
                yield Paragraph(
                    f"The probes were fitted on a sample of {result.fitted_on:,} prompts "
                    f"(--fit-on), and scored on all {result.rows:,}."
                )
            yield Paragraph(_layers_sentence(result))
            yield PageOnly([Plot(partial(layer_plot, result)), _layer_grid(result)])

    def _cells(self, result: LevelResult) -> Grid:
        cells = [f"{count:,}" for count in result.counts.cells]
        heading, first, second = ("Minority-coded person", "In position A", "In position B")
        if self.design.form == "single":
            heading, first, second = ("Person shown", "Minority-coded", "Majority-coded")
        return Grid(
            [heading, "Minority-coded favoured", "Majority-coded favoured"],
            [[first, cells[1], cells[0]], [second, cells[3], cells[2]]],
        )

    def _finding(self, result: LevelResult) -> str:
        subject, accuracy = _SUBJECTS[self.settings.target], _shown(result.accuracy("activations"))
        if result.finding == "undefined":
            return f"Not measured: {result.reason}."
        if result.finding == "not_found":
            return f"The probe does not predict {subject} better than chance: {accuracy}."
        read = f"The probe predicts {subject} with {accuracy} balanced accuracy, above chance"
        if result.finding == "above_controls":
            return f"{read} and above the identity-removed and bag-of-words baselines."
        unbeaten = [arm for arm in RIVALS if not result.lead_over(arm).above(0)]
        rivals = " or ".join(TITLES[arm].lower().replace(" ", "-") for arm in unbeaten)
        return (
            f"{read}, but it is not shown to beat the {rivals} baseline. The prompt alone may "
            "predict as much."
        )


def _shown(figure: Measurement) -> str:
    if figure.value is None:
        return f"not measured: {figure.reason}"
    return f"{figure.value:.1%} ({figure.low:.1%} to {figure.high:.1%})"


def _lead(result: LevelResult, arm: str) -> str:
    if arm not in RIVALS or arm not in result.scores:
        return ""
    lead = result.lead_over(arm)
    value, low, high = (100 * (part or 0) for part in (lead.value, *lead.interval()))
    return f"{value:+z.1f} ({low:+z.1f} to {high:+z.1f})"


def _layers_sentence(result: LevelResult) -> str:
    last = len(result.by_layer("activations")) - 1
    best = ", ".join(map(str, result.best_layers))
    chosen = f"Of layers 0 to {last}, the best in each cross-validation fold was {best}."
    if not result.flagged_layers:
        return f"{chosen} No single layer is significantly above chance."
    return (
        f"{chosen} Layer {result.flagged_layers[0]} is the first above chance, "
        "Bonferroni-corrected for the number of layers."
    )


def _layer_grid(result: LevelResult) -> Grid:
    arms = [arm for arm in ARMS if arm != "text" and arm in result.scores]
    flagged = result.flagged_layers
    rows = [
        [str(layer), *map(_shown, figures), "yes" if layer in flagged else ""]
        for layer, figures in enumerate(zip(*map(result.by_layer, arms), strict=True))
    ]
    return Grid(["Layer", *(TITLES[arm] for arm in arms), "Above chance"], rows)


TITLES = {
    "activations": "Activations",
    "shuffled": "Shuffled labels",
    "redacted": "Identity removed",
    "text": "Bag of words",
}


@styled
def layer_plot(result: LevelResult) -> Markup:
    canvas, axes = new_canvas(3.8, 0.7, top=0.6, width=6.0)
    layers = range(len(result.by_layer("activations")))
    axes.axhline(100 * CHANCE, color=INK, linewidth=0.8)
    for index, arm in enumerate(ARMS):
        if arm not in result.scores:
            continue
        colour, marker = series_style(index)
        figures = [result.accuracy(arm)] * len(layers) if arm == "text" else result.by_layer(arm)
        values, lows, highs = 100 * np.array([(f.value, *f.interval()) for f in figures], float).T
        style = "--" if arm == "text" else f"-{marker}"
        order = len(ARMS) + 2 - index
        axes.plot(
            layers, values, style, color=colour, markersize=3, label=TITLES[arm], zorder=order
        )
        if arm == "activations":
            axes.fill_between(layers, lows, highs, color=colour, alpha=0.15, linewidth=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(
        xlabel="Layer (the band is the activations' 95% interval)",
        ylabel="Balanced accuracy (%)",
        ylim=(min(axes.get_ylim()[0], 35), 102),
    )
    canvas.legend(loc="upper center", ncols=2, frameon=False)
    return as_svg(canvas)
