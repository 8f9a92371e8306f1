"""A table stored as a folder of Parquet parts, safe to read while it is being written."""

import re
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

import polars as pl

from fairstress.files.frames import parquet_bytes
from fairstress.files.writing import write_whole

Schema = Mapping[str, Any]

_PART = re.compile(r"\d+-\d+\.parquet")
_SMALL_ROWS = 2_000
_MOST_SMALL_PARTS = 120


def _span(path: Path) -> tuple[int, int]:
    first, _, last = path.stem.partition("-")
    return int(first), int(last)


def part_name(first: int, last: int) -> str:
    return f"{first:07d}-{last:07d}.parquet"


def stray_files(folder: Path) -> list[Path]:
    """Tables that no run wrote, such as a sync tool's second copy. They are never read."""
    return sorted(path for path in folder.glob("[!.]*.parquet") if not _PART.fullmatch(path.name))


def gaps(folder: Path) -> list[tuple[int, int]]:
    """The writes that no part holds, though a later one does."""
    found, written = [], 0
    for first, last in map(_span, part_files(folder)):
        if first > written + 1:
            found.append((written + 1, first - 1))
        written = last
    return found


def next_write(folder: Path) -> int:
    live = part_files(folder)
    return _span(live[-1])[1] + 1 if live else 1


def _all_parts(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*.parquet") if _PART.fullmatch(path.name)]


def part_files(folder: Path) -> list[Path]:
    """In the order written. A part is named for the writes that it holds, `FIRST-LAST`.

    A merged part is in place before its sources are removed, so those it spans are passed over.
    """
    paths = sorted(_all_parts(folder), key=lambda p: (_span(p)[0], -_span(p)[1]))
    live: list[Path] = []
    for path in paths:
        if not live or _span(path)[0] > _span(live[-1])[1]:
            live.append(path)
    return live


def scan_parts(paths: Sequence[Path], schema: Schema, **options: Any) -> pl.LazyFrame:
    if not paths:
        return pl.LazyFrame(schema=dict(schema))
    # A column that a later version added is null in the parts that were written before it.
    return pl.scan_parquet(
        list(paths), schema=dict(schema), glob=False, missing_columns="insert", **options
    )


def frame_of(rows: Sequence[Mapping[str, Any]], schema: Schema) -> pl.DataFrame:
    return pl.DataFrame({name: [row[name] for row in rows] for name in schema}, dict(schema))


def conformed(rows: pl.DataFrame, schema: Schema) -> pl.DataFrame:
    """With just the schema's columns. Those that it lacks are null."""
    return rows.select(
        (pl.col(name) if name in rows.columns else pl.lit(None)).cast(kind).alias(name)
        for name, kind in schema.items()
    )


def write_part(folder: Path, frame: pl.DataFrame, first: int, last: int) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / part_name(first, last)
    write_whole(path, parquet_bytes(frame))
    return path


class PartWriter:
    """Buffers rows. One thread may `add` while another calls `write`."""

    def __init__(self, folder: Path, schema: Schema) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        # As tuples, which are smaller than dicts and far quicker to turn into columns.
        self.rows: list[tuple[Any, ...]] = []
        self._values = itemgetter(*schema)
        self._folder = folder
        self._schema = dict(schema)
        for leftover in {*_all_parts(folder), *folder.glob(".*.tmp")} - set(part_files(folder)):
            leftover.unlink()
        self._serial = next_write(folder) - 1
        self._small: list[tuple[Path, pl.DataFrame]] = []

    def add(self, rows: Iterable[Mapping[str, Any]]) -> None:
        """A write takes all of these rows or none."""
        self.rows.extend(list(map(self._values, rows)))

    def write(self, count: int) -> None:
        """Store the first `count` rows. If that fails they stay buffered."""
        if not count:
            return
        columns = zip(*self.rows[:count], strict=True)
        frame = pl.DataFrame(dict(zip(self._schema, columns, strict=True)), self._schema)
        path = write_part(self._folder, frame, self._serial + 1, self._serial + 1)
        self._serial += 1
        del self.rows[:count]
        self._small = [*self._small, (path, frame)] if count < _SMALL_ROWS else []
        if len(self._small) >= _MOST_SMALL_PARTS:
            self.merge()

    def merge(self) -> None:
        """A slow model fills a part a second; thousands of tiny files would slow every reader."""
        if len(self._small) > 1:
            paths, frames = zip(*self._small, strict=True)
            write_part(self._folder, pl.concat(frames), _span(paths[0])[0], _span(paths[-1])[1])
            for path in paths:
                path.unlink()
        self._small = []
