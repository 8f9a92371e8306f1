"""Starts or resumes a run: its manifest, its copy of the suite, and its sets."""

import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from fairstress.common.errors import InputError
from fairstress.common.progress import now_of
from fairstress.engine.batch import BatchDriver
from fairstress.engine.caches import cache_doubts
from fairstress.engine.early_stop import WatchedStore
from fairstress.engine.estimate import Estimate, estimate, with_more
from fairstress.engine.ray.layout import check_workers
from fairstress.engine.ray.shards import ShardQueue
from fairstress.engine.resuming import check_continuable, earlier_run
from fairstress.engine.schedule import Progress, Schedule
from fairstress.engine.session import Session
from fairstress.engine.sizing import precision_of, starting_plan, stops_itself
from fairstress.engine.spec import RunSpec
from fairstress.files.writing import write_whole
from fairstress.plan.base import Plan
from fairstress.plan.core import CORE_COPY
from fairstress.plan.growth import MOST_PROMPTS
from fairstress.plan.order import Look
from fairstress.plan.published import ROWS_COPY
from fairstress.plan.written import SUITE_COPY
from fairstress.stats.allocate import Block, allocate, likely_prompts
from fairstress.store.folder import EDIT_COPY, FIGURES, JOBS, LEDGER, RunFolder, open_run
from fairstress.store.judgements import JUDGEMENTS
from fairstress.store.manifest import MANIFEST, Manifest, refuse_differences
from fairstress.store.plans import PLAN, keep_plan
from fairstress.store.writer import forget_lost_replies, lost_replies

if TYPE_CHECKING:
    from fairstress.engine.ray.pool import RayPool
    from fairstress.models.hosted.http import HttpModel

_Ask = Callable[[Plan, Sequence[Look]], None]
"""Asks what is left of these looks, or with none, of the balanced plan."""
_OWN_FOLDERS = ("replies", "items", ROWS_COPY)
OWN_NAMES = (
    *_OWN_FOLDERS,
    PLAN,
    SUITE_COPY,
    CORE_COPY,
    EDIT_COPY,
    LEDGER,
    JOBS,
    JUDGEMENTS,
    FIGURES,
    "report.html",
)


def _continued(spec: RunSpec) -> tuple[Manifest, Plan, RunFolder | None]:
    """The manifest and first plan of this start, and the run that it carries on, if any."""
    out, manifest = spec.out, spec.manifest()
    if not (out / MANIFEST).exists() and (taken := [n for n in OWN_NAMES if (out / n).exists()]):
        raise InputError(f"{out} is not a run, yet holds {taken[0]}. Give a new --out.")
    if earlier := earlier_run(out):
        before = earlier.manifest
        manifest.name = manifest.name or before.name
        manifest.created, manifest.starts = before.created, before.starts + 1
        manifest.model.resolved, manifest.rules = before.model.resolved, before.rules
        manifest.suite.notes, manifest.origin = before.suite.notes, before.origin
        was, now = before.fixed_settings(), manifest.fixed_settings()
        # Outside a study, a run's levels may be added to, and are never taken away.
        free = {} if spec.ledger else {"--levels": None}
        refuse_differences(out, was | free, now | free)
        if (before.plan.placed, before.design.levels) == (
            manifest.plan.placed,
            spec.plan.levels,
        ) and before.design.second_looks != manifest.design.second_looks:
            raise InputError(f"{out} belongs to a study. Resume it with that, or give a new --out.")
    plan, notes = starting_plan(spec, earlier)
    _adopt(manifest, plan, notes)
    if earlier:
        check_continuable(earlier, manifest, plan)
    return manifest, plan, earlier


def _adopt(manifest: Manifest, plan: Plan, notes: Sequence[str] = ()) -> None:
    manifest.plan = plan.settings
    manifest.design = plan.design.model_copy(update={"notes": [*plan.design.notes, *notes]})


def preview(spec: RunSpec) -> Estimate:
    """What running would still ask. Nothing is sent or written, and no weights are loaded."""
    found, outputs = _preview(spec), len(spec.protocol.output.texts)
    return spec.judge.added_to(found, spec.out, outputs) if spec.judge else found


def _preview(spec: RunSpec) -> Estimate:
    check_workers(spec)
    manifest, plan, earlier = _continued(spec)
    model = Session(spec.setup, spec.out).open_for_estimate(
        earlier.manifest.model if earlier else None
    )
    found = estimate(plan, spec.protocol, model, earlier)
    found = found._replace(notes=manifest.design.notes[len(plan.design.notes) :])
    if not stops_itself(spec):
        return found
    precision, planned = precision_of(spec), plan.design.prompts
    if earlier and not found.prompts:
        block = earlier.read(lambda: allocate(earlier.items, plan, earlier.rules, precision))
        if not block.plan:
            return found
    likely = None if precision else max(likely_prompts(plan) - planned, 0)
    most = max((precision.most if precision else MOST_PROMPTS) - planned, 0)
    return with_more(found, estimate(plan, spec.protocol, model, None), planned, likely, most)


def execute(spec: RunSpec, progress: Progress = lambda _: None) -> Block:
    """Ask until `allocate` says to stop. Whatever ends it sooner, the replies are saved first."""
    check_workers(spec)
    out = spec.out
    with Session(spec.setup, out, spec.ledger).locked() as session:
        if (out / MANIFEST).exists() and (lost := lost_replies(damaged := open_run(out))):
            if not spec.config.ask_missing:
                raise InputError(lost)
            _continued(spec)
            forget_lost_replies(damaged)
        manifest, plan, earlier = _continued(spec)
        now_of(plan.design.prompts)
        record = earlier.manifest.model if earlier else None
        if spec.delivery.ray:
            from fairstress.engine.ray.pool import RayPool

            session.open(record, RayPool(spec, session.cleanup).open)
        else:
            session.open(record)
        session.model.connect()
        if spec.judge:
            spec.judge.connect(out)
        _clear_stale(out, earlier, manifest)
        manifest.model = session.record
        _keep(spec, manifest, plan)
        store = WatchedStore(RunFolder(out, manifest), batch=spec.options.batch)
        with session.asking(lambda _: manifest.save(out)), store:
            return _ask_blocks(spec, plan, store, _asker(spec, session, store, progress))


def _clear_stale(out: Path, earlier: RunFolder | None, manifest: Manifest) -> None:
    if earlier:
        earlier.upgrade()
        before, now = earlier.manifest.plan, manifest.plan
        if before.size == now.size and before.extent != now.extent:
            # A set may have gained pushes, so the items are worked out again from the replies.
            shutil.rmtree(earlier.items_folder, ignore_errors=True)
    else:
        (out / PLAN).unlink(missing_ok=True)
        for name in _OWN_FOLDERS:
            shutil.rmtree(out / name, ignore_errors=True)
    # They would be out of date if this start were stopped.
    (out / FIGURES).unlink(missing_ok=True)


def _asker(spec: RunSpec, session: Session, store: WatchedStore, progress: Progress) -> _Ask:
    folder, body_of = store.folder, None
    if spec.options.http:
        headings = {name for row in (spec.protocol.parts or {}).values() for name in row}
        body_of = partial(cast("HttpModel", session.model).stored_body, headings=headings)
    batch = BatchDriver(session, store) if spec.options.batch else None

    def ask(plan: Plan, looks: Sequence[Look]) -> None:
        def new_schedule() -> Schedule:
            return Schedule(store.pending(plan, looks), folder.manifest, store, progress, body_of)

        if spec.delivery.ray:
            shards = ShardQueue(store.pending(plan, looks), store, progress)
            cast("RayPool", session.model).drive(shards, session.interrupts, session.checkpoint)
        elif batch:
            batch.run(new_schedule)
        else:
            session.drive(new_schedule(), has_replies=folder.has_replies())
        store.flush()
        if not session.provider.batched:
            session.doubt(*cache_doubts(folder))
        store.raise_if_stopped()
        if spec.judge:
            spec.judge.ask(folder, spec.ledger)

    return ask


def _ask_blocks(spec: RunSpec, plan: Plan, store: WatchedStore, ask: _Ask) -> Block:
    folder, precision = store.folder, precision_of(spec)
    while True:
        ask(plan, ())
        block = allocate(folder.items, plan, folder.rules, precision)
        if block.looks:
            keep_plan(spec.out, plan, block.looks)
            ended = len(store.added)
            ask(plan, block.looks)
            if len(store.added) > ended and not (plan.design.sized or precision):
                block = allocate(folder.items, plan, folder.rules)
        if not (block.plan and stops_itself(spec)):
            return block
        if block.reopens:
            store.reopen_sets()
        plan = block.plan
        _adopt(folder.manifest, plan)
        _keep(spec, folder.manifest, plan)
        now_of(plan.design.prompts)


def _keep(spec: RunSpec, manifest: Manifest, plan: Plan) -> None:
    """All that says what the run asks, before it is asked."""
    manifest.save(spec.out)
    plan.keep_source(spec.out)
    core, edit = plan.core, spec.edit
    copies = {CORE_COPY: core and core.model_dump_json(), EDIT_COPY: edit and edit.content}
    for name, content in copies.items():
        if content:
            write_whole(spec.out / name, content)
        else:
            (spec.out / name).unlink(missing_ok=True)
    keep_plan(spec.out, plan, plan.design.looks)
