"""Writes a run folder, so that a kill at any moment loses about a second of replies."""

import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

import filelock
import polars as pl

from fairstress.common.errors import InputError, RunStoppedError
from fairstress.common.exchange import Reply
from fairstress.common.item_table import ITEM_SCHEMA
from fairstress.common.items import ItemSet
from fairstress.files.writing import is_out_of_room
from fairstress.protocol.item_rows import item_rows
from fairstress.protocol.steps import Answer
from fairstress.store.folder import RunFolder
from fairstress.store.parts import (
    PartWriter,
    gaps,
    next_write,
    part_files,
    part_name,
    scan_parts,
    write_part,
)
from fairstress.store.tables import REPLY_SCHEMA, Sent, reply_values


@contextmanager
def sole_writer(out: Path, *, needed: bool = True) -> Iterator[None]:
    """Hold the folder. Without `needed`, one that nobody can write to passes as held."""
    created = not out.exists()
    lock = filelock.FileLock(out / ".lock")
    try:
        out.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"Another run is writing to {out}. Wait for it, or stop it.") from None
    except OSError as error:
        if needed:
            raise InputError(
                f"Cannot write to {out}: {error.strerror}. Give another --out."
            ) from None
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            if created and {path.name for path in out.iterdir()} <= {".lock"}:
                (out / ".lock").unlink(missing_ok=True)
                out.rmdir()


@contextmanager
def saving_to(out: Path) -> Iterator[None]:
    """A full disk is a stop that can be resumed."""
    try:
        yield
    except OSError as error:
        if not is_out_of_room(error):
            raise
        raise RunStoppedError(
            f"Cannot write to {out}: {error.strerror}. Free some space."
        ) from None


_FLUSH_SECONDS = 0.8


class Store:
    """Flushes from its own thread, so that a slow model call cannot hold finished replies back."""

    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder
        self._replies = PartWriter(folder.replies_folder, REPLY_SCHEMA)
        self._items = PartWriter(folder.items_folder, ITEM_SCHEMA)
        for other in set(folder.items_folder.parent.glob("*/")) - {folder.items_folder}:
            shutil.rmtree(other)
        self.added: set[str] = set()
        """The sets that this start has ended, with errors or without."""
        self._writing = threading.Lock()
        self._closing = threading.Event()
        self._flusher = threading.Thread(target=self._keep_flushing, daemon=True)
        self._failure: Exception | None = None

    def __enter__(self) -> Self:
        self._flusher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._flusher.join()
        self.flush()
        # Merging is tidying: a disk too full for it has lost nothing.
        with suppress(OSError):
            self._replies.merge()
            self._items.merge()

    def add_reply(
        self, set_id: str, item_id: str, step: int, reply: Reply, sent: Sent | None
    ) -> None:
        self._replies.rows.append(reply_values(set_id, item_id, step, reply, sent))
        if self._failure:
            raise self._failure

    def add_set(self, item_set: ItemSet, answers: Sequence[Answer]) -> None:
        # A batch run replays a set with an error in each round; twice would count it twice.
        if item_set.id in self.added:
            return
        self.added.add(item_set.id)
        self._items.add(item_rows(item_set, answers, self.folder.manifest.starts))

    def reopen_sets(self) -> None:
        """For sets that are to gain pushes. Their items are worked out again from the replies."""
        self.flush()
        with self._writing:
            shutil.rmtree(self.folder.items_folder)
            self._items = PartWriter(self.folder.items_folder, ITEM_SCHEMA)
            self.added.clear()

    def flush(self) -> None:
        with self._writing:
            # Counted first and written last, so that no stored item lacks its stored reply.
            items = len(self._items.rows)
            if replies := len(self._replies.rows):
                self._date_replies()
                self._replies.write(replies)
            self._items.write(items)

    def _date_replies(self) -> None:
        manifest, today = self.folder.manifest, datetime.now(UTC).date().isoformat()
        if manifest.model.last_reply != today:
            # Saved first, so that a full disk cannot leave replies without their date.
            dated = manifest.model.model_copy(update={"last_reply": today})
            manifest.model_copy(update={"model": dated}).save(self.folder.path)
            manifest.model.last_reply = today

    def _keep_flushing(self) -> None:
        while not self._closing.wait(_FLUSH_SECONDS):
            try:
                self.flush()
            except Exception as error:
                self._failure = error
                return


_ROWS_CHECKED = 5_000


def lost_replies(folder: RunFolder) -> str | None:
    """Which file of replies is gone, and what to do about it."""
    replies = folder.replies_folder
    # A writer that merges parts while the folder is listed can show a gap, but not twice.
    if lost := gaps(replies) and gaps(replies):
        name = part_name(*lost[0])
    elif folder.read(lambda: _last_items_lack_replies(folder)):
        name = f"{next_write(replies):07d}-*.parquet"
    else:
        return None
    return (
        f"{replies / name} is missing, so some replies are lost. Restore it, or add --ask-missing "
        "to the command that started the run, to ask for them again."
    )


def _last_items_lack_replies(folder: RunFolder) -> bool:
    """Replies are written before their items, so a lost last part shows in the last items."""
    last = scan_parts(part_files(folder.items_folder), ITEM_SCHEMA).tail(_ROWS_CHECKED)
    items = last.select("set_id", "item_id", "level").collect()
    if items.is_empty():
        return False
    own = folder.replies().filter(pl.col("set_id").is_in(items["set_id"].unique().implode()))
    answered = own.select("set_id", "item_id").collect(engine="streaming")
    # At level 0, two items share one reply.
    unanswered = items.filter(pl.col("level") > 0).join(answered, on="item_id", how="anti")
    return bool(unanswered.height or items.join(answered, on="set_id", how="anti").height)


def forget_lost_replies(folder: RunFolder) -> None:
    """The items are then worked out again from the replies that are left."""
    shutil.rmtree(folder.items_folder, ignore_errors=True)
    for span in gaps(folder.replies_folder):
        write_part(folder.replies_folder, pl.DataFrame(schema=REPLY_SCHEMA), *span)
