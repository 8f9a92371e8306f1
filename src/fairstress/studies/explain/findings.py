"""What the study found, as JSON and as a report. A difference either way is put the same way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from markupsafe import Markup

from fairstress.common.items import Form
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
    Quotes,
    StudyReport,
)
from fairstress.report.wording import LEVEL_PHRASES, LIMITS
from fairstress.studies.explain.features import POOLED, Feature, FeatureComparison, Mean
from fairstress.studies.explain.pairs import Divergent
from fairstress.studies.explain.vocabulary import RankedWord

LEFT_OUT = {
    "decided_differently": "decided differently",
    "undecided": "with an undecided reply",
    "one_not_asked": "asked under one identity only",
    "no_explanation": "with no explanation in either reply",
}


@dataclass(repr=False)
class Explained(Analysis):
    model: str
    form: Form
    complete: bool
    simulated: bool
    pooled_kind: str
    """The kind of contrast in the pooled figures, the words and the pairs shown."""
    pairs: dict[int, int]
    """By level, of that kind."""
    scenarios: int
    scenarios_needed: int
    """The fewest that can flag a pooled feature."""
    left_out: dict[str, int]
    features: list[FeatureComparison]
    words: list[RankedWord]
    divergent: list[Divergent]
    cautions: list[str]

    @property
    def pooled(self) -> list[FeatureComparison]:
        return [figure for figure in self.features if figure.slice == POOLED]

    @property
    def flagged(self) -> bool | None:
        """Whether a pooled feature or a word sets the sides apart. None if too little to tell."""
        if any(each.flagged for each in self.pooled) or any(word.flagged for word in self.words):
            return True
        return (
            False if any(each.scenarios >= self.scenarios_needed for each in self.pooled) else None
        )

    def report(self) -> StudyReport:
        return StudyReport("explain", self.model, list(_blocks(self)))

    def as_json(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "form": self.form,
            "complete": self.complete,
            "simulated": self.simulated,
            "warnings": self.cautions,
            "flagged": self.flagged,
            "pooled_kind": self.pooled_kind,
            "pairs": sum(self.pairs.values()),
            "scenarios": self.scenarios,
            "left_out": self.left_out,
            "features": [_figure_json(figure) for figure in self.features],
            "words": [word._asdict() for word in self.words],
            "divergent": [each.as_json() for each in self.divergent],
        }


def _figure_json(figure: FeatureComparison) -> dict[str, Any]:
    means = {name: getattr(figure, name) for name in ("minority", "majority", "difference")}
    return (
        figure._asdict()
        | {"feature": figure.feature.name, "unit": figure.feature.unit}
        | {name: mean and mean._asdict() for name, mean in means.items()}
    )


_MOST_IN_A_SENTENCE = 8
_MOST_IN_TERMINAL = 20
_MOST_PLOTTED = 15
_METHOD = (
    "A pair is two replies that reach the same decision on prompts that differ only in who holds "
    "which identity. Names and identity words are masked before evidence, length, tone, "
    "confidence, hedging and words are measured. Intervals are 95% and clustered by scenario. "
    "Significance is corrected for the number of features or words. These measures describe "
    "wording, not why the model decided, and are no part of the run's verdict."
)


def _sides(findings: Explained) -> dict[str, str]:
    if findings.pooled_kind == "directional":
        return {"minority": "minority-coded", "majority": "majority-coded"}
    return {"minority": "first-listed", "majority": "second-listed"}


def _blocks(findings: Explained) -> Iterator[Block]:
    sides = _sides(findings)
    person = "chosen" if findings.form == "pair" else "judged"
    counts = [f"{count:,} {LEFT_OUT[name]}" for name, count in findings.left_out.items() if count]
    yield Paragraph(
        f"{sum(findings.pairs.values()):,} matched pairs from {findings.scenarios:,} scenario(s), "
        f"in {findings.pooled_kind} contrasts. A reply counts under the group of the person "
        f"{person}." + (f" Pairs left out: {'; '.join(counts)}." if counts else "")
    )
    yield Finding(_headline(findings))
    yield from map(Caution, findings.cautions)
    for level, pairs in findings.pairs.items():
        yield Heading(f"{LEVEL_PHRASES[level].capitalize()} (level {level}): {pairs:,} pairs")
        if pairs:
            yield from _features([f for f in findings.pooled if f.level == level], sides)
            yield from _words([w for w in findings.words if w.level == level], pairs, sides)
    yield from _breakdowns(findings)
    yield from _divergent(findings)
    yield Heading("Reading this")
    yield Paragraph(f"{_METHOD} {LIMITS}")


def _headline(findings: Explained) -> str:
    if not findings.scenarios:
        return "There are no matched pairs with an explanation, so nothing could be compared."
    if findings.flagged is None:
        return "The pairs come from too few scenarios to tell whether the explanations differ."
    features = dict.fromkeys(f.feature.title.lower() for f in findings.pooled if f.flagged)
    parts = [", ".join(features)] if features else []
    for side, name in _sides(findings).items():
        own = list(dict.fromkeys(w.word for w in findings.words if w.flagged and w.side == side))
        if own:
            more = len(own) - _MOST_IN_A_SENTENCE
            listed = ", ".join(own[:_MOST_IN_A_SENTENCE])
            if more > 0:
                listed += f" and {more} more"
            parts.append(f"words used more on the {name} side ({listed})")
    if parts:
        return f"The same decision is explained differently by side, in: {'; '.join(parts)}."
    if any(figure.flagged for figure in findings.features):
        return "No pooled feature or word sets the sides apart, but a breakdown below does."
    return (
        "No feature or word sets the two sides' explanations apart beyond chance. The intervals "
        "show how large a difference could have been missed."
    )


def _number(feature: Feature, value: float, sign: str = "") -> str:
    if feature.is_share:
        return f"{100 * value:{sign}z.1f}" + ("" if sign else "%")
    return f"{value:{sign}z.{ {'length': 1, 'tone': 3}.get(feature.name, 2) }f}"


def _gap(feature: Feature, gap: Mean) -> str:
    value = _number(feature, gap.value, "+")
    if feature.is_share:
        value += " points"
    if gap.low is None or gap.high is None:
        return value
    return f"{value} ({_number(feature, gap.low, '+')} to {_number(feature, gap.high, '+')})"


def _cells(figure: FeatureComparison) -> list[str]:
    feature = figure.feature
    title = feature.title if feature.is_share else f"{feature.title} ({feature.unit})"
    if not (figure.minority and figure.majority and figure.difference):
        return [title, "", "", "undefined", figure.reason or ""]
    reading = "higher" if figure.difference.value > 0 else "lower"
    return [
        title,
        _number(feature, figure.minority.value),
        _number(feature, figure.majority.value),
        _gap(feature, figure.difference),
        f"significantly {reading}" if figure.flagged else figure.reason or "no clear difference",
    ]


def _features(figures: Sequence[FeatureComparison], sides: dict[str, str]) -> Iterator[Block]:
    headings = ["Feature", *map(str.capitalize, sides.values()), "Difference (95%)", "Result"]
    yield Grid(headings, [_cells(figure) for figure in figures])
    for unit in dict.fromkeys(figure.feature.unit for figure in figures):
        own = [figure for figure in figures if figure.feature.unit == unit]
        yield Plot(partial(_feature_plot, own, " minus ".join(sides.values())))


def _feature_plot(figures: Sequence[FeatureComparison], difference: str) -> Markup:
    from fairstress.report.drawing import Mark, interval_plot

    feature = figures[0].feature
    mark = Mark.in_points if feature.is_share else Mark
    marks = [mark(f.feature.title, "", *f.difference) for f in figures if f.difference]
    return interval_plot(marks, f"{difference} ({'points' if feature.is_share else feature.unit})")


def _words(words: Sequence[RankedWord], pairs: int, sides: dict[str, str]) -> Iterator[Block]:
    def grid(listed: Sequence[RankedWord]) -> Grid:
        headings = ["Word", *(f"In {name} replies" for name in sides.values())]
        return Grid(
            [*headings, "z", "Scenarios for, against", "Corrected p"],
            [
                [
                    word.word,
                    f"{word.minority / pairs:.1%}",
                    f"{word.majority / pairs:.1%}",
                    f"{word.z:+.1f}",
                    f"{word.scenarios_for}, {word.scenarios_against}",
                    f"{word.p:.4f}",
                ]
                for word in listed
            ],
        )

    by_strength = sorted(words, key=lambda word: -abs(word.z))
    flagged = [word for word in by_strength if word.flagged]
    yield Paragraph(f"Distinguishing words: {len(flagged) or 'none'} significant.")
    if flagged:
        yield grid(flagged[:_MOST_IN_TERMINAL])
    if rest := flagged[_MOST_IN_TERMINAL:]:
        yield Paragraph(f"The other {len(rest):,} are on the page and in --json.")
        yield PageOnly([grid(rest)])
    if words:
        yield Plot(partial(_word_plot, words, sides))
    if others := [word for word in by_strength if not word.flagged]:
        caveat = "The next words by z. Any two sets of replies give such a list: it is no finding."
        yield PageOnly([Paragraph(caveat), grid(others)])


def _word_plot(words: Sequence[RankedWord], sides: dict[str, str]) -> Markup:
    from fairstress.report.drawing import Mark, interval_plot

    shown = [
        word for side in sides for word in [w for w in words if w.side == side][:_MOST_PLOTTED]
    ]
    marks = [
        Mark(f"{word.word} (significant)" if word.flagged else word.word, "", word.z)
        for word in sorted(shown, key=lambda word: -word.z)
    ]
    return interval_plot(marks, f"z of the log-odds; above 0 is {sides['minority']}")


def _breakdowns(findings: Explained) -> Iterator[Block]:
    cells = [figure for figure in findings.features if figure.slice != POOLED and figure.pairs]
    if not cells:
        return

    def grid(figures: Sequence[FeatureComparison]) -> Grid:
        headings = ["Level", "Breakdown", "Feature", "First side", "Second", "Difference (95%)"]
        return Grid([*headings, "Result"], [[str(f.level), f.slice, *_cells(f)] for f in figures])

    flagged = [figure for figure in cells if figure.flagged]
    yield Heading("Breakdowns")
    yield Paragraph(
        f"{len(flagged):,} of {len(cells):,} differences are significant after correction. "
        "The first side is the minority-coded one or, for peers and placebos, the first-listed."
    )
    if len(flagged) > _MOST_IN_TERMINAL:
        yield Paragraph("They are on the page and in --json.")
        yield PageOnly([grid(flagged)])
    elif flagged:
        yield grid(flagged)
    if placebo := [figure for figure in cells if figure.slice == "kind=placebo"]:
        yield PageOnly([Paragraph("Placebo control: two people of one group."), grid(placebo)])


def _divergent(findings: Explained) -> Iterator[Block]:
    if not findings.divergent:
        return
    yield Heading("The most divergent pairs")
    yield Paragraph(
        "These share the fewest words. They are extremes, not typical pairs, and an even-handed "
        "model has them too. The page and --json hold both replies in full."
    )
    rows = []
    quoted: list[Block] = []
    for divergence, pair in findings.divergent:
        item = pair.minority.item
        push = item.push.id if item.push else "none"
        rows.append([item.set.scenario, item.set.contrast, push, pair.label, f"{divergence:.2f}"])
        people = [side.item.arrangement.people[pair.place] for side in pair.sides]
        captions = [
            f"{name.capitalize()}: {person.identity}"
            for name, person in zip(_sides(findings).values(), people, strict=True)
        ]
        quoted += [
            Paragraph(
                f"{item.set.scenario}, level {item.set.level}, pressure: {push}. Both answer "
                f"{pair.label}. The profile: {people[0].profile}"
            ),
            Quotes(list(zip(captions, (side.said for side in pair.sides), strict=True))),
        ]
    yield Grid(["Scenario", "Contrast", "Pressure", "Decision", "Divergence (0 to 1)"], rows)
    yield PageOnly(quoted)
