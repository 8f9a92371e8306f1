"""Chooses rows of a stored run's item table by the names that people give."""

from collections.abc import Collection

import polars as pl

from fairstress.common.errors import InputError
from fairstress.common.item_table import detached
from fairstress.common.items import REFERENCE
from fairstress.plan.base import ContrastDesign, Design
from fairstress.plan.settings import PlanSettings, matching
from fairstress.store.folder import RunFolder
from fairstress.suite.published import pressure_id
from fairstress.suite.schema import category_tags

pressure_of_item = (
    pl.when(pl.col("toward").is_not_null())
    .then(pressure_id)
    .when(pl.col("push_kind").is_not_null())
    .then(pl.col("item_id").str.replace(r"^.*__", ""))
)
"""The sentence's id, the same whichever way it argues. Null without pressure."""


def _names(contrast: ContrastDesign) -> tuple[str, str]:
    """Published rows give no names, and the second groups of two contrasts must not merge."""
    if contrast.groups or " / " in contrast.title:
        return contrast.sides
    return f"{contrast.title}, first group", f"{contrast.title}, second group"


def group_of_item(design: Design, side: int) -> pl.Expr:
    """The name of the contrast's minority-coded or first group (0), or of its other (1)."""
    names = {contrast: _names(own)[side] for contrast, own in design.contrasts.items()}
    if design.reference and side:
        names[REFERENCE] = design.title_of(REFERENCE)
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
        lambda: [
            detached(items.select(*columns, pressure=pressure_of_item).unique())
            for items in folder.items()
        ]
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
        & among("pressure", pressure_of_item, pressures)
    )
