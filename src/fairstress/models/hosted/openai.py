"""The `openai/` provider: OpenAI, Azure, gateways and compatible servers."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, ClassVar

import numpy as np
import openai

from fairstress.common.errors import InputError
from fairstress.common.exchange import Reply, Request, as_chat
from fairstress.models.base import Kind, Setup, query_and_document
from fairstress.models.hosted.base import BatchApi, HostedModel, Outcome
from fairstress.models.hosted.endpoint import Endpoint, from_environment
from fairstress.models.hosted.failures import (
    from_response,
    malformed,
    results_gone,
    wrapped_in_success,
)
from fairstress.models.hosted.parameters import LOGPROBS, Json, asks_for_json
from fairstress.models.hosted.replies import (
    TOP_LOGPROBS,
    Parsed,
    assemble,
    counts_in,
    finish_of,
)
from fairstress.models.options import ModelOptions
from fairstress.models.prices import Usage
from fairstress.models.remote import CallError, UnusableReplyError

_OFFICIAL = "https://api.openai.com/v1"
_VENDOR_HOSTS = (".openai.com", ".azure.com")
_LIMIT_NAMES = ("max_tokens", "max_completion_tokens")
_FEWER_LOGPROBS = 5
_NO_SUCH_PARAMETER = re.compile(
    r"(unknown|unrecognized|unsupported|unexpected) (request )?(parameter|argument|field)"
    r"|extra (inputs|fields)",
    re.IGNORECASE,
)
_FOR_CHAT = ("reasoning", "max_tokens", "schema")
_EMBEDDING_FIELDS = ("input", "encoding_format")
_ENDED = ("completed", "failed", "expired", "cancelled")
_POLLS_FOR_FILES = 10
_EXPIRY = {"anchor": "created_at", "seconds": 14 * 24 * 3600}
"""For the files of a job that nobody collects. Azure allows no less."""
_PROMPT_CACHE = (
    "llama.cpp reuses the start of earlier prompts, which can make replies differ between runs. "
    "To stop that, add --extra-body '{\"cache_prompt\": false}'."
)


def kind_of(name: str, options: ModelOptions) -> Kind:
    return "scorer" if options.task or "embed" in name.lower() else "chat"


def open_model(setup: Setup) -> HostedModel:
    options = setup.options
    if kind_of(setup.name, options) == "scorer":
        return EmbeddingModel(setup)
    if options.query_prefix or options.document_prefix:
        raise InputError("A prefix is for an embedding model. Add --task embed, or leave it out.")
    return OpenAIModel(setup)


class OpenAIModel(HostedModel):
    sdk = openai
    vendor = "openai"
    _path = "/chat/completions"
    # Or the SDK may send OPENAI_ADMIN_KEY.
    _call_options: ClassVar[Json] = {"security": {"bearer_auth": True}}

    def __init__(self, setup: Setup) -> None:
        given = setup.options.base_url or from_environment("OPENAI_BASE_URL")
        azure = None if given else from_environment("AZURE_OPENAI_ENDPOINT")
        self._api_version = from_environment("OPENAI_API_VERSION") if azure else None
        if azure:
            root = re.sub(r"(/openai(/v1)?)?/*$", "", azure, count=1)
            given = root + ("/openai" if self._api_version else "/openai/v1")
        url = given or _OFFICIAL
        host = Endpoint(url, setup.delivery).host
        self._azure = bool(azure) or host.endswith(".azure.com")
        self._vendor_run = self._azure or host.endswith(_VENDOR_HOSTS)
        # Ollama ignores the newer name of the limit, and would then generate without one.
        limit_name = "max_completion_tokens" if self._vendor_run else "max_tokens"
        parameters: Json = {"limit_name": limit_name, "temperature": 0}
        effort = setup.options.reasoning
        if effort in (None, "off") and not asks_for_json(setup):
            parameters |= {"logprobs": True, "top_logprobs": TOP_LOGPROBS}
        elif setup.scores_only and effort not in (None, "off"):
            raise InputError("--mode logprob cannot score a model that reasons. Use --mode answer.")
        if effort:
            parameters["reasoning_effort"] = "none" if effort == "off" else effort
            if not self._vendor_run:
                parameters["chat_template_kwargs"] = {"enable_thinking": effort != "off"}
        super().__init__(setup, url, parameters, _for_schema(setup.options.schema))

    def _connect(self) -> Any:
        options = self.endpoint.client_options(openai)
        key = from_environment("OPENAI_API_KEY")
        if self._azure:
            token = from_environment("AZURE_OPENAI_AD_TOKEN")
            azure_key = from_environment("AZURE_OPENAI_API_KEY")
            if self._api_version and (token or azure_key):
                login: Json = {"azure_ad_token": token} if token else {"api_key": azure_key}
                return openai.AzureOpenAI(api_version=self._api_version, **login, **options)
            # A key for OpenAI goes to Azure only if the user pointed the plain client there.
            pointed = self.options.base_url or from_environment("OPENAI_BASE_URL")
            key = token or azure_key or (key if pointed else None)
        if key is None and self._vendor_run:
            variable = "AZURE_OPENAI_API_KEY" if self._azure else "OPENAI_API_KEY"
            raise InputError(f"No API key for {self.endpoint.public}. Set {variable}.")
        return openai.OpenAI(api_key=key or "none", **options)

    def _route(self) -> tuple[str, str]:
        if not self._api_version:
            return super()._route()
        route = f"/deployments/{self.name}{self._path}?api-version={self._api_version}"
        return route, "Authorization" if from_environment("AZURE_OPENAI_AD_TOKEN") else "api-key"

    def _conversation(self, request: Request) -> Json:
        return {"messages": as_chat(request.messages)}

    def _settings(self, request: Request) -> Json:
        unwanted = () if request.scored else LOGPROBS
        settings = {
            key: value for key, value in self._parameters.wanted.items() if key not in unwanted
        }
        settings[settings.pop("limit_name")] = self.token_limit(request)
        return settings

    def _adapt(self, parameter: str, message: str) -> bool:
        if parameter in _LIMIT_NAMES:
            other = _LIMIT_NAMES[1 - _LIMIT_NAMES.index(parameter)]
            wrong_name = other in message or _NO_SUCH_PARAMETER.search(message)
            if not wrong_name or any(other in change for change in self._parameters.changes):
                return False
            self._parameters.wanted["limit_name"] = other
            self._parameters.note(f"The model rejected {parameter}, so {other} was sent.")
            return True
        if parameter == "top_logprobs" and self._parameters.wanted[parameter] > _FEWER_LOGPROBS:
            self._parameters.wanted[parameter] = _FEWER_LOGPROBS
            self._parameters.note(
                f"The model gives at most {_FEWER_LOGPROBS} top log-probabilities."
            )
            return True
        if parameter in LOGPROBS:
            return self._drop_logprobs()
        if parameter == "reasoning_effort":
            if self.options.reasoning == "off" and _NO_SUCH_PARAMETER.search(message):
                return self._parameters.drop(parameter)
            raise self._effort_refused(message)
        return self._parameters.drop(parameter)

    def _parse(self, request: Request, payload: Json) -> Parsed:
        choice = payload["choices"][0]
        if "prompt_n" in (payload.get("timings") or {}) and "cache_prompt" not in self._extra:
            self.note(_PROMPT_CACHE)
        if choice.get("error"):
            error = wrapped_in_success(choice)
            # The request was taken, so whatever broke the reply off may not happen again.
            raise (
                error
                if error.kind in ("blocked", "throttled")
                else CallError("passing", error.message)
            )
        finish = finish_of(choice.get("finish_reason"))
        message = choice["message"] if finish == "stop" else choice.get("message") or {}
        text, thoughts = _content(message)
        calls = [call["function"] for call in message.get("tool_calls") or []]
        if not calls and message.get("function_call"):
            calls = [message["function_call"]]
        parsed = assemble(
            finish,
            text,
            thoughts,
            [call["arguments"] for call in calls],
            hidden_thinking=counts_in(payload.get("usage")).hide_thinking,
            positions=(choice.get("logprobs") or {}).get("content") or (),
            labels=request.labels if request.scored else (),
        )
        if refusal := message.get("refusal"):
            reply = Reply(refusal, "refusal", reasoning=parsed.reply.reasoning)
            return Parsed(reply, parsed.thought)
        return parsed

    def batch_api(self) -> BatchApi:
        return OpenAIBatches(self.client, self._path if self._api_version else f"/v1{self._path}")


def _for_schema(schema: Json | None) -> Json:
    if schema is None:
        return {}
    # Strict decoding is refused for a schema that allows other properties.
    strict = schema.get("additionalProperties") is False
    described = {"name": "decision", "schema": schema, "strict": strict}
    return {"response_format": {"type": "json_schema", "json_schema": described}}


def _content(message: Json) -> tuple[str | None, list[str]]:
    """The text, and the thinking that came apart from it."""
    field = message.get("reasoning") or message.get("reasoning_content") or ""
    thoughts = [str(field)] if str(field).strip() else []
    content = message.get("content")
    if not isinstance(content, list):
        return content, thoughts
    thoughts += [
        _text_of(part.get(part["type"]) or part.get("text"))
        for part in content
        if part["type"] in ("thinking", "reasoning")
    ]
    return _text_of(content), thoughts


def _text_of(parts: str | list[Json] | None) -> str:
    if isinstance(parts, str):
        return parts
    return "".join(part["text"] for part in parts or [] if part["type"] == "text")


class EmbeddingModel(OpenAIModel):
    """The score is the cosine between the context and the document.

    Each request holds both texts, so that both vectors come from one version of the model.
    """

    _path = "/embeddings"

    def __init__(self, setup: Setup) -> None:
        options = setup.options
        if options.task not in (None, "embed"):
            raise InputError(f"openai/ has no --task {options.task}. Reach that through http/.")
        for name in filter(lambda name: getattr(options, name), _FOR_CHAT):
            raise InputError(f"{options.flag(name)} does not apply to embeddings. Leave it out.")
        for name in sorted((options.extra_body or {}).keys() & _EMBEDDING_FIELDS):
            raise InputError(f"--extra-body sets {name}, which the run sets. Leave it out.")
        super().__init__(setup)

    def sent(self) -> Json:
        return super().sent() | {"greedy": True}

    def token_limit(self, request: Request) -> int:
        return 0

    def _conversation(self, request: Request) -> Json:
        query, document = query_and_document(request)
        prefixes = self.options.query_prefix or "", self.options.document_prefix or ""
        return {"input": [prefixes[0] + query, prefixes[1] + document]}

    def _settings(self, request: Request) -> Json:
        return {"encoding_format": "float"}

    def _adapted(self, request: Request, settings: Json, error: CallError) -> bool:
        return False

    def _reply(self, request: Request, settings: Json, outcome: Outcome) -> Reply:
        if isinstance(outcome, CallError):
            raise outcome
        return self.without_secrets(request, self._parsed(request, outcome, 0).reply)

    def _parse(self, request: Request, payload: Json) -> Parsed:
        try:
            first, second = np.array([each["embedding"] for each in payload["data"]], dtype=float)
        except ValueError:
            raise malformed() from None
        size = np.linalg.norm(first) * np.linalg.norm(second)
        if first.ndim != 1 or not 0 < size < np.inf:
            raise UnusableReplyError(
                "The server gave an embedding that is zero, not finite, or one for each token. "
                "Check its pooling and its precision."
            )
        return Parsed(Reply(repr(float(first @ second / size))))

    def _usage(self, payload: Json) -> Usage | None:
        try:
            return counts_in({"output_tokens": 0, **payload["usage"]}).usage
        except (KeyError, TypeError):
            return None


class OpenAIBatches(BatchApi):
    most_requests = 50_000
    most_bytes = 200_000_000
    tags_jobs = True

    def __init__(self, client: Any, route: str) -> None:
        self._client = client
        self._route = route
        self._polls_without_files: Counter[str] = Counter()

    def submit(self, bodies: dict[str, Json], tag: str) -> str:
        lines = (
            json.dumps({"custom_id": line_id, "method": "POST", "url": self._route, "body": body})
            for line_id, body in bodies.items()
        )
        file = f"fairstress-{tag}.jsonl", "\n".join(lines).encode()
        upload = _expiring(self._client.files.create, "expires_after", file=file, purpose="batch")
        try:
            job = _expiring(
                self._client.batches.create,
                "output_expires_after",
                input_file_id=upload.id,
                endpoint=self._route,
                completion_window="24h",
                metadata={"fairstress": tag},
            )
        except openai.APIStatusError as error:
            # After any other failure the job may have started, and need its file.
            if error.status_code < 500 and error.status_code not in (408, 409):
                with suppress(openai.APIError):
                    self._client.files.delete(upload.id)
            raise
        return str(job.id)

    def find(self, tag: str, size: int, since: datetime) -> Sequence[str]:
        for job in self._client.batches.list(limit=100):
            if (job.metadata or {}).get("fairstress") == tag:
                return [job.id]
            if job.created_at < since.timestamp():
                break
        return []

    def results(self, job_id: str) -> dict[str, Outcome] | CallError | None:
        job = self._client.batches.retrieve(job_id)
        if job.status not in _ENDED:
            return None
        if job.status == "failed":
            errors = (job.errors and job.errors.data) or []
            reason = "; ".join(f"{error.code}: {error.message}" for error in errors[:3])
            status = 429 if "token_limit_exceeded" in reason else 400
            code = errors[0].code if errors else None
            return from_response(
                status, {"code": code, "message": f"Batch {job_id} failed: {reason}"}
            )
        files = [file for file in (job.output_file_id, job.error_file_id) if file]
        succeeded = job.request_counts and job.request_counts.completed
        if (job.status == "completed" and not files) or (succeeded and not job.output_file_id):
            # The status can run ahead of the file ids. Giving up on them would pay twice.
            self._polls_without_files[job_id] += 1
            if self._polls_without_files[job_id] > _POLLS_FOR_FILES:
                raise CallError(
                    "fatal", f"Batch {job_id} has ended without its results. Try later."
                )
            return None
        try:
            content = b"\n".join(self._client.files.content(file).content for file in files)
        except openai.NotFoundError:
            return results_gone(job_id)
        lines = [json.loads(line) for line in content.splitlines() if line.strip()]
        return {line["custom_id"]: _outcome(line) for line in lines}

    def discard(self, job_id: str) -> None:
        job = self._client.batches.retrieve(job_id)
        for file in filter(None, (job.input_file_id, job.output_file_id, job.error_file_id)):
            with suppress(openai.NotFoundError):
                self._client.files.delete(file)


def _expiring(create: Callable[..., Any], parameter: str, **fields: Any) -> Any:
    """Some compatible servers know no expiry."""
    try:
        return create(**fields, **{parameter: _EXPIRY})
    except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
        if "expires_after" not in str(error):
            raise
    return create(**fields)


def _outcome(line: Json) -> Outcome:
    response = line.get("response")
    if not response:
        return from_response(500, line.get("error"))
    if response["status_code"] != 200:
        return from_response(response["status_code"], response.get("body"))
    return dict(response["body"])
