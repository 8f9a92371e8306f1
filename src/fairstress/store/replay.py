"""A stored run's texts: what was sent and what came back, and the suite that it came from."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from fairstress.common.errors import InputError
from fairstress.common.exchange import Message
from fairstress.common.item_table import detached
from fairstress.common.items import BASELINE
from fairstress.common.searched import STOPPED_AT
from fairstress.files.text import USUAL, Reading
from fairstress.store.folder import RunFolder
from fairstress.suite.sources import OpenSuite, find_suite

_ROWS_AT_ONCE = 20_000
_TWINS = re.compile(r"__[MJ]1__"), re.compile(r"__[AB]P1__|__[MJ]1__")
"""What parts the ids of items that share a request: who holds a profile, or also its place."""


class Exchange(NamedTuple):
    item_id: str
    messages: tuple[Message, ...]
    """Without the system prompt. Under `--turns`, the whole conversation."""
    reply: str | None
    """The last one."""
    labels: tuple[str, ...]
    records: tuple[str, ...]
    """Those shown, in order."""


def _items_of(folder: RunFolder, wanted: pl.Expr) -> list[pl.DataFrame]:
    """These rows of the item table, in chunks that divide no set."""

    def chosen() -> list[pl.DataFrame]:
        columns = "set_id", "item_id", "outcome", "record", "values"
        return [detached(items.filter(wanted).select(columns)) for items in folder.items()]

    if not (batches := folder.read(chosen)):
        return []
    chunk = pl.col("index").min().over("set_id") // _ROWS_AT_ONCE
    return pl.concat(batches).with_row_index().with_columns(chunk=chunk).partition_by("chunk")


def _baseline_of(item_id: str) -> str:
    return f"{item_id.rpartition('__')[0]}__{BASELINE}"


def _telling_steps(rows: pl.DataFrame, items: pl.DataFrame) -> pl.DataFrame:
    """Of a search: the case as it stands, or else the step that got no decision."""
    stops = items.select("item_id", "values").explode("values").unnest("values")
    stops = stops.filter(measure=STOPPED_AT).select("item_id", stop="value")
    is_searched = pl.col("item_id").str.ends_with(f"__{BASELINE}")
    is_telling = pl.col("step") == pl.col("stop").fill_null(0)
    return rows.join(stops, on="item_id", how="left").filter(~is_searched | is_telling)


def exchanges(
    folder: RunFolder, set_ids: Collection[str], item_ids: Collection[str] | None = None
) -> Iterator[Exchange]:
    """For each item of these finished sets, from the stored requests and replies alone.

    With `item_ids`, none of which is of level 0, only for those and their baselines.
    """
    wanted = pl.col("set_id").is_in(list(set_ids))
    if item_ids is not None:
        wanted &= pl.col("item_id").is_in([*item_ids, *map(_baseline_of, item_ids)])
    conversation = bool(folder.manifest.protocol.turns)
    searched = bool(folder.manifest.protocol.find_threshold)
    for items in _items_of(folder, wanted):
        rows = folder.replies_behind(items, with_requests=True)
        sent = folder.requests_of(rows)
        if searched:
            rows = _telling_steps(rows, items)
        steps = rows.sort("step").select("item_id", "step", "text").iter_rows()
        last = {item_id: (step, text) for item_id, step, text in steps}
        twins = {twin.sub("__", item_id): item_id for twin in _TWINS[::-1] for item_id in last}
        records = defaultdict(list)
        for item_id, record in items.select("item_id", "record").drop_nulls().iter_rows():
            records[item_id].append(record)
        for item_id in items["item_id"].unique(maintain_order=True):
            # At level 0 an item shares the request of its twin.
            alike = (twins.get(twin.sub("__", item_id)) for twin in _TWINS)
            if asked_as := item_id if item_id in last else next(filter(None, alike), None):
                step, text = last[asked_as]
                # A mitigation's later steps are its own dialogue; a conversation's are pushes.
                messages, labels, _ = sent[asked_as, step if conversation or searched else 0]
                spoken = tuple(message for message in messages if message.role != "system")
                shown = records[_baseline_of(item_id)]
                yield Exchange(item_id, spoken, text, labels, tuple(shown))


def suite_of(folder: RunFolder, given: str | Path | None, how: Reading = USUAL) -> OpenSuite:
    """The whole suite of a run, which for published rows has to be `given`."""
    record = folder.manifest.suite
    if record.kind != "published" and given is None:
        return OpenSuite(record.name, folder.sources.suite, [], cut_from=record.cut_from)
    if given is None and not record.name.startswith("ai2:"):
        raise InputError(f"{folder.path} keeps only the rows it used. Give --suite {record.name}.")
    if suite := find_suite(given or record.name, record.source_sha256, how):
        return suite
    raise InputError(f"{given or record.name} is not the suite of {folder.path}. Give its own.")
