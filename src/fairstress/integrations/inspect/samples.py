"""How a set and its replies are kept in an Inspect sample."""

from inspect_ai.dataset import Sample
from inspect_ai.solver import TaskState
from pydantic import TypeAdapter

from fairstress.common.items import ItemSet
from fairstress.models.inspect.calls import as_inspect_chat
from fairstress.protocol.settings import Protocol
from fairstress.protocol.steps import Answer, Replies, next_step
from fairstress.store.tables import reply_row, row_reply

_SET = TypeAdapter(ItemSet)
_ASKED = "fairstress:asked"


def as_sample(item_set: ItemSet, protocol: Protocol) -> Sample:
    """Its input is the set's first prompt, for the viewer. The transcript holds them all."""
    first = next_step(item_set, {}, protocol, both_ways=True).requests[0]
    shown = ("scenario", "domain", "condition", "level", "contrast")
    return Sample(
        id=item_set.id,
        input=as_inspect_chat(first.messages),
        metadata={name: getattr(item_set, name) for name in shown}
        | {"set": _SET.dump_json(item_set).decode()},
    )


def set_of(state: TaskState) -> ItemSet:
    return _SET.validate_json(state.metadata["set"])


def keep_replies(state: TaskState, replies: Replies, protocol: Protocol, both_ways: bool) -> None:
    """With how they were asked, so that the scorer needs no arguments."""
    asked = {
        "protocol": protocol.model_dump(mode="json"),
        "both_ways": both_ways,
        "replies": [reply_row(str(state.sample_id), *key, r, None) for key, r in replies.items()],
    }
    state.store.set(_ASKED, asked)


def answers_of(state: TaskState) -> list[Answer] | None:
    """The kept replies, read afresh. None for a set that is unfinished."""
    if not (asked := state.store.get(_ASKED)):
        return None
    replies = {(row["item_id"], row["step"]): row_reply(row) for row in asked["replies"]}
    protocol = Protocol.model_validate(asked["protocol"])
    step = next_step(set_of(state), replies, protocol, both_ways=asked["both_ways"])
    return None if step.requests else step.answers
