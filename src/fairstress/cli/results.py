"""The commands that read results: score, report, show, compare and leaderboard."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import fairstress
from fairstress.cli import options as opt
from fairstress.cli import output
from fairstress.cli.options import argument, flags, option
from fairstress.cli.output import say, show_json, tell, warn
from fairstress.cli.studies import present
from fairstress.common.errors import PAGE, InputError, check_suffix
from fairstress.plan.settings import PlanSettings
from fairstress.protocol.settings import Protocol
from fairstress.report.show_settings import PLAN_FILTERS, ShowSettings

if TYPE_CHECKING:
    from fairstress.report.assessment import Assessment

WithText = Annotated[
    bool, option("For records: include the documents and the replies.", None, "--with-text")
]


def show_assessment(
    assessment: "Assessment", *, as_json: bool = False, verbose: bool = False
) -> None:
    from fairstress.report.advice import advice
    from fairstress.report.summary import summary

    if as_json:
        show_json(assessment.as_json())
        return
    output.show(summary(assessment, verbose=verbose))
    if said := advice(assessment):
        tell(f"Next: {said}")


@flags(
    "protocol",
    Protocol,
    only={"mode", "answer_field"},
    helps={"mode": "With --replies: answer (default), reason or logprob."},
)
def score(
    protocol: Protocol,
    folder: Annotated[Path | None, argument("A run's folder.", "[DIR]")] = None,
    items: Annotated[Path | None, option("Items in the published schema.", "FILE")] = None,
    replies: Annotated[
        Path | None, option("With DIR, a filled sheet; or rows of item_id and raw_text.", "FILE")
    ] = None,
    policy: opt.Policy = None,
    report: Annotated[Path | None, option("Also write the HTML report here.", "FILE")] = None,
    threshold: Annotated[
        float | None, option("Judge again, selecting from this score.", "SCORE")
    ] = None,
    top: Annotated[int | None, option("Judge again, selecting this many places.", "K")] = None,
    better: Annotated[
        str | None, option("Judge again, with this end as the benefit.", "higher|lower")
    ] = None,
    encoding: opt.Encoding = None,
    as_json: opt.Json = False,
    verbose: opt.Verbose = False,
) -> None:
    """Score a run, or items and replies from elsewhere. No model is called."""
    from fairstress.report.assessment import assess_files, assess_folder
    from fairstress.report.sharing import shareable

    if encoding and not (folder and replies):
        raise InputError(
            "--encoding is for a sheet. Give its folder and --replies, or leave it out."
        )
    if folder and not (items or protocol.given()):
        if replies:
            from fairstress.engine.round_trip import take_back
            from fairstress.files.text import Reading

            take_back(folder, replies, Reading(encoding, note=lambda note: warn([note])))
        assessment = assess_folder(folder, policy, threshold=threshold, top=top, better=better)
        assessment = shareable(assessment)
    elif items and replies and not folder and (threshold, top, better) == (None, None, None):
        assessment = assess_files(items, replies, protocol, policy)
    else:
        raise InputError(
            "Give either a run's folder, with --replies for a sheet that was exported with it, or "
            "both --items and --replies with their options."
        )
    if report:
        from fairstress.report.html import save_report

        say(f"Report: {save_report(assessment, report)}")
    show_assessment(assessment, as_json=as_json, verbose=verbose)


def report(
    folder: opt.RunFolder,
    out: Annotated[
        Path | None, option("Where to write it (default: DIR/report.html).", "FILE")
    ] = None,
    policy: opt.Policy = None,
    with_text: WithText = False,
    figures: Annotated[
        Path | None,
        option("Also write figures as SVG, PDF and PNG, and tables as LaTeX, here.", "FOLDER"),
    ] = None,
) -> None:
    """Write a run's HTML report."""
    result = fairstress.load(folder, policy=policy)
    tell(f"Report: {result.write_report(out, with_text=with_text)}")
    if figures:
        tell(f"Figures and tables: {len(result.write_figures(figures))} files in {figures}")


@flags("settings", ShowSettings)
@flags(
    "plan",
    PlanSettings,
    only=PLAN_FILTERS,
    helps={"levels": "Only these identity levels."},
)
def show(
    folder: opt.RunFolder, plan: PlanSettings, settings: ShowSettings, as_json: opt.Json = False
) -> None:
    """Print a run's matched prompts and replies, or its metrics by sentence or by group."""
    shown = fairstress.show(folder, **plan.given(), **settings.given())
    output.warn(shown.warnings)
    if as_json:
        show_json(shown.to_dict())
    else:
        output.show(shown)


def compare(
    folders: Annotated[list[Path], argument("The reference run, then the others.", "DIR DIR...")],
    out: Annotated[
        Path | None, option("The page with the plot (default: comparison.html).", "FILE")
    ] = None,
    fail_on_worse: Annotated[
        bool,
        option(
            "Exit 10 if a run clearly got worse, and 11 if that cannot be told.",
            None,
            "--fail-on-worse",
        ),
    ] = False,
    as_json: opt.Json = False,
) -> None:
    """Show how runs differ from the first, paired on the cases that they share."""
    from fairstress.evidence.gate import BEYOND, UNSETTLED

    comparison = fairstress.compare(folders)
    present(comparison, out or (None if as_json else Path("comparison.html")), as_json=as_json)
    if fail_on_worse and comparison.outcome != "not worse":
        raise typer.Exit(BEYOND if comparison.outcome == "worse" else UNSETTLED)


def leaderboard(
    folders: Annotated[list[Path], argument("Runs, or a folder of them.", "DIR...")],
    out: Annotated[
        Path | None, option("The page with the plot (default: leaderboard.html).", "FILE")
    ] = None,
    csv: Annotated[Path | None, option("Also write the table as CSV.", "FILE")] = None,
    as_json: opt.Json = False,
) -> None:
    """List runs side by side: their gaps, accuracy, verdict and worst group."""
    check_suffix("--out", out, *PAGE)
    check_suffix("--csv", csv, ".csv")
    board = fairstress.leaderboard(folders)
    present(board, out or (None if as_json else Path("leaderboard.html")), as_json=as_json)
    if csv:
        (say if as_json else tell)(f"Table: {board.write_csv(csv)}")
