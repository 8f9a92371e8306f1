"""What hosted chat models share: making a call, and adapting to what the server says of it."""

import json
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from functools import cached_property, partial
from typing import Any, ClassVar, Generic, TypeVar

import httpx2

from fairstress.common.errors import InputError
from fairstress.common.exchange import Reply, Request
from fairstress.common.safe_text import visible
from fairstress.models.base import Setup
from fairstress.models.hosted import failures
from fairstress.models.hosted.endpoint import Endpoint
from fairstress.models.hosted.limits import (
    TRIM_WARNING,
    TokenLimit,
    TrimDetector,
    ran_out,
    words_in,
)
from fairstress.models.hosted.parameters import (
    LOGPROBS,
    Json,
    Parameters,
    asks_for_json,
    beside_extra_body,
    merged,
    named_in,
)
from fairstress.models.hosted.replies import (
    Parsed,
    answer_in_the_thinking,
    counts_in,
    is_cache_hit,
)
from fairstress.models.prices import Price, Usage, list_price
from fairstress.models.remote import SCORING_TOKENS, CallError, RemoteModel
from fairstress.models.secrets import fields_shown

Payload = TypeVar("Payload")
Outcome = Json | CallError
"""What came back for one request: the response's body, or why there is none."""

_TIMEOUT, _THINKING_TIMEOUT = 120.0, 900.0
_JSON_TOKENS = 256
_SMALLEST_WINDOW = 256
_OPTIONAL = ("temperature", "chat_template_kwargs")


class ChatModel(RemoteModel, Generic[Payload]):
    """Its settings adapt to what the server accepts, under a lock."""

    _thinking_remedy = "try --reasoning off"
    _scoring_remedy = "Use --mode answer, or --reasoning off if it is a reasoning model."

    def __init__(self, setup: Setup, parameters: Parameters) -> None:
        super().__init__(setup)
        self._lock = threading.RLock()
        self._scores_only = setup.scores_only
        self._least_tokens = _JSON_TOKENS if asks_for_json(setup) else 0
        self._parameters = parameters
        self._limit = TokenLimit(self.options, setup.sent)
        self._last_sent: Json = setup.sent.get("parameters", {})
        self._has_spoken: bool = setup.sent.get("spoken", bool(setup.sent))
        self._trimming = TrimDetector()
        self._trims = self._gives_scores = False

    @abstractmethod
    def _settings(self, request: Request) -> Json: ...

    @abstractmethod
    def _call(self, request: Request, settings: Json) -> Payload | CallError: ...

    @abstractmethod
    def _parsed(self, request: Request, payload: Payload, limit: int) -> Parsed:
        """Raises `CallError` for a failure inside the payload."""

    @abstractmethod
    def _usage(self, payload: Payload) -> Usage | None: ...

    @abstractmethod
    def _adapt(self, parameter: str, message: str) -> bool:
        """Work round a rejected parameter, or say that it cannot be done."""

    def sent(self) -> Json:
        with self._lock:
            asked = self._parameters.wanted | (self.options.extra_body or {})
            return {
                "greedy": asked.get("temperature") == 0,
                "parameters": self._last_sent,
                "spoken": self._has_spoken,
                **self._limit.sent(),
                **self._parameters.sent(),
            }

    def notes(self) -> list[str]:
        return list(dict.fromkeys([*self._parameters.changes, *self._limit.notes()]))

    def doubts(self) -> list[str]:
        return [TRIM_WARNING] if self._trims else []

    def note(self, sentence: str) -> None:
        with self._lock:
            self._parameters.note(sentence)

    @property
    def thinks(self) -> bool:
        return self._limit.thinks

    @property
    def _timeout(self) -> float:
        return self.delivery.timeout or (_THINKING_TIMEOUT if self._limit.raised else _TIMEOUT)

    def token_limit(self, request: Request) -> int:
        return self._limit.limit(self._answer_tokens(request))

    def _answer_tokens(self, request: Request) -> int:
        return max(request.max_tokens or SCORING_TOKENS, self._least_tokens)

    def settings(self, request: Request) -> Json:
        """The part of the body that adapts. It holds no secret, so it may be stored."""
        with self._lock:
            self._last_sent = self._parameters.in_use(self._settings(request))
            return self._last_sent

    def send(self, request: Request) -> Reply:
        return self.prepare(request)()

    def prepare(self, request: Request) -> Callable[[], Reply]:
        return partial(self._ask, request, self.settings(request))

    def _ask(self, request: Request, settings: Json) -> Reply:
        result = self.interpret(request, settings, self._call(request, settings), words_in(request))
        if isinstance(result, CallError):
            raise result
        return result

    def interpret(
        self, request: Request, settings: Json, outcome: Payload | CallError, words: int
    ) -> Reply | CallError:
        """Of a call or a line of a batch job, with what was billed. `words` are the prompt's."""
        with self._lock:
            usage = None if isinstance(outcome, CallError) else self._usage(outcome)
            if usage and self._trimming.trimmed(words, usage.input):
                # A count below any model's window is more likely a server that counts badly.
                if usage.input < _SMALLEST_WINDOW:
                    self._parameters.note(TRIM_WARNING)
                self._trims |= usage.input >= _SMALLEST_WINDOW
            try:
                return _with_usage(self._reply(request, settings, outcome), usage)
            except CallError as caught:
                error = _ask_again() if self._adapted(request, settings, caught) else caught
        if not isinstance(outcome, CallError):
            error.usage, error.maybe_billed = usage, True
        if error.kind != "blocked":
            return error
        blocked = Reply(None, "content_filter", error=self.explain(error))
        return _with_usage(blocked, error.usage if error.maybe_billed else Usage())

    def _adapted(self, request: Request, settings: Json, error: CallError) -> bool:
        """Whether the settings have changed, before or now, so that asking again could help."""
        over_the_minute = error.status == 413 and error.kind == "passing"
        if not (error.status and (error.kind == "rejected" or error.forbidden or over_the_minute)):
            return False
        if settings != self._parameters.in_use(self._settings(request)):
            return True
        if over_the_minute:
            return self._limit.shrink()
        named = dict.fromkeys([error.parameter, *named_in(error.message, settings)])
        return (
            any(name in settings and self._adapt(name, self.explain(error)) for name in named)
            or self._limit.rejected(error.message)
            or self._parameters.try_without(settings)
        )

    def _reply(self, request: Request, settings: Json, outcome: Payload | CallError) -> Reply:
        limit = settings.get("max_tokens") or settings["max_completion_tokens"]
        try:
            if isinstance(outcome, CallError):
                raise outcome
            parsed = self._parsed(request, outcome, limit)
        except CallError as error:
            if not (error.kind == "rejected" and ran_out(error.message)):
                raise
            parsed = Parsed(Reply(None, "length"))
        reply, thought, only_thought, has_scores = parsed
        self._gives_scores |= has_scores
        answered = request.scored and reply.text and reply.finish in ("stop", "length")
        if self._scores_only and answered and not self._gives_scores:
            raise self._no_logprobs()
        self._parameters.worked(settings, self._settings(request))
        if only_thought and not self._has_spoken:
            raise answer_in_the_thinking(self._thinking_remedy)
        self._has_spoken |= bool(reply.text)
        if thought and self.options.reasoning == "off":
            raise InputError(f"{self.name} reasons in spite of --reasoning off. Choose an effort.")
        if self._scores_only and (thought or (reply.reasoning and not reply.logprobs)):
            raise InputError(
                f"{self.name} reasons before it answers, so --mode logprob cannot score it. "
                + self._scoring_remedy
            )
        had_room = limit > self._answer_tokens(request)
        self._limit.observe(request, reply, thought=thought, had_room=had_room)
        if reply.finish == "length" and self.token_limit(request) > limit:
            raise _ask_again(maybe_billed=True)
        return self.without_secrets(request, reply)

    def _drop_logprobs(self) -> bool:
        if self._scores_only:
            raise self._no_logprobs()
        return self._parameters.drop(*LOGPROBS)

    def _no_logprobs(self) -> InputError:
        return InputError(
            f"{self.name} gives no log-probabilities here, which --mode logprob needs. "
            + self._scoring_remedy
        )


def _ask_again(*, maybe_billed: bool = False) -> CallError:
    return CallError("adapted", "The settings changed", maybe_billed=maybe_billed)


def _with_usage(reply: Reply, usage: Usage | None) -> Reply:
    return reply._replace(input_tokens=usage.input, output_tokens=usage.output) if usage else reply


class BatchApi(ABC):
    most_requests: ClassVar[int]
    most_bytes: ClassVar[int]
    tags_jobs: ClassVar[bool] = False
    """`find` gives no job but the one asked for."""

    @abstractmethod
    def submit(self, bodies: dict[str, Json], tag: str) -> str:
        """Start a job for these bodies, keyed by line id. Returns the job's id."""

    @abstractmethod
    def find(self, tag: str, size: int, since: datetime) -> Sequence[str]:
        """Jobs that may be the one whose submission was cut off before its id was saved."""

    @abstractmethod
    def results(self, job_id: str) -> dict[str, Outcome] | CallError | None:
        """By line id; or why the whole job failed; or None while it is going.

        Lines that never ran may be absent.
        """

    @abstractmethod
    def discard(self, job_id: str) -> None:
        """Delete the vendor's copy of an ended job's prompts and replies."""


class HostedModel(ChatModel[Json]):
    """A vendor's API, through its own SDK."""

    sdk: Any
    vendor: ClassVar[str]
    client: Any
    _path: ClassVar[str]
    _call_options: ClassVar[Json] = {}
    _thinking_remedy = (
        "try --reasoning off, or for SGLang --extra-body '{\"separate_reasoning\": false}'"
    )

    def __init__(self, setup: Setup, url: str, parameters: Json, for_schema: Json) -> None:
        wanted = beside_extra_body(setup, parameters, for_schema)
        optional = _OPTIONAL if setup.scores_only else _OPTIONAL + LOGPROBS
        super().__init__(setup, Parameters(wanted, optional, setup.sent))
        self._extra = self.options.extra_body or {}
        self._for_schema = for_schema
        self.endpoint = Endpoint(url, setup.delivery, self._extra)
        self.destination = self.endpoint.public
        self._on_loopback, self._secrets = self.endpoint.on_loopback, self.endpoint.secrets
        if self._extra or for_schema:
            self.added_bytes = len(json.dumps([self._extra, for_schema]))
        self._answered: Request | None = None
        """One that got through. After a 403 it is sent again, to see whether the key works."""

    @abstractmethod
    def _connect(self) -> Any:
        """The SDK's client. Raises `InputError` if there is no key for it."""

    @abstractmethod
    def _conversation(self, request: Request) -> Json: ...

    @abstractmethod
    def _parse(self, request: Request, payload: Json) -> Parsed:
        """Raises `CallError` for a failure inside the payload."""

    @abstractmethod
    def batch_api(self) -> BatchApi: ...

    def connect(self) -> None:
        self.client = self._connect()

    @cached_property
    def price(self) -> Price | None:
        return super().price or list_price(
            self.name, self.vendor, self.endpoint.public, batch=self.options.batch
        )

    def resolved(self) -> Json:
        routing = self.endpoint.routing(self.vendor)
        return {"endpoint": self.endpoint.public, "headers and query": routing}

    def body(self, request: Request, settings: Json, extra: Json | None = None) -> Json:
        ours = {"model": self.name, **self._conversation(request), **settings}
        return merged(ours, self._for_schema, extra or self._extra)

    def _route(self) -> tuple[str, str]:
        """The path below the endpoint, and the header that carries the key."""
        return self._path, "Authorization"

    def describe_request(self, request: Request) -> str:
        route, key_header = self._route()
        body = self.body(request, self._settings(request), fields_shown(self._extra))
        lines = [
            f"POST {self.endpoint.shown(route)}",
            f"Headers: {', '.join([key_header, *self.endpoint.header_names(self.vendor)])}",
            json.dumps(body, indent=2, ensure_ascii=False),
        ]
        if self.options.batch:
            lines.insert(0, "As one line of a batch job:")
        return visible("\n".join(lines))

    def _call(self, request: Request, settings: Json) -> Outcome:
        outcome = self._post(request, settings)
        if isinstance(outcome, dict):
            self._answered = request
        elif outcome.forbidden:
            control = self._post(self._answered or failures.harmless(request), settings)
            if isinstance(control, CallError) and not ran_out(control.message):
                return control
            outcome = failures.prompt_forbidden(outcome)
            outcome.maybe_billed = True
            outcome.usage = self._usage(control) if isinstance(control, dict) else None
        return outcome

    def _post(self, request: Request, settings: Json) -> Outcome:
        body, timeout = self.body(request, settings), self._timeout
        options = {"timeout": timeout, **self._call_options}

        def send() -> Any:
            with self.calling():
                return self.client.post(
                    self._path, body=body, options=options, cast_to=httpx2.Response, stream=True
                )

        try:
            response = self.endpoint.fetch(timeout, send)
            payload = response.json()
        except CallError as error:
            return error
        except ValueError:
            payload = None
        if not isinstance(payload, dict):
            return failures.malformed()
        return payload | {"cached": is_cache_hit(response.headers, payload)}

    def calling(self) -> AbstractContextManager[None]:
        return failures.as_call_errors(self.sdk)

    def _usage(self, payload: Json) -> Usage | None:
        return counts_in(payload.get("usage")).usage

    def _parsed(self, request: Request, payload: Json, limit: int) -> Parsed:
        if payload.get("error"):
            raise failures.wrapped_in_success(payload)
        try:
            parsed = self._parse(request, payload)
        except (KeyError, IndexError, TypeError, AttributeError):
            raise failures.malformed() from None
        # A router names the backend that it chose.
        names = [payload.get(key) for key in ("model", "provider")]
        version = " via ".join(name for name in names if name and isinstance(name, str))
        reply = parsed.reply._replace(
            version=version or None,
            response_id=str(payload.get("id") or "") or None,
            cached=is_cache_hit({}, payload),
        )
        return parsed._replace(reply=reply)

    def _effort_refused(self, message: str) -> InputError:
        return InputError(
            f"{self.name} does not take --reasoning {self.options.reasoning}. Choose another "
            f"effort, or leave the option out. ({message})"
        )
