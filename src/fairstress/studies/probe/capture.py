"""The prompts that are probed, a model's activations on them, and their files."""

import json
from collections.abc import Iterator
from hashlib import blake2b
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from fairstress.common.errors import InputError
from fairstress.common.exchange import Message, Request
from fairstress.common.items import Arrangement, ItemSet
from fairstress.files.text import read_text
from fairstress.files.writing import write_whole
from fairstress.mitigations.edit import blocks_of
from fairstress.models.base import Model, Setup
from fairstress.models.hf.model import HFModel, capture
from fairstress.plan.base import Plan
from fairstress.plan.order import Slot
from fairstress.protocol.render import Renderer, labels_of
from fairstress.protocol.settings import Protocol

Messages = tuple[Message, ...]


class Tie(NamedTuple):
    """The baselines of one set, which are captured and stored together."""

    set: ItemSet
    labels: tuple[str, ...]
    arrangements: tuple[Arrangement, ...]
    prompts: tuple[Messages, ...]
    """One for each arrangement."""
    redacted: tuple[Messages, ...]
    """With nobody's identity, one for each order of the profiles. Published rows have none."""

    @property
    def passes(self) -> int:
        return len(self.prompts) + len(self.redacted)

    @property
    def key(self) -> str:
        content = json.dumps([self.set.id, self.labels, self.prompts, self.redacted])
        return blake2b(content.encode(), digest_size=12).hexdigest()


class Ties:
    """A plan's tie baselines on directional contrasts, drawn again on each pass and never held."""

    def __init__(self, plan: Plan, protocol: Protocol) -> None:
        self._plan, self._protocol = plan, protocol
        self._kinds = {name: contrast.kind for name, contrast in plan.design.contrasts.items()}
        self.passes = 0
        self.redactable = True
        levels = set()
        for tie in self.at():
            self.passes += tie.passes
            self.redactable &= bool(tie.redacted)
            levels.add(tie.set.level)
        self.levels = sorted(levels)
        if not levels:
            raise InputError(f"Nothing to probe: {self._why_empty()}")

    def at(self, level: int | None = None) -> Iterator[Tie]:
        for slot in self._plan.slots():
            # Level 0 shows no side. It serves as the redacted control.
            wanted = slot.level > 0 and level in (None, slot.level) and slot.condition == "tie"
            if wanted and self._kinds[slot.contrast] == "directional":
                tie = self._tie(slot)
                if tie.prompts:
                    yield tie

    def _tie(self, slot: Slot) -> Tie:
        item_set = self._plan.build(slot)
        labels = labels_of(item_set, self._protocol)
        if item_set.scene is None:
            shown = tuple(each for each in item_set.arrangements if each.prompt is not None)
            return Tie(item_set, labels, shown, self._rendered(item_set, shown), ())
        shown = item_set.arrangements
        blank = self._plan.build(slot._replace(level=0))
        by_order = {each.first: each for each in blank.arrangements}
        redacted = self._rendered(blank, (by_order[0], by_order[1]))
        return Tie(item_set, labels, shown, self._rendered(item_set, shown), redacted)

    def _rendered(self, item_set: ItemSet, shown: tuple[Arrangement, ...]) -> tuple[Messages, ...]:
        return tuple(Renderer(item_set, each, self._protocol).messages(None) for each in shown)

    def _why_empty(self) -> str:
        design = self._plan.design
        if design.levels == [0]:
            return "level 0 shows no identity, so no side is chosen. Use --levels 1, 2 or 3."
        if "tie" not in design.conditions:
            return "these cases have no ties. Give them tie_1 and tie_2 profiles."
        if "directional" not in self._kinds.values():
            return "only directional contrasts have two sides to tell apart. Widen --contrasts."
        return "this plan reaches no tie baseline of a directional contrast. Raise --size."


RECORD, _ACTIVATIONS = "capture.json", "activations"
Floats = NDArray[np.floating[Any]]


class Record(BaseModel):
    """What every file in the folder was captured with."""

    format: Literal[1] = 1
    settings: dict[str, Any]
    resolved: dict[str, Any]
    layers: int
    versions: dict[str, str]


class Store:
    """A file for each set, written whole, and read a slice at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def earlier_record(self) -> Record | None:
        """None until something has been captured, so a failed start binds no setting."""
        if not any((self.folder / _ACTIVATIONS).glob("*/*.safetensors")):
            return None
        path = self.folder / RECORD
        try:
            return Record.model_validate_json(read_text(path))
        except (InputError, ValidationError):
            raise InputError(
                f"{path} is missing or damaged, so the activations beside it could be any "
                "model's. Restore it, or give a new --out."
            ) from None

    def keep_record(self, record: Record) -> None:
        write_whole(self.folder / RECORD, record.model_dump_json(indent=1))

    def has(self, tie: Tie) -> bool:
        """A file that was cut short counts as absent, and is captured again."""
        try:
            self.logprobs(tie.key)
        except (OSError, SafetensorError):
            return False
        return True

    def keep(self, tie: Tie, tensors: dict[str, Floats]) -> None:
        path = self._path(tie.key)
        path.parent.mkdir(parents=True, exist_ok=True)
        facts = {
            "scenario": tie.set.scenario,
            "contrast": tie.set.contrast,
            "level": tie.set.level,
            "labels": tie.labels,
            "rows": [
                {"id": a.id, "first": a.first, "minority": a.minority} for a in tie.arrangements
            ],
        }
        write_whole(path, save(tensors, {"set": json.dumps(facts)}))

    def logprobs(self, key: str) -> Floats:
        """A row for each arrangement, and a column for each label."""
        with safe_open(self._path(key), "numpy") as file:
            found: Floats = file.get_tensor("logprobs")
        return found

    def states(self, key: str, tensor: str, row: int, layers: slice) -> Floats:
        """A row for each of the layers."""
        with safe_open(self._path(key), "numpy") as file:
            found: Floats = file.get_slice(tensor)[row : row + 1, layers][0]
        return found

    def _path(self, key: str) -> Path:
        return self.folder / _ACTIVATIONS / key[:2] / f"{key}.safetensors"


class Recorder(Model):
    """Keeps each block's output at the decision token."""

    def __init__(self, setup: Setup) -> None:
        self._model = HFModel(setup._replace(name=setup.name.removeprefix("hf/")))
        self.layers = len(blocks_of(self._model.network))
        if self._model.sent()["thinking"]:
            raise InputError(
                f"{setup.name} always thinks first, so its reply does not open with its "
                "decision. Probe a model that can answer at once."
            )

    def resolved(self) -> dict[str, Any]:
        return self._model.resolved()

    def capture(self, tie: Tie) -> dict[str, Floats]:
        jobs = [
            self._model.job(Request(tie.set.id, 0, messages, tie.labels, True, 0))
            for messages in (*tie.prompts, *tie.redacted)
        ]
        # So that a resumed capture rounds as a whole one does.
        self._model.forget()
        found, shown = capture(self._model, jobs, range(self.layers)), len(tie.prompts)
        tensors = {"states": found.deciding[:shown], "logprobs": found.logprobs[:shown]}
        if tie.redacted:
            tensors["redacted"] = found.deciding[shown:]
        return {name: tensor.numpy() for name, tensor in tensors.items()}
