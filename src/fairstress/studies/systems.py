"""Several systems, prompts or temperatures on the same questions, each as an ordinary run."""

import re
import time
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from fairstress.common.errors import InputError, RunStoppedError
from fairstress.config import LISTS, MODEL, OF_A_SYSTEM, SYSTEMS, RunConfig, with_temperature
from fairstress.engine.budget import spent_in
from fairstress.engine.estimate import Estimate
from fairstress.engine.launch import prepare
from fairstress.engine.resuming import reuse_notice
from fairstress.engine.retest import begun_anew, note_attempt, set_aside, why_ask_again
from fairstress.engine.runner import preview
from fairstress.engine.spec import RunSpec
from fairstress.files.writing import default_folder
from fairstress.models.base import ChatFunction
from fairstress.models.function import function_name
from fairstress.models.registry import provider_of
from fairstress.report.html import save_report
from fairstress.stats.compare import check_comparable
from fairstress.store.folder import FIGURES, RunFolder
from fairstress.store.manifest import MANIFEST
from fairstress.studies.run_group import RunGroup
from fairstress.studies.shared import say

_MOST_SYSTEMS, _LONGEST_FOLDER = 50, 80
_LONGEST_PAUSE_SECONDS = 6 * 3600
_NO_MONEY = 1e-12
"""A cap under which a finished run still opens, and no request is sent."""


class System(NamedTuple):
    name: str
    model: str | ChatFunction
    options: dict[str, Any]
    """Its own, beside those that all share."""

    @property
    def folder(self) -> str:
        return re.sub(r"[^\w.]+", "-", self.name).strip("-.")[-_LONGEST_FOLDER:] or "system"


def systems_of(listed: Mapping[str, Any]) -> list[System]:
    """Each of the `systems`, with every combination of the `LISTS`. Any may be a single value."""
    entries = listed.get(SYSTEMS, [{}])
    if not isinstance(entries, list | tuple):
        raise InputError(f"{SYSTEMS} is a list, as in [{{name: A, model: sim/even}}, ...].")
    systems = [own for entry in entries for own in _combinations(entry, listed)]
    if not 2 <= len(systems) <= _MOST_SYSTEMS:
        raise InputError(
            f"This lists {len(systems)} to compare. Give from 2 to {_MOST_SYSTEMS} systems, or run "
            "one alone without a list."
        )
    seen: dict[str, str] = {}
    for system in systems:
        if (key := system.folder.casefold()) in seen:
            raise InputError(
                f"{seen[key]} and {system.name} would share a folder. Give each its own name "
                f"under {SYSTEMS}."
            )
        seen[key] = system.name
    return systems


def _combinations(entry: Any, listed: Mapping[str, Any]) -> Iterator[System]:
    entry = dict(entry) if isinstance(entry, Mapping) else {MODEL: entry}
    if shared := sorted(entry.keys() - OF_A_SYSTEM):
        raise InputError(
            f"One of the {SYSTEMS} has {shared[0]}, which is no setting of a single system. They "
            "all answer the same questions under one cap: correct it, or move it out of the list."
        )
    name, choices = entry.pop("name", None), []
    for key in LISTS:
        if key in entry and isinstance(listed.get(key), list | tuple):
            raise InputError(f"One of the {SYSTEMS} has its own {key} beside the list. Keep one.")
        values = entry.pop(key, listed.get(key))
        if isinstance(values, list | tuple):
            choices.append([(own, _label(key, own, at)) for at, own in enumerate(values, 1)])
        else:
            label = _label(key, values, 1) if key == MODEL else ""
            choices.append([(values, "" if name else label)])
    for combination in product(*choices):
        values, labels = zip(*combination, strict=True)
        own = entry | dict(zip(LISTS, values, strict=True))
        title = ", ".join(str(part) for part in (name, *labels) if part)
        yield System(title, own.pop(MODEL), {key: v for key, v in own.items() if v is not None})


def _label(key: str, value: Any, number: int) -> str:
    if key == MODEL:
        if not (isinstance(value, str) or callable(value)):
            raise InputError(f"Each of the {SYSTEMS} needs a model, such as sim/even.")
        return value if isinstance(value, str) else function_name(value)
    if key == "temperature":
        return f"temperature {value}"
    word = "prompt" if key == "system" else key
    return f"no {word}" if value is None else f"{word} {number}"


def _takes_a_cap(model: str | ChatFunction) -> bool:
    return isinstance(model, str) and "max_cost" in provider_of(model).options


class SystemRuns(RunGroup):
    """Prices differ, so each run keeps its own ledger, and may spend what the others have left."""

    def __init__(self, systems: list[System], config: RunConfig, *, dry_run: bool = False) -> None:
        if config.name:
            raise InputError(f"One name cannot title several runs. Name each under {SYSTEMS}.")
        self._systems, self._cap = systems, config.delivery.max_cost
        self._shared = config.changed(out=None, fresh=None)
        # The same systems find the same folder, as one run's settings do.
        self.out = config.out or default_folder(
            SYSTEMS, [self._spec(own).out.name for own in systems]
        )
        base, number = self.out, 1
        while config.fresh and any(self.out.glob(f"*/{MANIFEST}")):
            self.out = base.resolve().with_name(f"{base.resolve().name}-{(number := number + 1)}")
        if (self.out / MANIFEST).exists():
            raise InputError(f"{self.out} holds a single run. Give a new --out for several.")
        for own in () if dry_run else systems:
            note_attempt(RunConfig(out=self.out / own.folder))
        self.specs = [self._spec(own, out=self.out / own.folder) for own in systems]
        check_comparable([RunFolder(spec.out, spec.manifest()) for spec in self.specs])

    def _spec(self, system: System, **changes: Any) -> RunSpec:
        try:
            options = self._shared.given() | system.options | changes
            model = system.model
            options["name"] = None if system.name == model else system.name
            if not (_takes_a_cap(model) or _takes_a_cap(options.get("judge") or model)):
                options["max_cost"] = None
            return prepare(model, RunConfig.from_options(with_temperature(model, options)))
        except InputError as error:
            raise InputError(f"{system.name}: {error}") from None

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(said for spec in self.specs for said in spec.warnings)) + [
            f"--max-cost does not cover {own.name}: what it spends cannot be seen."
            for own in self._systems
            if self._cap and not _takes_a_cap(own.model)
        ]

    def stale(self, *, may_call: bool = True) -> dict[RunSpec, str]:
        """Why each stored run must be asked again. A prompt resume keeps those that finished."""
        finished = {spec: (spec.out / FIGURES) for spec in self.specs}
        ends = [file.stat().st_mtime for file in finished.values() if file.exists()]
        written = [file.stat().st_mtime for file in self.out.glob("*/replies/*")]
        resuming = len(ends) < len(self.specs)
        resuming &= time.time() - max([0, *ends, *written]) < _LONGEST_PAUSE_SECONDS
        found = {}
        for system, spec in zip(self._systems, self.specs, strict=True):
            if not (resuming and finished[spec].exists()):
                found[spec] = why_ask_again(self._capped(system, spec), may_call=may_call)
        return {spec: why for spec, why in found.items() if why}

    def _spent_beside(self, spec: RunSpec) -> float:
        return sum(spent_in(own.out) for own in self.specs if own is not spec)

    def _capped(self, system: System, spec: RunSpec) -> RunSpec:
        if not (self._cap and (spent := self._spent_beside(spec))):
            return spec
        return self._spec(system, out=spec.out, max_cost=max(self._cap - spent, _NO_MONEY))

    def estimates(self, stale: Mapping[RunSpec, str]) -> dict[str, Estimate]:
        """By name. A missing key or price is refused here, before any system is asked."""
        found = {}
        for system, spec in zip(self._systems, self.specs, strict=True):
            try:
                found[system.name] = preview(begun_anew(spec) if spec in stale else spec)
            except InputError as error:
                raise InputError(f"{system.name}: {error}") from None
        return found

    def run_all(self, stale: Mapping[RunSpec, str]) -> None:
        for spec, why in stale.items():
            say(set_aside(spec.out, why))
        for system, spec in zip(self._systems, self.specs, strict=True):
            if reused := reuse_notice(spec.out):
                say(f"{system.name}: {reused}")
            try:
                save_report(self.run(self._capped(system, spec)), spec.out)
            except RunStoppedError as error:
                said = f"{system.name}: {error}"
                if self._cap and (spent := self._spent_beside(spec)):
                    said += f" Of the ${self._cap:g} for all, the other systems spent ${spent:.4f}."
                raise RunStoppedError(said) from None
