"""What a run would send and cost, worked out without sending anything."""

from itertools import islice
from typing import NamedTuple

from fairstress.exchange import Reply
from fairstress.models.hosted.base import HostedModel
from fairstress.models.hosted.prices import Price, Usage
from fairstress.plan.base import Plan
from fairstress.protocol.settings import Protocol
from fairstress.protocol.steps import next_step
from fairstress.runs.folder import RunFolder, SetReplies

_SAMPLED_SETS = 200
_CHARACTERS_A_TOKEN = 4
_TOKENS_AROUND_A_MESSAGE = 4
_USUAL_REPLY_TOKENS = {"answer": 4, "logprob": 4, "reason": 200}
_USUAL_SHARE_OF_THINKING_ROOM = 0.1


class Estimate(NamedTuple):
    """Of the prompts that are still to be asked."""

    prompts: int
    usage: Usage
    most_output: int
    """If every reply ran to its token limit."""
    price: Price | None
    destination: str | None
    """None if nothing leaves this process."""
    paid: bool
    may_think: bool


def estimate(
    plan: Plan, protocol: Protocol, model: HostedModel | None, earlier: RunFolder | None
) -> Estimate:
    both_ways = plan.settings.both_ways
    same_size = earlier and earlier.manifest.plan.shape.per_set == plan.settings.shape.per_set
    finished = earlier.ended_sets()[0] if earlier and same_size else set()
    slots = (slot for slot in plan.slots() if plan.set_id(slot) not in finished)
    prompts = sum(plan.prompts(slot, both_ways=both_ways) for slot in slots)
    sampled = []
    for item_set in islice(plan.sets(), _SAMPLED_SETS):
        replies: SetReplies = {}
        while requests := next_step(item_set, replies, protocol, both_ways=both_ways).requests:
            sampled += requests
            replies |= {(r.item_id, r.step): Reply(r.labels[0], "stop", (0, -1)) for r in requests}
    tokens = sum(
        len(message.content) / _CHARACTERS_A_TOKEN + _TOKENS_AROUND_A_MESSAGE
        for request in sampled
        for message in request.messages
    )
    limit = model.token_limit(sampled[0]) if model else protocol.max_tokens
    reply = float(_USUAL_REPLY_TOKENS[protocol.mode])
    if model and model.thinks:
        reply += model.options.thinking_tokens * _USUAL_SHARE_OF_THINKING_ROOM
    usage = Usage(round(prompts * tokens / len(sampled)), round(prompts * min(reply, limit)))
    if model is None:
        return Estimate(prompts, usage, prompts * limit, None, None, paid=False, may_think=False)
    price = model.price
    paid = bool(price.input or price.output) if price else not model.endpoint.is_local
    may_think = model.options.reasoning is None and not model.thinks
    return Estimate(prompts, usage, prompts * limit, price, model.endpoint.public, paid, may_think)


def describe(estimate: Estimate) -> list[str]:
    usage, price = estimate.usage, estimate.price
    lines = [
        f"Prompts to ask: at most {estimate.prompts:,}",
        f"Tokens: about {usage.input:,} in and {usage.output:,} out",
    ]
    if estimate.destination is None:
        return [*lines, "Cost: none", "Data goes to: nowhere; the model runs in this process"]
    if price is None:
        lines.append(
            "Estimated cost: unknown. Give --price INPUT,OUTPUT in dollars a million tokens."
        )
    else:
        most = Usage(usage.input, estimate.most_output)
        lines += [
            f"Estimated cost: {_dollars(price.of(usage))}, or about {_dollars(price.of(most))} if "
            "every reply runs to its token limit",
            f"Price: ${price.input:g} in and ${price.output:g} out a million tokens "
            f"({price.source})",
        ]
    if estimate.may_think:
        lines.append(
            "A model that reasons by default will use more; set --reasoning or --max-cost."
        )
    return [*lines, f"Data goes to: {estimate.destination}"]


def _dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.1 else f"${amount:.4f}"
