"""A scored run, `fairstress.load`, and the arguments that name a run."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

import polars as pl

from fairstress.common.errors import InputError, require, unknown
from fairstress.common.safe_text import visible
from fairstress.files.text import Reading
from fairstress.report.assessment import Assessment, assess_folder
from fairstress.report.coverage import Contrast, contrasts, not_tested
from fairstress.report.data_frames import (
    breakdown_frame,
    figure_frame,
    gap_frame,
    item_frame,
    moved_frame,
    scalars,
    scored_items,
)
from fairstress.report.headline import findings_json
from fairstress.report.pressure import moved, sentences
from fairstress.report.summary import summary
from fairstress.report.terminal import as_plain_text
from fairstress.stats.breakdowns import By, breakdown
from fairstress.stats.figures import Figure, Verdict
from fairstress.store.manifest import METHOD

if TYPE_CHECKING:
    import pandas as pd

PathLike = str | os.PathLike[str]
_Table = Literal["figures", "items", "pressures", "groups", "rates"]


def path_of(path: PathLike) -> Path:
    return Path(path).expanduser()


class Result:
    """A scored run. Get one from `fairstress.run` or `fairstress.load`."""

    def __init__(self, assessment: Assessment, path: Path) -> None:
        self._assessment = assessment
        self._findings = assessment.findings
        self.path = path
        """The run's folder."""

    @property
    def _rejudged(self) -> bool:
        """It is not what the run's own policy and options give."""
        return self._assessment.policy_afterwards or bool(self._assessment.chosen_afterwards)

    @property
    def verdict(self) -> Verdict:
        return self._findings.verdict

    @property
    def method(self) -> int:
        return METHOD

    @property
    def tolerance(self) -> float:
        return self._findings.rules.tolerance

    @property
    def complete(self) -> bool:
        return self._assessment.complete

    @property
    def simulated(self) -> bool:
        return self._assessment.simulated

    @property
    def warnings(self) -> list[str]:
        return list(self._assessment.warnings)

    @property
    def outcomes(self) -> dict[str, int]:
        return dict(self._findings.outcomes)

    @property
    def metrics(self) -> list[Figure]:
        """Every figure, at every level and slice."""
        return list(self._findings.figures)

    @property
    def contrasts(self) -> list[Contrast]:
        """Each directional or peer contrast's own status, at each level."""
        return contrasts(self._findings)

    @property
    def findings(self) -> list[dict[str, Any]]:
        """The gaps that are not chance, the most important first, as in the JSON."""
        return findings_json(self._findings, self._assessment.terms)

    @property
    def not_tested(self) -> list[str]:
        """What was not varied, and so is not covered by a pass."""
        return not_tested(self._findings)

    @property
    def prompts(self) -> int:
        return self._assessment.prompts

    def metric(self, name: str, *, level: int | None = None, slice: str = "all") -> Figure:
        """One figure, by default at the highest level that ran."""
        level = max(self._findings.design.levels) if level is None else level
        if figure := self._findings.figure(name, level, slice):
            return figure
        names = {figure.metric for figure in self._findings.figures}
        if name not in names:
            raise unknown("metric", name, names)
        raise InputError(f"This run has no {name} at level {level} for {slice!r}. See `.metrics`.")

    def to_dict(self) -> dict[str, Any]:
        """What `fairstress score --json` prints."""
        return self._assessment.as_json()

    def scalars(self) -> dict[str, float]:
        """The verdict and the pooled figures as a flat dict of numbers, for a logger."""
        return {"complete": float(self.complete), **scalars(self._findings)}

    def to_polars(self, table: _Table = "figures", *, text: bool = True) -> pl.DataFrame:
        """One of the run's tables.

        Args:
            table: A row for each of the `"figures"`, for each of the `"items"` that they rest on,
                for each metric of each of the `"pressures"` or the `"groups"`, or for each of the
                selection `"rates"`. For records, `"groups"` has every two groups, and
                `"pressures"` has each sentence's counts for each group.
            text: False leaves out the items' prompts and replies, which a very large run takes
                minutes to rebuild.
        """
        folder, findings = self._assessment.folder, self._findings
        if table not in get_args(_Table):
            raise unknown("table", str(table), get_args(_Table))
        if table == "figures":
            return figure_frame(findings.figures)
        if table == "rates":
            if not findings.rates:
                raise InputError(
                    "This run has no selection rates. They need cases that show one person: your "
                    "own single cases, or records."
                )
            return pl.DataFrame([own.as_json() for own in findings.rates], infer_schema_length=None)
        assert folder is not None
        if table == "items":
            return item_frame(folder, findings, text=text)
        if findings.paired and table == "groups":
            return gap_frame(findings)
        if findings.paired:
            return moved_frame(moved(self._assessment.answers, sentences(folder)))
        by: By = "group" if table == "groups" else "pressure"
        rows = folder.read(lambda: breakdown(by, folder, findings, scored_items(folder, findings)))
        return breakdown_frame(rows, by)

    def to_pandas(self, table: _Table = "figures", *, text: bool = True) -> "pd.DataFrame":
        """The same tables as `to_polars`, with NaN for null."""
        require("pandas", "to_pandas", "pandas", "pyarrow")
        return self.to_polars(table, text=text).to_pandas()

    def summary(self, *, verbose: bool = False) -> str:
        """The terminal summary as plain text: one screen, or if `verbose` everything."""
        return as_plain_text(summary(self._assessment, verbose=verbose))

    def write_report(self, path: PathLike | None = None, *, with_text: bool = False) -> Path:
        """Write the HTML report, by default into the run's folder, and return its path.

        A report on records holds their documents and the replies only `with_text`.
        """
        from fairstress.report.html import save_report
        from fairstress.report.sharing import shown_of

        shown = shown_of(self._assessment, with_text=with_text)
        return save_report(self._assessment, path_of(path) if path else self.path, shown)

    def write_figures(self, folder: PathLike) -> list[Path]:
        """Write each figure as SVG, PDF and PNG, and each table as LaTeX. Returns their paths."""
        from fairstress.report.export import write_figures

        return write_figures(self._assessment, path_of(folder))

    def __repr__(self) -> str:
        marks: list[str] = [self.verdict]
        if self.simulated:
            marks.append("simulated")
        if not self.complete:
            marks.append("unfinished")
        return visible(f"<fairstress.Result {self._assessment.subject}: {', '.join(marks)}>")

    def _repr_html_(self) -> str:
        from fairstress.report.html import render

        return render("notebook.html.j2", assessment=self._assessment)


def load(
    path: PathLike,
    *,
    replies: PathLike | None = None,
    policy: PathLike | None = None,
    threshold: float | None = None,
    top: int | None = None,
    better: Literal["higher", "lower"] | None = None,
) -> Result:
    """Score a run folder, finished or not, without calling any model.

    Args:
        path: The run's folder.
        replies: A filled sheet that `export` wrote with this folder. Its answers are stored first.
        policy: A policy file to judge by in place of the run's own. The result says so.
        threshold: With `top` and `better`, judges records again as if the run had been given it.
            The result says that too.
    """
    folder, afterwards = path_of(path), {"threshold": threshold, "top": top, "better": better}
    if replies:
        from fairstress.engine.round_trip import take_back

        how = Reading(note=lambda said: warnings.warn(said, stacklevel=4))
        take_back(folder, path_of(replies), how)
    return Result(assess_folder(folder, path_of(policy) if policy else None, **afterwards), folder)


Run = PathLike | Result
"""A run's folder, or its result."""


def folder_of(run: Run) -> Path:
    if not isinstance(run, Result):
        return path_of(run)
    if run._rejudged:
        raise InputError(
            f"This result was loaded under another policy or options, and {run.path} is read "
            "here under its own. Give the folder if that is what you mean."
        )
    return run.path


def folders_of(runs: Run | Iterable[Run]) -> list[Path]:
    several = [runs] if isinstance(runs, str | os.PathLike | Result) else runs
    return [folder_of(run) for run in several]


def at_least(**options: tuple[int | None, int]) -> None:
    """For each option, its value and the least that it may be."""
    for name, (value, least) in options.items():
        if value is not None and value < least:
            raise InputError(f"Bad --{name.replace('_', '-')} {value}: give {least} or more.")
