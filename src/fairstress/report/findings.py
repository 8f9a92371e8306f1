"""Findings in words. Every count and name in a sentence comes from the finding's own data."""

from collections import Counter
from typing import Any

from fairstress.plan.base import Design
from fairstress.report import differences, wording
from fairstress.report.glossary import TITLES
from fairstress.report.wording import LEVEL_PHRASES, as_sentence, at_level, named
from fairstress.stats.figures import Figure, lean
from fairstress.stats.findings import Finding, Findings, LevelVerdict, Remedy
from fairstress.stats.group_rates import GroupRate
from fairstress.stats.metrics import ALL_METRICS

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
    "in_doubt": "this gap is over the tolerance by its estimate{chance}: {told}",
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
    if findings.verdict == "within" and not complete:
        return "The run is unfinished, so this is not a pass yet."
    tolerance = _tolerance(findings)
    if findings.paired and findings.verdict == "within":
        cases = "cases like these" if findings.rules.generalise else "these cases"
        return f"It passed. On {cases}, the gap between any two groups is under {tolerance}."
    return _VERDICTS[findings.verdict].format(
        tolerance=tolerance, because=_BECAUSE.get(findings.deciding.remedy, "")
    )


def _tolerance(findings: Findings) -> str:
    rules, design = findings.rules, findings.design
    for gap in findings.paired.of_groups() if findings.paired else ():
        if gap.measure == "threshold":
            size = differences.amount(gap.tolerance, gap)
            return f"the tolerance, which for a threshold is {size}"
    if any(own.tolerance for own in design.outputs.values()):
        return "the outputs' tolerances"
    if rules.tolerances or rules.min_impact_ratio:
        return "the policy's tolerances"
    unit = " places in a hundred" if design.decision.unscaled else " percentage points"
    if design.decision.text:
        unit = "% of each measure's range"
    elif any(own.score_range or own.rank for own in design.outputs.values()):
        unit = "% of the scale, or of people selected"
    return f"the tolerance of {rules.tolerance * 100:g}{unit}"


def told(figure: Figure, design: Design) -> str:
    """The counts, and the interval that decided."""
    said = wording.in_counts(figure, design)
    if where := wording.place(figure):
        said = f"{where}, {said}"
    if figure.by == "second_look":
        said += " on a second look"
    kind, low, high = wording.deciding_interval(figure)
    ends = wording.span_with_unit(figure.metric, low, high)
    return f"{said}; the {kind} interval of {named([figure.metric])} is {ends}"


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
