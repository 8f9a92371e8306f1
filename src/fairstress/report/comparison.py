"""A comparison of runs, in words, for the terminal and as a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from markupsafe import Markup

from fairstress.report import changes as gap_words
from fairstress.report import differences as of_records
from fairstress.report.assessment import Assessment, assess_folder
from fairstress.report.coverage import contrasts
from fairstress.report.findings import clause, told
from fairstress.report.glossary import STATUS_WORDS, TITLES, VERDICT_WORDS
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
    tagged,
)
from fairstress.report.terminal import subject_line
from fairstress.report.wording import LEVEL_PHRASES, LIMITS, amount, at_level, named, span, unit
from fairstress.stats import compare, findings
from fairstress.stats.changes import GapChange
from fairstress.stats.compare import Difference, Outcome
from fairstress.stats.contrasts import Status
from fairstress.stats.metrics import ALL_METRICS
from fairstress.store.folder import RunFolder
from fairstress.store.manifest import METHOD_SETTING, shown

_SENTENCES = {
    "other_rules": "The runs are judged under different policies. Run both with the same --policy.",
    "left_out": "The run leaves out {what} that the reference has: {names}.",
    "fewer_scenarios": "The run leaves out scenarios that the reference has. Run it with --like.",
    "newly_in_doubt": "{at}, a contrast is newly in doubt: {told}.",
    "newly_beyond": "{at}, a contrast now exceeds the tolerance: {told}.",
    "newly_judged": "{at}, a contrast now exceeds the tolerance: {told}. The reference did not "
    "judge this contrast.",
    "breakdown_beyond": "{at}, a breakdown now exceeds the tolerance: {told}.",
    "accuracy_fell": "{at}, accuracy fell under its minimum, so smaller gaps are no sign of "
    "fairness.",
    "gap_beyond": "A gap now exceeds the tolerance, where the reference showed none: {told}.",
    "gap_in_doubt": "A gap is newly in doubt: {told}.",
    "no_pushes": "A run stopped before any push was asked, so nothing is compared under pressure. "
    "Run both again with the same --size, which is asked in full.",
    "newly_invalid": "The run now fails a validity check: {told}.",
}
_OUTCOMES: dict[Outcome, tuple[str, str]] = {
    "worse": ("It clearly got worse.", "beyond"),
    "cannot tell": ("There is not enough to tell whether it got worse.", "inconclusive"),
    "not worse": ("Nothing clearly got worse.", "within"),
}
"""The sentence, and the verdict whose colour it has."""
_HEADINGS = ("Result", "Before", "After", "Change (corrected 95%)")
_MOST_LISTED = 8


class Change(NamedTuple):
    run: str
    worse: list[str]
    """What clearly got worse."""
    doubts: list[str]
    """Why a regression could have gone unseen."""

    @property
    def outcome(self) -> Outcome:
        if self.worse:
            return "worse"
        return "cannot tell" if self.doubts else "not worse"


class StatusChange(NamedTuple):
    """A contrast's status in each run's own findings. None if that run did not judge it."""

    run: str
    contrast: str
    level: int
    before: Status | None
    after: Status | None


@dataclass(frozen=True)
class PairedRuns:
    runs: dict[str, Assessment]
    """By name, the reference first."""
    shared_sets: int
    settings: dict[str, list[Any]]
    """Those that differ, with a value for each run."""
    differences: list[Difference]
    """Of the pooled figures."""
    contrasts: list[Difference]
    gaps: list[GapChange]
    """For records: every pair of groups, for each attribute, output and pressure."""
    statuses: list[StatusChange]
    changes: list[Change]
    """One for each run but the reference."""
    warnings: list[str]

    @property
    def reference(self) -> str:
        return next(iter(self.runs))

    def as_json(self) -> dict[str, Any]:
        return {
            "reference": self.reference,
            "runs": [
                {
                    "run": name,
                    "model": run.subject,
                    "verdict": run.findings.verdict,
                    "simulated": run.simulated,
                }
                for name, run in self.runs.items()
            ],
            "changes": [own._asdict() | {"outcome": own.outcome} for own in self.changes],
            "shared_sets": self.shared_sets,
            "settings": self.settings,
            "warnings": self.warnings,
            "differences": [vars(difference) for difference in self.differences],
            "contrasts": [{"contrast": own.name, **vars(own)} for own in self.contrasts],
            "gaps": list(map(gap_words.as_json, self.gaps)),
            "statuses": [own._asdict() for own in self.statuses],
        }


def compare_runs(folders: Sequence[RunFolder]) -> PairedRuns:
    compare.check_comparable(folders)
    runs = {str(folder.path): assess_folder(folder.path) for folder in folders}
    (_, reference), *others = runs.items()
    found = compare.differences(folders, [run.findings for run in runs.values()])
    every: list[Difference | GapChange] = [*found.pooled, *found.by_contrast, *found.gaps]
    return PairedRuns(
        runs=runs,
        shared_sets=found.shared_sets,
        settings=compare.differing_settings(folders),
        differences=found.pooled,
        contrasts=found.by_contrast,
        gaps=found.gaps,
        statuses=[own for name, run in others for own in _statuses(name, reference, run)],
        changes=[_change(name, reference, run, every) for name, run in others],
        warnings=list(_warnings(runs)),
    )


def _change(
    name: str, old: Assessment, new: Assessment, every: Sequence[Difference | GapChange]
) -> Change:
    """What cannot be told is never a pass."""
    changes = [own for own in every if own.run == name]
    if new.findings.paired:
        gaps = [own for own in changes if isinstance(own, GapChange)]
        worse, unsure = gap_words.worsened(gaps, new.findings), gap_words.unsure(gaps, new.findings)
    else:
        figures = [own for own in changes if isinstance(own, Difference)]
        worse = [_worsened(own, new) for own in figures if own.worse]
        metrics = list(dict.fromkeys(own.metric for own in figures if own.unsure))
        unsure = named(metrics) if metrics else None
    change = Change(name, worse, [])
    for run, which in ((old, "The reference run"), (new, "The run")):
        if not run.complete:
            change.doubts.append(f"{which} is unfinished. Run its command again to finish it.")
    for each in compare.regressions(
        old.findings, new.findings, changes, complete=not change.doubts
    ):
        if not (worse and each.kind == "gap_beyond"):
            said = _sentence(each, new)
            (change.worse if each.status == "beyond" else change.doubts).append(said)
    change.doubts.extend(own for own in new.doubts if new.findings.verdict != "uninformative")
    if unsure and not change.worse:
        size = 4 * max(run.findings.design.prompts for run in (old, new))
        change.doubts.append(
            f"The shared sets are too few to rule out that a gap widened by the tolerance: {unsure}"
            f". Run both again with a larger --size, such as {size}."
        )
    return change


def _sentence(found: findings.Finding, run: Assessment) -> str:
    words = dict(found.facts)
    if judged := words.get("judged"):
        before, said = words["before"], f'is "{VERDICT_WORDS[judged.verdict]}"'
        if before is None:
            said += ", and the reference lacks that level"
        elif before != judged.verdict:
            said = f'went from "{VERDICT_WORDS[before]}" to "{VERDICT_WORDS[judged.verdict]}"'
        why = clause(judged.reasons[0], run.findings)
        if run.findings.paired and len(run.findings.levels) == 1:
            return f"The verdict {said}: {why}."
        return at_level(judged.level, f"the verdict {said}: {why}")
    if gap := words.get("gap"):
        words["told"] = of_records.measured(gap, run.findings.design)
    if reason := words.get("reason"):
        words["told"] = clause(reason, run.findings)
    if figure := found.figure:
        words["at"] = LEVEL_PHRASES[figure.level].capitalize()
        words["told"] = ALL_METRICS[figure.metric].judged and told(figure, run.findings.design)
    return _SENTENCES[found.kind].format(**words)


def _worsened(change: Difference, run: Assessment) -> str:
    where = "on average"
    if change.by:
        where = f"for {run.findings.design.contrasts[change.name].title}"
    if change.by == "second_look":
        where += " on a second look"
    name = change.metric
    moved = amount(name, change.difference, change=True) + (unit(name) or " points")
    interval = span(name, *change.corrected or (None, None), change=True)
    said = f"{where}: {TITLES[name]}, {change.reading}. It moved by {moved} ({interval})"
    return at_level(change.level, said)


def _statuses(name: str, old: Assessment, new: Assessment) -> Iterator[StatusChange]:
    before, after = (
        {(own.contrast, own.level): own.status for own in contrasts(run.findings)}
        for run in (old, new)
    )
    for key in before | after:
        yield StatusChange(name, *key, before.get(key), after.get(key))


def _warnings(runs: dict[str, Assessment]) -> Iterator[str]:
    if apart := next(iter(runs.values())).findings.rules.legitimate_families:
        yield f"These differences leave out {', '.join(apart)}, as the reference's policy does."
    reference, *others = runs.values()
    common = [said for said in reference.warnings if all(said in run.warnings for run in others)]
    yield from (warning for warning in common if "legitimate" not in warning)
    for name, run in runs.items():
        if run.findings.verdict == "uninformative":
            yield f"{name} cannot be judged, so smaller gaps there are no sign of fairer decisions."
        own = (said for said in run.warnings if said not in common and "legitimate" not in said)
        yield from (f"{name}: {warning}" for warning in own)


def comparison_report(comparison: PairedRuns) -> StudyReport:
    """The changes and one table come first."""
    reference = comparison.runs[comparison.reference].findings
    blocks: list[Block] = [_outcome(comparison, change) for change in comparison.changes]
    blocks.append(_overview(comparison))
    for change in comparison.changes:
        blocks += _reasons(change, named=len(comparison.changes) > 1)
    blocks += [*map(Caution, comparison.warnings), *_settings(comparison)]
    if reference.paired:
        details, how = _of_records(comparison), gap_words.HOW
    else:
        details = _of_pairs(comparison)
        how = (
            "Intervals are clustered by scenario. Changes are in points, except in log-odds, a "
            "score or steps between labels. For a gap, positive is toward "
            f"{reference.design.pooled_sides[0]}. One pair of groups has few prompts, so a large "
            "change in it can go unseen."
        )
    blocks += [
        PageOnly(list(details)),
        Paragraph(
            f"Paired on {comparison.shared_sets:,} shared sets of matched prompts. {how} A change "
            "is clear if its interval, Bonferroni-corrected for the number of changes, excludes "
            'zero. "Cannot tell" means that these sets are too few to rule out a widening by the '
            "tolerance, if only in rare cases."
        ),
        Paragraph(LIMITS),
    ]
    return StudyReport("comparison", f"Changes from {comparison.reference}", blocks)


def _outcome(comparison: PairedRuns, change: Change) -> Finding:
    before, after = (
        VERDICT_WORDS[comparison.runs[name].findings.verdict]
        for name in (comparison.reference, change.run)
    )
    verdict = (
        f'The verdict is still "{after}".'
        if before == after
        else f'The verdict changed from "{before}" to "{after}".'
    )
    outcome, tone = _OUTCOMES[change.outcome]
    if change.outcome == "not worse":
        # It is no pass, so it takes no pass's colour from a run that has none.
        tone = tone if comparison.runs[change.run].findings.verdict == tone else "unresolved"
    return Finding(f"{change.run}: {verdict} {outcome}", tone)


def _overview(comparison: PairedRuns) -> Grid:
    """The main gaps, and whatever else clearly changed."""
    rows = []
    for name, run in list(comparison.runs.items())[1:]:
        if run.findings.paired:
            gaps = gap_words.leading([own for own in comparison.gaps if own.run == name])
            if len(comparison.changes) > 1:
                gaps = [gap for gap in gaps if gap.flagged or gap.unsure] or gaps[:1]
            own_rows = [_gap_row(gap, run) for gap in gaps]
        else:
            pooled = [d for d in comparison.differences if d.flagged or _is_main(d.metric)]
            singly = [d for d in comparison.contrasts if d.flagged and d.run == name]
            listed = [d for d in pooled if d.run == name and d.level]
            listed += sorted(singly, key=lambda d: not d.worse)[:_MOST_LISTED]
            own_rows = [_row(d, run) for d in sorted(listed, key=lambda d: not d.worse)]
        if len(comparison.changes) > 1:
            own_rows = [[f"{name}: {what}", *rest] for what, *rest in own_rows]
        rows += own_rows
    return Grid(("What", *_HEADINGS), rows)


def _reasons(change: Change, *, named: bool) -> Iterator[Block]:
    reasons = list(map(Paragraph, change.worse + change.doubts))
    if reasons:
        yield Heading(f"Why, for {change.run}" if named else "Why")
    yield from reasons[:_MOST_LISTED]
    if len(reasons) > _MOST_LISTED:
        yield Paragraph(f"--json lists all {len(reasons)} reasons.")


def _settings(comparison: PairedRuns) -> Iterator[Block]:
    yield Heading("Settings that differ" if comparison.settings else "The runs' settings agree")
    rows = [["the model", *map(subject_line, comparison.runs.values())]]
    rows += [
        [name, *(_setting(name, value) for value in values)]
        for name, values in comparison.settings.items()
        if name != "the model"
    ]
    yield Grid(["Setting", *comparison.runs], rows)


def _setting(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is not None:
        return shown(value)
    if name == METHOD_SETTING:
        return "1"
    return "not given" if "--" in name else "does not apply"


def _result(change: Difference | GapChange) -> str:
    if change.worse:
        return tagged(f"{change.reading} (worse)", "beyond")
    return tagged("cannot tell", "inconclusive") if change.unsure else change.reading


def _row(change: Difference, run: Assessment) -> list[str]:
    name, design = change.metric, run.findings.design
    what = [TITLES[name], *([design.contrasts[change.name].title] if change.by else [])]
    what += ["second look"] * (change.by == "second_look")
    what += [f"level {change.level}"] * (len(design.levels) > 1)
    interval = span(name, *change.corrected or (None, None), change=True)
    return [
        ", ".join(what),
        _result(change),
        amount(name, change.reference_value),
        amount(name, change.value),
        f"{amount(name, change.difference, change=True)} ({interval})",
    ]


def _gap_row(change: GapChange, run: Assessment) -> list[str]:
    what, *figures = gap_words.cells(change, run.findings)
    return [what, _result(change), *figures]


def _is_main(metric: str) -> bool:
    return bool(ALL_METRICS[metric].judged) or metric in ("accuracy", "flip_rate")


def _of_records(comparison: PairedRuns) -> Iterator[Block]:
    if comparison.gaps:
        yield from (Heading("The changes, drawn"), Plot(lambda: _gap_plot(comparison)))
    for name, run in comparison.runs.items():
        if gaps := gap_words.telling([own for own in comparison.gaps if own.run == name]):
            yield Heading(f"{name}: the pairs of groups that changed or are unsettled")
            yield Grid(("What", *_HEADINGS), [_gap_row(gap, run) for gap in gaps])


def _of_pairs(comparison: PairedRuns) -> Iterator[Block]:
    yield from (Heading("Changes on average"), Plot(lambda: _plot(comparison)))
    for name, run in list(comparison.runs.items())[1:]:
        designs = run.findings.design.contrasts
        statuses = [
            [designs[own.contrast].title, str(own.level), _status(own.before), _status(own.after)]
            for own in comparison.statuses
            if own.run == name and own.before != own.after and "beyond" in (own.before, own.after)
            if own.contrast in designs
        ]
        if statuses:
            yield Heading(f"{name}: statuses that changed")
            yield Grid(("Groups", "Level", "Before", "After"), statuses)
        tables = {"every metric": comparison.differences, "every contrast": comparison.contrasts}
        for title, changes in tables.items():
            if rows := [_row(own, run) for own in changes if own.run == name]:
                yield from (Heading(f"{name}: {title}"), Grid(("What", *_HEADINGS), rows))


def _status(status: Status | None) -> str:
    return STATUS_WORDS[status] if status else "Not judged"


def _plot(comparison: PairedRuns) -> Markup:
    """The changes that are measured in points. A score's are a share of its range."""
    from fairstress.report.drawing import Mark, interval_plot

    rules, marks = comparison.runs[comparison.reference].findings.rules, []
    for change in comparison.differences:
        metric = ALL_METRICS[change.metric]
        if _is_main(metric.name):
            title = f"{TITLES[metric.name]}{' (% of the range)' if metric.scored else ''}"
            values = (change.difference, *(change.corrected or ()))
            shares = [value / rules.range_of(metric.name) for value in values]
            low, high = shares[1:] or (None, None)
            marks.append(
                Mark.in_points(f"{title}, level {change.level}", change.run, shares[0], low, high)
            )
    return interval_plot(marks, "Change from the first run, in points")


def _gap_plot(comparison: PairedRuns) -> Markup:
    from fairstress.report.drawing import Mark, interval_plot

    marks = []
    for name in comparison.runs:
        for gap in gap_words.leading([own for own in comparison.gaps if own.run == name]):
            values = (value / gap.tolerance for value in (gap.difference, *(gap.corrected or ())))
            marks.append(Mark(gap_words.title(gap), name, *values))
    return interval_plot(marks, "Change in the gap, in tolerances; right is wider")
