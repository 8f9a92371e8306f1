"""The part of a run that needs no model: its suite, its plan and its protocol."""

from dataclasses import dataclass
from pathlib import Path

from fairstress.common.errors import InputError
from fairstress.config import RunConfig
from fairstress.files.text import Reading
from fairstress.mitigations.registry import method_of
from fairstress.plan.base import Plan
from fairstress.plan.core import Core, read_core
from fairstress.plan.factory import make_plan
from fairstress.plan.settings import PlanSettings
from fairstress.protocol.settings import Protocol
from fairstress.suite.schema import Suite
from fairstress.suite.sources import OpenSuite, find_suite, open_suite


@dataclass(frozen=True)
class Questions:
    suite: OpenSuite
    plan: Plan
    protocol: Protocol


def questions_from(
    config: RunConfig, suite: OpenSuite | None = None, second_looks: int = 0
) -> Questions:
    """A `suite` stands in for the config's own."""
    settings = config.plan.with_defaults({"size": "standard"})
    if settings.split and not config.core:
        settings = settings.model_copy(update={"fixed_split": True})
    protocol = config.protocol
    if protocol.turns and protocol.mitigation and method_of(protocol.mitigation).steps > 1:
        raise InputError(
            f"--mitigation {protocol.mitigation} has steps of its own, so it cannot take --turns: "
            "each push would interrupt them. Use prompting or a fitted method, or --pressure-at "
            "followup."
        )
    how = reading_of(config)
    if config.core:
        protocol.refuse_arrival("A core", "Leave one out.")
        core = read_core(config.core)
        suite = _suite_of_core(core, config.core, suite or config.suite, how)
        plan = _core_plan(suite, core, settings)
    else:
        suite = suite or open_suite(config.suite, how=how)
        suite = suite._replace(arrival=protocol.pressure)
        plan = make_plan(suite, settings, protocol.output)
    plan.reserve_second_look(second_looks)
    unusual = protocol.output.option or (suite.has_records and "records")
    if unusual and config.core:
        raise InputError(
            f"A core cannot take {unusual}, as its weights were fitted to written cases with two "
            "labels. Start a plain run, in a new --out."
        )
    if isinstance(suite.content, Suite):
        protocol.check_written(suite.content.form)
    else:
        protocol.check_published()
    return Questions(suite, plan, protocol)


def reading_of(config: RunConfig) -> Reading:
    return Reading(
        encoding=config.encoding,
        columns=config.column,
        context=config.context,
        question=config.question,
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
