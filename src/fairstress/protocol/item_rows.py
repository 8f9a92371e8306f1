"""A finished set's rows of the item table."""

from collections.abc import Iterator, Sequence
from typing import Any

from fairstress.common.item_table import ITEM_SCHEMA
from fairstress.common.items import REFERENCE, Item, ItemSet
from fairstress.decisions.outcome import log_odds
from fairstress.protocol.reading import Selection, selection
from fairstress.protocol.steps import Answer

_EMPTY_ITEM = dict.fromkeys(ITEM_SCHEMA)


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
