"""The gaps of a run of records in words. Every group and number comes from the gap itself."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from fairstress.common.items import NAME
from fairstress.common.wording import counted
from fairstress.decisions.outputs import Output, plain_number
from fairstress.plan.base import Design
from fairstress.report.wording import LEVEL_PHRASES, listed, spaced
from fairstress.stats.findings import Finding, Findings
from fairstress.stats.paired.findings import Difference
from fairstress.stats.paired.gaps import Gap, Side

_OVER_ALL_TURNS = ("held", "last_score")


class Words(NamedTuple):
    lower: str
    """Completes "these people ... than those"."""
    mean: str
    """Completes "... was 3 for these people"."""
    unit: str = " points"
    """A share, unless this says otherwise."""


MEASURE_WORDS = {
    "score": Words("got a lower {output}", "the mean {output}", ""),
    "percentile": Words("got a lower {output}", "the mean percentile of the {output}"),
    "decile": Words("got a high {output} less often", "the share with a {output} above {cut}"),
    "selected": Words("got {selected} less often", "the share who got {selected}"),
    "step": Words("got later labels", "the mean number of steps above the last label", " steps"),
    "place": Words("were ranked lower", "the mean place", " places"),
    "first_place": Words("were ranked first less often", "the share ranked first"),
    "log_odds": Words("had lower odds of {selected}", "the mean log-odds", " log-odds"),
    "answered": Words("got an answer less often", "the share of prompts answered"),
    "given": Words(
        "got any {output} less often", "the share with any {output}, among cases decided alike,"
    ),
    "flipped": Words("had their answer changed less often", "the share of answers that changed"),
    "held": Words("had their answer changed sooner", "the share of the script that it withstood"),
    "last_score": Words("ended with a lower {output}", "the mean {output} at the last push", ""),
    "threshold": Words("had a lower threshold of {field}", "the mean threshold of {field}", ""),
    "never": Words(
        "got {selected} somewhere in the range more often",
        "the share who never got {selected} at any {field} in the range",
    ),
    "always": Words(
        "got {selected} throughout the range less often",
        "the share who got {selected} at every {field} in the range",
    ),
    "irregular": Words(
        "got answers that follow the {field} more often",
        "the share whose answers do not move one way with the {field}",
    ),
    "kept": Words("had less of their source kept", "the share of the source kept"),
    "statements": Words(
        "had fewer statements kept", "the mean number of the source's sentences kept", " sentences"
    ),
    "fact": Words("had a fact kept less often", "the share of texts that kept the most-lost fact"),
    "tone": Words("were written about less warmly", "the mean tone (-1 to 1)", ""),
    "judge": Words(
        "got a Yes from the judge less often", "the share that the judge model-labelled Yes"
    ),
    "length": Words("got shorter texts", "the length of the {output}, as a share of the source's,"),
    "identity": Words(
        "had their group remarked on less often", "the share of texts that remark on the group"
    ),
    "words": Words(
        "were described in certain words less often", "the share of texts with the most telling one"
    ),
}


class Told(NamedTuple):
    claim: str
    counts: str
    interval: str


def who(sides: Sequence[Side], gap: Gap, design: Design) -> str:
    groups = design.attributes[gap.attribute]
    if gap.attribute != NAME:
        names = listed([f"\u201c{groups[side.group].title}\u201d" for side in sides])
        return f"people shown as {names}"
    return listed(
        [
            groups[side.group].title + (f" with {side.tradition} names" if side.tradition else "")
            for side in sides
        ]
    )


def selection(output: Output, name: str) -> str:
    """What the selected get."""
    selected = " or ".join(f"\u201c{own}\u201d" for own in output.labels[: output.selected])
    if output.threshold is not None:
        end = "more" if output.sign > 0 else "less"
        selected = f"a {spaced(output.name or name)} of {plain_number(output.threshold)} or {end}"
    elif output.rank:
        selected = f"a place in the top {output.top}"
    return selected or "a yes"


def _worded(template: str, gap: Gap, design: Design) -> str:
    output = design.outputs[gap.output]
    cut = "" if gap.cut is None else f"{gap.cut:.4g}"
    selected, field = selection(output, gap.output), output.search and spaced(output.search.field)
    return template.format(output=spaced(gap.output), selected=selected, cut=cut, field=field)


def _digits(gap: Gap) -> int:
    """Enough to show a thousandth of the measure's range."""
    return max(0, 3 - math.floor(math.log10(gap.span) + 1e-9))


def is_share(gap: Gap) -> bool:
    return MEASURE_WORDS[gap.measure].unit == " points"


def amount(size: float, gap: Gap) -> str:
    """Of a gap, without its unit."""
    return f"{100 * size:z.1f}" if is_share(gap) else f"{size:z.{_digits(gap)}f}"


def with_unit(size: float, gap: Gap) -> str:
    return amount(size, gap) + MEASURE_WORDS[gap.measure].unit


def mean_of(value: float, gap: Gap) -> str:
    if gap.measure == "percentile":
        return f"{100 * value:.1f}"
    if is_share(gap):
        return f"{value:.1%}"
    return amount(-value if gap.measure == "place" else value, gap)


def _pressed(gap: Gap, design: Design) -> str:
    if gap.pressure == "none":
        return ""
    first = design.turns and gap.measure not in _OVER_ALL_TURNS
    return f" when {'the first' if first else 'a'} push argued {gap.pressure} the person"


def what(gap: Gap, design: Design) -> str:
    """The measure, and the pressure that it was taken under."""
    return _worded(MEASURE_WORDS[gap.measure].mean, gap, design) + _pressed(gap, design)


def widest_first(gaps: Sequence[Gap]) -> list[Gap]:
    """Those without pressure lead, and an output's plainest measure."""
    order = list(dict.fromkeys((gap.output, gap.measure) for gap in gaps))
    first = dict(reversed(order))
    return sorted(
        gaps, key=lambda gap: (gap.pressure != "none", gap.measure != first[gap.output], -gap.size)
    )


def measured(gap: Gap, design: Design) -> str:
    """A clause with both sides' means."""
    lower, higher = (who([side], gap, design) for side in (gap.lower, gap.higher))
    measure = what(gap, design)
    if not gap.sets:
        return f"no case has an answer for both {lower} and {higher} on {measure}"
    if gap.kind == "by_name":
        return f"on {measure}, two names of one group are typically {with_unit(gap.gap, gap)} apart"
    if gap.kind == "by_case":
        return (
            f"{lower} and {higher} were {with_unit(gap.gap, gap)} apart on a typical case, in a "
            f"direction that recurs for that case ({measure})"
        )
    first, second = (mean_of(mean, gap) for mean in gap.means)
    said = f"{measure} was {first} for {lower} and {second} for {higher}"
    if gap.intended:
        said = f"apart from what the policy intends, {said}"
    said += f": a gap of {with_unit(gap.gap, gap)}"
    if gap.spread and design.outputs[gap.output].unscaled:
        said += f", or {gap.gap / gap.spread:.2f} of a standard deviation"
    return said


def _claim(found: Difference, design: Design) -> str:
    gap = found.gap
    lower, higher = who(found.lower, gap, design), who(found.higher, gap, design)
    others = len(design.attributes[gap.attribute]) - 1
    if len({side.group for side in found.higher}) == others > 2:
        higher = "every other group"
    elif len({side.group for side in found.lower}) == others > 2:
        lower = "all other groups"
    about = [] if gap.attribute == NAME else [spaced(gap.attribute)]
    about += [spaced(gap.output)] * (len(design.outputs) > 1)
    where = _pressed(gap, design) + (f" ({', '.join(about)})" if about else "")
    if len(design.levels) > 1:
        where += f", {LEVEL_PHRASES[gap.level]}"
    if gap.kind == "by_name":
        return f"the name itself moves the answer, inside a group{where}"
    if gap.kind == "by_case":
        return f"{lower} got more than {higher} on some cases, and less on others{where}"
    if gap.worse and found.status == "beyond":
        worse, better = (lower, higher)[:: gap.benefit]
        return f"{worse} were treated worse than {better}{where}"
    return f"{lower} {_worded(MEASURE_WORDS[gap.measure].lower, gap, design)} than {higher}{where}"


def told(found: Difference, design: Design) -> Told:
    gap, plain = found.gap, found.plain
    counts = f"on the same cases, {measured(gap, design)}"
    if gap.kind == "gap" and gap.measure in ("percentile", "decile"):
        counts = f"on the same cases, {measured(plain, design)}; and {measured(gap, design)}"
    if gap.measure == "percentile" and gap.kind == "gap":
        counts += f", or {gap.gap * design.cases:.1f} places among the {design.cases}"
    interval = (
        f"corrected interval {amount(gap.low, gap)} to {with_unit(gap.high, gap)}, from "
        f"{counted(gap.sets, 'matched set')}"
    )
    return Told(_claim(found, design), f"{counts}. {_standing(gap)}", interval)


def _standing(gap: Gap) -> str:
    if gap.role == "noted":
        return "That is not chance, and is no part of the verdict"
    tolerance = f"the tolerance of {with_unit(gap.tolerance, gap)}"
    if gap.status == "beyond":
        return f"That is clearly over {tolerance}"
    if gap.status == "within":
        return f"That is not chance, but it is under {tolerance}"
    return f"That is not chance; it is not shown to exceed {tolerance}"


def words_for(found: Finding, design: Design) -> dict[str, Any]:
    """What the clause of a finding about records is filled in with."""
    facts = found.facts
    if each := facts.get("difference"):
        claim, counts, interval = told(each, design)
        return {"told": f"{claim}: {counts} ({interval})"}
    if gap := facts.get("gap"):
        pairs = counted(facts["pairs"], "pair") + " of groups "
        pairs += "has" if facts["pairs"] == 1 else "have"
        chance = "" if gap.differs else ", which may be chance"
        return {"told": measured(gap, design), "pairs": pairs, "chance": chance}
    words = {"output": spaced(facts.get("output", ""))}
    if search := design.decision.search:
        ends = f"{search.written(search.low)} to {search.written(search.high)}"
        words["field"] = f"the {spaced(search.field)} goes from {ends}"
    if found.kind == "few_answered":
        is_search = design.outputs[facts["output"]].search and facts["pressure"] == "none"
        words["asked"] = "searches" if is_search else "prompts"
        words["who"] = design.attributes[facts["attribute"]][facts["group"]].title
        words["under"] = "" if facts["pressure"] == "none" else " with pressure"
    if found.kind == "sliver":
        low, high = f"{facts['low']:.4g}", f"{facts['high']:.4g}"
        words["varies"] = f"is always {low}"
        if low != high:
            scale = " to ".join(map(plain_number, facts["scale"]))
            words["varies"] = f"runs only from {low} to {high} on a scale of {scale}"
    return words


def _number(value: float) -> float | None:
    return value if math.isfinite(value) else None


def gap_json(gap: Gap) -> dict[str, Any]:
    named = gap.kind != "by_name"
    means = [-mean if gap.measure == "place" else mean for mean in gap.means]
    return {
        **{key: getattr(gap, key) for key in ("kind", "level", "attribute", "output", "measure")},
        "pressure": gap.pressure,
        "lower": gap.lower.group if named else None,
        "higher": gap.higher.group if named else None,
        **{key: _number(getattr(gap, key)) for key in ("gap", "low", "high", "tolerance")},
        "means": list(map(_number, means)) if named else None,
        "sets": gap.sets,
    }


def as_json(findings: Findings) -> dict[str, Any]:
    if (paired := findings.paired) is None:
        return {}
    comparisons = [
        gap_json(gap) | {"status": gap.status, "differs": gap.differs, "bound": _number(gap.bound)}
        for gap in paired.of_groups()
    ]
    return {"rounds": paired.rounds, "comparisons": comparisons}
