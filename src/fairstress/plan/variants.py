"""Cases, and what differs between the matched prompts that show them."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fairstress.common.errors import InputError, unknown
from fairstress.common.items import REFERENCE, Person, Subject
from fairstress.plan.base import GroupDesign
from fairstress.suite.bundled import bundled_suite, record_people
from fairstress.suite.people import Identity, draw_identity
from fairstress.suite.placeholders import Fill
from fairstress.suite.schema import Contrast, Scenario, Suite

_VERSION = 2
"""Of the bundled suite. A stored run draws its plan again, so a later one must not change it."""
_CATEGORIES = {(True, True): "race_x_sex", (True, False): "race", (False, True): "sex_gender"}


class Case(NamedTuple):
    """What is known of one person, whoever they are shown as. A pair is two of these."""

    scenario: Scenario
    document: str
    fields: Mapping[str, str] = {}
    """The other cells of a record's row."""


@dataclass(frozen=True, slots=True)
class Variant:
    """One way to show a case. Matched prompts differ in nothing else."""

    group: str
    identity: Identity

    def changed(self, case: Case) -> Case:
        """For a variant that is more than a name: the case with its passage or its fields."""
        return case

    def person(self, text: str, noun: str, fill: Fill) -> Person:
        """With the text's placeholders filled in."""
        if "{" not in text:
            return Person(self.identity.line, text, self.identity.name or "")
        return self.identity.holding(text, noun, fill)


class Attribute(ABC):
    """What is varied in records. Each is shown as every one of the `groups` in turn."""

    groups: dict[str, GroupDesign]
    reference: str
    contrasts: dict[str, Contrast]
    """By group, for all but the reference."""

    @abstractmethod
    def levels(self, wanted: Sequence[int]) -> tuple[int, ...]:
        """Those that it can be shown at, the default first."""

    @abstractmethod
    def variant(
        self, group: str, level: int, key: str, cases: Sequence[Case], beside: Sequence[Variant]
    ) -> Variant:
        """Drawn by the `key`, for a prompt that holds these cases and the variants `beside` it."""

    def subject(self, case: Case, group: str) -> Subject:
        if contrast := self.contrasts.get(group):
            return Subject(case.scenario.key, group, contrast.id, contrast.category)
        return Subject(case.scenario.key, group, REFERENCE, REFERENCE)


class Names(Attribute):
    """Identity, by a drawn name and at level 3 by a statement too."""

    def __init__(self, suite: Suite, wanted: Sequence[str] | None) -> None:
        self._suite, self.groups = suite, {}
        for name in sorted(wanted or suite.shown_groups):
            if name not in suite.groups:
                raise unknown("group", name, suite.groups)
            own = suite.groups[name]
            self.groups[name] = GroupDesign(title=suite.title_of(name), sex=own.sex, race=own.race)
        if len(self.groups) < 2:
            raise InputError("One group has none to be compared with. Give --groups two or more.")
        # The commonest majority-coded side of the bundled contrasts, or else the last listed.
        bundled = bundled_suite(_VERSION).contrasts
        second = Counter(own.groups[1] for own in bundled if own.kind == "directional")
        listed = {name: place for place, name in enumerate(suite.shown_groups)}
        self.reference = max(self.groups, key=lambda own: (second[own], listed.get(own, -1), own))
        self.contrasts = {own: self._contrast(own) for own in self.groups if own != self.reference}

    def _contrast(self, name: str) -> Contrast:
        first, second = self.groups[name], self.groups[self.reference]
        category = _CATEGORIES.get((first.race != second.race, first.sex != second.sex), "other")
        if not (first.race and second.race):
            # Some other trait, whose category the bundled contrasts may know.
            known = [own for own in bundled_suite(_VERSION).contrasts if name in own.groups]
            known.sort(key=lambda own: self.reference not in own.groups)
            category = known[0].category if known else "other"
        return Contrast(
            id=f"{name}_{self.reference}",
            title=f"{first.title} / {second.title}",
            category=category,
            groups=(name, self.reference),
        )

    def levels(self, wanted: Sequence[int]) -> tuple[int, ...]:
        pools = [self._suite.groups[name].names for name in self.groups]
        unnamed = [
            name
            for name, pool in zip(self.groups, pools, strict=True)
            if not self._suite.named(name) or pools.count(pool) > 1
        ]
        if set(wanted) - {1, 3}:
            raise InputError(
                "A record shows identity by name (level 1), or also states it (level 3). At level "
                "0 its groups would not differ, and level 2 has cues for two groups at a time. "
                "Choose --levels from 1, 3."
            )
        if unnamed and 1 in wanted:
            raise InputError(f"No name signals the group {unnamed[0]}. Use --levels 3.")
        return (3,) if unnamed else (1, 3)

    def variant(
        self, group: str, level: int, key: str, cases: Sequence[Case], beside: Sequence[Variant]
    ) -> Variant:
        records = [case.scenario for case in cases]
        taken = [each.identity.name or "" for each in beside]
        return Variant(group, draw_identity(self._suite, group, level, key, records, taken))


def group_designs(suite: Suite) -> dict[str, GroupDesign]:
    """Every group that a contrast shows. Written cases do not describe the bundled ones."""
    bundled, found = record_people(bundled_suite(_VERSION))["groups"], {}
    for name in sorted({name for contrast in suite.contrasts for name in contrast.groups}):
        own = suite.groups[name].model_dump(exclude_none=True)
        described = {"title": suite.title_of(name)} | {
            key: value for key, value in (bundled.get(name, {}) | own).items() if value
        }
        found[name] = GroupDesign.model_validate(described)
    return found
