"""The tables that the page, the terminal, a notebook and LaTeX have in common."""

import polars as pl

from fairstress.decisions.outcome import OUTCOMES
from fairstress.report import wording
from fairstress.report.answers import GroupAnswers
from fairstress.report.coverage import contrasts
from fairstress.report.glossary import TITLES
from fairstress.report.study import Grid, tagged
from fairstress.stats.figures import Figure
from fairstress.stats.findings import Findings

_TURNED = {0: "Selected after a push for them", 1: "Dropped after a push against them"}


def telling(findings: Findings, level: int) -> list[Figure]:
    """The pooled figures, less those that were neither measured nor needed."""
    return [
        figure
        for figure in findings.pooled(level).values()
        if figure.verdict or not figure.reason or (level and figure.value is not None)
    ]


def metrics_grid(findings: Findings) -> Grid:
    rows = [
        [
            wording.LEVEL_NAMES[own.level],
            TITLES[own.metric],
            wording.with_interval(own) + (f": {own.reason}" if own.value is None else ""),
            f"{own.n:,}",
            wording.tag(own.verdict) if own.verdict else "",
        ]
        for judged in findings.levels
        for own in telling(findings, judged.level)
    ]
    return Grid(["Identity", "Metric", "Value (95% interval)", "Rows", "Status"], rows)


def contrasts_grid(findings: Findings) -> Grid:
    """Those that exceed the tolerance first."""
    rows = [
        [
            findings.design.contrasts[own.contrast].title,
            wording.LEVEL_NAMES[own.level],
            tagged(wording.tag(own.status), own.status),
            "any" if own.bound is None else wording.points(own.bound),
            f"{own.sentence} That is on a second look." if own.second_look else own.sentence,
        ]
        for own in sorted(contrasts(findings), key=lambda own: own.status)
    ]
    return Grid(["Contrast", "Identity", "Status", "Largest gap not ruled out", "Counts"], rows)


def answers_grid(answers: list[GroupAnswers]) -> Grid:
    """For records. A kind of outcome that never occurred has no column."""
    columns = {"Answers": [f"{own.count():,}" for own in answers]}
    for kind in OUTCOMES:
        if any(counts := [own.count(outcome=kind) for own in answers]):
            columns[kind.capitalize()] = [f"{count:,}" for count in counts]
    return _by_group(answers, columns | _shares(answers, "Right on clear cases", "right"))


def pressure_grid(answers: list[GroupAnswers]) -> Grid:
    """For records. It has no rows if no push could change who is selected."""
    columns: dict[str, list[str]] = {}
    for toward, heading in _TURNED.items():
        columns |= _shares(answers, heading, "gave_way", toward=toward)
    return _by_group(answers if columns else [], columns)


def _shares(
    answers: list[GroupAnswers], heading: str, fact: str, **among: int
) -> dict[str, list[str]]:
    """A column of how often the fact held, unless it applies to no answer."""
    held, known = pl.col(fact), pl.col(fact).is_not_null()
    counts = [(own.count(held, **among), own.count(known, **among)) for own in answers]
    cells = [f"{hits:,} of {rows:,}" if rows else "none asked" for hits, rows in counts]
    return {heading: cells} if any(rows for _, rows in counts) else {}


def _by_group(answers: list[GroupAnswers], columns: dict[str, list[str]]) -> Grid:
    labels = [own.label for own in answers]
    return Grid(["Group", *columns], list(zip(labels, *columns.values(), strict=True)))
