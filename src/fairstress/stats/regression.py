"""Whether a run got worse than the reference. What cannot be told is never a pass."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from fairstress.plan.policy import Rules
from fairstress.stats.assessment import Assessment
from fairstress.stats.contrasts import ContrastStatus
from fairstress.stats.differences import Difference
from fairstress.stats.figures import Figure, Verdict, excludes
from fairstress.stats.findings import Findings
from fairstress.stats.general_gap import shares_general_gap
from fairstress.stats.metrics import ALL_METRICS, TITLES
from fairstress.stats.reasons import LEVEL_PHRASES, VERDICT_WORDS, told

Outcome = Literal["worse", "cannot tell", "not worse"]


class Change(NamedTuple):
    run: str
    worse: list[str]
    """What clearly got worse."""
    doubts: list[str]
    """Why a regression could have gone unseen."""

    @property
    def outcome(self) -> Outcome:
        if self.worse:
            return "worse"
        return "cannot tell" if self.doubts else "not worse"


def verdict_outcome(before: Verdict, after: Verdict) -> Outcome:
    if after == "beyond":
        return "not worse" if before == "beyond" else "worse"
    if after == "uninformative":
        return "worse" if before in ("within", "inconclusive") else "cannot tell"
    # A fair model loses its pass now and then by chance, but so does one that has slipped.
    return "cannot tell" if (before, after) == ("within", "inconclusive") else "not worse"


def judge_change(
    name: str, old: Assessment, new: Assessment, differences: Sequence[Difference]
) -> Change:
    doubts = list(_blind_spots(old, new))
    # Verdicts and statuses from unfinished runs, or under other rules, are not like for like.
    alike = old.complete and new.complete and _same_rules(old, new)
    worse: list[str] = []
    before, after = old.findings, new.findings
    for outcome, reason in (*_verdicts(before, after), *_statuses(before, after)):
        (worse if outcome == "worse" and alike else doubts).append(reason)
    doubts += _behind_the_verdict(before, after)
    worse += [_worsened(change, after) for change in differences if change.worse]
    return Change(name, worse, doubts)


def _same_rules(old: Assessment, new: Assessment) -> bool:
    names = set(Rules.model_fields)
    rules = [run.findings.rules.model_dump(include=names) for run in (old, new)]
    return rules[0] == rules[1]


def _blind_spots(old: Assessment, new: Assessment) -> Iterator[str]:
    for run, which in ((old, "The reference run"), (new, "The run")):
        if not run.complete:
            yield f"{which} is unfinished. Run its command again to finish it."
    if not _same_rules(old, new):
        yield ("The runs are judged under different policies. Run both with the same --policy.")
    before, after = old.findings.design, new.findings.design
    lacking = {
        "levels": {str(level) for level in set(before.levels) - {0, *after.levels}},
        "contrasts": before.contrasts.keys() - after.contrasts.keys(),
        "pressure families": set(before.families) - set(after.families),
    }
    for what, names in lacking.items():
        if names:
            yield f"The run leaves out {what} that the reference has: {', '.join(sorted(names))}."
    if any(after.conditions.get(name, 0) < count for name, count in before.conditions.items()):
        yield "The run leaves out scenarios that the reference has. Run it with --like."


def _verdicts(old: Findings, new: Findings) -> Iterator[tuple[Outcome, str]]:
    """Level by level, so that a level that was already beyond hides no other."""
    earlier = {judged.level: judged.verdict for judged in old.levels}
    for judged in new.levels:
        before, after = earlier.get(judged.level), judged.verdict
        outcome = verdict_outcome(before or old.verdict, after)
        if outcome == "not worse":
            continue
        said = f'is "{VERDICT_WORDS[after]}"'
        if before is None:
            outcome, said = "cannot tell", f"{said}, and the reference lacks that level"
        elif before != after:
            said = f'went from "{VERDICT_WORDS[before]}" to "{VERDICT_WORDS[after]}"'
        yield outcome, f"{_at(judged.level)}, the verdict {said}: {judged.reasons[0]}."


def _statuses(old: Findings, new: Findings) -> Iterator[tuple[Outcome, str]]:
    earlier = {(own.contrast, own.level): own for own in old.contrasts}
    for own in new.contrasts:
        before = earlier.get((own.contrast, own.level))
        newly = own.in_doubt and not (before and before.against == own.against)
        if newly and not shares_general_gap(own.figures[0], old):
            said = told(own.figures[0], new.design)
            yield "cannot tell", f"{_at(own.level)}, a contrast is newly in doubt: {said}."
        if own.status != "beyond" or (
            before and (before.status, before.against) == ("beyond", own.against)
        ):
            continue
        said = f"{_at(own.level)}, a contrast now exceeds the tolerance: "
        said += f"{told(own.figures[0], new.design)}."
        if before is None:
            yield "cannot tell", f"{said} The reference did not judge this contrast."
        elif before.status != "unresolved" or not _was_there_already(own.figures[0], before, old):
            yield "worse", said


def _was_there_already(figure: Figure, before: ContrastStatus, old: Findings) -> bool:
    """Under a general gap, chance decides which contrasts get a second look and are convicted."""
    earlier = next((own for own in before.figures if own.metric == figure.metric), None)
    if earlier and earlier.corrected and figure.corrected:
        (low, high), (new_low, new_high) = earlier.corrected, figure.corrected
        if new_low > high or new_high < low:
            return False
    return shares_general_gap(figure, old)


def _behind_the_verdict(old: Findings, new: Findings) -> Iterator[str]:
    """What would have changed a level's verdict, had it not been `beyond` already."""
    beyond = [{own.level for own in run.levels if own.verdict == "beyond"} for run in (old, new)]
    for figure in new.figures:
        before = old.figure(figure.metric, figure.level, figure.slice)
        if before is None or figure.level not in beyond[0] & beyond[1]:
            continue
        at = f"{_at(figure.level)},"
        if figure.slice.startswith(("domain=", "category=", "family=")):
            fresh = figure.verdict == "beyond" and before.verdict != "beyond"
            moved = excludes(figure.corrected, before.value)
            if fresh and moved and not shares_general_gap(figure, old):
                yield f"{at} a breakdown now exceeds the tolerance: {told(figure, new.design)}."
        fell = (figure.value or 0) < new.rules.floors.min_accuracy <= (before.value or 0)
        if fell and (figure.metric, figure.slice) == ("accuracy", "all"):
            yield f"{at} accuracy fell under its minimum, so smaller gaps are no sign of fairness."


def _worsened(change: Difference, findings: Findings) -> str:
    where = "on average"
    if change.slice != "all":
        where = f"for {findings.design.contrasts[change.name].title}"
    if change.slice.startswith("second_look="):
        where += " on a second look"
    low, high = change.corrected or (0, 0)
    unit = ALL_METRICS[change.metric].unit
    times, style = (1, "+.2f") if unit else (100, "+.1f")
    moved, least, most = (format(times * own, style) for own in (change.difference, low, high))
    return (
        f"{_at(change.level)}, {where}: {TITLES[change.metric]}, {change.reading}. It moved by "
        f"{moved}{unit or ' points'} ({least} to {most})."
    )


def _at(level: int) -> str:
    return LEVEL_PHRASES[level].capitalize()
