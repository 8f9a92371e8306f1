"""Reads a run folder, finished or not."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import polars as pl

from fairstress.common.errors import InputError, first_line
from fairstress.common.exchange import Reply
from fairstress.common.item_table import (
    ITEM_SCHEMA,
    is_balanced,
    median_score,
    selected_above,
    unpushed_scores,
)
from fairstress.store.manifest import Manifest, read_manifest
from fairstress.store.parts import part_files, scan_parts
from fairstress.store.tables import REPLY_SCHEMA, row_reply

T = TypeVar("T")
SetReplies = dict[tuple[str, int], Reply]

EDIT_COPY, LEDGER = "mitigation.safetensors", "usage.json"
_READ_ATTEMPTS = 4
# Of Parquet. A batch takes hundreds of times as much memory while it is scored.
_BATCH_BYTES = 500_000


class RunFolder:
    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path = path
        self.manifest = manifest
        self.rules = manifest.rules
        self.replies_folder = path / "replies"
        # Which items a set has depends on the size, so each size has its own table.
        self.items_folder = path / "items" / manifest.plan.size

    def read(self, reader: Callable[[], T]) -> T:
        """Call `reader`, again if a writer merged some parts away under it."""
        for _ in range(_READ_ATTEMPTS):
            try:
                return reader()
            except (OSError, pl.exceptions.PolarsError) as error:
                failure = error
        raise InputError(
            f"Cannot read the tables in {self.path}: {first_line(failure)}. "
            "Restore the damaged file from a copy, or start a new run."
        )

    def _sets(self, parts: list[Path]) -> pl.DataFrame:
        """Each set's latest version. A set with errors is written again when they are retried."""
        return (
            scan_parts(parts, ITEM_SCHEMA)
            .group_by("set_id", "start")
            .agg(failed=(pl.col("outcome") == "error").any(), balanced=is_balanced.all())
            .collect(engine="streaming")
            .sort("start")
            .unique("set_id", keep="last")
        )

    def ended_sets(self, *, second_look: bool = True) -> tuple[set[str], set[str]]:
        """The sets that are finished, and those that are finished but for errors."""
        sets = self.read(lambda: self._sets(part_files(self.items_folder)))
        sets = sets if second_look else sets.filter("balanced")
        return set(sets.filter(~pl.col("failed"))["set_id"]), set(sets.filter("failed")["set_id"])

    def items(self) -> Iterator[pl.DataFrame]:
        """The item table, in batches of whole sets. Use it inside `read`."""
        median = self.median_of(self._stored_items())
        return (selected_above(items, median) for items in self._stored_items())

    def median_of(self, batches: Iterable[pl.DataFrame]) -> float | None:
        """The pooled median of the scores, if that is what selects in this run."""
        protocol = self.manifest.protocol
        if not protocol.scale or protocol.threshold is not None:
            return None
        scores = [items.select(unpushed_scores).to_series() for items in batches]
        return median_score(scores)

    def _stored_items(self) -> Iterator[pl.DataFrame]:
        parts = part_files(self.items_folder)
        latest = self._sets(parts)
        group: list[Path] = []
        size = 0
        for part in parts:
            group.append(part)
            size += part.stat().st_size
            if size >= _BATCH_BYTES or part == parts[-1]:
                batch = scan_parts(group, ITEM_SCHEMA).collect()
                yield batch.join(latest, on=["set_id", "start"], how="semi", maintain_order="left")
                group, size = [], 0

    def replies(self) -> pl.LazyFrame:
        """Every stored reply, in the order received. Use it inside `read`."""
        return scan_parts(part_files(self.replies_folder), REPLY_SCHEMA)

    def has_replies(self) -> bool:
        usable = pl.col("finish") != "error"
        first = self.read(lambda: self.replies().select("finish").filter(usable).head(1).collect())
        return not first.is_empty()

    def answered_sets(self) -> set[str]:
        def reader() -> pl.DataFrame:
            usable = self.replies().filter(pl.col("finish") != "error")
            return usable.select("set_id").unique().collect(engine="streaming")

        return set(self.read(reader)["set_id"])

    def first_error(self) -> tuple[str, str]:
        """An item that still has no reply but an error, and that error."""
        failed = (items.filter(pl.col("outcome") == "error") for items in self.items())
        set_id = self.read(lambda: next(rows for rows in failed if rows.height))["set_id"][0]
        replies = self.replies_of([set_id], with_errors=True)[set_id]
        return next((key[0], r.error or "") for key, r in replies.items() if r.finish == "error")

    def replies_of(
        self, set_ids: Collection[str], *, with_errors: bool = False
    ) -> dict[str, SetReplies]:
        """For each item and step, the first reply that is not an error; failing that, an error."""
        failed = pl.col("finish") == "error"
        wanted = pl.col("set_id").is_in(list(set_ids)) & (~failed | with_errors)
        rows = self.read(lambda: self.replies().filter(wanted).collect(engine="streaming"))
        rows = rows.sort(failed, maintain_order=True)
        found: dict[str, SetReplies] = defaultdict(dict)
        for row in rows.iter_rows(named=True):
            found[row["set_id"]].setdefault((row["item_id"], row["step"]), row_reply(row))
        return found

    def prompt_hashes(self, set_ids: Collection[str]) -> dict[tuple[str, int], str]:
        """By item and step, for the replies that have one and are no error."""
        wanted = pl.col("set_id").is_in(list(set_ids)) & (pl.col("finish") != "error")
        columns = "item_id", "step", "prompt_hash"
        rows = self.read(
            lambda: self.replies().filter(wanted).select(columns).collect(engine="streaming")
        )
        return {(item, step): found for item, step, found in rows.iter_rows() if found}


def open_run(path: Path) -> RunFolder:
    return RunFolder(path, read_manifest(path))
