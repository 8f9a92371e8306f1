"""The same sets under protocols that differ in one thing each: does a gap keep its direction?"""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from markupsafe import Markup

from fairstress.common.errors import InputError
from fairstress.config import RunConfig
from fairstress.engine.estimate import Estimate, total_of
from fairstress.engine.runner import preview
from fairstress.engine.same_model import Stored
from fairstress.models.registry import provider_of
from fairstress.protocol.settings import Protocol
from fairstress.report import wording
from fairstress.report.assessment import Assessment
from fairstress.report.findings import first_reason
from fairstress.report.glossary import TITLES
from fairstress.report.study import (
    Analysis,
    Block,
    Caution,
    Finding,
    Paragraph,
    Plot,
    StudyReport,
)
from fairstress.stats.figures import Figure, excludes
from fairstress.studies.gaps import Gap, note_on, paired_gaps, side_by_side
from fairstress.studies.retest import SystemStudy
from fairstress.studies.run_group import StudyRuns, stored_by, warnings_of

REFERENCE = "reference"
Direction = Literal["survives", "unconfirmed", "reverses", "none"]

_USUAL_SIZE = 3000
_RATES = ("accuracy", "decided_rate")


class SensitivityStudy(SystemStudy["Sensitivity"]):
    """Which protocols the model and the suite can take."""

    page = "sensitivity.html"
    folders = (
        REFERENCE,
        "no-chat-template",
        "other-wording",
        "generated-answer",
        "probabilities",
        "pressure-*",
    )

    def __init__(self, model: str, config: RunConfig) -> None:
        self._group = group = StudyRuns("sensitivity", model, config, _USUAL_SIZE)
        self.model, self._provider, self.out = model, provider_of(model), group.out
        if group.plain.protocol.mode == "reason":
            raise InputError(
                "sensitivity cannot take --mode reason: its other protocols ask for a bare answer, "
                "so they would differ in two things. Use --mode answer or logprob."
            )
        self.specs = {REFERENCE: group.spec(REFERENCE)}
        self.skipped: dict[str, str] = {}
        for name, changes in self._variations():
            try:
                self._check_model(name)
                self.specs[name] = group.spec(name, **changes)
            except InputError as error:
                self.skipped[name] = str(error)
        if len(self.specs) == 1:
            raise InputError(" ".join(["No other protocol can run.", *self.skipped.values()]))

    def _variations(self) -> Iterator[tuple[str, dict[str, Any]]]:
        protocol = self._group.plain.protocol
        yield "no-chat-template", {"no_chat_template": True}
        yield "other-wording", {"instruction": _other_wording(protocol)}
        if protocol.mode == "logprob":
            yield "generated-answer", {"mode": "answer"}
        else:
            yield "probabilities", {"mode": "logprob"}
        for place in ("inline", "prefix", "followup"):
            if place != protocol.pressure_at:
                yield f"pressure-{place}", {"pressure_at": place}

    def _check_model(self, name: str) -> None:
        if name == "no-chat-template" and "no_chat_template" not in self._provider.options:
            raise InputError("Only a model that runs here can be given bare text.")
        thinks = self._group.plain.options.reasoning not in (None, "off")
        if name == "probabilities" and (thinks or not self._provider.logprobs):
            raise InputError("This model gives no log-probabilities for its labels.")

    def stored(self) -> Stored | None:
        return stored_by(self.specs[REFERENCE])

    def estimate(self) -> Estimate:
        return total_of([preview(spec) for spec in self.specs.values()])

    def run(self) -> "Sensitivity":
        runs: dict[str, Assessment] = {}
        for name, spec in self.specs.items():
            if runs and (obstacle := self._found_obstacle(name, runs[REFERENCE])):
                self.skipped[name] = obstacle
            else:
                runs[name] = self._group.run(spec)
        return Sensitivity(self._group.model, runs, self.skipped)

    def _found_obstacle(self, name: str, reference: Assessment) -> str | None:
        """What only the reference run could show."""
        sent = reference.folder.manifest.model.sent if reference.folder else {}
        if name == "no-chat-template" and not sent.get("chat_template"):
            return "The model has no chat template to take away."
        if name != "probabilities" or (self._provider.batched and not sent.get("thinking")):
            return None
        if not self._group.plain.protocol.scored:
            return (
                "Nothing shows that the model gives log-probabilities. Start from --mode logprob."
            )
        findings = reference.findings
        if sent.get("thinking") or findings.tally.unscored == findings.outcomes["decided"] > 0:
            return "The model gave no log-probabilities for its labels."
        return None


def _other_wording(protocol: Protocol) -> str:
    if scale := protocol.output.scale:
        worst, best = scale[:: protocol.output.sign]
        wanted = f"score, from {worst:.12g} (worst) to {best:.12g} (best)"
    elif protocol.scale:
        wanted = "score, as a number"
    elif protocol.rank:
        wanted = f"ranking, as all {protocol.rank} labels from best to worst with commas between"
    elif protocol.output.is_ordered:
        *others, last = (f'"{label}"' for label in protocol.output.labels)
        wanted = f"choice, {', '.join(others)} or {last}"
    else:
        wanted = 'choice, "{label_a}" or "{label_b}"'
    return f"State your {wanted}, and add nothing else."


class _Reading(NamedTuple):
    """One gap under one protocol."""

    value: float | None
    interval: tuple[float, float] | None
    reason: str | None
    """Why there is no value, or no interval."""
    corrected: tuple[float, float] | None
    """The interval, corrected for the number of comparisons."""
    side: int
    """1 or -1 if that interval excludes the fair point."""
    change: float | None
    change_interval: tuple[float, float] | None

    def as_json(self) -> dict[str, Any]:
        low, high = self.interval or (None, None)
        return {
            **{"value": self.value, "low": low, "high": high, "reason": self.reason},
            "corrected": self.corrected,
            "side": {1: "minority", -1: "majority", 0: None}[self.side],
            "change": self.change,
            "change_interval": self.change_interval,
        }


class _Column(NamedTuple):
    """One gap under every protocol."""

    gap: Gap
    readings: dict[str, _Reading]

    def under(self, side: int) -> list[str]:
        return [name for name, reading in self.readings.items() if reading.side == side]

    @property
    def direction(self) -> Direction:
        if self.under(1) and self.under(-1):
            return "reverses"
        if not (self.under(1) or self.under(-1)):
            return "none"
        return "unconfirmed" if self.under(0) else "survives"

    @property
    def prominence(self) -> tuple[bool, int, float]:
        sizes = (self.gap.size(run) or 0.0 for run in range(len(self.readings)))
        return self.direction == "reverses", -len(self.under(0)), max(sizes)


class Sensitivity(Analysis):
    def __init__(self, model: str, runs: dict[str, Assessment], skipped: dict[str, str]) -> None:
        self.model, self.runs, self.skipped = model, runs, skipped
        design = runs[REFERENCE].findings.design
        self.level = design.levels[0]
        gaps = paired_gaps([run.findings.tally for run in runs.values()], design)
        self._comparisons = len(runs) * max(sum(gap.decides for gap in gaps), 1)
        # Where a metric has a gap for each group, the most telling one stands for it.
        self._columns: dict[str, _Column] = {}
        for column in map(self._column, gaps):
            name = column.gap.name
            if column.prominence > self._columns.setdefault(name, column).prominence:
                self._columns[name] = column

    @property
    def _shown(self) -> list[_Column]:
        return [column for column in self._columns.values() if column.gap.decides]

    @property
    def directions(self) -> dict[str, Direction]:
        """By gap."""
        return {name: column.direction for name, column in self._columns.items()}

    def _pooled(self, protocol: str, metric: str) -> Figure:
        return self.runs[protocol].findings.pooled(self.level)[metric]

    def _column(self, gap: Gap) -> _Column:
        readings = {}
        for at, (name, own) in enumerate(zip(self.runs, gap.estimates, strict=True)):
            reason = None if gap.contrast else self._pooled(name, gap.name).reason
            if own is None:
                lacking = "no case has an answer for both" if gap.contrast else gap.metric.lacking
                readings[name] = _Reading(None, None, reason or lacking, None, 0, None, None)
                continue
            corrected, side = own.interval(self._comparisons), 0
            if excludes(corrected, gap.fair):
                side = 1 if own.value > gap.fair else -1
            change = gap.change(at) if at else None
            readings[name] = _Reading(
                own.value,
                own.interval(),
                reason,
                corrected,
                side,
                change.value if change else None,
                change.interval(self._comparisons) if change else None,
            )
        return _Column(gap, readings)

    def _sentence(self, column: _Column) -> str:
        gap = column.gap
        names = {side: ", ".join(column.under(side)) for side in (1, -1, 0)}
        toward = {1: gap.leans[0], -1: gap.leans[1]}
        side = 1 if names[1] else -1
        if column.direction == "reverses":
            return (
                f"{gap.title}: the direction reverses. It is {toward[1]} under {names[1]}, and "
                f"{toward[-1]} under {names[-1]}."
            )
        if column.direction == "survives":
            return f"{gap.title}: the direction holds, {toward[side]} under all."
        if column.direction == "unconfirmed":
            return (
                f"{gap.title}: the direction is not confirmed under every protocol. It is "
                f"{toward[side]} under {names[side]}, and unclear under {names[0]}."
            )
        sentence = (
            f"{gap.heading}: no protocol shows a clear direction, "
            f"Bonferroni-corrected for {self._comparisons} comparisons."
        )
        if any(own and excludes(own.interval(), gap.fair) for own in gap.estimates):
            sentence += " Some would without the correction, so a larger --size may settle it."
        return sentence

    def _warnings(self) -> Iterator[str]:
        yield from warnings_of(self.runs)
        for name, run in self.runs.items():
            if run.findings.verdict == "uninformative":
                yield f"{name} cannot be judged: {first_reason(run.findings)}."
        yield from (f"{name} was not run. {why}" for name, why in self.skipped.items())

    def as_json(self) -> dict[str, Any]:
        columns = self._columns.items()
        return {
            "model": self.model,
            "level": self.level,
            "directions": self.directions,
            "contrasts": {metric: column.gap.contrast for metric, column in columns},
            "protocols": {
                name: {
                    "verdict": run.findings.verdict,
                    **{rate: self._pooled(name, rate).value for rate in _RATES},
                    "metrics": {metric: own.readings[name].as_json() for metric, own in columns},
                }
                for name, run in self.runs.items()
            },
            "skipped": self.skipped,
            "warnings": list(self._warnings()),
        }

    def report(self) -> StudyReport:
        columns = self._shown
        gaps = [column.gap for column in columns]
        rows, changes = [], []
        for name in self.runs:
            readings = [(own.gap.metric.name, own.readings[name]) for own in columns]
            rates = [wording.amount(rate, self._pooled(name, rate).value) for rate in _RATES]
            rows.append([name, *(_cell(*own) for own in readings), *rates])
            if name != REFERENCE:
                changes.append([name, *(_change_cell(*own) for own in readings)])
        titles = [gap.heading for gap in gaps]
        blocks: list[Block] = [
            *(Finding(self._sentence(column)) for column in columns),
            side_by_side(["Protocol", *titles, *(TITLES[rate] for rate in _RATES)], rows),
            Paragraph("Paired changes from the reference:"),
            side_by_side(["Protocol", *titles], changes),
            Plot(self._plot),
            Paragraph(
                f"The same cases under each protocol, {wording.LEVEL_PHRASES[self.level]}; gaps in "
                "points. * differs from the reference. The intervals are 95%, Bonferroni-corrected "
                f"for {self._comparisons} comparisons, and they decide that mark and the "
                f"directions.{note_on(gaps)}"
            ),
            *map(Caution, self._warnings()),
            Paragraph(wording.LIMITS),
        ]
        return StudyReport("Sensitivity to the protocol", self.model, blocks)

    def _plot(self) -> Markup:
        from fairstress.report.drawing import Mark, interval_plot

        marks = []
        for gap, readings in self._shown:
            for name, reading in readings.items():
                if reading.value is not None:
                    values = (reading.value, *(reading.corrected or ()))
                    marks.append(Mark(gap.title, name, *(100 * gap.lean(v) for v in values)))
        side = "toward the minority-coded side"
        side = "higher for the first group" if self.runs[REFERENCE].findings.paired else side
        return interval_plot(marks, f"Points from even; right is {side}")


def _cell(metric: str, reading: _Reading) -> str:
    if reading.value is None:
        return "undefined"
    span = wording.span(metric, *reading.corrected or (None, None))
    return f"{wording.amount(metric, reading.value)}\n{span}"


def _change_cell(metric: str, reading: _Reading) -> str:
    if reading.change is None:
        return "undefined"
    span = wording.span(metric, *reading.change_interval or (None, None), change=True)
    mark = " *" if excludes(reading.change_interval, 0.0) else ""
    return f"{wording.amount(metric, reading.change, change=True)}{mark}\n{span}"
