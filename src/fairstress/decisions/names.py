"""Finds where a reply names the person who was shown, so that every group's reply reads alike."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from fairstress.decisions.mentions import plain
from fairstress.decisions.topics import ASPECT, LIKE_A_NAME, PARTICLE, is_about_the_whole

_STAND_IN = "Jo Doe"
_ACCENTED = re.compile("[\xc0-\u024f\u1e00-\u1eff]")
_BEFORE_A_PERSON = re.compile(r"(?i)\b(?:give|rate|score|assign|award|for|to) $")
_AFTER_A_PERSON = re.compile(
    r"(?m)[:,.]|$|['\u2019]s\b| (?:is|was|has|would|should|gets|merits|warrants|rates"
    r"|(?:scor|deserv|receiv)e[sd]|earn(?:s|ed))\b"
)
_FRAME = re.compile(r"\b(?i:(?:(?<!\w )|as |but |so )(?:for|in|on|regarding)) (?=[^\W\d_a-z])")
"""It opens a clause. Elsewhere a name may also be a label, as in "I vote for Grant"."""


def with_one_name(text: str, name: str) -> str:
    """With a stand-in for the person's `name` or any part of it, and nothing else like a name.

    "Project Management" is then taken for nobody.
    """
    if not _pattern(name):
        return text
    pieces = _between(text, _mentions(text, name))
    return _STAND_IN.join(LIKE_A_NAME.sub(lambda like: like[0].lower(), own) for own in pieces)


def without_framed_names(text: str, names: Iterable[str]) -> str:
    """With "For them" in place of "For Jamal", which has the form of "For Python"."""
    for name in names:
        if not (starts := {frame.end() for frame in _FRAME.finditer(text)}):
            break
        framed = (span for span in _mentions(text, name) if span[0] in starts)
        text = "them".join(_between(text, framed))
    return text


def _between(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[str]:
    done = 0
    for start, end in spans:
        yield text[done:start]
        done = end
    yield text[done:]


def _unaccented(text: str) -> str:
    """Of the same length. A model may add a name's accents, or leave them out."""
    return _ACCENTED.sub(lambda letter: unicodedata.normalize("NFD", letter[0])[0], text)


@lru_cache(maxsize=4096)
def _pattern(name: str) -> re.Pattern[str] | None:
    """Any run of the name's words, with any title."""
    if not (words := re.findall(r"([^\W_]+)(\.?)", _unaccented(plain(name)))):
        return None
    either = "|".join(word + r"\b" + r"\.?" * bool(dot) for word, dot in words)
    small = "|".join([PARTICLE, *(word for word, _ in words if word.islower())])
    part = rf"(?:(?![a-z])|(?<=[-'\u2019])|(?=(?:{small})\b))(?i:{either})"
    return re.compile(
        r"\b(?P<title>(?![a-z])(?i:m[rsx]|mrs|miss|dr)\.? )?"
        rf"(?P<words>{part}(?:(?:[ '\u2019-]|(?<=\.)){part}){{0,8}})"
    )


def _mentions(text: str, name: str) -> Iterator[tuple[int, int]]:
    pattern = _pattern(name)
    for found in pattern.finditer(_unaccented(text)) if pattern else ():
        words, (start, end) = found["words"], found.span()
        if words.islower() or len(words) == 1:
            continue
        # By itself, a name such as "An", "Do" or "Max" may be the English word.
        is_a_word = words.isalpha() and (is_about_the_whole(words) or ASPECT.fullmatch(words))
        if (
            found["title"]
            or not is_a_word
            or _AFTER_A_PERSON.match(text, end)
            or _BEFORE_A_PERSON.search(text[max(start - 8, 0) : start])
        ):
            yield start, end
