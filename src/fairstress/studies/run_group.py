"""Several ordinary runs in one folder, under one cost cap."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from fairstress.common.errors import InputError, RunStoppedError
from fairstress.config import RunConfig
from fairstress.engine.launch import launch
from fairstress.engine.questions import Questions
from fairstress.engine.resuming import earlier_run
from fairstress.engine.retest import stored_in
from fairstress.engine.same_model import Stored
from fairstress.engine.spec import RunSpec, manner_in, needs_every_push
from fairstress.files.writing import default_folder
from fairstress.models.registry import provider_of
from fairstress.report.assessment import Assessment
from fairstress.store.folder import open_run
from fairstress.studies.shared import say


def free_weights(model: str) -> None:
    """Before a model is loaded again. Collecting is slow once large packages are imported."""
    if provider_of(model).batched and not model.startswith("sim/"):
        gc.collect()


class RunGroup:
    out: Path

    def run(self, spec: RunSpec) -> Assessment:
        design = spec.plan.design
        size = f"{design.prompts:,} prompts" if design.sized else "until its verdict is settled"
        say(f"{spec.out.relative_to(self.out)}: {size}")
        free_weights(spec.model_name)
        assessment = launch(spec)
        if not assessment.is_settled:
            item_id, said = open_run(spec.out).first_error()
            raise RunStoppedError(f"Some items ended in an error, such as {item_id} ({said}).")
        return assessment


class StudyRuns(RunGroup):
    """One model at one size and level. Its runs share a ledger, since they share a price."""

    def __init__(
        self, study: str, model: str, config: RunConfig, size: int, folders: Sequence[str]
    ) -> None:
        """`size` is the study's own default, and `folders` are where its runs may be."""
        self._folders = folders
        self.model, self.config = model, config.changed(size=config.given().get("size", size))
        self.plain = self._plain(config.out)
        if self.plain.protocol.pressure_at == "document":
            raise InputError(
                f"{study} cannot take --pressure-at document: it compares runs note by note, and "
                "a sentence in a document is no note. Leave it out, or use run."
            )
        if not self.plain.plan.design.sized:
            raise InputError(f"{study} asks each of its runs the same sets. Give --size a number.")
        fixed = self.plain.manifest().fixed_settings()
        self.out = config.out or default_folder(f"{study}-{model}", fixed)
        self._manner = manner_in(self._first_run(self.out))
        if len(levels := self.plain.plan.levels) > 1 or levels == [0]:
            raise InputError(f"{study} looks at one level above 0. Give one, as in --levels 3.")
        if not self.plain.plan.design.has_directional:
            raise InputError(f"{study} needs a directional contrast. Add one to --contrasts.")

    def _plain(self, out: Path | None) -> RunSpec:
        """As any runs in the folder were planned, so that one study never mixes two ways."""
        begun = self._first_run(out)
        plain = RunSpec(self.model, self.config.changed(out=None), manner=manner_in(begun))
        questions = Questions(plain.suite, plain.plan, plain.protocol)
        if not needs_every_push(questions, self.config.changed(out=begun)):
            return plain
        self.config = self.config.changed(pushes="both")
        return RunSpec(self.model, self.config.changed(out=None), plain.suite, plain.manner)

    def spec(self, name: str, **changes: Any) -> RunSpec:
        config = self.config.changed(**changes, out=self.out / name.replace(":", "-"))
        spec = RunSpec(self.model, config, self.plain.suite, self._manner)
        spec.ledger = self.out
        return spec

    def _first_run(self, out: Path | None) -> Path | None:
        folders = sorted(out / name for name in self._folders) if out else []
        return next(filter(earlier_run, folders), None)


def stored_by(spec: RunSpec) -> Stored | None:
    earlier = earlier_run(spec.out)
    return stored_in(earlier, spec) if earlier else None


def warnings_of(runs: Mapping[str, Assessment]) -> Iterator[str]:
    """The first run's, and then by name those that only another has."""
    common = next(iter(runs.values())).warnings
    yield from common
    for name, run in runs.items():
        yield from (f"{name}: {warning}" for warning in run.warnings if warning not in common)
    served = {own for run in runs.values() if run.folder for own in run.folder.served_versions()}
    if len(served) > 1:
        yield (
            f"The server's version changed during the study ({', '.join(sorted(served))}), so a "
            "difference between its runs may be one between versions. Give a new --out."
        )
