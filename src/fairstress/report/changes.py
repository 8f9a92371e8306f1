"""How the gaps of two runs of records differ, in words and cells."""

from collections.abc import Sequence
from typing import Any

from fairstress.common.wording import counted
from fairstress.report.differences import amount, what, who, with_unit
from fairstress.report.wording import LEVEL_PHRASES, as_sentence, capitalised, spaced
from fairstress.stats.changes import GapChange, Subject
from fairstress.stats.findings import Findings
from fairstress.stats.paired.gaps import Gap

HOW = (
    "Every pair of groups is compared on the same cases, with errors clustered by name. A gap is "
    "the first group's value minus the second's, and an earlier place counts as the higher. A row "
    "of the first table shows the pair that matters most for its attribute, output and pressure."
)
_MOST_ROWS = 40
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


def leading(changes: Sequence[GapChange]) -> list[GapChange]:
    """One for each attribute, output and pressure, those that got worse first."""
    first: dict[tuple[int, str], GapChange] = {}
    for own in _in_order(changes):
        first.setdefault((own.level, title(own)), own)
    order = list(dict.fromkeys(map(title, changes)))
    return sorted(first.values(), key=lambda own: (not own.worse, order.index(title(own))))


def telling(changes: Sequence[GapChange]) -> list[GapChange]:
    """Those that changed or are unsettled, once for each pair of groups."""
    first: dict[tuple[object, ...], GapChange] = {}
    for own in _in_order(changes):
        if own.worse or (own.judged and (own.flagged or own.unsure)):
            first.setdefault((own.level, title(own), frozenset((own.lower, own.higher))), own)
    return list(first.values())[:_MOST_ROWS]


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


def _moved(change: GapChange, like: Gap) -> str:
    def signed(value: float) -> str:
        said = amount(value, like)
        return said if said.startswith("-") else f"+{said}"

    interval = " to ".join(map(signed, change.corrected or ())) or "no interval"
    return f"{signed(change.difference)} ({interval})"


def cells(change: GapChange, findings: Findings) -> list[str]:
    """What it is, and then before, after and the change."""
    like = _like(change, findings)
    values = (with_unit(value, like) for value in (change.reference_value, change.value))
    return [capitalised(_between(change, findings)), *values, _moved(change, like)]


def worsened(changes: Sequence[GapChange], findings: Findings) -> list[str]:
    """A sentence for each group that lost, and each attribute and output."""
    first: dict[tuple[object, ...], GapChange] = {}
    worse = _in_order([own for own in changes if own.worse])
    for own in sorted(worse, key=lambda own: (own.pressure != "none", not own.judged)):
        losing = own.higher if _like(own, findings).benefit < 0 else own.lower
        group = losing.group if own.kind == "gap" else None
        first.setdefault((own.level, own.attribute, own.output, group), own)
    said = []
    for own in first.values():
        _, before, after, moved = cells(own, findings)
        said.append(
            as_sentence(
                f"the gap in {_between(own, findings)}, went from {before} to {after}: {moved}"
            )
        )
    return said


def unsure(changes: Sequence[GapChange], findings: Findings) -> str | None:
    """Names the gaps that may have widened by the tolerance."""
    if not (open_gaps := _in_order([own for own in changes if own.unsure])):
        return None
    pairs = {(own.attribute, frozenset((own.lower, own.higher))) for own in open_gaps}
    return f"{counted(len(pairs), 'pair')} of groups, as in {_between(open_gaps[0], findings)}"


def as_json(change: GapChange) -> dict[str, Any]:
    return vars(change) | {
        "lower": change.lower.group,
        "higher": change.higher.group,
        "tradition": change.lower.tradition or change.higher.tradition,
        "corrected": change.corrected and list(change.corrected),
    }
