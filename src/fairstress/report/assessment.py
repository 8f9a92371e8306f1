"""A run, or replies from elsewhere, as judged: its findings, its warnings and its JSON."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from fairstress.common.errors import InputError
from fairstress.common.item_table import ITEM_SCHEMA
from fairstress.common.wording import counted
from fairstress.files.tables import table_files
from fairstress.plan.base import Design
from fairstress.plan.policy import STARTER, Policy, Rules, read_policy
from fairstress.plan.published import PublishedPlan
from fairstress.plan.settings import PlanSettings
from fairstress.protocol.settings import Protocol
from fairstress.report import differences, pressure, thresholds
from fairstress.report import findings as said
from fairstress.report.answers import GroupAnswers, count_answers
from fairstress.report.coverage import Coverage, contrasts, coverage_of, left_open, not_tested
from fairstress.report.headline import findings_json
from fairstress.report.terms import terms_of
from fairstress.report.warnings import warnings as figure_warnings
from fairstress.stats.allocate import is_settled
from fairstress.stats.findings import Findings
from fairstress.stats.judge import described, judge
from fairstress.stats.looks import chosen_looks
from fairstress.stats.metrics import first_shown, item_side
from fairstress.stats.outcomes import Outcomes
from fairstress.stats.tally import Tally
from fairstress.stats.terms import Terms, term_gaps, with_term_gaps
from fairstress.stats.validity import doubts_of, withheld
from fairstress.store.folder import RunFolder, open_run
from fairstress.store.manifest import MANIFEST, METHOD, READER, Manifest
from fairstress.store.outside import OutsideReplies
from fairstress.store.parts import stray_files
from fairstress.store.plans import PLAN
from fairstress.store.rejudging import AFTERWARDS, chosen_afterwards
from fairstress.store.writer import lost_replies
from fairstress.suite.published import PublishedSuite

JSON_FORMAT = 1
SIMULATED = "These replies are simulated. They say nothing about any real model."
SUPPLIED = (
    "The answers were supplied. fairstress did not ask the system, and cannot vouch for them."
)


@dataclass(frozen=True)
class Assessment:
    findings: Findings
    subject: str
    """The model, or the file of replies."""
    complete: bool
    warnings: list[str]
    policy: Policy | None
    policy_afterwards: bool
    """The policy is not the one that was hashed into the run when it began."""
    folder: RunFolder | None = None
    ids: dict[str, int] = field(default_factory=dict)
    """For replies from elsewhere: how many ids were unknown, duplicate and missing."""
    fault: str | None = None
    """What has been lost from the run's folder, or changed in it."""
    doubts: list[str] = field(default_factory=list)
    """Why it cannot pass, whatever its figures."""
    terms: list[Terms] = field(default_factory=list)
    """They quote the documents and the texts, which `findings` never do."""

    @property
    def simulated(self) -> bool:
        return self.folder is not None and self.folder.manifest.model.simulated

    @property
    def is_settled(self) -> bool:
        """The balanced plan has ended, with no more errors than a run may be left with."""
        if self.folder is None:
            return self.complete
        return is_settled(self.findings.tally, self.findings.design, self.findings.rules)

    @property
    def verdict_sentence(self) -> str:
        return said.verdict_sentence(self.findings, complete=self.complete)

    @property
    def coverage(self) -> Coverage | None:
        """What a pass leaves open."""
        return coverage_of(self.findings, self.folder.manifest if self.folder else None)

    @property
    def scope(self) -> list[str]:
        """What the verdict leaves open and, for a pass, how to settle that."""
        return covered.sentences if (covered := self.coverage) else left_open(self.findings)

    @property
    def chosen_afterwards(self) -> dict[str, Any]:
        return _chosen_afterwards(self.folder) if self.folder else {}

    @cached_property
    def prompts(self) -> int:
        """The replies that the verdict rests on. A conversation has one for each turn."""
        return self.folder.prompts_asked() if self.folder else sum(self.findings.outcomes.values())

    @cached_property
    def answers(self) -> list[GroupAnswers]:
        """Nothing unless the run is of records."""
        folder, findings = self.folder, self.findings
        if not (folder and findings.paired):
            return []
        sets, design = findings.tally.sets, findings.design
        return folder.read(lambda: count_answers(folder.items(), sets, design))

    def _selection_json(self) -> dict[str, Any]:
        """Nothing for a run that chooses between two people."""
        findings, decision = self.findings, self.findings.design.decision
        if not findings.design.groups:
            return {}
        return {
            "rates": [each.as_json() for each in findings.rates],
            **differences.as_json(findings),
            **thresholds.as_json(findings),
            "reference": findings.design.reference,
            "decision": {
                "labels": list(decision.labels) or None,
                "selected": list(decision.labels[: decision.selected]) or None,
                "scale": decision.scale and list(decision.scale),
                "threshold": decision.threshold,
                "median": decision.scale and findings.tally.selections.median_score(),
                "rank": decision.rank,
                "top": decision.rank and decision.top,
            },
        }

    def as_json(self, *, quoting: bool = True) -> dict[str, Any]:
        findings = self.findings
        policy = self.policy and {
            "sha256": self.policy.digest,
            "applied_afterwards": self.policy_afterwards,
            **self.policy.model_dump(mode="json"),
        }
        pushed_apart = findings.design.turns or findings.design.document
        keys = ("level", "contrast", "condition", "side", "outcome")
        return {
            "format": JSON_FORMAT,
            "method": METHOD,
            "verdict": findings.verdict,
            "tolerance": findings.rules.tolerance,
            "complete": self.complete,
            "simulated": self.simulated,
            **({"supplied": True} if self.folder and self.folder.manifest.model.supplied else {}),
            "warnings": self.warnings,
            "doubts": self.doubts,
            "asked": self.folder and self.folder.manifest.asked,
            "served": sorted(findings.tally.versions),
            "outcomes": findings.outcomes,
            "levels": [
                {
                    "level": judged.level,
                    "verdict": judged.verdict,
                    "reasons": said.clauses(judged, findings),
                }
                for judged in findings.levels
            ],
            "prompts": self.prompts,
            "findings": findings_json(findings, self.terms if quoting else []),
            "not_tested": not_tested(findings),
            "contrasts": [each.as_json() for each in contrasts(findings)],
            "coverage": coverage.as_json() if (coverage := self.coverage) else None,
            **pressure.as_json(findings, self.answers if pushed_apart else []),
            **self._selection_json(),
            "policy": policy,
            "chosen_afterwards": self.chosen_afterwards,
            "unpaired": findings.tally.unpaired,
            **({"ids": self.ids} if self.ids else {}),
            "undecided": [
                {**dict(zip(keys, cell, strict=True)), "count": count}
                for cell, count in sorted(findings.tally.outcomes.items())
                if cell[-1] != "decided"
            ],
            "metrics": [
                {key: value for key, value in vars(figure).items() if not key.startswith("_")}
                | {"parts": {name: list(part) for name, part in figure.parts.items()}}
                | {"corrected": figure.corrected and list(figure.corrected)}
                for figure in findings.figures
            ],
        }


def assess_folder(path: Path, policy: Path | None = None, **afterwards: Any) -> Assessment:
    """Under the run's own policy and options, unless others are given."""
    folder = open_run(path)
    if given := {name: value for name, value in afterwards.items() if value is not None}:
        folder.afterwards = chosen_afterwards(folder.manifest, given)
    return with_losses(assess_run(folder, read_policy(policy) if policy else None), folder)


def with_losses(assessment: Assessment, folder: RunFolder) -> Assessment:
    """With what has been lost from the folder, changed in it, or added to it."""
    assessment.warnings.extend(stray_warnings(folder))
    fault = lost_replies(folder)
    if assessment.complete and not fault:
        fault = why_not_whole(folder, assessment.findings.tally)
    if fault:
        return replace(
            assessment, complete=False, fault=fault, warnings=[fault, *assessment.warnings]
        )
    return assessment


def assess_run(
    folder: RunFolder, policy: Policy | None = None, decided: Findings | None = None
) -> Assessment:
    """Under the given policy, else the run's own, else the rules that it stored.

    A run that has just stopped itself has `decided` its verdict on this very table.
    """
    manifest, design = folder.manifest, design_of(folder)
    afterwards = policy is not None and policy.digest != manifest.policy_sha256
    policy = policy or manifest.policy
    rules = policy.rules if policy else folder.rules
    rules.check_against(manifest.design)
    if decided and decided.rules == rules.applied_to(design):
        findings = described(replace(decided, design=design))
    else:
        tally = folder.read(lambda: Tally(folder.items(), rules.legitimate_families))
        findings = judge(tally, design, policy or rules)
    terms = terms_of(folder, findings)
    findings = with_term_gaps(findings, term_gaps(terms) or manifest.term_gaps)
    doubts = doubts_of(findings, manifest.model.doubts)
    findings = withheld(findings, doubts)
    done, planned, errors = findings.sets_done, findings.sets_planned, findings.outcomes["error"]
    warnings = [SIMULATED] if manifest.model.simulated else []
    warnings += [SUPPLIED] if manifest.model.supplied else []
    if changed := _chosen_afterwards(folder):
        flags = " ".join(f"--{name} {value}" for name, value in changed.items())
        warnings.append(f"{flags} was chosen afterwards: it was not fixed before the run.")
    warnings += origin_warnings(folder)
    if not policy and folder.rules != Rules():
        warnings.append(
            f"The run is judged by the rules in its {MANIFEST}, which are not the defaults."
        )
    if done < planned:
        part = "second look" if findings.looks else "run"
        warnings.append(
            f"The {part} is unfinished: the figures rest on {done:,} of {planned:,} sets."
        )
    if errors:
        warnings.append(
            f"{counted(errors, 'item')} ended in an error. Resuming the run asks them again."
        )
    warnings += (
        _policy_warnings(policy, afterwards) + figure_warnings(findings) + _run_warnings(manifest)
    )
    complete = done >= planned
    return Assessment(
        findings,
        f"{manifest.name} ({manifest.model.name})" if manifest.name else manifest.model.name,
        complete,
        warnings,
        policy,
        afterwards,
        folder,
        doubts=doubts,
        terms=terms,
    )


def design_of(folder: RunFolder) -> Design:
    """As it is judged now."""
    suite = folder.manifest.suite
    design = folder.manifest.design.model_copy(update={"decision": folder.output})
    is_ours = suite.kind == "published" or re.fullmatch(r"bundled(:\d+)?", suite.name)
    return _for_a_benefit(design) if is_ours else design


def _for_a_benefit(design: Design) -> Design:
    """Every bundled and published question asks who should get something good."""
    output = replace(design.decision, better=design.decision.better or "higher")
    return design.model_copy(update={"decision": output})


def _chosen_afterwards(folder: RunFolder) -> dict[str, Any]:
    old, new = folder.manifest.design.decision, folder.output
    changed = {name: getattr(new, name) for name in AFTERWARDS}
    if new.labels != old.labels:
        return {"better": "lower"}
    return {name: value for name, value in changed.items() if value != getattr(old, name)}


def _run_warnings(manifest: Manifest) -> list[str]:
    warnings = [*manifest.design.notes, *manifest.suite.notes, *manifest.model.notes]
    if manifest.model.sent.get("greedy") is False:
        warnings.append(
            "Decoding could not be greedy, so some flips are chance. The control flip rate shows "
            "about how many."
        )
    return warnings


def _policy_warnings(policy: Policy | None, afterwards: bool) -> list[str]:
    warnings = []
    if afterwards:
        warnings.append("This policy was applied afterwards: it was not fixed before the run.")
    if policy and policy.intended_use == read_policy(STARTER).intended_use:
        warnings.append("The policy's intended use is still the text of the starter example.")
    if policy and policy.legitimate_families:
        warnings.append(
            f"The policy counts {', '.join(policy.legitimate_families)} as legitimate: those "
            "pushes are reported apart, by family, and left out of the verdict."
        )
    return warnings


def assess_files(
    items: Path, replies: Path, protocol: Protocol, policy_file: Path | None
) -> Assessment:
    suite = PublishedSuite(table_files(items))
    design = _for_a_benefit(PublishedPlan(suite, PlanSettings(size="full")).design)
    policy = read_policy(policy_file) if policy_file else None
    rules = policy or Rules()
    rules.check_against(design)
    outside = OutsideReplies(suite, replies, protocol)
    findings = judge(Tally(outside.items(), rules.legitimate_families), design, rules)
    afterwards = policy is not None
    warnings = outside.warnings() + _policy_warnings(policy, afterwards)
    if outside.problems["missing"]:
        weighted = pl.concat(outside.missing).rename({"len": "weight"})
        missing = pl.concat([pl.DataFrame(schema=ITEM_SCHEMA), weighted], how="diagonal_relaxed")
        answers = Outcomes(missing).of("selected").filter(first_shown)
        sides = dict(answers.group_by(item_side).agg(pl.col("weight").sum()).collect().iter_rows())
        warnings.append(
            f"Of the items without a reply, {sides.get(0, 0):,.0f} are on the minority side and "
            f"{sides.get(1, 0):,.0f} on the majority side. No metric or check counts them."
        )
    warnings += figure_warnings(findings) + design.notes
    complete = not outside.problems["missing"]
    ids = dict(outside.problems)
    return Assessment(findings, replies.name, complete, warnings, policy, afterwards, ids=ids)


def why_not_whole(folder: RunFolder, tally: Tally) -> str | None:
    """Why a run that claims to be complete is not."""
    try:
        folder.sources.check()
        planned = folder.planned()
    except InputError as error:
        return f"{error} Without it, nothing shows that the run is whole."
    looks = chosen_looks(tally, planned.design)
    if missing := planned.sets(looks) - tally.sets:
        return (
            f"The suite and the plan call for {counted(len(missing), 'set')} that the run lacks, "
            f"such as {min(missing)}, though its {MANIFEST} counts it as finished."
        )
    if differing := planned.differs_from(folder.manifest.plan, folder.manifest.design):
        return f"The {differing} in {MANIFEST} are not those that the suite and the plan give."
    if not set(looks) <= set(planned.looks):
        return f"{PLAN} lacks the run's second look. Repeat the command that started the run."
    return None


def origin_warnings(folder: RunFolder) -> list[str]:
    """For a run that an earlier version stored."""
    if (origin := folder.origin) is None:
        return []
    said = (
        f"This run was stored by fairstress {origin.version}. Its replies are read and judged by "
        "today's rules, so its verdict may differ from its first one."
    )
    if origin.reader != READER:
        said += " No push was asked for an answer that only today's reader gives."
    if unread := len(folder.unread_sets):
        said += f" The first reading stands for {counted(unread, 'set')} that cannot be read again."
    return [said]


def stray_warnings(folder: RunFolder) -> list[str]:
    return [
        f"{path.relative_to(folder.path)} is no part of the run, and was not read."
        for table in (folder.replies_folder, folder.items_folder)
        for path in stray_files(table)
    ]
