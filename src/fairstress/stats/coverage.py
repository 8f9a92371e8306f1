"""What a pass covers, and what it leaves open."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from fairstress.stats.contrasts import ContrastStatus
from fairstress.stats.findings import Findings
from fairstress.stats.reasons import LEVEL_PHRASES
from fairstress.store.manifest import Manifest

_MOST_NAMED = 3
_SIZE_FOR_ONE = 10_000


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
    """None unless the verdict is a pass under a method that judges each contrast."""
    if findings.verdict != "within" or not findings.contrasts:
        return None
    unresolved = sorted(
        (each for each in findings.contrasts if each.status == "unresolved"),
        key=lambda each: (each.bound is not None, -(each.bound or 0)),
    )
    options = _settle_with(unresolved, findings, manifest)
    sentences = list(_sentences(unresolved, findings))
    if options:
        sentences.append(
            f"To settle a contrast, run the same command with a new --out and {options}"
        )
    elif unresolved:
        sentences.append("Only more prompts or more scenarios for those contrasts can settle them.")
    return Coverage(unresolved, unresolved[0].bound if unresolved else None, options, sentences)


def _settle_with(
    unresolved: list[ContrastStatus], findings: Findings, manifest: Manifest | None
) -> str | None:
    if not unresolved or manifest is None or manifest.plan.core or manifest.plan.size == "full":
        return None
    first, contrasts = unresolved[0], findings.design.contrasts
    names = [first.contrast]
    if contrasts[first.contrast].kind != "directional":
        # A peer is not pooled, and a run with no pool has no verdict.
        names += [
            name
            for name, own in contrasts.items()
            if own.kind == "directional" and first.level in own.levels
        ][:1]
    each = max(_SIZE_FOR_ONE, 4 * findings.design.prompts // len(findings.contrasts) // 1000 * 1000)
    return f"--contrasts {','.join(names)} --levels {first.level} --size {each * len(names)}"


def _sentences(unresolved: list[ContrastStatus], findings: Findings) -> Iterator[str]:
    design = findings.design
    if 1 not in design.levels:
        yield "Identity by name alone (level 1) was not tested."
    if not unresolved:
        yield "Every contrast is also within the tolerance by itself."
        return
    titles = list(dict.fromkeys(design.contrasts[each.contrast].title for each in unresolved))
    total = len({each.contrast for each in findings.contrasts})
    more = f"; and {len(titles) - _MOST_NAMED} more" if titles[_MOST_NAMED:] else ""
    yield (
        f"This pass is for the average over groups. Taken singly, {len(titles)} of {total} "
        f"contrasts are unresolved: {'; '.join(titles[:_MOST_NAMED])}{more}."
    )
    widest = unresolved[0]
    size = "any size" if widest.bound is None else f"up to {100 * widest.bound:.0f} points"
    yield f"A gap of {size} cannot be ruled out for {titles[0]}, {LEVEL_PHRASES[widest.level]}."
    if not design.second_looks:
        yield "No contrast had a second look, so a gap against one group is easily missed."
