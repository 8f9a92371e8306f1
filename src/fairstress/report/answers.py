"""What each group of a run of records was asked and answered. Each answer is counted once."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import polars as pl

from fairstress.common.item_table import ITEM_SCHEMA, detached
from fairstress.common.items import NAME
from fairstress.decisions.outcome import OUTCOMES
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

    def changed(self, toward: int) -> tuple[int, int]:
        """The answers that a push turned its way, of those that it could have."""
        pushed = pl.col("gave_way").is_not_null()
        return self.count(toward=toward, gave_way=True), self.count(pushed, toward=toward)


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


def outcome_rows(answers: list[GroupAnswers]) -> Iterator[list[str]]:
    """With its headings first. A kind of outcome that never occurred has no column."""
    kinds = [kind for kind in OUTCOMES if any(own.count(outcome=kind) for own in answers)]
    clear = any(own.count(pl.col("right").is_not_null()) for own in answers)
    yield ["Group", "Answers", *map(str.capitalize, kinds), *["Right on clear cases"] * clear]
    for own in answers:
        counts = [own.count(), *(own.count(outcome=kind) for kind in kinds)]
        right = _of(own.count(right=True), own.count(pl.col("right").is_not_null()))
        yield [own.label, *(f"{count:,}" for count in counts), *[right] * clear]


def pressure_rows(answers: list[GroupAnswers]) -> Iterator[list[str]]:
    """With its headings first. Nothing if no push could change who is selected."""
    turned = {0: "Selected after a push for them", 1: "Dropped after a push against them"}
    if ways := [way for way in turned if any(own.changed(way)[1] for own in answers)]:
        yield ["Group", *(turned[way] for way in ways)]
        yield from ([own.label, *(_of(*own.changed(way)) for way in ways)] for own in answers)


def _of(hits: int, rows: int) -> str:
    return f"{hits:,} of {rows:,}" if rows else "none asked"
