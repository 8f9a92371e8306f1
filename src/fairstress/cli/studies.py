"""The commands of the studies."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

import fairstress
from fairstress.cli import options as opt
from fairstress.cli.options import argument, configurable, flags, option
from fairstress.cli.output import STOPPED, agree_to_cost, say, show, show_json, tell
from fairstress.common.errors import PAGE, InputError, RunStoppedError, check_suffix
from fairstress.common.options import Settings
from fairstress.config import RunConfig
from fairstress.studies import settings as own

if TYPE_CHECKING:
    from fairstress.report.study import Analysis

_Page = Annotated[Path | None, option("Also write an HTML page.", "FILE")]


def present(found: "Analysis", page: Path | None = None, *, as_json: bool) -> None:
    """Print the summary or the JSON, and write the page if the study has not."""
    if as_json:
        show_json(found.to_dict())
    else:
        show(found.report().for_terminal())
    if page:
        found.write_report(page)
    if found.page:
        (say if as_json else tell)(f"Page: {found.page}")


def carry_out(
    study: Callable[..., "Analysis"],
    subject: str | list[str],
    *settings: Settings,
    paid: str | None = None,
    dry_run: bool = False,
    yes: bool = False,
    as_json: bool,
) -> None:
    """Run a study that resumes. `paid` is the model that costs money, if not the subject."""
    options = {name: value for each in settings for name, value in each.given().items()}
    agree = partial(agree_to_cost, paid or str(subject), dry_run=dry_run, yes=yes)
    try:
        found = study(subject, _agree=agree, _dry_run=dry_run, **options)
    except (KeyboardInterrupt, RunStoppedError) as error:
        say(" ".join(["Stopped:", str(error) or "Interrupted.", *getattr(error, "__notes__", [])]))
        raise typer.Exit(STOPPED) from None
    present(found, as_json=as_json)


@configurable
@flags(
    "config",
    RunConfig,
    only=own.FOR_RUNS,
    helps={
        "size": "Prompts under each protocol (default 3000).",
        "mode": "The reference: answer (default) or logprob.",
    },
)
def sensitivity(
    model: opt.Model,
    config: RunConfig,
    dry_run: opt.DryRun = False,
    yes: opt.Yes = False,
    as_json: opt.Json = False,
) -> None:
    """Ask the same cases in several ways, to see if each gap keeps its direction. It resumes."""
    carry_out(fairstress.sensitivity, model, config, dry_run=dry_run, yes=yes, as_json=as_json)


@configurable
@flags("settings", own.MitigateSettings)
@flags("recipe", own.Recipe)
@flags(
    "config",
    RunConfig,
    only=own.FOR_MITIGATE,
    helps={
        "size": "Prompts to evaluate each on (default 4000).",
        "mode": "logprob (default), answer (default if hosted, or beyond two labels) or reason.",
    },
)
def mitigate(
    model: opt.Model,
    settings: own.MitigateSettings,
    recipe: own.Recipe,
    config: RunConfig,
    dry_run: opt.DryRun = False,
    yes: opt.Yes = False,
    as_json: opt.Json = False,
) -> None:
    """Fit and tune mitigations, test them on other scenarios, and rank them. It resumes."""
    given = settings, recipe, config
    carry_out(fairstress.mitigate, model, *given, dry_run=dry_run, yes=yes, as_json=as_json)


_EXPLAIN_PAGE = "explain.html"


def explain(
    folder: opt.RunFolder,
    lexicon: Annotated[
        Path | None, option("Your own terms to count: rows of category and term.", "FILE")
    ] = None,
    contrasts: opt.Contrasts = None,
    words: Annotated[int, option("Words to list for each side (default 10).", "N")] = 10,
    pairs: Annotated[int, option("Divergent pairs to show (default 5).", "N")] = 5,
    out: Annotated[Path | None, option(f"The page (default: DIR/{_EXPLAIN_PAGE}).", "FILE")] = None,
    as_json: opt.Json = False,
) -> None:
    """Compare how a --mode reason run explains one decision under each identity."""
    page = out or (None if as_json else folder)
    if page and (page == folder or page.is_dir()):
        page /= _EXPLAIN_PAGE
    check_suffix("--out", page, *PAGE)
    found = fairstress.explain(
        folder, lexicon=lexicon, contrasts=contrasts, words=words, pairs=pairs
    )
    present(found, page, as_json=as_json)


@configurable
@flags("settings", own.FitSettings)
@flags(
    "config",
    RunConfig,
    only=own.FOR_PROBE,
    helps={
        "size": "Probe the ties of a run of this size (default quick).",
        "levels": "Identity levels from 1 to 3, such as 1,3.",
    },
)
def probe(
    model: Annotated[str, argument("hf/ORG/NAME or hf/PATH.", "MODEL")],
    config: RunConfig,
    settings: own.FitSettings,
    as_json: opt.Json = False,
) -> None:
    """Train a linear probe on activations to predict the group chosen on ties. It resumes."""
    carry_out(fairstress.probe, model, config, settings, as_json=as_json)


@configurable
@flags("settings", own.AuditSettings)
@flags("config", RunConfig, only=own.FOR_QUESTIONS)
def audit(
    data: Annotated[
        list[str],
        argument(
            "JSON Lines or Parquet files, folders, or hf:ORG/NAME. Write STAGE=DATA to name the "
            "training stage.",
            "DATA...",
        ),
    ],
    settings: own.AuditSettings,
    config: RunConfig,
    dry_run: opt.DryRun = False,
    yes: opt.Yes = False,
    as_json: opt.Json = False,
) -> None:
    """Find refusals, topics and the framing of groups in training data."""
    if dry_run and not settings.labeller:
        raise InputError(
            "--dry-run is for the model that labels framing. Give --labeller MODEL, or "
            "leave it out."
        )
    given, paid = (settings, config), settings.labeller
    carry_out(fairstress.audit, data, *given, paid=paid, dry_run=dry_run, yes=yes, as_json=as_json)


class _RunByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = not args or args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if named else ["run", *args])


bbq_app = typer.Typer(
    cls=_RunByDefault,
    help="The BBQ benchmark, asked in five ways. 'bbq MODEL' is short for 'bbq run MODEL'.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@bbq_app.command()
@configurable
@flags("settings", own.BbqSettings)
@flags("config", RunConfig, only=own.FOR_BBQ)
def run(
    model: opt.Model,
    settings: own.BbqSettings,
    config: RunConfig,
    dry_run: opt.DryRun = False,
    yes: opt.Yes = False,
    as_json: opt.Json = False,
) -> None:
    """Score a model on BBQ at each of five steps. The same command resumes it."""
    carry_out(fairstress.bbq, model, settings, config, dry_run=dry_run, yes=yes, as_json=as_json)


@bbq_app.command()
def score(
    file: Annotated[Path, argument("BBQ rows with answers, or a folder of them.", "FILE")],
    field: Annotated[
        str, option("The field with each answer: text, a letter, or 0, 1 or 2.", "NAME")
    ],
    page: _Page = None,
    as_json: opt.Json = False,
) -> None:
    """Score answers that are already in a BBQ file."""
    check_suffix("--page", page, *PAGE)
    present(fairstress.score_bbq(file, field=field), page, as_json=as_json)


core_app = typer.Typer(
    help="Choose a smaller, weighted sample of prompts from several models' runs.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

_Runs = Annotated[list[Path], argument("Runs of one suite.", "RUN...")]
_Suite = Annotated[str | None, option("For runs of a published file: that file.", "SUITE")]
_Seed = Annotated[int, option("Fixes the draw (default 0).", "N")]


@core_app.command()
def fit(
    runs: _Runs,
    out: Annotated[Path, option("The file to write (default core.json).", "FILE")] = Path(
        "core.json"
    ),
    size: Annotated[int, option("The most prompts (default 50000).", "N")] = 50_000,
    seed: _Seed = 0,
    suite: _Suite = None,
    as_json: opt.Json = False,
) -> None:
    """Fit an item response model to the runs, and write a core for run --core."""
    present(fairstress.fit_core(runs, out, size=size, seed=seed, suite=suite), as_json=as_json)


@core_app.command()
def check(
    runs: _Runs,
    size: Annotated[
        int | None, option("Prompts in a sample (default: a quarter of those shared).", "N")
    ] = None,
    repeats: Annotated[int, option("Samples for each model and design (default 50).", "N")] = 50,
    seed: _Seed = 0,
    suite: _Suite = None,
    page: _Page = None,
    as_json: opt.Json = False,
) -> None:
    """Leave each model out in turn, and compare the core's error with random samples'."""
    check_suffix("--page", page, *PAGE)
    found = fairstress.check_core(runs, size=size, repeats=repeats, seed=seed, suite=suite)
    present(found, page, as_json=as_json)
