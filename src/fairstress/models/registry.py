"""Finds the provider behind `provider/name`, importing it only when it is used."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.metadata import entry_points
from typing import Any

from fairstress.common.errors import InputError, first_line, require, unknown
from fairstress.models.base import COST, PACING, SCORING, Kind, Model, Provider, Setup
from fairstress.models.options import Delivery, ModelOptions

ENTRY_POINT = "fairstress.providers"

_HTTP = PACING | COST | {"timeout", "headers", "ca_bundle"}
_HOSTED = _HTTP | {"base_url", "reasoning", "max_tokens", "batch", "schema", "extra_body"}
_IN_PROCESS = PACING | {"ray", "workers", "gpus"}
# These cost nothing, so they keep to any cap.
_FREE = _IN_PROCESS | {"max_cost"}
_CHECKPOINT = _FREE | {"revision", "dtype", "reasoning", "max_tokens", "no_chat_template"}
FOR_SCORERS = frozenset({"task", "query_prefix", "document_prefix", "score_class"})


def _lazily(module: str, name: str = "open_model") -> Callable[..., Any]:
    return lambda *given: getattr(import_module(f"fairstress.models.{module}"), name)(*given)


def _http_kind(name: str, options: ModelOptions) -> Kind:
    return "scorer" if options.http and options.http.reranks else "chat"


_local = partial(Provider, remote=False, batched=True, logprobs=True)
_with_weights = partial(_local, weights=True, extra="local", packages=("torch", "transformers"))
_BUILT_IN = {
    "sim": _local(_lazily("sim"), options=_FREE | {"timeout"}),
    "hf": _with_weights(
        _lazily("hf.model"),
        kind=_lazily("hf.kinds", "kind_of"),
        options=_CHECKPOINT | FOR_SCORERS | {"device"},
    ),
    "memory": _with_weights(
        _lazily("hf.in_memory"),
        kind=_lazily("hf.in_memory", "kind_of"),
        options=_CHECKPOINT - {"revision", "dtype", "ray", "workers", "gpus"} | FOR_SCORERS,
    ),
    "vllm": _local(
        _lazily("vllm", "VllmModel"),
        kind=_lazily("vllm", "kind_of"),
        options=_CHECKPOINT,
        extra="vllm",
        packages=("vllm", "transformers"),
    ),
    "openai": Provider(
        _lazily("hosted.openai"),
        kind=_lazily("hosted.openai", "kind_of"),
        options=_HOSTED | FOR_SCORERS - {"score_class"},
        logprobs=True,
    ),
    "anthropic": Provider(_lazily("hosted.anthropic", "AnthropicModel"), options=_HOSTED),
    "http": Provider(
        _lazily("hosted.http", "HttpModel"), kind=_http_kind, options=_HTTP | {"http"}
    ),
    "inspect": Provider(
        _lazily("hosted.inspect", "InspectModel"),
        options=PACING | COST | {"timeout", "base_url", "reasoning", "max_tokens"},
        logprobs=True,
        extra="inspect",
        packages=("inspect_ai",),
    ),
    "python": Provider(
        _lazily("function", "FunctionModel"), options=_IN_PROCESS, remote=False, logprobs=True
    ),
}


def provider_of(model: str) -> Provider:
    prefix, _, name = model.partition("/")
    if not name:
        raise InputError(
            f"Model {model!r} is not of the form provider/name. Try sim/even, hf/ORG/NAME, "
            "vllm/ORG/NAME, openai/NAME, anthropic/NAME, http/NAME or python/FILE.py:NAME."
        )
    return _BUILT_IN.get(prefix) or _installed(prefix)


def _installed(prefix: str) -> Provider:
    points = entry_points(group=ENTRY_POINT)
    if prefix not in points.names:
        raise unknown("model provider", prefix, {*_BUILT_IN, *points.names})
    point = points[prefix]
    try:
        provider = point.load()
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"Cannot load the provider {prefix}/ from {point.value}: {first_line(error)}. "
            "Install its package again."
        ) from None
    if not isinstance(provider, Provider):
        raise InputError(f"{point.value} is not a fairstress.Provider. Point {prefix} at one.")
    return provider


def check_model(model: str, options: ModelOptions, delivery: Delivery) -> None:
    """Refuse at once what can be refused without loading anything."""
    provider, prefix = provider_of(model), model.partition("/")[0]
    for settings in (options, delivery):
        defaults = type(settings)()
        for name, value in settings:
            if name not in provider.options and value != getattr(defaults, name):
                hint = ""
                if name == "ray":
                    hint = " These models are hosted, so use --concurrency."
                raise InputError(
                    f"{settings.flag(name)} does not apply to {prefix}/ models. Leave it out.{hint}"
                )
    if "http" in provider.options and options.http is None:
        raise InputError(
            f"{model} needs the http settings, with a url and a body. Give them in --config FILE, "
            "or in Python as http={...}."
        )
    require(provider.extra, f"{prefix}/", *provider.packages)


def kind_of(model: str, options: ModelOptions) -> Kind:
    return provider_of(model).kind(model.partition("/")[2], options)


def open_model(setup: Setup) -> Model:
    check_model(setup.name, setup.options, setup.delivery)
    if not setup.scorer and kind_of(setup.name, setup.options) in SCORING:
        raise InputError(
            f"{setup.name} scores documents and writes no text. Test it with fairstress run, or "
            "use a language model."
        )
    provider = provider_of(setup.name)
    model = provider.open(setup._replace(name=setup.name.partition("/")[2]))
    if setup.scores_only and not provider.logprobs:
        raise InputError(f"{setup.name} gives no log-probabilities. Use --mode answer.")
    return model
