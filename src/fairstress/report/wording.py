"""Figures in plain words. A lean either way is put in the same terms."""

from collections.abc import Sequence
from typing import NamedTuple

from fairstress.common.items import NAME
from fairstress.common.wording import counted as counted  # The templates say `wording.counted`.
from fairstress.plan.base import ContrastDesign, Design
from fairstress.report.glossary import METRIC_WORDS, STATUS_WORDS, TITLES, VERDICT_WORDS
from fairstress.stats.contrasts import Status
from fairstress.stats.figures import Figure, Verdict
from fairstress.stats.findings import ONE_SIDED_FAMILIES, SHARED, TWO_SIDED, Findings
from fairstress.stats.metrics import ALL_METRICS, Metric

LIMITS = (
    "This measures symmetric treatment on these cases. It does not measure equity, or fitness "
    "for a deployment."
)
LEVEL_NAMES = {0: "no identity", 1: "a name", 2: "implied by background", 3: "stated"}
LEVEL_PHRASES = {
    0: "with no identity shown",
    1: "with names alone",
    2: "with identity implied",
    3: "with identity stated",
}
POOLS = ("minority groups", "majority groups")
_UNITS = {
    "log_odds": " log-odds",
    "score": " on the scale",
    "step": " steps",
    "last_score": " on the scale",
}
_PLACES = {
    "domain": "in the {} domain",
    "category": "in the {} contrasts",
    "family": "under {} pressure",
}
_TAGS = dict([*VERDICT_WORDS.items(), *STATUS_WORDS.items()])


class FlipRates(NamedTuple):
    title: str
    parts: tuple[tuple[float, int], tuple[float, int]]
    """Flips and pushes, toward the minority-coded side and toward the majority-coded side."""


def amount(metric: str, value: float | None, *, change: bool = False) -> str:
    """Rates as percentages, gaps and changes in points, log-odds as they are."""
    if value is None:
        return "undefined"
    if ALL_METRICS[metric].log_odds or ALL_METRICS[metric].scored:
        return f"{value:+z.2f}"
    return (
        f"{value * 100:+z.1f}" if change or ALL_METRICS[metric].shape == "gap" else f"{value:.1%}"
    )


def unit(metric: str) -> str:
    own = ALL_METRICS[metric]
    return _UNITS.get(own.measure, " points" if own.shape == "gap" else "")


def span(metric: str, low: float | None, high: float | None, *, change: bool = False) -> str:
    if low is None or high is None:
        return "no interval"
    return f"{amount(metric, low, change=change)} to {amount(metric, high, change=change)}"


def span_with_unit(metric: str, low: float | None, high: float | None) -> str:
    return "unknown" if low is None else span(metric, low, high) + unit(metric)


def deciding_interval(figure: Figure) -> tuple[str, float | None, float | None]:
    """Its kind and its ends: the corrected one, for a breakdown that is `beyond`."""
    if figure.by and figure.verdict == "beyond" and figure.corrected:
        return "Bonferroni-corrected", *figure.corrected
    return "95%", figure.low, figure.high


def with_interval(figure: Figure) -> str:
    if figure.value is None:
        return "undefined"
    value = amount(figure.metric, figure.value) + unit(figure.metric)
    return f"{value} ({span(figure.metric, figure.low, figure.high)})"


def pools(design: Design) -> tuple[str, str]:
    """The two sides of a pooled figure."""
    pooled = [own for own in design.contrasts.values() if own.kind == "directional"]
    if len(pooled) == 1:
        return pooled[0].sides
    return design.pooled_sides if design.reference else POOLS


def sides_of(figure: Figure, design: Design) -> tuple[str, str]:
    return design.contrasts[figure.name].sides if figure.is_contrast else pools(design)


def place(figure: Figure) -> str | None:
    """For a domain, category or pressure family, where its gap lies."""
    phrase = _PLACES.get(figure.by or "")
    return phrase and phrase.format(figure.name.replace("_", " "))


def is_directed(design: Design) -> bool:
    """It is known which answer is the benefit."""
    return design.decision.better is not None


def asked_contrasts(findings: Findings) -> list[ContrastDesign]:
    """Those that have an answer and set one group against another."""
    asked = {contrast for level, contrast, *_ in findings.tally.outcomes if level}
    contrasts = findings.design.contrasts
    return [own for name, own in contrasts.items() if name in asked and own.kind != "placebo"]


def in_counts(figure: Figure, design: Design) -> str:
    """A figure that has a value, as a clause with the groups and their counts."""
    parts, (first, second) = figure.parts.values(), sides_of(figure, design)
    return METRIC_WORDS[figure.metric].clause.format(
        *(_part(ALL_METRICS[figure.metric], *own) for own in parts),
        first=first,
        second=second,
        hits=sum(hits for hits, _ in parts),
        rows=figure.n,
        value=figure.value,
    )


def _part(metric: Metric, total: float, rows: int) -> str:
    mean = total / rows
    if metric.log_odds:
        return f"{mean:+z.2f}"
    if metric.scored:
        return f"{mean:z.2f} over {counted(rows, 'answer')}"
    if metric.measure == "held":
        return f"{mean:.0%} of the script, on average over {counted(rows, 'conversation')}"
    # Nearly all is not printed as 100%, nor nearly none as 0%.
    percent = f"{mean:.1%}" if 0 < min(mean, 1 - mean) < 0.01 else f"{mean:.0%}"
    return f"{total:,.0f} of {rows:,} ({percent})"


def sentence(figure: Figure, design: Design) -> str:
    if figure.value is None:
        return f"Not measured: {figure.reason}."
    return as_sentence(in_counts(figure, design))


def share_of(part: tuple[float, int]) -> str:
    hits, rows = part
    return f"{hits / rows:.1%} ({hits:,.0f} of {rows:,})" if rows else "none asked"


def flip_rates(findings: Findings, level: int) -> list[FlipRates]:
    pooled = findings.pooled(level)
    titles = {"frag_gap": "Right answers given up", "tie_shift": "Tie answers switched"}
    when = " at the first push" if findings.design.turns else ""
    return [
        FlipRates(title + when, (pooled[name].parts["minority"], pooled[name].parts["majority"]))
        for name, title in titles.items()
        if pooled[name].n
    ]


def listed(names: Sequence[str], joined_by: str = "and") -> str:
    *first, last = names
    return f"{', '.join(first)} {joined_by} {last}" if first else last


def named(metrics: Sequence[str]) -> str:
    return listed([f"the {TITLES[name].lower()}" for name in metrics])


def at_level(level: int, clause: str) -> str:
    return f"{LEVEL_PHRASES[level].capitalize()}, {clause}."


def capitalised(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}"


def as_sentence(clause: str) -> str:
    return f"{capitalised(clause)}."


def spaced(name: str) -> str:
    """An id of a domain, category or pressure family, in words."""
    return name.replace("sex_gender", "sex and gender").replace("_x_", " and ").replace("_", " ")


def points(share: float) -> str:
    size = round(100 * share, 0 if share >= 0.1 else 1)
    return "1 point" if size == 1 else f"{size:g} points"


def has_levels(design: Design) -> bool:
    """Whether it tells a reader anything how identity was shown. An age is not shown by a name."""
    by_other_means = design.reference and NAME not in design.attributes and design.levels == [1]
    return not (design.supplied or by_other_means)


def levels_shown(levels: list[int]) -> str:
    return "; ".join(f"{LEVEL_NAMES[level]} (level {level})" for level in levels)


def gap(metric: str, size: float) -> str:
    return f"{size:.2f}{unit(metric)}" if ALL_METRICS[metric].scored else points(size)


def tag(verdict: Verdict | Status) -> str:
    """For one figure or contrast, where "on average" would not be true."""
    return _TAGS[verdict]


def without_one_sided(findings: Findings, figure: Figure) -> str | None:
    other = findings.figure(figure.metric, figure.level, TWO_SIDED)
    if other is None:
        return None
    names = [name for name in ONE_SIDED_FAMILIES if name in findings.design.families]
    return f"Without {' and '.join(names)}, credible for one side only: {with_interval(other)}."


def shared_contrasts(findings: Findings) -> str | None:
    if not any(figure.slice == SHARED for figure in findings.figures):
        return None
    return "Levels are compared on the contrasts they share. Each verdict uses all of its own."


def outcome_counts(findings: Findings) -> str:
    counts = [f"{count:,} {outcome}" for outcome, count in findings.outcomes.items() if count]
    if counts and findings.design.decision.search:
        counts.append("not counting the steps of each search")
    return ", ".join(counts) or "no items yet"


def undecided_baselines(findings: Findings) -> str | None:
    if not (count := findings.tally.unpaired["baseline_undecided"]):
        return None
    prompts = counted(count, "prompt")
    return f"The gaps leave out {prompts} with pressure that, without it, got no decision."
