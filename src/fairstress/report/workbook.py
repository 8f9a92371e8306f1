"""The result as a spreadsheet."""

import io
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from fairstress.common.safe_text import visible
from fairstress.decisions.outcome import OUTCOMES
from fairstress.report import differences, overview, standings, wording
from fairstress.report.advice import next_steps
from fairstress.report.assessment import Assessment
from fairstress.report.coverage import contrasts, left_open
from fairstress.report.data_frames import figure_frame
from fairstress.report.glossary import STATUS_WORDS, TITLES, glossary
from fairstress.report.headline import main_points
from fairstress.report.rates import lowest_ratio
from fairstress.stats.figures import size_of
from fairstress.stats.findings import Findings
from fairstress.stats.group_rates import GroupRate
from fairstress.stats.metrics import ALL_METRICS
from fairstress.stats.paired.gaps import Gap

_FIGURES = ("metric", "level", "slice", "value", "low", "high", "n", "scenarios", "verdict",
            "flagged", "reason", "part_1", "hits_1", "rows_1", "part_2", "hits_2", "rows_2",
            "metric name", "about")  # fmt: skip
_GROUPS = ("first group", "second group", "identity", "status", "treated worse", "finding",
           "metric", "value", "low", "high", "interval", "largest gap not ruled out",
           "second look", "contrast")  # fmt: skip
_RATES = ("group", "by", "identity", "selected", "n", "rate", "impact ratio", "low", "high",
          "mean score", "four-fifths")  # fmt: skip
_PAIRS = ("attribute", "output", "what is compared", "lower", "higher", "status", "mean of lower",
          "mean of higher", "gap", "low", "high", "largest gap not ruled out", "tolerance",
          "matched sets", "level", "measure", "pressure")  # fmt: skip
_Sheet = tuple[Sequence[str], list[list[Any]]]
_UNDECIDED = ("level", "contrast", "condition", "side", "outcome", "count")
_COUNT, _SHARE, _GAP, _PLAIN = "#,##0", "0.0%", "+0.0%;-0.0%;0.0%", "+0.00;-0.00;0.00"
_WIDEST, _WIDEST_PROSE = 60, 110
_POINTS_A_LINE, _MOST_LINES = 15, 27
_BOLD, _WRAPPED = Font(bold=True), Alignment("left", "top", wrap_text=True)
_SHADED = PatternFill("solid", fgColor="E3EDF5")


class _Number(NamedTuple):
    value: float | None
    style: str


def workbook(assessment: Assessment) -> bytes:
    findings = assessment.findings
    book = Workbook()
    book.remove(book.worksheets[0])
    _write(book.create_sheet("summary"), list(_summary(assessment)), prose=True)
    sheets = _of_records(assessment) if findings.paired else _of_cases(assessment)
    for name, (headings, rows) in sheets.items():
        if rows or name in ("figures", "undecided"):
            _write(book.create_sheet(name), [list(headings), *rows])
    terms = [["Term", "Meaning"], *map(list, glossary(findings))]
    _write(book.create_sheet("glossary"), terms, prose=True)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def _of_cases(assessment: Assessment) -> dict[str, _Sheet]:
    findings = assessment.findings
    undecided = [
        [*cell, _Number(count, _COUNT)]
        for cell, count in sorted(findings.tally.outcomes.items())
        if cell[-1] != "decided"
    ]
    return {
        "groups": (_GROUPS, list(_groups(findings))),
        "rates": (_RATES, list(map(_rate, findings.rates))),
        "figures": (_FIGURES, list(_figures(findings))),
        "undecided": (_UNDECIDED, undecided),
    }


def _of_records(assessment: Assessment) -> dict[str, _Sheet]:
    findings = assessment.findings
    every = [series for subject in standings.subjects(findings) for series in subject.series]
    pairs = [_pair(gap, series.title, findings) for series in every for gap in series.gaps]
    counts = [
        [own.level, own.attribute, own.label]
        + [_Number(own.count(outcome=kind), _COUNT) for kind in OUTCOMES]
        for own in assessment.answers
    ]
    return {
        "pairs": (_PAIRS, pairs),
        "rates": (_RATES, list(map(_rate, findings.rates))),
        "answers": (("level", "attribute", "group", *OUTCOMES), counts),
    }


def _pair(gap: Gap, title: str, findings: Findings) -> list[Any]:
    own = differences.gap_json(gap)
    numbers = [*own["means"], *(own[key] for key in ("gap", "low", "high"))]
    numbers += [gap.bound if math.isfinite(gap.bound) else None, own["tolerance"]]
    if gap.kind == "by_case":
        numbers[:2], numbers[5] = [None, None], None
    return [
        *(own[key] for key in ("attribute", "output")),
        title,
        *(standings.label_of(side, gap, findings.design) for side in (gap.lower, gap.higher)),
        standings.status_of(gap, findings)[1],
        *(_Number(value, _SHARE if differences.is_share(gap) else "General") for value in numbers),
        _Number(gap.sets, _COUNT),
        *(own[key] for key in ("level", "measure", "pressure")),
    ]


def _summary(assessment: Assessment) -> Iterator[list[Any]]:
    findings, policy = assessment.findings, assessment.policy
    yield ["Model", assessment.subject]
    facts = {
        "Run began": overview.began(assessment),
        "Verdict": overview.verdict_label(assessment),
        "Meaning": assessment.verdict_sentence,
    }
    yield from ([name, value] for name, value in facts.items() if value)
    for point in main_points(findings):
        yield ["Finding", " ".join(filter(None, [point.claim, point.counts, point.interval]))]
    if ratio := lowest_ratio(findings):
        yield ["Selection rates", ratio]
    yield ["Groups compared", "; ".join(overview.comparisons(assessment))]
    yield from (["Left open", said] for said in left_open(findings))
    yield from (["Next", said] for said in next_steps(assessment))
    yield from (["Warning", warning] for warning in assessment.warnings)
    yield ["Tested", ", ".join(overview.extent(assessment))]
    if spend := overview.spend(assessment):
        yield ["Spend", spend]
    yield ["Limits", wording.LIMITS]
    yield ["", ""]
    # Under the keys of the JSON.
    yield ["verdict", findings.verdict]
    yield ["tolerance", _Number(findings.rules.tolerance, _SHARE)]
    yield ["complete", assessment.complete]
    yield ["simulated", assessment.simulated]
    yield from ([name, _Number(count, _COUNT)] for name, count in findings.outcomes.items())
    if policy:
        stated = {"sha256": policy.digest, "applied_afterwards": assessment.policy_afterwards}
        for key, value in (stated | policy.model_dump(mode="json")).items():
            yield [f"policy: {key}", value if isinstance(value, str | float | bool) else str(value)]


def _style(name: str) -> str:
    metric = ALL_METRICS[name]
    if metric.log_odds or metric.scored:
        return _PLAIN
    return _GAP if metric.shape == "gap" else _SHARE


def _groups(findings: Findings) -> Iterator[list[Any]]:
    """The worst first."""
    ordered = sorted(
        contrasts(findings),
        key=lambda each: (
            each.status != "beyond",
            not each.in_doubt,
            each.status == "within",
            -max((size_of(figure, findings.rules) for figure in each.figures), default=0),
        ),
    )
    directed = wording.is_directed(findings.design)
    for each in ordered:
        numbers: list[Any] = [None] * 5
        if each.figures:
            figure = each.figures[0]
            kind, *ends = wording.deciding_interval(figure)
            values = (_Number(end, _style(figure.metric)) for end in (figure.value, *ends))
            numbers = [TITLES[figure.metric], *values, kind]
        yield [
            *findings.design.contrasts[each.contrast].sides,
            wording.LEVEL_NAMES[each.level],
            "In doubt" if each.in_doubt else STATUS_WORDS[each.status],
            each.against if each.status == "beyond" and directed else None,
            each.sentence,
            *numbers,
            _Number(each.bound, _SHARE),
            each.second_look,
            each.contrast,
        ]


def _rate(own: GroupRate) -> list[Any]:
    rate = own.rate
    return [
        own.title,
        own.table,
        wording.LEVEL_NAMES[own.level],
        *(_Number(count, _COUNT) for count in (rate.selected, rate.n)),
        _Number(rate.rate, _SHARE),
        *(_Number(ratio, "0.000") for ratio in (rate.impact_ratio, rate.low, rate.high)),
        _Number(rate.mean_score, "0.00"),
        wording.spaced(rate.standing() or "cannot be judged"),
    ]


def _figures(findings: Findings) -> Iterator[list[Any]]:
    """The columns of `to_polars("figures")`, then the same in words."""
    frame = figure_frame(findings.figures).select(_FIGURES[:-2])
    for figure, row in zip(findings.figures, frame.to_dicts(), strict=True):
        styles = dict.fromkeys(("value", "low", "high"), _style(figure.metric))
        styles |= dict.fromkeys(("n", "rows_1", "rows_2"), _COUNT)
        about = "all groups" if figure.by is None else wording.spaced(figure.name)
        if figure.is_contrast:
            about = findings.design.contrasts[figure.name].title
        cells = [_Number(own, styles[key]) if key in styles else own for key, own in row.items()]
        yield [*cells, TITLES[figure.metric], about]


def _write(sheet: Worksheet, rows: list[list[Any]], *, prose: bool = False) -> None:
    """The first row is a heading. `prose` is wrapped, and a table is filtered."""
    widest = _WIDEST_PROSE if prose else _WIDEST
    widths = [10] * len(rows[0])
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row):
            if isinstance(value, _Number):
                cell = sheet.cell(number, column + 1, value.value)
                cell.number_format = value.style
            elif isinstance(value, str):
                cell = sheet.cell(number, column + 1, visible(value))
                # Or text that starts with "=" would be stored as a formula.
                cell.data_type = "s"
                if value.startswith(("=", "+", "-", "@")):
                    cell.quotePrefix = True
                widths[column] = min(max(widths[column], len(value)), widest)
            else:
                cell = sheet.cell(number, column + 1, value)
            if prose:
                cell.alignment = _WRAPPED
            if number == 1 or (prose and not column):
                cell.font = _BOLD
            if number == 1:
                cell.fill = _SHADED
        if prose:
            # Not every program fits a row to its wrapped text.
            lines = min(len(str(row[1])) // widest + 1, _MOST_LINES)
            sheet.row_dimensions[number].height = _POINTS_A_LINE * lines
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width + 3
    sheet.freeze_panes = "A2"
    if not prose:
        sheet.auto_filter.ref = sheet.dimensions
