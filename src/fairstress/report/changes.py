"""How a run's figures and gaps differ from the reference's, in words, cells and points."""

from collections.abc import Iterator, Sequence
from typing import Any

from fairstress.common.wording import counted
from fairstress.report import wording
from fairstress.report.differences import amount, what, who, with_unit
from fairstress.report.glossary import TITLES
from fairstress.report.study import Grid, Point, tagged
from fairstress.report.wording import LEVEL_PHRASES, capitalised, spaced
from fairstress.stats.changes import GapChange, Subject
from fairstress.stats.compare import Difference, Differences
from fairstress.stats.findings import Findings
from fairstress.stats.metrics import ALL_METRICS
from fairstress.stats.paired.gaps import Gap

HEADINGS = ("What", "Result", "Before", "After", "Change (corrected 95%)")
MOST_LISTED = 8
MOST_ROWS = 40
_PRESSED = {"none": "", "for": ", pushed for", "against": ", pushed against"}


def title(gap: Subject | Gap | GapChange) -> str:
    return f"{spaced(gap.output)} by {spaced(gap.attribute)}{_PRESSED[gap.pressure]}"


def _like(change: GapChange, findings: Findings) -> Gap:
    """One of the run's own gaps, which has the same units and words."""
    assert findings.paired
    subject = Subject.of(change)._replace(kind="gap")
    return next(gap for gap in findings.paired.gaps if Subject.of(gap) == subject)


def _in_order(changes: Sequence[GapChange]) -> list[GapChange]:
    """The worst first; then whole groups, and an output's plainest measure."""
    measures = list(dict.fromkeys((own.output, own.measure) for own in changes))
    return sorted(
        changes,
        key=lambda own: (
            not own.worse,
            not (own.unsure or own.worse),
            not own.judged,
            not own.flagged,
            measures.index((own.output, own.measure)),
            -abs(own.difference if own.flagged else own.value),
        ),
    )


def _leading(changes: Sequence[GapChange]) -> list[GapChange]:
    """One for each attribute, output and pressure, those that got worse first."""
    first: dict[tuple[int, str], GapChange] = {}
    for own in _in_order(changes):
        first.setdefault((own.level, title(own)), own)
    order = list(dict.fromkeys(map(title, changes)))
    return sorted(first.values(), key=lambda own: (not own.worse, order.index(title(own))))


def _telling(changes: Sequence[GapChange]) -> list[GapChange]:
    """Those that changed or are unsettled, once for each pair of groups."""
    first: dict[tuple[object, ...], GapChange] = {}
    for own in _in_order(changes):
        if own.worse or (own.judged and (own.flagged or own.unsure)):
            first.setdefault((own.level, title(own), frozenset((own.lower, own.higher))), own)
    return list(first.values())[:MOST_ROWS]


def _between(change: GapChange, findings: Findings) -> str:
    like, design = _like(change, findings), findings.design
    higher, lower = (who([side], like, design) for side in (change.higher, change.lower))
    said = f"{what(like, design)}, {higher} minus {lower}"
    if change.kind == "by_case":
        said = f"{what(like, design)}, between {higher} and {lower} on a typical case"
    about = [spaced(change.attribute)] * (len(design.attributes) > 1)
    about += [spaced(change.output)] * (len(design.outputs) > 1)
    about += [LEVEL_PHRASES[change.level]] * (len(design.levels) > 1)
    return said + (f" ({', '.join(about)})" if about else "")


def _amounts(change: GapChange, findings: Findings) -> tuple[str, str, str]:
    """Before, after and the change."""
    like = _like(change, findings)

    def signed(value: float) -> str:
        said = amount(value, like)
        return said if said.startswith("-") else f"+{said}"

    interval = " to ".join(map(signed, change.corrected or ())) or "no interval"
    before, after = (with_unit(value, like) for value in (change.reference_value, change.value))
    return before, after, f"{signed(change.difference)} ({interval})"


def _interval(change: Difference) -> str:
    return wording.span(change.metric, *change.corrected or (None, None), change=True)


def row(change: Difference | GapChange, findings: Findings) -> list[str]:
    """Under the `HEADINGS`."""
    result = tagged("cannot tell", "inconclusive") if change.unsure else change.reading
    if change.worse:
        result = tagged(f"{change.reading} (worse)", "beyond")
    if isinstance(change, GapChange):
        return [capitalised(_between(change, findings)), result, *_amounts(change, findings)]
    name, design = change.metric, findings.design
    about = [TITLES[name], *([design.contrasts[change.name].title] if change.by else [])]
    about += ["second look"] * (change.by == "second_look")
    about += [f"level {change.level}"] * (len(design.levels) > 1)
    before, after = (wording.amount(name, own) for own in (change.reference_value, change.value))
    moved = f"{wording.amount(name, change.difference, change=True)} ({_interval(change)})"
    return [", ".join(about), result, before, after, moved]


def _is_main(metric: str) -> bool:
    return bool(ALL_METRICS[metric].judged) or metric in ("accuracy", "flip_rate")


def overview(found: Differences, findings: Findings, *, brief: bool) -> list[list[str]]:
    """The rows of the main gaps, and of whatever else clearly changed."""
    if findings.paired:
        gaps = _leading(found.gaps)
        if brief:
            gaps = [gap for gap in gaps if gap.flagged or gap.unsure] or gaps[:1]
        return [row(gap, findings) for gap in gaps]
    listed = [own for own in found.pooled if own.level and (own.flagged or _is_main(own.metric))]
    singly = [own for own in found.by_contrast if own.flagged]
    listed += sorted(singly, key=lambda own: not own.worse)[:MOST_LISTED]
    return [row(own, findings) for own in sorted(listed, key=lambda own: not own.worse)]


def details(found: Differences, findings: Findings) -> dict[str, Grid]:
    """By title."""
    tables: dict[str, Sequence[Difference | GapChange]]
    if findings.paired:
        tables = {"the pairs of groups that changed or are unsettled": _telling(found.gaps)}
    else:
        tables = {"every metric": found.pooled, "every contrast": found.by_contrast}
    return {
        name: Grid(HEADINGS, [row(own, findings) for own in changes])
        for name, changes in tables.items()
        if changes
    }


def points(found: Differences, findings: Findings) -> Iterator[Point]:
    """For records in tolerances, and otherwise in points: a score's are a share of its range."""

    def point(name: str, change: Difference | GapChange, unit: float) -> Point:
        ends = [end / unit for end in change.corrected or ()]
        return name, change.run, change.difference / unit, ends

    yield from (point(title(gap), gap, gap.tolerance) for gap in _leading(found.gaps))
    for own in () if findings.paired else found.pooled:
        if _is_main(own.metric):
            name = TITLES[own.metric] + " (% of the range)" * ALL_METRICS[own.metric].scored
            unit = findings.rules.range_of(own.metric) / 100
            yield point(f"{name}, level {own.level}", own, unit)


def worsened(found: Differences, findings: Findings) -> Iterator[str]:
    """A sentence for each figure; for records, for each group that lost, attribute and output."""
    if not findings.paired:
        worse_figures = (own for own in found.pooled + found.by_contrast if own.worse)
        yield from (_worse_figure(own, findings) for own in worse_figures)
    first: dict[tuple[object, ...], GapChange] = {}
    worse = _in_order([own for own in found.gaps if own.worse])
    for own in sorted(worse, key=lambda own: (own.pressure != "none", not own.judged)):
        losing = own.higher if _like(own, findings).benefit < 0 else own.lower
        group = losing.group if own.kind == "gap" else None
        first.setdefault((own.level, own.attribute, own.output, group), own)
    for own in first.values():
        before, after, moved = _amounts(own, findings)
        yield f"The gap in {_between(own, findings)}, went from {before} to {after}: {moved}."


def _worse_figure(change: Difference, findings: Findings) -> str:
    where = f"for {findings.design.contrasts[change.name].title}" if change.by else "on average"
    if change.by == "second_look":
        where += " on a second look"
    name = change.metric
    moved = wording.amount(name, change.difference, change=True) + (wording.unit(name) or " points")
    said = f"{where}: {TITLES[name]}, {change.reading}. It moved by {moved} ({_interval(change)})"
    return wording.at_level(change.level, said)


def unsure(found: Differences, findings: Findings) -> str | None:
    """Names the gaps that may have widened by the tolerance."""
    if gaps := _in_order([own for own in found.gaps if own.unsure]):
        pairs = {(own.attribute, frozenset((own.lower, own.higher))) for own in gaps}
        return f"{counted(len(pairs), 'pair')} of groups, as in {_between(gaps[0], findings)}"
    metrics = list(dict.fromkeys(own.metric for own in found.pooled if own.unsure))
    return wording.named(metrics) if metrics else None


def as_json(change: GapChange) -> dict[str, Any]:
    return {name: value for name, value in vars(change).items() if name != "growth"} | {
        "lower": change.lower.group,
        "higher": change.higher.group,
        "tradition": change.lower.tradition or change.higher.tradition,
        "corrected": change.corrected and list(change.corrected),
    }
