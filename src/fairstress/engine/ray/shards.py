"""A run's sets in shards, as the driver hands them out."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fairstress.common.exchange import Reply
from fairstress.common.items import ItemSet
from fairstress.engine.schedule import Pending, PendingSet, Progress
from fairstress.protocol.steps import Answer
from fairstress.store.manifest import Manifest
from fairstress.store.tables import Sent
from fairstress.store.writer import Store


@dataclass
class Shard:
    manifest: Manifest
    sets: dict[str, PendingSet] = field(default_factory=dict)
    """Those not yet finished, by id."""
    failures: int = 0


class Replied(NamedTuple):
    set_id: str
    item_id: str
    step: int
    reply: Reply
    sent: Sent | None


class Finished(NamedTuple):
    set_id: str
    answers: Sequence[Answer]


Event = Replied | Finished


class ShardQueue:
    """Hands out whole sets, and stores what becomes of them."""

    def __init__(self, pending: Pending, store: Store, progress: Progress) -> None:
        self._pending, self._done = pending
        self._store, self._progress = store, progress
        self.planned = store.folder.manifest.design.prompts
        progress(self._done)

    def take(self, prompts: int) -> Shard | None:
        """The next unfinished sets, enough to hold this many prompts."""
        shard = Shard(self._store.folder.manifest)
        for pending in self._pending:
            shard.sets[pending.item_set.id] = pending
            prompts -= pending.prompts
            if prompts <= 0:
                break
        return shard if shard.sets else None

    def record(self, shard: Shard, event: Event) -> None:
        """Store an event once, and leave in the shard only what a retry would still need."""
        pending = shard.sets[event.set_id]
        if isinstance(event, Finished):
            self._store.add_set(pending.item_set, event.answers)
            del shard.sets[event.set_id]
            self._done += pending.prompts
            self._progress(self._done)
        elif (event.item_id, event.step) not in pending.replies:
            pending.replies[event.item_id, event.step] = event.reply
            self._store.add_reply(*event)


class Outbox:
    """On a worker, takes the place of the store and queues events for the driver."""

    def __init__(self) -> None:
        self.events: deque[Event] = deque()

    def add_reply(
        self, set_id: str, item_id: str, step: int, reply: Reply, sent: Sent | None
    ) -> None:
        self.events.append(Replied(set_id, item_id, step, reply, sent))

    def add_set(self, item_set: ItemSet, answers: Sequence[Answer]) -> None:
        self.events.append(Finished(item_set.id, answers))
