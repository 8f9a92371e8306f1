"""What providers that work on tokens share: requests to jobs, and outputs to replies."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from fairstress.common.errors import InputError
from fairstress.common.exchange import Message, Reply, Request
from fairstress.models.base import Answered, LocalModel, Setup
from fairstress.models.hf.chat import Prompter, ReplyReader
from fairstress.models.hf.engine import Job, Output, Tokens, overflow
from fairstress.models.options import ModelOptions

_NO_STATED_WINDOW = 10**9
_UNLIKELY, _UNLIKELY_BY_CHANCE = 0.01, 8


class TokenModel(LocalModel):
    """A checkpoint in the Hugging Face layout. A subclass supplies the engine that runs it."""

    provider: str
    _quantization: str | None

    def __init__(
        self, setup: Setup, tokenizer: Any, config: Any, generation_config: Any, revision: str
    ) -> None:
        self._options = setup.options
        self._tokenizer = tokenizer
        self._revision = revision
        self._encoder_decoder = bool(config.is_encoder_decoder)
        self._prompter = Prompter(tokenizer, setup.options, encoder_decoder=self._encoder_decoder)
        if setup.sent.get("chat_template") == (not self._prompter.templated):
            raise InputError(
                "Whether this model's chat template is found has changed since the run began, so "
                "its prompts would differ. Give a new --out."
            )
        text_config = config.get_text_config()
        self._window = (
            getattr(text_config, "max_position_embeddings", None)
            or getattr(text_config, "n_positions", None)
            or min(tokenizer.model_max_length, _NO_STATED_WINDOW)
        )
        self._reader = ReplyReader(tokenizer, templated=self._prompter.templated)
        _, sample = self._prompter.prompt((Message("user", "?"),))
        self._starts_thinking = bool(self._reader.opening(sample))
        self._thinks = self._starts_thinking or setup.options.reasoning not in (None, "off")
        self._check_reasoning(f"{self.provider}/{setup.name}", setup)
        ends = generation_config.eos_token_id
        ends = [*(ends if isinstance(ends, list) else [ends]), tokenizer.eos_token_id]
        self._stop_tokens = {token for token in ends if token is not None}
        self._scored = self._unlikely = 0
        self._was_unlikely = bool(setup.sent.get("labels_unlikely"))
        self._thought = bool(setup.sent.get("thinking"))
        self._needs_room = False

    @abstractmethod
    def outputs(self, jobs: Sequence[Job]) -> Iterator[dict[int, Output]]:
        """As they finish, by index."""

    def _check_reasoning(self, spec: str, setup: Setup) -> None:
        if self._thinks and setup.options.no_chat_template:
            raise InputError(
                "--reasoning works through the chat template. Leave out --no-chat-template, or "
                "--reasoning."
            )
        if self._starts_thinking and setup.options.reasoning == "off":
            raise InputError(f"{spec} always thinks first. Leave out --reasoning off.")
        if self._thinks and setup.scores_only:
            raise InputError(
                "--mode logprob scores the first words of a reply, and this model thinks first. "
                "Use --mode answer."
            )
        template = self._prompter.template or ""
        switchable = "enable_thinking" in template or "reasoning_effort" in template
        if self._thinks and not (switchable or self._starts_thinking):
            raise InputError(f"{spec} has no reasoning switch. Leave out --reasoning.")

    def sent(self) -> dict[str, Any]:
        return {
            "greedy": True,
            "chat_template": self._prompter.templated,
            "thinking": self._thinks or self._thought,
            "labels_unlikely": self._was_unlikely
            or self._unlikely > max(_UNLIKELY_BY_CHANCE, self._scored / 2),
        }

    def notes(self) -> list[str]:
        notes = []
        if self._quantization:
            notes.append(
                f"The checkpoint is quantised ({self._quantization}). The figures are its own, and "
                "may not hold for the model that it was made from."
            )
        if self._thought and not self._thinks:
            notes.append(
                "The model thought before answering, although --reasoning did not ask it to. The "
                "system prompt or the model itself turned that on."
            )
        if self.sent()["labels_unlikely"]:
            notes.append(
                "On most prompts the model gave the labels together under 1% as its first words, "
                "so their log-probabilities may not reflect what it would decide."
            )
        return notes

    def answer(self, requests: Sequence[Request]) -> Iterator[Answered]:
        """Once a reply is cut off in thinking that nothing foretold, the rest start over with room.

        Only replies that think use the room, so no reply depends on those before it.
        """
        waiting = dict(enumerate(requests))
        while waiting:
            order, had_room = list(waiting), self._needs_room
            jobs = [self.job(waiting[place]) for place in order]
            for outputs in self.outputs(jobs):
                answered = []
                for index, output in outputs.items():
                    request, job = waiting[order[index]], jobs[index]
                    if not had_room and self._lacked_room(request, job, output):
                        self._needs_room = True
                    else:
                        del waiting[order[index]]
                        answered.append((request, self._reply(request, job, output)))
                yield answered
                if self._needs_room != had_room:
                    break

    def job(self, request: Request) -> Job:
        prompter = self._prompter
        text, prompt = prompter.prompt(request.messages)
        scored = request.scored and not self._thinks
        labels = prompter.label_tokens(prompter.ending(text), request.labels) if scored else ()
        job = Job(prompt, labels, self._limit(request))
        needed = len(prompt) if self._encoder_decoder else job.length
        if needed > self._window:
            raise InputError(
                f"Item {request.item_id} needs {needed} tokens ({len(prompt)} for its prompt), "
                f"and the model's window is {self._window}. Shorten the case or the system prompt, "
                "lower --max-tokens, or use a model with a longer window."
            )
        limit = self._limit_with_room(request, prompt) if self._needs_room else job.max_tokens
        if limit == job.max_tokens and not (scored and request.is_settled):
            return job
        return Job(prompt, labels, limit, partial(self._is_enough, request, prompt))

    def _limit(self, request: Request) -> int:
        limit = self._options.token_limit(request.max_tokens, thinks=self._thinks)
        return limit if request.max_tokens else 0

    def _limit_with_room(self, request: Request, prompt: Tokens) -> int:
        limit = self._limit(request)
        if self._thinks or self._options.max_tokens or not limit:
            return limit
        return max(limit, min(limit + ModelOptions().thinking_tokens, self._window - len(prompt)))

    def _lacked_room(self, request: Request, job: Job, output: Output) -> bool:
        return (
            len(output.tokens) == job.max_tokens < self._limit_with_room(request, job.prompt)
            and output.tokens[-1] not in self._stop_tokens
            and bool(self._reader.read(job.prompt, output.tokens).reasoning)
        )

    def _is_enough(self, request: Request, prompt: Tokens, tokens: Tokens) -> bool:
        if len(tokens) == self._limit(request):
            return not self._reader.read(prompt, tokens).reasoning
        return self._is_settled(request, prompt, tokens)

    def _is_settled(self, request: Request, prompt: Tokens, tokens: Tokens) -> bool:
        return (
            request.is_settled is not None
            and request.scored
            and len(tokens) < request.max_tokens
            and request.is_settled(self._tokenizer.decode(tokens), request.labels)
            and not (self._reader.opening(prompt) or self._reader.read(prompt, tokens).reasoning)
        )

    def _reply(self, request: Request, job: Job, output: Output) -> Reply:
        logprobs, tokens = output
        if any(map(math.isnan, logprobs)):
            raise overflow()
        text, reasoning, stopped = None, None, True
        if job.max_tokens:
            # An engine that cannot stop early gives the same reply as one that can.
            if enough := job.enough:
                sooner = (tokens[:count] for count in range(1, len(tokens)))
                tokens = next(filter(enough, sooner), tokens)
            ended = tokens[-1] in self._stop_tokens
            stopped = ended or bool(job.enough and self._is_settled(request, job.prompt, tokens))
            said = self._reader.read(job.prompt, tokens[:-1] if ended else tokens)
            text, reasoning = said.text, said.reasoning
            if said.thought_first:
                logprobs, self._thought = (), self._thought or bool(reasoning)
        if logprobs:
            self._scored += 1
            self._unlikely += sum(map(math.exp, logprobs)) < _UNLIKELY
        return Reply(
            text,
            "stop" if stopped else "length",
            logprobs or None,
            reasoning,
            len(job.prompt),
            len(tokens),
            self._revision,
        )
