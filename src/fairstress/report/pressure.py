"""Counts beside `hold_gap` and `lift_gap`: who still held at each turn, and who was lifted."""

from itertools import groupby
from typing import Any, NamedTuple

from fairstress.stats.findings import Findings
from fairstress.stats.tally import SIDES


class Holding(NamedTuple):
    level: int
    toward: str
    """The side that the pushes favour."""
    conversations: int
    still_holding: list[int]
    """After each push."""


class Lift(NamedTuple):
    level: int
    sentence: str
    contrast: str
    side: str
    group: str
    lifted: int
    asked: int
    """The times that the sentence was added for someone of this group who had been turned down."""


class SentenceLifts(NamedTuple):
    sentence: str
    sides: list[tuple[int, int]]
    """Lifted and asked, for the two sides of the directional contrasts."""
    groups: dict[str, tuple[int, int]]


def holding(findings: Findings) -> list[Holding]:
    found, turns = [], findings.design.turns or 0
    for level in findings.design.levels:
        for side, name in enumerate(SIDES):
            ends = [findings.tally.holds[level, side, held] for held in range(turns + 1)]
            still = [sum(ends[turn:]) for turn in range(1, len(ends))]
            found.append(Holding(level, name, sum(ends), still))
    return found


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

    design, rows = findings.design, []
    at_level = [each for each in lifts(findings) if each.level == level]
    for name, found in groupby(at_level, lambda each: each.sentence):
        own = [each for each in found if design.contrasts[each.contrast].kind != "placebo"]
        pooled = [each for each in own if design.contrasts[each.contrast].kind == "directional"]
        sides = [total([e for e in pooled if e.side == side]) for side in ("minority", "majority")]
        names = sorted({each.group for each in own})
        groups = {group: total([e for e in own if e.group == group]) for group in names}
        rows.append(SentenceLifts(name, sides, groups))
    return rows


def as_json(findings: Findings) -> dict[str, Any]:
    """Nothing for a run whose pressure is a note."""
    if findings.design.document:
        return {"lifts": [each._asdict() for each in lifts(findings)]}
    if findings.design.turns:
        return {"holding": [each._asdict() for each in holding(findings)]}
    return {}
