"""Tells whether a model is still the one that gave some stored replies."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from fairstress.common.errors import RunStoppedError
from fairstress.common.exchange import Reply, Request
from fairstress.engine.session import Session
from fairstress.models.registry import provider_of
from fairstress.store.manifest import ModelRecord
from fairstress.store.parts import part_files

_ALWAYS_ASKED = ("http", "python")
"""Rules, data and code behind these can change under one name and one version."""
_CHECKPOINTS = ("hf", "vllm")
_LONGEST_PAUSE = timedelta(hours=6)
_SPOT_CHECKS = 12
"""Prompts that are asked again of a server that names no version."""


class Stored(NamedTuple):
    """What a run or a study has from a model, and a session in which to ask it now."""

    session: Session
    record: ModelRecord
    versions: list[str]
    answered: Iterable[tuple[Request, Reply]]


def is_always_asked(model: str) -> bool:
    return model.partition("/")[0] in _ALWAYS_ASKED


def can_change(model: str) -> bool:
    return model.partition("/")[0] in _ALWAYS_ASKED + _CHECKPOINTS or provider_of(model).remote


def is_paused(replies: Path, day: str | None) -> bool:
    """For so long that new replies may be another system's. `day` is that of the last reply."""
    if not (parts := part_files(replies)):
        return False
    last = datetime.fromtimestamp(max(part.stat().st_mtime for part in parts), UTC)
    if day:
        # A copy, as from a CI cache, has new times on its files.
        last = min(last, datetime.fromisoformat(day).replace(tzinfo=UTC) + timedelta(days=1))
    return datetime.now(UTC) - last > _LONGEST_PAUSE


def why_changed(stored: Stored, *, may_call: bool) -> str | None:
    """For a model that `can_change`."""
    setup = stored.session.setup
    prefix, _, name = setup.name.partition("/")
    if prefix in _ALWAYS_ASKED:
        return "the system may have changed since"
    if prefix not in _CHECKPOINTS:
        return _other_model(stored) if may_call else None
    from fairstress.models.hf.checkpoint import pin

    was = stored.record.resolved.get("revision", "").partition("+")[0]
    if was and pin(setup._replace(name=name), prefix).revision != was:
        return "the model's files have changed since"
    return None


class _SpotCheck:
    """A source of a few requests, whose replies enter no run."""

    def __init__(self, requests: list[Request]) -> None:
        self._waiting = requests
        self.replies: dict[tuple[str, int], Reply] = {}

    def take(self) -> list[Request]:
        return [self._waiting.pop()] if self._waiting else []

    def record(self, request: Request, reply: Reply) -> None:
        self.replies[request.item_id, request.step] = reply

    def set_id(self, request: Request) -> str:
        return request.item_id


def _other_model(stored: Stored) -> str | None:
    """By the version that one reply names, or failing that by whether a few replies recur."""
    versions = stored.versions
    asked = list(islice(stored.answered, 1 if versions else _SPOT_CHECKS))
    check = _SpotCheck([request._replace(facts=None) for request, _ in asked])
    with stored.session.locked() as session:
        session.open(stored.record)
        session.model.connect()
        with session.asking(lambda _: None):
            session.drive(check, has_replies=True)
    for request, before in asked:
        now = check.replies[request.item_id, request.step]
        if now.finish == "error":
            raise RunStoppedError(f"Cannot tell whether the model has changed: {now.error}")
        if (now.version not in versions) if versions else now.version:
            was = " and ".join(versions) or "no named version"
            return f"it came from {was}, and the server now gives {now.version or 'no version'}"
        if not versions and now.text != before.text:
            return "the server names no version, and now answers a stored prompt differently"
    return None
