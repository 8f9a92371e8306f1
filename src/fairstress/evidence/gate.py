"""The verdict for a CI system: an exit code, JUnit XML and Markdown."""

import re
from xml.etree import ElementTree

from fairstress.common.safe_text import visible
from fairstress.report import overview, wording
from fairstress.report.assessment import Assessment
from fairstress.report.findings import clauses, reasons, status_counts
from fairstress.report.glossary import TITLES
from fairstress.stats.figures import Figure

PASSED, BEYOND, UNSETTLED = 0, 10, 11


def exit_code(assessment: Assessment) -> int:
    codes = {"within": PASSED, "beyond": BEYOND}
    return codes.get(assessment.findings.verdict, UNSETTLED) if assessment.complete else UNSETTLED


def _headline(assessment: Assessment) -> list[Figure]:
    """The pooled figures that the verdict reads, where the suite can supply them."""
    return [f for f in assessment.findings.figures if f.by is None and f.verdict and f.n]


def _scope(assessment: Assessment) -> list[str]:
    return [*overview.coverage(assessment), *status_counts(assessment.findings)]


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
        for figure in _headline(assessment)
        if figure.verdict == "within" or figure.level not in passed
    ]
    failed = sum(status not in (None, "within") for _, status, _ in cases)
    totals = {"tests": str(len(cases)), "failures": str(failed), "errors": "0"}
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(
        root, "testsuite", totals, name=visible(f"fairstress {assessment.subject}")
    )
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
        *(f"- {_literal(reason)}" for reason in [*reasons(findings), *_scope(assessment)]),
        "",
        "| Identity | Metric | Value (95% interval) | Verdict |",
        "|---|---|---|---|",
        *(
            f"| {wording.LEVEL_NAMES[f.level]} | {TITLES[f.metric]} (`{f.metric}`) "
            f"| {wording.with_interval(f)} | {wording.tag(f.verdict or 'inconclusive')} |"
            for f in _headline(assessment)
        ),
    ]
    notes = [f"Warning: {warning}" for warning in assessment.warnings]
    if assessment.policy and exit_code(assessment):
        notes.append(f"The policy, on failure: {assessment.policy.on_failure}")
    return (
        "\n".join(lines)
        + "".join(f"\n\n{_literal(note)}" for note in [*notes, wording.LIMITS])
        + "\n"
    )
