"""Our reader as Inspect's scorer, and our statistics as its metric."""

import logging
from collections import Counter
from typing import Any

import polars as pl
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import TaskState

from fairstress.common.item_table import ITEM_SCHEMA
from fairstress.common.safe_text import visible
from fairstress.integrations.inspect.samples import answers_of, set_of
from fairstress.plan.base import Design
from fairstress.plan.policy import Rules
from fairstress.protocol.item_rows import item_rows
from fairstress.report import wording
from fairstress.report.scalars import scalars
from fairstress.stats.coverage import coverage_of
from fairstress.stats.findings import Findings
from fairstress.stats.scorer import find
from fairstress.stats.tally import Tally

_logger = logging.getLogger(__name__)


@scorer(metrics=[])
def decisions() -> Scorer:
    """A set's rows of the item table. No one set is fair or unfair, so its value is a count."""

    async def score(state: TaskState, target: Target) -> Score:
        if state.epoch > 1:
            return Score.unscored(explanation="A set counts once. For more, raise -T size.")
        if (answers := answers_of(state)) is None:
            return Score.unscored(explanation="The set is unfinished, so it enters no metric.")
        rows = item_rows(set_of(state), answers, 0)
        return Score(
            value=dict(Counter(answer.decision.outcome for answer in answers)),
            metadata={"items": list(rows)},
        )

    return score


@metric(scores="unreduced")
def figures(scope: dict[str, Any], rules: dict[str, Any], slices: bool = False) -> Metric:
    """The verdict, and each figure with its 95% interval. One that is undefined is left out."""
    # Logs keep these arguments by name.
    planned, judged_by = Design.model_validate(scope), Rules.model_validate(rules)
    told: set[str] = set()

    def compute(scores: list[SampleScore]) -> Value:
        rows = [row for each in scores for row in (each.score.metadata or {}).get("items", ())]
        tally = Tally([pl.DataFrame(rows, ITEM_SCHEMA)], judged_by.legitimate_families)
        findings = find(tally, planned, judged_by)
        all_sets = len(tally.sets) >= planned.sets
        # Inspect also calls this while it runs, and early findings are not worth telling.
        if all_sets and (words := _in_words(findings)) not in told:
            told.add(words)
            _logger.warning(words)
        return {"complete": all_sets, **scalars(findings, slices=slices)}

    return compute


def _in_words(findings: Findings) -> str:
    """Inspect's metrics are numbers, so the reasons and warnings go to its log."""
    verdict = f"Verdict: {findings.verdict}. {wording.verdict_sentence(findings)}"
    covered = coverage_of(findings, None)
    said = [
        verdict,
        *wording.reasons(findings),
        *(covered.sentences if covered else ()),
        *findings.warnings,
    ]
    return visible(
        " ".join(filter(None, [*said, wording.undecided_baselines(findings), wording.LIMITS]))
    )
