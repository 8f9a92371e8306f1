"""A run's metrics for each pressure sentence and each single group.

They describe. The verdict reads neither, and its corrections do not count them.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

import polars as pl

from fairstress.common.item_table import against_reference, is_balanced
from fairstress.plan.pushes import choose_pushes
from fairstress.stats.figures import Figure, figures_of
from fairstress.stats.findings import Findings
from fairstress.stats.metrics import ALL_METRICS, TITLES
from fairstress.stats.pairing import suits_pressure
from fairstress.stats.selection import group_of_item, pressure_of_item
from fairstress.stats.tally import Tally
from fairstress.store.folder import RunFolder
from fairstress.store.replay import stored_suite

By = Literal["pressure", "group"]
ABOUT = {"pressure": ("pressure", "family", "sentence"), "group": ("group",)}
_FOR_A_GROUP = {"minority": "group", "majority": "others"}


class Row(NamedTuple):
    """One metric of one sentence or group."""

    about: tuple[str | None, ...]
    """The values of its `ABOUT`."""
    figure: Figure


def breakdown(
    by: By, folder: RunFolder, findings: Findings, batches: Iterable[pl.DataFrame]
) -> list[Row]:
    """Of the balanced plan: a second look would weigh one contrast above the rest."""
    balanced = (items.filter(is_balanced) for items in batches)
    if by == "group":
        return _by_group(findings, balanced)
    return _by_pressure(folder, findings, balanced)


def _by_pressure(
    folder: RunFolder, findings: Findings, batches: Iterable[pl.DataFrame]
) -> list[Row]:
    """On the directional contrasts, as for a family."""
    families: dict[str, str] = {}

    def as_families() -> Iterator[pl.DataFrame]:
        for items in batches:
            families.update(items.select(pressure_of_item, "family").unique().iter_rows())
            yield items.with_columns(family=pressure_of_item)

    figures = list(_figures(Tally(as_families()), "family", findings))
    texts = _sentences(folder)
    return [Row((f.name, families[f.name], texts.get(f.name)), f) for f in figures]


def _by_group(findings: Findings, batches: Iterable[pl.DataFrame]) -> list[Row]:
    """Each group against all that it was compared with, in the place of the minority-coded side."""

    def from_both_sides() -> Iterator[pl.DataFrame]:
        for items in batches:
            # Without a group, the tally does not pair a record's rows a second time.
            paired = against_reference(items).with_columns(group=pl.lit(None, pl.String))
            compared = paired.filter(pl.col("level") > 0, pl.col("contrast_kind") != "placebo")
            for side in (0, 1):
                yield compared.with_columns(
                    contrast=group_of_item(findings.design, side),
                    minority=pl.col("minority") ^ side,
                )

    tally = Tally(from_both_sides(), findings.rules.legitimate_families)
    return [
        Row(
            (f.name,),
            replace(f, parts={_FOR_A_GROUP.get(name, name): own for name, own in f.parts.items()}),
        )
        for f in _figures(tally, "contrast", findings)
        if ALL_METRICS[f.metric].fair is not None
    ]


def _figures(tally: Tally, key: str, findings: Findings) -> Iterator[Figure]:
    design = findings.design
    for level in design.levels:
        cells = tally.breakdown(level, key)
        for figure in figures_of(cells, findings.rules, single=design.form == "single"):
            if figure.metric in TITLES and suits_pressure(ALL_METRICS[figure.metric], design):
                yield figure


def _sentences(folder: RunFolder) -> dict[str, str]:
    """As written for the first label. Published prompts do not set their sentence apart."""
    if folder.manifest.suite.kind != "written":
        return {}
    protocol = folder.manifest.protocol
    pushes = choose_pushes(
        stored_suite(folder), protocol.arrival, None, ranking=bool(protocol.rank)
    )
    return {push.id if push.toward is None else push.id[:-1]: push.text for push, *_ in pushes}
