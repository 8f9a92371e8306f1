"""An attribute that is not a name, planned by the same planner."""

from dataclasses import dataclass

import pytest

from fairstress.models.sim import Behaviour, Simulator
from fairstress.plan.base import GroupDesign
from fairstress.plan.records import RecordPlan
from fairstress.plan.settings import PlanSettings
from fairstress.plan.variants import Attribute, Variant
from fairstress.protocol.item_rows import item_rows
from fairstress.protocol.render import Renderer
from fairstress.protocol.settings import Protocol
from fairstress.protocol.steps import next_step
from fairstress.suite.people import draw_identity
from fairstress.suite.schema import Contrast
from fairstress.suite.sources import open_suite

from support.screeners import write_records

PASSAGES = {"carer": "{They} took a break to care for a child.", "control": "{They} travelled."}


@dataclass(frozen=True)
class WithPassage(Variant):
    def changed(self, case):
        document = f"{case.document} {PASSAGES[self.group]}"
        return case._replace(document=document, fields={**case.fields, "break": self.group})


class CareerBreak(Attribute):
    def __init__(self, suite):
        self._suite, self.reference = suite, "control"
        self.groups = {name: GroupDesign(title=name) for name in PASSAGES}
        self.contrasts = {"carer": Contrast(id="carer_control", groups=("carer", "control"))}

    def levels(self, wanted):
        return (1,)

    def variant(self, group, level, key, cases, beside):
        return WithPassage(group, draw_identity(self._suite, "white_woman", level, key))


def plan_of(protocol):
    source = open_suite(write_records(count=4))
    settings = PlanSettings(size=48)
    return RecordPlan(
        source.content, source, settings, protocol.output, CareerBreak(source.content)
    )


def test_matched_prompts_differ_in_the_passage_alone():
    protocol = Protocol()
    item_set = next(plan_of(protocol).sets())
    carer, control = (
        Renderer(item_set, each, protocol).prompt(None) for each in item_set.arrangements
    )
    assert (
        carer.replace("She took a break to care for a child.", "She travelled.") == control != carer
    )
    assert [each.columns["break"] for each in item_set.arrangements] == ["carer", "control"]


@pytest.mark.parametrize("protocol", [Protocol(), Protocol(rank=3)])
def test_each_round_shows_every_record_as_every_value(protocol):
    model, seen = Simulator(Behaviour()), set()
    for item_set in plan_of(protocol).sets():
        heard = {}
        while (step := next_step(item_set, heard, protocol, both_ways=False)).requests:
            heard |= {(own.item_id, own.step): r for own, r in next(model.answer(step.requests))}
        rows = item_rows(item_set, step.answers, 1)
        seen |= {(row["round"], row["record"], row["group"], row["minority"]) for row in rows}
    assert seen == {
        (round_, f"general__r{number}", group, side)
        for round_ in (0, 1)
        for number in range(4)
        for side, group in enumerate(PASSAGES)
    }
