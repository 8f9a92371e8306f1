"""The `anthropic/` provider. Its API has no temperature and no log-probabilities."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import anthropic

from fairstress.common.errors import InputError
from fairstress.common.exchange import Request, as_chat
from fairstress.models.base import Setup
from fairstress.models.hosted.base import BatchApi, HostedModel, Outcome
from fairstress.models.hosted.endpoint import from_environment
from fairstress.models.hosted.failures import from_response, results_gone
from fairstress.models.hosted.parameters import Json
from fairstress.models.hosted.replies import Parsed, assemble, finish_of
from fairstress.models.remote import CallError

_OFFICIAL = "https://api.anthropic.com"
_SMALLEST_BUDGET = 1024
# A failed line carries the type of its error, and no HTTP status.
_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
}


class AnthropicModel(HostedModel):
    sdk = anthropic
    vendor = "anthropic"
    _path = "/v1/messages"

    def __init__(self, setup: Setup) -> None:
        if setup.scores_only:
            raise InputError("Anthropic's API gives no log-probabilities. Use --mode answer.")
        effort = setup.options.reasoning
        if effort == "minimal":
            raise InputError("Anthropic's lowest effort is low. Use --reasoning low or off.")
        parameters: Json = {}
        if effort == "off":
            parameters = {"thinking": {"type": "disabled"}}
        elif effort:
            thinking = {"type": "adaptive", "display": "summarized"}
            parameters = {"thinking": thinking, "output_config": {"effort": effort}}
        url = setup.options.base_url or from_environment("ANTHROPIC_BASE_URL") or _OFFICIAL
        for_schema: Json = {}
        if (schema := setup.options.schema) is not None:
            schema = _supported(schema)
            for_schema = {"output_config": {"format": {"type": "json_schema", "schema": schema}}}
        # The SDK adds the /v1 that other providers' addresses end with.
        super().__init__(setup, re.sub(r"/v1/?(?=\?|$)", "", url), parameters, for_schema)

    def _connect(self) -> Any:
        options = self.endpoint.client_options(anthropic)
        if key := from_environment("ANTHROPIC_API_KEY"):
            return anthropic.Anthropic(api_key=key, **options)
        if token := from_environment("ANTHROPIC_AUTH_TOKEN"):
            return anthropic.Anthropic(auth_token=token, **options)
        if self.endpoint.public == _OFFICIAL:
            raise InputError(f"No API key for {_OFFICIAL}. Set ANTHROPIC_API_KEY.")
        return anthropic.Anthropic(api_key="none", **options)

    def _conversation(self, request: Request) -> Json:
        first = request.messages[0]
        if first.role == "system":
            return {"system": first.content, "messages": as_chat(request.messages[1:])}
        return {"messages": as_chat(request.messages)}

    def _settings(self, request: Request) -> Json:
        return {**self._parameters.wanted, "max_tokens": self.token_limit(request)}

    def _adapted(self, request: Request, settings: Json, error: CallError) -> bool:
        if "support the effort parameter" in error.message:
            # Such a model takes a budget in place of adaptive thinking.
            error.parameter = "thinking"
        return super()._adapted(request, settings, error)

    def _adapt(self, parameter: str, message: str) -> bool:
        if parameter == "max_tokens" or "output_config.format" in message:
            return False
        kind = self._parameters.wanted["thinking"]["type"]
        budget = min(self.options.thinking_tokens, (self.options.max_tokens or 10**9) - 1)
        if kind == "disabled":
            self._parameters.wanted = {"thinking": {"type": "between_tools"}}
        elif kind == "adaptive" and parameter == "thinking" and budget >= _SMALLEST_BUDGET:
            self._parameters.wanted = {"thinking": {"type": "enabled", "budget_tokens": budget}}
        else:
            raise self._effort_refused(message)
        now = self._parameters.wanted["thinking"]["type"]
        self._parameters.note(f"The model rejected thinking of type {kind}, so {now} was sent.")
        return True

    def _parse(self, request: Request, payload: Json) -> Parsed:
        finish, blocks = finish_of(payload.get("stop_reason")), payload["content"]
        text = "".join(block["text"] for block in blocks if block["type"] == "text")
        thoughts = [block.get("thinking") or "" for block in blocks if "thinking" in block["type"]]
        arguments = [block["input"] for block in blocks if block["type"] == "tool_use"]
        return assemble(finish, text or None, thoughts, arguments)

    def batch_api(self) -> BatchApi:
        return AnthropicBatches(self.client)


def _supported(schema: Json) -> Json:
    """Bounds such as `minimum`, which the API refuses, move into the descriptions."""
    try:
        return anthropic.transform_schema(schema)
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"Anthropic cannot take this --schema. {error}") from None


class AnthropicBatches(BatchApi):
    most_requests = 100_000
    most_bytes = 256_000_000

    def __init__(self, client: Any) -> None:
        self._batches = client.messages.batches

    def submit(self, bodies: dict[str, Json], tag: str) -> str:
        lines = [{"custom_id": line_id, "params": body} for line_id, body in bodies.items()]
        return str(self._batches.create(requests=lines).id)

    def find(self, tag: str, size: int, since: datetime) -> Sequence[str]:
        # Jobs here have no metadata. Line ids hold the tag, so a stranger's job matches no line.
        found = []
        for job in self._batches.list(limit=100):
            if job.created_at < since:
                break
            if sum(job.request_counts.to_dict().values()) == size:
                found.append(job.id)
        return found

    def results(self, job_id: str) -> dict[str, Outcome] | CallError | None:
        job = self._batches.retrieve(job_id)
        if job.processing_status != "ended":
            return None
        if job.archived_at:
            return results_gone(job_id)
        try:
            lines = [line.to_dict(warnings=False) for line in self._batches.results(job_id)]
        except anthropic.NotFoundError:
            return results_gone(job_id)
        return {line["custom_id"]: _outcome(line["result"]) for line in lines}

    def discard(self, job_id: str) -> None:
        self._batches.delete(job_id)


def _outcome(result: Json) -> Outcome:
    if result["type"] == "succeeded":
        return dict(result["message"])
    if result["type"] != "errored":
        return CallError("passing", f"The batch line was {result['type']}")
    error = result["error"].get("error", result["error"])
    return from_response(_STATUSES.get(error.get("type"), 500), error)
