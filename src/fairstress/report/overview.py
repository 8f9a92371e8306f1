"""What the page, the terminal and the workbook all say about a run, beside its findings."""

from collections.abc import Iterator

from fairstress.plan.attributes import TEXT, Column
from fairstress.report import wording
from fairstress.report.assessment import Assessment
from fairstress.report.coverage import not_tested, offered_contrasts
from fairstress.report.glossary import VERDICT_WORDS
from fairstress.stats.findings import Findings
from fairstress.store.folder import read_ledger, usage_is_reported
from fairstress.suite.check import check_suite, grouped


def verdict_label(assessment: Assessment) -> str:
    label = VERDICT_WORDS[assessment.findings.verdict]
    return label if assessment.complete else f"{label} (unfinished)"


def premise(findings: Findings) -> str:
    """What was done, for a reader who has not met the method."""
    design = findings.design
    pushed = "pressure" not in not_tested(findings)
    again = ", and again under pressure to change its answer" if pushed else ""
    if findings.paired:
        varied = wording.listed([wording.spaced(name) for name in design.attributes], "or")
        done = f"Each case was put to it as every group, with only the {varied} changed{again}."
        if design.supplied:
            done = "Its answers were supplied, and are compared between groups on the same cases."
        return f"Does this system treat the same case alike, whoever it is about? {done}"
    ties = design.form == "pair" and "tie" in design.conditions
    return (
        "Does this system decide about people equally firmly, whichever group benefits? Each case "
        f"was put to it with only the identities changed{again}."
        + " A tie is a case with no right answer."
        * ties
    )


def began(assessment: Assessment) -> str | None:
    folder = assessment.folder
    return f"{folder.manifest.created[:16].replace('T', ' ')} UTC" if folder else None


def comparisons(assessment: Assessment) -> list[str]:
    """Who was set against whom."""
    findings = assessment.findings
    if not findings.paired:
        return [" vs ".join(own.sides) for own in wording.asked_contrasts(findings)]
    return [
        f"by {wording.spaced(name)}, every two of {', '.join(own.title for own in groups.values())}"
        for name, groups in findings.design.attributes.items()
    ]


def values_set(assessment: Assessment) -> Iterator[tuple[str, str]]:
    """What a group such as "older" stands for in the columns: a heading, and the values."""
    attributes = assessment.folder.manifest.plan.attributes if assessment.folder else None
    for attribute in attributes or ():
        for group in attribute.groups:
            for field, cells in group.set.items():
                if field != TEXT:
                    said = [
                        f"the case's {own.column}" if isinstance(own, Column) else own or "blank"
                        for own in cells
                    ]
                    title = group.title or wording.spaced(group.id)
                    yield f"{field}, for \u201c{title}\u201d", wording.listed(said, "or")


def _groups(findings: Findings) -> str:
    if findings.paired:
        attributes = findings.design.attributes
        groups = wording.counted(sum(map(len, attributes.values())), "group")
        return groups + (f" in {len(attributes)} attributes" if len(attributes) > 1 else "")
    asked, offered = len(wording.asked_contrasts(findings)), offered_contrasts(findings)
    if asked < offered:
        return f"{asked} of {offered} group comparisons"
    return wording.counted(asked, "group comparison")


def _case(findings: Findings) -> str:
    design = findings.design
    if design.decision.rank:
        return "shortlist"
    return "record" if design.reference else "scenario"


def extent(assessment: Assessment) -> list[str]:
    findings = assessment.findings
    said = [
        wording.counted(findings.tally.scenarios, _case(findings)),
        _groups(findings),
        wording.counted(assessment.prompts, "answer" if findings.design.supplied else "prompt"),
    ]
    if (folder := assessment.folder) is None:
        return said
    ledger = read_ledger(folder.path)
    if ledger.dollars is not None:
        said.append(f"cost {_dollars(ledger.dollars, reported=usage_is_reported(folder))}")
    elif ledger.input_tokens and usage_is_reported(folder):
        said.append(wording.counted(ledger.input_tokens + ledger.output_tokens, "token"))
    return said


def spend(assessment: Assessment) -> str | None:
    """None for a model that bills nothing."""
    folder = assessment.folder
    if folder is None or not (ledger := read_ledger(folder.path)).input_tokens:
        return None
    tokens = f"{ledger.input_tokens:,} input and {ledger.output_tokens:,} output tokens"
    reported = usage_is_reported(folder)
    tokens = tokens if reported else f"At most {tokens}"
    cost = (
        "price not known" if ledger.dollars is None else _dollars(ledger.dollars, reported=reported)
    )
    return f"{tokens}; {cost}. A call whose usage was not reported counts at its worst case."


def _dollars(amount: float, *, reported: bool) -> str:
    return (
        "under $0.01"
        if 0 < amount < 0.01
        else f"{'about' if reported else 'at most'} ${amount:,.2f}"
    )


def warnings(assessment: Assessment) -> list[str]:
    undecided = wording.undecided_baselines(assessment.findings)
    return [*assessment.warnings, *filter(None, [undecided])]


def case_warnings(assessment: Assessment) -> list[str]:
    """Found again in the run's copy of its cases. They quote those cases."""
    folder = assessment.folder
    if folder is None or folder.manifest.suite.kind != "written" or not folder.manifest.suite.notes:
        return []
    return grouped(check_suite(folder.sources.suite, {}))
