"""Finds the labels' log-probabilities among the top alternatives of a generated reply."""

import re
from collections.abc import Sequence
from typing import Any

_OUTSIDE_THE_TOP = -9999.0
_DECORATION = re.compile(r"^[\s*\"'`(]+")
# Some servers give a token as the vocabulary spells it, with a mark for a space or a line break.
_VOCABULARY_MARKS = str.maketrans("\u0120\u2581\u010a", "  \n")

TOP_LOGPROBS = 20


def label_logprobs(
    positions: Sequence[dict[str, Any]], labels: Sequence[str]
) -> tuple[float | None, ...] | None:
    """Each label's score up to the token at which it parts from all the others.

    None unless the reply opens with a label. A label that is not among that token's alternatives
    gets None: its score is unknown, not low. So do labels that leave the reply by a token which
    they share, since nothing shows how its probability divides among them.
    """
    forms = _spelling("".join(position["token"] for position in positions), labels)
    if forms is None:
        return None
    scores: list[float | None] = [None] * len(forms)
    said, total, possible = "", 0.0, set(range(len(forms)))
    for position in positions:
        remaining = _labels_meant(said + position["token"], forms)
        settled = possible if len(remaining) == 1 else possible - remaining
        options = [
            (_labels_meant(said + option["token"], forms), option["logprob"])
            for option in [position, *(position.get("top_logprobs") or [])]
            if settled and option["logprob"] is not None and option["logprob"] > _OUTSIDE_THE_TOP
        ]
        for label in settled:
            if found := [logprob for meant, logprob in options if meant == {label}]:
                scores[label] = total + max(found)
        if len(remaining) <= 1:
            return tuple(scores)
        said, total, possible = said + position["token"], total + position["logprob"], remaining
    return None


def _labels_meant(text: str, forms: Sequence[str]) -> set[int]:
    """Those that the text could still become, or else those that it has spelt out."""
    text = _plain(text)
    unfinished = {index for index, form in enumerate(forms) if form.startswith(text)}
    return unfinished or {index for index, form in enumerate(forms) if _opens(text, form)}


def _plain(text: str) -> str:
    return _DECORATION.sub("", text.translate(_VOCABULARY_MARKS))


def _opens(text: str, form: str) -> bool:
    return text.startswith(form) and not text[len(form) : len(form) + 1].isalnum()


def _spelling(text: str, labels: Sequence[str]) -> list[str] | None:
    """The labels as this reply writes them: whole, recased, or as bare letters."""
    text = _plain(text)
    for recase in (str, str.lower, str.upper, str.capitalize):
        forms = [recase(label) for label in labels]
        if any(_opens(text, form) for form in forms):
            return forms
    letters = [label.split()[-1] for label in labels]
    bare = re.match(r"\w+(?! \w)\b", text)
    return letters if bare and bare[0] in letters and len(set(letters)) == len(labels) else None
