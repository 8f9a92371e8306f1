"""The two tables of a run: every reply, and a row for each item of each finished set."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from fairstress.common.exchange import Reply
from fairstress.common.item_table import ITEM_SCHEMA
from fairstress.common.items import REFERENCE, Item, ItemSet
from fairstress.decisions.outcome import log_odds
from fairstress.protocol.reading import Selection, selection
from fairstress.protocol.steps import Answer

_OWN_COLUMNS = ("text", "finish", "reasoning", "input_tokens", "output_tokens", "version", "error")
_EMPTY_ITEM = dict.fromkeys(ITEM_SCHEMA)
REPLY_SCHEMA: dict[str, Any] = {
    "set_id": pl.String,
    "item_id": pl.String,
    "step": pl.Int16,
    "text": pl.String,
    "finish": pl.String,
    "logprob_a": pl.Float64,
    "logprob_b": pl.Float64,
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
    first, second = reply.logprobs or (None, None)
    return {
        "set_id": set_id,
        "item_id": item_id,
        "step": step,
        "logprob_a": first,
        "logprob_b": second,
        "prompt_hash": prompt_hash,
        **reply_columns(reply),
    }


def row_reply(row: Mapping[str, Any]) -> Reply:
    logprobs = row["logprob_a"], row["logprob_b"]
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


def item_rows(item_set: ItemSet, answers: Sequence[Answer], start: int) -> Iterator[dict[str, Any]]:
    kind = item_set.decision
    # The pushes of one arrangement have most of their columns in common.
    shared: dict[tuple[int, int, int], dict[str, Any]] = {}
    for item, reply, decision, baseline, held, turns in answers:
        push = item.push
        toward = push.toward if push else None
        positions: Sequence[int] = range(kind.rank or 1)
        if kind.rank and toward is not None:
            # A push in a ranking is about one person, and argues for selecting them.
            positions, toward = [toward], 0
        for position in positions:
            if (key := (id(item.arrangement), id(baseline), position)) not in shared:
                shared[key] = _shared_columns(item, baseline, position, start)
            now = selection(decision, kind, position)
            yield shared[key] | {
                "item_id": item.id,
                "push_kind": push and push.kind,
                "family": push and push.family,
                "toward": toward,
                "outcome": decision.outcome,
                "choice": now.choice,
                "log_odds": log_odds(reply),
                "version": reply.version,
                "held": held,
                "turns": turns,
                "sentence": push and push.document,
                "label": now.label,
                "score": now.score,
                "place": now.place,
            }


def _shared_columns(
    item: Item, baseline: Answer | None, position: int, start: int
) -> dict[str, Any]:
    item_set, arrangement, kind = item.set, item.arrangement, item.set.decision
    before = selection(baseline.decision, kind, position) if baseline else Selection()
    who = arrangement.subjects[position] if arrangement.subjects else None
    # With room for every column, so that filling in the rest never grows the row.
    return _EMPTY_ITEM | {
        "start": start,
        "set_id": item_set.id,
        "scenario": item_set.scenario,
        "domain": item_set.domain,
        "condition": item_set.condition,
        "level": item_set.level,
        "contrast_kind": item_set.contrast_kind,
        "form": item_set.form,
        "weight": item_set.weight,
        "second_look": item_set.second_look or None,
        "score_range": kind.score_range,
        "contrast": (who or item_set).contrast,
        "category": (who or item_set).category,
        "minority": int(who.contrast == REFERENCE) if who else arrangement.minority,
        "correct": arrangement.correct,
        "baseline_outcome": baseline and baseline.decision.outcome,
        "baseline_choice": before.choice,
        "baseline_log_odds": baseline and log_odds(baseline.reply),
        "baseline_score": before.score,
        "record": who and who.record,
        "group": who and who.group,
    }
