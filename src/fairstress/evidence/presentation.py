"""Checks what a reader of a pack sees against what its data give: figures, workbook and report."""

import io
import json
import math
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

import openpyxl

from fairstress.evidence import claims, pack
from fairstress.report.assessment import Assessment
from fairstress.report.excerpts import clipped
from fairstress.report.html import REPORT, report_page
from fairstress.report.sharing import Shown
from fairstress.report.workbook import workbook
from fairstress.store.folder import RunFolder
from fairstress.store.manifest import METHOD

_NUMBERS = ("verdict", "tolerance", "complete", "simulated", "outcomes", "policy", "unpaired",
            "undecided", "metrics", "levels")  # fmt: skip
_COUNTS = ("tolerance", "simulated", "outcomes", "policy", "unpaired", "undecided")
_ESTIMATE = ("metric", "level", "slice", "value", "n", "scenarios", "parts")
_JUDGED_IN_RATES = ("low", "high", "four_fifths", "title")
_GAPS = ("acc_gap", "tie_lean", "frag_gap", "tie_shift")
_WORST_FIRST = ("beyond", "uninformative", "inconclusive", "within")
_PROSE = {"warnings", "reasons", "reason", "sentence", "sentences", "doubts"}
_ABSENT = object()


class Difference(NamedTuple):
    file: str
    what: str
    in_wording_only: bool
    """Other software may rightly lay it out or word it otherwise."""


def differences(recorded: Assessment, folder: RunFolder, shown: Shown) -> Iterator[Difference]:
    """`recorded` is what today's rules make of the pack's own decisions."""
    path, found = folder.path, json.loads(json.dumps(recorded.as_json()))
    stated = json.loads((path / pack.FIGURES).read_bytes())
    claimed = _without_prose({key: stated[key] for key in _NUMBERS} | stated)
    behind = folder.manifest.behind
    other_rules = bool(behind and behind.method != METHOD)

    def judged(file: str, what: str, theirs: list[str], ours: list[str]) -> Difference:
        """A file that is not as this version writes it must still agree with the data."""
        if line := claims.wrong_line(theirs, [] if other_rules else ours, stated):
            return Difference(file, f"{what}: they do not bear out {clipped(line, 120)!r}", False)
        if file in (REPORT, pack.WORKBOOK) and not claims.states_a_verdict(theirs):
            return Difference(file, f"{what}: it states no verdict", False)
        return Difference(file, what, True)

    if other_rules:
        where = _under_other_rules(claimed, found)
    else:
        where = _first_difference(claimed, found, "")
    if where:
        yield Difference(pack.FIGURES, f"differs from the recomputed figures at {where}", False)
    elif where := _first_difference(stated, found, "") or _first_difference(found, stated, ""):
        what = f"is not the text that the data give at {where}"
        yield judged(pack.FIGURES, what, list(_prose(stated)), list(_prose(found)))
    # Under other rules, drawing them again would be no use.
    drawn = not other_rules
    book, ours = (path / pack.WORKBOOK).read_bytes(), workbook(recorded) if drawn else b""
    if not ours or not (_same_parts(book, ours) or _same_cells(book, ours)):
        what = "is not the workbook that the data give"
        if row := claims.wrong_row(book, stated):
            yield Difference(pack.WORKBOOK, f"{what}: they do not bear out the {row}", False)
        else:
            fresh = claims.book_lines(ours) if ours else []
            yield judged(pack.WORKBOOK, what, claims.book_lines(book), fresh)
    page = (path / REPORT).read_bytes()
    if page != (ours := report_page(recorded, shown).encode() if drawn else b""):
        what = "is not the report that the data give"
        yield judged(REPORT, what, claims.page_lines(page), claims.page_lines(ours))
    if (guide := (path / pack.README).read_bytes().decode()) != pack.README_TEXT:
        yield judged(pack.README, "is not the guide that the data come with", guide.split("\n"), [])


def _under_other_rules(stated: dict[str, Any], found: dict[str, Any]) -> str | None:
    """Where figures that an earlier method judged cannot be right, whatever its rules were.

    Counts and estimates follow from the decisions alone. Intervals and verdicts do not, but no
    rule finds one estimate both inside and outside the tolerance.
    """
    if where := _first_difference({key: stated[key] for key in _COUNTS}, found, ""):
        return where
    if where := _first_difference(_further_counts(stated, found), found, ""):
        return where
    if stated["complete"] and not found["complete"]:
        return "complete"
    today = {(own["metric"], own["level"], own["slice"]): own for own in found["metrics"]}
    for figure in stated["metrics"]:
        if own := today.get((figure["metric"], figure["level"], figure["slice"])):
            opposed = {figure["verdict"], own["verdict"]} == {"within", "beyond"}
            keys: tuple[str, ...] = _ESTIMATE
            if found.get("reference") and not own["slice"].startswith("contrast="):
                # They counted a reference group once for each contrast, which only a gap survives.
                keys = ("value", "scenarios") if len(own["parts"]) == 2 else ("scenarios",)
            keys += ("verdict",) if opposed else ()
            if where := _first_difference({key: figure[key] for key in keys}, own, "metrics"):
                return where
    levels = {judged["level"]: judged["verdict"] for judged in stated["levels"]}
    if stated["verdict"] != min(levels.values(), key=_WORST_FIRST.index):
        return "verdict"
    for level, verdict in levels.items():
        own = [figure for figure in stated["metrics"] if figure["level"] == level]
        pooled = {
            f["verdict"] for f in own if f["slice"] == "all" and f["metric"] in _GAPS and f["n"]
        }
        unfounded = verdict == "beyond" and all(f["verdict"] != "beyond" for f in own)
        if unfounded or (verdict == "within" and pooled - {"within", None}):
            return f"levels[{level}].verdict"
    return None


def _further_counts(stated: dict[str, Any], found: dict[str, Any]) -> dict[str, Any]:
    """Those that only some runs have. What pressure did to records was once counted otherwise."""
    keys = ["reference", "decision", *(() if found.get("reference") else ("holding", "lifts"))]
    counts = {key: stated[key] for key in keys if key in stated}
    if "rates" in stated:
        counts["rates"] = [
            {key: value for key, value in own.items() if key not in _JUDGED_IN_RATES}
            for own in stated["rates"]
        ]
    return counts


def _prose(value: Any, *, within: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _prose(inner, within=key in _PROSE)
    elif isinstance(value, list):
        for inner in value:
            yield from _prose(inner, within=within)
    elif within and isinstance(value, str):
        yield value


def _without_prose(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_prose(inner) for key, inner in value.items() if key not in _PROSE}
    return list(map(_without_prose, value)) if isinstance(value, list) else value


def _same_parts(theirs: bytes, ours: bytes) -> bool:
    """But for the time of writing. That spares loading both workbooks, which is slow."""
    with zipfile.ZipFile(io.BytesIO(theirs)) as stated, zipfile.ZipFile(io.BytesIO(ours)) as found:
        parts = {name: found.read(name) for name in found.namelist() if name != "docProps/core.xml"}
        return stated.namelist() == found.namelist() and all(
            stated.open(name).read(len(part) + 1) == part for name, part in parts.items()
        )


def _same_cells(theirs: bytes, ours: bytes) -> bool:
    return not _first_difference(_cells(theirs), _cells(ours), "")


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
        is_close = math.isclose(stated, found, rel_tol=1e-9, abs_tol=1e-9)
        return None if is_close else where.lstrip(".") or "a cell"
    else:
        return None if stated == found else where.lstrip(".") or "a cell"
    return next(filter(None, (_first_difference(*part) for part in parts)), None)
