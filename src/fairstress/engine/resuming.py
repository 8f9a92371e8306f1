"""Finds the work that a command has already begun."""

from itertools import count
from pathlib import Path

import polars as pl

from fairstress.engine.batch_jobs import saved_jobs
from fairstress.store.folder import RunFolder, open_run
from fairstress.store.manifest import MANIFEST


def earlier_run(out: Path) -> RunFolder | None:
    """The run to resume. One that never got a reply has nothing to protect, and starts afresh."""
    if not (out / MANIFEST).exists():
        return None
    folder = open_run(out)
    return folder if folder.has_replies() or saved_jobs(out) else None


def unused_folder(out: Path) -> Path:
    """`out` if it holds no run, or else the first of `out-2`, `out-3` and so on that is new."""
    if not earlier_run(out):
        return out
    named = out if out.name not in ("", "..") else out.resolve()
    siblings = (named.with_name(f"{named.name}-{number}") for number in count(2))
    return next(folder for folder in siblings if not folder.exists())


def reuse_notice(out: Path) -> str | None:
    """So that nobody takes a stored verdict for a retest."""
    if not (earlier := earlier_run(out)):
        return None
    usable = earlier.replies().filter(pl.col("finish") != "error").select(pl.len())
    if not (stored := earlier.read(usable.collect).item()):
        return None
    return (
        f"{stored:,} stored replies were reused, from a run begun on "
        f"{earlier.manifest.created[:10]}. To retest the model, --fresh asks everything again."
    )
