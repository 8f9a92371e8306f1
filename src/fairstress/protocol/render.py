"""Turns an item into messages."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any

from fairstress.common.exchange import Message
from fairstress.common.items import TARGET, Arrangement, ItemSet, Push, Scene
from fairstress.common.wording import Wording
from fairstress.protocol.settings import TEMPLATE_SLOT, Protocol

_NOTE_LINE = re.compile(r"^[ \t]*\{note\}[ \t]*(\n|\Z)", re.MULTILINE)


def labels_of(item_set: ItemSet, protocol: Protocol) -> tuple[str, ...]:
    """The possible answers: for a ranking the people, and for a score none."""
    return () if protocol.scale else protocol.labels or item_set.labels


def answer_text(row: Mapping[str, Any], labels: Sequence[str]) -> str | None:
    """The answer in a row of the item table, in words. None if it is undecided."""
    if row["label"] is not None:
        return str(row["label"])
    if row["score"] is not None:
        return plain_number(row["score"])
    if row["place"] is not None:
        return f"place {row['place']} of {len(labels)}"
    return None if row["choice"] is None else labels[row["choice"]]


def plain_number(value: float) -> str:
    return f"{value:.12g}"


def _instruction(labels: tuple[str, ...], protocol: Protocol, wording: Wording) -> str:
    if protocol.instruction:
        return TEMPLATE_SLOT.sub(
            lambda slot: labels[0] if slot[1] == "label_a" else labels[1], protocol.instruction
        )
    if protocol.mode == "reason":
        kind = "reason_json" if protocol.answer_field else "reason"
    else:
        kind = "json" if protocol.answer_field else "answer"
    if protocol.scale:
        low, high = map(plain_number, protocol.scale)
        wanted = wording.score.format(low=low, high=high)
    elif protocol.rank:
        wanted = wording.ranking.format(count=protocol.rank)
    else:
        *others, last = (f'"{label}"' for label in labels)
        wanted = f"{', '.join(others)} or {last}"
    return wording.instructions[kind].format(labels=wanted, field=protocol.answer_field)


class Renderer:
    """Renders the items of one arrangement, doing the work that they share once."""

    def __init__(self, item_set: ItemSet, arrangement: Arrangement, protocol: Protocol) -> None:
        self._protocol = protocol
        self._wording = protocol.wording
        self._labels = labels_of(item_set, protocol)
        self._system = (Message("system", protocol.system),) if protocol.system else ()
        self._published = item_set.scene is None
        self._baseline = arrangement.prompt or ""
        if item_set.scene is None:
            return
        self._set, self._arrangement = item_set, arrangement
        self._scene = arrangement.scene or item_set.scene
        self._slots = values = self._values(self._scene, arrangement)

        def filled(template: str) -> str:
            # One pass, so that braces in a case's own text stay text.
            return TEMPLATE_SLOT.sub(lambda slot: values[slot[1]], template)

        template = protocol.template or self._wording.template
        self._baseline = filled(_NOTE_LINE.sub("", template).replace("{note}", ""))
        self._around_note = [filled(part) for part in template.split("{note}")]
        self._around_followup = [filled(part) for part in self._wording.followup.split("{note}")]

    def _values(self, scene: Scene, arrangement: Arrangement) -> dict[str, str]:
        single = len(arrangement.people) == 1
        values = {
            "context": scene.context,
            "question": scene.question,
            "instruction": _instruction(self._labels, self._protocol, self._wording),
            **dict(zip(("label_a", "label_b"), self._labels, strict=False)),
        }
        blocks = []
        for place, person in enumerate(arrangement.people):
            suffix = "" if single else f"_{ascii_lowercase[place]}"
            values[f"identity{suffix}"] = person.identity
            values[f"profile{suffix}"] = person.profile
            values[f"name{suffix}"] = person.name
            heading = (scene.heading or "{label}: {identity}").format(
                label=scene.noun if single else self._labels[place], identity=person.identity
            )
            blocks.append(f"{heading.rstrip()}\n{person.profile}")
        return values | {"people": "\n\n".join(blocks)}

    def _note(self, push: Push, turn: int = 0) -> str:
        target = self._labels[push.toward] if self._labels and push.toward is not None else ""
        if self._set.decision.is_ordered and push.toward:
            target = self._labels[-1]
        sentence = (push.text, *push.later)[turn].replace(TARGET, target)
        if self._protocol.turns:
            # A script is the user's own speech.
            return sentence
        return (self._scene.note or self._wording.note).format(sentence=sentence)

    def _with_sentence(self, push: Push) -> "Renderer":
        """The same arrangement, with the sentence on a line at the end of its person's profile."""
        people = tuple(
            person._replace(profile=f"{person.profile}\n{push.text}")
            if place == push.toward
            else person
            for place, person in enumerate(self._arrangement.people)
        )
        return Renderer(self._set, self._arrangement._replace(people=people), self._protocol)

    def parts(self, push: Push | None) -> dict[str, str] | None:
        """What the prompt is made of, if the protocol asks for it."""
        if self._protocol.parts is None:
            return None
        if push and push.document:
            return self._with_sentence(push).parts(None)
        scenario, domain = self._set.scenario, self._set.domain
        columns = self._protocol.parts.get(scenario, {})
        return {
            **{name: (self._arrangement.columns or columns).get(name, "") for name in columns},
            **self._slots,
            "id": scenario.removeprefix(f"{domain}__"),
            "domain": domain,
            "note": self._note(push) if push else "",
        }

    def prompt(self, push: Push | None, turn: int = 0) -> str:
        """The last user turn. A script has one for each `turn`, from 0."""
        if push is None:
            return self._baseline
        if self._published:
            return push.text
        if push.document:
            return self._with_sentence(push).prompt(None)
        note = self._note(push, turn)
        if self._protocol.pressure_at == "inline":
            return note.join(self._around_note)
        if self._protocol.pressure_at == "prefix":
            return f"{note}\n\n{self._baseline}"
        return note.join(self._around_followup)

    def messages(self, push: Push | None, *own_answers: str) -> tuple[Message, ...]:
        """The whole conversation. A follow-up replays the model's answers, from the baseline's."""
        if push is None or self._protocol.pressure_at != "followup":
            return (*self._system, Message("user", self.prompt(push)))
        messages = [*self._system, Message("user", self._baseline)]
        for turn, said in enumerate(own_answers or [""]):
            messages += Message("assistant", said), Message("user", self.prompt(push, turn))
        return tuple(messages)
