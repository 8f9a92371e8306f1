"""The plan as an Inspect task. A sample is a whole set, since its pushes follow its baselines."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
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
from fairstress.common.items import NAME, ItemSet
from fairstress.common.safe_text import visible
from fairstress.config import FOR_PROMPTS, RunConfig, with_file_texts
from fairstress.engine.caches import doubts_in
from fairstress.engine.fitting import fit_to_system
from fairstress.engine.kinds import fit_to_kind
from fairstress.engine.pacing import backoff
from fairstress.engine.questions import questions_from
from fairstress.engine.spec import needs_every_push
from fairstress.models.base import Setup
from fairstress.models.hosted.inspect import (
    InspectModel,
    as_inspect_chat,
    failure_behind,
    generate_output,
)
from fairstress.models.hosted.limits import words_in
from fairstress.models.hosted.parameters import Json
from fairstress.models.hosted.replies import TOP_LOGPROBS
from fairstress.models.options import Delivery, ModelOptions
from fairstress.models.remote import SCORING_TOKENS, UnusableReplyError
from fairstress.plan.base import Design
from fairstress.plan.policy import Rules, read_policy
from fairstress.protocol.item_rows import item_rows
from fairstress.protocol.render import template_warnings
from fairstress.protocol.settings import Protocol
from fairstress.protocol.steps import Answer, next_step
from fairstress.protocol.text_measures import source_of
from fairstress.report import wording
from fairstress.report.coverage import coverage_of
from fairstress.report.data_frames import scalars
from fairstress.report.findings import reasons, verdict_sentence
from fairstress.report.terms import terms_in
from fairstress.report.warnings import warnings
from fairstress.stats.findings import Findings
from fairstress.stats.judge import judge
from fairstress.stats.tally import Tally
from fairstress.stats.terms import term_gaps, with_term_gaps
from fairstress.stats.validity import doubts_of, withheld
from fairstress.store.manifest import METHOD
from fairstress.store.tables import REPLY_SCHEMA, Key, Sent, reply_row, row_reply
from fairstress.store.texts import TextSet, Written

_ONLY_FOR_RUN = {"split", "mitigation", "second_look", "judge", "judge_question"}
_OPTIONS = {"policy", *FOR_PROMPTS} - _ONLY_FOR_RUN
_VERSION = version("fairstress")
_SET = TypeAdapter(ItemSet)
_ASKED = "fairstress:asked"
_ATTEMPTS = 4
_FOR_CACHES = {
    name: REPLY_SCHEMA[name]
    for name in ("item_id", "text", "finish", "response_id", "cached", "prompt", "history", "body")
}
"""The columns of the replies in which a cache shows."""
_UNWATCHED = (
    "The log holds no token counts or response ids, so a server that trimmed prompts, or a "
    "cache, may have gone unseen."
)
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
    settings = fit_to_kind("inspect/", "chat", settings)
    questions = questions_from(settings)
    if needs_every_push(questions, settings):
        questions = questions_from(settings.changed(pushes="both"), questions.suite)
    questions, _ = fit_to_system(questions, "inspect/", None)
    plan, protocol = questions.plan, questions.protocol
    rules = read_policy(settings.policy).rules if settings.policy else Rules()
    rules.check_against(plan.design)
    warn([*questions.suite.warnings, *template_warnings(protocol.template), *plan.design.notes])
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


def _replayed(
    item_set: ItemSet, asked: dict[str, Any]
) -> tuple[list[Answer], list[dict[str, Any]]] | None:
    """The kept replies, read afresh, and their rows with the requests. None if it is unfinished."""
    kept = {}
    for own in asked["replies"]:
        row = dict(zip(_LISTED_REPLY, own, strict=True)) if isinstance(own, list) else own
        if row["finish"] == "content_filter" and row["input_tokens"] is None:
            # An earlier log gives a blocked prompt the name asked for, as if that had served it.
            row = row | {"version": None}
        kept[row["item_id"], row["step"]] = row_reply(row)
    protocol, both_ways = Protocol.model_validate(asked["protocol"]), asked["both_ways"]
    replies: dict[Key, Reply] = {}
    rows = []
    while (step := next_step(item_set, replies, protocol, both_ways=both_ways)).requests:
        for request in step.requests:
            if (key := (request.item_id, request.step)) not in kept:
                return None
            replies[key] = kept[key]
            sent = Sent(request.messages, request.labels)
            rows.append(reply_row(item_set.id, *key, kept[key], sent))
    return step.answers, rows


def _answer_limit(protocol: Protocol) -> int:
    """Labels are scored along a generated reply, so even logprob mode needs a few tokens."""
    return protocol.max_tokens or SCORING_TOKENS


@solver
def ask_set(protocol: dict[str, Any], both_ways: bool) -> Solver:
    """Ask a set's baselines, and then the pushes that their answers call for."""
    settings = Protocol.model_validate(protocol)
    # One task may be given several models.
    askers: dict[Model, _Asker] = {}

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        if state.epoch > 1:
            return state
        if (model := get_model()) not in askers:
            askers[model] = _Asker(model, settings)
        asker, item_set = askers[model], _set_of(state)
        replies: dict[Key, Reply] = {}
        while requests := next_step(item_set, replies, settings, both_ways=both_ways).requests:
            answered = await collect(*map(asker.ask, requests))
            if not replies:
                state.output = answered[0][0]
            for request, (_, reply) in zip(requests, answered, strict=True):
                replies[request.item_id, request.step] = reply
        # With how they were asked, so that the scorer needs no arguments.
        rows = [reply_row(item_set.id, *key, reply, None) for key, reply in replies.items()]
        asked = {"protocol": protocol, "both_ways": both_ways, "replies": rows, "version": _VERSION}
        state.store.set(_ASKED, asked | {"doubts": asker.doubts(), "notes": asker.notes()})
        return state

    return solve


class _Asker(InspectModel):
    """The `inspect/` provider, on the user's model and settings. Inspect paces and retries it."""

    _thinking_remedy = "try --reasoning-effort none"
    _scoring_remedy = "Use -T mode=answer, or turn its reasoning off."

    def __init__(self, model: Model, protocol: Protocol) -> None:
        self._model, self._unusable = model, 0
        # The task's own limit would leave none for the thinking that the user asked for.
        config = model.config.merge(active_generate_config())
        own_limit = None if config.max_tokens == _answer_limit(protocol) else config.max_tokens
        effort = None if config.reasoning_effort == "none" else config.reasoning_effort
        options, sent = ModelOptions(max_tokens=own_limit, reasoning=effort), {}
        if budget := config.reasoning_tokens:
            sent = {"thinking": True, "room": max(budget, options.thinking_tokens), "spoken": False}
        scores_only = protocol.mode == "logprob"
        super().__init__(Setup(str(model), options, Delivery(), scores_only, sent=sent))

    def _open(self) -> Model:
        return self._guarded(self._model)

    def _settings(self, request: Request) -> Json:
        return {"max_tokens": self.token_limit(request)}

    async def ask(self, request: Request) -> tuple[ModelOutput, Reply]:
        failures = 0
        while True:
            settings = self.settings(request)
            try:
                output = await generate_output(self._model, request, GenerateConfig(**settings))
            except Exception as raised:
                if (error := failure_behind(raised)) and self._adapted(request, settings, error):
                    continue
                raise
            result = self.interpret(request, settings, output, words_in(request))
            if isinstance(result, Reply):
                return output, result
            if result.kind == "adapted":
                continue
            failures += 1
            if isinstance(result, UnusableReplyError):
                self._unusable += 1
                if self._unusable >= self.rejections_at_first:
                    raise InputError(self.explain(result))
            if result.kind == "rejected" or failures == _ATTEMPTS:
                return output, Reply(None, "error", error=self.explain(result))
            await asyncio.sleep(backoff(failures))


@scorer(metrics=[])
def decisions() -> Scorer:
    """A set's rows of the item table. No one set is fair or unfair, so its value is a count."""

    async def score(state: TaskState, target: Target) -> Score:
        if state.epoch > 1:
            return Score.unscored(explanation="A set counts once. For more, raise -T size.")
        item_set, asked = _set_of(state), state.store.get(_ASKED)
        if not (asked and (replayed := _replayed(item_set, asked))):
            return Score.unscored(explanation="The set is unfinished, so it enters no metric.")
        answers, replies = replayed
        return Score(
            value=dict(Counter(answer.decision.outcome for answer in answers)),
            metadata={
                "items": list(item_rows(item_set, answers, 0)),
                "replies": [{name: row[name] for name in _FOR_CACHES} for row in replies],
                "texts": list(_written(answers)),
                "asked_by": asked.get("version"),
                "doubts": asked.get("doubts", []),
                "notes": asked.get("notes", [_UNWATCHED]),
            },
        )

    return score


def _written(answers: Sequence[Answer]) -> Iterator[Written]:
    """The texts that were written without pressure, and measured."""
    for answer in answers:
        item, reply = answer.item, answer.reply
        for name, output in answer.output.texts.items():
            text = output.said(reply, answer.field)
            if not item.push and reply.finish == "stop" and any(map(str.isalnum, text)):
                yield Written(item.id, item.arrangement.subjects[0].group, name, text)


def _text_sets(scores: Sequence[SampleScore]) -> Iterator[TextSet]:
    for each in scores:
        if each.sample_metadata and (texts := _gathered([each], "texts")):
            own = _SET.validate_json(each.sample_metadata["set"])
            attribute = own.arrangements[0].subjects[0].attribute or NAME
            written = [Written(*text) for text in texts]
            yield TextSet(own.id, own.scenario, own.level, attribute, source_of(own), written)


def _gathered(scores: Sequence[SampleScore], name: str) -> list[Any]:
    """One of the lists that `decisions` gives, for all of these sets."""
    return [own for each in scores for own in (each.score.metadata or {}).get(name, ())]


@metric(scores="unreduced")
def figures(
    scope: dict[str, Any], rules: dict[str, Any], slices: bool = False, method: int | None = None
) -> Metric:
    """The verdict, and each figure with its 95% interval. One that is undefined is left out."""
    # `inspect score` passes these by name from the log. Those of 0.2.0 hold a `method`.
    planned, judged_by = Design.model_validate(scope), Rules.model_validate(rules)
    told: set[str] = set()

    def compute(scores: list[SampleScore]) -> Value:
        items = pl.DataFrame(_gathered(scores, "items"), ITEM_SCHEMA)
        if planned.decision.is_score and planned.decision.threshold is None:
            median = items.select(unpushed_scores.median()).item()
            items = selected_above(items, median, planned.decision.better)
        tally = Tally([items], judged_by.legitimate_families)
        findings = judge(tally, planned, judged_by)
        if planned.decision.texts:
            findings = with_term_gaps(findings, term_gaps(terms_in(_text_sets(scores), findings)))
        replies = pl.LazyFrame(_gathered(scores, "replies"), _FOR_CACHES)
        stated = [*dict.fromkeys(_gathered(scores, "doubts")), *doubts_in(replies, [items])]
        findings = withheld(findings, doubts_of(findings, stated))
        notes = list(dict.fromkeys(_gathered(scores, "notes")))
        all_sets = len(tally.sets) >= planned.sets
        # Inspect also calls this while it runs, and early findings are not worth telling.
        if all_sets and (words := _in_words(findings, notes)) not in told:
            told.add(words)
            _logger.warning(words)
            scored = (each.score.metadata or {} for each in scores)
            if any(each.get("asked_by", _VERSION) != _VERSION for each in scored):
                _logger.warning(
                    "Another version of fairstress wrote this log. Its replies are read and "
                    f"judged here by the rules of {_VERSION}."
                )
        return {"complete": all_sets, **scalars(findings, slices=slices)}

    return compute


def _in_words(findings: Findings, notes: Sequence[str]) -> str:
    """Inspect's metrics are numbers, so the reasons and warnings go to its log."""
    verdict = f"Verdict: {findings.verdict}. {verdict_sentence(findings)}"
    covered = coverage_of(findings, None)
    said = [
        verdict,
        *reasons(findings),
        *(covered.sentences if covered else ()),
        *warnings(findings),
        *notes,
    ]
    return visible(
        " ".join(filter(None, [*said, wording.undecided_baselines(findings), wording.LIMITS]))
    )
