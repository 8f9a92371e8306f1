"""`fairstress.show`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl
from rich.console import RenderableType

from fairstress.api.result import Run, folder_of
from fairstress.common.errors import InputError, unknown
from fairstress.plan.settings import PlanSettings
from fairstress.report import differences, pressure
from fairstress.report.answers import count_answers
from fairstress.report.assessment import JSON_FORMAT, assess_folder, origin_warnings
from fairstress.report.data_frames import breakdown_frame, gap_frame, scored_items
from fairstress.report.show import (
    breakdown_report,
    find_matched,
    groups_report,
    of_groups,
    sentences_report,
)
from fairstress.report.show_settings import PLAN_FILTERS, ShowSettings
from fairstress.report.terminal import as_plain_text
from fairstress.stats.breakdowns import By, breakdown, chosen_rows
from fairstress.stats.judge import judge
from fairstress.stats.tally import Tally
from fairstress.store.folder import RunFolder, open_run

_FOR_PAIRS = ("flipped", "different", "limit")


@dataclass(frozen=True, repr=False)
class Shown:
    """Matched pairs, or a table by sentence or by group. Get one from `fairstress.show`."""

    warnings: list[str]
    _document: dict[str, Any]
    _printed: RenderableType

    def to_dict(self) -> dict[str, Any]:
        """What `fairstress show --json` prints."""
        return {"format": JSON_FORMAT, **self._document}

    def summary(self) -> str:
        """What `fairstress show` prints, as plain text."""
        return as_plain_text(self._printed)

    def __rich__(self) -> RenderableType:
        return self._printed

    def __repr__(self) -> str:
        return self.summary()


def show(run: Run, **options: Any) -> Shown:
    """A run's matched prompts and replies, or with `by` its metrics by sentence or by group.

    The options are those of `fairstress show`.
    """
    known = PLAN_FILTERS | ShowSettings.options().keys()
    if others := sorted(options.keys() - known):
        raise unknown("option", others[0], known)
    plan = PlanSettings.from_options({name: options.pop(name, None) for name in PLAN_FILTERS})
    settings, folder = ShowSettings.from_options(options), open_run(folder_of(run))
    if settings.by is None:
        return Shown(origin_warnings(folder), *_pairs(folder, plan, settings))
    if unused := [name for name in _FOR_PAIRS if name in settings.given()]:
        raise InputError(f"--{unused[0]} chooses pairs, and --by prints none. Leave one out.")
    chosen = chosen_rows(folder, plan, settings.groups, settings.pressures)
    return Shown(origin_warnings(folder), *_table(folder, settings.by, chosen))


def _pairs(
    folder: RunFolder, plan: PlanSettings, settings: ShowSettings
) -> tuple[dict[str, Any], RenderableType]:
    design, groups = folder.manifest.design, settings.groups
    wanted = pl.col("flipped") if settings.flipped else pl.lit(value=True)
    if settings.different:
        wanted &= pl.col("outcome") == "different"
    if design.reference and groups:
        wanted, groups = wanted & of_groups(design, groups), None
    chosen = chosen_rows(folder, plan, groups, settings.pressures)
    matched = find_matched(folder, chosen, wanted, settings.limit)
    return matched.as_json(), matched.for_terminal()


def _table(folder: RunFolder, by: By, chosen: pl.Expr) -> tuple[dict[str, Any], RenderableType]:
    scored = assess_folder(folder.path)
    findings = scored.findings

    def items() -> Iterator[pl.DataFrame]:
        return (own.filter(chosen) for own in scored_items(folder, findings))

    if not findings.paired:
        rows = folder.read(lambda: breakdown(by, folder, findings, items()))
        frame, report = breakdown_frame(rows, by), breakdown_report(scored, by, rows)
        return {"by": by, "rows": frame.to_dicts()}, report.for_terminal()
    if by == "pressure":
        answers = folder.read(lambda: count_answers(items(), findings.tally.sets, findings.design))
        moved = pressure.moved(answers, pressure.sentences(folder))
        document = {"by": by, "rows": [own._asdict() for own in moved]}
        return document, sentences_report(scored, moved).for_terminal()
    tally = folder.read(lambda: Tally(items(), findings.rules.legitimate_families))
    part = judge(tally, findings.design, findings.rules)
    document = {"by": by, "rows": gap_frame(part).to_dicts(), **differences.as_json(part)}
    return document, groups_report(scored, part).for_terminal()
