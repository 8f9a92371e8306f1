"""`fairstress.run` and `fairstress.load`."""

import inspect
import warnings
from typing import Any

from fairstress.api.arguments import PathLike, path_of
from fairstress.api.result import Result
from fairstress.common.errors import InputError, RunStoppedError
from fairstress.config import MODEL, RunConfig, read_config
from fairstress.engine.launch import launch, prepare
from fairstress.engine.resuming import reuse_notice
from fairstress.models.base import ChatFunction
from fairstress.models.in_memory import is_network, lent
from fairstress.stats.assessment import assess_folder
from fairstress.store.manifest import MANIFEST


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
        with lent(model, tokenizer) as name:
            return run(name, config=config, progress=progress, **options)
    if config:
        filed = read_config(path_of(config))
        named = filed.pop(MODEL, None)
        model = named if model is None else model
        options = filed | {name: value for name, value in options.items() if value is not None}
    if model is None:
        raise InputError("Name a model, such as sim/even, or give a config that has one.")
    spec = prepare(model, RunConfig.from_options(options))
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
        launch(spec, progress=progress)
    except RunStoppedError as error:
        raise RunStoppedError(f"{error} Resume or load it from {spec.out}.") from None
    result = load(spec.out)
    result.write_report()
    return result


def _with_options(signature: inspect.Signature) -> inspect.Signature:
    """So that `help` and a notebook's completion list the keywords."""
    *own, _ = signature.parameters.values()
    keyword = inspect.Parameter.KEYWORD_ONLY
    options = [inspect.Parameter(name, keyword, default=None) for name in RunConfig.options()]
    return signature.replace(parameters=[*own, *options])


run.__signature__ = _with_options(inspect.signature(run))  # type: ignore[attr-defined]


def load(path: PathLike, *, policy: PathLike | None = None) -> Result:
    """Score a run folder, finished or not, without calling any model.

    Args:
        path: The run's folder.
        policy: A policy file to judge by in place of the run's own. The result says so.
    """
    folder = path_of(path)
    return Result(assess_folder(folder, path_of(policy) if policy else None), folder)
