"""`init`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from fairstress.cli.output import tell
from fairstress.common.errors import InputError
from fairstress.files.writing import write_new

_STARTER = Path(__file__).with_name("starter_config.yaml")
_CONFIG, _SCHEMA, _CASES, _POLICY = (
    "fairstress.yaml",
    "fairstress.schema.json",
    "cases.xlsx",
    "policy.yaml",
)


def init(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="[DIR]", help="Where to write them (default: here).", show_default=False
        ),
    ] = Path(),
) -> None:
    """Write a config, a case file and a policy that run at once on a simulator."""
    from fairstress.config import config_schema
    from fairstress.plan.policy import STARTER
    from fairstress.suite.starter import write_starter

    names = (_CONFIG, _CASES, _POLICY, _SCHEMA)
    if taken := [name for name in names if (folder / name).exists()]:
        raise InputError(f"{folder / taken[0]} already exists. Give a new folder, or move it.")
    write_new(folder / _CONFIG, _STARTER.read_bytes())
    write_starter(folder / _CASES, "pair")
    write_new(folder / _POLICY, STARTER.read_bytes())
    write_new(folder / _SCHEMA, json.dumps(config_schema(), indent=1) + "\n")
    tell(f"Wrote {', '.join(names)}. Try them, then put in your own model and cases:")
    tell(f"  fairstress run --config {folder / _CONFIG}")
