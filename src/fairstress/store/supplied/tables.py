"""Matched answers as a run's design, item table and replies."""

import json

import polars as pl

from fairstress.common.item_table import ITEM_SCHEMA
from fairstress.common.items import BASELINE, NAME, REFERENCE
from fairstress.decisions.outputs import Output
from fairstress.files.frames import BATCH_ROWS
from fairstress.plan.base import Design
from fairstress.store.folder import RunFolder
from fairstress.store.parts import conformed, write_part
from fairstress.store.supplied.answers import labels_of
from fairstress.store.supplied.groups import Varied
from fairstress.store.tables import REPLY_SCHEMA

_DOMAIN = "supplied"


def _key(column: str) -> pl.Expr:
    """Two underscores divide the parts of an id, so a user's own must not look like them."""
    own = pl.col(column).str.replace_all("%", "%25").str.replace_all("__", "_%5F")
    return f"{_DOMAIN}__" + own.str.replace_all("^_|_$", "%5F")


def with_ids(rows: pl.DataFrame) -> pl.DataFrame:
    """The same case and round has the same set in any table, which is what `compare` pairs."""
    set_id = pl.format("{}__r{}", _key("case"), "round")
    whose = pl.when(pl.col("record") != pl.col("case")).then("record")
    return rows.with_columns(
        scenario=_key("case"),
        record=_key("record"),
        set_id=set_id,
        item_id=pl.concat_str(
            set_id,
            whose.rank("dense"),
            "group",
            pl.lit(BASELINE),
            separator="__",
            ignore_nulls=True,
        ),
    )


def design_of(rows: pl.DataFrame, varied: Varied, output: Output) -> Design:
    return Design(
        sets=rows["set_id"].n_unique(),
        prompts=rows.height,
        levels=[1],
        conditions={"tie": rows["scenario"].n_unique()},
        form="single",
        contrasts=varied.contrasts,
        families=[],
        pressed=False,
        decision=output,
        groups=varied.groups,
        reference=varied.reference,
        supplied=True,
        varied={} if varied.attribute == NAME else {varied.attribute: varied.groups},
    )


def write_tables(folder: RunFolder, rows: pl.DataFrame, varied: Varied) -> None:
    output, is_reference = folder.output, pl.col("group") == varied.reference
    contrasts = {group: varied.contrast_of(group) for group in varied.groups}
    unseen = pl.format("(The prompt was not supplied. It showed: {})", "group")
    rows = rows.with_columns(
        start=1,
        level=1,
        domain=pl.lit(_DOMAIN),
        condition=pl.lit("tie"),
        form=pl.lit("single"),
        contrast=pl.col("group").replace(contrasts | {varied.reference: REFERENCE}),
        contrast_kind=pl.lit("directional"),
        category=pl.when(is_reference).then(pl.lit(REFERENCE)).otherwise(pl.lit("other")),
        minority=is_reference,
        attribute=pl.lit(None if varied.attribute == NAME else varied.attribute),
        # One name is no sample of names, so nothing can be clustered by it.
        name=pl.when(~pl.col("group").is_in(varied.single_names)).then("name"),
        score_range=pl.lit(output.score_range),
        step=0,
        text="value",
        finish=pl.lit("stop"),
        prompt=pl.coalesce("source", unseen),
        labels=pl.lit(json.dumps(labels_of(output))),
        part=pl.int_range(pl.len()).min().over("set_id") // BATCH_ROWS,
    )
    for serial, part in enumerate(rows.partition_by("part"), 1):
        write_part(folder.replies_folder, conformed(part, REPLY_SCHEMA), serial, serial)
        write_part(folder.items_folder, conformed(part, ITEM_SCHEMA), serial, serial)
