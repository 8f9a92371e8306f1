"""Pieces for the terminal. All text goes in as `Text`, so none of it is read as markup."""

import io

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from fairstress.common.safe_text import visible
from fairstress.report.assessment import Assessment

_PLAIN_WIDTH = 120


def as_plain_text(renderable: RenderableType) -> str:
    page = io.StringIO()
    Console(file=page, width=_PLAIN_WIDTH, force_jupyter=False, color_system=None).print(renderable)
    return "".join(f"{line.rstrip()}\n" for line in page.getvalue().splitlines())


def text(content: object, style: str = "") -> Text:
    return Text(visible(content), style)


def table(headings: list[str], rows: list[list[str]]) -> Table:
    tall = any("\n" in cell for row in rows for cell in row)
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, leading=int(tall))
    for heading in headings:
        made.add_column(text(heading), overflow="fold")
    for row in rows:
        made.add_row(*map(text, row))
    return made


def indented(content: str, style: str = "") -> Padding:
    return Padding(text(content, style), (0, 0, 0, 2), expand=False)


def subject_line(assessment: Assessment) -> str:
    return f"{assessment.subject} (SIMULATED)" if assessment.simulated else assessment.subject
