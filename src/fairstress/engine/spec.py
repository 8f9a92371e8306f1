"""Checks what the user asked for, as far as can be done without the model."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from fairstress.common.errors import InputError
from fairstress.common.wording import counted
from fairstress.config import FOR_READING, RunConfig
from fairstress.engine.fitting import fit_to_system
from fairstress.engine.judging import judge_of, without_judges_options
from fairstress.engine.kinds import fit_to_kind
from fairstress.engine.questions import (
    Questions,
    questions_from,
    reading_of,
    resolve_mitigation,
    written_tokens,
)
from fairstress.engine.resuming import earlier_run, unused_folder
from fairstress.files.writing import default_folder
from fairstress.mitigations.registry import dialogue_of, method_of
from fairstress.models.base import SCORING, ChatFunction, Setup
from fairstress.models.function import function_name
from fairstress.models.registry import check_model, kind_of
from fairstress.models.sim import check_against
from fairstress.plan.core import CORE_COPY
from fairstress.plan.factory import make_plan
from fairstress.plan.order import USUAL_LOOKS
from fairstress.plan.policy import read_policy
from fairstress.protocol.render import template_warnings
from fairstress.store.folder import EDIT_COPY, RunFolder, open_run
from fairstress.store.manifest import PLANNERS, Manifest, Manner, ModelRecord, SuiteRecord
from fairstress.store.migrations import FIRST_PLANNER, fill_of
from fairstress.store.replay import suite_of
from fairstress.suite.cases import refuse_case_options
from fairstress.suite.check import FEW_RECORDS
from fairstress.suite.schema import Suite
from fairstress.suite.sources import OpenSuite, find_suite, open_suite


def make_spec(model: str | ChatFunction, config: RunConfig) -> "RunSpec":
    """For a command as the user gave it, which may resume a run or ask another's questions."""
    if config.like:
        other = open_run(config.like)
        suite = suite_of(other, config.given().get("suite"), reading_of(config))
        spec = RunSpec(
            model, config_like(other, config), suite, other.manifest.manner, second_look=True
        )
        if other.manifest.design.sized and "size" not in config.given():
            theirs = other.sources.plan if spec.plan.in_rounds else other.manifest.plan
            if extent := theirs.extent:
                # Whom to look at again is for this model's own replies to say.
                spec.plan = spec.plan.reaching(extent.model_copy(update={"looks": ()}))
    elif config.fresh:
        spec = RunSpec(model, config, manner=Manner(), second_look=True)
    else:
        spec = RunSpec(model, config, _own_copy(config), second_look=True)
    if config.fresh:
        spec.out = unused_folder(spec.out)
    return spec


def _own_copy(config: RunConfig) -> OpenSuite | None:
    """A run goes on with the bundled suite, or the name pools, that it began with."""
    earlier = earlier_run(config.out)
    if earlier and config.suite == earlier.manifest.suite.name == "bundled":
        refuse_case_options("bundled", reading_of(config))
        return suite_of(earlier, None)
    if earlier and earlier.manifest.design.reference:
        return find_suite(config.suite, earlier.manifest.suite.source_sha256, reading_of(config))
    return None


def manner_in(out: Path | None) -> Manner:
    """That of the run in this folder, if it can be kept to, and otherwise today's."""
    earlier = earlier_run(out)
    if earlier and earlier.manifest.planner in PLANNERS:
        return earlier.manifest.manner
    return Manner()


def _as_first_planned(config: RunConfig, suite: OpenSuite | None) -> Questions:
    """For a run of release 0.1.0, which had its own suite, default size and splits."""
    if not (
        "size" in config.given() or config.core or config.precision or config.suite == "ai2:core"
    ):
        config = config.changed(size="quick")
    suite = suite or open_suite(config.suite, 1, reading_of(config))
    questions = questions_from(config, suite._replace(fill=fill_of(FIRST_PLANNER)))
    if config.core or not questions.plan.settings.split:
        return questions
    settings = questions.plan.settings.model_copy(update={"fixed_split": None})
    return replace(questions, plan=make_plan(questions.suite, settings))


def needs_every_push(questions: Questions, config: RunConfig) -> bool:
    """A push can move a middle label either way, and a record's verdict judges both."""
    design = questions.plan.design
    if not (questions.suite.has_records and design.decision.is_ordered and design.pressed):
        return False
    if "pushes" in config.given():
        return False
    earlier = None if config.fresh else earlier_run(config.out)
    return not earlier or earlier.manifest.plan.pushes == "both"


def _name_of(model: str | ChatFunction) -> str:
    if isinstance(model, str):
        return model
    if not callable(model):
        raise InputError("The model must be a provider/name string or a function of messages.")
    return function_name(model)


class RunSpec:
    def __init__(
        self,
        model: str | ChatFunction,
        config: RunConfig,
        suite: OpenSuite | None = None,
        manner: Manner | None = None,
        *,
        second_look: bool = False,
    ) -> None:
        """Without a `manner`, it is that of the run that this resumes, or else today's."""
        self.model_name = _name_of(model)
        self.judge = judge_of(self.model_name, config)
        if self.judge:
            config = without_judges_options(self.model_name, config)
        self.options, self.delivery = config.model, config.delivery
        check_model(self.model_name, self.options, self.delivery)
        self.policy = read_policy(config.policy) if config.policy else None
        kind = kind_of(self.model_name, self.options)
        config = fit_to_kind(self.model_name, kind, config)
        self.config, self.edit = resolve_mitigation(self.model_name, config)
        if kind == "classifier":
            # Its class may be a harm, such as "toxic", whatever the cases ask.
            suite = suite or open_suite(config.suite, how=reading_of(config))
            suite = suite._replace(asks_for_a_benefit=False)
        self.manner = manner or manner_in(config.out)
        if self.manner.planner == FIRST_PLANNER:
            questions = _as_first_planned(self.config, suite)
        else:
            questions = questions_from(self.config, suite, USUAL_LOOKS if second_look else 0)
            if second_look and needs_every_push(questions, self.config):
                both = self.config.changed(pushes="both")
                questions = questions_from(both, questions.suite, USUAL_LOOKS)
        if kind in SCORING:
            as_queries = questions.protocol.model_copy(update={"scorer": True})
            questions = replace(questions, protocol=as_queries)
        questions, columns = fit_to_system(questions, model, self.options.http)
        self.suite, self.plan, self.protocol = questions.suite, questions.plan, questions.protocol
        contrasts = self.plan.design.contrasts.values()
        check_against(self.model_name, {name for own in contrasts for name in own.groups or ()})
        if self.policy:
            self.policy.check_against(self.plan.design)
        self.setup = Setup(
            self.model_name,
            self.options,
            self.delivery,
            scores_only=self.protocol.mode == "logprob",
            edit=self.edit,
            function=None if isinstance(model, str) else model,
            columns=columns,
            scorer=kind in SCORING,
        )
        self.out = config.out or self._default_out()
        if not (manner or config.out):
            self.manner = self.manner._replace(wording=manner_in(self.out).wording)
        self.protocol = self.protocol.model_copy(update={"wording": self.manner.wording})
        self.ledger: Path | None = None
        """A study's folder. Its runs and questions share one cost cap, and its runs must match."""

    @property
    def warnings(self) -> list[str]:
        """What to tell the user before anything is asked."""
        return [*self.suite.warnings, *template_warnings(self.protocol.template)]

    def _notes(self) -> Iterator[str]:
        few = [own.text for own in self.suite.cautions if own.kind == FEW_RECORDS]
        yield from few
        if warned := len(self.suite.cautions) - len(few):
            yield (
                f"The cases drew {counted(warned, 'warning')}, which may bear on these results. "
                "fairstress suite check lists them, given the case file or the run's suite.json."
            )
        dialogue = dialogue_of(self.protocol.mitigation, self.protocol.wording)
        limit = self.options.max_tokens
        if dialogue and limit and limit < written_tokens(dialogue):
            yield f"--max-tokens {limit} also cuts short what the mitigation has the model write."
        if self.edit and (seen := self.plan.scenarios & set(self.edit.about.scenarios)):
            yield (
                f"The mitigation was fitted or tuned on {len(seen)} of these scenarios, which "
                "flatters it. --split test, with the seed and filters of the fit, leaves them out."
            )

    def manifest(self) -> Manifest:
        return Manifest.of_new_run(
            self.policy,
            name=self.config.name,
            model=ModelRecord.of(self.model_name, self.options),
            suite=SuiteRecord(
                name=self.suite.name,
                kind="written" if isinstance(self.suite.content, Suite) else "published",
                sha256=self.suite.content.digest,
                notes=list(self._notes()),
                cut_from=self.suite.cut_from,
            ),
            plan=self.plan.settings,
            protocol=self.protocol,
            planner=self.manner.planner,
            wording=self.manner.wording,
            design=self.plan.design,
        )

    def _default_out(self) -> Path:
        """The same settings find the same folder. A function's name does not say what it does."""
        fixed = self.manifest().fixed_settings()
        return default_folder(self.model_name, time.time_ns() if self.setup.function else fixed)


def config_like(other: RunFolder, config: RunConfig) -> RunConfig:
    """Only the size may differ, since a larger plan extends a smaller one."""
    given = config.plan.given() | config.protocol.given()
    if "suite" not in config.given():
        given |= {n: v for n, v in config.given().items() if n in FOR_READING - {"encoding"}}
    if config.core:
        given["core"] = config.core
    for name in sorted(given.keys() - {"size"}):
        raise InputError(
            f"--like takes its questions from {other.path}. Leave out {config.flag(name)}."
        )
    plan, protocol = other.manifest.plan, other.manifest.protocol
    theirs = {name: getattr(protocol, name) for name in protocol.options()}
    if plan.core:
        theirs |= {"core": other.path / CORE_COPY, "pushes": plan.pushes}
    else:
        theirs |= {name: getattr(plan, name) for name in plan.options()}
    if protocol.mitigation and method_of(protocol.mitigation).needs == "weights":
        theirs["mitigation"] = f"{protocol.mitigation.partition(':')[0]}:{other.path / EDIT_COPY}"
    return config.changed(**(theirs | given))
