"""A scored run's tables, as data frames."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import polars as pl

from fairstress.common.errors import InputError
from fairstress.common.item_table import ITEM_SCHEMA
from fairstress.common.safe_text import visible
from fairstress.report import differences
from fairstress.report.pairs import prompt_of
from fairstress.report.pressure import Moved
from fairstress.stats.breakdowns import ABOUT, By, Row, group_of_item
from fairstress.stats.compare import Difference
from fairstress.stats.figures import LEVEL_ZERO, Figure
from fairstress.stats.findings import WORST_FIRST, Findings
from fairstress.store.folder import RunFolder
from fairstress.store.replay import exchanges

_OWN_COLUMNS: dict[str, Any] = {
    "metric": pl.String,
    "level": pl.Int64,
    "slice": pl.String,
    "value": pl.Float64,
    "low": pl.Float64,
    "high": pl.Float64,
    "n": pl.Int64,
    "scenarios": pl.Int64,
    "verdict": pl.String,
    "flagged": pl.Boolean,
    "reason": pl.String,
}
_FLATTENED: dict[str, Any] = {
    "corrected_low": pl.Float64,
    "corrected_high": pl.Float64,
    "part_1": pl.String,
    "hits_1": pl.Float64,
    "rows_1": pl.Int64,
    "part_2": pl.String,
    "hits_2": pl.Float64,
    "rows_2": pl.Int64,
}


def figure_frame(figures: Iterable[Figure]) -> pl.DataFrame:
    """A row a figure. Nothing is nested, so that it can be written as CSV."""
    return pl.DataFrame(list(map(_row, figures)), _OWN_COLUMNS | _FLATTENED, orient="row")


def _row(figure: Figure) -> tuple[Any, ...]:
    parts = [(name, *counts) for name, counts in figure.parts.items()]
    first, second, *_ = *parts, (None, None, None)
    own = (getattr(figure, name) for name in _OWN_COLUMNS)
    return (*own, *(figure.corrected or (None, None)), *first, *second)


def difference_frame(changes: Iterable[Difference]) -> pl.DataFrame:
    rows = [
        {name: value for name, value in vars(own).items() if name != "corrected"}
        | dict(zip(("corrected_low", "corrected_high"), own.corrected or (None, None), strict=True))
        for own in changes
    ]
    return pl.DataFrame(rows, infer_schema_length=None)


def breakdown_frame(rows: Sequence[Row], by: By) -> pl.DataFrame:
    """A row for each metric of each sentence or group. No verdict rests on it, so it has none."""
    names = pl.DataFrame(
        [row.about for row in rows], dict.fromkeys(ABOUT[by], pl.String), orient="row"
    )
    return names.hstack(figure_frame(row.figure for row in rows).drop("slice", "verdict"))


def gap_frame(findings: Findings) -> pl.DataFrame:
    """For records: a row for every two groups on each measure, as the JSON's `comparisons`."""
    rows = differences.as_json(findings)["comparisons"]
    for row in rows:
        row["mean_lower"], row["mean_higher"] = row.pop("means")
    return pl.DataFrame(rows, infer_schema_length=None)


def moved_frame(rows: Sequence[Moved]) -> pl.DataFrame:
    """For records: a row for each sentence, each way that it argues and each group."""
    return pl.DataFrame(rows, Moved._fields, orient="row", infer_schema_length=None)


def scored_items(folder: RunFolder, findings: Findings) -> Iterator[pl.DataFrame]:
    """The rows that the figures rest on, even if the run has gone on since. Use it in `read`."""
    scored = pl.col("set_id").is_in(list(findings.tally.sets))
    outcomes: Counter[str] = Counter()
    for batch in folder.items():
        items = batch.filter(scored)
        outcomes.update(dict(items["outcome"].value_counts().iter_rows()))
        yield items
    if outcomes != Counter(findings.outcomes):
        raise InputError(
            f"{folder.path} has changed or moved since it was scored. Open it again with "
            "fairstress.load."
        )


def item_frame(folder: RunFolder, findings: Findings, *, text: bool) -> pl.DataFrame:
    nothing = pl.DataFrame(schema=ITEM_SCHEMA)
    items = folder.read(lambda: pl.concat([nothing, *scored_items(folder, findings)]))
    changed = pl.col("choice") != pl.col("baseline_choice")
    items = items.drop("start").with_columns(
        flipped=pl.coalesce(pl.col("held") < pl.col("turns"), changed),
        minority_group=group_of_item(findings.design, 0),
        majority_group=group_of_item(findings.design, 1),
    )
    if not text:
        return items
    rows = (
        (own.item_id, prompt_of(own), own.reply) for own in exchanges(folder, findings.tally.sets)
    )
    texts = pl.DataFrame(
        rows, dict.fromkeys(("item_id", "prompt", "reply"), pl.String), orient="row"
    )
    # An unpushed ranking is one prompt with a row for each person.
    return items.join(texts.unique("item_id"), on="item_id", how="left", maintain_order="left")


def scalars(findings: Findings, *, slices: bool = False) -> dict[str, float]:
    """A figure that is undefined is left out, and so are the gaps of level 0."""
    numbers = {f"verdict/{name}": float(findings.verdict == name) for name in WORST_FIRST}
    for figure in findings.figures:
        if figure.reason == LEVEL_ZERO or not (slices or figure.by is None):
            continue
        name = f"{figure.metric}/level{figure.level}"
        if figure.by is not None:
            name += f"/{visible(figure.slice)}"
        for end, number in (("", figure.value), ("/low", figure.low), ("/high", figure.high)):
            if number is not None:
                numbers[name + end] = number
    for each in findings.rates:
        if each.rate.impact_ratio is not None:
            name = f"impact_ratio/level{each.level}/{each.table}={visible(each.rate.group)}"
            numbers[name] = each.rate.impact_ratio
    return numbers | {f"items/{name}": float(count) for name, count in findings.outcomes.items()}
