"""Carries out a run as the command, Python and the studies all do."""

import json

from fairstress.common.progress import progress_bar
from fairstress.config import RunConfig
from fairstress.engine.runner import execute
from fairstress.engine.sizing import starting_plan
from fairstress.engine.spec import RunSpec, make_spec
from fairstress.files.writing import write_whole
from fairstress.models.base import ChatFunction
from fairstress.report.assessment import Assessment, assess_run, with_losses
from fairstress.report.findings import precision_missed
from fairstress.store.folder import ATTEMPT, FIGURES, open_run
from fairstress.store.writer import saving_to


def prepare(model: str | ChatFunction, config: RunConfig) -> RunSpec:
    """Bad input is refused here, before any model opens."""
    spec = make_spec(model, config)
    starting_plan(spec, None)
    return spec


def launch(spec: RunSpec, *, progress: bool = True) -> Assessment:
    """Asks until `allocate` says to stop, and then stores the figures in the run's folder."""
    with progress_bar(spec.plan.design.prompts, shown=progress) as advance:
        block = execute(spec, advance)
    if block.shortfall:
        manifest = open_run(spec.out).manifest
        manifest.design.notes.append(precision_missed(spec.config.precision or 0, block.shortfall))
        manifest.save(spec.out)
    folder = open_run(spec.out)
    assessment = with_losses(assess_run(folder, decided=block.findings), folder)
    with saving_to(spec.out):
        write_whole(spec.out / FIGURES, json.dumps(assessment.as_json()))
        (spec.out / ATTEMPT).unlink(missing_ok=True)
    return assessment
