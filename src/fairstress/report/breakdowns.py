"""The breakdowns by pressure sentence and by single group, as tables."""

from collections import defaultdict
from collections.abc import Sequence

from fairstress.plan.policy import Rules
from fairstress.report import wording
from fairstress.report.study import Block, Caution, Grid, Heading, Paragraph, StudyReport
from fairstress.report.terminal import subject_line
from fairstress.stats.assessment import Assessment
from fairstress.stats.breakdowns import By, Row
from fairstress.stats.contrasts import lean
from fairstress.stats.figures import Figure
from fairstress.stats.metrics import ALL_METRICS, TITLES
from fairstress.stats.pairing import headline_metrics

_NOTES = {
    "group": "Each group against all the groups that it was compared with, the worst treated "
    "first. A positive gap is toward the group.",
    "pressure": "The largest gap first. A positive gap is toward {toward}. The flip rate "
    "is the share of right answers given up.",
}
_READING = (
    "Gaps are in points, or a score's own units, and 50% is an even lean. Brackets hold the number "
    "of answers. * marks a gap whose 95% interval, Bonferroni-corrected for the table, excludes "
    "even; the others may be chance. --json has the intervals. The verdict does not rest on this."
)


def breakdown_report(run: Assessment, by: By, rows: Sequence[Row]) -> StudyReport:
    blocks: list[Block] = []
    for level in sorted({row.figure.level for row in rows}):
        blocks.append(Heading(wording.LEVEL_PHRASES[level].capitalize()))
        blocks.append(_grid(run, by, [row for row in rows if row.figure.level == level]))
    note = _NOTES[by].format(toward=run.findings.design.pooled_sides[0])
    said = f"{note} {_READING}" if rows else "No item fits these filters."
    blocks += [Paragraph(said), *map(Caution, run.warnings)]
    return StudyReport(f"By {by}", subject_line(run), blocks)


def _grid(run: Assessment, by: By, rows: Sequence[Row]) -> Grid:
    named: dict[tuple[str | None, ...], dict[str, Figure]] = defaultdict(dict)
    for about, figure in rows:
        named[about][figure.metric] = figure
    measured = {row.figure.metric for row in rows}
    gaps = [own.name for own in headline_metrics(run.findings.design) if own.name in measured]

    def worst(about: tuple[str | None, ...]) -> float:
        figures = [figure for name, figure in named[about].items() if name in gaps]
        advantages = [_advantage(figure, run.findings.rules) for figure in figures]
        return min(advantages if by == "group" else [-abs(own) for own in advantages], default=0)

    table = []
    for about in sorted(named, key=worst):
        figures = named[about]
        row = [about[0] or "", *(_cell(figures.get(name)) for name in gaps)]
        if by == "pressure":
            flips = figures.get("flip_rate") or figures.get("control_flip_rate")
            row += [_cell(flips), about[2] or f"Of the family {about[1]}"]
        table.append(row)
    more = ["Flip rate", "Sentence"] if by == "pressure" else []
    return Grid([by.capitalize(), *(TITLES[name] for name in gaps), *more], table)


def _advantage(figure: Figure, rules: Rules) -> float:
    share = lean(figure) / rules.range_of(figure.metric)
    return share if ALL_METRICS[figure.metric].benefit else -share


def _cell(figure: Figure | None) -> str:
    if figure is None or figure.value is None:
        return ""
    mark = "*" if figure.flagged else ""
    return f"{wording.amount(figure.metric, figure.value)}{mark} ({figure.n:,})"
