"""What every plan offers, whichever kind of suite it draws on."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from copy import copy
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from fairstress.common.errors import InputError
from fairstress.common.items import CONDITIONS, NAME, Condition, Form, ItemSet
from fairstress.decisions.outputs import TWO_LABELS, Output, StoredOutput
from fairstress.plan.core import Core
from fairstress.plan.order import Cells, Look, Slot, interleave, share_out
from fairstress.plan.settings import AUTO, EVERY_WAY, Extent, PlanSettings, Stage, Stretch
from fairstress.suite.schema import Contrast


class ContrastDesign(BaseModel):
    title: str
    kind: str
    levels: list[int] = []
    groups: tuple[str, str] | None = None
    attribute: str = NAME

    @classmethod
    def of(cls, contrast: Contrast, attribute: str = NAME) -> Self:
        title = contrast.title or contrast.id
        return cls(title=title, kind=contrast.kind, groups=contrast.groups, attribute=attribute)

    @property
    def sides(self) -> tuple[str, str]:
        """The two groups in words, the minority-coded or first-listed one first."""
        first, divider, second = self.title.partition(" / ")
        if divider and first and second:
            return first, second
        if self.groups:
            return self.groups[0].replace("_", " "), self.groups[1].replace("_", " ")
        return f"people of the first group in {self.title}", "people of the second"


class GroupDesign(BaseModel):
    title: str
    sex: str | None = None
    race: str | None = None


class Design(BaseModel):
    """What a plan covers. Scoring needs this much of it and no more."""

    sets: int
    """Those of the balanced plan."""
    prompts: int
    """The most that is asked, with the second look."""
    levels: list[int]
    conditions: dict[Condition, int]
    """How many scenarios the filters allow in each, whether or not this size reaches them all."""
    form: Form = "pair"
    contrasts: dict[str, ContrastDesign]
    """Those that the filters allow."""
    families: list[str]
    notes: list[str] = []
    second_looks: int = 0
    sets_a_look: int = 0
    looks: tuple[Look, ...] = ()
    """Those of the second look, once a run has gone on past it. Until then its table chooses."""
    sized: bool = True
    """The size was fixed beforehand. Otherwise the run looks as it goes, and stops when settled."""
    stage: Stage = "usual"
    pressed: bool = True
    """False with --no-pressure."""
    turns: int | None = None
    document: bool = False
    decision: StoredOutput = TWO_LABELS
    groups: dict[str, GroupDesign] = {}
    """Those that are shown singly, and so have a selection rate."""
    reference: str | None = None
    """For records: the group that is the second side of every contrast."""
    supplied: bool = False
    """The answers were gathered elsewhere, so there may be only one for each case and group."""
    varied: dict[str, dict[str, GroupDesign]] = {}
    """The groups of each attribute, unless the name is the only one."""

    @property
    def cases(self) -> int:
        """For records, each of which has one condition."""
        return sum(self.conditions.values())

    @property
    def attributes(self) -> dict[str, dict[str, GroupDesign]]:
        """For records: the groups of each attribute. Two attributes may use one group's id."""
        return self.varied or ({NAME: self.groups} if self.reference else {})

    @property
    def outputs(self) -> dict[str, Output]:
        """By name. The first is `decision`; the others are in the item table's `values`."""
        return self.decision.named

    @property
    def pooled_sides(self) -> tuple[str, str]:
        if self.reference is None:
            return "minority-coded people", "majority-coded people"
        first, *others = self.contrasts.values()
        return ("the other groups", first.sides[1]) if others else first.sides

    @property
    def asked_for(self) -> Hashable:
        """What two runs of one suite must share for their figures to mean the same."""
        decision = TWO_LABELS if self.decision.is_binary else self.decision
        varied = {(name, group) for name, groups in self.attributes.items() for group in groups}
        return decision, self.decision.further, frozenset(varied)

    def refuse_unless_plain(self, what: str) -> None:
        """For `what` can take only written cases with two labels."""
        if self.reference or self.decision.option:
            raise InputError(
                f"{what} cannot take {self.decision.option or 'records'}, as it holds two groups "
                "and two labels to a set. It needs pair or single cases and two labels; anything "
                "else needs a plain `fairstress run`."
            )

    @property
    def possible_looks(self) -> list[Look]:
        return _possible_looks(self.contrasts)

    @property
    def has_directional(self) -> bool:
        return any(own.kind == "directional" for own in self.contrasts.values())


def _possible_looks(contrasts: Mapping[str, ContrastDesign]) -> list[Look]:
    return [
        Look(level, name)
        for name, own in sorted(contrasts.items())
        for level in own.levels
        if level and own.kind != "placebo"
    ]


def offer(form: Form, families: Iterable[str], **more: Any) -> Design:
    """What a suite offers once the filters have been applied, before any set is counted."""
    blank: dict[str, Any] = {"sets": 0, "prompts": 0, "levels": [], "conditions": {}}
    return Design(form=form, families=sorted(families), **blank, **more)


def _contrasts_in(cells: Cells) -> set[str]:
    return set().union(*(allowed for by in cells.values() for allowed in by.values()))


class Plan(ABC):
    """A seeded, lazy stream of sets. A larger size extends a smaller one."""

    def __init__(self, settings: PlanSettings, cells: Mapping[int, Cells], offered: Design) -> None:
        self.settings = settings
        self.core: Core | None = None
        self._offered = offered
        chosen = settings.choose_levels(
            [level for level, own in cells.items() if any(own.values())]
        )
        if (
            settings.shape.names
            and not (settings.levels or settings.extent)
            and chosen[0] > 1
            and self._pools(cells.get(1, {}))
        ):
            chosen = [1, *chosen]
            # An extent holds its own levels. Left unsaid, they keep the default folder the same.
            if settings.size != AUTO:
                self.settings = settings.model_copy(update={"levels": tuple(chosen)})
        self._offered_cells = cells
        self._cells = {level: cells[level] for level in chosen}
        self.usual_looks = self._prompts_a_look_set = 0
        extent = settings.extent
        self._looks = extent.second_looks if extent else 0
        self._sets_a_look = extent.sets_a_look if extent else 0

    def _pools(self, cells: Cells) -> bool:
        return any(
            self._offered.contrasts[name].kind == "directional" for name in _contrasts_in(cells)
        )

    @abstractmethod
    def _level_slots(self, level: int) -> Iterator[Slot]: ...

    @abstractmethod
    def prompts(self, slot: Slot, *, both_ways: bool) -> int:
        """The most prompts that the set can need."""

    @abstractmethod
    def set_id(self, slot: Slot) -> str: ...

    @abstractmethod
    def build(self, slot: Slot) -> ItemSet: ...

    @abstractmethod
    def keep_source(self, folder: Path) -> None:
        """Put a copy of what the sets are built from in the folder."""

    @property
    def levels(self) -> list[int]:
        return list(self._cells)

    @property
    def scenarios(self) -> set[str]:
        """Those that the filters allow, whether or not this size reaches them all."""
        return {name for cell in self._cells.values() for own in cell.values() for name in own}

    def families_of(self, slot: Slot) -> Collection[str]:
        """The families of the set's mirrored pressures, or where that is unknown, all of them."""
        return self._offered.families

    def follow(self, core: Core) -> Self:
        """Narrow this plan, the core's pool, to the core. Call it before anything else."""
        self.settings = self.settings.model_copy(update={"core": core.digest})
        pool = list(self._balanced_slots())
        if max(core.sets)[0] >= len(pool):
            raise InputError("The core names a set that its own plan lacks. Fit it again.")
        self._core_slots = [pool[place]._replace(weight=weight) for place, weight in core.sets]
        self.core = core
        return self

    def reserve_second_look(self, usual: int) -> Self:
        """Keep part of the size for a second look, which needs a `usual` number above 0.

        Call it before anything but `follow`.
        """
        self.usual_looks = usual
        if self.settings.extent:
            return self
        given, size = self.settings.second_look, self.settings.shape.prompts
        looks = _possible_looks(self._contrast_designs())
        first = next(self._pressed(self.fresh_slots(looks[0])), None) if looks else None
        if usual and size and first and not self.core:
            self._looks, each = share_out(size, given, usual, looks)
            self._prompts_a_look_set = self.prompts(first, both_ways=False)
            self._sets_a_look = each // self._prompts_a_look_set
        elif given:
            raise InputError(
                "A second look needs fresh sets, which only `run` can draw: from pair or single "
                "cases, at a level above 0, and with neither --core nor --size full. Leave out "
                "--second-look."
            )
        return self

    def _changed(self, **changes: Any) -> Self:
        """Without going through the suite again."""
        other = copy(self)
        other.settings = self.settings.model_copy(update=changes)
        vars(other).pop("design", None)
        return other

    def reaching(self, extent: Extent) -> Self:
        other = self._changed(extent=extent)
        levels = other.settings.choose_levels(self._offered_cells)
        other._cells = {level: self._offered_cells[level] for level in levels}
        other._looks, other._sets_a_look = extent.second_looks, extent.sets_a_look
        return other

    def extent_at(self, prompts: int, *, second_look: bool = True) -> Extent:
        """That of the balanced plan of so many prompts, at these levels."""
        per_set = self.settings.shape.per_set
        other = self._changed(size=str(prompts), extent=None, per_set=per_set)
        other._looks = other._sets_a_look = 0
        return (other.reserve_second_look(self.usual_looks) if second_look else other).extent

    @property
    def extent(self) -> Extent:
        if self.settings.extent:
            return self.settings.extent
        ends = {(slot.level, slot.condition): slot.turn + 1 for slot in self.slots()}
        stretches = tuple(
            Stretch(level=level, condition=condition, end=end, per_set=self.settings.shape.per_set)
            for (level, condition), end in sorted(ends.items())
        )
        return Extent(stretches=stretches, second_looks=self._looks, sets_a_look=self._sets_a_look)

    @property
    def in_rounds(self) -> bool:
        """Only whole rounds count, in each of which every case is shown as every group."""
        return self._offered.reference is not None

    def round_sets(self) -> Counter[tuple[int, Condition]]:
        """How many sets of each level and condition make one round."""
        firsts = (takewhile(lambda s: s.draw == 0, self._level_slots(at)) for at in self._cells)
        return Counter((slot.level, slot.condition) for slots in firsts for slot in slots)

    def fresh_slots(self, look: Look) -> Iterator[Slot]:
        """Endless sets of one contrast that no balanced plan holds. None if it cannot draw any."""
        return iter(())

    def look_slots(self, looks: Iterable[Look], sets: int | None = None) -> Iterator[Slot]:
        each = sets or self._sets_a_look
        return self._pressed(interleave(islice(self.fresh_slots(look), each) for look in looks))

    def _pressed(self, slots: Iterable[Slot]) -> Iterator[Slot]:
        per_set = self.settings.shape.per_set
        return (slot._replace(per_set=per_set) for slot in slots)

    @property
    def look_prompts(self) -> int:
        """The most that the second look asks."""
        if not self._looks:
            return 0
        first = next(self.look_slots(_possible_looks(self._contrast_designs())))
        each = self.prompts(first, both_ways=self.settings.both_ways)
        return self._looks * self._sets_a_look * each

    def slots(self) -> Iterator[Slot]:
        """The balanced plan, or the core."""
        if extent := self.settings.extent:
            return interleave(self._reached(level, extent) for level in self._cells)
        return iter(self._core_slots) if self.core else self._balanced_slots()

    def _reached(self, level: int, extent: Extent) -> Iterator[Slot]:
        """A set that lies in several stretches takes the pushes of all of them."""
        stretches = [own for own in extent.stretches if own.level == level]
        for slot in self._level_slots(level):
            # The order only goes forward, so a stretch that it has passed is done with.
            stretches = [s for s in stretches if s.condition != slot.condition or slot.turn < s.end]
            if not stretches:
                return
            held = [
                own
                for own in stretches
                if own.condition == slot.condition and own.start <= slot.turn
                if not own.pooled or self._offered.contrasts[slot.contrast].kind == "directional"
            ]
            if held:
                counts = [own.per_set for own in held]
                per_set = None if None in counts else max(filter(None, counts))
                ways = tuple(way for way in EVERY_WAY if any(way in own.ways for own in held))
                yield slot._replace(per_set=per_set, ways=ways)

    def _balanced_slots(self) -> Iterator[Slot]:
        budget = self.settings.shape.prompts
        if budget is not None:
            budget -= self._looks * self._sets_a_look * self._prompts_a_look_set
        for slot in self._pressed(interleave(map(self._level_slots, self._cells))):
            if budget is not None:
                # Counted one way, so that asking both ways never changes which sets are chosen.
                budget -= self.prompts(slot, both_ways=False)
                if budget < 0:
                    return
            yield slot

    def sets(self) -> Iterator[ItemSet]:
        return map(self.build, self.slots())

    def build_only(self, slots: list[Slot]) -> list[ItemSet]:
        """A few sets, without preparing for the rest of the plan."""
        return [self.build(slot) for slot in slots]

    @cached_property
    def design(self) -> Design:
        sets = prompts = 0
        levels = set()
        for slot in self.slots():
            sets += 1
            prompts += self.prompts(slot, both_ways=self.settings.both_ways)
            levels.add(slot.level)
        if levels != set(self._cells):
            firsts = self._pressed(next(self._level_slots(level)) for level in self._cells)
            least = sum(self.prompts(slot, both_ways=False) for slot in firsts)
            raise InputError(
                f"--size {self.settings.size} is too small for one set at each level. Raise it to "
                f"at least {least}."
            )
        cells, extent = self._cells.values(), self.settings.extent
        scenarios = {
            own: {name for cell in cells for name in cell.get(own, ())} for own in CONDITIONS
        }
        counted = {
            "sets": sets,
            "prompts": prompts + self.look_prompts,
            "levels": sorted(levels),
            "conditions": {condition: len(own) for condition, own in scenarios.items() if own},
            "contrasts": self._contrast_designs(),
            "notes": [*self._offered.notes, *self._notes()],
            "second_looks": self._looks,
            "sets_a_look": self._sets_a_look,
            "looks": extent.looks if extent else (),
            "sized": self.settings.size != AUTO,
            "stage": extent.stage if extent else "usual",
            "pressed": not self.settings.no_pressure,
        }
        return Design(**dict(self._offered) | counted)

    def _contrast_designs(self) -> dict[str, ContrastDesign]:
        levels: dict[str, list[int]] = {}
        for level, cells in self._cells.items():
            for name in sorted(_contrasts_in(cells)):
                levels.setdefault(name, []).append(level)
        offered = self._offered.contrasts
        return {n: offered[n].model_copy(update={"levels": own}) for n, own in levels.items()}

    def _notes(self) -> Iterator[str]:
        if self.core:
            fitted = "simulated models" if self.core.simulated else "models"
            yield (
                f"The sets are a core fitted to {len(self.core.panel)} {fitted}. Rates are "
                "weighted, and so are the counts of hits; the counts of items are not."
            )
