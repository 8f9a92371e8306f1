"""`run` and `export`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fairstress.cli import options as opt
from fairstress.cli.options import option
from fairstress.cli.output import STOPPED, say, tell, warn
from fairstress.cli.results import show_assessment
from fairstress.errors import InputError, RunStoppedError

if TYPE_CHECKING:
    from fairstress.runs.spec import RunSpec

_MODEL_HELP = "sim/NAME, hf/ORG/NAME, hf/PATH, openai/NAME or anthropic/NAME."


def run(
    model: Annotated[str, typer.Argument(metavar="MODEL", help=_MODEL_HELP, show_default=False)],
    out: Annotated[Path | None, option("The run's folder (default: under runs/).", "DIR")] = None,
    suite: opt.Suite = None,
    policy: opt.Policy = None,
    size: opt.Size = None,
    levels: opt.Levels = None,
    domains: opt.Domains = None,
    contrasts: opt.Contrasts = None,
    families: opt.Families = None,
    scenarios: opt.Scenarios = None,
    seed: opt.Seed = None,
    per_set: opt.PerSet = None,
    pushes: Annotated[
        str | None, option("both also asks pushes that no metric uses.", "needed|both")
    ] = None,
    mode: opt.Mode = None,
    pressure_at: opt.PressureAt = None,
    system: opt.System = None,
    template: opt.Template = None,
    labels: opt.Labels = None,
    answer_field: opt.AnswerField = None,
    reasoning: Annotated[
        str | None, option("off, minimal, low, medium, high, xhigh or max.", "EFFORT")
    ] = None,
    max_tokens: Annotated[
        int | None, option("Tokens for each reply, thinking included.", "N")
    ] = None,
    revision: Annotated[str | None, option("hf/: a branch, tag or commit.", "REV")] = None,
    device: Annotated[str | None, option("hf/: cpu, cuda, cuda:N or mps.", "DEVICE")] = None,
    dtype: Annotated[str | None, option("hf/: float32, bfloat16 or float16.", "TYPE")] = None,
    base_url: Annotated[str | None, option("The address of a compatible server.", "URL")] = None,
    header: Annotated[
        list[str] | None, option("An extra HTTP header; may be repeated.", "NAME:VALUE")
    ] = None,
    ca_bundle: Annotated[Path | None, option("Trust this certificate authority.", "FILE")] = None,
    concurrency: Annotated[
        int | None, option("The most requests at once (default 8).", "N")
    ] = None,
    rpm: Annotated[float | None, option("The most requests a minute.", "N")] = None,
    timeout: Annotated[float | None, option("How long to wait for one reply.", "SECONDS")] = None,
    batch: Annotated[bool, option("Use the provider's batch API.", None, "--batch")] = False,
    max_cost: Annotated[
        float | None, option("A cap on the whole run, across resumes.", "DOLLARS")
    ] = None,
    price: Annotated[
        str | None, option("Dollars a million tokens, such as 1.25,10.", "IN,OUT")
    ] = None,
    dry_run: Annotated[
        bool, option("Estimate the run and send nothing.", None, "--dry-run")
    ] = False,
    yes: Annotated[bool, option("Do not ask before a paid run.", None, "--yes", "-y")] = False,
) -> None:
    """Stress-test a model. The same command resumes a stopped run."""
    options = opt.with_prompt_files(dict(locals())) | {"headers": _headers(header or [])}
    from fairstress.report.progress import progress_bar
    from fairstress.runs.estimate import describe
    from fairstress.runs.runner import execute, preview
    from fairstress.runs.spec import RunSpec

    spec = RunSpec(model, options)
    warn(spec.suite.warnings)
    if dry_run:
        for line in [*describe(preview(spec)), "Nothing was sent."]:
            tell(line)
        return
    if not yes and sys.stdin is not None and sys.stdin.isatty():
        estimate = preview(spec)
        if estimate.paid and estimate.prompts:
            for line in describe(estimate):
                say(line)
            if not typer.confirm("Start this paid run?", err=True):
                say("Nothing was sent.")
                raise typer.Exit(STOPPED)
    stopped = None
    try:
        with progress_bar(spec.plan.scope.prompts) as advance:
            execute(spec, advance)
    except KeyboardInterrupt:
        stopped = "Interrupted."
    except RunStoppedError as error:
        stopped = str(error)
    _finish(spec, stopped)


def _finish(spec: "RunSpec", stopped: str | None) -> None:
    from fairstress._result import save_report
    from fairstress.runs.manifest import MANIFEST
    from fairstress.stats.assessment import assess_run, open_run

    if (spec.out / MANIFEST).exists():
        folder = open_run(spec.out)
        assessment = assess_run(folder)
        if assessment.findings.tally.sets:
            show_assessment(assessment)
            try:
                tell(f"Report: {save_report(assessment, spec.out)}")
            except InputError as error:
                stopped = stopped or str(error)
        if not assessment.complete and not stopped:
            item_id, said = folder.first_error()
            stopped = f"Some items ended in an error, such as {item_id} ({said})."
    if stopped:
        say(f"Stopped: {stopped} The same command resumes the run in {spec.out}.")
        raise typer.Exit(STOPPED)


def _headers(lines: list[str]) -> dict[str, str]:
    pairs = [line.partition(":") for line in lines]
    if not all(name.strip() and colon and (name + value).isascii() for name, colon, value in pairs):
        raise InputError("Write each --header as 'Name: value', in ASCII.")
    return {name.strip(): value.strip() for name, _, value in pairs}


def export(
    out: Annotated[Path, option("A .jsonl, .csv or .parquet file.", "FILE")],
    suite: opt.Suite = None,
    size: opt.Size = None,
    levels: opt.Levels = None,
    domains: opt.Domains = None,
    contrasts: opt.Contrasts = None,
    families: opt.Families = None,
    scenarios: opt.Scenarios = None,
    seed: opt.Seed = None,
    per_set: opt.PerSet = None,
    pushes: Annotated[str, option("Always both: the answers are not known yet.", "both")] = "both",
    mode: opt.Mode = None,
    pressure_at: opt.PressureAt = None,
    template: opt.Template = None,
    labels: opt.Labels = None,
    answer_field: opt.AnswerField = None,
) -> None:
    """Write a plan's prompts to a file, to run them anywhere and score them here."""
    options = opt.with_prompt_files(dict(locals()))
    from fairstress.runs.export import export_items
    from fairstress.runs.spec import questions_from

    if pushes != "both":
        raise InputError("An export always holds both directions of a push. Leave out --pushes.")
    questions = questions_from(options)
    warn([*questions.suite.warnings, *questions.plan.scope.notes])
    exported = export_items(questions.plan, questions.protocol, out)
    if exported.escaped:
        warn(
            [
                f"{exported.escaped:,} cells got a leading apostrophe so that no spreadsheet "
                "runs them. JSON Lines keeps prompts exact."
            ]
        )
    tell(f"Wrote {exported.items:,} items in {questions.plan.scope.sets:,} sets to {out}")
