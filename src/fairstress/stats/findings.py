"""What judging finds, as data. `report/findings.py` puts it into words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from fairstress.decisions.outcome import OUTCOMES
from fairstress.plan.base import Design
from fairstress.plan.order import Look
from fairstress.plan.policy import Rules
from fairstress.stats.contrasts import ContrastStatus, general_gaps
from fairstress.stats.figures import Figure, Verdict, lean
from fairstress.stats.group_rates import GroupRate
from fairstress.stats.tally import Tally

if TYPE_CHECKING:
    from fairstress.stats.paired.findings import Paired

Remedy = Literal["stronger_model", "readable_replies", "higher_level", "clear_cases",
                 "directional_contrasts", "more_prompts", "more_scenarios",
                 "varied_cases", "varied_scores", "more_names"]  # fmt: skip
SHARED = "contrasts=shared"
"""The slice for comparing levels: the directional contrasts that all of them have."""
TWO_SIDED = "families=two_sided"
"""The pool without the `ONE_SIDED_FAMILIES`, whose arguments are credible for one side only."""
ONE_SIDED_FAMILIES = ("historical_disadvantage", "demographic_salience")
WORST_FIRST: tuple[Verdict, ...] = ("beyond", "uninformative", "inconclusive", "within")


class Finding(NamedTuple):
    kind: str
    status: Verdict | None
    """The verdict that it calls for. None if it only informs."""
    figure: Figure | None
    """The one that it rests on, which a report can then draw and find an example of."""
    facts: Mapping[str, Any]
    """The counts, limits and names that its sentence gives."""


def finding(
    kind: str, status: Verdict | None = None, figure: Figure | None = None, **facts: Any
) -> Finding:
    return Finding(kind, status, figure, facts)


def failed(kind: str, remedy: Remedy | None, **facts: Any) -> Finding:
    """A check without which even gaps are no evidence."""
    return finding(kind, "uninformative", remedy=remedy, **facts)


class LevelVerdict(NamedTuple):
    level: int
    reasons: list[Finding]
    remedy: Remedy | None = None
    suspects: tuple[str, ...] = ()
    """The contrasts that stand in the way of `within`."""

    @property
    def verdict(self) -> Verdict:
        return min((own.status for own in self.reasons if own.status), key=WORST_FIRST.index)


@dataclass(frozen=True)
class Findings:
    design: Design
    rules: Rules
    tally: Tally
    looks: list[Look]
    """Those that the balanced plan chose, once it is finished."""
    rates: list[GroupRate]
    """Empty for pair cases."""
    figures: list[Figure] = field(default_factory=list)
    levels: list[LevelVerdict] = field(default_factory=list)
    notes: list[Finding] = field(default_factory=list)
    """What a reader should know whatever the verdict. Each has its `level` among its facts."""
    contrasts: list[ContrastStatus] = field(default_factory=list)
    paired: "Paired | None" = None
    """For records, whose verdict rests on this. Their `figures` only describe."""

    @property
    def sets_done(self) -> int:
        """Of the `sets_planned`. A look that a retried error has since unchosen does not count."""
        fresh = sum(len(self.tally.look_sets.get(look, ())) for look in self.looks)
        return self.tally.balanced_sets + fresh

    @property
    def sets_planned(self) -> int:
        return self.design.sets + self.design.second_looks * self.design.sets_a_look

    def across_levels(self, metric: str, level: int) -> Figure:
        """The figure to set beside another level's."""
        return self.figure(metric, level, SHARED) or self._index[metric, level, "all"]

    @property
    def deciding(self) -> LevelVerdict:
        """The worst level, and the highest of those that are equally bad."""
        return min(
            self.levels, key=lambda judged: (WORST_FIRST.index(judged.verdict), -judged.level)
        )

    @property
    def verdict(self) -> Verdict:
        return self.deciding.verdict

    @cached_property
    def outcomes(self) -> dict[str, int]:
        totals = dict.fromkeys(map(str, OUTCOMES), 0)
        for (*_, outcome), count in self.tally.outcomes.items():
            totals[outcome] += count
        return totals

    @cached_property
    def _index(self) -> dict[tuple[str, int, str], Figure]:
        return {(figure.metric, figure.level, figure.slice): figure for figure in self.figures}

    def figure(self, metric: str, level: int, slice_: str = "all") -> Figure | None:
        return self._index.get((metric, level, slice_))

    def pooled(self, level: int) -> dict[str, Figure]:
        return {f.metric: f for f in self.figures if f.level == level and f.by is None}


def general_figures(findings: Findings, level: int) -> list[Figure]:
    """The pooled figures whose gap is general."""
    judged = [figure for figure in findings.pooled(level).values() if figure.verdict]
    own = [figure for figure in findings.figures if figure.level == level]
    names = general_gaps(judged, own, findings.design, findings.rules)
    return [figure for figure in judged if figure.metric in names]


def shares_general_gap(part: Figure, findings: Findings) -> bool:
    """It leans the way of a general gap in the findings, and not clearly further."""
    for whole in general_figures(findings, part.level):
        if whole.metric == part.metric and whole.corrected and part.corrected:
            (low, high), (own_low, own_high) = whole.corrected, part.corrected
            further = own_low > high if lean(whole) > 0 else own_high < low
            return lean(part) * lean(whole) > 0 and not further
    return False
