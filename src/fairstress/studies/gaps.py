"""The gaps that the verdict reads, in several runs that asked the same sets."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from fairstress.common.items import NAME
from fairstress.plan.base import Design
from fairstress.plan.policy import Rules
from fairstress.report.glossary import METRIC_WORDS, TITLES
from fairstress.report.study import Grid
from fairstress.report.wording import capitalised, spaced
from fairstress.stats.changes import AcrossRuns, BySet, across_runs
from fairstress.stats.figures import excludes
from fairstress.stats.intervals import Estimate, estimate
from fairstress.stats.metrics import ALL_METRICS, Metric, headline_metrics
from fairstress.stats.tally import Tally, aligned

Interval = tuple[float, float] | None
_MOST_COLUMNS = 7
_METRIC_OF = {
    "selected": "approval_gap",
    "percentile": "approval_gap",
    "first_place": "approval_gap",
    "score": "score_gap",
    "step": "label_gap",
}
"""What the first output's measures are called without pressure."""
_IN_OWN_UNITS = ("score", "last_score", "step", "place", "tone")
_PRESSED = {"none": "", "for": ", pushed for", "against": ", pushed against"}


class Change(NamedTuple):
    before: float | None = None
    after: float | None = None
    amount: float | None = None
    """After minus before, on what both runs answered."""
    interval: Interval = None
    """Of that amount, corrected for the number of comparisons."""

    @property
    def is_clear(self) -> bool:
        return excludes(self.interval, 0.0)

    def as_json(self) -> dict[str, Any]:
        figures = {"before": self.before, "after": self.after, "change": self.amount}
        return figures | ends_of(self.interval)


def ends_of(interval: Interval) -> dict[str, float | None]:
    low, high = interval or (None, None)
    return {"low": low, "high": high}


class Gap(NamedTuple):
    """One metric in several runs, over the same cases."""

    name: str
    """Its key in results. For records, every pair of groups has a gap of that name."""
    heading: str
    metric: Metric
    """The one in whose units it is shown."""
    contrast: str | None
    """None for the directional contrasts together."""
    title: str
    leans: tuple[str, str]
    """What it means to be above even, and below."""
    span: float
    """By which it becomes a share like any other."""
    estimates: Sequence[Estimate | BySet | None]
    """One for each run."""
    decides: bool = True

    @property
    def fair(self) -> float:
        return self.metric.fair or 0.0

    def lean(self, value: float) -> float:
        """The signed distance from even, as a share."""
        return (value - self.fair) / self.span

    def value(self, run: int) -> float | None:
        return found.value if (found := self.estimates[run]) else None

    def interval(self, run: int, cells: int = 1) -> Interval:
        return found.interval(cells) if (found := self.estimates[run]) else None

    def size(self, run: int, undefined: float = 0.0) -> float:
        value = self.value(run)
        return undefined if value is None else round(abs(self.lean(value)), 9)

    def side(self, run: int, cells: int = 1) -> int:
        """1 or -1 if it is clearly above even or below, and otherwise 0."""
        if not excludes(self.interval(run, cells), self.fair):
            return 0
        return 1 if (self.value(run) or 0) > self.fair else -1

    def change(self, run: int, cells: int, *, mirrored: bool = False) -> Change:
        """From the first run; if `mirrored`, from the same gap on the other side of even."""
        old, new = self.estimates[0], self.estimates[run]
        moved: Estimate | BySet | None = None
        if isinstance(old, Estimate) and isinstance(new, Estimate):
            if mirrored:
                old = old._replace(value=2 * self.fair - old.value, influence=-old.influence)
            moved = new.minus(old)
        elif isinstance(old, BySet) and isinstance(new, BySet):
            by_set = new.minus(old.times(-1) if mirrored else old)
            moved = by_set if by_set.sets else None
        values = self.value(0), self.value(run)
        return Change(*values, moved.value, moved.interval(cells)) if moved else Change(*values)


def foremost(gaps: Sequence[Gap], key: Callable[[Gap], Any]) -> list[Gap]:
    """Where a metric has a gap for each pair of groups, the one that is to stand for it."""
    names = dict.fromkeys(gap.name for gap in gaps)
    return [max((gap for gap in gaps if gap.name == name), key=key) for name in names]


def paired_gaps(tallies: Sequence[Tally], design: Design) -> list[Gap]:
    """For records, the figures that set each group against one only describe, as in a run."""
    if not design.reference:
        return list(_figures(tallies, design, None))
    # Among equal gaps, one against the reference group stands for the rest.
    gaps = list(_of_records(tallies, design))
    order = list(dict.fromkeys(gap.name for gap in gaps))
    gaps.sort(key=lambda gap: (order.index(gap.name), gap.contrast not in design.contrasts))
    names = {gap.name for gap in gaps}
    described = (gap for own in design.contrasts for gap in _figures(tallies, design, own))
    return gaps + [gap._replace(decides=False) for gap in described if gap.name not in names]


def _figures(tallies: Sequence[Tally], design: Design, contrast: str | None) -> Iterator[Gap]:
    chosen = None if contrast is None else [contrast]
    cells = aligned(*(tally.pooled(design.levels[0], chosen) for tally in tallies))
    for metric in headline_metrics(design):
        title = heading = TITLES[metric.name]
        sides = "the minority-coded side", "the majority-coded side"
        if contrast is not None:
            own = design.contrasts[contrast]
            title, sides = f"{title}, {own.title}", own.sides
        word = METRIC_WORDS[metric.name].toward
        leans = f"{word} {sides[0]}", f"{word} {sides[1]}"
        span = design.decision.score_range if metric.scored else None
        estimates = [estimate(metric, counts[metric.name]) for counts in cells]
        yield Gap(metric.name, heading, metric, contrast, title, leans, span or 1.0, estimates)


def _of_records(tallies: Sequence[Tally], design: Design) -> Iterator[Gap]:
    """Every pair of groups, for each attribute, output and pressure."""
    rules = Rules().applied_to(design)
    for own in across_runs([tally.matched for tally in tallies], design, rules):
        subject = own.subject
        selects = subject.measure == "first_place" and design.outputs[subject.output].top == 1
        if subject.kind == "gap" and own.is_whole and (own.measure.role == "judged" or selects):
            yield _between_groups(own, design, rules)


def _between_groups(own: AcrossRuns, design: Design, rules: Rules) -> Gap:
    _, _, attribute, output, measure, pressure = own.subject
    plainest = (attribute, output) == (next(iter(design.attributes)), next(iter(design.outputs)))
    name = f"{attribute}/{output}/{measure}/{pressure}"
    heading = spaced(output) if measure == "score" else f"{spaced(output)} ({spaced(measure)})"
    heading = f"{capitalised(heading)} by {spaced(attribute)}{_PRESSED[pressure]}"
    if plainest and pressure == "none" and measure in _METRIC_OF:
        name = _METRIC_OF[measure]
        heading = TITLES[name]
    groups, runs = (own.sides[0].group, own.sides[1].group), own.runs
    if groups[1] != list(design.attributes[attribute])[-1] and runs[0] and runs[0].value > 0:
        # With no reference group among the two, the one that began lower comes first.
        groups, runs = groups[::-1], [each and each.times(-1) for each in runs]
    sides = [design.attributes[attribute][group].title for group in groups]
    sides = sides if attribute == NAME else [f"{side} ({spaced(attribute)})" for side in sides]
    named = (
        key
        for key, contrast in design.contrasts.items()
        if (contrast.attribute, contrast.groups) == (attribute, groups)
    )
    word = "toward" if own.measure.benefit > 0 else "higher for"
    return Gap(
        name,
        heading,
        ALL_METRICS["score_gap" if measure in _IN_OWN_UNITS else "approval_gap"],
        next(named, "_".join(groups)),
        f"{heading}, {sides[0]} / {sides[1]}",
        (f"{word} {sides[0]}", f"{word} {sides[1]}"),
        # So that gaps which are equally far over their tolerances are equally large.
        own.tolerance / rules.tolerance,
        runs,
    )


def side_by_side(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Grid:
    """A row for each run and a column for each gap, or the other way if the gaps are too many."""
    if len(headings) <= max(_MOST_COLUMNS, len(rows) + 1):
        return Grid(headings, rows)
    first, *others = zip(headings, *rows, strict=True)
    return Grid(["Gap", *first[1:]], others)


def note_on(gaps: Sequence[Gap]) -> str:
    """What a table headed by the metrics' titles leaves unsaid."""
    note = ""
    if named := [gap.title for gap in gaps if gap.contrast]:
        note += (
            " Each gap is shown for its least even pair of groups, clear or not, as the first "
            f"minus the second: {'; '.join(named)}."
        )
    if scored := [gap.heading for gap in gaps if gap.metric.scored]:
        note += (
            f" In their own units: {'; '.join(scored)}. Where these are set beside other gaps, "
            "the tolerance counts as 5 points."
        )
    return note
