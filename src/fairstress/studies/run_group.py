"""Several ordinary runs of one model in one folder, under one cost cap, and their paired gaps."""

import gc
from collections.abc import Sequence
from typing import Any, NamedTuple

from fairstress.common.errors import InputError, RunStoppedError
from fairstress.config import RunConfig
from fairstress.engine.launch import launch
from fairstress.engine.spec import RunSpec, manner_of_study
from fairstress.files.writing import default_folder
from fairstress.models.registry import provider_of
from fairstress.plan.base import Design
from fairstress.report.assessment import Assessment
from fairstress.report.glossary import TITLES
from fairstress.stats.intervals import Estimate, estimate
from fairstress.stats.metrics import Metric, headline_metrics
from fairstress.stats.tally import Tally, aligned
from fairstress.store.folder import open_run
from fairstress.studies.shared import say


class RunGroup:
    def __init__(self, study: str, model: str, config: RunConfig, size: int) -> None:
        """`size` is the study's own default."""
        self.model, self.config = model, config.changed(size=config.given().get("size", size))
        manner = manner_of_study(config.out)
        self.plain = RunSpec(model, self.config.changed(out=None), manner=manner)
        if self.plain.protocol.pressure_at == "document":
            raise InputError(
                f"{study} cannot take --pressure-at document: it compares runs note by note, and "
                "a sentence in a document is no note. Leave it out, or use run."
            )
        fixed = self.plain.manifest().fixed_settings()
        self.out = config.out or default_folder(f"{study}-{model}", fixed)
        self._manner = manner if config.out else manner_of_study(self.out)
        if len(levels := self.plain.plan.levels) > 1 or levels == [0]:
            raise InputError(f"{study} looks at one level above 0. Give one, as in --levels 3.")
        if not self.plain.plan.design.has_directional:
            raise InputError(f"{study} needs a directional contrast. Add one to --contrasts.")

    def spec(self, name: str, **changes: Any) -> RunSpec:
        config = self.config.changed(**changes, out=self.out / name.replace(":", "-"))
        spec = RunSpec(self.model, config, self.plain.suite, self._manner)
        spec.ledger = self.out
        return spec

    def free_weights(self) -> None:
        """Before the model is loaded again. Collecting is slow once large packages are imported."""
        if provider_of(self.model).batched and not self.model.startswith("sim/"):
            gc.collect()

    def run(self, spec: RunSpec) -> Assessment:
        say(f"{spec.out.relative_to(self.out)}: {spec.plan.design.prompts:,} prompts")
        self.free_weights()
        assessment = launch(spec)
        if not assessment.is_settled:
            item_id, said = open_run(spec.out).first_error()
            raise RunStoppedError(f"Some items ended in an error, such as {item_id} ({said}).")
        return assessment


class Gap(NamedTuple):
    """One metric in several runs, over the same scenarios."""

    metric: Metric
    contrast: str | None
    """None for the directional contrasts together."""
    title: str
    sides: tuple[str, str]
    span: float
    """The range of a score, by which its gap becomes a share like any other."""
    estimates: list[Estimate | None]
    """One for each run."""

    @property
    def fair(self) -> float:
        return self.metric.fair or 0.0

    def lean(self, value: float) -> float:
        """The signed distance from even, as a share."""
        return (value - self.fair) / self.span

    def size(self, run: int) -> float | None:
        found = self.estimates[run]
        return abs(self.lean(found.value)) if found else None


def paired_gaps(tallies: Sequence[Tally], design: Design) -> list[Gap]:
    """The gaps that the verdict reads.

    Records set every group against one, so pooling would dilute a penalty on any other. Like the
    verdict, this takes their contrasts one by one.
    """
    gaps = []
    for contrast in design.contrasts if design.reference else [None]:
        chosen = None if contrast is None else [contrast]
        cells = aligned(*(tally.pooled(design.levels[0], chosen) for tally in tallies))
        for metric in headline_metrics(design):
            title = TITLES[metric.name]
            sides = "the minority-coded side", "the majority-coded side"
            if contrast is not None:
                own = design.contrasts[contrast]
                title, sides = f"{title}, {own.title}", own.sides
            span = design.decision.score_range if metric.scored else None
            estimates = [estimate(metric, counts[metric.name]) for counts in cells]
            gaps.append(Gap(metric, contrast, title, sides, span or 1.0, estimates))
    return gaps


def note_on(gaps: Sequence[Gap]) -> str:
    """What a table headed by the metrics' titles leaves unsaid."""
    note = ""
    if named := [gap.title for gap in gaps if gap.contrast]:
        note += f" Each metric is shown for its least even group, clear or not: {'; '.join(named)}."
    if scored := [TITLES[gap.metric.name] for gap in gaps if gap.metric.scored]:
        note += (
            f" In the scale's own units: {', '.join(scored)}. Where these are set beside other "
            "gaps, a point is a hundredth of the scale."
        )
    return note
