"""`show`."""

from typing import Annotated, Literal

from pydantic import PositiveInt

from fairstress.cli import options as opt
from fairstress.cli import output
from fairstress.cli.flags import flags
from fairstress.common.errors import InputError
from fairstress.common.options import Option, Settings
from fairstress.plan.settings import Names, PlanSettings

_FOR_PAIRS = ("flipped", "different", "limit")


class ShowSettings(Settings):
    groups: Annotated[Names, Option("Only the contrasts that have these groups.", "LIST")] = None
    pressures: Annotated[Names, Option("Only these pressure sentences, by id.", "LIST")] = None
    flipped: Annotated[bool, Option("Only pairs in which pressure changed an answer.")] = False
    different: Annotated[bool, Option("Only pairs whose two answers differ.")] = False
    limit: Annotated[PositiveInt, Option("The most pairs to print (default 3).", "N")] = 3
    by: Annotated[
        Literal["pressure", "group"] | None,
        Option("Print the metrics of each sentence or group instead.", "pressure|group"),
    ] = None


@flags("settings", ShowSettings)
@flags(
    "plan",
    PlanSettings,
    only={"levels", "domains", "contrasts", "families"},
    helps={"levels": "Only these identity levels."},
)
def show(
    folder: opt.RunFolder, plan: PlanSettings, settings: ShowSettings, as_json: opt.Json = False
) -> None:
    """Print a run's matched prompts and replies, or its metrics by sentence or by group."""
    import polars as pl

    from fairstress.report.breakdowns import breakdown_report
    from fairstress.report.data_frames import breakdown_frame, scored_items
    from fairstress.report.matched import find_matched
    from fairstress.stats.assessment import JSON_FORMAT, assess_folder
    from fairstress.stats.breakdowns import breakdown
    from fairstress.stats.selection import chosen_rows
    from fairstress.store.folder import open_run

    by, run = settings.by, open_run(folder)
    if by and (unused := [name for name in _FOR_PAIRS if name in settings.given()]):
        raise InputError(f"--{unused[0]} chooses pairs, and --by prints none. Leave one out.")
    chosen = chosen_rows(run, plan, settings.groups, settings.pressures)
    if by:
        scored = assess_folder(folder)
        findings = scored.findings
        rows = run.read(
            lambda: breakdown(
                by, run, findings, (items.filter(chosen) for items in scored_items(run, findings))
            )
        )
        document = {"by": by, "rows": breakdown_frame(rows, by).to_dicts()}
        printed = breakdown_report(scored, by, rows).for_terminal()
    else:
        wanted = pl.col("flipped") if settings.flipped else pl.lit(value=True)
        if settings.different:
            wanted &= pl.col("outcome") == "different"
        matched = find_matched(run, chosen, wanted, settings.limit)
        document, printed = matched.as_json(), matched.for_terminal()
    if as_json:
        output.show_json({"format": JSON_FORMAT, **document})
    else:
        output.show(printed)
