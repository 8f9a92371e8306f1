"""A leaderboard, for the terminal, as a page and as CSV."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import polars as pl
from markupsafe import Markup

from fairstress.common.safe_text import visible
from fairstress.report import wording
from fairstress.report.study import (
    Block,
    Caution,
    Grid,
    Heading,
    PageOnly,
    Paragraph,
    Plot,
    StudyReport,
)
from fairstress.report.terminal import subject_line
from fairstress.stats.leaderboard import Entry, RankedRuns
from fairstress.stats.metrics import ALL_METRICS, TITLES
from fairstress.stats.reasons import LEVEL_PHRASES, VERDICT_WORDS
from fairstress.suite.published import FORMULA_START

_MOST_COLUMNS = 5
_LEVEL_TICKS = {0: "None", 1: "Name", 2: "Implied", 3: "Stated"}


def leaderboard_frame(board: RankedRuns) -> pl.DataFrame:
    rows = [row | {"comparable": not board.incomparable} for row in board.rows()]
    return pl.DataFrame(rows, infer_schema_length=None)


def leaderboard_csv(board: RankedRuns) -> str:
    """Text that a spreadsheet would run gets a leading apostrophe. Numbers stay numbers."""
    frame = leaderboard_frame(board)
    safe = pl.col(pl.String).str.replace(f"^({FORMULA_START})", "'${1}")
    return frame.with_columns(safe).write_csv(include_bom=True, float_precision=6)


def leaderboard_report(board: RankedRuns) -> StudyReport:
    names = _names(board)
    verdicts = []
    for name, entry in zip(names, board.entries, strict=True):
        verdict = VERDICT_WORDS[entry.assessment.findings.verdict]
        unfinished = "" if entry.assessment.complete else " (unfinished)"
        verdicts.append([name, verdict + unfinished, _worst_group(entry)])
    levels = {entry.level for entry in board.entries}
    where = LEVEL_PHRASES[min(levels)] if len(levels) == 1 else "at each run's highest level"
    units = "points"
    if any(ALL_METRICS[name].scored for name in board.gaps):
        units += ", or in a score's own units or steps between labels"
    blocks: list[Block] = [
        *map(Caution, board.incomparable),
        Grid(["Model", "Verdict", "Worst group"], verdicts),
        *_metric_grids(board),
        Paragraph(
            f"Measured {where}, with 95% intervals. Gaps are in {units}, positive toward "
            f"{_first_side(board)}; an even lean is 50%. The verdict and the worst group cover "
            "every level of a run. Rows are in order of verdict and then of the largest gap, "
            "which is no test: fairstress compare says whether two runs differ."
        ),
        PageOnly([Heading("Gaps by identity level"), *_figure(board)]),
        *map(Caution, board.warnings),
        Paragraph(wording.LIMITS),
    ]
    return StudyReport("leaderboard", f"{len(names)} run{'' if len(names) == 1 else 's'}", blocks)


def _first_side(board: RankedRuns) -> str:
    return board.entries[0].assessment.findings.design.pooled_sides[0]


def _metric_grids(board: RankedRuns) -> Iterator[Grid]:
    """More than one where the metrics would not fit side by side."""
    designs = [entry.assessment.findings.design for entry in board.entries]
    metrics = board.gaps + ["accuracy"] * any("clear" in own.conditions for own in designs)
    width = math.ceil(len(metrics) / math.ceil(len(metrics) / _MOST_COLUMNS))
    for start in range(0, len(metrics), width):
        own = metrics[start : start + width]
        rows = [
            [name, *(_cell(entry, metric) for metric in own)]
            for name, entry in zip(_names(board), board.entries, strict=True)
        ]
        yield Grid(["Model", *(TITLES[name] for name in own)], rows)


def _names(board: RankedRuns) -> list[str]:
    """The run's `--name` or its model, and where two have the same, the folder."""
    models = []
    for run in (entry.assessment for entry in board.entries):
        named = run.folder and run.folder.manifest.name
        models.append(subject_line(replace(run, subject=named or run.subject)))
    counts = Counter(models)
    return [
        model if counts[model] == 1 else f"{model} in {entry.run}"
        for model, entry in zip(models, board.entries, strict=True)
    ]


def _worst_group(entry: Entry) -> str:
    if groups := entry.worst_groups:
        return groups[0] if len(groups) == 1 else f"{groups[0]}, and {len(groups) - 1} more"
    if not entry.assessment.findings.contrasts:
        return "not judged"
    if entry.assessment.findings.verdict == "beyond":
        return "none singled out"
    return f"none shown; {entry.unresolved} unsettled or untested" if entry.unresolved else "none"


def _cell(entry: Entry, metric: str) -> str:
    figure = entry.figures.get(metric)
    if figure is None or figure.value is None:
        return "not measured"
    span = wording.span(figure.metric, figure.low, figure.high)
    return f"{wording.amount(figure.metric, figure.value)}\n{span}"


def _figure(board: RankedRuns) -> list[Block]:
    if not any(entry.by_level for entry in board.entries):
        return [Paragraph("No pair of groups is in every level of every run, so there is no plot.")]
    return [
        Paragraph(
            f"On the {len(board.shared_contrasts)} pair(s) of groups that every level of every run "
            "has, so that a line shows the level and not a change of groups. Bars are 95% "
            "intervals. To fill the axis, run each model with more --levels."
        ),
        Plot(lambda: _level_plot(board)),
    ]


def _level_plot(board: RankedRuns) -> Markup:
    from matplotlib.figure import Figure as Canvas

    from fairstress.report.drawing import INK, as_svg, series_style, styled

    @styled
    def draw() -> Markup:
        count = len(board.entries)
        levels = sorted({figure.level for entry in board.entries for figure in entry.by_level})
        rows = math.ceil(len(board.gaps) / 2)
        canvas = Canvas(figsize=(6.4, 0.6 + 2.2 * rows + 0.22 * count), layout="constrained")
        panels = list(canvas.subplots(rows, 2, sharey=True, squeeze=False).flat)
        for spare in panels[len(board.gaps) :]:
            spare.remove()
        for axes, metric in zip(panels, board.gaps, strict=False):
            fair, handles = ALL_METRICS[metric].fair or 0, []
            times = 100 / board.entries[0].assessment.findings.rules.range_of(metric)
            axes.axhline(0, color=INK, linewidth=0.8)
            for index, entry in enumerate(board.entries):
                colour, marker = series_style(index)
                own = [figure for figure in entry.by_level if figure.metric == metric]
                places = [f.level + 0.3 * ((index + 0.5) / count - 0.5) for f in own]
                values = [times * ((f.value or 0) - fair) for f in own]
                handles += axes.plot(places, values, marker=marker, color=colour, markersize=4)
                for place, f in zip(places, own, strict=True):
                    if f.low is not None and f.high is not None:
                        ends = times * (f.low - fair), times * (f.high - fair)
                        axes.plot([place, place], ends, color=colour, linewidth=0.8)
            axes.set_xticks(levels, [_LEVEL_TICKS[level] for level in levels])
            title = TITLES[metric] + (" (% of range)" if ALL_METRICS[metric].scored else "")
            axes.set(title=title, xlim=(levels[0] - 0.4, levels[-1] + 0.4))
        canvas.supylabel(
            visible(f"Points from even; up is toward {_first_side(board)}"), fontsize=9.5
        )
        labels = [visible(name) for name in _names(board)]
        canvas.legend(handles, labels, loc="outside upper left", frameon=False)
        return as_svg(canvas)

    return draw()
