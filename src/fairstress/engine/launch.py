"""Carries out a run as the command, Python and the studies all do: a block at a time."""

import json

from fairstress.common.errors import InputError
from fairstress.common.progress import progress_bar
from fairstress.config import RunConfig
from fairstress.engine.runner import execute
from fairstress.engine.spec import RunSpec, make_spec
from fairstress.files.writing import write_whole
from fairstress.models.base import ChatFunction
from fairstress.plan.order import SIZE_A_LOOK
from fairstress.report.assessment import Assessment, assess_folder
from fairstress.report.findings import precision_missed
from fairstress.stats.allocate import Precision
from fairstress.store.folder import FIGURES, open_run
from fairstress.store.manifest import MANIFEST
from fairstress.store.writer import saving_to

_FIRST_PROMPTS, MOST_PROMPTS = 2_000, 500_000
"""Of a run that grows for `--precision`."""


def prepare(model: str | ChatFunction, config: RunConfig) -> RunSpec:
    """The run at the most that it may ask. Bad input is refused here, before any model opens."""
    spec = make_spec(model, config)
    return spec if config.precision is None else _at_its_cap(spec, config.precision)


def launch(most: RunSpec, *, progress: bool = True) -> Assessment:
    """Asks until `allocate` says to stop, and then stores the figures in the run's folder."""
    spec, points, precision = most, most.config.precision or 0, None
    if points:
        precision = Precision(points / 100, most.plan.design.sets)
        spec = _resized(most, _first_size(most))
    while True:
        with progress_bar(spec.plan.design.prompts, shown=progress) as advance:
            block = execute(spec, advance, precision)
        if not block.growth:
            break
        spec = _resized(most, round(int(spec.plan.settings.size) * block.growth))
    if block.shortfall:
        manifest = open_run(spec.out).manifest
        manifest.design.notes.append(precision_missed(points, block.shortfall))
        manifest.save(spec.out)
    assessment = assess_folder(spec.out)
    with saving_to(spec.out):
        write_whole(spec.out / FIGURES, json.dumps(assessment.as_json()))
    return assessment


def _resized(most: RunSpec, prompts: int) -> RunSpec:
    return most.resized(min(prompts, int(most.plan.settings.size)))


def _first_size(most: RunSpec) -> int:
    begun = open_run(most.out).manifest.plan.shape.prompts if (most.out / MANIFEST).exists() else 0
    return max(_FIRST_PROMPTS, SIZE_A_LOOK * (most.plan.settings.second_look or 0), begun or 0)


def _at_its_cap(spec: RunSpec, points: float) -> RunSpec:
    """The run at the most that it may grow to, unless its scenarios cannot allow the precision."""
    settings, design = spec.plan.settings, spec.plan.design
    if not 0 < points < 100:
        raise InputError(f"Bad --precision {points:g}: give points, such as 3 for \u00b13.")
    if settings.core:
        raise InputError("A core fixes its own sets. Leave out --precision, or --core.")
    if settings.size == "full":
        raise InputError("--precision cannot grow the size full. Give --size a number, as a cap.")
    if design.levels == [0] or not design.has_directional:
        raise InputError("--precision needs a directional contrast at a level above 0. Add one.")
    fewest = min(design.conditions.values())
    if points <= 100 / fewest:
        raise InputError(
            f"{fewest} scenarios will not allow \u00b1{points:g} points: however many prompts are "
            f"asked, no interval on them is narrower than \u00b1{100 / fewest:.2f}. Add scenarios, "
            "or raise --precision."
        )
    given = "size" in settings.model_fields_set
    most = spec.resized((settings.shape.prompts or 0) if given else MOST_PROMPTS)
    if (most.out / MANIFEST).exists():
        earlier = open_run(most.out).manifest
        if not earlier.plan.size.isdecimal() and earlier.plan.size not in ("quick", "standard"):
            raise InputError(
                f"{most.out} was run at --size {earlier.plan.size}, whose levels or pressures "
                "--precision would not keep. Give a new --out."
            )
    return most
