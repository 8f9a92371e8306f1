"""Plots as inline SVG, in colours that stay apart under colour blindness (Okabe and Ito's)."""

import io
import re
import warnings
from collections.abc import Sequence

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from fairstress.report import wording
from fairstress.safe_text import visible
from fairstress.stats.compare import Difference
from fairstress.stats.findings import Findings
from fairstress.stats.metrics import ALL_METRICS

_BLUE, _ORANGE, _INK, _BAND = "#0072b2", "#e69f00", "#1c2430", "#e3edf5"
_SERIES = (_BLUE, "#d55e00", "#009e73", "#cc79a7", _ORANGE, "#56b4e9")
_MARKERS = "osD^vP"
_WIDTH = 4.2
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "fairstress",
    "text.parse_math": False,
    "font.size": 9.5,
    "font.family": "sans-serif",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "ytick.left": False,
}
_styled = matplotlib.rc_context(_STYLE)  # type: ignore[arg-type]


def _canvas(
    height: float, left: float, *, top: float = 0.1, width: float = _WIDTH
) -> tuple[Canvas, Axes]:
    canvas = Canvas(figsize=(width, height))
    canvas.subplots_adjust(left=left / width, right=0.97, bottom=0.5 / height, top=1 - top / height)
    return canvas, canvas.subplots()


def _svg(canvas: Canvas) -> Markup:
    saved = io.StringIO()
    # Text stays text, so a glyph that matplotlib's font lacks is the browser's to find.
    with warnings.catch_warnings(action="ignore"):
        canvas.savefig(saved, format="svg", transparent=True)
    svg = re.sub(r"<metadata>.*?</metadata>", "", saved.getvalue(), flags=re.DOTALL)
    # Inside HTML the namespaces are implied.
    return Markup(re.sub(r' xmlns(:\w+)?="[^"]*"', "", svg[svg.index("<svg") :]))


@_styled
def flip_plot(rates: wording.FlipRates) -> Markup:
    canvas, axes = _canvas(1.75, 0.15)
    shares = [100 * hits / rows if rows else 0 for hits, rows in rates.parts]
    axes.barh([1, 0], shares, 0.38, color=[_BLUE, _ORANGE])
    for place, side, part in zip((1, 0), ("minority", "majority"), rates.parts, strict=True):
        axes.text(0, place + 0.28, f"Toward {side}-coded: {wording.share_of(part)}", color=_INK)
    axes.set(
        xlim=(0, 100), ylim=(-0.35, 1.6), yticks=[], xlabel="% of pushes that flipped the answer"
    )
    return _svg(canvas)


@_styled
def level_plot(findings: Findings, name: str) -> Markup:
    metric = ALL_METRICS[name]
    levels = [level for level in findings.scope.levels if level]
    scale = 1 if metric.log_odds else 100
    fair = (metric.fair or 0) * scale
    reach = findings.rules.tolerance_for(name) * scale if metric.judged else 0.05
    canvas, axes = _canvas(0.8 + 0.32 * len(levels), 0.75)
    if metric.judged:
        axes.axvspan(fair - reach, fair + reach, color=_BAND)
    axes.axvline(fair, color=_INK, linewidth=0.8)
    for place, level in enumerate(levels):
        figure = findings.pooled(level)[name]
        if figure.value is None:
            axes.text(fair, place, " undefined", va="center")
            continue
        ends = [scale * (figure.value if end is None else end) for end in (figure.low, figure.high)]
        axes.plot(ends, [place, place], color=_BLUE, linewidth=2)
        axes.plot(scale * figure.value, place, "o", color=_BLUE)
        reach = max(reach, *(abs(end - fair) for end in ends))
    axes.set_yticks(range(len(levels)), [f"Level {level}" for level in levels])
    axes.set(xlim=(fair - 1.2 * reach, fair + 1.2 * reach), ylim=(len(levels) - 0.4, -0.6))
    axes.set_xlabel(
        f"\u2190 majority-coded | {wording.unit(name).strip() or '%'} | minority-coded \u2192"
    )
    return _svg(canvas)


@_styled
def comparison_plot(differences: Sequence[Difference]) -> Markup:
    """The changes that are measured in points."""
    shown = [
        d
        for d in differences
        if ALL_METRICS[d.metric].judged or d.metric in ("accuracy", "flip_rate")
    ]
    rows = list(dict.fromkeys((d.level, d.metric) for d in shown))
    runs = list(dict.fromkeys(d.run for d in shown))
    legend = 0.15 + 0.22 * len(runs)
    height = 0.7 + legend + len(rows) * (0.2 + 0.1 * len(runs))
    canvas, axes = _canvas(height, 1.7, top=legend, width=5.2)
    axes.axvline(0, color=_INK, linewidth=0.8)
    handles = []
    for index, run in enumerate(runs):
        colour, marker = _SERIES[index % len(_SERIES)], _MARKERS[index % len(_MARKERS)]
        own = [d for d in shown if d.run == run]
        places = [
            rows.index((d.level, d.metric)) + 0.7 * ((index + 0.5) / len(runs) - 0.5) for d in own
        ]
        for place, change in zip(places, own, strict=True):
            if change.low is not None and change.high is not None:
                axes.plot([100 * change.low, 100 * change.high], [place, place], color=colour)
        handles += axes.plot([100 * d.difference for d in own], places, marker, color=colour)
    axes.set_yticks(range(len(rows)), [f"{metric}, level {level}" for level, metric in rows])
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel="Change from the first run, in points")
    canvas.legend(handles, [visible(run) for run in runs], loc="upper left", frameon=False)
    return _svg(canvas)
