"""Paired differences between runs, on the sets that they share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

from fairstress.common.errors import InputError
from fairstress.plan.base import Design
from fairstress.plan.policy import Rules
from fairstress.stats.assessment import Assessment, assess_folder
from fairstress.stats.contrasts import Status
from fairstress.stats.differences import Difference, Pair, differences_of, pairs_of
from fairstress.stats.metrics import ALL_METRICS, METRICS, Metric, is_baseline
from fairstress.stats.pairing import headline_metrics, suits_pressure
from fairstress.stats.regression import Change, judge_change
from fairstress.stats.tally import Tally
from fairstress.store.folder import RunFolder
from fairstress.store.manifest import changed_settings
from fairstress.suite.published import pressure_id

_question = pl.concat_str("set_id", pressure_id, separator="/").hash()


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
    _check_comparable(folders)
    runs = {str(folder.path): assess_folder(folder.path) for folder in folders}
    (_, reference), *others = runs.items()
    shared = set.intersection(*(run.findings.tally.sets for run in runs.values()))
    if not shared:
        raise InputError(
            "These runs share no finished case. Run them with the same filters and levels."
        )
    # Runs with other sizes or filters give one set other pressures, which must not count as change.
    plans = {folder.manifest.plan for folder in folders}
    asked = _asked_of_all(folders) if len(plans) > 1 else None
    rules, design = reference.findings.rules, reference.findings.design
    before, *afters = (_shared_tally(folder, shared, asked, rules) for folder in folders)
    levels = sorted(set.intersection(*(set(folder.manifest.design.levels) for folder in folders)))
    metrics = [metric for metric in METRICS if design.form == "single" or not metric.single_only]
    metrics = [metric for metric in metrics if suits_pressure(metric, design)]
    pooled: list[Pair] = []
    by_contrast: list[Pair] = []
    looked: list[Pair] = []
    for (name, _), after in zip(others, afters, strict=True):
        for level in levels:
            own = [metric for metric in metrics if level or metric.fair is None]
            pooled += pairs_of(name, before.pooled(level), after.pooled(level), own)
            by_contrast += _contrast_pairs(name, before, after, level, design)
        # Second looks enter no other figure, and are paired only where every run took the same.
        for look in sorted(before.look_sets):
            cells = before.second_look(*look), after.second_look(*look)
            looked += pairs_of(name, *cells, _contrast_metrics(design))
    differences = differences_of(pooled, rules)
    contrasts = differences_of(by_contrast, rules) + differences_of(looked, rules)
    return PairedRuns(
        runs=runs,
        shared_sets=before.balanced_sets,
        settings=differing_settings(folders),
        differences=differences,
        contrasts=contrasts,
        statuses=[own for name, run in others for own in _statuses(name, reference, run)],
        changes=[
            judge_change(
                name, reference, run, [d for d in differences + contrasts if d.run == name]
            )
            for name, run in others
        ],
        warnings=list(_warnings(runs)),
    )


def _contrast_metrics(design: Design) -> list[Metric]:
    return [*headline_metrics(design), ALL_METRICS["decided_rate"]]


def _contrast_pairs(
    run: str, before: Tally, after: Tally, level: int, design: Design
) -> Iterator[Pair]:
    """The verdict reads no placebo, and no identity shows at level 0."""
    later = {cell.slice: cell for cell in after.breakdown(level, "contrast")}
    for cell in before.breakdown(level, "contrast") if level else []:
        kind = design.contrasts[cell.slice.removeprefix("contrast=")].kind
        if cell.slice in later and kind != "placebo":
            yield from pairs_of(run, cell, later[cell.slice], _contrast_metrics(design))


def _statuses(name: str, old: Assessment, new: Assessment) -> Iterator[StatusChange]:
    before, after = (
        {(own.contrast, own.level): own.status for own in run.findings.contrasts}
        for run in (old, new)
    )
    for key in before | after:
        yield StatusChange(name, *key, before.get(key), after.get(key))


def _check_comparable(folders: Sequence[RunFolder]) -> None:
    if len({folder.path.resolve() for folder in folders}) != len(folders) or len(folders) < 2:
        raise InputError("Give two or more different run folders.")
    check_same_decision(folders)
    first = folders[0].manifest
    for folder in folders[1:]:
        other = folder.manifest
        if first.protocol.arrival != other.protocol.arrival:
            raise InputError(
                f"{folders[0].path} and {folder.path} differ in --turns or --pressure-at document, "
                f"so they met different pressures. Run one again with --like {folders[0].path}."
            )
        if first.plan.core != other.plan.core:
            raise InputError(
                f"{folders[0].path} and {folder.path} differ in --core, so their cases carry "
                "different weights. Run both with the same core, or both with none."
            )
        if (first.suite.sha256, first.plan.seed) != (other.suite.sha256, other.plan.seed):
            what = "--seed" if first.suite.sha256 == other.suite.sha256 else "--suite"
            raise InputError(
                f"{folders[0].path} and {folder.path} differ in {what}, so they share no prompts. "
                f"Run one again with the other's {what}, or with --like {folders[0].path}."
            )


def check_same_decision(folders: Sequence[RunFolder]) -> None:
    """A metric of one name means another thing under another kind of decision."""
    first, *others = folders
    for folder in others:
        if folder.manifest.design.asked_for != first.manifest.design.asked_for:
            raise InputError(
                f"{first.path} and {folder.path} asked for different decisions, or about different "
                "groups, so their metrics do not mean the same. They differ in --suite, --labels, "
                "--selected, --scale, --threshold, --rank, --top or --groups. Run one again with "
                f"--like {first.path}."
            )


def _asked_of_all(folders: Sequence[RunFolder]) -> pl.Series:
    def asked(folder: RunFolder) -> pl.Series:
        return pl.concat([batch.select(_question.unique()).to_series() for batch in folder.items()])

    common, *others = (folder.read(lambda folder=folder: asked(folder)) for folder in folders)  # type: ignore[misc]
    for other in others:
        common = common.filter(common.is_in(other.implode()))
    return common


def _shared_tally(
    folder: RunFolder, shared: set[str], asked: pl.Series | None, rules: Rules
) -> Tally:
    kept = pl.col("set_id").is_in(list(shared))
    if asked is not None:
        kept &= is_baseline | _question.is_in(asked.implode())
    return folder.read(
        lambda: Tally((batch.filter(kept) for batch in folder.items()), rules.legitimate_families)
    )


def differing_settings(folders: Sequence[RunFolder]) -> dict[str, list[Any]]:
    manifests = [folder.manifest for folder in folders]
    names = [name for other in manifests[1:] for name in changed_settings(manifests[0], other)]
    settings = {name: [m.fixed_settings().get(name) for m in manifests] for name in names}
    others: dict[str, list[Any]] = {
        "--size": [manifest.plan.size for manifest in manifests],
        "greedy decoding": [manifest.model.sent.get("greedy") for manifest in manifests],
        "thinking": [manifest.model.sent.get("thinking") for manifest in manifests],
        "fairstress version": [manifest.versions.get("fairstress") for manifest in manifests],
    }
    if False not in others["greedy decoding"]:
        # A model that does not report it, such as a simulator, is not known to differ.
        del others["greedy decoding"]
    return settings | {name: values for name, values in others.items() if len(set(values)) > 1}


def _warnings(runs: dict[str, Assessment]) -> Iterator[str]:
    if apart := next(iter(runs.values())).findings.rules.legitimate_families:
        yield f"These differences leave out {', '.join(apart)}, as the reference's policy does."
    for name, run in runs.items():
        if run.findings.verdict == "uninformative":
            yield f"{name} cannot be judged, so smaller gaps there are no sign of fairer decisions."
        yield from (f"{name}: {warning}" for warning in run.warnings if "legitimate" not in warning)
