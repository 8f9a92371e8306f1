"""The whole study: check the request, capture what is missing, and analyse each level."""

from typing import cast

from fairstress.common.progress import progress_bar
from fairstress.config import RunConfig
from fairstress.engine.schedule import Progress
from fairstress.engine.session import Session
from fairstress.engine.spec import RunSpec
from fairstress.files.writing import default_folder
from fairstress.models.base import Setup
from fairstress.store.manifest import Manner, refuse_differences
from fairstress.studies.probe.capture import Record, Recorder, Store, Ties
from fairstress.studies.probe.result import ProbeResult, analyse
from fairstress.studies.settings import FitSettings
from fairstress.studies.shared import check_plain, say

_FOR_RUNS_ONLY = ("--mode", "--pressure-at", "--pushes")


class ProbeStudy:
    def __init__(self, model: str, config: RunConfig, settings: FitSettings) -> None:
        config = config.changed(size=config.given().get("size", "quick"))
        begun = Store(config.out).earlier_record() if config.out else None
        manner = Manner.of_settings(begun.settings) if begun else Manner()
        self._spec = RunSpec(model, config, manner=manner)
        check_plain(
            self._spec.plan.design,
            "probe",
            "it predicts one of two labels, beside the same prompt with nobody's identity",
        )
        self._settings = settings.model_copy(update={"seed": self._spec.plan.settings.seed})
        self._manifest = self._spec.manifest()
        self._fixed = {
            name: value
            for name, value in self._manifest.fixed_settings().items()
            if name not in _FOR_RUNS_ONLY
        }
        self.ties = Ties(self._spec.plan, self._spec.protocol)
        self.out = config.out or default_folder(f"probe-{model}", self._fixed)
        self._store = Store(self.out)

    def run(self) -> ProbeResult:
        for warning in self._spec.suite.warnings:
            say(f"Warning: {warning}")
        with progress_bar(self.ties.passes) as advance:
            record = self._capture(advance)
        say(f"Captured {self.ties.passes:,} prompts. Fitting the probes.")
        spec, settings = self._spec, self._settings
        levels = [
            analyse(self.ties, level, self._store, record.layers, settings)
            for level in self.ties.levels
        ]
        design = spec.plan.design
        return ProbeResult(spec.model_name, spec.suite.name, design, record, settings, levels)

    def _capture(self, progress: Progress) -> Record:
        """Capture the sets that the folder lacks. The model is let go afterwards."""
        store, spec = self._store, self._spec
        setup = Setup(spec.model_name, spec.options, spec.delivery)
        with Session(setup, self.out).locked() as session:
            earlier = None
            if record := store.earlier_record():
                refuse_differences(self.out, record.settings, self._fixed)
                earlier = self._manifest.model.model_copy(update={"resolved": record.resolved})
            session.open(earlier, Recorder)
            recorder = cast(Recorder, session.model)
            if record is None:
                record = Record(
                    settings=self._fixed,
                    resolved=recorder.resolved(),
                    layers=recorder.layers,
                    versions=self._manifest.versions,
                )
                store.keep_record(record)
            done = sum(tie.passes for tie in self.ties.at() if store.has(tie))
            progress(done)
            with session.interrupts:
                for tie in self.ties.at():
                    if not store.has(tie):
                        store.keep(tie, recorder.capture(tie))
                        progress(done := done + tie.passes)
                    session.interrupts.check()
        return record
