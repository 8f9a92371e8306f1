"""Reads `--mitigation`, and refuses a method that the model or the mode cannot carry."""

from pathlib import Path
from typing import TYPE_CHECKING

from fairstress.common.errors import InputError
from fairstress.common.exchange import Dialogue
from fairstress.config import RunConfig
from fairstress.engine.estimate import calls_of
from fairstress.mitigations.registry import method_of, variants_of
from fairstress.models.registry import provider_of
from fairstress.protocol.settings import Protocol

if TYPE_CHECKING:
    from fairstress.mitigations.edit import Edit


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
