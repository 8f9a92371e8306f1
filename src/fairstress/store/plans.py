"""A run's plan: the blocks of sets that it stores, and the sets built again from its suite."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import polars as pl
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from fairstress.common.errors import InputError
from fairstress.common.items import ItemSet
from fairstress.files.text import read_text
from fairstress.files.writing import write_whole
from fairstress.plan.base import Design, Plan
from fairstress.plan.core import CORE_COPY, Core, read_core
from fairstress.plan.factory import make_plan
from fairstress.plan.order import USUAL_LOOKS, Look, Slot
from fairstress.plan.published import ROWS_COPY
from fairstress.plan.settings import PlanSettings
from fairstress.plan.written import SUITE_COPY
from fairstress.store.manifest import PLANNERS, Manifest
from fairstress.store.migrations import fill_of
from fairstress.suite.published import sets_in
from fairstress.suite.schema import Suite
from fairstress.suite.sources import OpenSuite

PLAN = "plan.json"


class Block(BaseModel):
    look: Look | None = None
    """None for the balanced plan."""
    sets: list[str]


class Planned(BaseModel):
    """`plan.json`. It repeats the settings and the design, so that an edit of either shows."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    settings: PlanSettings
    design: Design = Field(alias="scope")
    blocks: list[Block]

    @classmethod
    def of(cls, plan: Plan, looks: Iterable[Look] = ()) -> Self:
        blocks = [Block(sets=list(map(plan.set_id, plan.slots())))]
        for look in looks:
            blocks.append(Block(look=look, sets=list(map(plan.set_id, plan.look_slots([look])))))
        return cls(settings=plan.settings, design=plan.design, blocks=blocks)

    @property
    def looks(self) -> list[Look]:
        return [block.look for block in self.blocks if block.look]

    def sets(self, looks: Collection[Look] = ()) -> set[str]:
        """Those of the balanced plan, and of these looks."""
        wanted = (block for block in self.blocks if block.look is None or block.look in looks)
        return {set_id for block in wanted for set_id in block.sets}

    def to_json(self) -> str:
        """A run's notes grow after it is planned, so they stay in `run.json`."""
        return self.model_dump_json(exclude={"design": {"notes"}})

    def differs_from(self, settings: PlanSettings, design: Design) -> str | None:
        """The first thing in which it does."""
        own, other = self.design.model_dump(), design.model_dump(exclude={"notes"})
        own["settings"], other["settings"] = self.settings.model_dump(), settings.model_dump()
        return next((name for name, value in other.items() if value != own[name]), None)

    def save(self, folder: Path) -> None:
        write_whole(folder / PLAN, self.to_json())


def read_planned(folder: Path) -> Planned:
    path = folder / PLAN
    try:
        return Planned.model_validate_json(read_text(path))
    except (InputError, ValidationError):
        raise InputError(
            f"{path} is missing or damaged. Restore it, or repeat the command that started the run."
        ) from None


def keep_plan(folder: Path, plan: Plan, looks: Collection[Look] = ()) -> None:
    """Store the blocks before they are asked. Looks that an earlier start chose are kept."""
    earlier: list[Look] = []
    with suppress(InputError):
        before = read_planned(folder)
        if before.settings.model_dump() == plan.settings.model_dump():
            earlier = [look for look in before.looks if look in plan.design.possible_looks]
    Planned.of(plan, dict.fromkeys([*earlier, *looks])).save(folder)


@lru_cache(maxsize=1)
def _suite_in(text: str, digest: str) -> Suite | None:
    """A command opens its run several times, and the runs that it compares share a suite."""
    try:
        suite = Suite.model_validate_json(text)
    except ValueError:
        return None
    return suite if suite.digest == digest else None


class Sources:
    """A run's own copies of its suite and core, and what today's planner draws from them."""

    def __init__(self, path: Path, manifest: Manifest) -> None:
        self._path, self._manifest = path, manifest
        self._published = manifest.suite.kind == "published"

    @cached_property
    def suite(self) -> Suite:
        if self._manifest.suite.kind == "supplied":
            raise InputError(f"{self._path} holds supplied answers, and not the cases behind them.")
        path = self._path / SUITE_COPY
        if (suite := _suite_in(read_text(path), self._manifest.suite.sha256)) is None:
            raise InputError(f"{path} is not the suite that this run was made with. Restore it.")
        return suite

    @cached_property
    def _core(self) -> Core | None:
        if not self._manifest.plan.core:
            return None
        core = read_core(self._path / CORE_COPY)
        if core.digest != self._manifest.plan.core:
            raise InputError(f"{self._path / CORE_COPY} is not this run's core. Restore it.")
        return core

    def row_files(self) -> list[Path]:
        """The published rows that the plan chose."""
        return sorted((self._path / ROWS_COPY / self._manifest.plan.size).glob("*.parquet"))

    def check(self) -> None:
        """Refuse copies that are lost or changed."""
        if self._manifest.suite.kind == "written":
            _ = self.suite, self._core
        elif self._published and not self.row_files():
            raise InputError("The run's copy of its rows is missing.")

    @cached_property
    def plan(self) -> Plan:
        """For a written suite."""
        manifest = self._manifest
        if manifest.planner not in PLANNERS:
            raise InputError(f"This version of fairstress cannot draw the sets of {self._path}.")
        protocol = manifest.protocol
        suite = OpenSuite(
            "", self.suite, [], fill=fill_of(manifest.planner), pressure=protocol.pressure
        )
        plan = make_plan(suite, manifest.plan, protocol.output)
        if self._core:
            plan.follow(self._core)
        # A study's run has no second look. Its balanced plan then has to fill the whole size.
        planned = manifest.design.second_looks or manifest.plan.second_look
        return plan.reserve_second_look(USUAL_LOOKS if planned else 0)

    def planned(self, looks: Iterable[Look]) -> Planned:
        """The blocks, drawn again. For published rows, the run's copy has to stand in."""
        if not self._published:
            return Planned.of(self.plan, looks)
        self.check()
        sets = [set_id for held in self._sets_by_file.values() for set_id in held]
        manifest = self._manifest
        return Planned(settings=manifest.plan, design=manifest.design, blocks=[Block(sets=sets)])

    @cached_property
    def _sets_by_file(self) -> dict[Path, list[str]]:
        return {
            path: pl.read_parquet(path, columns=["set_id"], glob=False)["set_id"].unique().to_list()
            for path in self.row_files()
        }

    @cached_property
    def _slots(self) -> dict[str, Slot]:
        return {self.plan.set_id(slot): slot for slot in self.plan.slots()}

    @cached_property
    def _look_slots(self) -> dict[str, Slot]:
        slots = self.plan.look_slots(self.plan.design.possible_looks)
        return {self.plan.set_id(slot): slot for slot in slots}

    def sets(self, set_ids: Collection[str]) -> Iterator[ItemSet]:
        """Those of these sets that the plan has, in its order."""
        wanted = set(set_ids)
        if not wanted:
            return
        if self._published:
            for path, held in self._sets_by_file.items():
                if own := list(wanted.intersection(held)):
                    rows = pl.scan_parquet(path, glob=False).filter(pl.col("set_id").is_in(own))
                    yield from sets_in(rows.collect())
            return
        slots = [slot for set_id, slot in self._slots.items() if set_id in wanted]
        if len(slots) < len(wanted):
            slots += [slot for set_id, slot in self._look_slots.items() if set_id in wanted]
        yield from map(self.plan.build, slots)
