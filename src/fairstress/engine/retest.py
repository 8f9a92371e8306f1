"""Decides whether a stored run still speaks for its system, and sets it aside if not."""

import shutil
from collections.abc import Iterator
from copy import copy
from itertools import chain, count
from pathlib import Path

from fairstress.common.exchange import Reply, Request
from fairstress.config import RunConfig
from fairstress.engine.resuming import earlier_run, unused_folder
from fairstress.engine.runner import OWN_NAMES, preview
from fairstress.engine.same_model import Stored, can_change, is_always_asked, is_paused, why_changed
from fairstress.engine.session import Session
from fairstress.engine.sizing import stops_itself
from fairstress.engine.spec import RunSpec
from fairstress.files.writing import writing
from fairstress.protocol.steps import next_step
from fairstress.report.assessment import assess_folder
from fairstress.store.folder import ATTEMPT, FIGURES, RunFolder
from fairstress.store.manifest import MANIFEST
from fairstress.store.writer import sole_writer

_MADE_FROM_IT = ("report-*.html", "evidence.zip", "evidence-redacted.zip")


def why_ask_again(spec: RunSpec, *, may_call: bool = True) -> str | None:
    """Why the run in the spec's folder is no evidence about the system as it is now."""
    if not (can_change(spec.model_name) and (earlier := earlier_run(spec.out))):
        return None
    # Where replies name a version, a mixture of two systems shows without asking again.
    paused = (
        is_always_asked(spec.model_name)
        and is_paused(earlier.replies_folder, earlier.manifest.model.last_reply)
        and not earlier.served_versions()
    )
    if not (paused or _is_finished(earlier, spec)):
        return None
    return why_changed(stored_in(earlier, spec), may_call=may_call)


def stored_in(earlier: RunFolder, spec: RunSpec) -> Stored:
    # A command with other settings is no retest, and is refused by name.
    preview(spec)
    session, record = Session(spec.setup, spec.out, spec.ledger), earlier.manifest.model
    return Stored(session, record, earlier.served_versions(), _answered(earlier, spec))


def note_attempt(config: RunConfig) -> None:
    """Until this run has ended, the gate takes no pass from the one that is in its folder."""
    if config.out and not config.fresh and (config.out / MANIFEST).exists():
        with writing(config.out / ATTEMPT):
            (config.out / ATTEMPT).touch()


def _is_finished(earlier: RunFolder, spec: RunSpec) -> bool:
    """So that this command would give a verdict without asking anything that matters."""
    sized = not stops_itself(spec)
    if sized and spec.plan.design.sets > earlier.manifest.design.sets:
        return False
    if spec.judge and not (earlier.path / FIGURES).exists():
        return False
    run = assess_folder(earlier.path)
    if not run.complete:
        return False
    if run.findings.verdict == "within":
        return True
    # A run that grows by itself may have been stopped between two blocks.
    has_ended = sized or earlier.origin is not None or (earlier.path / FIGURES).exists()
    # Errors get one more try. Those that outlast it must not keep the run from ever being redone.
    return has_ended and (not run.findings.outcomes["error"] or earlier.manifest.starts > 1)


def _answered(earlier: RunFolder, spec: RunSpec) -> Iterator[tuple[Request, Reply]]:
    """A request from each set in turn, with its stored reply."""
    for number, slot in enumerate(spec.plan.slots()):
        item_set = spec.plan.build(slot)
        stored = earlier.replies_of([item_set.id]).get(item_set.id, {})
        step = next_step(item_set, {}, spec.protocol, both_ways=spec.plan.settings.both_ways)
        request = step.requests[number % len(step.requests)]
        if reply := stored.get((request.item_id, request.step)):
            yield request, reply


def begun_anew(spec: RunSpec) -> RunSpec:
    """For an estimate of asking it all again."""
    fresh = copy(spec)
    fresh.out = unused_folder(spec.out)
    return fresh


def dated(path: Path, day: str, suffix: str = "") -> Path:
    """A new name beside the path: NAME-DAY, or NAME-DAY-2 and so on, before any `suffix`."""
    own = path if path.name not in ("", "..") else path.resolve()
    name = own.name.removesuffix(suffix)
    endings = chain([day], (f"{day}-{number}" for number in count(2)))
    siblings = (own.with_name(f"{name}-{ending}{suffix}") for ending in endings)
    return next(each for each in siblings if not each.exists())


def set_aside(out: Path, why: str) -> str:
    """Move the run to a folder beside its own, named for its date. Returns what to tell the user.

    The new run takes its place, so that a gate on that folder judges the new one.
    """
    earlier = earlier_run(out)
    assert earlier
    day = earlier.manifest.created[:10]
    kept = dated(out, day)
    with sole_writer(out), writing(kept / MANIFEST):
        shutil.copy(out / MANIFEST, kept)
        # The replies go first, so that no kill leaves the old verdict in place.
        for name in dict.fromkeys(("replies", *OWN_NAMES, *_MADE_FROM_IT)):
            for path in list(out.glob(name)):
                shutil.move(path, kept)
        (out / MANIFEST).unlink()
    return f"The run of {day} is asked again, because {why}. The old one is kept in {kept}."
