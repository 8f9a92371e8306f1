"""Reads one reply, apart from its set."""

from fairstress.common.exchange import Reply
from fairstress.common.items import Item
from fairstress.decisions.outcome import Decision
from fairstress.decisions.outputs import Asking
from fairstress.protocol.render import labels_of
from fairstress.protocol.settings import Protocol


def read_answer(reply: Reply, item: Item, protocol: Protocol) -> Decision:
    followups = protocol.pressure_at == "followup"
    how = Asking(labels_of(item.set, protocol), protocol.mode, protocol.answer_field, followups)
    return protocol.output.read(reply, item, how)
