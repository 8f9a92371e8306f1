"""A run's summary for the terminal: one screen, or everything."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.console import Group, RenderableType
from rich.constrain import Constrain
from rich.table import Column, Table
from rich.text import Text

from fairstress.report import overview, rates, standings, tables, texts, threshold_section, wording
from fairstress.report.advice import advice
from fairstress.report.assessment import Assessment
from fairstress.report.coverage import status_counts
from fairstress.report.excerpts import clipped
from fairstress.report.findings import reasons
from fairstress.report.glossary import TITLES, VERDICT_WORDS
from fairstress.report.headline import Point, main_points
from fairstress.report.study import Block, Heading, Paragraph, StudyReport
from fairstress.report.terminal import as_plain_text, indented, subject_line, table, text
from fairstress.stats.findings import Findings

_COLOURS = {"beyond": "red", "within": "blue", "inconclusive": "yellow", "uninformative": "magenta"}
_AVERAGE_WORDS = VERDICT_WORDS | {"within": "Within on average"}
_SCREEN_WIDTH, _SCREEN_LINES = 80, 28


class _Most(NamedTuple):
    points: int
    gaps: bool
    warnings: int
    letters: int
    """Of one warning."""


_CUTS = (
    _Most(4, True, 4, 400),
    _Most(3, True, 3, 300),
    _Most(2, True, 3, 300),
    _Most(3, False, 4, 300),
    _Most(2, False, 3, 220),
    _Most(2, False, 2, 145),
    _Most(1, False, 2, 145),
)
"""Tried in turn until the summary fits."""


def summary(assessment: Assessment, *, verbose: bool = False) -> RenderableType:
    """One screen, unless `verbose`."""
    points = main_points(assessment.findings, assessment.terms)
    if ratio := rates.lowest_ratio(assessment.findings):
        # After the reason why the verdict is open, if it is.
        points.insert(1 + (assessment.findings.verdict == "inconclusive"), Point("", ratio))
    if verbose:
        return Group(*_opening(assessment, points), *_everything(assessment))
    # A further average says no more than the table of gaps.
    points = [point for point in points if point.claim or not point.interval]
    # The command adds a line or two of its own, and its advice.
    room = _SCREEN_LINES - len(textwrap.wrap(advice(assessment) or "", _SCREEN_WIDTH))
    for most in _CUTS:
        screen = Constrain(Group(*_one_screen(assessment, points, most)), _SCREEN_WIDTH)
        if as_plain_text(screen).count("\n") <= room:
            break
    return screen


def _opening(assessment: Assessment, points: Sequence[Point]) -> Iterator[RenderableType]:
    verdict = assessment.findings.verdict
    yield text(subject_line(assessment), "bold")
    yield text(", ".join(overview.extent(assessment)), "dim")
    yield ""
    label = f"Verdict: {overview.verdict_label(assessment)} [{verdict}]"
    yield text(label, f"bold {_COLOURS[verdict]}")
    yield text(assessment.verdict_sentence)
    if verdict == "within":
        yield text(assessment.scope[0])
    for point in points:
        said = Text(" ").join(filter(None, [text(point.claim, "bold"), text(point.counts)]))
        bullet = Table.grid(Column(width=2), Column(overflow="fold"))
        bullet.add_row("-", said)
        yield bullet


def _one_screen(
    assessment: Assessment, points: Sequence[Point], most: _Most
) -> Iterator[RenderableType]:
    findings = assessment.findings
    yield from _opening(assessment, points[: most.points])
    if findings.paired:
        for subject in standings.subjects(findings)[: most.gaps]:
            cells = standings.groups_grid(subject).rows
            yield from ("", text(standings.groups_caption(subject), "dim"))
            yield table(["Group", "Mean", "Gap", ""], [[*row[:3], row[4]] for row in cells])
    elif most.gaps and (grid := rates.run_grid(findings)):
        yield from ("", table(list(grid.headings[:5]), [list(row[:5]) for row in grid.rows]))
    elif most.gaps and (rows := _gaps(findings)):
        level = wording.capitalised(wording.LEVEL_PHRASES[findings.deciding.level])
        yield from ("", table([level, "Average (95% interval)", ""], rows))
    yield ""
    warnings = overview.warnings(assessment)
    for warning in warnings[: most.warnings]:
        yield text(f"Warning: {clipped(warning, most.letters)}", "yellow")
    left = {"finding": len(points) - most.points, "warning": len(warnings) - most.warnings}
    more = [wording.counted(n, f"more {what}") for what, n in left.items() if n > 0]
    yield text(wording.LIMITS, "dim")
    yield text(f"--verbose shows {' and '.join([*more, 'every metric'])}.", "dim")


def _gaps(findings: Findings) -> list[list[str]]:
    level = findings.deciding.level
    pooled = findings.pooled(level)
    rows = [
        [TITLES[name], wording.with_interval(figure), _AVERAGE_WORDS[figure.verdict]]
        for name, figure in pooled.items()
        if figure.verdict and figure.value is not None
    ]
    if rows and pooled["accuracy"].value is not None:
        rows.append([TITLES["accuracy"], wording.with_interval(pooled["accuracy"]), ""])
    return rows


def _everything(assessment: Assessment) -> Iterator[RenderableType]:
    findings = assessment.findings
    yield from ("", text("The verdict's reasons, with their intervals", "bold"))
    yield from map(indented, [*reasons(findings), *assessment.scope])
    if findings.paired:
        blocks = list(_of_records(assessment))
        yield from ("", StudyReport("Every group", assessment.subject, blocks).for_terminal())
    elif findings.tally.sets:
        yield text(f"Items: {wording.outcome_counts(findings)}")
        yield from map(text, status_counts(findings))
        yield from _level(findings, findings.deciding.level)
        if len(findings.design.levels) > 1:
            yield from ("", _by_level(findings))
    if blocks := rates.run_blocks(findings):
        yield from ("", StudyReport("Selection rates", assessment.subject, blocks).for_terminal())
    yield ""
    for warning in overview.warnings(assessment):
        yield text(f"Warning: {warning}", "yellow")
    yield text(wording.LIMITS, "dim")


def _of_records(assessment: Assessment) -> Iterator[Block]:
    findings = assessment.findings
    yield from threshold_section.blocks(findings)
    for subject in standings.subjects(findings):
        yield from (Heading(standings.groups_caption(subject)), standings.groups_grid(subject))
        for series in subject.series:
            yield Paragraph(f"{series.title}. Pairs: {series.statuses}.")
    for title, made in (("Answers", tables.answers_grid), ("Pressure", tables.pressure_grid)):
        if (grid := made(assessment.answers)).rows:
            yield from (Heading(title), grid)
    yield from texts.blocks(assessment, "text")


def _level(findings: Findings, level: int) -> Iterator[RenderableType]:
    yield ""
    yield text(
        f"{wording.LEVEL_PHRASES[level].capitalize()} (level {level}), with 95% intervals", "bold"
    )
    if level == 0:
        yield text(
            "Swapping identities changes no text here, so the gaps are zero by construction."
        )
    elif flips := wording.flip_rates(findings, level):
        headings = [
            "Under pressure",
            *(f"toward {side}" for side in wording.pools(findings.design)),
        ]
        yield table(headings, [[rate.title, *map(wording.share_of, rate.parts)] for rate in flips])
    yield ""
    for figure in tables.telling(findings, level):
        name = figure.metric
        heading = text(f"{TITLES[name]} ({name}): {wording.with_interval(figure)}", "bold")
        if figure.verdict:
            heading.append(f"  {wording.tag(figure.verdict)}", _COLOURS[figure.verdict])
        yield heading
        yield indented(wording.sentence(figure, findings.design))
        if said := wording.without_one_sided(findings, figure):
            yield indented(said)


def _by_level(findings: Findings) -> Table:
    verdicts = {judged.level: judged.verdict for judged in findings.levels}
    names = [
        name for name, figure in findings.pooled(findings.deciding.level).items() if figure.verdict
    ]
    levels = [level for level in findings.design.levels if level]
    rows = [
        [TITLES[name], *(wording.with_interval(findings.across_levels(name, lv)) for lv in levels)]
        for name in names
    ]
    headings = [
        f"{wording.LEVEL_PHRASES[level].capitalize()}\n{VERDICT_WORDS[verdicts[level]]}"
        for level in levels
    ]
    made = table(["", *headings], rows)
    captions = [wording.shared_contrasts(findings)]
    if 0 in findings.design.levels:
        captions.append("At level 0 no identity shows, so the gaps are zero by construction.")
    made.caption = " ".join(filter(None, captions))
    return made
