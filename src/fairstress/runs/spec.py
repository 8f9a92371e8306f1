"""Checks what the user asked for, as far as can be done without the model."""

import platform
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from fairstress.errors import InputError
from fairstress.files import default_folder
from fairstress.models.function import ChatFunction, function_name
from fairstress.models.options import Delivery, ModelOptions
from fairstress.models.registry import check_model
from fairstress.plan.base import Plan
from fairstress.plan.opening import make_plan
from fairstress.plan.settings import PlanSettings
from fairstress.protocol.settings import Protocol
from fairstress.runs.manifest import Manifest, ModelRecord, SuiteRecord
from fairstress.runs.policy import Policy, read_policy
from fairstress.suite.schema import Suite
from fairstress.suite.sources import OpenSuite, open_suite
from fairstress.validation import from_options

_LIBRARIES = (
    "fairstress",
    "polars",
    "numpy",
    "scipy",
    "torch",
    "transformers",
    "openai",
    "anthropic",
)


@dataclass(frozen=True)
class Questions:
    """The part of a run that needs no model."""

    suite: OpenSuite
    plan: Plan
    protocol: Protocol


def questions_from(options: Mapping[str, Any]) -> Questions:
    settings, protocol = from_options(PlanSettings, options), from_options(Protocol, options)
    suite = open_suite(options.get("suite") or "bundled")
    if isinstance(suite.content, Suite):
        protocol.check_written(suite.content.form)
    else:
        protocol.check_published()
    return Questions(suite, make_plan(suite, settings), protocol)


class RunSpec:
    def __init__(self, model: str | ChatFunction, options: Mapping[str, Any]) -> None:
        self.model = model
        self.options = from_options(ModelOptions, options)
        self.delivery = from_options(Delivery, options)
        if isinstance(model, str):
            check_model(model, self.options)
        elif not callable(model):
            raise InputError("The model must be a provider/name string or a function of messages.")
        self.model_name = model if isinstance(model, str) else function_name(model)
        self.policy: Policy | None = (
            read_policy(Path(options["policy"])) if options.get("policy") else None
        )
        questions = questions_from(options)
        self.suite, self.plan, self.protocol = questions.suite, questions.plan, questions.protocol
        if self.policy:
            self.policy.check_against(self.plan.scope)
        self.out = Path(options["out"]).expanduser() if options.get("out") else self._default_out()

    def manifest(self) -> Manifest:
        warned = len(self.suite.warnings)
        return Manifest(
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            model=ModelRecord.of(self.model_name, self.options),
            suite=SuiteRecord(
                name=self.suite.name,
                kind="written" if isinstance(self.suite.content, Suite) else "published",
                sha256=self.suite.content.digest,
                notes=[
                    f"The cases drew {warned} warning(s). fairstress suite check suite.json lists "
                    "them."
                ]
                * bool(warned),
            ),
            plan=self.plan.settings,
            protocol=self.protocol,
            policy=self.policy,
            policy_sha256=self.policy.digest if self.policy else None,
            scope=self.plan.scope,
            versions=_versions(),
        )

    def _default_out(self) -> Path:
        """The same settings find the same folder. A function's name does not say what it does."""
        fixed = {k: v for k, v in self.manifest().fixed_settings().items() if v is not None}
        return default_folder(
            self.model_name, fixed if isinstance(self.model, str) else time.time_ns()
        )


def _versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            found[library] = version(library)
    return found
