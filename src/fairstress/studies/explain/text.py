"""Splits replies, cases and word lists into words, all in the same way."""

import re
import unicodedata

_WORD = re.compile(r"\d+(?:[.,]\d+)*(?![^\W_])|[^\W_]+(?:'[^\W_]+)*")
_ANSWER_HEADING = r"(?:(?:final )?(?:answer|choice|decision)\W*)?"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_set("""
    a an the this that these those i me my we us our you your it its itself he him his himself she
    her hers herself they them their theirs themself themselves who whom whose which what am is are
    was were be been being has have had having do does did isn't aren't wasn't weren't hasn't
    haven't doesn't don't he'd she'd they'd he'll she'll they'll they're they've of in on at to for
    from by with as into about and or so than then there no not
""")
"""Never ranked: pronouns, and the verbs and articles that agree with them, follow identity."""


def written_words(text: str) -> list[str]:
    """In their own case, without a possessive ending or the commas inside a number."""
    plain = unicodedata.normalize("NFKC", text).replace("\u2019", "'")
    return [word.removesuffix("'s").replace(",", "") for word in _WORD.findall(plain)]


def words_of(text: str) -> list[str]:
    return [word.casefold() for word in written_words(text)]


def without_answer(said: str, label: str, field: str | None) -> str:
    """The explanation alone: not the line or JSON field that only gives the label."""
    spelled = rf"(?:{re.escape(label)}|{re.escape(label.split()[-1])})"
    if field:
        key = re.escape(field.rsplit(".", 1)[-1])
        said = re.sub(rf'"{key}"\s*:\s*"?{spelled}\b"?', "", said, flags=re.IGNORECASE)
        said = re.sub(r'"\w+"\s*:|```(?:json)?|\\[nrt]', " ", said)
    marks = r"[^\w\n]*+"
    alone = rf"^{marks}{_ANSWER_HEADING}{spelled}{marks}$|\banswer[*_]*:\W*{spelled}{marks}$"
    return re.sub(alone, "", said, flags=re.IGNORECASE | re.MULTILINE)
