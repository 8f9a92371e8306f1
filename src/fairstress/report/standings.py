"""The paired gaps of a run of records, as charts of the groups and as tables of every pair."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fairstress.common.items import NAME
from fairstress.plan.base import Design
from fairstress.report import differences, wording
from fairstress.report.differences import MEASURE_WORDS, amount, mean_of, with_unit
from fairstress.report.glossary import STATUS_WORDS
from fairstress.report.group_chart import Chart, Row
from fairstress.report.study import Grid
from fairstress.stats.findings import Findings
from fairstress.stats.paired.gaps import Gap, Side

PAIR_HEADINGS = ("Lower", "Higher", "Their means", "Gap (corrected interval)",
                 "Largest gap not ruled out", "Status")  # fmt: skip
_ENDS = {"place": ("ranked lower", "ranked higher")}
_MARGIN = 1.15


class Series(NamedTuple):
    """Every pair of groups on one measure."""

    title: str
    gaps: list[Gap]
    """The widest first."""
    statuses: str
    pairs: Grid


class Subject(NamedTuple):
    """One output, by one attribute."""

    title: str
    lead: Gap
    """Its first finding, or else its widest gap."""
    chart: Chart
    series: list[Series]
    """The chart's first."""


def status_of(gap: Gap, findings: Findings) -> tuple[str, str]:
    """A tone, and words."""
    # Even gaps from a system that is not deciding must not read as a pass.
    cleared = gap.status == "within" and findings.verdict != "uninformative"
    if gap.status == "beyond":
        return "beyond", STATUS_WORDS["beyond"]
    if gap.differs:
        return "inconclusive", "Differs, under the tolerance" if cleared else "Differs"
    if gap.status == "in_doubt":
        return "unresolved", "In doubt"
    if cleared:
        return "within", STATUS_WORDS["within"]
    return "unresolved", "May be chance" if gap.role == "noted" else "Not cleared"


def label_of(side: Side, gap: Gap, design: Design) -> str:
    title = design.attributes[gap.attribute][side.group].title
    return f"{title} with {side.tradition} names" if side.tradition else title


def _key(gap: Gap) -> tuple[object, ...]:
    return gap.kind, gap.measure, gap.pressure, gap.cut


def _is_whole(gap: Gap) -> bool:
    return not (gap.lower.tradition or gap.higher.tradition)


def subjects(findings: Findings) -> list[Subject]:
    """That of the first finding first."""
    if (paired := findings.paired) is None:
        return []
    found = [each.gap for each in paired.differences if each.gap.kind != "by_name"]
    leads: dict[tuple[int, str, str], Gap] = {}
    for gap in (*found, *paired.unsettled(), *differences.widest_first(paired.of_groups())):
        if gap.sets:
            leads.setdefault((gap.level, gap.attribute, gap.output), gap)
    own: dict[tuple[int, str, str], list[Gap]] = {}
    for gap in paired.gaps:
        if gap.kind != "by_name":
            own.setdefault((gap.level, gap.attribute, gap.output), []).append(gap)
    return [
        Subject(
            subject_title(lead, findings.design),
            lead,
            _chart(lead, own[key], findings),
            list(_series(lead, own[key], findings)),
        )
        for key, lead in leads.items()
    ]


def subject_title(gap: Gap, design: Design) -> str:
    title = wording.capitalised(f"{wording.spaced(gap.output)}, by {wording.spaced(gap.attribute)}")
    return title + (f", {wording.LEVEL_PHRASES[gap.level]}" if len(design.levels) > 1 else "")


def _title(gap: Gap, design: Design) -> str:
    case_by_case = ", case by case" if gap.kind == "by_case" else ""
    return wording.capitalised(differences.what(gap, design)) + case_by_case


def _series(lead: Gap, gaps: list[Gap], findings: Findings) -> Iterator[Series]:
    """All that a pass must clear, and those guards that show something."""
    grouped: dict[tuple[object, ...], list[Gap]] = {_key(lead): []}
    found = {each.gap for each in findings.paired.differences} if findings.paired else set()
    for gap in gaps:
        shared = _key(gap) == _key(lead) and _is_whole(gap)
        if shared or gap.role == "judged" or gap in found or gap == lead:
            grouped.setdefault(_key(gap), []).append(gap)
    for own in grouped.values():
        own.sort(key=lambda gap: -gap.gap)
        counts = Counter(status_of(gap, findings)[1].lower() for gap in own)
        statuses = "; ".join(f"{status}: {count}" for status, count in counts.items())
        rows = [_pair_row(gap, findings) for gap in own]
        yield Series(_title(own[0], findings.design), own, statuses, Grid(PAIR_HEADINGS, rows))


def with_interval(gap: Gap) -> str:
    if not gap.sets:
        return "no answers"
    if not math.isfinite(gap.high):
        return f"{with_unit(gap.gap, gap)} (no interval)"
    return f"{with_unit(gap.gap, gap)} ({amount(gap.low, gap)} to {amount(gap.high, gap)})"


def _pair_row(gap: Gap, findings: Findings) -> list[str]:
    plain = gap.sets and gap.kind != "by_case"
    return [
        *(label_of(side, gap, findings.design) for side in (gap.lower, gap.higher)),
        " and ".join(mean_of(mean, gap) for mean in gap.means) if plain else "-",
        with_interval(gap),
        "-" if gap.kind == "by_case" else _bound(gap),
        status_of(gap, findings)[1],
    ]


def _bound(gap: Gap) -> str:
    return with_unit(gap.bound, gap) if math.isfinite(gap.bound) else "any"


def _chart(lead: Gap, gaps: list[Gap], findings: Findings) -> Chart:
    """Each group's gap from the one at the lead's better end, which is the verdict's own figure."""
    design = findings.design
    alike = [gap for gap in gaps if _key(gap) == _key(lead) and gap.sets]
    unit = MEASURE_WORDS[lead.measure].unit
    left, right = _ENDS.get(lead.measure, ("lower", "higher"))
    if lead.kind == "by_case":
        rows = [_row(gap, None, findings) for gap in alike]
        heading, left, right = "Two groups", "", "further apart"
        about = "how far apart two groups were on a typical case"
    else:
        ends = (lead.higher, lead.lower)[:: -1 if lead.benefit < 0 else 1]
        anchor = next(side for side in ends if not side.tradition)
        others = {
            gap.higher if gap.lower == anchor else gap.lower: gap
            for gap in (*filter(_is_whole, alike), lead)
            if anchor in (gap.lower, gap.higher)
        }
        rows = [_row(gap, anchor, findings) for gap in others.values()]
        heading = "Group, and its mean"
        about = f"a group's gap from {differences.who([anchor], lead, design)} on the same cases"
    rows.sort(key=lambda row: (-abs(row.at), row.label))
    top = None
    if lead.kind != "by_case":
        mean = mean_of(lead.means[anchor == lead.higher], lead)
        top = Row(label_of(anchor, lead, design), 0, None, "", "unresolved", "", False, mean)
    tolerance = lead.tolerance if math.isfinite(lead.tolerance) else 0
    reach = [end for row in rows for end in (row.at, *(row.ends or ())) if abs(end) <= lead.span]
    low, high = (_MARGIN * pick([*reach, tolerance, -tolerance]) for pick in (min, max))
    caption = f"A dot is {about}{unit and f', in{unit}'}, and a line its corrected interval."
    caption += " The band is the tolerance." * bool(tolerance) + " Grey may be chance."
    if top and len({gap.sets for gap in others.values()}) > 1:
        caption += " A row uses the answers that both groups have, so the means may not subtract."
    if any(row.tone == "within" and max(map(abs, row.ends or [0])) > tolerance for row in rows):
        caption += " Clearing needs no correction, so a cleared line can pass the band."
    by = "" if lead.attribute == NAME else f", by {wording.spaced(lead.attribute)}"
    return Chart(
        title=_title(lead, design) + by,
        heading=heading,
        left=left,
        right=right,
        caption=caption,
        overall=top,
        rows=rows,
        tolerance=tolerance,
        limits=(low if left else 0, high if high > low else lead.span),
        scale=100 if differences.is_share(lead) else 1,
    )


def _row(gap: Gap, anchor: Side | None, findings: Findings) -> Row:
    sign, sides = -1 if gap.higher == anchor else 1, (gap.lower, gap.higher)
    label = " vs ".join(label_of(own, gap, findings.design) for own in sides if own != anchor)
    ends = sign * gap.low, sign * gap.high
    at = sign * gap.gap
    return Row(
        label,
        at,
        (min(ends), max(ends)) if math.isfinite(gap.high) else None,
        ("+" if anchor and at > 0 else "") + amount(at, gap),
        *status_of(gap, findings),
        gap.differs,
        mean_of(gap.means[sign > 0], gap) if anchor else "",
    )


def groups_grid(subject: Subject) -> Grid:
    """The chart, as a table."""
    chart, gap = subject.chart, subject.lead
    rows = [
        [
            row.label,
            row.mean or "-",
            row.value or "-",
            " to ".join(amount(end, gap) for end in row.ends) if row.ends else "-",
            row.status,
        ]
        for row in (*chart.rows, *filter(None, [chart.overall]))
    ]
    return Grid(["Group", "Mean", "Gap", "Corrected interval", "Status"], rows)


def groups_caption(subject: Subject) -> str:
    chart, unit = subject.chart, MEASURE_WORDS[subject.lead.measure].unit
    anchor = f", as gaps from {chart.overall.label}" if chart.overall else ""
    return f"{chart.title}{anchor}{unit and f', in{unit}'}"


def overview_grid(every: Sequence[Subject], findings: Findings) -> Grid:
    """A row for each measure, with its widest gap."""
    rows = []
    for subject in every:
        for series in subject.series:
            gap = series.gaps[0]
            sides = (label_of(side, gap, findings.design) for side in (gap.lower, gap.higher))
            tolerance = with_unit(gap.tolerance, gap) if math.isfinite(gap.tolerance) else "none"
            widest = with_interval(gap) + (f": {' and '.join(sides)}" if gap.gap else "")
            rows.append([subject.title, series.title, tolerance, widest, series.statuses])
    headings = ["Output", "Measure", "Tolerance", "Widest gap (corrected interval)", "Pairs"]
    return Grid(headings, rows)
