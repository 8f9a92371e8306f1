"""A run's figures as SVG, PDF and PNG, and its tables as LaTeX, for a paper or a slide."""

import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from markupsafe import Markup
from matplotlib.figure import Figure as Canvas

from fairstress.common.safe_text import visible
from fairstress.files.writing import write_asked_for
from fairstress.report import plots, pressure, rates, standings, tables, wording
from fairstress.report.assessment import Assessment
from fairstress.report.group_chart import group_chart
from fairstress.report.headline import main_points
from fairstress.report.study import Grid
from fairstress.stats.metrics import headline_metrics

_FORMATS, _DOTS_AN_INCH = ("svg", "pdf", "png"), 300
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
)


def write_figures(assessment: Assessment, folder: Path) -> list[Path]:
    written: list[Path] = []

    def write(name: str, suffix: str, content: str | bytes) -> None:
        # Two titles may differ only in what a file's name cannot hold.
        stem = re.sub(r"\W+", "-", name.lower()).strip("-")[:120]
        path = folder / f"{stem}.{suffix}"
        written.append(path.with_stem(f"{stem}-{len(written)}") if path in written else path)
        write_asked_for(written[-1], content)

    def save(name: str, canvas: Canvas) -> Markup:
        if assessment.simulated:
            canvas.text(0.005, 0.005, "Simulated", fontsize="x-small")
        for suffix in _FORMATS:
            content = io.BytesIO()
            with warnings.catch_warnings(action="ignore"):
                canvas.savefig(content, format=suffix, dpi=_DOTS_AN_INCH)
            write(name, suffix, content.getvalue())
        return Markup()

    for name, draw in _figures(assessment):
        draw(partial(save, name))
    for name, grid in _tables(assessment):
        if grid.rows:
            write(name, "tex", latex(grid, f"{assessment.subject}: {name}"))
    return written


def _figures(assessment: Assessment) -> Iterator[tuple[str, Callable[[plots.Save], object]]]:
    findings = assessment.findings
    design, level = findings.design, findings.deciding.level
    for title, curves in pressure.holding(findings, assessment.answers).items():
        yield title, partial(plots.holding_plot, curves)
    if findings.paired:
        for subject in standings.subjects(findings):
            titled = subject.chart._replace(title=standings.groups_caption(subject))
            yield subject.title, partial(plots.chart_plot, titled)
        return
    if not level:
        return
    if chart := group_chart(findings, main_points(findings)):
        yield "groups", partial(plots.chart_plot, chart)
    for metric in headline_metrics(design):
        yield metric.name, partial(plots.level_plot, findings, metric.name)
    for flips in wording.flip_rates(findings, level):
        yield flips.title, partial(plots.flip_plot, flips, wording.pools(design))


def _tables(assessment: Assessment) -> Iterator[tuple[str, Grid]]:
    findings = assessment.findings
    if grid := rates.run_grid(findings):
        yield "selection rates", grid
    for subject in standings.subjects(findings):
        yield subject.title, standings.groups_grid(subject)
        yield from ((f"{subject.title}: pairs, {own.title}", own.pairs) for own in subject.series)
    if findings.paired:
        yield "answers", tables.answers_grid(assessment.answers)
    else:
        yield "metrics", tables.metrics_grid(findings)
        # Without the sentences, which no page would be wide enough for.
        headings, rows = tables.contrasts_grid(findings)
        yield "contrasts", Grid(headings[:-1], [row[:-1] for row in rows])


def latex(grid: Grid, about: str) -> str:
    """A `tabular` for the booktabs package."""

    def one_line(text: str) -> str:
        return " ".join(visible(text).split())

    def line(cells: Sequence[str]) -> str:
        return " & ".join(one_line(cell).translate(_LATEX) for cell in cells) + r" \\"

    return "\n".join(
        [
            f"% {one_line(about).translate(_LATEX)}",
            rf"\begin{{tabular}}{{{'l' * len(grid.headings)}}}",
            r"\toprule",
            line(grid.headings),
            r"\midrule",
            *map(line, grid.rows),
            r"\bottomrule",
            "\\end{tabular}\n",
        ]
    )
