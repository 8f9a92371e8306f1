"""`usage.json`: what a run may have been billed for."""

from pathlib import Path

import polars as pl
from pydantic import BaseModel, ValidationError

from fairstress.common.errors import InputError
from fairstress.files.text import read_text
from fairstress.store.folder import LEDGER, RunFolder


class Ledger(BaseModel):
    """In tokens, so that a price given later still covers the whole run."""

    input_tokens: int = 0
    output_tokens: int = 0
    batch_jobs: list[str] = []
    """The jobs already counted."""
    dollars: float | None = None
    """For the report: all of the tokens at the price of the latest start, if it had one."""
    unreported: bool = False
    """Some reply came without its usage. Set only in a pack, which may lack that reply."""


def read_ledger(folder: Path) -> Ledger:
    path = folder / LEDGER
    try:
        return Ledger.model_validate_json(read_text(path)) if path.exists() else Ledger()
    except ValidationError:
        raise InputError(
            f"{path} is damaged. Restore it, or delete it to count from zero."
        ) from None


def usage_is_reported(folder: RunFolder) -> bool:
    """With every reply. Otherwise the ledger holds worst cases, which can be several times more."""
    if read_ledger(folder.path).unreported:
        return False
    silent = pl.col("input_tokens").is_null() & (pl.col("finish") != "error")
    return not folder.read(lambda: folder.replies().select(silent.any()).collect().item())
