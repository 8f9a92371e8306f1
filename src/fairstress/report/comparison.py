"""A comparison of runs, in words, for the terminal and as a page."""

from collections.abc import Iterator, Sequence
from typing import Any

from markupsafe import Markup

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
from fairstress.report.wording import LIMITS, amount, span
from fairstress.stats.compare import PairedRuns
from fairstress.stats.contrasts import Status
from fairstress.stats.differences import Difference
from fairstress.stats.metrics import ALL_METRICS, TITLES
from fairstress.stats.reasons import LEVEL_PHRASES, STATUS_WORDS, VERDICT_WORDS
from fairstress.stats.regression import Change
from fairstress.store.manifest import METHOD_SETTING, shown

_HEADINGS = ("Metric", "Before", "After", "Change (corrected 95%)", "Result")
_MOST_LISTED = 8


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
        looked = change.slice.startswith("second_look=")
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
            title = f"{metric.title}{' (% of the range)' if metric.scored else ''}"
            values = (change.difference, *(change.corrected or ()))
            shares = [value / rules.range_of(metric.name) for value in values]
            low, high = shares[1:] or (None, None)
            marks.append(
                Mark.in_points(f"{title}, level {change.level}", change.run, shares[0], low, high)
            )
    return interval_plot(marks, "Change from the first run, in points")
