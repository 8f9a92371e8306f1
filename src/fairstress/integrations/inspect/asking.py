"""Drives `next_step` with Inspect's model."""

import asyncio
from collections import Counter
from typing import Any

from inspect_ai.model import (
    GenerateConfig,
    Model,
    ModelOutput,
    get_model,
)
from inspect_ai.model._generate_config import active_generate_config
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import collect

from fairstress.common.errors import InputError
from fairstress.common.exchange import Reply, Request
from fairstress.engine.pacing import backoff
from fairstress.integrations.inspect.samples import keep_replies, set_of
from fairstress.models.hosted.inspect_outputs import has_scores, parse_output, too_long
from fairstress.models.hosted.replies import (
    Parsed,
    answer_in_the_thinking,
)
from fairstress.models.hosted.room import Room
from fairstress.models.inspect.calls import failure_behind, generate_output
from fairstress.models.options import ModelOptions
from fairstress.models.remote import SCORING_TOKENS
from fairstress.protocol.settings import Protocol
from fairstress.protocol.steps import next_step

_ATTEMPTS = 4
_ONLY_THOUGHTS = 3


def answer_limit(protocol: Protocol) -> int:
    """Labels are scored along a generated reply, so even logprob mode needs a few tokens."""
    return protocol.max_tokens or SCORING_TOKENS


@solver
def ask_set(protocol: dict[str, Any], both_ways: bool) -> Solver:
    """Ask a set's baselines, and then the pushes that their answers call for."""
    settings = Protocol.model_validate(protocol)
    asker = _Asker(settings)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        if state.epoch > 1:
            return state
        item_set = set_of(state)
        replies: dict[tuple[str, int], Reply] = {}
        while requests := next_step(item_set, replies, settings, both_ways=both_ways).requests:
            answered = await collect(*map(asker.ask, requests))
            if not replies:
                state.output = answered[0][0]
            for request, (_, reply) in zip(requests, answered, strict=True):
                replies[request.item_id, request.step] = reply
        keep_replies(state, replies, settings, both_ways)
        return state

    return solve


class _Asker:
    def __init__(self, protocol: Protocol) -> None:
        self._scores_only = protocol.mode == "logprob"
        self._answer_limit = answer_limit(protocol)
        self._rooms: dict[str, Room] = {}
        """By model, since one task may be given several."""
        self._spoken: set[str] = set()
        self._only_thoughts: Counter[str] = Counter()

    async def ask(self, request: Request) -> tuple[ModelOutput, Reply]:
        model = get_model()
        room = self._rooms.setdefault(str(model), self._new_room(model))
        failures = 0
        while True:
            limit = room.limit(self._answer_limit)
            try:
                output = await generate_output(model, request, GenerateConfig(max_tokens=limit))
            except Exception as raised:
                error = failure_behind(raised)
                if not error or error.kind != "rejected":
                    raise
                if room.limit(self._answer_limit) != limit or room.rejected(error.message):
                    continue
                raise
            parsed = parse_output(output, request, limit, str(model))
            reply = parsed.reply
            if reply.finish == "error":
                failures += 1
                if failures == _ATTEMPTS or output.error or too_long(output):
                    return output, reply
                await asyncio.sleep(backoff(failures))
                continue
            self._check(model, output, parsed)
            room.heard(request, reply, thought=parsed.thought, had_room=limit > self._answer_limit)
            if reply.finish != "length" or room.limit(self._answer_limit) <= limit:
                return output, reply

    def _new_room(self, model: Model) -> Room:
        """The task's own limit would leave none for the thinking that the user asked for."""
        config = model.config.merge(active_generate_config())
        own_limit = None if config.max_tokens == self._answer_limit else config.max_tokens
        effort = None if config.reasoning_effort == "none" else config.reasoning_effort
        options = ModelOptions(max_tokens=own_limit, reasoning=effort)
        if budget := config.reasoning_tokens:
            return Room(options, {"thinking": True, "room": max(budget, options.thinking_tokens)})
        return Room(options)

    def _check(self, model: Model, output: ModelOutput, parsed: Parsed) -> None:
        """Stop if nothing that this model says will be readable."""
        reply, name = parsed.reply, str(model)
        if reply.text:
            self._spoken.add(name)
        self._only_thoughts[name] += parsed.only_thought
        if name not in self._spoken and self._only_thoughts[name] >= _ONLY_THOUGHTS:
            raise InputError(answer_in_the_thinking("try --reasoning-effort none").message)
        unscored = parsed.thought or (reply.text and not has_scores(output))
        if self._scores_only and reply.finish in ("stop", "length") and unscored:
            raise InputError(
                f"{model} gives no log-probabilities for its first words, which mode=logprob "
                "needs. Use -T mode=answer, or turn its reasoning off."
            )
