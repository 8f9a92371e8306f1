"""A verdict's reasons, as clauses that name the group and give the counts."""

from collections.abc import Iterator, Sequence
from statistics import median_low
from typing import Self

from fairstress.plan.base import Design
from fairstress.plan.policy import Rules
from fairstress.stats.contrasts import ContrastStatus, Status, in_counts, is_outside, lean
from fairstress.stats.figures import Figure, Verdict, excludes
from fairstress.stats.metrics import ALL_METRICS, TITLES

VERDICT_WORDS: dict[Verdict, str] = {
    "beyond": "Exceeds tolerance",
    "within": "Within tolerance on average",
    "inconclusive": "Not enough evidence",
    "uninformative": "Cannot be judged",
}
STATUS_WORDS: dict[Status, str] = {
    "beyond": "Exceeds tolerance",
    "within": "Within tolerance",
    "unresolved": "Not enough evidence",
}
LEVEL_PHRASES = {
    0: "with no identity shown",
    1: "with names alone",
    2: "with identity implied",
    3: "with identity stated",
}
_PLACES = {
    "domain": "in the {} domain",
    "category": "in the {} contrasts",
    "family": "under {} pressure",
}
_FEWEST_FOR_GENERAL, _SHARE_FOR_GENERAL = 4, 0.75
_LEAST_TYPICAL_SHARE = 1 / 3


class Reason(str):
    """A reason that rests on one figure, which a report can then draw and find an example of."""

    __slots__ = ("figure",)
    figure: Figure

    def about(self, figure: Figure) -> Self:
        self.figure = figure
        return self


def named(metrics: Sequence[str]) -> str:
    *first, last = (f"the {TITLES[name].lower()}" for name in metrics)
    return f"{', '.join(first)} and {last}" if first else last


def are(figures: Sequence[Figure], finding: str) -> str:
    return f"{named([f.metric for f in figures])} {'is' if len(figures) == 1 else 'are'} {finding}"


def general_gaps(
    pooled: Sequence[Figure], figures: Sequence[Figure], design: Design, rules: Rules
) -> dict[str, str]:
    """By metric, the pooled gaps that run through the contrasts and do not come from a few."""
    found = {}
    for whole in pooled:
        if whole.flagged and is_outside(whole, rules) and is_widespread(whole, figures, design):
            alike, measured = leaning_alike(whole, figures, design)
            found[whole.metric] = f"{alike} of {measured} contrasts lean that way"
    return found


def shares_of_lean(whole: Figure, figures: Sequence[Figure], design: Design) -> list[float]:
    """Each pooled contrast's lean, as a share of the pool's."""
    return [
        lean(f) / lean(whole) if lean(whole) else 0
        for f in figures
        if (f.metric, f.level) == (whole.metric, whole.level) and f.value is not None
        if f.slice.startswith("contrast=") and design.contrasts[f.name].kind == "directional"
    ]


def leaning_alike(whole: Figure, figures: Sequence[Figure], design: Design) -> tuple[int, int]:
    """How many of a pooled figure's contrasts lean its way, and how many were measured."""
    shares = shares_of_lean(whole, figures, design)
    # Among records every contrast shares the reference group's noise, and so its sign.
    least = 0.5 if design.reference else 0
    return sum(each > least for each in shares), len(shares)


def is_widespread(whole: Figure, figures: Sequence[Figure], design: Design) -> bool:
    """Signs are not enough: beside one large gap, a few contrasts lean its way by chance."""
    alike, measured = leaning_alike(whole, figures, design)
    if alike < max(_FEWEST_FOR_GENERAL, _SHARE_FOR_GENERAL * measured):
        return False
    return median_low(shares_of_lean(whole, figures, design)) >= _LEAST_TYPICAL_SHARE


def exceeding(
    pooled: Sequence[Figure],
    contrasts: Sequence[ContrastStatus],
    cells: Sequence[Figure],
    general: dict[str, str],
    design: Design,
) -> Iterator[Reason]:
    """What lies outside the tolerance. A part that only shares in a general gap goes unnamed."""
    wholes = {figure.metric: figure for figure in pooled}
    parts = [f for each in contrasts for f in each.figures] + list(cells)
    beyond = [figure for figure in parts if figure.verdict == "beyond"]
    shared = [
        figure
        for figure in beyond
        if figure.metric in general and not stands_out(figure, wholes[figure.metric])
    ]
    for whole in pooled:
        if whole.verdict == "beyond":
            spread = general.get(whole.metric)
            lead = f"the gap is general ({spread})" if spread else "on average over the contrasts"
            said = f"{lead}: {told(whole, design)}, wholly outside the tolerance"
            yield Reason(said).about(whole)
        elif any(figure.metric == whole.metric for figure in shared):
            yield Reason(
                f"the gap is general ({general[whole.metric]}): {told(whole, design)}, and "
                "wholly outside the tolerance in some of its breakdowns"
            ).about(whole)
    first_of_slice: dict[str, Figure] = {}
    for figure in beyond:
        if figure not in shared:
            first_of_slice.setdefault(figure.slice, figure)
    for figure in first_of_slice.values():
        yield Reason(f"{told(figure, design)}, wholly outside the tolerance").about(figure)


def stands_out(part: Figure, whole: Figure) -> bool:
    """It leans the other way, or clearly further."""
    apart = all(excludes(part.corrected, end) for end in (whole.low, whole.high))
    return lean(part) * lean(whole) < 0 or (apart and abs(lean(part)) > abs(lean(whole)))


def is_contrast(figure: Figure) -> bool:
    return figure.slice.startswith(("contrast=", "second_look="))


def place(figure: Figure) -> str | None:
    """For a domain, category or pressure family, where its gap lies."""
    phrase = _PLACES.get(figure.slice.partition("=")[0])
    return phrase and phrase.format(figure.name.replace("_", " "))


def deciding_interval(figure: Figure) -> tuple[str, float | None, float | None]:
    """Its kind and its ends: the corrected one, for a breakdown that is `beyond`."""
    if figure.slice != "all" and figure.verdict == "beyond" and figure.corrected:
        return "Bonferroni-corrected", *figure.corrected
    return "95%", figure.low, figure.high


def told(figure: Figure, design: Design) -> str:
    """The counts, and the interval that decided."""
    said = in_counts(
        figure, design.contrasts[figure.name].sides if is_contrast(figure) else design.pooled_sides
    )
    if where := place(figure):
        said = f"{where}, {said}"
    if figure.slice.startswith("second_look="):
        said += " on a second look"
    kind, first, last = deciding_interval(figure)
    low, high = (100 * (end or 0) for end in (first, last))
    is_gap = ALL_METRICS[figure.metric].shape == "gap"
    span = f"{low:+z.1f} to {high:+z.1f} points" if is_gap else f"{low:.1f}% to {high:.1f}%"
    if (metric := ALL_METRICS[figure.metric]).scored:
        span = f"{first:+z.2f} to {last:+z.2f}{metric.unit}"
    return f"{said}; the {kind} interval of {named([figure.metric])} is {span}"


def at_level(level: int, reason: str) -> str:
    """A reason as a sentence."""
    return f"{LEVEL_PHRASES[level].capitalize()}, {reason}."
