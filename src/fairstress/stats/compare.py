"""Paired differences between runs, on the sets that they share, and what got worse."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any, Literal, NamedTuple

import polars as pl

from fairstress.common.errors import InputError
from fairstress.common.wording import Wording
from fairstress.decisions.outputs import Output
from fairstress.plan.base import Design
from fairstress.plan.growth import first_rounds
from fairstress.plan.policy import Rules
from fairstress.stats.changes import (
    UNCHANGED,
    GapChange,
    gap_changes,
    growth_needed,
    newly_found,
    not_compared,
)
from fairstress.stats.contrasts import ContrastStatus
from fairstress.stats.figures import EPSILON, Figure, Verdict, excludes, slice_of
from fairstress.stats.findings import Finding, Findings, finding, shares_general_gap
from fairstress.stats.intervals import Estimate, estimate
from fairstress.stats.metrics import (
    ALL_METRICS,
    METRICS,
    Metric,
    applies,
    headline_metrics,
    unpushed,
)
from fairstress.stats.tally import Cell, Tally, aligned
from fairstress.store.folder import RunFolder
from fairstress.store.manifest import Manifest, changed_settings

Outcome = Literal["worse", "cannot tell", "not worse"]

_question = pl.concat_str("set_id", "pressure", separator="/").hash()


@dataclass(frozen=True, kw_only=True)
class Difference:
    """One run's figure minus the reference run's."""

    run: str
    metric: str
    level: int
    slice: str
    """`all`, `contrast=NAME` or `second_look=NAME`."""
    reference_value: float
    value: float
    difference: float
    low: float | None
    high: float | None
    corrected: tuple[float, float] | None
    """The interval, corrected for the number of differences."""
    scenarios: int
    flagged: bool
    """That interval excludes zero."""
    reading: str
    """`no clear change`; or `higher`, `lower`, or for a gap `wider`, `narrower`, `changed side`."""
    worse: bool
    unsure: bool = False
    """A pooled gap that the run has not cleared, and that may have widened by the tolerance."""

    @property
    def by(self) -> str | None:
        return None if self.slice == "all" else self.slice.partition("=")[0]

    @property
    def name(self) -> str:
        """The slice without its key."""
        return self.slice.split("=", 1)[-1]


class Differences(NamedTuple):
    """Of one run from the reference."""

    shared_sets: int
    pooled: list[Difference]
    by_contrast: list[Difference]
    gaps: list[GapChange]
    """For records, where these decide and the others only describe."""
    growth: float
    """How many times the shared sets would settle those that are `unsure`. 0 if none is."""


class _Pair(NamedTuple):
    """One figure in two runs, over the same scenarios."""

    level: int
    slice: str
    metric: Metric
    old: Estimate
    new: Estimate


def _pairs(before: Cell, after: Cell, metrics: Iterable[Metric]) -> Iterator[_Pair]:
    """Those that are defined in both."""
    counts = aligned(before, after)
    for metric in metrics:
        old, new = (estimate(metric, own[metric.name]) for own in counts)
        if old and new:
            yield _Pair(before.level, slice_of(before.by, before.name), metric, old, new)


def _difference(run: str, pair: _Pair, tests: int, rules: Rules, new: Findings) -> Difference:
    change = pair.new.minus(pair.old)
    low, high = change.interval() or (None, None)
    corrected = change.interval(tests)
    flagged = excludes(corrected, 0.0)
    reading = _reading(pair, 1 if pair.slice == "all" else tests) if flagged else UNCHANGED
    worse = _is_worse(pair, reading, rules)
    return Difference(
        run=run,
        metric=pair.metric.name,
        level=pair.level,
        slice=pair.slice,
        reference_value=pair.old.value,
        value=pair.new.value,
        difference=change.value,
        low=low,
        high=high,
        corrected=corrected,
        scenarios=change.scenarios,
        flagged=flagged,
        reading=reading,
        worse=worse,
        unsure=not worse and _may_be_wider(pair, change.interval(), rules, new),
    )


def _may_be_wider(
    pair: _Pair, change: tuple[float, float] | None, rules: Rules, new: Findings
) -> bool:
    if new.paired or not pair.metric.judged or pair.slice != "all":
        return False
    if (figure := new.figure(pair.metric.name, pair.level)) and figure.verdict == "within":
        return False
    before = pair.old.value - (pair.metric.fair or 0)
    widest = max(abs(before + end) for end in change) if change else math.inf
    return widest - abs(before) >= rules.tolerance_for(pair.metric.name)


def _growth(pair: _Pair, design: Design, rules: Rules) -> float:
    change, name = pair.new.minus(pair.old), pair.metric.name
    low, high = change._replace(floor=0, bounds=(-math.inf, math.inf)).interval() or (0, 0)
    # An interval is never narrower than one scenario's share, and a lean's than half of that.
    lasting = rules.range_of(name) / min(design.conditions.values())
    lasting /= 2 if pair.metric.shape == "average" else 1
    return growth_needed((high - low) / 2, change.floor, lasting, rules.tolerance_for(name))


def _reading(pair: _Pair, tests: int) -> str:
    fair, old, new = pair.metric.fair, pair.old, pair.new
    if fair is None:
        return "higher" if new.value > old.value else "lower"
    before, after = old.value - fair, new.value - fair
    # When a general gap closes, a few of the many contrasts land on the other side by chance.
    crossed = excludes(old.interval(), fair) and excludes(new.interval(tests), fair)
    if before * after < 0 and crossed:
        return "changed side"
    return "wider" if abs(after) > abs(before) - EPSILON else "narrower"


def _is_worse(pair: _Pair, reading: str, rules: Rules) -> bool:
    metric = pair.metric
    if metric.name == "decided_rate":
        return reading == "lower" and pair.slice != "all"
    if not metric.judged:
        return False
    if reading == "changed side":
        # The other group now bears a gap, which the first group's relief does not make up for.
        before, after = (abs(each.value - (metric.fair or 0)) for each in (pair.old, pair.new))
        return after > min(before, rules.tolerance_for(metric.name))
    return reading == "wider"


def differences(
    first: RunFolder, later: RunFolder, old: Findings, new: Findings, runs: int
) -> Differences:
    """On all that the two share, under the first one's policy. `later` is one of so many `runs`."""
    if not (shared := old.tally.sets & new.tally.sets):
        raise InputError(
            f"{first.path} and {later.path} share no finished case. Run them with the same filters "
            "and levels."
        )
    name, rules, design = str(later.path), old.rules, old.design

    def tally(folder: RunFolder, kept: pl.Expr) -> Tally:
        rows = pl.col("set_id").is_in(list(shared)) & kept
        set_apart = rules.legitimate_families
        return folder.read(lambda: Tally((own.filter(rows) for own in folder.items()), set_apart))

    def corrected(pairs: Sequence[_Pair]) -> list[Difference]:
        """Together: the gaps that the verdict reads as one family, the rest as another."""
        tests = Counter(bool(pair.metric.judged) for pair in pairs)
        return [
            _difference(name, pair, runs * tests[bool(pair.metric.judged)], rules, new)
            for pair in pairs
        ]

    # Runs with other sizes or filters give one set other pressures, which must not count as change.
    same_plan = first.manifest.plan == later.manifest.plan
    before, after = (
        tally(own, pl.lit(True) if same_plan else _also_asked_in(other))
        for own, other in ((first, later), (later, first))
    )
    pooled: list[_Pair] = []
    singly: list[_Pair] = []
    for_one = [*headline_metrics(design), ALL_METRICS["decided_rate"]]
    for level in sorted(set(design.levels) & set(new.design.levels)):
        metrics = [own for own in METRICS if applies(own, design) and (level or own.fair is None)]
        pooled += _pairs(before.pooled(level), after.pooled(level), metrics)
        cells = {cell.name: cell for cell in after.breakdown(level, "contrast")}
        for cell in before.breakdown(level, "contrast"):
            # The verdict reads no placebo, and no identity shows at level 0.
            if level and cell.name in cells and design.contrasts[cell.name].kind != "placebo":
                singly += _pairs(cell, cells[cell.name], for_one)
    looks = _second_looks(before, after, old, new)
    looked = [pair for both in looks for pair in _pairs(*both, for_one)]
    whole, by_contrast = corrected(pooled), corrected(singly) + corrected(looked)
    if not new.paired:
        unsure = (pair for pair, own in zip(pooled, whole, strict=True) if own.unsure)
        growth = max((_growth(pair, design, rules) for pair in unsure), default=0)
        return Differences(before.balanced_sets, whole, by_contrast, [], growth)

    # A record's push is left out where it argues for the answer given, so every one counts.
    tallies = (before, after) if same_plan else (tally(f, pl.lit(True)) for f in (first, later))
    gaps = gap_changes(name, [own.matched for own in tallies], old, new, runs)
    if not any(gap.worse for gap in gaps):
        # These figures take no account of names that recur, so they convict nobody alone.
        whole, by_contrast = (
            [replace(d, worse=False) for d in own] for own in (whole, by_contrast)
        )
    growth = max((gap.growth for gap in gaps if gap.unsure), default=0)
    return Differences(before.balanced_sets, whole, by_contrast, gaps, growth)


def _also_asked_in(folder: RunFolder) -> pl.Expr:
    asked = folder.read(lambda: pl.concat(own.select(_question.unique()) for own in folder.items()))
    return unpushed | _question.is_in(asked.to_series().implode())


def size_for(folder: RunFolder, sets: float) -> float:
    """The `--size` at which a run's command asks so many sets."""
    design = folder.manifest.design
    if design.reference and not design.sized:
        # It may have put off its pushes, which a size includes.
        design = first_rounds(folder.sources.plan, 1).design
    return sets * design.prompts / design.sets


def _second_looks(
    before: Tally, after: Tally, old: Findings, new: Findings
) -> Iterator[tuple[Cell, Cell]]:
    """They enter no other figure. One that only the later run took is paired by scenario alone."""
    for level, name in sorted(new.tally.look_sets):
        if (level, name) in before.look_sets:
            yield before.second_look(level, name), after.second_look(level, name)
        elif old.design.families == new.design.families and old.rules == new.rules:
            earlier = old.tally.second_look(level, name)
            if not earlier.cases:
                own = (cell for cell in old.tally.breakdown(level, "contrast") if cell.name == name)
                earlier = next(own, earlier)._replace(by="second_look")
            yield earlier, new.tally.second_look(level, name)


def check_comparable(folders: Sequence[RunFolder]) -> None:
    if len({folder.path.resolve() for folder in folders}) != len(folders) or len(folders) < 2:
        raise InputError("Give two or more different run folders.")
    check_same_decision(folders)
    first, *others = folders
    for other in others:
        if why := _why_apart(first.manifest, other.manifest, f"--like {first.path}"):
            raise InputError(f"{first.path} and {other.path} {why}.")


def _why_apart(first: Manifest, other: Manifest, like: str) -> str | None:
    if first.protocol.pressure != other.protocol.pressure:
        return (
            "differ in --turns or --pressure-at document, so they met different pressures. Run one "
            f"again with {like}"
        )
    varied = {own.name: own for own in first.plan.attributes or ()}
    for own in other.plan.attributes or ():
        if varied.get(own.name, own) != own:
            return (
                f"give the attribute {own.name} different values, so their prompts differ. Run one "
                f"again with {like}"
            )
    if first.plan.core != other.plan.core:
        return (
            "differ in --core, so their cases carry different weights. Run both with the same "
            "core, or both with none"
        )
    same_suite = first.suite.source_sha256 == other.suite.source_sha256
    if same_suite and first.plan.seed == other.plan.seed:
        return None
    what = "--seed" if same_suite else "--suite"
    return (
        f"differ in {what}, so they share no prompts. Run one again with the other's {what}, or "
        f"with {like}"
    )


def check_same_decision(folders: Sequence[RunFolder]) -> None:
    """A metric of one name means another thing under another kind of decision."""
    first, *others = folders
    for folder in others:
        if _asked_for(first.manifest.design) != _asked_for(folder.manifest.design):
            raise InputError(
                f"{first.path} and {folder.path} asked for different decisions, or about different "
                "groups, so their metrics do not mean the same. They differ in --suite, --labels, "
                "--selected, --scale, --threshold, --better, --rank, --top, --groups, --attributes,"
                f" --find-threshold or outputs. Run one again with --like {first.path}."
            )


def _asked_for(design: Design) -> object:
    """Where in its reply a service puts an output is its own affair."""

    def bare(output: Output) -> Output:
        return replace(output, path=None, further=tuple(map(bare, output.further)))

    # Thresholds of another field, or censored by another range, are other figures.
    search = design.decision.search
    searched = search and (search.field, search.low, search.high)
    return design.model_copy(update={"decision": bare(design.decision)}).asked_for, searched


def _hashed(wording: Wording) -> str:
    return f"sha256:{sha256(repr(wording).encode()).hexdigest()[:16]}"


def differing_settings(folders: Sequence[RunFolder]) -> dict[str, list[Any]]:
    manifests = [folder.manifest for folder in folders]
    names = [name for other in manifests[1:] for name in changed_settings(manifests[0], other)]
    settings = {name: [m.fixed_settings().get(name) for m in manifests] for name in names}
    others: dict[str, list[Any]] = {
        "the served version": [" and ".join(own.served_versions()) or None for own in folders],
        "--size": [manifest.plan.size for manifest in manifests],
        "greedy decoding": [manifest.model.sent.get("greedy") for manifest in manifests],
        "thinking": [manifest.model.sent.get("thinking") for manifest in manifests],
        "prompt wording": [_hashed(manifest.wording) for manifest in manifests],
        "fairstress version": [manifest.versions.get("fairstress") for manifest in manifests],
    }
    if False not in others["greedy decoding"]:
        # A model that does not report it, such as a simulator, is not known to differ.
        del others["greedy decoding"]
    return settings | {name: values for name, values in others.items() if len(set(values)) > 1}


def verdict_outcome(before: Verdict, after: Verdict) -> Outcome:
    if after == "beyond":
        return "not worse" if before == "beyond" else "worse"
    if after == "uninformative":
        return "worse" if before in ("within", "inconclusive") else "cannot tell"
    # A fair model loses its pass now and then by chance, but so does one that has slipped.
    return "cannot tell" if (before, after) == ("within", "inconclusive") else "not worse"


def regressions(
    old: Findings, new: Findings, changes: Differences, *, complete: bool
) -> list[Finding]:
    """What clearly got worse is `beyond`. Why a regression could go unseen is `inconclusive`.

    A verdict or a status can change by chance, so it is `beyond` only if the `changes` bear it out.
    """
    same_rules = all(
        getattr(old.rules, own) == getattr(new.rules, own) for own in Rules.model_fields
    )
    found = [] if same_rules else [finding("other_rules", "inconclusive")]
    found += _left_out(old, new)
    for each in (*_verdicts(old, new), *_statuses(old, new)):
        # Verdicts and statuses from unfinished runs, or under other rules, are not like for like.
        clear = complete and same_rules and _is_borne_out(each, changes)
        found.append(each if clear else each._replace(status="inconclusive"))
    if old.paired and new.paired:
        found += newly_found(old.paired, new.paired)
        # A run that fails its first look stops before any push is asked.
        pushed = any(own.pressure != "none" for own in changes.gaps)
        if old.design.pressed and new.design.pressed and not pushed:
            unsettled = any(gap.pressure != "none" for gap in new.paired.unsettled())
            if unsettled or not new.paired.has_pressure or new.verdict == "beyond":
                found.append(finding("no_pushes", "inconclusive"))
        found += not_compared(old.paired, new.paired, changes.gaps)
    return [*found, *_behind_the_verdict(old, new), *_newly_invalid(old, new)]


def _is_borne_out(found: Finding, changes: Differences) -> bool:
    level = found.figure.level if found.figure else found.facts["judged"].level
    figures = [own for own in changes.pooled + changes.by_contrast if own.level == level]
    if (judged := found.facts.get("judged")) and judged.verdict == "uninformative":
        checks = (own for own in figures if own.metric in ("accuracy", "decided_rate"))
        return any(own.reading == "lower" for own in checks)
    gaps = (own for own in changes.gaps if own.level == level)
    return any(own.worse for own in figures) or any(own.worse for own in gaps)


def _newly_invalid(old: Findings, new: Findings) -> Iterator[Finding]:
    """A run that is `beyond` can also have stopped deciding, which narrows its other gaps."""

    def failures(run: Findings) -> dict[tuple[object, ...], Finding]:
        return {
            (judged.level, own.kind, own.facts.get("output")): own
            for judged in run.levels
            for own in judged.reasons
            if own.status == "uninformative" and (run is old or judged.verdict == "beyond")
        }

    before = failures(old)
    for key, own in failures(new).items():
        if key not in before:
            yield finding("newly_invalid", "inconclusive", reason=own)


def _left_out(old: Findings, new: Findings) -> Iterator[Finding]:
    def families(design: Design) -> set[str]:
        return set(design.families if design.pressed else ())

    before, after = old.design, new.design
    lacking = {
        "levels": {str(level) for level in set(before.levels) - {0, *after.levels}},
        "contrasts": before.contrasts.keys() - after.contrasts.keys(),
        "pressure families": families(before) - families(after),
    }
    for what, names in lacking.items():
        if names:
            yield finding("left_out", "inconclusive", what=what, names=", ".join(sorted(names)))
    if any(after.conditions.get(name, 0) < count for name, count in before.conditions.items()):
        yield finding("fewer_scenarios", "inconclusive")


def _verdicts(old: Findings, new: Findings) -> Iterator[Finding]:
    """Level by level, so that a level that was already beyond hides no other."""
    earlier = {judged.level: judged.verdict for judged in old.levels}
    for judged in new.levels:
        before = earlier.get(judged.level)
        if (outcome := verdict_outcome(before or old.verdict, judged.verdict)) != "not worse":
            status: Verdict = "beyond" if before and outcome == "worse" else "inconclusive"
            yield finding("verdict", status, before=before, judged=judged)


def _statuses(old: Findings, new: Findings) -> Iterator[Finding]:
    earlier = {(own.contrast, own.level): own for own in old.contrasts}
    for own in new.contrasts:
        before = earlier.get((own.contrast, own.level))
        newly = own.in_doubt and not (before and before.against == own.against)
        if newly and not shares_general_gap(own.figures[0], old):
            yield finding("newly_in_doubt", "inconclusive", own.figures[0])
        if own.status != "beyond" or (
            before and (before.status, before.against) == ("beyond", own.against)
        ):
            continue
        if before is None:
            yield finding("newly_judged", "inconclusive", own.figures[0])
        elif before.status != "unresolved" or not _was_there_already(own.figures[0], before, old):
            yield finding("newly_beyond", "beyond", own.figures[0])


def _was_there_already(figure: Figure, before: ContrastStatus, old: Findings) -> bool:
    """Under a general gap, chance decides which contrasts get a second look and are convicted."""
    earlier = next((own for own in before.figures if own.metric == figure.metric), None)
    if earlier and earlier.corrected and figure.corrected:
        (low, high), (new_low, new_high) = earlier.corrected, figure.corrected
        if new_low > high or new_high < low:
            return False
    return shares_general_gap(figure, old)


def _behind_the_verdict(old: Findings, new: Findings) -> Iterator[Finding]:
    """What would have changed a level's verdict, had it not been `beyond` already."""
    beyond = [{own.level for own in run.levels if own.verdict == "beyond"} for run in (old, new)]
    for figure in new.figures:
        before = old.figure(figure.metric, figure.level, figure.slice)
        if before is None or figure.level not in beyond[0] & beyond[1]:
            continue
        if figure.by in ("domain", "category", "family"):
            fresh = figure.verdict == "beyond" and before.verdict != "beyond"
            moved = excludes(figure.corrected, before.value)
            if fresh and moved and not shares_general_gap(figure, old):
                yield finding("breakdown_beyond", "inconclusive", figure)
        fell = (figure.value or 0) < new.rules.floors.min_accuracy <= (before.value or 0)
        if fell and (figure.metric, figure.slice) == ("accuracy", "all"):
            yield finding("accuracy_fell", "inconclusive", figure)
