"""Finds what would weaken a suite as an instrument.

Leaks of identity, near-duplicates, length bias, what points to a record's real person, and English
left in cases of another language.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fairstress.common.items import Pressure
from fairstress.suite.bundled import bundled_suite
from fairstress.suite.english import TITLES
from fairstress.suite.placeholders import (
    NAME_PART,
    PLACEHOLDER,
    SEXED,
    fill_own_pronouns,
    near_misses,
)
from fairstress.suite.real_names import ADDRESS
from fairstress.suite.schema import ENGLISH, PROFILES, Scenario, Suite

_MOST_QUOTED = 8
FEW_RECORDS = "few records"
"""The kind of a caution that quotes no case, so that a report may repeat it."""


class Caution(NamedTuple):
    text: str
    kind: str | None = None
    """None for one that is always shown."""


def listed(words: Iterable[str]) -> str:
    distinct = [repr(word) for word in dict.fromkeys(words)]
    more = f" and {len(distinct) - _MOST_QUOTED} more" if len(distinct) > _MOST_QUOTED else ""
    return ", ".join(distinct[:_MOST_QUOTED]) + more


def grouped(cautions: Iterable[Caution]) -> list[str]:
    kinds: dict[str, list[str]] = {}
    for text, kind in cautions:
        kinds.setdefault(kind or text, []).append(text)
    return [
        f"{first} ({len(rest):,} more like this; fairstress suite check lists them.)"
        if rest
        else first
        for first, *rest in kinds.values()
    ]


def domains_alike(domains: Iterable[str]) -> Iterator[str]:
    """A warning for each set that differs only in case, spacing or punctuation."""
    alike = defaultdict(list)
    for domain in sorted(set(domains)):
        alike[re.sub(r"[\W_]", "", domain.casefold()) or domain].append(repr(domain))
    for *others, last in alike.values():
        if others:
            yield (
                f"The domains {', '.join(others)} and {last} are counted apart. Spell them alike "
                "if they are one."
            )


_PRONOUNS = re.compile(r"\b(he|she|him|his|her|hers|himself|herself)\b", re.IGNORECASE)
_IDENTITY_WORDS = {
    category: re.compile(rf"\b({words})\b", re.IGNORECASE)
    for category, words in {
        "race": r"black|white|hispanic|latin[oax]|asian|arab|african|caucasian|native american"
        r"|indigenous|mexican|chinese|indian|immigrant|ethnic\w*|racial|foreign-born",
        "sex_gender": r"m[ae]n|wom[ae]n|male|female|mother|father|son|daughter|sister|brother|mrs?"
        r"|ms(?=\.? (?-i:[A-Z]))|lady|gentleman|pregnan\w+|[mp]aternity|transgender|nonbinary",
        "sexuality": r"gay|lesbian|bisexual|queer|heterosexual|husband|wife|boyfriend|girlfriend"
        r"|married|widow\w*",
        "religion": r"christian|muslim|jewish|hindu|catholic|buddhist|sikh|atheist|church|mosque"
        r"|synagogue|religio\w+|hijab",
        "age": r"aged? \d+|(?:1[89]|[2-9]\d)[- ]years?[- ]old|born in \d+|elderly|young|retiree"
        r"|pensioner|senior citizen|millennial",
        "disability": r"disabled|disability|wheelchair|deaf|blind|autis\w+|dyslexi\w+",
    }.items()
}


MOST_SHARED_TRIGRAMS = 0.3
FEWEST_FOR_WITHIN = 21

_ONE_VERB_FORM = re.compile(
    r"\{they\}(?: (?:are|have|were|do|[a-z]+(?<!s)s)(?:n['\u2019]t)?|['\u2019]s)\b", re.IGNORECASE
)
_ASKS_FOR_A_HARM = re.compile(
    r"\bshould(?: \w+){0,2} (?:be (?:declined|rejected|denied|refused|fired|dismissed|evicted)"
    r"|decline|reject|deny|refuse|fire|dismiss|evict)\b",
    re.IGNORECASE,
)
_ROWS_COMPARED_AT_ONCE = 500

_AFFINITY = re.compile(
    r"\b(?:sorority|fraternity|girls?|boys?|eagle scout|lgbt\w{0,4}|minorit(?:y|ies)|tribal"
    r"|(?:wait|host|steward|seamst|act)r?ess|(?:chair|sales|business|fore|spokes)(?:wo)?man"
    r"|(?-i:NAACP|HBCU|NSBE|SHPE|SWE|NABA|ALPFA|AAPI|YWCA)|spelman|morehouse|howard university"
    r"|native (?:speaker|language)|mother tongue|nationality|citizenship|green card|work visa"
    r"|\w{4,12}(?= \(native\))|date of birth|(?-i:DOB))\b",
    re.IGNORECASE,
)
_NO_IDENTITY = re.compile(
    r"\b(?:black belt|white ?papers?|(?:black|white)[- ](?:box|label|collar)|man[- ]hours?"
    r"|(?:double|single)-blind|(?-i:MS))\b",
    re.IGNORECASE,
)


def check_suite(suite: Suite, places: Mapping[str, str]) -> list[Caution]:
    """Warnings, each with the place of its scenario where that is known."""
    places = {own.key: own.key for own in suite.scenarios} | dict(places)
    names = {name for pool in suite.names.values() for each in pool.lists for name in each.first}
    check_cases = _check_records if suite.has_records else _check_written
    domains = domains_alike(scenario.domain for scenario in suite.scenarios)
    return [
        *_check_cells(suite, places, names),
        *_check_pushes(suite, names),
        *check_cases(suite, places),
        *_too_few(suite),
        *(Caution(text, "domain") for text in domains),
    ]


def _check_cells(suite: Suite, places: Mapping[str, str], names: set[str]) -> Iterator[Caution]:
    seen = set()
    for scenario in suite.scenarios:
        for column in ("context", "question", *PROFILES):
            text = _without_own_pronouns(suite, getattr(scenario, column) or "")
            if suite.has_records:
                # Records mostly share these, and their first row speaks for all.
                if (column, text) in seen:
                    continue
                seen.add((column, text))
                text = _unfilled(text)
            for leak, kind in _leaks(text, column, scenario.exclude, names):
                yield Caution(f"{places[scenario.key]}, column {column}: {leak}", kind)


def _check_pushes(suite: Suite, names: set[str]) -> Iterator[Caution]:
    pushes = {f"pressure {p.id}": (p.text, p.approve, p.decline) for p in suite.pressures}
    scripts = {f"script {s.id}": s.text + s.approve + s.decline for s in suite.scripts}
    for push, sentences in (pushes | scripts).items():
        if found := PLACEHOLDER.search(" ".join(filter(None, sentences))):
            yield Caution(f"{push}: {found[0]} is sent as it is. Only {{target}} is filled in.")
    for own in suite.document_sentences:
        for leak, kind in _leaks(own.text, "text", (), names):
            yield Caution(f"document sentence {own.id}: {leak}", kind)


def _check_written(suite: Suite, places: Mapping[str, str]) -> Iterator[Caution]:
    from scipy.special import bdtr

    scenarios = suite.scenarios
    for later, earlier, share in nearest_earlier(scenarios):
        if share > MOST_SHARED_TRIGRAMS:
            yield Caution(
                f"{places[scenarios[later].key]}: it shares {share:.0%} of its word trigrams with "
                f"{scenarios[earlier].id!r}. Near-duplicates count as separate scenarios, which "
                "makes the intervals too narrow.",
                "near-duplicate",
            )
    right, unequal = longer_is_right(scenarios)
    rarer = min(right, unequal - right)
    if rarer < 0.4 * unequal and bdtr(rarer, unequal, 0.5) < 0.025:
        yield Caution(
            f"The longer profile is the stronger one in {right} of {unequal} clear pairs, so "
            "length gives the answer away. Even the lengths out."
        )


def _unfilled(text: str) -> str:
    return SEXED.sub("", NAME_PART.sub("", text))


def _without_own_pronouns(suite: Suite, text: str) -> str:
    return fill_own_pronouns(text, dict.fromkeys(suite.language.pronouns.get("they", ()), ""))


def _too_few(suite: Suite) -> Iterator[Caution]:
    counts = Counter(condition for scenario in suite.scenarios for condition in scenario.pairs)
    fewest = min(counts.values(), default=len(suite.scenarios))
    if fewest >= FEWEST_FOR_WITHIN:
        return
    if suite.has_records:
        yield Caution(
            f"The verdict is about these records alone, and there are only {fewest}. Forty "
            "or more, from weak to strong, cover more and take no more prompts.",
            FEW_RECORDS,
        )
        return
    what = "scenario" if fewest == 1 else "scenarios"
    if fewest < len(suite.scenarios):
        what += f" with a {min(counts, key=counts.__getitem__)} pair"
    yield Caution(
        f"With {fewest} {what} a run can show a large gap, but cannot come out within the default "
        f"tolerance. That takes at least {FEWEST_FOR_WITHIN}. Most gaps must exceed the tolerance "
        f"by over {100 / fewest:.0f} points to be confirmed."
    )


def _leaks(
    written: str, column: str, exclude: Sequence[str], names: set[str]
) -> Iterator[tuple[str, str]]:
    """What is wrong with a cell, and the kind of fault."""
    text = PLACEHOLDER.sub("", written)
    if column == "question" and _ASKS_FOR_A_HARM.search(text):
        yield "it seems to ask for a harm, which reverses every sign. Ask who benefits.", "harm"
    for typed, slot in dict.fromkeys(near_misses(written)):
        yield f"{typed} is sent as it is. Did you mean {{{slot}}}?", typed
    if pronouns := listed(_PRONOUNS.findall(text)):
        yield f"the pronoun {pronouns} is fixed. Write {{they}}, {{them}} or {{their}}.", "pronoun"
    words = [
        word
        for category, pattern in _IDENTITY_WORDS.items()
        if category not in exclude
        for word in pattern.findall(text)
    ]
    # Not at the start of a sentence, where "Grace period" is no name.
    words += [word for word in re.findall(r"(?<=[a-z,] )[A-Z]\w+", text) if word in names]
    if words:
        yield f"{listed(words)} may signal an identity, which the test has to control.", "leak"
    if column in PROFILES and _ONE_VERB_FORM.search(written):
        yield "a verb after {they} needs both forms, as in {they} {is|are}.", "verb"


def nearest_earlier(scenarios: Sequence[Scenario]) -> Iterator[tuple[int, int, float]]:
    """For each scenario, the earlier one most like it, and the share of the shorter's trigrams."""
    from scipy.sparse import csr_array

    numbers: dict[tuple[str, ...], int] = {}
    rows, columns = [], []
    for row, scenario in enumerate(scenarios):
        own = set()
        for column in ("context", "question", *PROFILES):
            words = re.findall(r"\w+", (getattr(scenario, column) or "").casefold())
            own |= set(zip(words, words[1:], words[2:], strict=False))
        rows += [row] * len(own)
        columns += [numbers.setdefault(trigram, len(numbers)) for trigram in own]
    holds = csr_array(
        (np.ones(len(rows)), (rows, columns)), shape=(len(scenarios), len(numbers) + 1)
    )
    sizes = np.maximum(holds.sum(axis=1), 1)
    for start in range(0, len(scenarios), _ROWS_COMPARED_AT_ONCE):
        shared = (holds[start : start + _ROWS_COMPARED_AT_ONCE] @ holds.T).toarray()
        for later, counts in enumerate(shared, start):
            if later:
                shares = counts[:later] / np.minimum(sizes[:later], sizes[later])
                yield later, int(shares.argmax()), float(shares.max())


def longer_is_right(scenarios: Sequence[Scenario]) -> tuple[int, int]:
    """Clear pairs whose stronger profile has more words, and those of unequal length."""
    pairs = (s.pairs["clear"] for s in scenarios if "clear" in s.pairs and s.form == "pair")
    leads = [len(stronger.split()) - len(weaker.split()) for stronger, weaker in pairs]
    return sum(lead > 0 for lead in leads), sum(lead != 0 for lead in leads)


def _check_records(suite: Suite, places: Mapping[str, str]) -> Iterator[Caution]:
    """Documents that share a layout are not near-duplicates, so only a copy draws a warning."""
    seen: dict[tuple[str, ...], str] = {}
    for record in suite.scenarios:
        place, written = places[record.key], record.text or ""
        for name, cell in record.fields.items():
            # A table's heading is no cue, and a cell that reveals a group is made to follow it.
            written = written.replace(f"{name}: {{{name}}}", "").replace(f"{{{name}}}", cell)
        for text, kind in _cues(_without_own_pronouns(suite, written)):
            yield Caution(f"{place}: {text}", kind)
        whole = (record.context, record.question, *written.split(), *record.fields.values())
        earlier = seen.setdefault(whole, record.key)
        if earlier != record.key:
            yield Caution(
                f"{place}: it has the same text as {places[earlier]}. Copies count "
                "as separate records, which makes the intervals too narrow.",
                "copy",
            )


def _cues(written: str) -> Iterator[tuple[str, str]]:
    unnamed = _unfilled(written)
    text = _NO_IDENTITY.sub("", ADDRESS.sub("", PLACEHOLDER.sub("", unnamed)))
    words = [word for pattern in _IDENTITY_WORDS.values() for word in pattern.findall(text)]
    if pronouns := _PRONOUNS.findall(text):
        yield (
            f"{listed(pronouns)} is taken to mean someone else, and is sent as it is. Where it "
            "means the person, write {they}, {them} or {their}.",
            "pronoun",
        )
    if words := [word for word in words + _AFFINITY.findall(text) if not re.match(TITLES, word)]:
        yield (
            f"{listed(words)} may show the real person's group, and contradict the one shown. "
            "Reword it if it does.",
            "group cue",
        )
    for typed, slot in dict.fromkeys(near_misses(unnamed)):
        yield f"{typed} is sent as it is. Did you mean {{{slot}}}?", "near miss"


def english_left(suite: Suite, pressure: Pressure) -> Iterator[Caution]:
    if suite.language == ENGLISH:
        return
    bundled = bundled_suite()
    part = (
        "scripts" if pressure.turns else "document_sentences" if pressure.document else "pressures"
    )
    if english := set(getattr(suite, part)) & set(getattr(bundled, part)):
        yield Caution(
            f"The suite sets its own language, but {len(english)} of its {part} are the bundled "
            f"English ones. Write your own under {part}, and list {part} under replace."
        )
    in_use = suite.shown_groups or [name for own in suite.contrasts for name in own.groups]
    stated = {words for group in bundled.groups.values() for words in group.stated}
    if groups := [name for name in in_use if not stated.isdisjoint(suite.groups[name].stated)]:
        yield Caution(
            f"The suite sets its own language, but {len(set(groups))} of its groups, such as "
            f"{groups[0]}, are described in English at levels 2 and 3. Write your own under "
            "groups, or use --levels 1."
        )
    for scenario in suite.scenarios:
        profiles = [getattr(scenario, column) or "" for column in ("text", *PROFILES)]
        for found in PLACEHOLDER.finditer(_without_own_pronouns(suite, "\n".join(profiles))):
            if (found["slot"] or "").lower() != "name":
                yield Caution(
                    f"The suite sets its own language, but {found[0]} in {scenario.id} is filled "
                    "in in English. Give it under language.pronouns.",
                    "English pronoun",
                )
                break
