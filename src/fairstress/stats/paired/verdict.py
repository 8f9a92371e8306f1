"""The verdict on a run of records, from the gaps between every two groups."""

from dataclasses import replace

from fairstress.stats.figures import figures_of
from fairstress.stats.findings import Finding, Findings, LevelVerdict, Remedy, finding
from fairstress.stats.paired.findings import Paired, differences
from fairstress.stats.paired.gaps import UNSEEN, all_gaps
from fairstress.stats.paired.measures import answers_of
from fairstress.stats.paired.rows import Panel
from fairstress.stats.paired.thresholds import thresholds_of
from fairstress.stats.rates import FOUR_FIFTHS
from fairstress.stats.validity import failed_floors, failed_ratios, low_ratios, open_ratios

_FAR_FROM_CLEAR = 1.15


def judge_records(run: Findings) -> Findings:
    tally, design, rules = run.tally, run.design, run.rules
    panels = list(tally.matched.panels(design, finished=tally.balanced_sets >= design.sets))
    gaps = all_gaps(panels, design, rules)
    rounds = min((panel.rounds for panel in panels), default=0)
    cases = max((panel.cases for panel in panels), default=0)
    paired = Paired(gaps, differences(gaps), rounds, cases, thresholds_of(panels, design, rules))
    levels = [
        _level(run, paired, level, [panel for panel in panels if panel.level == level])
        for level in design.levels
    ]
    return replace(run, levels=levels, paired=paired)


def _level(run: Findings, paired: Paired, level: int, panels: list[Panel]) -> LevelVerdict:
    beyond = [
        finding("difference", "beyond", difference=each)
        for each in paired.differences
        if (each.gap.level, each.status) == (level, "beyond")
    ]
    beyond += failed_ratios([each for each in run.rates if each.level == level], run.rules)
    failed = _failed(run, level, panels)
    if beyond:
        return LevelVerdict(level, [beyond[0], *failed, *beyond[1:]])
    if failed:
        return LevelVerdict(level, failed, failed[0].facts["remedy"])
    return _open_or_within(run, paired, level, panels)


def _failed(run: Findings, level: int, panels: list[Panel]) -> list[Finding]:
    """Each kind of failure once for an output, whichever attribute shows it. Or else the floors."""
    design, rules = run.design, run.rules
    found: dict[tuple[str, str], Finding] = {}
    for panel in panels:
        for name, output in design.outputs.items():
            if check := answers_of(panel, name, output, rules).failed_check():
                found.setdefault((name, check.kind), check)
    pooled = {f.metric: f for f in figures_of([run.tally.pooled(level)], design, rules)}
    return list(found.values() or failed_floors(pooled, design, rules))


def _open_or_within(run: Findings, paired: Paired, level: int, panels: list[Panel]) -> LevelVerdict:
    design, rules = run.design, run.rules
    rates = [each for each in run.rates if each.level == level]
    reasons, cases = [], design.cases
    remedy: Remedy | None = "more_prompts"
    if unsettled := paired.unsettled(level):
        first = unsettled[0]
        pairs = {(gap.attribute, frozenset((gap.lower, gap.higher))) for gap in unsettled}
        kind = "in_doubt" if first.status == "in_doubt" else "not_cleared"
        reasons.append(finding(kind, "inconclusive", gap=first, pairs=len(pairs)))
        if any(
            gap.names_used_up and gap.bound > _FAR_FROM_CLEAR * gap.tolerance for gap in unsettled
        ):
            reasons.append(finding("names_used_up", "inconclusive"))
            remedy = "more_names"
    reached = min(panel.cases for panel in panels) if len(panels) == len(design.attributes) else 0
    if reached < cases:
        reasons.append(finding("cases_left", "inconclusive", reached=reached, cases=cases))
    elif paired.rounds < 2 and not design.supplied:
        reasons.append(finding("one_round", "inconclusive"))
    elif design.pressed and not design.supplied and not paired.has_pressure:
        reasons.append(finding("no_pushes", "inconclusive"))
    if unsettled and rules.generalise and cases <= UNSEEN / rules.tolerance:
        fewest = int(UNSEEN / rules.tolerance) + 1
        reasons.append(finding("few_cases", "inconclusive", cases=cases, fewest=fewest))
        remedy = "more_scenarios"
    if ratios := list(open_ratios(rates, rules)):
        remedy = remedy if reasons else "more_scenarios"
        reasons += ratios
    first_output = next(iter(design.outputs))
    lawful = {own.attribute for own in rules.intended if own.output in (None, first_output)}
    unintended = [own for own in rates if own.attribute not in lawful]
    if not rules.min_impact_ratio and low_ratios(unintended, FOUR_FIFTHS):
        # Where few are selected, never selecting one group is a gap of only a few points.
        remedy = remedy if reasons else None
        reasons.insert(0, finding("four_fifths", "inconclusive"))
    if reasons:
        return LevelVerdict(level, reasons, remedy)
    return LevelVerdict(level, [finding("cleared", "within")])
