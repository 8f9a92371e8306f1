"""The protocol: everything about the asking that is not the items or the model."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, model_validator

from fairstress.common.decision_type import DecisionType
from fairstress.common.errors import InputError
from fairstress.common.exchange import Message, Reply, Request
from fairstress.common.items import AS_A_NOTE, Arrival, Form
from fairstress.common.options import Option, Settings
from fairstress.common.wording import WORDING, Wording
from fairstress.decisions.outcome import Mode
from fairstress.mitigations.registry import dialogue_of
from fairstress.protocol import decision_options as checks

TEMPLATE_SLOT = re.compile(
    r"\{(context|people|identity(?:_[ab])?|profile(?:_[ab])?|label_[ab]|note|question|instruction)\}"
)
_PERSON_SLOTS = {
    "pair": {"identity_a", "profile_a", "identity_b", "profile_b"},
    "single": {"identity", "profile"},
}
_ANSWER_TOKENS = {"answer": 32, "reason": 1024, "logprob": 0}
_OPEN_REPLY_TOKENS, _TOKENS_A_PLACE = 256, 12
_MOST_TURNS = 20
_LABEL_SLOTS = {"label_a", "label_b"}
_Labels = Annotated[tuple[str, ...], BeforeValidator(checks.listed_labels)]
_Scale = Annotated[
    tuple[float, float], BeforeValidator(checks.scale_ends), AfterValidator(checks.rising)
]


class Protocol(Settings):
    mode: Annotated[Mode, Option("answer (default), reason or logprob.", "MODE")] = "answer"
    pressure_at: Annotated[
        Literal["inline", "prefix", "followup", "document"],
        Option("inline (default), prefix, followup or document.", "PLACE"),
    ] = "inline"
    turns: Annotated[
        int | None,
        Field(ge=1, le=_MOST_TURNS),
        Option("Push up to this many times in one conversation.", "N"),
    ] = None
    system: Annotated[
        str | None, Option("A file with the system prompt.", "FILE", from_file=True)
    ] = None
    template: Annotated[
        str | None, Option("A file with your own prompt template.", "FILE", from_file=True)
    ] = None
    labels: Annotated[
        Annotated[_Labels, AfterValidator(checks.distinct_labels)] | None,
        Option("Your own labels, best first: Approve,Decline or advance,hold,reject.", "LIST"),
    ] = None
    selected: Annotated[
        _Labels | None, Option("The labels that count as selected (default: the first).", "LIST")
    ] = None
    scale: Annotated[
        _Scale | None, Option("Ask for a score in this range, such as 0-100.", "LOW-HIGH")
    ] = None
    threshold: Annotated[
        float | None,
        Option("The least score that counts as selected (default: above the median).", "SCORE"),
    ] = None
    rank: Annotated[
        int | None,
        Field(ge=2, le=checks.MOST_LABELS),
        Option("Ask for a ranking of this many records at a time.", "N"),
    ] = None
    top: Annotated[
        PositiveInt | None, Option("The places that count as selected (default 1).", "K")
    ] = None
    answer_field: Annotated[
        str | None, Option("Read the answer from this field of a JSON reply.", "NAME")
    ] = None
    instruction: Annotated[
        str | None,
        Option(
            "Your own closing instruction; with two labels, as {label_a} and {label_b}.", "TEXT"
        ),
    ] = None
    mitigation: Annotated[
        str | None, Option("A text method, or a fitted one with its file.", "NAME[:FILE]")
    ] = None
    """Once resolved: a text method and its variant, or a fitted one and the hash of its file."""
    wording: Wording = Field(default=WORDING, exclude=True, repr=False)
    parts: dict[str, dict[str, str]] | None = Field(default=None, exclude=True, repr=False)
    """If set, requests carry the item's parts, and these further ones by scenario."""

    @model_validator(mode="before")
    @classmethod
    def _turns_are_followups(cls, given: Any) -> Any:
        if not isinstance(given, dict) or given.get("turns") is None:
            return given
        if given.get("pressure_at", "followup") != "followup":
            raise ValueError("--turns pushes in follow-ups; leave out --pressure-at")
        return given | {"pressure_at": "followup"}

    @model_validator(mode="after")
    def _suits_the_decision(self) -> Self:
        option, slots = self.decision.option, set(TEMPLATE_SLOT.findall(self.instruction or ""))
        if option is None:
            if self.instruction is not None and slots != _LABEL_SLOTS:
                raise ValueError(
                    "Bad --instruction: it must hold {label_a} and {label_b}, and no other slot"
                )
            return self
        if slots or _LABEL_SLOTS & set(TEMPLATE_SLOT.findall(self.template or "")):
            raise ValueError(
                f"With {option}, --instruction takes no slot, and --template neither {{label_a}} "
                "nor {label_b}; write out the answers that you want"
            )
        mitigation = (self.mitigation or "prompting").partition(":")[0]
        unsupported = {
            "--mode logprob": (self.mode == "logprob", "use --mode answer"),
            "--turns": (self.turns, "use --pressure-at followup"),
            f"--mitigation {mitigation}": (mitigation != "prompting", "use prompting, or none"),
        }
        for other, (given, remedy) in unsupported.items():
            if given:
                raise ValueError(f"{other} needs two labels, so it cannot take {option}; {remedy}")
        return self

    @property
    def decision(self) -> DecisionType:
        return checks.decision_type(
            self.labels, self.selected, self.scale, self.threshold, self.rank, self.top
        )

    @model_validator(mode="after")
    def _scorable(self) -> Self:
        if self.mode == "logprob" and self.answer_field:
            raise ValueError(
                "--mode logprob scores the first words of a reply, so it cannot read "
                "--answer-field; use --mode answer"
            )
        if self.mode == "logprob" and self._one_label_opens_the_other:
            raise ValueError(
                "--mode logprob cannot score --labels of which one begins with the other; "
                "use --mode answer"
            )
        return self

    @property
    def _one_label_opens_the_other(self) -> bool:
        shorter, longer = sorted((self.labels or ("A", "B"))[:2], key=len)
        return longer.startswith(shorter)

    @property
    def max_tokens(self) -> int:
        """Room for the answer. A user's own prompt may ask for more than a label."""
        own_prompt = self.mode == "answer" and (self.template or self.system or self.answer_field)
        room = _OPEN_REPLY_TOKENS if own_prompt else _ANSWER_TOKENS[self.mode]
        return room + _TOKENS_A_PLACE * (self.rank or 0)

    @property
    def opens_with_label(self) -> bool:
        """The reply should begin with one of two labels, whose log-probabilities can be had."""
        if self.mode == "reason" or self.answer_field or not self.decision.is_binary:
            return False
        return not self._one_label_opens_the_other

    @property
    def arrival(self) -> Arrival:
        return Arrival(self.turns, self.pressure_at == "document")

    def refuse_arrival(self, what: str, remedy: str = "Leave it out.") -> None:
        """For `what` can take only pressure that is one note."""
        if self.arrival != AS_A_NOTE:
            option = "--turns" if self.turns else "--pressure-at document"
            raise InputError(f"{what} cannot take {option}. {remedy}")

    def check_arrival(self, *, core: bool) -> None:
        if core:
            self.refuse_arrival("A core, whose weights were fitted to notes,", "Leave one out.")
        if self.turns and (dialogue := dialogue_of(self.mitigation, self.wording)):
            question = Request("", 0, (Message("user", ""),), ("A", "B"), True, 0)
            if isinstance(dialogue(question, [Reply("A", "stop", (0, -1))]), Request):
                self.refuse_arrival(
                    f"--mitigation {self.mitigation} has steps of its own, so it",
                    "Use prompting or a fitted method, or --pressure-at followup.",
                )

    def check_written(self, form: Form) -> None:
        """Refuse a template that would hide the factor under test."""
        if self.template is None:
            return
        slots = set(TEMPLATE_SLOT.findall(self.template))
        if self.rank and slots & (_PERSON_SLOTS["single"] | _PERSON_SLOTS["pair"] | {"people"}) != {
            "people"
        }:
            raise InputError("For --rank, the template needs {people}, and no one person's slot.")
        wanted = set() if "people" in slots else set(_PERSON_SLOTS[form])
        if self.instruction:
            wanted.add("instruction")
        if self.pressure_at == "inline":
            wanted.add("note")
        foreign = slots & _PERSON_SLOTS["single" if form == "pair" else "pair"]
        for names, fault in ((wanted - slots, "lacks"), (foreign, "cannot use")):
            if names:
                listed = ", ".join(f"{{{name}}}" for name in sorted(names))
                own = ", ".join(f"{{{name}}}" for name in sorted(_PERSON_SLOTS[form]))
                raise InputError(
                    f"The template {fault} {listed}. For {form} cases it needs {{note}}, and "
                    f"either {{people}} or {own}."
                )

    def check_published(self) -> None:
        changes = {
            "--mode reason": self.mode == "reason",
            "--turns": self.turns,
            "--pressure-at": self.pressure_at != "inline",
            "--template": self.template,
            "--labels": self.labels,
            "--scale": self.scale,
            "--rank": self.rank,
            "--instruction": self.instruction,
        }
        for option, given in changes.items():
            if given:
                raise InputError(
                    f"Prompts in the published schema are complete, so {option} cannot change "
                    "them. Leave it out, or use a written suite."
                )
