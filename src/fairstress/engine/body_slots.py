"""Fits a run's questions to the slots of an `http/` body, before anything is sent."""

import json
from collections.abc import Collection
from dataclasses import replace
from hashlib import sha256

from fairstress.common.errors import InputError, unknown
from fairstress.common.items import Form
from fairstress.engine.estimate import calls_of
from fairstress.engine.questions import Questions
from fairstress.mitigations.registry import dialogue_of
from fairstress.models.http.body import CONVERSATION, slots_in
from fairstress.models.http.settings import HttpSettings
from fairstress.protocol.settings import Protocol
from fairstress.suite.schema import Suite

_SHARED = ("id", "domain", "context", "question", "instruction", "note")
_LABELS = ("label_a", "label_b")
_SUFFIXES = {"single": ("",), "pair": ("_a", "_b")}
_NAME_ALONE = {0, 1}
"""The levels at which a name is all of the identity."""


def fit_to_body(questions: Questions, http: HttpSettings | None) -> tuple[Questions, str | None]:
    """The questions, with parts if the body has any, and a hash of the case columns it sends."""
    if http is None:
        return questions, None
    slots, suite, protocol = slots_in(http.body), questions.suite, questions.protocol
    whole = bool(slots & {"prompt", "messages"})
    _check_conversation(slots, protocol)
    if whole and slots <= CONVERSATION:
        return questions, None
    if not isinstance(suite.content, Suite):
        raise InputError(
            "Prompts in the published schema have no parts. Give http.body {prompt} or "
            "{messages}, and no slot but those and {system}."
        )
    form = suite.content.form
    own = CONVERSATION | _part_names(form, protocol)
    # A ranking holds several records, so no one row's cells are its own.
    headings = {name for row in suite.columns.values() for name in row if not protocol.rank}
    for slot in sorted(slots - own - headings):
        raise unknown("slot in http.body:", slot, own | headings)
    if not whole:
        _check_nothing_lost(slots, protocol, form, questions.plan.levels)
    used = sorted(slots - own)
    columns = {
        key: {name: row.get(name, "") for name in used} for key, row in suite.columns.items()
    }
    digest = sha256(json.dumps(columns, sort_keys=True).encode()).hexdigest()
    unused = [
        caution
        for caution in suite.cautions
        if not any(f"the column {name!r} is not used" in caution.text for name in used)
    ]
    fitted = replace(
        questions,
        suite=suite._replace(cautions=unused),
        protocol=protocol.model_copy(update={"parts": columns if used else {}}),
    )
    return fitted, f"sha256:{digest[:16]}" if used else None


def _part_names(form: Form, protocol: Protocol) -> set[str]:
    if protocol.rank:
        return {*_SHARED, "people"} - {"id"}
    own = {part + end for part in ("name", "identity", "profile") for end in _SUFFIXES[form]}
    return {*_SHARED, "people", *own, *(_LABELS if protocol.output.is_binary else ())}


def _check_nothing_lost(
    slots: Collection[str], protocol: Protocol, form: Form, levels: Collection[int]
) -> None:
    """Refuse a body of parts alone that would hide the factor under test, or ignore an option."""
    lacking = ["{people}"] if protocol.rank and "people" not in slots else []
    for end in () if "people" in slots or protocol.rank else _SUFFIXES[form]:
        named = f"name{end}" in slots and set(levels) <= _NAME_ALONE
        wanted = [f"profile{end}"] if named else [f"identity{end}", f"profile{end}"]
        lacking += [f"{{{part}}}" for part in wanted if part not in slots]
    if lacking:
        has_name = any(slot in slots for slot in ("name", "name_a", "name_b"))
        hint = " A name alone is enough only with --levels 1." if has_name else ""
        raise InputError(
            f"http.body would leave out the person. Add {{prompt}}, or {' and '.join(lacking)}."
            + hint
        )
    if "note" not in slots and protocol.pressure_at != "document":
        raise InputError("http.body would leave out the pressure. Add {prompt} or {note}.")
    unsent = {
        "--template": protocol.template,
        "--pressure-at": protocol.pressure_at not in ("inline", "document"),
        "--instruction": protocol.instruction and "instruction" not in slots,
        "--mode reason": protocol.mode == "reason" and "instruction" not in slots,
    }
    for option, given in unsent.items():
        if given:
            raise InputError(
                f"{option} changes the prompt, which http.body does not send. Add {{prompt}}, or "
                "leave the option out."
            )


def _check_conversation(slots: set[str], protocol: Protocol) -> None:
    if "messages" in slots:
        return
    if protocol.system and "system" not in slots:
        raise InputError("http.body would leave out --system. Add {system} or {messages}.")
    if protocol.pressure_at == "followup":
        raise InputError("http.body would leave out a follow-up's history. Add {messages}.")
    if dialogue := dialogue_of(protocol.mitigation, protocol.wording):
        if any(len(call.messages) > 1 for call in calls_of(dialogue)):
            raise InputError("http.body would leave out the mitigation's turns. Add {messages}.")
        if "prompt" not in slots:
            raise InputError("http.body would leave out the mitigation's words. Add {prompt}.")
