"""`inspect/PROVIDER/NAME`: Inspect makes each call, and the engine paces, retries and bills it."""

import asyncio
import json
import math
from collections.abc import Iterable
from contextlib import suppress
from contextvars import ContextVar
from functools import wraps
from typing import Any

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    ContentReasoning,
    ContentText,
    GenerateConfig,
    Model,
    ModelAPI,
    ModelOutput,
    get_model,
)

from fairstress.common.errors import InputError, first_line
from fairstress.common.exchange import Finish, Message, Reply, Request, as_chat
from fairstress.common.safe_text import storable
from fairstress.models.base import Setup
from fairstress.models.hosted.base import ChatModel
from fairstress.models.hosted.endpoint import Endpoint
from fairstress.models.hosted.failures import from_response, harmless, prompt_forbidden
from fairstress.models.hosted.limits import ran_out
from fairstress.models.hosted.parameters import LOGPROBS, Json, Parameters
from fairstress.models.hosted.replies import (
    TOP_LOGPROBS,
    Counts,
    Parsed,
    assemble,
    counts_in,
    is_cache_hit,
)
from fairstress.models.prices import Usage
from fairstress.models.remote import CallError, Kind, status_of
from fairstress.models.secrets import Secrets, environment_credentials
from fairstress.models.waiting import wait_for

_NO_STOP_REASON = ("hf/", "transformer_lens/", "nnterp/")
"""These providers never say why they stopped. From any other, an unknown reason is a failure."""
# Far above any --concurrency, so that Inspect's own limit never holds a request back.
_CONNECTIONS = 10_000
_NO_TEMPERATURE = "Inspect sends this model no temperature."
_CACHED = "fairstress:cached"
_HITS: ContextVar[list[bool | None]] = ContextVar("hits")
"""For each response to the call that is being made: whether a gateway marked it as stored."""
_ROLES: dict[str, type[ChatMessage]] = {
    "system": ChatMessageSystem,
    "user": ChatMessageUser,
    "assistant": ChatMessageAssistant,
}


class InspectModel(ChatModel[ModelOutput]):
    def __init__(self, setup: Setup) -> None:
        if not all(setup.name.partition("/")):
            raise InputError(f"inspect/{setup.name} is not of the form inspect/PROVIDER/NAME.")
        wanted: Json = {"temperature": 0, "logprobs": True, "top_logprobs": TOP_LOGPROBS}
        super().__init__(setup, Parameters(wanted, (), setup.sent))
        self._secrets: Secrets = Secrets(environment_credentials())
        self._address: str | None = None
        if setup.options.base_url:
            self._locate(setup.options.base_url)
        self._not_ready = ""
        try:
            self._model = self._open()
        except Exception as error:
            said = " ".join(self.scrub(str(error)).split()) or first_line(error)
            self._not_ready = f"Inspect cannot open {self.name}: {said}"
            # A missing key or package does not stand in the way of an estimate.
            if type(error).__name__ != "PrerequisiteError":
                raise InputError(self._not_ready) from None
            self._address = self._address or setup.resolved.get("endpoint")
        self.destination = self._address or f"Inspect's provider {self.name.partition('/')[0]}"

    def _locate(self, url: str) -> Endpoint:
        endpoint = Endpoint(url, self.delivery)
        self._address, self._on_loopback = endpoint.public, endpoint.on_loopback
        self._secrets = endpoint.secrets
        self._secrets.add(environment_credentials())
        return endpoint

    def _open(self) -> Model:
        model = get_model(self.name, base_url=self.options.base_url, memoize=False)
        client: Any = getattr(model.api, "client", None)
        if isinstance(getattr(client, "max_retries", None), int):
            # The vendor's client would retry behind the back of the pacing and the cost cap.
            client.max_retries = 0
        self._watch(model.api)
        return self._guarded(model)

    def _guarded(self, model: Model) -> Model:
        """With its secrets known, and an HTTP client that keeps no session and tells of a cache."""
        client: Any = getattr(model.api, "client", None)
        url = str(self.options.base_url or model.api.base_url or getattr(client, "base_url", ""))
        if url.strip().startswith(("http://", "https://")):
            endpoint = self._locate(url)
            connection: Any = getattr(client, "_client", None)
            if hasattr(connection, "cookies"):
                endpoint.guard(connection)
                if _hear not in connection.event_hooks["response"]:
                    connection.event_hooks["response"].append(_hear)
        # Inspect may have added to the environment, from a .env file.
        self._secrets.add([*environment_credentials(), model.api.api_key or ""])
        return model

    def _watch(self, api: Any) -> None:
        """Some providers leave the temperature out, which only their own request shows."""
        generate = api.generate

        @wraps(generate)
        async def watched(*args: Any, **keywords: Any) -> Any:
            result = await generate(*args, **keywords)
            if isinstance(result, tuple) and "temperature" in self._last_sent:
                request = json.dumps(result[1].request, default=str)
                if '"temperature": 0' not in request:
                    with self._lock:
                        self._parameters.forget(["temperature"], _NO_TEMPERATURE)
                        self._last_sent = {
                            k: value for k, value in self._last_sent.items() if k != "temperature"
                        }
            return result

        api.generate = watched

    def connect(self) -> None:
        if self._not_ready:
            raise InputError(self._not_ready)

    def resolved(self) -> Json:
        return {"endpoint": self._address}

    def sent(self) -> Json:
        # Inspect leaves out the temperature for a model that reasons.
        return super().sent() | ({"greedy": False} if self.thinks else {})

    def _settings(self, request: Request) -> Json:
        settings: Json = {"max_tokens": self.token_limit(request)}
        if effort := self.options.reasoning:
            settings["reasoning_effort"] = "none" if effort == "off" else effort
        if not self.thinks:
            wanted = self._parameters.wanted.items()
            settings |= {k: value for k, value in wanted if request.scored or k not in LOGPROBS}
        return settings

    def describe_request(self, request: Request) -> str:
        call = {"messages": as_chat(request.messages), **self._settings(request)}
        return (
            f"To Inspect's {self.name}, which puts it in that provider's own form:\n"
            + json.dumps(call, indent=2, ensure_ascii=False)
        )

    def _call(self, request: Request, settings: Json) -> ModelOutput | CallError:
        config = GenerateConfig(**settings, max_retries=0, max_connections=_CONNECTIONS)
        call = generate_output(self._model, request, config)
        try:
            return wait_for(asyncio.wait_for(call, self._timeout))
        except Exception as error:
            return _as_failure(error, self._model.api)

    def _adapt(self, parameter: str, message: str) -> bool:
        if parameter in LOGPROBS:
            return self._drop_logprobs()
        return parameter == "temperature" and self._parameters.drop(parameter)

    def _parsed(self, request: Request, payload: ModelOutput, limit: int) -> Parsed:
        parsed = parse_output(payload, request, limit, self.name)
        reply = parsed.reply
        if reply.finish == "error":
            lasting = payload.error or _too_long(payload)
            raise CallError("rejected" if lasting else "passing", str(reply.error))
        return parsed

    def _usage(self, payload: ModelOutput) -> Usage | None:
        return _counts(payload).usage


def as_inspect_chat(messages: Iterable[Message]) -> list[ChatMessage]:
    return [_ROLES[message.role](content=message.content) for message in messages]


async def _hear(response: Any) -> None:
    """Inspect passes on neither a response's headers nor fields that it does not know."""
    if response.is_success and (hits := _HITS.get(None)) is not None:
        fields = {}
        if "json" in response.headers.get("content-type", ""):
            with suppress(ValueError, TypeError):
                fields = dict(json.loads(await response.aread()))
        hits.append(is_cache_hit(response.headers, fields))


async def generate_output(model: Model, request: Request, config: GenerateConfig) -> ModelOutput:
    """An error that only says that this reply was blocked or cut off becomes such an output."""
    hits: list[bool | None] = []
    _HITS.set(hits)
    try:
        output = await model.generate(as_inspect_chat(request.messages), config=config)
    except Exception as raised:
        error = failure_behind(raised)
        if error and error.forbidden:
            # This raises in its turn if it is the key that is refused.
            await model.generate(as_inspect_chat(harmless(request).messages), config=config)
            error = prompt_forbidden(error)
        if error and error.kind == "blocked":
            return ModelOutput.from_content(model.name, "", "content_filter")
        if error and error.kind == "rejected" and ran_out(error.message):
            return ModelOutput.from_content(model.name, "", "max_tokens")
        raise
    if any(hits):
        output.metadata = (output.metadata or {}) | {_CACHED: True}
    return output


def failure_behind(raised: BaseException) -> CallError | None:
    """The HTTP failure, if it is one. Inspect passes an SDK's error on, or raises one from it."""
    for error in (_unwrapped(raised), raised.__cause__):
        if status := status_of(error):
            body = getattr(error, "body", None) or f"{type(error).__name__}: {error}"
            headers = getattr(getattr(error, "response", None), "headers", None)
            return from_response(status, body, headers)
    return None


def _unwrapped(error: BaseException) -> BaseException:
    """Inspect wraps the vendor's error, in a message that may quote the whole request."""
    while type(error).__name__ in ("RetryError", "ModelGenerateError") and error.__cause__:
        error = error.__cause__
    return error


def _as_failure(raised: BaseException, api: ModelAPI) -> CallError:
    failure, error = failure_behind(raised), _unwrapped(raised)
    if failure and failure.kind != "rejected":
        return failure
    said = f"{type(error).__name__}: {error}"
    # Each provider knows which of its other errors pass: Bedrock may throttle with a 400.
    decision = isinstance(error, Exception) and api.should_retry(error)
    if decision or isinstance(error, ConnectionError | TimeoutError):
        kind: Kind = "throttled" if getattr(decision, "kind", "") == "rate_limit" else "passing"
        return CallError(kind, said, maybe_billed=kind == "passing")
    return failure or CallError("fatal", said)


def _blocks(output: ModelOutput) -> list[Any]:
    content = [] if output.empty else output.message.content
    return [] if isinstance(content, str) else list(content)


def _positions(output: ModelOutput) -> list[dict[str, Any]]:
    logprobs = output.choices[0].logprobs
    return [position.model_dump() for position in logprobs.content] if logprobs else []


def _too_long(output: ModelOutput) -> bool:
    """Inspect then puts the server's complaint where the reply would be."""
    return not output.empty and output.stop_reason == "model_length"


def _finish(output: ModelOutput, limit: int | None, model: str) -> Finish:
    if any(isinstance(block, ContentText) and block.refusal for block in _blocks(output)):
        return "refusal"
    if not output.empty and output.stop_reason == "content_filter":
        return "content_filter"
    if output.empty or output.error or _too_long(output):
        return "error"
    if output.stop_reason != "unknown":
        return "length" if output.stop_reason == "max_tokens" else "stop"
    if output.usage and output.usage.output_tokens >= (limit or math.inf):
        return "length"
    return "stop" if model.startswith(_NO_STOP_REASON) else "error"


def parse_output(output: ModelOutput, request: Request, limit: int | None, model: str) -> Parsed:
    """`model` is its name in Inspect, with the provider."""
    finish, text = _finish(output, limit, model), storable(output.completion)
    if finish == "error":
        why = text if _too_long(output) else "The reply ended for an unknown reason"
        return Parsed(Reply(None, finish, error=output.error or why))
    blocks = [block for block in _blocks(output) if isinstance(block, ContentReasoning)]
    thoughts = [storable((b.summary or "") if b.redacted else b.reasoning) for b in blocks]
    calls = [call.arguments for call in output.message.tool_calls or []]
    parsed = assemble(
        finish,
        text,
        thoughts,
        calls,
        hidden_thinking=_counts(output).hide_thinking,
        positions=_positions(output),
        labels=request.labels if request.scored else (),
    )
    # An output that was made of an error has the name that was asked for, not the served one.
    served = output.usage or (text and finish != "content_filter")
    reply = parsed.reply._replace(
        version=(output.model or None) if served else None,
        response_id=output.response_id,
        cached=(output.metadata or {}).get(_CACHED),
    )
    return parsed._replace(reply=reply)


def _counts(output: ModelOutput) -> Counts:
    return counts_in(output.usage and output.usage.model_dump())
