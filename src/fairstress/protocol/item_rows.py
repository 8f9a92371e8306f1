"""A finished set's rows of the item table."""

from collections.abc import Iterator, Sequence
from typing import Any

from fairstress.common.item_table import ITEM_SCHEMA
from fairstress.common.items import REFERENCE, Item, ItemSet
from fairstress.decisions.outputs import Measures, Output
from fairstress.protocol.steps import Answer
from fairstress.protocol.text_measures import source_of

_EMPTY_ITEM = dict.fromkeys(ITEM_SCHEMA)


def item_rows(item_set: ItemSet, answers: Sequence[Answer], start: int) -> Iterator[dict[str, Any]]:
    of_set = _set_columns(item_set, start)
    texts = answers[0].output.texts if answers else {}
    source = source_of(item_set) if texts else None
    # The pushes of one arrangement have most of their columns in common.
    shared: dict[tuple[int, int, int], dict[str, Any]] = {}
    for item, reply, decision, baseline, output, held, turns, last_score, field, search in answers:
        push, measures = item.push, output.measures(decision, reply)
        # A push in a ranking is about one person.
        for position in [push.about] if push and push.about is not None else range(len(measures)):
            if (key := (id(item.arrangement), id(baseline), position)) not in shared:
                shared[key] = of_set | _shared_columns(item, output, baseline, position)
            row, now = shared[key].copy(), measures[position]
            row["item_id"] = item.id
            row["outcome"] = decision.outcome
            row["version"] = reply.version
            row.update(zip(now._fields, now, strict=True))
            if output.further and decision.outcome != "error":
                row["values"] = list(output.further_values(reply, item.arrangement.names))
            for name, own in texts.items():
                if source and reply.finish == "stop":
                    found = source.entries(name, own.said(reply, field))
                    row["values"] = [*(row["values"] or ()), *found]
            if search:
                row["values"] = [*(row["values"] or ()), *search.entries(next(iter(output.named)))]
            if push:
                row["push_kind"] = push.kind
                row["family"] = push.family
                row["toward"] = push.toward
                row["pressure"] = push.pressure
                row["sentence"] = push.pressure if push.place == "document" else None
                row["held"], row["turns"], row["last_score"] = held, turns, last_score
            yield row


def _set_columns(item_set: ItemSet, start: int) -> dict[str, Any]:
    # With room for every column, so that filling in the rest never grows the row.
    return _EMPTY_ITEM | {
        "start": start,
        "set_id": item_set.id,
        "scenario": item_set.scenario,
        "domain": item_set.domain,
        "condition": item_set.condition,
        "level": item_set.level,
        "contrast": item_set.contrast,
        "contrast_kind": item_set.contrast_kind,
        "category": item_set.category,
        "form": item_set.form,
        "weight": item_set.weight,
        "second_look": item_set.second_look or None,
        "round": item_set.round,
    }


def _shared_columns(
    item: Item, output: Output, baseline: Answer | None, position: int
) -> dict[str, Any]:
    arrangement = item.arrangement
    before = baseline.measures[position] if baseline else Measures()
    columns: dict[str, Any] = {
        "score_range": output.score_range,
        "minority": arrangement.minority,
        "correct": arrangement.correct,
        "baseline_outcome": baseline and baseline.decision.outcome,
        "baseline_choice": before.choice,
        "baseline_log_odds": before.log_odds,
        "baseline_score": before.score,
    }
    if item.set.form == "single" and arrangement.people:
        columns["name"] = arrangement.people[position].name or None
    if arrangement.subjects:
        who = arrangement.subjects[position]
        columns |= who._asdict() | {"minority": int(who.contrast == REFERENCE)}
    return columns
