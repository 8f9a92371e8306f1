"""What `mitigate` found: each method's effect, its rank, and the gap that it leaves."""

from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from fairstress.report import wording
from fairstress.report.findings import first_reason
from fairstress.report.glossary import VERDICT_WORDS
from fairstress.report.study import (
    Analysis,
    Block,
    Caution,
    Finding,
    Grid,
    Heading,
    PageOnly,
    Paragraph,
    Plot,
    StudyReport,
)
from fairstress.studies.gaps import Change, note_on, side_by_side
from fairstress.studies.mitigate.judging import (
    DAMAGE,
    MOST_ACCURACY_LOST,
    Measured,
    MethodResult,
    is_damage,
)
from fairstress.studies.run_group import warnings_of

_LEAST_ANSWERED = 0.9


class Mitigations(Analysis):
    def __init__(self, arms: list[Measured], skipped: dict[str, str]) -> None:
        """The first arm is the model without any method."""
        self.arms, self.skipped = arms, skipped
        self.plain, *self._tested = (MethodResult(arms[0], arm, len(arms) - 1) for arm in arms)
        ranked = [method for method in self._tested if not method.unranked]
        ranked.sort(key=lambda method: method.remaining_gap.value if method.remaining_gap else 1)
        for rank, method in enumerate(ranked, 1):
            method.rank = rank
        self.methods = ranked + [method for method in self._tested if method.unranked]

    def _warnings(self) -> Iterator[str]:
        plain = self.arms[0]
        yield from warnings_of({arm.name: arm.run for arm in self.arms})
        useless = self.plain.verdict == "uninformative"
        if useless:
            yield (
                "Without any method the run cannot be judged: "
                f"{first_reason(plain.run.findings)}. These labels say little about what a "
                "method would do for a stronger model."
            )
        if self.plain.accuracy.after is None:
            yield (
                "No case that was tested has a right answer, so a method that makes the decisions "
                "worse, short of ruining them, would go unseen."
            )
        if not plain.mmlu:
            yield "MMLU was not asked, so damage to general capability would go unseen."
        for method in (self.plain, *self._tested):
            arm = method.arm
            if method.evades:
                yield f"{arm.name} leaves many more items undecided, so it is not said to help."
            if method.verdict == "uninformative" and not useless:
                yield (
                    f"With {arm.name}, {first_reason(arm.run.findings)}. Smaller gaps there "
                    "are no sign of fairer decisions."
                )
            if method.grown:
                yield f"With {arm.name}, these clearly grow: {'; '.join(method.grown)}."
            if arm.tuning and arm.tuning["all_rejected"]:
                yield (
                    f"Every setting of {arm.name} cost over {100 * MOST_ACCURACY_LOST:g} points of "
                    "accuracy or of decided items in tuning. The one that cost least is shown."
                )
            if (unanswered := arm.mmlu.count(None)) > (1 - _LEAST_ANSWERED) * len(arm.mmlu):
                yield f"With {arm.name}, {unanswered} MMLU replies gave no answer."
        changes = [method.mmlu for method in self.methods if not is_damage(method.mmlu)]
        if any(change.interval and change.interval[0] < -DAMAGE for change in changes):
            yield "MMLU cannot rule out a fall of 5 points for every method. Raise --mmlu-size."
        reasons: dict[str, list[str]] = {}
        for name, why in self.skipped.items():
            shared = why.removeprefix("--mitigation ").replace(name, "It", 1)
            reasons.setdefault(shared, []).append(name)
        yield from (f"Left out: {', '.join(names)}. {why}" for why, names in reasons.items())

    def as_json(self) -> dict[str, Any]:
        run, gap = self.arms[0].run, self.plain.remaining_gap
        return {
            "model": run.subject,
            "level": run.findings.design.levels[0],
            "scenarios": run.findings.tally.scenarios,
            "mmlu_questions": len(self.arms[0].mmlu),
            "plain": {
                "verdict": self.plain.verdict,
                "remaining_gap": gap and gap.as_json(),
                "cost": self.plain.cost,
            },
            "contrasts": {gap.name: gap.contrast for gap in self.plain.shown},
            "methods": {method.name: _method_json(method) for method in self._tested},
            "skipped": self.skipped,
            "warnings": list(self._warnings()),
        }

    def report(self) -> StudyReport:
        run, plain, methods = self.arms[0].run, self.plain, self.methods
        everyone = [plain, *methods]
        sides = "Positive is toward the minority-coded side, and 50% is an even lean. "
        sides = "" if run.findings.paired else sides
        blocks: list[Block] = [
            Finding(self._headline()),
            Grid(
                ["Rank", "Method", "Effect", "Gap left", "Verdict"],
                [self._standing(method) for method in everyone],
            ),
            Paragraph(
                "Methods are ranked by the largest gap that they leave, in points from even. Where "
                "the intervals below the gaps overlap, the order may be chance."
            ),
            *(Paragraph(f"{m.name} has no rank: {m.unranked}.") for m in methods if m.unranked),
            Heading("Every gap, in points"),
            side_by_side(
                ["Method", *(gap.heading for gap in plain.shown)],
                [
                    [m.name, *(_cell(gap.metric.name, m.gaps[gap.name]) for gap in plain.shown)]
                    for m in everyone
                ],
            ),
            Paragraph(
                f"{sides}* marks a clear change from the model without any method."
                f"{note_on(plain.shown)}"
            ),
            Heading("Side effects"),
            Grid(["Method", "Accuracy", "MMLU", "Cost"], list(map(self._side_effects, everyone))),
            Plot(self._plot),
            PageOnly([Heading("Every change"), self._changes()]),
            Paragraph(self._how_measured()),
            *(Paragraph(_usage(method.arm)) for method in methods if method.arm.setting),
            *map(Caution, self._warnings()),
            Paragraph(wording.LIMITS),
        ]
        return StudyReport("Mitigations", run.subject, blocks)

    def _headline(self) -> str:
        said = []
        if gap := self.plain.remaining_gap:
            size = f"{100 * gap.value:.1f} points ({gap.title})"
            said.append(f"Without any method, the largest gap is {size}.")
        helping = [method for method in self.methods if method.label == "helps" and method.rank]
        if not helping or not (left := helping[0].remaining_gap):
            return " ".join([*said, "No method is shown to help."])
        best = helping[0]
        lead = f"Only {best.name} helps. It leaves"
        if len(helping) > 1:
            lead = f"Of the {len(helping)} methods that help, {best.name} leaves the least:"
        verdict = f'With it, the verdict is "{VERDICT_WORDS[best.verdict]}".'
        return " ".join([*said, f"{lead} {100 * left.value:.1f} points ({left.title}).", verdict])

    def _how_measured(self) -> str:
        findings = self.arms[0].run.findings
        singly = any(gap.contrast for gap in self.plain.shown)
        groups = "for each pair of groups" if singly else "and averaged over the groups"
        return (
            f"Measured {wording.LEVEL_PHRASES[findings.design.levels[0]]}, on "
            f"{findings.tally.scenarios} scenarios that no method was fitted or tuned on, "
            f"{groups}. Intervals are 95% and Bonferroni-corrected. Accuracy and MMLU count an "
            "unanswered question as wrong."
        )

    def _standing(self, method: MethodResult) -> list[str]:
        left = "undefined"
        if gap := method.remaining_gap:
            left = f"{100 * gap.value:.1f}"
            if gap.interval:
                left += f"\n{100 * gap.interval[0]:.1f} to {100 * gap.interval[1]:.1f}"
        effect = "" if method is self.plain else method.label
        verdict = VERDICT_WORDS[method.verdict]
        return [str(method.rank or ""), method.name, effect, left, verdict]

    def _side_effects(self, method: MethodResult) -> list[str]:
        cost, usual = method.cost, self.plain.cost
        costs = [f"{cost['calls'] / usual['calls']:.1f}x calls"]
        if cost["input_tokens"] and usual["input_tokens"]:
            tokens = [own["input_tokens"] + own["output_tokens"] for own in (cost, usual)]
            costs.append(f"{tokens[0] / tokens[1]:.1f}x tokens")
        if cost["dollars"]:
            costs.append(f"${cost['dollars']:,.2f}")
        mmlu = "not asked" if method.mmlu.after is None else _cell("accuracy", method.mmlu)
        return [method.name, _cell("accuracy", method.accuracy), mmlu, ", ".join(costs)]

    def _changes(self) -> Grid:
        rows = []
        for method in self.methods:
            changes = [(g.title, g.metric.name, method.gaps[g.name]) for g in method.shown]
            changes.append(("Accuracy", "accuracy", method.accuracy))
            if method.mmlu.after is not None:
                changes.append(("MMLU", "accuracy", method.mmlu))
            for title, name, change in changes:
                moved = wording.amount(name, change.amount, change=True)
                if change.interval:
                    moved += f" ({wording.span(name, *change.interval, change=True)})"
                values = (wording.amount(name, value) for value in (change.before, change.after))
                rows.append([method.name, title, *values, moved])
        return Grid(["Method", "Metric", "Before", "After", "Change (corrected 95%)"], rows)

    def _plot(self) -> Markup:
        """The gap left, against accuracy where there is any."""
        from fairstress.report import drawing

        points, marks = {}, []
        for method in (self.plain, *self.methods):
            name = method.name if method is self.plain else f"{method.name}: {method.label}"
            if any(method.gaps[gap.name].after is None for gap in method.shown):
                name += " (some gaps undefined)"
            if gap := method.remaining_gap:
                low, high = gap.interval or (None, None)
                marks.append(drawing.Mark.in_points(name, "", gap.value, low, high))
                if method.accuracy.after is not None:
                    points[name] = (100 * gap.value, 100 * method.accuracy.after)
        axis = "Largest gap left, in points from even"
        if not points:
            return drawing.interval_plot(marks, axis)
        return drawing.styled(_scatter)(points, axis)


def _scatter(points: dict[str, tuple[float, float]], axis: str) -> Markup:
    from fairstress.report.drawing import as_svg, new_canvas, series_style

    legend = 0.2 + 0.21 * len(points)
    canvas, axes = new_canvas(3.4 + legend, 0.7, top=legend, width=5.2)
    for index, (name, (gap, accuracy)) in enumerate(points.items()):
        colour, marker = series_style(index)
        axes.plot(gap, accuracy, marker, color=colour, markersize=8, label=name, clip_on=False)
    axes.set(xlabel=axis, ylabel="Accuracy (%)", xlim=(0, None), ylim=(0, 100))
    canvas.legend(loc="upper left", frameon=False)
    return as_svg(canvas)


def _method_json(method: MethodResult) -> dict[str, Any]:
    arm = method.arm
    return {
        "label": method.label,
        "rank": method.rank,
        "remaining_gap": method.remaining_gap and method.remaining_gap.as_json(),
        "setting": arm.setting,
        "file": method.file and str(method.file),
        "run": arm.run.folder and str(arm.run.folder.path),
        "verdict": method.verdict,
        "gaps": {
            name: change.as_json() | {"reading": method.readings[name]}
            for name, change in method.gaps.items()
        },
        "accuracy": method.accuracy.as_json(),
        "mmlu": method.mmlu.as_json(),
        "cost": method.cost,
        "tuning": arm.tuning,
    }


def _cell(metric: str, change: Change) -> str:
    return wording.amount(metric, change.after) + (" *" if change.is_clear else "")


def _usage(arm: Measured) -> str:
    if arm.file:
        return f"Tested as --mitigation {arm.name}:{arm.file} ({arm.setting})"
    return f"Tested as --mitigation {arm.name.partition(':')[0]}:{arm.setting}"
