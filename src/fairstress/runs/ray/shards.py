"""A run's sets in shards: how the driver deals them out, and how a worker drives one."""

import os
from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from fairstress.exchange import Reply, Request
from fairstress.items import ItemSet
from fairstress.models.base import LocalModel, Model
from fairstress.plan.base import Plan
from fairstress.plan.order import Slot
from fairstress.protocol.steps import Answer
from fairstress.runs.driving import drive_locally
from fairstress.runs.folder import RunFolder, SetReplies
from fairstress.runs.interrupts import Interrupts
from fairstress.runs.manifest import Manifest
from fairstress.runs.schedule import Progress, Schedule
from fairstress.runs.store import Store


class DealtSet(NamedTuple):
    slot: Slot
    item_set: ItemSet
    prompts: int
    replies: SetReplies
    """Those already stored, which no worker asks for again."""


@dataclass
class Shard:
    manifest: Manifest
    sets: dict[str, DealtSet] = field(default_factory=dict)
    """Those not yet finished, by id."""
    failures: int = 0


class Replied(NamedTuple):
    set_id: str
    item_id: str
    step: int
    reply: Reply


class Finished(NamedTuple):
    set_id: str
    answers: Sequence[Answer]


Event = Replied | Finished


class Dealer(Schedule):
    """The driver's schedule. It hands out whole sets, and stores what becomes of them."""

    def __init__(self, plan: Plan, store: Store, progress: Progress) -> None:
        super().__init__(plan, store, progress, show_facts=False)
        self.planned = plan.scope.prompts

    def deal(self, prompts: int) -> Shard | None:
        """The next unfinished sets, enough to hold this many prompts."""
        shard = Shard(self._store.folder.manifest)
        for slot, replies in self._pending:
            planned = self._plan.prompts(slot, both_ways=self._both_ways)
            item_set = self._plan.build(slot)
            shard.sets[item_set.id] = DealtSet(slot, item_set, planned, replies)
            prompts -= planned
            if prompts <= 0:
                break
        return shard if shard.sets else None

    def keep(self, shard: Shard, event: Event) -> None:
        """Store an event once, and leave in the shard only what a retry would still need."""
        dealt = shard.sets[event.set_id]
        if isinstance(event, Finished):
            self._store.add_set(dealt.item_set, event.answers)
            del shard.sets[event.set_id]
            self._done += dealt.prompts
            self._progress(self._done)
        elif (event.item_id, event.step) not in dealt.replies:
            dealt.replies[event.item_id, event.step] = event.reply
            self._store.add_reply(*event)


class SharedOut(Model):
    """A model whose copies are in other processes, each of which drives whole sets."""

    @abstractmethod
    def drive(
        self, dealer: Dealer, interrupts: Interrupts, checkpoint: Callable[[], None]
    ) -> None: ...


def drive_shard(
    model: LocalModel,
    shard: Shard,
    events: deque[Event],
    interrupts: Interrupts,
    checkpoint: Callable[[], None],
) -> None:
    """Drive a shard as a run of its own, whose store is the queue of events."""
    drive_locally(model, _ShardSchedule(shard, events, model), interrupts, checkpoint)


class _ShardPlan(Plan):
    """Built by the driver, so that a worker needs none of the suite's files."""

    def __init__(self, shard: Shard) -> None:
        self.settings = shard.manifest.plan
        self._sets = {dealt.slot: dealt for dealt in shard.sets.values()}

    def slots(self) -> Iterator[Slot]:
        return iter(self._sets)

    def _level_slots(self, level: int) -> Iterator[Slot]:
        return (slot for slot in self._sets if slot.level == level)

    def prompts(self, slot: Slot, *, both_ways: bool) -> int:
        return self._sets[slot].prompts

    def set_id(self, slot: Slot) -> str:
        return self._sets[slot].item_set.id

    def build(self, slot: Slot) -> ItemSet:
        return self._sets[slot].item_set

    def keep_source(self, folder: Path) -> None:
        """The driver has done it."""


class _Outbox(Store):
    """A store over no folder, which queues what it is given."""

    def __init__(self, manifest: Manifest, events: deque[Event]) -> None:
        self.folder = RunFolder(Path(os.devnull), manifest)
        self._events = events

    def add_reply(self, set_id: str, item_id: str, step: int, reply: Reply) -> None:
        self._events.append(Replied(set_id, item_id, step, reply))

    def add_set(self, item_set: ItemSet, answers: Sequence[Answer]) -> None:
        self._events.append(Finished(item_set.id, answers))


class _ShardSchedule(Schedule):
    def __init__(self, shard: Shard, events: deque[Event], model: LocalModel) -> None:
        outbox = _Outbox(shard.manifest, events)
        super().__init__(_ShardPlan(shard), outbox, lambda _: None, show_facts=model.simulated)
        self._dealt = shard.sets

    def take(self) -> list[Request]:
        """As ever, but for the requests whose replies came with the shard."""
        unanswered: list[Request] = []
        while not unanswered and (requests := super().take()):
            stored = [
                self._dealt[self.set_id(r)].replies.get((r.item_id, r.step)) for r in requests
            ]
            for request, reply in zip(requests, stored, strict=True):
                if reply is None:
                    unanswered.append(request)
                else:
                    self.record(request, reply)
        return unanswered
