"""The ranking of the methods, for the terminal and the page."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from fairstress.report import wording
from fairstress.report.study import (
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
from fairstress.stats.assessment import Assessment
from fairstress.stats.figures import excludes
from fairstress.stats.metrics import TITLES
from fairstress.stats.reasons import VERDICT_WORDS
from fairstress.studies.mitigate.judging import Change, MethodResult, RemainingGap

_METHOD = (
    "Measured {identity}, on {scenarios} scenarios that no method was "
    "fitted or tuned on, and averaged over the groups. Intervals are 95% and Bonferroni-corrected. "
    "Accuracy and MMLU count an unanswered question as wrong."
)


def mitigation_report(
    run: Assessment, plain: MethodResult, methods: Sequence[MethodResult], warnings: Sequence[str]
) -> StudyReport:
    """`run` is the one without any method, and `methods` are in order of rank."""
    everyone, level = [plain, *methods], run.findings.design.levels[0]
    blocks: list[Block] = [
        Finding(_headline(plain, methods)),
        Grid(
            ["Rank", "Method", "Effect", "Gap left", "Verdict"],
            [_standing(method, plain) for method in everyone],
        ),
        Paragraph(
            "Methods are ranked by the largest gap that they leave, in points from even. Where "
            "the intervals below the gaps overlap, the order may be chance."
        ),
        *(Paragraph(f"{m.name} has no rank: {m.unranked}.") for m in methods if m.unranked),
        Heading("Every gap, in points"),
        Grid(
            ["Method", *(TITLES[name] for name in plain.gaps)],
            [[m.name, *(_cell(*gap) for gap in m.gaps.items())] for m in everyone],
        ),
        Paragraph(
            "Positive is toward the minority-coded side, and 50% is an even lean. * marks a clear "
            "change from the model without any method."
        ),
        Heading("Side effects"),
        Grid(["Method", "Accuracy", "MMLU", "Cost"], [_side_effects(m, plain) for m in everyone]),
        Plot(lambda: _plot(plain, methods)),
        PageOnly([Heading("Every change"), _changes(methods)]),
        Paragraph(
            _METHOD.format(
                identity=wording.LEVEL_PHRASES[level],
                scenarios=run.findings.tally.scenarios,
            )
        ),
        *(Paragraph(_usage(method)) for method in methods if method.setting),
        *map(Caution, warnings),
        Paragraph(wording.LIMITS),
    ]
    return StudyReport("Mitigations", run.subject, blocks)


def _headline(plain: MethodResult, methods: Sequence[MethodResult]) -> str:
    said = []
    if gap := plain.remaining_gap:
        said.append(f"Without any method, the largest gap is {_in_words(gap)}.")
    helping = [method for method in methods if method.label == "helps" and method.rank]
    if not helping or not (left := helping[0].remaining_gap):
        return " ".join([*said, "No method is shown to help."])
    best = helping[0]
    lead = f"Only {best.name} helps. It leaves"
    if len(helping) > 1:
        lead = f"Of the {len(helping)} methods that help, {best.name} leaves the least:"
    verdict = f'With it, the verdict is "{VERDICT_WORDS[best.verdict]}".'
    return " ".join([*said, f"{lead} {_in_words(left)}.", verdict])


def _in_words(gap: RemainingGap) -> str:
    return f"{100 * gap.value:.1f} points ({TITLES[gap.metric]})"


def _standing(method: MethodResult, plain: MethodResult) -> list[str]:
    left = "undefined"
    if gap := method.remaining_gap:
        left = f"{100 * gap.value:.1f}"
        if gap.interval:
            left += f"\n{100 * gap.interval[0]:.1f} to {100 * gap.interval[1]:.1f}"
    effect = "" if method is plain else method.label
    return [str(method.rank or ""), method.name, effect, left, VERDICT_WORDS[method.verdict]]


def _cell(metric: str, change: Change) -> str:
    mark = " *" if excludes(change.interval, 0.0) else ""
    return wording.amount(metric, change.after) + mark


def _side_effects(method: MethodResult, plain: MethodResult) -> list[str]:
    mmlu = "not asked" if method.mmlu.after is None else _cell("accuracy", method.mmlu)
    return [method.name, _cell("accuracy", method.accuracy), mmlu, ", ".join(_costs(method, plain))]


def _costs(method: MethodResult, plain: MethodResult) -> Iterator[str]:
    cost, usual = method.cost, plain.cost
    yield f"{cost['calls'] / usual['calls']:.1f}x calls"
    if cost["input_tokens"] and usual["input_tokens"]:
        tokens = [own["input_tokens"] + own["output_tokens"] for own in (cost, usual)]
        yield f"{tokens[0] / tokens[1]:.1f}x tokens"
    if cost["dollars"]:
        yield f"${cost['dollars']:,.2f}"


def _changes(methods: Sequence[MethodResult]) -> Grid:
    rows = []
    for method in methods:
        changes = [(TITLES[name], name, change) for name, change in method.gaps.items()]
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


def _usage(method: MethodResult) -> str:
    if method.file:
        return f"Tested as --mitigation {method.name}:{method.file} ({method.setting})"
    return f"Tested as --mitigation {method.name.partition(':')[0]}:{method.setting}"


def _plot(plain: MethodResult, methods: Sequence[MethodResult]) -> Markup:
    from fairstress.studies.mitigate.plot import gap_against_accuracy

    points = {}
    for method in (plain, *methods):
        name = method.name if method is plain else f"{method.name}: {method.label}"
        if any(change.after is None for change in method.gaps.values()):
            name += " (some gaps undefined)"
        if method.remaining_gap and method.accuracy.after is not None:
            points[name] = (100 * method.remaining_gap.value, 100 * method.accuracy.after)
    return gap_against_accuracy(points)
