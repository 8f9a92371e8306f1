"""Writes a run folder, so that a kill at any moment loses about a second of replies."""

import shutil
import threading
from collections.abc import Sequence
from contextlib import suppress
from types import TracebackType
from typing import Self

from fairstress.common.exchange import Reply
from fairstress.common.item_table import ITEM_SCHEMA
from fairstress.common.items import ItemSet
from fairstress.protocol.item_rows import item_rows
from fairstress.protocol.steps import Answer
from fairstress.store.folder import RunFolder
from fairstress.store.parts import PartWriter
from fairstress.store.tables import REPLY_SCHEMA, Sent, reply_values

_FLUSH_SECONDS = 0.8


class Store:
    """Flushes from its own thread, so that a slow model call cannot hold finished replies back."""

    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder
        self._replies = PartWriter(folder.replies_folder, REPLY_SCHEMA)
        self._items = PartWriter(folder.items_folder, ITEM_SCHEMA)
        for other in set(folder.items_folder.parent.glob("*/")) - {folder.items_folder}:
            shutil.rmtree(other)
        self._added: set[str] = set()
        self._writing = threading.Lock()
        self._closing = threading.Event()
        self._flusher = threading.Thread(target=self._keep_flushing, daemon=True)
        self._failure: Exception | None = None

    def __enter__(self) -> Self:
        self._flusher.start()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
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
        if item_set.id in self._added:
            return
        self._added.add(item_set.id)
        self._items.add(item_rows(item_set, answers, self.folder.manifest.starts))

    def flush(self) -> None:
        with self._writing:
            # Counted first and written last, so that no stored item lacks its stored reply.
            items = len(self._items.rows)
            self._replies.write(len(self._replies.rows))
            self._items.write(items)

    def _keep_flushing(self) -> None:
        while not self._closing.wait(_FLUSH_SECONDS):
            try:
                self.flush()
            except Exception as error:
                self._failure = error
                return
