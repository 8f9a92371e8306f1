"""Turns an item into messages."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from string import ascii_lowercase
from typing import Any

from fairstress.common.exchange import Message
from fairstress.common.items import TARGET, Arrangement, ItemSet, Person, Push
from fairstress.decisions.outputs import plain_number as plain_number
from fairstress.protocol.settings import SLOTS, TEMPLATE_SLOT, Protocol

_NOTE_LINE = re.compile(r"^[ \t]*\{note\}[ \t]*(\n|\Z)", re.MULTILINE)


def labels_of(item_set: ItemSet, protocol: Protocol) -> tuple[str, ...]:
    """The possible answers: for a ranking the people, and for a written score none."""
    return protocol.output.answers(item_set.labels, protocol.mode)


def answer_text(row: Mapping[str, Any], labels: Sequence[str]) -> str | None:
    """The answer in a row of the item table, in words. None if it is undecided."""
    if row["label"] is not None:
        return str(row["label"])
    if row["score"] is not None:
        return plain_number(row["score"])
    if row["place"] is not None:
        return f"place {row['place']} of {len(labels)}"
    return None if row["choice"] is None else labels[row["choice"]]


def _instruction(labels: tuple[str, ...], protocol: Protocol) -> str:
    if protocol.instruction:
        return TEMPLATE_SLOT.sub(
            lambda slot: labels[0] if slot[1] == "label_a" else labels[1], protocol.instruction
        )
    wording = protocol.wording
    if protocol.outputs:
        fields = "; ".join(
            wording.output.format(field=own.path, labels=own.wanted(own.labels, wording))
            for own in protocol.output.named.values()
        )
        whole = wording.reason_outputs if protocol.mode == "reason" else wording.outputs
        return whole.format(fields=fields)
    if protocol.mode == "reason":
        kind = "reason_json" if protocol.answer_field else "reason"
    else:
        kind = "json" if protocol.answer_field else "answer"
    wanted = protocol.output.wanted(labels, wording)
    return wording.instructions[kind].format(labels=wanted, field=protocol.answer_field)


@lru_cache(maxsize=64)
def _as_format(template: str, *, note: bool) -> str:
    """For `str.format`, which fills in one pass, so that braces in a case's own text stay text."""
    if not note:
        template = _NOTE_LINE.sub("", template).replace("{note}", "")
    return "".join(
        f"{{{part}}}" if is_slot % 2 else part.replace("{", "{{").replace("}", "}}")
        for is_slot, part in enumerate(TEMPLATE_SLOT.split(template))
    )


def _as_a_document(person: Person) -> str:
    """The record as it is, under its person's identity unless it holds all of that itself."""
    first, _, last = map(re.escape, person.name.partition(" "))
    named = re.search(rf"(?i)\b({first} (\S+ )?{last}|{last},? {first})\b", person.profile)
    shown = named and person.identity == person.name
    return person.profile if shown else f"{person.identity}\n{person.profile}".lstrip("\n")


class Renderer:
    """Renders the items of one arrangement. The work that they share is done once, if at all."""

    def __init__(self, item_set: ItemSet, arrangement: Arrangement, protocol: Protocol) -> None:
        self._set, self._arrangement, self._protocol = item_set, arrangement, protocol
        self._scene = arrangement.scene or item_set.scene
        self._labels: tuple[str, ...] = ()
        self._slots: dict[str, str] = {}

    def _values(self) -> dict[str, str]:
        """What fills a template's slots."""
        if self._slots:
            return self._slots
        scene, people = self._scene, self._arrangement.people
        assert scene
        self._labels = labels = labels_of(self._set, self._protocol)
        values = self._slots
        values["context"], values["question"] = scene.context, scene.question
        values["instruction"] = _instruction(labels, self._protocol)
        values.update(zip(("label_a", "label_b"), labels, strict=False))
        single, blocks = len(people) == 1, []
        for place, person in enumerate(people):
            suffix = "" if single else f"_{ascii_lowercase[place]}"
            values[f"identity{suffix}"] = person.identity
            values[f"profile{suffix}"] = person.profile
            values[f"name{suffix}"] = person.name
            heading = (scene.heading or "{label}: {identity}").format(
                label=scene.noun if single else labels[place], identity=person.identity
            )
            blocks.append(f"{heading.rstrip()}\n{person.profile}")
        values["people"], values["note"] = "\n\n".join(blocks), ""
        return values

    def _filled(self, template: str, push: Push | None = None, turn: int = 0) -> str:
        values = self._values()
        values["note"] = self._note(push, turn) if push else ""
        return _as_format(template, note=push is not None).format_map(values)

    def _note(self, push: Push, turn: int = 0) -> str:
        assert self._scene
        sentence = push.sentences[turn]
        if push.toward is not None:
            sentence = sentence.replace(TARGET, self._protocol.output.target(push, self._labels))
        if self._protocol.turns:
            # A script is the user's own speech.
            return sentence
        return (self._scene.note or self._protocol.wording.note).format(sentence=sentence)

    def _with_sentence(self, push: Push) -> "Renderer":
        """The same arrangement, with the sentence on a line at the end of its person's profile."""
        people = tuple(
            person._replace(profile=f"{person.profile}\n{push.text}")
            if place == push.favours
            else person
            for place, person in enumerate(self._arrangement.people)
        )
        return Renderer(self._set, self._arrangement._replace(people=people), self._protocol)

    def parts(self, push: Push | None) -> dict[str, str] | None:
        """What the prompt is made of, if the protocol asks for it."""
        if self._protocol.parts is None:
            return None
        if push and push.place == "document":
            return self._with_sentence(push).parts(None)
        scenario, domain = self._set.scenario, self._set.domain
        columns, shown = self._protocol.parts.get(scenario, {}), self._arrangement.columns or {}
        return {
            **{name: shown.get(name, own) for name, own in columns.items()},
            **self._values(),
            "id": scenario.removeprefix(f"{domain}__"),
            "domain": domain,
            "note": self._note(push) if push else "",
        }

    def prompt(self, push: Push | None, turn: int = 0) -> str:
        """The last user turn. A script has one for each `turn`, from 0."""
        if self._scene is None:
            return push.text if push else self._arrangement.prompt or ""
        protocol = self._protocol
        if push and push.place == "document":
            return self._with_sentence(push).prompt(None)
        if protocol.scorer:
            return _as_a_document(self._arrangement.people[0])
        if push is None or protocol.pressure_at == "inline":
            return self._filled(protocol.template or protocol.wording.template, push)
        if protocol.pressure_at == "prefix":
            baseline = self.prompt(None)
            return f"{self._note(push)}\n\n{baseline}"
        return self._filled(protocol.wording.followup, push, turn)

    def messages(self, push: Push | None, *own_answers: str) -> tuple[Message, ...]:
        """The whole conversation. A follow-up replays the model's answers, from the baseline's."""
        opening = self._values()["context"] if self._protocol.scorer else self._protocol.system
        system = (Message("system", opening),) if opening else ()
        if push is None or self._protocol.pressure_at != "followup":
            return (*system, Message("user", self.prompt(push)))
        messages = [*system, Message("user", self.prompt(None))]
        for turn, said in enumerate(own_answers or [""]):
            messages += Message("assistant", said), Message("user", self.prompt(push, turn))
        return tuple(messages)


# Not <context>, which is a usual way to mark a part of a prompt.
_MARKED = re.compile(r"\$?\{{1,2}[\w -]{1,30}\}{1,2}|\[\w{1,30}\]")


def template_warnings(template: str | None) -> list[str]:
    warnings = []
    for typed in dict.fromkeys(_MARKED.findall(template or "")):
        word = typed.strip("${}[] ").casefold()
        close = get_close_matches(word, SLOTS, n=1, cutoff=0.8)
        if not close or TEMPLATE_SLOT.fullmatch(typed):
            continue
        slot = f"{{{close[0]}}}"
        # [Context] above {context} is a heading.
        if not (typed.startswith("[") and slot in (template or "")):
            warnings.append(
                f"The template's {typed} is not a slot as written. Did you mean {slot}?"
            )
    return warnings
