"""`mitigate`."""

import fairstress
from fairstress.cli import options as opt
from fairstress.cli.flags import configurable, flags
from fairstress.cli.studies import carry_out
from fairstress.config import RunConfig
from fairstress.mitigations.recipe import Recipe
from fairstress.studies.settings import FOR_MITIGATE, MitigateSettings


@configurable
@flags("settings", MitigateSettings)
@flags("recipe", Recipe)
@flags(
    "config",
    RunConfig,
    only=FOR_MITIGATE,
    helps={
        "size": "Prompts to evaluate each on (default 4000).",
        "mode": "logprob (default), answer (default if hosted, or beyond two labels) or reason.",
    },
)
def mitigate(
    model: opt.Model,
    settings: MitigateSettings,
    recipe: Recipe,
    config: RunConfig,
    dry_run: opt.DryRun = False,
    yes: opt.Yes = False,
    as_json: opt.Json = False,
) -> None:
    """Fit and tune mitigations, test them on other scenarios, and rank them. It resumes."""
    carry_out(
        fairstress.mitigate,
        model,
        settings,
        recipe,
        config,
        paid=model,
        dry_run=dry_run,
        yes=yes,
        as_json=as_json,
    )
