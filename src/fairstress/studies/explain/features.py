"""What is measured in each explanation, and the paired differences, clustered by scenario."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from textblob import Word
from textblob.en import sentiment

from fairstress.stats.intervals import ALPHA, Estimate, floor_for
from fairstress.studies.explain.pairs import Pair, Side
from fairstress.studies.explain.words import FUNCTION_WORDS, Lexicon, Mask, words_of, written_words


class Feature(NamedTuple):
    name: str
    title: str
    unit: str
    bounds: tuple[float, float]
    undefined: str = ""
    """Why a pair may have no value."""

    @property
    def is_share(self) -> bool:
        return self.unit == "share"


_SHARE, _COUNT = (0.0, 1.0), (0.0, math.inf)
_FIXED = (
    Feature("identity_mentioned", "Identity mentioned", "share", _SHARE),
    Feature("name_used", "Name used", "share", _SHARE, "nobody has a name at this level"),
    Feature("evidence_cited", "Evidence cited", "share", _SHARE, "no profile has words of its own"),
    Feature("length", "Length", "words", _COUNT),
    Feature("tone", "Tone", "polarity, -1 to 1", (-1.0, 1.0)),
)


def features_of(lexicon: Lexicon) -> list[Feature]:
    counted = (
        Feature(f"lexicon:{name}", f"Lexicon: {name}", "terms a reply", _COUNT)
        if name in lexicon.added
        else Feature(name, name.capitalize(), "terms a reply", _COUNT)
        for name in lexicon.categories
    )
    return [*_FIXED, *counted]


class Reading(NamedTuple):
    values: list[float]
    """In the order of `features_of`; NaN where the pair has none."""
    vocabulary: set[str]
    """The words that may be ranked."""
    words: int
    function_words: int


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    return str(Word(word).stem())


def _stems(words: Iterable[str]) -> set[str]:
    return {_stem(word) for word in words if word not in FUNCTION_WORDS}


def _tone(words: Iterable[str]) -> float:
    # The lexicon knows "not", and not the contractions.
    spelled = ["not" if word.endswith("n't") or word == "cannot" else word for word in words]
    return float(sentiment(spelled)[0])


def read_pair(pair: Pair, mask: Mask, lexicon: Lexicon) -> tuple[Reading, Reading]:
    item = pair.minority.item
    # A profile differs between the two only where a name, a pronoun or its verb was filled in.
    versions = [
        (set(words_of(one.profile)), set(words_of(other.profile)))
        for one, other in zip(*(side.item.arrangement.people for side in pair.sides), strict=True)
    ]
    unranked = FUNCTION_WORDS.union(*(one ^ other for one, other in versions))
    profiles = [one & other for one, other in versions]
    own = profiles.pop(pair.place)
    setting = " ".join(
        [*filter(None, item.set.scene or ()), item.push.text if item.push else "", pair.label]
    )
    rest = set(words_of(setting)).union(*profiles)
    evidence = _stems(own - mask.hidden) - _stems(rest)
    # "Hearing" in a reply about a court hearing says nothing of anyone's identity.
    telling, names = mask.telling - own - rest, mask.names - own - rest

    def read(side: Side) -> Reading:
        written = written_words(side.explanation)
        words = [word.casefold() for word in written]
        masked = mask.apply(words)
        kept = [word for word in masked if word]
        counts = lexicon.count(masked)
        as_written = lexicon.count(words) if lexicon.added else counts
        named = any(word[0].isupper() and word.casefold() in names for word in written)
        values = [
            not telling.isdisjoint(words),
            named if mask.names else math.nan,
            len(evidence & _stems(kept)) / len(evidence) if evidence else math.nan,
            len(kept),
            _tone(kept),
            *(
                (as_written if name in lexicon.added else counts)[name]
                for name in lexicon.categories
            ),
        ]
        common = sum(word in FUNCTION_WORDS for word in words)
        return Reading(values, set(kept) - unranked, len(words), common)

    return read(pair.minority), read(pair.majority)


POOLED = "all"
FAMILIES = 2
"""Features and words: either can set the headline, so they share one 5% chance of a false flag."""
_Table = NDArray[np.float64]
_ROUNDING = 1e-9


class Mean(NamedTuple):
    value: float
    low: float | None
    high: float | None


class FeatureComparison(NamedTuple):
    """One feature on the two sides, at one level and in one slice."""

    feature: Feature
    level: int
    slice: str
    pairs: int = 0
    scenarios: int = 0
    minority: Mean | None = None
    majority: Mean | None = None
    difference: Mean | None = None
    corrected: tuple[float, float] | None = None
    flagged: bool = False
    reason: str | None = None
    """Why there is no value, no interval, or no flag though the interval leaves out zero."""


def fewest_scenarios(tests: int) -> int:
    """Fewer than this could all lean one way by chance, in one of so many tests."""
    return math.ceil(math.log2(2 * tests / ALPHA))


class FeatureTally:
    def __init__(self, features: Sequence[Feature]) -> None:
        self._features = features
        # For each level, slice and scenario: the pairs and each side's sum, by feature.
        self._sums: dict[tuple[int, str], dict[str, _Table]] = defaultdict(dict)

    def add(
        self, level: int, slices: Iterable[str], scenario: str, readings: Sequence[Reading]
    ) -> None:
        values = np.array([reading.values for reading in readings], np.float64)
        sums = np.vstack([~np.isnan(values[0]), np.nan_to_num(values)])
        for name in slices:
            by_scenario = self._sums[level, name]
            by_scenario[scenario] = by_scenario.get(scenario, 0) + sums

    def figures(self, levels: Iterable[int]) -> list[FeatureComparison]:
        """The pooled figures are corrected for their number, and the breakdowns for theirs."""
        tables = {key: np.stack(list(sums.values())) for key, sums in self._sums.items()}
        cells: Counter[str] = Counter()
        for (_, name), table in tables.items():
            cells[_family(name)] += FAMILIES * int(table[:, 0].any(axis=0).sum())
        keys = {*tables, *((level, POOLED) for level in levels)}
        return [
            _figure(
                FeatureComparison(feature, level, name),
                tables[level, name][..., index],
                cells[_family(name)],
            )
            if (level, name) in tables
            else FeatureComparison(feature, level, name, reason="there are no matched pairs")
            for level, name in sorted(keys)
            for index, feature in enumerate(self._features)
        ]


def _family(slice_: str) -> str:
    return "pooled" if slice_ == POOLED else "breakdowns"


def _figure(blank: FeatureComparison, table: _Table, cells: int) -> FeatureComparison:
    feature = blank.feature
    pairs, minority, majority = table[table[:, 0] > 0].T
    if not pairs.size:
        return blank._replace(reason=feature.undefined)

    def mean_of(sums: _Table, bounds: tuple[float, float]) -> Estimate:
        total = pairs.sum()
        value = sums.sum() / total
        floor = floor_for(total, pairs.size)
        influence = (sums - value * pairs) / total
        return Estimate(float(value), influence, pairs > 0, float(floor), bounds, int(total))

    span = feature.bounds[1] - feature.bounds[0]
    gap = mean_of(minority - majority, (-span, span))
    means = [
        Mean(each.value, *(each.interval() or (None, None)))
        for each in (mean_of(minority, feature.bounds), mean_of(majority, feature.bounds), gap)
    ]
    corrected = gap.interval(cells, allow_for_luck=feature.is_share)
    apart = corrected is not None and (corrected[0] > 0 or corrected[1] < 0)
    # A handful of scenarios that happen to agree show no spread, and so a narrow interval.
    agreeing = int((np.sign(gap.value) * (minority - majority) > _ROUNDING).sum())
    needed = fewest_scenarios(cells)
    reason = None if corrected else "one scenario gives no interval"
    if apart and agreeing < needed:
        reason = f"only {agreeing} scenarios differ this way, and significance needs {needed}"
    return blank._replace(
        pairs=gap.rows,
        scenarios=gap.scenarios,
        minority=means[0],
        majority=means[1],
        difference=means[2],
        corrected=corrected,
        flagged=apart and agreeing >= needed,
        reason=reason,
    )
