"""`http/NAME`: one request for each prompt.

Every value from the environment is hidden. Only a credential may also change when a run resumes.
"""

import json
import re
import time
import weakref
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

import httpx2

from fairstress.common.errors import InputError
from fairstress.common.exchange import Reply, Request, as_chat
from fairstress.common.safe_text import HIDDEN
from fairstress.models.base import Setup, query_and_document
from fairstress.models.hosted.endpoint import Endpoint
from fairstress.models.hosted.failures import by_status, retry_after
from fairstress.models.hosted.http_reply import Received
from fairstress.models.http_settings import (
    CONVERSATION,
    REQUEST_ID,
    HttpSettings,
    encoded,
    filled,
    media_type,
    outline,
    slots_in,
    slots_of,
    substituted,
    texts_in,
    with_texts,
)
from fairstress.models.remote import CallError, RemoteModel
from fairstress.models.secrets import credentials_in, digest, holds_a_credential, lasting, masked

_TIMEOUT = 120.0
_JSON = "application/json"
_PUBLIC_HEADERS = ("content-type", "accept")
_SESSION = re.compile(r"(session|conversation|thread|chat)[_-]?id", re.IGNORECASE)
_FIRST_POLL, _LONGEST_POLL = 0.05, 5.0


class HttpModel(RemoteModel):
    # A service may well turn away several cases for what they hold.
    rejections_at_first = 10

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        assert setup.options.http
        self._http = http = setup.options.http
        self._columns, self._earlier = setup.columns, setup.resolved
        self._slots = slots_in(http.body)
        self._headers = httpx2.Headers({"Content-Type": _JSON})
        for given in (http.headers, setup.delivery.headers):
            self._headers.update({name: value.strip() for name, value in given.items()})
        self._kind = media_type(self._headers)
        private = {n: v for n, v in self._headers.items() if n not in _PUBLIC_HEADERS}
        delivery = setup.delivery.model_copy(update={"headers": private})
        self._endpoint = Endpoint(http.url, delivery)
        self._on_loopback, self._secrets = self._endpoint.on_loopback, self._endpoint.secrets
        self._secrets.add(_secrets_in(http))
        self._timeout = setup.delivery.timeout or _TIMEOUT
        self.destination = self._endpoint.public
        self._answered = False
        self._cookies: dict[int, httpx2.Cookies] = {}
        """What the service had set by the end of each turn, by the hash of its messages."""

    def resolved(self) -> dict[str, Any]:
        http = self._http
        given = [*http.headers.items(), *self.delivery.headers.items()]
        headers = {name.lower(): lasting(name, value).strip() for name, value in given}
        url = _url_digest(http)
        # The hash decides: an earlier version may have hidden less of the same address.
        earlier = self._earlier if self._earlier.get("URL") == url else {}
        return {
            "endpoint": earlier.get("endpoint", self.destination),
            "URL": url,
            "HTTP method": http.method,
            "headers": digest({name: value for name, value in headers.items() if value != HIDDEN}),
            "body": digest(with_texts(http.body, lasting)),
            "reply path": http.reply,
            "version path": http.version,
            "error path": http.error,
            "response id path": http.response_id,
            "case columns": self._columns,
        }

    def notes(self) -> list[str]:
        notes = [
            f"Every request has the same {key}, so the service may remember earlier prompts. If it "
            "does, send {request_id} there."
            for key, text in texts_in(self._http.body)
            if _SESSION.fullmatch(key) and text and not slots_of(text)
        ]
        if not (self._slots & {"prompt", "messages"} or self._http.reranks):
            notes.append(
                f"The endpoint was sent only these fields: {', '.join(sorted(self._slots))}. "
                "A prompt that is shown with these results may hold more."
            )
        return notes

    def connect(self) -> None:
        self._client = self._endpoint.http_client(
            httpx2.Client,
            timeout=self._timeout,
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
        )
        weakref.finalize(self, self._client.close)

    def describe_request(self, request: Request) -> str:
        headers = [
            f"{name.decode()}: "
            f"{value.decode() if name.decode().lower() in _PUBLIC_HEADERS else HIDDEN}"
            for name, value in self._headers.raw
        ]
        body, values = _masked_body(self._http.body), self._values(request)
        shown = encoded(body, values, self._kind).get("content")
        if shown is None or self._kind.endswith("json"):
            shown = json.dumps(filled(body, values), indent=2, ensure_ascii=False)
        return "\n".join([f"{self._http.method} {self._endpoint.shown()}", *headers, "", shown])

    def stored_body(self, request: Request, headings: Collection[str]) -> str:
        """The JSON that is sent, less any secret and the cells under a case file's `headings`."""
        left = {*headings, REQUEST_ID}
        return json.dumps(filled(outline(self._http.body), self._values(request), left))

    def _values(self, request: Request) -> dict[str, Any]:
        """A run's body has been checked by now. A study's own questions are checked here."""
        # New for each attempt, or a service that knows the id would replay its failure.
        fresh = {REQUEST_ID: str(uuid4())}
        if self._http.reranks:
            query, document = query_and_document(request)
            return fresh | {"query": query, "document": document}
        parts = request.parts or {}
        turns = [message for message in request.messages if message.role != "system"]
        system = [message.content for message in request.messages if message.role == "system"]
        whole = "messages" in self._slots or (
            len(turns) == 1
            and (not system or "system" in self._slots)
            and ("prompt" in self._slots or parts)
        )
        if not whole or self._slots - CONVERSATION - parts.keys():
            raise InputError(
                "These questions are whole conversations, with no parts. Give http.body "
                "{messages}, or {prompt} and {system}, and no other slot."
            )
        return {
            **parts,
            **fresh,
            "prompt": turns[-1].content,
            "system": "\n\n".join(system),
            "messages": as_chat(turns if "system" in self._slots else request.messages),
        }

    def send(self, request: Request) -> Reply:
        cookies = httpx2.Cookies(self._cookies.get(hash(request.messages[:-2])))
        received = self._exchange(request, cookies)
        parts = request.parts or {}
        try:
            reply = received.reply([parts[slot] for slot in self._slots & parts.keys()])
        except CallError as error:
            if self._answered:
                raise
            raise InputError(self.explain(error)) from None
        self._answered = True
        if cookies and "messages" in self._slots:
            self._cookies[hash(request.messages)] = cookies
        return reply

    def _exchange(self, request: Request, cookies: httpx2.Cookies) -> Received:
        """The request; and if the service only queues it, a look at its job until that is done."""
        values = self._values(request)
        body = encoded(self._http.body, values, self._kind)
        headers = [
            (name, value.replace(b"{request_id}", values[REQUEST_ID].encode()))
            for name, value in self._headers.raw
        ]
        untyped = [(name, value) for name, value in headers if name.lower() != b"content-type"]
        # The client names a multipart body's boundary in the type.
        own = untyped if "files" in body else headers
        deadline, pause = time.monotonic() + self._timeout, _FIRST_POLL
        url, job = httpx2.URL(self._http.url.strip()), None
        response = self._fetch(self._timeout, cookies, self._http.method, url, headers=own, **body)
        while True:
            status, said = response.status_code, f"HTTP {response.status_code}: {response.text}"
            moved = job is not None and response.is_redirect
            if not (response.is_success or moved):
                raise self._failure(response, said)
            received = Received(self._http, response, request.labels)
            if received.is_failure():
                raise CallError(
                    "passing", f"The service reports a failure. {said}", maybe_billed=True
                )
            if not (status == 202 or moved or received.is_under_way(polling=job is not None)):
                return received
            job = _job_address(url, response) or job
            if job is None:
                raise CallError(
                    "passing" if self._answered else "fatal",
                    "The service only queues the request, and gives no Location to follow. Point "
                    f"http.url at a route that waits for the decision. ({said})",
                    maybe_billed=True,
                )
            wait = 0 if moved else retry_after(response.headers) or pause
            if (left := deadline - time.monotonic() - wait) <= 0:
                late = f"The job was not done in time: --timeout allows {self._timeout:g} s"
                raise CallError("passing", late, maybe_billed=True)
            time.sleep(wait)
            pause = min(pause * 2, _LONGEST_POLL)
            response = self._fetch(left, cookies, "GET", job, headers=untyped)

    def _fetch(
        self, seconds: float, cookies: httpx2.Cookies, method: str, url: httpx2.URL, **fields: Any
    ) -> httpx2.Response:
        call = self._client.build_request(method, url, **fields)
        cookies.set_cookie_header(call)
        response = self._endpoint.fetch(seconds, partial(self._client.send, call, stream=True))
        cookies.extract_cookies(response)
        return response

    def _failure(self, response: httpx2.Response, said: str) -> CallError:
        """Every service words its errors in its own way, so only the status counts."""
        status = response.status_code
        if response.is_redirect:
            return CallError("fatal", f"HTTP {status}: the server redirects. Correct http.url.")
        if status == 403 and self._answered:
            # The token works, so a firewall may object to this one case.
            return CallError("rejected", said)
        hint = "Check http.url. " if status == 404 else ""
        return by_status(status, hint + said, response.headers)


def _job_address(url: httpx2.URL, response: httpx2.Response) -> httpx2.URL | None:
    location = response.headers.get("location") or response.headers.get("operation-location")
    if not location:
        return None
    job = response.url.join(location)
    if (job.scheme, job.host, job.port) != (url.scheme, url.host, url.port):
        raise CallError(
            "fatal",
            f"The service keeps its results at {job.scheme}://{job.netloc.decode()}, and your "
            "headers go to http.url's host alone. Have it give a Location there.",
        )
    return job.copy_with(userinfo=url.userinfo)


def _is_credential(key: str, text: str) -> bool:
    return holds_a_credential(key) and not slots_of(text)


def _secrets_in(http: HttpSettings) -> Iterator[str]:
    """Those that `Endpoint` cannot know of."""
    for text in http.headers.values():
        yield from substituted(text)
    for key, text in texts_in(http.body):
        yield from substituted(text)
        if _is_credential(key, text):
            yield from (text, text.strip().rpartition(" ")[2])


def _masked_body(body: Any) -> Any:
    def mask(key: str, text: str) -> str:
        return HIDDEN if _is_credential(key, text) else masked(text, substituted(text))

    return with_texts(body, mask)


def _url_digest(http: HttpSettings) -> str:
    parts, credentials = urlsplit(http.url.strip()), credentials_in(http.url)
    query = [
        (name, lasting(name, value))
        for name, value in parse_qsl(masked(parts.query, credentials), keep_blank_values=True)
    ]
    return digest([parts.hostname, masked(parts.path, credentials), query])
