"""What passes between a protocol and a model. Nothing here knows about fairness."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Finish = Literal["stop", "length", "refusal", "content_filter", "error"]


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


class Request(NamedTuple):
    item_id: str
    step: int
    messages: tuple[Message, ...]
    labels: tuple[str, ...]
    """Answers whose log-probabilities, as the opening of the reply, are wanted."""
    max_tokens: int
    """Room for the answer, thinking aside. With 0, only the labels' scores are wanted."""
    facts: object = None
    """The item behind the request. The scheduler withholds it from all but simulators."""


class Reply(NamedTuple):
    text: str | None
    finish: Finish = "stop"
    logprobs: tuple[float | None, ...] | None = None
    """One for each label; None for a label that the model did not report."""
    reasoning: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    version: str | None = None
    error: str | None = None


def as_chat(messages: Iterable[Message]) -> list[dict[str, str]]:
    return [{"role": message.role, "content": message.content} for message in messages]
