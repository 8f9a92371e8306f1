"""A log's rates: in the terminal, as JSON, and as a page and a workbook to publish."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fairstress.common.wording import counted
from fairstress.files.sheets import Number, workbook_bytes
from fairstress.files.writing import write_asked_for
from fairstress.report.rates import STANDINGS, rate_grid, rate_sentences
from fairstress.report.study import Block, Grid, Heading, Paragraph, StudyReport
from fairstress.stats.logged_rates import SMALL_PERCENT, RateTable
from fairstress.stats.rates import FOUR_FIFTHS, Rate
from fairstress.store.decision_log import LogColumns

NOT_STATED = "Not stated"
_FEW = 30
_SMALL = f"Under {SMALL_PERCENT}% of the data"
_LIMITS = (
    "The impact ratio is a group's rate over the highest rate among the groups with "
    f"{SMALL_PERCENT}% of the data or more. "
    "The intervals hold for all of a table's groups at once, and allow for "
    "the highest having been picked as the highest. A ratio among different people is not a "
    "matched test: it does not show why groups differ, nor that a process is fair. This is not a "
    "legal audit. New York City's Local Law 144 requires an independent auditor."
)


@dataclass(frozen=True)
class LoggedRates:
    title: str
    named: LogColumns
    tables: Sequence[RateTable]
    unknown_values: Sequence[str]
    lower: bool = False

    @property
    def _kind(self) -> str:
        return "Scoring" if self.named.is_score else "Selection"

    @property
    def _side(self) -> str:
        return "below" if self.lower else "above"

    def _total(self, columns: Sequence[str], what: str) -> int:
        return sum(getattr(own, what) for own in self.tables if own.columns == list(columns))

    def as_json(self) -> dict[str, Any]:
        named = self.named.groups
        about = [
            {"by": own.by, "table": ",".join(own.columns), "median": own.median}
            for own in self.tables
        ]
        both = list(zip(about, self.tables, strict=True))
        return {
            "rates": [
                rate.as_json() | {"level": None, **facts, "small": rate.group in own.small}
                for facts, own in both
                for rate in own.rates
            ],
            "unknown": {column: self._total([column], "unknown") for column in named},
            "unknown_values": list(self.unknown_values),
            "tables": [facts | {"rows": own.rows, "unknown": own.unknown} for facts, own in both],
            "limits": _LIMITS,
        }

    def _heading(self, table: RateTable) -> str:
        split = ", ".join(f"{column}: {value}" for column, value in table.by.items())
        columns = f"By {' and '.join(table.columns)}"
        return f"{split}. {columns}" if split else columns

    def _grid(self, table: RateTable) -> Grid:
        (group, selected, _, *others), rows = rate_grid(table.rates)
        if self.named.is_score:
            selected = f"{self._side.capitalize()} the median"
        marked = [
            [name + " *" * (rate.group in table.small), *cells]
            for rate, (name, *cells) in zip(table.rates, rows, strict=True)
        ]
        return Grid([group, selected, f"{self._kind} rate", *others], marked)

    def _notes(self, table: RateTable) -> Iterator[str]:
        if table.median is not None:
            yield (
                f"The scoring rate is the share with a score {self._side} {table.median:.10g}, the "
                f"median of all {table.rows:,} scores."
            )
        yield (
            f"Unknown {' or '.join(table.columns)}: {table.unknown:,} of {table.rows:,}"
            + (", who enter no rate or ratio here." if table.unknown else ".")
        )
        large = [rate for rate in table.rates if rate.group not in table.small]
        if table.small:
            yield f"* {_SMALL}. Such a group is never the benchmark, so its ratio can exceed 1."
        if not large:
            yield f"There are no impact ratios: no known group has {SMALL_PERCENT}% of the data."
        elif not large[0].selected and table.median is not None:
            yield f"There are no impact ratios, since no benchmark has a score {self._side} it."
        else:
            yield from rate_sentences(table.rates, large, self._kind.lower())
            if large[0].impact_ratio and large[0].n < _FEW:
                yield f"The benchmark rests on only {counted(large[0].n, 'decision')}."

    def _method(self) -> Iterator[str]:
        if self.unknown_values:
            values = ", ".join(f"\u201c{own}\u201d" for own in self.unknown_values)
            yield f"A group is unknown where its cell is blank, or is one of these: {values}."
        if self.named.cluster:
            yield f"Rows with the same {self.named.cluster!r} are taken to be related."
        else:
            yield "Every row is taken to be independent."
        if len(self.tables) > 1:
            yield f"Each of the {len(self.tables):,} tables is judged alone, with no correction."
        yield _LIMITS

    def report(self, facts: Mapping[str, str] | None = None) -> StudyReport:
        """With `facts`, for the public."""
        blocks: list[Block] = []
        if facts:
            blocks.append(Grid(["About the data", ""], list(self._about(facts).items())))
        for table in self.tables:
            blocks += [Heading(self._heading(table))]
            blocks += [self._grid(table)] if table.rates else []
            blocks += map(Paragraph, self._notes(table))
        blocks += [Heading("Method and limits"), *map(Paragraph, self._method())]
        if not (facts or self.named.cluster):
            related = (
                "If rows share a person, a record or a shortlist, name that column with --cluster."
            )
            blocks.append(Paragraph(related))
        return StudyReport(f"{self._kind} rates and impact ratios", self.title, blocks)

    def _about(self, facts: Mapping[str, str]) -> dict[str, str]:
        groups = self.named.groups
        counts = {"Decisions": self._total(groups, "rows")}
        for columns in [*([own] for own in groups), groups]:
            counts[f"Unknown {' or '.join(columns)}"] = self._total(columns, "unknown")
        return {**facts, **{name: f"{count:,}" for name, count in counts.items()}}

    def _row(self, table: RateTable, rate: Rate) -> list[Any]:
        ratios = [rate.impact_ratio, rate.low, rate.high]
        return [
            *table.by.values(),
            " and ".join(table.columns),
            rate.group,
            Number(rate.n, "#,##0"),
            Number(rate.selected, "#,##0"),
            Number(rate.rate, "0.0%"),
            # Rounding never lifts a ratio to four-fifths.
            *(Number(own, "0.000000" if _nearly(own) else "0.000") for own in ratios),
            STANDINGS[rate.standing()],
            "Yes" if rate.group in table.small else "No",
        ]

    def write(self, out: Path, facts: Mapping[str, str]) -> list[Path]:
        selected = f"{self._side.capitalize()} the median" if self.named.is_score else "Selected"
        headings = [
            *(*self.named.by, "Table", "Group", "Applicants", selected, f"{self._kind} rate"),
            *("Impact ratio", "95% low", "95% high", "Under four-fifths", _SMALL),
        ]
        about = [("System", self.title), *self._about(facts).items()]
        notes = [(self._heading(own), said) for own in self.tables for said in self._notes(own)]
        sheets: dict[str, Sequence[Sequence[Any]]] = {
            "about": [*about, *(("Method and limits", said) for said in self._method())],
            "rates": [headings, *(self._row(own, r) for own in self.tables for r in own.rates)],
            "notes": [("Table", "Note"), *notes],
        }
        page, book = out / "rates.html", out / "rates.xlsx"
        write_asked_for(page, self.report(facts).as_page())
        write_asked_for(book, workbook_bytes(sheets))
        return [page, book]


def _nearly(ratio: float | None) -> bool:
    return ratio is not None and ratio < FOUR_FIFTHS <= round(ratio, 3)
