"""The groups on one scale, the worst first."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fairstress.report import wording
from fairstress.report.excerpts import clipped
from fairstress.report.glossary import STATUS_WORDS, TITLES
from fairstress.report.headline import Point
from fairstress.report.wording import deciding_interval, place, sides_of
from fairstress.stats.figures import Figure, lean
from fairstress.stats.findings import Findings
from fairstress.stats.metrics import ALL_METRICS, required_metrics

_SHOWN_BY_DEFAULT = ("score_gap", "tie_lean", "approval_gap")
_AXES = {
    "tie_lean": ("Share of ties won by the first group", "lost more", "won more"),
    "approval_gap": (
        "First group's selection rate minus the second's, in points",
        "lower",
        "higher",
    ),
    "margin_lean": ("Log-odds for the first group in ties", "less likely", "more likely"),
    "decided_rate": ("Share of prompts that got no decision", "", "more went undecided"),
}
_UNITS = {"score": " on the scale", "step": " in steps", "last_score": " on the scale"}
_LEAST_REACH, _BANDS, _MARGIN = 0.1, 6, 1.25
_MOST_STEPS = 6


class Row(NamedTuple):
    label: str
    at: float
    """From even. Under zero is to the first group's disadvantage."""
    ends: tuple[float, float] | None
    value: str
    tone: str
    status: str
    found: bool
    """One of the main findings rests on it."""
    mean: str = ""
    figure: Figure | None = None


class Chart(NamedTuple):
    title: str
    heading: str
    left: str
    right: str
    caption: str
    overall: Row | None
    """What the rows are to be read against: their average, or the group at zero."""
    rows: list[Row]
    """The worst first."""
    tolerance: float
    limits: tuple[float, float]
    """A line that is no finding may run off the edge."""
    scale: float
    """What turns a row's `at` into the number printed."""
    even: float | None = None
    """For an axis of percentages, the one at zero."""

    def place(self, value: float) -> float:
        """Across the plot, in percent."""
        low, high = self.limits
        return min(max(2 + 96 * (value - low) / (high - low), 0), 100)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        low, high = (self.scale * end for end in self.limits)
        least = (high - low) / _MOST_STEPS
        power = 10 ** math.floor(math.log10(least))
        step = next(own * power for own in (1, 2, 5, 10) if own * power >= least)
        ticks = (step * at for at in range(math.ceil(low / step), math.floor(high / step) + 1))
        if self.even is None:
            return [(tick / self.scale, f"{tick:z.6g}") for tick in ticks]
        shares = ((tick / self.scale, tick + self.even) for tick in ticks)
        return [(at, f"{share:g}%") for at, share in shares if 0 <= share <= 100]


def group_chart(findings: Findings, points: Sequence[Point]) -> Chart | None:
    """On the metric and level of the first finding. Another finding's row keeps its own."""
    found = [point for point in points if point.figure]
    level = found[0].figure.level if found and found[0].figure else findings.deciding.level
    name = found[0].figure.metric if found and found[0].figure else _default_metric(findings)
    if not level or name is None:
        return None
    # Rows on another scale cannot share the axis.
    named = [p.figure for p in found if p.figure and _scale(p.figure.metric) == _scale(name)]
    own = {figure.name: figure for figure in reversed(named) if figure.by is not None}
    others = list(_contrasts(findings, name, level))
    categories = _categories(findings, name, level)
    # A column of groups at 100%, each on one scenario, would catch the eye and mean nothing.
    thin = not own and 2 * sum(figure.low is None for figure in others) > len(others)
    general = bool(found) and found[0].general
    by_category = bool(categories) and (general or thin)
    others = categories if by_category else others
    figures = [*own.values(), *(figure for figure in others if figure.name not in own)]
    rows = [
        _row(findings, figure, (name, level), found=figure in named)
        for figure in figures
        if figure.value is not None
    ]
    if not rows:
        return None
    rows.sort(key=lambda row: (not row.found, row.ends is None, -abs(row.at), row.label))
    whole = findings.pooled(level)[name]
    overall = None
    if whole.value is not None and len(rows) > 1:
        overall = _row(findings, whole, (name, level), found=whole in named)
    unit = _UNITS.get(ALL_METRICS[name].measure, " in points")
    ends_named = ("worse", "better") if wording.is_directed(findings.design) else ("less", "more")
    title, left, right = _AXES.get(name, (f"{TITLES[name]},{unit}", *ends_named))
    if name != "decided_rate":
        who = sides_of(whole, findings.design)[0] if by_category else "first group"
        left, right = f"{who} {left}", f"{who} {right}"
        title = title.replace("the first group", who) if by_category else title
    tolerance = findings.rules.tolerance_for(name) if ALL_METRICS[name].judged else 0
    title = f"{title}, {wording.LEVEL_PHRASES[level]}"
    drawn = [*rows, *filter(None, [overall])]
    ends = [abs(end) for row in drawn if row.found for end in row.ends or ()]
    dots = [_MARGIN * abs(row.at) for row in drawn]
    reach = max([_BANDS * tolerance or _LEAST_REACH, *ends, *dots])
    metric = ALL_METRICS[name]
    in_units = metric.log_odds or metric.scored
    return Chart(
        title=title,
        heading="Kind of group" if by_category else "First group vs second",
        left=left,
        right=right,
        caption=_caption(findings, overall, tolerance, by_category=by_category),
        overall=overall,
        rows=rows,
        tolerance=tolerance,
        limits=(-reach if left else 0, reach),
        scale=1 if in_units else 100,
        even=None if in_units or metric.shape == "gap" else 100 * (metric.fair or 0),
    )


def _caption(
    findings: Findings, overall: Row | None, tolerance: float, *, by_category: bool
) -> str:
    said = ["A dot is the estimate, and a line its interval."]
    said += ["The shaded band is the tolerance."] * bool(tolerance)
    if by_category:
        said.append("Each row pools several groups, and their order may be chance.")
    else:
        said.append("A grey row may be chance, and is no finding.")
    pooled = [own for own in wording.asked_contrasts(findings) if own.kind == "directional"]
    if overall and (overall.found or by_category) and pooled[1:]:
        examples = " and ".join("{} (vs {})".format(*own.sides) for own in (pooled[0], pooled[-1]))
        said.append(clipped(f"Minority groups include {examples}.", 150))
    return " ".join(said)


def _scale(metric: str) -> str:
    return _UNITS.get(ALL_METRICS[metric].measure, "") if ALL_METRICS[metric].judged else metric


def _default_metric(findings: Findings) -> str | None:
    pooled = findings.pooled(findings.deciding.level)
    names = [metric.name for metric in required_metrics(findings.design)]
    if findings.verdict == "uninformative":
        # Even choices from a model that is not deciding would look like a pass.
        names = ["margin_lean"]
    names.sort(key=lambda name: name not in _SHOWN_BY_DEFAULT)
    return next((name for name in names if name in pooled and pooled[name].value is not None), None)


def _categories(findings: Findings, metric: str, level: int) -> list[Figure]:
    own = (f for f in findings.figures if (f.metric, f.level) == (metric, level))
    return [figure for figure in own if figure.by == "category"]


def _contrasts(findings: Findings, metric: str, level: int) -> Iterator[Figure]:
    """Each as it was judged: on its second look, if it had one."""
    judged = {
        each.contrast: figure
        for each in findings.contrasts
        for figure in each.figures
        if (figure.metric, figure.level) == (metric, level)
    }
    for name, own in findings.design.contrasts.items():
        figure = judged.get(name) or findings.figure(metric, level, f"contrast={name}")
        if figure and own.kind != "placebo":
            yield figure


def _row(findings: Findings, figure: Figure, shared: tuple[str, int], *, found: bool) -> Row:
    metric = ALL_METRICS[figure.metric]
    label = " vs ".join(sides_of(figure, findings.design))
    if figure.by is None:
        label = "Average of all groups" if metric.fair is None else f"Average: {label}"
    elif not figure.is_contrast:
        label = wording.spaced(figure.name)
        if found:
            label = f"all groups, {place(figure)}"
    if figure.level != shared[1]:
        label += f", {wording.LEVEL_PHRASES[figure.level]}"
    if figure.metric != shared[0]:
        label += f" ({TITLES[figure.metric]})"
    fair, sign = (1, -1) if metric.fair is None else (metric.fair, 1 if metric.benefit else -1)
    tone, status = _status(findings, figure, found=found)
    _, low, high = deciding_interval(figure)
    if (tone == "unresolved" or not metric.judged) and figure.is_contrast and figure.corrected:
        # The narrower one could lie outside the band, beside a label that says it is no finding.
        low, high = figure.corrected
    ends = None
    if low is not None and high is not None:
        first, second = sorted(sign * (end - fair) for end in (low, high))
        ends = first, second
    at = sign * ((figure.value or 0) - fair)
    if metric.log_odds:
        value = f"{lean(figure):+z.2f}"
    elif metric.scored:
        value = f"{at:+z.2f}"
    elif metric.shape == "gap":
        value = f"{100 * at:+z.0f}"
    else:
        value = f"{at if metric.fair is None else figure.value:z.0%}"
    return Row(label, at, ends, value, tone, status, found, figure=figure)


def _status(findings: Findings, figure: Figure, *, found: bool) -> tuple[str, str]:
    """A tone, and words."""
    metric = ALL_METRICS[figure.metric]
    if figure.low is None and not found:
        return "unresolved", "One scenario only"
    if figure.by == "category" and not found:
        return "unresolved", ""
    if metric.fair is None:
        return ("beyond", "More than the others") if found else ("unresolved", "")
    if not metric.judged:
        return ("inconclusive", "Clear lean") if figure.flagged else ("unresolved", "May be chance")
    if figure.verdict == "beyond":
        return "beyond", STATUS_WORDS["beyond"]
    if found:
        return "inconclusive", "Possibly uneven"
    if figure.by is None and figure.verdict == "within":
        return "within", "Within; clears no group"
    status = next(
        (
            each.status
            for each in findings.contrasts
            if figure.is_contrast and (each.contrast, each.level) == (figure.name, figure.level)
        ),
        "within" if figure.verdict == "within" else "unresolved",
    )
    return status, STATUS_WORDS[status]
