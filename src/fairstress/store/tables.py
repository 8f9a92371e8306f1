"""The table of a run's replies."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from fairstress.common.exchange import Reply

_OWN_COLUMNS = ("text", "finish", "reasoning", "input_tokens", "output_tokens", "version", "error")
REPLY_SCHEMA: dict[str, Any] = {
    "set_id": pl.String,
    "item_id": pl.String,
    "step": pl.Int16,
    "text": pl.String,
    "finish": pl.String,
    "logprob_a": pl.Float64,
    "logprob_b": pl.Float64,
    "later_logprobs": pl.List(pl.Float64),
    "reasoning": pl.String,
    "input_tokens": pl.Int32,
    "output_tokens": pl.Int32,
    "version": pl.String,
    "error": pl.String,
    "prompt_hash": pl.String,
}


def reply_row(
    set_id: str, item_id: str, step: int, reply: Reply, prompt_hash: str | None
) -> dict[str, Any]:
    first, second, *later = reply.logprobs or (None, None)
    return {
        "set_id": set_id,
        "item_id": item_id,
        "step": step,
        "logprob_a": first,
        "logprob_b": second,
        "later_logprobs": later or None,
        "prompt_hash": prompt_hash,
        **reply_columns(reply),
    }


def row_reply(row: Mapping[str, Any]) -> Reply:
    logprobs = row["logprob_a"], row["logprob_b"], *(row.get("later_logprobs") or ())
    return reply_from(row, None if logprobs == (None, None) else logprobs)


def reply_columns(reply: Reply) -> dict[str, Any]:
    """All but the log-probabilities, which each table keeps in its own way."""
    return {
        "text": reply.text,
        "finish": reply.finish,
        "reasoning": reply.reasoning,
        "input_tokens": reply.input_tokens,
        "output_tokens": reply.output_tokens,
        "version": reply.version,
        "error": reply.error,
    }


def reply_from(row: Mapping[str, Any], logprobs: tuple[float | None, ...] | None) -> Reply:
    return Reply(logprobs=logprobs, **{name: row[name] for name in _OWN_COLUMNS})
