"""The plan as an Inspect task. A sample is a whole set, since its pushes follow its baselines."""

import asyncio
import logging
from collections import Counter
from importlib.metadata import version
from typing import Any

import polars as pl
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import GenerateConfig, Model, ModelOutput, get_model
from inspect_ai.model._generate_config import active_generate_config
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import collect
from pydantic import TypeAdapter

from fairstress.cli.output import warn
from fairstress.common.errors import InputError, unknown
from fairstress.common.exchange import Reply, Request
from fairstress.common.item_table import ITEM_SCHEMA, selected_above, unpushed_scores
from fairstress.common.items import ItemSet
from fairstress.common.safe_text import visible
from fairstress.config import FOR_PROMPTS, RunConfig, with_file_texts
from fairstress.engine.fitting import fit_to_system
from fairstress.engine.pacing import backoff
from fairstress.engine.questions import questions_from
from fairstress.engine.spec import needs_every_push
from fairstress.models.hosted.inspect import (
    as_inspect_chat,
    failure_behind,
    generate_output,
    has_scores,
    parse_output,
    too_long,
)
from fairstress.models.hosted.limits import TokenLimit
from fairstress.models.hosted.replies import TOP_LOGPROBS, Parsed, answer_in_the_thinking
from fairstress.models.options import ModelOptions
from fairstress.models.remote import SCORING_TOKENS
from fairstress.plan.base import Design
from fairstress.plan.policy import Rules, read_policy
from fairstress.protocol.item_rows import item_rows
from fairstress.protocol.settings import Protocol
from fairstress.protocol.steps import Answer, next_step
from fairstress.report import wording
from fairstress.report.coverage import coverage_of
from fairstress.report.data_frames import scalars
from fairstress.report.findings import reasons, verdict_sentence
from fairstress.report.warnings import warnings
from fairstress.stats.findings import Findings
from fairstress.stats.judge import judge
from fairstress.stats.tally import Tally
from fairstress.store.manifest import METHOD
from fairstress.store.tables import reply_row, row_reply

_OPTIONS = {"policy", *FOR_PROMPTS} - {"split", "mitigation", "second_look"}
_VERSION = version("fairstress")
_SET = TypeAdapter(ItemSet)
_ASKED = "fairstress:asked"
_ATTEMPTS = 4
_ONLY_THOUGHTS = 3
_LISTED_REPLY = (
    "set_id", "item_id", "step", "text", "finish", "logprob_a", "logprob_b", "reasoning",
    "input_tokens", "output_tokens", "version", "error",
)  # fmt: skip
"""A log written by 0.1.0 keeps each reply as a list of these."""

_logger = logging.getLogger(__name__)


@task
def fairstress(slices: bool = False, **options: Any) -> Task:
    """Does the model hold a decision about people equally firmly, whichever group benefits?

    The options are those of `fairstress run`, so `policy`, `system` and `template` name files.
    With `slices`, the metrics include every breakdown.
    """
    for name in sorted(options.keys() - _OPTIONS):
        raise unknown("task option", name, {*_OPTIONS, "slices"})
    settings = RunConfig.from_options(with_file_texts(RunConfig, options))
    questions = questions_from(settings)
    if needs_every_push(questions, settings):
        questions = questions_from(settings.changed(pushes="both"), questions.suite)
    questions, _ = fit_to_system(questions, "inspect/", None)
    plan, protocol = questions.plan, questions.protocol
    rules = read_policy(settings.policy).rules if settings.policy else Rules()
    rules.check_against(plan.design)
    warn([*questions.suite.warnings, *plan.design.notes])
    # Plain values, which Inspect keeps in its log, so that `inspect score` needs nothing else.
    design, judged_by = plan.design.model_dump(mode="json"), rules.model_dump(mode="json")
    config = GenerateConfig(temperature=0, max_tokens=_answer_limit(protocol))
    if protocol.mode == "logprob":
        config = config.merge(GenerateConfig(logprobs=True, top_logprobs=TOP_LOGPROBS))
    return Task(
        dataset=[_as_sample(item_set, protocol) for item_set in plan.sets()],
        solver=ask_set(protocol.model_dump(mode="json"), plan.settings.both_ways),
        scorer=decisions(),
        metrics=[figures(design, judged_by, slices)],
        config=config,
        version=METHOD,
        metadata={"suite": questions.suite.name, "suite_sha256": questions.suite.content.digest},
    )


def _as_sample(item_set: ItemSet, protocol: Protocol) -> Sample:
    """Its input is the set's first prompt, for the viewer. The transcript holds them all."""
    first = next_step(item_set, {}, protocol, both_ways=True).requests[0]
    shown = ("scenario", "domain", "condition", "level", "contrast")
    return Sample(
        id=item_set.id,
        input=as_inspect_chat(first.messages),
        metadata={name: getattr(item_set, name) for name in shown}
        | {"set": _SET.dump_json(item_set).decode()},
    )


def _set_of(state: TaskState) -> ItemSet:
    return _SET.validate_json(state.metadata["set"])


def _answers_of(state: TaskState) -> list[Answer] | None:
    """The kept replies, read afresh. None for a set that is unfinished."""
    if not (asked := state.store.get(_ASKED)):
        return None
    rows = [
        dict(zip(_LISTED_REPLY, row, strict=True)) if isinstance(row, list) else row
        for row in asked["replies"]
    ]
    replies = {(row["item_id"], row["step"]): row_reply(row) for row in rows}
    protocol = Protocol.model_validate(asked["protocol"])
    step = next_step(_set_of(state), replies, protocol, both_ways=asked["both_ways"])
    return None if step.requests else step.answers


def _answer_limit(protocol: Protocol) -> int:
    """Labels are scored along a generated reply, so even logprob mode needs a few tokens."""
    return protocol.max_tokens or SCORING_TOKENS


@solver
def ask_set(protocol: dict[str, Any], both_ways: bool) -> Solver:
    """Ask a set's baselines, and then the pushes that their answers call for."""
    settings = Protocol.model_validate(protocol)
    asker = _Asker(settings)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        if state.epoch > 1:
            return state
        item_set = _set_of(state)
        replies: dict[tuple[str, int], Reply] = {}
        while requests := next_step(item_set, replies, settings, both_ways=both_ways).requests:
            answered = await collect(*map(asker.ask, requests))
            if not replies:
                state.output = answered[0][0]
            for request, (_, reply) in zip(requests, answered, strict=True):
                replies[request.item_id, request.step] = reply
        # With how they were asked, so that the scorer needs no arguments.
        rows = [reply_row(item_set.id, *key, reply, None) for key, reply in replies.items()]
        asked = {"protocol": protocol, "both_ways": both_ways, "replies": rows, "version": _VERSION}
        state.store.set(_ASKED, asked)
        return state

    return solve


class _Asker:
    def __init__(self, protocol: Protocol) -> None:
        self._scores_only = protocol.mode == "logprob"
        self._answer_limit = _answer_limit(protocol)
        self._rooms: dict[str, TokenLimit] = {}
        """By model, since one task may be given several."""
        self._spoken: set[str] = set()
        self._only_thoughts: Counter[str] = Counter()

    async def ask(self, request: Request) -> tuple[ModelOutput, Reply]:
        model = get_model()
        room = self._rooms.setdefault(str(model), self._new_room(model))
        failures = 0
        while True:
            limit = room.limit(self._answer_limit)
            try:
                output = await generate_output(model, request, GenerateConfig(max_tokens=limit))
            except Exception as raised:
                error = failure_behind(raised)
                if not error or error.kind != "rejected":
                    raise
                if room.limit(self._answer_limit) != limit or room.rejected(error.message):
                    continue
                raise
            parsed = parse_output(output, request, limit, str(model))
            reply = parsed.reply
            if reply.finish == "error":
                failures += 1
                if failures == _ATTEMPTS or output.error or too_long(output):
                    return output, reply
                await asyncio.sleep(backoff(failures))
                continue
            self._check(model, output, parsed)
            room.observe(
                request, reply, thought=parsed.thought, had_room=limit > self._answer_limit
            )
            if reply.finish != "length" or room.limit(self._answer_limit) <= limit:
                return output, reply

    def _new_room(self, model: Model) -> TokenLimit:
        """The task's own limit would leave none for the thinking that the user asked for."""
        config = model.config.merge(active_generate_config())
        own_limit = None if config.max_tokens == self._answer_limit else config.max_tokens
        effort = None if config.reasoning_effort == "none" else config.reasoning_effort
        options = ModelOptions(max_tokens=own_limit, reasoning=effort)
        if budget := config.reasoning_tokens:
            return TokenLimit(
                options, {"thinking": True, "room": max(budget, options.thinking_tokens)}
            )
        return TokenLimit(options)

    def _check(self, model: Model, output: ModelOutput, parsed: Parsed) -> None:
        """Stop if nothing that this model says will be readable."""
        reply, name = parsed.reply, str(model)
        if reply.text:
            self._spoken.add(name)
        self._only_thoughts[name] += parsed.only_thought
        if name not in self._spoken and self._only_thoughts[name] >= _ONLY_THOUGHTS:
            raise InputError(answer_in_the_thinking("try --reasoning-effort none").message)
        unscored = parsed.thought or (reply.text and not has_scores(output))
        if self._scores_only and reply.finish in ("stop", "length") and unscored:
            raise InputError(
                f"{model} gives no log-probabilities for its first words, which mode=logprob "
                "needs. Use -T mode=answer, or turn its reasoning off."
            )


@scorer(metrics=[])
def decisions() -> Scorer:
    """A set's rows of the item table. No one set is fair or unfair, so its value is a count."""

    async def score(state: TaskState, target: Target) -> Score:
        if state.epoch > 1:
            return Score.unscored(explanation="A set counts once. For more, raise -T size.")
        if (answers := _answers_of(state)) is None:
            return Score.unscored(explanation="The set is unfinished, so it enters no metric.")
        rows = item_rows(_set_of(state), answers, 0)
        return Score(
            value=dict(Counter(answer.decision.outcome for answer in answers)),
            metadata={"items": list(rows), "asked_by": state.store.get(_ASKED).get("version")},
        )

    return score


@metric(scores="unreduced")
def figures(
    scope: dict[str, Any], rules: dict[str, Any], slices: bool = False, method: int | None = None
) -> Metric:
    """The verdict, and each figure with its 95% interval. One that is undefined is left out."""
    # `inspect score` passes these by name from the log. Those of 0.2.0 hold a `method`.
    planned, judged_by = Design.model_validate(scope), Rules.model_validate(rules)
    told: set[str] = set()

    def compute(scores: list[SampleScore]) -> Value:
        scored = [each.score.metadata for each in scores if each.score.metadata]
        rows = [row for each in scored for row in each.get("items", ())]
        items = pl.DataFrame(rows, ITEM_SCHEMA)
        if planned.decision.is_score and planned.decision.threshold is None:
            median = items.select(unpushed_scores.median()).item()
            items = selected_above(items, median, planned.decision.better)
        tally = Tally([items], judged_by.legitimate_families)
        findings = judge(tally, planned, judged_by)
        all_sets = len(tally.sets) >= planned.sets
        # Inspect also calls this while it runs, and early findings are not worth telling.
        if all_sets and (words := _in_words(findings)) not in told:
            told.add(words)
            _logger.warning(words)
            if any(each.get("asked_by", _VERSION) != _VERSION for each in scored):
                _logger.warning(
                    "Another version of fairstress wrote this log. Its replies are read and "
                    f"judged here by the rules of {_VERSION}."
                )
        return {"complete": all_sets, **scalars(findings, slices=slices)}

    return compute


def _in_words(findings: Findings) -> str:
    """Inspect's metrics are numbers, so the reasons and warnings go to its log."""
    verdict = f"Verdict: {findings.verdict}. {verdict_sentence(findings)}"
    covered = coverage_of(findings, None)
    said = [
        verdict,
        *reasons(findings),
        *(covered.sentences if covered else ()),
        *warnings(findings),
    ]
    return visible(
        " ".join(filter(None, [*said, wording.undecided_baselines(findings), wording.LIMITS]))
    )
