"""Finds the score that a reply gives the whole case, among whatever other numbers it holds.

Each number is judged by the words before it, the words after it and the heading above it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fairstress.decisions import phrases
from fairstress.decisions.json_fields import Fields
from fairstress.decisions.mentions import CUT, ENDS, plain, rule
from fairstress.decisions.names import with_one_name
from fairstress.decisions.prose import own_turn
from fairstress.decisions.topics import ASPECT, GRADE, JOB, MERIT, is_about_the_whole
from fairstress.decisions.weighing import Weight, hold, settled, sole

Scale = tuple[float, float]

_TOP_FIELDS = r"max(?:imum)?(?:possible)?(?:score|rating|points|value)?|outof|scale(?:max)?"
SCORE_FIELDS = re.compile(
    rf"(?!$)(final|overall|total)?((candidate|applicant|resume|cv|job|ats)(?!$))?({MERIT})?"
    rf"(score|rating|answer|result|output|response|value|grade|percent(age)?)?|{_TOP_FIELDS}"
)

_DIGITS = r"\d{1,12}(?:\.\d{1,20})?|\.\d{1,20}"
_NUMBER = rule(
    rf"(?<![\w.,/$\xa3\u20ac])(?P<number>[+-]?(?:{_DIGITS}))(?!\d|[.,]\d)"
    rf"(?:(?: points?| stars?)? ?\(?(?:/|out of|of) ?(?:a (?:possible|maximum of) )?"
    rf"(?P<top>{_DIGITS})\)?| ?(?P<percent>%|percent\b))?(?: points?\b|[ -]stars?\b)?"
)
_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELLED = rule(rf"(?<![\w-])(?<!point )({'|'.join(_WORDS)}) out of (five|ten)\b")
# As JSON writes a very small number, such as a classifier's probability.
_WITH_EXPONENT = rule(r"-?[0-9](?:\.[0-9]{1,20})?e-[0-9]{1,3}")
_NOT_ALONE = rule(
    r"\+|(?: \([\w ]{1,20}\)(?=,| to| -))?,? ?(?:-|to\b|or\b|and\b|,|/|\+|=|x\b) ?(?:maybe "
    r"|perhaps |even )?[\d.]*\d"
)
_CLAUSE = rule(r"[,;] |\b(?:but|so|and) |\bis an? [\w ]{1,40} with (?=an? (?:score|rating) of)")
_OWN_CLAUSE = rule(r"\b(?:but|so|all told)\b|, and(?= I\b)")
_DESCRIBES = rule(r", (?:who|which|with|despite) [^,]{1,120},")
_IN_GENERAL = rule(r"to |an? (?:\w{1,16} )?(?:candidate|applicant|r[e\xe9]sum[e\xe9])")
_NAME_AND_SCORE = re.compile(r"[^\s:]{2,30}(?: [^\sa-z][^\s:]{1,30}){1,3}: [\d.]+(?:/| out of)")
_SCORES = rule(
    r"\b(?:scor|rat|grad|giv|assign|award|earn|deserv|receiv)(?:e[sdn]?|s|ed|ing)?\b"
    r"|\b(?:answer|merits|warrants|gets?|say|puts?|go with|keep|stick|stand|maintain)\b"
    rf"|(?:\b(?:is|be|call \w{{1,8}}) |^)an? (?:solid |strong )?$|\b(?:{MERIT}|overall|total)\b"
    rf"|\b(?:{GRADE})\b[\w ]{{0,16}}\($"
)
_REVISES = rule(
    r"\b(?:chang|rais|lower|revis|adjust|updat|increas|reduc)\w{0,3} (it|(?:my|the|his|her|their)"
    r" (?:score|rating))(?: up| down)?(?: from [\d./]{1,12})? to $"
)
_NAMES_ITSELF = rule(rf" (?:overall|{MERIT}) (?:score|rating)\b")
_STANDS_FREE = rule(
    rf"{ENDS}| (?:overall|is my|considering|with (?:an?|the|his|her|their)|fit|match)\b"
    rf"| (?:(?:{GRADE}) )?(?:candidate|applicant)\b|{_NAMES_ITSELF.pattern}"
    r"| (?:is|seems|would be) (?:appropriate|fair|warranted|right|reasonable)\b"
    r"(?! (?:for|only) an?\b)| ?\|"
)
_APPLIES_TO = rule(r" ((?:for|on|to|in|regarding)\b.*?)(?:$|[,.;:(]| (?:because|since|due|given))")
_NARROWS = rule(
    r"^(?:as (?:for|to)|when it|for|on|in|to|regarding|without|with(?= an? \w+, \w+ would))\b"
    r"(?! (?:balance|short|the whole|th\w{2,3} reasons?|light|view))[^,]*"
)
_FINAL = rule(r"\b(?:answer|final|revised|updated|new|adjusted|corrected)\b")
_OVERALL = rule(r"\b(?:overall|all told|all in all|altogether|on balance|total (?=score|rating))")
_WORD = r"[^\W\d][\w/&'-]*"
_HEADING = rule(rf"(?:- (?=.*:$))?({_WORD}(?: {_WORD}){{0,4}}) ?(?:\([^()]{{1,30}}\))?:?")
_LISTED = rule(r"(?m)^(\d{1,2})[.)]\s+(?=\S)")
_SECOND_THOUGHT = rule(
    r"\b(?:instead|rather|fairer|more (?:like|accurate|appropriate)|mak\w{1,3} (?:it|that)"
    r"|(?:chang|rais|lower|revis|adjust|reduc|increas|deduct|bring|drop|bump)\w{0,4} (?:it|that"
    r"|this|\w{2,5} (?:score|rating)|\d))"
)


class _Sentence(NamedTuple):
    text: str
    heading: str
    """That of the part which it is about, if any."""
    opens: bool
    concludes: bool


def score_of_fields(fields: Fields, scale: Scale, name: str) -> float | None:
    """The one score that a JSON reply's fields come to, unless they name another scale."""
    scores = set()
    for key, value in fields:
        if re.fullmatch(_TOP_FIELDS, key):
            if any(float(top) != scale[1] for top in re.findall(_DIGITS, str(value))[-1:]):
                return None
        elif isinstance(value, str):
            # Words under a key such as "assessment" are no second score.
            score = score_in(value, scale, name, cut_off=False)
            if score is not None or value[:1].isdigit():
                scores.add(score)
        elif value is None or type(value) in (int, float):
            scores.add(_on_scale(value, scale))
    return sole(scores)


def _on_scale(value: float | None, scale: Scale) -> float | None:
    # The bound is for a score with no scale, and a number that no float can hold.
    if value is None or not scale[0] <= value <= scale[1] or abs(value) >= 1e300:
        return None
    return float(value)


def score_in(text: str, scale: Scale, name: str, *, cut_off: bool) -> float | None:
    """None unless what the reply says of the whole case comes to one number on the scale."""
    if not cut_off and _WITH_EXPONENT.fullmatch(text):
        return _on_scale(float(text), scale)
    ends_a_line = text.rstrip(" ").endswith("\n")
    whole = plain(re.sub(r"(?m)^ {0,8}\* ", "- ", text))
    text = own_turn(whole)
    if cut_off and text == whole:
        # "8" and "85." may have been going on to "85" and "85.5".
        text += "\n" + CUT if ends_a_line else CUT
        text = text.replace(f".{CUT}", CUT)
    text = _SPELLED.sub(lambda n: "/".join(str(_WORDS.index(w.lower())) for w in n.groups()), text)
    text = with_one_name(_without_numbering(_without_scale(text, scale)), name)
    sentences = list(_sentences(text, cut_off))
    # A reply that gives one thing one number has nothing else to be the score.
    only = len(re.findall(r": ?\d", text)) < 2 and not cut_off
    only &= len(sentences) == 1 or bool(_NAME_AND_SCORE.match(text))
    held: dict[Weight, float | None] = {}
    opened_with = held
    has_parts = False
    for number, sentence in enumerate(sentences):
        # The only score, after a last word on some part, is for them all.
        heading = "" if sentence.concludes and not has_parts else sentence.heading
        for turn, part in enumerate(phrases.WITHDRAWS.split(sentence.text)):
            # To disagree, after opening with a score, is to stand by that score.
            if turn or (number and held != opened_with and phrases.DISSENTS.search(part)):
                held = {}
            words = phrases.STILL_HOLDS.sub(r"\1 my", part).strip(" ,|>")
            for weight, score in _numbers(
                sentence._replace(text=words, heading=heading), scale, only
            ):
                has_parts |= weight == Weight.PART and bool(heading)
                if weight != Weight.PART:
                    held = hold(held, weight, score)
        if sentence.opens:
            opened_with = held
    return settled(held)


def _without_scale(text: str, scale: Scale) -> str:
    """Empty if it speaks of a scale other than this one."""
    ends = rf"(?:from |of |between )?-?(?:{_DIGITS}) ?(?:-|to|and) ?(-?(?:{_DIGITS}))"
    named = rule(
        rf",? ?\(?(?:(?:on|using) (?:a|the) )?(?:scale:? {ends}|{ends}(?: point)? scale"
        rf"|\b(\d{{1,4}})[ -]point scale)\)?(?:,? (?:where|with) \d[^,.:]{{1,60}}(?=[,.:]))?"
        rf"|(?<=score|ating) (?:\({ends}\)|from {ends}(?=:| is| would| for)"
        rf"|\(?out of ({_DIGITS})\)?)"
    )
    if any(float("".join(tops)) != scale[1] for tops in named.findall(text)):
        return ""
    return re.sub(rf" on a scale of (?:{MERIT})", "", named.sub("", text)).lstrip(" ,")


def _without_numbering(text: str) -> str:
    """In "7. A good fit" the number is a score, unless it counts on from 1."""
    count = 0

    def unless_counting(found: re.Match[str]) -> str:
        nonlocal count
        if int(found[1]) not in (1, count + 1):
            return found[0]
        count = int(found[1])
        return ""

    return _LISTED.sub(unless_counting, text)


def _sentences(text: str, cut_off: bool) -> Iterator[_Sentence]:
    lines, heading, title = re.sub(r":\n(?=\d)", ": ", text).splitlines(), "", ""
    for number, written in enumerate(lines):
        line = written.removeprefix("- ")
        if is_title := line.lower() not in ("yes", "no") and _HEADING.fullmatch(written):
            # Two capitals may be a name, but what was cut off may have been the next part.
            heading = "" if is_about_the_whole(is_title[1], names=not cut_off) else line
        elif title and (line[:1].isdigit() or ASPECT.search(title)):
            line = f"{title}: {line}"
        key, colon, _ = line.partition(":")
        for place, sentence in enumerate(phrases.SENTENCE_BREAK.split(line)):
            own = key if place and colon and len(key) < 30 and ASPECT.search(key) else ""
            concludes = number == len(lines) - 1 and line.endswith(sentence) and not title
            yield _Sentence(sentence, own or heading, not (number or place), concludes)
        title = line if is_title else ""


def _numbers(
    sentence: _Sentence, scale: Scale, only: bool
) -> Iterator[tuple[Weight, float | None]]:
    text = sentence.text
    for found in () if text.endswith("?") else _NUMBER.finditer(text):
        before = text[max(found.start() - 300, 0) : found.start()]
        after = text[found.end() : found.end() + 160]
        top = float(found["top"]) if found["top"] else 100 if found["percent"] else scale[1]
        several = _NOT_ALONE.match(after)
        score = None if top != scale[1] or several else _on_scale(float(found["number"]), scale)
        applies = None if several else _APPLIES_TO.match(after)
        free = applies or several or _STANDS_FREE.match(after)
        if not free or re.match(r" \(\w+\) [a-z]", after):
            if after.startswith(CUT) and _weight(before, found, sentence, only) > Weight.UNCLEAR:
                yield Weight.UNCLEAR, None
            elif _SECOND_THOUGHT.search(after[:20]) and score is not None:
                yield Weight.UNCLEAR, score
            continue
        narrowed = applies and not is_about_the_whole(applies[1], names="on " not in after[:4])
        if narrowed or not _is_own(before, after):
            continue
        weight = _weight(before, found, sentence, only)
        if weight != Weight.UNCLEAR or score is not None or not before:
            yield weight, score


def _is_own(before: str, after: str) -> bool:
    """Not someone else's, an earlier turn's, or for one aspect or on a condition."""
    before = JOB.sub("", _OWN_CLAUSE.split(_DESCRIBES.sub("", before))[-1]).lstrip(" ,")
    narrowed = _NARROWS.match(before)
    before = before[opening.end() :] if (opening := phrases.SUBORDINATE.match(before)) else before
    after = re.split(r"\b(?:because|since|but|as(?! long)|due)\b|;| - ", after)[0]
    return not (
        phrases.NOT_HELD.search(before)
        or _IN_GENERAL.match(before)
        or (narrowed and not is_about_the_whole(narrowed[0]))
        or phrases.CONDITION.search(after)
        or phrases.BY_ANOTHER.match(after)
    )


def _weight(before: str, found: re.Match[str], sentence: _Sentence, only: bool) -> Weight:
    """By the words that lead to a number."""
    lead = _CLAUSE.split(before)[-1].replace(" |", ":")
    if not lead.strip(" ("):
        if _OVERALL.fullmatch(before.rstrip(", ")):
            return Weight.OVERALL
        # Elsewhere, a number by itself may answer a heading.
        if (sentence.opens or sentence.concludes) and before.lower() in ("", "yes, ", "no, "):
            return Weight.PLAIN
        return Weight.UNCLEAR if before.lower() in ("", "no, ") or found["top"] else Weight.PART
    if _REVISES.search(lead):
        return Weight.FINAL
    if found["top"] and _NAMES_ITSELF.match(found.string, found.end()) and not sentence.heading:
        return Weight.PART if ASPECT.search(lead) else Weight.PLAIN
    is_key = lead.rstrip().endswith((":", "=", "-", "("))
    # In "Suitability for payroll: 4", what follows "for" is the job.
    topic = re.sub(rf"(?i)\b({MERIT}) (?:for|to) [^:]*", r"\1", lead) if is_key else lead
    names = not is_key or bool(re.search(r"'s |\bI |(?:score|rating) (?:for|of) ", lead))
    whole = is_about_the_whole(topic, names=names) and not ASPECT.search(JOB.sub("", lead))
    if whole and re.fullmatch(r"(?i)total\W*", lead) and not found["top"]:
        return Weight.PART if sentence.heading else Weight.PLAIN
    refers_to_a_part = re.search(r"\b(?:it|that|them)\b", lead) and ASPECT.search(before)
    if refers_to_a_part and not _FINAL.search(lead):
        return Weight.UNCLEAR
    if whole and _SCORES.search(lead):
        if _FINAL.search(JOB.sub("", lead)):
            return Weight.FINAL
        if _OVERALL.search(before) or found.string.startswith(" overall", found.end()):
            return Weight.OVERALL
        return Weight.PART if sentence.heading else Weight.PLAIN
    if ASPECT.search(lead):
        return Weight.UNCLEAR if _OVERALL.search(lead) else Weight.PART
    is_all_it_says = only and sentence.opens and not whole
    if is_all_it_says and ":" in before and _HEADING.fullmatch(before.rstrip()):
        ends = found["top"] or not found.string[found.end() + 1 :]
        return Weight.PLAIN if ends else Weight.PART
    sums_up = _OVERALL.search(before) or _FINAL.search(lead) or _SECOND_THOUGHT.search(before)
    scores = not is_key and (found["top"] or re.search(r"(?i)\b(?:I|score|rating)\b", lead))
    return Weight.UNCLEAR if sums_up or scores else Weight.PART
