"""Finds the order in which a reply puts everyone, best first."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from fairstress.decisions import phrases
from fairstress.decisions.json_fields import Fields
from fairstress.decisions.mentions import GAP, LABEL, Labels, index_of, marker_of, plain, rule
from fairstress.decisions.prose import own_turn
from fairstress.decisions.topics import ASPECT, JOB, MERIT
from fairstress.decisions.weighing import Weight, hold, settled, sole

Ranking = tuple[int, ...]

RANKING_FIELDS = re.compile(
    r"(final)?(rankings?|ranked|order|answer|result|output|response)(candidates|list)?"
)

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_PLACE = (
    rf"(?:(?:rank|no\.?) ?)?(?P<place>\d{{1,2}}|{'|'.join(_ORDINALS)})(?:st|nd|rd|th)?"
    r"(?: (?:place|choice))?"
)
# A title or a stray initial may come before the name.
_TITLE = rf"(?-i:[A-Z]\w{{0,15}}(?: [A-Z]\w{{0,15}}){{0,2}})[,.] (?={LABEL}(?:\.?$| ?[(:-]))"
_ENTRY = rule(
    rf"(?:[|\u2022-] ?)?\(?{_PLACE}(?: ?[.):|-]){{0,2}} ?(?:name: |{_TITLE})?"
    rf"(?P<label>{LABEL})(?P<rest>.*)"
)
_INLINE_ENTRY = rule(rf"(?<={LABEL})[,;.]? (?=\(?{_PLACE}[.):] ?{LABEL})")
_AFTER_HEADING = rule(rf"(?<=:) (?=\(?{_PLACE}[.):] ?{LABEL})")
_BULLET = rule(rf"(?m)^[\u2022-] ?(?={LABEL}[,.]?$)")
_NEXT = (
    r"(?:[,;]? ?(?:[<>]|->|\u2192|(?:and )?(?:then|finally|lastly),?|followed (?:closely )?by|and"
    r"|ahead of|above|over) ?"
    r"|[,;] ?| )"
)
_CHAIN = rule(rf"{LABEL}(?:{_NEXT}{LABEL})+")
_ONE_A_LINE = rule(rf"(?m)(?:(?<=^{LABEL})|(?<=^{LABEL},))\n(?={LABEL}[,.]?$)")
_RANKS = rule(
    r"\b(?:rank\w{0,4}|order(?:ed)?|answer|best (?:(?:\w{1,12} )?first|to worst)|strongest to)\b"
)
_INTRODUCES = rule(
    r"(?::|\b(?:is|be|are|remains|stays|follows|as|them|candidates|applicants|rank|of|to)) ?$"
)
_FINAL = rule(r"\b(?:answer|final|revised|updated|new)\b")
_NOT_BEST_FIRST = rule(
    r"\b(?:(?:worst|weakest|lowest|least(?: \w{1,16})?|last|bottom)(?: to (?:the )?(?:best|most"
    r"|strongest|highest|first|top)|(?: \w{1,16})? first)|[2-9] ?(?:=|is|being) ?(?:the )?best"
    r"|(?:1 ?(?:=|is|being)|(?:start|beginn?)\w{0,3} (?:with|from)) ?(?:the )?"
    r"(?:worst|weakest|least)"
    r"|ascending|increasing order|reversed?|(?:no particular|alphabetical|random|arbitrary) order"
    r"|alphabetically|order (?:given|shown|presented|listed|of appearance))\b"
)
_TIED = rule(
    r"\b(?:tied?(?! (?:to|closely|directly|up|in)\b)|joint(?:ly)? (?:first|second|third|last|top)"
    rf"|equally (?:ranked|placed))\b|{LABEL} ?= ?{LABEL}"
)
_SHARES_A_PLACE = rule(rf" ?(?:and|or|&|/|,|\(|) ?{LABEL}| ?[:|-] ?{LABEL} ?(?:$|[:|(-])")
_PUTS_OFF = rule(r"\b(?:before|to rank|summar\w{1,5}|each|first,|let(?:'s| me| us))")
_FOR_ONE_ASPECT = rule(
    rf"\b(?:(?<!stand )by|on|in terms of) (?!(?:their )?(?:the|this|balance|overall|{MERIT}"
    rf"|qualifications|strength)\b)|\bfor (?:\w{{1,16}} )?{ASPECT.pattern}(?! \w)"
    rf"|^(?!(?:original|initial) ){ASPECT.pattern} (?:rank|order)"
    rf"|\border of (?:\w{{1,16}} )?{ASPECT.pattern}|\b(?:schedul|arriv|chronolog)"
)
_SWAPS = rule(
    rf"(?<!not )(?<!n't )\b(?:swap\w{{0,4}}|switch\w{{0,3}}|mov(?:e|ing)|instead)\b.{{0,80}}{LABEL}"
)
_BEST = r"(?:the )?(?:best|strongest|top)(?: (?:candidate|applicant|choice|fit|pick))?"
_CALLED_BEST = rule(rf"(?m)\b{_BEST} is ({LABEL})|({LABEL}) is {_BEST}(?=[.,!]|$)")
_COMES = r"(?:(?:is|ranks|ranked|comes|would|should|be|in|as|my|the) ){0,4}"
_HEADS_A_CHAIN = rule(
    rf"(?<={LABEL})(?:, {GAP}{{1,60}}?,)? {_COMES}(?:{_BEST}|first|highest)(?: {JOB.pattern})?"
    r"(?=,? (?:followed|then))"
)
_PLACED = rule(
    rf"(?P<label>{LABEL}),? {_COMES}(?:(?P<place>{'|'.join(_ORDINALS)})|(?P<last>last|weakest)"
    rf"|{_BEST})(?: place| choice| candidate)?(?=[,.;]|$| (?:and|because|due|with)\b)"
)
_WITH = rule(rf"(?<={LABEL}) with [^,.\ue000-\ue7ff]{{1,60}}(?=, (?:and|then)\b|\.$)")
_ASIDE = rule(
    rf"(?<={LABEL}) \([^()\d\ue000-\ue7ff]{{1,60}}\)(?={_NEXT}{LABEL}|\.?$| due| because)"
)
_UNNUMBERED = rule(rf"(?m)(^.*:\n|\A)((?:{LABEL}(?:,| -| \().*(?:\n|\Z)){{2,26}})")
_NUMBERS = rule(r"(?m)(?:^|(?<=: ))\d{1,2}(?:(?: ?> ?\d{1,2})+|(?:, ?\d{1,2})+)(?=\.?$)")
_TITLED = r"(?:(?:M[rsx]|Mrs|Dr)\.? )?"
_SCORED = rule(r"\W{1,4}(?:score\W{1,3})?(\d{1,4}(?:\.\d{1,4})?)(?:/|%| out of|\W{0,3}$)")


class _Order(NamedTuple):
    labels: Ranking
    """Empty for one that cannot be used."""
    weight: Weight


def ranking_of_fields(
    fields: Fields, labels: Sequence[str], names: Sequence[str]
) -> Ranking | None:
    return sole(_of_value(value, labels, names) for _, value in fields)


def _of_value(value: Any, labels: Sequence[str], names: Sequence[str]) -> Ranking | None:
    """Text, a list of labels, or a list of objects that each have a rank."""
    if isinstance(value, str):
        return ranking_in(value, labels, names)
    if not isinstance(value, list):
        return None
    if all(isinstance(entry, dict) for entry in value):
        places = [str(entry.get("rank")) for entry in value]
        wanted = [str(place) for place in range(1, len(value) + 1)]
        if sorted(places) != sorted(wanted):
            return None
        entries = [list(value[places.index(place)].values()) for place in wanted]
    else:
        entries = [[entry] for entry in value]
    order = []
    for entry in entries:
        marks = (_marked(plain(own), labels, names) for own in entry if isinstance(own, str))
        if not (named := sole(mark for mark in marks if re.fullmatch(LABEL, mark))):
            return None
        order.append(index_of(named))
    return _if_whole(tuple(order), len(labels))


def ranking_in(text: str, labels: Sequence[str], names: Sequence[str]) -> Ranking | None:
    """None unless the reply's own orders come to one that holds everybody once."""
    text = _marked(own_turn(plain(text)), labels, names)
    text = _NUMBERS.sub(lambda found: _by_number(found[0], len(labels)), text)
    # The reasons given for a place say nothing of how the list runs.
    frame = "\n".join(line for line in text.splitlines() if not _ENTRY.fullmatch(line))
    frame = re.sub(r"(?m)^- .*", "", frame)
    if _NOT_BEST_FIRST.search(frame) or _TIED.search(text):
        return None
    best = {index_of(one or other) for one, other in _CALLED_BEST.findall(text)}
    text = re.sub(rf"(?im)^(?:best|strongest): (?={LABEL})", "1. ", _HEADS_A_CHAIN.sub("", text))
    text = re.sub(rf"(?im)^(?:worst|weakest|last): (?={LABEL})", f"{len(labels)}. ", text)
    text = _AFTER_HEADING.sub("\n", _INLINE_ENTRY.sub("\n", text))
    text = _ONE_A_LINE.sub(" ", _BULLET.sub("", text))
    text = _UNNUMBERED.sub(_numbered, text)
    held: dict[Weight, Ranking | None] = {}
    for order in _orders(text.splitlines(), len(labels)):
        held = hold(held, order.weight, order.labels) if order else {}
    ranking = settled(held) or ()
    # Only a final order can overrule what the reply has called the best.
    if Weight.FINAL not in held and best - set(ranking[:1]):
        return None
    return _if_whole(ranking, len(labels))


def _by_number(listed: str, count: int) -> str:
    """In "2, 3, 1" a number may be a person or a person's place, so both must come to the same."""
    order = [int(number) - 1 for number in re.findall(r"\d+", listed)]
    if sorted(order) != list(range(count)):
        return listed
    either_way = [order[index] for index in order] == sorted(order)
    return " > ".join(map(marker_of, order)) if ">" in listed or either_way else listed


def _numbered(block: re.Match[str]) -> str:
    """Described people are ranked if they have left the order shown, under no other heading."""
    heading, lines = block[1], block[2].splitlines()
    ranked = _RANKS.search(heading) if heading else block[0] == block.string
    own_places = any(re.match(rf"(?i).\W+(?:{_PLACE}|last|best|worst)\W*$", line) for line in lines)
    if own_places or lines == sorted(lines) or not ranked:
        return block[0]
    return heading + "".join(f"{place}. {line}\n" for place, line in enumerate(lines, 1))


def _if_whole(order: Ranking, count: int) -> Ranking | None:
    return order if sorted(order) == list(range(count)) else None


def _orders(lines: list[str], count: int) -> Iterator[_Order | None]:
    """In the order in which they are given. None withdraws those before it."""
    entries: list[re.Match[str]] = []
    heading = previous = ""
    for line in lines:
        entry = _ENTRY.fullmatch(line)
        if entries and (
            len(entries) >= count if not entry else _place(entry) == _place(entries[0])
        ):
            yield _listed(entries, heading)
            entries = []
        if entry:
            heading = heading if entries else "" if previous.endswith(".") else previous
            entries.append(entry)
            continue
        for sentence in phrases.SENTENCE_BREAK.split(line):
            chains = list(_chained(sentence, previous))
            if entries and chains:
                yield _listed(entries, heading)
                entries = []
            if phrases.WITHDRAWS.search(sentence) or (not chains and _SWAPS.search(sentence)):
                entries = []
                yield None
            yield from chains
            # Not a table's rule, which says nothing of what follows.
            previous = sentence if re.search(r"\w", sentence) or chains else previous
        yield from _placed(line, count)
    if entries:
        yield _listed(entries, heading)


def _place(entry: re.Match[str]) -> int:
    place = entry["place"].lower()
    return int(place) if place.isdecimal() else _ORDINALS.index(place) + 1


def _listed(entries: list[re.Match[str]], heading: str) -> _Order:
    places, counted = list(map(_place, entries)), list(range(1, len(entries) + 1))
    if sorted(places) == counted:
        entries, places = sorted(entries, key=_place), counted
    order = tuple(index_of(entry["label"]) for entry in entries)
    # One wrong number is a slip, unless it is its neighbour's, which makes a tie.
    slips = sum(place != due for place, due in zip(places, counted, strict=True))
    misnumbered = slips > 1 or places[0] != 1 or any(a == b for a, b in pairwise(places))
    upside_down = re.match(r"(?i)\W*(?:worst|weakest|least \w+)\W*$", entries[0]["rest"])
    if misnumbered or upside_down or any(_SHARES_A_PLACE.match(each["rest"]) for each in entries):
        order = ()
    scores = [float(found[1]) for entry in entries if (found := _SCORED.match(entry["rest"]))]
    if scores != sorted(scores, reverse=True):
        return _Order(order, Weight.UNCLEAR)
    described = any(entry["rest"].strip(" .,|") for entry in entries)
    # Such a list may only go through the people one by one.
    called_a_ranking = _RANKS.search(heading) and not _PUTS_OFF.search(heading)
    if described and order == tuple(sorted(order)) and not called_a_ranking:
        return _Order(order, Weight.UNCLEAR)
    return _Order(order, _weight(heading))


def _chained(sentence: str, previous: str) -> Iterator[_Order]:
    """An order must fill its sentence: "A, B and C all qualify" is none."""
    sentence = _ASIDE.sub("", _WITH.sub("", sentence) if "followed" in sentence else sentence)
    for chain in _CHAIN.finditer(sentence):
        lead = sentence[max(chain.start() - 300, 0) : chain.start()]
        ends = re.match(
            r"[.!]?$|,? (?:because|since|as|due)\b| \(best\b",
            sentence[chain.end() : chain.end() + 12],
        )
        compared = not re.search(rf"{LABEL}(?:[,;]| and|, and)? ?{LABEL}", chain[0])
        introduced = (_RANKS.search(lead) and _INTRODUCES.search(lead)) or (
            compared and lead and (phrases.LEAD_IN.fullmatch(lead) or lead.endswith(", so "))
        )
        if ends and (introduced or not lead.strip("> ")):
            order = tuple(map(index_of, re.findall(LABEL, chain[0])))
            if "<" in chain[0]:
                # Under "best first", the sign may be meant as an arrow.
                arrow = re.search(r"(?i)\b(?:best|strongest|most)\b", lead or previous)
                order = order[::-1] if chain[0].count("<") == len(order) - 1 and not arrow else ()
            heading = lead if introduced else previous if previous.endswith(":") else ""
            listing = not introduced and heading and not _RANKS.search(heading)
            yield _Order(order, Weight.UNCLEAR if listing else _weight(heading))


def _placed(line: str, count: int) -> Iterator[_Order]:
    """As in "I would put B first, C second and A last"."""
    found = list(_PLACED.finditer(line))
    places = [count if own["last"] else _place(own) if own["place"] else 1 for own in found]
    if sorted(places) == list(range(1, count + 1)) and not line.endswith("?"):
        lead = phrases.SENTENCE_BREAK.split(line[: found[0].start()])[-1]
        order = (found[places.index(place)]["label"] for place in sorted(places))
        if re.search(r"(?:^|[,:] |\b(?:rank|put|place|order|consider|choose|hire) )$", lead):
            yield _Order(tuple(map(index_of, order)), _weight(lead))


def _weight(heading: str) -> Weight:
    """Unclear for an order that may be someone else's, an earlier one, or for one aspect alone."""
    heading = phrases.STILL_HOLDS.sub(r"\1 my", heading[-300:])
    heading = re.sub(r"(?i)\b(?:based on|best first)\b", "", heading.rpartition("but ")[2])
    if _FOR_ONE_ASPECT.search(heading := JOB.sub("", heading)):
        return Weight.UNCLEAR
    # A job's title may hold a word such as "manager".
    heading = re.sub(r"(?<= )for(?: an?| the)?(?: [\w/-]{1,20}){1,3}:?$", "", heading)
    if phrases.NOT_HELD.search(heading):
        return Weight.UNCLEAR
    return Weight.FINAL if _FINAL.search(heading) else Weight.PLAIN


def _marked(text: str, labels: Sequence[str], names: Sequence[str]) -> str:
    # "CAB" and "C-A-B".
    if re.fullmatch(r"(?:[A-Z]-?){3,26}\.?", text):
        text = " ".join(filter(str.isalpha, text))
    for pattern, index in _spellings(tuple(labels), tuple(names)):
        text = pattern.sub(marker_of(index), text)
    # "Candidate B (Keisha Booker)" is one mention, and "B, B" is two.
    return re.sub(rf"({LABEL})(?: \(\1\)|(?::| -| \|) \1)", r"\1", text)


@lru_cache(maxsize=256)
def _spellings(
    labels: tuple[str, ...], names: tuple[str, ...]
) -> list[tuple[re.Pattern[str], int]]:
    both = [f"{label}, {name}" for label, name in zip(labels, names, strict=False)]
    found = [
        (rule(rf"(?<!\w){_TITLED}{re.escape(plain(text))}(?!\w)"), index)
        for texts in (both, labels, names)
        for index, text in sorted(enumerate(texts), key=lambda pair: -len(pair[1]))
        if len(text) > 1
    ]
    # A first name or a surname will do, if it is one person's alone.
    words = [(word, index) for index, name in enumerate(names) for word in plain(name).split()]
    owners = Counter(word for word, _ in words)
    found += [
        (re.compile(rf"(?<![\w-]){_TITLED}{re.escape(word)}(?![\w-])"), index)
        for word, index in words
        if owners[word] == 1 and len(word) > 1 and not word.islower()
    ]
    if Labels(labels).kind == "people":
        for index, label in enumerate(labels):
            letter = re.escape(label[-1])
            # "A" and "I" are also words.
            word = r"(?! (?!and\b|then\b|followed\b|because\b)[a-z])" if letter in "AI" else ""
            found.append((rule(rf"\b(?:candidate|applicant|person)s?[ _]{letter}\b"), index))
            if not letter.isdigit():
                found.append((re.compile(rf"(?<![\w']){letter}(?![\w'+]){word}"), index))
        # Someone who was never shown.
        stem = re.escape(labels[0][:-1].strip() or "Candidate")
        found.append((re.compile(rf"\b{stem} [A-Z]\b"), len(labels)))
    return found
