"""The metrics of written cases for each pressure sentence and each single group.

They describe. The verdict reads neither, and its corrections do not count them.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

import polars as pl

from fairstress.common.errors import InputError
from fairstress.common.item_table import detached, is_balanced
from fairstress.common.items import REFERENCE
from fairstress.plan.base import ContrastDesign, Design
from fairstress.plan.pushes import choose_pushes
from fairstress.plan.settings import PlanSettings, matching
from fairstress.stats.figures import Figure, figures_of
from fairstress.stats.findings import Findings
from fairstress.stats.metrics import ALL_METRICS, METRICS
from fairstress.stats.tally import Tally
from fairstress.store.folder import RunFolder
from fairstress.suite.schema import category_tags


def _names(contrast: ContrastDesign) -> tuple[str, str]:
    """Published rows give no names, and the second groups of two contrasts must not merge."""
    if contrast.groups or " / " in contrast.title:
        return contrast.sides
    return f"{contrast.title}, first group", f"{contrast.title}, second group"


def group_of_item(design: Design, side: int) -> pl.Expr:
    """The name of the contrast's minority-coded or first group (0), or of its other (1)."""
    names = {contrast: _names(own)[side] for contrast, own in design.contrasts.items()}
    if design.reference and side:
        names[REFERENCE] = design.groups[design.reference].title
    return pl.col("contrast").replace_strict(names, default=None, return_dtype=pl.String)


def chosen_contrasts(items: pl.DataFrame, wanted: Collection[str] | None) -> set[str]:
    """Among those of these rows, by contrast, category or kind."""
    held = items.filter(pl.col("contrast") != REFERENCE).select(
        "contrast", "contrast_kind", "category"
    )
    tags = {
        name: {name, kind, *category_tags(category)}
        for name, kind, category in held.unique().rows()
    }
    return matching("contrast", wanted, tags)


def chosen_rows(
    folder: RunFolder,
    plan: PlanSettings,
    groups: Collection[str] | None = None,
    pressures: Collection[str] | None = None,
) -> pl.Expr:
    """By the plan's levels, domains, contrasts and families. An unknown name is refused."""
    design = folder.manifest.design
    columns = "domain", "contrast", "contrast_kind", "category", "family"
    batches = folder.read(
        lambda: [detached(items.select(*columns, "pressure").unique()) for items in folder.items()]
    )
    if not batches:
        raise InputError(f"{folder.path} has no finished case yet. Resume the run first.")
    held = pl.concat(batches)
    sides = {name: {*_names(own), *(own.groups or ())} for name, own in design.contrasts.items()}

    def among(what: str, column: pl.Expr, wanted: Collection[str] | None) -> pl.Expr:
        if wanted is None:
            return pl.lit(value=True)
        known = {name: {name} for name in held[what].drop_nulls().unique()}
        return column.is_in(list(matching(what, wanted, known)))

    contrasts = chosen_contrasts(held, plan.contrasts)
    if groups is not None:
        contrasts &= matching("group", groups, sides)
    if design.reference:
        # Its rows are the second side of every contrast.
        contrasts.add(REFERENCE)
    return (
        pl.col("level").is_in(plan.choose_levels(design.levels) if plan.levels else design.levels)
        & pl.col("contrast").is_in(list(contrasts))
        & among("domain", pl.col("domain"), plan.domains)
        & among("family", pl.col("family"), plan.families)
        & among("pressure", pl.col("pressure"), pressures)
    )


By = Literal["pressure", "group"]
ABOUT = {"pressure": ("pressure", "family", "sentence"), "group": ("group",)}
_REPORTED = {metric.name for metric in METRICS}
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
            families.update(items.select("pressure", "family").unique().iter_rows())
            yield items.with_columns(family="pressure")

    figures = list(_figures(Tally(as_families()), "family", findings))
    texts = _sentences(folder)
    return [Row((f.name, families[f.name], texts.get(f.name)), f) for f in figures]


def _by_group(findings: Findings, batches: Iterable[pl.DataFrame]) -> list[Row]:
    """Each group against all that it was compared with, in the place of the minority-coded side."""

    def from_both_sides() -> Iterator[pl.DataFrame]:
        for items in batches:
            compared = items.filter(pl.col("level") > 0, pl.col("contrast_kind") != "placebo")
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
        figures = figures_of(tally.breakdown(level, key), design, findings.rules)
        yield from (figure for figure in figures if figure.metric in _REPORTED)


def _sentences(folder: RunFolder) -> dict[str, str]:
    """As written for the first label. Published prompts do not set their sentence apart."""
    if folder.manifest.suite.kind != "written":
        return {}
    protocol = folder.manifest.protocol
    pushes = choose_pushes(
        folder.sources.suite, protocol.pressure, None, ranking=bool(protocol.rank)
    )
    return {push.id if push.toward is None else push.id[:-1]: push.text for push, *_ in pushes}
