"""What goes on the report's first page, cut to fit one sheet of A4 or Letter."""

import math
from typing import NamedTuple

from fairstress.report import coverage, overview, wording
from fairstress.report.advice import next_steps
from fairstress.report.assessment import Assessment
from fairstress.report.examples import Examples, Lead, find_examples
from fairstress.report.excerpts import clipped, excerpts
from fairstress.report.group_chart import Chart, group_chart
from fairstress.report.headline import Point, main_points
from fairstress.report.pairs import Pieces, with_replies
from fairstress.report.rates import lowest_ratio
from fairstress.report.sharing import Shown
from fairstress.report.standings import Subject, subjects

_LONGEST_TITLE, _LONGEST_CLAIM, _LONGEST_COUNTS, _LONGEST_NOTE = 110, 220, 380, 240
_LETTERS_A_LINE, _LETTERS_A_TITLE_LINE = 120, 62
_LINES = 34
"""For the title, the findings, the chart's rows, the example and the notes together."""
_MOST_ROWS, _FEWEST_ROWS = 10, 4
_MOST_EXAMPLE_ROWS, _FEWEST_EXAMPLE_ROWS, _ROWS_WITHOUT_TEXT = 14, 8, 4
_CUTS = ((3, 3), (3, 2), (2, 2), (2, 1), (1, 1))
"""How many findings and warnings to show, tried in turn until the chart and the example fit."""


class Texts(NamedTuple):
    title: str
    caveat: str
    """What a pass says of single groups, which must not be read apart from it."""
    points: list[Point]
    lowest_ratio: str
    left_open: str
    warnings: list[str]
    steps: list[str]

    @property
    def room(self) -> int:
        """The lines that they leave."""
        texts = [f"{point.claim} {point.counts} {point.interval}" for point in self.points]
        texts += [self.caveat, self.lowest_ratio, self.left_open, *self.warnings, *self.steps]
        lines = sum(math.ceil(len(text) / _LETTERS_A_LINE) for text in texts)
        return _LINES - lines - 2 * (len(self.title) > _LETTERS_A_TITLE_LINE)


class PageOne(NamedTuple):
    texts: Texts
    all_points: list[Point]
    chart: Chart | None
    chart_rows: int
    examples: Examples | None
    """None if the report may quote nothing."""
    lead: Lead | None
    excerpts: list[list[Pieces]]
    shortened: bool
    subjects: list[Subject]


def page_one(assessment: Assessment, shown: Shown) -> PageOne:
    findings, folder = assessment.findings, assessment.folder
    points = main_points(findings, assessment.terms if shown == "text" else ())
    every, output = subjects(findings), findings.design.decision
    for most in _CUTS:
        texts = _texts(assessment, points, *most)
        if texts.room > _FEWEST_ROWS + _FEWEST_EXAMPLE_ROWS:
            break
    chart = next((own.chart for own in every), None)
    chart = chart if findings.paired else group_chart(findings, points)
    examples = lead = None
    if folder and (shown == "text" or (shown == "answers" and not output.text)):
        examples = find_examples(folder, findings, points, text=shown == "text")
        lead = next(iter(examples.leads.values()), None)
    wanted = _MOST_EXAMPLE_ROWS if shown == "text" else _ROWS_WITHOUT_TEXT
    rows = min(max(texts.room - wanted * bool(lead) - 1, _FEWEST_ROWS), _MOST_ROWS)
    used = min(rows, len(chart.rows)) if chart else 0
    height = min(max(texts.room - used - 1, _FEWEST_EXAMPLE_ROWS), _MOST_EXAMPLE_ROWS)
    lines: list[list[Pieces]] = []
    shortened = False
    if lead:
        lines, shortened = excerpts(with_replies(lead.pair) if output.text else lead.pair, height)
    return PageOne(texts, points, chart, rows, examples, lead, lines, shortened, every)


def _texts(assessment: Assessment, points: list[Point], shown: int, warned: int) -> Texts:
    findings = assessment.findings
    left_open = coverage.left_open(findings)
    caveat = left_open.pop(0) if findings.verdict == "within" else ""
    left_open.append(f"{wording.LIMITS} It is not a legal audit.")
    every = overview.warnings(assessment)
    warnings = [clipped(said, _LONGEST_NOTE) for said in every[:warned]]
    if every[warned:]:
        warnings.append(f"{wording.counted(len(every) - warned, 'more warning')} after this page.")
    return Texts(
        clipped(assessment.subject, _LONGEST_TITLE),
        caveat,
        list(map(_clipped, points[:shown])),
        clipped(lowest_ratio(findings), _LONGEST_COUNTS),
        " ".join(clipped(said, _LONGEST_COUNTS) for said in left_open),
        warnings,
        [clipped(said, _LONGEST_COUNTS) for said in next_steps(assessment)],
    )


def _clipped(point: Point) -> Point:
    claim, counts = clipped(point.claim, _LONGEST_CLAIM), clipped(point.counts, _LONGEST_COUNTS)
    return point._replace(claim=claim, counts=counts)
