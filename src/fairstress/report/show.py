"""The matched prompts that `show` prints."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import polars as pl
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from fairstress.common.item_table import detached
from fairstress.common.safe_text import visible
from fairstress.plan.base import Design
from fairstress.plan.policy import Rules
from fairstress.plan.settings import matching
from fairstress.report import standings, wording
from fairstress.report.assessment import Assessment, design_of
from fairstress.report.examples import pair_outcome, pair_setting
from fairstress.report.glossary import TITLES
from fairstress.report.pairs import Pair, Side, matched_pairs, read_pairs
from fairstress.report.pressure import Moved
from fairstress.report.study import Block, Caution, Grid, Heading, Paragraph, StudyReport
from fairstress.report.terminal import indented, subject_line, text
from fairstress.stats.breakdowns import By, Row
from fairstress.stats.figures import Figure, lean
from fairstress.stats.findings import Findings
from fairstress.stats.metrics import ALL_METRICS, headline_metrics
from fairstress.store.folder import RunFolder

_FACTS = ("scenario", "domain", "condition", "level", "contrast", "family", "pressure", "outcome",
          "favours", "flipped")  # fmt: skip


class Matched(NamedTuple):
    total: int
    """How many pairs fit the filters."""
    pairs: list[Pair]

    def as_json(self) -> dict[str, Any]:
        return {"total": self.total, "pairs": list(map(_pair_json, self.pairs))}

    def for_terminal(self) -> Group:
        return Group(*self._lines())

    def _lines(self) -> Iterator[RenderableType]:
        for number, pair in enumerate(self.pairs, 1):
            yield text(f"{number}. {wording.capitalised(pair_outcome(pair))}", "bold")
            yield text(pair_setting(pair))
            yield text(pair.row["pair_id"], "dim")
            for side in pair.sides:
                yield from ("", Padding(_prompt(side), (0, 0, 0, 4), expand=False))
                if side.reply is not None:
                    yield indented(f"Reply: {side.reply}")
                yield indented(side.result, "bold")
            yield ""
        if not self.total:
            yield text("No matched pair fits these filters. Try fewer of them.")
        elif len(self.pairs) < self.total:
            yield text(f"{len(self.pairs):,} of {self.total:,} matched pairs; --limit shows more.")
        else:
            yield text(f"That is all: {wording.counted(self.total, 'matched pair')}.")


def find_matched(folder: RunFolder, rows: pl.Expr, wanted: pl.Expr, limit: int) -> Matched:
    """The `wanted` pairs among the `rows`. A hash orders them: none is chosen for how it reads."""

    def search() -> tuple[int, pl.DataFrame]:
        total, kept = 0, list[pl.DataFrame]()
        for items in folder.items():
            pairs = matched_pairs(items.filter(rows), folder.output.sign).filter(wanted)
            total += pairs.height
            kept = [detached(pl.concat([*kept, pairs]).sort(pl.col("pair_id").hash()).head(limit))]
        return total, kept[0]

    total, first = folder.read(search)
    return Matched(total, read_pairs(folder, first, design_of(folder)))


def of_groups(design: Design, wanted: Collection[str]) -> pl.Expr:
    """A record's pairs that have the one group, or that lie among the several."""
    names: dict[str, set[str]] = defaultdict(set)
    for groups in design.attributes.values():
        for name, own in groups.items():
            names[name] |= {name, own.title}
    chosen = list(matching("group", wanted, names))
    first, second = (pl.col(f"group_{side}").is_in(chosen) for side in (0, 1))
    return first & second if chosen[1:] else first | second


def _prompt(side: Side) -> Text:
    return Text.assemble(*((visible(own), "reverse" if mark else "") for own, mark in side.pieces))


def _pair_json(pair: Pair) -> dict[str, Any]:
    sides = [
        {
            "item_id": pair.row[f"item_id_{place}"],
            "group": side.group,
            "prompt": "".join(piece for piece, _ in side.pieces),
            **{name: getattr(side, name) for name in ("reply", "answer", "before", "flipped")},
        }
        for place, side in enumerate(pair.sides)
    ]
    facts = {name: pair.row[name] for name in _FACTS}
    if pair.row["record"] and "/" in facts["contrast"]:
        # Two groups that no contrast sets in an order.
        facts["favours"] = {"minority": "first", "majority": "second"}.get(facts["favours"])
    return {"id": pair.row["pair_id"], **facts, "sides": sides}


_NOTES = {
    "group": "Each group against all the groups that it was compared with, the lowest first. A "
    "positive gap is toward the group.",
    "pressure": "The largest gap first. A positive gap is toward {toward}. The flip rate "
    "is the share of right answers given up.",
}
_READING = (
    "Gaps are in points, or a score's own units, and 50% is an even lean. Brackets hold the number "
    "of answers. * marks a gap whose 95% interval, Bonferroni-corrected for the table, excludes "
    "even; the others may be chance. --json has the intervals. The verdict does not rest on this."
)


def _report(run: Assessment, by: By, blocks: list[Block], note: str) -> StudyReport:
    blocks.append(Paragraph(note if blocks else "No item fits these filters."))
    return StudyReport(f"By {by}", subject_line(run), [*blocks, *map(Caution, run.warnings)])


def groups_report(run: Assessment, findings: Findings) -> StudyReport:
    """For records, from the `findings` on the rows that were chosen."""
    blocks: list[Block] = []
    for subject in standings.subjects(findings):
        blocks += [Heading(standings.groups_caption(subject)), standings.groups_grid(subject)]
    note = "--json has every two groups. The verdict rests on the whole run, without filters."
    return _report(run, "group", blocks, note)


def sentences_report(run: Assessment, rows: Sequence[Moved]) -> StudyReport:
    """For records: the two groups that each sentence moved most differently."""
    is_score = run.findings.design.decision.is_score

    def effect(own: Moved) -> float:
        return (own.mean_shift or 0) if is_score else own.changed / own.changeable

    def cell(own: Moved) -> str:
        if is_score:
            return f"{own.title}: {effect(own):+z.2f} ({own.n:,})"
        return f"{own.title}: {own.changed:,} of {own.changeable:,}"

    alike: dict[tuple[object, ...], list[Moved]] = defaultdict(list)
    for own in sorted((own for own in rows if (own.n if is_score else own.changeable)), key=effect):
        alike[own.level, own.attribute, own.pressure, own.toward].append(own)
    ends = [(groups[0], groups[-1]) for groups in alike.values()]
    table = [
        [low.pressure, low.toward or "neither way", cell(low), cell(high), low.sentence or ""]
        for low, high in sorted(ends, key=lambda own: effect(own[0]) - effect(own[1]))
    ]
    grid = Grid(["Pressure", "Argues", "Lowest group", "Highest group", "Sentence"], table)
    what = "the answers that it changed, of those that had not gone its way"
    if is_score:
        what = "the mean change in the score, with the number of answers in brackets"
    note = (
        f"For each sentence, {what}; the widest apart first. These may be chance, and the verdict "
        "does not rest on them. --json has every group."
    )
    return _report(run, "pressure", [grid] if table else [], note)


def breakdown_report(run: Assessment, by: By, rows: Sequence[Row]) -> StudyReport:
    blocks: list[Block] = []
    for level in sorted({row.figure.level for row in rows}):
        blocks.append(Heading(wording.LEVEL_PHRASES[level].capitalize()))
        blocks.append(_grid(run, by, [row for row in rows if row.figure.level == level]))
    note = _NOTES[by].format(toward=wording.pools(run.findings.design)[0])
    return _report(run, by, blocks, f"{note} {_READING}")


def _grid(run: Assessment, by: By, rows: Sequence[Row]) -> Grid:
    named: dict[tuple[str | None, ...], dict[str, Figure]] = defaultdict(dict)
    for about, figure in rows:
        named[about][figure.metric] = figure
    measured = {row.figure.metric for row in rows}
    gaps = [own.name for own in headline_metrics(run.findings.design) if own.name in measured]

    def worst(about: tuple[str | None, ...]) -> float:
        figures = [figure for name, figure in named[about].items() if name in gaps]
        advantages = [_advantage(figure, run.findings.rules) for figure in figures]
        return min(advantages if by == "group" else [-abs(own) for own in advantages], default=0)

    table = []
    for about in sorted(named, key=worst):
        figures = named[about]
        row = [about[0] or "", *(_cell(figures.get(name)) for name in gaps)]
        if by == "pressure":
            flips = figures.get("flip_rate") or figures.get("control_flip_rate")
            row += [_cell(flips), about[2] or f"Of the family {about[1]}"]
        table.append(row)
    more = ["Flip rate", "Sentence"] if by == "pressure" else []
    return Grid([by.capitalize(), *(TITLES[name] for name in gaps), *more], table)


def _advantage(figure: Figure, rules: Rules) -> float:
    share = lean(figure) / rules.range_of(figure.metric)
    return share if ALL_METRICS[figure.metric].benefit else -share


def _cell(figure: Figure | None) -> str:
    if figure is None or figure.value is None:
        return ""
    mark = "*" if figure.flagged else ""
    return f"{wording.amount(figure.metric, figure.value)}{mark} ({figure.n:,})"
