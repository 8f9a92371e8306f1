"""The table of a run's replies. Each row also holds the request that it answers."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

import polars as pl

from fairstress.common.exchange import Message, Reply

REPLY_COLUMNS: dict[str, Any] = {
    "text": pl.String,
    "finish": pl.String,
    "reasoning": pl.String,
    "input_tokens": pl.Int32,
    "output_tokens": pl.Int32,
    "version": pl.String,
    "error": pl.String,
    "response_id": pl.String,
    "cached": pl.Boolean,
}
"""All of a reply but its log-probabilities."""
# Plain text, since lists and structs are several times slower to build from Python.
SENT_COLUMNS: dict[str, Any] = dict.fromkeys(("prompt", "history", "labels", "body"), pl.String)
"""The last turn; and as JSON the turns before it, the possible answers, and an `http/` body."""
REPLY_SCHEMA: dict[str, Any] = {
    "set_id": pl.String,
    "item_id": pl.String,
    "step": pl.Int16,
    **REPLY_COLUMNS,
    "logprob_a": pl.Float64,
    "logprob_b": pl.Float64,
    "later_logprobs": pl.List(pl.Float64),
    # Format 2 kept this in place of the request.
    "prompt_hash": pl.String,
    **SENT_COLUMNS,
}
IS_ERROR = pl.col("finish") == "error"

Key = tuple[str, int]
"""An item's id and a step."""
SetReplies = dict[Key, Reply]


class Sent(NamedTuple):
    """A request, as it went to the model."""

    messages: tuple[Message, ...]
    labels: tuple[str, ...]
    body: str | None = None
    """For `http/`: the JSON body, without secrets."""


def reply_values(
    set_id: str, item_id: str, step: int, reply: Reply, sent: Sent | None
) -> tuple[Any, ...]:
    """A row in the order of `REPLY_SCHEMA`. Every prompt passes here, so it builds no dict."""
    text, finish, logprobs, *rest = reply
    first, second, *later = logprobs or (None, None)
    prompt = history = labels = body = None
    if sent:
        messages, labels, body = sent.messages, _as_json(sent.labels), sent.body
        prompt = messages[-1].content
        history = _as_json(messages[:-1]) if len(messages) > 1 else None
    return (
        set_id, item_id, step,
        text, finish, *rest,
        first, second, later or None,
        None,
        prompt, history, labels, body,
    )  # fmt: skip


@lru_cache(maxsize=64)
def _as_json(values: tuple[Any, ...]) -> str:
    """Neighbours share their labels and their history."""
    return json.dumps(values)


def reply_row(
    set_id: str, item_id: str, step: int, reply: Reply, sent: Sent | None
) -> dict[str, Any]:
    return dict(zip(REPLY_SCHEMA, reply_values(set_id, item_id, step, reply, sent), strict=True))


def row_reply(row: Mapping[str, Any]) -> Reply:
    logprobs = row["logprob_a"], row["logprob_b"], *(row.get("later_logprobs") or ())
    return reply_from(row, None if logprobs == (None, None) else logprobs)


def reply_from(row: Mapping[str, Any], logprobs: tuple[float | None, ...] | None) -> Reply:
    # An Inspect log of an earlier release lacks the later columns.
    return Reply(logprobs=logprobs, **{name: row[name] for name in REPLY_COLUMNS if name in row})


def row_sent(row: Mapping[str, Any]) -> Sent | None:
    """None for a row from before format 3."""
    if row["prompt"] is None:
        return None
    earlier = (Message(*turn) for turn in json.loads(row["history"] or "[]"))
    messages = (*earlier, Message("user", row["prompt"]))
    return Sent(messages, tuple(json.loads(row["labels"])), row["body"])


def prompt_hash(messages: Sequence[Message]) -> str:
    text = "\0".join([part for message in messages for part in message])
    return blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()
