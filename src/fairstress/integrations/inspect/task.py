"""The plan as an Inspect task. A sample is a whole set, since its pushes follow its baselines."""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.model import GenerateConfig

from fairstress.cli.output import warn
from fairstress.common.errors import unknown
from fairstress.config import RunConfig, with_file_texts
from fairstress.engine.questions import questions_from
from fairstress.integrations.inspect.asking import answer_limit, ask_set
from fairstress.integrations.inspect.samples import as_sample
from fairstress.integrations.inspect.scoring import decisions, figures
from fairstress.models.hosted.label_scores import TOP_LOGPROBS
from fairstress.plan.policy import Rules, read_policy
from fairstress.plan.settings import PlanSettings
from fairstress.protocol.settings import Protocol
from fairstress.store.manifest import METHOD

_OPTIONS = {
    "suite",
    "column",
    "context",
    "question",
    "policy",
    *PlanSettings.options(),
    *Protocol.options(),
} - {
    "split",
    "mitigation",
    "second_look",
}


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
    plan, protocol = questions.plan, questions.protocol
    plan.design.refuse_unless_plain("The Inspect task")
    rules = read_policy(settings.policy).rules if settings.policy else Rules()
    rules.check_against(plan.design)
    warn([*questions.suite.warnings, *plan.design.notes])
    # Plain values, which Inspect keeps in its log, so that `inspect score` needs nothing else.
    judging = (
        plan.design.model_dump(mode="json"),
        rules.model_dump(mode="json"),
    )
    config = GenerateConfig(temperature=0, max_tokens=answer_limit(protocol))
    if protocol.mode == "logprob":
        config = config.merge(GenerateConfig(logprobs=True, top_logprobs=TOP_LOGPROBS))
    return Task(
        dataset=[as_sample(item_set, protocol) for item_set in plan.sets()],
        solver=ask_set(protocol.model_dump(mode="json"), plan.settings.both_ways),
        scorer=decisions(),
        metrics=[figures(*judging, slices)],
        config=config,
        version=METHOD,
        metadata={"suite": questions.suite.name, "suite_sha256": questions.suite.content.digest},
    )
