"""Waits for async code from ordinary code, and bounds a call in time."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from functools import cache
from typing import TypeVar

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
        raise late(seconds)
    return outcome.result()


def late(seconds: float) -> CallError:
    return CallError(
        "passing", f"The reply timed out: --timeout allows {seconds:g} s", maybe_billed=True
    )
