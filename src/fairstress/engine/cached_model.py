"""Asks any model a study's own questions, with the pacing, cost cap and resume of a run."""

import json
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import polars as pl

from fairstress.common.errors import InputError, RunStoppedError, first_line
from fairstress.common.exchange import Dialogue, Reply, Request, follow, one_turn
from fairstress.common.wording import counted
from fairstress.config import RunConfig
from fairstress.engine.estimate import Estimate, estimate_from, sampled_calls
from fairstress.engine.same_model import Stored
from fairstress.engine.schedule import Progress
from fairstress.engine.session import Session
from fairstress.files.text import read_text
from fairstress.files.writing import write_whole
from fairstress.models.base import Setup
from fairstress.models.registry import check_model
from fairstress.store.manifest import ModelRecord, refuse_differences
from fairstress.store.parts import PartWriter, part_files, scan_parts
from fairstress.store.tables import REPLY_COLUMNS, reply_from

if TYPE_CHECKING:
    from fairstress.mitigations.edit import Edit

_MODEL, _REPLIES = "model.json", "replies"
_FLUSH_SECONDS = 1.0
_ASKED_TOGETHER = 32
_SCHEMA: dict[str, Any] = {
    "key": pl.String,
    "item_id": pl.String,
    "logprobs": pl.List(pl.Float64),
    **REPLY_COLUMNS,
}


class Answers(NamedTuple):
    replies: list[Reply]
    """In the order of the requests, with no error among them."""
    model: ModelRecord


class CachedModel:
    """A model and a folder of its replies. They are kept by content, so none is paid for twice."""

    def __init__(
        self,
        model: str,
        config: RunConfig,
        folder: Path,
        *,
        ledger: Path | None = None,
        edit: "Edit | None" = None,
    ) -> None:
        """The config's model and delivery options are used."""
        check_model(model, config.model, config.delivery)
        self._setup = Setup(model, config.model, config.delivery, edit=edit)
        self._folder, self._ledger = folder, ledger

    def estimate(self, requests: Sequence[Request], dialogue: Dialogue = one_turn) -> Estimate:
        """What `ask` would still send. Nothing is sent, and no weights are loaded."""
        model = self._session(requests).open_for_estimate(self._earlier())
        stored = self._stored()
        left = [r for r in requests if isinstance(_advanced(r, dialogue, stored), Request)]
        sample = left[:: len(left) // 200 + 1]
        calls = [call for request in sample for call in sampled_calls(request, dialogue)]
        return estimate_from(calls, len(left) * len(calls) // max(len(sample), 1), model)

    def connect(self) -> None:
        """Refuse now what `ask` would refuse before its first request."""
        if model := self._session(()).open_for_estimate(self._earlier()):
            model.connect()

    def stored(self, requests: Sequence[Request]) -> Stored | None:
        """For telling whether the model has changed. Another model is refused by name."""
        if not (record := self._earlier()):
            return None
        now = ModelRecord.of(self._setup.name, self._setup.options)
        now.resolved = record.resolved
        refuse_differences(self._folder, record.fixed_settings(), now.fixed_settings())
        known = self._stored()
        versions = sorted({reply.version for reply in known.values() if reply.version})
        answered = ((own, known[key]) for own in requests if (key := _key(own)) in known)
        return Stored(self._session(requests), record, versions, answered)

    def ask(
        self,
        requests: Sequence[Request],
        progress: Progress = lambda _: None,
        dialogue: Dialogue = one_turn,
    ) -> Answers:
        """Each request needs its own `item_id`. Neighbours should share their opening words.

        Raises:
            RunStoppedError: Some reply is missing. The rest are saved, and the same call goes on.
        """
        with self._session(requests).locked() as session:
            session.open(self._earlier())
            session.model.connect()
            record, stored = session.record, self._stored()
            self._save(record)
            writer = PartWriter(self._folder / _REPLIES, _SCHEMA)
            source = _Questions(requests, dialogue, stored, writer, progress, record.simulated)
            with session.asking(self._save):
                try:
                    session.drive(source, has_replies=bool(stored))
                finally:
                    writer.write(len(writer.rows))
                    writer.merge()
        if failed := [(i, r) for i, r in source.finished.items() if r.finish == "error"]:
            raise RunStoppedError(
                f"{counted(len(failed), 'question')} ended in an error, such as {failed[0][0]} "
                f"({failed[0][1].error})."
            )
        return Answers([source.finished[request.item_id] for request in requests], record)

    def _session(self, requests: Sequence[Request]) -> Session:
        setup = self._setup._replace(scores_only=any(not r.max_tokens for r in requests))
        return Session(setup, self._folder, self._ledger)

    def _earlier(self) -> ModelRecord | None:
        path = self._folder / _MODEL
        if not (path.exists() and part_files(self._folder / _REPLIES)):
            return None
        try:
            return ModelRecord.model_validate_json(read_text(path))
        except ValueError:
            raise InputError(f"{path} is damaged. Restore it, or give a new --out.") from None

    def _save(self, record: ModelRecord) -> None:
        write_whole(self._folder / _MODEL, record.model_dump_json(indent=1))

    def _stored(self) -> dict[str, Reply]:
        try:
            rows = scan_parts(part_files(self._folder / _REPLIES), _SCHEMA).collect()
        except pl.exceptions.PolarsError as error:
            raise InputError(
                f"Cannot read the replies in {self._folder}: {first_line(error)}. "
                "Restore the damaged file, or give a new --out."
            ) from None
        return {
            row["key"]: reply_from(row, row["logprobs"] and tuple(row["logprobs"]))
            for row in rows.iter_rows(named=True)
        }


def _key(request: Request) -> str:
    """Stored keys depend on this list. Append a new field only to the requests that set it."""
    named = [
        request.item_id,
        request.step,
        [[message.role, message.content] for message in request.messages],
        request.labels,
        request.scored,
        request.max_tokens,
        request.field,
        None,
    ]
    return blake2b(json.dumps(named).encode(), digest_size=12).hexdigest()


def _advanced(request: Request, dialogue: Dialogue, known: Mapping[str, Reply]) -> Request | Reply:
    return follow(dialogue, request, lambda turn: known.get(_key(turn)))


class _Questions:
    def __init__(
        self,
        requests: Sequence[Request],
        dialogue: Dialogue,
        stored: Mapping[str, Reply],
        writer: PartWriter,
        progress: Callable[[int], None],
        show_facts: bool,
    ) -> None:
        self._requests = {r.item_id: r if show_facts else r._replace(facts=None) for r in requests}
        if len(self._requests) < len(requests):
            raise ValueError("Two requests share an item_id.")
        self._dialogue, self._known, self._writer = dialogue, dict(stored), writer
        self._progress = progress
        self._ready: deque[Request] = deque()
        self._flushed = time.monotonic()
        self.finished: dict[str, Reply] = {}
        for item_id in self._requests:
            self._advance(item_id)
        progress(len(self.finished))

    def take(self) -> list[Request]:
        return [self._ready.popleft() for _ in range(min(_ASKED_TOGETHER, len(self._ready)))]

    def set_id(self, request: Request) -> str:
        return request.item_id

    def record(self, request: Request, reply: Reply) -> None:
        self._known[key := _key(request)] = reply
        if reply.finish != "error":
            logprobs = list(reply.logprobs) if reply.logprobs else None
            row = {"key": key, "item_id": request.item_id, "logprobs": logprobs}
            self._writer.add([reply._asdict() | row])
        if time.monotonic() - self._flushed > _FLUSH_SECONDS:
            self._writer.write(len(self._writer.rows))
            self._flushed = time.monotonic()
        self._advance(request.item_id)
        self._progress(len(self.finished))

    def _advance(self, item_id: str) -> None:
        step = _advanced(self._requests[item_id], self._dialogue, self._known)
        if isinstance(step, Request):
            self._ready.append(step)
        else:
            self.finished[item_id] = step
