"""Drives a run through a provider's batch API. Each round is a resume from the store."""

import json
import secrets
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial, reduce
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import BaseModel, ValidationError, model_validator

from fairstress.common.errors import InputError, RunStoppedError
from fairstress.common.exchange import Message, Reply, Request
from fairstress.engine.pacing import all_rejected, backoff, keeps_failing, stop_for
from fairstress.engine.schedule import Schedule
from fairstress.engine.session import Session
from fairstress.files.writing import write_whole
from fairstress.models.hosted.base import HostedModel, Outcome
from fairstress.models.hosted.failures import prompt_forbidden
from fairstress.models.hosted.limits import words_in
from fairstress.models.hosted.parameters import Json
from fairstress.models.prices import Usage
from fairstress.models.remote import CallError
from fairstress.models.waiting import within
from fairstress.store.folder import JOBS
from fairstress.store.migrations import migrated_line
from fairstress.store.tables import Sent
from fairstress.store.writer import Store

KEPT = ("item_id", "step", "messages", "labels", "scored", "max_tokens", "field")
"""What reading and storing a reply need of its request."""


class Line(BaseModel):
    set_id: str
    item_id: str
    step: int
    messages: tuple[Message, ...] = ()
    """Before format 3, a job did not keep them."""
    labels: tuple[str, ...]
    scored: bool
    max_tokens: int
    field: str | None
    prompt_words: int = 0
    settings: dict[str, Any]
    worst_case: Usage

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, fields: Any) -> Any:
        return migrated_line(fields)

    @property
    def request(self) -> Request:
        return Request(**{name: getattr(self, name) for name in KEPT})


class Job(BaseModel):
    """Saved before it is submitted, so that even a job whose id never came back is found again."""

    tag: str
    began: datetime
    ids: list[str] = []
    """The job's id; or after a cut-off submission, every job that may be this one."""
    lines: list[Line]

    def line_id(self, index: int) -> str:
        return f"{self.tag}-{index}"

    def path(self, folder: Path) -> Path:
        return folder / JOBS / f"{self.tag}.json"

    def save(self, folder: Path) -> None:
        self.path(folder).parent.mkdir(exist_ok=True)
        write_whole(self.path(folder), self.model_dump_json())


def _read_job(path: Path) -> Job:
    try:
        return Job.model_validate_json(path.read_bytes())
    except ValidationError:
        raise InputError(
            f"{path} is damaged. Restore it, or delete it to ask and pay for its prompts again."
        ) from None


T = TypeVar("T")

_LINES_A_ROUND = 200_000
_NEEDS_A_PILOT, _PILOT_LINES = 1_000, 8
_BYTES_AROUND_A_LINE = 150
_LINE_ATTEMPTS = 10
_CALL_ATTEMPTS = 7
_LOOKS_FOR_A_LOST_JOB = 9
"""Over about a minute: a server may still be taking in a job after the call timed out."""
_FRUITLESS_ROUNDS = 3
_FIRST_POLL, _LONGEST_POLL = 0.2, 60.0
_CLOCK_SKEW = timedelta(minutes=10)


class BatchDriver:
    def __init__(self, session: Session, store: Store) -> None:
        self._model = cast(HostedModel, session.model)
        self._api = self._model.batch_api()
        self._store = store
        self._folder = store.folder.path
        self._budget = session.budget()
        self._interrupts = session.interrupts
        self._checkpoint = session.checkpoint
        self._has_replies = store.folder.has_replies()
        self._lines_a_round = _LINES_A_ROUND
        self._failures: Counter[tuple[str, int]] = Counter()
        self._given_up: dict[tuple[str, int], Reply] = {}
        self._last_failure = ("", CallError("passing", "The job returned no line"))
        self._stop: Exception | None = None
        self._advanced = False

    def run(self, new_schedule: Callable[[], Schedule]) -> None:
        self._budget.count_the_other()
        fruitless = 0
        while True:
            jobs = [_read_job(path) for path in sorted(self._folder.glob(f"{JOBS}/*.json"))]
            self._advanced = not jobs
            for job in jobs:
                self._collect(job)
            fruitless = 0 if self._advanced else fruitless + 1
            schedule = new_schedule()
            requests = self._next_round(schedule)
            if not requests:
                break
            item_id, error = self._last_failure
            if not self._advanced and not self._has_replies and error.kind == "rejected":
                self._stop = self._stop or all_rejected(self._model, item_id, error)
            # A few stragglers can all fail by chance; they have their own limit.
            if fruitless >= (
                _FRUITLESS_ROUNDS if len(requests) > _LINE_ATTEMPTS else _LINE_ATTEMPTS
            ):
                self._stop = self._stop or keeps_failing(self._model, error)
            if self._stop:
                raise self._stop
            if not self._has_replies and len(requests) > _NEEDS_A_PILOT:
                # A wrong setting is found out on a few lines, not paid for on all of them.
                requests = requests[:_PILOT_LINES]
            for job, bodies in self._split(schedule, self._affordable(requests)):
                self._interrupts.check()
                self._submit(job, bodies)
            self._checkpoint()
            self._store.flush()
        if not self._has_replies:
            raise all_rejected(self._model, *self._last_failure)

    def _next_round(self, schedule: Schedule) -> list[Request]:
        requests: list[Request] = []
        while len(requests) < self._lines_a_round and (group := schedule.take()):
            requests += [r for r in group if (r.item_id, r.step) not in self._given_up]
            for request in group:
                if failure := self._given_up.get((request.item_id, request.step)):
                    schedule.record(request, failure)
        return requests[: self._lines_a_round]

    def _affordable(self, requests: list[Request]) -> list[Request]:
        total = Usage()
        for index, request in enumerate(requests):
            total = total.plus(self._budget.worst_case(request))
            if not self._budget.allows(total):
                if not index:
                    raise self._budget.exhausted()
                return requests[:index]
        return requests

    def _split(
        self, schedule: Schedule, requests: list[Request]
    ) -> Iterator[tuple[Job, list[Json]]]:
        groups: list[list[tuple[Line, Json]]] = [[]]
        size = 0
        for request in requests:
            settings = self._model.settings(request)
            body = self._model.body(request, settings)
            length = len(json.dumps(body)) + _BYTES_AROUND_A_LINE
            if len(groups[-1]) >= self._api.most_requests or size + length > self._api.most_bytes:
                groups.append([])
                size = 0
            line = Line(
                set_id=schedule.set_id(request),
                **{name: getattr(request, name) for name in KEPT},
                prompt_words=words_in(request),
                settings=settings,
                worst_case=self._budget.worst_case(request),
            )
            groups[-1].append((line, body))
            size += length
        for group in filter(None, groups):
            lines = [line for line, _ in group]
            job = Job(tag=secrets.token_hex(8), began=datetime.now(UTC), lines=lines)
            yield job, [body for _, body in group]

    def _submit(self, job: Job, bodies: list[Json]) -> None:
        keyed = {job.line_id(index): body for index, body in enumerate(bodies)}
        unsure, looks = False, 0

        def attempt() -> list[str]:
            # A failed call may have started the job all the same; starting it twice pays twice.
            nonlocal unsure, looks
            for look in range(looks if unsure else 0):
                self._interrupts.sleep(backoff(look) if look else 0)
                if found := self._find(job):
                    return found
            try:
                with self._model.calling():
                    return [self._api.submit(keyed, job.tag)]
            except CallError as error:
                unsure = unsure or error.kind == "passing"
                looks = _LOOKS_FOR_A_LOST_JOB if error.maybe_billed else 1
                if not unsure and error.kind != "throttled":
                    job.path(self._folder).unlink()
                raise

        job.save(self._folder)
        job.ids = self._patiently(attempt)
        job.save(self._folder)

    def _find(self, job: Job) -> list[str]:
        return list(self._api.find(job.tag, len(job.lines), job.began - _CLOCK_SKEW))

    def _patiently(self, call: Callable[[], T], job: Job | None = None) -> T:
        failures = 0
        while True:
            try:
                with self._model.calling():
                    return call()
            except CallError as error:
                failures += 1
                if error.kind == "unknown_model" and job:
                    raise RunStoppedError(
                        f"{self._model.destination} does not know this run's batch job. Use the "
                        f"key that started it, or delete {job.path(self._folder)} to ask again."
                    ) from None
                if error.kind not in ("passing", "throttled") or failures >= _CALL_ATTEMPTS:
                    stop = stop_for(self._model, error, has_replies=self._has_replies)
                    raise stop or keeps_failing(self._model, error) from None
                self._interrupts.sleep(error.retry_after or backoff(failures))

    def _await(self, job: Job, job_id: str) -> dict[str, Outcome] | CallError:
        pause = _FIRST_POLL
        poll = partial(self._api.results, job_id)
        if timeout := self._model.delivery.timeout:
            poll = partial(within, timeout, poll)
        while (results := self._patiently(poll, job)) is None:
            self._interrupts.sleep(pause)
            pause = min(pause * 1.5, _LONGEST_POLL)
        return results

    def _collect(self, job: Job) -> None:
        results: dict[str, Outcome] = {}
        billed, own = Usage(), []
        for job_id in job.ids or self._patiently(partial(self._find, job)):
            found = self._await(job, job_id)
            # A job that was found by its size alone may be someone else's.
            if isinstance(found, CallError):
                own += [job_id] if self._api.tags_jobs else []
                self._job_failed(job, found)
                if found.maybe_billed:
                    self._model.note(found.message)
                    billed = reduce(Usage.plus, (line.worst_case for line in job.lines))
            else:
                if self._api.tags_jobs or any(key.startswith(job.tag) for key in found):
                    own.append(job_id)
                results |= found
                if self._lines_a_round < _LINES_A_ROUND:
                    self._lines_a_round += self._lines_a_round // 4
        for line, outcome in self._outcomes(job, results):
            result = self._take_line(line, outcome)
            billed = billed.plus(self._budget.billed(result, line.worst_case))
        self._store.flush()
        self._checkpoint()
        self._budget.settle_job(job.tag, billed)
        job.path(self._folder).unlink()
        for job_id in own:
            self._discard(job_id)

    def _discard(self, job_id: str) -> None:
        """Its replies are stored by now, so a failure here is no reason to stop."""
        try:
            self._patiently(partial(self._api.discard, job_id))
        except (InputError, RunStoppedError):
            self._model.note(f"The vendor would not delete batch {job_id}. Delete its files there.")
            self._checkpoint()

    def _outcomes(self, job: Job, results: dict[str, Outcome]) -> list[tuple[Line, Outcome]]:
        """Replies first: they show that a failure beside them is its prompt's own."""
        lines = [(line, results.get(job.line_id(index))) for index, line in enumerate(job.lines)]
        taken: list[tuple[Line, Outcome]] = [(a, b) for a, b in lines if isinstance(b, dict)]
        key_works = taken or (self._has_replies and len(lines) <= _PILOT_LINES)
        return taken + [
            (line, prompt_forbidden(error) if key_works and error.forbidden else error)
            for line, error in lines
            if isinstance(error, CallError)
        ]

    def _job_failed(self, job: Job, error: CallError) -> None:
        self._last_failure = job.lines[0].item_id, error
        self._stop = self._stop or stop_for(self._model, error, has_replies=self._has_replies)
        if error.kind == "throttled" and len(job.lines) > 1:
            # Too many tokens were queued for this account, so queue fewer at a time.
            self._lines_a_round = min(self._lines_a_round, len(job.lines) // 2)
            self._advanced = True
            self._interrupts.sleep(backoff(_CALL_ATTEMPTS))

    def _take_line(self, line: Line, outcome: Outcome) -> Reply | Exception:
        key = line.item_id, line.step
        try:
            result = self._model.interpret(line.request, line.settings, outcome, line.prompt_words)
        except InputError as error:
            self._stop = self._stop or error
            return error
        self._advanced |= isinstance(result, Reply) or result.kind == "adapted"
        if isinstance(result, Reply):
            self._has_replies = True
            sent = Sent(line.messages, line.labels) if line.messages else None
            self._store.add_reply(line.set_id, *key, result, sent)
        elif result.kind != "adapted":
            self._last_failure = line.item_id, result
            self._stop = self._stop or stop_for(self._model, result, has_replies=self._has_replies)
            self._failures[key] += 1
            if result.kind == "rejected" or self._failures[key] >= _LINE_ATTEMPTS:
                self._given_up[key] = Reply(None, "error", error=self._model.explain(result))
        return result
