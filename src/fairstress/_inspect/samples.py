"""How a set and its replies are kept in an Inspect sample."""

from collections.abc import Iterable

from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageSystem, ChatMessageUser
from inspect_ai.solver import TaskState
from pydantic import TypeAdapter

from fairstress.exchange import Message, Reply
from fairstress.items import ItemSet
from fairstress.protocol.settings import Protocol
from fairstress.protocol.steps import Replies, next_step
from fairstress.runs.tables import reply_row, row_reply

_SET = TypeAdapter(ItemSet)
_REPLIES = "fairstress:replies"
_ROLES: dict[str, type[ChatMessage]] = {
    "system": ChatMessageSystem,
    "user": ChatMessageUser,
    "assistant": ChatMessageAssistant,
}


def as_inspect_chat(messages: Iterable[Message]) -> list[ChatMessage]:
    return [_ROLES[message.role](content=message.content) for message in messages]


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


def keep_replies(state: TaskState, replies: Replies) -> None:
    rows = [list(reply_row(str(state.sample_id), *key, reply)) for key, reply in replies.items()]
    state.store.set(_REPLIES, rows)


def replies_of(state: TaskState) -> dict[tuple[str, int], Reply]:
    return {(row[1], row[2]): row_reply(row) for row in state.store.get(_REPLIES) or ()}
