"""Says which block of prompts a run asks next, or that it stops. A pure function of its table.

With no size, records go on by rounds until the paired verdict is settled. Written cases stop early
on a clear `beyond`, take their second look at the end of the usual plan, and then go on with what
is still open. `--precision` grows a run by the widths of its intervals alone.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import stdtrit

from fairstress.plan import growth
from fairstress.plan.base import Design, Plan
from fairstress.plan.growth import Need
from fairstress.plan.order import Look
from fairstress.plan.policy import Rules
from fairstress.plan.settings import Ways
from fairstress.stats.figures import Figure, figures_of
from fairstress.stats.findings import Finding, Findings, finding
from fairstress.stats.intervals import ALPHA, estimate
from fairstress.stats.judge import decide
from fairstress.stats.looks import chosen_looks
from fairstress.stats.metrics import ALL_METRICS, headline_metrics, required_metrics
from fairstress.stats.paired.gaps import look_rounds
from fairstress.stats.tally import Tally, aligned
from fairstress.stats.ties import decided_by_identity

Table = Callable[[], Iterable[pl.DataFrame]]
"""Gives the batches of a run's items. It is called only if the choice depends on them."""

_LEAST_GROWTH, _MOST_GROWTH = 1.25, 2.0
_SETS_TO_JUDGE_A_SCENARIO = 6
_NEAR_THE_LIMIT = 1.05
_WAYS = {"for": 0, "against": 1}
_LIKELY_LOOK = 2
"""A blind scorer with ordinary noise passes at about its third look."""


class Precision(NamedTuple):
    half_width: float
    """As a share: for a score, of its range."""
    most: int
    """The prompts that the run may grow to."""


class Block(NamedTuple):
    """With neither `plan` nor `looks`, the run stops."""

    plan: Plan | None = None
    """Go on with this, which holds all of the last one."""
    looks: Sequence[Look] = ()
    shortfall: Finding | None = None
    """Why the precision will not be reached."""
    reopens: bool = False
    """The plan adds pushes to sets that have ended."""
    findings: Findings | None = None
    """What `decide` made of the whole table, so that a run which stops need not judge it again."""


def first_plan(plan: Plan, precision: Precision | None = None) -> Plan:
    """What a new run asks before it first looks."""
    if precision:
        return growth.toward_precision(plan, precision.most)
    if plan.design.sized:
        return plan
    if plan.in_rounds:
        return growth.unpushed(growth.first_rounds(plan, look_rounds(plan.design.cases)[0]))
    return growth.first_early(plan)


def likely_prompts(plan: Plan) -> int:
    """Where a run with no size usually stops, for a fair model."""
    if not plan.in_rounds:
        return plan.settings.shape.prompts or 0
    return growth.first_rounds(plan, look_rounds(plan.design.cases)[_LIKELY_LOOK]).design.prompts


def allocate(table: Table, plan: Plan, rules: Rules, precision: Precision | None = None) -> Block:
    """What follows, once the balanced sets of this plan have been asked."""
    design = plan.design
    if design.sized and not (precision or design.second_looks):
        return Block()
    tally, shortfall = Tally(table(), rules.legitimate_families), None
    grows = not (design.sized or precision) and is_settled(tally, design, rules)
    if precision:
        larger, shortfall = _more_precise(table, tally, plan, rules.applied_to(design), precision)
        if larger:
            return Block(larger)
    looks = chosen_looks(tally, design)
    if any(len(tally.look_sets.get(look, ())) < design.sets_a_look for look in looks) or not grows:
        return Block(looks=looks, shortfall=shortfall)
    found = decide(tally, design, rules)
    if not plan.in_rounds:
        # Each start asks a second look's errors again, so its sets are named even when done.
        return Block(_more_cases(found, plan), looks, findings=found)
    more = next_rounds(found)
    if more and (pushed := growth.with_pushes(plan)):
        return Block(pushed, reopens=True)
    return Block(more and growth.with_rounds(plan, *more), findings=found)


def next_rounds(found: Findings) -> tuple[int, Ways] | None:
    """How many to have at the next look, and the pushes that are not cleared.

    None once the verdict is settled, or no further round could settle it.
    """
    paired, verdicts = found.paired, {judged.verdict for judged in found.levels}
    assert paired
    later = [rounds for rounds in look_rounds(found.design.cases) if rounds > paired.rounds]
    if not later or "beyond" in verdicts:
        return None
    could_pass = "uninformative" not in verdicts and any(
        judged.remedy == "more_prompts" for judged in found.levels
    )
    gaps = paired.unsettled()
    if not could_pass:
        # A system that cannot pass can still be shown to exceed the tolerance.
        gaps = [gap for gap in gaps if gap.status == "in_doubt" and not gap.names_used_up]
    # Where few cases lie near the line, another bar for one group shows in those few alone.
    leads = verdicts == {"within"} and any(g.recurs and not g.differs for g in paired.of_groups())
    if not (could_pass or gaps or leads):
        return None
    pressures = {gap.pressure for gap in gaps}
    return later[0], tuple(way for name, way in _WAYS.items() if name in pressures)


def _more_cases(found: Findings, plan: Plan) -> Plan | None:
    design, looks = found.design, found.looks
    if found.verdict == "beyond":
        return None
    if design.stage == "early":
        return growth.next_early(plan)
    if found.verdict == "uninformative":
        return None
    leads = {Need(level, "tie") for level in design.levels if _tie_leads(found, level)}
    if found.verdict == "within" and not leads:
        return None
    if design.stage == "usual":
        # The next look is stricter, and may find open what this one cleared.
        found = decide(found.tally, design.model_copy(update={"stage": "further"}), found.rules)
    return growth.with_further(plan, leads | set(_needs(found)), looks)


def _tie_leads(found: Findings, level: int) -> bool:
    """At the usual size a contrast has about ten ties, so even a lead is worth more of them."""
    ties = {key: sets for key, sets in found.tally.ties.items() if key[0] == level}
    # Once each contrast has met each scenario twice, more ties add little.
    if not level or sum(ties.values()) >= 2 * len({key[:-1] for key in ties}):
        return False
    leads = decided_by_identity(found.tally, level, found.design, found.rules)
    return any(lead.status or found.design.stage == "usual" for lead in leads)


def _needs(found: Findings) -> Iterator[Need]:
    """What stands between an open verdict and a settled one, where more prompts can help."""
    design = found.design
    for judged in found.levels:
        for reason in judged.reasons if judged.remedy == "more_prompts" else ():
            figure, names = reason.figure, reason.facts.get("metrics", [])
            if figure and figure.by == "second_look":
                yield Need(judged.level, None)
                continue
            pooled = "contrast" not in reason.facts and not (figure and figure.by == "contrast")
            if reason.kind in ("must_hold", "open_ratio", "open_ratios"):
                names = [metric.name for metric in headline_metrics(design)]
                pooled = False
            for metric in (ALL_METRICS[name] for name in ([figure.metric] if figure else names)):
                for condition in design.conditions:
                    if metric.judged in (condition, "either"):
                        yield Need(judged.level, condition, metric.pushed, pooled)


def _more_precise(
    table: Table, tally: Tally, plan: Plan, rules: Rules, precision: Precision
) -> tuple[Plan | None, Finding | None]:
    """A larger plan, or else why there is none if one is needed."""
    design = plan.design
    if not is_settled(tally, design, rules):
        return None, finding("errors")
    if paired := plan.in_rounds and decide(tally, design, rules).paired:
        gaps = [gap for gap in paired.of_groups() if gap.margin > precision.half_width * gap.span]
        halves = [gap.margin / gap.span for gap in gaps]
        stuck = None
        if gaps and all(gap.names_used_up for gap in gaps):
            stuck = finding("few_names", half=max(halves))
    else:
        wide = _too_wide(tally, design, rules, precision.half_width)
        halves = [half for _, half in wide]
        stuck = _why_stuck(table, wide, design, rules, precision) if wide else None
    if stuck or not halves:
        return None, stuck
    widest = max(halves)
    needed = min(max((widest / precision.half_width) ** 2, _LEAST_GROWTH), _MOST_GROWTH)
    if larger := growth.more_precise(plan, round(design.prompts * needed), precision.most):
        return larger, None
    if widest < math.inf:
        return None, finding("full_size", half=widest)
    return None, finding("full_size_open")


def _too_wide(
    tally: Tally, design: Design, rules: Rules, target: float
) -> list[tuple[Figure, float]]:
    """Each with its longer arm, since an interval that is clipped only looks narrower."""
    required, found = {metric.name for metric in required_metrics(design)}, []
    cells = [tally.pooled(level) for level in design.levels]
    for figure in figures_of(cells, design, rules):
        half = math.inf
        if figure.value is not None and figure.low is not None and figure.high is not None:
            half = max(figure.high - figure.value, figure.value - figure.low)
        half /= rules.range_of(figure.metric)
        if figure.level and figure.metric in required and half > target:
            found.append((figure, half))
    return found


def _why_stuck(
    table: Table,
    wide: list[tuple[Figure, float]],
    design: Design,
    rules: Rules,
    precision: Precision,
) -> Finding | None:
    once_each = len(design.levels) * sum(design.conditions.values())
    if design.sets >= _SETS_TO_JUDGE_A_SCENARIO * once_each:
        odd = pl.col("set_id").hash() % 2 == 1
        halves = [
            Tally((items.filter(half) for items in table()), rules.legitimate_families)
            for half in (odd, ~odd)
        ]
        for figure, half in wide:
            if math.isinf(half):
                return finding("no_interval", figure=figure)
            limit = _limit(figure, halves, rules)
            if limit > _NEAR_THE_LIMIT * precision.half_width or half < _NEAR_THE_LIMIT * limit:
                return finding("few_scenarios", figure=figure, half=half, limit=min(limit, half))
    return None


def is_settled(tally: Tally, design: Design, rules: Rules) -> bool:
    """The balanced plan has ended, with no more errors than a run may be left with."""
    errors = sum(count for (*_, outcome), count in tally.outcomes.items() if outcome == "error")
    most = (1 - rules.floors.min_decided_rate) * tally.outcomes.total()
    return tally.balanced_sets >= design.sets and errors <= most


def _limit(figure: Figure, halves: list[Tally], rules: Rules) -> float:
    """The half-width with endless prompts: halves of the sets share only the scenarios' spread."""
    metric = ALL_METRICS[figure.metric]
    cells = aligned(*(half.pooled(figure.level) for half in halves))
    first, second = (estimate(metric, counts[metric.name]) for counts in cells)
    if first is None or second is None:
        return 0.0
    shared = first.influence * second.influence
    # Less its own error, so that noise does not call a reachable precision unreachable.
    variance = max(0.0, float(shared.sum() - np.linalg.norm(shared - shared.mean())))
    spread = float(stdtrit(figure.scenarios - 1, 1 - ALPHA / 2)) * variance**0.5
    floor = 1 / figure.scenarios / (2 if metric.shape == "average" else 1)
    return math.hypot(spread / rules.range_of(metric.name), floor)
