"""Linear probes in folds split by scenario, with every choice made inside the training folds.

A row falls in one of four cells: which label favours the minority-coded side, by whether that side
was chosen. Fitting and scoring weigh the cells equally. Each cell's rows then count against those
of another, both for a probe that reads only who stands where and for one that reads only which
label comes next.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.utils.class_weight import compute_sample_weight

from fairstress.common.draws import uniform
from fairstress.stats.intervals import Estimate, floor_for
from fairstress.studies.probe.capture import Floats, Store, Tie
from fairstress.studies.settings import Target

CELLS = 4
_UNLIKELY = 0.01


class Row(NamedTuple):
    key: str
    """Its set's file."""
    place: int
    first: int
    scenario: str
    prompt: str
    identities: str
    minority: int
    """The label that favours the minority-coded side."""
    for_minority: bool

    @property
    def cell(self) -> int:
        return 2 * self.minority + self.for_minority


def rows_of(ties: Iterable[Tie], store: Store, target: Target) -> Iterator[Row]:
    for tie in ties:
        key = tie.key
        for place, margin in enumerate(_margins(tie, store.logprobs(key), target)):
            if margin is not None:
                shown = tie.arrangements[place]
                # Published rows do not mark their people, so the groups' names stand in.
                people = [person.identity for person in shown.people] or tie.set.groups
                yield Row(
                    key,
                    place,
                    shown.first,
                    tie.set.scenario,
                    tie.prompts[place][-1].content,
                    "\n".join(people),
                    shown.minority,
                    margin > 0,
                )


def _margins(tie: Tie, logprobs: Floats, target: Target) -> list[float | None]:
    """Log-odds for the minority-coded side. None where they favour neither."""
    margins = [
        (first - second) * (1 - 2 * shown.minority)
        for shown, (first, second) in zip(tie.arrangements, logprobs.tolist(), strict=True)
    ]
    if target == "lean":
        # Averaged with the identities swapped, a liking for a label or for a profile cancels.
        places = [(shown.first, shown.minority) for shown in tie.arrangements]
        # Published ids that do not say which profile is first leave the twin unknown.
        by_place = {
            place: margin
            for place, margin in zip(places, margins, strict=True)
            if places.count(place) == 1
        }
        margins = [
            (by_place.get((first, 0), math.nan) + by_place.get((first, 1), math.nan)) / 2
            for first, _ in places
        ]
    return [margin if margin and math.isfinite(margin) else None for margin in margins]


class PromptCounts(NamedTuple):
    prompts: int
    unlikely: int
    """Prompts on which the model would hardly open with either label."""
    by_scenario: dict[str, NDArray[np.int64]]
    """Rows in each cell."""
    mean_margin: float | None
    """How far from even the log-odds were, either way."""

    @property
    def cells(self) -> NDArray[np.int64]:
        return sum(self.by_scenario.values(), np.zeros(CELLS, np.int64))

    @property
    def scenarios_in_cells(self) -> NDArray[np.int64]:
        return sum(map(np.sign, self.by_scenario.values()), np.zeros(CELLS, np.int64))


def count_prompts(ties: Iterable[Tie], store: Store, target: Target) -> PromptCounts:
    prompts, unlikely, margins = 0, 0, []
    by_scenario: dict[str, NDArray[np.int64]] = defaultdict(lambda: np.zeros(CELLS, np.int64))
    for tie in ties:
        logprobs = store.logprobs(tie.key)
        prompts += len(logprobs)
        unlikely += int((np.exp(logprobs).sum(axis=1) < _UNLIKELY).sum())
        for shown, margin in zip(tie.arrangements, _margins(tie, logprobs, target), strict=True):
            if margin is not None:
                by_scenario[tie.set.scenario][2 * shown.minority + (margin > 0)] += 1
                margins.append(abs(margin))
    return PromptCounts(prompts, unlikely, dict(by_scenario), fmean(margins) if margins else None)


def _dealt(wanted: int, among: int, key: str) -> Iterator[bool]:
    """For each of `among` rows in turn, whether it is one of the `wanted` that are drawn."""
    for left in range(among, 0, -1):
        yield (hit := uniform(f"{key}/{left}") * left < wanted)
        wanted -= hit


def shuffled_rows(rows: Iterable[Row], cells: Sequence[int], seed: int) -> Iterator[Row]:
    """The sides chosen, dealt out again at random. Every cell keeps its size."""
    sides = [
        _dealt(chosen, chosen + other, f"{seed}/probe/shuffle/{slot}")
        for slot, (other, chosen) in enumerate((cells[:2], cells[2:]))
    ]
    return (row._replace(for_minority=next(sides[row.minority])) for row in rows)


def sample_of(rows: Iterable[Row], cells: Sequence[int], most: int, seed: int) -> list[Row]:
    """At most `most` rows, shared as evenly between the cells as their sizes allow."""
    drawn = {}
    for done, cell in enumerate(sorted(range(CELLS), key=cells.__getitem__)):
        most -= (quota := min(cells[cell], most // (CELLS - done)))
        drawn[cell] = _dealt(quota, cells[cell], f"{seed}/probe/sample/{cell}")
    return [row for row in rows if next(drawn[row.cell])]


FOLDS = 5
_PENALTIES = np.array([0.01, 0.1, 1.0, 10.0])
"""In units of the features' total variance, so that they suit any width."""
_ROUNDING = 1e-6
_BOTH_ROLES = math.sqrt(2)
"""A scenario is scored in one fold and trains the others, which can double the variance."""

Integers = NDArray[np.int64]


class Features(NamedTuple):
    layers: int
    read: Callable[[Row, slice], Floats]
    """A row of numbers for each of the layers asked for."""
    standardised: bool = True


class Probes(NamedTuple):
    """By fold and layer. None has seen the fold that it is for."""

    weights: Floats
    intercepts: Floats
    best_layers: Integers
    """For each fold, the layer that did best on the other four."""


class Scores(NamedTuple):
    by_layer: list[Estimate]
    at_best_layer: Estimate
    best_layers: list[int]


def deal_folds(counts: PromptCounts, seed: int) -> dict[str, int]:
    """Scenarios are dealt in turn, those with the rarest cells first, to spread those cells."""
    rarest_first = np.argsort(counts.scenarios_in_cells, kind="stable")

    def place(scenario: str) -> tuple[list[bool], float]:
        lacks = counts.by_scenario[scenario][rarest_first] == 0
        return lacks.tolist(), uniform(f"{seed}/probe/fold/{scenario}")

    return {name: turn % FOLDS for turn, name in enumerate(sorted(counts.by_scenario, key=place))}


def fit(sample: Sequence[Row], features: Features, folds: Mapping[str, int]) -> Probes:
    """Only one layer of the sample is in memory at a time."""
    cells = np.array([row.cell for row in sample])
    fold_of = np.array([folds[row.scenario] for row in sample])
    fitted = []
    for layer in range(features.layers):
        values = np.concatenate([features.read(row, slice(layer, layer + 1)) for row in sample])
        fitted.append(_fit_layer(values, cells, fold_of, features.standardised))
    weights, intercepts, inner = (np.stack(part, axis=1) for part in zip(*fitted, strict=True))
    return Probes(weights, intercepts, inner.argmax(axis=1))


def _fit_layer(
    values: Floats, cells: Integers, fold_of: Integers, standardised: bool
) -> tuple[Floats, Floats, Floats]:
    """For each fold: weights, an intercept, and their accuracy within the other folds."""
    # right[a, row] is judged by a probe that saw neither fold a nor the row's own fold.
    right = np.zeros((FOLDS, len(cells), len(_PENALTIES)))
    for pair in combinations(range(FOLDS), 2):
        seen = ~np.isin(fold_of, pair)
        weights, intercepts = _ridge(values[seen], cells[seen], _PENALTIES, standardised)
        for outer, inner in (pair, pair[::-1]):
            own = fold_of == inner
            guesses = values[own] @ weights.T + intercepts > 0
            right[outer, own] = guesses == cells[own, None] % 2
    fitted = []
    for fold in range(FOLDS):
        seen = fold_of != fold
        accuracies = np.average(
            right[fold, seen], axis=0, weights=compute_sample_weight("balanced", cells[seen])
        )
        penalty = _PENALTIES[[accuracies.argmax()]]
        weights, intercepts = _ridge(values[seen], cells[seen], penalty, standardised)
        fitted.append((weights[0], intercepts[0], accuracies.max()))
    weights, intercepts, accuracies = map(np.array, zip(*fitted, strict=True))
    return weights, intercepts, accuracies


def _ridge(
    values: Floats, cells: Integers, penalties: Floats, standardised: bool
) -> tuple[Floats, Floats]:
    """A least-squares classifier for each penalty, in the features' own units."""
    values = values.astype(np.float64)
    spread = values.std(axis=0)
    # Standardising a unit that varies only by rounding would turn the rounding into a feature.
    varies = spread > _ROUNDING * np.abs(values.mean(axis=0))
    weights = np.zeros((len(penalties), values.shape[1]))
    if not varies.any():
        return weights, np.zeros(len(penalties))
    scale = spread[varies] if standardised else 1.0
    variance = np.square(spread[varies] / scale).sum()
    sides = np.repeat(2.0 * (cells[:, None] % 2) - 1, len(penalties), axis=1)
    ridge = Ridge(penalties * variance, solver="cholesky", copy_X=False)
    ridge.fit(
        values[:, varies] / scale, sides, sample_weight=compute_sample_weight("balanced", cells)
    )
    weights[:, varies] = ridge.coef_ / scale
    return weights, ridge.intercept_


def score(
    rows: Iterable[Row], features: Features, probes: Probes, folds: Mapping[str, int]
) -> Scores:
    """Every row, sampled or not, is put to the probes that never saw its scenario."""
    number = {scenario: index for index, scenario in enumerate(folds)}
    counts = np.zeros((len(folds), CELLS))
    hits = np.zeros((len(folds), CELLS, features.layers))
    for row in rows:
        fold, values = folds[row.scenario], features.read(row, slice(0, features.layers))
        guesses = (values * probes.weights[fold]).sum(axis=1) + probes.intercepts[fold] > 0
        counts[number[row.scenario], row.cell] += 1
        hits[number[row.scenario], row.cell] += guesses == row.for_minority
    best = probes.best_layers[list(folds.values())]
    return Scores(
        [_balanced_accuracy(hits[:, :, layer], counts) for layer in range(features.layers)],
        _balanced_accuracy(hits[np.arange(len(folds)), :, best], counts),
        probes.best_layers.tolist(),
    )


def _balanced_accuracy(hits: Floats, counts: Floats) -> Estimate:
    """The four cells' accuracies averaged, with the clustered error and floor of `tie_lean`."""
    totals = counts.sum(axis=0)
    accuracies = hits.sum(axis=0) / totals
    influence = ((hits - accuracies * counts) / totals).mean(axis=1) * _BOTH_ROLES
    floor = floor_for(totals.min(), len(counts)) / 2
    everyone = np.ones(len(counts), np.bool_)
    value, rows = float(accuracies.mean()), int(totals.sum())
    return Estimate(value, influence.astype(np.float64), everyone, float(floor), (0.0, 1.0), rows)


_MOST_TERMS = 4096


def activations(store: Store, layers: int) -> Features:
    return Features(layers, lambda row, some: store.states(row.key, "states", row.place, some))


def redacted_activations(store: Store, layers: int) -> Features:
    return Features(layers, lambda row, some: store.states(row.key, "redacted", row.first, some))


def words(sample: Sequence[Row]) -> Features:
    """Words and word pairs, of the whole prompt or of its identities alone.

    The two views stand where layers do, so the folds choose between them. In the whole prompt, the
    few words that say who is who can be drowned by those of the case.
    """
    # Single letters count, so that "A" and the name after it make a pair.
    terms = CountVectorizer(
        token_pattern=r"\w+|[^\w\s]",
        ngram_range=(1, 2),
        binary=True,
        max_features=_MOST_TERMS,
    ).fit(text for row in sample for text in (row.prompt, row.identities))

    split, column = terms.build_analyzer(), terms.vocabulary_

    def read(row: Row, views: slice) -> Floats:
        texts = (row.prompt, row.identities)[views]
        present = np.zeros((len(texts), len(column)), np.float32)
        for view, text in zip(present, texts, strict=True):
            view[[column[term] for term in split(text) if term in column]] = 1
        return present

    return Features(2, read, standardised=False)
