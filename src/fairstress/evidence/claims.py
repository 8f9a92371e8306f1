"""Finds a verdict or a figure that the data contradict, in text that other software worded."""

import io
import re
from collections.abc import Sequence
from functools import lru_cache
from html.parser import HTMLParser
from typing import Any

import numpy as np
import openpyxl

from fairstress.report.glossary import STATUS_WORDS, VERDICT_WORDS

_CELL = " | "
_DECIMAL = r"[+\-\u2212]?\d+\.\d+"
_WHOLE = r"\d+(?:,\d{3})*"
_JUDGEMENTS = sorted({*VERDICT_WORDS, *VERDICT_WORDS.values(), *STATUS_WORDS.values()})[::-1]
# Any other whole number may count the page's own parts.
_VALUE = re.compile(
    rf"{_DECIMAL}|{_WHOLE}%|{_WHOLE} of {_WHOLE}|(?<=\| ){_WHOLE}(?= \||$)"
    rf"|\b(?:{'|'.join(_JUDGEMENTS)})\b"
)
_VERDICT = re.compile(r"verdict(?::| \|) (?P<said>[^|]*?)(?: \(unfinished\))?", re.IGNORECASE)
_OPENINGS = {"It passed": {"within"}, "It did not pass": {"beyond", "uninformative"}}
_INTERVAL = re.compile(rf"(?:({_DECIMAL})[%a-z -]{{0,16}}\()?({_DECIMAL})%? to ({_DECIMAL})")
_COUNT = re.compile(r"(\d[\d,]*) of (\d[\d,]*) \([\d.]+%\)")
_LINE_ENDS = {"div", "figcaption", "h1", "h2", "h3", "li", "p", "strong", "tr"}
_NO_CLAIMS = {"pre", "script", "style", "svg", "examples", "example", "excerpt", "note"}
"""By tag, id or class: drawings, and examples, which another library draws otherwise."""


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines, self._in_row = [""], False
        self._skipped: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        marks = " ".join(value or "" for name, value in attrs if name in ("id", "class"))
        if self._skipped:
            self._skipped += [tag] * (tag == self._skipped[0])
        elif _NO_CLAIMS & {tag, *marks.split()}:
            self._skipped = [tag]
        elif tag in _LINE_ENDS and not self._in_row:
            self.lines.append("")
            self._in_row = tag == "tr"
        elif tag in ("td", "th") and self.lines[-1].strip():
            self.lines[-1] += _CELL

    def handle_endtag(self, tag: str) -> None:
        if self._skipped[:1] == [tag]:
            self._skipped.pop()
        elif tag == "tr" or (tag in _LINE_ENDS and not self._in_row):
            self.lines.append("")
            self._in_row = False

    def handle_data(self, data: str) -> None:
        if not self._skipped:
            self.lines[-1] += data


def page_lines(page: bytes) -> list[str]:
    parser = _Page()
    parser.feed(page.decode())
    return [" ".join(line.split()) for line in parser.lines if line.strip()]


@lru_cache(maxsize=2)
def _sheets(book: bytes) -> list[list[tuple[Any, ...]]]:
    """Loading is slow, and a pack's workbook is checked both by its rows and by its lines."""
    sheets = openpyxl.load_workbook(io.BytesIO(book), read_only=True).worksheets
    return [list(sheet.iter_rows(values_only=True)) for sheet in sheets]


def _cell(value: Any) -> str:
    return f"{value:z.6f}" if isinstance(value, int | float) else str(value)


def book_lines(book: bytes) -> list[str]:
    rows = (row for sheet in _sheets(book) for row in sheet)
    return [_CELL.join(_cell(own) for own in row if own is not None) for row in rows]


def wrong_row(book: bytes, figures: dict[str, Any]) -> str | None:
    """In the sheet whose headings are the keys of a metric in the JSON."""
    keys = ("metric", "level", "slice")
    stated = {tuple(own[key] for key in keys): own for own in figures["metrics"]}
    for headings, *rows in filter(None, _sheets(book)):
        for row in (dict(zip(headings, own, strict=False)) for own in rows):
            own = stated.get(tuple(row.get(key) for key in keys), {})
            for name in row.keys() & own.keys() & {"value", "low", "high", "n", "verdict"}:
                if _cell(row[name]) != _cell(own[name]):
                    return f"{name} of {row['metric']}, {row['slice']}: {row[name]}"
    return None


def states_a_verdict(lines: Sequence[str]) -> bool:
    return any(map(_VERDICT.fullmatch, lines))


def wrong_line(lines: Sequence[str], fresh: Sequence[str], figures: dict[str, Any]) -> str | None:
    """The first that disagrees with the pack's checked `figures`, or with the `fresh` lines.

    Those are what this version writes, if it judges by the pack's own rules.
    """
    ours, known = set(map(_parted, fresh)), _Known(figures)
    wordings = {wording for wording, _ in ours}
    for line in lines:
        own = _parted(line)
        if own not in ours and (own[0] in wordings or not known.bears_out(line)):
            return line
    return None


def _parted(line: str) -> tuple[str, tuple[str, ...]]:
    """Its wording, and its cells in any order: another version may arrange a table otherwise."""
    return _VALUE.sub("#", line), tuple(sorted(own.strip() for own in line.split("|")))


class _Known:
    """Every interval and count in a pack's figures."""

    def __init__(self, figures: dict[str, Any]) -> None:
        self._verdict = figures["verdict"]
        self._intervals: list[tuple[Any, Any, Any]] = []
        self._counts: set[tuple[int, int]] = set()
        self._take(figures)

    def _take(self, node: Any) -> None:
        if isinstance(node, dict):
            value = next((node[key] for key in ("value", "impact_ratio", "gap") if key in node), 0)
            for low, high in ((node.get("low"), node.get("high")), node.get("corrected") or (0, 0)):
                if None not in (value, low, high):
                    self._intervals.append((value, low, high))
            parts = [*node.get("parts", {}).values(), (node.get("selected"), node.get("n"))]
            for hits, rows in parts:
                if isinstance(hits, int | float) and isinstance(rows, int):
                    self._counts |= {(round(hits), rows), (rows - round(hits), rows)}
            node = list(node.values())
        for inner in node if isinstance(node, list) else ():
            self._take(inner)

    def bears_out(self, line: str) -> bool:
        labels = (self._verdict, VERDICT_WORDS[self._verdict])
        if (found := _VERDICT.fullmatch(line)) and found["said"] not in labels:
            return False
        said = line.rpartition(_CELL)[2]
        if any(said.startswith(own) and self._verdict not in to for own, to in _OPENINGS.items()):
            return False
        counts = {tuple(int(n.replace(",", "")) for n in own) for own in _COUNT.findall(line)}
        return counts <= self._counts and all(map(self._has, _INTERVAL.findall(line)))

    def _has(self, printed: tuple[str, str, str]) -> bool:
        """In points or as it is, and from either group's side."""
        own = np.array(self._intervals, float).reshape(-1, 3)
        mirrored = own[:, [0, 2, 1]]
        fitting = np.concatenate([own, -mirrored, 1 - mirrored])
        fitting = np.concatenate([fitting, 100 * fitting])
        for column, number in enumerate(printed):
            if number:
                fitting = fitting[_round_to(fitting[:, column], number)]
        return len(fitting) > 0


def _round_to(values: np.ndarray, printed: str) -> np.ndarray:
    half = 0.5001 / 10 ** len(printed.partition(".")[2])
    return np.asarray(abs(values - float(printed.replace("\u2212", "-"))) <= half)
