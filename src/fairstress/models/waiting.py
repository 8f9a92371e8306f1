"""Waits for async code from ordinary code, and bounds a whole reply in time."""

import asyncio
import os
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

from fairstress.models.remote import CallError

T = TypeVar("T")
_STARTING = threading.Lock()


@cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """One for the life of the process, since an async client stays bound to its first loop."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="fairstress-async", daemon=True).start()
    return loop


def wait_for(work: Awaitable[T]) -> T:
    """On a loop of our own, since the caller's may be running already."""

    async def outcome() -> T | BaseException:
        try:
            return await work
        # These two would stop the loop, and leave every caller waiting.
        except (SystemExit, KeyboardInterrupt) as error:
            return error

    with _STARTING:
        loop = _loop(os.getpid())
    result = asyncio.run_coroutine_threadsafe(outcome(), loop).result()
    if isinstance(result, BaseException):
        raise result
    return result


def within(seconds: float, call: Callable[[], T]) -> T:
    """What the call gives or raises, or a retryable `CallError` once it is late."""
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    # An executor's threads would keep the process alive until the server let go.
    threading.Thread(target=work, daemon=True).start()
    if not wait([outcome], min(seconds, threading.TIMEOUT_MAX)).done:
        raise _late(seconds)
    return outcome.result()


def whole_reply(
    seconds: float, stream: Callable[[], AbstractContextManager[Any]]
) -> tuple[Any, bytes]:
    """The response and its body. `stream` opens it, as `httpx2.Client.stream` does.

    An HTTP client's own timeout bounds only each wait for bytes.
    """
    deadline = time.monotonic() + seconds

    def read() -> tuple[Any, bytes]:
        body = bytearray()
        with stream() as response:
            for chunk in response.iter_bytes():
                # Hanging up frees the connection, and tells the server to stop.
                if time.monotonic() > deadline:
                    raise _late(seconds)
                body += chunk
        return response, bytes(body)

    return within(seconds, read)


def _late(seconds: float) -> CallError:
    return CallError(
        "passing", f"The reply timed out: --timeout allows {seconds:g} s", maybe_billed=True
    )
