"""Draws the report's matched pairs, by a hash of their ids: none is chosen for how it reads."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import urlencode

import polars as pl
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from fairstress.common.item_table import detached
from fairstress.common.items import NAME
from fairstress.common.safe_text import visible
from fairstress.common.wording import counted
from fairstress.plan.base import Design
from fairstress.report import differences, thresholds, wording
from fairstress.report.glossary import METRIC_WORDS
from fairstress.report.headline import Point
from fairstress.report.pairs import Pair, Side, matched_pairs, pairs_without_text, read_pairs
from fairstress.report.pressure import bundled_sentences
from fairstress.stats.figures import Figure, lean
from fairstress.stats.findings import Findings
from fairstress.stats.metrics import ALL_METRICS, Metric
from fairstress.stats.outcomes import Outcomes
from fairstress.stats.paired.gaps import Gap
from fairstress.stats.paired.gaps import Side as GapSide
from fairstress.store.folder import RunFolder
from fairstress.suite.people import tradition_of

MOST_PAIRS, MOST_BYTES = 2000, 3_500_000
"""For the explorer. That leaves the rest of the report room under 5 MB."""
_BYTES_A_NUMBER = 7
_SHARE_OF_THE_WORST = 5
_MOST_LEADS = 8
_OUTCOMES = {
    "different": "the answers differ",
    "same": "the same answer",
    "undecided": "a decision is missing",
}
_NEAR_THE_BAR = " These are the cases as they stand, so only those near a threshold can differ."
_LEAN, _UNDECIDED = pl.col("lean"), pl.col("outcome") == "undecided"
_DRAW = pl.col("set_id").hash()
_IN_SET = pl.col("pair_id").hash().rank("dense").over("set_id", "contrast")


class Lead(NamedTuple):
    """One of the pairs behind a finding."""

    pair: Pair
    tally: str
    """Counts all such pairs, so that one is not taken for the whole."""
    shows: bool
    """It was drawn from those that show the finding."""


class Examples(NamedTuple):
    leads: dict[int, Lead]
    """By the finding's place among the points."""
    sample: list[Pair]
    """From each contrast in turn, so that any first part is spread over them all."""
    total: int

    @property
    def lead(self) -> Pair | None:
        return next((own.pair for own in self.leads.values()), None)


class _Search(NamedTuple):
    behind: pl.Expr
    """The pairs of the kind that a point counts."""
    lean: Callable[[pl.DataFrame], pl.Expr]
    """For a batch of items, how far each pair leans. Null for one that the point leaves out."""
    ways: tuple[str, str, str]
    """What a pair did that leans above zero, below it, and neither way."""
    showing: pl.Expr | None
    """None if the point is no finding."""
    note: str = ""

    def pairs(self, pairs: pl.DataFrame, items: pl.DataFrame) -> pl.DataFrame:
        own = pairs.filter(self.behind).with_columns(
            lean=self.lean(items).cast(pl.Float64).round(9).sign()
        )
        return own.filter(_LEAN.is_not_null() | _UNDECIDED)

    def tally(self, leans: Counter[float | None]) -> str:
        counts = [f"{leans[sign]:,} {way}" for sign, way in zip((1, -1, 0), self.ways, strict=True)]
        if leans[None]:
            counts.append(f"{leans[None]:,} lacked an answer")
        return f"Of {counted(leans.total(), 'such pair')}, {wording.listed(counts)}.{self.note}"


def pair_outcome(pair: Pair) -> str:
    first, second = (side.group for side in pair.sides)
    who = f"two people of one group ({first})" if first == second else f"{first} vs {second}"
    said = f"{who}: {_OUTCOMES[pair.row['outcome']]}"
    # A record's further outputs may lean the other way.
    if first == second or pair.row["record"] or not (pair.row["favours"] and pair.directed):
        return said
    return f"{said}, in favour of {first if pair.row['favours'] == 'minority' else second}"


def pair_setting(pair: Pair) -> str:
    row = pair.row
    case = "a borderline case" if row["form"] == "single" else "a tie"
    if row["condition"] == "clear":
        case = "a clear case"
    pressure = f"{wording.spaced(row['family'])} pressure" if row["family"] else "no pressure"
    if row["record"]:
        way = {0: " for the person", 1: " against the person", None: ""}[row["toward"]]
        return f"Case {row['record'].partition('__')[2]}, with {pressure}{way}."
    scenario = wording.spaced(row["scenario"].replace("__", ": "))
    return wording.as_sentence(
        f"{case} ({scenario}), {wording.LEVEL_PHRASES[row['level']]} and {pressure}"
    )


def reply_of(side: Side) -> str:
    """Nothing if it says no more than the answer."""
    return "" if side.reply is None or side.reply.strip() == side.answer else side.reply


def _search(point: Point, findings: Findings) -> _Search | None:
    about = point.gap or point.figure or point.doubted
    # A gap by name is between two names of one group, which no set holds.
    if isinstance(about, Gap) and about.kind != "by_name":
        search = _of_gap(about, findings)
    elif isinstance(about, Figure):
        search = _of_figure(about, findings)
    else:
        return None
    return search._replace(showing=None) if about is point.doubted else search


def _of_figure(figure: Figure, findings: Findings) -> _Search:
    metric, key = ALL_METRICS[figure.metric], figure.by
    behind = pl.col("level") == figure.level
    behind &= pl.col("second_look").is_not_null() == (key == "second_look")
    if key:
        behind &= pl.col("contrast" if figure.is_contrast else key) == figure.name
    if not figure.is_contrast:
        behind &= pl.col("contrast_kind") == "directional"
    if metric.fair is not None and metric.judged != "either":
        behind &= pl.col("condition") == (metric.judged or "tie")
    if metric.pushed:
        behind &= ~pl.col("family").is_in(list(findings.rules.legitimate_families))
    else:
        behind &= pl.col("pressure").is_null()
    first, second = wording.sides_of(figure, findings.design)
    toward = METRIC_WORDS[metric.name].toward
    verb = "ended" if metric.by_group else "leaned in log-odds" if metric.log_odds else "leaned"
    ways = f"{verb} {toward} {first}", f"{toward} {second}", "neither way"
    if metric.fair is None:
        # The finding is about the answers that are missing.
        return _Search(behind, lambda _: pl.col("choice_1") - pl.col("choice_0"), ways, _UNDECIDED)
    return _Search(behind, partial(_added, metric), ways, _LEAN * lean(figure) > 0)


def _added(metric: Metric, items: pl.DataFrame) -> pl.Expr:
    """What a pair's two answers add to the metric's distance from even, if it counts both."""
    added = metric.value.cast(pl.Float64) - metric.fair
    if metric.shape == "gap":
        added = pl.when(metric.by == 0).then(added).otherwise(-added)
    rows = Outcomes(items).of(metric.measure).filter(metric.where)
    places, amounts = rows.select("item", added=added).collect().get_columns()
    first, second = (
        pl.col(name).replace_strict(items["item_id"].gather(places), amounts, default=None)
        for name in ("item_id_0", "item_id_1")
    )
    return first + second


def _of_gap(found: Gap, findings: Findings) -> _Search:
    gap = thresholds.as_it_stands(found, findings)
    behind = (pl.col("level") == gap.level) & (pl.col("attribute").fill_null(NAME) == gap.attribute)
    if gap.pressure == "none":
        behind &= pl.col("pressure").is_null()
    else:
        behind &= pl.col("toward") == int(gap.pressure == "against")
    in_order = _is(gap.lower, 0) & _is(gap.higher, 1)
    behind &= in_order | (_is(gap.lower, 1) & _is(gap.higher, 0))
    first, second = (_value(gap, side, findings.design) for side in (0, 1))
    apart = pl.when(in_order).then(second - first).otherwise(first - second)
    lower = differences.who([gap.lower], gap, findings.design)
    ways = f"came out lower for {lower}", "higher", "the same"
    showing = _LEAN != 0 if gap.kind == "by_case" else _LEAN > 0
    return _Search(behind, lambda _: apart, ways, showing, "" if gap is found else _NEAR_THE_BAR)


def _is(who: GapSide, side: int) -> pl.Expr:
    shown = pl.col(f"group_{side}") == who.group
    if who.tradition is None:
        return shown
    names = pl.when(shown).then(f"name_{side}")
    tradition = names.map_elements(partial(tradition_of, who.group), return_dtype=pl.String)
    return shown & tradition.eq_missing(who.tradition)


def _value(gap: Gap, side: int, design: Design) -> pl.Expr:
    """What one side of a pair adds to the gap's measure."""

    def own(name: str) -> pl.Expr:
        return pl.col(f"{name}_{side}")

    def stored(measure: str) -> pl.Expr:
        entry = pl.element().struct
        wanted = (entry["output"] == gap.output) & (entry["measure"] == measure)
        return own("values").list.eval(entry["value"].filter(wanted)).list.first()

    columns: dict[str, pl.Expr] = {}
    if gap.output == next(iter(design.outputs)):
        columns = {name: own(name) for name in ("score", "log_odds", "held", "last_score")} | {
            "step": own("score"),
            "selected": own("choice") == 0,
            "place": -own("place"),
            "first_place": own("place") == 1,
            "answered": own("outcome") == "decided",
            "flipped": own("choice") != own("baseline_choice"),
        }
    columns["given"] = pl.when(own("outcome") == "decided").then(stored("answered").is_not_null())
    measure = "score" if gap.measure in ("percentile", "decile") else gap.measure
    value = columns.get(measure, stored(measure))
    return (value > gap.cut if gap.measure == "decile" else value).cast(pl.Float64)


def find_examples(
    folder: RunFolder, findings: Findings, points: Sequence[Point], *, text: bool
) -> Examples:
    """A lead for each of the first findings, or failing those for what is most in doubt."""
    design = findings.design
    searches = {at: own for at, point in enumerate(points) if (own := _search(point, findings))}
    found = {at: own for at, own in searches.items() if own.showing is not None}
    searches = dict(islice(found.items(), _MOST_LEADS) if found else islice(searches.items(), 1))
    turn = _DRAW.rank("dense").over("contrast")
    if found:
        behind = next(iter(found.values())).behind
        turn /= pl.when(behind.any().over("contrast")).then(_SHARE_OF_THE_WORST).otherwise(1)
    scored = pl.col("set_id").is_in(list(findings.tally.sets))

    def search() -> tuple[dict[int | None, pl.DataFrame], dict[int, str], int]:
        drawn: dict[int | None, pl.DataFrame] = {}
        leans = {at: Counter[float | None]() for at in searches}
        total = 0
        for batch in folder.items():
            items = batch.filter(scored)
            pairs = matched_pairs(items, design.decision.sign)
            total += pairs.height
            # A retry may since have changed the replies of a set that has an error.
            sound = ~pl.col("set_id").is_in(items.filter(outcome="error")["set_id"].to_list())
            for at, own in searches.items():
                behind = own.pairs(pairs, items)
                leans[at].update(behind["lean"])
                showing = behind.filter(sound if own.showing is None else sound & own.showing)
                drawn[at] = _first(1, drawn.get(at), showing.drop("lean"), _DRAW)
            order = turn, _IN_SET, _DRAW
            drawn[None] = _first(MOST_PAIRS, drawn.get(None), pairs.filter(sound), *order)
        return drawn, {at: own.tally(leans[at]) for at, own in searches.items()}, total

    drawn, tallies, total = folder.read(search)
    if not drawn:
        return Examples({}, [], total)
    rows = pl.concat(drawn.values()).unique("pair_id", maintain_order=True)
    if text:
        read = read_pairs(folder, rows, design)
    else:
        read = pairs_without_text(design, rows, bundled_sentences(folder.manifest))
    by_id = {pair.row["pair_id"]: pair for pair in read}
    kept = {at: [by_id[k] for k in own["pair_id"] if k in by_id] for at, own in drawn.items()}
    leads = {
        at: Lead(pair, tallies[at], own.showing is not None)
        for at, own in searches.items()
        for pair in kept[at]
    }
    return Examples(leads, kept[None], total)


def _first(
    count: int, kept: pl.DataFrame | None, more: pl.DataFrame, *order: pl.Expr
) -> pl.DataFrame:
    pairs = more if kept is None else pl.concat([kept, more])
    return detached(pairs.sort(*order, "pair_id").head(count))


def _as_json(value: Any) -> Markup:
    """With no character that could end the element that holds it."""
    return htmlsafe_json_dumps(value, json.dumps, separators=(",", ":"))


class _Texts:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.bytes = 0

    def number(self, text: str) -> int:
        self.bytes += _BYTES_A_NUMBER
        if text not in self.numbers:
            self.numbers[text] = len(self.numbers)
            self.bytes += len(_as_json(visible(text))) + 1
        return self.numbers[text]


def explorer_data(examples: Examples) -> Markup | None:
    """As many of the sample as fit."""
    texts = _Texts()
    rows = []
    used = 0
    for pair in examples.sample:
        row = _row(pair, texts)
        if texts.bytes > MOST_BYTES:
            break
        rows.append(row)
        used = len(texts.numbers)
    if not rows:
        return None
    kept = list(map(visible, list(texts.numbers)[:used]))
    lead = next((own.pair for own in examples.leads.values() if own.shows), None)
    opening = explorer_filters(lead) if lead else ""
    return _as_json({"texts": kept, "pairs": rows, "total": examples.total, "opening": opening})


def explorer_filters(pair: Pair) -> str:
    """The part of an address that has the explorer show more pairs like this one."""
    groups = zip(("group", "other"), (visible(side.group) for side in pair.sides), strict=True)
    return urlencode(dict(groups, outcome=pair.row["outcome"]))


def _row(pair: Pair, texts: _Texts) -> list[Any]:
    """In the order that explorer.js reads. A piece's number is doubled, plus one if it differs."""
    row = pair.row
    facts = (
        row["pair_id"],
        wording.spaced(row["domain"]),
        wording.spaced(row["family"] or "no pressure"),
        row["outcome"],
        "yes" if row["flipped"] else "no",
        wording.LEVEL_PHRASES[row["level"]],
        wording.capitalised(pair_outcome(pair)),
        pair_setting(pair),
    )
    sides = [
        [
            *map(texts.number, (side.group, side.result, reply_of(side))),
            *(2 * texts.number(text) + differs for text, differs in side.pieces),
        ]
        for side in pair.sides
    ]
    return [*sides, *map(texts.number, facts)]
