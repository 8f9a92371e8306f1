"""Works out which of a plan's sets a folder still lacks, and what it holds for them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from fairstress.common.items import ItemSet
from fairstress.plan.base import Plan
from fairstress.plan.order import Look, Slot
from fairstress.protocol.steps import next_step
from fairstress.store.folder import RunFolder, SetReplies
from fairstress.store.writer import Store

_RESTORED_AT_ONCE = 500


class PendingSet(NamedTuple):
    item_set: ItemSet
    replies: SetReplies
    """Those already stored, which are not asked for again."""
    prompts: int
    """The most that the whole set can need."""


class Pending(NamedTuple):
    sets: Iterator[PendingSet]
    done: int
    """The prompts of the sets that are finished."""


def pending_sets(plan: Plan, store: Store, looks: Sequence[Look] = ()) -> Pending:
    """Those of the balanced plan, or once that has ended, of the `looks`.

    Sets that stored replies complete are recorded at once, so no stop can leave them out.
    """

    def slots() -> Iterator[Slot]:
        return plan.look_slots(looks) if looks else plan.slots()

    folder, both_ways = store.folder, plan.settings.both_ways
    finished, failed = folder.ended_sets()
    begun = folder.answered_sets() - finished
    partial = set()
    for slot, replies in _with_replies(plan, slots(), folder, begun.__contains__) if begun else ():
        item_set = plan.build(slot)
        step = next_step(item_set, replies, folder.manifest.protocol, both_ways=both_ways)
        if step.requests:
            partial.add(item_set.id)
        else:
            store.add_set(item_set, step.answers)
            finished.add(item_set.id)
    done = plan.design.prompts - plan.look_prompts if looks else 0
    if finished:
        ended = (slot for slot in slots() if plan.set_id(slot) in finished)
        done += sum(plan.prompts(slot, both_ways=both_ways) for slot in ended)

    def unfinished(wanted: Callable[[str], bool]) -> Iterator[PendingSet]:
        restored = _with_replies(
            plan, slots(), folder, lambda name: name in partial and wanted(name)
        )
        for slot in slots():
            if wanted(set_id := plan.set_id(slot)):
                replies = next(restored)[1] if set_id in partial else {}
                yield PendingSet(plan.build(slot), replies, plan.prompts(slot, both_ways=both_ways))

    # Errors go last: some will never succeed, and must not stand before the rest of the plan.
    fresh = unfinished(lambda set_id: set_id not in finished and set_id not in failed)
    return Pending(
        chain(fresh, unfinished((failed - finished).__contains__) if failed else ()), done
    )


def _with_replies(
    plan: Plan, among: Iterator[Slot], folder: RunFolder, wanted: Callable[[str], bool]
) -> Iterator[tuple[Slot, SetReplies]]:
    """The wanted sets in the plan's order, with their stored replies, in bounded memory."""
    slots = (slot for slot in among if wanted(plan.set_id(slot)))
    while chunk := list(islice(slots, _RESTORED_AT_ONCE)):
        stored = folder.replies_of([plan.set_id(slot) for slot in chunk])
        yield from ((slot, stored[plan.set_id(slot)]) for slot in chunk)
