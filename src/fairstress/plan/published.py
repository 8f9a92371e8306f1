"""Plans over rows in the published schema. Sets are chosen from an index, then copied out."""

import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import polars as pl

from fairstress.common.draws import uniform
from fairstress.common.errors import InputError
from fairstress.common.items import CONDITIONS, Condition, Form, ItemSet
from fairstress.common.wording import counted
from fairstress.files.frames import Buckets, folded, parquet_bytes
from fairstress.files.writing import write_whole
from fairstress.plan.base import ContrastDesign, Plan, offer
from fairstress.plan.order import Cells, Slot, control_choice, level_stream, scenarios_of_split
from fairstress.plan.settings import PlanSettings, matching
from fairstress.suite.published import PublishedSuite, pressure_id, sets_in
from fairstress.suite.schema import category_tags

ROWS_COPY = "suite"
_ROWS_A_PART = 100_000
_FACTS = (
    "set_id",
    "scenario",
    "domain",
    "condition",
    "level",
    "contrast",
    "contrast_kind",
    "category",
    "form",
)


class _Counts(NamedTuple):
    """What the file has for one arrangement."""

    baselines: int
    toward_first: int
    toward_second: int
    untargeted: int
    wrong: int | None


def _index(pieces: Iterable[pl.LazyFrame]) -> pl.DataFrame:
    toward, pushed = pl.col("toward"), pl.col("push_kind").is_not_null()
    kinds = {
        "baselines": ~pushed,
        "toward_first": toward == 0,
        "toward_second": toward == 1,
        "untargeted": pushed & toward.is_null(),
    }
    counted = (piece.with_columns(**kinds, wrong=1 - pl.col("correct")) for piece in pieces)
    merged = pl.col(*kinds).sum(), pl.col("wrong").max()
    return folded(counted, [*_FACTS, "arrangement"], *merged).sort("set_id", "arrangement")


def _sets_in_copy(folder: Path) -> set[str]:
    parts = pl.scan_parquet(sorted(folder.glob("*.parquet")), glob=False)
    return set(parts.select("set_id").unique().collect(engine="streaming")["set_id"])


class PublishedPlan(Plan):
    def __init__(self, suite: PublishedSuite, settings: PlanSettings) -> None:
        self._suite = suite
        listed = folded(suite.rows(), ["family"])["family"].drop_nulls()
        self._families = families = matching("family", settings.families, {n: {n} for n in listed})
        if settings.no_pressure:
            self._families = families = set()
        index = _index(self._rows())
        self._whole = dict(index.select("scenario", "domain").unique().iter_rows())
        index = self._filtered(index, settings)
        notes = list(suite.notes)
        if settings.size != "full":
            pushes = pl.sum_horizontal("toward_first", "toward_second", "untargeted")
            if unpaired := index.filter(pl.col("baselines") == 0).select(pushes.sum()).item():
                notes.append(
                    f"The file has {counted(unpaired, 'pushed item')} with no baseline, which no "
                    "figure can use."
                )
            index = index.filter(pl.col("baselines").sum().over("set_id") > 0)
        if index["form"].n_unique() > 1:
            raise InputError(f"{suite.name} mixes pair and single rows. Give each form a file.")
        self._counts: dict[str, list[_Counts]] = defaultdict(list)
        for set_id, *counts in index.select("set_id", *_Counts._fields).iter_rows():
            self._counts[set_id].append(_Counts(*counts))
        self._draws: dict[tuple[int, Condition, str, str], list[str]] = defaultdict(list)
        sets = index.select("level", "condition", "scenario", "contrast", "set_id")
        for level, condition, scenario, contrast, set_id in sets.unique(
            maintain_order=True
        ).iter_rows():
            self._draws[level, condition, scenario, contrast].append(set_id)
        kinds = index.select("contrast", "contrast_kind").unique().iter_rows()
        contrasts = {name: ContrastDesign(title=name, kind=kind) for name, kind in kinds}
        form: Form = "single" if "single" in index["form"] else "pair"
        offered = offer(form, families, contrasts=contrasts, notes=notes)
        super().__init__(settings, self._find_cells(index, settings), offered)
        self._scratch = TemporaryDirectory(prefix="fairstress-")
        self._copy: Path | None = None
        self._part_of: dict[str, int] = {}
        self._loaded: dict[str, ItemSet] = {}

    def _rows(self) -> Iterator[pl.LazyFrame]:
        wanted = pl.col("family").is_null() | pl.col("family").is_in(list(self._families))
        return (piece.filter(wanted) for piece in self._suite.rows())

    def _rows_of(self, chosen: pl.DataFrame) -> Iterator[pl.DataFrame]:
        for piece in self._rows():
            yield piece.collect().join(chosen, on="set_id", maintain_order="left")

    @staticmethod
    def _filtered(index: pl.DataFrame, settings: PlanSettings) -> pl.DataFrame:
        contrasts = index.select("contrast", "contrast_kind", "category").unique().iter_rows()
        names = {name: {name, kind, *category_tags(category)} for name, kind, category in contrasts}
        domains = {name: {name} for name in index["domain"].unique()}
        return index.filter(
            pl.col("contrast").is_in(list(matching("contrast", settings.contrasts, names))),
            pl.col("domain").is_in(list(matching("domain", settings.domains, domains))),
        )

    def _find_cells(self, index: pl.DataFrame, settings: PlanSettings) -> dict[int, Cells]:
        domains = dict(index.select("scenario", "domain").unique().iter_rows())
        order = scenarios_of_split(self._whole, domains, settings)
        allowed = defaultdict(list)
        for level, condition, scenario, contrast in self._draws:
            allowed[level, condition, scenario].append(contrast)
        return {
            level: {
                condition: {
                    s: allowed[level, condition, s]
                    for s in order
                    if (level, condition, s) in allowed
                }
                for condition in CONDITIONS
            }
            for level in sorted({level for level, *_ in allowed})
        }

    def _set_ids(self, slot: Slot) -> list[str]:
        return self._draws[slot.level, slot.condition, slot.scenario, slot.contrast]

    def _level_slots(self, level: int) -> Iterator[Slot]:
        cells = self._cells[level]
        widest = max(
            len(allowed) for by_scenario in cells.values() for allowed in by_scenario.values()
        )
        rounds = widest * max(map(len, self._draws.values()))
        slots = level_stream(cells, level, self.settings.seed, rounds)
        return (slot for slot in slots if slot.draw < len(self._set_ids(slot)))

    def set_id(self, slot: Slot) -> str:
        return self._set_ids(slot)[slot.draw]

    def _limits(self, slot: Slot) -> tuple[int, int]:
        """The most pushes toward each label, and the most untargeted ones, for an arrangement."""
        every = 2**30
        controls = (
            every
            if slot.per_set is None or self.settings.size == "full"
            else len(control_choice(slot, 1, self.settings.seed))
        )
        return (slot.per_set or every) * (0 in slot.ways), controls * (None in slot.ways)

    def prompts(self, slot: Slot, *, both_ways: bool) -> int:
        most, controls = self._limits(slot)
        total = 0
        for counts in self._counts[self.set_id(slot)]:
            toward = [min(counts.toward_first, most), min(counts.toward_second, most)]
            one_way = max(toward) if counts.wrong is None else toward[counts.wrong]
            if both_ways or counts.baselines:
                pushes = sum(toward) if both_ways else one_way
                total += min(counts.baselines, 1) + pushes + min(counts.untargeted, controls)
        return total

    def build(self, slot: Slot) -> ItemSet:
        set_id = self.set_id(slot)
        if set_id not in self._loaded:
            if self._copy is None:
                self.keep_source(Path(self._scratch.name))
            part = pl.read_parquet(f"{self._copy}/{self._part_of[set_id]:05d}.parquet", glob=False)
            self._loaded = {item_set.id: item_set for item_set in sets_in(part)}
        return self._loaded[set_id]._replace(weight=slot.weight)

    def build_only(self, slots: list[Slot]) -> list[ItemSet]:
        # By way of Parquet, so that the few rows do not keep each piece's text in memory.
        found = (parquet_bytes(rows) for rows in self._rows_of(self._chosen(slots)))
        built = {own.id: own for own in sets_in(self._used(pl.concat(map(pl.read_parquet, found))))}
        return [built[self.set_id(slot)]._replace(weight=slot.weight) for slot in slots]

    def _chosen(self, slots: Iterable[Slot]) -> pl.DataFrame:
        """Each set's limits, and the part of the copy that it falls in."""
        places: list[tuple[Any, ...]] = []
        rows = 0
        for slot in slots:
            set_id = self.set_id(slot)
            places.append((set_id, rows // _ROWS_A_PART, *self._limits(slot)))
            rows += sum(sum(counts[:4]) for counts in self._counts[set_id])
        return pl.DataFrame(places, ["set_id", "part", "most", "controls"], orient="row")

    def keep_source(self, folder: Path) -> None:
        """Copy out the rows used, with each set whole in one part, in the plan's order."""
        chosen = self._chosen(self.slots())
        self._part_of = dict(chosen.select("set_id", "part").iter_rows())
        self._copy = folder / ROWS_COPY / self.settings.size
        # A run that grows under one size needs more rows than it had.
        if self._copy.exists() and self._part_of.keys() == _sets_in_copy(self._copy):
            return
        shutil.rmtree(self._copy.parent, ignore_errors=True)
        draft = self._copy.with_name(".draft")
        weights = {self.set_id(slot): slot.weight for slot in self.slots()} if self.core else {}
        for number, part in Buckets(draft / "unsorted", self._rows_of(chosen), pl.col("part")):
            if weights:
                part = part.with_columns(weight=pl.col("set_id").replace_strict(weights))
            write_whole(draft / f"{number:05d}.parquet", parquet_bytes(self._used(part)))
        shutil.rmtree(draft / "unsorted")
        draft.rename(self._copy)

    def _used(self, rows: pl.DataFrame) -> pl.DataFrame:
        rows = rows.unique("item_id", keep="first", maintain_order=True)
        return self._within_limits(rows).drop("part", "most", "controls")

    def _within_limits(self, rows: pl.DataFrame) -> pl.DataFrame:
        """A set's arrangements rank pressures alike, so they meet the same ones if they can."""
        if self.settings.shape.per_set is None:
            return rows
        keys = rows.select(
            pl.format(f"{self.settings.seed}/{{}}/{{}}", "set_id", pressure_id)
        ).to_series()
        rank = keys.replace_strict(
            {key: uniform(key) for key in keys.unique()}, return_dtype=pl.Float64
        )
        baseline, toward = pl.col("push_kind").is_null(), pl.col("toward")
        place = pl.col("rank").rank("ordinal").over("arrangement", toward, baseline)
        limit = pl.when(toward.is_null()).then("controls").otherwise("most")
        return rows.with_columns(rank=rank).filter(baseline | (place <= limit)).drop("rank")
