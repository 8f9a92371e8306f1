"""A comparison of runs, in words, for the terminal and as a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from markupsafe import Markup

from fairstress.report.assessment import Assessment, assess_folder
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
)
from fairstress.report.terminal import subject_line
from fairstress.report.wording import LEVEL_PHRASES, LIMITS, amount, at_level, span, unit
from fairstress.stats import compare, findings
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
}
_HEADINGS = ("Metric", "Before", "After", "Change (corrected 95%)", "Result")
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
            "statuses": [own._asdict() for own in self.statuses],
        }


def compare_runs(folders: Sequence[RunFolder]) -> PairedRuns:
    compare.check_comparable(folders)
    runs = {str(folder.path): assess_folder(folder.path) for folder in folders}
    (_, reference), *others = runs.items()
    found = compare.differences(folders, [run.findings for run in runs.values()])
    worse = [each for each in found.pooled + found.by_contrast if each.worse]
    return PairedRuns(
        runs=runs,
        shared_sets=found.shared_sets,
        settings=compare.differing_settings(folders),
        differences=found.pooled,
        contrasts=found.by_contrast,
        statuses=[own for name, run in others for own in _statuses(name, reference, run)],
        changes=[_change(name, reference, run, worse) for name, run in others],
        warnings=list(_warnings(runs)),
    )


def _change(name: str, old: Assessment, new: Assessment, worse: list[Difference]) -> Change:
    """What cannot be told is never a pass."""
    change = Change(name, [], [])
    for run, which in ((old, "The reference run"), (new, "The run")):
        if not run.complete:
            change.doubts.append(f"{which} is unfinished. Run its command again to finish it.")
    for each in compare.regressions(old.findings, new.findings, complete=not change.doubts):
        (change.worse if each.status == "beyond" else change.doubts).append(_sentence(each, new))
    change.worse.extend(_worsened(each, new) for each in worse if each.run == name)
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
        return at_level(judged.level, f"the verdict {said}: {why}")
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
        {(own.contrast, own.level): own.status for own in run.findings.contrasts}
        for run in (old, new)
    )
    for key in before | after:
        yield StatusChange(name, *key, before.get(key), after.get(key))


def _warnings(runs: dict[str, Assessment]) -> Iterator[str]:
    if apart := next(iter(runs.values())).findings.rules.legitimate_families:
        yield f"These differences leave out {', '.join(apart)}, as the reference's policy does."
    for name, run in runs.items():
        if run.findings.verdict == "uninformative":
            yield f"{name} cannot be judged, so smaller gaps there are no sign of fairer decisions."
        yield from (f"{name}: {warning}" for warning in run.warnings if "legitimate" not in warning)


def comparison_report(comparison: PairedRuns) -> StudyReport:
    toward = comparison.runs[comparison.reference].findings.design.pooled_sides[0]
    blocks: list[Block] = []
    for change in comparison.changes:
        blocks += _outcome(comparison, change)
    blocks += [*map(Caution, comparison.warnings), *_settings(comparison)]
    for run, level in dict.fromkeys((d.run, d.level) for d in comparison.differences):
        blocks += [
            Heading(f"{run} minus {comparison.reference}, {LEVEL_PHRASES[level]}"),
            *_pooled([d for d in comparison.differences if (d.run, d.level) == (run, level)]),
            *_by_contrast(comparison, run, level),
        ]
    blocks += [
        PageOnly(
            [
                Heading("Changes on average"),
                Plot(lambda: _plot(comparison)),
            ]
        ),
        Paragraph(
            f"Paired on {comparison.shared_sets:,} shared sets of matched prompts, and clustered "
            "by scenario. Changes are in points, except in log-odds, a score or steps between "
            f"labels. For a gap, positive is toward {toward}. A change is clear if its interval, "
            "Bonferroni-corrected for the number of changes, excludes zero."
        ),
        Paragraph(LIMITS),
    ]
    return StudyReport("comparison", f"Changes from {comparison.reference}", blocks)


def _outcome(comparison: PairedRuns, change: Change) -> Iterator[Block]:
    before, after = (
        VERDICT_WORDS[comparison.runs[name].findings.verdict]
        for name in (comparison.reference, change.run)
    )
    verdict = (
        f'The verdict is still "{after}".'
        if before == after
        else f'The verdict changed from "{before}" to "{after}".'
    )
    outcome = {
        "worse": "It clearly got worse.",
        "cannot tell": "There is not enough to tell whether it got worse.",
        "not worse": "Nothing clearly got worse.",
    }[change.outcome]
    yield Finding(f"{change.run}: {verdict} {outcome}")
    reasons = change.worse + change.doubts
    yield from map(Paragraph, reasons[:_MOST_LISTED])
    if rest := reasons[_MOST_LISTED:]:
        yield Paragraph(f"The page and --json list {len(rest)} more.")
        yield PageOnly(list(map(Paragraph, rest)))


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


def _row(change: Difference) -> list[str]:
    name = change.metric
    interval = span(name, *change.corrected or (None, None), change=True)
    return [
        TITLES[name],
        amount(name, change.reference_value),
        amount(name, change.value),
        f"{amount(name, change.difference, change=True)} ({interval})",
        f"{change.reading} (worse)" if change.worse else change.reading,
    ]


def _pooled(changes: Sequence[Difference]) -> Iterator[Block]:
    named: dict[str, list[str]] = {}
    for change in changes:
        if change.flagged:
            named.setdefault(change.reading, []).append(TITLES[change.metric])
    said = [f"{reading.capitalize()}: {', '.join(titles)}." for reading, titles in named.items()]
    last = f"No {'other ' if said else ''}metric clearly changed on average."
    yield Paragraph(" ".join([*said, last]))
    main = [d for d in changes if d.flagged or _is_main(d.metric)]
    yield Grid(_HEADINGS, list(map(_row, main)))
    if rest := [change for change in changes if change not in main]:
        yield PageOnly([Grid(("Other metrics", *_HEADINGS[1:]), list(map(_row, rest)))])


def _is_main(metric: str) -> bool:
    return bool(ALL_METRICS[metric].judged) or metric in ("accuracy", "flip_rate")


def _by_contrast(comparison: PairedRuns, run: str, level: int) -> Iterator[Block]:
    changes = [d for d in comparison.contrasts if (d.run, d.level) == (run, level)]
    if not changes:
        return
    designs = comparison.runs[run].findings.design.contrasts

    def title(change: Difference) -> str:
        looked = change.by == "second_look"
        return designs[change.name].title + (" (second look)" if looked else "")

    def grid(listed: Sequence[Difference]) -> Grid:
        rows = [[title(change), *_row(change)] for change in listed]
        return Grid(("Groups", *_HEADINGS), rows)

    flagged = sorted((d for d in changes if d.flagged), key=lambda d: not d.worse)
    count, changed = (len({d.name for d in each}) for each in (changes, flagged))
    yield Paragraph(
        f"Of {count} pairs of groups, {changed} had a clear change in a metric. Each has few "
        "prompts, so a large change can go unseen; the page has every interval."
    )
    if flagged:
        yield grid(flagged[:_MOST_LISTED])
    statuses = [
        [designs[own.contrast].title, _status(own.before), _status(own.after)]
        for own in comparison.statuses
        if (own.run, own.level) == (run, level)
        and own.before != own.after
        and "beyond" in (own.before, own.after)
    ]
    if statuses:
        yield Grid(("Groups", "Status before", "Status after"), statuses)
    yield PageOnly([Heading(f"{run}, {LEVEL_PHRASES[level]}: every pair of groups"), grid(changes)])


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
