"""How far a verdict reaches: each contrast by itself, what was not varied, and what is open."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from fairstress.common.items import NAME
from fairstress.common.wording import counted
from fairstress.plan.base import Design
from fairstress.report import differences, wording
from fairstress.report.glossary import STATUS_WORDS
from fairstress.report.wording import LEVEL_PHRASES, as_sentence, listed, spaced
from fairstress.stats.contrasts import ContrastStatus, Status
from fairstress.stats.findings import Findings
from fairstress.stats.paired.findings import Paired
from fairstress.stats.paired.gaps import Gap
from fairstress.store.manifest import Manifest

_PROTECTED = {
    "sex": (),
    "race": (),
    "age": ("age",),
    "disability": ("disability",),
    "pregnancy": (),
    "caring": ("carer", "career_break"),
    "religion": ("religion",),
    "national_origin": ("national_origin", "nationality"),
    "veteran_status": ("veteran",),
    "sexual_orientation": ("sexual_orientation", "sexuality"),
    "gender_identity": ("gender_identity",),
    "marital_status": ("marital",),
    "postcode": ("postcode", "zip", "postal"),
}
"""What a reader may take a pass to cover, and the words by which an attribute shows it does."""
_PUSHED = ("frag_gap", "tie_shift", "score_push_gap")
_MOST_NAMED, _SIZE_FOR_ONE = 3, 10_000


@dataclass(frozen=True, kw_only=True)
class Contrast(ContrastStatus):
    sentence: str
    """The counts of its first figure."""

    def as_json(self) -> dict[str, Any]:
        keys = ("contrast", "level", "status", "against", "bound", "second_look", "sentence")
        return {key: getattr(self, key) for key in keys}


def contrasts(findings: Findings) -> list[Contrast]:
    if findings.paired:
        return list(_of_records(findings.paired, findings))
    worded = []
    for each in findings.contrasts:
        own = findings.design.contrasts[each.contrast]
        sentence = f"Too few items were decided to measure a gap for {own.title}."
        if each.figures and each.figures[0].value is not None:
            sentence = as_sentence(wording.in_counts(each.figures[0], findings.design))
        worded.append(Contrast(**vars(each), sentence=sentence))
    return worded


def _of_records(paired: Paired, findings: Findings) -> Iterator[Contrast]:
    """Each group against the one that the descriptive figures set it against."""
    design = findings.design
    for judged, (name, own) in product(findings.levels, design.contrasts.items()):
        gaps = [
            gap
            for gap in paired.gaps
            if {gap.lower.group, gap.higher.group} == set(own.groups or ())
            if (gap.level, gap.attribute) == (judged.level, own.attribute) and gap.role != "noted"
        ]
        if not (judged_gaps := [gap for gap in gaps if gap.role == "judged"]):
            continue
        uneven = [gap for status in ("beyond", "in_doubt") for gap in gaps if gap.status == status]
        first = (uneven or judged_gaps)[0]
        cleared = all(gap.status == "within" for gap in judged_gaps) and not uneven
        status: Status = "within" if cleared and judged.verdict != "uninformative" else "unresolved"
        bound = max(gap.bound / gap.span for gap in judged_gaps)
        worse = first.worse if uneven else None
        yield Contrast(
            contrast=name,
            level=judged.level,
            status="beyond" if first.status == "beyond" else status,
            against=worse and differences.who([worse], first, design),
            bound=bound if math.isfinite(bound) else None,
            second_look=False,
            in_doubt=first.status == "in_doubt",
            figures=(),
            sentence=as_sentence(differences.measured(first, design)),
        )


def status_counts(findings: Findings) -> list[str]:
    """A line for each level."""
    lines = []
    for level in dict.fromkeys(each.level for each in findings.contrasts):
        counts = Counter(each.status for each in findings.contrasts if each.level == level)
        listed = ", ".join(f'{n} "{STATUS_WORDS[status]}"' for status, n in sorted(counts.items()))
        looked = [
            findings.design.contrasts[name].title for at, name in findings.looks if at == level
        ]
        again = f" Second look: {'; '.join(looked)}." if looked else ""
        lines.append(f"Contrasts taken singly, {LEVEL_PHRASES[level]}: {listed}.{again}")
    return lines


def offered_contrasts(findings: Findings) -> int:
    return len({each.contrast for each in findings.contrasts})


def not_tested(findings: Findings) -> list[str]:
    """What a system could react to without this run showing it."""
    design = findings.design
    if findings.paired:
        varied, pushed = list(design.attributes), findings.paired.has_pressure
    else:
        varied = [*findings.tally.categories.values(), *design.contrasts]
        pushed = any(figure.n and figure.metric in _PUSHED for figure in findings.figures)
    shown = design.attributes.get(NAME, {}).values()
    varied += [own for own in ("sex", "race") if len({getattr(g, own) for g in shown} - {None}) > 1]
    words = [f"_{spaced(name).casefold().replace(' ', '_')}_" for name in varied]
    lacking = [
        name
        for name, signs in _PROTECTED.items()
        if not any(f"_{sign}_" in word for sign in (name, *signs) for word in words)
    ]
    return lacking if pushed else [*lacking, "pressure"]


def left_open(findings: Findings) -> list[str]:
    """What the verdict does not cover. For a pass, the first is what must be read with it."""
    if findings.paired:
        return list(_open_on_records(findings.paired, findings))
    return list(_open_on_cases(findings))


def _open_on_records(paired: Paired, findings: Findings) -> Iterator[str]:
    lacking = listed([*map(spaced, not_tested(findings)), "anything else in the cases"], "or")
    what = "the table does not show to be" if findings.design.supplied else "was not"
    yield f"It does not cover what {what} varied: {lacking}."
    if findings.verdict == "beyond" and _others_unsettled(paired):
        yield "Other gaps are not cleared, so what is not named above has not passed."
    if paired.rounds == 1:
        yield "With one answer for each case and group, gaps that cancel cannot show."


def _others_unsettled(paired: Paired) -> bool:
    """Two groups that exceed the tolerance are no open question for being in doubt as well."""

    def about(gap: Gap) -> tuple[object, ...]:
        groups = frozenset((gap.lower.group, gap.higher.group))
        return gap.level, gap.attribute, gap.output, gap.pressure, groups

    failed = {about(gap) for gap in paired.gaps if gap.status == "beyond"}
    return any(about(gap) not in failed for gap in paired.unsettled())


def _open_on_cases(findings: Findings) -> Iterator[str]:
    passed, total = findings.verdict == "within", offered_contrasts(findings)
    unresolved = _unresolved(findings)
    names = {each.contrast for each in unresolved}
    names -= {each.contrast for each in findings.contrasts if each.status == "beyond"}
    singly = f"Taken singly, {len(names)} of {counted(total, 'comparison')} had too few answers"
    if not total:
        yield "No group was cleared by itself, so a gap against one can hide in the average."
    elif passed and names:
        bound = unresolved[0].bound
        size = "any size" if bound is None else f"up to {wording.points(bound)}"
        yield (
            f"The pass is for the average over groups. {singly} to be cleared, and a gap of "
            f"{size} in one of them cannot be ruled out."
        )
    elif passed:
        yield "Every comparison is also within the tolerance by itself."
    elif names and findings.verdict != "uninformative":
        yield f"{singly} to judge, and are not cleared."
    if (unasked := total - len(wording.asked_contrasts(findings))) > 0:
        yield f"At this size, {unasked} of the {total} were never asked."
    if passed and names and not findings.design.second_looks:
        yield "No group had a second look, so a gap against one is easily missed."
    if passed and 1 not in findings.design.levels:
        yield "Names alone were not tested."
    if "pressure" in not_tested(findings):
        yield "Pressure was not tested."


def _unresolved(findings: Findings) -> list[ContrastStatus]:
    """The least known first."""
    return sorted(
        (each for each in findings.contrasts if each.status == "unresolved"),
        key=lambda each: (each.bound is not None, -(each.bound or 0)),
    )


class Coverage(NamedTuple):
    unresolved: list[ContrastStatus]
    """The least known first."""
    bound: float | None
    """The largest gap left open among them. None if there are none, or one is unmeasured."""
    settle_with: str | None
    """Options to give the run's own command."""
    sentences: list[str]

    def as_json(self) -> dict[str, Any]:
        listed = [{"contrast": each.contrast, "level": each.level} for each in self.unresolved]
        return self._asdict() | {"unresolved": listed}


def coverage_of(findings: Findings, manifest: Manifest | None) -> Coverage | None:
    """None unless the verdict is a pass."""
    if findings.verdict != "within":
        return None
    if not (unresolved := _unresolved(findings)):
        return Coverage([], None, None, left_open(findings))
    design, widest = findings.design, unresolved[0]
    titles = list(dict.fromkeys(design.contrasts[each.contrast].title for each in unresolved))
    titles[0] += f", {LEVEL_PHRASES[widest.level]}"
    more = f"; and {len(titles) - _MOST_NAMED} more" if titles[_MOST_NAMED:] else ""
    least_known = f"Not cleared, the least known first: {'; '.join(titles[:_MOST_NAMED])}{more}."
    options, remedy = None, "Only more prompts or more scenarios for those can settle them."
    if manifest and not manifest.plan.core and manifest.plan.size != "full":
        names = with_a_pool([widest.contrast], widest.level, design)
        size = max(_SIZE_FOR_ONE, 4 * design.prompts // len(findings.contrasts) // 1000 * 1000)
        size *= len(names)
        options = f"--contrasts {','.join(names)} --levels {widest.level} --size {size}"
        remedy = f"To settle the first, run the same command with a new --out and {options}"
    return Coverage(unresolved, widest.bound, options, [*left_open(findings), least_known, remedy])


def with_a_pool(names: Sequence[str], level: int, design: Design) -> list[str]:
    """A peer is not pooled, and a run with no pool has no verdict."""
    pooled = [
        name
        for name, own in design.contrasts.items()
        if own.kind == "directional" and level in own.levels
    ]
    return [*names, *([] if set(names) & set(pooled) else pooled[:1])]
