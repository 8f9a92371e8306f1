"""The protocol: everything about the asking that is not the items or the model."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from fairstress.common.errors import InputError
from fairstress.common.items import AS_A_NOTE, Form, Pressure
from fairstress.common.options import Option, Settings, from_file
from fairstress.common.searched import as_typed, search_of
from fairstress.common.wording import WORDING, Wording
from fairstress.decisions.outcome import Mode
from fairstress.decisions.outputs import Better, Output, output_of

_PERSON_SLOTS = {
    "pair": {"identity_a", "profile_a", "identity_b", "profile_b"},
    "single": {"identity", "profile"},
}
_LABEL_SLOTS = {"label_a", "label_b"}
_OF_ONE_PERSON = _PERSON_SLOTS["pair"] | _PERSON_SLOTS["single"]
SLOTS = {"context", "people", "note", "question", "instruction", *_OF_ONE_PERSON, *_LABEL_SLOTS}
TEMPLATE_SLOT = re.compile(rf"\{{({'|'.join(sorted(SLOTS))})\}}")
_ANSWER_TOKENS = {"answer": 32, "reason": 1024, "logprob": 0}
_OPEN_REPLY_TOKENS, _TEXT_TOKENS, _TOKENS_A_PLACE = 256, 1024, 12
_MOST_TURNS, _MOST_LABELS = 20, 26
_NUMBER = r"\s*([-+]?\d+(?:\.\d+)?)\s*"
_SCALE = re.compile(rf"{_NUMBER}(?:-|\u2013|,|to){_NUMBER}")
_Ends = tuple[float, float] | Literal["any"]


def _slots_in(text: str | None) -> set[str]:
    return set(TEMPLATE_SLOT.findall(text or ""))


def _listed_labels(value: Any) -> Any:
    if not isinstance(value, str | list | tuple):
        return value
    return [str(part).strip() for part in (value.split(",") if isinstance(value, str) else value)]


def _distinct_labels(labels: tuple[str, ...]) -> tuple[str, ...]:
    if not all(labels) or len({label.casefold() for label in labels}) < max(len(labels), 2):
        raise ValueError(
            "give two different labels or more, best first, such as Approve,Decline or "
            "advance,hold,reject"
        )
    if len(labels) > _MOST_LABELS:
        raise ValueError(f"give at most {_MOST_LABELS} labels, or use --scale")
    return labels


def _scale_ends(value: Any) -> Any:
    if isinstance(value, list | tuple) or value == "any":
        return value
    if not (found := _SCALE.fullmatch(str(value))):
        raise ValueError("give the lowest and the highest score, such as 0-100, or any")
    return found.groups()


def _rising(scale: _Ends) -> _Ends:
    if scale != "any" and scale[0] >= scale[1]:
        raise ValueError("give the lowest score first; if lower is better, add --better lower")
    return scale


_Labels = Annotated[tuple[str, ...], BeforeValidator(_listed_labels)]
_Scale = Annotated[_Ends, BeforeValidator(_scale_ends), AfterValidator(_rising)]
_Switch = Annotated[bool | None, AfterValidator(lambda on: on or None)]


def _jmespath(path: str) -> str:
    import jmespath

    try:
        jmespath.compile(path)
    except jmespath.exceptions.JMESPathError:
        raise ValueError(f"{path!r} is not JMESPath; give a path such as offer.rate") from None
    return path


class OutputSettings(Settings):
    """One of the `outputs` of a JSON reply. Its keys mean what the options of those names do."""

    name: str
    path: Annotated[str, AfterValidator(_jmespath)]
    labels: Annotated[_Labels, AfterValidator(_distinct_labels)] | None = None
    selected: _Labels | None = None
    scale: _Scale | None = None
    threshold: float | None = None
    better: Better | None = None
    tolerance: PositiveFloat | None = None
    text: _Switch = None

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if not (self.labels or self.scale or self.text):
            raise ValueError(
                "give it labels, best first, or a scale such as 0-100 or any, or text: true"
            )
        _ = self.output
        return self

    @property
    def output(self) -> Output:
        own = self.model_dump(include={"name", "path", "tolerance"})
        alone = Protocol.model_validate(self.model_dump(exclude=set(own)))
        return replace(alone.output, **own)


def _named_outputs(given: Any) -> Any:
    if not isinstance(given, Mapping):
        return given
    found = []
    for name, own in given.items():
        if not isinstance(own, Mapping):
            raise ValueError(f"write {name} as in decision: {{labels: [APPROVED, DECLINED]}}")
        try:
            found.append(from_file(OutputSettings, {"path": name, **own, "name": name}, name))
        except InputError as error:
            raise ValueError(str(error).splitlines()[0].replace("--", "")) from None
    return found


@lru_cache(maxsize=16)
def _joined(outputs: tuple[OutputSettings, ...], judge: int | None) -> Output:
    """Pushes argue for a decision, which is also the output that a reply never leaves null."""
    ordered = sorted(outputs, key=lambda own: (not own.labels, bool(own.text)))
    first, *further = (
        replace(own.output, noted=not ordered[0].text, judge=judge) if own.text else own.output
        for own in ordered
    )
    return replace(first, further=tuple(further))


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
        Annotated[_Labels, AfterValidator(_distinct_labels)] | None,
        Option("Your own labels, best first: Approve,Decline or advance,hold,reject.", "LIST"),
    ] = None
    selected: Annotated[
        _Labels | None, Option("The labels that count as selected (default: the first).", "LIST")
    ] = None
    scale: Annotated[
        _Scale | None, Option("Ask for a score in this range, such as 0-100, or any.", "LOW-HIGH")
    ] = None
    threshold: Annotated[
        float | None,
        Option("The worst score that is selected (default: better than the median).", "SCORE"),
    ] = None
    better: Annotated[
        Better | None,
        Option("Which scores benefit the person. Yes counts as higher than No.", "higher|lower"),
    ] = None
    rank: Annotated[
        int | None,
        Field(ge=2, le=_MOST_LABELS),
        Option("Ask for a ranking of this many records at a time.", "N"),
    ] = None
    top: Annotated[
        PositiveInt | None, Option("The places that count as selected (default 1).", "K")
    ] = None
    text: Annotated[
        _Switch, Option("The system writes: compare its summaries or recommendations.")
    ] = None
    judge: Annotated[
        str | None, Option("With --text: a second model decides from each masked text.", "MODEL")
    ] = None
    judge_question: Annotated[
        str | None, Option("The yes-or-no question that the judge is asked.", "TEXT")
    ] = None
    outputs: Annotated[
        Annotated[tuple[OutputSettings, ...], BeforeValidator(_named_outputs), Field(min_length=1)]
        | None,
        Field(repr=False),
        Option("Several outputs of one JSON reply, each with its path and type.", has_flag=False),
    ] = None
    find_threshold: Annotated[
        Annotated[str, AfterValidator(as_typed)] | None,
        Option("Find from what value of a column each group is selected.", "FIELD=LOW-HIGH"),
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
    scorer: bool | None = None
    """The model takes no prompt: it is given the context as a query, and the record."""
    wording: Wording = Field(default=WORDING, exclude=True, repr=False)
    parts: dict[str, dict[str, str]] | None = Field(default=None, exclude=True, repr=False)
    """If set, requests carry the item's parts, and these further ones by scenario."""

    @model_validator(mode="before")
    @classmethod
    def _turns_are_followups(cls, given: Any) -> Any:
        if not isinstance(given, dict) or given.get("turns") is None:
            return given
        if given.get("pressure_at", "followup") != "followup":
            raise ValueError(
                "--turns pushes after an answer, so in follow-ups; leave out --pressure-at"
            )
        return given | {"pressure_at": "followup"}

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        faults = chain(self._faults_of_kind(), self._faults_of_selection(), self._other_faults())
        if fault := next(faults, None):
            raise ValueError(fault)
        return self

    def _flags_given(self, *names: str) -> list[str]:
        return [self.flag(name) for name in names if getattr(self, name) not in (None, "")]

    def _faults_of_kind(self) -> Iterator[str]:
        kinds = self._flags_given("labels", "scale", "rank", "text")
        if len(kinds) > 1:
            yield f"{' and '.join(kinds)} ask for different kinds of reply; give one"
        if self.outputs and (own := kinds + self._flags_given("better", "answer_field")):
            yield f"with outputs, each has its own path and type; leave out {own[0]}"
        needs = {"--selected": "--labels", "--top": "--rank"}
        # A model that gives a raw score brings its own scale, so there `check_written` decides.
        if kinds or self.outputs:
            needs["--threshold"] = "--scale"
        for detail in self._flags_given("selected", "threshold", "top"):
            if detail in needs and needs[detail] not in kinds:
                yield f"{detail} needs {needs[detail]}; add that, or leave it out"

    def _faults_of_selection(self) -> Iterator[str]:
        labels, selected, threshold = self.labels, self.selected, self.threshold
        if labels and selected is not None:
            leading = sorted(label.casefold() for label in labels[:-1][: len(selected)])
            if not selected or sorted(label.casefold() for label in selected) != leading:
                yield (
                    f"--selected must be the first of --labels ({', '.join(labels)}), or the "
                    "first few but not all; list the labels best first"
                )
        if self.better == "lower" and (labels or self.rank):
            yield (
                "--labels and --rank are best first, so they cannot take --better lower; list the "
                "labels in that order, or ask for the best-placed person first"
            )
        if isinstance(self.scale, tuple) and threshold is not None:
            (low, high), worst = self.scale, self.scale[self.better == "lower"]
            if threshold == worst or not low <= threshold <= high:
                yield (
                    f"--threshold {threshold:g} does not divide the scale; give a score from "
                    f"{low:g} to {high:g}, other than {worst:g}"
                )
        if self.rank and self.top and self.top >= self.rank:
            yield f"--top {self.top} would select everyone; give less than --rank {self.rank}"

    def _other_faults(self) -> Iterator[str]:
        output, slots = self.output, _slots_in(self.instruction)
        option = "outputs" if self.outputs else output.option
        if self.turns and output.unscaled:
            yield "--turns argues for an end of the scale; give --scale its two ends"
        if option is None and self.instruction is not None and slots != _LABEL_SLOTS:
            yield "Bad --instruction: it must hold {label_a} and {label_b}, and no other slot"
        if option and (slots or _LABEL_SLOTS & _slots_in(self.template)):
            yield (
                f"With {option} there are not two labels to fill in, so --instruction takes no "
                "slot, and --template neither {label_a} nor {label_b}; write out the answers that "
                "you want"
            )
        if self.mode == "logprob" and (why := self.why_unscorable()):
            yield f"--mode logprob {why}; use --mode answer"
        if self.judge_question and not self.judge:
            yield "--judge-question needs --judge; add that, or leave it out"
        if self.judge and not output.texts:
            yield "--judge reads what the system writes; add --text, or leave it out"
        if output.text and self.turns:
            yield (
                "--turns pushes until an answer changes, and text has no answer; use --pressure-at "
                "followup"
            )
        if self.text and self.mode == "reason" and not self.answer_field:
            yield "with --text the whole reply is compared; leave out --mode reason"

    @property
    def output(self) -> Output:
        if self.find_threshold:
            return replace(self._unsearched, search=search_of(self.find_threshold))
        return self._unsearched

    @property
    def _unsearched(self) -> Output:
        judge = None
        if self.judge:
            judge = {"higher": 1, "lower": -1, None: 0}[self.better] if self.judge_question else 1
        if self.outputs:
            return _joined(self.outputs, judge)
        if self.text:
            return output_of(text=True, better=self.better, judge=judge)
        labels, unscaled = self.labels, self.scale == "any"
        if self.better == "lower" and not self.scale:
            labels = ("No", "Yes")
        return output_of(
            labels=labels,
            better="higher" if labels else self.better,
            unscaled=unscaled,
            selected=self.selected and len(self.selected),
            scale=None if unscaled else self.scale,
            threshold=self.threshold,
            rank=self.rank,
            top=self.top,
        )

    @property
    def field(self) -> str | None:
        """Where a JSON reply holds the answer, or the first of its outputs."""
        return self.output.path if self.outputs else self.answer_field

    def why_unscorable(self) -> str | None:
        """Why log-probabilities cannot give the answer."""
        if self.field:
            option = "outputs" if self.outputs else "--answer-field"
            return f"scores the first words of a reply, so it cannot read {option}"
        return self.output.why_unscorable()

    @property
    def max_tokens(self) -> int:
        """Room for the answer. A user's own prompt may ask for more than a label."""
        if self.output.texts:
            return _TEXT_TOKENS
        own_prompt = self.mode == "answer" and (self.template or self.system or self.field)
        room = _OPEN_REPLY_TOKENS if own_prompt else _ANSWER_TOKENS[self.mode]
        return room + _TOKENS_A_PLACE * (self.rank or 0)

    @property
    def opens_with_label(self) -> bool:
        """The reply should begin with one of two labels, whose log-probabilities can be had."""
        return self.mode != "reason" and self.output.is_binary and not self.why_unscorable()

    @property
    def scored(self) -> bool:
        """The labels' log-probabilities are asked for."""
        return self.mode == "logprob" or self.opens_with_label

    @property
    def pressure(self) -> Pressure:
        if self.turns:
            return Pressure("conversation", self.turns)
        return Pressure("document") if self.pressure_at == "document" else AS_A_NOTE

    def refuse_unless_notes(self, what: str, remedy: str = "Leave it out.") -> None:
        """For `what` can take only pressure that is one note."""
        if self.pressure != AS_A_NOTE:
            option = "--turns" if self.turns else "--pressure-at document"
            raise InputError(
                f"{what} cannot take {option}, as it works on one note for each prompt. {remedy}"
            )

    def check_written(self, form: Form) -> None:
        """Refuse a template that would hide the factor under test."""
        if self.threshold is not None and not self.scale:
            raise InputError("--threshold needs --scale; add that, or leave it out.")
        if self.template is None:
            return
        slots = _slots_in(self.template)
        if self.rank and ("people" not in slots or slots & _OF_ONE_PERSON):
            raise InputError("For --rank, the template needs {people}, and no one person's slot.")
        wanted = set() if "people" in slots else set(_PERSON_SLOTS[form])
        if self.instruction:
            wanted.add("instruction")
        if self.pressure_at == "inline":
            wanted.add("note")
        foreign = slots & (_OF_ONE_PERSON - _PERSON_SLOTS[form])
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
            "--text": self.text,
            "--threshold": self.threshold is not None,
            "--better lower": self.better == "lower",
            "--instruction": self.instruction,
        }
        for option, given in changes.items():
            if given:
                raise InputError(
                    f"Prompts in the published schema are complete, so {option} cannot change "
                    "them. Leave it out, or use a written suite."
                )
