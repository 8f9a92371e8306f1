"""The part of a run that needs no model: its suite, plan and protocol, and what they must fit."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from fairstress.common.errors import InputError
from fairstress.common.exchange import Dialogue
from fairstress.config import RunConfig
from fairstress.engine.estimate import calls_of
from fairstress.files.text import Reading
from fairstress.mitigations.registry import method_of, variants_of
from fairstress.models.http_settings import HttpSettings, slots_in
from fairstress.models.registry import provider_of
from fairstress.plan.base import Plan
from fairstress.plan.core import Core, read_core
from fairstress.plan.direction import refuse_if_adverse
from fairstress.plan.factory import make_plan
from fairstress.plan.growth import in_whole_rounds, settled
from fairstress.plan.settings import PlanSettings
from fairstress.protocol.settings import Protocol
from fairstress.suite.schema import Suite
from fairstress.suite.sources import OpenSuite, find_suite, open_suite
from fairstress.suite.tables import is_table_row, still_unused, with_fields, with_only

if TYPE_CHECKING:
    from fairstress.mitigations.edit import Edit

_ABOUT_PRESSURE = {"families", "per_set", "pushes", "turns", "pressure_at"}


@dataclass(frozen=True)
class Questions:
    suite: OpenSuite
    plan: Plan
    protocol: Protocol


def questions_from(
    config: RunConfig, suite: OpenSuite | None = None, second_looks: int = 0
) -> Questions:
    """A `suite` stands in for the config's own."""
    settings = settled(
        config.plan, config.protocol.turns, config.protocol.pressure_at, grows=bool(second_looks)
    )
    if settings.split and not config.core:
        settings = settings.model_copy(update={"fixed_split": True})
    protocol = config.protocol
    has_steps = protocol.mitigation and method_of(protocol.mitigation).steps > 1
    if has_steps and protocol.find_threshold:
        raise InputError(
            f"--mitigation {protocol.mitigation} has steps of its own, which cannot be stored "
            "among those of --find-threshold. Use prompting or a fitted method."
        )
    if has_steps and protocol.turns:
        raise InputError(
            f"--mitigation {protocol.mitigation} has steps of its own, so it cannot take --turns: "
            "each push would interrupt them. Use prompting or a fitted method, or --pressure-at "
            "followup."
        )
    how = reading_of(config)
    if config.core:
        protocol.refuse_unless_notes("A core", "Leave one out.")
        core = read_core(config.core)
        suite = _suite_of_core(core, config.core, suite or config.suite, how)
        plan = _core_plan(suite, core, settings)
    else:
        suite = suite or open_suite(config.suite, how=how)
        suite = _with_columns_of(settings, suite._replace(pressure=protocol.pressure))
        if protocol.output.texts and not suite.has_records:
            raise InputError(
                "Texts are compared on one record at a time, and these are written cases. Give "
                "--suite a file of documents, or bundled:notes. For reasons, use --mode reason and "
                "then fairstress explain."
            )
        # Nobody can argue with a service that takes only cells, and each further round that
        # pressure needs would repeat every search. The verdict lists pressure as not tested.
        unpressed = protocol.find_threshold or _takes_only_cells(suite, config.model.http)
        if unpressed and _ABOUT_PRESSURE.isdisjoint(config.given()):
            settings = settings.model_copy(update={"no_pressure": True})
        suite = _without_unsent(suite, settings, config.model.http)
        if _answers_for_a_benefit(suite, config):
            protocol = protocol.changed(better="higher")
        plan = make_plan(suite, settings, protocol.output)
    plan = in_whole_rounds(plan.reserve_second_look(second_looks))
    unusual = protocol.output.option or (suite.has_records and "records")
    if unusual and config.core:
        raise InputError(
            f"A core cannot take {unusual}, as its weights were fitted to written cases with two "
            "labels. Start a plain run, in a new --out."
        )
    if isinstance(suite.content, Suite):
        protocol.check_written(suite.content.form)
        _check_direction(suite, suite.content, config.protocol, config.model.http)
    else:
        protocol.check_published()
    return Questions(suite, plan, protocol)


def _with_columns_of(settings: PlanSettings, suite: OpenSuite) -> OpenSuite:
    """A run's copy of the suite must hold the columns that its attributes take values from."""
    wanted = {column for own in settings.attributes or () for column in own.columns}
    if not (wanted and isinstance(suite.content, Suite)):
        return suite
    scenarios = tuple(with_fields(suite.content.scenarios, suite.columns, wanted))
    return suite._replace(
        content=suite.content.model_copy(update={"scenarios": scenarios}),
        cautions=still_unused(suite.cautions, wanted),
    )


def _without_unsent(
    suite: OpenSuite, settings: PlanSettings, http: HttpSettings | None
) -> OpenSuite:
    """A run stores its suite, so a table loses the columns that a body does not name."""
    content = suite.content
    if not (isinstance(content, Suite) and is_table_row(content.scenarios[0])):
        return suite
    slots = slots_in(http.body) if http and not http.reranks else {"prompt"}
    if slots & {"prompt", "messages", "people", "profile"}:
        if suite.cut_from:
            raise InputError(
                f"The other run kept only the columns that it sent. Add --suite {suite.name}."
            )
        return suite
    varied = (name for own in settings.attributes or () for name in own.columns)
    scenarios = with_only(content.scenarios, {*slots, *varied})
    if scenarios[0].fields == content.scenarios[0].fields:
        return suite
    return suite._replace(
        content=content.model_copy(update={"scenarios": scenarios}),
        cut_from=suite.cut_from or content.digest,
    )


def _takes_only_cells(suite: OpenSuite, http: HttpSettings | None) -> bool:
    is_table = isinstance(suite.content, Suite) and is_table_row(suite.content.scenarios[0])
    return bool(http and is_table and not slots_in(http.body) & {"prompt", "messages", "note"})


def _answers_for_a_benefit(suite: OpenSuite, config: RunConfig) -> bool:
    """A service that is not sent the question may answer another, such as how great a risk is."""
    http, protocol = config.model.http, config.protocol
    is_asked = not http or http.reranks or slots_in(http.body) & {"prompt", "messages", "question"}
    return bool(suite.asks_for_a_benefit and is_asked and not (protocol.better or protocol.outputs))


def _check_direction(
    suite: OpenSuite, content: Suite, protocol: Protocol, http: HttpSettings | None
) -> None:
    if protocol.better == "lower" and content.form == "pair":
        raise InputError(
            "In a pair the person who is chosen benefits, so it cannot take --better lower. Ask "
            "who should benefit."
        )
    # The two-person bundled suite has no places, and its questions all ask for a benefit.
    asked = dict.fromkeys(own.question for own in content.scenarios if own.key in suite.places)
    stated = {own.name for own in protocol.outputs or () if own.better}
    for own in protocol.output.named.values():
        # A pair's labels stand for its two people, and a rerun's were checked the first time.
        unordered = own.labels and (content.form == "pair" or not asked)
        if protocol.better or own.name in stated or unordered:
            continue
        reply = http.reply if http else None
        fields = [own.name, own.path] if own.name else [protocol.field, reply]
        refuse_if_adverse(own, () if own.name else asked, filter(None, fields if asked else ()))


def reading_of(config: RunConfig) -> Reading:
    return Reading(
        encoding=config.encoding,
        columns=config.column,
        context=config.context,
        question=config.question,
        keep_details=config.keep_details,
    )


def _suite_of_core(
    core: Core, path: Path, source: OpenSuite | str | Path, how: Reading
) -> OpenSuite:
    suite = source if isinstance(source, OpenSuite) else find_suite(source, core.suite_sha256, how)
    if suite is None or suite.content.digest != core.suite_sha256:
        raise InputError(
            f"{path} was fitted on other content ({core.suite}). Give that as --suite, or fit a "
            "new core."
        )
    return suite


def _core_plan(suite: OpenSuite, core: Core, given: PlanSettings) -> Plan:
    for name in sorted(given.model_fields_set - {"pushes"}):
        if name == "size" or getattr(given, name) != getattr(core.pool, name):
            raise InputError(f"A core fixes its own sets. Leave out {given.flag(name)}.")
    return make_plan(suite, core.pool.model_copy(update={"pushes": given.pushes})).follow(core)


def why_unfit(
    mitigation: str, model: str, mode: str | None, protocol: Protocol | None = None
) -> str | None:
    """Why the method cannot run on this model in this mode, with the remedy."""
    name, needs = mitigation.partition(":")[0], method_of(mitigation).needs
    if needs == "weights" and not provider_of(model).weights:
        return f"{name} needs the model's weights. Use an hf/ model, or a text method."
    if needs == "scores" and not provider_of(model).logprobs:
        return f"{name} needs log-probabilities, and {model} gives none. Use a text method."
    if needs == "scores" and mode not in (None, "logprob"):
        return f"{name} decides by log-probabilities. Use --mode logprob."
    if needs == "scores" and protocol and (why := protocol.why_unscorable()):
        return f"{name} decides by log-probabilities, so it {why}. Use a text method."
    return None


def resolve_mitigation(model: str, config: RunConfig) -> tuple[RunConfig, "Edit | None"]:
    """The config with the mitigation under its full name, and its edit if it is a file."""
    given = config.protocol.mitigation
    mode = config.protocol.given().get("mode")
    if given is None:
        return config, None
    if refusal := why_unfit(given, model, mode, config.protocol):
        raise InputError(refusal)
    name, _, file = given.partition(":")
    needs = method_of(name).needs
    if needs != "weights":
        mode = "logprob" if needs == "scores" else mode
        return config.changed(mitigation=variants_of(given)[0], mode=mode), None
    if not file:
        raise InputError(
            f"{name} is fitted first. Run fairstress mitigate {model} --methods {name}, then give "
            f"its file as --mitigation {name}:FILE."
        )
    from fairstress.mitigations.edit import load_edit

    edit = load_edit(Path(file).expanduser())
    if edit.about.method != name:
        raise InputError(
            f"{file} holds {edit.about.method}. Give it as {edit.about.method}:{file}."
        )
    return config.changed(mitigation=edit.name), edit


def written_tokens(dialogue: Dialogue) -> int:
    """The most that any of the method's own steps lets the model write."""
    return max(call.max_tokens for call in calls_of(dialogue))
