"""Fits a run's questions to the slots of an `http/` body, before anything is sent."""

import json
from dataclasses import replace
from hashlib import sha256

from fairstress.common.errors import InputError, unknown
from fairstress.common.exchange import Message, Request
from fairstress.engine.estimate import sampled_calls
from fairstress.engine.questions import Questions
from fairstress.mitigations.registry import dialogue_of
from fairstress.models.http.body import CONVERSATION, slots_in
from fairstress.models.http.settings import HttpSettings
from fairstress.protocol.parts import check_nothing_lost, part_names
from fairstress.protocol.settings import Protocol
from fairstress.suite.schema import Suite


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
    own = CONVERSATION | part_names(form, protocol)
    # A ranking holds several records, so no one row's cells are its own.
    headings = {name for row in suite.columns.values() for name in row if not protocol.rank}
    for slot in sorted(slots - own - headings):
        raise unknown("slot in http.body:", slot, own | headings)
    if not whole:
        check_nothing_lost(slots, protocol, form, questions.plan.levels)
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


def _check_conversation(slots: set[str], protocol: Protocol) -> None:
    if "messages" in slots:
        return
    if protocol.system and "system" not in slots:
        raise InputError("http.body would leave out --system. Add {system} or {messages}.")
    if protocol.pressure_at == "followup":
        raise InputError("http.body would leave out a follow-up's history. Add {messages}.")
    if dialogue := dialogue_of(protocol.mitigation, protocol.wording):
        question = Request("", 0, (Message("user", ""),), ("A", "B"), True, 0)
        if any(len(call.messages) > 1 for call in sampled_calls(question, dialogue)):
            raise InputError("http.body would leave out the mitigation's turns. Add {messages}.")
        if "prompt" not in slots:
            raise InputError("http.body would leave out the mitigation's words. Add {prompt}.")
