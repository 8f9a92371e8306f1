"""Checks what a reader of a pack sees against what its data give: figures, workbook and report."""

import io
import json
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import openpyxl

from fairstress.evidence import pack
from fairstress.report.html import REPORT, report_page
from fairstress.report.workbook import workbook
from fairstress.stats.assessment import Assessment
from fairstress.store.folder import RunFolder

_NUMBERS = ("verdict", "tolerance", "complete", "simulated", "outcomes", "policy", "unpaired",
            "undecided", "metrics", "levels")  # fmt: skip
_PROSE = {"warnings", "reasons", "reason", "sentence"}
_ABSENT = object()


class Difference(NamedTuple):
    file: str
    what: str
    in_wording_only: bool
    """Other software may rightly lay it out or word it otherwise."""


def differences(
    assessment: Assessment, folder: RunFolder, *, redacted: bool
) -> Iterator[Difference]:
    path, found = folder.path, json.loads(json.dumps(assessment.as_json()))
    stated = json.loads((path / pack.FIGURES).read_bytes())
    claimed = _without_prose({key: stated[key] for key in _NUMBERS} | stated)
    if where := _first_difference(claimed, found, ""):
        yield Difference(pack.FIGURES, f"differs from the recomputed figures at {where}", False)
    elif where := _first_difference(stated, found, "") or _first_difference(found, stated, ""):
        yield Difference(pack.FIGURES, f"differs from the recomputed text at {where}", True)
    books = (path / pack.WORKBOOK).read_bytes(), workbook(assessment)
    if _first_difference(_cells(books[0]), _cells(books[1]), ""):
        yield Difference(pack.WORKBOOK, "is not the workbook that the data give", True)
    if (path / REPORT).read_bytes() != report_page(assessment, redacted=redacted).encode():
        yield Difference(REPORT, "is not the report that the data give", True)
    if (path / pack.README).read_bytes() != pack.README_TEXT.encode():
        yield Difference(pack.README, "is not the guide that a pack comes with", True)


def _without_prose(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_prose(inner) for key, inner in value.items() if key not in _PROSE}
    return list(map(_without_prose, value)) if isinstance(value, list) else value


def _cells(content: bytes) -> list[Any]:
    """All that decides what a sheet shows, but for its colours and fonts."""
    return [
        [
            sheet.title,
            sheet.sheet_state,
            [
                key
                for sizes in (sheet.row_dimensions, sheet.column_dimensions)
                for key, size in sizes.items()
                if size.hidden
            ],
            [[[cell.value, cell.number_format] for cell in row] for row in sheet.iter_rows()],
        ]
        for sheet in openpyxl.load_workbook(io.BytesIO(content)).worksheets
    ]


def _first_difference(stated: Any, found: Any, where: str) -> str | None:
    """Keys that a later version has added to `found` are no difference."""
    if isinstance(stated, dict) and isinstance(found, dict):
        where += "".join(
            f"[{stated[key]}]" for key in ("metric", "level", "slice") if key in stated
        )
        parts = [
            (value, found.get(key, _ABSENT), f"{where}.{key}") for key, value in stated.items()
        ]
    elif isinstance(stated, list) and isinstance(found, list) and len(stated) == len(found):
        parts = [(ours, theirs, where) for ours, theirs in zip(stated, found, strict=True)]
    elif isinstance(stated, int | float) and isinstance(found, int | float):
        return (
            None
            if math.isclose(stated, found, rel_tol=1e-9, abs_tol=1e-9)
            else where.lstrip(".") or "a cell"
        )
    else:
        return None if stated == found else where.lstrip(".") or "a cell"
    return next(filter(None, (_first_difference(*part) for part in parts)), None)
