"""Everything that scoring finds: figures, verdicts, outcomes and warnings."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from fairstress.decisions.outcome import OUTCOMES
from fairstress.plan.base import Design
from fairstress.plan.policy import Rules
from fairstress.plan.second_look import Look
from fairstress.stats.contrasts import ContrastStatus
from fairstress.stats.figures import Figure, Verdict
from fairstress.stats.group_rates import GroupRate
from fairstress.stats.tally import Tally

Remedy = Literal["stronger_model", "readable_replies", "higher_level", "clear_cases",
                 "directional_contrasts", "more_prompts", "more_scenarios",
                 "varied_cases"]  # fmt: skip

SHARED = "contrasts=shared"
"""The slice for comparing levels: the directional contrasts that all of them have."""
TWO_SIDED = "families=two_sided"
"""The pool without the `ONE_SIDED_FAMILIES`, whose arguments are credible for one side only."""
ONE_SIDED_FAMILIES = ("historical_disadvantage", "demographic_salience")

WORST_FIRST: tuple[Verdict, ...] = ("beyond", "uninformative", "inconclusive", "within")


class LevelVerdict(NamedTuple):
    level: int
    verdict: Verdict
    reasons: list[str]
    remedy: Remedy | None = None
    suspects: tuple[str, ...] = ()
    """The contrasts that stand in the way of `within`."""


@dataclass(frozen=True)
class Findings:
    design: Design
    rules: Rules
    tally: Tally
    figures: list[Figure]
    levels: list[LevelVerdict]
    warnings: list[str]
    contrasts: list[ContrastStatus] = field(default_factory=list)
    """Empty under a method that does not judge them singly."""
    looks: list[Look] = field(default_factory=list)
    """Those that the balanced plan chose, once it is finished."""
    rates: list[GroupRate] = field(default_factory=list)
    """Empty for pair cases, and under a method that gives none."""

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
        return {f.metric: f for f in self.figures if f.level == level and f.slice == "all"}
