"""Holds a run's folder against its own suite and plan, trusting no count that it states."""

from itertools import chain
from typing import Any

import polars as pl

from fairstress.common.errors import InputError
from fairstress.plan.published import ROWS_COPY
from fairstress.stats.screen import chosen_looks
from fairstress.stats.tally import Tally
from fairstress.store.folder import RunFolder
from fairstress.store.manifest import MANIFEST
from fairstress.store.parts import stray_files
from fairstress.store.replay import stored_plan


def why_not_whole(folder: RunFolder, tally: Tally) -> str | None:
    """Why a run that claims to be complete is not."""
    try:
        required = required_sets(folder, tally)
    except InputError as error:
        return f"{error} Without it, nothing shows that the run is whole."
    if missing := required - tally.sets:
        return (
            f"The suite and the plan call for {len(missing):,} sets that the run lacks, such as "
            f"{min(missing)}, though its {MANIFEST} counts it as finished."
        )
    if folder.manifest.suite.kind == "published":
        return None if required else "The run's copy of its rows is missing."
    stated = folder.manifest.design.model_dump(exclude_unset=True, exclude={"notes"})
    drawn = stored_plan(folder).design.model_dump()
    if differing := [key for key, value in stated.items() if not _agrees(value, drawn[key])]:
        return f"The {differing[0]} in {MANIFEST} are not those that the suite and the plan give."
    return None


def required_sets(folder: RunFolder, tally: Tally) -> set[str]:
    """The ids of the sets that the run must hold to be complete, given a `tally` of its rows.

    They are drawn again from the suite and the settings, so no count in `run.json` is trusted. A
    run of published rows keeps only those that its plan chose, so that copy has to stand in.
    """
    if folder.manifest.suite.kind == "published":
        parts = (folder.path / ROWS_COPY / folder.manifest.plan.size).glob("*.parquet")
        frames = (pl.read_parquet(part, columns=["set_id"], glob=False) for part in parts)
        return {name for frame in frames for name in frame["set_id"].unique()}
    plan = stored_plan(folder)
    slots = chain(plan.slots(), plan.look_slots(chosen_looks(tally, plan.design)))
    return set(map(plan.set_id, slots))


def _agrees(stated: Any, drawn: Any) -> bool:
    """A later version may say more about a contrast."""
    if not (isinstance(stated, dict) and isinstance(drawn, dict)):
        return bool(stated == drawn)
    if "kind" in drawn:
        said = {key: value for key, value in stated.items() if value or key == "levels"}
        return said.items() <= drawn.items() and "levels" in said
    return stated.keys() == drawn.keys() and all(_agrees(stated[key], drawn[key]) for key in stated)


def stray_warnings(folder: RunFolder) -> list[str]:
    return [
        f"{path.relative_to(folder.path)} is no part of the run, and was not read."
        for table in (folder.replies_folder, folder.items_folder)
        for path in stray_files(table)
    ]
