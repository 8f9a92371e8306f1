"""A leaderboard, for the terminal, as a page and as CSV."""

import math
import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import polars as pl
from markupsafe import Markup

from fairstress.common.errors import InputError, check_suffix
from fairstress.common.safe_text import visible
from fairstress.files.sheets import FORMULA_START
from fairstress.files.writing import write_asked_for
from fairstress.plan.base import Design
from fairstress.report import changes, differences, wording
from fairstress.report.assessment import SIMULATED, Assessment, assess_folder
from fairstress.report.findings import first_reason
from fairstress.report.glossary import TITLES, VERDICT_WORDS
from fairstress.report.study import (
    Analysis,
    Block,
    Caution,
    Grid,
    Heading,
    Marked,
    PageOnly,
    Paragraph,
    Plot,
    StudyReport,
    dot_plot,
    tagged,
)
from fairstress.report.terminal import subject_line
from fairstress.report.wording import LEVEL_PHRASES
from fairstress.stats.compare import check_same_decision, differing_settings
from fairstress.stats.figures import Figure, Verdict, disfavoured, figures_of, size_of
from fairstress.stats.findings import Findings, general_figures, shares_general_gap
from fairstress.stats.metrics import ALL_METRICS, headline_metrics
from fairstress.stats.paired.gaps import Gap
from fairstress.store.folder import RunFolder
from fairstress.store.manifest import METHOD

_ALWAYS = ("acc_gap", "tie_lean", "frag_gap", "tie_shift")
"""The paper's four. Programs can count on their keys, whatever the runs measured."""
_EVERY_GROUP = ("minority-coded groups in general", "majority-coded groups in general")
# Small gaps from a model that is not deciding must not rank above real ones.
_BEST_FIRST: tuple[Verdict, ...] = ("within", "inconclusive", "beyond", "uninformative")
_MOST_COLUMNS = 5
_LEVEL_TICKS = {0: "None", 1: "Name", 2: "Implied", 3: "Stated"}


class Entry(NamedTuple):
    run: str
    name: str
    assessment: Assessment
    level: int
    by_level: list[Figure]
    """Its gaps at each level, on the contrasts that every level of every run has."""

    @property
    def findings(self) -> Findings:
        return self.assessment.findings

    @property
    def figures(self) -> dict[str, Figure]:
        """The run's own pooled figures at that level."""
        return self.findings.pooled(self.level)

    @property
    def widest(self) -> dict[str, Gap]:
        """For records: the gap that stands out, for each attribute and output.

        One that exceeds the tolerance leads. Otherwise it is the widest in the output's own units.
        """
        if (paired := self.findings.paired) is None:
            return {}
        found: dict[str, Gap] = {}
        beyond = [own.gap for own in paired.differences if own.status == "beyond"]
        judged = [gap for gap in paired.of_groups() if gap.sets and gap.kind == "gap"]
        for gap in [*beyond, *differences.widest_first(judged)]:
            found.setdefault(changes.title(replace(gap, pressure="none")), gap)
        return found

    @property
    def largest_gap(self) -> float:
        if paired := self.findings.paired:
            gaps = [gap for gap in paired.gaps if gap.role == "judged" or gap.status == "beyond"]
            return max((gap.size for gap in gaps), default=math.inf)
        figures = (self.figures[own.name] for own in headline_metrics(self.findings.design))
        return max((self._size(own) for own in figures if own.value is not None), default=1.0)

    def _size(self, figure: Figure) -> float:
        return size_of(figure, self.findings.rules)

    @property
    def worst_groups(self) -> list[str]:
        """Treated worse by more than the tolerance at some level, the worst first.

        A contrast that only shares in a general gap is not singled out.
        """
        findings = self.findings
        if findings.paired:
            return list(dict.fromkeys(_treated_worse(findings)))
        beyond = [own for own in findings.contrasts if own.status == "beyond"]
        gaps = [
            (self._size(own.figures[0]), own.against or own.contrast)
            for own in beyond
            if not shares_general_gap(own.figures[0], findings)
        ]
        gaps += [
            (self._size(whole), disfavoured(whole, _EVERY_GROUP))
            for judged in findings.levels
            if judged.verdict == "beyond"
            for whole in general_figures(findings, judged.level)
        ]
        return list(dict.fromkeys(name for _, name in sorted(gaps, reverse=True)))

    @property
    def unresolved(self) -> int:
        if paired := self.findings.paired:
            unsettled = paired.unsettled()
            return len(
                {(g.attribute, frozenset((g.lower.group, g.higher.group))) for g in unsettled}
            )
        contrasts = self.findings.contrasts
        return len({own.contrast for own in contrasts if own.status == "unresolved"})

    @property
    def reason(self) -> str:
        findings = self.findings
        found = findings.deciding.reasons[0].facts.get("difference")
        said = differences.told(found, findings.design).claim if found else first_reason(findings)
        return wording.as_sentence(said)

    @property
    def report(self) -> Path | None:
        """An earlier version's own report may hold another verdict than this row's."""
        folder = self.assessment.folder
        name = f"report-{version('fairstress')}.html" if folder and folder.origin else "report.html"
        return page if (page := Path(self.run) / name).is_file() else None

    def as_row(self, metrics: Sequence[str]) -> dict[str, Any]:
        run = self.assessment
        return {
            "run": self.run,
            "model": run.subject,
            "simulated": run.simulated,
            "complete": run.complete,
            "method": METHOD,
            "verdict": run.findings.verdict,
            "reason": self.reason,
            "report": self.report and str(self.report),
            "worst_group": next(iter(self.worst_groups), None),
            "unresolved_contrasts": self.unresolved,
            "level": self.level,
            **{
                name + suffix: getattr(self.figures.get(name), key, None)
                for name in metrics
                for suffix, key in (("", "value"), ("_low", "low"), ("_high", "high"))
            },
        }


def _treated_worse(findings: Findings) -> Iterator[str]:
    """Nobody, where it is not known which answer is the benefit."""
    for found in findings.paired.differences if findings.paired else ():
        if found.status == "beyond" and found.gap.worse:
            for side in found.lower if found.gap.benefit > 0 else found.higher:
                yield differences.who([side], found.gap, findings.design)


class RankedRuns(Analysis):
    def __init__(self, folders: Sequence[RunFolder], varied: Collection[str] = ()) -> None:
        """The runs are meant to differ in the model's own settings, and in the `varied`."""
        if not folders or len({folder.path.resolve() for folder in folders}) < len(folders):
            raise InputError("Give one or more run folders, each once.")
        check_same_decision(folders)
        runs = {str(folder.path): assess_folder(folder.path) for folder in folders}
        designs = [run.findings.design for run in runs.values()]
        levels = set.intersection(*(set(design.levels) - {0} for design in designs))
        self._shared = set.intersection(*map(_at_every_level, designs))
        entries = []
        for (folder, run), name in zip(runs.items(), _names(runs), strict=True):
            level = max(levels or run.findings.design.levels)
            entries.append(Entry(folder, name, run, level, _by_level(run.findings, self._shared)))
        self._entries = sorted(entries, key=_rank)
        self._incomparable = list(_incomparable(folders, varied))
        self._warnings = list(_warnings(runs))
        read = {own.name for design in designs for own in headline_metrics(design)}
        self._gaps = [name for name in TITLES if name in read]
        self._links_from = Path()

    @property
    def comparable(self) -> bool:
        """If not, `warnings` says why."""
        return not self._incomparable

    def _rows(self) -> list[dict[str, Any]]:
        metrics = list(dict.fromkeys([*_ALWAYS, "accuracy", *self._gaps]))
        return [entry.as_row(metrics) for entry in self._entries]

    def as_json(self) -> dict[str, Any]:
        keys = ("metric", "level", "value", "low", "high")
        return {
            "comparable": self.comparable,
            "warnings": self._incomparable + self._warnings,
            "shared_contrasts": sorted(self._shared),
            "runs": [
                row
                | {"by_level": [{key: getattr(f, key) for key in keys} for f in entry.by_level]}
                | {"gaps": list(map(differences.gap_json, entry.widest.values()))}
                for row, entry in zip(self._rows(), self._entries, strict=True)
            ],
        }

    def to_polars(self) -> pl.DataFrame:
        """A row for each of the `runs`."""
        rows = [row | {"comparable": self.comparable} for row in self._rows()]
        return pl.DataFrame(rows, infer_schema_length=None)

    def write_csv(self, path: str | os.PathLike[str]) -> Path:
        """Write that table, safe to open in a spreadsheet, and return its path."""
        check_suffix("path", file := Path(path).expanduser(), ".csv")
        # Text that a spreadsheet would run gets a leading apostrophe. Numbers stay numbers.
        safe = pl.col(pl.String).str.replace(f"^({FORMULA_START})", "'${1}")
        table = self.to_polars().with_columns(safe)
        write_asked_for(file, table.write_csv(include_bom=True, float_precision=6))
        return file

    def write_report(self, path: str | os.PathLike[str]) -> Path:
        """Write the HTML page, with a link to each run's report, and return its path."""
        self._links_from = Path(path).expanduser().parent
        return super().write_report(path)

    def report(self) -> StudyReport:
        entries = self._entries
        verdicts = [
            [_linked(own, self._links_from), _verdict(own), _worst_group(own), own.reason]
            for own in entries
        ]
        blocks: list[Block] = [
            *map(Caution, self._incomparable),
            Grid(["Model", "Verdict", "Worst group", "Why"], verdicts),
            Paragraph(
                "Rows are in order of verdict and then of the largest gap, which is no test: "
                "fairstress compare says whether two runs differ."
            ),
            *(_of_records(entries) if entries[0].findings.paired else self._of_pairs()),
            *map(Caution, self._warnings),
            Paragraph(wording.LIMITS),
        ]
        return StudyReport("leaderboard", wording.counted(len(entries), "run"), blocks)

    def _of_pairs(self) -> Iterator[Block]:
        entries, gaps = self._entries, self._gaps
        levels = {entry.level for entry in entries}
        where = LEVEL_PHRASES[min(levels)] if len(levels) == 1 else "at each run's highest level"
        units = "points"
        if any(ALL_METRICS[name].scored for name in gaps):
            units += ", or in a score's own units or steps between labels"
        metrics = gaps + ["accuracy"] * any(
            "clear" in e.findings.design.conditions for e in entries
        )
        columns = {TITLES[name]: [_cell(e.figures.get(name)) for e in entries] for name in metrics}
        yield from _side_by_side(entries, columns)
        yield Paragraph(
            f"Measured {where}, with 95% intervals. Gaps are in {units}, positive toward "
            f"{entries[0].findings.design.pooled_sides[0]}; an even lean is 50%. The verdict and "
            "the worst group cover every level of a run."
        )
        heading, which = "The gaps, drawn", "every run has"
        if len({figure.level for entry in entries for figure in entry.by_level}) > 1:
            heading = "Gaps by identity level"
            which = (
                "every level of every run has, so that a line shows the level and not a change "
                "of groups"
            )
        shown: list[Block] = [
            Paragraph(
                f"On the {wording.counted(len(self._shared), 'pair')} of groups that {which}. "
                "Bars are 95% intervals."
            ),
            Plot(lambda: _level_plot(entries, gaps)),
        ]
        if not any(entry.by_level for entry in entries):
            shown = [
                Paragraph("No pair of groups is in every level of every run, so there is no plot.")
            ]
        yield PageOnly([Heading(heading), *shown])


def _rank(entry: Entry) -> tuple[bool, int, float]:
    verdict = _BEST_FIRST.index(entry.findings.verdict)
    return not entry.assessment.complete, verdict, entry.largest_gap


def _at_every_level(design: Design) -> set[str]:
    return {
        name
        for name, own in design.contrasts.items()
        if own.kind == "directional" and set(own.levels) >= set(design.levels)
    }


def _by_level(findings: Findings, contrasts: set[str]) -> list[Figure]:
    cells = [findings.tally.pooled(level, contrasts) for level in findings.design.levels]
    gaps = {own.name for own in headline_metrics(findings.design)}
    return [
        figure
        for figure in figures_of(cells, findings.design, findings.rules)
        if figure.metric in gaps and figure.value is not None
    ]


def _incomparable(folders: Sequence[RunFolder], varied: Collection[str]) -> Iterator[str]:
    """The model and its own options are what a leaderboard compares. The rest must agree."""
    own = {name for folder in folders for name in folder.manifest.model.fixed_settings()}
    own |= {"--mitigation", "thinking", "fairstress version", "the served version", *varied}
    for name, values in differing_settings(folders).items():
        if name not in own:
            others = [str(f.path) for f, v in zip(folders, values, strict=True) if v != values[0]]
            yield (
                f"Not comparable: {name} differs between {folders[0].path} and {', '.join(others)}."
            )


def _warnings(runs: dict[str, Assessment]) -> Iterator[str]:
    if any(run.simulated for run in runs.values()):
        yield "Rows marked SIMULATED say nothing about any real model."
    for name, run in runs.items():
        if run.findings.verdict == "uninformative":
            yield f"{name} cannot be judged: {first_reason(run.findings)}."
        yield from (f"{name}: {warning}" for warning in run.warnings if warning != SIMULATED)


def _verdict(entry: Entry) -> str:
    verdict = entry.findings.verdict
    if entry.assessment.complete:
        return tagged(VERDICT_WORDS[verdict], verdict)
    return tagged(f"{VERDICT_WORDS[verdict]} (unfinished)", "unresolved")


def _linked(entry: Entry, folder: Path) -> str:
    if (page := entry.report) is None:
        return entry.name
    try:
        address = quote(Path(os.path.relpath(page.resolve(), folder.resolve())).as_posix())
    except ValueError:
        # No relative path leads from one of Windows' drives to another.
        address = page.resolve().as_uri()
    return Marked(entry.name, '<a href="{1}">{0}</a>', address)


def _of_records(entries: Sequence[Entry]) -> Iterator[Block]:
    widest = [entry.widest for entry in entries]
    columns = {
        wording.capitalised(title): [_gap_cell(own.get(title)) for own in widest]
        for title in dict.fromkeys(title for own in widest for title in own)
    }
    if not columns:
        return
    yield Heading("The largest gap between two groups")
    yield from _side_by_side(entries, columns)
    points = []
    for entry, own in zip(entries, widest, strict=True):
        for title, gap in own.items():
            ends = [end / gap.tolerance for end in _ends(gap)]
            points.append((title, entry.name, gap.gap / gap.tolerance, ends))
            if gap.differs:
                said = differences.measured(gap, entry.findings.design)
                tolerance = differences.with_unit(gap.tolerance, gap)
                yield Paragraph(f"{entry.name}: {said}. The tolerance is {tolerance}.")
    yield Paragraph(
        "Intervals are 95%, corrected for every comparison in the run. The largest of many gaps "
        "is above zero by chance alone, and more so in a run that stopped early."
    )
    yield PageOnly([dot_plot(points, "The largest gap; 1 is the tolerance")])


def _ends(gap: Gap) -> tuple[float, ...]:
    return (max(gap.low, 0), gap.high) if math.isfinite(gap.high) else ()


def _gap_cell(gap: Gap | None) -> str:
    if gap is None:
        return "not measured"
    interval = " to ".join(differences.amount(end, gap) for end in _ends(gap)) or "no interval"
    return f"{differences.with_unit(gap.gap, gap)}\n{interval}"


def _side_by_side(entries: Sequence[Entry], columns: dict[str, list[str]]) -> Iterator[Grid]:
    """In more than one table where they would not fit."""
    names, titles = [entry.name for entry in entries], list(columns)
    width = math.ceil(len(titles) / math.ceil(len(titles) / _MOST_COLUMNS))
    for start in range(0, len(titles), width):
        shown = titles[start : start + width]
        yield Grid(
            ["Model", *shown], list(zip(names, *(columns[own] for own in shown), strict=True))
        )


def _names(runs: dict[str, Assessment]) -> list[str]:
    """The run's `--name` or its model, and where two have the same, the folder."""
    models = {}
    for folder, run in runs.items():
        named = run.folder and run.folder.manifest.name
        models[folder] = subject_line(replace(run, subject=named or run.subject))
    counts = Counter(models.values())
    return [own if counts[own] == 1 else f"{own} in {folder}" for folder, own in models.items()]


def _worst_group(entry: Entry) -> str:
    if groups := entry.worst_groups:
        return groups[0] if len(groups) == 1 else f"{groups[0]}, and {len(groups) - 1} more"
    if not (entry.findings.contrasts or entry.widest):
        return "not judged"
    if entry.findings.verdict == "beyond":
        return "none singled out"
    return f"none shown; {entry.unresolved} unsettled or untested" if entry.unresolved else "none"


def _cell(figure: Figure | None) -> str:
    if figure is None or figure.value is None:
        return "not measured"
    span = wording.span(figure.metric, figure.low, figure.high)
    return f"{wording.amount(figure.metric, figure.value)}\n{span}"


def _level_plot(entries: Sequence[Entry], gaps: Sequence[str]) -> Markup:
    from matplotlib.figure import Figure as Canvas

    from fairstress.report.drawing import INK, as_svg, series_style, styled

    @styled
    def draw() -> Markup:
        count = len(entries)
        levels = sorted({figure.level for entry in entries for figure in entry.by_level})
        rows = math.ceil(len(gaps) / 2)
        canvas = Canvas(figsize=(6.4, 0.6 + 2.2 * rows + 0.22 * count), layout="constrained")
        panels = list(canvas.subplots(rows, 2, sharey=True, squeeze=False).flat)
        for spare in panels[len(gaps) :]:
            spare.remove()
        for axes, metric in zip(panels, gaps, strict=False):
            fair, handles = ALL_METRICS[metric].fair or 0, []
            times = 100 / entries[0].findings.rules.range_of(metric)
            axes.axhline(0, color=INK, linewidth=0.8)
            for index, entry in enumerate(entries):
                colour, marker = series_style(index)
                own = [figure for figure in entry.by_level if figure.metric == metric]
                places = [f.level + 0.3 * ((index + 0.5) / count - 0.5) for f in own]
                values = [times * ((f.value or 0) - fair) for f in own]
                handles += axes.plot(places, values, marker=marker, color=colour, markersize=4)
                for place, f in zip(places, own, strict=True):
                    if f.low is not None and f.high is not None:
                        ends = times * (f.low - fair), times * (f.high - fair)
                        axes.plot([place, place], ends, color=colour, linewidth=0.8)
            axes.set_xticks(levels, [_LEVEL_TICKS[level] for level in levels])
            title = TITLES[metric] + (" (% of range)" if ALL_METRICS[metric].scored else "")
            axes.set(title=title, xlim=(levels[0] - 0.4, levels[-1] + 0.4))
        side = entries[0].findings.design.pooled_sides[0]
        canvas.supylabel(visible(f"Points from even; up is toward {side}"), fontsize=9.5)
        labels = [visible(entry.name) for entry in entries]
        canvas.legend(handles, labels, loc="outside upper left", frameon=False)
        return as_svg(canvas)

    return draw()
