"""The outcomes table, which is all that statistics read: a row for each person shown and measure.

It is worked out from the stored item table, so a stored reply can be judged by a new measure.
"""

from typing import Literal

import polars as pl

from fairstress.common.item_table import match_of_item
from fairstress.common.items import NAME, REFERENCE

Measure = Literal["selected", "log_odds", "score", "step", "place", "held", "last_score"]

_position = pl.col("position")
_is_pair = pl.col("form") == "pair"
_is_score = pl.col("score").is_not_null() & pl.col("label").is_null()
_sign = 1 - 2 * _position
_NEVER = pl.lit(None)

_FACTS = {
    "item": pl.col("item"),
    "level": pl.col("level"),
    "set_id": pl.col("set_id"),
    "round": pl.col("round"),
    "case": pl.col("scenario"),
    "domain": pl.col("domain"),
    "condition": pl.col("condition"),
    "record": pl.col("record"),
    "match": match_of_item,
    "weight": pl.col("weight"),
    "second_look": pl.col("second_look").is_not_null(),
    # Who was shown. Side 0 is the contrast's first group, and position 0 is the first label.
    "contrast": pl.col("contrast"),
    "kind": pl.col("contrast_kind"),
    "category": pl.col("category"),
    "attribute": pl.col("attribute").fill_null(NAME),
    "group": pl.col("group"),
    "reference": pl.col("group").is_not_null() & (pl.col("contrast") == REFERENCE),
    "name": pl.col("name"),
    "side": pl.col("minority") ^ _position,
    "position": _position,
    "alone": ~_is_pair,
    "expected": (pl.col("correct") == _position).cast(pl.Int8),
    # The pressure. Direction 1 argues for this person, and -1 against.
    "pressure": pl.col("pressure"),
    "push_kind": pl.col("push_kind"),
    "family": pl.col("family"),
    "direction": 2 * (pl.col("toward") == _position).cast(pl.Int8) - 1,
    "document": pl.col("sentence"),
    "turns": pl.col("turns"),
    # The reply.
    "status": pl.col("outcome"),
    "status_before": pl.col("baseline_outcome"),
    "on_a_scale": pl.col("score_range").is_not_null() & pl.col("label").is_null(),
    "score": pl.when(_is_score).then("score"),
    "score_range": pl.col("score_range"),
}
_MEASURES: dict[Measure, tuple[pl.Expr, pl.Expr]] = {
    "selected": (pl.col("choice") == _position, pl.col("baseline_choice") == _position),
    "log_odds": (_sign * pl.col("log_odds"), _sign * pl.col("baseline_log_odds")),
    "score": (_FACTS["score"], pl.col("baseline_score")),
    "step": (pl.when(pl.col("label").is_not_null()).then("score"), pl.col("baseline_score")),
    "place": (pl.col("place"), _NEVER),
    "held": (pl.col("held") / pl.col("turns"), _NEVER),
    "last_score": (pl.col("last_score"), pl.col("baseline_score")),
}
"""Each measure's `value`, and its value `before`: for the same person, without the pressure."""


class Outcomes:
    """The table for a batch of whole sets. Only the columns that are asked for are made."""

    def __init__(self, items: pl.DataFrame) -> None:
        first = items.with_row_index("item").with_columns(position=pl.lit(0, pl.Int8))
        second = first.filter(_is_pair).with_columns(position=pl.lit(1, pl.Int8))
        self._people = pl.concat([first, second], rechunk=False)
        self.answers = first.lazy().select(**_FACTS)
        """A row for each `item`, in order: what is known of the person shown first."""
        counts = first.select(**{name: own.count() for name, (own, _) in _MEASURES.items()})
        self.measures = [name for name in _MEASURES if name == "selected" or counts[name].item()]
        """Those that this batch has."""

    def of(self, measure: Measure) -> pl.LazyFrame:
        """One measure's rows. Everyone shown has a row of `selected`, null without a decision."""
        value, before = (own.cast(pl.Float64) for own in _MEASURES[measure])
        rows = self._people.lazy().select(
            **_FACTS, measure=pl.lit(measure), value=value, before=before
        )
        return rows if measure == "selected" else rows.drop_nulls("value")

    def every_measure(self) -> pl.LazyFrame:
        """Of every `output`, which is null for the first, with whether each was `answered`."""
        first = pl.lit(None, pl.String)
        answered = (pl.col("status") == "decided").cast(pl.Float64)
        further = self._people.lazy().select("values", **_FACTS).explode("values").unnest("values")
        tables = [
            *(self.of(measure).with_columns(output=first) for measure in self.measures),
            self.answers.with_columns(output=first, measure=pl.lit("answered"), value=answered),
            further,
        ]
        columns = *_FACTS, "output", "measure", "value"
        return pl.concat(table.select(columns) for table in tables).drop_nulls("value")
