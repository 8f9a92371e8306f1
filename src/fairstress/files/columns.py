"""The columns that a user names in a table of their own, as tidy text."""

from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path

import polars as pl

from fairstress.common.errors import InputError, first_line
from fairstress.files.rows import NoHeaderError, column_namer, read_rows
from fairstress.files.tables import Table, check_text, known_columns, table_files
from fairstress.files.text import USUAL, Reading

_GROUPED = r"^[-+]?[1-9]\d{0,2},\d{3}$"
_WITH_POINT = r"^[-+]?\d{1,3}(,\d{3})+\.\d+$|^[-+]?\d{1,3}(,\d{3}){2,}$"


class Columns:
    def __init__(
        self,
        source: Path | pl.DataFrame,
        names: Sequence[str],
        optional: Collection[str] = (),
        how: Reading = USUAL,
    ) -> None:
        """The first two `names` find the header. Those that are `optional` may be absent."""
        for index, name in enumerate(names):
            if not name.strip():
                raise InputError("A column's name is empty. Give the heading that it has.")
            if column_namer(names[:index])(name) in names[:index]:
                raise InputError(f"The column {name!r} is given twice. Give each option its own.")
        self._how, name_of = how, column_namer(names)
        known = [*names, *(name for name in optional if name_of(name) not in names)]
        self._path = source if isinstance(source, Path) else None
        self.title = str(self._path or "The data frame")
        if isinstance(source, Path):
            rows = _opened(source, known, how)
        else:
            rows = source.select(known_columns(source.columns, known))
        if absent := [name for name in names if name not in rows.columns]:
            raise InputError(
                f"{self.title} has no column {' or '.join(map(repr, absent))}. Give the heading "
                "that it has."
            )
        if rows.is_empty():
            raise InputError(f"{self.title} has no rows. Check that it is the right one.")
        for name in names:
            check_text(rows.schema, name, self.title)
        self._rows = rows.select(own for own in rows if not own.dtype.is_nested())
        self._headings = rows.columns

    def __contains__(self, name: str) -> bool:
        return name in self._rows.columns

    def written(self, name: str) -> pl.Series:
        """With its line breaks. A blank cell is null."""
        cells = self._rows[name]
        # A column of numbers marks a missing one as NaN.
        text = (cells.fill_nan(None) if cells.dtype.is_float() else cells).cast(pl.String)
        return text.str.strip_chars().replace("", None)

    def tidy(self, name: str) -> pl.Series:
        """On one line, so that cells which look the same are the same."""
        text = self.written(name)
        if text.str.contains("[^ -~]|  ").any():
            text = text.str.replace_all(r"\s+", " ").str.normalize("NFC")
        return (
            text.str.replace(r"^(-?\d+)\.0$", "$1") if self._rows[name].dtype.is_float() else text
        )

    def filled(self, name: str, *, whole: bool = False) -> pl.Series:
        cells = self.written(name) if whole else self.tidy(name)
        self.refuse(
            cells.is_null(),
            f"{name!r} is empty",
            "No row is left out silently: fill it in, or remove the row.",
        )
        return cells

    def numbers(self, name: str) -> pl.Series:
        """Null where a cell is anything else. A comma may be the decimal mark."""
        text = self.tidy(name).str.normalize("NFKC").str.replace("\u2212", "-", literal=True)
        if (text.str.ends_with("%")).all():
            text = text.str.strip_chars_end("% ")
        if (grouped := text.str.contains(_GROUPED)).any():
            commas, points = (
                text.filter(~grouped).str.contains(own) for own in (r"^-?\d+,\d+$", r"\d\.\d")
            )
            if commas.any() == points.any():
                self.refuse(
                    grouped,
                    f"{name!r} is {text.filter(grouped)[0]!r}, whose comma may mark decimals or "
                    "thousands",
                    "Write decimals with a point, and thousands with no mark.",
                )
            grouped &= points.any()
        thousands = grouped | text.str.contains(_WITH_POINT)
        plain = text.str.replace_all(",", "").zip_with(thousands, text.str.replace(",", "."))
        found = plain.cast(pl.Float64, strict=False)
        return found.set(~found.is_finite().fill_null(value=True), None)

    def place(self, index: int) -> str:
        """Where a person would look for that row."""
        path = self._path
        if path is None or not path.is_file() or path.suffix.lower() == ".parquet":
            return f"row {index + 1} of the data"
        rows = read_rows(path, self._headings, self._how.quietly)
        return next(islice(rows, index, None)).place

    def refuse(self, faulty: pl.Series, fault: str, remedy: str) -> None:
        """If any row is `faulty`."""
        if count := faulty.sum():
            others = f" ({count:,} such rows)" if count > 1 else ""
            place = self.place(faulty.arg_true()[0])
            raise InputError(f"{self.title}, {place}: {fault}{others}. {remedy}")


def listed(headings: str | Sequence[str] | None) -> list[str]:
    typed = [headings] if isinstance(headings, str) else headings or ()
    return [name.strip() for names in typed for name in names.split(",")]


def _opened(path: Path, known: list[str], how: Reading) -> pl.DataFrame:
    try:
        table = Table(table_files(path), known, how._replace(one_sheet=True))
        return table.rows.collect()
    except NoHeaderError as error:
        _, *unread_sheets = str(error).splitlines()
        missing = (
            f"{path} has no header row with both {known[0]!r} and {known[1]!r}. Give the headings "
            "that the file has."
        )
        raise InputError("\n".join([missing, *unread_sheets])) from None
    except pl.exceptions.PolarsError as error:
        raise InputError(f"Cannot read {path}: {first_line(error)}. Export it again.") from None


def two_spellings(cells: pl.Series) -> list[str]:
    """A warning, if two of the cells differ only as typing would make them."""
    values = cells.drop_nulls().unique().sort()
    folded = values.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[.\p{C}]", "")
    if (repeated := folded.filter(folded.is_duplicated())).is_empty():
        return []
    first, second = values.filter(folded == repeated[0])[:2]
    return [
        f"{cells.name!r} holds both {first!r} and {second!r}, which are counted apart. If they "
        "are the same, spell them alike."
    ]
