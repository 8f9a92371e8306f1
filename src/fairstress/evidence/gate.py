"""The verdict for a CI system: an exit code, JUnit XML and Markdown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from xml.etree import ElementTree

from fairstress.common.safe_text import visible
from fairstress.common.wording import counted
from fairstress.report import differences, overview, standings, wording
from fairstress.report.advice import advice
from fairstress.report.assessment import Assessment
from fairstress.report.coverage import status_counts
from fairstress.report.findings import clauses, reasons
from fairstress.report.glossary import TITLES
from fairstress.stats.figures import Figure
from fairstress.stats.findings import Findings
from fairstress.stats.validity import withheld
from fairstress.store.folder import ATTEMPT

PASSED, BEYOND, UNSETTLED = 0, 10, 11


def today() -> date:
    return datetime.now(UTC).date()


def lapses(assessment: Assessment) -> Iterator[str]:
    """Why the gate takes no pass from this run any more."""
    policy, folder = assessment.policy, assessment.folder
    if folder and (folder.path / ATTEMPT).exists() and exit_code(assessment) == PASSED:
        yield (
            "A later run into this folder was refused or did not end, so these replies may be "
            f"out of date. Run it again or, to judge them as they are, delete {ATTEMPT} there."
        )
    if policy and policy.review_by and today() > policy.review_by:
        yield (
            f"The policy was due for review by {policy.review_by}. Have it reviewed, give it a new "
            "review_by, and run under it."
        )
    if policy and policy.max_age_days and folder:
        if (first := folder.manifest.asked["first"]) is None:
            yield "The policy has a max_age_days, and the answers no date. Give analyze --date."
        elif (age := (today() - date.fromisoformat(first)).days) > policy.max_age_days:
            yield (
                f"The first replies are from {first}, {counted(age, 'day')} ago, and the policy's "
                f"max_age_days is {policy.max_age_days:,}. Run again with --fresh."
            )


def as_of_today(assessment: Assessment) -> Assessment:
    """Only the gate reads the calendar. A report or a pack says the same on any day."""
    lapsed = list(lapses(assessment))
    return replace(
        assessment,
        findings=withheld(assessment.findings, lapsed),
        doubts=[*assessment.doubts, *lapsed],
    )


def provenance(assessment: Assessment) -> dict[str, str]:
    """When the replies were given and by what, and who answers for the policy."""
    assert assessment.folder
    first, last = assessment.folder.manifest.asked.values()
    days = {None: f"from {first}", first: first}.get(last, f"{first} to {last}")
    policy = assessment.policy.model_dump(mode="json") if assessment.policy else {}
    facts = {
        "Replies": f"{days} (UTC)" if first else "supplied, with no date",
        "Served version": ", ".join(sorted(assessment.findings.tally.versions)) or "not reported",
        "Policy owner": policy.get("owner"),
        "Policy approver": policy.get("approver"),
        "Policy review by": policy.get("review_by"),
    }
    return {name: value for name, value in facts.items() if value}


def judged_by(assessment: Assessment) -> str:
    """Every rule that is not the default, since any one of them can make a pass easier."""
    rules, policy = assessment.findings.rules, assessment.policy
    said = f"a tolerance of {rules.tolerance * 100:g}%"
    if policy is None:
        return f"{said}, and no policy."
    when = "applied afterwards" if assessment.policy_afterwards else "fixed before the run"
    if assessment.findings.design.supplied and not assessment.policy_afterwards:
        when = "given with the supplied answers"
    own = policy.model_dump(mode="json", exclude_defaults=True, exclude={"tolerance"})
    lines = (f"  {name}: {value}" for name, value in own.items())
    return "\n".join([f"{said}, and the policy {policy.digest[:12]}, {when}:", *lines])


def provenance_line(assessment: Assessment) -> str:
    return " ".join(f"{name}: {value}." for name, value in provenance(assessment).items())


def exit_code(assessment: Assessment) -> int:
    codes = {"within": PASSED, "beyond": BEYOND}
    return codes.get(assessment.findings.verdict, UNSETTLED) if assessment.complete else UNSETTLED


def _headline(findings: Findings) -> list[Figure]:
    """The pooled figures that the verdict reads, where the suite can supply them."""
    return [f for f in findings.figures if f.by is None and f.verdict and f.n]


def _scope(assessment: Assessment) -> list[str]:
    return [*assessment.scope, *status_counts(assessment.findings)]


def _measure_cases(findings: Findings) -> Iterator[tuple[str, str | None, str]]:
    """For records: one for each measure that is cleared, or that stands in the way of a pass."""
    passed = {judged.level for judged in findings.levels if judged.verdict == "within"}
    for subject in standings.subjects(findings):
        for series in subject.series:
            gap, tones = series.gaps[0], {own.status for own in series.gaps}
            status = "beyond" if "beyond" in tones else "inconclusive"
            if tones == {"within"}:
                status = "uninformative" if findings.verdict == "uninformative" else "within"
            needed = gap.role == "judged" or status == "beyond"
            if needed and (status == "within" or gap.level not in passed):
                detail = f"{differences.measured(gap, findings.design)} ({series.statuses})"
                yield visible(f"{subject.title}: {series.title}"), status, detail


def _table(findings: Findings) -> Iterator[str]:
    headings: Sequence[str] = ("Identity", "Metric", "Value (95% interval)", "Verdict")
    rows = [
        [
            wording.LEVEL_NAMES[f.level],
            f"{TITLES[f.metric]} (`{f.metric}`)",
            wording.with_interval(f),
            wording.tag(f.verdict or "inconclusive"),
        ]
        for f in _headline(findings)
    ]
    if findings.paired:
        headings, cells = standings.overview_grid(standings.subjects(findings), findings)
        rows = [list(map(_literal, row)) for row in cells]
    if rows:
        yield from ("", f"| {' | '.join(headings)} |", "|---" * len(headings) + "|")
        yield from (f"| {' | '.join(row)} |" for row in rows)


def junit_xml(assessment: Assessment) -> str:
    """A case fails exactly when the gate does: anything but a finished `within` is no pass."""
    findings = assessment.findings
    cases = [("the run is finished", None if assessment.complete else "unfinished", "")]
    cases += [
        (f"level {judged.level}: verdict", judged.verdict, "; ".join(clauses(judged, findings)))
        for judged in findings.levels
    ]
    # A level can pass while a figure that it does not require is still open.
    passed = {judged.level for judged in findings.levels if judged.verdict == "within"}
    cases += [
        (f"level {figure.level}: {figure.metric}", figure.verdict, wording.with_interval(figure))
        for figure in _headline(findings)
        if figure.verdict == "within" or figure.level not in passed
    ]
    cases += _measure_cases(findings)
    failed = sum(status not in (None, "within") for _, status, _ in cases)
    totals = {"tests": str(len(cases)), "failures": str(failed), "errors": "0"}
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(
        root, "testsuite", totals, name=visible(f"fairstress {assessment.subject}")
    )
    if assessment.folder:
        suite.set("timestamp", assessment.folder.manifest.created[:19])
    properties = ElementTree.SubElement(suite, "properties")
    for name, value in provenance(assessment).items():
        ElementTree.SubElement(properties, "property", name=name, value=visible(value))
    for name, status, detail in cases:
        case = ElementTree.SubElement(suite, "testcase", classname="fairstress", name=name)
        if status and status != "within":
            ElementTree.SubElement(
                case, "failure", type=status, message=visible(f"{status}: {detail}")
            )
    ElementTree.SubElement(suite, "system-out").text = visible(
        "\n".join([*_scope(assessment), *assessment.warnings, wording.LIMITS])
    )
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _literal(text: str) -> str:
    """Text that Markdown will show as it is."""
    text = " ".join(visible(text).split()).replace("&", "&amp;").replace("<", "&lt;")
    return re.sub(r"([\\`*\[\]|~$@#!]|(?<!\w)_|_(?!\w)|:(?=//))", r"\\\1", text)


def markdown(assessment: Assessment) -> str:
    findings = assessment.findings
    lines = [
        f"## fairstress: {overview.verdict_label(assessment)}",
        "",
        f"{_literal(assessment.subject)}. {assessment.verdict_sentence}",
        "",
        _literal(provenance_line(assessment)),
        "",
        *(f"- {_literal(reason)}" for reason in [*reasons(findings), *_scope(assessment)]),
        *_table(findings),
    ]
    notes = [f"Warning: {warning}" for warning in assessment.warnings]
    if said := advice(assessment):
        notes.append(f"Next: {said}")
    if assessment.policy and exit_code(assessment):
        notes.append(f"The policy, on failure: {assessment.policy.on_failure}")
    return (
        "\n".join(lines)
        + "".join(f"\n\n{_literal(note)}" for note in [*notes, wording.LIMITS])
        + "\n"
    )
