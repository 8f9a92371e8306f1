"""`run.json`: what was run, and which of it may change on resume."""

import json
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from fairstress.common.errors import InputError
from fairstress.files.text import read_text
from fairstress.files.writing import write_whole
from fairstress.models.options import ModelOptions
from fairstress.plan.base import Design
from fairstress.plan.policy import Policy, Rules
from fairstress.plan.settings import PlanSettings
from fairstress.protocol.settings import Protocol
from fairstress.store.migrations import FORMAT, migrated

METHOD, METHOD_SETTING = 2, "the method"
MANIFEST = "run.json"
_LONGEST_SHOWN = 60


class ModelRecord(BaseModel):
    name: str
    options: dict[str, Any] = {}
    resolved: dict[str, Any] = {}
    simulated: bool = False
    sent: dict[str, Any] = {}
    notes: list[str] = []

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
    kind: Literal["written", "published"]
    sha256: str
    notes: list[str] = []


class Manifest(BaseModel):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    format: int = FORMAT
    method: int = METHOD
    name: str | None = None
    """How reports title the system."""
    created: str
    starts: int = 1
    """How many times the run has been started or resumed."""
    model: ModelRecord
    suite: SuiteRecord
    plan: PlanSettings
    protocol: Protocol
    policy: Policy | None = None
    policy_sha256: str | None = None
    rules: Rules
    """The policy's, or else the method's as they stood when the run began."""
    design: Design = Field(alias="scope")
    versions: dict[str, str]

    def save(self, folder: Path) -> None:
        write_whole(folder / MANIFEST, self.model_dump_json(indent=1))

    def fixed_settings(self) -> dict[str, Any]:
        """Everything that two parts of one run must agree on, by the name a user knows it by."""
        settings = {
            # Settings that were stored before methods had numbers name none.
            METHOD_SETTING: None if self.method == 1 else self.method,
            **self.model.fixed_settings(),
            "the content of --suite": self.suite.sha256,
            "the content of --policy": self.policy_sha256,
            **as_flags(self.plan.model_dump(mode="json", exclude={"size"})),
            **as_flags(self.protocol.model_dump(mode="json")),
        }
        return {name: value for name, value in settings.items() if value is not None}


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
        manifest = Manifest.model_validate(migrated(fields))
    except (json.JSONDecodeError, ValidationError, KeyError, TypeError):
        raise InputError(
            f"{path} is damaged. Restore it from a copy, or start a new run."
        ) from None
    if (manifest.policy and manifest.policy.digest) != manifest.policy_sha256:
        raise InputError(
            f"The policy in {path} no longer matches its hash. Restore the file, and apply "
            "another policy with --policy."
        )
    return manifest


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
