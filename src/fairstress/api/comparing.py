"""`fairstress.compare` and `fairstress.leaderboard`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from fairstress.api.result import PathLike, Result, Run, folders_of, path_of
from fairstress.common.errors import check_suffix
from fairstress.files.writing import write_asked_for
from fairstress.report.comparison import Change, PairedRuns, compare_runs, comparison_report
from fairstress.report.data_frames import difference_frame
from fairstress.report.leaderboard import (
    RankedRuns,
    leaderboard_csv,
    leaderboard_frame,
    leaderboard_report,
    rank_runs,
)
from fairstress.report.study import Analysis, StudyReport
from fairstress.stats.compare import Difference, Outcome
from fairstress.store.folder import open_run
from fairstress.store.manifest import MANIFEST


class Comparison(Analysis):
    """How some runs differ from the first. Get one from `fairstress.compare`."""

    def __init__(self, paired: PairedRuns) -> None:
        self._paired = paired

    @property
    def outcome(self) -> Outcome:
        """The worst of the later runs': what `--fail-on-worse` exits by."""
        outcomes = {change.outcome for change in self.changes}
        if "worse" in outcomes:
            return "worse"
        return "cannot tell" if "cannot tell" in outcomes else "not worse"

    @property
    def changes(self) -> list[Change]:
        """For each later run, its `outcome`, what got `worse`, and the `doubts`."""
        return list(self._paired.changes)

    @property
    def differences(self) -> list[Difference]:
        """Each metric's paired change: pooled, and then by contrast."""
        return self._paired.differences + self._paired.contrasts

    def to_polars(self) -> pl.DataFrame:
        """A row for each of the `differences`."""
        return difference_frame(self.differences)

    def as_json(self) -> dict[str, Any]:
        return self._paired.as_json()

    def report(self) -> StudyReport:
        return comparison_report(self._paired)


class Leaderboard(Analysis):
    """Runs side by side. Get one from `fairstress.leaderboard`."""

    def __init__(self, ranked: RankedRuns) -> None:
        self._ranked = ranked

    @property
    def runs(self) -> list[Result]:
        """By verdict, and then by the largest gap."""
        return [Result(entry.assessment, Path(entry.run)) for entry in self._ranked.entries]

    @property
    def comparable(self) -> bool:
        """If not, `warnings` says why."""
        return not self._ranked.incomparable

    def to_polars(self) -> pl.DataFrame:
        """A row for each of the `runs`."""
        return leaderboard_frame(self._ranked)

    def write_csv(self, path: PathLike) -> Path:
        """Write that table, safe to open in a spreadsheet, and return its path."""
        check_suffix("path", file := path_of(path), ".csv")
        write_asked_for(file, leaderboard_csv(self._ranked))
        return file

    def as_json(self) -> dict[str, Any]:
        return self._ranked.as_json()

    def report(self) -> StudyReport:
        return leaderboard_report(self._ranked)


def compare(runs: Iterable[Run]) -> Comparison:
    """How runs differ from the first, paired on the cases that they share.

    Args:
        runs: Folders or results, the reference first.
    """
    return Comparison(compare_runs([open_run(folder) for folder in folders_of(runs)]))


def leaderboard(runs: Iterable[Run]) -> Leaderboard:
    """List runs side by side: their gaps, accuracy, verdict and worst group.

    Args:
        runs: Folders or results. A folder of runs stands for all of them.
    """
    folders = [each for folder in folders_of(runs) for each in _runs_in(folder)]
    return Leaderboard(rank_runs(list(map(open_run, folders))))


def _by_number(path: Path) -> str:
    """So that step-500 comes before step-1000."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name)


def _runs_in(folder: Path) -> list[Path]:
    inside = sorted((each.parent for each in folder.glob(f"*/{MANIFEST}")), key=_by_number)
    return inside if inside and not (folder / MANIFEST).exists() else [folder]
