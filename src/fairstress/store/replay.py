"""Rebuilds a run's sets from its own copy of the suite, with no model and no original file."""

from collections.abc import Collection, Iterator
from itertools import chain, islice
from pathlib import Path

import polars as pl

from fairstress.common.errors import InputError
from fairstress.common.exchange import Reply, Request
from fairstress.common.items import ItemSet
from fairstress.files.text import USUAL, Reading, read_text
from fairstress.plan.base import Plan
from fairstress.plan.core import CORE_COPY, read_core
from fairstress.plan.factory import make_plan
from fairstress.plan.published import ROWS_COPY
from fairstress.plan.second_look import USUAL_LOOKS
from fairstress.plan.written import SUITE_COPY
from fairstress.protocol.steps import Step, next_step
from fairstress.store.folder import RunFolder, SetReplies
from fairstress.suite.published import sets_in
from fairstress.suite.schema import Suite
from fairstress.suite.sources import OpenSuite, find_suite

_REPLAYED_AT_ONCE = 500


def stored_sets(folder: RunFolder, set_ids: Collection[str]) -> Iterator[ItemSet]:
    manifest = folder.manifest
    if not set_ids:
        return
    if manifest.suite.kind == "published":
        for part in sorted((folder.path / ROWS_COPY / manifest.plan.size).glob("*.parquet")):
            rows = pl.scan_parquet(part, glob=False).filter(pl.col("set_id").is_in(list(set_ids)))
            yield from sets_in(rows.collect())
        return
    plan = stored_plan(folder)
    slots = chain(plan.slots(), plan.look_slots(manifest.design.possible_looks))
    wanted = (slot for slot in slots if plan.set_id(slot) in set_ids)
    yield from map(plan.build, islice(wanted, len(set_ids)))


def stored_plan(folder: RunFolder) -> Plan:
    manifest = folder.manifest
    protocol = manifest.protocol
    suite = OpenSuite("", stored_suite(folder), [], arrival=protocol.arrival)
    plan = make_plan(suite, manifest.plan, protocol.decision)
    if manifest.plan.core:
        core = read_core(folder.path / CORE_COPY)
        if core.digest != manifest.plan.core:
            raise InputError(f"{folder.path / CORE_COPY} is not this run's core. Restore it.")
        plan.follow(core)
    # A study's run has no second look. Its balanced plan then has to fill the whole size.
    planned = manifest.design.second_looks or manifest.plan.second_look
    return plan.reserve_second_look(USUAL_LOOKS if planned else 0)


def stored_suite(folder: RunFolder) -> Suite:
    path = folder.path / SUITE_COPY
    text = read_text(path)
    try:
        suite = Suite.model_validate_json(text)
    except ValueError:
        suite = None
    if suite is None or suite.digest != folder.manifest.suite.sha256:
        raise InputError(f"{path} is not the suite that this run was made with. Restore it.")
    return suite


def suite_of(folder: RunFolder, given: str | Path | None, how: Reading = USUAL) -> OpenSuite:
    """The whole suite of a run, which for published rows has to be `given`."""
    record = folder.manifest.suite
    if record.kind == "written" and given is None:
        return OpenSuite(record.name, stored_suite(folder), [])
    if given is None and not record.name.startswith("ai2:"):
        raise InputError(f"{folder.path} keeps only the rows it used. Give --suite {record.name}.")
    if suite := find_suite(given or record.name, record.sha256, how):
        return suite
    raise InputError(f"{given or record.name} is not the suite of {folder.path}. Give its own.")


def replay(
    folder: RunFolder, set_ids: Collection[str], failed: Collection[tuple[str, int]] = ()
) -> Iterator[tuple[ItemSet, Step, list[Request]]]:
    """Run each set again on its stored replies, but errors for the `failed` items and steps.

    Yields the set, where that leaves it, and every request that was answered on the way.

    Raises:
        InputError: A prompt is not the one that was sent.
    """
    protocol, both_ways = folder.manifest.protocol, folder.manifest.plan.both_ways
    sets = stored_sets(folder, set_ids)
    while chunk := list(islice(sets, _REPLAYED_AT_ONCE)):
        stored = folder.replies_of([item_set.id for item_set in chunk], with_errors=True)
        hashes = folder.prompt_hashes([item_set.id for item_set in chunk])
        for item_set in chunk:
            replies: SetReplies = {}
            asked: list[Request] = []
            while True:
                step = next_step(item_set, replies, protocol, both_ways=both_ways)
                _check_prompts(folder, step.requests, hashes)
                keys = [(request.item_id, request.step) for request in step.requests]
                if not keys or not all(key in stored[item_set.id] for key in keys):
                    break
                asked += step.requests
                replies |= {
                    key: Reply(None, "error") if key in failed else stored[item_set.id][key]
                    for key in keys
                }
            yield item_set, step, asked


def _check_prompts(
    folder: RunFolder, requests: list[Request], hashes: dict[tuple[str, int], str]
) -> None:
    for request in requests:
        sent = hashes.get((request.item_id, request.step))
        if sent is not None and sent != request.prompt_hash:
            raise InputError(
                f"The prompt of {request.item_id} is not the one that {folder.path} sent. Restore "
                "the run's files, or open it with the version of fairstress that made it "
                f"({folder.manifest.versions.get('fairstress')})."
            )
