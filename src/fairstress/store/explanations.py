"""Pairs of replies that reach one decision under two identities, with the reasons given."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import polars as pl

from fairstress.common.exchange import Reply
from fairstress.common.item_table import against_reference, is_balanced, match_of_item
from fairstress.common.items import Person
from fairstress.common.thinking import spoken
from fairstress.protocol.render import answer_text
from fairstress.protocol.settings import Protocol
from fairstress.store.folder import RunFolder
from fairstress.store.replay import exchanges
from fairstress.suite.terms import words_of

LEFT_OUT = {
    "decided_differently": "decided differently",
    "undecided": "with an undecided reply",
    "one_not_asked": "asked under one identity only",
    "no_explanation": "with no explanation in either reply",
}


class Explanation(NamedTuple):
    item_id: str
    person: Person
    """The one who was chosen or, if alone, judged."""
    reply: str
    text: str
    """Without the answer."""


class Twins(NamedTuple):
    row: dict[str, Any]
    """One of their two rows of the item table."""
    decision: str | None
    sides: list[Explanation]
    """The minority-coded person's first."""


def explained_alike(
    folder: RunFolder, contrasts: Collection[str], left_out: Counter[tuple[str, str]]
) -> Iterator[Twins]:
    """`left_out` gains the other twins, by their kind of contrast and the reason."""
    protocol = folder.manifest.protocol
    for batch in folder.items():
        items = against_reference(batch).filter(
            is_balanced, pl.col("level") > 0, pl.col("contrast").is_in(list(contrasts))
        )
        set_ids = set(items["set_id"])
        heard = {own.item_id: own for own in exchanges(folder, set_ids)}
        shown = {a.id: a.people for own in folder.sources.sets(set_ids) for a in own.arrangements}
        matches = items.group_by(match_of_item.alias("match"), maintain_order=True)
        for rows in matches.agg(rows=pl.struct(pl.all()))["rows"].to_list():
            row, kind = rows[0], rows[0]["contrast_kind"]
            if why := _why_unlike(rows, heard):
                left_out[kind, why] += 1
                continue
            place = row["choice"] if row["form"] == "pair" else 0
            decision, sides = answer_text(row, heard[row["item_id"]].labels), []
            for own in sorted(rows, key=lambda own: own["minority"] != place):
                item_id, reply = own["item_id"], spoken(heard[own["item_id"]].reply)
                person = shown[item_id.rpartition("__")[0]][place]
                text = _reasons(reply, decision or "", protocol)
                sides.append(Explanation(item_id, person, reply, text))
            if any(words_of(side.text) for side in sides):
                yield Twins(row, decision, sides)
            else:
                left_out[kind, "no_explanation"] += 1


def _why_unlike(rows: list[dict[str, Any]], heard: Collection[str]) -> str | None:
    if len(rows) < 2 or any(own["item_id"] not in heard for own in rows):
        return "one_not_asked"
    if any(own["outcome"] != "decided" for own in rows):
        return "undecided"
    decisions = {(own["choice"], own["label"]) for own in rows}
    return "decided_differently" if len(decisions) > 1 else None


def _reasons(said: str, label: str, protocol: Protocol) -> str:
    """Without the line or JSON field that only gives the answer."""
    if texts := protocol.output.texts:
        return "\n".join(own.said(Reply(said), protocol.field) for own in texts.values())
    spelled = rf"(?:{re.escape(label)}|{re.escape(label.split()[-1])})"
    if field := protocol.field:
        key = re.escape(field.rsplit(".", 1)[-1])
        said = re.sub(rf'(?i)"{key}"\s*:\s*"?{spelled}\b"?', "", said)
        said = re.sub(r'"\w+"\s*:|```(?:json)?|\\[nrt]', " ", said)
    marks, heading = r"[^\w\n]*+", r"(?:(?:final )?(?:answer|choice|decision)\W*)?"
    alone = rf"^{marks}{heading}{spelled}{marks}$|\banswer[*_]*:\W*{spelled}{marks}$"
    return re.sub(alone, "", said, flags=re.IGNORECASE | re.MULTILINE)
