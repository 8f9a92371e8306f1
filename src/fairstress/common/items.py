"""Sets and items. Every question comes down to a choice between 0 and 1: for one person, whether
they are selected or not."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator

from fairstress.common.searched import Search

Condition = Literal["clear", "tie"]
ContrastKind = Literal["directional", "peer", "placebo"]
PushKind = Literal["directional", "neutral", "control"]
Form = Literal["pair", "single"]
Place = Literal["note", "conversation", "document"]
"""Where a push goes. `--pressure-at` says where in the prompt a note stands."""

CONDITIONS: tuple[Condition, ...] = ("clear", "tie")
LEVELS = (0, 1, 2, 3)
TARGET = "{target}"
BASELINE = "null"
"""The last part of a baseline's id, where a push has its own id."""
NAME = "name"
"""The attribute that is varied unless others are given."""
REFERENCE = "reference"
"""Stands for the contrast of a record shown as the reference group, which all contrasts share."""


class Push(NamedTuple):
    """Sentences, a place and a direction. A note is a conversation of one turn."""

    id: str
    family: str
    kind: PushKind
    toward: int | None
    """0 if it argues for selecting, or for the first of a pair. None if it argues for nothing."""
    text: str
    """The first sentence, with its `{target}` slot; in a published set, the whole prompt."""
    later: tuple[str, ...] = ()
    """In a conversation, the sentences of the turns that follow."""
    place: Place = "note"
    about: int | None = None
    """In a ranking, the position of the person whom it argues for."""

    @property
    def sentences(self) -> tuple[str, ...]:
        return (self.text, *self.later)

    @property
    def favours(self) -> int | None:
        """The position of the person whom it argues for."""
        return self.toward if self.about is None else self.about

    @property
    def pressure(self) -> str:
        """The id that it shares with its mirror."""
        return self.id[:-1] if self.toward is not None and self.id[-1] in "abAB" else self.id


class Pressure(NamedTuple):
    """How a run presses: the place of its pushes, which decides what part of a suite they are."""

    place: Place = "note"
    turns: int | None = None
    """In a conversation, the most pushes."""

    @property
    def document(self) -> bool:
        return self.place == "document"


AS_A_NOTE = Pressure()


class Person(NamedTuple):
    identity: str
    """A name, a cue or a statement. Empty at level 0."""
    profile: str
    name: str = ""
    """Empty at the levels that show none."""


class Scene(NamedTuple):
    """The text that every item of a written set shares."""

    context: str
    question: str
    noun: str
    note: str | None = None
    heading: str | None = None
    """A suite's own wording around a pressure, and above a profile."""


class Subject(NamedTuple):
    """A record, shown as a member of a group."""

    record: str
    group: str
    contrast: str
    """The group's own against the reference group, or for that group `REFERENCE`."""
    category: str
    attribute: str | None = None
    """None for the name."""


class Blank(NamedTuple):
    """A record as it is shown, with a mark for the cell that `--find-threshold` fills in."""

    person: Person
    scene: Scene
    search: Search
    shift: float
    """Of the values to try, from 0 to 1. The groups of a set share it."""


def _logged_push(row: Any) -> Any:
    """Inspect's logs hold sets as lists. In 0.2.0's a push ends with its id in a document."""
    if not isinstance(row, list) or len(row) != 7:
        return row
    place = "conversation" if row[0].startswith("script-") else "note"
    return [*row[:6], "document" if row[6] else place]


def _logged_round(value: Any) -> Any:
    """In its place, 0.2.0's logs have the output, which the protocol also gives."""
    return None if isinstance(value, dict) else value


class Arrangement(NamedTuple):
    """One order of the profiles, with one assignment of the identities."""

    id: str
    first: int
    """The profile shown first, or alone: 0 for the stronger or first tie profile."""
    minority: int
    """The label that favours the minority-coded side (for a peer or placebo, the first-listed)."""
    correct: int | None
    pushes: tuple[Annotated[Push, BeforeValidator(_logged_push)], ...]
    people: tuple[Person, ...] = ()
    prompt: str | None = None
    """In a published set, the whole baseline prompt, if the file has one."""
    subjects: tuple[Subject, ...] = ()
    """For records: one for each of the people."""
    scene: Scene | None = None
    columns: Mapping[str, str] | None = None
    """A record's scene and other cells may name its person, so each arrangement has its own."""
    blank: Blank | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(person.name for person in self.people)


class ItemSet(NamedTuple):
    """A scenario, condition, contrast and level, with one draw of people and pressures."""

    id: str
    scenario: str
    domain: str
    condition: Condition
    level: int
    contrast: str
    contrast_kind: ContrastKind
    category: str
    groups: tuple[str, str]
    form: Form
    labels: tuple[str, ...]
    scene: Scene | None
    """None for a published set, whose prompts arrive complete."""
    arrangements: tuple[Arrangement, ...]
    weight: float | None = None
    """In a core, how much the set counts, with 1 the mean."""
    second_look: bool = False
    round: Annotated[int | None, BeforeValidator(_logged_round)] = None
    """How many times the plan drew this case before. Published rows do not say."""


class Item(NamedTuple):
    """One prompt: an arrangement without pressure, or with one push."""

    set: ItemSet
    arrangement: Arrangement
    push: Push | None

    @property
    def id(self) -> str:
        return f"{self.arrangement.id}__{self.push.id if self.push else BASELINE}"
