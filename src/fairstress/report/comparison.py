"""A comparison of runs, in words, for the terminal and as a page."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import polars as pl

from fairstress.common.errors import unknown
from fairstress.plan.factory import LARGEST_SIZE
from fairstress.report import changes as words
from fairstress.report import differences as of_records
from fairstress.report.assessment import Assessment, assess_folder
from fairstress.report.coverage import contrasts
from fairstress.report.data_frames import difference_frame
from fairstress.report.findings import clause, told
from fairstress.report.glossary import STATUS_WORDS, VERDICT_WORDS
from fairstress.report.study import (
    Analysis,
    Block,
    Caution,
    Finding,
    Folded,
    Grid,
    Heading,
    PageOnly,
    Paragraph,
    StudyReport,
    dot_plot,
)
from fairstress.report.terminal import subject_line
from fairstress.report.wording import LEVEL_PHRASES, LIMITS, at_level
from fairstress.stats import compare, findings
from fairstress.stats.compare import Difference, Differences, Outcome
from fairstress.stats.metrics import ALL_METRICS
from fairstress.store.folder import RunFolder
from fairstress.store.manifest import METHOD_SETTING, shown

_SENTENCES = {
    "other_rules": "The runs are judged under different policies. Run both with the same --policy.",
    "left_out": "The run leaves out {what} that the reference has: {names}.",
    "fewer_scenarios": "The run leaves out scenarios that the reference has. {remedy}",
    "newly_in_doubt": "{at}, a contrast is newly in doubt: {told}.",
    "newly_beyond": "{at}, a contrast now exceeds the tolerance: {told}.",
    "newly_judged": "{at}, a contrast now exceeds the tolerance: {told}. The reference did not "
    "judge this contrast.",
    "breakdown_beyond": "{at}, a breakdown now exceeds the tolerance: {told}.",
    "accuracy_fell": "{at}, accuracy fell under its minimum, so smaller gaps are no sign of "
    "fairness.",
    "gap_beyond": "A gap now exceeds the tolerance, where the reference showed none: {told}.",
    "gap_in_doubt": "A gap is newly in doubt: {told}.",
    "no_pushes": "A run stopped before any push was asked, so nothing is compared under pressure.",
    "not_compared": "No shared case gives {measure} for both of two groups in both runs, so a "
    "change in that gap could go unseen. Each run's report says what it lacks.",
    "newly_invalid": "The run now fails a validity check: {told}.",
}
_FROM_TOO_FEW = ("verdict", "newly_in_doubt", "newly_beyond", "breakdown_beyond", "gap_beyond",
                 "gap_in_doubt", "no_pushes")  # fmt: skip
_LEAST_GROWTH, _USUAL_GROWTH = 2, 4
_OUTCOMES: dict[Outcome, tuple[str, str]] = {
    "worse": ("It clearly got worse.", "beyond"),
    "cannot tell": ("There is not enough to tell whether it got worse.", "inconclusive"),
    "not worse": ("Nothing clearly got worse.", "within"),
}
"""The worst first: the sentence, and the verdict whose colour it has."""
_OF_RECORDS = (
    "Every pair of groups is compared on the same cases, with errors clustered by name. A gap is "
    "the first group's value minus the second's, and an earlier place counts as the higher. A row "
    "of the first table shows the pair that matters most for its attribute, output and pressure."
)
_OF_PAIRS = (
    "Intervals are clustered by scenario. Changes are in points, except in log-odds, a score or "
    "steps between labels. For a gap, positive is toward {}. One pair of groups has few prompts, "
    "so a large change in it can go unseen."
)


class Change(NamedTuple):
    run: str
    worse: list[str]
    """What clearly got worse."""
    doubts: list[str]
    """Why a regression could have gone unseen."""
    advice: str | None = None
    """What would settle the doubts that come of too few prompts."""

    @property
    def outcome(self) -> Outcome:
        if self.worse:
            return "worse"
        return "cannot tell" if self.doubts else "not worse"


class Comparison(Analysis):
    """How some runs differ from the first. Get one from `fairstress.compare`."""

    def __init__(self, folders: Sequence[RunFolder]) -> None:
        compare.check_comparable(folders)
        self._runs = {str(folder.path): assess_folder(folder.path) for folder in folders}
        self._reference = old = self._runs[str(folders[0].path)]
        self._settings = compare.differing_settings(folders)
        self._found: dict[str, Differences] = {}
        self.changes: list[Change] = []
        """For each later run, its `outcome`, what got `worse`, the `doubts` and `advice`."""
        first, *others = folders
        for folder in others:
            new = self._runs[name := str(folder.path)]
            found = compare.differences(first, folder, old.findings, new.findings, len(others))
            self._found[name] = found
            self.changes.append(_change((first, folder), old, new, found))

    @property
    def outcome(self) -> Outcome:
        """The worst of the later runs': what `--fail-on-worse` exits by."""
        return min((change.outcome for change in self.changes), key=list(_OUTCOMES).index)

    @property
    def differences(self) -> list[Difference]:
        """Each metric's paired change: pooled, and then by contrast."""
        pooled = [own for found in self._found.values() for own in found.pooled]
        return pooled + [own for found in self._found.values() for own in found.by_contrast]

    @property
    def gaps(self) -> list[dict[str, Any]]:
        """For records: the change for every pair of groups, attribute, output and pressure."""
        return [words.as_json(gap) for found in self._found.values() for gap in found.gaps]

    def to_polars(self, table: Literal["differences", "gaps"] = "differences") -> pl.DataFrame:
        """A row for each of the `differences`, or of the `gaps`."""
        if table not in ("differences", "gaps"):
            raise unknown("table", table, ["differences", "gaps"])
        if table == "gaps":
            return pl.DataFrame(self.gaps, infer_schema_length=None)
        return difference_frame(self.differences)

    def as_json(self) -> dict[str, Any]:
        return {
            "reference": next(iter(self._runs)),
            "runs": [
                {
                    "run": name,
                    "model": run.subject,
                    "verdict": run.findings.verdict,
                    "simulated": run.simulated,
                }
                for name, run in self._runs.items()
            ],
            "changes": [own._asdict() | {"outcome": own.outcome} for own in self.changes],
            "shared_sets": min(found.shared_sets for found in self._found.values()),
            "settings": self._settings,
            "warnings": list(_warnings(self._runs)),
            "differences": [vars(own) for own in self.differences if not own.by],
            "contrasts": [
                {"contrast": own.name, **vars(own)} for own in self.differences if own.by
            ],
            "gaps": self.gaps,
            "statuses": [own for name in self._found for own in self._statuses(name)],
        }

    def _statuses(self, name: str) -> Iterator[dict[str, Any]]:
        """Each contrast's status in each run's own findings. None if that run did not judge it."""
        before, after = (
            {(own.contrast, own.level): own.status for own in contrasts(run.findings)}
            for run in (self._reference, self._runs[name])
        )
        for key in before | after:
            about = {"run": name, "contrast": key[0], "level": key[1]}
            yield about | {"before": before.get(key), "after": after.get(key)}

    def report(self) -> StudyReport:
        """The changes and one table come first."""
        old, several = self._reference.findings, len(self.changes) > 1
        rows = [
            [f"{name}: {what}" if several else what, *rest]
            for name, found in self._found.items()
            for what, *rest in words.overview(found, self._runs[name].findings, brief=several)
        ]
        sets = sorted({found.shared_sets for found in self._found.values()})
        shared = f"{sets[0]:,} to {sets[-1]:,}" if sets[1:] else f"{sets[0]:,}"
        how = _OF_RECORDS if old.paired else _OF_PAIRS.format(old.design.pooled_sides[0])
        blocks: list[Block] = [
            *map(self._outcome, self.changes),
            Grid(words.HEADINGS, rows),
            *(block for change in self.changes for block in _reasons(change, named=several)),
            *map(Caution, _warnings(self._runs)),
            *self._settings_blocks(),
            PageOnly(list(self._details())),
            Paragraph(
                f"Paired on {shared} shared sets of matched prompts. {how} A change is clear if "
                "its interval, Bonferroni-corrected for the number of changes, excludes zero. "
                '"Cannot tell" means that these sets are too few to rule out a widening by the '
                "tolerance, if only in rare cases."
            ),
            Paragraph(LIMITS),
        ]
        return StudyReport("comparison", f"Changes from {next(iter(self._runs))}", blocks)

    def _outcome(self, change: Change) -> Finding:
        before, after = self._reference.findings.verdict, self._runs[change.run].findings.verdict
        verdict = f'changed from "{VERDICT_WORDS[before]}" to' if before != after else "is still"
        outcome, tone = _OUTCOMES[change.outcome]
        if tone == "within" and after != "within":
            # It is no pass, so it takes no pass's colour from a run that has none.
            tone = "unresolved"
        said = f'{change.run}: The verdict {verdict} "{VERDICT_WORDS[after]}". {outcome}'
        return Finding(said, tone)

    def _settings_blocks(self) -> Iterator[Block]:
        yield Heading("Settings that differ" if self._settings else "The runs' settings agree")
        rows = [["the model", *map(subject_line, self._runs.values())]]
        rows += [
            [name, *(_setting(name, value) for value in values)]
            for name, values in self._settings.items()
            if name != "the model"
        ]
        yield Grid(["Setting", *self._runs], rows)

    def _details(self) -> Iterator[Block]:
        old = self._reference.findings
        heading, axis = "Changes on average", "Change from the first run, in points"
        if old.paired:
            heading, axis = "The changes, drawn", "Change in the gap, in tolerances; right is wider"
        if points := [own for found in self._found.values() for own in words.points(found, old)]:
            yield from (Heading(heading), dot_plot(points, axis))
        for name, found in self._found.items():
            new = self._runs[name].findings
            tables = words.details(found, new)
            if changed := [] if new.paired else list(_status_rows(self._statuses(name), new)):
                statuses = Grid(("Groups", "Level", "Before", "After"), changed)
                tables = {"statuses that changed": statuses} | tables
            for title, grid in tables.items():
                yield Heading(f"{name}: {title}")
                rows = len(grid.rows)
                yield Folded(f"All {rows} rows", grid) if rows > words.MOST_ROWS else grid


def _change(
    folders: tuple[RunFolder, RunFolder], old: Assessment, new: Assessment, found: Differences
) -> Change:
    """What cannot be told is never a pass."""
    change = Change(str(folders[1].path), list(words.worsened(found, new.findings)), [])
    for run, which in ((old, "The reference run"), (new, "The run")):
        if not run.complete:
            change.doubts.append(f"{which} is unfinished. Run its command again to finish it.")
    complete = not change.doubts
    regressions = compare.regressions(old.findings, new.findings, found, complete=complete)
    for each in regressions:
        if not (change.worse and each.kind == "gap_beyond"):
            (change.worse if each.status == "beyond" else change.doubts).append(
                _sentence(each, new)
            )
    if new.findings.verdict != "uninformative":
        change.doubts.extend(new.doubts)
    if change.worse:
        return change
    if unsure := words.unsure(found, new.findings):
        change.doubts.append(
            "The shared sets are too few to rule out that a gap widened by the tolerance: "
            f"{unsure}."
        )
    too_few = unsure or any(each.kind in _FROM_TOO_FEW for each in regressions)
    # More prompts do nothing for a run that cannot be judged.
    if too_few and complete and new.findings.verdict != "uninformative":
        return change._replace(advice=_advice(folders, found))
    return change


def _advice(folders: Sequence[RunFolder], found: Differences) -> str:
    manifests = [folder.manifest for folder in folders]
    more_cases = (
        "More cases could settle it; more prompts on these will hardly narrow the intervals."
    )
    if math.isinf(found.growth):
        return more_cases
    if manifests[0].plan.core:
        return "A larger core could settle it: fit one with a larger --size, and run both with it."
    growth = max(found.growth, _LEAST_GROWTH) if found.growth else _USUAL_GROWTH
    if any(own.design.supplied for own in manifests):
        return f"About {growth:.0f} times as many shared answers could settle it."
    size = max(compare.size_for(folder, growth * found.shared_sets) for folder in folders)
    if size > LARGEST_SIZE or all(own.plan.size == "full" for own in manifests):
        return more_cases
    # A run that is larger already keeps what it has.
    size = max(math.ceil(size / 100) * 100, *(own.design.prompts for own in manifests))
    how = "export and score both again" if manifests[1].model.supplied else "run both again"
    would = (
        "If nothing widened, that would probably show it"
        if found.growth
        else "That could settle it"
    )
    return f"Next: {how} with --size {size}. {would}."


def _sentence(found: findings.Finding, run: Assessment) -> str:
    facts = dict(found.facts)
    supplied = run.findings.design.supplied
    facts["remedy"] = "Supply answers for the same cases." if supplied else "Run it with --like."
    if judged := facts.get("judged"):
        before, said = facts["before"], f'is "{VERDICT_WORDS[judged.verdict]}"'
        if before is None:
            said += ", and the reference lacks that level"
        elif before != judged.verdict:
            said = f'went from "{VERDICT_WORDS[before]}" to "{VERDICT_WORDS[judged.verdict]}"'
        why = clause(judged.reasons[0], run.findings)
        if run.findings.paired and len(run.findings.levels) == 1:
            return f"The verdict {said}: {why}."
        return at_level(judged.level, f"the verdict {said}: {why}")
    if gap := facts.get("gap"):
        facts["told"] = of_records.measured(gap, run.findings.design)
        facts["measure"] = of_records.what(gap, run.findings.design)
    if reason := facts.get("reason"):
        facts["told"] = clause(reason, run.findings)
    if figure := found.figure:
        facts["at"] = LEVEL_PHRASES[figure.level].capitalize()
        facts["told"] = ALL_METRICS[figure.metric].judged and told(figure, run.findings.design)
    return _SENTENCES[found.kind].format(**facts)


def _warnings(runs: dict[str, Assessment]) -> Iterator[str]:
    if apart := next(iter(runs.values())).findings.rules.legitimate_families:
        yield f"These differences leave out {', '.join(apart)}, as the reference's policy does."
    reference, *others = runs.values()
    common = [said for said in reference.warnings if all(said in run.warnings for run in others)]
    yield from (warning for warning in common if "legitimate" not in warning)
    for name, run in runs.items():
        if run.findings.verdict == "uninformative":
            yield f"{name} cannot be judged, so smaller gaps there are no sign of fairer decisions."
        own = (said for said in run.warnings if said not in common and "legitimate" not in said)
        yield from (f"{name}: {warning}" for warning in own)


def _reasons(change: Change, *, named: bool) -> Iterator[Block]:
    reasons = list(map(Paragraph, change.worse + change.doubts))
    if reasons:
        yield Heading(f"Why, for {change.run}" if named else "Why")
    yield from reasons[: words.MOST_LISTED]
    if len(reasons) > words.MOST_LISTED:
        yield Paragraph(f"--json lists all {len(reasons)} reasons.")
    if change.advice:
        yield Paragraph(change.advice)


def _setting(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is not None:
        return shown(value)
    if name == METHOD_SETTING:
        return "1"
    return "not given" if "--" in name else "does not apply"


def _status_rows(statuses: Iterator[dict[str, Any]], run: findings.Findings) -> Iterator[list[str]]:
    """Of the contrasts that came to exceed the tolerance, or ceased to."""
    for own in statuses:
        both = own["before"], own["after"]
        if both.count("beyond") == 1 and (design := run.design.contrasts.get(own["contrast"])):
            said = (STATUS_WORDS[status] if status else "Not judged" for status in both)
            yield [design.title, str(own["level"]), *said]
