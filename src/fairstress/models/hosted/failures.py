"""Sorts what went wrong with a call by what should happen next."""

import json
import math
import re
import ssl
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from fairstress.common.exchange import Message, Request
from fairstress.models.remote import CallError, Kind, error_chain

_NO_CREDIT = re.compile(
    r"insufficient_quota|credit_balance|spend_limit|billing_(?:not_active|error|hard_limit)"
    r"|credit balance is too low|reached your specified .*usage limits"
)
_FILTERED = {"invalid_prompt", "content_policy_violation", "content_filter"}
_FILTER_WORDING = re.compile(r"content (?:filter|management|policy)|\bflagged\b", re.IGNORECASE)
# The model behind a gateway may finish, and bill, after the gateway has given up.
_GATEWAY_TIMEOUTS = (408, 502, 504, 524)
_NO_MODEL = {"model_not_found", "DeploymentNotFound"}
_PROXY = "The proxy refuses these requests. Check its login in HTTPS_PROXY or HTTP_PROXY."
_A_MINUTE = re.compile(r"tokens per min|\bTPM\b", re.IGNORECASE)
_FORBIDDEN = "The server forbids these requests. Check the key, its access and any firewall."


@contextmanager
def as_call_errors(sdk: Any) -> Iterator[None]:
    """Turn whatever a call through this vendor's SDK raises into a `CallError`."""
    try:
        yield
    except sdk.APIStatusError as error:
        raise from_response(error.status_code, error.body, error.response.headers) from None
    except (sdk.APIConnectionError, httpx2.RequestError) as error:
        raise unreachable(error) from None
    except (json.JSONDecodeError, UnicodeDecodeError, sdk.APIError):
        raise malformed() from None


def from_response(status: int, body: Any, headers: Mapping[str, str] | None = None) -> CallError:
    details = _details(body)
    said = _said(details)
    # A router passes its backend's error on inside its own.
    if isinstance(metadata := details.get("metadata"), dict) and metadata.get("raw"):
        cause = _details(_decoded(metadata["raw"]))
        said = f"{said}: {metadata.get('provider_name') or 'the backend'} says: {_said(cause)}"
        details = details | cause
    error = _sorted(status, said, details, headers or {})
    error.status = status
    return error


def _details(body: Any) -> dict[str, Any]:
    """Both vendors, and the servers that imitate them, nest the details under `error`."""
    if isinstance(body, list) and body:
        return _details(body[0])
    if isinstance(body, dict):
        return _details(body["error"]) if body.get("error") else body
    return {"message": body}


def _decoded(raw: Any) -> Any:
    try:
        return json.loads(raw)
    except (TypeError, ValueError):
        return raw


def _said(details: Mapping[str, Any]) -> str:
    said = details.get("message") or details.get("detail") or details.get("code")
    return str(said or "no details")


def _sorted(
    status: int, said: str, details: Mapping[str, Any], headers: Mapping[str, str]
) -> CallError:
    names = {str(details.get("type")), str(details.get("code"))}
    message, parameter = f"HTTP {status}: {said}", str(details.get("param") or "")
    if _NO_CREDIT.search(" ".join([*names, said])):
        return by_status(402, message, headers)
    if names & _FILTERED or (status in (400, 403) and _FILTER_WORDING.search(said)):
        return CallError("blocked", message)
    if status == 404 or names & _NO_MODEL:
        return CallError("unknown_model", message)
    if status == 413 and _A_MINUTE.search(said):
        # Groq's limit counts the room for the reply, and what the minute has used so far.
        return CallError("passing", message, retry_after=retry_after(headers))
    return by_status(status, message, headers, parameter)


def by_status(
    status: int, message: str, headers: Mapping[str, str], parameter: str = ""
) -> CallError:
    """What holds for any service, whatever words its errors use."""
    if status == 402:
        return CallError("fatal", f"The account is out of quota or credit. Top it up. ({message})")
    if status == 407:
        return CallError("fatal", f"{_PROXY} ({message})")
    if status == 401:
        return CallError("fatal", f"The server refused the API key. Check the key. ({message})")
    if status == 403:
        return CallError("fatal", f"{_FORBIDDEN} ({message})", parameter=parameter)
    if status in (408, 409, 429) or status >= 500:
        kind: Kind = "throttled" if status in (429, 529) else "passing"
        wait = retry_after(headers)
        return CallError(kind, message, retry_after=wait, maybe_billed=status in _GATEWAY_TIMEOUTS)
    return CallError("rejected", message, parameter=parameter)


def wrapped_in_success(holder: Mapping[str, Any]) -> CallError:
    """Some gateways put a failure in the `error` of a 200, or of its choice."""
    code = _details(holder["error"]).get("code")
    return from_response(code if isinstance(code, int) and 400 <= code < 600 else 502, dict(holder))


def harmless(request: Request) -> Request:
    """If this gets a reply where the request got a 403, only that prompt was forbidden."""
    system = (Message("system", "Be brief."),) if request.messages[0].role == "system" else ()
    return request._replace(messages=(*system, Message("user", "Reply with the word OK.")))


def prompt_forbidden(error: CallError) -> CallError:
    return CallError("blocked", error.message.replace(_FORBIDDEN, "Only this prompt is forbidden."))


def results_gone(job_id: str) -> CallError:
    said = f"The results of batch {job_id} had expired or been deleted, so it was asked again."
    return CallError("passing", said, maybe_billed=True)


def malformed() -> CallError:
    return CallError("passing", "The response was not the JSON of a reply", maybe_billed=True)


def unreachable(error: BaseException) -> CallError:
    causes = error_chain(error)
    if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
        return CallError("fatal", "The server's certificate is not trusted. Pass --ca-bundle FILE.")
    if proxy := next((cause for cause in causes if isinstance(cause, httpx2.ProxyError)), None):
        if str(proxy).startswith("5"):
            return CallError("passing", f"The proxy could not reach the server ({proxy})")
        return CallError("fatal", f"{_PROXY} ({proxy})")
    never_sent = any(isinstance(c, httpx2.ConnectError | httpx2.ConnectTimeout) for c in causes)
    what = "Could not connect" if never_sent else "The connection timed out or dropped"
    return CallError(
        "passing", f"{what} ({type(causes[-1]).__name__})", maybe_billed=not never_sent
    )


def retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        try:
            seconds = float(headers[name]) * unit
        except (KeyError, ValueError):
            continue
        if math.isfinite(seconds):
            return max(seconds, 0.0)
    try:
        moment = parsedate_to_datetime(headers["retry-after"])
    except (KeyError, ValueError):
        return None
    return max((moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)
