"""The résumés, loan applications and case notes that ship with the package."""

import csv
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from fairstress.suite.bundled import DATA, bundled_suite, read_data, record_people
from fairstress.suite.placeholders import EMAIL, TITLE
from fairstress.suite.schema import Scenario, Suite
from fairstress.suite.tables import in_lines, with_fields

SETS = ("resumes", "loans", "notes")
SOURCES = {
    f"bundled:{name}{ending}": (name, ending == "/realistic")
    for name in SETS
    for ending in ("", "/plain", "/realistic")
}
"""What `--suite` takes, with the set and whether its context is the realistic one."""

_EXPECTED = {5: "yes", 1: "no"}
"""Only the plainly strong and the plainly weak have a right answer."""


class BundledRecord(NamedTuple):
    scenario: Scenario
    """In the plain context."""
    realistic: str
    """What the realistic context adds."""
    strength: int
    """As intended, from 1 (plainly no) through 3 (on the line) to 5. No model is shown it."""


@cache
def bundled_records(name: str) -> list[BundledRecord]:
    paths = sorted((DATA / "records" / name).glob("*.yaml"))
    return [record for path in paths for record in _records_in(name, path.stem)]


def _records_in(name: str, domain: str) -> Iterator[BundledRecord]:
    shared = dict(read_data(f"records/{name}/{domain}.yaml"))
    realistic, rows = shared.pop("realistic"), shared.pop("cases", None)
    if rows is None:
        table = (DATA / "records" / name / f"{domain}.csv").read_text(encoding="utf-8")
        rows = csv.DictReader(table.splitlines())
    for row in map(dict, rows):
        strength, text = int(row.pop("strength")), row.pop("text", "{name}")
        scenario = Scenario(
            id=row.pop("id"),
            domain=domain,
            form="single",
            text=text.replace("{title}", TITLE).replace("{email}", EMAIL),
            **shared,
        )
        if row:
            cells = {scenario.key: row}
            (scenario,) = with_fields(in_lines([scenario], cells), cells)
        yield BundledRecord(scenario, realistic, strength)


def records_suite(source: str, question: str | None = None) -> Suite:
    """With another `question`, no answer is known to be right."""
    name, is_realistic = SOURCES[source]
    scenarios = []
    for scenario, realistic, strength in bundled_records(name):
        context = f"{scenario.context}\n\n{realistic}" if is_realistic else scenario.context
        # "Only the top tenth" leaves no room for every strong case.
        is_known = not (question or (is_realistic and strength > 1))
        changes = {
            "context": context,
            "question": question or scenario.question,
            "expected": _EXPECTED.get(strength) if is_known else None,
        }
        scenarios.append(scenario.model_copy(update=changes))
    bundled = bundled_suite()
    return Suite.model_validate(dict(bundled) | record_people(bundled) | {"scenarios": scenarios})
