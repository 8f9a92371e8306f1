"""Opens a table of any length for streaming: Parquet as it is, text by way of a temporary copy."""

import json
from collections.abc import Collection, Iterator
from glob import glob
from hashlib import file_digest, sha256
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from fairstress.common.errors import InputError, first_line
from fairstress.common.safe_text import storable
from fairstress.files.rows import column_namer, read_rows
from fairstress.files.text import USUAL, Reading, reading

_ROWS_A_PART, _ROWS_A_PIECE = 20_000, 100_000


def table_files(path: Path) -> list[Path]:
    """One file, the Parquet files in a folder, or those that a pattern matches."""
    if path.is_file():
        return [path]
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a pipe or a device. Save what it holds to a file first.")
    # Path.glob takes no absolute pattern.
    found = path.rglob("*.parquet") if path.is_dir() else map(Path, glob(str(path)))  # noqa: PTH207
    if not (files := sorted(found)):
        what = "holds no Parquet file" if path.is_dir() else "does not exist"
        raise InputError(f"{path} {what}. Check the path.")
    return files


def known_columns(headings: Collection[str], known: Collection[str]) -> list[pl.Expr]:
    """Under their known names, however the headings are cased or spaced."""
    name_of = column_namer(known)
    # A heading that is spelt just as given comes last, and so wins.
    theirs = {name_of(own): own for own in sorted(headings, key=known.__contains__)}
    return [
        pl.nth([*headings].index(own)).alias(ours) for ours, own in theirs.items() if ours in known
    ]


def check_text(schema: pl.Schema, column: str, table: str) -> None:
    if schema[column].is_nested():
        raise InputError(f"In {table}, {column} has the type {schema[column]}. It must be text.")


def _parquet(path: Path, known: Collection[str]) -> pl.LazyFrame:
    try:
        with reading(path):
            rows = pl.scan_parquet(path, glob=False, low_memory=True)
            return rows.select(known_columns(rows.collect_schema(), known))
    except pl.exceptions.PolarsError as error:
        raise InputError(
            f"{path} is not readable Parquet: {first_line(error)}. Copy it again."
        ) from None


def _text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value and storable(value)
    return json.dumps(value, default=str)


class Table:
    def __init__(self, files: list[Path], known: Collection[str], how: Reading = USUAL) -> None:
        """`rows` has those of the `known` columns that the files have."""
        self.files = files
        self.name = (
            files[0].name if len(files) == 1 else f"{files[0].name} and {len(files) - 1} more"
        )
        self._scratch = TemporaryDirectory(prefix="fairstress-")
        self._scans = [
            _parquet(path, known)
            if path.suffix.lower() == ".parquet"
            else self._copied(path, known, how)
            for path in files
        ]
        self.rows = pl.concat(self._scans, how="diagonal_relaxed")
        try:
            self.schema = self.rows.collect_schema()
        except pl.exceptions.PolarsError as error:
            raise InputError(
                f"The files beside {files[0]} do not match: {first_line(error)}."
            ) from None

    def pieces(self) -> Iterator[pl.LazyFrame]:
        """`rows`, a stretch at a time. Polars' own streaming reads gigabytes of prompts ahead."""
        for scan in self._scans:
            for start in range(0, scan.select(pl.len()).collect().item(), _ROWS_A_PIECE):
                stretch = scan.slice(start, _ROWS_A_PIECE)
                yield pl.concat([pl.LazyFrame(schema=self.schema), stretch], how="diagonal_relaxed")

    def require(self, columns: Collection[str], what: str) -> None:
        if missing := [column for column in columns if column not in self.schema]:
            noun = "columns" if missing[1:] else "column"
            raise InputError(
                f"{self.name} lacks the {noun} {', '.join(missing)}, which {what} need."
            )

    def text(self, column: str) -> pl.Expr:
        """The column as text; all null if the files lack it."""
        if column not in self.schema:
            return pl.lit(None, pl.String)
        check_text(self.schema, column, self.name)
        return pl.col(column).cast(pl.String)

    def digest(self) -> str:
        whole = sha256()
        for path in self.files:
            with path.open("rb") as file:
                whole.update(file_digest(file, "sha256").digest())
        return whole.hexdigest()

    def _copied(self, path: Path, known: Collection[str], how: Reading) -> pl.LazyFrame:
        rows = read_rows(path, known, how)
        present: set[str] = set()
        parts: list[Path] = []
        while chunk := list(islice(rows, _ROWS_A_PART)):
            for row in chunk:
                if row.fault:
                    raise InputError(f"{path}, {row.place}: {row.fault}.")
                present.update(row.fields)
            columns = {name: [_text(row.fields.get(name)) for row in chunk] for name in known}
            parts.append(
                Path(self._scratch.name) / f"{self.files.index(path)}-{len(parts)}.parquet"
            )
            pl.DataFrame(columns, dict.fromkeys(known, pl.String)).write_parquet(parts[-1])
        if not parts:
            raise InputError(f"{path} has no rows. Check that it is the right file.")
        return pl.scan_parquet(parts, glob=False).select(name for name in known if name in present)
