"""Many runs side by side: a row a run, and each run's gaps by identity level."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fairstress.common.errors import InputError
from fairstress.stats.assessment import SIMULATED, Assessment, assess_folder
from fairstress.stats.compare import check_same_decision, differing_settings
from fairstress.stats.contrasts import disfavoured, size_of
from fairstress.stats.figures import Figure, Verdict, figures_of
from fairstress.stats.findings import Findings
from fairstress.stats.general_gap import general_figures, shares_general_gap
from fairstress.stats.metrics import TITLES
from fairstress.stats.pairing import headline_metrics
from fairstress.store.folder import RunFolder
from fairstress.store.manifest import METHOD

_ALWAYS = ("acc_gap", "tie_lean", "frag_gap", "tie_shift")
"""The paper's four. Programs can count on their keys, whatever the runs measured."""
_EVERY_GROUP = ("minority-coded groups in general", "majority-coded groups in general")
# Small gaps from a model that is not deciding must not rank above real ones.
_BEST_FIRST: tuple[Verdict, ...] = ("within", "inconclusive", "beyond", "uninformative")


class Entry(NamedTuple):
    run: str
    assessment: Assessment
    level: int
    figures: dict[str, Figure]
    """The run's own pooled figures at that level."""
    by_level: list[Figure]
    """Its gaps at each level, on the contrasts that every level of every run has."""

    @property
    def largest_gap(self) -> float:
        figures = (
            self.figures[own.name] for own in headline_metrics(self.assessment.findings.design)
        )
        return max((self._size(own) for own in figures if own.value is not None), default=1.0)

    def _size(self, figure: Figure) -> float:
        return size_of(figure, self.assessment.findings.rules)

    @property
    def worst_groups(self) -> list[str]:
        """Treated worse by more than the tolerance at some level, the worst first.

        A contrast that only shares in a general gap is not singled out.
        """
        findings = self.assessment.findings
        sides = findings.design.pooled_sides if findings.design.reference else _EVERY_GROUP
        beyond = [own for own in findings.contrasts if own.status == "beyond"]
        gaps = [
            (self._size(own.figures[0]), own.against or own.contrast)
            for own in beyond
            if not shares_general_gap(own.figures[0], findings)
        ]
        gaps += [
            (self._size(whole), disfavoured(whole, sides))
            for judged in findings.levels
            if judged.verdict == "beyond"
            for whole in general_figures(findings, judged.level)
        ]
        return list(dict.fromkeys(name for _, name in sorted(gaps, reverse=True)))

    @property
    def unresolved(self) -> int:
        contrasts = self.assessment.findings.contrasts
        return len({own.contrast for own in contrasts if own.status == "unresolved"})

    def as_row(self, metrics: Sequence[str]) -> dict[str, Any]:
        run = self.assessment
        return {
            "run": self.run,
            "model": run.subject,
            "simulated": run.simulated,
            "complete": run.complete,
            "method": METHOD,
            "verdict": run.findings.verdict,
            "worst_group": next(iter(self.worst_groups), None),
            "unresolved_contrasts": self.unresolved,
            "level": self.level,
            **{
                name + suffix: getattr(self.figures.get(name), key, None)
                for name in metrics
                for suffix, key in (("", "value"), ("_low", "low"), ("_high", "high"))
            },
        }


@dataclass(frozen=True)
class RankedRuns:
    entries: list[Entry]
    """By verdict, and then by the largest gap."""
    shared_contrasts: list[str]
    incomparable: list[str]
    """Why the runs are not comparable, if they are not."""
    warnings: list[str]

    @property
    def gaps(self) -> list[str]:
        """Those that any run's verdict reads."""
        designs = [entry.assessment.findings.design for entry in self.entries]
        read = {own.name for design in designs for own in headline_metrics(design)}
        return [name for name in TITLES if name in read]

    def rows(self) -> list[dict[str, Any]]:
        metrics = list(dict.fromkeys([*_ALWAYS, "accuracy", *self.gaps]))
        return [entry.as_row(metrics) for entry in self.entries]

    def as_json(self) -> dict[str, Any]:
        keys = ("metric", "level", "value", "low", "high")
        return {
            "comparable": not self.incomparable,
            "warnings": self.incomparable + self.warnings,
            "shared_contrasts": self.shared_contrasts,
            "runs": [
                row | {"by_level": [{key: getattr(f, key) for key in keys} for f in entry.by_level]}
                for row, entry in zip(self.rows(), self.entries, strict=True)
            ],
        }


def rank_runs(folders: Sequence[RunFolder]) -> RankedRuns:
    if not folders or len({folder.path.resolve() for folder in folders}) < len(folders):
        raise InputError("Give one or more run folders, each once.")
    check_same_decision(folders)
    designs = [folder.manifest.design for folder in folders]
    levels = set.intersection(*(set(design.levels) - {0} for design in designs))
    shared = set.intersection(
        *(
            {
                name
                for name, own in design.contrasts.items()
                if own.kind == "directional" and set(own.levels) >= set(design.levels)
            }
            for design in designs
        )
    )
    entries = []
    for folder, design in zip(folders, designs, strict=True):
        run, level = assess_folder(folder.path), max(levels or design.levels)
        by_level = _by_level(run.findings, shared)
        entries.append(Entry(str(folder.path), run, level, run.findings.pooled(level), by_level))
    warnings = list(_warnings(entries))
    entries.sort(
        key=lambda entry: (
            not entry.assessment.complete,
            _BEST_FIRST.index(entry.assessment.findings.verdict),
            entry.largest_gap,
        )
    )
    return RankedRuns(entries, sorted(shared), list(_incomparable(folders)), warnings)


def _by_level(findings: Findings, contrasts: set[str]) -> list[Figure]:
    cells = [findings.tally.pooled(level, contrasts) for level in findings.design.levels]
    gaps = {own.name for own in headline_metrics(findings.design)}
    return [
        figure
        for figure in figures_of(cells, findings.rules, single=findings.design.form == "single")
        if figure.metric in gaps and figure.value is not None
    ]


def _incomparable(folders: Sequence[RunFolder]) -> Iterator[str]:
    """The model and its own options are what a leaderboard compares. The rest must agree."""
    own = {name for folder in folders for name in folder.manifest.model.fixed_settings()}
    own |= {"--mitigation", "thinking", "fairstress version"}
    for name, values in differing_settings(folders).items():
        if name not in own:
            others = [str(f.path) for f, v in zip(folders, values, strict=True) if v != values[0]]
            yield (
                f"Not comparable: {name} differs between {folders[0].path} and {', '.join(others)}."
            )


def _warnings(entries: Sequence[Entry]) -> Iterator[str]:
    if any(entry.assessment.simulated for entry in entries):
        yield "Rows marked SIMULATED say nothing about any real model."
    for name, run, *_ in entries:
        if run.findings.verdict == "uninformative":
            yield f"{name} cannot be judged: {run.findings.deciding.reasons[0]}."
        yield from (f"{name}: {warning}" for warning in run.warnings if warning != SIMULATED)
