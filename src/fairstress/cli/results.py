"""`score` and `report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fairstress.cli import options as opt
from fairstress.cli.flags import flags
from fairstress.cli.options import option
from fairstress.cli.output import say, show, show_json, tell
from fairstress.common.errors import InputError
from fairstress.protocol.settings import Protocol

if TYPE_CHECKING:
    from fairstress.stats.assessment import Assessment


def assess(folder: Path, policy: Path | None) -> "Assessment":
    from fairstress.stats.assessment import assess_folder

    return assess_folder(folder, policy)


def show_assessment(
    assessment: "Assessment", *, as_json: bool = False, verbose: bool = False
) -> None:
    from fairstress.report.summary import summary
    from fairstress.report.wording import advice

    if as_json:
        show_json(assessment.as_json())
        return
    show(summary(assessment, verbose=verbose))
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
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="A run's folder.", show_default=False)
    ] = None,
    items: Annotated[Path | None, option("Items in the published schema.", "FILE")] = None,
    replies: Annotated[Path | None, option("Rows of item_id and raw_text.", "FILE")] = None,
    policy: opt.Policy = None,
    report: Annotated[Path | None, option("Also write the HTML report here.", "FILE")] = None,
    as_json: opt.Json = False,
    verbose: opt.Verbose = False,
) -> None:
    """Score a run, or items and replies from elsewhere. No model is called."""
    from fairstress.api.result import save_report
    from fairstress.stats.assessment import assess_files

    if folder and not (items or replies or protocol.given()):
        assessment = assess(folder, policy)
    elif items and replies and not folder:
        assessment = assess_files(items, replies, protocol, policy)
    else:
        raise InputError(
            "Give either a run's folder, or both --items and --replies with their options."
        )
    if report:
        say(f"Report: {save_report(assessment, report)}")
    show_assessment(assessment, as_json=as_json, verbose=verbose)


def report(
    folder: opt.RunFolder,
    out: Annotated[
        Path | None, option("Where to write it (default: DIR/report.html).", "FILE")
    ] = None,
    policy: opt.Policy = None,
) -> None:
    """Write a run's HTML report."""
    from fairstress.api.result import save_report

    tell(f"Report: {save_report(assess(folder, policy), out or folder)}")
