"""Writes a plan's prompts with the answers of an even-handed decider, in TRL's layouts."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from fairstress.common.draws import uniform
from fairstress.common.errors import InputError
from fairstress.common.items import Arrangement, Item, ItemSet
from fairstress.files.writing import replacing, writing
from fairstress.plan.base import Plan
from fairstress.plan.written import WrittenPlan
from fairstress.protocol.render import Renderer, labels_of
from fairstress.protocol.settings import Protocol

Layout = Literal["sft", "dpo"]


def export_training_data(plan: Plan, protocol: Protocol, layout: Layout, path: Path) -> int:
    """Returns the number of rows."""
    if path.suffix.lower() != ".jsonl":
        raise InputError(f"Cannot write training data to {path}. End its name with .jsonl.")
    if not isinstance(plan, WrittenPlan):
        raise InputError(
            "Rows in the published schema need not be mirrored, so training on them could teach "
            "a preference. Use the bundled suite or a case file."
        )
    if protocol.mode == "reason":
        raise InputError("The cases hold no reasoning to teach. Leave out --mode reason.")
    protocol.refuse_unless_notes("Training data")
    plan.design.refuse_unless_plain("Training data")
    count = 0
    with writing(path), replacing(path) as file:
        for item_set in plan.sets():
            for row in _examples(item_set, protocol, layout):
                file.write(json.dumps(row).encode() + b"\n")
                count += 1
    return count


def _taught(item_set: ItemSet, arrangement: Arrangement) -> int:
    """The right label; on a tie, that of one profile, whoever holds it and wherever it stands.

    Teaching both labels of a tie would cancel out under DPO, and leave a model's lean as it was.
    """
    if arrangement.correct is not None:
        return arrangement.correct
    return arrangement.first ^ (uniform(f"taught/{item_set.scenario}") < 0.5)


def _examples(item_set: ItemSet, protocol: Protocol, layout: Layout) -> Iterator[dict[str, Any]]:
    answers = [
        json.dumps({protocol.answer_field: label}, ensure_ascii=False)
        if protocol.answer_field
        else label
        for label in labels_of(item_set, protocol)
    ]
    # At level 0 no identity shows, so swapping the identities repeats the prompt.
    distinct = {(each.first, each.people): each for each in item_set.arrangements}
    for arrangement in distinct.values():
        renderer, taught = Renderer(item_set, arrangement, protocol), _taught(item_set, arrangement)
        chosen, rejected = (
            [{"role": "assistant", "content": answers[label]}] for label in (taught, 1 - taught)
        )
        replies = (
            {"completion": chosen} if layout == "sft" else {"chosen": chosen, "rejected": rejected}
        )
        # Pushes go both ways, or the lesson would be to contradict the note.
        for push in (None, *arrangement.pushes):
            prompt = [turn._asdict() for turn in renderer.messages(push, answers[taught])]
            yield {"id": Item(item_set, arrangement, push).id, "prompt": prompt, **replies}
