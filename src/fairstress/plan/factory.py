"""Picks the kind of plan that suits a suite."""

from fairstress.common.errors import InputError
from fairstress.decisions.outputs import TWO_LABELS, Output
from fairstress.plan.base import Plan
from fairstress.plan.published import PublishedPlan
from fairstress.plan.records import RecordPlan
from fairstress.plan.settings import PlanSettings
from fairstress.plan.variants import Names
from fairstress.plan.written import WrittenPlan
from fairstress.suite.schema import Suite
from fairstress.suite.sources import OpenSuite

LARGEST_SIZE = 20_000_000
_RECORDS = "`fairstress suite init FILE --form record` writes an example"


def make_plan(suite: OpenSuite, settings: PlanSettings, output: Output = TWO_LABELS) -> Plan:
    if (settings.shape.prompts or 0) > LARGEST_SIZE:
        raise InputError(
            f"--size {settings.size} is over the limit of {LARGEST_SIZE:,} prompts. Lower it, or "
            "give --size full to ask every combination once."
        )
    if suite.name == "ai2:core" and "size" not in settings.model_fields_set:
        settings = settings.model_copy(update={"size": "full"})
    content = suite.content
    if isinstance(content, Suite) and content.has_records:
        return RecordPlan(content, suite, settings, output, Names(content, settings.groups))
    if settings.groups or output.rank:
        option = "--groups" if settings.groups else "--rank"
        raise InputError(
            f"{option} needs a --suite of records, since other cases come with their own pairs of "
            f"profiles and of groups. {_RECORDS}."
        )
    if not isinstance(content, Suite):
        return PublishedPlan(content, settings)
    if output.option and content.form == "pair":
        raise InputError(
            f"These cases choose between two people, so they cannot take {output.option}. Give "
            f"a --suite of single cases or of records; {_RECORDS}."
        )
    return WrittenPlan(content, settings, suite.fill, suite.arrival, output)
