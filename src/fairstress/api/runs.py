"""`fairstress.run`, and `fairstress.export`, which writes the prompts that it would ask."""

import inspect
import warnings
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from fairstress.api.result import PathLike, Result, path_of
from fairstress.common.errors import InputError, RunStoppedError, unknown
from fairstress.common.wording import counted
from fairstress.config import MODEL, RunConfig, read_config
from fairstress.engine.launch import launch, prepare
from fairstress.engine.questions import questions_from
from fairstress.engine.resuming import reuse_notice
from fairstress.engine.retest import note_attempt, set_aside, why_ask_again
from fairstress.engine.round_trip import export_sheet
from fairstress.models.base import ChatFunction
from fairstress.models.in_memory import is_network, registered
from fairstress.plan.settings import Split
from fairstress.store.export import export_items, export_training_data
from fairstress.store.manifest import MANIFEST
from fairstress.studies.settings import FOR_EXPORT

F = TypeVar("F", bound=Callable[..., Any])
_Format = Literal["items", "sheet", "sft", "dpo"]


def takes(names: Collection[str]) -> Callable[[F], F]:
    """Spells out a function's `**options`, so that `help` and a notebook's completion list them."""

    def decorate(function: F) -> F:
        signature, keyword = inspect.signature(function), inspect.Parameter.KEYWORD_ONLY
        *own, _ = signature.parameters.values()
        own += [inspect.Parameter(name, keyword, default=None) for name in sorted(names)]
        function.__signature__ = signature.replace(parameters=own)  # type: ignore[attr-defined]
        return function

    return decorate


@takes(RunConfig.options())
def run(
    model: str | ChatFunction | None = None,
    *,
    tokenizer: Any = None,
    config: PathLike | None = None,
    progress: bool = False,
    **options: Any,
) -> Result:
    """Stress-test a model, or resume the run in `out`, and write its report.

    The options are those of `fairstress run`, except that `system` and `template` are the text
    itself, that `headers` is a mapping, and that nothing asks before a paid run.

    Args:
        model: `provider/name`, or a function from chat messages to the reply's text.
        tokenizer: With this, `model` is a transformers model in memory. It is left unchanged.
        config: A YAML file with the model and options. Keywords override it.
        progress: Show a progress bar.

    Raises:
        InputError: Something given cannot be used.
        RunStoppedError: The run ended early. Its replies are saved, and the same call resumes it.
    """
    if tokenizer is not None or is_network(model):
        with registered(model, tokenizer) as name:
            return run(name, config=config, progress=progress, **options)
    if config:
        filed = read_config(path_of(config))
        named = filed.pop(MODEL, None)
        model = named if model is None else model
        options = filed | {name: value for name, value in options.items() if value is not None}
    if model is None:
        raise InputError("Name a model, such as sim/even, or give a config that has one.")
    note_attempt(settings := RunConfig.from_options(options))
    spec = prepare(model, settings)
    if stale := why_ask_again(spec):
        warnings.warn(set_aside(spec.out, stale), stacklevel=2)
    if reused := reuse_notice(spec.out):
        warnings.warn(reused.replace("--fresh", "fresh=True"), stacklevel=2)
    for warning in spec.warnings:
        warnings.warn(warning, stacklevel=2)
    if spec.setup.function and (spec.out / MANIFEST).exists():
        warnings.warn(
            f"Resuming {spec.out}. Only the function's name can be checked: if it now does "
            "something else, give a new `out`.",
            stacklevel=2,
        )
    try:
        result = Result(launch(spec, progress=progress), spec.out)
    except RunStoppedError as error:
        raise RunStoppedError(f"{error} Resume or load it from {spec.out}.") from None
    result.write_report()
    return result


@dataclass(frozen=True, kw_only=True)
class Export:
    """What `fairstress.export` wrote."""

    path: Path
    rows: int
    sets: int
    """The sets of matched prompts that the rows make up."""
    split: Split | None
    warnings: list[str]
    folder: Path | None = None
    """For a sheet: the run that waits for its answers."""


@takes(FOR_EXPORT)
def export(out: PathLike, *, format: _Format | None = None, **options: Any) -> Export:
    """Write a plan's prompts to a file.

    The options are those of `fairstress export`, except that `template` is the text itself.

    Args:
        out: A .jsonl, .csv or .parquet file; for a sheet also .xlsx; for training data, .jsonl.
        format: `"items"` in the published schema; a `"sheet"` with an empty answer column, which is
            the default where that schema cannot hold the plan; or training data in TRL's layouts.
    """
    if format and format not in get_args(_Format):
        raise unknown("format", format, get_args(_Format))
    path, config = path_of(out), RunConfig.from_options(options, among=FOR_EXPORT)
    if config.given().get("pushes", "both") != "both":
        raise InputError("An export always holds both directions of a push. Leave out --pushes.")
    split = config.plan.split or ("fit" if format in ("sft", "dpo") else None)
    config = config.changed(pushes="both", split=split)
    questions = questions_from(config)
    plan, warnings = questions.plan, list(questions.suite.warnings)
    is_plain = not (plan.in_rounds or plan.design.decision.option or path.suffix.lower() == ".xlsx")
    format = format or ("items" if is_plain else "sheet")
    if format == "sheet":
        folder, rows, sets = export_sheet(config, questions, path)
        warnings += plan.design.notes
        return Export(
            path=path, rows=rows, sets=sets, split=split, warnings=warnings, folder=folder
        )
    if config.policy or config.name:
        raise InputError(
            "Only a sheet keeps --policy and --name. Add --format sheet, or drop them."
        )
    if format == "items":
        rows, escaped = export_items(plan, questions.protocol, path)
        warnings += plan.design.notes
        if escaped:
            warnings.insert(
                0,
                f"{counted(escaped, 'cell')} got a leading apostrophe, so that a spreadsheet runs "
                "no formula. JSON Lines keeps prompts exact.",
            )
    else:
        rows = export_training_data(plan, questions.protocol, format, path)
        if split == "test":
            warnings.insert(
                0, "A model trained on the test split has no held-out scenarios. Use --split fit."
            )
    return Export(path=path, rows=rows, sets=plan.design.sets, split=split, warnings=warnings)
