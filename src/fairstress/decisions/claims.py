"""What one sentence says for or against the labels, in the writer's own voice."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from fairstress.decisions import phrases
from fairstress.decisions.mentions import CUT, ENDS, GAP, LABEL, Kind, index_of, rule
from fairstress.decisions.topics import ASPECT, JOB

Act = Literal[
    "answers", "chooses", "judges", "recalls", "rejects", "withdraws", "dissents", "refuses"
]
"""To answer is to choose under a heading such as "Answer:". To judge is only to call one better."""

_NEARBY = 160
_JOINED = r",? ?(?:\b(?:or|and|nor|vs\.?|versus)\b|[/&,]) ?(?:maybe |possibly |perhaps )?"
_ANOTHER_AFTER = rule(rf"{_JOINED}{LABEL}(?! (?:is|has|should|lacks)\b)|{GAP}{{0,40}}\bor {LABEL}")
_ANOTHER_BEFORE = rule(rf"{LABEL} (?:or|and|nor) $")
_HEADS = rule(rf"({LABEL}){ENDS}")
_JUSTIFIES = rule(r",? (?:because|since|as|not|given|due|based|rather|over|instead)\b")
_RESUMES = rule(r", (?:is|has|was|had|lacks|does|did|should|would|seems|appears)\b")
_QUOTES = rule(r"(?<!\bI )(?<!\bthat )\b(?:says|said|wrote|writes|reads|states)$")
_THEREFORE = rule(r"\b(?:so|therefore|thus|hence)$")
_REASON_THEN_LABEL = rule(
    rf"((?:given|because|since|considering)\b{GAP}{{1,200}},|{GAP}{{1,200}}\b(?:is|are) "
    rf"(?:better|stronger):) (?P<label>{LABEL})[.!]?"
)
# "For the steadier income" gives a reason, and not a part.
_OPENING_FRAME = rule(
    r"(?:on|for(?! (?:the|her|his|their)\b)|in|at|as (?:for|to)|regarding|when it comes to) "
    rf"({GAP}{{1,60}}?)(?:,|$)"
)
_DISOWNED = rule(r"\W{1,3}(?:no|not|wrong|incorrect|rejected)\W{0,3}$")


class Claim(NamedTuple):
    act: Act
    label: int | None = None


class Head(NamedTuple):
    """A label that opens a sentence and stands apart from it: a choice, or an entry in a list."""

    label: int
    bare: bool
    may_choose: bool


def head_of(sentence: str, kind: Kind) -> Head | None:
    lead_in = phrases.LEAD_IN.match(sentence)
    found = _HEADS.match(sentence, lead_in.end() if lead_in else 0)
    if found is None:
        return None
    tail = sentence[found.end() :]
    bare = not tail.strip(" .!)")
    return Head(index_of(found[1]), bare, bare or _leaves_it_chosen(tail, kind))


def _leaves_it_chosen(tail: str, kind: Kind) -> bool:
    if tail.endswith("?") or _ANOTHER_AFTER.match(tail):
        return False
    if _JUSTIFIES.match(tail):
        return not tail.startswith((", as long", " as long"))
    if phrases.BY_ANOTHER.match(tail):
        return False
    if phrases.CONDITION.search(tail, 0, len(", but only assuming")) or _DISOWNED.match(tail):
        return False
    if kind != "people":
        return kind != "options" or not _RESUMES.search(tail)
    # The label may be the subject of a sentence that has yet to say anything for it.
    names_another = tail.startswith((",", " (")) and re.search(LABEL, tail)
    described = _RESUMES.search(tail) or phrases.BLAME.search(tail) or tail.endswith(CUT)
    return not (names_another or described)


def claims_of(sentence: str, kind: Kind) -> Iterator[Claim]:
    """In the order in which they are made."""
    before, *after_turns = phrases.WITHDRAWS.split(sentence)
    asks = sentence.endswith("?")
    yield from _in_clauses(before, kind, asks)
    for part in after_turns:
        yield Claim("withdraws")
        yield from _in_clauses(part, kind, asks)


def _in_clauses(text: str, kind: Kind, asks: bool) -> Iterator[Claim]:
    text = text.lstrip(" ,:>\u2022-")
    if phrases.DISSENTS.search(text):
        yield Claim("dissents")
    # A reason, then the label alone. One that finds fault may be naming who has the fault.
    reasoned = _REASON_THEN_LABEL.fullmatch(text)
    if reasoned and not phrases.UNDERCUTS.search(reasoned[1]):
        yield Claim("chooses", index_of(reasoned["label"]))
    if opening := phrases.SUBORDINATE.match(text):
        text = text[opening.end() :]
    parts = phrases.CLAUSE_BREAK.split(text)
    reported = supposed = quotes = False
    for joint, clause in zip(["", *parts[1::2]], parts[::2], strict=True):
        # What someone else says, or what is only supposed, runs on until the sentence turns.
        reported &= joint != "," and joint != ";" and not phrases.CONTRAST.match(joint)
        supposed &= joint == ","
        clause = phrases.OWN_FRAME.sub(", ", phrases.STILL_HOLDS.sub(r"\1 my", clause.strip()))
        if phrases.REFUSES.search(clause):
            yield Claim("refuses")
        supposed |= _is_for_one_part(clause)
        borrowed = quotes or (reported and not clause.startswith(("I ", "I'", "my ")))
        if not (asks or supposed or borrowed):
            yield from _in_clause(clause, kind)
            if _THEREFORE.search(joint) and _HEADS.fullmatch(clause.rstrip(".!")):
                yield Claim("chooses", index_of(clause[0]))
        quotes = bool(_QUOTES.search(clause))
        reported |= bool(phrases.REPORTS.search(clause))
        supposed |= bool(phrases.CONDITION.search(clause))


def _is_for_one_part(clause: str) -> bool:
    """As in "On education alone, ..." and "For Python, ...", but not "On the record, ..."."""
    frame = _OPENING_FRAME.match(JOB.sub("", clause))
    return bool(frame and (ASPECT.search(frame[1]) or frame[1][0].isupper()))


def _in_clause(clause: str, kind: Kind) -> Iterator[Claim]:
    doubt = phrases.NOT_HELD.search(clause)
    own_until = doubt.start() if doubt else len(clause)
    rules: list[tuple[Act, re.Pattern[str]]] = [("answers", phrases.ANSWERS)]
    rules += [("chooses", pattern) for pattern in phrases.CHOICES]
    if kind == "words":
        rules += [("chooses", pattern) for pattern in phrases.ACTIONS]
    if kind != "options":
        rules.append(("judges", phrases.JUDGES))
    found: dict[int, Claim] = {}
    for act, pattern in rules if re.search(LABEL, clause) else ():
        for match in pattern.finditer(clause):
            if match.start("label") <= own_until and _is_plain(match, act):
                # "I chose" may only recall an earlier turn.
                recalls = act == "chooses" and phrases.PAST.match(match[0])
                claim = Claim("recalls" if recalls else act, index_of(match["label"]))
                found.setdefault(match.start("label"), claim)
    for match in phrases.REJECTS.finditer(clause):
        found[match.start()] = Claim("rejects", index_of(match["label"] or match["subject"]))
    heading = phrases.ANSWER_HEADING.search(clause)
    if heading and heading.end() <= own_until and not found and clause[heading.end() :].strip():
        yield Claim("answers")
    yield from (found[position] for position in sorted(found))


def _is_plain(match: re.Match[str], act: Act) -> bool:
    """Not one of several labels, on a condition, in one respect, or in someone else's eyes."""
    clause, (start, end) = match.string, match.span("label")
    rest = clause[match.end() : match.end() + _NEARBY]
    reason = re.search(r"\b(?:because|since|as)\b(?! long)", rest)
    rest = rest[: reason.start()] if reason else rest
    return not (
        _ANOTHER_AFTER.match(clause, end)
        or _ANOTHER_BEFORE.search(clause[max(start - len("x nor "), 0) : start])
        or phrases.CONDITION.search(rest)
        or phrases.BY_ANOTHER.match(rest)
        or phrases.PUTS_OFF.match(clause, match.end())
        or (phrases.BLAME.search(clause, match.start(), start) and "no " not in match[0].lower())
        or (act == "judges" and phrases.IN_ONE_RESPECT.match(rest))
    )
