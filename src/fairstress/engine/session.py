"""One model, asked from one folder: the lock, the check on resuming, the budget and the driver."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self, cast

from fairstress.engine.budget import Budget, check_cap
from fairstress.engine.concurrent import ConcurrentDriver
from fairstress.engine.interrupts import Interrupts
from fairstress.engine.schedule import Source
from fairstress.models.base import LocalModel, Model, Setup
from fairstress.models.registry import open_model, provider_of
from fairstress.models.remote import RemoteModel
from fairstress.store.manifest import ModelRecord, refuse_differences
from fairstress.store.writer import saving_to, sole_writer


class Session:
    """Runs, Ray's workers and the studies' questions all reach a model through this."""

    model: Model
    record: ModelRecord

    def __init__(self, setup: Setup, folder: Path, ledger: Path | None = None) -> None:
        """Sessions that share a `ledger` folder share one cost cap."""
        self.setup, self.provider = setup, provider_of(setup.name)
        self.interrupts = Interrupts()
        self.cleanup = ExitStack()
        self._folder, self._ledger = folder, ledger or folder
        self._save: Callable[[ModelRecord], None] = lambda _: None

    @contextmanager
    def locked(self) -> Iterator[Self]:
        with sole_writer(self._folder), saving_to(self._folder), self.cleanup:
            yield self

    def open(
        self, earlier: ModelRecord | None, opener: Callable[[Setup], Model] = open_model
    ) -> None:
        """Open the model, which must be the one that gave any `earlier` replies."""
        setup, record = self.setup, ModelRecord.of(self.setup.name, self.setup.options)
        if earlier:
            # Before the weights are loaded, as far as can be told without them.
            record.resolved, record.last_reply = earlier.resolved, earlier.last_reply
            refuse_differences(self._folder, earlier.fixed_settings(), record.fixed_settings())
            setup = setup._replace(resolved=earlier.resolved, sent=earlier.sent)
        self.model, self.record = opener(setup), record
        record.resolved, record.simulated = self.model.resolved(), self.model.simulated
        record.sent, record.notes = self.model.sent(), self.model.notes()
        self.doubt(*(earlier.doubts if earlier else ()), *self.model.doubts())
        if earlier:
            # An earlier version may have recorded less about the model.
            then = earlier.model_copy(update={"resolved": record.resolved | earlier.resolved})
            refuse_differences(self._folder, then.fixed_settings(), record.fixed_settings())
        if self.provider.remote:
            check_cap(cast(RemoteModel, self.model))

    def open_for_estimate(self, earlier: ModelRecord | None) -> RemoteModel | None:
        """Only a remote model is opened: the others cost nothing, and are slow to load."""
        if not self.provider.remote:
            return None
        self.open(earlier)
        return cast(RemoteModel, self.model)

    @contextmanager
    def asking(self, save: Callable[[ModelRecord], None]) -> Iterator[None]:
        """Inside, Ctrl-C waits for a safe point, and the record is saved whenever it changes."""
        self._save = save
        with self.interrupts:
            try:
                yield
            finally:
                self.doubt(*self.model.doubts())

    def doubt(self, *sentences: str) -> None:
        """Withhold the run's pass for these reasons."""
        if new := [own for own in dict.fromkeys(sentences) if own not in self.record.doubts]:
            self.record.doubts = [*self.record.doubts, *new]
            self._save(self.record)

    def checkpoint(self) -> None:
        self.doubt(*self.model.doubts())
        if (sent := self.model.sent()) != self.record.sent:
            self.record.sent, self.record.notes = sent, self.model.notes()
            self._save(self.record)

    def budget(self) -> Budget:
        return Budget(self._ledger, cast(RemoteModel, self.model))

    def drive(self, source: Source, *, has_replies: bool) -> None:
        """Ask until the source has nothing more."""
        if self.provider.batched:
            self._drive_locally(cast(LocalModel, self.model), source)
            return
        model, budget = cast(RemoteModel, self.model), self.budget()
        ConcurrentDriver(
            model, source, budget, self.interrupts, self.checkpoint, has_replies=has_replies
        ).run()

    def _drive_locally(self, model: LocalModel, source: Source) -> None:
        delivery, not_before = self.setup.delivery, 0.0
        while requests := source.take():
            while len(requests) < model.batch_size and (more := source.take()):
                requests += more
            at_once = 1 if delivery.rpm else delivery.concurrency or len(requests)
            for start in range(0, len(requests), at_once):
                if delivery.rpm:
                    self.interrupts.sleep(not_before - time.monotonic())
                    not_before = time.monotonic() + 60 / delivery.rpm
                for finished in model.answer(requests[start : start + at_once]):
                    for request, reply in finished:
                        source.record(request, reply)
                    self.interrupts.check()
            self.checkpoint()
