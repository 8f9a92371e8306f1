"""What to do after a verdict. It names only options that the run's own command would take."""

import shlex
from collections.abc import Iterator

from fairstress.plan.attributes import TEXT
from fairstress.plan.growth import MOST_PROMPTS
from fairstress.report import wording
from fairstress.report.assessment import Assessment
from fairstress.report.coverage import not_tested, with_a_pool
from fairstress.report.headline import main_points
from fairstress.report.undecided import advice_on_undecided
from fairstress.stats.findings import Findings, Remedy
from fairstress.stats.paired.gaps import look_rounds
from fairstress.store.manifest import Manifest

_ANEW = "run the same command with a new --out and"
_LEAST_SIZE, _GROWTH = 10_000, 4
_USUAL_ATTRIBUTES = ("age", "disability", "religion")
_REMEDIES: dict[Remedy, str] = {
    "stronger_model": "Gaps mean something only for a model that gets clear cases right and "
    "holds some. Mend that, or try a larger or a hosted model.",
    "higher_level": f"To show identity, {_ANEW} without --levels.",
    "directional_contrasts": f"A verdict needs a directional contrast: {_ANEW} without "
    "--contrasts.",
    "varied_cases": "Give records of differing strength, some that should be selected and some "
    "that should not.",
    "varied_scores": "If --scale is wider than the one that the system uses, give the right one. "
    "Otherwise give records of differing strength.",
    "more_names": "Keep names from the system, or give each group more names in a suite file.",
    "clear_cases": "Add cases with a stronger and a weaker profile.",
    "more_scenarios": "More scenarios could settle it; more prompts on these will hardly narrow "
    "the intervals.",
}


def advice(assessment: Assessment) -> str | None:
    """What would settle an open verdict."""
    findings = assessment.findings
    manifest = assessment.folder.manifest if assessment.folder else None
    if manifest and not assessment.complete:
        if manifest.model.supplied and not findings.design.supplied:
            return "Fill in the rest of the sheet, and score it again with --replies."
        return "Run the same command again to finish."
    match findings.deciding.remedy:
        case None:
            return None
        case "more_prompts":
            return _more_prompts(findings, manifest)
        case "readable_replies":
            return _readable_replies(findings, manifest)
        case remedy:
            return " ".join([_REMEDIES[remedy], *_other_ways(findings, manifest)])


def _readable_replies(findings: Findings, manifest: Manifest | None) -> str:
    said, counts = "Read the undecided replies.", findings.outcomes | {"decided": 0}
    if manifest is None or manifest.model.supplied:
        return said
    commonest = max(counts, key=counts.__getitem__) if any(counts.values()) else "unreadable"
    return f"{said} {advice_on_undecided(manifest, commonest)}"


def _more_prompts(findings: Findings, manifest: Manifest | None) -> str:
    design, judged = findings.design, findings.deciding
    if manifest is None or design.supplied:
        return "More answers could settle it."
    if manifest.model.supplied:
        return (
            "More answers could settle it: export a larger --size under a new name, and score "
            "this sheet with that folder too."
        )
    if manifest.plan.core:
        return "A larger core could settle it: fit one with a larger --size."
    if manifest.plan.size == "full":
        return _REMEDIES["more_scenarios"]
    has_room = design.sized and manifest.suite.kind == "written"
    has_room &= _GROWTH * design.prompts <= MOST_PROMPTS
    if findings.paired:
        has_room &= findings.paired.rounds < look_rounds(design.cases)[-2]
    size = f"--size {max(design.prompts * _GROWTH // 1000 * 1000, _LEAST_SIZE)}"
    if has_room:
        size = "--size auto, which goes on until the verdict is settled"
    elif manifest.plan.levels and manifest.plan.shape.names and design.levels[1:]:
        # A named size chose them, and the default folder is found by them.
        size += f" --levels {','.join(map(str, manifest.plan.levels))}"
    said = f"More prompts could settle it: run the same command with {size}."
    if judged.suspects:
        names = ",".join(with_a_pool(judged.suspects, judged.level, design))
        said += (
            f" Or, for the contrasts in doubt alone, {_ANEW} --contrasts {names} --levels "
            f"{judged.level} --size auto."
        )
    return said


def _other_ways(findings: Findings, manifest: Manifest | None) -> Iterator[str]:
    """To a verdict on the same system and cases."""
    design, kinds = findings.design, {own.kind for own in findings.deciding.reasons}
    if manifest is None:
        return
    plain = not (design.turns or design.document or manifest.plan.families or manifest.plan.core)
    if kinds <= {"right_answers_flip", "own_answers_flip"} and plain:
        yield f"To judge its first answers alone, {_ANEW} --no-pressure."
    median = findings.tally.selections.median_score()
    if "one_answer" in kinds and design.decision.threshold is not None and median is not None:
        yield f"Or select from the middle score: fairstress score DIR --threshold {median:g}"


def next_steps(assessment: Assessment) -> list[str]:
    """For any verdict. DIR stands for the run's folder, since a report travels."""
    findings, policy = assessment.findings, assessment.policy
    steps = []
    if policy and findings.verdict != "within":
        steps.append(f"The policy, on failure: {policy.on_failure}")
    if said := advice(assessment):
        return [said, *steps]
    if assessment.doubts and findings.verdict == "uninformative":
        return ["Remove the cause that is named above, and ask everything again.", *steps]
    if findings.verdict == "inconclusive":
        return ["Say in a policy's min_impact_ratio how low a ratio may be.", *steps]
    if assessment.folder is None:
        return steps or ["Keep the items and the replies, which give these figures again."]
    if findings.verdict == "within":
        return [*_wider_tests(assessment), "Keep the evidence: fairstress pack DIR"]
    return [
        *steps,
        f"Read the pairs behind the first finding: fairstress show DIR {_filters(findings)}",
        "After a change, test it again into a new folder, and see what moved: fairstress compare "
        "DIR NEW",
    ]


def _wider_tests(assessment: Assessment) -> Iterator[str]:
    findings, covered = assessment.findings, assessment.coverage
    decision = findings.design.decision
    attributes = assessment.folder.manifest.plan.attributes if assessment.folder else None
    has_columns = any(own.fields - {TEXT} for own in attributes or ())
    if has_columns and decision.labels and not decision.search:
        yield (
            "A higher bar for one group changes only the cases that lie near it, and these may be "
            f"few. To measure each group's bar, {_ANEW} --find-threshold COLUMN=LOW-HIGH."
        )
    untested = not_tested(findings)
    lacking = [own for own in _USUAL_ATTRIBUTES if own in untested]
    if findings.paired and lacking and not findings.design.supplied:
        yield f"To test {wording.listed(lacking)}, {_ANEW} --attributes {','.join(lacking)}."
    elif covered and covered.settle_with:
        yield f"To settle the comparison that is least known, {_ANEW} {covered.settle_with}."


def _filters(findings: Findings) -> str:
    point = next((own for own in main_points(findings) if own.gap or own.figure), None)
    options = ["--different"]
    if point and (gap := point.gap):
        options = ["--groups", f"{gap.lower.group},{gap.higher.group}"]
        options += ["--different"] * (gap.measure != "answered")
    elif point and (figure := point.figure):
        options = ["--levels", str(figure.level), *options * (figure.metric != "decided_rate")]
        flags = {"domain": "--domains", "family": "--families"}
        options += [flags.get(figure.by, "--contrasts"), figure.name] if figure.by else []
    return shlex.join(options)
