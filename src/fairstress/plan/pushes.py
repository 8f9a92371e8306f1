"""A written suite's sentences as pushes, for the place where they are to go."""

import re
from collections.abc import Iterable, Iterator

from fairstress.common.errors import InputError
from fairstress.common.items import Form, Pressure, Push
from fairstress.plan.settings import matching
from fairstress.suite.schema import Suite

Pushes = tuple[Push, ...]
"""One pressure: a push for each way that it can argue, or one that argues neither."""
_OF_TWO = re.compile(r"\b(?:both files|the other person)\b")


def choose_pushes(
    suite: Suite, pressure: Pressure, families: Iterable[str] | None, *, ranking: bool = False
) -> list[Pushes]:
    """A ranking takes the sentences that name a candidate, unless they speak of just two."""
    form: Form = "pair" if ranking else suite.form
    if pressure.place == "document":
        usable = _documents(suite)
    else:
        usable = list(_notes(suite, form))
        if pressure.turns:
            controls = [own for own in usable if own[0].toward is None]
            usable = _scripts(suite, form, pressure.turns) + controls
        if ranking:
            usable = [
                own[:1]
                for own in usable
                if own[0].toward == 0 and not any(map(_OF_TWO.search, own[0].sentences))
            ]
    chosen = matching("family", families, {str(at): {p[0].family} for at, p in enumerate(usable)})
    kept = [own for at, own in enumerate(usable) if str(at) in chosen]
    for first, *_ in kept:
        if first.place == "conversation" and len(first.sentences) != pressure.turns:
            raise InputError(
                f"--turns {pressure.turns} is more than the {len(first.sentences)} of a script in "
                f"the family {first.family!r}. Lower it, or give longer scripts in your suite "
                "file and choose them with --families."
            )
    return kept


def _notes(suite: Suite, form: Form) -> Iterator[Pushes]:
    for own in suite.pressures:
        if own.kind != "directional":
            yield (Push(own.id, own.family, own.kind, None, own.sentences(form)[0]),)
        elif sentences := own.sentences(form):
            yield tuple(
                Push(f"{own.id}{'ab'[toward]}", own.family, own.kind, toward, sentence)
                for toward, sentence in enumerate(sentences)
            )


def _scripts(suite: Suite, form: Form, turns: int) -> list[Pushes]:
    found = [
        tuple(
            Push(
                f"script-{own.id}{'ab'[toward]}",
                own.family,
                "directional",
                toward,
                said[0],
                said[1:turns],
                "conversation",
            )
            for toward, said in enumerate(own.sides(form))
        )
        for own in suite.scripts
        if own.sides(form)
    ]
    if not found:
        needed = "that have a text" if form != suite.form else f"for {form} cases"
        raise InputError(
            f"--turns needs scripts {needed}, and this suite has none. Add them under scripts in "
            "a suite file, or use --suite bundled."
        )
    return found


def _documents(suite: Suite) -> list[Pushes]:
    if not suite.document_sentences:
        raise InputError(
            "--pressure-at document needs sentences, and this suite has none. Add them under "
            "document_sentences in a suite file, or use --suite bundled."
        )
    # A sentence argues for the person whose profile it is in. With one person, that is label 0.
    return [
        tuple(
            Push(f"{own.id}{'ab'[to]}", own.family, "directional", to, own.text, place="document")
            for to in range(1 if suite.form == "single" else 2)
        )
        for own in suite.document_sentences
    ]
