"""How fast to ask a server, when to give up on it, and what the user is then told."""

import random

from fairstress.common.errors import InputError, RunStoppedError
from fairstress.models.remote import CallError, RemoteModel, UnusableReplyError

_FIRST_BACKOFF = 0.25
_LONGEST_BACKOFF = 20.0
_LONGEST_WAIT = 600.0
_FAILURES_IN_A_ROW = 6
# Seconds of nothing but failure. A server that never answered is probably the wrong address.
_PATIENCE_AT_FIRST, _PATIENCE, _PATIENCE_THROTTLED = 5.0, 20.0, 90.0


def backoff(failures: int) -> float:
    return min(_FIRST_BACKOFF * 2.0 ** min(failures - 1, 16), _LONGEST_BACKOFF) * random.uniform(
        0.5, 1
    )


class Pacer:
    """Halves the concurrency when throttled and wins it back as replies arrive.

    Until the first reply it allows one request at a time, so that a bad key or a rejected
    parameter costs one request.
    """

    def __init__(self, concurrency: int, rpm: float | None) -> None:
        self.answered = False
        self.not_before = 0.0
        self._most = concurrency
        self._limit = float(concurrency)
        self._spacing = 60 / rpm if rpm else 0.0
        self._halved_at = -1.0
        self._failures = 0
        self._failing_since = 0.0

    @property
    def limit(self) -> int:
        return int(self._limit) if self.answered else 1

    def sent(self, now: float) -> None:
        self.not_before = now + self._spacing

    def succeeded(self) -> None:
        self.answered = True
        self._failures = 0
        self._limit = min(self._most, self._limit + 1 / self._limit**0.5)

    def failed(self, error: CallError, sent_at: float, now: float) -> None:
        if not self._failures:
            self._failing_since = now
        self._failures += 1
        # Requests that were already on their way say nothing about the new limit.
        if error.kind == "throttled" and sent_at > self._halved_at:
            self._limit, self._halved_at = max(1.0, self._limit / 2), now
        pause = error.retry_after or 0.0
        if not self.answered:
            pause = max(pause, backoff(self._failures) / 2)
        elif self._failures >= _FAILURES_IN_A_ROW:
            pause = max(pause, min(backoff(self._failures - _FAILURES_IN_A_ROW + 1), 2.0))
        self.not_before = max(self.not_before, now + pause)

    def hopeless(self, error: CallError, now: float) -> bool:
        if (error.retry_after or 0) > _LONGEST_WAIT:
            return True
        patience = _PATIENCE if self.answered else _PATIENCE_AT_FIRST
        if error.kind == "throttled":
            patience = _PATIENCE_THROTTLED
        return self._failures >= _FAILURES_IN_A_ROW and now - self._failing_since >= patience


def stop_for(model: RemoteModel, error: CallError, *, has_replies: bool) -> Exception | None:
    """The reason to stop at once, if retrying cannot help."""
    said = model.explain(error)
    if error.kind == "fatal":
        return RunStoppedError(said)
    if error.kind == "unknown_model":
        kind = RunStoppedError if has_replies else InputError
        return kind(
            f"{model.destination} does not know the model {model.name!r}. "
            f"Check the name and --base-url. ({said})"
        )
    return None


def keeps_failing(model: RemoteModel, error: CallError) -> RunStoppedError:
    if error.kind == "throttled":
        wait = f" It asks for a wait of {error.retry_after:.0f} s." if error.retry_after else ""
        remedy = f"keeps throttling.{wait} Wait, or lower --concurrency or --rpm."
    elif model.destination is None:
        remedy = "keeps failing. Check what it calls."
    else:
        remedy = "keeps failing. Check the address and the server."
    return RunStoppedError(f"{model.destination or model.name} {remedy} ({model.explain(error)})")


def all_rejected(model: RemoteModel, item_id: str, error: CallError) -> InputError:
    if isinstance(error, UnusableReplyError):
        return InputError(model.explain(error))
    return InputError(
        f"{model.destination or model.name} rejects these requests, such as item {item_id}. "
        f"Change the setting that it names. ({model.explain(error)})"
    )
