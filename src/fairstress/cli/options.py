"""Arguments and flags that commands share, and a flag for each option of a settings class."""

import inspect
from collections.abc import Callable, Collection, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_args

import typer
from typer.core import TyperCommand

from fairstress.cli.output import warn
from fairstress.common.errors import InputError
from fairstress.common.options import Option, Settings
from fairstress.config import MODEL, SYSTEMS, RunConfig, read_config, take_systems, with_file_texts


def option(help_text: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=help_text, metavar=metavar, show_default=False)


def argument(help_text: str, metavar: str) -> Any:
    return typer.Argument(help=help_text, metavar=metavar, show_default=False)


def _as_for_a_run(name: str) -> Any:
    declared = RunConfig.options()[name]
    return option(declared.help, declared.metavar)


RunFolder = Annotated[Path, argument("A run's folder.", "DIR")]
Model = Annotated[
    str,
    argument(
        "openai/NAME, anthropic/NAME, hf/ORG/NAME, hf/PATH, vllm/ORG/NAME, http/NAME, "
        "python/FILE.py:NAME, inspect/PROVIDER/NAME or sim/NAME.",
        "MODEL",
    ),
]
Json = Annotated[bool, option("Print JSON and nothing else.", None, "--json")]
Verbose = Annotated[
    bool, option("Print every reason, metric and warning.", None, "--verbose", "-v")
]
DryRun = Annotated[bool, option("Estimate the cost and send nothing.", None, "--dry-run")]
Yes = Annotated[bool, option("Do not ask before paying.", None, "--yes", "-y")]
Policy = Annotated[Path | None, _as_for_a_run("policy")]
Encoding = Annotated[str | None, _as_for_a_run("encoding")]
Contrasts = Annotated[str | None, _as_for_a_run("contrasts")]


Command = Callable[..., None]

_KEYWORD = inspect.Parameter.KEYWORD_ONLY
_FILED = "_filed"
"""The keyword by which a config's options pass from one decorator to the next."""
_OPTIONS: dict[Command, dict[str, type[Settings]]] = {}


def flags(
    parameter: str,
    settings: type[Settings],
    *,
    only: Collection[str] | None = None,
    leave_out: Collection[str] = (),
    helps: Mapping[str, str] = {},
) -> Callable[[Command], Command]:
    """The flags take the place of the command's `parameter`. `helps` replaces some help texts."""
    options = {
        name: declared
        for name, declared in settings.options().items()
        if name not in leave_out and (only is None or name in only)
    }

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_settings(**values: Any) -> None:
            filed = values.pop(_FILED, {})
            given = {name: filed[name] for name in options if name in filed}
            typed = {name: values.pop(name, None) for name in options}
            # A switch that is off was not given.
            given |= with_file_texts(
                settings, {n: v for n, v in typed.items() if v not in (None, False)}
            )
            if _options_of(command):
                values[_FILED] = filed
            command(**values, **{parameter: settings.from_options(given)})

        parameters = []
        for own in inspect.signature(command).parameters.values():
            if own.name == parameter:
                parameters += [
                    _parameter(name, settings.flag(name), declared, helps.get(name))
                    for name, declared in options.items()
                    if declared.has_flag
                ]
            else:
                parameters.append(own)
        _OPTIONS[with_settings] = _options_of(command) | dict.fromkeys(options, settings)
        return _signed(with_settings, parameters)

    return decorate


def configurable(command: Command) -> Command:
    """Adds `--config FILE` to a command with `flags`. The file may also give its MODEL."""
    options = _options_of(command)
    # Where a study's own option has the name of a run's, a config means the run's.
    keys = {n for n, of in options.items() if of is RunConfig or n not in RunConfig.options()}
    keys |= options.keys() & {"seed", "rank", "top"}
    parameters = dict(inspect.signature(command).parameters)
    takes_several = parameters.pop(SYSTEMS, None)

    @wraps(command)
    def with_file(config_file: Path | None, **values: Any) -> None:
        more = {*keys, SYSTEMS} if takes_several else keys
        filed = read_config(config_file, more) if config_file else {}
        if takes_several:
            values[SYSTEMS] = take_systems(filed, {name for name in values if values[name]})
        if "model" in parameters:
            named = filed.pop(MODEL, None)
            if values["model"] is None:
                values["model"] = named
            if not (isinstance(values["model"], str) or values.get(SYSTEMS)):
                raise InputError("Name a MODEL, such as sim/even, or give a --config that has one.")
        if unused := sorted(filed.keys() - keys):
            warn([f"This command does not use {', '.join(unused)} in {config_file}."])
        command(**values, **{_FILED: {key: filed[key] for key in filed.keys() & keys}})

    if "model" in parameters:
        _, info = get_args(parameters["model"].annotation)
        parameters["model"] = parameters["model"].replace(
            default=None, annotation=Annotated[str | None, info]
        )
    info = option(
        "Take the model and options from this YAML file. Flags override it.", "FILE", "--config"
    )
    file = inspect.Parameter(
        "config_file", _KEYWORD, default=None, annotation=Annotated[Path | None, info]
    )
    first, *others = parameters.values()
    return _signed(with_file, [first, file, *others])


def _options_of(command: Command) -> dict[str, type[Settings]]:
    return _OPTIONS.get(command, {})


def _signed(command: Command, parameters: list[inspect.Parameter]) -> Command:
    """Typer reads a command's flags from its signature and annotations."""
    signature = inspect.Signature([each.replace(kind=_KEYWORD) for each in parameters])
    command.__signature__ = signature  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command


def _parameter(name: str, flag: str, declared: Option, help_text: str | None) -> inspect.Parameter:
    """Values arrive as text, and the settings check them."""
    kind: Any = list[str] | None if declared.repeated else str | None
    default = None
    if declared.metavar is None:
        kind, default = bool, False
    info = option(help_text or declared.help, declared.metavar, *(declared.flags or [flag]))
    return inspect.Parameter(name, _KEYWORD, default=default, annotation=Annotated[kind, info])


class WithBareRay(TyperCommand):
    """Lets `--ray` stand without an address, which Typer's own options cannot do."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        filled = [
            "--ray=local" if word == "--ray" and not _is_address(following) else word
            for word, following in zip(args, [*args[1:], ""], strict=False)
        ]
        return super().parse_args(ctx, filled)


def _is_address(word: str) -> bool:
    """As against the end of the line, another option or a provider/name."""
    return bool(word) and not word.startswith("-") and ("/" not in word or "://" in word)
