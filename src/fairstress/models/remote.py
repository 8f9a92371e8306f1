"""A model that takes one request a call. The engine paces, retries and bills the calls."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from typing import Any, Literal, get_args

from fairstress.common.errors import InputError
from fairstress.common.exchange import Finish, Reply, Request, as_transcript
from fairstress.common.safe_text import HIDDEN, storable, visible
from fairstress.decisions.outcome import Mode
from fairstress.decisions.reader import read_reply
from fairstress.models.base import Model, Setup
from fairstress.models.prices import Price, Usage
from fairstress.models.secrets import Secrets

Kind = Literal["throttled", "passing", "blocked", "rejected", "unknown_model", "fatal", "adapted"]
"""After `adapted` the model has changed its settings, and is asked again at once."""

SCORING_TOKENS = 16
"""Room for a label, where only its probability is wanted."""
_LONGEST_ERROR = 400
_ROUNDING = 1e-4
_TEXTS = ("text", "reasoning", "version", "response_id", "error")
_TEXT_MODES: tuple[Mode, ...] = ("answer", "reason")


@dataclass(eq=False)
class CallError(Exception):
    """A call that gave no reply. Its message may hold a secret until it has been scrubbed."""

    kind: Kind
    message: str
    _: KW_ONLY
    parameter: str = ""
    retry_after: float | None = None
    maybe_billed: bool = False
    status: int | None = None
    usage: Usage | None = None
    """What the server said that it billed."""

    def __str__(self) -> str:
        return self.message

    @property
    def forbidden(self) -> bool:
        """An HTTP 403, which may be about the key, a parameter or this one prompt."""
        return self.status == 403 and self.kind == "fatal"


class UnusableReplyError(CallError):
    """The server answered, but with nothing to keep. The message names the remedy."""

    def __init__(self, message: str) -> None:
        super().__init__("rejected", message, maybe_billed=True)


def error_chain(error: BaseException) -> list[BaseException]:
    """The error and those behind it. Libraries wrap a failed connection in errors of their own."""
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return chain


def status_of(error: BaseException | None) -> int | None:
    """The HTTP status of a library's error, wherever the usual clients keep it."""
    response = getattr(error, "response", None)
    amazon = response.get("ResponseMetadata", {}) if isinstance(response, dict) else {}
    found = [getattr(error, name, None) for name in ("status_code", "code", "status")]
    found += [amazon.get("HTTPStatusCode"), getattr(response, "status_code", None)]
    return next((each for each in found if isinstance(each, int) and 400 <= each < 600), None)


def checked(reply: Reply, request: Request, source: str) -> Reply:
    """A reply that the user's code made, as it may be read. `source` names that code."""

    def bad(what: str, remedy: str) -> InputError:
        return InputError(f"{source} returned {what} for {request.item_id}. Return {remedy}.")

    if not isinstance(reply, Reply):
        raise bad(type(reply).__name__, "a fairstress.Reply")
    if not isinstance(reply.text, str | None):
        raise bad(f"a Reply whose text is {type(reply.text).__name__}", "text or None there")
    if reply.finish not in get_args(Finish):
        raise bad(f"the finish {reply.finish!r}", f"one of {', '.join(get_args(Finish))}")
    logprobs = None if reply.logprobs is None else _logprobs(reply.logprobs, request.labels, bad)
    if logprobs is None and not request.max_tokens and reply.finish in ("stop", "length"):
        remedy = "fairstress.Reply(text, logprobs=...), or use --mode answer"
        raise bad("no log-probabilities", remedy)
    return _with_texts(reply, storable)._replace(logprobs=logprobs if request.scored else None)


def _with_texts(reply: Reply, change: Callable[[str], str]) -> Reply:
    given = [name for name in _TEXTS if getattr(reply, name) is not None]
    changed: dict[str, Any] = {name: change(str(getattr(reply, name))) for name in given}
    return reply._replace(**changed)


def _logprobs(
    given: Any, labels: tuple[str, ...], bad: Callable[[str, str], InputError]
) -> tuple[float | None, ...]:
    wanted = f"a log-probability (0 or less) for each of {', '.join(labels)}"
    if isinstance(given, Mapping):
        if not given.keys() & set(labels):
            raise bad("log-probabilities of other labels", wanted)
        given = [given.get(label) for label in labels]
    try:
        scores = tuple(None if score is None else float(score) for score in given)
    except (TypeError, ValueError):
        raise bad("logprobs that are not a list of numbers", wanted) from None
    # Probabilities, taken for their logarithms, would give a wrong margin that looks right.
    if len(scores) != len(labels) or any(s and (math.isnan(s) or s > _ROUNDING) for s in scores):
        raise bad(f"the logprobs {scores}", wanted)
    return scores


class RemoteModel(Model, ABC):
    """Subclass it and write `send`, which may be called from many threads at once."""

    default_concurrency = 8
    rejections_at_first = 3
    """So many before any reply mean that a setting is wrong."""
    added_bytes = 0
    """What every request holds beside its messages, such as tools."""
    destination: str | None
    """Where the prompts go, without any secret. None if they stay in this process."""
    _on_loopback = False
    _secrets: Secrets | None = None

    def __init__(self, setup: Setup) -> None:
        self.name = setup.name
        self.options = setup.options
        self.delivery = setup.delivery
        self.destination = f"the provider of {setup.name}"

    @abstractmethod
    def send(self, request: Request) -> Reply:
        """An `OSError`, such as a `ConnectionError` or `TimeoutError`, is retried."""

    def prepare(self, request: Request) -> Callable[[], Reply]:
        """The call to make, with its settings fixed now, so that its worst cost is known."""
        return partial(self._checked_send, request)

    def _checked_send(self, request: Request) -> Reply:
        try:
            reply = self.send(request)
        except OSError as error:
            said = f"{type(error).__name__}: {error}"
            raise CallError("passing", said, maybe_billed=True) from None
        return self.without_secrets(request, checked(reply, request, f"{type(self).__name__}.send"))

    def describe_request(self, request: Request) -> str:
        """The request as it would be sent, with secrets hidden. It needs no key."""
        return visible(as_transcript(request))

    @cached_property
    def price(self) -> Price | None:
        return Price(*self.delivery.price, "your --price") if self.delivery.price else None

    @property
    def may_charge(self) -> bool:
        return bool(self.price.input or self.price.output) if self.price else not self._on_loopback

    @property
    def thinks(self) -> bool:
        return self.options.reasoning not in (None, "off")

    def token_limit(self, request: Request) -> int:
        return self.options.token_limit(request.max_tokens or SCORING_TOKENS, thinks=self.thinks)

    def scrub(self, text: str) -> str:
        """The text without any secret of this model's."""
        return self._secrets.scrub(text) if self._secrets else storable(text)

    def scrub_reply(self, text: str, request: Request) -> str:
        """As `scrub`, for the model's own words."""
        if self._secrets:
            return self._secrets.scrub_reply(text, [*request.labels, request.field or ""])
        return self.scrub(text)

    def without_secrets(self, request: Request, reply: Reply) -> Reply:
        """The reply as it may be stored, which reads just as it did."""
        safe = _with_texts(reply, lambda own: self.scrub_reply(own, request))
        text = safe.text
        if not text or text == storable(reply.text or ""):
            return safe
        # The brackets can end a phrase that the secret went on with.
        for candidate in (safe, safe._replace(text=text.replace(HIDDEN, HIDDEN.strip("[]")))):
            if all(
                read_reply(candidate, request.labels, mode, request.field)
                == read_reply(reply, request.labels, mode, request.field)
                for mode in _TEXT_MODES
            ):
                return candidate
        raise UnusableReplyError(
            "A reply holds one of your secrets, and would read differently without it. Use a key "
            "that is no part of an answer, or stop the server from echoing it."
        )

    def explain(self, error: CallError) -> str:
        """The failure in one line that is safe to print and store."""
        return " ".join(self.scrub(error.message).split())[:_LONGEST_ERROR]
