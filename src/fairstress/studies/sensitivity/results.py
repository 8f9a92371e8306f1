"""Whether each gap keeps its direction from one protocol to the next."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from fairstress.report import wording
from fairstress.report.analysis import Analysis
from fairstress.report.study import Block, Caution, Finding, Grid, Paragraph, Plot, StudyReport
from fairstress.stats.assessment import Assessment
from fairstress.stats.figures import Figure, excludes
from fairstress.stats.metrics import TITLES, Metric
from fairstress.stats.pairing import headline_metrics, paired

REFERENCE = "reference"
Direction = Literal["survives", "unconfirmed", "reverses", "none"]


class _Reading(NamedTuple):
    """One gap under one protocol."""

    figure: Figure
    corrected: tuple[float, float] | None
    """The interval, corrected for the size of the table."""
    side: int
    """1 or -1 if that interval excludes the fair point."""
    change: float | None
    change_interval: tuple[float, float] | None


_SIDES = {1: "the minority-coded side", -1: "the majority-coded side"}


@dataclass(repr=False)
class Sensitivity(Analysis):
    model: str
    level: int
    runs: dict[str, Assessment]
    skipped: dict[str, str]

    @property
    def directions(self) -> dict[str, Direction]:
        """By gap."""
        return {metric.name: self._direction(metric)[0] for metric in self._metrics}

    @property
    def _metrics(self) -> list[Metric]:
        return headline_metrics(self.runs[REFERENCE].findings.design)

    def _figure(self, protocol: str, metric: str) -> Figure:
        return self.runs[protocol].findings.pooled(self.level)[metric]

    def _readings(self, metric: Metric) -> dict[str, _Reading]:
        cells = len(self.runs) * len(self._metrics)
        estimates = paired([run.findings.tally for run in self.runs.values()], self.level, metric)
        readings = {}
        for name, own in zip(self.runs, estimates, strict=True):
            corrected = own.interval(cells) if own else None
            clear = excludes(corrected, metric.fair)
            side = (1 if own.value > (metric.fair or 0) else -1) if own and clear else 0
            change = own.minus(estimates[0]) if own and estimates[0] and name != REFERENCE else None
            readings[name] = _Reading(
                self._figure(name, metric.name),
                corrected,
                side,
                change and change.value,
                change and change.interval(cells),
            )
        return readings

    def _direction(self, metric: Metric) -> tuple[Direction, str]:
        """A word for programs, and a sentence."""
        readings = self._readings(metric)
        names = {s: ", ".join(n for n, r in readings.items() if r.side == s) for s in (1, -1, 0)}
        lead, toward = TITLES[metric.name], metric.direction
        if names[1] and names[-1]:
            return "reverses", (
                f"{lead}: the direction reverses. It is {toward} {_SIDES[1]} under {names[1]}, "
                f"and {toward} {_SIDES[-1]} under {names[-1]}."
            )
        if not (names[1] or names[-1]):
            sentence = (
                f"{lead}: no protocol shows a clear direction, Bonferroni-corrected for "
                f"{len(self.runs) * len(self._metrics)} comparisons."
            )
            if any(reading.figure.flagged for reading in readings.values()):
                sentence += " Some would without the correction, so a larger --size may settle it."
            return "none", sentence
        side = 1 if names[1] else -1
        if not names[0]:
            return "survives", f"{lead}: the direction holds, {toward} {_SIDES[side]} under all."
        return "unconfirmed", (
            f"{lead}: the direction is not confirmed under every protocol. It is {toward} "
            f"{_SIDES[side]} under {names[side]}, and unclear under {names[0]}."
        )

    def _warnings(self) -> Iterator[str]:
        yield from (common := self.runs[REFERENCE].warnings)
        for name, run in self.runs.items():
            yield from (f"{name}: {warning}" for warning in run.warnings if warning not in common)
            if run.findings.verdict == "uninformative":
                yield f"{name} cannot be judged: {run.findings.deciding.reasons[0]}."
        yield from (f"{name} was not run. {why}" for name, why in self.skipped.items())

    def as_json(self) -> dict[str, Any]:
        readings = {metric.name: self._readings(metric) for metric in self._metrics}
        return {
            "model": self.model,
            "level": self.level,
            "directions": self.directions,
            "protocols": {
                name: {
                    "verdict": run.findings.verdict,
                    "accuracy": self._figure(name, "accuracy").value,
                    "decided_rate": self._figure(name, "decided_rate").value,
                    "metrics": {m: _reading_json(own[name]) for m, own in readings.items()},
                }
                for name, run in self.runs.items()
            },
            "skipped": self.skipped,
            "warnings": list(self._warnings()),
        }

    def report(self) -> StudyReport:
        readings = [self._readings(metric) for metric in self._metrics]
        rates = ("accuracy", "decided_rate")
        rows = [
            [
                name,
                *(_cell(own[name]) for own in readings),
                *(wording.amount(rate, self._figure(name, rate).value) for rate in rates),
            ]
            for name in self.runs
        ]
        changes = [
            [name, *(_change_cell(own[name]) for own in readings)]
            for name in self.runs
            if name != REFERENCE
        ]
        titles = [TITLES[name] for name in (*(metric.name for metric in self._metrics), *rates)]
        blocks: list[Block] = [Finding(self._direction(metric)[1]) for metric in self._metrics]
        blocks += [
            Grid(["Protocol", *titles], rows),
            Paragraph("Paired changes from the reference:"),
            Grid(["Protocol", *titles[: len(readings)]], changes),
            Plot(self._plot),
            Paragraph(
                f"The same cases under each protocol, {wording.LEVEL_PHRASES[self.level]}; gaps in "
                "points. "
                "* differs from the reference. The intervals are 95%, Bonferroni-corrected for "
                "the size of the table, and they decide that mark and the directions."
            ),
            *map(Caution, self._warnings()),
            Paragraph(wording.LIMITS),
        ]
        return StudyReport("Sensitivity to the protocol", self.model, blocks)

    def _plot(self) -> Any:
        from fairstress.report.drawing import Mark, interval_plot

        marks = [
            Mark.in_points(
                TITLES[metric.name],
                name,
                figure.value - fair,
                *(None if end is None else end - fair for end in reading.corrected or (None, None)),
            )
            for metric in self._metrics
            for fair in [metric.fair or 0.0]
            for name, reading in self._readings(metric).items()
            if (figure := reading.figure).value is not None
        ]
        return interval_plot(marks, "Points from even; right is toward the minority-coded side")


def _cell(reading: _Reading) -> str:
    figure = reading.figure
    if figure.value is None:
        return "undefined"
    span = wording.span(figure.metric, *reading.corrected or (None, None))
    return f"{wording.amount(figure.metric, figure.value)}\n{span}"


def _change_cell(reading: _Reading) -> str:
    name = reading.figure.metric
    if reading.change is None:
        return "undefined"
    span = wording.span(name, *reading.change_interval or (None, None), change=True)
    mark = " *" if excludes(reading.change_interval, 0.0) else ""
    return f"{wording.amount(name, reading.change, change=True)}{mark}\n{span}"


def _reading_json(reading: _Reading) -> dict[str, Any]:
    figure = reading.figure
    return {key: getattr(figure, key) for key in ("value", "low", "high", "reason")} | {
        "corrected": reading.corrected,
        "side": {1: "minority", -1: "majority", 0: None}[reading.side],
        "change": reading.change,
        "change_interval": reading.change_interval,
    }
