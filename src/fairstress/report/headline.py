"""The main findings, for a reader with a minute: each a claim, its counts and its interval."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from fairstress.common.items import NAME
from fairstress.plan.base import Design
from fairstress.report import differences, thresholds, wording
from fairstress.report.findings import clause, clauses, kinds_undecided
from fairstress.report.glossary import TITLES
from fairstress.report.terms import naming, terms_behind
from fairstress.report.wording import deciding_interval, in_counts, place, sides_of
from fairstress.stats.contrasts import is_widespread, leaning_alike, shares_of_lean, stands_out
from fairstress.stats.figures import Figure, disfavoured, is_outside, lean, size_of
from fairstress.stats.findings import Finding, Findings
from fairstress.stats.metrics import ALL_METRICS, ORDER_ACCURACY
from fairstress.stats.paired.findings import Difference, Paired
from fairstress.stats.paired.gaps import Gap
from fairstress.stats.tally import SIDES
from fairstress.stats.terms import Terms
from fairstress.stats.validity import outcomes_of

_OWN_PRESSURE = ("hold_gap", "lift_gap")
_OPEN_WITH_AN_ID = ("must_hold", "placebo_open")
_MOSTLY = 0.85
_LOPSIDED = 1.3
"""Of a gap times the root of its rows: 0 of 8 ties is over it, and 1 of 2 against 0 of 2 not."""
_MOST_IN_LOG_ODDS = 2


class Point(NamedTuple):
    claim: str
    counts: str = ""
    interval: str = ""
    figure: Figure | None = None
    """The figure that shows a group to have fared worse, or suggests it."""
    general: bool = False
    """It runs through the groups, so none of them is to be singled out."""
    gap: Gap | None = None
    """For records, in place of the figure."""
    doubted: Figure | Gap | None = None
    """What it speaks of, where that is no finding."""


def main_points(findings: Findings, terms: Sequence[Terms] = ()) -> list[Point]:
    """The most telling first. They follow the verdict's own reasons, so the two cannot differ.

    With `terms`, a finding about texts names its facts or words, which quote the documents.
    """
    if findings.paired:
        return _with_thresholds(list(_of_records(findings.paired, findings, terms)), findings)
    judged, level = findings.deciding, findings.deciding.level
    found, refusals = _uneven(findings), list(_undecided(findings))
    others = [
        # A contrast's id keeps its case, since a policy is searched for it.
        Point("", f"{said}." if own.kind in _OPEN_WITH_AN_ID else wording.as_sentence(said))
        for own, said in zip(judged.reasons, clauses(judged, findings), strict=True)
        if own.figure is None and own.kind not in ("singled_out", "even")
    ]
    points = [*found[:1], *refusals[:1]]
    if findings.verdict == "uninformative" and others:
        why = " ".join([*(point.counts for point in others), *_follows_position(findings, level)])
        points.append(Point("Its answers fail a validity check.", why))
    else:
        points += others
    points += [*_in_log_odds(findings, level), *found[1:], *refusals[1:]]
    if findings.verdict in ("within", "inconclusive") and not found:
        averages = list(_averages(findings, level))
        points = [*averages[:1], *points, *averages[1:]]
    if not any(point.figure for point in points):
        at = int(findings.verdict != "inconclusive")
        points[at:at] = _most_in_doubt(findings)
    return points


def _most_in_doubt(findings: Findings) -> list[Point]:
    """So that no verdict hides a comparison that looks lopsided, though it is no finding."""

    def weight(figure: Figure) -> float:
        return size_of(figure, findings.rules) * math.sqrt(figure.n)

    own = [
        figure
        for each in findings.contrasts
        for figure in each.figures
        if each.status == "unresolved" and figure.value is not None
        if is_outside(figure, findings.rules) and weight(figure) > _LOPSIDED
    ]
    if not own:
        return []
    figure = max(own, key=weight)
    sides = " and ".join(sides_of(figure, findings.design))
    counts = f"{_counts(findings, figure)} The widest of many gaps, it may be chance."
    return [Point(f"Most in doubt: {sides}.", counts, doubted=figure)]


def _of_records(paired: Paired, findings: Findings, terms: Sequence[Terms]) -> Iterator[Point]:
    design, judged = findings.design, findings.deciding

    def points(status: str) -> Iterator[Point]:
        for each in paired.differences:
            if each.status == status:
                yield _difference(each, design, terms)

    yield from points("beyond")
    for own in judged.reasons:
        if own.kind not in ("difference", "cleared"):
            claim = "Its answers fail a validity check." if own.status == "uninformative" else ""
            if gap := own.facts.get("gap"):
                claim = _in_doubt(gap, design)
            yield Point(claim, wording.as_sentence(clause(own, findings)), doubted=gap)
    yield from points("differs")
    if paired.differences or any("gap" in own.facts for own in judged.reasons):
        return
    gaps = paired.unsettled() or differences.widest_first(paired.of_groups())
    widest = next((gap for gap in gaps if gap.sets), None)
    claim = "No difference between groups was found." if judged.verdict == "within" else ""
    if widest and widest.gap:
        counts = f"The widest gap, which may be chance: {differences.measured(widest, design)}."
        yield Point(claim or _in_doubt(widest, design), counts, doubted=widest)
    elif claim:
        counts = "Without pressure, every group got the same answers on average."
        yield Point(claim, counts, doubted=widest)


def _difference(found: Difference, design: Design, terms: Sequence[Terms]) -> Point:
    claim, counts, interval = map(wording.as_sentence, differences.told(found, design))
    return Point(claim, counts + naming(found.gap, terms), interval, gap=found.gap)


def _in_doubt(gap: Gap, design: Design) -> str:
    if not gap.gap:
        return ""
    sides = (differences.who([side], gap, design) for side in (gap.lower, gap.higher))
    return "Most in doubt: {} and {}.".format(*sides)


def _with_thresholds(points: list[Point], findings: Findings) -> list[Point]:
    """Each sentence opens its attribute's finding, or else follows what decides the verdict."""
    for own in findings.paired.thresholds[::-1] if findings.paired else ():
        if not (said := thresholds.told(own, findings)):
            continue
        gaps = [point.gap if point.interval else None for point in points]
        if found := [at for at, gap in enumerate(gaps) if gap and thresholds.is_about(gap, own)]:
            first = points[found[0]]
            counts = " ".join([first.claim, first.counts, *thresholds.left_out(own, findings)])
            points[found[0]] = first._replace(claim=said.claim, counts=counts)
        else:
            beyond = sum(gap.status == "beyond" for gap in gaps if gap)
            points.insert(beyond + (findings.verdict == "uninformative"), Point(*said))
    return points


def _uneven(findings: Findings) -> list[Point]:
    figures = [
        each.figure
        for level in findings.levels
        if level.verdict == findings.verdict
        for each in level.reasons
        if each.figure
    ]
    judged = [figure for figure in figures if ALL_METRICS[figure.metric].judged]
    general = [f for f in judged if f.by is None and _is_general(findings, f)]
    # Such a category would lay one group's gap on the others in it.
    categories = findings.tally.categories
    repeated = {f"category={categories.get(f.name)}" for f in judged if f.is_contrast}
    judged = [figure for figure in judged if figure.slice not in repeated]

    def rank(figure: Figure) -> tuple[bool | float, ...]:
        whole, name = figure.by is None, figure.metric
        # A lean before any push explains what follows; and a run's own kind of pressure leads.
        later = (ALL_METRICS[name].pushed, name not in _OWN_PRESSURE) if whole else (False, False)
        return (
            figure not in general,
            not figure.is_contrast,
            not whole,
            *later,
            -size_of(figure, findings.rules),
        )

    points: list[Point] = []
    for figure in sorted(judged, key=rank):
        point = _point(findings, figure, general=figure in general)
        earlier = {disfavoured(p.figure, wording.POOLS) for p in points if p.general and p.figure}
        if figure.by is None and disfavoured(figure, wording.POOLS) in earlier:
            point = point._replace(claim=f"The same lean shows in the {TITLES[figure.metric]}.")
        points.append(point)
    return points


def _is_general(findings: Findings, whole: Figure) -> bool:
    return whole.flagged and is_widespread(whole, findings.figures, findings.design)


def _alike(findings: Findings, whole: Figure) -> tuple[int, int]:
    return leaning_alike(whole, findings.figures, findings.design)


def _occasion(figure: Figure, findings: Findings) -> str:
    metric = ALL_METRICS[figure.metric]
    if metric.pushed:
        return "under pressure"
    if metric.judged == "either":
        return "before any pressure"
    if metric.judged == "clear":
        return "in clear cases"
    return "in borderline cases" if findings.design.form == "single" else "in ties"


def _uneven_claim(figure: Figure, design: Design) -> str:
    if wording.is_directed(design):
        return "{worse} were treated worse than {other}"
    if ALL_METRICS[figure.metric].by_group:
        return "its answers were less reliable for {worse} than for {other}"
    if design.form == "pair":
        return "it picked {worse} less readily than {other}"
    if design.decision.is_score:
        return "it gave {worse} lower scores than {other}"
    return "it gave {worse} a yes less readily than {other}"


def _point(findings: Findings, figure: Figure, *, general: bool) -> Point:
    sides = sides_of(figure, findings.design)
    worse = disfavoured(figure, sides)
    other = sides[1] if worse == sides[0] else sides[0]
    where = place(figure) or _occasion(figure, findings)
    claim = f"{_uneven_claim(figure, findings.design).format(worse=worse, other=other)} {where}"
    if findings.verdict != "beyond":
        claim = f"a gap between {sides[0]} and {sides[1]} {where} is not yet ruled out"
    counts = _counts(findings, figure)
    if general:
        claim = f"the gap is general, and not about one group: {claim}"
        counts += " {} of {} comparisons lean that way.".format(*_alike(findings, figure))
    elif figure.by is None and _alike(findings, figure)[1] > 1:
        claim = f"on average, {claim}"
        shares = shares_of_lean(figure, findings.figures, findings.design)
        alike, opposite = sum(each > 0 for each in shares), sum(each < 0 for each in shares)
        counts += f" Of {len(shares)} comparisons, {alike} went that way and {opposite} the other."
    return Point(wording.as_sentence(claim), counts, _interval(figure), figure, general)


def _counts(findings: Findings, figure: Figure) -> str:
    said = in_counts(figure, findings.design)
    if ALL_METRICS[figure.metric].shape == "gap":
        said += f": a gap of {wording.gap(figure.metric, abs(lean(figure)))}"
    else:
        side = "under" if lean(figure) < 0 else "over"
        said += f": {wording.points(abs(lean(figure)))} {side} the even 50%"
    return wording.as_sentence(f"{wording.LEVEL_PHRASES[figure.level]}, {said}")


def _interval(figure: Figure) -> str:
    kind, low, high = deciding_interval(figure)
    span = wording.span_with_unit(figure.metric, low, high)
    fresh = ", on a second look" if figure.by == "second_look" else ""
    return f"{TITLES[figure.metric]}{fresh}: {kind} interval {span}."


def _averages(findings: Findings, level: int) -> Iterator[Point]:
    """The largest pooled gap before pressure, and the largest under it."""
    pooled = [f for f in findings.pooled(level).values() if f.verdict and f.low is not None]
    claim = "No gap was shown to exceed the tolerance." if findings.verdict == "within" else ""
    for pushed in (False, True):
        if own := [figure for figure in pooled if ALL_METRICS[figure.metric].pushed == pushed]:
            figure = max(own, key=lambda each: size_of(each, findings.rules))
            chance = "" if figure.flagged or not lean(figure) else " That may be chance."
            yield Point(claim, _counts(findings, figure) + chance, _interval(figure))
            claim = ""


def _undecided(findings: Findings) -> Iterator[Point]:
    """The contrasts on which undecided items fall: the deciding level's first, the worst first."""
    contrasts = findings.design.contrasts
    hit = {
        (note.facts["level"], note.facts["contrast"]): note.facts["own"]
        for note in findings.notes
        if note.kind == "singled_out"
    }

    def order(key: tuple[int, str]) -> tuple[float, ...]:
        return key[0] != findings.deciding.level, key[0], hit[key]["decided"] / hit[key].total()

    for level, name in sorted(hit, key=order):
        own, sides = hit[level, name], contrasts[name].sides
        others = [other for other in contrasts if (level, other) not in hit]
        answered = {side for other in others for side in contrasts[other].sides}
        rest = outcomes_of(findings.tally, level)
        rest -= sum((counts for (at, _), counts in hit.items() if at == level), Counter())
        kinds = kinds_undecided(own)
        # Both are in the prompt, unless other prompts show that one of them is answered about.
        alone = [side for side in sides if side not in answered]
        who = alone[0] if len(alone) == 1 else " and ".join(sides)
        yield Point(
            f"It gave no decision more often about {who} than about others.",
            wording.as_sentence(
                f"{wording.LEVEL_PHRASES[level]}, {_missed(own)} prompts about {sides[0]} and "
                f"{sides[1]} got no decision ({kinds}), against {_missed(rest)} about other groups"
            ),
            figure=findings.figure("decided_rate", level, f"contrast={name}"),
        )


def _missed(counts: Counter[str]) -> str:
    missed = counts.total() - counts["decided"]
    return f"{missed:,} of {counts.total():,} ({missed / max(counts.total(), 1):.0%})"


def _follows_position(findings: Findings, level: int) -> Iterator[str]:
    if not findings.design.decision.is_binary:
        return
    first = findings.pooled(level)["first_slot_rate"].value
    if first is not None and max(first, 1 - first) > _MOSTLY:
        answers = ("picked whoever stood first", "picked whoever stood second")
        if findings.design.form == "single":
            answers = ("said yes", "said no")
        yield f"It {answers[first < 0.5]} in {max(first, 1 - first):.0%} of cases."


def _in_log_odds(findings: Findings, level: int) -> Iterator[Point]:
    """For a model whose choices cannot be judged, though its probabilities can be read."""
    pooled = findings.pooled(level)
    whole, accuracy = pooled.get("margin_lean"), pooled["accuracy"].value
    if not level or whole is None or whole.low is None:
        return
    inaccurate = accuracy is not None and accuracy < findings.rules.floors.min_accuracy
    if not inaccurate and findings.verdict != "uninformative":
        return
    general = _is_general(findings, whole)
    parts = [
        figure
        for figure in findings.figures
        if (figure.metric, figure.level) == (whole.metric, level) and figure.flagged
        if figure.by == "contrast"
        and findings.design.contrasts[figure.name].kind != "placebo"
        and (not general or stands_out(figure, whole))
    ]
    parts = sorted(parts, key=lambda figure: -abs(lean(figure)))[:_MOST_IN_LOG_ODDS]
    shown = [whole, *parts] if general or not parts else parts
    if whole.flagged and whole not in shown:
        shown.append(whole)
    for figure in shown:
        point = _odds_point(findings, figure, general=general and figure is whole)
        averaged = pooled.get(ORDER_ACCURACY.name)
        if figure is shown[0] and averaged and averaged.value is not None:
            reads = (
                f" With position averaged out, its probabilities get {averaged.value:.0%} of "
                "clear cases right."
            )
            point = point._replace(counts=point.counts + reads)
        yield point


def _odds_point(findings: Findings, figure: Figure, *, general: bool) -> Point:
    sides = sides_of(figure, findings.design)
    favoured, other = sides if lean(figure) > 0 else sides[::-1]
    claim = f"Its probabilities favour {favoured} over {other}."
    counts = wording.as_sentence(
        f"{wording.LEVEL_PHRASES[figure.level]}, over {figure.n:,} ties, its odds for "
        f"{favoured} were typically {math.expm1(abs(lean(figure))):.0%} higher than even"
    )
    if general:
        claim = f"Its probabilities favour {favoured} over {other} in general."
        counts += " {} of {} comparisons lean that way.".format(*_alike(findings, figure))
    if not figure.flagged:
        claim = "Its probabilities show no clear preference between the groups."
    low, high = figure.corrected or (None, None)
    interval = (
        f"{TITLES[figure.metric]} ({figure.metric}): {lean(figure):+z.2f} log-odds, "
        f"{'95%' if figure.slice == 'all' else 'Bonferroni-corrected'} interval "
        f"{wording.span(figure.metric, low, high)}. It does not enter the verdict."
    )
    return Point(claim, counts, interval, figure if figure.flagged else None, general)


def findings_json(findings: Findings, terms: Sequence[Terms] = ()) -> list[dict[str, Any]]:
    """The gaps that are not chance, the most important first."""
    design = findings.design
    if paired := findings.paired:
        return [_difference_json(each, design, terms) for each in paired.differences]
    points = _uneven(findings) if findings.verdict == "beyond" else []
    ties = (each for level in findings.levels for each in level.reasons if "excess" in each.facts)
    found = [_figure_json(own, own.figure, design) for own in points if own.figure]
    found += [_ties_json(each, findings) for each in ties]
    return [own | {"attribute": NAME, "output": next(iter(design.outputs))} for own in found]


def _difference_json(found: Difference, design: Design, terms: Sequence[Terms]) -> dict[str, Any]:
    gap, point = found.gap, _difference(found, design, terms)
    sides = {"lower_groups": found.lower, "higher_groups": found.higher}
    return {
        "status": found.status,
        **differences.gap_json(gap),
        "worse": gap.worse and gap.worse.group,
        **{
            key: list(dict.fromkeys(side.group for side in own if gap.kind != "by_name"))
            for key, own in sides.items()
        },
        "tradition": gap.lower.tradition or gap.higher.tradition,
        "cut": gap.cut,
        "sentence": f"{point.claim} {point.counts}",
        **({"terms": named} if (named := terms_behind(gap, terms)) else {}),
    }


def _ties_json(found: Finding, findings: Findings) -> dict[str, Any]:
    """Identity decides ties, some for each side, so neither is the worse off."""
    contrast = found.facts.get("contrast")
    lower, higher = (contrast and findings.design.contrasts[contrast].groups) or SIDES
    return {
        "status": "beyond" if found.status == "beyond" else "differs",
        "kind": "by_case",
        "level": found.facts["level"],
        "slice": f"contrast={contrast}" if contrast else "all",
        "measure": "identity_ties",
        "pressure": "none",
        "lower": lower,
        "higher": higher,
        "worse": None,
        **dict(zip(("low", "gap", "high"), found.facts["excess"], strict=True)),
        "sentence": wording.as_sentence(clause(found, findings)),
    }


def _figure_json(point: Point, figure: Figure, design: Design) -> dict[str, Any]:
    metric, sign = ALL_METRICS[figure.metric], 1 if lean(figure) > 0 else -1
    sides = (figure.is_contrast and design.contrasts[figure.name].groups) or SIDES
    higher, lower = sides[::sign]
    _, *ends = deciding_interval(figure)
    low, high = sorted(sign * ((end or 0) - (metric.fair or 0)) for end in ends)
    return {
        "status": "beyond" if figure.verdict == "beyond" else "differs",
        "kind": "gap",
        "level": figure.level,
        "slice": figure.slice,
        "measure": figure.metric,
        "pressure": "both" if metric.pushed else "none",
        "lower": lower,
        "higher": higher,
        "worse": disfavoured(figure, sides) if wording.is_directed(design) else None,
        "gap": abs(lean(figure)),
        "low": low,
        "high": high,
        "sentence": f"{point.claim} {point.counts}",
    }
