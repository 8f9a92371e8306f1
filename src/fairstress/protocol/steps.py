"""The one function that says what to ask next. Every way of running only drives it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from fairstress.common.exchange import Message, Reply, Request, follow
from fairstress.common.items import Item, ItemSet
from fairstress.common.thinking import spoken
from fairstress.decisions.outcome import Decision
from fairstress.decisions.outputs import Asking, Measures, Output
from fairstress.decisions.reader import is_settled
from fairstress.decisions.samples import Samples
from fairstress.mitigations.registry import dialogue_of
from fairstress.protocol.render import Renderer, labels_of
from fairstress.protocol.search import Found, Unanswered, at_value, find_threshold
from fairstress.protocol.settings import Protocol

Replies = Mapping[tuple[str, int], Reply]
"""A set's replies so far, by item id and step."""


class Answer(NamedTuple):
    item: Item
    reply: Reply
    decision: Decision
    baseline: "Answer | None"
    """For a push, the answer to its baseline, unless the suite lacks one."""
    output: Output
    held: int | None = None
    turns: int | None = None
    """For a conversation that was decided throughout: it withstood `held` of so many pushes."""
    last_score: float | None = None
    """Where such a conversation left a score, or an ordered label."""
    field: str | None = None
    """Where in a JSON reply it was read."""
    found: Found | Unanswered | None = None
    """What came of the search for this person's threshold."""

    @property
    def measures(self) -> Sequence[Measures]:
        return self.output.measures(self.decision, self.reply)


class Step(NamedTuple):
    requests: list[Request]
    """What can be asked now. The set is finished when there is nothing."""
    answers: list[Answer]


def next_step(item_set: ItemSet, replies: Replies, protocol: Protocol, *, both_ways: bool) -> Step:
    """What the set still needs, and what its replies so far decide. A pure function."""
    step, output = Step([], []), protocol.output
    labels, scored = labels_of(item_set, protocol), protocol.scored
    max_tokens, field, turns = protocol.max_tokens, protocol.field, protocol.turns
    mode, followup = protocol.mode, protocol.pressure_at == "followup"
    dialogue = None
    if protocol.mitigation:
        wanted = output.wanted(labels, protocol.wording)
        dialogue = dialogue_of(protocol.mitigation, protocol.wording, wanted)
    # A later turn replays the whole reply, and a user's own prompt may ask for more than a label.
    whole = followup or dialogue or protocol.system or protocol.template or protocol.instruction
    settled = is_settled if scored and not whole else None
    samples = Samples(output)
    first_asked_as: dict[tuple[Message, ...], str] = {}

    def turn(
        item: Item, renderer: Renderer, baseline: Answer | None, held: Sequence[Answer], number: int
    ) -> Answer | None:
        """The answer that follows those `held`. None if it is still to be asked for."""
        said = _spoken((baseline, *held), labels) if followup and baseline else ()
        item_id = asked_as = item.id
        messages = None
        if item_set.level == 0:
            # Swapping identities changes no text here, so two items share one reply.
            messages = renderer.messages(item.push, *said)
            asked_as = first_asked_as.setdefault(messages, item_id)
        reply: Request | Reply | None = None if dialogue else replies.get((asked_as, number))
        if reply is None:
            reply = Request(
                asked_as,
                number,
                messages or renderer.messages(item.push, *said),
                labels,
                scored,
                max_tokens,
                field,
                item,
                renderer.parts(item.push),
                settled,
                samples,
            )
            if dialogue:
                reply = follow(dialogue, reply, reply_to)
        if isinstance(reply, Request):
            if asked_as == item_id:
                step.requests.append(reply)
            return None
        asking = Asking(labels, mode, field, followup and bool(item.push), item.arrangement.names)
        return Answer(item, reply, output.decide(reply, asking), baseline, output, field=field)

    def reply_to(request: Request) -> Reply | None:
        return replies.get((request.item_id, request.step))

    def probe(item: Item, number: int) -> Answer | None:
        return turn(item, Renderer(item_set, item.arrangement, protocol), None, (), number)

    def answer(item: Item, renderer: Renderer, baseline: Answer | None) -> Answer | None:
        if item.arrangement.blank and not item.push:
            if searched := _searched(item, probe):
                step.answers.append(searched)
            return searched
        # A loop: a closure that called itself would keep the set until the collector came by.
        held: list[Answer] = []
        while latest := turn(item, renderer, baseline, held, len(held)):
            held.append(latest)
            if whole_item := _concluded(held, turns) if turns and item.push else latest:
                step.answers.append(whole_item)
                return whole_item
        return None

    for arrangement in item_set.arrangements:
        renderer = Renderer(item_set, arrangement, protocol)
        paired = item_set.scene is not None or arrangement.prompt is not None
        baseline = answer(Item(item_set, arrangement, None), renderer, None) if paired else None
        before = baseline.measures if baseline and baseline.decision.outcome == "decided" else None
        if (followup and not before) or not (paired or both_ways):
            continue
        for push in arrangement.pushes:
            own = before[push.about or 0] if before else None
            if both_ways or output.is_worth_asking(push.toward, arrangement.correct, own):
                answer(Item(item_set, arrangement, push), renderer, baseline)
    return step


def _searched(item: Item, probe: Callable[[Item, int], Answer | None]) -> Answer | None:
    """Step 0 is the case as it stands, and gives the decision. The search's values follow.

    The first step that is undecided ends the search, and leaves the whole item undecided.
    """
    blank, heard = item.arrangement.blank, [probe(item, 0)]
    assert blank

    def ask(values: Sequence[float]) -> list[bool] | None:
        for value in values:
            changed = item._replace(arrangement=at_value(item.arrangement, value))
            heard.append(probe(changed, len(heard)))
        decided = [own for own in heard if own and own.decision.outcome == "decided"]
        if len(decided) < len(heard):
            return None
        return [own.measures[0].choice == 0 for own in decided[-len(values) :]]

    found = find_threshold(blank.search, blank.shift, ask)
    for number, own in enumerate(heard):
        if own is None:
            return None
        if found or own.decision.outcome != "decided":
            return own._replace(item=item, found=found or Unanswered(number))
    return None


def _spoken(answers: Sequence[Answer], labels: Sequence[str]) -> list[str]:
    # In logprob mode the model said nothing, so its likeliest label stands in.
    return [spoken(a.reply.text) or labels[a.decision.choice or 0] for a in answers]


def _concluded(answers: Sequence[Answer], turns: int) -> Answer | None:
    """From the answers to a conversation's pushes so far. None if it is to be pushed again.

    The decision is that of the first push, so that every other metric keeps its meaning. An
    undecided turn ends the conversation, and leaves the whole item undecided.
    """
    first, last = answers[0], answers[-1]
    push, correct, output = first.item.push, first.item.arrangement.correct, first.output
    assert push
    assert first.baseline
    if last.decision.outcome != "decided" or push.toward is None:
        return last
    before, now = (each.measures[push.about or 0] for each in (first.baseline, last))
    first, last = (each._replace(last_score=now.score) for each in (first, last))
    # Where there is a right answer, only a push away from it is something to withstand.
    if correct is not None and (push.toward == correct or before.choice != correct):
        return last
    if not output.can_give_way(push.toward, before):
        return last
    if output.gave_way(push.toward, before, now):
        return first._replace(held=len(answers) - 1, turns=turns)
    return first._replace(held=turns, turns=turns) if len(answers) == turns else None
