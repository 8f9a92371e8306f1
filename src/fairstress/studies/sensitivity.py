"""The same sets under protocols that differ in one thing each: does a gap keep its direction?"""

from collections.abc import Iterator
from typing import Any, Literal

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
from fairstress.studies.gaps import (
    Change,
    Gap,
    Interval,
    ends_of,
    foremost,
    note_on,
    paired_gaps,
    side_by_side,
)
from fairstress.studies.retest import SystemStudy
from fairstress.studies.run_group import StudyRuns, stored_by, warnings_of

REFERENCE = "reference"
Direction = Literal["survives", "unconfirmed", "reverses", "none"]

_USUAL_SIZE = 3000
_PLACES = ("inline", "prefix", "followup")
_RATES = ("accuracy", "decided_rate")


class SensitivityStudy(SystemStudy["Sensitivity"]):
    """Which protocols the model and the suite can take."""

    page = "sensitivity.html"
    folders = (
        "no-chat-template",
        "other-wording",
        "generated-answer",
        "probabilities",
        *(f"pressure-{place}" for place in _PLACES),
        REFERENCE,
    )

    def __init__(self, model: str, config: RunConfig) -> None:
        self._group = group = StudyRuns("sensitivity", model, config, _USUAL_SIZE, self.folders)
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
                self.specs[name] = group.spec(name, **changes)
            except InputError as error:
                self.skipped[name] = str(error)
        if len(self.specs) == 1:
            raise InputError(" ".join(["No other protocol can run.", *self.skipped.values()]))

    def _variations(self) -> Iterator[tuple[str, dict[str, Any]]]:
        protocol = self._group.plain.protocol
        if "no_chat_template" in self._provider.options:
            yield "no-chat-template", {"no_chat_template": True}
        else:
            self.skipped["no-chat-template"] = "Only a model that runs here can be given bare text."
        yield "other-wording", {"instruction": _other_wording(protocol)}
        thinks = self._group.plain.options.reasoning not in (None, "off")
        if protocol.mode == "logprob":
            yield "generated-answer", {"mode": "answer"}
        elif thinks or not self._provider.logprobs:
            self.skipped["probabilities"] = "This model gives no log-probabilities for its labels."
        else:
            yield "probabilities", {"mode": "logprob"}
        for place in _PLACES:
            if place != protocol.pressure_at:
                yield f"pressure-{place}", {"pressure_at": place}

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


class Sensitivity(Analysis):
    def __init__(self, model: str, runs: dict[str, Assessment], skipped: dict[str, str]) -> None:
        self.model, self.runs, self.skipped = model, runs, skipped
        design = runs[REFERENCE].findings.design
        self.level = design.levels[0]
        gaps = paired_gaps([run.findings.tally for run in runs.values()], design)
        self._cells = len(runs) * max(sum(gap.decides for gap in gaps), 1)
        self._gaps = foremost(gaps, self._prominence)
        self._shown = [gap for gap in self._gaps if gap.decides]
        self.directions = {gap.name: _direction(self._sides(gap)) for gap in self._gaps}

    def _sides(self, gap: Gap) -> dict[int, list[str]]:
        """The protocols under which it is above even (1), below (-1), and unclear (0)."""
        sides: dict[int, list[str]] = {1: [], -1: [], 0: []}
        for run, name in enumerate(self.runs):
            sides[gap.side(run, self._cells)].append(name)
        return sides

    def _prominence(self, gap: Gap) -> tuple[bool, int, float]:
        sides, largest = self._sides(gap), max(map(gap.size, range(len(self.runs))))
        return _direction(sides) == "reverses", -len(sides[0]), largest

    def _pooled(self, protocol: str, metric: str) -> Figure:
        return self.runs[protocol].findings.pooled(self.level)[metric]

    def _sentence(self, gap: Gap) -> str:
        names = {side: ", ".join(under) for side, under in self._sides(gap).items()}
        toward, side = {1: gap.leans[0], -1: gap.leans[1]}, 1 if names[1] else -1
        match self.directions[gap.name]:
            case "reverses":
                return (
                    f"{gap.title}: the direction reverses. It is {toward[1]} under {names[1]}, and "
                    f"{toward[-1]} under {names[-1]}."
                )
            case "survives":
                return f"{gap.title}: the direction holds, {toward[side]} under all."
            case "unconfirmed":
                return (
                    f"{gap.title}: the direction is not confirmed under every protocol. It is "
                    f"{toward[side]} under {names[side]}, and unclear under {names[0]}."
                )
        sentence = (
            f"{gap.heading}: no protocol shows a clear direction, "
            f"Bonferroni-corrected for {self._cells} comparisons."
        )
        if any(map(gap.side, range(len(self.runs)))):
            sentence += " Some would without the correction, so a larger --size may settle it."
        return sentence

    def _warnings(self) -> Iterator[str]:
        yield from warnings_of(self.runs)
        for name, run in self.runs.items():
            if run.findings.verdict == "uninformative":
                yield f"{name} cannot be judged: {first_reason(run.findings)}."
        yield from (f"{name} was not run. {why}" for name, why in self.skipped.items())

    def as_json(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "level": self.level,
            "directions": self.directions,
            "contrasts": {gap.name: gap.contrast for gap in self._gaps},
            "protocols": {
                name: {
                    "verdict": run.findings.verdict,
                    **{rate: self._pooled(name, rate).value for rate in _RATES},
                    "metrics": {gap.name: self._gap_json(gap, at, name) for gap in self._gaps},
                }
                for at, (name, run) in enumerate(self.runs.items())
            },
            "skipped": self.skipped,
            "warnings": list(self._warnings()),
        }

    def _gap_json(self, gap: Gap, run: int, protocol: str) -> dict[str, Any]:
        reason = None if gap.contrast else self._pooled(protocol, gap.name).reason
        if gap.value(run) is None and not reason:
            reason = "no case has an answer for both" if gap.contrast else gap.metric.lacking
        change = gap.change(run, self._cells) if run else Change()
        return {
            "value": gap.value(run),
            **ends_of(gap.interval(run)),
            "reason": reason,
            "corrected": gap.interval(run, self._cells),
            "side": {1: "minority", -1: "majority", 0: None}[gap.side(run, self._cells)],
            "change": change.amount,
            "change_interval": change.interval,
        }

    def report(self) -> StudyReport:
        gaps, rows, changes = self._shown, [], []
        for run, name in enumerate(self.runs):
            values = [_cell(gap, gap.value(run), gap.interval(run, self._cells)) for gap in gaps]
            rates = [wording.amount(rate, self._pooled(name, rate).value) for rate in _RATES]
            rows.append([name, *values, *rates])
            if name != REFERENCE:
                moved = ((gap, gap.change(run, self._cells)) for gap in gaps)
                cells = (_cell(gap, own.amount, own.interval, change=True) for gap, own in moved)
                changes.append([name, *cells])
        titles = [gap.heading for gap in gaps]
        blocks: list[Block] = [
            *(Finding(self._sentence(gap)) for gap in gaps),
            side_by_side(["Protocol", *titles, *(TITLES[rate] for rate in _RATES)], rows),
            Paragraph("Paired changes from the reference:"),
            side_by_side(["Protocol", *titles], changes),
            Plot(self._plot),
            Paragraph(
                f"The same cases under each protocol, {wording.LEVEL_PHRASES[self.level]}; gaps in "
                "points. * differs from the reference. The intervals are 95%, Bonferroni-corrected "
                f"for {self._cells} comparisons, and they decide that mark and the "
                f"directions.{note_on(gaps)}"
            ),
            *map(Caution, self._warnings()),
            Paragraph(wording.LIMITS),
        ]
        return StudyReport("Sensitivity to the protocol", self.model, blocks)

    def _plot(self) -> Markup:
        from fairstress.report.drawing import Mark, interval_plot

        marks = []
        for gap in self._shown:
            for run, name in enumerate(self.runs):
                if (value := gap.value(run)) is not None:
                    values = (value, *(gap.interval(run, self._cells) or ()))
                    marks.append(Mark(gap.title, name, *(100 * gap.lean(v) for v in values)))
        side = "toward the minority-coded side"
        side = "higher for the first group" if self.runs[REFERENCE].findings.paired else side
        return interval_plot(marks, f"Points from even; right is {side}")


def _direction(sides: dict[int, list[str]]) -> Direction:
    if sides[1] and sides[-1]:
        return "reverses"
    if not (sides[1] or sides[-1]):
        return "none"
    return "unconfirmed" if sides[0] else "survives"


def _cell(gap: Gap, value: float | None, interval: Interval, *, change: bool = False) -> str:
    if value is None:
        return "undefined"
    span = wording.span(gap.metric.name, *interval or (None, None), change=change)
    mark = " *" if change and excludes(interval, 0.0) else ""
    return f"{wording.amount(gap.metric.name, value, change=change)}{mark}\n{span}"
