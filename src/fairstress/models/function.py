"""A Python function as a model: plain or async, and one conversation a call or many."""

import inspect
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial, wraps
from numbers import Real
from pathlib import Path
from typing import Any

from fairstress.common.errors import InputError
from fairstress.common.exchange import FILES_READ, Reply, Request, as_chat
from fairstress.common.wording import counted
from fairstress.models.base import ChatFunction, Setup
from fairstress.models.function_source import Loaded, Reads, first_changed, load_function
from fairstress.models.remote import CallError, RemoteModel, checked, error_chain, status_of
from fairstress.models.secrets import Secrets, environment_credentials
from fairstress.models.waiting import wait_for

_BUGS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    FileNotFoundError,
    ImportError,
    InputError,
    IsADirectoryError,
    LookupError,
    MemoryError,
    NameError,
    NotImplementedError,
    PermissionError,
    RecursionError,
    SyntaxError,
    TypeError,
)
_SOURCE = "The model function"
_BATCH_SIZE = "_fairstress_batch_size"


def batched(function: ChatFunction | None = None, /, *, size: int = 32) -> Any:
    """Mark a function that takes a list of conversations and returns a list of replies.

    Write `@fairstress.batched`, or `@fairstress.batched(size=8)` for the most in one call.
    """
    if not isinstance(size, int) or size < 1 or not (function is None or callable(function)):
        raise InputError("Write @fairstress.batched or @fairstress.batched(size=N), with N over 0.")
    if function is None:
        return partial(batched, size=size)

    # A wrapper, since a bound method cannot be marked.
    @wraps(function)
    def marked(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **keywords)

    setattr(marked, _BATCH_SIZE, size)
    return marked


def function_name(function: ChatFunction) -> str:
    return f"python/{getattr(function, '__name__', type(function).__name__)}"


class FunctionModel(RemoteModel):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.destination = None
        self._function, self._source, self._reads, self._root = (
            load_function(setup.name)
            if setup.function is None
            else Loaded(setup.function, None, Reads(), Path.cwd())
        )
        self._read_before: dict[str, str] = setup.sent.get(FILES_READ, {})
        if name := first_changed(self._read_before, self._root):
            raise InputError(
                f"Cannot resume the run: the function reads {name}, which has changed since. "
                "Restore the file, or start again with --fresh or a new --out."
            )
        size = getattr(self._function, _BATCH_SIZE, None)
        self._batched = isinstance(size, int)
        self.batch_size = size if isinstance(size, int) else 1
        if self._batched or not _is_async(self._function):
            self.default_concurrency = 1
        self._takes = takes(self._function)
        self._wants_labels = _requires_labels(self._function)
        self._columns = setup.columns
        self._secrets = Secrets(environment_credentials())
        self._answered = False

    def resolved(self) -> dict[str, Any]:
        found = {"source": self._source, "columns": self._columns}
        return {name: own for name, own in found.items() if own}

    def sent(self) -> dict[str, Any]:
        files = self._read_before | self._reads.as_stored(self._root)
        return {FILES_READ: files} if files else {}

    def prepare(self, request: Request) -> Callable[[], Reply]:
        return partial(self.send, request)

    def send(self, request: Request) -> Reply:
        return self.send_batch([request])[0]

    def send_batch(self, requests: Sequence[Request]) -> list[Reply]:
        given: dict[str, list[Any]] = {}
        if "messages" in self._takes:
            given["messages"] = [as_chat(request.messages) for request in requests]
        if "case" in self._takes:
            given["case"] = list(map(_case_of, requests))
        if self._wants_labels:
            given["labels"] = [request.labels for request in requests]
        try:
            with self._reads.watching():
                if self._batched:
                    # Inside, since a generator does its work only as it is read.
                    values = _one_each(self._call(given), len(requests))
                else:
                    values = [self._call({name: own for name, (own,) in given.items()})]
        except Exception as error:
            if failure := _as_failure(error, has_answered=self._answered):
                raise failure from None
            raise
        self._answered = True
        replies = map(_as_reply, values, requests)
        return [reply._replace(error=reply.error and self.scrub(reply.error)) for reply in replies]

    def _call(self, arguments: dict[str, Any]) -> Any:
        first = arguments.pop(self._takes[0])
        value = self._function(first, **arguments)
        return wait_for(value) if inspect.isawaitable(value) else value


def _one_each(returned: Any, count: int) -> list[Any]:
    listed = isinstance(returned, Iterable) and not isinstance(returned, str | Mapping | Reply)
    values = list(returned) if listed else []
    if len(values) != count:
        what = f"a list of {len(values):,}" if listed else type(returned).__name__
        raise InputError(
            f"The batched function returned {what} for {counted(count, 'conversation')}. Return a "
            "list with one reply for each, in order."
        )
    return values


def _is_async(function: ChatFunction) -> bool:
    return any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))


def _requires_labels(function: ChatFunction) -> bool:
    """A `labels` with a default is the function's own affair."""
    with suppress(TypeError, ValueError):
        _, *others = inspect.signature(function).parameters.values()
        return any(each.name == "labels" and each.default is each.empty for each in others)
    return False


def takes(function: ChatFunction) -> tuple[str, ...]:
    """Which of `messages` and `case` it is given, its first argument first."""
    with suppress(TypeError, ValueError):
        first, *others = inspect.signature(function).parameters
        if first == "case":
            return ("case", "messages") if "messages" in others else ("case",)
        if "case" in others:
            return "messages", "case"
    return ("messages",)


def _case_of(request: Request) -> dict[str, str]:
    if request.parts is None:
        raise InputError(
            "The function takes a case, and these questions are only messages. Use a function "
            "that has no case parameter."
        )
    return {"document": request.parts.get("profile", ""), **request.parts}


def _as_reply(value: Any, request: Request) -> Reply:
    if _is_score_or_ranking(value, request):
        value = json.dumps(value if isinstance(value, list | tuple) else float(value))
    if isinstance(value, Mapping):
        try:
            value = json.dumps(dict(value), ensure_ascii=False)
        except (TypeError, ValueError) as error:
            raise InputError(
                f"{_SOURCE} returned a dict that is not JSON ({error}) for {request.item_id}. "
                "Return plain values."
            ) from None
    if not isinstance(value, Reply | str | None):
        raise InputError(
            f"{_SOURCE} returned {type(value).__name__} for {request.item_id}. Return text, a dict "
            "or a fairstress.Reply."
        )
    return checked(value if isinstance(value, Reply) else Reply(value), request, _SOURCE)


def _is_score_or_ranking(value: Any, request: Request) -> bool:
    if isinstance(value, list | tuple) and not isinstance(value, Reply):
        return not request.scored and all(isinstance(each, str) for each in value)
    return not request.labels and isinstance(value, Real) and not isinstance(value, bool)


def _as_failure(error: Exception, *, has_answered: bool) -> CallError | None:
    """None for a bug, which asking again would only hide."""
    if isinstance(error, _BUGS):
        return None
    said = f"{type(error).__name__}: {error}"
    if (status := status_of(error)) is None:
        disconnected = isinstance(error, OSError) or any(
            isinstance(cause, ConnectionError | TimeoutError) for cause in error_chain(error)
        )
        return CallError("passing", said) if has_answered or disconnected else None
    if status == 429:
        return CallError("throttled", said)
    if status == 408 or status >= 500:
        return CallError("passing", said)
    return CallError("rejected", said) if has_answered and status not in (401, 403) else None
