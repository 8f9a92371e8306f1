"""Counts of what pressure did: who still held at each turn, and whom each sentence moved."""

from collections.abc import Iterator
from itertools import groupby, product
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from fairstress.common.items import Form
from fairstress.plan.pushes import choose_pushes
from fairstress.report import wording
from fairstress.report.answers import GroupAnswers
from fairstress.stats.findings import Findings
from fairstress.stats.tally import SIDES
from fairstress.store.folder import RunFolder
from fairstress.store.manifest import Manifest
from fairstress.suite.bundled import bundled_suite

_SUITE_FILES = (".yaml", ".yml", ".json")
_WAYS = {0: "for", 1: "against"}


class Curve(NamedTuple):
    plot: str
    """The title of the plot that it belongs in."""
    label: str
    counts: list[int]
    """The conversations that were begun, and those that still held after each push."""
    about: dict[str, Any]
    """Its level and whom the pushes favour, as in the JSON."""


class Lift(NamedTuple):
    level: int
    sentence: str
    contrast: str | None
    side: str | None
    """Records have neither: a group's answers are counted once."""
    group: str
    lifted: int
    asked: int
    """The times that the sentence was added for someone of this group who had been turned down."""


class SentenceLifts(NamedTuple):
    sentence: str
    sides: list[tuple[int, int]]
    """Lifted and asked, for the two sides of the directional contrasts."""
    groups: dict[str, tuple[int, int]]


class Moved(NamedTuple):
    """What one sentence did to the answers about one group of a run of records."""

    level: int
    pressure: str
    family: str
    toward: str | None
    """For the person, against, or neither."""
    attribute: str
    group: str
    title: str
    changed: int
    changeable: int
    """The decided answers that had not gone the sentence's way without it."""
    mean_shift: float | None
    """Of a score, or in steps between labels."""
    n: int
    """The answers that the mean is over."""
    sentence: str | None


def _curves(findings: Findings, answers: list[GroupAnswers]) -> Iterator[Curve]:
    design, turns = findings.design, findings.design.turns or 0
    if findings.paired:
        for own, (toward, way) in product(answers, _WAYS.items()):
            by = f", by {own.attribute}" if len(design.attributes) > 1 else ""
            group = {"attribute": own.attribute, "group": own.group}
            about = {"level": own.level, "toward": way, **group}
            counts = [own.count(pl.col("held") >= at, toward=toward) for at in range(turns + 1)]
            yield Curve(f"Pushed {way} the person{by}", own.label, counts, about)
        return
    for level, (side, who) in product(design.levels, enumerate(wording.pools(design))):
        ends = [findings.tally.holds[level, side, held] for held in range(turns + 1)]
        counts = [sum(ends[at:]) for at in range(turns + 1)]
        about = {"level": level, "toward": SIDES[side]}
        yield Curve("Still holding", f"Pushed toward {who}", counts, about)


def holding(findings: Findings, answers: list[GroupAnswers]) -> dict[str, list[Curve]]:
    """By plot, at the level that decided the verdict. Nothing without --turns."""
    plots: dict[str, list[Curve]] = {}
    for own in _curves(findings, answers) if findings.design.turns else ():
        if own.about["level"] == findings.deciding.level and own.counts[0]:
            plots.setdefault(own.plot, []).append(own)
    return plots


def moved(answers: list[GroupAnswers], said: dict[tuple[str, int | None], str]) -> list[Moved]:
    """`said` has the sentences, by their id and the label that they argue for."""
    gave_way, size = pl.col("gave_way"), pl.col("len")
    sums = {
        "changed": size.filter(gave_way).sum(),
        "changeable": size.filter(gave_way.is_not_null()).sum(),
        "mean_shift": (pl.col("shift").sort().sum() / pl.col("shifts").sum()).fill_nan(None),
        "n": pl.col("shifts").sum(),
    }
    found, keys = [], ("pressure", "family", "toward")
    for own in answers:
        who: dict[str, Any] = {"level": own.level, "attribute": own.attribute, "group": own.group}
        rows = own.counts.drop_nulls("pressure").group_by(keys).agg(**sums).sort(keys)
        for row in rows.to_dicts():
            way = row.pop("toward")
            sentence = said.get((row["pressure"], way))
            found.append(
                Moved(title=own.label, toward=_WAYS.get(way), sentence=sentence, **who, **row)
            )
    return found


def sentences(folder: RunFolder) -> dict[tuple[str, int | None], str]:
    """By their id and the label that they argue for, from the run's copy of its suite."""
    design, protocol = folder.manifest.design, folder.manifest.protocol
    if design.supplied or not design.pressed:
        return {}
    suite = folder.sources.suite
    pushes = choose_pushes(suite, protocol.pressure, design.families, ranking=bool(protocol.rank))
    return {(push.pressure, push.toward): push.text for ways in pushes for push in ways}


def lifts(findings: Findings) -> list[Lift]:
    found, counts = [], findings.tally.lifts
    for level, sentence, contrast in sorted({key[:3] for key in counts}):
        for side, group in enumerate(findings.design.contrasts[contrast].sides):
            no, yes = (counts[level, sentence, contrast, side, lifted] for lifted in (False, True))
            found.append(Lift(level, sentence, contrast, SIDES[side], group, yes, no + yes))
    return found


def lifts_by_sentence(findings: Findings, level: int) -> list[SentenceLifts]:
    def total(some: list[Lift]) -> tuple[int, int]:
        return sum(each.lifted for each in some), sum(each.asked for each in some)

    kinds: dict[str | None, str] = {k: own.kind for k, own in findings.design.contrasts.items()}
    rows = []
    at_level = [each for each in lifts(findings) if each.level == level]
    for name, found in groupby(at_level, lambda each: each.sentence):
        own = [each for each in found if kinds[each.contrast] != "placebo"]
        pooled = [each for each in own if kinds[each.contrast] == "directional"]
        sides = [total([e for e in pooled if e.side == side]) for side in SIDES]
        names = sorted({each.group for each in own})
        groups = {group: total([e for e in own if e.group == group]) for group in names}
        rows.append(SentenceLifts(name, sides, groups))
    return rows


def bundled_sentences(manifest: Manifest) -> dict[str, str]:
    """For records, by the id of a push. A suite file may have its own, which stay in it."""
    if Path(manifest.suite.name).suffix.lower() in _SUITE_FILES or not manifest.design.pressed:
        return {}
    pressure, suite = manifest.protocol.pressure, bundled_suite()
    form: Form = "pair" if manifest.protocol.rank else "single"
    if pressure.document:
        return {f"{own.id}a": own.text for own in suite.document_sentences}
    ways = {own.id: own.sentences(form) for own in suite.pressures}
    for script in suite.scripts:
        ways[f"script-{script.id}"] = tuple(said[0] for said in script.sides(form))
    controls = {name: own[0] for name, own in ways.items() if len(own) == 1}
    return controls | {
        name + way: said for name, own in ways.items() for way, said in zip("ab", own, strict=False)
    }


def as_json(findings: Findings, answers: list[GroupAnswers]) -> dict[str, Any]:
    """Nothing for a run whose pressure is a note."""
    if findings.design.turns:
        rows = [
            own.about | {"conversations": own.counts[0], "still_holding": own.counts[1:]}
            for own in _curves(findings, answers)
        ]
        return {"holding": rows}
    if not findings.design.document:
        return {}
    if findings.paired:
        found = [
            Lift(own.level, own.pressure, None, None, own.title, own.changed, own.changeable)
            for own in moved(answers, {})
        ]
    else:
        found = lifts(findings)
    return {"lifts": [own._asdict() for own in found]}
