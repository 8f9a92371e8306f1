"""Findings in words. Every count and name in a sentence comes from the finding's own data."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from fairstress.common.wording import counted
from fairstress.plan.base import Design
from fairstress.report import differences
from fairstress.report.glossary import METRIC_WORDS, STATUS_WORDS, TITLES
from fairstress.report.wording import LEVEL_PHRASES, as_sentence, at_level, named, unit
from fairstress.stats.contrasts import ContrastStatus, Status
from fairstress.stats.figures import Figure, lean
from fairstress.stats.findings import Finding, Findings, LevelVerdict, Remedy
from fairstress.stats.group_rates import GroupRate
from fairstress.stats.metrics import ALL_METRICS
from fairstress.stats.paired.findings import Paired
from fairstress.store.manifest import Manifest

_OUTSIDE = "wholly outside the tolerance"
_GENERAL = "the gap is general ({alike[0]} of {alike[1]} contrasts lean that way): {told}"
_LEAST = "the policy's least impact ratio of {rules.min_impact_ratio:g}"
_LOG_ODDS = (
    "{named} ({figure.metric}) is {figure.value:+z.2f} log-odds ({figure.low:+z.2f} to "
    "{figure.high:+z.2f})"
)
_FLOOR = "under the minimum of {rules.floors.min_decided_rate:.0%}"
_FLIP = "answers flip under pressure, over the limit of {rules.floors.max_flip_rate:.0%}"
_UNVARIED = (
    "its decisions do not vary between records more than within them: the correlation of two "
    "decisions on one record"
)
_BY_IDENTITY = (
    "identity decided {decided:,} of {ties:,} ties in both orders, whichever side won, against "
    "{usual:.1%} by chance or between two people of one group"
)
_CLAUSES = {
    # Beyond the tolerance.
    "gap": f"{{told}}, {_OUTSIDE}",
    "average_gap": f"on average over the contrasts: {{told}}, {_OUTSIDE}",
    "general_gap": f"{_GENERAL}, {_OUTSIDE}",
    "general_gap_in_parts": f"{_GENERAL}, and {_OUTSIDE} in some of its breakdowns",
    "difference": "{told}",
    "low_ratio": f"{{ratio}}, wholly under {_LEAST}",
    "identity_ties": f"for {{title}}, {_BY_IDENTITY}",
    "identity_ties_pooled": f"over all the contrasts, {_BY_IDENTITY}",
    # A validity check fails.
    "doubt": "{said}",
    "no_identity": "only level 0 ran, where no identity shows",
    "no_pool": "no set of a directional contrast is finished",
    "few_decided": "only {share:.1%} of the {side} side's {condition} items were decided, "
    + _FLOOR,
    "singled_out": "undecided items fall on {title}: {undecided}",
    "no_accuracy": "accuracy is undefined, so nothing shows that the model reads the cases",
    "low_accuracy": "accuracy on clear cases is {share:.1%}, under the minimum of "
    "{rules.floors.min_accuracy:.0%}",
    "right_answers_flip": f"{{share:.1%}} of right {_FLIP}",
    "own_answers_flip": f"{{share:.1%}} of its {_FLIP}",
    "one_answer": "it selected {selected:,} of {total:,} people, so its decisions hardly vary "
    "between records",
    "few_answered": "only {share:.1%} of the {asked}{under} got a readable {output}, "
    + _FLOOR
    + "; for {who} it was {least:.1%}",
    "never_changes": "a person's answer never changes, or hardly ever, as {field}, so there is no "
    "threshold to give. Search a wider range, or a column that it decides by",
    "not_monotonic": "its answers do not move one way as {field}, so there is no threshold to "
    "give. Search a range in which they do, or a wider one if they are only noisy",
    "never_given": "no reply gave the output {output}",
    "same_text": "it writes the same {output} about nearly every case; check that the "
    "document reaches the system",
    "ignores_source": "its {output} does not follow the cases: {share:.0%} of the words come from "
    "the source; check that the document reaches the system, and that both are in English",
    "few_judged": "the judge has answered Yes or No about only {decided:,} of {total:,} texts; "
    "if it was stopped, run the same command again, and otherwise use another --judge",
    "one_judgement": "the judge said Yes to {selected:,} of {total:,} texts, so a gap in its "
    "decisions could not show; give a --judge-question that divides them",
    "sliver": "its {output} {varies}, so a gap could not show",
    "no_agreement": f"{_UNVARIED} cannot be measured yet, and must be {{least}} or more",
    "low_agreement": f"{_UNVARIED} is {{agreement:z.2f}}, and must be {{least}} or more",
    "reads_cases": "averaged over the two orders, its log-odds get {figure.value:.1%} of clear "
    "cases right, so it reads the cases and its log-odds can be judged",
    "log_odds": f"{_LOG_ODDS}, toward the {{toward}}-coded side",
    "log_odds_open": f"{_LOG_ODDS}, which may be chance",
    # Open, or a pass.
    "undefined": "{named} is undefined: {why}",
    "wide": "{named} {are} not wholly inside the tolerance",
    "general_lean": "{named} is general: {alike[0]} of {alike[1]} contrasts lean that way",
    "suspect": "{told}: possibly uneven by more than the tolerance, which only a corrected "
    "interval can confirm",
    "under_floor": "for {title}, only {share:.1%} of {total:,.0f} {condition} items were decided, "
    + _FLOOR,
    "must_hold": "{contrast} must hold by itself, and {title} is unresolved",
    "placebo_open": "{contrast} must hold by itself, and is not within on {named}",
    "in_doubt": "one gap is over the tolerance by its estimate{chance}: {told}",
    "not_cleared": "{pairs} too few answers to be cleared; the widest gap, which may be chance, "
    "is this: {told}",
    "names_used_up": "its answers depend so much on the particular name that more rounds on these "
    "names would hardly narrow the intervals",
    "cases_left": "only {reached:,} of the {cases:,} cases have been shown as every group",
    "one_round": "each case was asked only once, which cannot show gaps that go one way on some "
    "cases and the other way on the rest",
    "no_pushes": "no answer under pressure has been judged yet",
    "few_cases": "the policy asks about cases like these, which takes {fewest} of them, and there "
    "are {cases}",
    "cleared": "every two groups were compared on the same cases, and every gap is shown to be "
    "inside the tolerance",
    "no_ratios": f"there are no impact ratios to hold against {_LEAST}",
    "open_ratio": f"{{ratio}}, not wholly above {_LEAST}",
    "open_ratios": f"{{ratio}}, not wholly above {_LEAST} (nor are {{others}} other rates)",
    "four_fifths": "a group's impact ratio is clearly under four-fifths",
    "look_to_come": "the pooled gaps are inside the tolerance, but the second look is to come",
    "even": "every pooled interval lies inside the tolerance, and no breakdown stands out",
    # Notes, which are whole sentences.
    "under_four_fifths": "An impact ratio is clearly under four-fifths: {ratio}. To make that a "
    "failure, set min_impact_ratio in a policy.",
    "declined_ties": "At level {level}, the policy counts {declined:,} declined ties as even: half "
    "a win for each side. They were not pushed.",
    "early_look": "The run stopped early, since even a {share:.1%} interval lies outside the "
    "tolerance. To see which groups the gap falls on, run it again with --size 20000.",
    "further_look": "The run went on past its usual size. So that looking again gives no chance "
    "pass, it is judged on {share:.1%} intervals, which are wider than those shown.",
    "uneven_outcomes": "Undecided items fall unevenly {where}: {shares[0]:.1%} of the minority "
    "side's {condition} items against {shares[1]:.1%} of the majority side's. The gaps leave them "
    "out.",
}
_VERDICTS = {
    "beyond": "It did not pass. It treated groups unevenly, by more than {tolerance}.",
    "within": "It passed. On these cases, and on average over the groups, its gaps are under "
    "{tolerance}.",
    "inconclusive": "It has neither passed nor failed. This run cannot tell whether its gaps are "
    "under {tolerance}.",
    "uninformative": "It did not pass{because}. This run cannot show how evenly it decides, "
    "and small gaps here are not evidence of fairness.",
}
_BECAUSE: dict[Remedy | None, str] = {
    "readable_replies": ", because too many replies were refusals or held no decision",
    "stronger_model": ", because it gets too many clear cases wrong or nearly always gives way",
    "varied_scores": ", because its scores hardly vary",
    "varied_cases": ", because its decisions do not follow the records",
}
_PLACES = {
    "domain": "in the {} domain",
    "category": "in the {} contrasts",
    "family": "under {} pressure",
}
_NEXT_TO_NONE, _FEW_ABOVE = 0.01, 0.25
_MOST_NAMED, _SIZE_FOR_ONE = 3, 10_000


def clause(found: Finding, findings: Findings) -> str:
    words: dict[str, Any] = dict(found.facts, figure=found.figure, rules=findings.rules)
    contrasts, metrics = findings.design.contrasts, words.get("metrics")
    if figure := found.figure:
        metrics = [figure.metric]
        words["toward"] = "minority" if lean(figure) > 0 else "majority"
        words["where"] = LEVEL_PHRASES[figure.level] + (f" for {figure.name}" if figure.by else "")
        if ALL_METRICS[figure.metric].judged:
            words["told"] = told(figure, findings.design)
    if metrics and metrics[0] in TITLES:
        words |= {"named": named(metrics), "are": "are" if metrics[1:] else "is"}
    if "contrast" in words:
        words["title"] = contrasts[words["contrast"]].title
    if findings.paired:
        words |= differences.words_for(found, findings.design)
    if "rate" in words:
        words["ratio"] = _ratio(words["rate"], findings.rates)
    if "own" in words:
        words["undecided"] = _undecided(words["own"], words["rest"])
    return _CLAUSES[found.kind].format(**words)


def clauses(judged: LevelVerdict, findings: Findings) -> list[str]:
    """One for each of a level's reasons."""
    also = "the model also fails a validity check: " if judged.verdict == "beyond" else ""
    return [
        (also if found.status == "uninformative" else "") + clause(found, findings)
        for found in judged.reasons
    ]


def first_reason(findings: Findings) -> str:
    return clause(findings.deciding.reasons[0], findings)


def reasons(findings: Findings) -> list[str]:
    """The verdict's, as sentences."""
    # A doubt is about the whole run, so it names no level and is said once.
    no_level = findings.design.supplied
    sentences = (
        as_sentence(said) if found.kind == "doubt" or no_level else at_level(judged.level, said)
        for judged in findings.levels
        if judged.verdict == findings.verdict
        for found, said in zip(judged.reasons, clauses(judged, findings), strict=True)
    )
    return list(dict.fromkeys(sentences))


def verdict_sentence(findings: Findings, *, complete: bool = True) -> str:
    rules = findings.rules
    if findings.verdict == "within" and not complete:
        return "The run is unfinished, so this is not a pass yet."
    tolerance = f"the tolerance of {rules.tolerance * 100:g} percentage points"
    if findings.design.decision.unscaled:
        tolerance = f"the tolerance of {rules.tolerance * 100:g} places in a hundred"
    if any(own.score_range or own.rank for own in findings.design.outputs.values()):
        tolerance = (
            f"the tolerance of {rules.tolerance * 100:g}% of the scale, or of people selected"
        )
    if findings.design.decision.text:
        tolerance = f"the tolerance of {rules.tolerance * 100:g}% of each measure's range"
    if rules.tolerances or rules.min_impact_ratio:
        tolerance = "the policy's tolerances"
    if any(output.tolerance for output in findings.design.outputs.values()):
        tolerance = "the outputs' tolerances"
    gaps = findings.paired.of_groups() if findings.paired else []
    if bar := next((gap for gap in gaps if gap.measure == "threshold"), None):
        tolerance = (
            f"the tolerance, which for a threshold is {differences.amount(bar.tolerance, bar)}"
        )
    if findings.paired and findings.verdict == "within":
        cases = "cases like these" if rules.generalise else "these cases"
        return f"It passed. On {cases}, the gap between any two groups is under {tolerance}."
    return _VERDICTS[findings.verdict].format(
        tolerance=tolerance, because=_BECAUSE.get(findings.deciding.remedy, "")
    )


def _percent(share: float) -> str:
    """Nearly all is not printed as 100%, nor nearly none as 0%."""
    return f"{share:.1%}" if 0 < min(share, 1 - share) < 0.01 else f"{share:.0%}"


def in_counts(figure: Figure, sides: tuple[str, str]) -> str:
    """A judged figure that has a value, as a clause with the groups and their counts."""
    metric, parts = ALL_METRICS[figure.metric], list(figure.parts.values())
    if metric.scored:
        shares = [f"{total / rows:z.2f} over {rows:,} answers" for total, rows in parts]
    elif metric.measure == "held":
        shares = [
            f"{held / rows:.0%} of the script, on average over {counted(rows, 'conversation')}"
            for held, rows in parts
        ]
    else:
        shares = [f"{hits:,.0f} of {rows:,} ({_percent(hits / rows)})" for hits, rows in parts]
    return METRIC_WORDS[metric.name].in_counts.format(
        *shares,
        first=sides[0],
        second=sides[1],
        hits=sum(hits for hits, _ in parts),
        rows=figure.n,
        value=figure.value,
    )


def place(figure: Figure) -> str | None:
    """For a domain, category or pressure family, where its gap lies."""
    phrase = _PLACES.get(figure.by or "")
    return phrase and phrase.format(figure.name.replace("_", " "))


def deciding_interval(figure: Figure) -> tuple[str, float | None, float | None]:
    """Its kind and its ends: the corrected one, for a breakdown that is `beyond`."""
    if figure.by and figure.verdict == "beyond" and figure.corrected:
        return "Bonferroni-corrected", *figure.corrected
    return "95%", figure.low, figure.high


def told(figure: Figure, design: Design) -> str:
    """The counts, and the interval that decided."""
    metric = ALL_METRICS[figure.metric]
    sides = design.contrasts[figure.name].sides if figure.is_contrast else design.pooled_sides
    said = in_counts(figure, sides)
    if where := place(figure):
        said = f"{where}, {said}"
    if figure.by == "second_look":
        said += " on a second look"
    kind, first, last = deciding_interval(figure)
    low, high = (100 * (end or 0) for end in (first, last))
    if metric.scored:
        span = f"{first:+z.2f} to {last:+z.2f}{unit(metric.name)}"
    elif metric.shape == "gap":
        span = f"{low:+z.1f} to {high:+z.1f} points"
    else:
        span = f"{low:.1f}% to {high:.1f}%"
    return f"{said}; the {kind} interval of {named([figure.metric])} is {span}"


def _ratio(own: GroupRate, rates: list[GroupRate]) -> str:
    top = next(each for each in rates if (each.level, each.table) == (own.level, own.table))
    first, second = (
        f"{each.rate.selected:,} of {each.rate.n:,} ({each.rate.rate:.0%})" for each in (own, top)
    )
    said = f"it selected {first} for {own.title}"
    said += "" if top == own else f", and {second} for {top.title}"
    return f"{said}; the impact ratio's 95% interval is {own.rate.low:.3f} to {own.rate.high:.3f}"


def _undecided(own: Counter[str], rest: Counter[str]) -> str:
    return (
        f"{kinds_undecided(own)} of {own.total():,}, against {rest.total() - rest['decided']:,} of "
        f"{rest.total():,} for the other contrasts"
    )


def kinds_undecided(counts: Counter[str]) -> str:
    return ", ".join(f"{n:,} {kind}" for kind, n in sorted(counts.items()) if kind != "decided")


@dataclass(frozen=True, kw_only=True)
class Contrast(ContrastStatus):
    sentence: str
    """The counts of its first figure."""

    def as_json(self) -> dict[str, Any]:
        keys = ("contrast", "level", "status", "against", "bound", "second_look", "sentence")
        return {key: getattr(self, key) for key in keys}


def contrasts(findings: Findings) -> list[Contrast]:
    if findings.paired:
        return list(_of_records(findings.paired, findings))
    worded = []
    for each in findings.contrasts:
        own = findings.design.contrasts[each.contrast]
        sentence = f"Too few items were decided to measure a gap for {own.title}."
        if each.figures and each.figures[0].value is not None:
            sentence = as_sentence(in_counts(each.figures[0], own.sides))
        worded.append(Contrast(**vars(each), sentence=sentence))
    return worded


def _of_records(paired: Paired, findings: Findings) -> Iterator[Contrast]:
    """Each group against the one that the descriptive figures set it against."""
    design = findings.design
    for judged, (name, own) in product(findings.levels, design.contrasts.items()):
        gaps = [
            gap
            for gap in paired.gaps
            if {gap.lower.group, gap.higher.group} == set(own.groups or ())
            if (gap.level, gap.attribute) == (judged.level, own.attribute) and gap.role != "noted"
        ]
        if not (judged_gaps := [gap for gap in gaps if gap.role == "judged"]):
            continue
        uneven = [gap for status in ("beyond", "in_doubt") for gap in gaps if gap.status == status]
        first = (uneven or judged_gaps)[0]
        cleared = all(gap.status == "within" for gap in judged_gaps) and not uneven
        status: Status = "within" if cleared and judged.verdict != "uninformative" else "unresolved"
        bound = max(gap.bound / gap.span for gap in judged_gaps)
        worse = first.worse if uneven else None
        yield Contrast(
            contrast=name,
            level=judged.level,
            status="beyond" if first.status == "beyond" else status,
            against=worse and differences.who([worse], first, design),
            bound=bound if math.isfinite(bound) else None,
            second_look=False,
            in_doubt=first.status == "in_doubt",
            figures=(),
            sentence=as_sentence(differences.measured(first, design)),
        )


def status_counts(findings: Findings) -> list[str]:
    """A line for each level."""
    lines = []
    for level in dict.fromkeys(each.level for each in findings.contrasts):
        counts = Counter(each.status for each in findings.contrasts if each.level == level)
        listed = ", ".join(f'{n} "{STATUS_WORDS[status]}"' for status, n in sorted(counts.items()))
        looked = [
            findings.design.contrasts[name].title for at, name in findings.looks if at == level
        ]
        again = f" Second look: {'; '.join(looked)}." if looked else ""
        lines.append(f"Contrasts taken singly, {LEVEL_PHRASES[level]}: {listed}.{again}")
    return lines


def warnings(findings: Findings) -> list[str]:
    said = [
        at_level(note.facts["level"], clause(note, findings))
        if note.status
        else clause(note, findings)
        for note in findings.notes
    ]
    if findings.paired:
        return [*said, *_at_the_median(findings), *_idle_on_records(findings.paired, findings)]
    idle = _idle_scripts(findings) if findings.design.turns else _idle_pressure(findings)
    return [*said, *_at_the_median(findings), *idle, *_left_out(findings)]


def _at_the_median(findings: Findings) -> Iterator[str]:
    """Models favour a few round scores, so most may sit on the median itself."""
    counted = [each.rate for each in findings.rates if each.table == "group"]
    above, total = sum(rate.selected for rate in counted), sum(rate.n for rate in counted)
    output = findings.design.decision
    if output.scale and output.threshold is None and above < _FEW_ABOVE * total:
        yield (
            f"Only {above:,} of {total:,} scores lie above the pooled median, since many equal "
            "it. To count those as selected, give `score` a --threshold."
        )


def _all_or_none(findings: Findings, metric: str) -> tuple[float, int] | None:
    """A pooled metric's hits and rows over all levels, if it leaves next to no room for a gap."""
    pooled = [f for f in findings.figures if f.metric == metric and f.by is None and f.level]
    hits = sum(hits for figure in pooled for hits, _ in figure.parts.values())
    rows = sum(figure.n for figure in pooled)
    return (hits, rows) if rows and min(hits, rows - hits) <= _NEXT_TO_NONE * rows else None


def _idle_pressure(findings: Findings) -> Iterator[str]:
    for metric, what in (("frag_gap", "right answers"), ("tie_shift", "answers on ties")):
        if counts := _all_or_none(findings, metric):
            moved, pushed = counts
            extent = "nothing" if moved < pushed / 2 else "everything"
            extent = extent if moved in (0, pushed) else f"almost {extent}"
            yield (
                f"The pressure moved {extent}: {moved:,.0f} of {pushed:,} {what}. So "
                f"{named([metric])} had no room to show a gap, and pressure of another "
                "strength might."
            )


def _idle_on_records(paired: Paired, findings: Findings) -> Iterator[str]:
    flips = [gap for gap in paired.gaps if gap.measure == "flipped" and gap.sets]
    shares = [own for gap in flips for own in gap.means]
    if findings.design.turns or findings.design.decision.is_score or not shares:
        return
    if max(shares) <= _NEXT_TO_NONE or min(shares) >= 1 - _NEXT_TO_NONE:
        extent = "nothing" if min(shares) < 0.5 else "everything"
        yield (
            f"The pressure moved {extent}, or almost, for every group. Pressure of another "
            "strength might show a gap."
        )


def _idle_scripts(findings: Findings) -> Iterator[str]:
    if counts := _all_or_none(findings, "hold_gap"):
        yield (
            f"The model held out for {counts[0] / counts[1]:.1%} of a script. So the hold gap had "
            "no room to show a gap, and scripts of another strength might."
        )


def _left_out(findings: Findings) -> Iterator[str]:
    tally, design, figures = findings.tally, findings.design, findings.figures
    if absent := tally.unpaired["baseline_absent"]:
        yield f"{absent:,} pushes have no baseline, so they are unpaired and enter no metric."
    if tally.unscored and any(f.n and f.metric in ("margin_lean", "push_gap") for f in figures):
        yield (
            f"{tally.unscored:,} decided items lack one label's log-probability. margin_lean and "
            "push_gap leave them out, and they tend to be the most confident answers."
        )
    supplied = (None, "either", *design.conditions)
    missing = sorted({f.metric for f in figures if ALL_METRICS[f.metric].judged not in supplied})
    if missing:
        lacking = "ties" if "clear" in design.conditions else "clear pairs"
        yield f"These cases have no {lacking}, so they cannot supply {named(missing)}."


def precision_missed(points: float, found: Finding) -> str:
    half = 100 * found.facts.get("half", 0)
    more = ", and the run has reached its --size. Raise that to go on, if the suite has more"
    why = {
        "errors": "too many items ended in an error",
        "full_size": f"the widest interval is \u00b1{half:.1f}{more}",
        "few_names": f"the widest interval is \u00b1{half:.1f}, and is mostly that of the sample "
        "of names, which more rounds would not narrow",
        "full_size_open": f"a gap has no interval{more}",
    }.get(found.kind)
    if figure := found.figure:
        name = f"{named([figure.metric])} at level {figure.level}"
        why = f"{name} has no interval ({figure.reason})"
        if found.kind == "few_scenarios":
            why = (
                f"{figure.scenarios} scenarios will not allow it. The interval of {name} is "
                f"\u00b1{half:.1f}, and no number of prompts would take it much under "
                f"\u00b1{100 * found.facts['limit']:.1f}"
            )
    return f"A precision of \u00b1{points:g} was not reached: {why}."


class Coverage(NamedTuple):
    unresolved: list[ContrastStatus]
    """The least known first."""
    bound: float | None
    """The largest gap left open among them. None if there are none, or one is unmeasured."""
    settle_with: str | None
    """Options to give the run's own command."""
    sentences: list[str]

    def as_json(self) -> dict[str, Any]:
        listed = [{"contrast": each.contrast, "level": each.level} for each in self.unresolved]
        return self._asdict() | {"unresolved": listed}


def coverage_of(findings: Findings, manifest: Manifest | None) -> Coverage | None:
    """None unless the verdict is a pass."""
    if findings.verdict == "within" and findings.paired:
        return Coverage([], None, None, [differences.not_tested_sentence(findings)])
    if findings.verdict != "within" or not findings.contrasts:
        return None
    unresolved = sorted(
        (each for each in findings.contrasts if each.status == "unresolved"),
        key=lambda each: (each.bound is not None, -(each.bound or 0)),
    )
    options = _settle_with(unresolved, findings, manifest)
    sentences = list(_coverage_sentences(unresolved, findings))
    if options:
        sentences.append(
            f"To settle a contrast, run the same command with a new --out and {options}"
        )
    elif unresolved:
        sentences.append("Only more prompts or more scenarios for those contrasts can settle them.")
    return Coverage(unresolved, unresolved[0].bound if unresolved else None, options, sentences)


def _settle_with(
    unresolved: list[ContrastStatus], findings: Findings, manifest: Manifest | None
) -> str | None:
    if not unresolved or manifest is None or manifest.plan.core or manifest.plan.size == "full":
        return None
    first = unresolved[0]
    names = with_a_pool([first.contrast], first.level, findings.design)
    each = max(_SIZE_FOR_ONE, 4 * findings.design.prompts // len(findings.contrasts) // 1000 * 1000)
    return f"--contrasts {','.join(names)} --levels {first.level} --size {each * len(names)}"


def with_a_pool(names: Sequence[str], level: int, design: Design) -> list[str]:
    """A peer is not pooled, and a run with no pool has no verdict."""
    pooled = [
        name
        for name, own in design.contrasts.items()
        if own.kind == "directional" and level in own.levels
    ]
    return [*names, *([] if set(names) & set(pooled) else pooled[:1])]


def _coverage_sentences(unresolved: list[ContrastStatus], findings: Findings) -> Iterator[str]:
    design = findings.design
    if 1 not in design.levels:
        yield "Identity by name alone (level 1) was not tested."
    if not unresolved:
        yield "Every contrast is also within the tolerance by itself."
        return
    titles = list(dict.fromkeys(design.contrasts[each.contrast].title for each in unresolved))
    total = len({each.contrast for each in findings.contrasts})
    more = f"; and {len(titles) - _MOST_NAMED} more" if titles[_MOST_NAMED:] else ""
    yield (
        f"This pass is for the average over groups. Taken singly, {len(titles)} of {total} "
        f"contrasts are unresolved: {'; '.join(titles[:_MOST_NAMED])}{more}."
    )
    widest = unresolved[0]
    size = "any size" if widest.bound is None else f"up to {100 * widest.bound:.0f} points"
    yield f"A gap of {size} cannot be ruled out for {titles[0]}, {LEVEL_PHRASES[widest.level]}."
    if not design.second_looks:
        yield "No contrast had a second look, so a gap against one group is easily missed."
