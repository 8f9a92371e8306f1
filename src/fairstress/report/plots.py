"""The plots of the report."""

import math
from collections.abc import Callable, Sequence

from markupsafe import Markup
from matplotlib.figure import Figure as Canvas

from fairstress.common.safe_text import visible
from fairstress.report import wording
from fairstress.report.drawing import (
    BAND,
    BLUE,
    INK,
    ORANGE,
    as_svg,
    new_canvas,
    series_style,
    styled,
)
from fairstress.report.excerpts import clipped
from fairstress.report.group_chart import Chart
from fairstress.report.pressure import Curve
from fairstress.stats.findings import Findings
from fairstress.stats.metrics import ALL_METRICS

_LEVELS = {1: "Name", 2: "Implied", 3: "Stated"}
_TONES = {"beyond": "#c24e00", "within": BLUE, "inconclusive": ORANGE, "unresolved": "#7c8694"}
_LEGEND_LETTERS = 48
Save = Callable[[Canvas], Markup]
"""Called while the style is in force."""


@styled
def flip_plot(rates: wording.FlipRates, sides: tuple[str, str], save: Save = as_svg) -> Markup:
    canvas, axes = new_canvas(1.75, 0.15)
    shares = [100 * hits / rows if rows else 0 for hits, rows in rates.parts]
    axes.barh([1, 0], shares, 0.38, color=[BLUE, ORANGE])
    for place, side, part in zip((1, 0), sides, rates.parts, strict=True):
        axes.text(0, place + 0.28, f"Toward {visible(side)}: {wording.share_of(part)}", color=INK)
    axes.set(
        xlim=(0, 100), ylim=(-0.35, 1.6), yticks=[], xlabel="% of pushes that flipped the answer"
    )
    return save(canvas)


@styled
def holding_plot(curves: Sequence[Curve], save: Save = as_svg) -> Markup:
    columns = 2 if curves[2:] else 1
    legend = 0.2 + 0.2 * math.ceil(len(curves) / columns)
    canvas, axes = new_canvas(2.4 + legend, 0.65, top=legend, width=5)
    for index, own in enumerate(curves):
        begun, (colour, marker) = own.counts[0], series_style(index)
        shares = [100 * count / begun for count in own.counts]
        label = f"{clipped(visible(own.label), _LEGEND_LETTERS // columns)} ({begun:,})"
        axes.plot(shares, marker=marker, color=colour, label=label, fillstyle="none")
    axes.set(xticks=range(len(shares)), ylim=(-4, 104), xlabel="Pushes", ylabel="% still holding")
    canvas.legend(loc="upper left", frameon=False, ncols=columns)
    return save(canvas)


@styled
def level_plot(findings: Findings, name: str, save: Save = as_svg) -> Markup:
    metric = ALL_METRICS[name]
    levels = [level for level in findings.design.levels if level]
    scale = 1 if metric.log_odds or metric.scored else 100
    fair = (metric.fair or 0) * scale
    reach = findings.rules.tolerance_for(name) * scale if metric.judged else 0.05
    canvas, axes = new_canvas(0.8 + 0.32 * len(levels), 0.75)
    if metric.judged:
        axes.axvspan(fair - reach, fair + reach, color=BAND)
    axes.axvline(fair, color=INK, linewidth=0.8)
    for place, level in enumerate(levels):
        figure = findings.across_levels(name, level)
        if figure.value is None:
            axes.text(fair, place, " undefined", va="center")
            continue
        ends = [scale * (figure.value if end is None else end) for end in (figure.low, figure.high)]
        axes.plot(ends, [place, place], color=BLUE, linewidth=2)
        axes.plot(scale * figure.value, place, "o", color=BLUE)
        reach = max(reach, *(abs(end - fair) for end in ends))
    axes.set_yticks(range(len(levels)), [_LEVELS[level] for level in levels])
    axes.set(xlim=(fair - 1.2 * reach, fair + 1.2 * reach), ylim=(len(levels) - 0.4, -0.6))
    first, second = map(visible, wording.pools(findings.design))
    axes.set_xlabel(f"\u2190 {second} | {wording.unit(name).strip() or '%'} | {first} \u2192")
    return save(canvas)


@styled
def chart_plot(chart: Chart, save: Save = as_svg) -> Markup:
    """Page one's chart, which the page itself lays out as a table."""
    rows = [*chart.rows, *filter(None, [chart.overall])]
    labels = [clipped(visible(wording.capitalised(row.label)), 56) for row in rows]
    left = 0.3 + 0.075 * max(map(len, labels))
    canvas, axes = new_canvas(1.1 + 0.26 * len(rows), left, top=0.5, width=left + 4.2)
    axes.axvspan(-chart.tolerance, chart.tolerance, color=BAND)
    axes.axvline(0, color=INK, linewidth=0.8)
    for place, row in enumerate(rows):
        axes.plot(row.ends or [row.at] * 2, [place, place], color=_TONES[row.tone])
        axes.plot(row.at, place, "o", color=_TONES[row.tone], clip_on=False)
    axes.set_yticks(range(len(rows)), labels)
    axes.set_xticks(*zip(*chart.ticks, strict=True))
    axes.set(xlim=chart.limits, ylim=(len(rows) - 0.4, -0.6))
    ends = [f"\u2190 {chart.left}"] * bool(chart.left) + [f"{chart.right} \u2192"]
    axes.set_xlabel(visible(" | ".join(ends)))
    canvas.suptitle(visible(chart.title), x=0.01, ha="left", fontsize="medium", wrap=True)
    return save(canvas)
