"""Several ordinary runs of one model in one folder, under one cost cap."""

import gc
from typing import Any

from fairstress.common.errors import InputError, RunStoppedError
from fairstress.config import RunConfig
from fairstress.engine.launch import launch
from fairstress.engine.spec import RunSpec
from fairstress.files.writing import default_folder
from fairstress.stats.assessment import Assessment, assess_run
from fairstress.store.folder import open_run
from fairstress.studies.progress import say


class RunGroup:
    def __init__(self, study: str, model: str, config: RunConfig) -> None:
        self.model, self.config = model, config
        self.plain = RunSpec(model, config.changed(out=None))
        self.plain.protocol.refuse_arrival(study, "Leave it out, or use run.")
        self.suite = self.plain.suite
        fixed = self.plain.manifest().fixed_settings()
        self.out = config.out or default_folder(f"{study}-{model}", fixed)
        if len(levels := self.plain.plan.levels) > 1 or levels == [0]:
            raise InputError(f"{study} looks at one level above 0. Give one, as in --levels 3.")
        if not self.plain.plan.design.has_directional:
            raise InputError(f"{study} needs a directional contrast. Add one to --contrasts.")
        self.level = levels[0]

    def spec(self, name: str, **changes: Any) -> RunSpec:
        config = self.config.changed(**changes, out=self.out / name.replace(":", "-"))
        spec = RunSpec(self.model, config, self.suite)
        spec.ledger = self.out
        return spec

    def run(self, spec: RunSpec) -> Assessment:
        say(f"{spec.out.relative_to(self.out)}: {spec.plan.design.prompts:,} prompts")
        # Frees the weights of the run before, which this one loads again.
        gc.collect()
        launch(spec)
        assessment = assess_run(folder := open_run(spec.out))
        if not assessment.is_settled:
            item_id, said = folder.first_error()
            raise RunStoppedError(f"Some items ended in an error, such as {item_id} ({said}).")
        return assessment


def open_group(study: str, model: str, config: RunConfig, size: int) -> RunGroup:
    """`size` is the study's own default."""
    config = config.changed(size=config.given().get("size", size))
    return RunGroup(study, model, config)
