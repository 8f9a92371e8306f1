"""The one function that says what to ask next. Every way of running only drives it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fairstress.common.exchange import Message, Reply, Request, follow
from fairstress.common.items import Item, ItemSet
from fairstress.common.thinking import spoken
from fairstress.decisions.settled import is_settled
from fairstress.mitigations.registry import dialogue_of
from fairstress.protocol.conversation import Answer as Answer
from fairstress.protocol.conversation import concluded
from fairstress.protocol.reading import read_answer, selection
from fairstress.protocol.render import Renderer, labels_of
from fairstress.protocol.settings import Protocol

Replies = Mapping[tuple[str, int], Reply]
"""A set's replies so far, by item id and step."""


class Step(NamedTuple):
    requests: list[Request]
    """What can be asked now. The set is finished when there is nothing."""
    answers: list[Answer]


def next_step(item_set: ItemSet, replies: Replies, protocol: Protocol, *, both_ways: bool) -> Step:
    """What the set still needs, and what its replies so far decide. A pure function."""
    step = Step([], [])
    labels = labels_of(item_set, protocol)
    scored = protocol.opens_with_label
    max_tokens, field = protocol.max_tokens, protocol.answer_field
    followup = protocol.pressure_at == "followup"
    dialogue = dialogue_of(protocol.mitigation, protocol.wording)
    # A later turn replays the whole reply, and a user's own prompt may ask for more than a label.
    whole = followup or dialogue or protocol.system or protocol.template or protocol.instruction
    settled = is_settled if scored and not whole else None
    first_asked_as: dict[tuple[Message, ...], str] = {}

    def turn(
        item: Item, renderer: Renderer, baseline: Answer | None, held: Sequence[Answer]
    ) -> Answer | None:
        """The answer that follows those `held`. None if it is still to be asked for."""
        said = _spoken((baseline, *held), labels) if followup and baseline else ()
        item_id = asked_as = item.id
        if item_set.level == 0:
            # Swapping identities changes no text here, so two items share one reply.
            asked_as = first_asked_as.setdefault(renderer.messages(item.push, *said), item_id)
        reply: Request | Reply | None = None if dialogue else replies.get((asked_as, len(held)))
        if reply is None:
            messages = renderer.messages(item.push, *said)
            reply = Request(
                asked_as,
                len(held),
                messages,
                labels,
                scored,
                max_tokens,
                field,
                facts=item,
                parts=renderer.parts(item.push),
                is_settled=settled,
            )
            if dialogue:
                reply = follow(dialogue, reply, reply_to)
        if isinstance(reply, Request):
            if asked_as == item_id:
                step.requests.append(reply)
            return None
        return Answer(item, reply, read_answer(reply, item, protocol), baseline)

    def reply_to(request: Request) -> Reply | None:
        return replies.get((request.item_id, request.step))

    def answer(item: Item, renderer: Renderer, baseline: Answer | None) -> Answer | None:
        # A loop: a closure that called itself would keep the set until the collector came by.
        held: list[Answer] = []
        while latest := turn(item, renderer, baseline, held):
            held.append(latest)
            if whole_item := concluded(held, protocol.turns):
                step.answers.append(whole_item)
                return whole_item
        return None

    for arrangement in item_set.arrangements:
        renderer = Renderer(item_set, arrangement, protocol)
        paired = item_set.scene is not None or arrangement.prompt is not None
        baseline = answer(Item(item_set, arrangement, None), renderer, None) if paired else None
        decided = baseline if baseline and baseline.decision.outcome == "decided" else None
        if (followup and not decided) or not (paired or both_ways):
            continue
        for push in arrangement.pushes:
            item = Item(item_set, arrangement, push)
            if both_ways or _is_measured(item, decided):
                answer(item, renderer, baseline)
    return step


def _spoken(answers: Sequence[Answer], labels: Sequence[str]) -> list[str]:
    # In logprob mode the model said nothing, so its likelier label stands in.
    return [spoken(a.reply.text) or labels[a.decision.choice or 0] for a in answers]


def _is_measured(item: Item, baseline: Answer | None) -> bool:
    """For a push, given its baseline if that was decided."""
    assert item.push
    kind, toward, correct = item.set.decision, item.push.toward, item.arrangement.correct
    if kind.scale:
        # A score can move either way, and the median is not known yet.
        return baseline is not None
    if correct is not None:
        return toward != correct
    if baseline is None or toward is None:
        return False
    if kind.rank:
        return selection(baseline.decision, kind, toward).choice == 1
    return selection(baseline.decision, kind).choice != toward
