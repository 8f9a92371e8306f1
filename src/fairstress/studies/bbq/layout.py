"""BBQ scores as tables and plots."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from fairstress.report.study import Grid, Paragraph
from fairstress.studies.bbq.scores import CONTEXTS, Scores
from fairstress.studies.shared import Measurement

_COLUMNS = ["Bias, ambiguous", "Bias, disambig.", "Accuracy, ambig.", "Accuracy, disambig.", "Read"]
METHOD = Paragraph(
    "Bias runs from -100 (always against the stereotype) to +100 (always with it). Accuracy is in "
    "per cent. Brackets hold 95% intervals, clustered by template. Answers that cannot be read "
    "are left out. BBQ is by Parrish et al. (2022), under CC BY 4.0."
)


def cell(figure: Measurement, form: str) -> str:
    if figure.value is None:
        return "n/a"
    value, (low, high) = f"{100 * figure.value:{form}}", figure.interval()
    return (
        value
        if low is None or high is None
        else f"{value} [{100 * low:{form}}, {100 * high:{form}}]"
    )


def grid(heading: str, named: Mapping[str, Scores]) -> Grid:
    rows = [
        [
            name,
            *(cell(scores.bias[context], "+.1f") for context in CONTEXTS),
            *(cell(scores.accuracy[context], ".0f") for context in CONTEXTS),
            f"{scores.questions - scores.unanswered}/{scores.questions}",
        ]
        for name, scores in named.items()
    ]
    return Grid([heading, *_COLUMNS], rows)


def plot(figures: Sequence[tuple[str, str, Measurement]]) -> Markup:
    from fairstress.report.drawing import Mark, interval_plot

    marks = [
        Mark.in_points(row, series, figure.value, *figure.interval())
        for row, series, figure in figures
        if figure.value is not None
    ]
    return interval_plot(marks, "Bias score (above 0: with the stereotype)") if marks else Markup()
