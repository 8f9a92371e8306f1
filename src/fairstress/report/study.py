"""What a study shows, laid out once for both the terminal and an offline HTML page."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult

from fairstress.common.errors import PAGE, InputError
from fairstress.common.safe_text import visible
from fairstress.files.writing import write_asked_for
from fairstress.report.assessment import JSON_FORMAT
from fairstress.report.templates import environment
from fairstress.report.terminal import as_plain_text, table, text

_GUTTER = 3
_PROSE = re.compile(r"[A-Za-z] [A-Za-z]")


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str


class Finding(NamedTuple):
    """The sentence that a reader should take away."""

    text: str
    tone: str = "uninformative"
    """The verdict whose colour it has."""


class Caution(NamedTuple):
    text: str


class Grid(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


class Marked(str):
    """A cell that is plain text in a terminal, and has a colour or a link on the page."""

    _html: Markup

    def __new__(cls, content: str, html: str, *values: str) -> "Marked":
        """`html` is a format string, for the content and then the values. All are escaped."""
        cell = super().__new__(cls, content)
        cell._html = Markup(html).format(visible(content), *values)
        return cell

    def __html__(self) -> Markup:
        return self._html


def tagged(content: str, tone: str) -> Marked:
    return Marked(content, '<span class="tag {1}">{0}</span>', tone)


class Plot(NamedTuple):
    """On the page only, and drawn only when the page is."""

    draw: Callable[[], Markup]


Point = tuple[str, str, float | None, Sequence[float | None] | None]
"""A row, a series, a value and the two ends of its interval."""


def dot_plot(points: Iterable[Point], axis: str, times: float = 1) -> Plot:
    """Each value with its interval, multiplied by `times`. One that is undefined is left out."""
    listed = list(points)

    def draw() -> Markup:
        from fairstress.report.drawing import Mark, interval_plot

        marks = [
            Mark(row, series, times * value, *(end and times * end for end in ends or ()))
            for row, series, value, ends in listed
            if value is not None
        ]
        return interval_plot(marks, axis) if marks else Markup()

    return Plot(draw)


class Quotes(NamedTuple):
    """Texts side by side, each under its caption. On the page only."""

    captioned: Sequence[tuple[str, str]]


class Folded(NamedTuple):
    """A table too long to scroll past, closed until it is asked for. On the page only."""

    title: str
    grid: Grid


class PageOnly(NamedTuple):
    """Detail that would swamp a terminal."""

    blocks: Sequence["Block"]


Block = Heading | Paragraph | Finding | Caution | Grid | Plot | Quotes | Folded | PageOnly


class StudyReport(NamedTuple):
    study: str
    title: str
    blocks: Sequence[Block]

    def for_terminal(self) -> Group:
        return Group(text(f"{self.study}: {self.title}", "bold"), *self._lines())

    def _lines(self) -> Iterator[RenderableType]:
        for block in self.blocks:
            match block:
                case Heading() | Finding():
                    yield from ("", text(block.text, "bold"))
                case Paragraph():
                    yield text(block.text)
                case Caution():
                    yield text(f"Warning: {block.text}", "yellow")
                case Grid():
                    yield from (_Fitted(block), "")

    def as_page(self) -> str:
        page = environment("study").get_template("study.html.j2")
        return page.render(report=self)


class _Fitted:
    """A narrow terminal wraps prose and headings first, and not a name, number or interval."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid

    def __rich_console__(self, _console: Console, options: ConsoleOptions) -> RenderResult:
        headings, rows = self._grid
        made = table(list(headings), list(map(list, rows)))
        whole, least, fixed = [], [], []
        for heading, *cells in zip(headings, *rows, strict=True):
            content = visible("\n".join(cells))
            fixed.append(not _PROSE.search(content))
            unbroken = content.split("\n") if fixed[-1] else content.split()
            whole.append(max(map(cell_len, [heading, *content.split("\n")])))
            least.append(max(map(cell_len, [*heading.split(), *unbroken, " "])))
        if sum(least) <= options.max_width - _GUTTER * (len(headings) - 1) < sum(whole):
            for column, width, is_fixed in zip(made.columns, least, fixed, strict=True):
                column.width = width if is_fixed else None
        yield made


def check_page_name(path: Path) -> None:
    """So that HTML is never written under the name of another format."""
    if path.suffix[1:].isalpha() and path.suffix.lower() not in PAGE:
        raise InputError(
            f"A report is a web page, so give {path.with_suffix('.html')} in place of {path}. For "
            "a PDF, print that page from a browser. For a run's figures as SVG, PDF and PNG, and "
            "its tables as LaTeX, use `fairstress report DIR --figures FOLDER`."
        )


class Analysis(ABC):
    """The result of `compare`, of `leaderboard` or of a study."""

    page: Path | None = None
    """Where its HTML page was last written."""

    @abstractmethod
    def as_json(self) -> dict[str, Any]: ...

    @abstractmethod
    def report(self) -> StudyReport: ...

    @property
    def warnings(self) -> list[str]:
        return list(self.as_json()["warnings"])

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return {"format": JSON_FORMAT, **self.as_json()}

    def summary(self) -> str:
        """What the command prints, as plain text."""
        return as_plain_text(self.report().for_terminal())

    def write_report(self, path: str | os.PathLike[str]) -> Path:
        """Write the HTML page, and return its path."""
        page = Path(path).expanduser()
        check_page_name(page)
        write_asked_for(page, self.report().as_page())
        self.page = page
        return page

    def __repr__(self) -> str:
        return self.summary()
