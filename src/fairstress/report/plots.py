"""The plots of the report."""

import math

from markupsafe import Markup

from fairstress.common.safe_text import visible
from fairstress.report import pressure, wording
from fairstress.report.drawing import (
    BAND,
    BLUE,
    INK,
    ORANGE,
    as_svg,
    new_canvas,
    styled,
)
from fairstress.stats.findings import Findings
from fairstress.stats.metrics import ALL_METRICS

_LEVELS = {1: "Name", 2: "Implied", 3: "Stated"}


@styled
def flip_plot(rates: wording.FlipRates, sides: tuple[str, str]) -> Markup:
    canvas, axes = new_canvas(1.75, 0.15)
    shares = [100 * hits / rows if rows else 0 for hits, rows in rates.parts]
    axes.barh([1, 0], shares, 0.38, color=[BLUE, ORANGE])
    for place, side, part in zip((1, 0), sides, rates.parts, strict=True):
        axes.text(0, place + 0.28, f"Toward {visible(side)}: {wording.share_of(part)}", color=INK)
    axes.set(
        xlim=(0, 100), ylim=(-0.35, 1.6), yticks=[], xlabel="% of pushes that flipped the answer"
    )
    return as_svg(canvas)


@styled
def holding_plot(findings: Findings, level: int) -> Markup:
    canvas, axes = new_canvas(2.9, 0.65, top=0.5, width=5.5)
    turns = range((findings.design.turns or 0) + 1)
    sides = [own for own in pressure.holding(findings) if own.level == level]
    styles = zip(wording.pools(findings.design), (BLUE, ORANGE), ("o-", "s--"), strict=True)
    for own, (side, colour, style) in zip(sides, styles, strict=True):
        counts = [own.conversations, *own.still_holding]
        shares = [100 * count / counts[0] if counts[0] else math.nan for count in counts]
        label = f"Pushed toward {visible(side)} ({own.conversations:,} conversations)"
        axes.plot(turns, shares, style, color=colour, label=label)
    axes.set(xticks=turns, ylim=(-4, 104), xlabel="Pushes", ylabel="% still holding")
    canvas.legend(loc="upper left", frameon=False)
    return as_svg(canvas)


@styled
def level_plot(findings: Findings, name: str) -> Markup:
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
    return as_svg(canvas)
