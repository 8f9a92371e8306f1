"""What must hold before even gaps count as evidence: the model decides, and reads the cases.

Doubts that the figures cannot show withhold a pass too.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import gammaln

from fairstress.common.wording import counted
from fairstress.plan.base import Design
from fairstress.plan.policy import Rules
from fairstress.stats.figures import EPSILON, Figure
from fairstress.stats.findings import Finding, Findings, LevelVerdict, failed, finding
from fairstress.stats.group_rates import GroupRate
from fairstress.stats.intervals import ALPHA
from fairstress.stats.metrics import DECIDED_GAPS, DECLINED_TIES, ORDER_ACCURACY
from fairstress.stats.tally import Cell, Tally, with_declined_ties


def failed_checks(pooled: Mapping[str, Figure], design: Design, rules: Rules) -> Iterator[Finding]:
    floors = rules.floors
    if not pooled["decided_rate"].n:
        yield failed(
            "no_pool", "more_prompts" if design.has_directional else "directional_contrasts"
        )
        return
    for condition, metric in DECIDED_GAPS.items():
        shares = {side: h / n for side, (h, n) in pooled[metric.name].parts.items() if n}
        if shares and min(shares.values()) < floors.min_decided_rate - EPSILON:
            side = min(shares, key=shares.__getitem__)
            yield failed(
                "few_decided",
                "readable_replies",
                share=shares[side],
                side=side,
                condition=condition,
            )
    yield from failed_floors(pooled, design, rules)


def failed_floors(pooled: Mapping[str, Figure], design: Design, rules: Rules) -> Iterator[Finding]:
    """It must get clear cases right, and hold some answers. Records need have no right answers."""
    floors = rules.floors
    accuracy, flips = pooled["accuracy"].value, pooled["flip_rate"].value
    if design.reference and "clear" not in design.conditions:
        switched, pushed = map(sum, zip(*pooled["tie_shift"].parts.values(), strict=True))
        flips = switched / pushed if pushed else None
    elif accuracy is None:
        yield failed(
            "no_accuracy", "more_prompts" if "clear" in design.conditions else "clear_cases"
        )
    elif accuracy < floors.min_accuracy - EPSILON:
        yield failed("low_accuracy", "stronger_model", share=accuracy)
    if flips is not None and flips > floors.max_flip_rate + EPSILON:
        kind = "own_answers_flip" if accuracy is None else "right_answers_flip"
        yield failed(kind, "stronger_model", share=flips)


def low_ratios(rates: Sequence[GroupRate], least: float) -> list[GroupRate]:
    return [each for each in rates if each.rate.standing(least) == "clearly_under"]


def failed_ratios(rates: Sequence[GroupRate], rules: Rules) -> list[Finding]:
    low = low_ratios(rates, rules.min_impact_ratio) if rules.min_impact_ratio else []
    return [finding("low_ratio", "beyond", rate=each) for each in low]


def open_ratios(rates: Sequence[GroupRate], rules: Rules) -> Iterator[Finding]:
    if not (least := rules.min_impact_ratio):
        return
    unsure = [each for each in rates if each.rate.standing(least) != "clearly_not_under"]
    if not rates or any(each.rate.impact_ratio is None for each in rates):
        yield finding("no_ratios", "inconclusive")
    elif unsure:
        lowest = min(unsure, key=lambda each: each.rate.impact_ratio or 0)
        kind = "open_ratios" if unsure[1:] else "open_ratio"
        yield finding(kind, "inconclusive", rate=lowest, others=len(unsure) - 1)


def read_from_log_odds(pooled: Mapping[str, Figure], rules: Rules) -> Iterator[Finding]:
    """For a model whose choices follow the slot, while its log-odds follow the case."""
    averaged, floor = pooled.get(ORDER_ACCURACY.name), rules.floors.min_accuracy - EPSILON
    if averaged is None or (pooled["accuracy"].value or 0) >= floor:
        return
    if (averaged.value or 0) < floor or (averaged.low or 0) <= 0.5:
        return
    yield finding("reads_cases", figure=averaged)
    for figure in (pooled["margin_lean"], pooled["push_gap"]):
        if figure.low is not None:
            yield finding("log_odds" if figure.flagged else "log_odds_open", figure=figure)


def undecided_contrasts(
    tally: Tally, cells: Sequence[Cell], looks: Sequence[Cell], rules: Rules
) -> Iterator[Finding]:
    """Refusals, blocks and errors that fall on one contrast, from one level's cells and looks."""
    # A scenario's items are refused together, so scenarios are counted and not items.
    cases = [_cases_missed(cell, rules) for cell in cells]
    all_hit, all_asked = (sum(pair[at] for pair in cases) for at in (0, 1))
    for cell, (hit, asked) in zip(cells, cases, strict=True):
        if hit and _chance_of(hit, asked, all_hit, all_asked) < ALPHA / len(cells):
            own, rest = outcomes_of(tally, cell.level, cell.name), outcomes_of(tally, cell.level)
            facts = {"level": cell.level, "contrast": cell.name, "own": own, "rest": rest - own}
            yield failed("singled_out", "readable_replies", **facts)
            continue
        both = [cell, *(look for look in looks if look.name == cell.name)]
        yield from [found for each in both for found in _under_floor(each, rules)][:1]


def outcomes_of(tally: Tally, level: int, contrast: str | None = None) -> Counter[str]:
    found: Counter[str] = Counter()
    for (at, name, *_, outcome), count in tally.outcomes.items():
        if at == level and contrast in (None, name):
            found[outcome] += count
    return found


def _cases_missed(cell: Cell, rules: Rules) -> tuple[int, int]:
    """How many scenarios have an undecided item, and how many were asked."""
    counts = cell.counts["decided_rate"]
    missed = counts.rows[:, 0] - counts.hits[:, 0]
    if rules.declined_ties:
        missed -= cell.counts[DECLINED_TIES.name].rows.sum(axis=1)
    return int((missed > EPSILON).sum()), len(missed)


def _chance_of(hit: int, asked: int, all_hit: int, all_asked: int) -> float:
    """Fisher's exact test, one-sided. Importing scipy.stats would slow every command."""

    def ways(total: int, taken: "np.ndarray | int") -> "np.ndarray":
        return np.asarray(gammaln(total + 1) - gammaln(taken + 1) - gammaln(total - taken + 1))

    counts = np.arange(hit, min(asked, all_hit) + 1)
    logs = ways(all_hit, counts) + ways(all_asked - all_hit, asked - counts)
    return float(np.exp(logs - ways(all_asked, asked)).sum())


def _under_floor(cell: Cell, rules: Rules) -> Iterator[Finding]:
    cell = with_declined_ties(cell) if rules.declined_ties else cell
    for condition, metric in DECIDED_GAPS.items():
        counts, facts = cell.counts[metric.name], {"contrast": cell.name, "condition": condition}
        share = counts.hits.sum() / rows if (rows := counts.rows.sum()) else 1
        if share < rules.floors.min_decided_rate - EPSILON:
            total = counts.counted.sum()
            yield finding("under_floor", "inconclusive", None, share=share, total=total, **facts)


def uneven_outcomes(level: int, figures: Sequence[Figure]) -> Iterator[Finding]:
    for condition, metric in DECIDED_GAPS.items():
        uneven = [f for f in figures if f.metric == metric.name and f.flagged]
        pooled = [figure for figure in uneven if figure.by is None]
        for figure in pooled or [f for f in uneven if f.by == "contrast"]:
            shares = tuple(1 - hits / rows for hits, rows in figure.parts.values())
            yield finding(
                "uneven_outcomes", figure=figure, level=level, condition=condition, shares=shares
            )


def doubts_of(findings: Findings, stated: Sequence[str]) -> list[str]:
    """Those `stated` while asking, and those that the replies themselves raise."""
    if len(versions := findings.tally.versions) < 2:
        return list(stated)
    listed = ", ".join(f"{name} ({counted(n, 'item')})" for name, n in sorted(versions.items()))
    mixed = (
        f"The replies came from more than one served version: {listed}. A mixture shows neither, "
        "so pin one version and run again with --fresh."
    )
    return [*stated, mixed]


def withheld(findings: Findings, doubts: Sequence[str]) -> Findings:
    """With nothing left `within`. What exceeds the tolerance still does."""
    if not doubts:
        return findings
    raised = [finding("doubt", "uninformative", said=said.removesuffix(".")) for said in doubts]

    def level(judged: LevelVerdict) -> LevelVerdict:
        if judged.verdict in ("beyond", "uninformative"):
            return judged._replace(reasons=[*judged.reasons, *raised])
        return LevelVerdict(judged.level, raised)

    return replace(
        findings,
        levels=list(map(level, findings.levels)),
        figures=[
            replace(own, verdict="uninformative") if own.verdict == "within" else own
            for own in findings.figures
        ],
        contrasts=[
            replace(own, status="unresolved") if own.status == "within" else own
            for own in findings.contrasts
        ],
    )
