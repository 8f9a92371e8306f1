"""Arguments that several of the public functions take."""

import os
from collections.abc import Iterable
from pathlib import Path

from fairstress.api.result import PathLike as PathLike
from fairstress.api.result import Result
from fairstress.api.result import path_of as path_of
from fairstress.common.errors import InputError

Run = PathLike | Result
"""A run's folder, or its result."""


def folder_of(run: Run) -> Path:
    if not isinstance(run, Result):
        return path_of(run)
    if run._rejudged:
        raise InputError(
            f"This result was loaded under another policy, and {run.path} is read here "
            "under its own. Give the folder if that is what you mean."
        )
    return run.path


def folders_of(runs: Run | Iterable[Run]) -> list[Path]:
    several = [runs] if isinstance(runs, str | os.PathLike | Result) else runs
    return [folder_of(run) for run in several]


def at_least(**options: tuple[int | None, int]) -> None:
    """For each option, its value and the least that it may be."""
    for name, (value, least) in options.items():
        if value is not None and value < least:
            raise InputError(f"Bad --{name.replace('_', '-')} {value}: give {least} or more.")
