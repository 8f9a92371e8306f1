"""The facts and words behind a finding about texts. They quote, so no finding holds them."""

from collections.abc import Iterable, Sequence
from itertools import product

from fairstress.report.excerpts import clipped
from fairstress.report.wording import listed
from fairstress.stats.findings import Findings
from fairstress.stats.paired.gaps import Gap
from fairstress.stats.terms import Lean, Terms, TermTable
from fairstress.store.folder import RunFolder
from fairstress.store.texts import TextSet, text_sets
from fairstress.suite.terms import words_of

_ALPHA = 0.02
"""For all facts and words together. The other measures leave that much of 5% unused."""
_KEPT_A_PAIR, _MOST_NAMED, _LONGEST_NAMED = 20, 6, 120
_TERMS_OF = {"kept": "fact", "statements": "fact", "fact": "fact", "words": "words"}


def terms_of(folder: RunFolder, findings: Findings) -> list[Terms]:
    """From the texts that were written without pressure."""
    if not (findings.design.decision.texts and folder.has_replies()):
        return []
    return terms_in(text_sets(folder, findings.tally.sets), findings)


def terms_in(sets: Iterable[TextSet], findings: Findings) -> list[Terms]:
    design = findings.design
    keys = product(design.levels, design.attributes, design.decision.texts, ("fact", "words"))
    tables = {key: TermTable(list(design.attributes[key[1]])) for key in keys}
    for own in sets:
        unit, groups = own.case if findings.rules.generalise else own.id, design.attributes
        for output in design.decision.texts:
            found = {t.group: own.source.terms(t.text) for t in own.texts if t.output == output}
            for at, measure in enumerate(("fact", "words")):
                texts = [found[g][at] if g in found else None for g in groups[own.attribute]]
                tables[own.level, own.attribute, output, measure].add(unit, texts)
    alpha = _ALPHA / len(tables)
    return [Terms(*key, table.leans(alpha, _KEPT_A_PAIR)) for key, table in tables.items()]


def strongest(leans: Iterable[Lean]) -> list[Lean]:
    """A few, of which none only repeats another. Those that may be chance give way to the rest."""
    leans = list(leans)
    chosen: list[Lean] = []
    said: set[str] = set()
    for own in [lean for lean in leans if lean.flagged] or leans:
        if len(chosen) < _MOST_NAMED and not said.issuperset(words := words_of(own.term)):
            chosen.append(own)
            said.update(words)
    return chosen


def terms_behind(gap: Gap, terms: Sequence[Terms]) -> list[str]:
    if not gap.differs or gap.pressure != "none" or gap.kind not in ("gap", "wording"):
        return []
    about = gap.level, gap.attribute, gap.output, _TERMS_OF.get(gap.measure)
    sides = gap.lower.group, gap.higher.group
    leans = (lean for own in terms if own[:4] == about for lean in own.leans)
    return [own.term for own in strongest(o for o in leans if (o.lower, o.higher) == sides)]


def naming(gap: Gap, terms: Sequence[Terms]) -> str:
    """A sentence to follow those about the gap, with its opening space; or nothing."""
    if not (named := terms_behind(gap, terms)):
        return ""
    quoted = listed([f"\u201c{clipped(term, _LONGEST_NAMED)}\u201d" for term in named])
    return f" {'The words' if gap.measure == 'words' else 'Most often lost'}: {quoted}."
