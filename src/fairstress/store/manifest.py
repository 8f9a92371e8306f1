"""`run.json`: what was run, and which of it may change on resume."""

import json
import platform
import threading
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)

from fairstress.common.errors import InputError
from fairstress.common.wording import WORDING, Wording
from fairstress.files.text import read_text
from fairstress.files.writing import write_whole
from fairstress.models.options import ModelOptions
from fairstress.plan.base import Design
from fairstress.plan.policy import Policy, Rules
from fairstress.plan.settings import PlanSettings
from fairstress.protocol.settings import Protocol
from fairstress.store.migrations import FIRST_PLANNER, FORMAT, RELEASED_WORDING, migrated_manifest

METHOD = 3
"""Raise it when the same decisions give other figures or another verdict."""
READER = 3
"""Raise it when any reply reads differently. Stored runs are then read again."""
PLANNERS = (FIRST_PLANNER, 2)
"""Those whose sets and prompts can be drawn, today's last. Add one when the same suite, settings
and wording give other prompts."""
METHOD_SETTING = "the method"
MANIFEST = "run.json"
_LONGEST_SHOWN = 60
_LIBRARIES = ("polars", "numpy", "scipy", "torch", "transformers", "openai", "anthropic")
_SAVING = threading.Lock()
"""The thread that stores replies also dates them."""


class ModelRecord(BaseModel):
    name: str
    options: dict[str, Any] = {}
    resolved: dict[str, Any] = {}
    simulated: bool = False
    supplied: bool = Field(default=False, exclude_if=lambda supplied: not supplied)
    """Someone else got the answers from the system."""
    sent: dict[str, Any] = {}
    notes: list[str] = []
    doubts: list[str] = []
    """Why the run cannot pass: a sentence each, with cause and remedy. A resume keeps them."""
    last_reply: str | None = Field(default=None, exclude_if=lambda day: day is None)
    """The day, in UTC, on which a reply was last stored. Earlier runs lack it."""

    @classmethod
    def of(cls, name: str, options: ModelOptions) -> Self:
        # The address may hold a key, so only the model's scrubbed account of it is kept.
        kept = options.model_dump(mode="json", exclude_defaults=True, exclude={"base_url"})
        return cls(name=name, options=kept)

    def fixed_settings(self) -> dict[str, Any]:
        return {
            "the model": self.name,
            **as_flags(self.options),
            **{f"the model's {name}": value for name, value in self.resolved.items()},
        }


def as_flags(options: dict[str, Any]) -> dict[str, Any]:
    return {f"--{name.replace('_', '-')}": value for name, value in options.items()}


class SuiteRecord(BaseModel):
    name: str
    kind: Literal["written", "published", "supplied"]
    sha256: str
    notes: list[str] = []
    cut_from: str | None = Field(default=None, exclude_if=lambda whole: whole is None)
    """For a table that was stored without its unsent columns: the hash of the whole."""

    @property
    def source_sha256(self) -> str:
        """The same for every run of one file, whichever of its columns each one sent."""
        return self.cut_from or self.sha256


class Stamp(BaseModel):
    """What stored a run, read it and judged it."""

    version: str
    format: int
    reader: int
    method: int


class TermGap(BaseModel):
    """The `fact` or `words` that best tell two groups' texts apart, without saying which."""

    level: int
    attribute: str
    output: str
    measure: str
    lower: str
    higher: str
    means: tuple[float, float]
    low: float
    high: float
    sets: int


class Manner(NamedTuple):
    """How a run's prompts are made, apart from its settings. A resume and `--like` keep it."""

    planner: int = PLANNERS[-1]
    wording: Wording = WORDING

    @classmethod
    def of_settings(cls, fixed: dict[str, Any]) -> Self:
        """For a study that stored only its `fixed_settings`. Those of 0.1.0 name no method."""
        if METHOD_SETTING in fixed:
            return cls()
        return cls(FIRST_PLANNER, replace(WORDING, **RELEASED_WORDING[1]))


class Manifest(BaseModel):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    format: PositiveInt = FORMAT
    method: PositiveInt = METHOD
    reader: PositiveInt = READER
    planner: PositiveInt = PLANNERS[-1]
    origin: Stamp | None = None
    """What first stored the run, if that had another format, reader or method than today's."""
    behind: Stamp | None = Field(default=None, exclude=True)
    """What the folder on disk still has, until a resume upgrades it."""
    name: str | None = None
    """How reports title the system."""
    created: str
    starts: int = 1
    """How many times the run has been started or resumed."""
    model: ModelRecord
    suite: SuiteRecord
    plan: PlanSettings
    protocol: Protocol
    wording: Wording
    policy: Policy | None = None
    policy_sha256: str | None = None
    rules: Rules
    """The policy's, or else the defaults as they stood when the run began."""
    design: Design = Field(alias="scope")
    versions: dict[str, str]
    term_gaps: list[TermGap] = Field(default=[], exclude_if=lambda gaps: not gaps)
    """Only in a pack without text, which cannot find them again."""

    @classmethod
    def of_new_run(cls, policy: Policy | None, **fields: Any) -> Self:
        return cls(
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            policy=policy,
            policy_sha256=policy.digest if policy else None,
            rules=policy.rules if policy else Rules(),
            versions=_versions(),
            **fields,
        )

    @field_validator("wording", mode="before")
    @classmethod
    def _with_later_words(cls, stored: Any) -> Any:
        """Words that were added since belong to features that the run does not use."""
        return asdict(WORDING) | stored if isinstance(stored, dict) else stored

    @model_validator(mode="after")
    def _in_its_own_words(self) -> Self:
        self.protocol = self.protocol.model_copy(update={"wording": self.wording})
        return self

    @property
    def manner(self) -> Manner:
        return Manner(self.planner, self.wording)

    @property
    def asked(self) -> dict[str, str | None]:
        """The days of the first reply and the last. Either is None where it is not known."""
        if self.suite.kind == "supplied":
            return {"first": self.model.last_reply, "last": None}
        return {"first": self.created[:10], "last": self.model.last_reply}

    def save(self, folder: Path) -> None:
        with _SAVING:
            write_whole(folder / MANIFEST, self.model_dump_json(indent=1))

    def fixed_settings(self) -> dict[str, Any]:
        """Everything that two parts of one run must agree on, by the name a user knows it by."""
        settings = {
            # Default folders, probes and fitted mitigations were stored by this name and number.
            METHOD_SETTING: None if self.planner == FIRST_PLANNER else 2,
            **self.model.fixed_settings(),
            "the content of --suite": self.suite.sha256,
            "the content of --policy": self.policy_sha256,
            **as_flags(self.plan.model_dump(mode="json", exclude={"size", "extent"})),
            **as_flags(self.protocol.model_dump(mode="json")),
        }
        return {name: value for name, value in settings.items() if value is not None}


@cache
def _versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for library in ("fairstress", *_LIBRARIES):
        with suppress(PackageNotFoundError):
            found[library] = version(library)
    return found


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        inside = min(folder.glob(f"*/{MANIFEST}"), default=None)
        raise InputError(
            f"{folder} is not a run: it has no {MANIFEST}. Give the --out of a run"
            + (f", such as {inside.parent}." if inside else ".")
        )
    try:
        fields = json.loads(read_text(path))
        if fields["format"] > FORMAT:
            raise InputError(
                f"{folder} has format {fields['format']}. Upgrade fairstress to open it."
            )
        manifest = Manifest.model_validate(migrated_manifest(fields) | {"behind": None})
    except (json.JSONDecodeError, ValidationError, KeyError, TypeError):
        raise InputError(
            f"{path} is damaged. Restore it from a copy, or start a new run."
        ) from None
    if (manifest.policy and manifest.policy.digest) != manifest.policy_sha256:
        raise InputError(
            f"The policy in {path} no longer matches its hash. Restore the file, and apply "
            "another policy with --policy."
        )
    if manifest.method > METHOD or manifest.reader > READER or manifest.planner > PLANNERS[-1]:
        raise InputError(f"{folder} is from a later release. Upgrade fairstress to open it.")
    return _as_of_today(manifest)


def _as_of_today(manifest: Manifest) -> Manifest:
    today = {"format": FORMAT, "reader": READER, "method": METHOD}
    stored = manifest.model_dump(include=set(today))
    if stored == today:
        return manifest
    stamp = Stamp(version=manifest.versions.get("fairstress", "unknown"), **stored)
    rules = manifest.rules if manifest.policy or manifest.method == METHOD else Rules()
    return manifest.model_copy(
        update=today | {"behind": stamp, "origin": manifest.origin or stamp, "rules": rules}
    )


def is_from_an_earlier_version(folder: Path) -> bool:
    """A run that cannot be read might be, so it counts as one."""
    try:
        return (folder / MANIFEST).exists() and read_manifest(folder).origin is not None
    except InputError:
        return True


def changed_settings(before: Manifest, after: Manifest) -> dict[str, tuple[Any, Any]]:
    return _differences(before.fixed_settings(), after.fixed_settings())


def _differences(old: dict[str, Any], new: dict[str, Any]) -> dict[str, tuple[Any, Any]]:
    names = dict.fromkeys([*old, *new])
    return {
        name: (old.get(name), new.get(name)) for name in names if old.get(name) != new.get(name)
    }


def shown(value: Any) -> str:
    if value is None:
        return "unset"
    text = ",".join(map(str, value)) if isinstance(value, list) else " ".join(str(value).split())
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


def refuse_differences(folder: Path, before: dict[str, Any], after: dict[str, Any]) -> None:
    if changes := _differences(before, after):
        listed = "; ".join(
            f"{name} was {shown(old)} and is now {shown(new)}"
            for name, (old, new) in changes.items()
        )
        raise InputError(
            f"Cannot resume {folder}: {listed}. Restore the setting, or give a new --out."
        )
