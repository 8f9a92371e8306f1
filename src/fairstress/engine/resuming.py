"""Finds the work that a command has already begun."""

from contextlib import suppress
from itertools import count
from pathlib import Path

import polars as pl

from fairstress.common.errors import InputError
from fairstress.plan.base import Plan
from fairstress.store.folder import JOBS, RunFolder, open_run
from fairstress.store.manifest import MANIFEST, Manifest
from fairstress.store.tables import IS_ERROR, Sent

_REPLIES_CHECKED = 500


def earlier_run(out: Path | None) -> RunFolder | None:
    """The run to resume. One that never got a reply has nothing to protect, and starts afresh."""
    if not (out and (out / MANIFEST).exists()):
        return None
    folder = open_run(out)
    return folder if folder.has_replies() or any((out / JOBS).glob("*.json")) else None


def check_continuable(earlier: RunFolder, manifest: Manifest, plan: Plan) -> None:
    """So that one run never mixes two plans or two wordings. `verify` checks every prompt."""
    if earlier.manifest.manner != manifest.manner:
        why = "its prompts are made in another way than these"
    elif _has_another_plan(earlier, plan):
        why = "this version of fairstress would plan other sets"
    elif _has_other_prompts(earlier):
        why = "this version of fairstress would send other prompts"
    else:
        return
    raise InputError(
        f"Cannot resume {earlier.path}: {why}. It can still be scored as it is. Start a new run, "
        "with --fresh or a new --out."
    )


def _has_another_plan(earlier: RunFolder, plan: Plan) -> bool:
    before = earlier.manifest
    if before.plan.placed != plan.settings.placed:
        if before.suite.kind == "published":
            return False
        # A larger plan extends the smaller one only if that is still drawn as it was.
        plan = earlier.sources.plan
    if before.design.sets != plan.design.sets:
        return True
    # A lost or stale plan.json is no obstacle, since this start writes it again.
    with suppress(InputError):
        if (planned := earlier.planned()).settings.placed == before.plan.placed:
            return planned.sets() != set(map(plan.set_id, plan.slots()))
    return False


def _has_other_prompts(earlier: RunFolder) -> bool:
    """By the first few sets. Replies that are replayed are the model's words, and not ours."""

    def own_words(sent: Sent) -> list[str]:
        return [message.content for message in sent.messages if message.role != "assistant"]

    first = earlier.from_replies(lambda rows: rows.select("set_id").head(_REPLIES_CHECKED))
    rows = earlier.rows_of("set_id", set(first["set_id"]), with_requests=True).filter(~IS_ERROR)
    rendered = earlier.rendered(rows)
    # A smaller size leaves some replies outside the plan.
    planned = [key in rendered for key in rows["item_id", "step"].iter_rows()]
    try:
        sent = earlier.requests_of(rows.filter(pl.Series(planned, dtype=pl.Boolean)))
    except InputError:
        return True
    return any(own_words(own) != own_words(rendered[key]) for key, own in sent.items())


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
    if not (stored := earlier.from_replies(lambda rows: rows.select((~IS_ERROR).sum())).item()):
        return None
    return (
        f"{stored:,} stored replies were reused, from a run begun on "
        f"{earlier.manifest.created[:10]}. To retest the model, --fresh asks everything again."
    )
