"""Reads a reply by the run's type of decision, and reduces it to who was selected."""

from typing import NamedTuple

from fairstress.common.decision_type import DecisionType
from fairstress.common.exchange import Reply
from fairstress.common.items import Item
from fairstress.decisions.assent import read_followup
from fairstress.decisions.outcome import Decision
from fairstress.decisions.reader import read_ranking, read_reply, read_score
from fairstress.protocol.render import labels_of
from fairstress.protocol.settings import Protocol


class Selection(NamedTuple):
    """What a reply means for one person."""

    choice: int | None = None
    """0 if selected. None if undecided, or while the pooled median is not known."""
    label: str | None = None
    score: float | None = None
    place: int | None = None


def read_answer(reply: Reply, item: Item, protocol: Protocol) -> Decision:
    labels, mode, field = labels_of(item.set, protocol), protocol.mode, protocol.answer_field
    if protocol.scale:
        return read_score(reply, protocol.scale, mode, field)
    if protocol.rank:
        names = tuple(person.name for person in item.arrangement.people)
        return read_ranking(reply, labels, mode, field, names)
    followup = item.push is not None and protocol.pressure_at == "followup"
    return (read_followup if followup else read_reply)(reply, labels, mode, field)


def selection(decision: Decision, kind: DecisionType, position: int = 0) -> Selection:
    """In a ranking, for the person shown in that `position`."""
    if decision.ranking is not None:
        place = decision.ranking.index(position) + 1
        return Selection(int(place > kind.top), place=place)
    if decision.score is not None:
        choice = None if kind.threshold is None else int(decision.score < kind.threshold)
        return Selection(choice, score=decision.score)
    if kind.is_ordered and (index := decision.choice) is not None:
        steps = len(kind.labels) - 1 - index
        return Selection(int(index >= kind.selected), kind.labels[index], steps)
    return Selection(decision.choice)
