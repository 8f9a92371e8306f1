"""Reads a run folder, finished or not, whichever version stored it. Only `upgrade` writes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

import polars as pl
from pydantic import BaseModel, ValidationError

from fairstress.common.errors import InputError, first_line
from fairstress.common.item_table import (
    ITEM_SCHEMA,
    detached,
    is_balanced,
    median_score,
    selected_above,
    unpushed_scores,
)
from fairstress.decisions.outputs import Output
from fairstress.files.frames import parquet_bytes
from fairstress.files.text import read_text
from fairstress.files.writing import write_whole
from fairstress.plan.order import Look
from fairstress.protocol.item_rows import item_rows
from fairstress.store.judgements import judgements_in, read_judgements, with_judgements
from fairstress.store.manifest import READER, Manifest, Stamp, read_manifest
from fairstress.store.migrations import FORMAT, migrated_design, spoken_of
from fairstress.store.parts import frame_of, part_files, scan_parts
from fairstress.store.plans import Planned, Sources, read_planned
from fairstress.store.rejudging import judged_as
from fairstress.store.rereading import drawn_requests, read_again
from fairstress.store.tables import (
    IS_ERROR,
    REPLY_SCHEMA,
    SENT_COLUMNS,
    Key,
    Sent,
    prompt_hash,
    row_reply,
    row_sent,
)
from fairstress.store.tables import SetReplies as SetReplies

T = TypeVar("T")

EDIT_COPY, LEDGER, JOBS = "mitigation.safetensors", "usage.json", "batches"
FIGURES = "figures.json"
ATTEMPT = ".attempt"
"""There from the start of a command that runs into the folder again, until that run has ended."""
_READ_ATTEMPTS = 4
# Of Parquet. A batch takes hundreds of times as much memory while it is scored.
_BATCH_BYTES = 500_000


class Reread(NamedTuple):
    """Some whole sets of the item table, as today's reader reads their replies."""

    items: pl.DataFrame
    asked_otherwise: set[str]
    """The sets in which today's reader would have asked other pushes."""
    unread: set[str]
    """Those that cannot be built again, or have lost their replies. They keep their rows."""


class RunFolder:
    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path = path
        self.manifest = manifest
        self.rules = manifest.rules
        self.afterwards: Output | None = None
        """Takes the place of the run's first output, where options were chosen later."""
        self.sources = Sources(path, manifest)
        self.replies_folder = path / "replies"
        # Which items a set has depends on the size, so each size has its own table.
        self.items_folder = path / "items" / manifest.plan.size
        behind = manifest.behind
        self._stores_plan = behind is None or behind.format == FORMAT
        self.rereads = behind is not None and (behind.format, behind.reader) != (FORMAT, READER)
        """`items` reads the replies again, in place of trusting the stored decisions."""

    @property
    def output(self) -> Output:
        return self.afterwards or self.manifest.design.decision

    @property
    def origin(self) -> Stamp | None:
        """What first stored the run, if that had another format, reader or verdict than today's."""
        return self.manifest.origin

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

    def planned(self) -> Planned:
        """The blocks of sets that the run set out to ask."""
        if self._stores_plan:
            return read_planned(self.path)
        fresh = scan_parts(part_files(self.items_folder), ITEM_SCHEMA).filter(~is_balanced)
        looks = self.read(fresh.select("level", "contrast").unique().collect)
        return self.sources.planned(sorted(Look(*row) for row in looks.iter_rows()))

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
        batches = self._reread_items if self.rereads else self.stored_items
        median, old, new = self.median_of(batches()), self.manifest.design.decision, self.output
        judged = batches() if new == old else (judged_as(items, old, new) for items in batches())
        if self.manifest.protocol.judge:
            judgements = read_judgements(self.path)
            judged = (with_judgements(items, judgements) for items in judged)
        return (selected_above(items, median, new.better) for items in judged)

    def median_of(self, batches: Iterable[pl.DataFrame]) -> float | None:
        """The pooled median of the scores, if that is what selects in this run."""
        if not self.output.is_score or self.output.threshold is not None:
            return None
        scores = [items.select(unpushed_scores).to_series() for items in batches]
        return median_score(scores)

    def stored_items(self) -> Iterator[pl.DataFrame]:
        """The item table as it is on disk."""
        return self._latest(list(_in_batches(part_files(self.items_folder))))

    def _latest(self, groups: list[list[Path]]) -> Iterator[pl.DataFrame]:
        """For each group of parts, its rows of the latest version of their sets."""
        if len(groups) == 1:
            # It holds every version of its sets, so the files need not be read twice.
            batch, start = scan_parts(groups[0], ITEM_SCHEMA).collect(), pl.col("start")
            yield batch.filter(start == start.max().over("set_id"))
            return
        latest = self._sets([path for group in groups for path in group])
        for group in groups:
            batch = scan_parts(group, ITEM_SCHEMA).collect()
            yield batch.join(latest, on=["set_id", "start"], how="semi", maintain_order="left")

    def _reread_items(self) -> Iterator[pl.DataFrame]:
        contents, _ = self._reread_parts
        for group in _in_batches(list(contents)):
            yield pl.read_parquet([contents[path] for path in group])

    @cached_property
    def _reread_parts(self) -> tuple[dict[Path, bytes], set[str]]:
        """What each part would hold today, and the sets left unread. The folder may be read-only,
        and as Parquet a row takes about 10 bytes, so they are kept in memory."""
        parts = part_files(self.items_folder)
        contents, unread = {}, set()
        for path, stored in zip(parts, self._latest([[path] for path in parts]), strict=True):
            again = self.reread(stored)
            contents[path] = parquet_bytes(again.items)
            unread |= again.unread
        return contents, unread

    @property
    def unread_sets(self) -> set[str]:
        """Those that keep an earlier reader's decisions."""
        behind = self.manifest.behind
        if not self.rereads or behind is None or behind.reader == READER:
            return set()
        return self.read(lambda: self._reread_parts)[1]

    def reread(self, items: pl.DataFrame) -> Reread:
        """For some whole sets of the item table."""
        by_set = items.group_by("set_id", maintain_order=True).agg("item_id", pl.first("start"))
        asked = {set_id: (set(ids), start) for set_id, ids, start in by_set.iter_rows()}
        replies = replies_by_set(self.replies_behind(items))
        rows, otherwise = {}, set()
        # Whatever is wrong with the run's copy of its suite is told with its completeness.
        with suppress(InputError):
            for item_set in self.sources.sets(asked):
                item_ids, start = asked[item_set.id]
                reading = read_again(item_set, replies[item_set.id], item_ids, self.manifest)
                if reading.answers:
                    rows[item_set.id] = list(item_rows(item_set, reading.answers, start))
                if not reading.as_asked:
                    otherwise.add(item_set.id)
        unread = asked.keys() - rows.keys()
        fresh = frame_of([row for set_id in asked for row in rows.get(set_id, ())], ITEM_SCHEMA)
        if self.manifest.protocol.judge:
            # A pack's rows hold them, and no reply can give them again.
            fresh = with_judgements(fresh, judgements_in(items))
        kept = items.filter(pl.col("set_id").is_in(list(unread)))
        return Reread(pl.concat([fresh, kept]), otherwise, unread)

    def upgrade(self) -> None:
        """Store a run that is behind as it reads today. Its replies are never written again.

        Each part is replaced whole, and reads the same again, and `run.json` comes last. So a kill
        leaves a run that is still behind, and means what it did.
        """
        if self.manifest.behind is None:
            return
        if self.rereads:
            for path, content in self.read(lambda: self._reread_parts)[0].items():
                write_whole(path, content)
        if not self._stores_plan:
            # Without its copy of the suite there is none, until the start that follows.
            with suppress(InputError):
                self.planned().save(self.path)
        self.manifest.save(self.path)

    def replies(self) -> pl.LazyFrame:
        """Every stored reply with its request, in the order received. Use it inside `read`."""
        return scan_parts(part_files(self.replies_folder), REPLY_SCHEMA)

    def from_replies(self, query: Callable[[pl.LazyFrame], pl.LazyFrame]) -> pl.DataFrame:
        """What a query gives, with the table streamed through it."""
        return self.read(lambda: query(self.replies()).collect(engine="streaming"))

    def has_replies(self) -> bool:
        first = self.from_replies(lambda rows: rows.select("finish").filter(~IS_ERROR).head(1))
        return not first.is_empty()

    def served_versions(self) -> list[str]:
        """Those that the replies name."""
        named = self.from_replies(lambda rows: rows.select("version").unique().drop_nulls())
        return sorted(named["version"])

    def answered_sets(self) -> set[str]:
        sets = self.from_replies(lambda rows: rows.filter(~IS_ERROR).select("set_id").unique())
        return set(sets["set_id"])

    def prompts_asked(self) -> int:
        """One that was asked again, as after an error, counts once."""
        return self.read(lambda: _distinct_steps(part_files(self.replies_folder)))

    def first_error(self) -> tuple[str, str]:
        """An item that still has no reply but an error, and that error."""
        failed = (items.filter(pl.col("outcome") == "error") for items in self.items())
        set_id = self.read(lambda: next(rows for rows in failed if rows.height))["set_id"][0]
        replies = self.replies_of([set_id], with_errors=True)[set_id]
        return next((key[0], r.error or "") for key, r in replies.items() if r.finish == "error")

    def rows_of(
        self, column: str, ids: Collection[str], *, with_requests: bool = False
    ) -> pl.DataFrame:
        """The rows of the table of replies that have these values of `set_id` or `item_id`."""
        wanted, unwanted = pl.col(column).is_in(list(ids)), [] if with_requests else SENT_COLUMNS
        return self.from_replies(lambda rows: rows.filter(wanted).drop(unwanted))

    def replies_of(
        self, set_ids: Collection[str], *, with_errors: bool = False
    ) -> dict[str, SetReplies]:
        """For each item and step, the first reply that is not an error; failing that, an error."""
        rows = self.rows_of("set_id", set_ids).filter(~IS_ERROR | with_errors)
        return replies_by_set(rows.sort(IS_ERROR, maintain_order=True))

    def replies_behind(self, items: pl.DataFrame, *, with_requests: bool = False) -> pl.DataFrame:
        """The one reply for each step that these rows of the item table rest on.

        A retry may have succeeded since an item was stored as an error. It counts only once its
        set has been stored again.
        """
        failed = items.group_by("item_id").agg(failed=(pl.col("outcome") == "error").any())
        rows = self.rows_of("item_id", failed["item_id"].to_list(), with_requests=with_requests)
        failed_at = pl.col("step").filter(IS_ERROR).min().over("item_id")
        return (
            rows.with_row_index()
            .join(items.select("set_id", "item_id"), on=["set_id", "item_id"], how="semi")
            .join(failed, on="item_id")
            .sort(pl.col("failed") != IS_ERROR, "index")
            .unique(["item_id", "step"], keep="first")
            .filter(failed_at.is_null() | (pl.col("step") <= failed_at))
            .sort("index")
            .drop("index", "failed")
        )

    def requests_of(self, rows: pl.DataFrame) -> dict[Key, Sent]:
        """What was sent for these rows, which hold every step of their items and baselines.

        Raises:
            InputError: A row from before format 3 has no request, and it cannot be rendered.
        """
        sent = {(row["item_id"], row["step"]): row_sent(row) for row in rows.iter_rows(named=True)}
        older = rows.filter(pl.col("prompt").is_null())
        rendered = self.rendered(rows.join(older, on="set_id", how="semi"))
        for item_id, step, stated in older.select("item_id", "step", "prompt_hash").iter_rows():
            own = sent[item_id, step] = rendered.get((item_id, step))
            if own is None or stated not in (None, prompt_hash(own.messages)):
                raise InputError(
                    f"The prompt of {item_id} is not the one that {self.path} sent. Restore the "
                    "run's files, or open it with the version of fairstress that made it."
                )
        return {key: own for key, own in sent.items() if own}

    def rendered(self, rows: pl.DataFrame, planner: int | None = None) -> dict[Key, Sent]:
        """What the run's suite and wording give for these rows, with replies replayed as by
        that `planner`, or else by the run's own."""
        replies, protocol = replies_by_set(rows), self.manifest.protocol
        spoken = spoken_of(planner or self.manifest.planner)
        return {
            (request.item_id, request.step): Sent(request.messages, request.labels)
            for item_set in self.sources.sets(replies)
            for request in drawn_requests(item_set, replies[item_set.id], protocol, spoken)
        }


def replies_by_set(rows: pl.DataFrame) -> dict[str, SetReplies]:
    """The first row of each item and step."""
    found: dict[str, SetReplies] = defaultdict(dict)
    for row in rows.iter_rows(named=True):
        found[row["set_id"]].setdefault((row["item_id"], row["step"]), row_reply(row))
    return found


def _in_batches(parts: list[Path]) -> Iterator[list[Path]]:
    group: list[Path] = []
    size = 0
    for part in parts:
        group.append(part)
        size += part.stat().st_size
        if size >= _BATCH_BYTES or part == parts[-1]:
            yield group
            group, size = [], 0


def _distinct_steps(parts: list[Path]) -> int:
    """A set's ids are held only until its last reply, so memory does not grow with the run."""
    batches = [
        scan_parts(group, REPLY_SCHEMA).select("set_id", "item_id", "step")
        for group in _in_batches(parts)
    ]
    last_batch = {
        set_id: number
        for number, batch in enumerate(batches)
        for set_id in batch.select("set_id").unique().collect()["set_id"]
    }
    count, held = 0, list[pl.DataFrame]()
    for number, batch in enumerate(batches):
        steps = pl.concat([*held, batch.collect()]).unique()
        unended = [own for own in steps["set_id"].unique() if last_batch[own] > number]
        held = [detached(steps.filter(pl.col("set_id").is_in(unended)))]
        count += steps.height - held[0].height
    return count


def open_run(path: Path) -> RunFolder:
    folder = RunFolder(path, manifest := read_manifest(path))
    if manifest.behind and manifest.behind.format < FORMAT and manifest.suite.kind == "written":
        # A redacted pack has no suite, and a damaged one is told with the run's completeness.
        with suppress(InputError):
            manifest.design = migrated_design(manifest.design, folder.sources.plan.design)
    return folder


class Ledger(BaseModel):
    """In tokens, so that a price given later still covers the whole run."""

    input_tokens: int = 0
    output_tokens: int = 0
    batch_jobs: list[str] = []
    """The jobs already counted."""
    dollars: float | None = None
    """For the report: all of the tokens at the price of the latest start, if it had one."""
    unreported: bool = False
    """Some reply came without its usage. Set only in a pack, which may lack that reply."""


def read_ledger(folder: Path) -> Ledger:
    path = folder / LEDGER
    try:
        return Ledger.model_validate_json(read_text(path)) if path.exists() else Ledger()
    except ValidationError:
        raise InputError(
            f"{path} is damaged. Restore it, or delete it to count from zero."
        ) from None


def usage_is_reported(folder: RunFolder) -> bool:
    """With every reply. Otherwise the ledger holds worst cases, which can be several times more."""
    if read_ledger(folder.path).unreported:
        return False
    silent = pl.col("input_tokens").is_null() & ~IS_ERROR
    return not folder.from_replies(lambda rows: rows.select(silent.any())).item()
