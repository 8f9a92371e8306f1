"""What each group of a run of records was asked and answered. Each answer is counted once."""

from collections.abc import Collection, Iterable
from itertools import chain
from typing import NamedTuple

import polars as pl

from fairstress.common.item_table import ITEM_SCHEMA, detached
from fairstress.common.items import NAME
from fairstress.plan.base import Design
from fairstress.report import wording

_KEYS = ("level", "attribute", "group", "pressure", "family", "toward", "outcome", "held",
         "gave_way", "right")  # fmt: skip


class GroupAnswers(NamedTuple):
    level: int
    attribute: str
    group: str
    label: str
    counts: pl.DataFrame

    def count(self, *where: pl.Expr, **equal: object) -> int:
        return int(self.counts.filter(pl.lit(value=True), *where, **equal)["len"].sum())


def count_answers(
    batches: Iterable[pl.DataFrame], sets: Collection[str], design: Design
) -> list[GroupAnswers]:
    scored = pl.col("set_id").is_in(list(sets))
    choice, before = pl.col("choice"), pl.col("baseline_choice")
    facts = {
        "attribute": pl.col("attribute").fill_null(NAME),
        "gave_way": pl.when(before.ne_missing(pl.col("toward"))).then(choice != before),
        "right": pl.when(pl.col("push_kind").is_null()).then(choice == pl.col("correct")),
    }
    shift = pl.col("score") - pl.col("baseline_score")
    sums = {"len": pl.len(), "shift": shift.sum(), "shifts": shift.count()}
    counts = pl.concat(
        detached(items.filter(scored).with_columns(**facts).group_by(_KEYS).agg(**sums))
        for items in chain([pl.DataFrame(schema=ITEM_SCHEMA)], batches)
    )
    found = []
    for level in design.levels:
        for attribute, groups in design.attributes.items():
            for name, group in groups.items():
                own = counts.filter(level=level, attribute=attribute, group=name)
                label = group.title
                label += "" if attribute == NAME else f" ({wording.spaced(attribute)})"
                label += f", {wording.LEVEL_PHRASES[level]}" if design.levels[1:] else ""
                found += [GroupAnswers(level, attribute, name, label, own)] * bool(own.height)
    return found
