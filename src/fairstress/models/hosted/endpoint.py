"""Where requests go, and the secrets that travel with them."""

import logging
import os
import ssl
import time
import weakref
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from http.cookiejar import DefaultCookiePolicy
from ipaddress import ip_address
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import httpx2

from fairstress.common.errors import InputError
from fairstress.common.safe_text import HIDDEN
from fairstress.models.hosted.failures import unreachable
from fairstress.models.http_settings import substituted
from fairstress.models.options import Delivery
from fairstress.models.remote import CallError
from fairstress.models.secrets import (
    Secrets,
    digest,
    lasting,
    looks_like_a_token,
    masked,
    secrets_in_fields,
    secrets_in_header,
)
from fairstress.models.waiting import late, within

_KEY_VARIABLES = (
    "OPENAI_API_KEY",
    "AZURE_OPENAI_API_KEY",
    "AZURE_OPENAI_AD_TOKEN",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
)
_VENDORS = ("openai", "anthropic")
_PUBLIC_QUERY = {"api-version"}
_LOGS = ("httpx2", "anthropic._base_client", "inspect_ai.model._providers.util.hooks")
"""These log whole URLs or bodies, which a caller's logging may print."""


def from_environment(name: str) -> str | None:
    """Without the line break that often comes with a pasted key."""
    return os.environ.get(name, "").strip() or None


def _environment_headers(vendor: str) -> list[tuple[str, str]]:
    """Those that the vendor's SDK adds by itself."""
    lines = os.environ.get(f"{vendor.upper()}_CUSTOM_HEADERS", "").splitlines()
    return [(name.strip(), value) for name, _, value in (line.partition(":") for line in lines)]


class Endpoint:
    def __init__(self, url: str, delivery: Delivery, fields: Mapping[str, Any] = {}) -> None:
        """`fields` are the user's own part of each request's body."""
        try:
            parts = urlsplit(url.strip())
            port = f":{parts.port}" if parts.port else ""
        except ValueError:
            parts, port = urlsplit(""), ""
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise InputError("The base URL is not a web address. Write it as http://HOST:PORT/v1.")
        self.host = parts.hostname
        self.url = parts._replace(query="", fragment="").geturl()
        self._query = parse_qsl(parts.query, keep_blank_values=True)
        self._delivery = delivery
        headers = [*delivery.headers.items()]
        headers += [header for vendor in _VENDORS for header in _environment_headers(vendor)]
        query = [pair for pair in self._query if pair[0] not in _PUBLIC_QUERY]
        given = [(name, value.strip()) for name, value in headers + query]
        login = [unquote(part or "") for part in (parts.username, parts.password)]
        secrets = [
            *(from_environment(name) or "" for name in _KEY_VARIABLES),
            *(secret for name, value in given for secret in secrets_in_header(name, value)),
            *secrets_in_fields(dict(fields)),
            *substituted(url),
            *login,
            b64encode(":".join(login).encode()).decode(),
            *(unquote(part) for part in parts.path.split("/") if looks_like_a_token(part)),
        ]
        # Any value may be a secret under a name that does not say so.
        self.secrets = Secrets(secrets, private=[value for _, value in given])
        host = f"[{self.host}]" if ":" in self.host else self.host
        # One variable may hold the whole address, and a user must still be told its host.
        paths = [urlsplit(own).path.strip("/") if "://" in own else own for own in substituted(url)]
        path = self.secrets.scrub(masked(parts.path, paths).rstrip("/"))
        self.public = f"{parts.scheme}://{host}{port}{path}"

    @property
    def on_loopback(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def shown(self, route: str = "") -> str:
        """The address of a request, with its query's names."""
        route, _, own_query = route.partition("?")
        pairs = [f"{n}={v if n in _PUBLIC_QUERY else HIDDEN}" for n, v in self._query]
        query = self.secrets.scrub("&".join(filter(None, [own_query, *pairs])))
        return f"{self.public}{route}?{query}".removesuffix("?")

    def header_names(self, vendor: str) -> list[str]:
        return [
            *self._delivery.headers,
            *(name for name, _ in _environment_headers(vendor) if name),
        ]

    def routing(self, vendor: str) -> str:
        """A hash of the headers and the query, either of which may choose what answers."""
        given = [*self._delivery.headers.items(), *_environment_headers(vendor)]
        kept = {(name.lower(), lasting(name, value)) for name, value in given if name}
        kept |= {(f"?{name}", lasting(name, value)) for name, value in self._query}
        return digest(sorted((name, value.strip()) for name, value in kept if value != HIDDEN))

    def http_client(self, make: Callable[..., Any], **options: Any) -> Any:
        bundle = self._delivery.ca_bundle
        try:
            trust = ssl.create_default_context(cafile=bundle) if bundle else True
        except OSError:
            raise InputError(f"--ca-bundle {bundle} is not a readable PEM file.") from None
        try:
            client = make(verify=trust, **options)
        except (ImportError, ValueError) as error:
            why = "is of a kind that is not known"
            if isinstance(error, ImportError):
                why = "is a SOCKS proxy, which needs: pip install socksio"
            raise InputError(
                f"The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY {why}. Or unset it."
            ) from None
        self.guard(client)
        return client

    def client_options(self, sdk: Any) -> dict[str, Any]:
        """What both SDKs' clients take. Retrying is the scheduler's job, not theirs."""
        if len(dict(self._query)) < len(self._query):
            raise InputError(
                "The base URL's query gives a name twice, and only its last value would be sent. "
                "Keep one, or reach the server through http/."
            )
        return {
            "base_url": self.url,
            "max_retries": 0,
            "default_headers": self._delivery.headers,
            "default_query": dict(self._query),
            "http_client": self.http_client(sdk.DefaultHttpxClient),
        }

    def guard(self, client: Any) -> None:
        """Keep an HTTP client from logging a secret, and from holding cookies."""
        # A server's session would carry one prompt over into the next.
        client.cookies.jar.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        hide = partial(_hide_in_log, httpx2.URL(self.url).netloc, self.public, self.secrets)
        for log in map(logging.getLogger, _LOGS):
            log.addFilter(hide)
            weakref.finalize(client, log.removeFilter, hide)

    def fetch(self, seconds: float, send: Callable[[], httpx2.Response]) -> httpx2.Response:
        """The whole of the response that `send` opens as a stream, or a `CallError`.

        An HTTP client's own timeout bounds only each wait for bytes.
        """
        deadline = time.monotonic() + seconds

        def read() -> httpx2.Response:
            body = bytearray()
            with closing(send()) as head:
                for chunk in head.iter_bytes():
                    # Hanging up frees the connection, and tells the server to stop.
                    if time.monotonic() > deadline:
                        raise late(seconds)
                    body += chunk
            # The body has been decompressed.
            head.headers.pop("content-encoding", None)
            return httpx2.Response(
                head.status_code, headers=head.headers, content=bytes(body), request=head.request
            )

        try:
            return within(seconds, read)
        except httpx2.RequestError as error:
            raise unreachable(error) from None
        except CallError:
            raise
        except Exception as error:
            # Only its scrubbed text travels on: the original may hold the URL or a header.
            raise RuntimeError(self.secrets.scrub(f"{type(error).__name__}: {error}")) from None


def _hide_in_log(netloc: bytes, public: str, secrets: Secrets, record: logging.LogRecord) -> bool:
    if isinstance(record.args, tuple):
        record.args = tuple(
            public if isinstance(each, httpx2.URL) and each.netloc == netloc else each
            for each in record.args
        )
    if (safe := secrets.scrub(said := record.getMessage())) != said:
        record.msg, record.args = safe, ()
    return True
