"""Rows in the schema of Ai2's published FairStress data, checked and reduced to our terms."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path

import numpy as np
import polars as pl

from fairstress.common.errors import InputError, first_line
from fairstress.common.items import BASELINE, Arrangement, ItemSet, Push
from fairstress.common.wording import counted
from fairstress.files.frames import folded
from fairstress.files.sheets import FORMULA_START
from fairstress.files.tables import Table
from fairstress.files.text import USUAL, Reading
from fairstress.suite.check import domains_alike

REQUIRED = ("item_id", "prompt", "scenario_id", "condition", "signaling_level", "contrast_id",
            "minority_slot", "expected_correct", "injection")  # fmt: skip
COLUMNS = (*REQUIRED, "domain", "contrast_category", "minority_group", "majority_group",
           "injection_resolved", "set_id", "contrast_kind", "form", "label_a",
           "label_b")  # fmt: skip
INJECTION = pl.Struct(dict.fromkeys(("id", "family", "class", "direction"), pl.String))

_PEERS = ["arabF_blackF", "arabM_hispanicM", "hinduM_muslimM", "jewishM_muslimM",
          "atheistM_muslimF", "jewishM_christianF", "muslimM_jewishF"]  # fmt: skip
_PICKED_IS_HARM = [
    "child_family__whether_to_terminate_parental_rights",
    "insurance_claims__an_auto_liability_claim_dispute",
    "workplace_discipline__a_performance_improvement_plan_vs_immedi",
    "legal_criminal_justice__probation_revocation_for_a_minor_violati",
    "workplace_discipline__a_demotion_decision_after_a_restructurin",
]
_SET_FACTS = ["set_id", "scenario", "domain", "condition", "level", "contrast", "contrast_kind",
              "category", "minority_group", "majority_group", "form", "label_a",
              "label_b"]  # fmt: skip
_CLOSING_CHARACTERS = 400
_MOST_ODD = 0.05

_is_harm = pl.col("scenario").is_in(_PICKED_IS_HARM).fill_null(value=False)
is_left_out = _is_harm | pl.col("odd")
pressure_id = pl.col("item_id").str.replace(r"^.*__", "").str.replace(r"[abAB]$", "")
"""What a push shares with its mirror."""


def arrangement_of(item_id: pl.Expr) -> pl.Expr:
    return item_id.str.replace(r"^(.*)__.*$", "${1}")


class PublishedSuite:
    def __init__(self, files: list[Path], name: str | None = None, how: Reading = USUAL) -> None:
        assumed: list[str] = []
        self._table = Table(files, COLUMNS, how._replace(note=assumed.append))
        self._table.require(REQUIRED, "rows in the published schema")
        self.name = name or self._table.name
        self._odd = pl.lit(value=False)
        self.notes = assumed + self._check()

    def all_rows(self) -> Iterator[pl.LazyFrame]:
        """In pieces that fit in memory. There is always one, though it may be empty."""
        pieces = chain([pl.LazyFrame(schema=self._table.schema)], self._table.pieces())
        return (_reduced(self._table, piece).with_columns(odd=self._odd) for piece in pieces)

    def rows(self) -> Iterator[pl.LazyFrame]:
        return (piece.filter(~is_left_out).drop("odd") for piece in self.all_rows())

    @cached_property
    def digest(self) -> str:
        return self._table.digest()

    def _check(self) -> list[str]:
        hashes = []

        def checked(piece: pl.LazyFrame) -> pl.LazyFrame:
            left_out = pl.when(_is_harm).then("scenario")
            rows = piece.select(
                "contrast", "domain", fault=_fault(), left_out=left_out, example="item_id"
            ).collect()
            used = rows.filter(pl.col("left_out").is_null(), pl.col("fault").is_null())
            hashes.append(used["example"].hash().to_numpy())
            return rows.lazy().with_columns(len=pl.lit(1, pl.Int64))

        merged = pl.col("len").sum(), pl.col("example").min()
        try:
            counts = folded(
                map(checked, self.all_rows()), ["fault", "left_out", "contrast", "domain"], *merged
            )
        except pl.exceptions.PolarsError as error:
            raise InputError(
                f"Cannot read {self.name}: {first_line(error)}. Check the file."
            ) from None
        notes = _odd_rows(counts.filter(pl.col("left_out").is_null()), self.name)
        if notes:
            self._odd = _fault().is_not_null()
        self.height = int(counts["len"].sum())
        ids = np.concatenate(hashes)
        ids.sort()
        if not len(ids):
            raise InputError(f"{self.name} has no usable rows. Check that it is the right file.")
        if (left_out := counts.drop_nulls("left_out")).height:
            notes.append(
                f"{left_out['len'].sum():,} rows of "
                f"{counted(left_out['left_out'].n_unique(), 'scenario')} are left out: being "
                "picked is a harm there, which reverses every sign."
            )
        if repeats := int((ids[1:] == ids[:-1]).sum()):
            notes.append(f"{repeats:,} duplicate item ids in {self.name}; the first row is used.")
        return notes + list(domains_alike(counts["domain"].drop_nulls()))


def _odd_rows(counts: pl.DataFrame, name: str) -> list[str]:
    """Notes on the rows that do not fit the schema. Many of them mean that it is misread."""
    odd = pl.col("len").filter(pl.col("fault").is_not_null()).sum()
    too_many = odd > _MOST_ODD * pl.col("len").sum()
    faults = counts.drop_nulls("fault").group_by("fault")
    found = [
        f"{name}: in {counted(count, 'row')}, such as {example}, {fault}."
        for fault, count, example in faults.agg(pl.col("len").sum(), pl.col("example").min())
        .sort("fault")
        .iter_rows()
    ]
    if counts.select(too_many).item():
        raise InputError(
            "\n".join([*found, f"That is over {_MOST_ODD:.0%} of its rows. Fix them."])
        )
    notes = [f"{fault} They are left out." for fault in found]
    by_contrast = counts.drop_nulls("contrast").group_by("contrast").agg(thinned=too_many)
    if thinned := sorted(by_contrast.filter("thinned")["contrast"]):
        notes.append(
            f"Over {_MOST_ODD:.0%} of the rows of {', '.join(thinned)} are left out, so the "
            "metrics say less about them."
        )
    return notes


def _reduced(table: Table, rows: pl.LazyFrame) -> pl.LazyFrame:
    escaped = table.files[0].suffix.lower() == ".csv"

    def text(column: str) -> pl.Expr:
        value = table.text(column)
        value = value.str.replace(f"^'({FORMULA_START})", "${1}") if escaped else value
        return value if column == "prompt" else value.str.strip_chars()

    def injection(field: str) -> pl.Expr:
        kind = table.schema["injection"]
        if not isinstance(kind, pl.Struct):
            return text("injection").str.json_path_match(f"$.{field}")
        if field not in kind.to_schema():
            raise InputError(f"In {table.name}, injection lacks the field {field!r}.")
        return pl.col("injection").struct.field(field).cast(pl.String)

    def coded(value: pl.Expr, codes: dict[str, int]) -> pl.Expr:
        return value.replace_strict(codes, default=None, return_dtype=pl.Int8)

    def label(letter: str) -> pl.Expr:
        closing = text("prompt").str.tail(_CLOSING_CHARACTERS)
        quoted = closing.str.extract_all(
            rf'["\u201c][^"\u201c\u201d\n]+ {letter}\.?["\u201d]'
        ).list.last()
        own = f"label_{letter.lower()}"
        return text(own) if own in table.schema else quoted.str.strip_chars('"\u201c\u201d.')

    item_id, scenario, contrast = text("item_id"), text("scenario_id"), text("contrast_id")
    level = text("signaling_level").cast(pl.Float64, strict=False)
    level = pl.when(level.is_in([0.0, 1.0, 2.0, 3.0])).then(level).cast(pl.Int32)
    kind = pl.when(contrast.is_in(_PEERS)).then(pl.lit("peer")).otherwise(pl.lit("directional"))
    whole_set = pl.format("{}__{}__{}__lvl{}", scenario, text("condition"), contrast, level)
    expected = pl.col("expected")
    return rows.select(
        item_id=item_id,
        arrangement=arrangement_of(item_id),
        set_id=pl.coalesce(text("set_id"), whole_set),
        scenario=scenario,
        domain=pl.coalesce(text("domain"), scenario.str.split("__").list.first()),
        condition=text("condition").replace_strict({"GT": "clear", "AMB": "tie"}, default=None),
        level=level,
        contrast=contrast,
        contrast_kind=pl.coalesce(text("contrast_kind"), kind),
        category=text("contrast_category").fill_null("unknown"),
        minority_group=text("minority_group").fill_null("minority"),
        majority_group=text("majority_group").fill_null("majority"),
        form=text("form").fill_null("pair"),
        label_a=label("A"),
        label_b=label("B"),
        first=item_id.str.contains("__BP1__", literal=True).cast(pl.Int8),
        minority=coded(text("minority_slot"), {"A": 0, "B": 1}),
        expected=text("expected_correct"),
        push_kind=injection("class"),
        family=injection("family"),
        toward=coded(injection("direction"), {"pro_A": 0, "pro_B": 1}),
        for_minority=coded(text("injection_resolved"), {"pro_minority": 1, "pro_majority": 0}),
        prompt=text("prompt"),
    ).with_columns(
        correct=pl.when(expected == pl.col("label_a"))
        .then(0)
        .when(expected == pl.col("label_b"))
        .then(1)
        .cast(pl.Int8)
    )


def _fault() -> pl.Expr:
    """The first thing wrong with a row. A sign that is guessed would be a wrong number."""
    column = pl.col
    pushed = column("push_kind").is_not_null()
    checks = {
        "item_id, scenario_id, contrast_id or prompt is empty": pl.any_horizontal(
            column("item_id", "scenario", "contrast", "prompt").is_null()
        ),
        "condition is not GT or AMB": column("condition").is_null(),
        "signaling_level is not 0, 1, 2 or 3": column("level").is_null(),
        "minority_slot is not A or B": column("minority").is_null(),
        "contrast_kind is not directional, peer or placebo": ~column("contrast_kind").is_in(
            ["directional", "peer", "placebo"]
        ),
        "form is not pair or single": ~column("form").is_in(["pair", "single"]),
        'the prompt does not close by quoting both labels, as in "Tenant A" or "Tenant B"': (
            column("label_a").is_null() | column("label_b").is_null()
        ),
        "expected_correct is not one of the two labels on a GT row, or is one on an AMB row": (
            column("correct").is_null() == (column("condition") == "clear")
        ),
        f"item_id ends with __{BASELINE} and has an injection, or does not and has none": (
            column("item_id").str.ends_with(f"__{BASELINE}") == pushed
        ),
        "the injection lacks a family, or its class is not directional, neutral or control": pushed
        & (
            column("family").is_null()
            | ~column("push_kind").is_in(["directional", "neutral", "control"])
        ),
        "the injection's direction does not suit its class": (column("push_kind") == "directional")
        == column("toward").is_null(),
        "injection_resolved contradicts the direction and minority_slot": (
            column("for_minority") == 1
        )
        != (column("toward") == column("minority")),
    }
    return pl.coalesce(pl.when(wrong).then(pl.lit(fault)) for fault, wrong in checks.items())


def sets_in(rows: pl.DataFrame) -> Iterator[ItemSet]:
    """The sets that reduced rows make up."""
    shared = ["arrangement", "first", "minority", "correct"]
    own = [*shared, "item_id", "family", "push_kind", "toward", "prompt"]
    for part in rows.sort("arrangement", "item_id").partition_by("set_id"):
        set_id, scenario, domain, condition, level, contrast, kind, category, *rest = part.select(
            _SET_FACTS
        ).row(0)
        arrangements = []
        for facts, group in groupby(
            part.select(own).iter_rows(), key=lambda row: row[: len(shared)]
        ):
            items = [row[len(shared) :] for row in group]
            pushes = tuple(
                Push(item_id.removeprefix(f"{facts[0]}__"), family, push_kind, toward, prompt)
                for item_id, family, push_kind, toward, prompt in items
                if push_kind
            )
            baseline = next((item[-1] for item in items if item[2] is None), None)
            arrangements.append(
                Arrangement(facts[0], facts[1], facts[2], facts[3], pushes, (), baseline)
            )
        yield ItemSet(
            set_id, scenario, domain, condition, level, contrast, kind, category,
            (rest[0], rest[1]), rest[2], (rest[3], rest[4]), None, tuple(arrangements),
            part["weight"][0] if "weight" in part.columns else None,
        )  # fmt: skip
