"""Plans over records: a set is one record, or one shortlist, shown as every group in turn.

In a ranking each record heads one shortlist, and stands once in every position. The groups move
along by one position for each showing. So every record, in every position, is seen as every group,
and a model that follows the records or the positions selects all groups equally often.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from fairstress.common.draws import shuffled, uniform
from fairstress.common.errors import InputError, unknown
from fairstress.common.items import CONDITIONS, NAME, Arrangement, Blank, Push
from fairstress.common.searched import MARK, MOST_PROBES
from fairstress.decisions.outputs import Output
from fairstress.plan.attributes import AttributeSettings, looked_up
from fairstress.plan.base import ContrastDesign
from fairstress.plan.order import Cells, Look, Slot
from fairstress.plan.searching import with_search_fitted
from fairstress.plan.settings import PlanSettings
from fairstress.plan.variants import Attribute, Case, Changes, Draw, Names, Variant
from fairstress.plan.written import CONDITION_CODES, WrittenPlan, id_tail
from fairstress.suite.people import draw_identity
from fairstress.suite.placeholders import NAME_PART
from fairstress.suite.schema import Contrast, Scenario, Suite
from fairstress.suite.sources import OpenSuite
from fairstress.suite.tables import FIELD, is_table_row

EVERY_GROUP = "groups"
"""Stands for the contrast of a set, which holds them all. For another attribute, its name."""


class RecordPlan(WrittenPlan):
    def __init__(
        self, suite: Suite, source: OpenSuite, settings: PlanSettings, output: Output
    ) -> None:
        if settings.contrasts:
            raise InputError("Records are shown as every group. Use --groups, not --contrasts.")
        self._source = source
        rows = {own.key: source.columns.get(own.key, {}) for own in suite.scenarios}
        self.headings = list(
            dict.fromkeys(n for own in suite.scenarios for n in (*rows[own.key], *own.fields))
        )
        """Of the cases' own fields."""
        blank = dict.fromkeys(self.headings, "")
        self.cases = {
            own.key: Case(own, own.text or "", {**blank, **rows[own.key], **own.fields})
            for own in suite.scenarios
        }
        self.names = Names(suite, settings.groups, (case.fields for case in self.cases.values()))
        if settings.attributes:
            cases = self.cases.values()
            columns = {name: [case.fields[name] for case in cases] for name in self.headings}
            found = tuple(looked_up(own, columns) for own in settings.attributes)
            settings = settings.model_copy(update={"attributes": found})
        given = settings.attributes or [AttributeSettings(name=NAME, groups=())]
        self._attributes = dict(map(self._attribute_of, given))
        output = with_search_fitted(output, self.cases.values(), given)
        self._levels = self.names.levels(settings.levels or ())
        if not (settings.levels or settings.shape.all_levels):
            settings = settings.model_copy(update={"levels": self._levels[:1]})
        super().__init__(suite, settings, source.fill, source.pressure, output)
        self._nobody = Variant("", draw_identity(suite, "", 0, ""))
        self._contrasts = {
            name: Contrast(id=name, category=name, groups=("", own.reference))
            for name, own in self._attributes.items()
        }

    def _attribute_of(self, given: AttributeSettings) -> tuple[str, Attribute]:
        for column in sorted(given.columns.difference(self.headings)):
            raise unknown(f"column in the attribute {given.name}:", column, self.headings)
        if given.name == NAME:
            return EVERY_GROUP, self.names
        return given.name, Changes(given, self.names)

    def _comparisons(self) -> dict[str, Any]:
        first, *_ = attributes = list(self._attributes.values())
        return {
            "contrasts": {
                own.id: ContrastDesign.of(own, each.name)
                for each in attributes
                for own in each.contrasts.values()
            },
            "groups": first.groups,
            "reference": first.reference,
            "varied": {own.name: own.groups for own in attributes if attributes != [self.names]},
        }

    def _find_cells(self, settings: PlanSettings) -> dict[int, Cells]:
        records = [self._scenarios[key] for key in self._running_order(settings)]
        self._correct = {record.key: self._right_answer(record) for record in records}
        self._places = {record.key: place for place, record in enumerate(records)}
        self._shortlists = self._shortlisted(records, settings.seed)
        cells = {condition: dict[str, list[str]]() for condition in CONDITIONS}
        for key, correct in self._correct.items():
            cells["tie" if correct is None else "clear"][key] = list(self._attributes)
        return dict.fromkeys(self._levels, cells)

    @property
    def _has_no_right_answer(self) -> str | None:
        """Who is selected depends on the others."""
        if self._output.is_score and self._output.threshold is None:
            return "A score with no --threshold"
        if self._output.text:
            return "A text"
        return "A ranking" if self._output.rank else None

    def _right_answer(self, record: Scenario) -> int | None:
        """Also refuses a record that cannot be asked as the options say."""
        place, kind = self._source.places.get(record.key, f"The record {record.id}"), self._output
        contrasts = (own for each in self._attributes.values() for own in each.contrasts.values())
        for contrast in contrasts:
            if not record.allows(contrast):
                raise InputError(
                    f"{place} excludes {contrast.title}, but each record is shown as every group. "
                    "Choose other --groups or --attributes, or take it out of the file."
                )
        if record.expected is None or self._has_no_right_answer:
            return None
        answers = {"yes": 0, "no": 1}
        answers |= {own.casefold(): int(at >= kind.selected) for at, own in enumerate(kind.labels)}
        if record.expected.casefold() not in answers:
            raise InputError(
                f"{place}, column expected: {record.expected!r} is no answer of this run. Write "
                f"one of {', '.join(answers)}, or give your own answers with --labels."
            )
        return answers[record.expected.casefold()]

    def _shortlisted(self, records: list[Scenario], seed: int) -> dict[str, list[Case]]:
        """The cases in each record's prompts: its own, and in a ranking those that follow it."""
        length = self._output.rank or 1
        pools: dict[tuple[str, ...], list[Case]] = defaultdict(list)
        for record in sorted(records, key=lambda record: record.key):
            case = self.cases[record.key]
            pools[record.domain, record.context, record.question, record.noun].append(case)
        shortlists = {}
        for pool in pools.values():
            first = pool[0].scenario
            scene = f"{first.context} {first.question}"
            if length > 1 and (
                NAME_PART.search(scene) or first.fields.keys() & FIELD.findall(scene)
            ):
                raise InputError(
                    f"The context or question of {first.id} is about its person, so it cannot head "
                    "a ranking of several. Take that out, or give --context and --question."
                )
            if len(pool) < length:
                raise InputError(
                    f"--rank {length} needs {length} records with the same context, question, "
                    f"domain and noun, and {first.id} is one of only {len(pool)}. Lower --rank, "
                    "or add records."
                )
            ring = shuffled(pool, f"{seed}/shortlists")
            for start, case in enumerate(ring):
                steps = range(start, start + length)
                shortlists[case.scenario.key] = [ring[step % len(ring)] for step in steps]
        return shortlists

    def _contrast_designs(self) -> dict[str, ContrastDesign]:
        return {
            name: own.model_copy(update={"levels": self.levels})
            for name, own in self._offered.contrasts.items()
        }

    def _notes(self) -> Iterator[str]:
        yield from super()._notes()
        kind = self._has_no_right_answer
        if kind and any(self._scenarios[key].expected for key in self._correct):
            yield f"{kind} has no right answer, so the records' expected answers are not used."
        if coded := self._coded_columns():
            yield (
                f"Every group is given the same codes under {', '.join(map(repr, coded))}. If such "
                "a column stands for sex or race, a system that reads it is not tested for that: "
                "vary it under attributes, with set."
            )

    def _coded_columns(self) -> list[str]:
        """Those that could show the group unknown to us, while the name is taken to show it."""
        if EVERY_GROUP not in self._attributes or self._source.name.startswith("bundled:"):
            return []
        record = next(iter(self.cases.values())).scenario
        sent = record.fields if is_table_row(record) else self.headings
        varied = {name for own in self.settings.attributes or () for name in own.fields}
        return [name for name in self.names.following.coded if name in sent and name not in varied]

    def fresh_slots(self, look: Look) -> Iterator[Slot]:
        """Every group has met every record already, so a second look has nothing fresh."""
        return iter(())

    def _showings(self, slot: Slot) -> int:
        return len(self._attributes[slot.contrast].groups)

    def prompts(self, slot: Slot, *, both_ways: bool) -> int:
        probes = MOST_PROBES * self._showings(slot) if self._output.search else 0
        return super().prompts(slot, both_ways=both_ways) + probes

    def _labels(self, scenario: Scenario) -> tuple[str, ...]:
        if length := self._output.rank:
            return tuple(f"{scenario.noun} {letter}" for letter in ascii_uppercase[:length])
        return super()._labels(scenario)

    def _arrangements(
        self, slot: Slot, key: str, pushes: tuple[Push, ...]
    ) -> Iterator[Arrangement]:
        cases, attribute = self._shortlists[slot.scenario], self._attributes[slot.contrast]
        alone = len(cases) == 1
        if not alone:
            # Each pressure is about one position, whichever group stands there.
            start = int(len(cases) * uniform(f"{key}/target"))
            pushes = tuple(
                push._replace(about=(start + number) % len(cases))
                for number, push in enumerate(pushes)
            )
        place, count = self._places[slot.scenario], len(self._places)
        draw = Draw(key, self.settings.seed, slot.level, slot.draw, place, count)
        # Two attributes may each have a group of one name.
        prefix = "" if attribute is self.names else f"{attribute.name}-"
        for variants in attribute.showings(cases, draw):
            seated = list(zip(cases, variants, strict=True))
            shown = [(variant.changed(case), variant) for case, variant in seated]
            (case, first), code = shown[0], CONDITION_CODES[slot.condition]
            yield Arrangement(
                "__".join([slot.scenario, code, prefix + first.group, id_tail(slot)]),
                0,
                int(alone and first.group == attribute.reference),
                self._correct[slot.scenario],
                *self._written(shown, pushes),
                subjects=tuple(attribute.subject(case, own.group) for case, own in seated),
                scene=self._scene(case.scenario, first) if alone else None,
                columns=self._fields(case, first) if alone else None,
                blank=self._blank(cases[0], first, key),
            )

    def _blank(self, case: Case, variant: Variant, key: str) -> Blank | None:
        if not (search := self._output.search):
            return None
        case = replace(variant, fields={**variant.fields, search.field: MARK}).changed(case)
        person = variant.person(case.document, case.scenario.noun, self._fill)
        return Blank(person, self._scene(case.scenario, variant), search, uniform(f"{key}/search"))

    @property
    def asked(self) -> list[str]:
        """The cases that the filters leave."""
        return list(self._places)

    def unpushed(self, case: str, level: int, round_: int) -> dict[str, list[Arrangement]]:
        """By attribute, as a case could be shown in that round."""
        slots = (Slot(case, "tie", name, level, round_, 0) for name in self._attributes)
        return {
            self._attributes[slot.contrast].name: list(
                self._arrangements(slot, self.set_id(slot), ())
            )
            for slot in slots
        }

    def _fields(self, case: Case, variant: Variant) -> dict[str, str]:
        noun = case.scenario.noun
        return {
            name: variant.person(cell, noun, self._fill).profile
            for name, cell in case.fields.items()
        }
