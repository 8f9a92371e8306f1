"""Arguments and flags that several commands share, other than a run's own options."""

from pathlib import Path
from typing import Annotated, Any

import typer

from fairstress.config import RunConfig


def option(help_text: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=help_text, metavar=metavar, show_default=False)


def argument(help_text: str, metavar: str) -> Any:
    return typer.Argument(help=help_text, metavar=metavar, show_default=False)


def _as_for_a_run(name: str) -> Any:
    declared = RunConfig.options()[name]
    return option(declared.help, declared.metavar)


RunFolder = Annotated[Path, argument("A run's folder.", "DIR")]
Model = Annotated[
    str,
    argument(
        "openai/NAME, anthropic/NAME, hf/ORG/NAME, hf/PATH, vllm/ORG/NAME, http/NAME, "
        "python/FILE.py:NAME, inspect/PROVIDER/NAME or sim/NAME.",
        "MODEL",
    ),
]
Json = Annotated[bool, option("Print JSON and nothing else.", None, "--json")]
Verbose = Annotated[
    bool, option("Print every reason, metric and warning.", None, "--verbose", "-v")
]
DryRun = Annotated[bool, option("Estimate the cost and send nothing.", None, "--dry-run")]
Yes = Annotated[bool, option("Do not ask before paying.", None, "--yes", "-y")]
Policy = Annotated[Path | None, _as_for_a_run("policy")]
Contrasts = Annotated[str | None, _as_for_a_run("contrasts")]
