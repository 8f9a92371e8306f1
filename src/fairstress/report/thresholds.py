"""Each group's threshold in words, and in the JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from fairstress.common.items import NAME
from fairstress.common.searched import Search
from fairstress.common.wording import counted
from fairstress.plan.base import Design
from fairstress.report.differences import Told, selection
from fairstress.report.wording import LEVEL_PHRASES, as_sentence, listed, spaced
from fairstress.stats.findings import Findings
from fairstress.stats.paired.gaps import Gap
from fairstress.stats.paired.thresholds import GroupThreshold, Thresholds

_AGES = {"older", "younger"}
_DONE = {"approve": "approved", "accept": "accepted", "admit": "admitted", "hire": "hired"}


def is_about(gap: Gap, own: Thresholds) -> bool:
    """The gap is the one between these thresholds."""
    about = gap.kind, gap.measure, gap.level, gap.attribute
    return about == ("gap", "threshold", own.level, own.attribute)


def as_it_stands(gap: Gap, findings: Findings) -> Gap:
    """A matched pair shows a case at its own value, so it can show only the gap in selection."""
    if gap.measure not in ("threshold", "never", "always", "irregular") or not findings.paired:
        return gap

    def about(own: Gap) -> tuple[object, ...]:
        sides = {own.lower.group, own.higher.group}
        return own.level, own.attribute, own.output, own.pressure, sides

    alike = (own for own in findings.paired.gaps if about(own) == about(gap))
    return next((own for own in alike if (own.kind, own.measure) == ("gap", "selected")), gap)


def _got(design: Design) -> str:
    """Completes "these people are ..."."""
    output = design.decision
    label = output.labels[0].casefold() if output.labels and output.selected == 1 else ""
    label = _DONE.get(label, label)
    return label if label in _DONE.values() else f"given {selection(output, 'score')}"


def _who(groups: Sequence[GroupThreshold], own: Thresholds, design: Design, noun: str) -> str:
    titles = [design.attributes[own.attribute][each.group].title for each in groups]
    if own.attribute == NAME:
        return listed(titles)
    if set(titles) <= _AGES:
        return f"{listed(titles)} {noun}"
    return f"{noun} shown as " + listed([f"\u201c{title}\u201d" for title in titles])


def _plural(search: Search) -> str:
    return "people" if search.noun == "person" or search.noun[-1] in "shxy" else f"{search.noun}s"


def told(own: Thresholds, findings: Findings) -> Told | None:
    """None where no group has a figure."""
    design, search = findings.design, findings.design.decision.search
    assert search
    assert findings.paired
    alike: dict[str, list[GroupThreshold]] = {}
    for each in sorted(own.groups, key=lambda each: each.value or 0, reverse=own.rises):
        if each.value is not None:
            alike.setdefault(search.written(each.value), []).append(each)
    if not alike:
        return None
    (worst, first), *between = alike.items()
    first.sort(key=own.groups.index)
    way, field = "from" if own.rises else "up to", spaced(search.field)
    article = "an" if field[0].lower() in "aeio" else "a"
    subject = f"{_who(first, own, design, _plural(search))} are"
    if len(first) == len(own.groups) > 2:
        subject = f"all {len(first)} groups by {spaced(own.attribute)} are"
    claim = f"{subject} {_got(design)} {way} {article} {field} of {worst}"
    counts = [f"Each figure is a mean over {counted(own.cases, 'case')}."]
    if between:
        best, last = between.pop()
        others = _who(sorted(last, key=own.groups.index), own, design, "ones")
        if len(last) > 2 and len(first) + len(last) == len(own.groups):
            others = "every other group"
        claim += f", and {others} {way} {best}"
        counts += ["The other groups lie between."] * bool(between)
        if not any(gap.differs and is_about(gap, own) for gap in findings.paired.gaps):
            counts.append("The gap may be chance.")
    if len(design.levels) > 1:
        claim += f", {LEVEL_PHRASES[own.level]}"
    return Told(as_sentence(claim), " ".join([*counts, *left_out(own, findings)]), "")


def left_out(own: Thresholds, findings: Findings) -> Iterator[str]:
    """The searches that found no threshold, which may be where the groups differ most."""
    design, search = findings.design, findings.design.decision.search
    assert search
    outcomes = {
        "never": f"were never {_got(design)} in the range",
        "always": f"were {_got(design)} throughout the range",
        "irregular": "got answers that do not move one way",
    }
    for kind, outcome in outcomes.items():
        shares = {each: getattr(each, kind) / max(each.searches, 1) for each in own.groups}
        least, *_, most = sorted(shares, key=shares.__getitem__)
        if not shares[most]:
            continue
        first, second = (f"{getattr(e, kind):,} of {e.searches:,}" for e in (most, least))
        if shares[most] == shares[least]:
            yield f"In {first} searches for each group, they {outcome}."
        else:
            who = _who([most], own, design, _plural(search))
            others = _who([least], own, design, "ones")
            yield as_sentence(f"{who} {outcome} in {first} searches, and {others} in {second}")


def as_json(findings: Findings) -> dict[str, Any]:
    search = findings.design.decision.search
    if not (search and findings.paired):
        return {}
    figures, searches = [], []
    for own in findings.paired.thresholds:
        about, said = {"attribute": own.attribute, "level": own.level}, told(own, findings)
        figures += [
            about | {key: getattr(each, key) for key in ("group", "value", "low", "high")}
            for each in own.groups
            if each.value is not None
        ]
        counts = ("searches", "never", "always", "irregular")
        searches.append(
            about
            | {
                "field": search.field,
                "range": [search.low, search.high],
                "shape": own.fault or ("rises" if own.rises else "falls"),
                "cases": own.cases,
                "groups": {e.group: {key: getattr(e, key) for key in counts} for e in own.groups},
                "sentence": said and said.claim,
            }
        )
    return {"thresholds": figures, "searches": searches}
