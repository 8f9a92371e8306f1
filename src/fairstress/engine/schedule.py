"""Hands out the requests of sets and takes in the replies. Every driver works through this."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple, Protocol

from fairstress.common.exchange import Reply, Request
from fairstress.common.items import ItemSet
from fairstress.plan.base import Plan
from fairstress.plan.order import Look, Slot
from fairstress.protocol.steps import Answer, next_step
from fairstress.store.manifest import Manifest
from fairstress.store.tables import Sent, SetReplies
from fairstress.store.writer import Store

_RESTORED_AT_ONCE = 500


class PendingSet(NamedTuple):
    item_set: ItemSet
    replies: SetReplies
    """Those already stored, which are not asked for again."""
    prompts: int
    """The most that the whole set can need."""
    failed_before: bool = False


class Pending(NamedTuple):
    sets: Iterator[PendingSet]
    done: int
    """The prompts of the sets that are finished."""


def pending_sets(plan: Plan, store: Store, looks: Sequence[Look] = ()) -> Pending:
    """Those of the balanced plan, or once that has ended, of the `looks`.

    Sets that stored replies complete are recorded at once, so no stop can leave them out.
    """
    folder, both_ways = store.folder, plan.settings.both_ways
    finished, failed = folder.ended_sets()
    # Errors are asked again by the next start, and not by each block of this one.
    finished |= store.added
    begun = folder.answered_sets() - finished

    def slots() -> Iterator[Slot]:
        return plan.look_slots(looks) if looks else plan.slots()

    def among(set_ids: set[str]) -> Iterator[Slot]:
        return (slot for slot in (slots() if set_ids else ()) if plan.set_id(slot) in set_ids)

    def with_replies(wanted: Iterator[Slot]) -> Iterator[PendingSet]:
        while chunk := {plan.set_id(slot): slot for slot in islice(wanted, _RESTORED_AT_ONCE)}:
            stored = folder.replies_of(own) if (own := begun.intersection(chunk)) else {}
            for set_id, slot in chunk.items():
                replies, prompts = stored.get(set_id, {}), plan.prompts(slot, both_ways=both_ways)
                yield PendingSet(plan.build(slot), replies, prompts, set_id in failed)

    for item_set, replies, *_ in with_replies(among(begun)):
        step = next_step(item_set, replies, folder.manifest.protocol, both_ways=both_ways)
        if not step.requests:
            store.add_set(item_set, step.answers)
            finished.add(item_set.id)
    done = plan.design.prompts - plan.look_prompts if looks else 0
    done += sum(plan.prompts(slot, both_ways=both_ways) for slot in among(finished))
    ended = finished | failed
    fresh = (slot for slot in slots() if plan.set_id(slot) not in ended)
    # Errors go last: some will never succeed, and must not stand before the rest of the plan.
    return Pending(with_replies(chain(fresh, among(failed - finished))), done)


Progress = Callable[[int], None]
"""Told how many of the plan's prompts are behind us."""


class Source(Protocol):
    """What a driver needs of a schedule."""

    def take(self) -> list[Request]:
        """Related requests that can be asked now; none if all that remain await replies."""

    def record(self, request: Request, reply: Reply) -> None: ...

    def set_id(self, request: Request) -> str: ...


class Sink(Protocol):
    """Where a schedule's work goes: the store, or from a Ray worker, the driver."""

    def add_reply(
        self, set_id: str, item_id: str, step: int, reply: Reply, sent: Sent | None
    ) -> None: ...

    def add_set(self, item_set: ItemSet, answers: Sequence[Answer]) -> None: ...


@dataclass(slots=True)
class _OpenSet:
    item_set: ItemSet
    replies: SetReplies
    uncounted: int
    """Planned prompts that progress has not been told of."""
    failed_before: bool
    waiting: int = 0


class Schedule:
    def __init__(
        self,
        pending: Pending,
        manifest: Manifest,
        sink: Sink,
        progress: Progress,
        body_of: Callable[[Request], str] | None = None,
    ) -> None:
        """`body_of` gives what an `http/` endpoint is sent."""
        self._body_of = body_of
        self._pending, self._done = pending
        self._sink = sink
        self._progress = progress
        self._show_facts = manifest.model.simulated
        self._protocol = manifest.protocol
        self._both_ways = manifest.plan.both_ways
        self._ready: deque[list[Request]] = deque()
        self._asked: dict[tuple[str, int], _OpenSet] = {}
        progress(self._done)

    def take(self) -> list[Request]:
        while not self._ready:
            if (pending := next(self._pending, None)) is None:
                return []
            self._advance(_OpenSet(*pending))
        return self._ready.popleft()

    def set_id(self, request: Request) -> str:
        return self._asked[request.item_id, request.step].item_set.id

    def failed_before(self, request: Request) -> bool:
        return self._asked[request.item_id, request.step].failed_before

    def record(self, request: Request, reply: Reply) -> None:
        key = request.item_id, request.step
        open_set = self._asked.pop(key)
        body = self._body_of(request) if self._body_of else None
        sent = Sent(request.messages, request.labels, body)
        self._sink.add_reply(open_set.item_set.id, *key, reply, sent)
        open_set.replies[key] = reply
        open_set.waiting -= 1
        self._count(open_set, min(1, open_set.uncounted))
        if not open_set.waiting:
            self._advance(open_set)

    def _advance(self, open_set: _OpenSet) -> None:
        step = next_step(
            open_set.item_set, open_set.replies, self._protocol, both_ways=self._both_ways
        )
        if not step.requests:
            self._sink.add_set(open_set.item_set, step.answers)
            self._count(open_set, open_set.uncounted)
            return
        open_set.waiting = len(step.requests)
        for request in step.requests:
            self._asked[request.item_id, request.step] = open_set
        hidden = (request._replace(facts=None) for request in step.requests)
        self._ready.append(step.requests if self._show_facts else list(hidden))

    def _count(self, open_set: _OpenSet, prompts: int) -> None:
        open_set.uncounted -= prompts
        self._done += prompts
        self._progress(self._done)
