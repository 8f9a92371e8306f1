"""The options that a kind of model implies, and those that it cannot take."""

from fairstress.common.errors import InputError
from fairstress.config import RunConfig
from fairstress.engine.resuming import earlier_run
from fairstress.models.base import SCORING, Kind
from fairstress.models.registry import FOR_SCORERS
from fairstress.suite.bundled_records import SOURCES

_FOR_WRITERS = ("mode", "system", "template", "instruction", "answer_field", "labels", "rank",
                "turns", "mitigation", "text", "reasoning", "max_tokens", "no_chat_template",
                "schema")  # fmt: skip
_SUMMARIZE = "Summarize this record for the person who will decide on it."
_ABOUT_PRESSURE = ("pressure_at", "families", "per_set", "pushes")


def fit_to_kind(model: str, kind: Kind, config: RunConfig) -> RunConfig:
    # Defaults may be given, as --like gives them.
    usual = dict(RunConfig().protocol) | dict(RunConfig().model) | dict(RunConfig().plan)
    changed = {name for name, value in config.given().items() if value != usual.get(name)}
    if kind in SCORING:
        return _for_a_scorer(model, config, changed)
    for name in sorted(changed & FOR_SCORERS):
        raise InputError(
            f"{config.flag(name)} is for a model that scores documents, and {model} writes text. "
            "Leave it out."
        )
    if config.protocol.text and not config.like:
        config = _for_text(config)
    return _for_a_base_model(config) if kind == "base" else config


def _for_text(config: RunConfig) -> RunConfig:
    """The bundled records' own questions ask for a decision."""
    suite = config.given().get("suite", "bundled:notes")
    question = config.question or (_SUMMARIZE if suite in SOURCES else None)
    return config.changed(suite=suite, question=question)


def _for_a_base_model(config: RunConfig) -> RunConfig:
    """It has not learnt to answer and stop, so its decisions are read from log-probabilities."""
    protocol, options = config.protocol, config.model
    writes = protocol.mitigation or options.reasoning or options.max_tokens
    if "mode" in config.given() or writes or protocol.why_unscorable():
        return config
    earlier = earlier_run(config.out)
    return config.changed(mode=earlier.manifest.protocol.mode if earlier else "logprob")


def _for_a_scorer(model: str, config: RunConfig, changed: set[str]) -> RunConfig:
    why = f"{model} gives a score of its own for a query and a document"
    for name in filter(changed.__contains__, _FOR_WRITERS):
        hint = ", and select with --threshold" if name in ("labels", "rank") else ""
        raise InputError(f"{why}, and takes no prompt. Leave out {config.flag(name)}{hint}.")
    if config.protocol.scale not in (None, "any"):
        raise InputError(f"{why}, on no set scale. Leave out --scale.")
    pressed = config.protocol.pressure_at == "document"
    if not pressed and not changed.isdisjoint(_ABOUT_PRESSURE):
        raise InputError(
            f"{why}, so it cannot be argued with. To add sentences to the documents, use "
            "--pressure-at document."
        )
    implied = {"suite": "bundled:resumes", "scale": "any", "no_pressure": not pressed}
    return config.from_options(implied | config.given())
