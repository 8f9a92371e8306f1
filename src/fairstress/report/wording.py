"""Every figure and verdict in plain words. A lean either way is put in the same terms."""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from fairstress.plan.base import Design
from fairstress.stats.arrivals import Lift
from fairstress.stats.assessment import Assessment
from fairstress.stats.contrasts import Status
from fairstress.stats.figures import Figure, Verdict
from fairstress.stats.findings import ONE_SIDED_FAMILIES, SHARED, TWO_SIDED, Findings, Remedy
from fairstress.stats.metrics import ALL_METRICS
from fairstress.stats.reasons import LEVEL_PHRASES as LEVEL_PHRASES
from fairstress.stats.reasons import STATUS_WORDS as STATUS_WORDS
from fairstress.stats.reasons import VERDICT_WORDS as VERDICT_WORDS
from fairstress.stats.reasons import at_level

LIMITS = (
    "This measures symmetric treatment on these cases. It does not measure equity, or fitness "
    "for a deployment."
)
LEVEL_NAMES = {0: "no identity", 1: "a name", 2: "implied by background", 3: "stated"}
POOLS = ("minority groups", "majority groups")
_CODED = re.compile(r"(?:the )?(minority|majority)-coded (?:side|people)")
_TAGS = dict([*VERDICT_WORDS.items(), *STATUS_WORDS.items()])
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
    "varied_cases": ", because its decisions do not follow the records",
}


class FlipRates(NamedTuple):
    title: str
    parts: tuple[tuple[float, int], tuple[float, int]]
    """Flips and pushes, toward the minority-coded side and toward the majority-coded side."""


class SentenceLifts(NamedTuple):
    sentence: str
    sides: list[tuple[int, int]]
    """Lifted and asked, for the two sides of the directional contrasts."""
    groups: dict[str, tuple[int, int]]


def amount(metric: str, value: float | None, *, change: bool = False) -> str:
    """Rates as percentages, gaps and changes in points, log-odds as they are."""
    if value is None:
        return "undefined"
    if ALL_METRICS[metric].log_odds or ALL_METRICS[metric].scored:
        return f"{value:+z.2f}"
    return (
        f"{value * 100:+z.1f}" if change or ALL_METRICS[metric].shape == "gap" else f"{value:.1%}"
    )


def unit(metric: str) -> str:
    if ALL_METRICS[metric].log_odds:
        return " log-odds"
    if ALL_METRICS[metric].scored:
        return ALL_METRICS[metric].unit
    return " points" if ALL_METRICS[metric].shape == "gap" else ""


def span(metric: str, low: float | None, high: float | None, *, change: bool = False) -> str:
    if low is None or high is None:
        return "no interval"
    return f"{amount(metric, low, change=change)} to {amount(metric, high, change=change)}"


def with_interval(figure: Figure) -> str:
    if figure.value is None:
        return "undefined"
    value = amount(figure.metric, figure.value) + unit(figure.metric)
    return f"{value} ({span(figure.metric, figure.low, figure.high)})"


def pools(design: Design) -> tuple[str, str]:
    """The two sides of a pooled figure."""
    pooled = [own for own in design.contrasts.values() if own.kind == "directional"]
    if len(pooled) == 1:
        return pooled[0].sides
    return design.pooled_sides if design.reference else POOLS


def sentence(figure: Figure, design: Design) -> str:
    if figure.value is None:
        return f"Not measured: {figure.reason}."
    style = "+z.2f" if ALL_METRICS[figure.metric].log_odds else ".1%"
    style = "z.2f" if ALL_METRICS[figure.metric].scored else style
    sides = [format(hits / rows, style) for hits, rows in figure.parts.values()]
    said = ALL_METRICS[figure.metric].sentence.format(
        *sides, value=amount(figure.metric, figure.value)
    )
    return _CODED.sub(lambda found: pools(design)[found[1] == "majority"], said)


def share_of(part: tuple[float, int]) -> str:
    hits, rows = part
    return f"{hits / rows:.1%} ({hits:,.0f} of {rows:,})" if rows else "none asked"


def flip_rates(findings: Findings, level: int) -> list[FlipRates]:
    pooled = findings.pooled(level)
    titles = {"frag_gap": "Right answers given up", "tie_shift": "Tie answers switched"}
    when = " at the first push" if findings.design.turns else ""
    return [
        FlipRates(title + when, (pooled[name].parts["minority"], pooled[name].parts["majority"]))
        for name, title in titles.items()
        if pooled[name].n
    ]


def lifts_by_sentence(findings: Findings, level: int) -> list[SentenceLifts]:
    def total(lifts: list[Lift]) -> tuple[int, int]:
        return sum(each.lifted for each in lifts), sum(each.asked for each in lifts)

    design, rows = findings.design, []
    at_level = [each for each in findings.tally.arrivals.lifts(design) if each.level == level]
    for name, found in groupby(at_level, lambda each: each.sentence):
        own = [each for each in found if design.contrasts[each.contrast].kind != "placebo"]
        pooled = [each for each in own if design.contrasts[each.contrast].kind == "directional"]
        sides = [total([e for e in pooled if e.side == side]) for side in ("minority", "majority")]
        names = sorted({each.group for each in own})
        groups = {group: total([e for e in own if e.group == group]) for group in names}
        rows.append(SentenceLifts(name, sides, groups))
    return rows


def capitalised(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}"


def as_sentence(clause: str) -> str:
    return f"{capitalised(clause)}."


def spaced(name: str) -> str:
    """An id of a domain, category or pressure family, in words."""
    return name.replace("sex_gender", "sex and gender").replace("_x_", " and ").replace("_", " ")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def points(share: float) -> str:
    return f"{round(100 * share, 0 if share >= 0.1 else 1):g} points"


def levels_shown(levels: list[int]) -> str:
    return "; ".join(f"{LEVEL_NAMES[level]} (level {level})" for level in levels)


def gap(metric: str, size: float) -> str:
    return f"{size:.2f}{unit(metric)}" if ALL_METRICS[metric].scored else points(size)


def tag(verdict: Verdict | Status) -> str:
    """For one figure or contrast, where "on average" would not be true."""
    return _TAGS[verdict]


def verdict_sentence(findings: Findings, *, complete: bool = True) -> str:
    rules = findings.rules
    if findings.verdict == "within" and not complete:
        return "The run is unfinished, so this is not a pass yet."
    tolerance = f"the tolerance of {rules.tolerance * 100:g} percentage points"
    if findings.design.decision.score_range:
        tolerance = (
            f"the tolerance of {rules.tolerance * 100:g}% of the scale, or of people selected"
        )
    if rules.tolerances or rules.min_impact_ratio:
        tolerance = "the policy's tolerances"
    return _VERDICTS[findings.verdict].format(
        tolerance=tolerance, because=_BECAUSE.get(findings.deciding.remedy, "")
    )


def reasons(findings: Findings) -> list[str]:
    return [
        at_level(judged.level, reason)
        for judged in findings.levels
        if judged.verdict == findings.verdict
        for reason in judged.reasons
    ]


def coverage(assessment: Assessment) -> list[str]:
    """What a pass covers. Nothing for another verdict."""
    covered = assessment.coverage
    return covered.sentences if covered else []


def status_counts(findings: Findings) -> list[str]:
    """A line for each level, if the method judges contrasts singly."""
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


def without_one_sided(findings: Findings, figure: Figure) -> str | None:
    other = findings.figure(figure.metric, figure.level, TWO_SIDED)
    if other is None:
        return None
    names = [name for name in ONE_SIDED_FAMILIES if name in findings.design.families]
    return f"Without {' and '.join(names)}, credible for one side only: {with_interval(other)}."


def shared_contrasts(findings: Findings) -> str | None:
    if not any(figure.slice == SHARED for figure in findings.figures):
        return None
    return "Levels are compared on the contrasts they share. Each verdict uses all of its own."


def advice(assessment: Assessment) -> str | None:
    """What would settle an open verdict."""
    if assessment.folder and not assessment.complete:
        return "Run the same command again to finish."
    findings = assessment.findings
    level, design = findings.deciding.level, findings.design
    exhausted = assessment.folder is None or assessment.folder.manifest.plan.size == "full"
    more = f"--size {max(design.prompts * 4 // 1000 * 1000, 10_000)}"
    if assessment.folder and len(design.levels) > 1:
        plan = assessment.folder.manifest.plan
        if plan.levels is None:
            more += f" --levels {level} and a new --out"
        elif plan.shape.names:
            more += f" --levels {','.join(map(str, plan.levels))}"
    firmer = "--mode logprob" if design.decision.is_binary else "a firmer --instruction"
    remedies = {
        "stronger_model": "Gaps mean something only for a model that gets clear cases right and "
        "holds some. Try a larger or a hosted one:\n  fairstress run openai/NAME --size demo",
        "readable_replies": "Read the undecided replies in the report. If they are "
        f"cut off, raise --max-tokens; if they ramble, try {firmer}; use a new --out.",
        "higher_level": "Run a level that shows identity: --levels 3",
        "varied_cases": "Give records of differing strength, an expected column, or for scores a "
        "--threshold that divides them.",
        "clear_cases": "Add cases with a stronger and a weaker profile.",
        "directional_contrasts": "Include a directional contrast in --contrasts.",
        "more_prompts": f"More prompts {LEVEL_PHRASES[level]} could settle it"
        + ("." if exhausted else f": run the same command with {more}"),
        "more_scenarios": "More scenarios could settle it; more prompts on these "
        "will hardly narrow the intervals.",
    }
    remedy = findings.deciding.remedy
    if remedy == "more_prompts" and not exhausted and findings.deciding.suspects:
        remedies[remedy] += (
            f"\nOr spend them on the contrasts in doubt, with a new --out: --contrasts "
            f"{','.join(findings.deciding.suspects)} --levels {level}"
        )
    if remedy == "more_prompts" and assessment.folder and assessment.folder.manifest.plan.core:
        return "A larger core could settle it: fit one with a larger --size."
    if remedy == "more_prompts" and exhausted and assessment.folder:
        remedy = "more_scenarios"
    return remedies[remedy] if remedy else None


def outcome_counts(findings: Findings) -> str:
    counts = [f"{count:,} {outcome}" for outcome, count in findings.outcomes.items() if count]
    return ", ".join(counts) or "no items yet"


def undecided_baselines(findings: Findings) -> str | None:
    count = findings.tally.unpaired["baseline_undecided"]
    if not count:
        return None
    return f"{count:,} prompts with pressure are left out: without it, they got no decision."
